"""End the guard's work before the agent's own timeout, after which every agent runs the call.

Importing `signal` would be an eighth of a plain call, so a thread keeps the time.
"""

from __future__ import annotations

import _thread
import faulthandler
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

# For when the thread cannot get a turn. The hook's command turns this exit's status into a denial.
_LAST_RESORT_SECONDS = 20


class Deadline:
    """`give_up` answers in the block's place, and ends the process."""

    # By `time.monotonic`, while one runs.
    end: float | None = None

    def __init__(self, seconds: float, give_up: Callable[[], NoReturn]) -> None:
        self._seconds = seconds
        self._give_up = give_up
        # Whoever takes it gives the answer.
        self._answering = _thread.allocate_lock()

    def __enter__(self) -> Deadline:
        Deadline.end = time.monotonic() + self._seconds
        faulthandler.dump_traceback_later(_LAST_RESORT_SECONDS, file=2, exit=True)
        _thread.start_new_thread(self._wait, ())
        return self

    def __exit__(self, *_: object) -> None:
        Deadline.end = None
        self._answering.acquire()
        faulthandler.cancel_dump_traceback_later()

    def interrupt_patterns(self) -> None:
        """A running pattern gives no thread a turn, and a result is withheld only by an answer."""
        import signal

        signal.signal(signal.SIGALRM, self._expire)
        signal.setitimer(signal.ITIMER_REAL, self._seconds)

    def _wait(self) -> None:
        time.sleep(self._seconds)
        self._expire()

    def _expire(self, *_: object) -> None:
        if Deadline.end:
            # If the thread is answering, the alarm waits here. Back in the pattern it would starve that answer.
            self._answering.acquire()
            self._give_up()
