"""Expand words as far as the script itself tells: braces, `~`, variables, substitutions, splitting."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, UNKNOWN, Command, Word, is_known, make_word
from gatepost.parsers.shell.syntax import Part, Unfollowable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    Values = tuple[Word, ...]

MAX_WORDS = 10_000
MAX_WORD_LENGTH = 4 * 1024 * 1024
_EXPANDS = frozenset("{~*?]")
NUMBERS = frozenset({"?", "$", "!", "#", "RANDOM", "LINENO", "SECONDS", "UID", "PPID", "BASHPID", "PIPESTATUS"})


class Expander:
    """Expands the words of one command. `substitute` walks a substitution or arithmetic and gives its value."""

    def __init__(self, known: Mapping[str, Values], substitute: Callable[[Part], Word], line: int) -> None:
        self.known = known
        self.substitute = substitute
        self.line = line
        # Variables that were expanded and that the script did not set.
        self.outside: list[str] = []
        # What `${name:=value}` may have set.
        self.defaults: dict[str, Values] = {}
        # What trimming values has cost, in the measure of a word's length.
        self.work = 0

    def fields(self, parts: Sequence[Part]) -> list[Word]:
        """The words that one written word becomes."""
        if len(parts) == 1 and parts[0].kind == "text" and parts[0].text and _EXPANDS.isdisjoint(parts[0].text):
            return [Word(parts[0].text)]
        words: list[Word] = []
        for variant in _braces(parts, self.line):
            field = _Field(words)
            for part in self._tilde(variant):
                for index, value in enumerate(self._values(part)):
                    if index:
                        field.end()
                    if part.quoted or part.kind in ("text", "pattern", "array"):
                        field.add(value, part.quoted)
                    else:
                        field.split(value, "".join(self.known.get("IFS", ())[:1]))
                if len(words) > MAX_WORDS or field.size > MAX_WORD_LENGTH:
                    raise Unfollowable("a word that expands too far", self.line)
            field.end()
        # "$@" with no arguments is no word at all.
        vanishes = words == [""] and any(part.text == "@" and part.kind == "variable" for part in parts)
        return [] if vanishes else words

    def noted_fields(self, parts: Sequence[Part]) -> list[Word]:
        """The same, each with the variables from outside that the written word names."""
        before = len(self.outside)
        words = self.fields(parts)
        if names := self.outside[before:]:
            for word in words:
                word.variables = names
        return words

    def joined(self, parts: Sequence[Part]) -> Word:
        """One word with no splitting, as for an assignment or a heredoc."""
        groups = [self._values(part) for part in self._tilde(parts)]
        values = [value for group in groups for value in group]
        if sum(map(len, values)) > MAX_WORD_LENGTH:
            raise Unfollowable("a word that expands too far", self.line)
        sources = (source for value in values for source in value.sources)
        text, glob = "".join(map(" ".join, groups)), any(value.glob for value in values)
        return make_word(text, sources, glob=glob, copied=_last_copied(values))

    def _tilde(self, parts: Sequence[Part]) -> Sequence[Part]:
        if not parts or parts[0].kind != "text" or parts[0].quoted or "~" not in parts[0].text:
            return parts
        before, _, after = parts[0].text.partition("~")
        if before and not (before.endswith("=") and before[:-1].isidentifier()):
            return parts
        user, slash, rest = after.partition("/")
        variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
        other = "/root" if user == "root" else f"/home/{user}"
        home = Part("variable", variable, True) if variable else Part("text", other, True)
        return [Part("text", before), home, Part("text", slash + rest), *parts[1:]]

    def _values(self, part: Part) -> Values:
        if part.kind == "text":
            return (Word(part.text),)
        if part.kind == "variable":
            return self._variable(part)
        if part.kind == "array":
            return tuple(word for item in part.inner for word in self.fields(item.inner))
        if part.kind == "pattern":
            self.joined(part.inner)
            return (Word("*"),)
        if part.kind == "qualifier":
            self.joined(part.inner)
            return (Word(""),)
        if part.kind == "changed":
            return (_blur([self.joined(part.inner)]),)
        if part.kind == "math":
            self.substitute(Part("math", self.joined(part.inner)))
            return (Word(SOME_NAME),)
        return (self.substitute(part),)

    def _variable(self, part: Part) -> Values:
        name, rest = part.text, self.joined(part.inner)
        if rest.endswith("@P"):
            raise Unfollowable("a variable expanded as a prompt, which runs what it holds", self.line)
        if (rest.startswith(("[", ":")) and rest[1:2] not in "-=+?@*") or name[0] == "!":
            self.substitute(Part("math", rest))
        if name in NUMBERS or name[0] == "#":
            return (Word(SOME_NAME),)
        if name[0] == "!":
            target = self.known.get(name[1:], ())
            name = target[0] if target and is_known(target[0]) else UNKNOWN
        values, operation = self._subscripted(name, rest)
        return self._operate(name, values, operation, rest)

    def _subscripted(self, name: str, rest: str) -> tuple[Values | None, str]:
        """The values that `name[index]` picks, and what follows the index."""
        values = self._look_up(name)
        if not rest.startswith("["):
            return values[:1] if values and name not in ("@", "*") else values, rest
        index, _, operation = rest[1:].partition("]")
        if values is not None and index not in ("@", "*"):
            values = values[int(index) :][:1] if index.isdecimal() and len(index) < 9 else (_blur(values),)
        return values, operation

    def _operate(self, name: str, values: Values | None, operation: str, rest: Word) -> Values:
        """`operation` is what follows the name in `${name:-default}` or `${name%suffix}`."""
        operator = operation.removeprefix(":")[:1]
        argument = make_word(operation.removeprefix(":")[1:], rest.sources, glob=rest.glob)
        if operator == "+":
            return (argument,)
        if values is None:
            self.outside.append(name)
        if operator in ("-", "=") and not (values and (values[0] or operation[0] != ":")):
            if operator == "=":
                self.defaults[name] = (argument,)
            # The caller's environment is the user's own, so the default is what the script chooses.
            return (argument if argument or values is not None else make_word(UNKNOWN, copied=name),)
        if values is None:
            return (make_word(UNKNOWN, rest.sources, copied="" if operation else name),)
        if operator in ("", "-", "=", "?"):
            return values or (() if name == "@" or rest.startswith("[@]") else (Word(""),))
        self.work += sum(20 * min(len(value), 1000) for value in values)
        if self.work > MAX_WORD_LENGTH:
            raise Unfollowable("a word that expands too far", self.line)
        return tuple(_edit(value, operation, rest.sources) for value in values)

    def _look_up(self, name: str) -> Values | None:
        if name.isdecimal() and name.strip("0") and len(name) < 9:
            arguments = self.known.get("@")
            return None if arguments is None else arguments[int(name) - 1 :][:1]
        return self.known.get("@" if name == "*" else name)


def _last_copied(pieces: Sequence[Word]) -> str:
    """A closing quote leaves an empty piece."""
    for piece in reversed(pieces):
        if piece:
            return piece.copied
    return ""


def _blur(values: Sequence[Word]) -> Word:
    return make_word(UNKNOWN, (source for value in values for source in value.sources))


def _edit(value: Word, operation: str, sources: Sequence[Command]) -> Word:
    """`${name%suffix}` and its kin."""
    text, pattern = UNKNOWN, operation.lstrip("#%")
    if operation[0] in "#%" and is_known(pattern) and len(value) < 1000:
        from fnmatch import fnmatchcase

        from_end, longest = operation[0] == "%", len(operation) - len(pattern) > 1
        sizes = range(len(value), -1, -1) if longest else range(len(value) + 1)
        cuts = (
            (value[: len(value) - n], value[len(value) - n :]) if from_end else (value[n:], value[:n]) for n in sizes
        )
        text = next((kept for kept, cut in cuts if fnmatchcase(cut, pattern)), value)
    elif operation[0] == "/" and not any(char in operation for char in "*?[#%"):
        old, _, new = operation.lstrip("/").partition("/")
        if old and len(value) * len(new) < MAX_WORD_LENGTH:
            text = value.replace(old, new, -1 if operation.startswith("//") else 1)
    elif operation in (",,", "^^"):
        text = value.lower() if operation == ",," else value.upper()
    return make_word(text, (*value.sources, *sources), glob=value.glob)


class _Field:
    """The word being put together."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.pieces: list[Word] = []
        self.glob = False
        self.size = 0

    def add(self, value: Word, quoted: bool) -> None:
        self.pieces.append(value)
        self.size += len(value)
        self.glob |= value.glob or (not quoted and ("*" in value or "?" in value or "]" in value[1:]))

    def split(self, value: Word, separators: str) -> None:
        text = value.translate(dict.fromkeys(map(ord, separators), " "))
        if text[:1].isspace():
            self.end()
        for index, piece in enumerate(text.split()):
            if index:
                self.end()
            self.add(make_word(piece, value.sources, copied=value.copied if piece == value else ""), False)
        if text[-1:].isspace():
            self.end()

    def end(self) -> None:
        if self.pieces:
            sources = (source for piece in self.pieces for source in piece.sources)
            self.words.append(
                make_word("".join(self.pieces), sources, glob=self.glob, copied=_last_copied(self.pieces))
            )
        self.pieces, self.glob = [], False


def _braces(parts: Sequence[Part], line: int) -> list[Sequence[Part]]:
    """`a{b,c}` as `ab` and `ac`."""
    if not any(part.kind == "text" and not part.quoted and "{" in part.text for part in parts):
        return [parts]
    letters: list[Part] = []
    for part in parts:
        letters += [Part("text", char) for char in part.text] if part.kind == "text" and not part.quoted else [part]
    done: list[Sequence[Part]] = []
    waiting, work = [letters], 0
    while waiting:
        word = waiting.pop()
        variants = _expand_one_brace(word)
        work += len(word) * (len(variants) + 1)
        if work > 50 * MAX_WORDS:
            raise Unfollowable("a word that expands too far", line)
        waiting += reversed(variants)
        if not variants:
            done.append(_rejoin(word))
    return done


def _expand_one_brace(word: list[Part]) -> list[list[Part]]:
    opened: list[list[int]] = []
    for index, part in enumerate(word):
        char = part.text if part.kind == "text" and not part.quoted else ""
        if char == "{":
            opened.append([index])
        elif char == "," and opened:
            opened[-1].append(index)
        elif char == "}" and opened:
            marks = [*opened.pop(), index]
            choices = [word[marks[n] + 1 : marks[n + 1]] for n in range(len(marks) - 1)] if len(marks) > 2 else []
            if not choices and index - marks[0] < 30:
                choices = [
                    [Part("text", item)] for item in _sequence("".join(p.text for p in word[marks[0] + 1 : index]))
                ]
            if choices:
                return [word[: marks[0]] + choice + word[index + 1 :] for choice in choices]
    return []


def _sequence(text: str) -> list[str]:
    first, dots, last = text.partition("..")
    last = last.partition("..")[0]
    if dots and first.lstrip("-").isdigit() and last.lstrip("-").isdigit():
        # One number is as harmless as the next.
        return list(dict.fromkeys([first, last]))
    if len(first) == len(last) == 1 and (first + last).isalpha() and text.isascii():
        return [chr(point) for point in range(ord(min(first, last)), ord(max(first, last)) + 1)]
    return []


def _rejoin(letters: list[Part]) -> list[Part]:
    parts: list[Part] = []
    for part in letters:
        if part.kind != "text" or part.quoted:
            parts.append(part)
        elif parts and parts[-1].kind == "text" and not parts[-1].quoted:
            parts[-1].text += part.text
        else:
            parts.append(Part("text", part.text))
    return parts
