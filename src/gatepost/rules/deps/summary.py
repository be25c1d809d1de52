"""What changed among a file's packages, as rows and as a sentence."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from gatepost.model.finding import GAIN, ROUTINE
from gatepost.model.gain import Gain, Kind
from gatepost.model.package import REGISTRY, Package, Power, PowerKind
from gatepost.parsers.versions import allows
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.grading import Grader
from gatepost.rules.deps.near_misses import NamesInUse
from gatepost.rules.deps.origins import shown
from gatepost.rules.deps.steps import Direction, Step, pair_up
from gatepost.text import listing, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.finding import Risk

_SMALLEST_FAMILY = 3
_SHOWN_FIRST = tuple(Direction)
_STEM = re.compile(r"[/_-]")
# Which step stands for a package that has several.
_MOST_TELLING = (Direction.DOWNGRADED, Direction.UPGRADED, Direction.CHANGED, Direction.ADDED, Direction.REMOVED)
_GAIN_OF_POWER = {
    PowerKind.INSTALL_SCRIPT: Kind.INSTALL_SCRIPT,
    PowerKind.COMMAND: Kind.PROGRAM,
    PowerKind.PLUGIN: Kind.PLUGIN,
    PowerKind.AUTOLOADED_FILE: Kind.AUTOMATIC_COMMAND,
    PowerKind.PUBLISHER: Kind.OWNER,
}


class Note:
    """Something to say about a package. Unless it `weighs`, any update may bring it."""

    def __init__(self, kind: Kind, wording: str, *, weighs: bool = True) -> None:
        self.kind = kind
        self.wording = wording
        self.weighs = weighs


class Row:
    """What happened to one package. The name and the versions are safe to print."""

    def __init__(self, name: str, step: Step, is_direct: bool, notes: list[Note], gains: list[Gain]) -> None:
        self.direction = step.direction
        self.name = name
        self.before = _version(step.old)
        self.after = _version(step.new)
        self.is_direct = is_direct
        self.notes = notes
        self.gains = gains
        for note in notes:
            if note.weighs:
                gains.append(Gain(note.kind, name, "{}: " + note.wording))
        self.risk = risk_of(gains)
        # The name for all the packages of a monorepo that make the same step, such as `@babel/*`.
        self.family: str | None = None

    @property
    def phrase(self) -> str:
        has_moved = self.before and self.after and self.before != self.after
        versions = f"{self.before} -> {self.after}" if has_moved else self.before or self.after or ""
        phrase = f"{self.family or self.name} {versions}".strip()
        return f"{phrase} [{listing([note.wording for note in self.notes], 3)}]" if self.notes else phrase

    def to_json(self) -> dict[str, object]:
        return {
            "change": str(self.direction),
            "name": self.name,
            "before": self.before,
            "after": self.after,
            "direct": self.is_direct,
            "notes": [note.wording for note in self.notes] if self.notes else [],
            "risk": self.risk,
            "family": self.family,
        }


class Summary:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        new, earlier = comparison.new, comparison.earlier
        self._now = comparison.now
        self._asked = comparison.project.nearby if comparison.is_lockfile else new.packages
        self._asked = comparison.project.compiled_from() or self._asked
        asked_directly = (package.name for package in self._asked if package.group != "indirect")
        self._direct = new.direct.union(asked_directly, *(old.direct for old in earlier))
        # In a merge, a package that one side had removed already is no news.
        in_all = set(comparison.before).intersection(*(old.names for old in earlier))
        touched = {package.name for package in (*comparison.fresh, *comparison.gone)}
        steps = {name: self._steps(name) for name in sorted(touched & (self._now.keys() | in_all))}
        self._grader = Grader(comparison, self._direct, steps)
        rows = [self._row(name, own) for name, own in steps.items() if own]
        self.rows = sorted(rows, key=lambda row: (_SHOWN_FIRST.index(row.direction), not row.is_direct))
        _name_families(self.rows)

    @property
    def sentence(self) -> str:
        return ", ".join(_clause(list(group)) for _, group in groupby(self.rows, attrgetter("direction")))

    def _steps(self, name: str) -> list[Step]:
        olds, news = self._comparison.before.get(name, []), self._now.get(name, [])
        if len(olds) + len(news) == 1:
            return [Step(olds[0], None) if olds else Step(None, news[0])]
        fresh, gone = _missing_from(olds, news), _missing_from(news, olds)
        is_merge = len(self._comparison.earlier) > 1
        if not fresh and (not gone or (news and is_merge)):
            return []
        # A new release that is locked in two places is not its own earlier entry.
        return pair_up(gone, fresh, _missing_from(fresh, news))

    def _row(self, name: str, steps: list[Step]) -> Row:
        notes = self._notes(name, [step.new for step in steps if step.new])
        gains = self._grader.gains(name, steps)
        telling = steps[0] if len(steps) == 1 else min(steps, key=lambda step: _MOST_TELLING.index(step.direction))
        return Row(shown(name), telling, self._is_direct(name, steps), notes, gains)

    def _is_direct(self, name: str, steps: list[Step]) -> bool:
        """Not a second version, locked for another package while the project keeps the one that it asks for."""
        if name not in self._direct:
            return False
        if not self._comparison.is_lockfile:
            return True
        moved = [package for step in steps for package in (step.old, step.new) if package]
        is_asked_for = self._grader.is_asked_for
        return any(map(is_asked_for, moved)) or not any(map(is_asked_for, self._now.get(name, [])))

    def _notes(self, name: str, fresh: list[Package]) -> list[Note]:
        olds = self._comparison.before.get(name, [])
        powers: set[Power] = set()
        kinds = set()
        for package in fresh:
            powers |= package.powers
            if package.kind != REGISTRY:
                kinds.add(package.kind)
        notes = _power_notes(powers, olds, fresh) if powers else []
        if kinds and not olds:
            weighs = not all(map(self._comparison.is_workspace_member, fresh))
            notes += [Note(Kind.PACKAGE_SOURCE, f"from {kind}", weighs=weighs) for kind in sorted(kinds)]
        if not olds and self._comparison.earlier:
            if like := self._names_in_use.near(name):
                notes.append(Note(Kind.NEAR_MISS, f"a near-miss of {shown(like)}"))
            if not notes and self._is_orphan(name):
                notes.append(Note(Kind.ORPHAN, "nothing depends on it"))
        if fresh and fresh[0].kind == REGISTRY and self._is_out_of_range(name):
            notes.append(Note(Kind.OUT_OF_RANGE, "outside the manifest's range"))
        return notes

    def _is_orphan(self, name: str) -> bool:
        new = self._comparison.new
        if new.required is None or not (self._asked or new.direct):
            return False
        return name not in new.required and name not in self._direct

    def _is_out_of_range(self, name: str) -> bool:
        ranges = self._comparison.project.ranges.get(name) if self._comparison.is_lockfile else None
        if not ranges:
            return False
        return not any(allows(wanted, package.version) for wanted in ranges for package in self._now[name])

    @cached_property
    def _names_in_use(self) -> NamesInUse:
        return NamesInUse(self._comparison.earlier_names)


def _power_notes(powers: set[Power], olds: list[Package], fresh: list[Package]) -> list[Note]:
    verb = "gained" if olds else "has"
    # A new release may bring a command, which runs only when it is called. An old one may not.
    is_old_release = any(old.version == new.version for old in olds for new in fresh)
    return [
        Note(
            _GAIN_OF_POWER[kind],
            f"{verb} {short(kind + subject)}",
            weighs=kind is not PowerKind.COMMAND or is_old_release,
        )
        for kind, subject in sorted(powers.difference(*(old.powers for old in olds)))
    ]


def risk_of(gains: list[Gain]) -> Risk:
    for gain in gains:
        if gain.kind is not Kind.VERSION:
            return GAIN
    return ROUTINE


def _name_families(rows: list[Row]) -> None:
    groups: dict[tuple[str | None, ...], list[Row]] = {}
    for row in rows:
        if row.risk == ROUTINE and not row.notes:
            stem = _STEM.split(row.name.lstrip("@"), 1)[0]
            groups.setdefault((stem, row.direction, row.before, row.after), []).append(row)
    for (stem, *_), group in groups.items():
        if len(group) >= _SMALLEST_FAMILY:
            prefix = _shared_start([row.name for row in group]) or stem
            for row in group:
                row.family = f"{prefix}* ({len(group)} packages)"


def _shared_start(names: list[str]) -> str:
    start, last = min(names), max(names)
    while not last.startswith(start):
        start = start[:-1]
    return start


def _clause(rows: list[Row]) -> str:
    """For rows of one direction. A row with something to weigh is never the one that is left out."""
    direction = rows[0].direction
    direct = sum(row.is_direct for row in rows) if direction is Direction.ADDED else 0
    listed = sorted({row.phrase: row for row in rows}.values(), key=lambda row: (row.risk == ROUTINE, not row.notes))
    limit = min(max(3, sum(bool(row.notes) for row in rows) + min(direct, 5)), 12)
    listed[:limit] = sorted(listed[:limit], key=lambda row: not row.is_direct)
    names = listing([row.phrase for row in listed], limit)
    return f"{len(rows)} {direction} ({direct} direct: {names})" if direct else f"{len(rows)} {direction} ({names})"


def _missing_from(others: list[Package], packages: list[Package]) -> list[Package]:
    known = {package.identity for package in others}
    return list({p.identity: p for p in packages if p.identity not in known}.values())


def _version(package: Package | None) -> str | None:
    return shown(package.version or package.commit[:10]) if package else None
