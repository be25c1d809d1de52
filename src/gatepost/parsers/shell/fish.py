"""fish's common forms, rewritten as the bash that runs the same commands."""

from __future__ import annotations

import re

from gatepost.parsers.shell.syntax import MAX_DEPTH, ShellError

_PIECE = r"""(?sx)
    (?<![^\s;(|&])\#[^\n]* | '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" | \\. | \$?\( | \{\$\w+\} | \$\w+
    | [>&]\| | >& | &> | && | \|\| | .
"""
# Outside quotes and comments, bash would read each of these another way.
_READ_OTHERWISE = r"""(?x)
    \$\w+\[ | \)\[ | \$[$'] | \[\[ | << | [<>]\? | [^\s&<>]&[^\s&<>;|)] | \{[^}]*[\s;|&] | \\\n\s*\#
"""
_PLAIN_SUBSTITUTION = r"\$\([\w ./=-]*\)"
_NOT_READ = "a form of fish that cannot be followed"
_SEPARATORS = (";", "\n", "|", "&&", "||", "&")
# For a block's first word: what follows its first statement, and what `end` stands for.
_BLOCKS = {"if": ("then", "fi"), "while": ("do", "done"), "for": ("do", "done")}
_JOINTS = {"and": "&&", "or": "||"}
_OTHER_KEYWORDS = ("end", "switch", "function", "alias")
_SET_OPTIONS = {
    "--local": "l",
    "--global": "g",
    "--function": "f",
    "--export": "x",
    "--append": "a",
    "--prepend": "p",
    "--erase": "e",
    "--query": "q",
}
# A variable that no script sets, and so a value that only a run would tell.
_UNKNOWN = '"$fish_list"'


def as_bash(text: str, line: int) -> str:
    pieces = re.findall(_PIECE, text)
    if re.search(_READ_OTHERWISE, "".join(map(_outline, pieces))):
        raise ShellError(_NOT_READ, line)
    # The `)` ends the whole text as it ends a substitution.
    pieces = [")", *pieces[::-1]]
    bash = _statements(pieces, line, 0)
    if pieces:
        raise ShellError("a parenthesis out of place", line)
    return bash


def _outline(piece: str) -> str:
    """A string or a comment without its text."""
    if piece[0] in "'\"":
        return "''"
    if piece[0] == "\\" and piece != "\\\n":
        return "''"
    return "#" if piece[0] == "#" else piece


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
    picks_item = piece[0] == '"' and re.search(r"\$\w+\[|\$\$", piece)
    if has_code or picks_item or piece in (">|", "&|") or (piece[0] == "#" and len(piece) > 1):
        raise ShellError(_NOT_READ, line)
    if piece.startswith(("{$", "$")) and len(piece) > 1:
        # fish splits no value into words.
        return f'"${piece.strip("{$}")}"'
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
            self.parts += [" ".join(self._assignment(words) or words), separator]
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
        if words and words[0] in _OTHER_KEYWORDS:
            raise ShellError(_NOT_READ, self._line)
        return words

    def _assignment(self, words: list[str]) -> list[str] | None:
        """`set -x NAME value`, and `set -e NAME`."""
        if words[0] != "set":
            return None
        start = next((at for at, word in enumerate(words) if at and not word.startswith("-")), len(words))
        letters = {letter for word in words[1:start] for letter in _SET_OPTIONS.get(word, word[1:])}
        name, *values = words[start:] or [""]
        if not name or "q" in letters:
            # Without a name it lists the variables.
            return [":", *words[start:]] if name else ["set"]
        if not name.isidentifier() or not letters <= set(_SET_OPTIONS.values()):
            raise ShellError(_NOT_READ, self._line)
        if "e" in letters:
            return ["unset", name, *values]
        # A variable that is exported already stays so, and those have upper-case names.
        export = "export" if "x" in letters or name.isupper() else ""
        is_list = len(values) != 1 or letters & {"a", "p"} or set(values[0]) & set("*{")
        if is_list and any(value.lstrip("'\"\\").startswith("-") for value in values):
            # After an option that takes a value, the rest of a list would be options.
            raise ShellError(_NOT_READ, self._line)
        if name == "PATH":
            values = [":".join(values)]
        # A block's own variable gives way to the outer one at the block's end.
        elif is_list or ("l" in letters and self._ends):
            # The values stay in it, for what they run and where they come from.
            values = [":".join([_UNKNOWN, *values])]
        return [export, f"{name}={values[0]}"]
