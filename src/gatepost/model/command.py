"""A shell command as it would run, and the files that it touches."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

# Both stand inside a word for text that only a run would tell. A script that holds either is refused.
UNKNOWN = "\0"
# Some name that cannot lead out of its folder, such as one that `ls` or `git ls-files` prints.
SOME_NAME = "\x01"

READ = "read"
WRITE = "write"
DELETE = "delete"
# Names and sizes only, as with `ls` and `test -f`.
LIST = "list"
# One of those four, the word that names the path, and whether it reaches all below the path.
Use = tuple[str, str, bool]


class Word(str):
    """A word after quote removal and expansion."""

    # It holds an unquoted `*`, `?` or `[...]`.
    glob = False
    # The commands whose output is in it.
    sources: tuple[Command, ...] = ()
    # For a command's own word: the variables in it that the script did not set.
    variables: Sequence[str] = ()
    # It ends with the unchanged value of this variable, which the script did not set.
    copied = ""


def make_word(text: str, sources: Iterable[Command] = (), *, glob: bool = False, copied: str = "") -> Word:
    word = Word(text)
    # Most words need no attributes of their own.
    if sources and (distinct := tuple(dict.fromkeys(sources))):
        word.sources = distinct
    if glob:
        word.glob = True
    if copied:
        word.copied = copied
    return word


def is_known(text: str) -> bool:
    return UNKNOWN not in text and SOME_NAME not in text


def readable(text: str) -> str:
    return text.replace(UNKNOWN, "$?").replace(SOME_NAME, "*")


def resolve_path(folder: str, path: str) -> str:
    """An absolute path without `.` and `..`, or one that starts with UNKNOWN."""
    if not path.startswith(("/", UNKNOWN)):
        path = f"{folder}/{path}"
    if "/." not in path and "//" not in path and not path.endswith("/"):
        return str(path)
    first, *rest = path.split("/")
    parts = [first]
    for part in rest:
        if part != "..":
            if part not in ("", "."):
                parts.append(part)
        elif UNKNOWN in parts[-1]:
            parts = [UNKNOWN]
        elif len(parts) > 1:
            parts.pop()
    return "/".join(parts) or "/"


class Redirect:
    """For a heredoc or here-string the operator is `<<` and the target is its text."""

    def __init__(self, operator: str, target: Word, descriptor: str = "") -> None:
        self.operator = operator
        self.target = target
        self.descriptor = descriptor

    @property
    def names_file(self) -> bool:
        copies = self.operator.endswith("&") and (self.target.rstrip("-").isdigit() or self.target == "-")
        return self.operator != "<<" and not copies


class Command:
    """One simple command. A wrapper and what it runs are two. An assignment or redirection alone has no words."""

    def __init__(
        self,
        words: Sequence[Word],
        line: int,
        folder: str,
        environment: Mapping[str, Word],
        stdin: Word | None = None,
        wrapper: Command | None = None,
    ) -> None:
        self.words = list(words)
        self.name = words[0].rpartition("/")[2].lower() if words else ""
        # Kept by `program_of`, which the screen asks some twenty times for each command.
        self.program: str | None = None
        self.line = line
        self.folder = folder
        # What the script has put into this command's environment.
        self.environment = environment
        # Piped text or a heredoc. None where standard input is a file or the terminal.
        self.stdin = stdin
        self.wrapper = wrapper
        # What this command itself assigns, exported or not.
        self.assignments: dict[str, Word] = {}
        self.redirects: list[Redirect] = []
        # Variables that it expands and that the script did not set.
        self.variables: list[str] = []
        # All that it runs is among the script's commands, as for a wrapper or a function.
        self.transparent = False
        # Its arguments without the command that it wraps.
        self.own_arguments = self.words[1:]
        # Shell text that it runs, as with `eval` and `sh -c`.
        self.code: Word | None = None
        # The shell script that it runs.
        self.script: Word | None = None
        # In a loop or in the background, this many of the script's commands may have run before it.
        self.overtaken_until = 0

    @property
    def arguments(self) -> list[Word]:
        return self.words[1:]

    @property
    def normalised(self) -> str:
        """The same however the command was quoted, spaced or wrapped."""
        return readable(" ".join([self.name, *self.arguments]))

    def __repr__(self) -> str:
        return f"<{self.line}: {self.normalised}>"


class Wraps:
    """How a program, or one of its subcommands, runs another command. Options are separated by spaces."""

    def __init__(
        self,
        valued_options: str = "",
        *,
        runs_operands: bool = True,
        own_operands: int = 0,
        assigns: bool = False,
        after_dashes: bool = False,
        code_options: str = "",
        stands_for: str = "",
        renames: Mapping[str, str] | None = None,
    ) -> None:
        self.valued_options = valued_options
        # The command is its operands, less the first `own_operands`: `timeout 5 make`.
        self.runs_operands = runs_operands and not after_dashes
        self.own_operands = own_operands
        # `NAME=value` may stand before the command.
        self.assigns = assigns
        # The command is whatever follows `--`.
        self.after_dashes = after_dashes
        # The value of each of these is shell text: `git rebase --exec`.
        self.code_options = code_options
        # It is another spelling of this command: `git-commit`.
        self.stands_for = stands_for
        # Its own names for the commands that it runs: `cmake -E copy`.
        self.renames = renames or {}


class Access:
    """One use of a path, which `resolve_path` has made absolute."""

    def __init__(self, kind: str, path: str, *, glob: bool = False, recursive: bool = False, spelled: str = "") -> None:
        self.kind = kind
        self.path = path
        self.glob = glob
        # It reaches everything below the path.
        self.recursive = recursive
        # Except for names that start with a dot, as with `rg`.
        self.skips_hidden = False
        # Absolute but with its `..` left in, which matters after a symlink.
        self.spelled = spelled or path

    def __repr__(self) -> str:
        return f"<{self.kind} {readable(self.path)}>"


def make_access(kind: str, word: str, folder: str, recursive: bool = False) -> Access:
    spelled = word if word.startswith("/") else f"{folder}/{word}"
    glob = (isinstance(word, Word) and word.glob) or "*" in folder
    return Access(kind, resolve_path(folder, word), glob=glob, recursive=recursive, spelled=spelled)


def upstream(text: Word) -> list[Command]:
    """The commands whose output, however filtered, is in this text. The nearest come first."""
    found = list(text.sources)
    seen = set(found)
    for command in found:
        for word in (
            *command.words,
            *(r.target for r in command.redirects),
            Word() if command.stdin is None else command.stdin,
        ):
            found += [source for source in word.sources if source not in seen]
            seen.update(word.sources)
    return found
