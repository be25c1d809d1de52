"""Whether packages still come from where they did, and as safely."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.model.context import Context
from gatepost.model.package import GIT, REGISTRY, Package
from gatepost.parsers.sources import repository_of
from gatepost.parsers.urls import Url
from gatepost.parsers.versions import Firmness, firmness, is_commit, is_same_commit
from gatepost.rules.deps import signs
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.origins import distinct_urls, facts, label, origin
from gatepost.rules.deps.signs import Problem, Sign
from gatepost.rules.remote.trusted_hosts import is_listed
from gatepost.text import short


class SourceCheck:
    """With `judge_hosts` off, any host passes."""

    def __init__(self, comparison: Comparison, context: Context, *, judge_hosts: bool) -> None:
        self._comparison = comparison
        self._context = context
        self._judge_hosts = judge_hosts
        old_urls = (url for old in comparison.earlier for url in old.urls)
        self._known = facts(distinct_urls(old_urls)) if comparison.new.urls else set()

    def registry_signs(self) -> Iterator[Sign]:
        """For the registries that the file names apart from any package."""
        comparison = self._comparison
        old_sources = {source for old in comparison.earlier for source in old.sources}
        for address in sorted(comparison.new.sources - old_sources):
            for url in distinct_urls([address]):
                for problem in self._transport_problems(url, distinct_urls(old_sources), [address]):
                    yield problem.about(f"the source {short(url.host)}", address)
                if not comparison.brings_first_hosts and self._is_new(url, origin(url)):
                    yield signs.NEW_SOURCE.about(short(origin(url)), repr(url), host=origin(url))

    def entry_signs(self) -> Iterator[Sign]:
        for package in self._comparison.fresh:
            before = self._comparison.before.get(package.name, [])
            for problem in self._move_problems(package, before) if before else ():
                yield problem.about(label(package), package.spelled_out())
            if not package.source and not package.downloads:
                continue
            were = distinct_urls(url for old in before for url in old.urls)
            for url in distinct_urls(package.urls):
                for problem in self._transport_problems(url, were, package.urls):
                    yield problem.about(label(package), package.spelled_out())
                if host := self._new_host(url, package, before):
                    yield signs.new_host(label(package)).about(short(host), package.spelled_out(), host=host)

    def _move_problems(self, package: Package, before: list[Package]) -> Iterator[Problem]:
        alike = [old for old in before if old.kind == package.kind]
        if not alike:
            if any(old.kind == REGISTRY for old in before) and not self._comparison.is_workspace_member(package):
                yield signs.left_registry(package.kind)
            return
        if _lost_pin(package, alike, self._comparison.is_lockfile):
            yield signs.LOST_PIN
        if package.kind == GIT or self._is_forge_release(package):
            places = {repository_of(old.source) for old in alike}
            is_same_code = any(is_same_commit(old.commit, package.commit) for old in alike)
            if repository_of(package.source) not in places and not is_same_code:
                yield signs.OTHER_REPOSITORY

    def _transport_problems(self, url: Url, were: list[Url], addresses: list[str]) -> Iterator[Problem]:
        """`were` are the URLs that it takes the place of, and `addresses` hold it as it was written."""
        has_secret = url.has_password or (url.scheme.endswith(("http", "https")) and url.user not in ("", "git"))
        is_old = any(old.user == url.user and old.has_password == url.has_password for old in were)
        if has_secret and not is_old and not all(map(_takes_login_from_variable, addresses)):
            yield signs.LOGIN_IN_URL
        scheme = url.scheme.rpartition("+")[2]
        was_secure = f"https://{url.host}" in self._known and f"{scheme}://{url.host}" not in self._known
        if scheme in ("http", "git", "ftp") and (was_secure or (were and all("https" in old.scheme for old in were))):
            yield signs.LOST_TLS

    def _new_host(self, url: Url, package: Package, before: list[Package]) -> str | None:
        if package.kind == REGISTRY and self._comparison.brings_first_hosts:
            return None
        name = origin(url, is_git=package.kind == GIT)
        if package.kind == REGISTRY and self._is_forge_release(package) and not before:
            name = name.partition("/")[0]
        return name if self._is_new(url, name) else None

    def _is_forge_release(self, package: Package) -> bool:
        """Composer and SwiftPM get every package from its author's forge account."""
        lives_in_git = self._comparison.project.ecosystem.lives_in_git
        return bool(package.commit) or (lives_in_git and package.kind == REGISTRY)

    def _is_new(self, url: Url, name: str) -> bool:
        if not self._judge_hosts or name in self._known or is_listed(url, self._context.trusted_hosts):
            return False
        return name not in self._context.base.facts("registry")


def _lost_pin(package: Package, before: list[Package], is_lockfile: bool) -> bool:
    if is_lockfile and not is_commit(package.commit):
        return all(is_commit(old.commit) for old in before)
    # A lockfile may leave out what was asked for. In a manifest, no ref means the default branch.
    if is_lockfile and not package.ref:
        return False
    return all(is_commit(old.ref) for old in before) and firmness(package.ref) < Firmness.RELEASE


def _takes_login_from_variable(address: str) -> bool:
    login = address.partition("://")[2].partition("/")[0].rpartition("@")[0].rpartition(":")[2]
    return not login or (login.startswith("${") and login.endswith("}"))
