"""Find a program's entry. Common modules are loaded in turn until one has it, and the large ones by `index`."""

from __future__ import annotations

from gatepost.known.programs import index
from gatepost.known.programs.entry import Entry
from gatepost.known.variables import HOLDS_A_COMMAND
from gatepost.model.command import Wraps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_UNKNOWN = Entry("")
# Each is the name of one entry, for all the programs whose names start so.
_STARTS = ("docker-credential-", "git-credential-", "mkfs.")


def _common() -> Iterator[Sequence[Entry]]:
    from gatepost.known.programs import files

    yield files.ENTRIES
    from gatepost.known.programs import git

    yield git.ENTRIES
    from gatepost.known.programs import forges

    yield forges.ENTRIES
    from gatepost.known.programs import languages

    yield languages.ENTRIES
    from gatepost.known.programs import package_managers

    yield package_managers.ENTRIES
    from gatepost.known.programs import build_tools

    yield build_tools.ENTRIES
    from gatepost.known.programs import wrappers

    yield wrappers.ENTRIES
    from gatepost.known.programs import network

    yield network.ENTRIES
    from gatepost.known.programs import agents

    yield agents.ENTRIES
    from gatepost.known.programs import workbench

    yield workbench.ENTRIES


def _services() -> Sequence[Entry]:
    from gatepost.known.programs import services

    return services.ENTRIES


def _system() -> Sequence[Entry]:
    from gatepost.known.programs import system

    return system.ENTRIES


def _by_module() -> Iterator[Sequence[Entry]]:
    yield from _common()
    yield _services()
    yield _system()


_SERVICES = frozenset(index.SERVICES.split())
_SYSTEM = frozenset(index.SYSTEM.split())
_entries: dict[str, Entry] = {}
_unloaded = _common()


def _add(entries: Sequence[Entry]) -> None:
    _entries.update({name: entry for entry in entries for name in entry.names})


def entry_of(name: str) -> Entry:
    """A program that is not known has an entry that says nothing."""
    if entry := _entries.get(name):
        return entry
    if name.startswith(_STARTS):
        name = next(start for start in _STARTS if name.startswith(start))
    # An assignment or a redirection alone has no name.
    if name and name not in _entries:
        if name in _SERVICES:
            _add(_services())
        elif name in _SYSTEM:
            _add(_system())
        while name not in _entries and (entries := next(_unloaded, None)):
            _add(entries)
    return _entries.get(name, _UNKNOWN)


def is_service(name: str) -> bool:
    return name in _SERVICES


def all_entries() -> dict[str, Entry]:
    for entries in _by_module():
        _add(entries)
    return _entries


def wraps_of(name: str) -> Wraps | None:
    """For a program, or a program and its subcommand as in `uv run`, or a variable as in `EDITOR=`."""
    if name.endswith("="):
        return Wraps() if name[:-1] in HOLDS_A_COMMAND.split() else None
    program, space, subcommand = name.partition(" ")
    wraps = entry_of(program).wraps
    if not space:
        return wraps.get(".")
    return next((how for names, how in wraps.items() if names != "." and subcommand in names.split()), None)
