"""Dependency confusion: a private package that now resolves on another registry, where anyone may hold its name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from gatepost.known.ecosystems import PRIVATE_REGISTRY_WORDS
from gatepost.model.context import Context
from gatepost.model.package import REGISTRY, Package
from gatepost.parsers.sources import repository_of
from gatepost.parsers.versions import release_of
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.origins import distinct_urls, label
from gatepost.rules.deps.signs import CONFUSION, Sign
from gatepost.rules.deps.steps import registry_of

# A stranger's copy takes a version that the real one will never reach.
_LEAP_IN_MAJOR_VERSION = 20


def confusion_signs(comparison: Comparison, context: Context) -> Iterator[Sign]:
    if comparison.earlier:
        for package in (_in_lockfile if comparison.is_lockfile else _in_manifest)(comparison, context):
            yield CONFUSION.about(label(package), package.spelled_out())


def _in_manifest(comparison: Comparison, context: Context) -> Iterator[Package]:
    """A manifest names a registry for a package because the default one must not be asked for it."""
    if comparison.project.ecosystem.lives_in_git:
        # Its sources are repositories, which are compared as such.
        return
    named = {name: _registries(olds) - {""} for name, olds in comparison.before.items()}
    in_use = set().union(*named.values())
    for name, were in named.items():
        now = _released(comparison.now.get(name, []))
        if not were or not now or not were.isdisjoint(map(registry_of, now)):
            continue
        new = max(now, key=registry_of)
        taken = registry_of(new)
        host = taken.partition("/")[0]
        is_other_host = all(host != left.partition("/")[0] for left in were)
        # A registry that nothing has used may be the old one renamed, and is judged as a new source.
        if not taken or taken in in_use or (is_other_host and host in context.base.facts("registry")):
            yield new


def _in_lockfile(comparison: Comparison, context: Context) -> Iterator[Package]:
    moves = [(old, new) for new in comparison.fresh if (old := _moved_from(new, comparison))]
    if not moves:
        return
    earlier = _released(package for old in comparison.earlier for package in old.packages)
    before = Counter(map(registry_of, earlier))
    in_use = _registries(comparison.new.packages)
    mirrors = _mirrors(moves, in_use, comparison)
    for old, new in moves:
        left, taken = registry_of(old), registry_of(new)
        if not left or _is_same_code(old, new) or (left, taken) in mirrors:
            continue
        # No list says which registries are public. The one that serves most is, unless something speaks against it.
        serves_most = all(before[left] > count for other, count in before.items() if other != left)
        # npm now and then drops one entry's address, which is no move.
        is_to_default = not taken and ("" in before or bool(old.source) or left not in in_use)
        is_named_private = looks_private(left) and bool(taken) and not looks_private(taken)
        if not serves_most or is_to_default or is_named_private or _leaps(old, new) or _is_configured(left, context):
            yield new


def _released(packages: Iterable[Package]) -> list[Package]:
    """A release with a commit comes from its author's repository, unless it says which registry listed it."""
    return [each for each in packages if each.kind == REGISTRY and (each.registry or not each.commit)]


def _registries(packages: Iterable[Package]) -> set[str]:
    return set(map(registry_of, _released(packages)))


def _moved_from(new: Package, comparison: Comparison) -> Package | None:
    olds = _released(comparison.before.get(new.name, []))
    if not olds or not _released([new]) or registry_of(new) in map(registry_of, olds):
        return None
    return next((old for old in olds if _is_same_code(old, new)), olds[0])


def _is_same_code(old: Package, new: Package) -> bool:
    if old.commit and new.commit:
        return old.commit == new.commit or (bool(old.source) and _place(old) == _place(new))
    before, after = ({value for _, _, value in package.hashes if value} for package in (old, new))
    return bool(before & after)


def _place(package: Package) -> tuple[list[str], str]:
    return [url.host for url in distinct_urls([package.source])], repository_of(package.source)


def _mirrors(moves: list[tuple[Package, Package]], in_use: set[str], comparison: Comparison) -> set[tuple[str, str]]:
    """Pairs that serve the same packages: one package came from both, or the project left one for the other."""
    pairs = {(registry_of(old), registry_of(new)) for old, new in moves if _is_same_code(old, new)}
    mirrors = {(left, taken) for left, taken in pairs if left not in in_use}
    for packages in comparison.before.values():
        registries = _registries(packages)
        mirrors.update((one, other) for one in registries for other in registries)
    return mirrors


def looks_private(registry: str) -> bool:
    has_port = ":" in registry.rpartition("://")[2].partition("/")[0]
    return has_port or any(word in PRIVATE_REGISTRY_WORDS for word in re.split(r"[\W_]", registry))


def _leaps(old: Package, new: Package) -> bool:
    before, after = ([*release_of(package.version), 0][0] for package in (old, new))
    return after - before >= _LEAP_IN_MAJOR_VERSION


def _is_configured(registry: str, context: Context) -> bool:
    settings = [fact.removeprefix("registry <")[:-1] for fact in context.base.facts("registry") if " <" in fact]
    return registry.partition("/")[0] in {url.host for url in distinct_urls(settings)}
