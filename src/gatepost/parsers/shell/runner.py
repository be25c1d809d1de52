"""Work out what one simple command would run, and what it would leave behind. Nothing is ever run."""

from __future__ import annotations

from gatepost.model.command import UNKNOWN, Command, Redirect, Word, make_word, resolve_path
from gatepost.parsers.shell.expansion import Expander
from gatepost.parsers.shell.lexer import Lexer
from gatepost.parsers.shell.outputs import output_of
from gatepost.parsers.shell.scope import DECLARATIONS, Scope, after_builtin, merge, split_assignment
from gatepost.parsers.shell.syntax import MAX_DEPTH, Node, Part, ShellError, Token, Unfollowable
from gatepost.parsers.shell.wrappers import Inner, join_words, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from gatepost.parsers.shell.scope import Values
    from gatepost.parsers.shell.wrappers import WrapsOf

MAX_COMMANDS = 20_000
# Characters of all words, however they came about.
MAX_EXPANDED = 16 * 1024 * 1024
MAX_VARIABLES = 1000
PIPE_FOLDER = "/dev/fd/"
# They evaluate array subscripts in their arguments, quoted or not.
_EVALUATORS = frozenset({"let", "[[", "[", "test", "read", "unset", "printf", *DECLARATIONS})


class Runner:
    """`script` completes it with the compound commands."""

    def __init__(self, root: str, inherited: Mapping[str, Values], max_commands: int, wraps_of: WrapsOf) -> None:
        self._wraps_of = wraps_of
        self.root = root
        self._max_commands = max_commands
        self.inherited = inherited
        self.commands: list[Command] = []
        # Standard output, until a pipe, a substitution or a file takes it.
        self.printed: list[Word] = []
        # Where `break`, `continue` or `return` was reached.
        self.left_early: list[Scope] = []
        # What the script wrote to files and to process substitutions.
        self._files: dict[str, Word] = {}
        self._functions: list[tuple[Node, Scope]] = []
        self._called: set[Node] = set()
        self._calling: list[Node] = []
        self._depth = 0
        # How many `&` the command being walked lies under.
        self.background_jobs = 0
        self._expanded = 0
        # Inside a wrapper's shell text: that wrapper.
        self._wrapper: Command | None = None

    def walk(self, node: Node, scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        raise NotImplementedError

    def parse(self, text: str, line: int) -> Node:
        try:
            return Lexer(text, line).commands()
        except ShellError as not_bash:
            from gatepost.parsers.shell.zsh import ZshLexer

            try:
                return ZshLexer(text, line).commands()
            except ShellError:
                raise not_bash from None

    def expander(self, scope: Scope, stdin: Word | None, line: int) -> Expander:
        return Expander(scope.variables, lambda part: self._substitute(part, scope, stdin, line), line)

    def expand_alone(self, tokens: Sequence[Token], scope: Scope, stdin: Word | None) -> list[Word]:
        """The words of `for` and `case`, which belong to no command."""
        if not tokens:
            return []
        expander = self.expander(scope, stdin, tokens[0].line)
        words = [word for token in tokens for word in expander.fields(token.parts)]
        holder = Command([], expander.line, scope.folder, {})
        holder.variables = expander.outside
        self.record(holder)
        return words

    def simple_command(self, node: Node, scope: Scope, stdin: Word | None) -> list[Scope]:
        expander = self.expander(scope, stdin, node.tokens[0].line)
        assigned: dict[str, Values] = {}
        arrays: dict[str, Values] = {}
        words: list[Word] = []
        named = False
        for token in node.tokens:
            if token.operator:
                continue
            assignment = split_assignment(token.parts)
            if assignment and not named:
                if len(scope.variables) + len(assigned) > MAX_VARIABLES:
                    raise Unfollowable("more than 1,000 variables", token.line)
                expander.known = {**scope.variables, **assigned}
                assigned.update(self._assign(*assignment, expander))
                expander.known = scope.variables
            elif not (assignment and words and words[0] in DECLARATIONS):
                named = True
                words += expander.noted_fields(token.parts)
            elif any(part.kind == "array" for part in token.parts):
                arrays.update(self._assign(*assignment, expander))
                words.append(Word(assignment[0].rstrip("+[")))
            else:
                words.append(expander.joined(token.parts))
        own = {name: values[0] if len(values) == 1 else join_words(values) for name, values in assigned.items()}
        command = Command(words, expander.line, scope.folder, scope.environment() | own, stdin, self._wrapper)
        command.assignments, command.variables = own, expander.outside
        self._expanded += expander.work + len(scope.variables) // 4
        self.redirect(command, [token for token in node.tokens if token.operator] + node.redirects, expander)
        mark = len(self.printed)
        after = self._run(command, scope.set(expander.defaults) if expander.defaults else scope, functions=True)
        self.deliver(command, mark)
        lasting = arrays if words else assigned
        return [each.set(lasting) for each in after] if lasting else after

    def redirect(self, command: Command, tokens: Iterable[Token], expander: Expander) -> None:
        command.variables = expander.outside
        for token in tokens:
            is_text = token.operator.startswith("<<")
            for target in [expander.joined(token.parts)] if is_text else expander.fields(token.parts):
                command.redirects.append(Redirect("<<" if is_text else token.operator, target, token.descriptor))
                if token.operator.startswith("<") and token.descriptor in ("", "0"):
                    command.stdin = target if is_text else self._files.get(resolve_path(command.folder, target))

    def record(self, command: Command) -> None:
        self.commands.append(command)
        texts = (*command.words, *command.assignments.values(), *(each.target for each in command.redirects))
        self._expanded += sum(map(len, texts)) + 20 * (len(texts) + len(command.environment))
        # Each of its paths is resolved from the folder.
        self._expanded += 2 * len(texts) * command.folder.count("/")
        if len(self.commands) > self._max_commands or self._expanded > MAX_EXPANDED:
            raise Unfollowable("more commands than can be followed", command.line)

    def take_printed(self, mark: int, separator: str = "") -> Word:
        pieces = [piece for piece in self.printed[mark:] if piece or piece.sources]
        del self.printed[mark:]
        self._expanded += sum(map(len, pieces))
        sources = (source for piece in pieces for source in piece.sources)
        texts = dict.fromkeys(pieces) if separator else pieces
        return make_word(separator.join(texts), sources, glob=any(piece.glob for piece in pieces))

    def deliver(self, command: Command, mark: int) -> None:
        """Send what was printed since `mark` to the files that the command names."""
        targets = [
            (each.target, each.operator.endswith(">>"))
            for each in command.redirects
            if ">" in each.operator and each.names_file and each.descriptor in ("", "1")
        ]
        copies = [(word, "-a" in command.words) for word in command.arguments] if command.name == "tee" else []
        if not targets and not copies:
            return
        text = self.take_printed(mark)
        if not targets:
            self.printed.append(text)
        for target, appends in targets + copies:
            path = resolve_path(command.folder, target)
            # Kept beside what it held: the write may lie on a branch that is not taken.
            earlier = self._files.get(path, Word(""))
            if path != "/dev/null" and text not in earlier:
                self._files[path] = make_word(
                    earlier + ("" if appends else "\n") + text, earlier.sources + text.sources
                )
                self._expanded += len(earlier) // 20

    def define(self, node: Node, scopes: list[Scope]) -> list[Scope]:
        self._functions.append((node.children[0], scopes[0]))
        number = (Word(str(len(self._functions) - 1)),)
        return [scope.set({node.tokens[0].plain + "()": number}) for scope in scopes]

    def walk_unused_functions(self) -> None:
        """A later command in the same shell may call them."""
        for body, scope in self._functions:
            if body not in self._called:
                self._call(body, scope.set({"@": (Word(UNKNOWN),)}), None)

    def _assign(self, name: str, parts: list[Part], expander: Expander) -> dict[str, Values]:
        bare = name.rstrip("+[")
        before = expander.known.get(bare, ())
        if any(part.kind == "array" for part in parts):
            return {bare: (*(before if name != bare else ()), *expander.fields(parts[1:]))}
        if name.endswith("["):
            expander.joined(parts[:1])
            return {bare: (make_word(UNKNOWN, (value := expander.joined(parts[1:])).sources), *before, value)}
        return {bare: (expander.joined([Part("variable", bare, True), *parts] if name != bare else parts),)}

    def _substitute(self, part: Part, scope: Scope, stdin: Word | None, line: int) -> Word:
        if part.tree is None:
            self._evaluate_subscripts([part.text], scope, line)
            return Word(UNKNOWN)
        mark, first = len(self.printed), len(self.commands)
        self.walk(part.tree, [scope], make_word(UNKNOWN) if part.kind == ">(" else stdin)
        if part.kind == "$(":
            # `$(<file)` prints though it has no command. Of several outputs, any one may be the whole.
            readers = [c for c in self.commands[first:] if not c.words and c.redirects and not self.printed[mark:]]
            if readers:
                self.printed.append(make_word(UNKNOWN, readers))
            text = self.take_printed(mark, f"\n{UNKNOWN}\n")
            return make_word(text.rstrip("\n"), text.sources, glob=text.glob)
        path = f"{PIPE_FOLDER}{len(self._files) + 63}"
        self._files[path] = self.take_printed(mark)
        return make_word(path, self._files[path].sources)

    def _evaluate_subscripts(self, texts: Sequence[str], scope: Scope, line: int) -> None:
        """Arithmetic runs the command in `a[$(...)]`, even when that comes out of a variable."""
        values = [value for group in scope.variables.values() for value in group]
        self._expanded += len(values)
        for text in (*texts, *values):
            name, bracket, subscript = text.partition("[")
            if bracket and name[-1:].replace("_", "a").isalnum() and ("$(" in subscript or "`" in subscript):
                inert = Scope(scope.folder, self.inherited)
                self.expander(inert, None, line).joined(Lexer(subscript, line).expanding_text())

    def _run(self, command: Command, scope: Scope, *, functions: bool = False) -> list[Scope]:
        self.record(command)
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unfollowable("nesting that is too deep", command.line)
        after = self._effect(command, scope, functions)
        self._depth -= 1
        return after

    def _effect(self, command: Command, scope: Scope, functions: bool) -> list[Scope]:
        name, arguments = command.words[0] if command.words else "", command.arguments
        number = "".join(scope.variables.get(name + "()", ())) if functions else ""
        if number.isdigit():
            return self._call_function(command, self._functions[int(number)][0], scope)
        if name in ("break", "continue", "return"):
            self.left_early.append(scope)
        if name in ("exit", "break", "continue", "return"):
            return []
        if name in _EVALUATORS and (name != "printf" or "-v" in arguments):
            self._evaluate_subscripts(arguments, scope, command.line)
        if name == "eval":
            command.code, command.transparent, command.own_arguments = join_words(arguments), True, []
            return self._nested(command, command.code, _with_prefix(scope, command))
        return self._run_program(command, scope)

    def _call_function(self, command: Command, body: Node, scope: Scope) -> list[Scope]:
        command.transparent, command.own_arguments = True, []
        if body in self._calling and command.stdin is not None:
            raise Unfollowable("a function that pipes into itself without end", command.line)
        if body in self._calling and self.background_jobs:
            raise Unfollowable("a function that starts itself in the background without end", command.line)
        after = self._call(body, _with_prefix(scope, command).set({"@": tuple(command.arguments)}), command.stdin)
        # Local variables go back to what they were.
        return merge(each.set({"@": scope.variables.get("@", (Word(UNKNOWN),))}) for each in after) + [
            each.set(scope.variables) for each in after
        ]

    def _run_program(self, command: Command, scope: Scope) -> list[Scope]:
        name, arguments = command.words[0] if command.words else "", command.arguments
        changed = after_builtin(command, scope) if name else scope
        inners = unwrap(command, self._wraps_of)
        path = resolve_path(command.folder, command.script or name) if command.script or "/" in name else ""
        if (written := self._files.get(path)) is not None and _is_shell(written, command):
            command.code, command.transparent = written, True
            inners.append(Inner(arguments[1:] if command.script else arguments, written))
        for inner in inners:
            if name in ("source", ".") and inner.code is not None:
                return self._nested(command, inner.code, _with_prefix(scope, command))
            result = self.run_inner(command, inner, scope)
            if name in ("command", "builtin"):
                return result
        if name and not command.transparent:
            self.printed.append(output_of(command, self.root))
        return [changed]

    def run_inner(self, wrapper: Command, inner: Inner, scope: Scope) -> list[Scope]:
        folder = resolve_path(wrapper.folder, inner.folder)
        environment = {**wrapper.environment, **inner.environment}
        if inner.code is None:
            stdin = None if wrapper.name in ("xargs", "parallel") else wrapper.stdin
            return self._run(Command(inner.words, wrapper.line, folder, environment, stdin, wrapper), scope)
        variables = {name: scope.variables.get(name, values) for name, values in self.inherited.items()}
        variables |= {name: (value,) for name, value in environment.items()}
        child = Scope(folder, variables | {"@": tuple(inner.words)}, frozenset(environment)).move(folder)
        return self._nested(wrapper, inner.code, child)

    def _nested(self, wrapper: Command, code: Word, scope: Scope) -> list[Scope]:
        outer, self._wrapper, first = self._wrapper, wrapper, len(self.commands)
        self._expanded += 4 * len(code)
        try:
            after = self.walk(self.parse(code, wrapper.line), [scope], None if code is wrapper.stdin else wrapper.stdin)
        except ShellError as error:
            error.line = wrapper.line
            raise
        self._wrapper = outer
        # A heredoc starts on the next line. Other text has no lines of its own in the script.
        is_heredoc = code.endswith("\n") and any(each.target is code for each in wrapper.redirects)
        for command in self.commands[first:]:
            command.line = command.line + 1 if is_heredoc else wrapper.line
        return after or [scope]

    def _call(self, body: Node, scope: Scope, stdin: Word | None) -> list[Scope]:
        if self._calling.count(body) > 1:
            return [scope]
        self._called.add(body)
        self._calling.append(body)
        mark = len(self.left_early)
        after = self.walk(body, [scope], stdin) + self.left_early[mark:]
        del self.left_early[mark:]
        self._calling.pop()
        return merge(after)


def _with_prefix(scope: Scope, command: Command) -> Scope:
    """As the code of `NAME=value function`, `eval` or `source` finds it."""
    return scope.set({name: (value,) for name, value in command.assignments.items()}, command.assignments)


def _is_shell(text: Word, command: Command) -> bool:
    first = text.lstrip().partition("\n")[0]
    return bool(command.script) or not first.startswith("#!") or any(word.endswith("sh") for word in first.split())
