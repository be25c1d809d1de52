"""What happened to one package's entries, and which of it an ordinary update does not explain."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum

from gatepost.model.gain import Kind
from gatepost.model.package import DEFAULT_REGISTRY_NAMES, GIT, PATH, REGISTRY, Package
from gatepost.parsers.ranges import Range, read_range
from gatepost.parsers.versions import Firmness, firmness, release_of, version_key
from gatepost.rules.deps.origins import distinct_urls, origin

HELD_BACK = "{} is held back"


class Direction(StrEnum):
    """In the order in which they are shown."""

    ADDED = "added"
    REMOVED = "removed"
    UPGRADED = "upgraded"
    DOWNGRADED = "downgraded"
    CHANGED = "changed"


class Step:
    """An entry and the one whose place it takes. Either may be missing."""

    def __init__(self, old: Package | None, new: Package | None) -> None:
        self.old = old
        self.new = new
        self.direction = _direction(old, new)


def _direction(old: Package | None, new: Package | None) -> Direction:
    if not old or not new:
        return Direction.REMOVED if old else Direction.ADDED
    before, after = version_key(old.version), version_key(new.version)
    was, now = read_range(old.version), read_range(new.version)
    if was and now and was.floor and now.floor:
        before, after = was.floor, now.floor
    if before == after or not (old.version and new.version):
        return Direction.CHANGED
    return Direction.UPGRADED if after > before else Direction.DOWNGRADED


def pair_up(gone: list[Package], fresh: list[Package], kept: list[Package]) -> list[Step]:
    """The steps of one package, of which a lockfile may hold several versions."""
    if len(gone) * len(fresh) > 10_000:
        return [Step(latest(gone), new) for new in fresh]
    steps = []
    olds, news = list(gone), list(fresh)
    for old, new in sorted(((old, new) for old in gone for new in fresh), key=_likeness, reverse=True):
        if old in olds and new in news:
            olds.remove(old)
            news.remove(new)
            steps.append(Step(old, new))
    for new in news:
        twins = [old for old in (*gone, *kept) if version_key(old.version) == version_key(new.version)]
        steps.append(Step(twins[0] if twins else None, new))
    return [*steps, *(Step(old, None) for old in olds)]


def _likeness(pair: tuple[Package, Package]) -> tuple[object, ...]:
    old, new = pair
    before, after = ([*release_of(package.version), 0, 0] for package in pair)
    is_forward = version_key(new.version) >= version_key(old.version)
    return old.group == new.group, before[:2] == after[:2], before[0] == after[0], is_forward, before, after


def latest(packages: list[Package]) -> Package | None:
    return max(packages, key=lambda package: version_key(package.version), default=None)


def suppliers(package: Package) -> set[str]:
    """Who serves the entry's code. It is empty for the default registry, where the file does not name that."""
    if package.kind == REGISTRY and package.commit:
        # Composer's registry serves every package from its author's forge account.
        return {url.host for url in distinct_urls(package.urls)}
    return {package.source.rstrip("/"), *map(origin, distinct_urls(package.downloads))} - {""}


def registry_of(package: Package) -> str:
    """Its address without the scheme, or its name. Empty for a default that the file does not name."""
    if package.registry or package.commit:
        address = package.registry
    else:
        # One host may serve several registries, each with its packages in folders of their names.
        tarball, found, _ = min(package.downloads, default="").partition(f"/{package.name}/-/")
        address = package.source or (tarball if found else min(suppliers(package), default=""))
    host, slash, path = address.rstrip("/").rpartition("://")[2].partition("/")
    name = host.rpartition("@")[2].lower() + slash + path
    return "" if name in DEFAULT_REGISTRY_NAMES else name


def doubts(old: Package, new: Package, *, is_lockfile: bool) -> Iterator[tuple[Kind, str]]:
    """Whatever keeps `new` from being the same or a newer release from the same source, each with its words."""
    if old.kind != new.kind or (new.kind != GIT and not _has_same_supplier(old, new)):
        yield Kind.PACKAGE_SOURCE, "another source for {}"
        return
    if new.kind == GIT and (old.source != new.source or not _is_later_revision(old, new)):
        yield Kind.PACKAGE_SOURCE, "another revision of {}"
    if new.hash_is_optional and old.is_hashed and not new.is_hashed:
        yield Kind.HASH_LOST, "{} lost its hash"
    if new.terms != old.terms:
        yield Kind.SETTING, "another entry for {}"
    if new.kind == PATH or new.version == old.version:
        return
    if not is_lockfile:
        yield from _range_doubts(read_range(old.version), read_range(new.version))
    elif version_key(new.version) < version_key(old.version):
        yield Kind.DOWNGRADE, "an older version of {}"
    elif new.kind == REGISTRY and not (release_of(old.version) and release_of(new.version)):
        yield Kind.SETTING, "a version of {} that cannot be compared"


def _has_same_supplier(old: Package, new: Package) -> bool:
    if new.kind == REGISTRY and registry_of(old) != registry_of(new):
        return False
    before, after = suppliers(old), suppliers(new)
    return after <= before and bool(after) == bool(before)


def _is_later_revision(old: Package, new: Package) -> bool:
    """A commit has no order, and may belong to a fork. A release's tag has both an order and an owner."""
    if (old.ref, old.commit) == (new.ref, new.commit):
        return True
    are_tags = all(firmness(ref) is Firmness.RELEASE and "." in ref for ref in (old.ref, new.ref))
    return are_tags and version_key(new.ref) > version_key(old.ref)


def _range_doubts(old: Range | None, new: Range | None) -> Iterator[tuple[Kind, str]]:
    if not old or not new:
        yield Kind.SETTING, "a version of {} that cannot be compared"
    elif new.floor and new.floor < old.floor:
        yield Kind.DOWNGRADE, "an older version of {}"
    elif (old.floor and not new.floor) or (old.is_exact and not new.is_exact):
        yield Kind.LOOSER_PIN, "a looser pin of {}"
    elif new.holds_back(old):
        yield Kind.DOWNGRADE, HELD_BACK
