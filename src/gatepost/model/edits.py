"""Where two versions of a text differ. Most edits leave most of a file alone, so the comparing stays in C."""

from __future__ import annotations

from itertools import chain, filterfalse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    # Some lines as they were, as they are, and where they start now.
    Stretch = tuple[bytes, bytes, int]

# A stretch this short is quicker to read than to divide.
_SHORT = 3000
_ANCHOR = 300
_CONTEXT = 64
_DEEPEST = 12
_PIECE = 1 << 18


def differing_stretches(old: bytes, new: bytes) -> list[Stretch]:
    """Whole lines of each version, and where they start in `new`, in order. All other lines are the same in both."""
    shorter = min(len(old), len(new))
    head = _shared_head(old, 0, new, 0, shorter)
    tail = _shared_tail(old, len(old), new, len(new), shorter - head)
    stretches = []
    # Places, not copies: a lockfile is divided many times over.
    waiting = [(head, len(old) - tail, head, len(new) - tail, 0)]
    while waiting:
        old_start, old_end, start, end, depth = waiting.pop()
        is_long = old_end - old_start > _SHORT and end - start > _SHORT and depth < _DEEPEST
        if is_long and (shared := _shared_lines(old, old_start, old_end, new, start, end)):
            in_old, in_new = shared
            head = _shared_head(old, in_old, new, in_new, min(old_end - in_old, end - in_new))
            tail = _shared_tail(old, in_old - 1, new, in_new - 1, min(in_old - old_start, in_new - start) - 1)
            waiting.append((in_old + head, old_end, in_new + head, end, depth + 1))
            waiting.append((old_start, in_old - 1 - tail, start, in_new - 1 - tail, depth + 1))
        else:
            stretches.append((old[old_start:old_end], new[start:end], start))
    return stretches


def joined(stretches: list[Stretch]) -> tuple[bytes, bytes]:
    """Their lines as they were, and as they are."""
    if len(stretches) == 1:
        return stretches[0][:2]
    olds, news, _ = zip(*stretches, strict=True)
    return b"\n".join(olds), b"\n".join(news)


def lines_of(text: bytes) -> Iterable[bytes]:
    return text.split(b"\n") if len(text) <= _PIECE else chain.from_iterable(_in_pieces(text))


def without_lines(text: bytes, unwanted: set[bytes]) -> bytes:
    if len(text) <= _PIECE:
        return b"\n".join(filterfalse(unwanted.__contains__, text.split(b"\n")))
    kept = (list(filterfalse(unwanted.__contains__, lines)) for lines in _in_pieces(text))
    return b"\n".join([b"\n".join(lines) for lines in kept if lines])


def _in_pieces(text: bytes) -> Iterator[list[bytes]]:
    """The lines, some at a time: a list of all the short lines of a file takes ten times its size."""
    start = 0
    while (end := text.find(b"\n", start + _PIECE)) >= 0:
        yield text[start:end].split(b"\n")
        start = end + 1
    yield text[start:].split(b"\n")


def _shared_lines(old: bytes, old_start: int, old_end: int, new: bytes, start: int, end: int) -> tuple[int, int] | None:
    """Where some lines from near the middle of a stretch start in each version."""
    for sixths in (3, 2, 4):
        first = new.find(b"\n", start + (end - start) * sixths // 6, end)
        last = new.find(b"\n", first + _ANCHOR, end)
        if first < 0 or last < 0:
            continue
        lines = new[first : last + 1]
        # Unless they were moved, they are about as far from the start or the end as they were.
        near = max(min(old_start + first - start, old_end - (end - first)) - _SHORT, old_start)
        found = old.find(lines, near, old_end)
        if found < 0:
            found = old.find(lines, old_start, min(near + len(lines), old_end))
        if found >= 0:
            return found + 1, first + 1
    return None


def _shared_head(old: bytes, old_start: int, new: bytes, start: int, most: int) -> int:
    """The size of the lines that both have from these starts of lines on, less the last few."""
    view, shift = memoryview(new), old_start - start
    low, high = start, start + most
    while high - low > _CONTEXT:
        middle = (low + high) // 2
        if old.startswith(view[low:middle], low + shift):
            low = middle
        else:
            high = middle
    return max(new.rfind(b"\n", start, low) + 1 - start, 0)


def _shared_tail(old: bytes, old_end: int, new: bytes, end: int, most: int) -> int:
    """The same for the lines before these ends of lines, with the line end that leads to them."""
    view, shift = memoryview(new), old_end - end
    low, high = end - most, end
    while high - low > _CONTEXT:
        middle = (low + high) // 2
        if old.startswith(view[middle:high], middle + shift):
            high = middle
        else:
            low = middle
    found = new.find(b"\n", high, end)
    return 0 if found < 0 else end - found
