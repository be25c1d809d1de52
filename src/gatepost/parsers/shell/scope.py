"""A shell's variables and folder as a script runs, and the builtins that change them."""

from __future__ import annotations

from gatepost.model.command import UNKNOWN, Command, Word, is_known, make_word, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.outputs import printf
from gatepost.parsers.shell.syntax import Part, Unfollowable, is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    # A variable's value, or an array's.
    Values = tuple[Word, ...]

MAX_SCOPES = 6
# Among the variables once `set -a` has been seen.
EXPORTS_ALL = "allexport[]"
DECLARATIONS = frozenset({"export", "declare", "typeset", "local", "readonly"})
_MOVES = ("cd", "pushd", "popd")
_READS = ("read", "mapfile", "readarray", "getopts")
# All that change the variables or the folder.
BUILTINS = frozenset({*_MOVES, *DECLARATIONS, *_READS, "unset", "printf", "shift", "set"})
_STACK = "folders[]"


class Scope:
    """One way that a run may have gone. It is never changed, so branches can share it."""

    def __init__(self, folder: str, variables: Mapping[str, Values], exported: frozenset[str] = frozenset()) -> None:
        self.folder = folder
        # Also `@` for the arguments, and `name()` for the number of a function's definition.
        self.variables = variables
        self.exported = exported

    def set(self, variables: Mapping[str, Values], exported: Iterable[str] = ()) -> Scope:
        if EXPORTS_ALL in self.variables:
            exported = [*exported, *filter(str.isidentifier, variables)]
        return Scope(self.folder, {**self.variables, **variables}, self.exported.union(exported))

    def move(self, folder: str) -> Scope:
        moved = {"PWD": (Word(folder),), "OLDPWD": (Word(self.folder),)}
        return Scope(folder, {**self.variables, **moved}, self.exported)

    def environment(self) -> dict[str, Word]:
        return {name: values[0] for name in self.exported if (values := self.variables.get(name))}

    def same_as(self, other: Scope) -> bool:
        return self is other or (
            (self.folder, self.exported, self.variables) == (other.folder, other.exported, other.variables)
            and all(
                bool(mine.sources) == bool(theirs.sources)
                for name, values in self.variables.items()
                for mine, theirs in zip(values, other.variables[name], strict=True)
            )
        )


def merge(scopes: Iterable[Scope]) -> list[Scope]:
    """The distinct ones. Too many become one, in which whatever differs is unknown."""
    distinct: list[Scope] = []
    for scope in scopes:
        if not any(map(scope.same_as, distinct)):
            distinct.append(scope)
        if len(distinct) > MAX_SCOPES:
            distinct = [widen(distinct)]
    return distinct


def widen(scopes: list[Scope]) -> Scope:
    variables = {}
    for name in {name for scope in scopes for name in scope.variables}:
        seen = [scope.variables.get(name, ()) for scope in scopes]
        sources = [source for values in seen for value in values for source in value.sources]
        variables[name] = seen[0] if len(set(seen)) == 1 and not sources else (make_word(UNKNOWN, sources[-50:]),)
    folder = scopes[0].folder if len({scope.folder for scope in scopes}) == 1 else UNKNOWN
    return Scope(folder, variables, frozenset().union(*(scope.exported for scope in scopes)))


def split_assignment(parts: list[Part]) -> tuple[str, list[Part]] | None:
    """`NAME`, `NAME+` or `NAME[`, and the parts of the value. After `NAME[` the first is the subscript."""
    head = parts[0].text if parts and parts[0].kind == "text" and not parts[0].quoted else ""
    if "=" not in head and "[" not in head:
        return None
    name, equals, value = head.partition("=")
    if equals and is_name(name.removesuffix("+")):
        return name, [Part("text", value), *parts[1:]]
    name, bracket, _ = head.partition("[")
    if bracket and is_name(name):
        for index, part in enumerate(parts):
            if part.kind == "text" and not part.quoted and (end := part.text.replace("]+=", "]]=").find("]=")) >= 0:
                subscript = Part("math", inner=[*parts[:index], Part("text", part.text[:end])])
                return name + "[", [subscript, Part("text", part.text[end + 2 :]), *parts[index + 1 :]]
    return None


def after_builtin(command: Command, scope: Scope) -> Scope:
    name, arguments = command.words[0], command.arguments
    if name not in BUILTINS:
        return scope
    if name in _MOVES:
        return _change_folder(command, scope)
    if name in DECLARATIONS:
        return _declare(command, scope)
    if name == "unset":
        names = Options(arguments).operands
        functions = {f"{word}()": () for word in names if f"{word}()" in scope.variables}
        return scope.set(functions if "-f" in arguments else functions | dict.fromkeys(names, ()))
    if name in _READS:
        return _read(command, scope)
    if name == "printf" and len(arguments) > 2 and arguments[0] == "-v":
        sources = (source for word in arguments for source in word.sources)
        command.assignments[arguments[1]] = make_word(printf(arguments[2:]), sources)
        return scope.set({arguments[1]: (command.assignments[arguments[1]],)})
    if name == "shift" and "@" in scope.variables:
        return scope.set({"@": (Word(UNKNOWN),) if arguments else scope.variables["@"][1:]})
    if name == "set":
        return _set(arguments, scope)
    return scope


def _set(arguments: list[Word], scope: Scope) -> Scope:
    options = Options(arguments, "-o", in_order=True)
    if options.has("-a") or "allexport" in options.values("-o"):
        scope = scope.set({EXPORTS_ALL: ()})
    if options.operands and not arguments[0].startswith("+"):
        return scope.set({"@": tuple(options.operands)})
    return scope


def _change_folder(command: Command, scope: Scope) -> Scope:
    stack = scope.variables.get(_STACK, ())
    if command.name == "popd":
        return scope.move(stack[-1] if stack else scope.folder).set({_STACK: stack[:-1]})
    operands = Options(command.arguments).operands
    target: str = operands[0] if operands else ""
    if not operands or target == "-":
        target = (scope.variables.get("OLDPWD" if operands else "HOME") or (UNKNOWN,))[0]
    elif any(scope.variables.get("CDPATH", ())) and not target.startswith(("/", ".")):
        target = UNKNOWN
    moved = scope.move(resolve_path(scope.folder, target))
    return moved.set({_STACK: (*stack, Word(scope.folder))}) if command.name == "pushd" else moved


def _declare(command: Command, scope: Scope) -> Scope:
    options = Options(command.arguments)
    if command.name != "export" and options.has("-n"):
        raise Unfollowable("a name reference, which hides what is assigned", command.line)
    names = []
    for word in options.operands:
        name, equals, value = word.partition("=")
        names.append(name.rstrip("+"))
        if equals:
            before = "".join(scope.variables.get(names[-1], (UNKNOWN,))) if name.endswith("+") else ""
            command.assignments[names[-1]] = make_word(before + value, word.sources, copied=word.copied)
        elif scope.variables.get(name):
            command.assignments[name] = scope.variables[name][0]
    exports = command.name == "export" or options.has("-x")
    return scope.set({name: (value,) for name, value in command.assignments.items()}, names if exports else ())


def _read(command: Command, scope: Scope) -> Scope:
    options = Options(
        command.arguments, "-d -n -N -p -t -u -i -s" if command.name != "read" else "-d -n -N -p -t -u -i"
    )
    names = [*options.operands] or [Word("REPLY" if command.name == "read" else "MAPFILE")]
    text = Word(UNKNOWN) if command.stdin is None else command.stdin
    lines = set(text.splitlines())
    whole_line = command.name == "read" and len(names) == len(lines) == 1 and not options.has("-a -n -N -u -d")
    value = make_word(lines.pop().strip() if whole_line else UNKNOWN, text.sources, glob=text.glob)
    command.assignments.update(dict.fromkeys(filter(is_known, names), value))
    return scope.set(dict.fromkeys(command.assignments, (value,)))
