"""Share a long job among the machine's cores."""

from __future__ import annotations

import marshal
import os

from gatepost.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import NoReturn

    from gatepost.git.repository import Repository

# Parts are numbered with one byte.
MAX_PARTS = 256
_MAX_WORKERS = 4


def workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS)


def shared_out(repository: Repository, parts: int, judge: Callable[[int], list[Finding]]) -> list[Finding]:
    """The findings of parts 0 to `parts` - 1, in that order. Each process takes the next part that is free."""
    queue, filler = os.pipe()
    os.write(filler, bytes(range(parts)))
    os.close(filler)
    helpers = [_start_helper(repository, queue, judge) for _ in range(min(workers(), parts) - 1)]
    done = {part: judge(part) for part in _taken(queue)}
    for process, results in filter(None, helpers):
        with open(results, "rb") as pipe:
            data = pipe.read()
        if os.waitpid(process, 0)[1] == 0:
            done |= {part: list(map(_restored, records)) for part, records in marshal.loads(data).items()}
    os.close(queue)
    # A part that a helper failed at is done again here, so that its error is raised and nothing is skipped.
    return [finding for part in range(parts) for finding in (done[part] if part in done else judge(part))]


def _taken(queue: int) -> Iterator[int]:
    while part := os.read(queue, 1):
        yield part[0]


def _start_helper(repository: Repository, queue: int, judge: Callable[[int], list[Finding]]) -> tuple[int, int] | None:
    results, sink = os.pipe()
    try:
        process = os.fork()
    except OSError:
        return None
    if process == 0:
        os.close(results)
        _help(repository, queue, sink, judge)
    os.close(sink)
    return process, results


def _help(repository: Repository, queue: int, sink: int, judge: Callable[[int], list[Finding]]) -> NoReturn:
    try:
        # Whoever reads our output must not wait for a helper that outlives a failed run.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        repository.objects.disown()
        done = {part: [vars(finding) for finding in judge(part)] for part in _taken(queue)}
        with open(sink, "wb") as pipe:
            marshal.dump(done, pipe)
        os._exit(0)
    finally:
        os._exit(1)


def _restored(fields: dict[str, object]) -> Finding:
    finding = Finding.__new__(Finding)
    vars(finding).update(fields)
    return finding
