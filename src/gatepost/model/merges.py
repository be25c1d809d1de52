"""Tell a merge that only picks among its parents' lines from one with an edit of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from gatepost.model.edits import lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.edits import Stretch

_MOST_SEARCHES = 8


class _Difference:
    """The lines in and round each edit, as one parent has them and as the result does."""

    def __init__(self, text: bytes, stretches: Sequence[Stretch]) -> None:
        olds, news = [], []
        for old, new, start in stretches:
            end = start + len(new)
            following = text.find(b"\n", end + 1)
            above = text[text.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
            below = text[end:following] if following >= 0 else text[end:]
            olds.append(above + old + below)
            news.append(above + new + below)
        # The empty line keeps one edit's last line from being a neighbour of the next one's first.
        self.old, self.new = b"\n\n".join(olds), b"\n\n".join(news)

    def surplus(self, lines: set[bytes]) -> dict[bytes, int]:
        """How much more often the result has each of these lines than the parent."""
        before, after = _count(lines, self.old), _count(lines, self.new)
        return {line: after.get(line, 0) - before.get(line, 0) for line in lines}


def has_own_edit(text: bytes, parents: Sequence[bytes], stretches: Sequence[Sequence[Stretch]]) -> bool:
    """Whether it has a line more often than all parents together, or has lost or moved one that they all have."""
    differences = [_Difference(text, of_parent) for of_parent in stretches]
    # Only what differs from every parent can be its own. In most merges nothing does.
    differences.sort(key=lambda difference: len(difference.old) + len(difference.new))
    gained, lost = _gained_and_lost(differences)
    # A few searches settle most merges that have a line of their own, before any whole version is counted.
    if any(all(line not in parent for parent in parents) for line in islice(gained, _MOST_SEARCHES)):
        return True
    pairs = _new_neighbours(differences)
    if not (doubtful := gained.union(lost, *pairs)):
        return False
    result = _count(doubtful, text)
    surpluses = [difference.surplus(doubtful) for difference in differences]
    earlier = {line: [result[line] - surplus[line] for surplus in surpluses] for line in doubtful}
    shared = {line for line in doubtful if all(earlier[line])}
    if any(result[line] > sum(earlier[line]) for line in gained) or not shared <= result.keys():
        return True
    if moved := set(filter(shared.issuperset, pairs)):
        moved.difference_update(*map(_neighbours, parents))
    return bool(moved)


def _gained_and_lost(differences: list[_Difference]) -> tuple[set[bytes], set[bytes]]:
    """The lines that the result has more often than each parent, and less often. The first difference is smallest."""
    nearest, *others = differences
    before, after = Counter(lines_of(nearest.old)), Counter(lines_of(nearest.new))
    gained = {line for line, times in after.items() if times > before.get(line, 0)}
    lost = {line for line, times in before.items() if times > after.get(line, 0)}
    for difference in others:
        surplus = difference.surplus(gained | lost)
        gained = {line for line in gained if surplus[line] > 0}
        lost = {line for line in lost if surplus[line] < 0}
    return gained, lost


def _new_neighbours(differences: list[_Difference]) -> set[tuple[bytes, bytes]]:
    nearest, *others = differences
    pairs = set(_neighbours(nearest.new))
    pairs.difference_update(_neighbours(nearest.old))
    for difference in others:
        if pairs:
            pairs.intersection_update(_neighbours(difference.new))
        if pairs:
            pairs.difference_update(_neighbours(difference.old))
    return set(filter(all, pairs))


def _neighbours(text: bytes) -> Iterator[tuple[bytes, bytes]]:
    return pairwise(lines_of(text))


def _count(lines: set[bytes], text: bytes) -> Counter[bytes]:
    return Counter(filter(lines.__contains__, lines_of(text))) if lines else Counter()
