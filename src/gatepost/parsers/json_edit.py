"""Edit JSON, with or without comments, and leave every other character as it is.

The text must be valid. Deleting what was added gives the first text back.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

Path = Sequence[str | int]

_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_TOKEN = re.compile(rf"""{_COMMENT}|"(?:[^"\\]|\\.|(?!))*+"|[][{{}}:,]|[^][{{}}:,\s/]+""", re.DOTALL)
_COMMENTS_ON_LINE = re.compile(rf"(?:[ \t]*(?:{_COMMENT}))*", re.DOTALL)
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')


class _Node:
    """A value. As a member of an object, it `begins` at its key."""

    def __init__(self, start: int, end: int) -> None:
        self.begins = self.start = start
        self.end = end
        self.comma: int | None = None
        self.members: dict[str | int, _Node] = {}


def put(text: str, path: Path, value: Any) -> str:
    """Replace a value, or add it at the end of its object or array, which must exist."""
    parent = _find(text, path[:-1])
    if node := parent.members.get(path[-1]):
        return text[: node.start] + json.dumps(value, ensure_ascii=False) + text[node.end :]
    key = f"{json.dumps(path[-1])}: " if isinstance(path[-1], str) else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := _FIRST_INDENT.search(text)) else "  "

    def on_new_line(indent: str) -> str:
        return ("\n" + key + json.dumps(value, ensure_ascii=False, indent=step)).replace("\n", newline + indent)

    if not parent.members:
        indent, at = _indent_at(text, parent.start), parent.start + 1
        return text[:at] + on_new_line(indent + step) + newline + indent + text[at:]
    last = list(parent.members.values())[-1]
    at = last.end if last.comma is None else last.comma + 1
    if "\n" in text[parent.start : last.begins]:
        comments = _COMMENTS_ON_LINE.match(text, at)
        after, member = comments.end() if comments else at, on_new_line(_indent_at(text, last.begins))
    else:
        after, member = at, " " + key + json.dumps(value, ensure_ascii=False)
    if last.comma is None:
        return f"{text[:at]},{text[at:after]}{member}{text[after:]}"
    return f"{text[:after]}{member},{text[after:]}"


def delete(text: str, path: Path) -> str:
    parent = _find(text, path[:-1])
    node, members = parent.members[path[-1]], list(parent.members.values())
    before = text[: node.begins].rstrip()
    after = text[node.end :] if node.comma is None else text[node.end : node.comma] + text[node.comma + 1 :]
    if len(members) == 1 and len(before) == parent.start + 1:
        return before + re.sub(rf"\A\r?\n{_indent_at(text, parent.start)}", "", after)
    is_last_added = node is members[-1] and "//" not in before.rpartition("\n")[2]
    if not after.startswith(("\r", "\n")) and "\n" in text[len(before) : node.begins] and not is_last_added:
        # What follows must not end up in a comment on the line above.
        before = text[: node.begins]
    if node.comma is None and len(members) > 1 and (comma := members[-2].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    return before + after


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _find(text: str, path: Path) -> _Node:
    tokens = [token for token in _TOKEN.finditer(text) if not token[0].startswith("/")]
    node = _read(tokens[::-1])
    for step in path:
        node = node.members[step]
    return node


def _read(tokens: list[re.Match[str]]) -> _Node:
    first = tokens.pop()
    node = _Node(*first.span())
    if first[0] not in ("{", "["):
        return node
    while tokens[-1][0] not in ("}", "]"):
        begins = tokens[-1].start()
        key: str | int = len(node.members)
        if first[0] == "{":
            key = json.loads(tokens.pop()[0])
            tokens.pop()  # The colon.
        member = node.members[key] = _read(tokens)
        member.begins = begins
        if tokens[-1][0] == ",":
            member.comma = tokens.pop().start()
    node.end = tokens.pop().end()
    return node
