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
_DEEPEST = 12
_PIECE = 1 << 18


def differing_stretches(old: bytes, new: bytes) -> list[Stretch]:
    """Whole lines of each version, and where they start in `new`, in order. All other lines are the same in both."""
    stretches = []
    waiting = [(old, new, 0, 0)]
    while waiting:
        old, new, offset, depth = waiting.pop()
        start, end = _between_head_and_tail(old, new)
        old, new, offset = old[start : len(old) - len(new) + end], new[start:end], offset + start
        if len(old) > _SHORT and len(new) > _SHORT and depth < _DEEPEST and (shared := _shared_lines(old, new)):
            in_old, in_new, size = shared
            waiting.append((old[in_old + size :], new[in_new + size :], offset + in_new + size, depth + 1))
            waiting.append((old[:in_old], new[:in_new], offset, depth + 1))
        else:
            stretches.append((old, new, offset))
    return stretches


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


def _shared_lines(old: bytes, new: bytes) -> tuple[int, int, int] | None:
    """Some lines from near the middle, with the line ends round them: where they are in each, and their size."""
    for sixths in (3, 2, 4):
        start = new.find(b"\n", len(new) * sixths // 6)
        end = new.find(b"\n", start + _ANCHOR) + 1
        if start >= 0 and end and (found := old.find(new[start:end])) >= 0:
            return found, start, end - start
    return None


def _between_head_and_tail(old: bytes, new: bytes) -> tuple[int, int]:
    """The whole lines of `new` that lie between the head and the tail that it shares with `old`."""
    view, size = memoryview(new), len(new)
    head, high = 0, min(len(old), size)
    while high - head > 64:
        middle = (head + high) // 2
        if old.startswith(view[head:middle], head):
            head = middle
        else:
            high = middle
    tail, high = 0, min(len(old), size) - head
    while high - tail > 64:
        middle = (tail + high) // 2
        if old.startswith(view[size - middle : size - tail], len(old) - middle):
            tail = middle
        else:
            high = middle
    end = new.find(b"\n", size - tail)
    return new.rfind(b"\n", 0, head) + 1, size if end < 0 else end
