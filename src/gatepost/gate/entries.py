"""Judge git's entries: read their content, and use every core where there are many."""

from __future__ import annotations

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

# Below this many files, a second process costs more than it saves.
WORTH_SHARING = 200
_MOST_FILES_IN_A_PART = 64
# In a small tree the watched files are most of the work, and one part must not hold them all.
_FEWEST_PARTS = 20


def judge_entries(gate: Gate, entries: list[Entry], scopes: Collection[str], tree: str | None = None) -> list[Finding]:
    """`tree` is the commit that the entries lead to, or `INDEX`."""
    return judge_groups(gate, [(None, entries)], scopes, tree)


def judge_groups(
    gate: Gate, groups: Sequence[Group], scopes: Collection[str], tree: str | None = None
) -> list[Finding]:
    """The findings are under the policy, approved or not."""
    batches = [Batch(commit, entries) for commit, entries in groups]

    def judging(part: list[Batch]) -> Job:
        return lambda: gate.judge(change_sets(gate.repository, part, tree), scopes)

    if sum(len(batch.entries) for batch in batches) < WORTH_SHARING:
        return judging(batches)()
    from gatepost.gate.sharing import shared_out

    # One process takes all the versions of a file in turn, so that each is read and parsed once.
    # The newest is first, since git stores the others as differences from it.
    pieces = [batch.piece(entry) for batch in reversed(batches) for entry in batch.entries]
    pieces.sort(key=lambda piece: piece.entries[0].path)
    # What every process needs is made once, before there are several.
    gate.engine(scopes).expect_much()
    _ = gate.repository.config
    size = min(_MOST_FILES_IN_A_PART, len(pieces) // _FEWEST_PARTS + 1)
    parts = [pieces[start : start + size] for start in range(0, len(pieces), size)]
    # Long jobs start first, so that none is left for one core at the end: the lockfiles.
    order = sorted(range(len(parts)), key=lambda n: not _holds_lockfile(parts[n]))
    results = shared_out(gate.repository, [judging(parts[number]) for number in order], len(pieces))
    by_part = dict(zip(order, results, strict=True))
    places = {batch.commit: place for place, batch in enumerate(batches)}
    return sorted((f for number in sorted(by_part) for f in by_part[number]), key=lambda f: places[f.commit])


def _holds_lockfile(part: list[Batch]) -> bool:
    return any(is_lockfile(piece.entries[0].path) for piece in part if "lock" in piece.entries[0].path)
