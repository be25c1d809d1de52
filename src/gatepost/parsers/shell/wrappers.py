"""Programs that run other commands, and what they run."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, UNKNOWN, Command, Word, Wraps, is_known, make_word, upstream
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.outputs import found_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    # Given a program, or a program and its subcommand as in `uv run`, or a variable as in `EDITOR=`.
    WrapsOf = Callable[[str], Wraps | None]

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh", "rbash"})
SEARCHES = ("find", "fd", "fdfind")
# fish runs the text of each of these, however many there are.
_FISH_CODE = "-c --command -C --init-command"
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
# Options with a value that may stand between a package manager and its subcommand.
_BEFORE_SUBCOMMAND = "--directory --project -C --dir --filter -F --prefix --cwd"


class Inner:
    """A command that another runs, as words or as shell text."""

    def __init__(self, words: Sequence[Word] = (), code: Word | None = None, folder: str = ".") -> None:
        # With `code`, these are its arguments.
        self.words = words
        self.code = code
        self.folder = folder
        self.environment: dict[str, Word] = {}


def program_of(command: Command) -> str:
    """Its name, the same for every way to start Gatepost and for every version of an interpreter."""
    if command.program is None:
        command.program = program_named(command.name)
    return command.program


def program_named(name: str) -> str:
    name = name.removesuffix(".exe")
    if name == "gatepost-run" or name.startswith(("gatepost.cli", "gatepost.__main__", "gatepost@", "gatepost=")):
        return "gatepost"
    stem = name.rstrip("0123456789.")
    return stem if stem in ("python", "pip", "pypy", "ruby", "perl", "php", "lua", "node") else name


def unwrap(command: Command, wraps_of: WrapsOf) -> list[Inner]:
    """Also notes on the command which arguments are its own, and whether it does anything but run these."""
    # `env` adds to the assignments.
    inners = _from_arguments(command, wraps_of)
    return _from_variables(command.assignments, wraps_of) + inners


def join_words(words: Sequence[Word]) -> Word:
    return make_word(" ".join(words), (source for word in words for source in word.sources))


def _from_variables(variables: Mapping[str, Word], wraps_of: WrapsOf) -> list[Inner]:
    return [Inner(code=value) for name, value in variables.items() if value and wraps_of(f"{name}=")]


def _from_arguments(command: Command, wraps_of: WrapsOf) -> list[Inner]:
    name, arguments = program_of(command), command.arguments
    if name in SHELLS or name in ("source", "."):
        return _shell(command)
    if name in SEARCHES:
        return _search(command)
    if name[:1] == "=" and name[1:2].isalpha():
        # zsh's `=ls` is the path of `ls`.
        return [Inner([Word(name[1:]), *arguments])]
    if name in ("python", "pypy"):
        return _python_module(command)
    if name in ("alias", "trap", "hyperfine", "concurrently"):
        return _shell_operands(name, arguments)
    name, arguments = _with_subcommand(name, arguments, wraps_of)
    if name == "git bisect" and arguments[:1] == ["run"]:
        return [Inner(arguments[1:])]
    if name == "git submodule" and "foreach" in arguments:
        rest = Options(arguments[arguments.index(Word("foreach")) + 1 :], in_order=True).operands
        return [Inner(code=join_words(rest), folder=SOME_NAME)]
    wraps = wraps_of(name)
    return _as_known(command, name, arguments, wraps) if wraps else []


def _python_module(command: Command) -> list[Inner]:
    arguments = command.arguments
    options = Options(arguments, "-m -c -W -X", in_order=True)
    modules = options.values("-m")
    if not modules or options.has("-c"):
        return []
    for index, word in enumerate(arguments):
        if word.startswith("-") and "m" in word[:4] and word[1] not in "-WX":
            # `-m pip` and `-Im pip`, as against `-mpip`.
            name_follows = word.endswith("m") and len(word) < 5
            rest = arguments[index + 2 :] if name_follows else arguments[index + 1 :]
            command.transparent, command.own_arguments = True, arguments[:index]
            return [Inner([modules[0], *rest])]
    return []


def _shell_operands(name: str, arguments: list[Word]) -> list[Inner]:
    codes = Options(arguments, "-w --warmup -r --runs -n --names --export-json --export-markdown").operands
    if name == "trap":
        codes = codes[:1] if len(codes) > 1 else []
    elif name == "alias":
        codes = [make_word(word.partition("=")[2], word.sources) for word in codes]
    return [Inner(code=code) for code in codes if code != "-"]


def _with_subcommand(name: str, arguments: list[Word], wraps_of: WrapsOf) -> tuple[str, list[Word]]:
    """`uv run` and what follows it, where it is the subcommand that runs something."""
    own = wraps_of(name)
    operands = Options(arguments, own.valued_options if own else _BEFORE_SUBCOMMAND, in_order=True).operands
    if name == "cmake" and arguments[:1] == ["-E"]:
        return "cmake -E", arguments[1:]
    if name == "uv" and operands[:2] == ["tool", "run"]:
        return "uvx", operands[2:]
    if operands and (name == "git" or wraps_of(f"{name} {operands[0]}")):
        return f"{name} {operands[0]}", operands[1:]
    return name, arguments


def _as_known(command: Command, name: str, arguments: list[Word], wraps: Wraps) -> list[Inner]:
    if wraps.stands_for:
        if " " in name:
            command.transparent = True
            command.own_arguments = command.arguments[: len(command.arguments) - len(arguments)]
        return [Inner([*map(Word, wraps.stands_for.split()), *arguments])]
    inners = []
    # After the wrapped command's name, `-c` is that command's own.
    names_command = (
        name in ("npx", "npm exec", "npm x") and Options(arguments, wraps.valued_options, in_order=True).operands
    )
    if wraps.code_options and not names_command:
        codes = Options(_before_dashes(arguments), wraps.code_options).values(wraps.code_options)
        inners += [Inner(code=make_word(code.removeprefix("exec="), code.sources)) for code in codes]
    if wraps.after_dashes and "--" in command.arguments:
        command.own_arguments = _before_dashes(command.arguments)
        inners.append(Inner(command.arguments[len(command.own_arguments) + 1 :]))
    elif wraps.runs_operands:
        inners += _operands_as_command(command, name, Options(arguments, wraps.valued_options, in_order=True), wraps)
    return inners


def _before_dashes(words: list[Word]) -> list[Word]:
    return words[: words.index(Word("--"))] if "--" in words else words


def _operands_as_command(command: Command, name: str, options: Options, wraps: Wraps) -> list[Inner]:
    if name == "command" and options.has("-v -V"):
        return []
    words = options.operands[wraps.own_operands :]
    if words[:1] == ["--"] or (words[:1] == ["-"] and name == "env"):
        words = words[1:]
    inner = Inner(folder=_folder_given(name, command.arguments[: len(command.arguments) - len(words)], wraps))
    if name == "env" and len(words) > 1 and (file := _variables_file(words[0])):
        # Its lines could name a command, so it counts as a script that is sourced.
        command.script, words = file, words[1:]
    while wraps.assigns and words and "=" in words[0][1:]:
        variable, _, value = words[0].partition("=")
        inner.environment[variable] = make_word(value, words[0].sources, copied=words[0].copied)
        words = words[1:]
    command.assignments.update(inner.environment)
    command.own_arguments = command.arguments[: len(command.arguments) - len(words)]
    if name in ("xargs", "parallel"):
        command.transparent = True
        return _with_input(command, options, words)
    if name == "env" and (split := options.values("-S --split-string")):
        inner.code = join_words([Word("env"), *split, *words])
    elif name == "watch":
        inner.code = join_words(words)
    else:
        renamed = wraps.renames.get(words[0]) if words else None
        inner.words = [*map(Word, renamed.split()), *words[1:]] if renamed else _as_started(name, options, words)
    command.transparent = bool(inner.code or inner.words)
    return [inner] if command.transparent else []


def _variables_file(word: Word) -> Word | None:
    """The file in `$(cat .env | xargs)` or `$(grep -v '^#' .env)`."""
    if word != UNKNOWN:
        return None
    files: list[Word] = []
    for source in upstream(word):
        options = Options(source.own_arguments)
        if source.name in ("cat", "grep") and all(name in ("-v", "-E") for name, _ in options.given):
            files += options.operands[1:] if source.name == "grep" else options.operands
        elif not (source.name in ("xargs", "echo") and all(each == UNKNOWN for each in source.arguments)):
            return None
        if any(each.operator.startswith("<") for each in source.redirects):
            return None
    return files[0] if len(files) == 1 and is_known(files[0]) and ".env" in files[0].rpartition("/")[2] else None


def _folder_given(name: str, own_arguments: list[Word], wraps: Wraps) -> str:
    options = Options(own_arguments, wraps.valued_options + " --directory")
    folders = options.values("-C --chdir" if name == "env" else "--chdir --directory --cwd")
    return folders[-1] if folders else "."


def _as_started(name: str, options: Options, words: list[Word]) -> list[Word]:
    if not words or (name in ("flock", "script") and words[0].startswith("-")):
        return []
    if name == "uv run" and options.has("-m --module"):
        return [Word("python"), Word("-m"), *words]
    if name == "uv run" and (words[0] == "-" or words[0].endswith(".py")):
        return [Word("python"), *words]
    return words


def _with_input(command: Command, options: Options, words: list[Word]) -> list[Inner]:
    text = Word(UNKNOWN) if command.stdin is None or options.has("-a --arg-file") else command.stdin
    if command.name == "parallel":
        return _in_parallel(options, words, text)
    words = words or [Word("echo")]
    marker = (options.values("-I -J --replace") or [Word("{}" if options.has("-i --replace") else "")])[-1]
    unquoted = text.replace("'", "").replace('"', "")
    whole = text if options.has("-0 --null -d --delimiter") else unquoted
    if marker:
        items = _items(whole.splitlines(), text)
        return [Inner(_fill(words, marker, item)) for item in items]
    inners = [Inner([*words, *_items(unquoted.split(), text)])]
    if words[-1].startswith("-") and words[-1].endswith(("c", "e", "command")) and is_known(text):
        # After `sh -c`, an item with spaces in it is a whole script.
        inners.append(Inner([*words, *_items([whole], text)]))
    return inners


def _items(pieces: Sequence[str], text: Word) -> list[Word]:
    sources = () if is_known(text) else text.sources
    return [make_word(item, sources, glob=text.glob) for item in dict.fromkeys(pieces)] or [Word(UNKNOWN)]


def _in_parallel(options: Options, words: list[Word], text: Word) -> list[Inner]:
    items = _items(text.splitlines(), text)
    if ":::" in words:
        start = words.index(Word(":::"))
        words, items = words[:start], [word for word in words[start:] if word != ":::"]
    markers = [*options.values("-I"), "{}", "{1}", "{2}", "{3}", "{.}", "{/}"]
    inners = []
    for item in items:
        filled = words
        for marker in markers:
            filled = _fill(filled, marker, item)
        filled = filled if filled != words else [*words, item]
        # It hands a shell its words joined, with the item quoted.
        inners.append(Inner(code=join_words(filled)))
        if words and " " not in words[0]:
            inners.append(Inner(filled))
    return inners


def _fill(words: Sequence[Word], marker: str, item: Word) -> list[Word]:
    return [
        make_word(word.replace(marker, item), word.sources + item.sources, glob=item.glob) if marker in word else word
        for word in words
    ]


def _search(command: Command) -> list[Inner]:
    is_find = command.name == "find"
    starters = ("-exec", "-execdir", "-ok", "-okdir") if is_find else ("-x", "--exec", "-X", "--exec-batch")
    own: list[Word] = []
    runs: list[list[Word]] = []
    current = own
    for word in command.arguments:
        if current is own and word in starters:
            runs.append(current := [])
        elif current is not own and (word == ";" or (word == "+" and current[-1:] == ["{}"])):
            current = own
        else:
            current.append(word)
    command.own_arguments = own
    if is_find:
        items = found_by(own)
    else:
        pattern, *roots = Options(own, "-e -t -d -E --extension --type --exclude").operands or [Word("")]
        # A lone dot is the pattern for any name.
        start = "" if pattern == "." else pattern.strip("^$").replace("\\", "")
        items = [make_word(f"{root}/{SOME_NAME}/{start}*", glob=True) for root in roots or "."]
        runs = [run if any("{" in word for word in run) else [*run, Word("{}")] for run in runs]
    return [Inner(_fill(run, "{}", item)) for run in runs for item in items]


def _from_fish(code: Word, line: int) -> Word:
    from gatepost.parsers.shell.fish import as_bash

    return make_word(as_bash(code, line), code.sources)


def _shell(command: Command) -> list[Inner]:
    words = [Word("-" + w[1:]) if w[:1] == "+" and w[1:].isalpha() else w for w in command.arguments]
    options = Options(words, "-o -O --rcfile --init-file", in_order=True)
    operands = options.operands[1:] if options.operands[:1] == ["-"] and len(options.operands) > 1 else options.operands
    if options.has("--version --help") and not operands:
        return []
    if command.name == "fish" and (texts := Options(words, _FISH_CODE).values(_FISH_CODE))[1:]:
        command.code, arguments = make_word("\n".join(texts), (each for text in texts for each in text.sources)), []
    elif options.has("-c --command"):
        command.code, arguments = (*operands, *options.values("--command"), Word(""))[0], operands[2:]
    elif options.has("-n") and "+n" not in command.arguments:
        return []
    elif operands and operands[0] not in STANDARD_INPUT and not options.has("-s"):
        command.script, arguments = operands[0], operands[1:]
        if command.script.endswith("/gatepost-run"):
            command.script, command.transparent, command.own_arguments = None, True, []
            return [Inner(operands)]
        return []
    else:
        command.code, arguments = command.stdin, operands
    if command.code is None:
        return []
    command.transparent, command.own_arguments = True, options.values("--rcfile --init-file")
    inner = Inner(arguments, _from_fish(command.code, command.line) if command.name == "fish" else command.code)
    inner.environment = {"0": operands[1]} if options.has("-c") and len(operands) > 1 else {}
    return [inner]
