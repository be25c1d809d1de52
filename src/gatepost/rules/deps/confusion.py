"""Dependency confusion: a private package that now resolves on another registry, where anyone may hold its name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from gatepost.model.context import Context
from gatepost.model.package import REGISTRY, Package
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.origins import distinct_urls, label
from gatepost.rules.deps.signs import CONFUSION, Sign
from gatepost.rules.deps.steps import suppliers


def confusion_signs(comparison: Comparison, context: Context) -> Iterator[Sign]:
    if not comparison.is_lockfile or not comparison.earlier:
        return
    moves = [(old, new) for new in comparison.fresh if (old := _moved_from(new, comparison))]
    if not moves:
        return
    before = Counter(_registry(package) for old in comparison.earlier for package in _released(old.packages))
    mirrors = _mirrors(moves, comparison)
    for old, new in moves:
        if _is_same_code(old, new) or (_registry(old), _registry(new)) in mirrors:
            continue
        # No list says which registries are public. The one that serves most is, unless the settings have to name it.
        serves_most = all(before[_registry(old)] > count for other, count in before.items() if other != _registry(old))
        # In a file that names some registries and not another, the named ones are not the default.
        is_to_default = not _registry(new) and "" in before
        if _registry(old) and (is_to_default or not serves_most or _is_configured(old, context)):
            yield CONFUSION.about(label(new), new.spelled_out())


def _released(packages: list[Package]) -> list[Package]:
    """A release with a commit comes from its author's repository, and is compared by that."""
    return [package for package in packages if package.kind == REGISTRY and not package.commit]


def _registry(package: Package) -> str:
    """Empty for the default registry, where the file does not name that."""
    return (package.source.rstrip("/") or min(suppliers(package), default="")).rpartition("://")[2]


def _moved_from(new: Package, comparison: Comparison) -> Package | None:
    olds = _released(comparison.before.get(new.name, []))
    if not olds or not _released([new]) or _registry(new) in map(_registry, olds):
        return None
    return next((old for old in olds if _is_same_code(old, new)), olds[0])


def _is_same_code(old: Package, new: Package) -> bool:
    before, after = ({value for _, _, value in package.hashes if value} for package in (old, new))
    return bool(before & after)


def _mirrors(moves: list[tuple[Package, Package]], comparison: Comparison) -> set[tuple[str, str]]:
    """Pairs that serve the same packages: one package came from both, or the project left one for the other."""
    in_use = set(map(_registry, _released(comparison.new.packages)))
    pairs = {(_registry(old), _registry(new)) for old, new in moves if _is_same_code(old, new)}
    mirrors = {(left, taken) for left, taken in pairs if left not in in_use}
    for packages in comparison.before.values():
        registries = set(map(_registry, _released(packages)))
        mirrors.update((one, other) for one in registries for other in registries)
    return mirrors


def _is_configured(package: Package, context: Context) -> bool:
    settings = [fact.removeprefix("registry <")[:-1] for fact in context.base.facts("registry") if " <" in fact]
    return not {url.host for url in distinct_urls(settings)}.isdisjoint(url.host for url in distinct_urls(package.urls))
