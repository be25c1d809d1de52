"""Share a long job among the machine's cores."""

from __future__ import annotations

import marshal
import os
from functools import cache

from gatepost.model.finding import Finding
from gatepost.model.gain import Gain
from gatepost.report.progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, NoReturn

    from gatepost.git.repository import Repository

    Job = Callable[[], list[Finding]]

# A ticket is one byte in a pipe, and stands for its share of the jobs.
_TICKETS = 256
_MAX_WORKERS = 4


def workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS)


class _Cores:
    """A pipe with a byte for each idle core. A job may share out its own work, on the cores that others have left."""

    def __init__(self) -> None:
        self._idle, self._returned = os.pipe()
        os.set_blocking(self._idle, False)
        os.write(self._returned, bytes(workers() - 1))
        self._has_own = True
        self._parent: int | None = None

    def take(self) -> bool:
        try:
            return bool(os.read(self._idle, 1))
        except BlockingIOError:
            return False

    def leave_own(self) -> None:
        if self._has_own:
            os.write(self._returned, bytes(1))
        self._has_own = False

    def take_own(self) -> None:
        """Waiting for one would never end if its holder were killed."""
        self._has_own = self._has_own or self.take()

    def assume_own(self, parent: int) -> None:
        """In a new helper, for which its parent has taken one."""
        self._has_own = True
        self._parent = parent

    def end_if_orphaned(self) -> None:
        """Nobody reads the findings of a helper whose parent has failed or was killed."""
        if self._parent is not None and self._parent != os.getppid():
            os._exit(1)


@cache
def _cores() -> _Cores:
    return _Cores()


def shared_out(repository: Repository, jobs: Sequence[Job], files: int) -> list[list[Finding]]:
    """The findings of each job. This process takes the first, and then each takes the next that is free.

    The number of `files` is for showing progress.
    """
    queue, filler = os.pipe()
    os.write(filler, bytes(range(min(len(jobs), _TICKETS))))
    os.close(filler)
    helpers: list[tuple[int, int] | None] = []
    done = {}
    with Progress("files", files) as progress:
        for share in _taken(queue, len(jobs)):
            while len(helpers) < len(jobs) - share.stop and _cores().take():
                helpers.append(_start_helper(repository, queue, jobs))
            for number in share:
                progress.reach(files * number // len(jobs))
                done[number] = jobs[number]()
                # A lockfile's takes milliseconds, and when it is asked for the other cores are idle.
                _ = [finding.fingerprint for finding in done[number]]
    _cores().leave_own()
    for process, results in filter(None, helpers):
        with open(results, "rb") as pipe:
            data = pipe.read()
        if os.waitpid(process, 0)[1] == 0:
            done |= {number: list(map(_restored, records)) for number, records in marshal.loads(data).items()}
    os.close(queue)
    _cores().take_own()
    # A job that a helper failed at is done again here, so that its error is raised and nothing is skipped.
    return [done[number] if number in done else job() for number, job in enumerate(jobs)]


def _taken(queue: int, jobs: int) -> Iterator[range]:
    tickets = min(jobs, _TICKETS)
    while ticket := os.read(queue, 1):
        _cores().end_if_orphaned()
        yield range(jobs * ticket[0] // tickets, jobs * (ticket[0] + 1) // tickets)


def _start_helper(repository: Repository, queue: int, jobs: Sequence[Job]) -> tuple[int, int] | None:
    results, sink = os.pipe()
    parent = os.getpid()
    try:
        process = os.fork()
    except OSError:
        return None
    if process == 0:
        os.close(results)
        _help(repository, parent, queue, sink, jobs)
    os.close(sink)
    return process, results


def _help(repository: Repository, parent: int, queue: int, sink: int, jobs: Sequence[Job]) -> NoReturn:
    try:
        # Whoever reads our output must not wait for a helper that outlives a failed run.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        repository.objects.disown()
        _cores().assume_own(parent)
        done = {n: list(map(_flattened, jobs[n]())) for share in _taken(queue, len(jobs)) for n in share}
        _cores().leave_own()
        with open(sink, "wb") as pipe:
            marshal.dump(done, pipe)
        os._exit(0)
    finally:
        os._exit(1)


def _flattened(finding: Finding) -> dict[str, Any]:
    return vars(finding) | {"gains": [gain.to_record() for gain in finding.gains]}


def _restored(fields: dict[str, Any]) -> Finding:
    finding = Finding.__new__(Finding)
    vars(finding).update(fields, gains=tuple(map(Gain.from_record, fields["gains"])))
    return finding
