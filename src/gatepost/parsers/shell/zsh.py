"""zsh's common forms, read where a script is not bash. Each becomes the bash that runs the same commands."""

from __future__ import annotations

from gatepost.parsers.shell.lexer import CLOSED, START, Lexer, Outline
from gatepost.parsers.shell.syntax import Part, ShellError, Token, Unfollowable
from gatepost.parsers.shell.words import refuse_code_qualifier

# Flags of `${(f)name}` that split, join, sort or change case. Others, such as `e` and `P`, evaluate the value.
_PLAIN_FLAGS = "@fFzwWuUoOaLCkvniqQMc0t"
_FLAGS_WITH_TEXT = "sj"
_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class ZshLexer(Lexer):
    def outline(self, *, nested: bool) -> Outline:
        return _ZshOutline(self, nested)

    def word(self) -> list[Part]:
        if self.peek(2) == "=(":
            return [self._substitution("<(", True)]
        parts = super().word()
        while parts and self.peek() == "(" and self.peek(2) != "()":
            self.at += 1
            inner = self._until(")", "(", False)
            refuse_code_qualifier(inner, self.line)
            # `*.py(N)` only narrows a glob, while `*.(js|ts)` is a part of it.
            is_choice = any("|" in part.text for part in inner)
            parts += [Part("pattern" if is_choice else "qualifier", inner=inner), *super().word()]
        return parts

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        if self.peek(2) != "${" or self.peek(3)[2:] not in ("(", "=", "~", "^", "+", "$") or self.peek(4) == "${$}":
            super()._dollar(parts, quoted)
            return
        self.at += 2
        flags = self._flags()
        while self.peek() in ("=", "~", "^", "+"):
            flags += self.peek()
            self.at += 1
        name = "" if self.peek() in ("$", '"') else self._name(braced=True)
        inner = self._until("}", "", quoted)
        if "+" in flags:
            parts.append(Part("math", inner=inner))
        elif name and not flags.strip("=~^@zf"):
            parts.append(Part("variable", name, quoted and not flags.strip("^@"), inner))
        else:
            parts.append(Part("changed", inner=[Part("variable", name, True), *inner] if name else inner))

    def _flags(self) -> str:
        flags = ""
        if self.take("("):
            while not self.take(")"):
                flag = self.peek()
                if not flag or flag not in _PLAIN_FLAGS + _FLAGS_WITH_TEXT:
                    raise Unfollowable("a zsh expansion flag that may run what a variable holds", self.line)
                self.at += 1
                if flag in _FLAGS_WITH_TEXT:
                    end = self.text.find(_BRACKETS.get(self.peek(), self.peek()), self.at + 1)
                    self.at = end + 1 if end >= 0 else len(self.text)
                flags += flag
        return flags


class _ZshOutline(Outline):
    def __init__(self, lexer: Lexer, nested: bool) -> None:
        super().__init__(lexer, nested)
        # For each open brace, what its `}` stands for.
        self._closers: list[str] = []
        # How many braces were open at the head of each loop that ends with its first command.
        self._short_loops: list[int] = []

    def _operator(self) -> bool:
        lexer = self.lexer
        if self.state != START and (lexer.take("&|") or lexer.take("&!")):
            self._emit("&", START)
        elif lexer.peek() == ";" and lexer.peek(2) not in (";;", ";&") and self.symbols[-1:] in (["&"], [";"]):
            lexer.at += 1
        elif not super()._operator():
            return False
        self._end_short_loops()
        return True

    def _end_command(self) -> None:
        super()._end_command()
        self._end_short_loops()

    def _end_short_loops(self) -> None:
        while self._short_loops[-1:] == [len(self._closers)] and self.symbols[-1] in (";", "&"):
            self._short_loops.pop()
            self.symbols += ["done", ";"]

    def _parenthesis(self) -> None:
        # An anonymous function runs at once.
        if self.state != START or not self.lexer.take("()"):
            super()._parenthesis()

    def _word(self) -> None:
        lexer = self.lexer
        if self._closers and lexer.peek(2).rstrip(" \t\n;&|)<>") == "}":
            lexer.at += 1
            self._end_command()
            self._close_brace(self._closers.pop())
        else:
            super()._word()

    def _close_brace(self, closer: str) -> None:
        lexer = self.lexer
        lexer.skip_blanks()
        if closer == "fi" and lexer.take("else"):
            self._open_body("else", "fi")
        elif closer == "fi" and lexer.take("elif"):
            self._emit("elif", START)
        elif closer == "}" and lexer.take("always"):
            self._open_body("", "}")
        else:
            self._emit(closer, CLOSED)

    def _open_body(self, keyword: str, closer: str) -> None:
        if not self._keyword("{"):
            raise ShellError("a syntax error", self.lexer.line)
        self._closers.append(closer)
        if keyword:
            self._emit(keyword, START)

    def _reserved(self, text: str, token: Token) -> bool:
        if text == "{" and self.state == CLOSED:
            # `if [[ ... ]] { ... }` and `while (( ... )) { ... }`
            head = next((each for each in reversed(self.symbols) if each in ("if", "elif", "while", "until")), "")
            self._end_command()
            self._emit("then" if head.endswith("if") else "do", START)
            self._closers.append("fi" if head.endswith("if") else "done")
            return True
        if text == "{":
            self._closers.append("}")
        elif text == "foreach":
            self._loop_header(ends_with_word=True)
            return True
        elif text == "end" and "do" in self.symbols:
            text = "done"
        return super()._reserved(text, token)

    def _loop_header(self, *, ends_with_word: bool = False) -> None:
        lexer = self.lexer
        lexer.skip_blanks()
        start = lexer.at
        name = "" if lexer.peek() == "(" else self._token().plain
        lexer.skip_blanks()
        if name and lexer.take("("):
            self.symbols.append("for")
            self._add(Token([Part("text", name)], lexer.line))
            self.symbols.append("in")
            self._add(Token([], lexer.line))
            while not self._takes_closing_parenthesis():
                self._add(self._token())
            lexer.skip_blanks()
            lexer.take(";")
            self._emit(";", START)
        else:
            lexer.at = start
            super()._loop_header()
        has_do = self._keyword("do")
        self._emit("do", START)
        if has_do or ends_with_word:
            return
        if self._keyword("{"):
            self._closers.append("done")
        else:
            self._short_loops.append(len(self._closers))

    def _takes_closing_parenthesis(self) -> bool:
        self.lexer.skip_blanks()
        return self.lexer.take(")")
