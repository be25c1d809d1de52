"""What a command prints, where that can be told without running it."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, UNKNOWN, Command, Word, is_known, make_word, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.words import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SILENT = frozenset({"", "cd", "true", "false", ":", "test", "[", "[[", "export", "exit", "set"})
# They print some of their input's lines, whole.
_LINE_FILTERS = {"head": 0, "tail": 0, "sort": 0, "uniq": 0, "tac": 0, "cat": 0, "grep": 1, "egrep": 1}
_PRINT_NUMBERS = frozenset({"wc", "seq", "nproc", "uname", "whoami", "uuidgen", "id", "hostname"})
_NAME_A_FOLDER = frozenset({"pwd", "mktemp", "dirname", "realpath", "readlink", "git"})
_GIT_LISTINGS = frozenset(
    {"ls-files", "--name-only", "merge-base", "rev-list", "rev-parse", "describe", "--show-current"}
)


def output_of(command: Command, root: str) -> Word:
    """`root` stands in for the top of the work tree."""
    name, arguments = command.name, command.arguments
    if name in _SILENT:
        return Word("")
    if name in _NAME_A_FOLDER and (folder := _folder_named(command, root)):
        return make_word(folder + "\n", (source for word in arguments for source in word.sources))
    text, glob = _text_printed(command)
    return make_word(text, [command], glob=glob)


def _text_printed(command: Command) -> tuple[str, bool]:
    """With whether it may hold a glob."""
    name, arguments = command.name, command.arguments
    if name in ("echo", "printf"):
        return _echo(arguments) if name == "echo" else printf(arguments), any(word.glob for word in arguments)
    if name == "basename" and len(arguments) == 1:
        return arguments[0].rpartition("/")[2], False
    if name in _PRINT_NUMBERS or name == "basename" or (name == "date" and ".." not in "".join(arguments)):
        return SOME_NAME, False
    if (names := _files_listed(name, arguments)) is not None:
        return names, True
    stdin = command.stdin
    if stdin is not None and (name == "tee" or _passes_lines_on(command)):
        is_whole = name in ("tee", "cat") or "\n" not in stdin.strip() or stdin.glob
        return stdin if is_whole else f"{UNKNOWN}\n{stdin}", stdin.glob
    return UNKNOWN, False


def _echo(arguments: list[Word]) -> str:
    flags = next((n for n, word in enumerate(arguments) if word not in ("-n", "-e", "-E", "-ne", "-en")), 0)
    text = " ".join(arguments[flags:])
    if "\\" in text and not flags:
        # Some shells' echo reads escapes without -e, and some do not.
        return UNKNOWN + "\n" + unescape(text)
    return unescape(text) + "\n"


def _files_listed(name: str, arguments: list[Word]) -> str | None:
    """None for a command that lists no files."""
    if name == "find":
        return UNKNOWN if "-printf" in arguments else "\n".join(found_by(arguments))
    if name == "git" and not _GIT_LISTINGS.isdisjoint(arguments):
        return "\n".join(word for word in arguments if "*" in word or word.startswith(".env")) or SOME_NAME
    if name == "ls" or (name in ("grep", "rg") and Options(arguments).has("-l -L --files")):
        operands = Options(arguments).operands
        places = operands if name == "ls" or "--files" in arguments else operands[1:]
        lines = (place if place.glob else f"{place}\n{place}/{SOME_NAME}" for place in places if place != ".")
        return "\n".join(lines) or SOME_NAME
    return None


def _passes_lines_on(command: Command) -> bool:
    options = Options(command.arguments, "" if command.name in ("cat", "grep") else "-n -k -t")
    return len(options.operands) == _LINE_FILTERS.get(command.name) and not options.has("-o -c")


def _folder_named(command: Command, root: str) -> str | None:
    name, operands = command.name, Options(command.arguments, "-p").operands
    if name == "pwd":
        return command.folder
    if name == "mktemp":
        options = Options(command.arguments, "-p")
        folder = (
            options.values("-p --tmpdir") or [Word("/tmp" if options.has("-t --tmpdir") or not operands else ".")]
        )[0]
        return resolve_path(resolve_path(command.folder, folder), f"{''.join(operands[:1])}tmp.{command.line}")
    if name == "dirname" and len(operands) == 1:
        return operands[0].rstrip("/").rpartition("/")[0] or ("." if is_known(operands[0]) else operands[0][0])
    if name in ("realpath", "readlink") and len(operands) == 1:
        return resolve_path(command.folder, operands[0])
    if name == "git" and "rev-parse" in operands:
        if "--show-toplevel" in command.arguments:
            return root
        if "--git-path" in command.arguments:
            return f"{root}/.git/{operands[-1]}"
        if any(word.endswith(("-git-dir", "--git-common-dir")) for word in command.arguments):
            return f"{root}/.git"
    return None


def printf(arguments: Sequence[Word]) -> str:
    form, *values = [word for word in arguments if word != "--"] or [Word("")]
    literals = unescape(form).replace("%b", "%s").replace("%d", "%s").split("%s")
    if any("%" in literal for literal in literals) or len(form) * len(values) > 1_000_000:
        return UNKNOWN
    slots, pieces = len(literals) - 1, []
    for start in range(0, max(len(values), 1), slots) if slots else [0]:
        filled = [*values[start : start + slots], *[""] * (slots + 1)]
        pieces += [literal + (unescape(v) if "%b" in form else v) for literal, v in zip(literals, filled, strict=False)]
    return "".join(pieces)


def find_roots(arguments: Sequence[Word]) -> list[Word]:
    roots = []
    for word in arguments:
        if word not in ("-L", "-H", "-P", "-E", "-x", "-s"):
            if word.startswith(("-", "(", "!")):
                break
            roots.append(word)
    return roots or [Word(".")]


def found_by(arguments: Sequence[Word]) -> list[Word]:
    """Globs that stand for what `find` would give."""
    names = [
        arguments[index + 1].removeprefix("./")
        for index, word in enumerate(arguments[:-1])
        if word in ("-name", "-iname", "-path", "-ipath", "-wholename")
        and arguments[index - 1] not in ("!", "-not")
        and arguments[index + 2 : index + 3] != ["-prune"]
    ]
    return [
        make_word(f"{root}/{SOME_NAME}/{name}".rstrip("/"), root.sources, glob=True)
        for root in find_roots(arguments)[:20]
        for name in names[:20] or [""]
    ]
