"""What the git hooks would stop in a shell call, or have just stopped. The hooks still judge, so a miss is no pass."""

from __future__ import annotations

import os
import signal
import time

from gatepost.errors import GatepostError
from gatepost.gate.surroundings import Surroundings
from gatepost.git.refs import symbolic_target
from gatepost.git.repository import Repository
from gatepost.guard.deadline import Deadline
from gatepost.guard.disk import work_tree
from gatepost.guard.git_hooks import folder_of, is_plain_repository
from gatepost.guard.planned_push import CannotTell
from gatepost.guard.rehearsal import Rehearsal
from gatepost.known.programs.table import entry_of
from gatepost.model.command import DELETE, WRITE, is_known
from gatepost.rules.shell.accesses import accesses_of
from gatepost.rules.shell.git_call import GitCall
from gatepost.rules.shell.place import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.command import Command
    from gatepost.model.finding import Finding

# Of the guard's own deadline, past which the call would be denied.
_SECONDS_LEFT_OVER = 3.0


class Stop:
    """What stands in the way in one work tree."""

    def __init__(self, tree: str) -> None:
        self.tree = tree
        self.findings: list[Finding] = []
        self.action = "commit"
        # Whether the findings are in commits that exist, and whether the queue has them.
        self.is_committed = False
        self.is_waiting = False
        # Whether a push is to a protected branch.
        self.is_protected = False


class _OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way can handle it."""


def forecast(commands: Sequence[Command], trees: Sequence[str], since: float) -> list[Stop]:
    """For the work trees in which the commands may commit or push. A stop after `since` has just happened."""
    stops = [Stop(tree) for tree in trees]
    signal.signal(signal.SIGALRM, _give_up)
    unsure = list(stops)
    try:
        if Deadline.end:
            signal.setitimer(signal.ITIMER_REAL, max(Deadline.end - time.monotonic() - _SECONDS_LEFT_OVER, 0.001))
        for stop in stops:
            if _rehearse(stop, commands):
                unsure.remove(stop)
        signal.setitimer(signal.ITIMER_REAL, 0)
    except _OutOfTime:
        pass
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    for stop in unsure:
        if not stop.findings:
            _add_recent(stop, commands, since)
    return [stop for stop in stops if stop.findings]


def _rehearse(stop: Stop, commands: Sequence[Command]) -> bool:
    """Whether that told all. What follows the last git command cannot matter."""
    calls = {command: GitCall(command) for command in commands if command.name == "git"}
    here = [command for command, call in calls.items() if _tree_of(folder_of(command, call)) == stop.tree]
    hooked = [command for command in here if calls[command].subcommand in ("commit", "push")]
    if not hooked:
        return False
    before = commands[: commands.index(hooked[-1]) + 1]
    is_whole = all(command.name == "git" or _only_looks(command) for command in before)
    rehearsal = Rehearsal(Repository(stop.tree))
    try:
        with rehearsal:
            for command in before:
                if command in here:
                    if not is_plain_repository(command, calls[command]):
                        raise CannotTell
                    rehearsal.play(calls[command], folder_of(command, calls[command]))
    except (CannotTell, GatepostError, OSError):
        is_whole = False
    stop.findings = _without_touched(rehearsal.findings, stop.tree, before, (WRITE, DELETE))
    stop.action = "commit" if rehearsal.at_commit else "push"
    stop.is_committed = not (rehearsal.made or rehearsal.at_commit)
    stop.is_protected = rehearsal.pushes_to_protected
    for finding in stop.findings:
        if finding.commit in rehearsal.made:
            finding.commit = None
    return is_whole


def _add_recent(stop: Stop, commands: Sequence[Command], since: float) -> None:
    """An agent that was stopped tries again, and by then the hook has said what it found."""
    if not os.path.isdir(os.path.join(Repository(stop.tree).common_dir, "gatepost", "pending")):
        return
    from gatepost.approve.queue import queue_of
    from gatepost.state.pending import COMMIT, PUSH, Pending, ref_key

    surroundings = Surroundings(stop.tree)
    branch = surroundings.gate and symbolic_target(surroundings.gate.repository, "HEAD")
    named = {GitCall(command).subcommand for command in commands if command.name == "git"}
    kinds = named.intersection((COMMIT, PUSH)) or (COMMIT, PUSH)
    recent = [
        item
        for item in Pending(surroundings.state_folder).items()
        if item.kind in kinds and item.folder == stop.tree and item.written > since
        if item.kind == PUSH or item.ref_key == (branch and ref_key(branch))
    ]
    if items := queue_of(surroundings, recent).items:
        stop.action, stop.is_waiting = items[-1].kind, True
        stop.findings = _without_touched(items[-1].findings, stop.tree, commands, (DELETE,))


def _without_touched(
    findings: list[Finding], tree: str, commands: Sequence[Command], kinds: Sequence[str]
) -> list[Finding]:
    """What the call does to a file makes a finding in its present content beside the point."""
    others = [command for command in commands if command.name != "git"] if findings else []
    touched = [os.path.realpath(a.path) for c in others for a in accesses_of(c) if a.kind in kinds and is_known(a.path)]
    # A write to a folder, as by `mkdir -p` or `cp FILE FOLDER`, says little of what is in it.
    touched = [path for path in touched if kinds == (DELETE,) or not os.path.isdir(path)]
    return [f for f in findings if not (f.path and any(is_within(f"{tree}/{f.path}", path) for path in touched))]


def _only_looks(command: Command) -> bool:
    if command.transparent or command.name in ("cd", "echo", "true"):
        return not any(access.kind == WRITE for access in accesses_of(command))
    return bool(entry_of(command.name).files) and not any(a.kind in (WRITE, DELETE) for a in accesses_of(command))


def _tree_of(folder: str) -> str | None:
    tree = work_tree(folder) if is_known(folder) else None
    return tree and os.path.realpath(tree)


def _give_up(*_: object) -> None:
    raise _OutOfTime
