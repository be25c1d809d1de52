"""The plain values in a Nix file's outermost set, such as `a.b = "c";` and `a = { b = true; };`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, pairwise

from gatepost.model.document import MAX_DEPTH, TOO_DEEP, DocumentError

# The keys that lead to a value, and the value.
Setting = tuple[tuple[str, ...], str]

_URI = r"[A-Za-z][\w+.-]{0,20}+:[\w%/?:@&=+$,.!~*'-]++"
_CODE = re.compile(rf"""(?s)#[^\n\r]*+|/\*.*?(?:\*/|\Z)|({_URI}|[\w][\w'-]*+|''|\$\{{|\S)""")
# By its quotes: an escape, or else what ends a string or starts code in it.
_IN_STRING = {'"': re.compile(r'(?s)\\.|\$\$|("|\$\{)'), "''": re.compile(r"(?s)''(?:['$]|\\.)|\$\$|(''|\$\{)")}
_DEPTH = {"{": 1, "${": 1, "}": -1}
_PLAIN = re.compile(rf"""(?s)"([^"\\$]*+)"|''\s*+([^\s'$]*+)''|({_URI}|\w[\w'-]*+)""")


def read_settings(text: str, names: Collection[str]) -> tuple[list[Setting], list[str]]:
    """The settings under those names, and the text of each statement that may be one but is not plain."""
    settings: list[Setting] = []
    others = []
    for statement in _statements(list(_tokens(text))):
        first = _plain(statement[0])
        if first in names or statement[0] == "${" or (first is None and statement[0][0] == '"'):
            try:
                settings += list(_flattened(statement, ()))
            except ValueError:
                others.append(" ".join(statement))
    return settings, others


def read_arguments(text: str, name: str) -> Iterator[str]:
    """The names in the pattern of the function under that name: `a` and `b` for `name = all@{ a, b ? 1, ... }: 2;`."""
    for statement in _statements(list(_tokens(text))):
        if _plain(statement[0]) != name or statement[1:2] != ["="]:
            continue
        value = list(dropwhile("(".__eq__, statement[2:]))
        if value[1:2] == ["@"]:
            value = value[2:]
        if value[:1] != ["{"]:
            continue
        depth = 0
        for before, token in pairwise(value):
            depth += _DEPTH.get(before, 0)
            if depth == 0:
                break
            if depth == 1 and before in ("{", ",") and (argument := _plain(token)):
                yield argument


def _tokens(text: str) -> Iterator[str]:
    """Without comments. A string is one token, with all the code in it."""
    # Strings, and braces inside them.
    open_marks: list[str] = []
    place = start = 0
    while match := _IN_STRING.get(open_marks[-1] if open_marks else "", _CODE).search(text, place):
        place, token = match.end(), match[1]
        if not token:
            continue
        if not open_marks:
            start = match.start()
        if open_marks and (token == "}" or (token in _IN_STRING and token == open_marks[-1])):
            open_marks.pop()
        elif token in _IN_STRING or (open_marks and token in ("{", "${")):
            open_marks.append(token)
        if not open_marks:
            yield text[start:place]
    if open_marks:
        raise DocumentError("it has a string that never ends")


def _statements(tokens: list[str]) -> Iterator[list[str]]:
    """What stands in the outermost braces, cut at each of their own semicolons."""
    depth = 0
    statement: list[str] = []
    for token in tokens:
        if token == "}":
            depth -= 1
        if token == ";" and depth == 1:
            yield statement or [token]
            statement = []
        elif depth > 0:
            statement.append(token)
        if token in ("{", "${"):
            depth += 1
    if depth:
        raise DocumentError("its braces do not match")


def _flattened(statement: list[str], above: tuple[str, ...]) -> Iterator[Setting]:
    """Raises `ValueError` for anything but plain keys and values."""
    if len(above) > MAX_DEPTH:
        raise DocumentError(TOO_DEEP)
    equals = statement.index("=")
    keys = (*above, *(_required(token) for token in statement[:equals] if token != "."))
    value = statement[equals + 1 :]
    if len(value) == 1:
        yield keys, _required(value[0])
    elif value in (["{", "}"], ["rec", "{", "}"]) and len(keys) > 1:
        yield keys, "{}"
    elif value[-1:] == ["}"] and (value[0] == "{" or value[:2] == ["rec", "{"]):
        for inner in _statements(value):
            yield from _flattened(inner, keys)
    else:
        raise ValueError


def _plain(token: str) -> str | None:
    match = _PLAIN.fullmatch(token)
    return match[match.lastindex or 0] if match else None


def _required(token: str) -> str:
    if (text := _plain(token)) is None:
        raise ValueError
    return text
