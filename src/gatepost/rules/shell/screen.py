"""Judge a script, command by command. Nothing is run."""

from __future__ import annotations

from gatepost.known.programs import entry as families
from gatepost.known.programs.table import entry_of, is_service, wraps_of
from gatepost.model.command import UNKNOWN, Command, is_known
from gatepost.model.finding import BLOCK, Finding
from gatepost.parsers.shell.script import Script, parse_script
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import environment, kinds, risks, unfamiliar
from gatepost.rules.shell import texts as book
from gatepost.rules.shell.accesses import accesses_of
from gatepost.rules.shell.code import Origins, Program
from gatepost.rules.shell.guessing import Guessing
from gatepost.rules.shell.kinds import Kind, Objection
from gatepost.rules.shell.paths import judge_access
from gatepost.rules.shell.patterns import is_on_list
from gatepost.rules.shell.place import Place, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator

_MAX_FINDINGS = 200
# Of commands that are only guessed to be in another's words.
_MAX_DEPTH = 2
# In a script of more commands, each is judged without asking git or following its output.
_MAX_LOOKED_UP = 100


def parse(text: str, place: Place, first_line: int = 1) -> Script:
    return parse_script(text, place.folder, place.variables, root=place.root, first_line=first_line, wraps=wraps_of)


def screen_script(
    text: str, place: Place, first_line: int = 1, script: Script | None = None, *, leave_out: Collection[Kind] = ()
) -> list[Finding]:
    """Findings at their rules' default verdicts. `script` is what `parse` made of the text, if the caller has it."""
    script = script or parse(text, place, first_line)
    findings: dict[tuple[object, int], Finding] = {}
    counts: dict[str, int] = {}
    for command, objection in objections(script, place):
        if objection.milder and not (place.policy_sets and place.policy_sets(objection.rule.id)):
            objection = objection.milder
        if objection.kind in leave_out:
            continue
        key = (objection.key, command.line)
        count = counts[objection.rule.id] = counts.get(objection.rule.id, 0) + 1
        # A flood is cut short. Its last finding binds to the whole text, so that no approval covers the rest unseen.
        if count <= _MAX_FINDINGS:
            finding = _finding(command, objection, text, whole=count == _MAX_FINDINGS)
            if key in findings:
                findings[key].marks |= finding.marks
                findings[key].subjects = tuple(dict.fromkeys(findings[key].subjects + finding.subjects))
            findings.setdefault(key, finding)
    return sorted(findings.values(), key=lambda finding: finding.line or 0)


def objections(
    script: Script, place: Place, depth: int = 0, guessing: Guessing | None = None
) -> Iterator[tuple[Command, Objection]]:
    guessing = guessing or Guessing(place)
    origins = guessing.origins
    for command in script.commands:
        accesses = accesses_of(command)
        program = Program(command)
        to_files = [objection for access in accesses for objection in judge_access(access, place)]
        to_code = [*origins.check(command, program)]
        to_program = [*environment.check(command, place), *_by_program(command, program, place, origins, depth)]
        if command.name == "ssh" and not depth:
            _soften_login(to_program, command, script, place)
        if depth < _MAX_DEPTH:
            to_program += guessing.check(
                command, to_program, lambda inner: objections(inner, place, depth + 1, guessing)
            )
        origins.note(command, accesses)
        if place.masks_results is False and any(access.recursive for access in accesses):
            from gatepost.rules.shell import searches

            to_files += searches.check(command, accesses, place)
        if any(is_on_list(entry, command, loosely=True) for entry in place.deny):
            yield command, Objection(kinds.ON_DENY_LIST)
        found = to_code + _not_allowed(command, place, to_program, to_files)
        found = [each for each in found if depth or not _is_harmless_here(each, command, script, place)]
        # What is blocked needs no review as well.
        blocked = any(objection.rule.verdict == BLOCK for objection in found)
        yield from (
            (command, each) for each in found if not blocked or each.rule not in (book.UNFAMILIAR, book.OUTSIDE)
        )
    if script.error:
        holder = Command([], script.error.line, UNKNOWN, {})
        yield holder, Objection(kinds.UNPARSABLE, detail=script.error.cause)


def _is_harmless_here(objection: Objection, command: Command, script: Script, place: Place) -> bool:
    commands = script.commands
    if len(commands) > _MAX_LOOKED_UP:
        return False
    if command.name == "git" and objection.kind is kinds.READS_PRIVATE_FILE and "add" in command.arguments:
        from gatepost.rules.shell.git_losses import stages_tracked_file

        return stages_tracked_file(objection.subject, command, place)
    if command.name == "ssh" and objection.kind is kinds.READS_PRIVATE_FILE:
        from gatepost.rules.shell.logins import only_signs_in

        return only_signs_in(objection.subject, command, place)
    if command.name == "mkdir" and objection.kind is kinds.EDITS_UNKNOWN_PATH:
        return place.lookups is not None and _only_makes_folders(command)
    if place.masks_results and objection.rule is book.CREDENTIAL:
        from gatepost.rules.shell.masking import is_only_use

        return is_only_use(objection, command, commands, place)
    if command.name == "git" and objection.kind is kinds.WRITES_OUTSIDE:
        from gatepost.rules.shell.git_losses import adds_tree_beside

        return adds_tree_beside(command, place)
    if command.name == "rm" and objection.kind is kinds.DELETES_UNTRACKED:
        from gatepost.rules.shell.git_losses import deletes_only_committed

        return deletes_only_committed(objection.subject, command, commands, place)
    if place.lookups and command.name == "git" and objection.rule is book.DESTRUCTIVE:
        from gatepost.rules.shell.git_losses import loses_nothing

        return loses_nothing(objection.kind, command, commands, place)
    return False


def _only_makes_folders(command: Command) -> bool:
    """An empty folder does no harm wherever it lands. What is then written in it is judged by itself."""
    options = [word for word in command.arguments if word.startswith("-")]
    return options in ([], ["-p"]) and all(is_known(each.target) for each in command.redirects)


def _by_program(command: Command, program: Program, place: Place, origins: Origins, depth: int) -> list[Objection]:
    if not command.words:
        return []
    name = program_of(command)
    if entry_of(name).family == families.NETCAT:
        from gatepost.rules.shell.network import check_probe

        if (of_probe := check_probe(command, place)) is not None:
            return of_probe
    found = [*risks.check(command), *_by_arguments(command, place)]
    if program.file and is_service(script_name := program.file.rpartition("/")[2]):
        from gatepost.rules.shell import services

        found += services.check(command, entry_of(script_name))
    code: str | None = None if command.transparent else program.code
    if name.endswith("awk"):
        from gatepost.rules.shell.filters import awk_code

        code = awk_code(command)
    if code is not None:
        from gatepost.rules.shell import inline

        fed = origins.of(command.stdin)
        screen = _screen_for(command, place, depth)
        return found + list(inline.check(command, code, place, screen, fed.as_code if fed else None))
    return found or list(unfamiliar.check(command, program, place))


def _screen_for(command: Command, place: Place, depth: int) -> Callable[[str], list[Objection]]:
    """What judges a text that the command may hand to a shell."""

    def screen(text: str) -> list[Objection]:
        inner = parse_script(text, command.folder, place.variables, root=place.root, max_commands=100, wraps=wraps_of)
        return [objection for _, objection in objections(inner, place, depth + 1)] if depth < _MAX_DEPTH else []

    return screen


def _soften_login(found: list[Objection], command: Command, script: Script, place: Place) -> None:
    from gatepost.rules.shell.logins import as_question

    for objection in found:
        if objection.kind is kinds.CONNECTS_TO_MACHINE and len(script.commands) <= _MAX_LOOKED_UP:
            objection.milder = as_question(command, script.commands, place, _screen_for(command, place, 0))


def _by_arguments(command: Command, place: Place) -> Iterator[Objection]:
    """A judge is imported only when one of its programs is met."""
    entry = entry_of(program_of(command))
    if entry.family == families.GIT:
        from gatepost.rules.shell import git

        yield from git.check(command, place)
    elif entry.family == families.FORGE:
        from gatepost.rules.shell import forge

        yield from forge.check(command, place)
    elif entry.client or entry.family == families.RSYNC:
        from gatepost.rules.shell import network

        yield from network.check(command, place)
    elif entry.family == families.CONTAINERS:
        from gatepost.rules.shell import containers

        yield from containers.check(command)
    elif entry.family == families.CHMOD:
        from gatepost.rules.shell import writes

        yield from writes.check_chmod(command, place)
    elif entry.family in (families.SED, families.JQ):
        from gatepost.rules.shell import filters

        yield from filters.check(command, place)
    if entry.destroys or entry.family == families.DATABASE:
        from gatepost.rules.shell import services

        yield from services.check(command, entry)
    if entry.packages:
        from gatepost.rules.shell import packages

        yield from packages.check(command, entry.packages, place)


def _not_allowed(
    command: Command, place: Place, to_program: list[Objection], to_files: list[Objection]
) -> list[Objection]:
    """What is left after the policy's allow list, which never lifts `shell.bypass`.

    An entry lifts what is said against the program. Only one that spells out the whole command lifts the rest.
    """
    found = to_program + to_files
    link: Command | None = command
    while link and found and place.allow:
        # An entry for `uv run tool` covers `tool`, but one for `uv` or `timeout` does not cover all that they run.
        reach = 0 if link is command else len(link.own_arguments) + 1
        entries = [entry.split() for entry in place.allow if is_on_list(entry, link) and len(entry.split()) > reach]
        if link.words in entries and len(link.words) > 1 and not command.redirects:
            return [each for each in found if each.rule is book.BYPASS]
        if entries:
            lifted = (book.NETWORK,) if entry_of(command.name).has_subcommands else (book.NETWORK, book.PRIVILEGE)
            found = [
                each for each in found if each in to_files or (each.rule.verdict == BLOCK and each.rule not in lifted)
            ]
        link = link.wrapper
    return found


def _finding(command: Command, objection: Objection, text: str, *, whole: bool) -> Finding:
    """An approval binds to the command, its folder and its input. If any is unknown, it binds to the whole text."""
    given = [*command.words, *(each.operator + each.target for each in command.redirects if each.names_file)]
    given += [
        command.folder,
        command.stdin or "",
        *(f"{k}={v}" for k, v in sorted((command.assignments | dict(command.environment)).items())),
    ]
    is_open = whole or not all(map(is_known, given)) or any(word.sources for word in command.words)
    subject = label(command.name) if command.name and is_known(command.name) else "The command"
    from gatepost.model.gain import Gain, Kind

    gained = Gain(Kind.SCREENED_COMMAND, objection.subject or subject, objection.phrase, detail=objection.kind.name)
    return objection.rule.finding(
        f"{subject} {objection.phrase}.",
        content=["\0".join([*given, text if is_open else ""])],
        line=command.line,
        fix=objection.fix,
        gains=[gained],
        subjects=[*objection.subjects, *([("command", command.normalised)] if command.words else [])],
    )
