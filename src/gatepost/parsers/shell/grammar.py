"""Parse a script's outline with tree-sitter-bash.

The outline keeps keywords and operators, and has `wN` for the Nth word. See `lexer` for why.
"""

from __future__ import annotations

import tree_sitter
import tree_sitter_bash

from gatepost.parsers.shell.syntax import MAX_DEPTH, Node, ShellError, Token, Unfollowable

_CHAINS = ("list", "pipeline", "redirected_statement")
_WORDS = ("word", "variable_name", "command_name", "extglob_pattern")
_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def parse_outline(outline: str, tokens: list[Token], line: int) -> Node:
    source = outline.encode()
    root = _PARSER.parse(source).root_node
    builder = _Builder(source, tokens, line)
    if root.has_error:
        while not root.is_error and (faulty := next((c for c in root.children if c.has_error), None)):
            root = faulty
        before = source.count(b" w", 0, root.start_byte + 1)
        raise ShellError("a syntax error", tokens[min(before, len(tokens) - 1)].line if tokens else line)
    tree = builder.build(root, 0)
    if builder.taken != len(tokens):
        raise ShellError("words that belong to no command", line)
    return tree


class _Builder:
    def __init__(self, source: bytes, tokens: list[Token], line: int) -> None:
        self.source = source
        self.tokens = tokens
        self.line = line
        self.taken = 0

    def build(self, parsed: tree_sitter.Node, depth: int) -> Node:
        if depth > 2 * MAX_DEPTH:
            raise Unfollowable("nesting that is too deep", self.line)
        if parsed.type in _CHAINS:
            return self._chain(parsed, depth)
        node = Node(parsed.type)
        if parsed.type == "command":
            node.tokens = self._take(parsed)
            return node
        for child in parsed.children:
            if child.type in _WORDS:
                node.tokens += self._take(child)
            elif child.type == "file_redirect":
                node.children[-1].redirects += self._take(child)
            elif child.is_named:
                node.children.append(self.build(child, depth + 1))
            elif child.type == "&":
                node.children[-1].background = True
            elif child.type == "then":
                node.conditions = len(node.children)
        return node

    def _chain(self, parsed: tree_sitter.Node, depth: int) -> Node:
        """Flattened, as the grammar nests `|`, `&&` and redirections otherwise than bash does."""
        chain, joint, waiting = Node("chain"), "", [parsed]
        while waiting:
            child = waiting.pop()
            if child.type in _CHAINS:
                waiting += reversed(child.children)
            elif child.type == "file_redirect":
                chain.children[-1].redirects += self._take(child)
            elif child.is_named:
                chain.children.append(self.build(child, depth + 1))
                chain.children[-1].joint = joint
            else:
                joint = child.type
        return chain

    def _take(self, parsed: tree_sitter.Node) -> list[Token]:
        names = self.source[parsed.start_byte : parsed.end_byte].replace(b">", b" ").split()
        if not all(name[1:].isdigit() for name in names):
            raise ShellError("a keyword out of place", self.line)
        self.taken += len(names)
        return [self.tokens[int(name[1:])] for name in names]
