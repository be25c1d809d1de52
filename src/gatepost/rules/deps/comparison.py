"""One lockfile or manifest beside its earlier versions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from gatepost.model.package import PATH, Inventory, Package
from gatepost.rules.deps.project import Project


class Comparison:
    def __init__(self, new: Inventory, earlier: list[Inventory], project: Project) -> None:
        self.new = new
        # One for each parent that has the file, or those of the lockfiles whose place it takes.
        self.earlier = earlier
        self.project = project
        self.is_lockfile = project.format.is_lockfile
        self.now = by_name(new.packages)

    @cached_property
    def before(self) -> dict[str, list[Package]]:
        """The earlier entries, by name."""
        return by_name(package for old in self.earlier for package in old.packages)

    @cached_property
    def earlier_names(self) -> set[str]:
        return set().union(*(old.names for old in self.earlier))

    @cached_property
    def fresh(self) -> list[Package]:
        """The entries that no earlier version has."""
        known = {package.identity for old in self.earlier for package in old.packages}
        return list({p.identity: p for p in self.new.packages if p.identity not in known}.values())

    @cached_property
    def gone(self) -> list[Package]:
        """The earlier entries that the new version lacks."""
        return [package for old in self.earlier for package in self.gone_from(old)]

    def gone_from(self, old: Inventory) -> list[Package]:
        kept = {package.identity for package in self.new.packages}
        return [package for package in old.packages if package.identity not in kept]

    @cached_property
    def brings_first_hosts(self) -> bool:
        """A lockfile's first packages bring the registry's hosts with them, and yarn berry never wrote those."""
        was_empty = all(p.kind == PATH and not old.skipped for old in self.earlier for p in old.packages)
        left_berry = not self.new.hash_scheme and all(old.hash_scheme for old in self.earlier)
        return self.is_lockfile and (was_empty or left_berry)

    @cached_property
    def has_other_edits(self) -> bool:
        """Whether more changed than the packages tell. A new manifest is all in its packages, unless it is code."""
        if not self.earlier:
            return bool(self.new.rest) and not self.is_lockfile
        return not any(old.rest == self.new.rest and _keeps_places(old, self.new) for old in self.earlier)

    @property
    def has_telling_edits(self) -> bool:
        """Whether those other edits are worth a finding where no package changed."""
        if self.new.telling_rest is None:
            return self.has_other_edits
        return self.new.telling_rest not in ([old.telling_rest for old in self.earlier] or [[]])

    @property
    def is_only_relinked(self) -> bool:
        """Whether links among locked packages only came or only went. One that is replaced may pick an older copy."""
        now = self.new.links
        return now is not None and any(
            old.links is not None and (old.links <= now or now <= old.links) for old in self.earlier
        )

    @property
    def of_tools(self) -> Comparison:
        return Comparison(Inventory(self.new.tools), [Inventory(old.tools) for old in self.earlier], self.project)

    def is_workspace_member(self, package: Package) -> bool:
        if package.kind != PATH:
            return False
        if package.is_inherited and self.project.holds(package.source):
            return True
        is_asked_as_member = package.source.startswith("workspace:") and not self.is_lockfile
        return is_asked_as_member or package.name in self.project.members


def _keeps_places(old: Inventory, new: Inventory) -> bool:
    """A declaration that moves in a script may have left a comment or a condition."""
    releases = {(name, version) for name, version, _ in old.places}
    spots = {(name, place) for name, _, place in old.places}
    names = {name for name, _ in spots}
    moved = ((name, version, place) for name, version, place in new.places - old.places if name in names)
    return all((name, place) in spots and (name, version) not in releases for name, version, place in moved)


def by_name(packages: Iterable[Package]) -> dict[str, list[Package]]:
    groups: dict[str, list[Package]] = {}
    for package in packages:
        groups.setdefault(package.name, []).append(package)
    return groups
