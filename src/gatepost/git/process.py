"""Run git. A process starts at once, so that several can work while Python imports."""

from __future__ import annotations

import os
import sys

from gatepost.errors import GatepostError
from gatepost.text import short

_ENVIRONMENT = {
    # Replace refs and grafts hide what a push really sends.
    b"GIT_NO_REPLACE_OBJECTS": b"1",
    b"GIT_GRAFT_FILE": b"/dev/null/none",
    # A partial clone would otherwise fetch what it lacks.
    b"GIT_NO_LAZY_FETCH": b"1",
    b"GIT_ALLOW_PROTOCOL": b"",
    b"GIT_OPTIONAL_LOCKS": b"0",
    # Into a pipe, git would write each commit of a long list by itself.
    b"GIT_FLUSH": b"0",
    b"LC_ALL": b"C",
}
# Editors such as Magit set these for every git that they start, and hooks inherit them.
_UNSET = (
    *(b"GIT_LITERAL_PATHSPECS", b"GIT_GLOB_PATHSPECS", b"GIT_NOGLOB_PATHSPECS", b"GIT_ICASE_PATHSPECS"),
    # `git config` alone reads this file, and then no other.
    b"GIT_CONFIG",
)
# Reading the index would otherwise run the command that this key names.
NO_FSMONITOR = ("-c", "core.fsmonitor=false")
_REPAIRS = (
    ("not a git repository", "Run this inside a repository."),
    ("dubious ownership", "Run this as the repository's owner."),
    ("unknown option", "Install git 2.39 or later."),
    ("index", "Rebuild the index: move the file aside and run git reset."),
    ("config", "Correct that git config file."),
)
_CHUNK = 1 << 16
# The fcntl module lacks the name where Python was built on old headers, as conda's is.
_F_SETPIPE_SZ = 1031
_WIDE_PIPE = 1 << 20


class GitError(GatepostError):
    pass


class NotARepository(GitError):
    pass


def missing_object_repair(folder: str) -> str:
    """A partial clone lacks objects by design, and Gatepost never fetches."""
    words = ("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
    if GitProcess(folder, *words).output(ok=(0, 1, 128)):
        return "This is a partial clone. Fetch what it lacks with: git fetch --refetch --no-filter"
    return "Run git fsck, and fetch or restore what it reports."


class GitProcess:
    def __init__(self, folder: str, *words: str) -> None:
        self._open: set[int] = set()
        self.folder = folder
        self._name = next(word for word in words if word[0] not in "-/" and "=" not in word)
        (stdin, self.stdin), (self.stdout, stdout), (self._stderr, stderr) = os.pipe(), os.pipe(), os.pipe()
        self._open = {self.stdin, self.stdout, self._stderr}
        actions = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate((stdin, stdout, stderr))]
        environment = {**os.environb, **_ENVIRONMENT}
        for name in _UNSET:
            environment.pop(name, None)
        try:
            self._pid = os.posix_spawnp("git", ["git", "-C", folder, *words], environment, file_actions=actions)
        except FileNotFoundError:
            raise GatepostError("git is not on PATH. Install git 2.39 or later.") from None
        finally:
            for end in (stdin, stdout, stderr):
                os.close(end)

    def __del__(self) -> None:
        """A long-lived git ends with its input. One command may go through hundreds of repositories."""
        self._close(*self._open)

    def output(self, feed: bytes = b"", *, ok: tuple[int, ...] = (0,)) -> bytes:
        """Everything that git prints. Any other exit status than those `ok` is an error."""
        import select

        received: dict[int, list[bytes]] = {self.stdout: [], self._stderr: []}
        unsent = memoryview(feed)
        # `select.select` fails on descriptors past 1,023.
        poll = select.poll()
        for end in received:
            poll.register(end, select.POLLIN)
        if unsent:
            os.set_blocking(self.stdin, False)
            poll.register(self.stdin, select.POLLOUT)
        elif self.stdin in self._open:
            self._close(self.stdin)
        while not self._open.isdisjoint(received):
            for end, _ in poll.poll():
                if end == self.stdin:
                    unsent = self._send(unsent)
                    is_done = not unsent
                else:
                    received[end].append(chunk := os.read(end, _CHUNK))
                    is_done = not chunk
                if is_done:
                    poll.unregister(end)
                    self._close(end)
        if os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]) not in ok:
            raise self._failure(b"".join(received[self._stderr]))
        return b"".join(received[self.stdout])

    def begin(self, feed: bytes) -> bytes:
        """Let git work while the caller does. What did not fit in the pipe is returned, to be given to `output`."""
        self.widen_pipe()
        os.set_blocking(self.stdin, False)
        if not (unsent := bytes(self._send(memoryview(feed)))):
            self._close(self.stdin)
        return unsent

    def widen_pipe(self) -> None:
        """Git can then work far ahead of us. Only Linux lets a pipe grow, and only within the user's quota."""
        if sys.platform == "linux":
            import fcntl

            try:
                fcntl.fcntl(self.stdout, _F_SETPIPE_SZ, _WIDE_PIPE)
            except OSError:
                pass

    def ignore_warnings(self) -> None:
        """For a long-lived process: empty its error pipe, which would stall it once full."""
        os.set_blocking(self._stderr, False)
        try:
            os.read(self._stderr, _CHUNK)
        except BlockingIOError:
            pass
        os.set_blocking(self._stderr, True)

    def kill(self) -> None:
        os.kill(self._pid, 9)
        os.waitpid(self._pid, 0)
        self._close(*self._open)

    def _send(self, data: memoryview) -> memoryview:
        """What is left to send. Nothing is, once git has stopped reading."""
        try:
            return data[os.write(self.stdin, data[:_CHUNK]) :]
        except BrokenPipeError:
            return data[:0]

    def _close(self, *ends: int) -> None:
        for end in ends:
            self._open.remove(end)
            os.close(end)

    def _failure(self, stderr: bytes) -> GitError:
        lines = stderr.decode(errors="replace").splitlines()
        said = [line.partition(": ")[2] for line in lines if line.startswith(("fatal: ", "error: "))] or lines
        cause = short(said[-1].rstrip("."), 240) if said else "no reason given"
        repair = next((repair for sign, repair in _REPAIRS if sign in cause), None)
        if repair is None:
            repair = "Correct git's config." if self._name == "config" else missing_object_repair(self.folder)
        if "not a git repository" in cause:
            return NotARepository(f"this folder is not a git repository. {repair}")
        return GitError(f"git {self._name} failed: {cause}. {repair}")
