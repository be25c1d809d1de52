"""Follow a script along every way that it may go, and collect the simple commands."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, UNKNOWN, Command, Word, is_known, make_word
from gatepost.parsers.shell.lexer import Lexer
from gatepost.parsers.shell.runner import MAX_COMMANDS, Runner
from gatepost.parsers.shell.scope import Scope, merge, widen
from gatepost.parsers.shell.syntax import Node, ShellError, Unfollowable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from gatepost.parsers.shell.wrappers import Inner, WrapsOf

MAX_SCRIPT_CHARACTERS = 1024 * 1024
_MAX_INNER_COMMANDS = 200
_UNQUOTE = str.maketrans({**dict.fromkeys("\"'{}"), **dict.fromkeys(";&|()`<", "\n")})
_LOOPS = ("for_statement", "while_statement")
_CLAUSES = ("elif_clause", "else_clause")


class Script:
    """With `error`, there may be more commands than these. If it `is_rough`, some of their words were given up."""

    def __init__(self, commands: list[Command], error: ShellError | None, *, is_rough: bool = False) -> None:
        self.commands = commands
        self.error = error
        self.is_rough = is_rough


def parse_script(
    text: str,
    folder: str,
    variables: Mapping[str, str] | None = None,
    *,
    wraps: WrapsOf,
    root: str = "",
    first_line: int = 1,
    max_commands: int = MAX_COMMANDS,
    exact_commands: int = MAX_COMMANDS,
) -> Script:
    """`variables` are those whose values are known, such as HOME. `root` is the top of the work tree.

    `wraps` tells which programs run other commands. After `exact_commands`, a part that is met again is followed
    once for all the ways that lead to it: what differs between them is unknown, and a loop gets one round.
    """
    known = {name: (Word(value),) for name, value in {**(variables or {}), "PWD": folder}.items()}
    walker = _Walker(root or folder, known, max_commands, wraps)
    walker.exact_commands = exact_commands
    try:
        if len(text) > MAX_SCRIPT_CHARACTERS:
            raise Unfollowable("more than 1 MiB of text", first_line)
        if UNKNOWN in text or SOME_NAME in text:
            raise Unfollowable("control characters", first_line)
        for reading in _readings(text.removeprefix("\ufeff")):
            walker.walk(walker.parse(reading, first_line), [Scope(folder, known)], None)
        walker.walk_unused_functions()
    except ShellError as error:
        return Script(walker.commands, error)
    except RecursionError:
        return Script(walker.commands, Unfollowable("nesting that is too deep", first_line))
    return Script(walker.commands, None, is_rough=walker.was_brief)


def parse_inner(wrapper: Command, inner: Inner, variables: Mapping[str, str], *, wraps: WrapsOf, root: str) -> Script:
    """What a command would run, if these words of its own are a command."""
    known = {name: (Word(value),) for name, value in {**variables, "PWD": wrapper.folder}.items()}
    walker = _Walker(root, known, _MAX_INNER_COMMANDS, wraps)
    try:
        walker.run_inner(wrapper, inner, Scope(wrapper.folder, known))
    except ShellError as error:
        return Script(walker.commands, error)
    except RecursionError:
        return Script(walker.commands, Unfollowable("nesting that is too deep", wrapper.line))
    return Script(walker.commands, None)


def parse_fragment(text: str, folder: str = "/", *, wraps: WrapsOf) -> list[Command]:
    """The commands in text that need not be a whole script, such as one line of a script or of a Makefile.

    Text that cannot be read as it stands is read line by line, and such a line piece by piece without its quotes.
    """
    text = text.replace(UNKNOWN, " ").replace(SOME_NAME, " ").replace("\r\n", "\n")
    known = {"PWD": (Word(folder),), "HOME": (Word("/home/user"),)}
    walker = _Walker(folder, known, MAX_COMMANDS, wraps)
    try:
        walker.walk(Lexer(text).fragment(), [Scope(folder, known)], None)
    except (ShellError, RecursionError):
        if "\n" in text:
            pieces = text.replace("\\\n", " ").split("\n")
        else:
            pieces = [piece.rstrip("> \\") for piece in text.translate(_UNQUOTE).split("\n")]
        if pieces != [text]:
            found = (parse_fragment(piece, folder, wraps=wraps) for piece in dict.fromkeys(pieces))
            return [*walker.commands, *(command for commands in found for command in commands)]
    return walker.commands


def is_unfinished(text: str) -> bool:
    """Whether more lines are needed for it to parse."""
    if text.endswith("\\"):
        return True
    try:
        Lexer(text).commands()
    except (ShellError, RecursionError):
        return True
    return False


def _readings(text: str) -> list[str]:
    if "\r" not in text:
        return [text]
    clean = text.replace("\r\n", "\n")
    if "\r" in clean or text.count("\r\n") != text.count("\n"):
        # A terminal takes a stray CR for the end of a line, and bash takes it for a letter.
        return [clean.replace("\r", "\n"), text]
    if "\\\n" not in clean:
        return [clean]
    # To bash a backslash before CRLF joins nothing, and the next line is a command unless it starts with an option.
    lines = clean.split("\\\n")
    as_run = "".join(("\\\n" if line.lstrip()[:1] in "-&|" else " \n") + line for line in lines[1:])
    return list(dict.fromkeys([clean, lines[0] + as_run]))


def _first_line(node: Node) -> int:
    return node.tokens[0].line if node.tokens else _first_line(node.children[0]) if node.children else 1


def _spawns_without_end(loop: Node) -> bool:
    """As in `while true; do work & done`."""
    *conditions, body = loop.children
    if not body.children or not all(child.background for child in body.children):
        return False
    if loop.kind == "for_statement":
        header = "".join(part.text for math in loop.tokens[0].parts for part in math.inner)
        return ";;" in header.replace(" ", "")
    words = [token.plain.rpartition("/")[2] for condition in conditions for token in condition.tokens]
    # `until false` is as endless as `while true`.
    return [word for word in words if word not in ("[", "[[", "]")] in (["true"], [":"], ["false"], ["1"])


class _Walker(Runner):
    exact_commands = MAX_COMMANDS
    was_brief = False

    def walk(self, node: Node, scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        first = len(self.commands)
        if len(scopes) > 1 and self._is_followed_briefly(node):
            scopes = [widen(scopes)]
        self.background_jobs += node.background
        if node.kind == "command":
            after = merge(result for scope in scopes for result in self.simple_command(node, scope, stdin))
        elif node.redirects:
            after = merge(result for scope in scopes for result in self._redirected(node, scope, stdin))
        else:
            after = self._compound(node, scopes, stdin)
        self.background_jobs -= node.background
        node.was_followed = True
        if node.background or node.kind in _LOOPS:
            until = MAX_COMMANDS if node.background else len(self.commands)
            for command in self.commands[first:]:
                command.overtaken_until = max(command.overtaken_until, until)
        return scopes if node.background else after

    def _is_followed_briefly(self, node: Node) -> bool:
        is_brief = node.was_followed and len(self.commands) > self.exact_commands
        self.was_brief |= is_brief
        return is_brief

    def _redirected(self, node: Node, scope: Scope, stdin: Word | None) -> list[Scope]:
        expander = self.expander(scope, stdin, node.redirects[0].line)
        holder = Command([], expander.line, scope.folder, {}, stdin)
        self.redirect(holder, node.redirects, expander)
        mark = len(self.printed)
        after = self._compound(node, [scope], holder.stdin)
        self.record(holder)
        self.deliver(holder, mark)
        return after

    def _compound(self, node: Node, scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        kind = node.kind
        if kind == "chain":
            return self._chain(node, scopes, stdin)
        if kind == "function_definition":
            return self.define(node, scopes)
        if kind in _LOOPS:
            mark = len(self.left_early)
            after = self._loop(node, scopes, stdin, mark)
            return merge(after + self.left_early[mark:])
        for scope in scopes:
            self.expand_alone(node.tokens, scope, stdin)
        if kind == "if_statement":
            return self._conditional(node, scopes, stdin)
        if kind == "case_statement":
            after = scopes
            for item in node.children:
                # `;&` goes on from the item before.
                after = merge(after + self.walk(item, after, stdin))
            return after
        after = self._sequence(node.children, scopes, stdin)
        return scopes if kind == "subshell" else after

    def _sequence(self, nodes: list[Node], scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        ends = False
        for node in nodes:
            after = self.walk(node, scopes, stdin)
            # What follows `exit` is judged all the same.
            scopes, ends = after or scopes, not after
        return [] if ends else scopes

    def _conditional(self, node: Node, scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        after: list[Scope] = []
        clauses = [child for child in node.children if child.kind in _CLAUSES]
        for clause in (node, *clauses):
            body = [child for child in clause.children if child.kind not in _CLAUSES]
            tested = self._sequence(body[: clause.conditions], scopes, stdin) or scopes
            after += self._sequence(body[clause.conditions :], tested, stdin)
            scopes = [] if clause.kind == "else_clause" else merge(scopes + tested)
        return merge(after + scopes)

    def _loop(self, node: Node, scopes: list[Scope], stdin: Word | None, mark: int) -> list[Scope]:
        def once(entering: list[Scope]) -> list[Scope]:
            return merge((self._sequence(node.children, entering, stdin) or entering) + self.left_early[mark:])

        if _spawns_without_end(node):
            raise Unfollowable("a loop that starts background jobs without end", _first_line(node))
        name = node.tokens[0].plain if node.tokens else ""
        is_brief = self._is_followed_briefly(node)
        after: list[Scope] = []
        for scope in scopes:
            values = self.expand_alone(node.tokens[1:] if name else node.tokens, scope, stdin)
            if is_brief and len(values) > 1:
                values = [make_word(UNKNOWN, (source for value in values for source in value.sources))]
            current = [scope]
            if name:
                values = values or list(scope.variables.get("@") or [Word(UNKNOWN)])
                if not is_known(values[0]):
                    # The list may be empty.
                    after += current
                for value in values:
                    current = once([each.set({name: (value,)}) for each in current])
                after += current
        if name:
            return after
        # A second round sees what the first one set. A third stands for all the rest: what still changes is unknown.
        seen, entering = scopes, scopes
        for number in range(1 if is_brief else 3):
            leaving = once([widen(seen)] if number == 2 else entering)
            entering = [scope for scope in leaving if not any(map(scope.same_as, seen))]
            seen = merge(seen + entering)
            if not entering:
                break
        return seen

    def _chain(self, node: Node, scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        pipelines: list[list[Node]] = []
        for child in node.children:
            if child.joint == "|":
                pipelines[-1].append(child)
            else:
                pipelines.append([child])
        skipped: list[Scope] = []
        passed, before, certain = scopes, scopes, True
        for stages in pipelines:
            if stages[0].joint == "||":
                failed = merge(before + skipped + passed)
                passed, skipped = merge(passed + self._pipeline(stages, failed, stdin)), []
            else:
                skipped = skipped if certain else merge(skipped + passed)
                before = passed or before
                passed = self._pipeline(stages, before, stdin)
            certain = bool(stages[0].tokens) and stages[0].tokens[0].plain in ("cd", "mkdir")
        return merge(passed + skipped)

    def _pipeline(self, stages: list[Node], scopes: list[Scope], stdin: Word | None) -> list[Scope]:
        if len(stages) == 1:
            return self.walk(stages[0], scopes, stdin)
        for scope in scopes:
            text = stdin
            for stage in stages[:-1]:
                mark = len(self.printed)
                self.walk(stage, [scope], text)
                text = self.take_printed(mark)
            self.walk(stages[-1], [scope], text)
        return scopes
