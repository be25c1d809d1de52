"""The signs that an ordinary update does not leave."""

from __future__ import annotations

from gatepost.model.package import GIT, PATH, REGISTRY, URL
from gatepost.parsers.sources import repository_of
from gatepost.parsers.versions import is_commit, is_fixed, version_key
from gatepost.rules.book.deps import SOURCE, TAMPERED
from gatepost.rules.dependencies.files import is_lockfile
from gatepost.rules.dependencies.hashes import LOST_HASH, hash_fault, is_hashed
from gatepost.rules.dependencies.origins import distinct_urls, facts, origin
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.context import Context
    from gatepost.model.finding import Rule
    from gatepost.model.package import Inventory, Package
    from gatepost.parsers.urls import Url
    from gatepost.rules.dependencies.files import Project

    # A rule, a phrase, what an approval binds to, and a new host if there is one.
    Sign = tuple[Rule, str, str, str]


class Inspection:
    """One file against its earlier versions. With `judge_hosts` off, any host passes."""

    def __init__(
        self, path: str, new: Inventory, earlier: list[Inventory], project: Project, context: Context, judge_hosts: bool
    ) -> None:
        self._new, self._earlier, self._project, self._context = new, earlier, project, context
        self._is_lock = is_lockfile(path)
        self._before: dict[str, list[Package]] = {}
        for package in (package for old in earlier for package in old.packages):
            self._before.setdefault(package.name, []).append(package)
        known = {package.identity for old in earlier for package in old.packages}
        self.fresh = list({p.identity: p for p in new.packages if p.identity not in known}.values())
        self._known = facts(distinct_urls(url for old in earlier for url in old.urls)) if new.urls else set()
        self._judge_hosts = judge_hosts
        # A lockfile's first packages bring the registry's hosts with them.
        self.is_first = self._is_lock and all(p.kind == PATH for old in earlier for p in old.packages)
        # Yarn rewrites its checksums along with its cache key. A few rewritten ones are something else.
        self._is_rehashed = all(old.hash_scheme != new.hash_scheme for old in earlier) and (
            2 * len(self.fresh) >= sum(map(is_hashed, new.packages)) or any(not old.hash_scheme for old in earlier)
        )

    def signs(self) -> Iterator[Sign]:
        new, earlier = self._new, self._earlier
        for fault in sorted(new.faults.difference(*(old.faults for old in earlier))):
            yield TAMPERED, short(fault), fault, ""
        for url in distinct_urls(new.sources.difference(*(old.sources for old in earlier))):
            if self._judge_hosts and not self.is_first and self._is_new(url, origin(url)):
                yield SOURCE, f"a new source at {short(origin(url))}", repr(url), origin(url)
        for package in self.fresh:
            before = self._before.get(package.name, [])
            label = short(f"{package.name} {package.version}".strip())
            for rule, fault, host in (*self._content_faults(package, before), *self._source_faults(package, before)):
                yield rule, f"{label} {fault}", package.spelled_out(), host
        if self._is_lock and self._project.ecosystem == "go":
            yield from self._lost_sums()
        used = set().union(*(old.names for old in earlier)) if new.aliases else set()
        for alias in sorted(new.aliases.difference(*(old.aliases for old in earlier))):
            is_declared = alias in new.declared_aliases or any(alias in m.aliases for m in self._project.everywhere())
            was_alias = any(alias[0] == installed for old in earlier for installed, _ in old.aliases)
            is_swap = self._project.ecosystem == "js" and (alias[0] in used or was_alias)
            if is_swap or (earlier and not is_declared):
                phrase = f"{short(alias[0])} is now an alias of {short(alias[1])}"
                yield SOURCE if is_declared else TAMPERED, phrase, repr(alias), ""

    def _lost_sums(self) -> Iterator[Sign]:
        """go.sum has no entry without a hash, so a lost hash is a lost line that go.mod still needs."""
        had = [{(p.name, p.version) for p in old.packages} for old in self._earlier]
        lost = set.intersection(*had) - {(p.name, p.version) for p in self._new.packages} if had else set()
        asked = self._project.asked_in(self._project.beside) if lost else []
        replaced = {p.name for p in asked if p.kind != REGISTRY or p.group == "replace"}
        for package in asked:
            if (package.name, package.version) in lost and package.name not in replaced:
                yield TAMPERED, f"{short(package.name)} {LOST_HASH}", "-" + package.spelled_out(), ""

    def _content_faults(self, package: Package, before: list[Package]) -> Iterator[tuple[Rule, str, str]]:
        for fault in sorted(package.faults):
            yield TAMPERED, fault, ""
        alike = [old for old in before if old.kind == package.kind]
        if package.kind == PATH or not alike:
            return
        twins = [old for old in alike if version_key(old.version) == version_key(package.version)]
        pinned = [old for old in twins if old.commit]
        if package.commit and pinned and not any(_same_commit(old, package) for old in pinned):
            if self._is_lock and not self._may_move(package, pinned):
                yield TAMPERED, "has a new commit for the same version", ""
            return
        if package.kind == URL and all(old.source != package.source for old in twins):
            if self._is_lock and twins and not self._project.asks_anew(package.name):
                yield TAMPERED, "has a new URL for the same version", ""
            twins = []
        if twins and not self._is_rehashed:
            found = hash_fault(package, twins, any_hash_will_do=self._project.ecosystem == "python")
            if found and (package.kind != GIT or found != LOST_HASH):
                yield TAMPERED, found, ""
        elif package.kind != GIT and package.needs_hash and not is_hashed(package) and all(map(is_hashed, alike)):
            yield TAMPERED, LOST_HASH, ""

    def _may_move(self, package: Package, pinned: list[Package]) -> bool:
        """A git dependency gets new commits under one version when it follows a branch, or its manifest moves it."""
        if package.kind == REGISTRY:
            return bool(package.ref)
        if self._project.asks_anew(package.name):
            return True
        refs = {entry.ref for entry in (package, *pinned)}
        asked = [p for found in self._project.everywhere() for p in found.packages if p.name == package.name]
        wanted = {p.ref for p in asked if p.kind == GIT} or refs - {""}
        # Crates of one repository move together, though the manifest names only one of them.
        siblings = (p.name for p in self.fresh if p.commit == package.commit and p.name != package.name)
        return (bool(wanted) and not any(map(is_fixed, wanted))) or any(map(self._project.asks_anew, siblings))

    def _source_faults(self, package: Package, before: list[Package]) -> Iterator[tuple[Rule, str, str]]:
        kinds = {old.kind for old in before}
        if package.kind != REGISTRY and REGISTRY in kinds and package.kind not in kinds:
            is_member = package.kind == PATH and (
                (package.source.startswith("workspace:") and not self._is_lock)
                or self._project.has_member(package.name)
            )
            if not is_member:
                yield SOURCE, f"now comes from {package.kind}, not a registry", ""
        clones = [old for old in before if old.kind == GIT]
        if package.kind == GIT and clones:
            was_pinned = all(is_commit(old.ref) for old in clones) and not is_fixed(package.ref) and not self._is_lock
            if was_pinned or (self._is_lock and not package.commit and all(old.commit for old in clones)):
                yield SOURCE, "is no longer pinned to a commit", ""
            places = {repository_of(old.source) for old in clones}
            if repository_of(package.source) not in places and not any(_same_commit(o, package) for o in clones):
                yield SOURCE, "comes from another repository", ""
        were = distinct_urls(url for old in before for url in old.urls)
        for url in distinct_urls(package.urls):
            has_secret = url.has_password or (url.scheme.endswith("https") and url.user not in ("", "git"))
            is_old = any(old.user == url.user and old.has_password == url.has_password for old in were)
            if has_secret and not is_old and not all(map(_takes_login_from_variable, package.urls)):
                yield TAMPERED, "has credentials in its URL", ""
            scheme = url.scheme.rpartition("+")[2]
            was_secure = f"https://{url.host}" in self._known and f"{scheme}://{url.host}" not in self._known
            if scheme in ("http", "git") and (was_secure or (were and all("https" in old.scheme for old in were))):
                yield SOURCE, "is now fetched without TLS", ""
            name = origin(url, is_git=package.kind == GIT)
            # Composer's registry serves every package from its author's forge account.
            is_forged = package.kind == REGISTRY and package.commit
            if is_forged and (not before or any(_same_commit(old, package) for old in before)):
                name = name.partition("/")[0]
            if self._judge_hosts and not (self.is_first and package.kind == REGISTRY) and self._is_new(url, name):
                yield SOURCE, f"comes from a new host, {short(name)}", name

    def _is_new(self, url: Url, name: str) -> bool:
        from gatepost.rules.hosts import is_listed

        if name in self._known or is_listed(url, self._context.trusted_hosts):
            return False
        return name not in self._context.base.facts("registry")


def _same_commit(one: Package, other: Package) -> bool:
    shorter, longer = sorted((one.commit, other.commit), key=len)
    return bool(shorter) and (shorter == longer or (is_commit(shorter) and longer.startswith(shorter)))


def _takes_login_from_variable(address: str) -> bool:
    login = address.partition("://")[2].partition("/")[0].rpartition("@")[0].rpartition(":")[2]
    return not login or (login.startswith("${") and login.endswith("}"))
