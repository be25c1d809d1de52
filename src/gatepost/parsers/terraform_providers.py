"""The `required_providers` of a Terraform or OpenTofu file. The rest is only split into tokens."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from gatepost.model.document import MAX_DEPTH, TOO_DEEP, DocumentError
from gatepost.parsers.documents import parse_document
from gatepost.parsers.values import at, items, table
from gatepost.text import decode

_CODE = re.compile(r"(?s)(?:#|//)[^\n]*+|/\*.*?(?:\*/|\Z)|(<<-?[\w-]++(?=\r?\n)|[\w-]++|\S|\n)")
# An escape, or else what ends the text or starts code in it.
_IN_STRING = re.compile(r'(?s)\\.|\$\$\{|%%\{|("|[$%]\{)')
_IN_HEREDOC = re.compile(r"\$\$\{|%%\{|([$%]\{)|\n[^\S\n]*+([\w-]++)[^\S\n]*+(?=\n|\Z)")
_DEPTH = {"{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1}
_KEYS = ("source", "version", "configuration_aliases")


def read_providers(path: str, data: bytes) -> set[tuple[str, str]]:
    """Each one's local name and source. A source that is no plain string stays as written. Raises `DocumentError`."""
    found = _in_json(path, data) if path.lower().endswith(".json") else _in_hcl(decode(data))
    return {(name, _in_full(source or name)) for name, source in found}


def _in_full(source: str) -> str:
    return source.lower() if "/" in source else f"hashicorp/{source.lower()}"


def _in_json(path: str, data: bytes) -> Iterator[tuple[str, str]]:
    for body in items(parse_document(path, data, "json")):
        for settings in items(at(body, "terraform")):
            for block in items(at(settings, "required_providers")):
                yield from ((name, str(at(entry, "source") or "")) for name, entry in table(block).items())


def _in_hcl(text: str) -> Iterator[tuple[str, str]]:
    for settings in _blocks("terraform", _tokens(text)):
        for block in _blocks("required_providers", settings):
            for name, *value in _statements(block):
                yield name, _source(value[1:])


def _source(value: list[str]) -> str:
    """Empty for the old form, which gives only a version."""
    if len(value) == 1:
        return ""
    entries = list(_statements(value[1:-1]))
    if value[:1] != ["{"] or any(entry[0].strip('"') not in _KEYS for entry in entries):
        return "".join(value)
    return "".join(token.strip('"') for entry in entries if entry[0].strip('"') == "source" for token in entry[2:])


def _blocks(name: str, tokens: Iterable[str]) -> Iterator[list[str]]:
    return (statement[2:-1] for statement in _statements(tokens) if statement[:2] == [name, "{"])


def _statements(tokens: Iterable[str]) -> Iterator[list[str]]:
    statement: list[str] = []
    depth = 0
    for token in tokens:
        depth += _DEPTH.get(token, 0)
        if depth > 0 or token not in ("\n", ","):
            statement.append(token)
        elif statement:
            yield statement
            statement = []
    if statement:
        yield statement


def _tokens(text: str) -> Iterator[str]:
    """Without comments. A string or a heredoc is one token, with all the code in it."""
    position = 0
    while match := _CODE.search(text, position):
        position = _end_of_token(text, match, 0)
        if match[1]:
            yield text[match.start() : position]


def _end_of_token(text: str, token: re.Match[str], depth: int) -> int:
    opening, position = token[1] or "", token.end()
    if opening != '"' and not opening.startswith("<<"):
        return position
    if depth > MAX_DEPTH:
        raise DocumentError(TOO_DEEP)
    pattern = _IN_STRING if opening == '"' else _IN_HEREDOC
    closing = opening.removeprefix("<<").removeprefix("-")
    while match := pattern.search(text, position):
        position = match.end()
        if closing in match.groups():
            return position
        if match[1]:
            position = _end_of_code(text, position, depth + 1)
    return len(text)


def _end_of_code(text: str, position: int, depth: int) -> int:
    """Where the code after a `${` ends."""
    open_brackets = 1
    while open_brackets and (match := _CODE.search(text, position)):
        open_brackets += _DEPTH.get(match[0], 0)
        position = _end_of_token(text, match, depth)
    return position
