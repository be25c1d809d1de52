"""What a lockfile or a manifest says about its packages, in the same terms for every format."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A file (empty where the format does not say), an algorithm and a value.
Hash = tuple[str, str, str]

# Approvals bind to the values of these kinds, faults and powers, so they do not change.
REGISTRY = "a registry"
GIT = "git"
URL = "a URL"
PATH = "a local path"

# What manifests call their default registry.
DEFAULT_REGISTRY_NAMES = ("pypi", "crates-io", "hexpm")


class Fault(StrEnum):
    """How an entry or a file contradicts itself."""

    OTHER_PACKAGE = "has a URL or file name of another package or version"
    OTHER_DOWNLOAD = "has a source and a download that disagree"
    UNASKED_PATCH = "has a patch that nothing asks for"
    TREES_DISAGREE = "its two trees disagree about"
    UNCHECKED_INDEX = "it turns off certificate checks for the index"
    UNVERIFIED = "it no longer verifies"


class PowerKind(StrEnum):
    INSTALL_SCRIPT = "an install script"
    COMMAND = "a command"
    PLUGIN = "a plugin"
    AUTOLOADED_FILE = "the autoloaded file "
    PUBLISHER = "the publisher "


# Something that a package runs, or someone who may release it. The kind's value and the subject join to a phrase.
Power = tuple[PowerKind, str]

INSTALL_SCRIPT = (PowerKind.INSTALL_SCRIPT, "")
COMMAND = (PowerKind.COMMAND, "")
# Most of an entry's sets are empty, and a lockfile has thousands of entries.
_NONE: frozenset[Any] = frozenset()


class Package:
    """One entry. In a manifest, `version` is the range that is asked for."""

    def __init__(
        self,
        name: str,
        version: object = "",
        *,
        kind: str = REGISTRY,
        source: str = "",
        registry: str = "",
        ref: str = "",
        commit: str = "",
        downloads: Iterable[str] = (),
        hashes: Iterable[Hash] = (),
        powers: Iterable[Power] = (),
        faults: Iterable[Fault] = (),
        group: str = "",
        terms: str | None = None,
        is_inherited: bool = False,
        constrains: bool = False,
        needs_hash: bool = True,
        hash_is_optional: bool = False,
        rebuilt_files: Collection[str] = (),
    ) -> None:
        self.downloads = frozenset(downloads) if downloads else _NONE
        if kind == REGISTRY and (source or downloads):
            # A registry or a download on this disk is a local path, whatever the entry calls it.
            for address in (source, *self.downloads):
                if address[:5].lower() == "file:" or address.startswith((".", "/")):
                    kind, source = PATH, source or address
        self.name = name
        self.version = "" if version is None else str(version)
        self.kind = kind
        # The registry, repository, archive or folder. Empty for the default registry.
        self.source = source
        # The registry's address or name, where `source` does not tell it. Approvals do not bind to this.
        self.registry = registry
        # The branch, tag or commit that was asked for, and what it resolved to.
        self.ref = ref
        self.commit = commit
        self.hashes = frozenset(hashes) if hashes else _NONE
        self.powers = frozenset(powers) if powers else _NONE
        self.faults = frozenset(faults) if faults else _NONE
        # The manifest's table, and whatever else qualifies the entry.
        self.group = group
        # The part of that which decides what is installed, such as a named index or a patch. By default, all of it.
        self.terms = group if terms is None else terms
        # Whether another file, such as the workspace's root, says which version and source it has.
        self.is_inherited = is_inherited
        # A file that limits the versions of other entries.
        self.constrains = constrains
        # False where the tool itself leaves the hash out.
        self.needs_hash = needs_hash
        # Whether a hash is there only if asked for, so that an honest update may come without one.
        self.hash_is_optional = hash_is_optional
        # Files that the server makes on request, so that their hashes change under one version.
        self.rebuilt_files = rebuilt_files
        # Joining refuses a value that is no text, which a hostile file may put anywhere.
        self._words = "\0".join((name, self.version, kind, source, ref, commit, group))
        self.identity = (self._words, self.downloads, self.hashes, self.powers, self.faults)

    @property
    def is_hashed(self) -> bool:
        return any(value for _, _, value in self.hashes)

    @property
    def urls(self) -> list[str]:
        # A release with one file on this disk may still fetch the others.
        return sorted(self.downloads | ({self.source} - {""} if self.kind != PATH else set()))

    def spelled_out(self) -> str:
        """The identity as text that is the same in every run."""
        powers = sorted(map("".join, self.powers)) if self.powers else "[]"
        faults = sorted(map(str, self.faults)) if self.faults else "[]"
        return f"[{self._words!r}, {sorted(self.downloads)}, {sorted(self.hashes)}, {powers}, {faults}]"


class Inventory:
    """One version of a lockfile or manifest."""

    def __init__(self, packages: Iterable[Package] = (), value: object = None) -> None:
        self.packages = list(packages)
        # The parsed file: equal for two files that were only saved differently.
        self.value = value
        # A manifest's own name.
        self.project = ""
        # What the project asks for itself, where the file tells.
        self.direct: set[str] = set()
        # What any entry asks for. None where the format does not tell.
        self.required: set[str] | None = None
        # (installed name, real name), and those of them that something asks for in so many words.
        self.aliases: set[tuple[str, str]] = set()
        self.declared_aliases: set[tuple[str, str]] = set()
        # Registries that are named apart from any package.
        self.sources: set[str] = set()
        # Each with the package or index that it is about.
        self.faults: set[tuple[Fault, str]] = set()
        # Whatever else in the file may decide what is installed or run. While it differs, no edit is routine.
        self.rest: list[str] = []
        # For a file in which an edit to the rest alone is ordinary work: the part of the rest that counts even so.
        self.telling_rest: list[str] | None = None
        # Which locked entry asks for which, where a lockfile holds nothing else beside its packages and the rest.
        self.links: set[tuple[str, str]] | None = None
        # In a script: each name and version, and how far into the rest it is declared.
        self.places: set[tuple[str, str, int]] = set()
        # The package manager or a runtime, pinned beside the packages. These are checked only for signs.
        self.tools: list[Package] = []
        # Hashes of different schemes cannot be compared.
        self.hash_scheme = ""
        # Whether an entry's hashes stand in another part of the file.
        self.is_split = False
        # Names of entries that were not parsed, because both versions have the same text for them.
        self.skipped: set[str] = set()

    @property
    def names(self) -> set[str]:
        return {package.name for package in self.packages} | self.skipped

    @property
    def urls(self) -> set[str]:
        return self.sources.union(*[each.urls for each in self.packages if each.source or each.downloads])

    def add_alias(self, installed: str, real: str, *, declared: bool) -> None:
        if installed != real:
            self.aliases.add((installed, real))
            if declared:
                self.declared_aliases.add((installed, real))
