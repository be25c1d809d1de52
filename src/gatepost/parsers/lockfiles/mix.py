"""Elixir's mix.lock. Mix evaluates it, so anything but plain data is refused."""

from __future__ import annotations

import re
from typing import Any

from jiter import from_json

from gatepost.model.document import DUPLICATE_KEY, DocumentError
from gatepost.model.package import GIT, Inventory, Package
from gatepost.parsers.sources import git_ref

SEPARATOR = b"\n"
_PLAIN_ENTRY = re.compile(rb'  "(\w++)": \{:hex, :\1, .*\},')
_TOKEN = re.compile(r'("(?:[^"\\\n#]++|#(?!\{)|(?!))*+")(:?)|:(\w++)|\b(\w++):|(%?\{|\}|=>|:(?=")|nil\b)|(["#])')
_AS_JSON = {"%{": "[", "{": "[", "}": "]", "=>": ",", ":": "", "nil": "null"}
_INVALID = "it is not a valid Mix lockfile"


def entry_names(entry: bytes) -> list[bytes] | None:
    plain = _PLAIN_ENTRY.fullmatch(entry)
    return [plain[1]] if plain else None


def read(path: str, data: bytes) -> Inventory:
    text = _TOKEN.sub(_as_json, data.decode("utf-8", "replace"))
    try:
        flat = from_json(re.sub(r",\s*+\]\s*+\Z", "]", text).encode())
    except ValueError:
        raise DocumentError(_INVALID) from None
    entries = _table(flat)
    lock = Inventory(value=entries)
    for key, entry in entries.items():
        if entry[0] == "git":
            _, address, commit, options = entry
            settings = _table(options)
            ref = git_ref(settings) or "branch:HEAD"
            # With no version, a new tag would look like a new commit for the old one.
            version = settings.get("tag", "")
            lock.packages.append(Package(key, version, kind=GIT, source=address, ref=ref, commit=commit))
        else:
            _add_release(lock, key, entry)
    return lock


def _as_json(match: re.Match[str]) -> str:
    """Tuples and maps become lists, and a key becomes the item before its value."""
    string, is_key, atom, key, mark, stray = match.groups()
    if stray:
        raise DocumentError(_INVALID)
    if string:
        return string + "," if is_key else string
    if mark:
        return _AS_JSON[mark]
    return f'"{atom}"' if atom else f'"{key}",'


def _table(flat: list[Any]) -> dict[str, Any]:
    table = dict(zip(flat[::2], flat[1::2], strict=True))
    if 2 * len(table) < len(flat):
        raise DocumentError(DUPLICATE_KEY)
    return table


def _add_release(lock: Inventory, key: str, entry: list[Any]) -> None:
    # Older releases of Hex wrote fewer fields.
    fields: list[Any] = entry + [None] * (8 - len(entry))
    manager, name, version, inner, _, needs, repository, outer = fields
    if manager != "hex":
        raise DocumentError(_INVALID)
    lock.add_alias(key, name, declared=False)
    for installed, _, options in needs or ():
        if (real := _table(options).get("hex", installed)) != installed:
            lock.declared_aliases.add((installed, real))
    source = "" if repository in (None, "hexpm") else repository.replace(":", "/")
    hashes = [("contents", "sha256", inner or ""), ("tarball", "sha256", outer or "")]
    lock.packages.append(Package(name, version, source=source, hashes=hashes))
