"""What a lockfile or a manifest says about its packages, in the same terms for every format."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # A file (empty where the format does not say), an algorithm and a value.
    Hash = tuple[str, str, str]

REGISTRY = "a registry"
GIT = "git"
URL = "a URL"
PATH = "a local path"


class Package:
    """One entry. In a manifest, `version` is the range that is asked for."""

    def __init__(
        self,
        name: str,
        version: object = "",
        *,
        kind: str = REGISTRY,
        source: str = "",
        ref: str = "",
        commit: str = "",
        downloads: Iterable[str] = (),
        hashes: Iterable[Hash] = (),
        powers: Iterable[str] = (),
        faults: Iterable[str] = (),
        group: str = "",
        needs_hash: bool = True,
    ) -> None:
        self.downloads = frozenset(downloads)
        if kind == REGISTRY:
            # A registry or a download on this disk is a local path, whatever the entry calls it.
            for address in (source, *self.downloads):
                if address[:5].lower() == "file:" or address.startswith((".", "/")):
                    kind, source = PATH, source or address
        self.name = name
        self.version = "" if version is None else str(version)
        self.kind = kind
        # The registry, repository, archive or folder. Empty for the default registry.
        self.source = source
        # The branch, tag or commit that was asked for, and what it resolved to.
        self.ref = ref
        self.commit = commit
        self.hashes = frozenset(hashes)
        # What it runs, as in "an install script".
        self.powers = frozenset(powers)
        # Where the entry contradicts itself, as in "has a URL that names another package".
        self.faults = frozenset(faults)
        # The manifest's table, and whatever else qualifies the entry.
        self.group = group
        # False where the tool itself leaves the hash out.
        self.needs_hash = needs_hash
        words = (name, self.version, kind, source, ref, commit, group)
        # Joining refuses a value that is no text, which a hostile file may put anywhere.
        self.identity = ("\0".join(words), self.downloads, self.hashes, self.powers, self.faults)

    @property
    def urls(self) -> list[str]:
        # A release with one file on this disk may still fetch the others.
        return sorted(self.downloads | ({self.source} - {""} if self.kind != PATH else set()))

    def spelled_out(self) -> str:
        """The identity as text that is the same in every run."""
        return repr([self.identity[0], *(sorted(part) for part in self.identity[1:])])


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
        # Registries that are named apart from any package, and checks that the file turns off.
        self.sources: set[str] = set()
        self.faults: set[str] = set()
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
        return self.sources.union(*(package.urls for package in self.packages))

    def add_alias(self, installed: str, real: str, *, declared: bool) -> None:
        if installed != real:
            self.aliases.add((installed, real))
            if declared:
                self.declared_aliases.add((installed, real))
