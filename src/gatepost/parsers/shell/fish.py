"""fish's common forms, rewritten as the bash that runs the same commands."""

from __future__ import annotations

import re

from gatepost.parsers.shell.syntax import MAX_DEPTH, ShellError

_PIECE = r"""(?sx)
    (?<![^\s;(|&])\#[^\n]* | '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | \\. | \$?\( | \{\$\w+\}
    | [>&]\| | >& | &> | && | \|\| | .
"""
_PLAIN_SUBSTITUTION = r"\$\([\w ./=-]*\)"
_NOT_READ = "a form of fish that cannot be followed"
_SEPARATORS = (";", "\n", "|", "&&", "||", "&")
# For a block's first word: what follows its first statement, and what `end` stands for.
_BLOCKS = {"if": ("then", "fi"), "while": ("do", "done"), "for": ("do", "done")}
_JOINTS = {"and": "&&", "or": "||"}
_SCOPES = ("-l", "-g", "-f", "--local", "--global", "--function")
_EXPORTS = ("-x", "-lx", "-xl", "-gx", "-xg", "-fx", "--export")


def as_bash(text: str, line: int) -> str:
    # The `)` ends the whole text as it ends a substitution.
    pieces = [")", *re.findall(_PIECE, text)[::-1]]
    bash = _statements(pieces, line, 0)
    if pieces:
        raise ShellError("a parenthesis out of place", line)
    return bash


def _statements(pieces: list[str], line: int, depth: int) -> str:
    """Takes pieces from the end of the list."""
    if depth > MAX_DEPTH:
        raise ShellError("nesting that is too deep", line)
    script = _Script(line)
    words: list[list[str]] = [[]]
    while pieces:
        piece = pieces.pop()
        if piece in (*_SEPARATORS, ")"):
            script.add(["".join(word) for word in words if word], "\n" if piece in (";", ")") else piece)
            if piece == ")":
                return "".join(script.parts)
            words = [[]]
        elif piece in (" ", "\t"):
            words.append([])
        elif piece in ("(", "$("):
            words[-1].append(f"$( {_statements(pieces, line, depth + 1)})")
        elif piece != "\\\n" and (piece[0] != "#" or words[-1]):
            words[-1].append(_spelled_for_bash(piece, line))
    raise ShellError("a parenthesis that is never closed", line)


def _spelled_for_bash(piece: str, line: int) -> str:
    if piece in ("'", '"'):
        raise ShellError("a quote that is never closed", line)
    if piece[0] == "'":
        return "'" + re.sub(r"\\(['\\])", r"\1", piece[1:-1]).replace("'", "'\\''") + "'"
    # Bash would read these another way.
    has_code = piece[0] == '"' and ("`" in piece or "$(" in re.sub(_PLAIN_SUBSTITUTION, "", piece))
    if has_code or piece in (">|", "&|") or (piece[0] == "#" and len(piece) > 1):
        raise ShellError(_NOT_READ, line)
    if piece.startswith("{$"):
        return "${" + piece[2:]
    if piece[0] == "\\" and piece[1:].isalnum():
        if piece[1] not in "nt":
            raise ShellError(_NOT_READ, line)
        return f"$'{piece}'"
    return "\\`" if piece == "`" else piece


class _Script:
    def __init__(self, line: int) -> None:
        self.parts: list[str] = []
        self._line = line
        # What ends each open block, and what is to follow the statement at hand.
        self._ends: list[str] = []
        self._opener = ""

    def add(self, words: list[str], separator: str) -> None:
        if words[:1] and words[0] in _JOINTS and self.parts:
            if self.parts[-1] == "\n":
                self.parts[-1] = f" {_JOINTS[words[0]]} "
            words = words[1:]
        if words := self._without_keywords(words):
            self.parts += [" ".join(_assignment(words) or words), separator]
        elif separator != "\n":
            raise ShellError(_NOT_READ, self._line)
        if self._opener and separator == "\n":
            self.parts.append(f"{self._opener} ")
            self._opener = ""

    def _without_keywords(self, words: list[str]) -> list[str]:
        while words and words[0] in ("not", "begin", "else", *_BLOCKS):
            first, *words = words
            if first == "begin":
                self._ends.append("}")
            elif first == "else" and words[:1] == ["if"]:
                first, words, self._opener = "elif", words[1:], "then"
            elif first in _BLOCKS:
                self._opener, end = _BLOCKS[first]
                self._ends.append(end)
            self.parts.append({"not": "! ", "begin": "{ "}.get(first, f"{first} "))
        if words[:1] == ["end"] and self._ends:
            return [self._ends.pop(), *words[1:]]
        if words[:1] in (["end"], ["switch"], ["function"]):
            raise ShellError(_NOT_READ, self._line)
        return words


def _assignment(words: list[str]) -> list[str] | None:
    """`set -x NAME value`, and `set -e NAME`."""
    if words[0] != "set":
        return None
    start = next((at for at, word in enumerate(words) if at and not word.startswith("-")), len(words))
    options, (name, *values) = [word for word in words[1:start] if word not in _SCOPES], words[start:] or [""]
    if options in (["-e"], ["--erase"]):
        return ["unset", name, *values]
    if not name:
        # It lists the variables.
        return ["set"]
    if not name.isidentifier() or not all(word in _EXPORTS for word in options):
        return None
    # A variable that is exported already stays so, and those have upper-case names.
    export = "export" if options or name.isupper() else ""
    # To fish `$name` is all of a list, and to bash only its first value.
    return ["{", f"{name}=({' '.join(values)});", export, f'{name}="${{{name}[*]}}";', "}"]
