"""Which format a path has, and what the manifests around a lockfile say."""

from __future__ import annotations

from gatepost.model.change import as_utf8
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.inventories import read_inventory
from gatepost.rules.catalogue.deps import FORMATS, REGISTRY_FILES
from gatepost.rules.pathmatch import PathMatcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.context import Context
    from gatepost.model.package import Inventory, Package

_FORMATS = PathMatcher({module: paths for module, (_, *paths) in FORMATS.items()})
_SETTINGS = PathMatcher(REGISTRY_FILES)
_MANIFESTS = {
    "js": ("package.json",),
    "python": ("pyproject.toml", "Pipfile"),
    "rust": ("Cargo.toml",),
    "go": ("go.mod", "go.work"),
    "ruby": ("Gemfile", "gems.rb"),
    "php": ("composer.json",),
}


def format_of(path: str) -> str:
    return next(iter(_FORMATS.labels(path)), "")


def settings_syntax(path: str) -> str:
    return next(iter(_SETTINGS.labels(path)), "")


def ecosystem_of(path: str) -> str:
    return FORMATS.get(format_of(path), ("",))[0]


def is_lockfile(path: str) -> bool:
    return format_of(path).startswith("lockfiles.")


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def read(path: str, data: bytes) -> Inventory:
    return read_inventory(format_of(path), path, as_utf8(data))


def readable(path: str, *versions: bytes | None) -> list[Inventory]:
    """The versions that exist and parse. One that does not vouches for nothing."""
    found = []
    for data in versions:
        try:
            found += [] if data is None else [read(path, data)]
        except DocumentError:
            continue
    return found


class Project:
    """The manifests that go with a file. Each is read only when it is asked about."""

    def __init__(self, path: str, context: Context) -> None:
        self._context = context
        self._folder = folder_of(path)
        self.ecosystem = ecosystem_of(path)
        self.beside = [self._folder + name for name in _MANIFESTS[self.ecosystem]]
        self.changed = [p for p in context.changes.paths if self._is_manifest(p) and p.startswith(self._folder)]
        self._all: list[Inventory] | None = None

    def nearby(self) -> list[Package]:
        """What the manifest beside the file asks for, and those below it that changed."""
        return self.asked_in([*{*self.beside, *self.changed}])

    def asked_in(self, paths: list[str]) -> list[Package]:
        return [p for path in paths for found in readable(path, self._context.read(path)) for p in found.packages]

    def everywhere(self) -> list[Inventory]:
        """Every manifest of the ecosystem. It costs a listing of the tree."""
        if self._all is None:
            paths = filter(self._is_manifest, {*self._context.base.paths(), *self._context.changes.paths})
            self._all = []
            for path in paths:
                for found in readable(path, self._context.read(path)):
                    if path.endswith(".gemspec"):
                        found.project = path.rpartition("/")[2].removesuffix(".gemspec")
                    self._all.append(found)
        return self._all

    def has_member(self, name: str) -> bool:
        return any(manifest.project == name for manifest in self.everywhere())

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

    def _is_manifest(self, path: str) -> bool:
        return ecosystem_of(path) == self.ecosystem and not is_lockfile(path)
