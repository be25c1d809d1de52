"""The tree of a script, before anything in it is expanded."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_DEPTH = 40


class ShellError(Exception):
    """Text that cannot be accounted for. The cause quotes none of it."""

    def __init__(self, cause: str, line: int) -> None:
        self.cause = cause
        self.line = line


class Unfollowable(ShellError):
    """Text that a shell would run, but that is past a limit or hides what it does."""


class Part:
    """A piece of a word: `text`, `variable`, `math`, `array`, `pattern`, or a substitution (`$(`, `<(`, `>(`).

    zsh adds a glob's `qualifier`, and a value that is `changed` in a way that is not followed.
    """

    def __init__(
        self, kind: str, text: str = "", quoted: bool = False, inner: Sequence[Part] = (), tree: Node | None = None
    ) -> None:
        self.kind = kind
        self.text = text
        self.quoted = quoted
        # What follows a variable's name in braces, the inside of arithmetic or a pattern, or an array's items.
        self.inner = inner
        self.tree = tree


class Token:
    """A word, or with `operator` a redirection and its target."""

    def __init__(self, parts: list[Part], line: int, operator: str = "", descriptor: str = "") -> None:
        self.parts = parts
        self.line = line
        self.operator = operator
        self.descriptor = descriptor

    @property
    def plain(self) -> str:
        """Its text if nothing in it is quoted or expanded."""
        only = self.parts[0] if len(self.parts) == 1 else None
        return only.text if only and only.kind == "text" and not only.quoted else ""


class Node:
    """`kind` is the grammar's name for it, or `chain` for commands joined by `&&`, `||` and `|`."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.tokens: list[Token] = []
        self.children: list[Node] = []
        # In a chain, the operator before it.
        self.joint = ""
        self.background = False
        # In an `if`, how many children come before `then`.
        self.conditions = 0
        # Those of a compound command. A simple command's are among its tokens.
        self.redirects: list[Token] = []
        # Whether a run has been followed through it already.
        self.was_followed = False


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()
