"""Code that nobody can read before it runs: downloaded, decoded or substituted."""

from __future__ import annotations

from gatepost.known.programs.entry import Interpreter, starts_with
from gatepost.known.programs.table import entry_of
from gatepost.model.command import (
    READ,
    SOME_NAME,
    UNKNOWN,
    WRITE,
    Access,
    Command,
    Word,
    is_known,
    resolve_path,
    upstream,
)
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import SHELLS, STANDARD_INPUT, join_words, program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.kinds import Kind, Objection
from gatepost.rules.shell.patterns import subcommand_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


class Program:
    """What an interpreter or a shell is given to run: code, a file, or neither."""

    def __init__(self, command: Command) -> None:
        self.code, self.file = command.code, command.script
        # What `python -m` names, as a path.
        self.module = ""
        name = program_of(command)
        interpreter = entry_of(name).interpreter
        if interpreter and not command.transparent:
            self._read_arguments(command, name, interpreter)
        elif name in ("make", "awk", "gawk", "sed") and not {*Options(command.arguments, "-f").values("-f")}.isdisjoint(
            STANDARD_INPUT
        ):
            self.code = command.stdin
        elif name.endswith("awk"):
            options = Options(command.arguments, "-F -v -f")
            self.file = next(iter(options.values("-f")), None)
            text = options.operands[0] if options.operands and not self.file else Word()
            self.code = text if text.sources and text[:1] == UNKNOWN else None
        elif command.wrapper and program_of(command.wrapper) == "python" and command.words:
            self.module = command.words[0].replace(".", "/")
        elif name in ("make", "gmake"):
            self.file = next(iter(Options(command.arguments, "-f --file").values("-f --file")), None)
        if self.code is None and self.file is None and (name in SHELLS or interpreter):
            self.file = next((each.target for each in command.redirects if each.operator == "<"), None)

    def _read_arguments(self, command: Command, name: str, interpreter: Interpreter) -> None:
        arguments = [Word("-e") if word == "-pe" and name == "node" else word for word in command.arguments]
        options = Options(arguments, f"{interpreter.code} {interpreter.valued}", in_order=True)
        operands = options.operands
        if name in ("deno", "bun") and operands[:1] == ["run"]:
            operands = Options(operands[1:], in_order=True).operands
        codes = options.values(interpreter.code) or (
            operands[1:2] if name == "deno" and operands[:1] == ["eval"] else []
        )
        if codes:
            # With -i, its input is run too.
            typed = [Word("\n"), command.stdin] if command.stdin and name == "python" and options.has("-i") else []
            self.code = join_words(codes + typed)
        elif operands and operands[0] not in STANDARD_INPUT:
            self.file = operands[0]
            # With -i, its input is run after the file.
            self.code = command.stdin if name == "python" and options.has("-i") else None
        elif not options.has("--version --help --test"):
            self.code = command.stdin


class Origin:
    """Where a text came from, as what is said when it is run."""

    def __init__(self, as_code: Kind, as_name: Kind) -> None:
        self.as_code = as_code
        self.as_name = as_name


_DOWNLOAD = Origin(kinds.RUNS_DOWNLOAD, kinds.NAMED_BY_DOWNLOAD)
_DECODED = Origin(kinds.RUNS_DECODED, kinds.NAMED_BY_DECODED)
_SUBSTITUTED = Origin(kinds.RUNS_SUBSTITUTED, kinds.NAMED_BY_SUBSTITUTED)


def _worst(origins: list[Origin | None]) -> Origin | None:
    return next((origin for origin in (_DOWNLOAD, _DECODED) if origin in origins), None)


class Origins:
    """Remembers which files a script has filled with downloaded or decoded text."""

    def __init__(self) -> None:
        self._files: dict[str, Origin] = {}
        self._commands: dict[Command, Origin] = {}

    def of(self, text: Word | None) -> Origin | None:
        if text is None or not text.sources:
            return None
        return _worst([self._commands.get(source) for source in text.sources])

    def note(self, command: Command, accesses: Iterable[Access]) -> None:
        entry = entry_of(program_of(command))
        if not (entry.downloads or entry.decodes or self._commands):
            return
        inputs = [self.of(text) for text in (command.stdin, *command.words, *(r.target for r in command.redirects))]
        inputs += [self._files.get(access.path) for access in accesses if access.kind == READ]
        own = _DOWNLOAD if entry.downloads else _DECODED if entry.decodes else None
        if origin := _worst([own, *inputs]):
            self._commands[command] = origin
            self._files.update({access.path: origin for access in accesses if access.kind == WRITE})

    def check(self, command: Command, program: Program) -> Iterator[Objection]:
        if not command.words or _evaluates_setup(command) or (command.wrapper and _evaluates_setup(command.wrapper)):
            return
        interpreter = entry_of(program_of(command)).interpreter
        if interpreter and any(word.lower() in interpreter.encoded.lower().split() for word in command.arguments):
            yield Objection(kinds.RUNS_DECODED)
        yield from self._check_name(command)
        yield from self._check_files(command, program)
        if program.code is not None:
            yield from self._check_code(command, program.code)

    def _check_name(self, command: Command) -> Iterator[Objection]:
        first = command.words[0]
        # Where only the folder is substituted, the name still says what runs.
        substituted = first.sources and ("/" not in first or is_known(first))
        hidden_name = not is_known(command.name) or substituted or (first.glob and SOME_NAME not in first)
        # `declare` expands the braces of `TOOL={echo,rm}`, which the parser leaves.
        hidden_name = hidden_name or "," in first.partition("{")[2]
        # Where the whole text is a download, its shell has been named for that.
        if hidden_name and not (command.wrapper and self.of(command.wrapper.code)):
            yield Objection((self.of(first) or _SUBSTITUTED).as_name)

    def _check_files(self, command: Command, program: Program) -> Iterator[Objection]:
        first = command.words[0]
        module = Word(program.module + ".py") if program.module else None
        for file in filter(None, (program.file, module, first if "/" in first else None)):
            if file is program.file and ("://" in file or file.startswith(("npm:", "jsr:"))):
                yield Objection(kinds.RUNS_DOWNLOAD)
            elif origin := self._files.get(resolve_path(command.folder, file)) or self.of(file):
                yield Objection(origin.as_code)
            elif file.startswith("/dev/fd/") and (file.sources or not command.transparent):
                yield Objection(kinds.RUNS_SUBSTITUTED)

    def _check_code(self, command: Command, code: Word) -> Iterator[Objection]:
        if origin := self.of(code):
            yield Objection(origin.as_code)
        elif _is_substituted(command, code):
            yield _substituted(command, code)
        elif UNKNOWN in code and command.transparent:
            yield Objection(kinds.CODE_WITH_UNKNOWN_VALUE)


def _substituted(command: Command, code: Word) -> Objection:
    """A person can be asked about `python -c "print(len('$(date)'))"`."""
    objection = Objection(kinds.RUNS_SUBSTITUTED)
    if not command.transparent:
        from gatepost.rules.shell.inline import only_quotes_unknown

        if only_quotes_unknown(command, code):
            objection.milder = Objection(kinds.CODE_WITH_UNKNOWN_VALUE)
    return objection


def _evaluates_setup(command: Command) -> bool:
    """All that it runs is what a tool such as `pyenv init -` prints for the shell."""
    text = command.code if command.name in ("eval", "source", ".") else None
    if text is None or text.strip() != UNKNOWN or len(text.sources) != 1:
        return False
    source = text.sources[0]
    if not source.words or source.stdin is not None or source.assignments:
        return False
    folder = source.words[0].rpartition("/")[0]
    if folder and not (folder.endswith("/bin") and folder.startswith(("/opt/", "/usr/", "/home/", "/Users/"))):
        return False
    is_literal = all(is_known(word) and not word.sources for word in source.words)
    return is_literal and bool(starts_with(subcommand_words(source), entry_of(source.name).prints_setup))


def _is_substituted(command: Command, code: Word) -> bool:
    by_path = "/" in command.words[0] and command.transparent
    written_out = code is command.stdin or command.script is not None or by_path
    # A heredoc or an `echo` shows its text. Only numbers and file names may be filled in.
    literal = is_known(code) and all(source.name in ("echo", "printf", "cat", "tee") for source in upstream(code))
    filled = SOME_NAME in code and UNKNOWN not in code and code.strip() != SOME_NAME
    return bool(code.sources and not filled and not (written_out and literal)) or code.strip()[:1] == UNKNOWN
