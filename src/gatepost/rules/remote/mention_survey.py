"""Every word that looks like a host's name, in the files that say where packages come from.

It makes nothing known. It takes no parser, and so tells cheaply that the `registry` survey cannot hold a host.
"""

from __future__ import annotations

from gatepost.known.ecosystems import format_of, registry_syntax
from gatepost.known.file_kinds import is_test
from gatepost.model.change import as_utf8

_IN_A_NAME = b"abcdefghijklmnopqrstuvwxyz0123456789.-"
_NAMES_ALONE = bytes(byte if byte in _IN_A_NAME else ord(" ") for byte in bytes(range(256)).lower())
# A lockfile names thousands of these, and none is a top-level domain.
_ARCHIVES = (b".tgz", b".gz", b".whl", b".conda", b".jar", b".pom")


def wants(path: str) -> bool:
    return bool(format_of(path) or registry_syntax(path)) and not is_test(path)


def extract(path: str, data: bytes) -> set[str]:
    words = {word.strip(b".-") for word in as_utf8(data).translate(_NAMES_ALONE).split() if ord(".") in word}
    return {word.decode() for word in words if word[-1:].isalpha() and not word.endswith(_ARCHIVES)}
