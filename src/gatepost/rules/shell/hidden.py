"""Known commands among the arguments of a program that is not known to run them. No list of wrappers is ever whole."""

from __future__ import annotations

from gatepost.known.programs.files import TEXT_OPTIONS, WORTH_A_LOOK
from gatepost.known.programs.table import entry_of
from gatepost.known.programs.wrappers import ALSO_PLAIN_WORDS, BEFORE_A_COMMAND
from gatepost.known.variables import NAMES_A_BUILD_PROGRAM
from gatepost.model.command import Command, Word, make_word
from gatepost.parsers.shell.wrappers import SHELLS, Inner, join_words, program_named, program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell import texts as book
from gatepost.rules.shell.kinds import Objection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Judge = Callable[[Inner], list[tuple[Command, Objection]]]

# Of a guessed command.
_MAX_WORDS = 100
# These may only mean that the words were no command.
_VAGUE = (book.UNFAMILIAR, book.OUTSIDE, book.UNPARSABLE, book.UNRESOLVED)
# No subcommand that shares its name with a program does these.
_TELLING = (kinds.EDITS_GATE, kinds.EDITS_HOOK_FILE, kinds.EDITS_STARTUP_FILE)
_PLAINLY_MEANT = (book.BYPASS, book.PRIVILEGE, book.CREDENTIAL, book.DYNAMIC_CODE)
# A container's files, users and packages are its own. Its secrets, its data and a mounted repository are not.
_IN_A_CONTAINER = (book.CREDENTIAL, book.BYPASS, book.REMOTE, book.PUBLISH, book.INFRASTRUCTURE)


def in_arguments(command: Command, judge: Judge) -> Iterator[Objection]:
    for inner, is_marked in _guesses(command.own_arguments):
        for found, objection in judge(inner):
            may_be_a_word = not is_marked and found.wrapper is command and _is_plain_word(found, inner)
            if _is_sure(objection) and (not may_be_a_word or objection.kind in _TELLING):
                yield objection


def after_everyday(command: Command, judge: Judge) -> Iterator[Objection]:
    """A project's script may run its arguments, and a tool may run what follows `--` or `exec`."""
    entry = entry_of(program_of(command))
    is_script = not entry.names or entry.interpreter is not None or command.script is not None
    for inner, is_marked in _guesses(command.own_arguments):
        first = (inner.code or inner.words[0]).split()[0]
        if first in WORTH_A_LOOK and (is_marked or is_script):
            # A script's own `rm` or `curl` may take other arguments than the program does.
            yield from (
                objection
                for found, objection in judge(inner)
                if _is_sure(objection) and (is_marked or found.name == "git" or objection.rule in _PLAINLY_MEANT)
            )


def in_container(command: Command, judge: Judge) -> Iterator[Objection]:
    for inner, _ in _guesses(command.own_arguments):
        for found, objection in judge(inner):
            if objection.kind is kinds.PRINTS_ALL_VARIABLES:
                yield Objection(kinds.PRINTS_OTHERS_VARIABLES)
            elif _is_no_leak(found, objection):
                continue
            elif objection.rule in _IN_A_CONTAINER or objection.kind in (kinds.DESTROYS_DATA, *kinds.DOWNLOADED):
                yield objection


def _is_no_leak(found: Command, objection: Objection) -> bool:
    """In a container, using its variables is everyday work."""
    if objection.kind is kinds.READS_CREDENTIAL_VARIABLE:
        return found.name not in ("echo", "printf", "printenv")
    if objection.kind is kinds.READS_PRIVATE_FILE:
        return found.name in ("source", ".")
    return objection.kind is kinds.PRINTS_CREDENTIAL and found.name in ALSO_PLAIN_WORDS.split()


def as_one_text(command: Command, judge: Judge) -> Iterator[Objection]:
    """A wrapper may hand its words to a shell: `rtk test 'make && git push'`."""
    yield from (each for _, each in judge(Inner(code=join_words(command.words))) if _is_sure(each))


def in_settings(command: Command, judge: Judge) -> Iterator[Objection]:
    """`CC='sudo cc'` before a command, any of make's variables, and an alias that git is given."""
    values = [value for name, value in command.assignments.items() if name.upper() in NAMES_A_BUILD_PROGRAM]
    for word in command.own_arguments:
        name, _, value = word.partition("=")
        if command.name == "git" and name.startswith("alias."):
            values.append(Word(value[1:] if value.startswith("!") else f"git {value}"))
        elif entry_of(command.name).takes_variables and not word.startswith("-"):
            is_run = name.rstrip(":+?") in (*NAMES_A_BUILD_PROGRAM, ".SHELLFLAGS") or name.endswith("!")
            is_command = _starts_a_command(value) and value.split()[0] not in ALSO_PLAIN_WORDS.split()
            if is_run or is_command or "$(shell " in value:
                values.append(make_word(value.replace("$(shell ", "$("), word.sources))
    for value in values:
        # `MAKEFLAGS=SHELL=sudo`, `.SHELLFLAGS='-c sudo'`
        code = value.removeprefix("-c ").rpartition("SHELL=")[2].rpartition("exec=")[2]
        yield from (each for _, each in judge(Inner(code=make_word(code, value.sources))) if _is_sure(each))


def _is_sure(objection: Objection) -> bool:
    return (
        objection.rule not in _VAGUE or objection.kind is kinds.MAY_HIDE_COMMAND
    ) and objection.kind not in kinds.SUBSTITUTED


def _is_plain_word(found: Command, inner: Inner) -> bool:
    first = inner.words[0] if inner.code is None else inner.code.split()[0]
    return found.name == first and first in ALSO_PLAIN_WORDS.split()


def _guesses(arguments: Sequence[Word]) -> Iterator[tuple[Inner, bool]]:
    """Each with whether the word before it says that a command follows."""
    for index, word in enumerate(arguments):
        before = arguments[index - 1] if index else ""
        option, equals, attached = word.partition("=")
        if equals and option.startswith("--") and " " not in option:
            before, word = Word(option), make_word(attached, word.sources)
        if before in TEXT_OPTIONS.split() and before != "--entrypoint":
            continue
        is_marked = before in BEFORE_A_COMMAND
        if len(word.split()) > 1 and (_starts_a_command(word) or _is_shell_escape(word)):
            code = word.removeprefix("\\!").removeprefix(".shell").removeprefix(".system").removeprefix("!")
            yield Inner(code=make_word(code, word.sources)), is_marked
        elif _is_program(word) and word not in BEFORE_A_COMMAND:
            inner = Inner([word, *arguments[index + 1 : index + _MAX_WORDS]])
            pairs = (each.partition("=") for each in arguments[max(index - _MAX_WORDS, 0) : index])
            inner.environment = {name: Word(value) for name, sign, value in pairs if sign and name.isidentifier()}
            yield inner, is_marked


def _is_shell_escape(text: str) -> bool:
    """As database clients and editors have."""
    return text.startswith(("\\!", ".shell ", ".system ", "!")) and len(text.split()) > 2


def _starts_a_command(text: str) -> bool:
    first, *rest = text.lstrip("({ ").replace(";", " ").split() or [""]
    assigns = "=" in first and first.partition("=")[0].isidentifier()
    return bool(rest) and (assigns or first.startswith("./") or first in ("for", "if", "while") or _is_program(first))


def _is_program(word: str) -> bool:
    folder, _, name = word.rpartition("/")
    if (folder and not folder.endswith("bin")) or not name.islower() or " " in word:
        return False
    program = program_named(name)
    return program in (*SHELLS, "eval", "source") or bool(entry_of(program).names)
