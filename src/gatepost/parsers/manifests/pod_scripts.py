"""The shell that a podspec or a Podfile runs: `prepare_command` on install, and `script_phase` in every build."""

from __future__ import annotations

import re
from collections.abc import Iterator

_KEY = re.compile(r"\b(prepare_command|script_phase)s?\b")
_ASSIGNMENT = re.compile(r"\.(prepare_command|script_phase)s?[ \t]*+=")
_TOKEN = re.compile(
    r"""(?s)<<[-~]?["'`]?(?P<heredoc>[A-Za-z_]\w*+)["'`]?|(?P<comment>\#[^\n]*+)"""
    r"""|"(?P<double>(?:[^"\\]++|\\.|(?!))*+)"?|'(?P<single>(?:[^'\\]++|\\.|(?!))*+)'?"""
    r"""|%[qQ]?\{(?P<braces>(?:[^{}]++|\{[^{}]*+\}|(?!))*+)\}|%[qQ]?\((?P<round>(?:[^()]++|\([^()]*+\)|(?!))*+)\)"""
    r"""|\n|\w++|\S"""
)
_STRINGS = ("double", "single", "braces", "round")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_GOES_ON = (",", "\\", "=", ">", "+", ".")


class Statement:
    def __init__(self) -> None:
        # Without comments and layout.
        self.tokens: list[str] = []
        # The text of its strings, less those that name a phase or its files.
        self.commands: list[str] = []
        self.keys: list[str] = []


def pod_scripts(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each one's key, the code that decides it, and its commands."""
    if not _KEY.search(text):
        return
    yield from _scripts(text)
    # An editor ends a line at a bare carriage return, and Ruby takes it for a space. Both readings count.
    if "\r" in text:
        yield from _scripts(text.replace("\r", "\n"))


def _scripts(text: str) -> Iterator[tuple[str, list[str], list[str]]]:
    statements = list(_statements(text))
    for statement in statements:
        # A string may hold code, and a stray quote may make code look like a string.
        statement.keys += _ASSIGNMENT.findall("\n".join(statement.tokens))
    variables: dict[str, list[Statement]] = {}
    for statement in statements:
        if statement.tokens[1:2] in (["="], ["+"], ["<"]) and not statement.keys:
            variables.setdefault(statement.tokens[0], []).append(statement)
    for statement in (each for each in statements if each.keys):
        # A script may be kept in a variable.
        parts = [*(part for name in dict.fromkeys(statement.tokens) for part in variables.pop(name, ())), statement]
        tokens = [token for part in parts for token in part.tokens]
        yield statement.keys[0], tokens, [command for part in parts for command in part.commands]


def _statements(text: str) -> Iterator[Statement]:
    statement, depth, place = Statement(), 0, 0
    heredocs: list[str] = []
    while match := _TOKEN.search(text, place):
        place, token = match.end(), match[0]
        if token == "\n":
            while heredocs:
                end = re.compile(rf"(?m)^[ \t]*+{heredocs.pop(0)}$|\Z").search(text, place)
                assert end is not None
                statement.commands.append(text[place : end.start()])
                statement.tokens += text[place : end.start()].strip().split("\n")
                place = end.end()
            if depth <= 0 and statement.tokens and statement.tokens[-1] not in _GOES_ON:
                yield statement
                statement, depth = Statement(), 0
        elif match["heredoc"]:
            heredocs.append(match["heredoc"])
        elif match.lastgroup != "comment":
            if match.lastgroup in _STRINGS and _holds_a_command(statement.tokens):
                statement.commands.append(re.sub(r"""\\(["'])""", r"\1", match[match.lastgroup]))
            if key := _KEY.fullmatch(token.strip("\"'=")):
                statement.keys.append(key[1])
            depth += _DEPTH.get(token, 0)
            statement.tokens.append(token)
    yield statement


def _holds_a_command(before: list[str]) -> bool:
    """Not the value of a key such as `:name` or `:shell_path`."""
    if before[-2:] == ["=", ">"]:
        return "script" in "".join(before[-3:-2])
    return before[-1:] != [":"] or "script" in "".join(before[-2:-1])
