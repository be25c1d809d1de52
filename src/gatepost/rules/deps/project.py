"""Read a lockfile or manifest by its path, and ask what the manifests around it say."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from posixpath import join, normpath

from gatepost.known.ecosystems import Ecosystem, Format, format_of, registry_syntax
from gatepost.known.file_kinds import is_test
from gatepost.model.change import as_utf8
from gatepost.model.context import Base, Context
from gatepost.model.package import Inventory, Package
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.inventories import read_inventory
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.parsers.registries import Setting, read_registries, supplies_packages


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def readable(path: str, *versions: bytes | None) -> list[Inventory]:
    """The versions that exist and parse. One that does not vouches for nothing."""
    file_format = format_of(path)
    found = []
    for data in versions:
        if file_format is None or data is None:
            continue
        try:
            found.append(read_inventory(file_format.reader, path, as_utf8(data)))
        except DocumentError:
            continue
    return found


def readable_registries(path: str, data: bytes | None) -> set[Setting]:
    """Empty for a file that is missing, is broken or holds no such settings."""
    syntax = registry_syntax(path)
    try:
        return read_registries(syntax, path, as_utf8(data)) if syntax and data else set()
    except DocumentError:
        return set()


def _is_manifest(path: str, ecosystem: Ecosystem) -> bool:
    found = format_of(path)
    return found is not None and found.ecosystem is ecosystem and not found.is_lockfile


# Each manifest of a monorepo asks.
@lru_cache(maxsize=8)
def _trusted_manifests(base: Base, ecosystem: Ecosystem) -> dict[str, Inventory]:
    paths = [path for path in base.paths() if _is_manifest(path, ecosystem) and not is_test(path)]
    return {path: found for path in paths for found in readable(path, base.read(path))}


@lru_cache(maxsize=8)
def _members(base: Base, ecosystem: Ecosystem) -> set[str]:
    return {found.project for found in _trusted_manifests(base, ecosystem).values()}


@lru_cache(maxsize=8)
def _trusted_entries(base: Base, ecosystem: Ecosystem) -> dict[str, dict[str, list[Package]]]:
    """By the package's name, and then by the manifest's path."""
    found: dict[str, dict[str, list[Package]]] = {}
    for path, manifest in _trusted_manifests(base, ecosystem).items():
        for package in manifest.packages:
            found.setdefault(package.name, {}).setdefault(path, []).append(package)
    return found


@lru_cache(maxsize=8)
def _names_registries(base: Base, ecosystem: Ecosystem) -> bool:
    """Whether anything in the trusted tree says where the ecosystem's packages come from."""
    matcher = PathMatcher({"any": ecosystem.registry_files})
    return any(
        supplies_packages(path, *setting)
        for path in filter(matcher.labels, base.paths())
        for setting in readable_registries(path, base.read(path))
    )


class Project:
    """The manifests that go with a file. Each is read only when it is asked about."""

    def __init__(self, path: str, file_format: Format, context: Context) -> None:
        self._context = context
        self._folder = folder_of(path)
        self._name = path.removeprefix(self._folder)
        self.format = file_format
        self.ecosystem = file_format.ecosystem
        self.beside = [self._folder + name for name in self.ecosystem.project_files]
        self._manifests: dict[str, list[Inventory]] = {}

    @cached_property
    def changed(self) -> list[str]:
        """The manifests in and below the file's folder that this change touches."""
        return list(filter(self._is_manifest, self._context.changes.paths_below(self._folder)))

    @cached_property
    def nearby(self) -> list[Package]:
        """What the manifest beside the file asks for, and those of its workspace that changed."""
        members = [
            path
            for path in self._context.changes.paths_below(self._folder)
            if path.rpartition("/")[2] in self.ecosystem.project_files
            and self._is_manifest(path)
            and self._context.read_current(folder_of(path) + self._name) is None
        ]
        return self.asked_in([*{*self.beside, *members}])

    def compiled_from(self) -> list[Package]:
        """What `requirements.in` asks for, if this is the `requirements.txt` beside it. The rest is then indirect."""
        if not self._name.endswith(".txt"):
            return []
        return self.asked_in([self._folder + self._name.removesuffix(".txt") + ".in"])

    def to_lock(self) -> set[str]:
        """The names that those manifests need a lockfile for."""
        unlocked = (*self.ecosystem.override_tables, *self.ecosystem.unlocked_tables)
        names = {package.name for package in self.nearby if not package.group.startswith(unlocked)}
        return {name for name in names if "/" in name or not self.ecosystem.names_have_vendor}

    @cached_property
    def ranges(self) -> dict[str, list[str]]:
        """What the manifest beside the file asks of each package. An overridden package has no range."""
        asked = self.asked_in(self.beside)
        overridden = {p.name for p in asked if p.group.startswith(self.ecosystem.override_tables)}
        ranges: dict[str, list[str]] = {}
        for package in asked:
            if package.name not in overridden:
                ranges.setdefault(package.name, []).append(self._range(package.version))
        return ranges

    def _range(self, wanted: str) -> str:
        if wanted[:1].isdecimal() and self.ecosystem.bare_version_is_caret:
            return "^" + wanted
        return ">=" + wanted if wanted[:1].isdecimal() and self.ecosystem.bare_version_is_least else wanted

    @property
    def has_other_changes(self) -> bool:
        return len(self._context.changes.paths_below(self._folder)) > 1

    @cached_property
    def changes_registries(self) -> bool:
        """Whether this change edits where the ecosystem's packages come from, in any folder."""
        changes, matcher = self._context.changes, PathMatcher({"any": self.ecosystem.registry_files})
        return any(
            readable_registries(change.path, change.old) != readable_registries(change.path, change.new)
            for change in filter(None, map(changes.get, filter(matcher.labels, changes.paths)))
        )

    def holds(self, name: str) -> bool:
        """Whether a file that this one includes is in the tree, where it is judged itself."""
        path = normpath(join(self._folder, name))
        return not path.startswith(("/", "..")) and bool(self._context.read_current(path))

    def needs_lockfile(self) -> bool:
        """After this change."""
        context = self._context
        if endings := self.ecosystem.needs_lockfile:
            paths = (path for path in {*context.base.paths(), *context.changes.paths} if f"/{path}".endswith(endings))
            return any(context.read_current(path) is not None for path in paths if folder_of(path) == self._folder)
        return not any(map(context.changes.get, self.beside)) or bool(self.to_lock())

    def asked_in(self, paths: list[str]) -> list[Package]:
        return [package for path in paths for found in self._read(path) for package in found.packages]

    @cached_property
    def everywhere(self) -> list[Inventory]:
        """Every manifest of the ecosystem. It costs a listing of the tree."""
        paths = filter(self._is_manifest, {*self._context.base.paths(), *self._context.changes.paths})
        return [found for path in paths for found in self._read(path)]

    @property
    def members(self) -> set[str]:
        """The packages that the trusted tree holds. One that the change brings along vouches for nothing."""
        return _members(self._context.base, self.ecosystem)

    def asked_elsewhere(self, name: str) -> Iterator[list[Package]]:
        """The entries for a package in each trusted manifest that installs it from the default registry."""
        base, ecosystem = self._context.base, self.ecosystem
        others = _trusted_entries(base, ecosystem).get(name, {})
        # A member's name, or a private one, may be a stranger's where this manifest asks for it.
        if not others or name in self.members or _names_registries(base, ecosystem):
            return
        not_installed = (*ecosystem.override_tables, *ecosystem.unlocked_tables, "indirect")
        for path, entries in others.items():
            is_installed = not any(entry.group.startswith(not_installed) or entry.is_inherited for entry in entries)
            if is_installed and "constraints" not in path.lower():
                yield entries

    def locked_versions(self, name: str) -> list[str]:
        """In the trusted lockfiles beside the file."""
        return [
            package.version for lock in self._trusted_lockfiles for package in lock.packages if package.name == name
        ]

    @cached_property
    def _trusted_lockfiles(self) -> list[Inventory]:
        base = self._context.base
        return [
            lock for path in filter(self.is_sibling_lockfile, base.paths()) for lock in readable(path, base.read(path))
        ]

    def asks_anew(self, name: str) -> bool:
        """Whether this change edits what a manifest says about the package."""
        for change in filter(None, map(self._context.changes.get, self.changed)):
            before, after = (
                {p.identity for found in readable(change.path, data) for p in found.packages if p.name == name}
                for data in (change.old, change.new)
            )
            if after - before:
                return True
        return False

    def _read(self, path: str) -> list[Inventory]:
        if path not in self._manifests:
            self._manifests[path] = readable(path, self._context.read_current(path))
        return self._manifests[path]

    def _is_manifest(self, path: str) -> bool:
        return _is_manifest(path, self.ecosystem)

    def is_sibling_lockfile(self, path: str) -> bool:
        found = format_of(path) if folder_of(path) == self._folder else None
        return found is not None and found.ecosystem is self.ecosystem and found.is_lockfile
