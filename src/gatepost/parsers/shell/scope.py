"""What a script has set by the time that it reaches a command."""

from __future__ import annotations

from gatepost.model.command import UNKNOWN, Word, make_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    # A variable's value, or an array's.
    Values = tuple[Word, ...]

MAX_SCOPES = 6
# Among the variables once `set -a` has been seen.
EXPORTS_ALL = "allexport[]"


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
