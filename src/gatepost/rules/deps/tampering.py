"""Whether a file still installs the same code under each name and version."""

from __future__ import annotations

from binascii import a2b_base64
from collections.abc import Iterable, Iterator

from gatepost.model.finding import GAIN
from gatepost.model.package import GIT, PATH, REGISTRY, URL, Fault, Hash, Package
from gatepost.parsers.versions import Firmness, firmness, is_same_commit, version_key
from gatepost.rules.deps import signs
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.origins import label, shown
from gatepost.rules.deps.signs import EXTRA_HASH, LOST_HASH, NEW_HASH, WEAKER_HASH, Problem, Sign
from gatepost.text import short

_STRENGTH = {"md5": 1, "sha1": 2, "sha224": 3, "sha256": 4, "sha384": 5, "sha512": 6}

# An algorithm and a value.
Digest = tuple[str, str]


def file_signs(comparison: Comparison) -> Iterator[Sign]:
    """Where the file as a whole has begun to contradict itself."""
    for fault, subject in sorted(comparison.new.faults.difference(*(old.faults for old in comparison.earlier))):
        # A new file verifies more than none did.
        if comparison.earlier or fault is not Fault.UNVERIFIED:
            yield signs.BY_FAULT[fault].about(short(subject), f"{fault} {subject}")


def entry_signs(comparison: Comparison) -> Iterator[Sign]:
    is_rehashed = _is_rehashed(comparison)
    for package in comparison.fresh:
        if not package.faults and package.name not in comparison.before:
            continue
        problems = [signs.BY_FAULT[fault] for fault in sorted(package.faults)]
        if problem := _replacement(comparison, package, is_rehashed):
            problems.append(problem)
        for problem in problems:
            yield problem.about(label(package), package.spelled_out())


def loss_signs(comparison: Comparison) -> Iterator[Sign]:
    if not comparison.is_lockfile or not comparison.earlier:
        return
    if comparison.project.ecosystem.locks_only_hashes:
        yield from _lost_sums(comparison)
    else:
        yield from _emptied(comparison)


def alias_signs(comparison: Comparison) -> Iterator[Sign]:
    new, earlier, project = comparison.new, comparison.earlier, comparison.project
    old_aliases = {alias for old in earlier for alias in old.aliases}
    old_alias_names = {installed for installed, _ in old_aliases}
    for alias in sorted(new.aliases - old_aliases):
        installed, real = alias
        is_declared = alias in new.declared_aliases or any(alias in other.aliases for other in project.everywhere)
        was_in_use = installed in comparison.earlier_names or installed in old_alias_names
        if (was_in_use and project.ecosystem.aliases_take_over) or (earlier and not is_declared):
            yield signs.alias_of(shown(real), is_declared=is_declared).about(shown(installed), repr(alias))


def _is_rehashed(comparison: Comparison) -> bool:
    """Yarn rewrites its checksums along with its cache key. A few rewritten ones are something else."""
    new, earlier = comparison.new, comparison.earlier
    if not earlier or any(old.hash_scheme == new.hash_scheme for old in earlier):
        return False
    hashed = sum(package.is_hashed for package in new.packages)
    return 2 * len(comparison.fresh) >= hashed or any(not old.hash_scheme for old in earlier)


def _replacement(comparison: Comparison, package: Package, is_rehashed: bool) -> Problem | None:
    """What shows that the entry's code is no longer held to what its name and version stood for."""
    alike = [old for old in comparison.before.get(package.name, ()) if old.kind == package.kind]
    if package.kind == PATH or not alike:
        return None
    twins = [old for old in alike if version_key(old.version) == version_key(package.version)]
    pinned = [old for old in twins if old.commit]
    if package.commit and pinned and not any(is_same_commit(old.commit, package.commit) for old in pinned):
        return signs.NEW_COMMIT if comparison.is_lockfile and not _may_move(comparison, package, pinned) else None
    return _other_download(comparison, package, twins, alike, is_rehashed)


def _other_download(
    comparison: Comparison, package: Package, twins: list[Package], alike: list[Package], is_rehashed: bool
) -> Problem | None:
    if package.kind == URL and all(old.source != package.source for old in twins):
        if comparison.is_lockfile and twins and not comparison.project.asks_anew(package.name):
            return signs.NEW_URL
        twins = []
    if package.hash_is_optional:
        # Another variant of a release, such as Gradle's `bin` for its `all`, is another download.
        twins = [old for old in twins if old.group == package.group]
    problem = None
    if twins and not is_rehashed:
        problem = hash_problem(package, twins, any_hash_will_do=comparison.project.ecosystem.any_hash_will_do)
        if problem and problem.risk == GAIN and _has_moved(comparison, package, twins):
            problem = signs.MOVED_UNCHECKED
    elif package.needs_hash and not package.is_hashed and all(old.is_hashed for old in alike):
        problem = None if package.hash_is_optional else signs.LOST_HASH
    # A commit pins the content by itself.
    return None if problem is signs.LOST_HASH and package.kind == GIT else problem


def _has_moved(comparison: Comparison, package: Package, twins: list[Package]) -> bool:
    """Many files name no address, and leave that to the registry settings."""
    if all((old.urls, old.registry) != (package.urls, package.registry) for old in twins):
        return True
    return comparison.project.changes_registries


def _may_move(comparison: Comparison, package: Package, pinned: list[Package]) -> bool:
    """A git dependency gets new commits under one version when it follows a branch, or its manifest moves it."""
    project = comparison.project
    if package.kind == REGISTRY:
        return bool(package.ref)
    if project.asks_anew(package.name):
        return True
    asked = [p for manifest in project.everywhere for p in manifest.packages if p.name == package.name]
    refs = {p.ref for p in asked if p.kind == GIT} or {p.ref for p in (package, *pinned) if p.ref}
    if refs and max(map(firmness, refs)) < Firmness.RELEASE:
        return True
    # Crates of one repository move together, though the manifest names only one of them.
    siblings = (p.name for p in comparison.fresh if p.commit == package.commit and p.name != package.name)
    return any(map(project.asks_anew, siblings))


def _emptied(comparison: Comparison) -> Iterator[Sign]:
    """A lockfile with no package left is as good as deleted."""
    new = comparison.new
    if new.skipped or any(package.kind != PATH for package in new.packages):
        return
    had = set.intersection(*({p.name for p in old.packages if p.kind != PATH} for old in comparison.earlier))
    project = comparison.project
    # Where local packages stay locked, one of them may just have dropped the last outside one.
    is_unexplained = project.ecosystem.needs_lockfile and not project.has_other_changes and not new.packages
    needed = had if is_unexplained else project.to_lock()
    for name in sorted((had & needed) - new.names):
        yield signs.UNLOCKED.about(shown(name), "-" + name)


def _lost_sums(comparison: Comparison) -> Iterator[Sign]:
    """go.sum has no entry without a hash, so a lost hash is a lost line that go.mod still needs."""
    kept, *had = (
        {(p.name, p.version, file) for p in side.packages for file, _, _ in p.hashes}
        for side in (comparison.new, *comparison.earlier)
    )
    lost = set.intersection(*had) - kept
    if not lost:
        return
    asked = comparison.project.asked_in(comparison.project.beside)
    replaced = {p.name for p in asked if p.kind != REGISTRY or p.group == "replace"}
    for package in asked:
        # Tidying drops the hash of an indirect module's code once nothing imports it.
        files = ("go.mod",) if package.group == "indirect" else ("go.mod", "module")
        if package.name not in replaced and any((package.name, package.version, file) in lost for file in files):
            yield signs.LOST_HASH.about(shown(package.name), "-" + package.spelled_out())


def hash_problem(package: Package, twins: list[Package], *, any_hash_will_do: bool) -> Problem | None:
    """Whether an entry still pins the same bytes as `twins`, the earlier entries of the same release."""
    earlier = [_by_file(twin.hashes) for twin in twins if twin.is_hashed]
    if not earlier:
        return None
    if not package.is_hashed:
        return LOST_HASH if package.needs_hash and len(earlier) == len(twins) else None
    now = _by_file(package.hashes)
    known = {digest for files in earlier for digests in files.values() for digest in digests}
    problems = []
    for file, digests in now.items():
        before = [files[file] for files in earlier if files.get(file)]
        problem = _file_problem(digests, before, known, any_hash_will_do)
        if problem and not (problem is NEW_HASH and file in package.rebuilt_files):
            problems.append(problem)
    if problems:
        return next((problem for problem in problems if problem.risk != GAIN), problems[0])
    # Files come and go, but a release whose files are all new has been replaced.
    if any_hash_will_do and all(map(known.isdisjoint, now.values())):
        return NEW_HASH
    return None


def _file_problem(
    digests: set[Digest], before: list[set[Digest]], known: set[Digest], any_hash_will_do: bool
) -> Problem | None:
    """`before` are the same file's earlier digests, and `known` are those of any file of the release."""
    if not digests:
        return LOST_HASH if before or any_hash_will_do else None
    if not before:
        return None
    algorithms = {algorithm for group in before for algorithm, _ in group}
    is_weaker = _strength(digests) < min(map(_strength, before))
    if any_hash_will_do and all(algorithm in _STRENGTH.keys() - algorithms for algorithm, _ in digests):
        # Such a hash may be that of a file which was added to the release, so a stronger one proves nothing either.
        return WEAKER_HASH if is_weaker else signs.OTHER_ALGORITHM
    if any(algorithm in algorithms or any_hash_will_do for algorithm, _ in digests.difference(*before)):
        return EXTRA_HASH if digests & known else NEW_HASH
    if not _strength(digests) and (is_weaker or digests.isdisjoint(known)):
        return signs.UNKNOWN_HASH
    return WEAKER_HASH if is_weaker else None


def _by_file(hashes: Iterable[Hash]) -> dict[str, set[Digest]]:
    files: dict[str, set[Digest]] = {}
    for file, algorithm, value in hashes:
        digests = files.setdefault(file, set())
        if value:
            digests.add((algorithm, _as_hex(algorithm, value)))
    return files


def _as_hex(algorithm: str, value: str) -> str:
    if algorithm != "sha1" or not value.endswith("="):
        return value
    try:
        return a2b_base64(value).hex()
    except ValueError:
        return value


def _strength(digests: set[Digest]) -> int:
    return max(_STRENGTH.get(algorithm, 0) for algorithm, _ in digests)
