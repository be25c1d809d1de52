"""Run a command with its output on pipes, and stand in for it towards signals."""

from __future__ import annotations

# `signal` and `subprocess` import `enum`, which alone costs half a bare interpreter start.
import _signal as signal  # type: ignore[import-not-found]
import os
import select
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import NoReturn

_ENDING = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_FORWARDED = (*_ENDING, signal.SIGUSR1, signal.SIGUSR2)
# Python ignores these, and a child would inherit that.
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
# Long enough for `> >(tee log)` to finish, too short to count as waiting for `sleep 3 &`.
_GRACE_SECONDS = 0.05
_READ_SIZE = 1 << 16


class Child:
    """With `merged`, both streams share a pipe and so keep their order."""

    def __init__(self, *, merged: bool = False) -> None:
        pipes = {number: os.pipe() for number in ((1,) if merged else (1, 2))}
        self._readers = {reader: number for number, (reader, _) in pipes.items()}
        self._writers = {number: writer for number, (_, writer) in pipes.items()}
        self._writers.setdefault(2, self._writers[1])
        self._pid = 0
        self._early_signals: list[int] = []
        self._wakeup, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, *_FORWARDED):
            if number == signal.SIGCHLD or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._forward)

    @property
    def stdout_identity(self) -> str:
        return identity(self._writers[1])

    @property
    def has_background_writers(self) -> bool:
        return bool(self._readers)

    def start(self, argv: Sequence[str], environment: Mapping[str, str]) -> None:
        # It stays in our process group, so that it keeps the terminal and a kill of the group reaches it.
        actions = [(os.POSIX_SPAWN_DUP2, writer, number) for number, writer in self._writers.items()]
        try:
            self._pid = os.posix_spawnp(
                argv[0], list(argv), environment, file_actions=actions, setsigdef=_IGNORED_BY_PYTHON
            )
        finally:
            for writer in set(self._writers.values()):
                os.close(writer)
        for number in self._early_signals:
            self._forward(number)

    def pump(self, take: Callable[[int, bytes], None], also: Mapping[int, Callable[[], None]]) -> int:
        """Hand over output until the child ends, and give its status. `also` is other descriptors to serve."""
        while True:
            if self._step(take, also, None):
                pid, status = os.waitpid(self._pid, os.WNOHANG)
                if pid:
                    self._pid = 0
                    break
        # One read of each pipe takes all that the child itself left there, however slow our reader is.
        self._step(take, also, 0, size=1 << 20)
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._readers and (left := deadline - time.monotonic()) > 0:
            self._step(take, also, left)
        code = os.waitstatus_to_exitcode(status)
        return code if code >= 0 else 128 - code

    def pump_background(
        self,
        take: Callable[[int, bytes], None],
        also: Mapping[int, Callable[[], None]],
        between: Callable[[], float | None] = lambda: None,
    ) -> None:
        """Serve the pipes until the last background process lets go of them, lest it die of SIGPIPE.

        `between` is called between reads, and gives the longest wait for the next.
        """
        while self._readers:
            self._step(take, also, between())

    def ignore_signals(self) -> None:
        """For the process that serves the background. It ends when its writers do."""
        signal.set_wakeup_fd(-1)
        for number in _FORWARDED:
            signal.signal(number, signal.SIG_IGN)

    def _step(
        self,
        take: Callable[[int, bytes], None],
        also: Mapping[int, Callable[[], None]],
        timeout: float | None,
        size: int = _READ_SIZE,
    ) -> bool:
        """True when a signal has come."""
        ready = select.select([*self._readers, *also, self._wakeup], [], [], timeout)[0]
        for descriptor in ready:
            if descriptor == self._wakeup:
                os.read(descriptor, 256)
            elif descriptor in also:
                also[descriptor]()
            else:
                data = os.read(descriptor, size)
                try:
                    if data:
                        take(self._readers[descriptor], data)
                        continue
                except BrokenPipeError:
                    # Our reader has gone. The child learns of it as it would have without us.
                    pass
                del self._readers[descriptor]
                os.close(descriptor)
        return self._wakeup in ready

    def _forward(self, number: int, _frame: object = None) -> None:
        if number not in _FORWARDED:
            return
        if not self._pid:
            self._early_signals.append(number)
            return
        # A shell passes no signal on to its pipeline.
        for pid in _family(self._pid) if number in _ENDING else [self._pid]:
            try:
                os.kill(pid, number)
            except (ProcessLookupError, PermissionError):
                pass


def identity(descriptor: int) -> str:
    """Equal for descriptors that lead to the same file or pipe."""
    status = os.fstat(descriptor)
    return f"{status.st_dev}:{status.st_ino}"


def become(argv: Sequence[str]) -> NoReturn:
    for number in _IGNORED_BY_PYTHON:
        signal.signal(number, signal.SIG_DFL)
    os.execvp(argv[0], list(argv))


def _family(root: int) -> list[int]:
    """A process and its descendants."""
    children: dict[int, list[int]] = {}
    for pid, parent in _parents().items():
        children.setdefault(parent, []).append(pid)
    family = [root]
    for pid in family:
        family += children.pop(pid, ())
    return family


def _parents() -> dict[int, int]:
    if not os.path.exists("/proc/self/stat"):
        import subprocess

        listed = subprocess.run(["/bin/ps", "-A", "-o", "pid=,ppid="], capture_output=True).stdout.split()
        return dict(zip(map(int, listed[::2]), map(int, listed[1::2]), strict=True))
    parents = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                parents[int(name)] = int(file.read().rpartition(b")")[2].split()[1])
        except (OSError, IndexError):
            continue
    return parents
