"""What background children print after their fence has closed. It goes to the overflow, to be read in pages."""

from __future__ import annotations

import time

from gatepost.errors import GatepostError
from gatepost.fence.overflow import store_pages
from gatepost.fence.visible import Visible, character_start, line_end

MOST_KEPT = 1 << 20
_PAGE_SIZE = 8000
_SECONDS_BETWEEN_SAVES = 0.5


class LateOutput:
    """`name` must be a sealed one: nobody knows yet what the children will print."""

    def __init__(self, name: str, source: str) -> None:
        self._name = name
        self._source = source
        self._streams = {1: Visible(), 2: Visible()}
        self._text = bytearray()
        self._is_full = False
        self._saved = 0
        self._next_save = 0.0

    def take(self, number: int, data: bytes) -> None:
        if not self._is_full:
            self._add(self._streams[number].feed(data))

    def save_when_due(self) -> float | None:
        """A server may never end. Gives the seconds until it should be asked again, if there is more to save."""
        if self._saved < len(self._text) and (wait := self._next_save - time.monotonic()) > 0:
            return wait
        self._save()
        return None

    def finish(self) -> None:
        for stream in () if self._is_full else self._streams.values():
            self._add(stream.finish())
        self._save()

    def _add(self, text: bytes) -> None:
        fits = character_start(text, MOST_KEPT - len(self._text))
        self._text += text[:fits]
        if fits < len(text):
            self._text += b"\n[the rest was not kept]\n"
            self._is_full = True

    def _save(self) -> None:
        if self._saved == len(self._text):
            return
        text = bytes(self._text)
        self._saved, self._next_save = len(text), time.monotonic() + _SECONDS_BETWEEN_SAVES
        try:
            store_pages(self._name, text, shown=line_end(text, _PAGE_SIZE), page_size=_PAGE_SIZE, source=self._source)
        except (GatepostError, OSError):
            # The children must run on. Asking for the page gives a refused store's cause.
            return
