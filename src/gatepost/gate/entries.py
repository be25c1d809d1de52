"""Judge git's entries: read their content, and use every core where there are many."""

from __future__ import annotations

from itertools import chain, groupby

from gatepost.git.changes import Batch, change_sets
from gatepost.known.ecosystems import is_lockfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from gatepost.gate.session import Gate
    from gatepost.gate.sharing import Job
    from gatepost.git.entries import Entry
    from gatepost.model.finding import Finding

    # A commit, or None, and its entries.
    Group = tuple[str | None, list[Entry]]
    Piece = tuple[Batch, Entry]

# Below this many files, a second process costs more than it saves.
WORTH_SHARING = 200
_PLAIN_IN_A_PART = 48
# One watched file can take as long as hundreds of plain ones, so their parts are small.
_WATCHED_PARTS = 100


def judge_entries(gate: Gate, entries: list[Entry], scopes: Collection[str], tree: str | None = None) -> list[Finding]:
    """`tree` is the commit that the entries lead to, or `INDEX`."""
    return judge_groups(gate, [(None, entries)], scopes, tree)


def judge_groups(
    gate: Gate, groups: Sequence[Group], scopes: Collection[str], tree: str | None = None
) -> list[Finding]:
    """The findings are under the policy, approved or not."""
    (findings,) = judge_beside(gate, [], groups, scopes, tree)
    return findings


def judge_beside(
    gate: Gate, others: Sequence[Job], groups: Sequence[Group], scopes: Collection[str], tree: str | None = None
) -> list[list[Finding]]:
    """The findings of each other job, and last those of the groups. A process that ends its job goes on with these."""
    batches = [Batch(commit, entries) for commit, entries in groups]
    files = sum(len(batch.entries) for batch in batches)
    if files < WORTH_SHARING:
        return [*(job() for job in others), gate.judge(change_sets(gate.repository, batches, tree), scopes)]
    from gatepost.gate.sharing import shared_out

    found = shared_out(gate.repository, [*others, *_jobs(gate, batches, scopes, tree)], files)
    in_groups = chain.from_iterable(found[len(others) :])
    places = {batch.commit: place for place, batch in enumerate(batches)}
    return [*found[: len(others)], sorted(in_groups, key=lambda f: (places[f.commit], f.path or ""))]


def _jobs(gate: Gate, batches: list[Batch], scopes: Collection[str], tree: str | None) -> list[Job]:
    from gatepost.gate.sharing import shared_out

    def judging(part: list[Piece]) -> Job:
        return lambda: gate.judge(change_sets(gate.repository, _batched(part), tree), scopes)

    def sharing(jobs: list[Job], files: int) -> Job:
        return lambda: [finding for found in shared_out(gate.repository, jobs, files) for finding in found]

    # What every process needs is made once, before there are several.
    engine = gate.engine(scopes)
    engine.expect_much()
    _ = gate.repository.config
    # One process takes all the versions of a file in turn, so that each is read and parsed once.
    # The newest is first, since git stores the others as differences from it.
    versions: dict[str, list[Piece]] = {}
    for batch in reversed(batches):
        for entry in batch.entries:
            versions.setdefault(entry.path, []).append((batch, entry))
    paths = set(filter(engine.watches, versions))
    # A lockfile's versions are the longest job, which must not be left for the end.
    lockfiles = {path for path, pieces in versions.items() if len(pieces) > 1 and is_lockfile(path)}
    plain_paths = [*sorted(lockfiles - paths), *sorted(versions.keys() - lockfiles - paths)]
    plain = [piece for path in plain_paths for piece in versions[path]]
    watched = [piece for path in sorted(paths, key=_slowest_first) for piece in versions[path]]
    size = min(len(watched) // _WATCHED_PARTS + 1, _PLAIN_IN_A_PART)
    # The watched files are one job, so that one process loads their rules. Any helper that it gets is forked from it.
    jobs = [sharing([*map(judging, _parts(watched, size))], len(watched))] if watched else []
    return [*jobs, *map(judging, _parts(plain, _PLAIN_IN_A_PART))]


def _slowest_first(path: str) -> tuple[bool, int, str]:
    """So that no long job is left for one core at the end. Settings near the root reach the most other files."""
    return not is_lockfile(path), path.count("/"), path


def _parts(pieces: list[Piece], size: int) -> list[list[Piece]]:
    return [pieces[start : start + size] for start in range(0, len(pieces), size)]


def _batched(part: list[Piece]) -> list[Batch]:
    return [
        Batch(whole.commit, [entry for _, entry in pieces], whole)
        for whole, pieces in groupby(part, key=lambda piece: piece[0])
    ]
