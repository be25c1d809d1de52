"""Cut a script into words as bash does, and leave the grammar to tree-sitter-bash.

Every blind spot of that parser lies in its scanner. With no error node it hides backticks in a heredoc, nested
backticks and `${x#$(...)}`, splits `$a/b$c.d` in two, and joins the line after `a | b | c` to `c`. So it is given an
outline, in which each word is a plain name and each line ends in `;`, and a substitution is parsed on its own.
"""

from __future__ import annotations

from gatepost.parsers.shell.syntax import Node, Part, ShellError, Token, Unfollowable, is_name
from gatepost.parsers.shell.words import WordReader

_REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", "<<", ">>", "<&", ">&", "<>", ">|", "<", ">")
_OPERATORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|")
_OPENERS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "{"})
_CLOSERS = frozenset({"fi", "done", "esac", "}"})

# Where the cursor stands: before a command, among its words, after a compound one, or before a pattern of `case`.
START, WORDS, CLOSED, PATTERN = range(4)


class Lexer(WordReader):
    def commands(self, *, nested: bool = False) -> Node:
        """Up to the end of the text or, when nested, the parenthesis that closes a substitution."""
        self.descend()
        line = self.line
        outline = self.outline(nested=nested)
        outline.read()
        self.depth -= 1
        if tree := _without_nesting(outline.symbols, outline.tokens):
            return tree
        from gatepost.parsers.shell.grammar import parse_outline

        return parse_outline(" " + " ".join(outline.symbols), outline.tokens, line)

    def outline(self, *, nested: bool) -> Outline:
        return Outline(self, nested)

    def fragment(self) -> Node:
        """Its simple commands in a row, whether or not the compound commands around them are whole."""
        outline = self.outline(nested=False)
        outline.read()
        symbols: list[str] = []
        in_header = False
        for symbol in [*outline.symbols, ";"]:
            if symbol[1:].isdigit():
                if not in_header:
                    symbols.append(symbol)
                continue
            # The words of `for x in a b` are no command.
            in_header = symbol in ("for", "case", "in")
            if symbols and symbols[-1][1:].isdigit():
                symbols.append("|" if symbol == "|" else ";")
            if symbol.startswith("> "):
                symbols.append(symbol.removeprefix("> "))
        if symbols:
            symbols[-1] = ";"
        return _without_nesting(symbols, outline.tokens) or Node("program")


def _without_nesting(symbols: list[str], tokens: list[Token]) -> Node | None:
    """The tree of simple commands in a row, as most scripts are. Loading the grammar takes a third of a guard call."""
    program, chain, command = Node("program"), Node("chain"), Node("command")
    for symbol in symbols:
        if symbol[1:].isdigit():
            command.tokens.append(tokens[int(symbol[1:])])
            continue
        if symbol not in (";", "&", "&&", "||", "|") or not command.tokens:
            return None
        chain.children.append(command)
        command = Node("command")
        if symbol in (";", "&"):
            statement = chain if len(chain.children) > 1 else chain.children[0]
            statement.background = symbol == "&"
            program.children.append(statement)
            chain = Node("chain")
        else:
            command.joint = symbol
    return None if chain.children else program


class Outline:
    def __init__(self, lexer: Lexer, nested: bool) -> None:
        self.lexer = lexer
        self.nested = nested
        self.symbols: list[str] = []
        self.tokens: list[Token] = []
        self.state = START
        self.subshells = 0
        self.heredocs: list[Token] = []

    def read(self) -> None:
        lexer = self.lexer
        while True:
            lexer.skip_blanks()
            char = lexer.peek()
            if not char or (char == ")" and self.nested and not self.subshells and self.state != PATTERN):
                break
            if char == "\n":
                self._newline()
                self._end_command()
            elif self.state == PATTERN:
                self._pattern()
            elif char in "()":
                self._parenthesis()
            elif char == "!" and self.state == START and lexer.peek(2) == "!(":
                lexer.at += 1
            elif char not in "<>&;|" or not (self._redirection("") or self._operator()):
                self._word()
        if self.heredocs:
            raise ShellError("a heredoc that is never closed", self.heredocs[0].line)
        if self.nested and not lexer.take(")"):
            raise ShellError("a substitution that is never closed", lexer.line)
        self._end_command()

    def _add(self, token: Token, prefix: str = "") -> None:
        self.symbols.append(f"{prefix}w{len(self.tokens)}")
        self.tokens.append(token)

    def _emit(self, symbol: str, state: int) -> None:
        self.lexer.count_word()
        self.symbols.append(symbol)
        self.state = state

    def _end_command(self) -> None:
        if self.state in (WORDS, CLOSED):
            self._emit(";", START)

    def _token(self) -> Token:
        self.lexer.skip_blanks()
        line = self.lexer.line
        if not (parts := self.lexer.word()):
            raise ShellError("a missing word", line)
        return Token(parts, line)

    def _keyword(self, keyword: str) -> bool:
        """Take it if it comes next, on this line or a later one."""
        lexer = self.lexer
        lexer.skip_blanks()
        while lexer.peek() == "\n":
            self._newline()
            lexer.skip_blanks()
        return lexer.peek(len(keyword) + 1).rstrip(" \t\n;") == keyword and lexer.take(keyword)

    def _operator(self) -> bool:
        lexer = self.lexer
        operator = next(filter(lexer.take, _OPERATORS), None) if lexer.peek() in ";&|" else None
        if operator in (";;", ";&", ";;&"):
            # A last `;` makes no difference to bash, and spares the grammar a case that it gets wrong.
            if self.symbols[-1:] == [";"]:
                self.symbols.pop()
            self._emit(";;", PATTERN)
        elif operator and self.state == START:
            raise ShellError("an operator with no command before it", lexer.line)
        elif operator:
            self._emit("|" if operator == "|&" else operator, START)
        return bool(operator)

    def _parenthesis(self) -> None:
        lexer, line = self.lexer, self.lexer.line
        if lexer.take(")"):
            self.subshells -= 1
            self._emit(")", CLOSED)
        elif self.state != START:
            lexer.at += 1
            lexer.skip_blanks()
            if not lexer.take(")"):
                raise ShellError("a parenthesis out of place", line)
            self._emit("()", START)
        elif math := lexer.arithmetic("(("):
            self._add(Token([Part("text", "((")], line))
            self._add(Token([math], line))
            self.state = CLOSED
        else:
            lexer.at += 1
            self.subshells += 1
            self._emit("(", START)

    def _redirection(self, descriptor: str) -> bool:
        lexer = self.lexer
        if lexer.peek() not in ("<", ">", "&") or lexer.peek(2) in ("<(", ">("):
            return False
        if not (operator := next(filter(lexer.take, _REDIRECTIONS), None)):
            return False
        token = self._token()
        token.operator, token.descriptor = operator, descriptor
        if operator in ("<<", "<<-"):
            self.heredocs.append(token)
        self._add(token, "> " if self.state == CLOSED else "")
        if token.plain == "!" and ">" in operator:
            # To zsh, `>! file` writes that file. To bash the word is an argument, so it is read as both.
            start, forced = lexer.at, self._token()
            lexer.at, forced.operator = start, operator
            self._add(forced, "> " if self.state == CLOSED else "")
        self.state = CLOSED if self.state == CLOSED else WORDS
        return True

    def _word(self) -> None:
        token = self._token()
        text = token.plain
        numbers_stream = text.isdigit() or (text.startswith("{") and text.endswith("}") and is_name(text[1:-1]))
        if numbers_stream and self.lexer.peek() != "&" and self._redirection(text):
            return
        if self.state != WORDS and self._reserved(text, token):
            return
        if self.state == CLOSED:
            raise ShellError("a word after the end of a command", token.line)
        self._add(token)
        self.state = WORDS

    def _reserved(self, text: str, token: Token) -> bool:
        lexer = self.lexer
        if text in _OPENERS or text in _CLOSERS:
            if text == "esac" and self.symbols[-1:] == [";"]:
                self.symbols[-1] = ";;"
            elif text == "esac":
                self._emit(";;", START)
            self._end_command()
            self._emit(text, START if text in _OPENERS else CLOSED)
        elif text == "time":
            lexer.skip_blanks()
            # With any option but -p, it is the program of that name.
            return lexer.take("-p ") or lexer.peek() != "-"
        elif text in ("for", "select"):
            self._loop_header()
        elif text == "case":
            self.symbols.append("case")
            self._add(self._token())
            self._emit("in" if self._keyword("in") else "", PATTERN)
        elif text == "function":
            self._add(self._token())
            lexer.skip_blanks()
            lexer.take("()")
            self._emit("()", START)
        elif text == "[[":
            self._condition(token)
        else:
            return text in ("!", "coproc")
        return True

    def _loop_header(self) -> None:
        lexer = self.lexer
        lexer.skip_blanks()
        self.symbols.append("for")
        math = lexer.arithmetic("((")
        self._add(Token([math], lexer.line) if math else self._token())
        if self._keyword("in"):
            self.symbols.append("in")
            self._add(Token([], lexer.line))
            lexer.skip_blanks()
            while lexer.peek() not in (";", "\n"):
                self._add(self._token())
                lexer.skip_blanks()
        lexer.take(";")
        self._emit(";", START)

    def _pattern(self) -> None:
        lexer = self.lexer
        opened = lexer.take("(")
        token = self._token()
        if token.plain == "esac" and not opened:
            self._emit("esac", CLOSED)
            return
        lexer.skip_blanks()
        while lexer.take("|"):
            token.parts += self._token().parts
            lexer.skip_blanks()
        if not lexer.take(")"):
            raise ShellError("a pattern that is never closed", token.line)
        self._add(token)
        self._emit(")", START)

    def _condition(self, token: Token) -> None:
        """`[[ ... ]]` as a command. Its operators run nothing, so only its words are kept."""
        lexer = self.lexer
        while token.plain != "]]":
            self._add(token)
            lexer.skip_blanks()
            while lexer.peek() in ("(", ")", "&", "|", "<", ">", "\n") and lexer.peek(2) not in ("<(", ">("):
                if lexer.peek() == "\n":
                    self._newline()
                else:
                    lexer.at += 1
                if lexer.peek() == "#":
                    raise Unfollowable("a comment inside a condition", lexer.line)
                lexer.skip_blanks()
            token = self._token()
        # Bash takes `then` or `do` straight after `]]`.
        self.state = CLOSED

    def _newline(self) -> None:
        self.lexer.at += 1
        for token in self.heredocs:
            if any(part.kind != "text" for part in token.parts):
                raise Unfollowable("an expansion in a heredoc's delimiter", token.line)
            literal, line = any(part.quoted for part in token.parts), self.lexer.line
            body = self._heredoc_body(token, literal)
            reader = type(self.lexer)(body, line, self.lexer.depth)
            token.parts = [Part("text", body, True)] if literal else reader.expanding_text()
        self.heredocs = []

    def _heredoc_body(self, token: Token, literal: bool) -> str:
        lexer, text = self.lexer, self.lexer.text
        delimiter = "".join(part.text for part in token.parts)
        lines: list[str] = []
        while lexer.at < len(text):
            end = lexer.at - 1
            while True:
                start, end = end + 1, text.find("\n", end + 1)
                end = len(text) if end < 0 else end
                slashes = end - start - len(text[start:end].rstrip("\\"))
                if literal or slashes % 2 == 0 or end == len(text):
                    break
            line = text[lexer.at : end].lstrip("\t" if token.operator == "<<-" else "")
            if (line if literal else line.replace("\\\n", "")) == delimiter:
                lexer.at = min(end + 1, len(text))
                return "".join(lines)
            if self.nested and line.startswith(delimiter) and ")" in line[len(delimiter) :]:
                # Inside a substitution bash also ends a heredoc at `EOF)`.
                lexer.at = end - len(line) + len(delimiter)
                return "".join(lines)
            lines.append(line + "\n")
            lexer.at = end + 1
        raise ShellError("a heredoc that is never closed", token.line)
