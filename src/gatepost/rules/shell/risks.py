"""Commands that are a risk by their program and subcommand alone, as their entries say."""

from __future__ import annotations

from gatepost.known.programs.entry import MAKE_TARGETS, SCRIPTS, Does, Entry, fits
from gatepost.known.programs.table import entry_of
from gatepost.model.command import Command, is_known
from gatepost.model.finding import REVIEW
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.everyday import asks_about_itself, asks_for_help
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.patterns import has_option, matches, subcommand_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_DRY_RUNS = ("--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--dry-run=true")
_PUBLISHING_TASKS = "deploy|deploy:*|deploy-*|*:deploy|publish*|*:publish"

_REHEARSING_TASKS = [f"{verb}-{how}" for verb in ("deploy", "publish") for how in ("check", "dry", "dry-run", "lint")]


def check(command: Command) -> Iterator[Objection]:
    program = program_of(command)
    entry = entry_of(program)
    if asks_about_itself(command) or asks_for_help(command):
        return
    is_dry_run = _is_dry_run(command)
    done = [does for does in entry.does if _fits(does, command) and not _is_excepted(does, command)]
    for kind in kinds.OF_EFFECTS if done else ():
        does = next((does for does in done if does.effect == kind.name), None)
        if does and not (is_dry_run and kind.rule.verdict == REVIEW):
            fix = f"Try `{does.dry_run}` first, and ask the user before going on." if does.dry_run else ""
            yield Objection(kind, fix=fix)
    if program == "tar" and _names_remote_archive(command):
        yield Objection(kinds.CONNECTS_TO_MACHINE)
    if entry.tasks and not is_dry_run and _runs_publishing_task(command, entry):
        yield Objection(kinds.PUBLISHES)


def is_rehearsal(command: Command) -> bool:
    """A dry run of something that would need review."""
    if not any(word in (*_DRY_RUNS, "--check", "--snapshot") for word in command.own_arguments):
        return False
    return any(does.dry_run and _fits(does, command) for does in entry_of(program_of(command)).does)


def _names_remote_archive(command: Command) -> bool:
    """GNU tar takes `host:path` for a file on another machine."""
    options = Options(command.arguments, "-f --file")
    archives = [] if options.has("--force-local") else options.values("-f --file")
    return any(":" in word.partition("/")[0] and is_known(word) for word in archives)


def _runs_publishing_task(command: Command, entry: Entry) -> bool:
    """Of the project's own tasks, only the name tells anything."""
    if entry.tasks == MAKE_TARGETS and has_option(command, ["-n"]):
        return False
    names = [word.lower().lstrip(":") for word in subcommand_words(command)]
    if entry.tasks == SCRIPTS:
        names = names[:4]
    names = [name for name in names if "local" not in name and name.replace(":", "-") not in _REHEARSING_TASKS]
    return any(fits(_PUBLISHING_TASKS, name) for name in names)


def _is_dry_run(command: Command) -> bool:
    arguments = command.own_arguments
    if not any(word in _DRY_RUNS for word in arguments) or "--no-dry-run" in arguments:
        return False
    # `npm run deploy --dry-run` keeps the option for itself, and runs the script.
    return has_option(command, _DRY_RUNS) and not (command.name == "npm" and subcommand_words(command)[:1] == ["run"])


def _fits(does: Does, command: Command) -> bool:
    # All the options that git takes before a subcommand are known.
    loosely = program_of(command) != "git"
    return any(matches(pattern.split(), command, loosely=loosely) for pattern in does.patterns)


def _is_excepted(does: Does, command: Command) -> bool:
    return bool(does.unless) and has_option(command, does.unless.split())
