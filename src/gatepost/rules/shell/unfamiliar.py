"""Whether a command that nothing else objects to is everyday work, or the project's own."""

from __future__ import annotations

from gatepost.known.programs import entry as families
from gatepost.known.programs.entry import Entry
from gatepost.known.programs.table import entry_of
from gatepost.model.command import UNKNOWN, Command, is_known, resolve_path
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import kinds, risks
from gatepost.rules.shell.code import Program
from gatepost.rules.shell.everyday import is_everyday
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.patterns import subcommand_words
from gatepost.rules.shell.place import Place, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin", "/usr/local/go/bin")


def check(command: Command, program: Program, place: Place) -> Iterator[Objection]:
    name, first = program_of(command), command.words[0]
    entry = entry_of(name)
    if "/" in first and first[0] != "@" and first.rpartition("/")[0] not in _SYSTEM_FOLDERS:
        path = resolve_path(command.folder, first)
        if UNKNOWN in path or not (place.in_project(path) or (command.transparent and command.code is not None)):
            yield Objection(kinds.OUTSIDE_PROGRAM)
        return
    # A name that is not known has been blocked as dynamic code.
    if (command.transparent and not (name == "env" and command.script)) or not is_known(name):
        return
    if _is_projects_tool(command, entry, place):
        return
    if program.module and _is_own_module(program.module, command.folder, place):
        return
    if program.file is not None and not (entry.has_subcommands and is_everyday(command)):
        path = resolve_path(command.folder, program.file)
        if UNKNOWN in path or not place.in_project(path):
            yield Objection(kinds.OUTSIDE_SCRIPT)
    else:
        yield from _unfamiliar_call(command, entry, place)


def _unfamiliar_call(command: Command, entry: Entry, place: Place) -> Iterator[Objection]:
    is_usual = is_everyday(command) or entry.client or risks.is_rehearsal(command) or _runs_tests(command)
    if not (is_usual or _is_projects_command(command, entry, place)):
        words = subcommand_words(command) if entry.has_subcommands else []
        yield Objection(kinds.UNFAMILIAR_SUBCOMMAND, label(words[0])) if words else Objection(kinds.UNFAMILIAR_PROGRAM)
        return
    # For the others, the paths that they touch have been judged.
    works_on_folder = not entry.files and entry.family != families.GIT
    if works_on_folder and not (place.in_project(command.folder) or place.in_temp(command.folder)):
        yield Objection(kinds.RUNS_OUTSIDE, place.show(command.folder))


def _is_projects_tool(command: Command, entry: Entry, place: Place) -> bool:
    """A package runner starts it, and the project has it. Like the project's scripts, it passes unread."""
    manager = entry_of(program_of(command.wrapper)).packages if command.wrapper else None
    if entry.names or not (manager and manager.runs):
        return False
    from gatepost.rules.shell.packages import project_has

    return project_has(command.words[0], command, manager, place)


def _is_projects_command(command: Command, entry: Entry, place: Place) -> bool:
    """`pnpm NAME` for a script of package.json, or `uv run NAME` for a command that pyproject.toml defines."""
    if not place.lookups:
        return False
    if entry.task_file == "package.json":
        words = subcommand_words(command)
        return len(words) == 1 and place.lookups().defines(command.folder, families.NODE, words[0])
    is_started_by_manager = command.wrapper is not None and entry_of(program_of(command.wrapper)).packages is not None
    if entry.names or not is_started_by_manager:
        return False
    return place.lookups().defines(command.folder, families.PYTHON, command.words[0])


def _is_own_module(module: str, folder: str, place: Place) -> bool:
    paths = (f"{folder}/{above}{module}{end}" for above in ("", "src/") for end in (".py", "/__main__.py"))
    return place.exists is not None and place.in_project(folder) and any(map(place.exists, paths))


def _runs_tests(command: Command) -> bool:
    flags = {"node": "--test", "bash": "-n", "sh": "-n", "zsh": "-n", "fish": "-n"}
    return flags.get(command.name) in command.arguments
