"""What changes with whether secrets are masked in a command's output: their use passes, or a search is stopped."""

from __future__ import annotations

from itertools import pairwise

from gatepost.known.credential_names import is_credential_name
from gatepost.known.credential_paths import is_env_file
from gatepost.known.programs.entry import DATABASE
from gatepost.known.programs.table import entry_of
from gatepost.known.variables import HOLD_PASSWORDS
from gatepost.model.command import is_known, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.everyday import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.command import Command
    from gatepost.rules.shell.kinds import Objection
    from gatepost.rules.shell.place import Place

_ENV_FILE_OPTIONS = ("--env-file", "--envfile", "--env-file-if-exists", "--dotenv", "--env-path")
_ADDRESS_OPTIONS = ("-d", "--dbname", "-u", "--uri", "--url")
# A mask finds a whole value. These print whole lines or none.
_WHOLE_LINES = ("grep", "egrep", "fgrep", "rg", "sort", "uniq", "head", "tail", "cat", "wc")
_TESTED_BY_STATUS = ("gh auth token", "docker compose config", "docker-compose config")
_CUTS_LINES = "-o --only-matching -r --replace --bytes -M --max-columns --output"


def is_only_use(objection: Objection, command: Command, commands: Sequence[Command], place: Place) -> bool:
    """Whether it loads one of the project's environment files, signs in, or lists variables for the mask to see."""
    if objection.kind is not kinds.READS_PRIVATE_FILE and _only_tests(command) and not _may_be_piped(command, commands):
        return True
    if objection.kind is kinds.PRINTS_ALL_VARIABLES:
        return entry_of(program_of(command)).lists_variables and _stays_whole(command, commands)
    if objection.kind is kinds.READS_CREDENTIAL_VARIABLE:
        return _only_signs_in(command, commands, place)
    if objection.kind is not kinds.READS_PRIVATE_FILE:
        return False
    paths = [resolve_path(command.folder, word) for word in _loaded_files(command, commands, place)]
    return any(
        place.show(path) == objection.subject and is_known(path) and place.in_project(path) and is_env_file(path)
        for path in paths
    )


def _only_tests(command: Command) -> bool:
    """Only its exit status is kept, as in `printenv API_KEY >/dev/null`."""
    is_lookup = command.name == "printenv" and all(word.isidentifier() for word in command.arguments)
    if command.variables or not (is_lookup or " ".join(command.words) in _TESTED_BY_STATUS):
        return False
    redirects = [each.descriptor.removeprefix("1") + each.operator + each.target for each in command.redirects]
    return redirects[:1] in ([">/dev/null"], ["&>/dev/null"]) and redirects[1:] in ([], ["2>&1"], ["2>/dev/null"])


def _may_be_piped(command: Command, commands: Sequence[Command]) -> bool:
    """zsh writes to a pipe as well as to the redirection before it."""
    inputs = (each.stdin for each in commands if each.stdin is not None)
    return any(not text.sources or command in text.sources for text in inputs)


def _only_signs_in(command: Command, commands: Sequence[Command], place: Place) -> bool:
    """A variable is handed on under a credential's name, names a database, or is a header for a trusted host."""
    entry = entry_of(program_of(command))
    given = [command.stdin or "", *(each.target for each in command.redirects)]
    if not command.words or command.transparent or not all(map(is_known, given)):
        return False
    if not _keeps_credential_names(command):
        return False
    if entry.client:
        from gatepost.rules.shell.network import keeps_headers_to_trusted

        return _has_secrets_only_in_headers(command) and keeps_headers_to_trusted(command, entry.client, place)
    if not _stays_whole(command, commands):
        return False
    before_unknown = [before for before, word in pairwise(command.words) if not is_known(word)]
    if entry.family == DATABASE:
        return all(before in (command.words[0], *_ADDRESS_OPTIONS) for before in before_unknown)
    return not before_unknown and not entry.files and not entry.family and is_everyday(command)


def _has_secrets_only_in_headers(command: Command) -> bool:
    """A command's output among its words could add any option."""
    if any(word.sources and not is_known(word) for word in command.words):
        return False
    given = Options(command.arguments, entry_of(command.name).valued)
    # In any other form, curl may repeat the value in an error or a prompt.
    signing_in = [word for word in given.values("-H --header -u --user") if ":" in word and word[0] != "@"]
    signing_in += given.values("--oauth2-bearer")
    others = [word for word in command.words if not any(word is each for each in signing_in)]
    return not any(_holds_secret(name) for word in others for name in word.variables)


def _keeps_credential_names(command: Command) -> bool:
    return all(_holds_secret(name) for name, value in command.assignments.items() if not is_known(value))


def _holds_secret(name: str) -> bool:
    return is_credential_name(name) or name in HOLD_PASSWORDS


def _loaded_files(command: Command, commands: Sequence[Command], place: Place) -> Sequence[str]:
    entry = entry_of(program_of(command))
    if command.name in ("source", "."):
        return command.arguments[:1]
    if command.name in ("cat", "grep", "cut", "sed", "wc"):
        return command.arguments if _is_exported(command, commands) or _shows_no_value(command, commands) else ()
    if command.name == "cp":
        return _copied_within_project(command, place)
    if entry.files or entry.downloads:
        return ()
    names = " ".join([*_ENV_FILE_OPTIONS, entry.env_file_options])
    options = Options(command.own_arguments, names)
    loaded = options.values(names)
    # `dotenv list` prints the file in a form of its own choice.
    runs_nothing = entry.env_file_options and not command.transparent
    return () if runs_nothing else [word for word in loaded if word not in options.operands]


def _copied_within_project(command: Command, place: Place) -> Sequence[str]:
    """As a new work tree needs it. Under the same name, the copy is guarded and ignored as the file is."""
    operands = Options(command.arguments).operands
    if len(operands) != 2 or Options(command.arguments).has("-t --target-directory"):
        return ()
    source, target = (resolve_path(command.folder, word) for word in operands)
    keeps_name = operands[1].endswith("/") or source.rpartition("/")[2] == target.rpartition("/")[2]
    return operands[:1] if keeps_name and is_known(target) and place.in_project(target) else ()


def _takers(command: Command, commands: Sequence[Command]) -> list[Command]:
    """The commands that get its output, as input, in a word or in a variable."""
    return [
        other
        for other in commands
        if any(
            text is not None and command in text.sources
            for text in (other.stdin, *other.words, *other.assignments.values(), *(r.target for r in other.redirects))
        )
    ]


def _writes_a_file(command: Command) -> bool:
    link: Command | None = command
    while link:
        if any(">" in each.operator and each.names_file and each.target != "/dev/null" for each in link.redirects):
            return True
        link = link.wrapper
    return False


def _drops_values(command: Command) -> bool:
    """It prints only names, or how many lines match."""
    options = Options(command.arguments, "-d -f -e -m -A -B -C" if command.name != "sed" else "")
    if command.name == "cut":
        return (
            "".join(command.arguments).startswith(("-d=-f1", "-f1-d="))
            and len(options.given) == 2
            and options.values("-f") == ["1"]
        )
    if command.name == "sed":
        script = "".join(options.operands[:1])
        replacement = script.removeprefix("s/=.*/").removeprefix("s/=.*$/")
        is_literal = replacement.endswith("/") and not set(replacement[:-1]) & set("&\\/")
        return not options.given and replacement != script and is_literal and is_known(script)
    if command.name == "awk":
        *separator, program = [str(word) for word in command.arguments] or [""]
        return separator in (["-F="], ["-F", "="]) and program.replace(" ", "") == "{print$1}"
    if command.name == "grep":
        return options.has("-q -c -l") and all(len(name) == 2 and name != "-f" for name, _ in options.given)
    return command.name == "wc" and not options.has("--files0-from")


def _shows_no_value(command: Command, commands: Sequence[Command]) -> bool:
    """As in `grep -c KEY .env` and `cat .env | cut -d= -f1`."""
    if _drops_values(command):
        return True
    takers = _takers(command, commands)
    is_piped_on = len(takers) == 1 and takers[0].stdin is not None and command in takers[0].stdin.sources
    if not is_piped_on or any(each.descriptor != "2" for each in command.redirects):
        return False
    return _keeps_lines(command) and _shows_no_value(takers[0], commands)


def _hides_named_values(command: Command) -> bool:
    """As `sed -E 's/(TOKEN|KEY)=.*/\\1=hidden/'` does. Other lines stay whole."""
    words = [word for word in command.arguments if word not in ("-E", "-r")]
    if command.name != "sed" or len(words) != 1 or not is_known(words[0]):
        return False
    match words[0].split("/"):
        case ["s", pattern, replacement, "" | "g"] if pattern.endswith("=.*"):
            names = pattern.removesuffix("=.*").removeprefix("(").removesuffix(")").split("|")
            is_literal = not set(replacement.removeprefix("\\1")) & set("&\\")
            return is_literal and all(len(name) > 2 and name.isidentifier() and name.isupper() for name in names)
    return False


def _keeps_lines(command: Command) -> bool:
    if _drops_values(command) or _hides_named_values(command):
        return True
    options = Options(command.arguments)
    counts_bytes = command.name in ("head", "tail") and options.has("-c")
    return command.name in _WHOLE_LINES and not options.has(_CUTS_LINES) and not counts_bytes


def _stays_whole(command: Command, commands: Sequence[Command]) -> bool:
    # A redirection of a group or a function is a command of its own.
    if any(_writes_a_file(other) for other in commands if not other.words or other.transparent):
        return False
    chain = [command]
    for link in chain:
        takers = [taker for taker in _takers(link, commands) if taker not in chain]
        if _writes_a_file(link) or not all(map(_keeps_lines, takers)):
            return False
        chain += takers
    return True


def _is_exported(command: Command, commands: Sequence[Command]) -> bool:
    """As in `export $(grep -v '^#' .env | xargs)`."""
    chain = [command]
    for link in chain:
        if link.name == "env" and link.script:
            continue
        if link.name in ("export", "xargs") and not _writes_a_file(link):
            takers = _takers(link, commands)
        elif (_keeps_lines(link) or link.name == "echo") and not _writes_a_file(link):
            if not (takers := _takers(link, commands)):
                return False
        else:
            return False
        chain += [taker for taker in takers if taker not in chain]
    return any(link.name in ("export", "env") for link in chain)
