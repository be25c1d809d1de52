"""The machines that ssh's own files name."""

from __future__ import annotations

import base64
import hmac
import os

from gatepost.state.files import read_bytes


def is_known_machine(host: str, home: str) -> bool:
    """It has an entry of its own in ssh's config, or a key that was accepted."""
    for words in _lines(f"{home}/.ssh/config"):
        if words[0].lower() == "host" and host in map(str.lower, words[1:]):
            return True
    return any(_names(entry, host) for words in _lines(f"{home}/.ssh/known_hosts") for entry in words[0].split(","))


def _lines(path: str) -> list[list[str]]:
    try:
        data = read_bytes(path) if os.path.isfile(path) else None
    except OSError:
        return []
    lines = (line.partition("#")[0].split() for line in os.fsdecode(data or b"").splitlines())
    return [words for words in lines if words]


def _names(entry: str, host: str) -> bool:
    if not entry.startswith("|1|"):
        return entry.lower() == host or entry.lower().startswith(f"[{host}]:")
    salt, _, digest = entry.removeprefix("|1|").partition("|")
    try:
        return hmac.digest(base64.b64decode(salt), host.encode(), "sha1") == base64.b64decode(digest)
    except ValueError:
        return False
