"""The YAML that package managers write, one key or item a line, at over twice the speed of libyaml's events.

It gives what `yaml_values` gives, or nothing: that reader takes every other file and reports every error.
"""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.model.document import DocumentError, Stream, plain_scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Characters that YAML refuses, or takes for a line's end or for indentation.
_ORDINARY_BYTES = bytes([10, *range(32, 127), *range(128, 256)])
_QUOTED = r"""'[^'\n]*+'|"[^"\\\n]*+\""""
_PLAIN = r"(?!\.\.\.)(?:[\w^~/.$(]|:\w)[^:#\n]*+(?:(?::(?=[^ \n])|(?<! )#)[^:#\n]*+|(?!))*+(?<! )"
# The middle choice is the commonest kind of plain key, which it finds sooner.
_KEY = rf"{_QUOTED}|\w[^:#\n ]*+|{_PLAIN}"
_IN_BRACES = rf"{_QUOTED}|[\w^~/.](?:[\w^~/.@=+*|<> -]++|:(?=[\w/])|(?!))*+(?<! )"
# The indentation, a list's dash, a key, and the rest. Text after `|` goes on over the deeper lines.
_LINE = re.compile(
    rf"( *+)(- |(?!))?+(?:({_KEY}):(?: (?=.)|(?=\n))|(?!))?+(\|-?(?:\n++\1 .*+|(?!))++|.*+)\n++",
    re.ASCII,
)
_SCALAR = re.compile(rf"{_QUOTED}|{_PLAIN}", re.ASCII)
_PAIR = re.compile(rf"([a-zA-Z]++|'\d'): ({_IN_BRACES})", re.ASCII)
_ITEM = re.compile(_IN_BRACES, re.ASCII)
_MAX_LEVELS = 16
# libyaml's limit.
_MAX_KEY_LENGTH = 1000


class _Unusual(Exception):
    pass


def parse_lines(text: str) -> Any:
    """None for a file that is written in any other way, or is wrong."""
    if text.encode().translate(None, _ORDINARY_BYTES) or not (text.isascii() or text.replace("\n", "").isprintable()):
        return None
    if not text.endswith("\n"):
        return None
    try:
        documents = [_document(part + "\n") for part in text.removeprefix("---\n").split("\n---\n")]
    except _Unusual:
        return None
    return Stream(documents) if len(documents) > 1 else documents[0]


def _document(text: str) -> dict[str, Any]:
    root: dict[str, Any] = {}
    node: Any = root
    column = 0
    outer: list[tuple[int, Any]] = []
    # A key of `node` whose value may follow on deeper lines.
    open_key = None
    for indent, dash, key, rest in _LINE.findall(text.lstrip("\n")):
        if not key and not dash:
            if rest and rest[0] != "#":
                raise _Unusual
            continue
        # A list may stand as far left as its key, so its dash counts as indentation.
        start = len(indent) + 1 if dash else len(indent)
        if start > column:
            if open_key is None or len(outer) > _MAX_LEVELS:
                raise _Unusual
            outer.append((column, node))
            child: Any = [] if dash else {}
            node[open_key] = child
            column, node = start, child
        else:
            while start < column:
                column, node = outer.pop()
            if start != column or (type(node) is list) != bool(dash):
                raise _Unusual
        if dash:
            if "\n" in rest:
                raise _Unusual
            if not key:
                node.append(_value(rest))
                open_key = None
                continue
            outer.append((column, node))
            node.append({})
            column, node = column + 1, node[-1]
        if key[0] in "'\"":
            key = key[1:-1]
        if key in node or len(key) > _MAX_KEY_LENGTH:
            raise _Unusual
        node[key] = _value(rest) if rest else None
        open_key = None if rest else key
    if not root:
        raise _Unusual
    return root


@lru_cache(maxsize=4096)
def _value(text: str) -> Any:
    first, inside, last = text[:1], text[1:-1], text[-1:]
    if first == "{" and last == "}":
        pairs: dict[str, Any] = {}
        for part in inside.split(", ") if inside else ():
            match = _PAIR.fullmatch(part)
            if not match or (key := match[1].strip("'")) in pairs:
                raise _Unusual
            pairs[key] = _scalar(match[2])
        return pairs
    if first == "[" and last == "]":
        parts = inside.split(", ") if inside else []
        if not all(map(_ITEM.fullmatch, parts)):
            raise _Unusual
        return list(map(_scalar, parts))
    if first == "|" and "\n" in text:
        return _block(text)
    return _scalar(text) if _SCALAR.fullmatch(text) else _rare_scalar(text)


def _rare_scalar(text: str) -> Any:
    """A package's own words, such as its notice of deprecation, may have escapes or start with any sign."""
    from gatepost.parsers.yaml_values import parse_yaml

    if text[:1] in "|>[{&*!":
        raise _Unusual
    try:
        return parse_yaml(f"key: {text}")["key"]
    except DocumentError:
        raise _Unusual from None


def _scalar(text: str) -> Any:
    return text[1:-1] if text[0] in "'\"" else plain_scalar(text)


def _block(text: str) -> str:
    """Such as pnpm's notice that a package is deprecated."""
    header, *lines = text.split("\n")
    margin = lines[0].removesuffix(lines[0].lstrip(" "))
    if not lines[0].strip() or not lines[-1].strip() or not all(line.startswith(margin) for line in lines if line):
        raise _Unusual
    return "\n".join(line.removeprefix(margin) for line in lines) + ("\n" if header == "|" else "")
