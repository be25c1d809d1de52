"""Judge git's entries: read their content, and use every core where there are many."""

from __future__ import annotations

from itertools import groupby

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
    batches = [Batch(commit, entries) for commit, entries in groups]
    if sum(len(batch.entries) for batch in batches) < WORTH_SHARING:
        return gate.judge(change_sets(gate.repository, batches, tree), scopes)
    places = {batch.commit: place for place, batch in enumerate(batches)}
    return sorted(_judge_on_all_cores(gate, batches, scopes, tree), key=lambda f: (places[f.commit], f.path or ""))


def _judge_on_all_cores(gate: Gate, batches: list[Batch], scopes: Collection[str], tree: str | None) -> list[Finding]:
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
    plain = [piece for path in sorted(versions) if path not in paths for piece in versions[path]]
    watched = [piece for path in sorted(paths, key=_slowest_first) for piece in versions[path]]
    size = min(len(watched) // _WATCHED_PARTS + 1, _PLAIN_IN_A_PART)
    # The watched files are one job, so that one process loads their rules. Any helper that it gets is forked from it.
    jobs = [sharing([*map(judging, _parts(watched, size))], len(watched))] if watched else []
    jobs += map(judging, _parts(plain, _PLAIN_IN_A_PART))
    return sharing(jobs, len(watched) + len(plain))()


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
