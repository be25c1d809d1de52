"""Read a lockfile or manifest: all of it, or only what an edit touched."""

from __future__ import annotations

import sys

from gatepost.parsers.documents import DocumentError, refuse_conflict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    from gatepost.model.package import Inventory

# Below this, parsing it all is as quick as finding what to leave out.
_SMALL_FILE_BYTES = 20_000


def read_inventory(module: str, path: str, data: bytes) -> Inventory:
    """`module` is as in `lockfiles.npm`, and `data` is UTF-8 with LF line ends. Raises `DocumentError`."""
    if b"<<<<<<<" in data:
        refuse_conflict(data.decode("utf-8", "replace"))
    if b"\0" in data:
        raise DocumentError("it is a binary file")
    try:
        inventory: Inventory = _load(module).read(path, data)
        # Text is all that the rules can compare, so anything else must fail here.
        "".join([*inventory.urls, *inventory.direct, *(name for alias in inventory.aliases for name in alias)])
        "".join([part for package in inventory.packages for digest in package.hashes for part in digest])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise DocumentError("it does not have the structure that its package manager writes") from None
    return inventory


def read_edit(module: str, path: str, old: bytes, new: bytes) -> tuple[Inventory, Inventory] | None:
    """Both versions of a large lockfile, less the packages whose entries have the same text in both.

    None where that cannot be done safely, so that the caller reads the whole files.
    """
    if len(new) < _SMALL_FILE_BYTES:
        return None
    layout = _load("lockfiles.toml_entries" if b"\n[[package" in new[:_SMALL_FILE_BYTES] else module)
    if not hasattr(layout, "SEPARATOR"):
        return None
    before, after = old.split(layout.SEPARATOR), new.split(layout.SEPARATOR)
    shared = set(before).intersection(after)
    if [entry for entry in before if entry in shared] != [entry for entry in after if entry in shared]:
        return None
    skipped, witnesses = _choose(before, after, shared, layout.entry_name)
    try:
        first, second = (
            read_inventory(module, path, layout.SEPARATOR.join([entry for entry in side if entry not in skipped]))
            for side in (before, after)
        )
    except DocumentError:
        return None
    names = _normal({*skipped.values()}, module)
    for inventory in (first, second):
        parsed = inventory.names
        if inventory.is_split or not names.isdisjoint(parsed) or not _normal(witnesses, module) <= parsed:
            return None
        inventory.skipped = names
    return (first, second) if first.hash_scheme == second.hash_scheme else None


def _choose(
    before: list[bytes], after: list[bytes], shared: set[bytes], entry_name: Callable[[bytes], bytes | None]
) -> tuple[dict[bytes, bytes], set[bytes]]:
    """The entries to skip, with their names, and the names of unchanged entries that must show up as packages.

    Those follow an edit: if it left a string or a bracket open, or closed one, they go missing.
    """
    names = {entry: entry_name(entry) for entry in {*before, *after}}
    kept = {before[0], before[-1], after[0], after[-1]}
    witnesses = set()
    for side in (before, after):
        follows_edit = True
        for entry in side[1:]:
            if entry not in shared or names[entry] is None:
                kept.add(entry)
                follows_edit = follows_edit or entry not in shared
            elif follows_edit and names[entry]:
                witnesses.add(names[entry] or b"")
                follows_edit = False
    wanted = {names[entry] for entry in kept if names[entry]} | witnesses
    return {
        e: name for e, name in names.items() if name is not None and name not in wanted and e not in kept
    }, witnesses


def _normal(names: set[bytes], module: str) -> set[str]:
    texts = {name.decode("utf-8", "replace") for name in names if name}
    return set(map(getattr(_load(module), "normal_name", str), texts))


def _load(module: str) -> ModuleType:
    name = f"gatepost.parsers.{module}"
    __import__(name)
    return sys.modules[name]
