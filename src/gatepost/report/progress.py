"""A counter for long scans. Short runs, pipes and logs never see it."""

from __future__ import annotations

import sys
import time

from gatepost.report.text import is_terminal

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.1
_WIPE = "\r\x1b[K"


class Progress:
    """`with Progress("commits", 400) as progress: progress.reach(10)`."""

    def __init__(self, noun: str, total: int) -> None:
        self._noun = noun
        self._total = total
        self._drawn = False
        self._due = time.monotonic() + QUIET_SECONDS if is_terminal(sys.stderr) else None

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print(_WIPE, end="", file=sys.stderr, flush=True)

    def reach(self, done: int) -> None:
        if self._due is None or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + REDRAW_SECONDS
        self._drawn = True
        print(f"{_WIPE}gatepost: checked {done:,} of {self._total:,} {self._noun}", end="", file=sys.stderr, flush=True)
