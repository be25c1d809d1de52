"""Read a lockfile or manifest: all of it, or only what an edit touched."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from itertools import pairwise

from gatepost.model.package import Inventory
from gatepost.parsers.documents import DocumentError, refuse_conflict
from gatepost.parsers.python_packages import normal_name

# Below this, parsing it all is as quick as finding what to leave out.
_SMALL_FILE_BYTES = 20_000
# TOML lockfiles share a layout: an array of tables, each of which starts with its name.
_TOML_SEPARATOR = b"\n[[package"
# No bracket closes the entries that these part.
_OPEN_ENDED = (b"\n\n", _TOML_SEPARATOR)
# Where only a line's end stands between two entries, each starts in the first or the third column.
_OUTER_LINE = rb"\n(?=[^ \n]|  [^ \n])"


def read_inventory(reader: str, path: str, data: bytes) -> Inventory:
    """`reader` is a module's full name, and `data` is UTF-8 with LF line ends. Raises `DocumentError`.

    The inventory is shared, so never change it.
    """
    return _read_small(reader, path, data) if len(data) < _SMALL_FILE_BYTES else _read(reader, path, data)


@lru_cache(maxsize=1024)
def _read_small(reader: str, path: str, data: bytes) -> Inventory:
    """A manifest is read for itself, for its lockfile and for each of its neighbours."""
    return _read(reader, path, data)


def _read(reader: str, path: str, data: bytes) -> Inventory:
    if b"<<<<<<<" in data:
        refuse_conflict(data.decode("utf-8", "replace"))
    if b"\0" in data:
        raise DocumentError("it is a binary file")
    try:
        inventory: Inventory = import_module(reader).read(path, data)
        # Text is all that the rules can compare, so anything else must fail here.
        "".join([*inventory.urls, *inventory.direct, *(name for alias in inventory.aliases for name in alias)])
        "".join(
            [
                part
                for package in (*inventory.packages, *inventory.tools)
                for digest in package.hashes
                for part in digest
            ]
        )
    except (AttributeError, LookupError, TypeError, ValueError):
        raise DocumentError("it does not have the structure that its package manager writes") from None
    return inventory


def read_edit(
    reader: str, path: str, old: bytes, new: bytes, *, folds_names: bool = False
) -> tuple[Inventory, Inventory] | None:
    """Both versions of a large lockfile, less the packages whose entries have the same text in both.

    None where that cannot be done safely, so that the caller reads the whole files.
    """
    if len(new) < _SMALL_FILE_BYTES:
        return None
    module = import_module(reader)
    if _TOML_SEPARATOR in new[:_SMALL_FILE_BYTES]:
        separator, entry_names = _TOML_SEPARATOR, _toml_entry_names
    elif hasattr(module, "SEPARATOR"):
        separator, entry_names = module.SEPARATOR, module.entry_names
    else:
        return None
    is_by_line = separator == b"\n"
    before, after = (re.split(_OUTER_LINE, side) if is_by_line else side.split(separator) for side in (old, new))
    shared = set(before).intersection(after)
    if list(filter(shared.__contains__, before)) != list(filter(shared.__contains__, after)):
        return None
    # There an edit that names no package, such as one to a heading, may bear on any of them.
    if is_by_line and None in map(entry_names, {*before, *after} - shared):
        return None
    skipped, witnesses = _choose(before, after, shared, entry_names)
    # A piece with no name may go on with the entry above it.
    for side in (before, after) if separator in _OPEN_ENDED else ():
        for above, entry in pairwise(side):
            if entry not in skipped and above in skipped and entry_names(entry) is None:
                del skipped[above]
    try:
        first, second = (
            _read(reader, path, separator.join([entry for entry in side if entry not in skipped]))
            for side in (before, after)
        )
    except DocumentError:
        return None
    first.skipped = second.skipped = _normal(set().union(*skipped.values()), folds_names)
    return (first, second) if _is_self_contained(first, second, _normal(witnesses, folds_names)) else None


def _toml_entry_names(entry: bytes) -> list[bytes] | None:
    header, _, rest = entry.partition(b'\nname = "')
    # Anything else may be a table of the entry before, or run on into the next.
    if header not in (b"]]", b"s]]") or b'"""' in entry or b"'''" in entry:
        return None
    if entry.count(b"\n[") != entry.count(b"\n[package"):
        return None
    return [rest[: rest.find(b'"')]]


def _is_self_contained(first: Inventory, second: Inventory, witnesses: set[str]) -> bool:
    """Whether the entries that were skipped have no bearing on those that differ."""
    if first.is_split or second.is_split or first.hash_scheme != second.hash_scheme:
        return False
    differing = {p.identity for p in first.packages} ^ {p.identity for p in second.packages}
    if any(p.identity in differing and p.name in first.skipped for p in (*first.packages, *second.packages)):
        return False
    were, are = (sorted(p.name for p in side.packages if p.name in witnesses) for side in (first, second))
    return were == are and set(are) == witnesses


def _choose(
    before: list[bytes], after: list[bytes], shared: set[bytes], entry_names: Callable[[bytes], list[bytes] | None]
) -> tuple[dict[bytes, list[bytes]], set[bytes]]:
    """The entries to skip, with their names, and the names of unchanged entries that must show up as packages.

    Those follow an edit: if it left a string or a bracket open, or closed one, they go missing.
    """
    entries = {entry: names for entry in {*before, *after} if (names := entry_names(entry)) is not None}
    edited = {name for entry in entries.keys() - shared for name in entries[entry]}
    witnesses: set[bytes] = set()
    for side in (before, after):
        follows_edit = True
        for entry in side[1:]:
            if entry not in shared:
                follows_edit = True
            elif follows_edit and (names := entries.get(entry)) and names[0] not in edited:
                witnesses.add(names[0])
                follows_edit = False
    for entry in (before[0], before[-1], after[0], after[-1]):
        entries.pop(entry, None)
    wanted = edited | witnesses
    return {entry: names for entry, names in entries.items() if wanted.isdisjoint(names) and entry in shared}, witnesses


def _normal(names: set[bytes], folds_names: bool) -> set[str]:
    texts = {name.decode("utf-8", "replace") for name in names}
    return set(map(normal_name, texts)) if folds_names else texts
