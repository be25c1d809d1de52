"""Checksums of each item's longest lines, so that a commit need not open 10,000 items.

The file is a cache. It holds the items folder's change time, and is brought up to date when that differs.
"""

from __future__ import annotations

import os
import time
from zlib import crc32

from gatepost.errors import GatepostError
from gatepost.model.change import Change
from gatepost.quarantine.location import ITEMS, checked_store
from gatepost.quarantine.store import ID_LENGTH, item_ids, load_item
from gatepost.state.files import Lock, read_bytes, remove, write_atomically

# Anything shorter turns up in ordinary files by chance.
MIN_LETTERS = 16
_ANCHORS = 3
_RECORD = 4 * _ANCHORS + ID_LENGTH
_ABANDONED_SECONDS = 3600
_BREAKS = b"\n\r\"'`<>.:!?"
_BREAKS_TO_NEWLINE = bytes.maketrans(_BREAKS, b"\n" * len(_BREAKS))
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum() and byte not in _BREAKS)


def bare_lines(text: bytes) -> list[bytes]:
    """Letters and digits alone, which survive indenting and commenting out. Quotes and stops also end a line."""
    for escaped in (b"\\n", b"\\r", b"\\t") if b"\\" in text else ():
        text = text.replace(escaped, b"" if escaped == b"\\t" else b"\n")
    return text.translate(_BREAKS_TO_NEWLINE, _PUNCTUATION).split()


def item_lines(data: bytes) -> list[bytes]:
    """An item's bare lines, read as a changed file would be."""
    return bare_lines(Change("", None, data).excerpts[0].whole) if data else []


class Index:
    def __init__(self, store: str, *, changed: bool = False) -> None:
        """Pass `changed` after a save: a coarse clock can give two changes the same time."""
        self._path = os.path.join(store, "index")
        self.items_folder = os.path.join(store, ITEMS)
        stamp, self._records = self._read()
        if changed or stamp != self._stamp():
            self._refresh()
        self._anchors: set[int] | None = None

    def candidates(self, lines: list[bytes]) -> list[str]:
        """The ids of items that share one of their longest lines with these."""
        numbers, width = memoryview(self._records).cast("I"), _RECORD // 4
        if self._anchors is None:
            self._anchors = set().union(*(numbers[column::width] for column in range(_ANCHORS))) - {0}
        shared = self._anchors.intersection(map(crc32, lines))
        if not shared:
            return []
        rows = {row for n in range(_ANCHORS) for row, anchor in enumerate(numbers[n::width]) if anchor in shared}
        return [self._records[(row + 1) * _RECORD - ID_LENGTH : (row + 1) * _RECORD].decode() for row in sorted(rows)]

    def _refresh(self) -> None:
        with Lock(self.items_folder):
            self._clear_abandoned_saves()
            stamp, old = self._stamp(), self._read()[1]
            known = {
                old[end - ID_LENGTH : end]: old[end - _RECORD : end] for end in range(_RECORD, len(old) + 1, _RECORD)
            }
            self._records = b"".join([known.get(id.encode()) or self._record(id) for id in item_ids(self.items_folder)])
            try:
                checked_store()
                header = b"gatepost-index 1 %d %b\n" % (crc32(self._records), stamp)
                write_atomically(self._path, header + self._records, durable=False)
            except (OSError, GatepostError):
                # The next run works it out again.
                return

    def _stamp(self) -> bytes:
        return b"%d" % os.stat(self.items_folder).st_ctime_ns

    def _read(self) -> tuple[bytes, bytes]:
        header, _, records = (read_bytes(self._path) or b"").partition(b"\n")
        start, _, stamp = header.rpartition(b" ")
        return (stamp, records) if start == b"gatepost-index 1 %d" % crc32(records) else (b"", b"")

    def _record(self, id: str) -> bytes:
        try:
            item = load_item(self.items_folder, id)
        except GatepostError:
            # `list` reports a damaged item. It must not stop every commit on the machine.
            return b""
        lines = item_lines(item.data) if item else []
        longest = sorted(dict.fromkeys(lines), key=len, reverse=True) if sum(map(len, lines)) >= MIN_LETTERS else []
        anchors = memoryview(bytearray(4 * _ANCHORS)).cast("I")
        for column, line in enumerate(longest[:_ANCHORS]):
            if column == 0 or len(line) >= MIN_LETTERS:
                anchors[column] = crc32(line)
        return anchors.tobytes() + id.encode()

    def _clear_abandoned_saves(self) -> None:
        """A save that was killed leaves its unfinished file."""
        for name in os.listdir(self.items_folder):
            if name.startswith(".") and name.endswith(".tmp"):
                path = os.path.join(self.items_folder, name)
                try:
                    if time.time() - os.lstat(path).st_mtime > _ABANDONED_SECONDS:
                        remove(path)
                except OSError:
                    continue
