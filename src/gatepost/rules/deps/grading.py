"""What each step in a file's packages gains. A step that gains no more than a newer version is routine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from gatepost.model.gain import Gain, Kind
from gatepost.model.package import PATH, REGISTRY, Package
from gatepost.parsers.ranges import read_range
from gatepost.parsers.versions import allows, version_key
from gatepost.rules.deps.comparison import Comparison, by_name
from gatepost.rules.deps.origins import shown
from gatepost.rules.deps.steps import HELD_BACK, Direction, Step, doubts, latest, suppliers

# A kind, and its words with `{}` for the package.
Reasons = Iterator[tuple[Kind, str]]
_PIP_CHECKS = ("--require-hashes", "--only-binary")


def _gains_hash(old: Package, new: Package) -> bool:
    return old.version == new.version and not new.hashes <= old.hashes


def _is_rebuilt(old: Package, new: Package) -> bool:
    if not new.rebuilt_files or old.version != new.version:
        return False
    return not {file for file, _, _ in old.hashes}.isdisjoint(file for file, _, _ in new.hashes - old.hashes)


class Grader:
    def __init__(self, comparison: Comparison, direct: set[str], steps: dict[str, list[Step]]) -> None:
        self._comparison = comparison
        self._direct = direct
        self._steps = steps
        self._now = comparison.now

    def gains(self, name: str, steps: list[Step]) -> list[Gain]:
        # Gains of one kind are equal, and the first one's words count.
        wordings: dict[Kind, str] = {}
        for step in steps:
            for kind, wording in self._reasons(name, step):
                wordings.setdefault(kind, wording)
        return [Gain(kind, shown(name), wording) for kind, wording in wordings.items()] if wordings else []

    def _reasons(self, name: str, step: Step) -> Reasons:
        if not step.new:
            if step.old:
                yield from self._removal(step.old)
        elif step.new.is_inherited:
            # The workspace's root is judged for it.
            return
        elif step.old:
            if not self._narrows_around_lock(step.old, step.new):
                yield from doubts(step.old, step.new, is_lockfile=self._comparison.is_lockfile)
            if self._comparison.project.ecosystem.hashes_each_platform and _gains_hash(step.old, step.new):
                yield Kind.SETTING, "another hash for the same version of {}"
            if _is_rebuilt(step.old, step.new):
                yield Kind.PACKAGE_SOURCE, "another build of the same version of {}"
            if step.direction is Direction.UPGRADED and name in self._direct:
                yield Kind.VERSION, "a newer version of {}"
        elif name in self._comparison.before:
            yield from self._second_version(step.new)
        elif not self._comparison.is_workspace_member(step.new):
            yield from self._new_package(step.new)

    def _removal(self, old: Package) -> Reasons:
        """An entry that goes while its package stays may have been what held that to a source or a version."""
        if old.constrains and not any(each.constrains for each in self._now.get(old.name, [])):
            yield Kind.CHECK_LOST, "the constraints in {} no longer hold"
        left = latest(self._now.get(old.name, []))
        if not left:
            if old.name in _PIP_CHECKS:
                yield Kind.CHECK_LOST, "{} is removed"
            return
        if old.kind != left.kind or (old.terms and not self._comparison.is_lockfile):
            yield Kind.PACKAGE_SOURCE, "{} lost an entry that chose its source or version"
        elif self.is_asked_for(old) and version_key(left.version) < version_key(old.version):
            yield Kind.DOWNGRADE, "an older version of {}"

    def _new_package(self, new: Package) -> Reasons:
        if new.name in self._direct and not self._is_in_use(new):
            yield Kind.PACKAGE, "package {}"
        elif new.name in self._direct and not self._comparison.is_lockfile:
            return
        elif self._comparison.earlier and new.kind == REGISTRY:
            if not self._has_cause:
                yield Kind.PACKAGE, "package {}, which no update brings"
            if not self._comparison.brings_first_hosts and not suppliers(new) <= self._suppliers:
                yield Kind.PACKAGE_SOURCE, "another source for {}"

    def _is_in_use(self, new: Package) -> bool:
        """Whether another project of the trusted tree asks for the same package, at no later version."""
        project = self._comparison.project
        asked = [new]
        if self._comparison.is_lockfile:
            asked = self._asked_nearby.get(new.name, [])
            if not asked or any(version_key(new.version) < version_key(p.version) for p in asked):
                return False
        return new.kind == REGISTRY and any(
            not any(next(doubts(old, package, is_lockfile=False), None) for old in olds for package in asked)
            for olds in project.asked_elsewhere(new.name)
        )

    def _narrows_around_lock(self, old: Package, new: Package) -> bool:
        """Whether a range that seems to hold a package back still allows the very version that is locked."""
        wanted = read_range(new.version)
        if self._comparison.is_lockfile or not wanted:
            return False
        if list(doubts(old, new, is_lockfile=False)) != [(Kind.DOWNGRADE, HELD_BACK)]:
            return False
        locked = self._comparison.project.locked_versions(new.name)
        return bool(locked) and "!" not in new.version and all(map(wanted.surely_allows, locked))

    def _second_version(self, new: Package) -> Reasons:
        olds = self._comparison.before[new.name]
        first = latest([old for old in olds if old.terms == new.terms] or olds)
        assert first is not None
        is_lockfile = self._comparison.is_lockfile
        for kind, wording in doubts(first, new, is_lockfile=is_lockfile):
            # Another package may well need an older version for itself.
            if kind is not Kind.DOWNGRADE:
                yield kind, wording
            elif not is_lockfile or self.is_asked_for(new) or not self._has_cause:
                yield Kind.PACKAGE, "an older version of {} beside the first"

    def is_asked_for(self, package: Package) -> bool:
        """Whether a locked version may be the one that the project itself gets."""
        project = self._comparison.project
        if not self._comparison.is_lockfile or project.ecosystem.locks_only_hashes:
            return False
        return any(allows(wanted, package.version) for wanted in project.ranges.get(package.name, ()))

    @cached_property
    def _asked_nearby(self) -> dict[str, list[Package]]:
        return by_name(self._comparison.project.nearby)

    @cached_property
    def _has_cause(self) -> bool:
        """Whether a package moved up or is newly asked for, which is what brings others with it."""
        return any(
            step.direction is Direction.UPGRADED or (step.direction is Direction.ADDED and name in self._direct)
            for name, steps in self._steps.items()
            for step in steps
            if step.new and step.new.kind != PATH
        )

    @cached_property
    def _suppliers(self) -> set[str]:
        earlier = (package for old in self._comparison.earlier for package in old.packages)
        return {supplier for package in earlier if package.kind == REGISTRY for supplier in suppliers(package)}
