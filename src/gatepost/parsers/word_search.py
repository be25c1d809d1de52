"""Look for many words at once.

Hyperscan is by far the fastest way, but takes longer to import and compile than an everyday commit may take in
all. So a set of words is looked for with `bytes.find` until that has cost as much as compiling it would.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from hyperscan import Database

    # A word's place among the words, and where it starts and ends.
    Match = tuple[int, int, int]

_SLICE = 1 << 18
# Sifting a text by the words' first bytes takes as long as looking for this many words one by one.
_MANY = 100
_HEAD = 4
# A long text has the first bytes of many words, each of which is then looked for.
_LONG_TEXT = 2000
_PASSES_AFTER_SIFTING = 200
# Costs, in bytes that `bytes.find` passes in the same time.
_COST_OF_A_SEARCH = 300
_COST_OF_IMPORTING = 15_000_000
_COST_OF_COMPILING_A_WORD = 30_000
_COST_OF_COMPILING_A_PATTERN = 3_000_000
_LONGEST_COMPILED = 1000
# Each match is a call into Python, which takes as long as a plain pass over this many bytes.
_BYTES_FOR_A_MATCH = 150
_FREE_MATCHES = 20


class Words:
    def __init__(self, *words: bytes, caseless: bool = False) -> None:
        """With `caseless`, the words are in lower case, and are found in any."""
        self._words = words
        self._caseless = caseless
        self._spent = 0
        self._by_head: dict[int | None, list[int]] = {}
        self._database: Database | None = None

    def occur_in(self, data: bytes) -> bool:
        if database := self._database or self._compiled_if_worth(data):
            return _ends(database, (data,), 0, len(data) + 1) is None
        if self._caseless:
            data = data.lower()
        return any(self._words[index] in data for index in self._sifted(data))

    def find(self, data: bytes, *, overlapping: bool = False) -> list[Match]:
        """In the order in which they end. Of those that overlap, the first to end stands, and then the longest."""
        matches = self._matches(data)
        if len(matches) < 2:
            return matches
        matches.sort(key=lambda match: (match[2], match[1], match[0]))
        return matches if overlapping else _apart(matches)

    def find_all(self, data: bytes, low: int = 0, high: int | None = None) -> Iterator[list[Match]]:
        """In the order in which they start, and then the shortest first. They come in batches, to bound memory."""
        high = len(data) if high is None else min(high, len(data))
        while high - low > _SLICE:
            matches = self._matches(data[low : min(low + _SLICE + max(map(len, self._words), default=0), high)], low)
            low += _SLICE
            yield sorted((match for match in matches if match[1] < low), key=_place)
        if matches := self._matches(data[low:high], low):
            yield sorted(matches, key=_place)

    def find_round(
        self, data: bytes, spans: Iterable[tuple[int, int]], before: int, after: int
    ) -> Iterator[list[Match]]:
        """The same, in and round some spans, which are in order. Spans that lie close are searched in one go."""
        regions: list[list[int]] = []
        for start, end in spans:
            if regions and start - before <= regions[-1][1]:
                regions[-1][1] = end + after
            else:
                regions.append([max(start - before, 0), end + after])
        for low, high in regions:
            yield from self.find_all(data, low, high)

    def find_longest(self, data: bytes) -> list[Match]:
        """In order. Of those that overlap, the first to start stands, and then the longest."""
        return _apart(sorted(self._matches(data), key=lambda match: (match[1], -match[2], match[0])))

    def compile(self) -> None:
        """For a caller who knows that much text is coming."""
        # The binding ends a word at its first NUL.
        fits = all(0 < len(word) <= _LONGEST_COMPILED and 0 not in word for word in self._words)
        if self._words and fits and not self._database:
            self._database = _compiled(self._words, literal=True, caseless=self._caseless)

    def is_quick(self, cost_without: int) -> bool:
        """Whether it is compiled, which it is once such costs add up to that of compiling."""
        self._spent += cost_without
        if not self._database and _has_paid(self._spent, _COST_OF_COMPILING_A_WORD * len(self._words)):
            self.compile()
        return bool(self._database)

    def _compiled_if_worth(self, data: bytes) -> Database | None:
        searches = min(len(self._words), _MANY)
        passes = _PASSES_AFTER_SIFTING if searches == _MANY and len(data) > _LONG_TEXT else 0
        self.is_quick((len(data) + _COST_OF_A_SEARCH) * searches + len(data) * passes)
        return self._database

    def _matches(self, data: bytes, offset: int = 0) -> list[Match]:
        words = self._words
        matches: list[Match] = []
        if database := self._database or self._compiled_if_worth(data):

            def note(index: int, _start: int, end: int, _flags: int, _context: object) -> None:
                matches.append((index, offset + end - len(words[index]), offset + end))

            database.scan((data,), note)  # type: ignore[type-var]
            return matches
        if self._caseless:
            data = data.lower()
        for index in self._sifted(data):
            start = data.find(words[index])
            while start >= 0:
                matches.append((index, offset + start, offset + start + len(words[index])))
                start = data.find(words[index], start + 1)
        return matches

    def _sifted(self, data: bytes) -> Iterable[int]:
        """Of many words, only those whose first four bytes are in the text, and those that are shorter."""
        if len(self._words) < _MANY:
            return range(len(self._words))
        if not self._by_head:
            self._by_head[None] = []
            for index, word in enumerate(self._words):
                head = int.from_bytes(word[:_HEAD], sys.byteorder) if len(word) >= _HEAD else None
                self._by_head.setdefault(head, []).append(index)
        heads: set[int | None] = {None}
        for start in range(min(_HEAD, len(data))):
            end = len(data) - (len(data) - start) % _HEAD
            heads.update(self._by_head.keys() & memoryview(data)[start:end].cast("I"))
        return [index for head in heads for index in self._by_head[head]]


class Shortcut:
    """A pattern that leads to the few places which a caller's plain pass over the text would care about."""

    def __init__(self, pattern: bytes, *, cost_per_byte: int) -> None:
        """`cost_per_byte` is that of the plain pass."""
        self._pattern = pattern
        self._cost_per_byte = cost_per_byte
        self._spent = 0
        self._database: Database | None = None

    def compile(self) -> None:
        self._database = self._database or _compiled([self._pattern])

    def ends(self, data: bytes) -> list[int] | None:
        """Where the matches end, in order, with a line end added to the text.

        None where the plain pass is quicker: for little text, or many matches.
        """
        if not self._database:
            self._spent += (len(data) + _COST_OF_A_SEARCH) * self._cost_per_byte
            if _has_paid(self._spent, _COST_OF_COMPILING_A_PATTERN):
                self.compile()
        if not self._database:
            return None
        return _ends(self._database, (data, b"\n"), _FREE_MATCHES, _BYTES_FOR_A_MATCH)


def _ends(database: Database, pieces: tuple[bytes, ...], free: int, bytes_for_each: int) -> list[int] | None:
    """Where the matches end. None as soon as there are more than `free`, and one for every so many bytes."""
    ends = []
    has_stopped = False

    def note(_index: int, _start: int, end: int, _flags: int, _context: object) -> bool:
        nonlocal has_stopped
        ends.append(end)
        has_stopped = len(ends) > free + end // bytes_for_each
        return has_stopped

    try:
        database.scan(pieces, note)  # type: ignore[type-var]
    except Exception:
        # The binding reports a stop as an error, and reports a deadline or an interrupt in `note` as the same one.
        if not has_stopped:
            raise
    return None if has_stopped else ends


def _has_paid(spent: int, cost_of_compiling: int) -> bool:
    if "hyperscan" in sys.modules:
        # Much text has come already, so more is likely to.
        return spent > cost_of_compiling // 2
    return spent > cost_of_compiling + _COST_OF_IMPORTING


def _compiled(patterns: Sequence[bytes], *, literal: bool = False, caseless: bool = False) -> Database:
    import hyperscan

    # Block mode also builds an automaton for tiny texts, which takes twice as long as all the rest.
    database = hyperscan.Database(mode=hyperscan.HS_MODE_VECTORED)
    database.compile(patterns, flags=hyperscan.HS_FLAG_CASELESS if caseless else 0, literal=literal)
    return database


def _place(match: Match) -> tuple[int, int]:
    return match[1:]


def _apart(matches: list[Match]) -> list[Match]:
    kept, done = [], 0
    for match in matches:
        _, start, end = match
        if start >= done:
            kept.append(match)
            done = end
    return kept
