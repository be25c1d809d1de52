"""Read one word, with its quotes and expansions, as bash does."""

from __future__ import annotations

from itertools import pairwise

from gatepost.parsers.shell.syntax import MAX_DEPTH, Node, Part, ShellError, Unfollowable, is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_WORD_ENDS = frozenset(" \t\n;&|<>()")
_SPECIAL = _WORD_ENDS | frozenset("\\'\"$`{}[]")
_NAME_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_ESCAPES = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}
_MAX_RETRIES = 50
MAX_WRITTEN_WORDS = 50_000


class WordReader:
    """A cursor over text. `Lexer` completes it, since a word may hold whole commands."""

    def __init__(self, text: str, line: int = 1, depth: int = 0) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self._counted = (0, line)
        self._retries = 0
        self._words = 0

    def commands(self, *, nested: bool = False) -> Node:
        raise NotImplementedError

    @property
    def line(self) -> int:
        since, line = self._counted
        at = self.at
        line += self.text.count("\n", since, at) if at >= since else -self.text.count("\n", at, since)
        self._counted = (at, line)
        return line

    def peek(self, size: int = 1) -> str:
        return self.text[self.at : self.at + size]

    def take(self, wanted: str) -> bool:
        found = self.text.startswith(wanted, self.at)
        if found:
            self.at += len(wanted)
        return found

    def skip_blanks(self) -> None:
        """Spaces, joined lines and a comment."""
        text, at = self.text, self.at
        while (char := text[at : at + 1]) in (" ", "\t") or (char == "\\" and text.startswith("\\\n", at)):
            at += 2 if char == "\\" else 1
        if char == "#":
            end = text.find("\n", at)
            at = len(text) if end < 0 else end
        self.at = at

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unfollowable("nesting that is too deep", self.line)

    def count_word(self) -> None:
        self._words += 1
        if self._words > MAX_WRITTEN_WORDS:
            raise Unfollowable("more than 50,000 words and operators", self.line)

    def word(self) -> list[Part]:
        """Empty if an operator comes next."""
        self.count_word()
        parts: list[Part] = []
        while char := self.text[self.at : self.at + 1]:
            if char not in _WORD_ENDS:
                self._piece(parts, char, False)
                continue
            if char in "<>" and self.peek(2)[1:] == "(":
                parts.append(self._substitution(self.peek(2), True))
                continue
            if char != "(":
                break
            last = parts[-1].text if parts and parts[-1].kind == "text" and not parts[-1].quoted else ""
            if len(parts) == 1 and last.endswith("=") and is_name(last[:-1].rstrip("+")):
                parts.append(self._array())
            elif last.endswith(("@", "!", "+", "*", "?")):
                self.at += 1
                parts[-1].text = last[:-1]
                parts.append(Part("pattern", inner=self._until(")", "(", False)))
                if last.endswith(("*", "?")):
                    refuse_code_qualifier(parts[-1].inner, self.line)
            else:
                break
        return parts

    def expanding_text(self, closer: str = "") -> list[Part]:
        """The inside of double quotes or, without `closer`, the body of a heredoc."""
        parts, text = [Part("text", "", True)], self.text
        while True:
            start = end = self.at
            while end < len(text) and text[end] not in "\\$`" and text[end] != closer:
                end += 1
            parts.append(Part("text", text[start:end], True))
            self.at = end
            if not (char := self.peek()):
                if closer:
                    raise ShellError("a quote that is never closed", self.line)
                return parts
            if char == closer:
                self.at += 1
                return parts
            if char == "`":
                parts.append(self._backticks(True, closer))
            elif char == "$":
                self._dollar(parts, True)
            elif not self.take("\\\n"):
                escaped = self.peek(2)[1:] in ("\\", "$", "`", closer or "$")
                parts.append(Part("text", text[end + escaped], True))
                self.at += 1 + escaped

    def arithmetic(self, opener: str) -> Part | None:
        """None, with the cursor unmoved, where `((` turns out to open two subshells."""
        start = self.at
        if not self.take(opener):
            return None
        inner = self._until(")", "(", True)
        if self.take(")"):
            return Part("math", inner=inner)
        self._retries += 1
        if self._retries > _MAX_RETRIES:
            raise Unfollowable("too many doubled parentheses", self.line)
        self.at = start
        return None

    def _piece(self, parts: list[Part], char: str, quoted: bool) -> None:
        """`char` is the one at the cursor."""
        text = self.text
        if char not in "\\'\"`$":
            start, end, size = self.at, self.at + 1, len(text)
            if char not in _SPECIAL:
                while end < size and text[end] not in _SPECIAL:
                    end += 1
            self.at = end
            if parts and parts[-1].kind == "text" and not parts[-1].quoted and len(parts[-1].text) < 4096:
                parts[-1].text += text[start:end]
            else:
                parts.append(Part("text", text[start:end]))
        elif char == "\\":
            if not self.take("\\\n"):
                parts.append(Part("text", self.peek(2)[-1], True))
                self.at += 2
        elif char == "'":
            end = text.find("'", self.at + 1)
            if end < 0:
                raise ShellError("a quote that is never closed", self.line)
            inside = text[self.at + 1 : end]
            # Within "${...}" and arithmetic, single quotes pair up but stop no expansion.
            parts += self._within(inside).expanding_text() if quoted else [Part("text", inside, True)]
            self.at = end + 1
        elif self.take('"'):
            parts += self.expanding_text('"')
        elif char == "`":
            parts.append(self._backticks(quoted, ""))
        elif self.peek(2) == "$'":
            decoded = self._ansi_quoted()
            parts += self._within(decoded).expanding_text() if quoted else [Part("text", decoded, True)]
        elif self.peek(2) == '$"':
            self.at += 1
        else:
            self._dollar(parts, quoted)

    def _within(self, text: str) -> WordReader:
        reader = type(self)(text, self.line, self.depth)
        reader.descend()
        return reader

    def _until(self, closer: str, opener: str, quoted: bool) -> list[Part]:
        self.descend()
        parts: list[Part] = []
        level = 0
        while level or not self.take(closer):
            if not (char := self.peek()):
                raise ShellError("a bracket that is never closed", self.line)
            if not quoted and self.peek(2) in ("<(", ">("):
                parts.append(self._substitution(self.peek(2), True))
                continue
            if char == opener:
                level += 1
            if char == closer:
                level -= 1
            self._piece(parts, char, quoted)
        self.depth -= 1
        return parts

    def _array(self) -> Part:
        self.descend()
        self.at += 1
        items: list[Part] = []
        while True:
            self.skip_blanks()
            if self.take(")"):
                self.depth -= 1
                return Part("array", inner=items)
            if not self.take("\n"):
                if not (item := self.word()):
                    raise ShellError("an array that is never closed", self.line)
                items.append(Part("item", inner=item))

    def _substitution(self, opener: str, quoted: bool) -> Part:
        self.at += 2
        return Part(opener, quoted=quoted, tree=self.commands(nested=True))

    def _backticks(self, quoted: bool, closer: str) -> Part:
        letters, at = [], self.at + 1
        while (char := self.text[at : at + 1]) != "`":
            if not char:
                raise ShellError("a backtick that is never closed", self.line)
            if char == "\\":
                at += 1
                char = self.text[at : at + 1]
                char = char if char in ("\\", "$", "`", closer) else "" if char == "\n" else "\\" + char
            letters.append(char)
            at += 1
        tree = self._within("".join(letters)).commands()
        self.at = at + 1
        return Part("$(", quoted=quoted, tree=tree)

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        if self.peek(3) == "$\\\n":
            raise Unfollowable("an expansion split across lines", self.line)
        if math := self.arithmetic("$(("):
            parts.append(math)
        elif self.peek(2) == "$(":
            parts.append(self._substitution("$(", quoted))
        elif self.take("$["):
            parts.append(Part("math", inner=self._until("]", "[", True)))
        elif self.take("${"):
            prefix = "!" if self.take("!") else "#" if self.take("#") else ""
            name = prefix + self._name(braced=True)
            if not name:
                raise ShellError("an expansion that bash 5.2 does not have", self.line)
            # A subscript or an offset is arithmetic, where single quotes protect nothing.
            counts = self.peek() == "[" or (self.peek() == ":" and self.peek(2)[1:] not in "-=+?")
            parts.append(Part("variable", name, quoted, self._until("}", "", quoted or counts)))
        else:
            # zsh's `$=name` splits the value.
            self.at += 2 if self.peek(2) in ("$=", "$~") and self.peek(3)[2:].isalpha() else 1
            name = self._name(braced=False)
            parts.append(Part("variable", name, quoted) if name else Part("text", "$", True))

    def _name(self, *, braced: bool) -> str:
        first, name = self.peek(), ""
        if first and (first in "@*#?-$!" or (first.isdigit() and not braced)):
            self.at += 1
            return first
        while self.peek() in _NAME_LETTERS or self.peek(2) == "\\\n":
            if not self.take("\\\n"):
                start = self.at
                while self.peek() in _NAME_LETTERS:
                    self.at += 1
                name += self.text[start : self.at]
        return name

    def _ansi_quoted(self) -> str:
        start = end = self.at + 2
        while (char := self.text[end : end + 1]) != "'":
            if not char:
                raise ShellError("a quote that is never closed", self.line)
            end += 2 if char == "\\" else 1
        self.at = end + 1
        return unescape(self.text[start:end]).partition("\0")[0]


def refuse_code_qualifier(inner: Sequence[Part], line: int) -> None:
    """zsh runs the code in `*(e:code:)` and `*(+name)` for each file."""
    bare = "".join(part.text if part.kind == "text" and not part.quoted else "'" for part in inner)
    if "|" in bare:
        return
    for letter, following in pairwise(bare):
        delimits = not following.isalnum() and (following in "'[{(<" or bare.count(following) > 1)
        if (letter == "e" and delimits) or (letter == "+" and following.isalpha()):
            raise Unfollowable("a zsh glob qualifier that runs code", line)


def unescape(text: str) -> str:
    """Backslash escapes as `$'...'` and `printf` read them."""
    pieces, at = [], 0
    while (slash := text.find("\\", at)) >= 0:
        pieces.append(text[at:slash])
        letter = text[slash + 1 : slash + 2]
        is_hex = letter in _HEX_WIDTHS
        at = start = slash + 1 + is_hex
        digits = "0123456789abcdefABCDEF" if is_hex else "01234567"
        while at < min(start + _HEX_WIDTHS.get(letter, 3), len(text)) and text[at] in digits:
            at += 1
        if at > start:
            point = min(int(text[start:at], 16), 0x10FFFF) if is_hex else int(text[start:at], 8) & 0xFF
            pieces.append("?" if point == 1 else chr(point))
        elif letter == "c" and text[slash + 2 :]:
            pieces.append(chr(ord(text[slash + 2]) & 0x1F).replace("\x01", "?"))
            at = slash + 3
        else:
            pieces.append(_ESCAPES.get(letter, "\\" + letter))
            at = slash + 2
    return "".join(pieces) + text[at:]
