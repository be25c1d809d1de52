"""GitHub's `${{ }}` expressions: whose text can come out of one, and whether a condition can hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

# A string literal may hold `}}`.
_TEMPLATE = re.compile(r"\$\{\{((?:'[^']*+'|[^'}$]++|\}(?!\})|\$(?!\{\{)|(?!))*+)\}\}")
_TOKEN = re.compile(r"'(?:[^']|''|(?!))*+'|-?\d[\w.]*|[\w-]+|&&|\|\||[=!<>]=|\S")
_OPERATORS = (("||",), ("&&",), ("==", "!=", "<", ">", "<=", ">="))
_TESTS = ("contains", "startswith", "endswith", "success", "failure", "always", "cancelled", "hashfiles")
# Gitea and Forgejo have their own names for the `github` context.
_FORGES = ("gitea", "forgejo", "forge")
_CONSTANTS = {"true": "true", "false": "", "null": "", "0": ""}
# In a path, for an index that only a run would tell. As a glob it matches what `*` does.
SOME_KEY = "**"
_MAX_TOKENS = 2000
_MAX_DEPTH = 50


class Node(NamedTuple):
    """`kind` is `literal`, `path`, `call`, `field`, `!` or a binary operator. All text is in lower case."""

    kind: str
    text: str = ""
    operands: tuple[Node, ...] = ()


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", *reversed(tokens)]

    def whole(self) -> Node:
        node = self._binary(0, 0)
        self._expect("")
        return node

    def _binary(self, level: int, depth: int) -> Node:
        if level == len(_OPERATORS):
            return self._operand(depth + 1)
        operands = [self._binary(level + 1, depth)]
        operator = ""
        while self._tokens[-1] in _OPERATORS[level]:
            operator = self._tokens.pop()
            operands.append(self._binary(level + 1, depth))
        return Node(operator, operands=tuple(operands)) if operator else operands[0]

    def _operand(self, depth: int) -> Node:
        token = self._take()
        if depth > _MAX_DEPTH:
            raise ValueError("too deep")
        if token == "!":
            return Node("!", operands=(self._operand(depth + 1),))
        if token.startswith("'"):
            return Node("literal", token[1:-1])
        if token in _CONSTANTS or token.lstrip("-")[:1].isdigit():
            return Node("literal", _CONSTANTS.get(token, token))
        if token == "(":
            node = self._binary(0, depth)
            self._expect(")")
        elif self._tokens[-1] == "(":
            node = Node("call", token, self._arguments(depth))
        else:
            node = Node("path", "github" if token in _FORGES else token)
        return self._with_fields(node, depth)

    def _arguments(self, depth: int) -> tuple[Node, ...]:
        arguments = []
        while self._take() != ")":
            if self._tokens[-1] != ")":
                arguments.append(self._binary(0, depth))
        return tuple(arguments)

    def _with_fields(self, node: Node, depth: int) -> Node:
        names = []
        while self._tokens[-1] in (".", "["):
            if self._take() == ".":
                names.append(self._take())
            else:
                index = self._binary(0, depth)
                self._expect("]")
                names.append(index.text or "0" if index.kind == "literal" else SOME_KEY)
        if node.kind == "path":
            return Node("path", ".".join([node.text, *names]))
        return Node("field", ".".join(names), (node,)) if names else node

    def _take(self) -> str:
        if not self._tokens[-1]:
            raise ValueError("it ends early")
        return self._tokens.pop()

    def _expect(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise ValueError("unexpected text")


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Node:
    """Of one that cannot be read, any name in it may be the result."""
    tokens = _TOKEN.findall(text.lower())
    try:
        if len(tokens) <= _MAX_TOKENS:
            return _Parser(tokens).whole()
    except ValueError:
        pass
    return Node("call", "", tuple(Node("path", path) for path in re.findall(r"[a-z][\w.*-]*", text.lower())))


def fill(text: str, value_of: Callable[[str], str]) -> str:
    """The text with each expression replaced."""
    return _TEMPLATE.sub(lambda match: value_of(match[1].strip()), text) if "${{" in text else text


def pasted(text: str) -> Iterator[str]:
    """The context paths whose text the expressions can paste into this text."""
    for expression in _TEMPLATE.findall(text) if "${{" in text else ():
        yield from results(parse_expression(expression.strip()))


def results(node: Node) -> Iterator[str]:
    """The paths whose text can be the value. One that is only tested is not among them."""
    if node.kind == "path":
        yield node.text
    elif node.kind == "&&":
        yield from results(node.operands[-1])
    elif node.kind == "field" and node.text.rpartition(".")[2] in ("number", "id"):
        return
    elif node.kind in ("||", "field") or (node.kind == "call" and node.text not in _TESTS):
        for operand in node.operands:
            yield from results(operand)


def literals(node: Node) -> Iterator[str]:
    if node.kind == "literal":
        yield node.text
    for operand in node.operands:
        yield from literals(operand)


def whole_expression(text: str) -> Node | None:
    """For a text that is one expression and nothing else."""
    whole = _TEMPLATE.fullmatch(text.strip())
    return parse_expression(whole[1].strip()) if whole else None


def parse_condition(condition: object) -> Node:
    """An `if` may leave out the braces. Text round an expression, even a line end, makes a string: always true."""
    text = str(condition)
    if "${{" in text:
        whole = None if text.endswith("\n") else whole_expression(text)
        return whole or Node("literal", "true")
    return parse_expression(text)


def evaluate(node: Node, value_of: Callable[[str], str | None]) -> str | None:
    """Empty for false, and None where it depends on a path whose value is not known."""
    if node.kind == "literal":
        return node.text
    if node.kind == "path":
        return value_of(node.text)
    values = [evaluate(operand, value_of) for operand in node.operands]
    if node.kind == "&&" and "" in values:
        return ""
    known = [value for value in values if value is not None]
    if not known or len(known) < len(values):
        return None
    if node.kind == "&&" or (node.kind, node.text) == ("call", "fromjson"):
        return known[-1]
    if node.kind == "||":
        return next(filter(None, known), "")
    holds = _test(node.text if node.kind == "call" else node.kind, known[0], known[-1])
    if holds is None:
        return None
    return "true" if holds else ""


def _test(operator: str, first: str, last: str) -> bool | None:
    outcomes = {
        "!": not first,
        "==": first == last,
        "!=": first != last,
        "contains": last in first,
        "startswith": first.startswith(last),
        "endswith": first.endswith(last),
    }
    return outcomes.get(operator)
