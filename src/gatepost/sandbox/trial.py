"""Make the copy, run the command, and leave nothing behind."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gatepost.sandbox import isolation
from gatepost.sandbox.copy import make_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.gate.patch_tree import PatchedTree
    from gatepost.git.repository import Repository

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_BUBBLEWRAP = "Isolation: bubblewrap. No network, the real home is hidden, and only the scratch folders are writable."
_PLAIN = (
    "Isolation: scratch HOME and environment only, as bubblewrap does not work here. "
    "The command can still reach the network and your files."
)


def run_trial(repository: Repository, tree: PatchedTree, command: list[str], say: Callable[[str], None]) -> int:
    """The command's exit status, as a shell gives it."""
    root = Path(repository.root or repository.git_dir)
    with _scratch_folder() as scratch:
        copy, home, temp = scratch / "work" / (root.name or "root"), scratch / "home", scratch / "tmp"
        for folder in (copy, home, temp):
            folder.mkdir(parents=True)
        for line in make_copy(repository.git_dir, tree, scratch, copy):
            say(line)
        here = (copy / Path.cwd().relative_to(root)).resolve()
        here = here if here.is_dir() and here.is_relative_to(copy) and repository.root else copy
        # `env` finds the program inside the sandbox, and exits 127 if there is none.
        words = ["/usr/bin/env", "--", *command]
        if bubblewrap := isolation.find_bubblewrap():
            options = isolation.bubblewrap_options(copy, [home, temp], root, Path(repository.common_dir), command[0])
            words = [bubblewrap, *options, "--chdir", str(here), *words]
        say(_BUBBLEWRAP if bubblewrap else _PLAIN)
        status = _run_to_the_end(words, here, isolation.environment(home, temp))
    return status if status >= 0 else 128 - status


def _run_to_the_end(words: list[str], folder: Path, environment: dict[str, str]) -> int:
    # A stop must wait until there is a process to kill.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)

    def unblock() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    process = subprocess.Popen(words, cwd=folder, env=environment, start_new_session=True, preexec_fn=unblock)
    try:
        unblock()
        return process.wait()
    finally:
        # Whatever the command left running would write on into the copy.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Removed on any signal that asks us to stop. A second one cannot cut the removal short."""

    def ignore_stops() -> None:
        for stop in _STOPS:
            signal.signal(stop, signal.SIG_IGN)

    def interrupt(*_: object) -> None:
        ignore_stops()
        raise KeyboardInterrupt

    # Under nohup a hang-up stays ignored.
    heeded = [stop for stop in _STOPS if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN]
    handlers = {stop: signal.getsignal(stop) for stop in _STOPS}
    try:
        for stop in heeded:
            signal.signal(stop, interrupt)
        with TemporaryDirectory(prefix="gatepost-try-") as name:
            try:
                yield Path(name).resolve()
            finally:
                ignore_stops()
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
