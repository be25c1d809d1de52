"""Judge git's entries: read their content, and use every core where there are many."""

from __future__ import annotations

from gatepost.git.changes import Batch, change_sets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from gatepost.gate.session import Gate
    from gatepost.git.entries import Entry
    from gatepost.model.finding import Finding

# Below this many files, a second process costs more than it saves.
_WORTH_SHARING = 200
_FILES_IN_A_PART = 64


def judge_entries(gate: Gate, entries: list[Entry], scopes: Collection[str], tree: str | None = None) -> list[Finding]:
    """`tree` is the commit that the entries lead to, or `INDEX`."""
    return judge_groups(gate, [(None, entries)], scopes, tree)


def judge_groups(
    gate: Gate, groups: Sequence[tuple[str | None, list[Entry]]], scopes: Collection[str], tree: str | None = None
) -> list[Finding]:
    """Each group is a commit, or None, and its entries. The findings are under the policy, approved or not."""
    batches = [Batch(commit, entries) for commit, entries in groups]
    files = sum(len(batch.entries) for batch in batches)
    if files < _WORTH_SHARING:
        return gate.judge(change_sets(gate.repository, batches, tree), scopes)
    from gatepost.gate.sharing import MAX_PARTS, shared_out
    from gatepost.report.progress import Progress

    size = max(_FILES_IN_A_PART, files // MAX_PARTS + 1)
    parts = _in_parts(batches, size)
    # What every process needs is made once, before there are several.
    gate.engine(scopes)
    _ = gate.repository.config
    with Progress("files", files) as progress:
        reached = 0

        def judge(part: int) -> list[Finding]:
            nonlocal reached
            progress.step(max(0, part * size - reached))
            reached = max(reached, part * size)
            return gate.judge(change_sets(gate.repository, parts[part], tree), scopes)

        return shared_out(gate.repository, len(parts), judge)


def _in_parts(batches: list[Batch], size: int) -> list[list[Batch]]:
    parts: list[list[Batch]] = []
    room = 0
    for batch in batches:
        start = 0
        while start < len(batch.entries):
            if room == 0:
                parts.append([])
                room = size
            piece = batch.piece(start, start + room)
            parts[-1].append(piece)
            start += len(piece.entries)
            room -= len(piece.entries)
    return parts
