"""Which paths changed, as modes and object ids, from git's raw diff format."""

from __future__ import annotations

import os

from gatepost.git.process import NO_FSMONITOR, GitError, missing_object_repair
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gatepost.git.process import GitProcess
    from gatepost.git.repository import Repository

    # A mode and an object id.
    Version = tuple[str, str]

# Stands for the index where a commit could be named.
INDEX = ":"
# It reads the index too.
_DIFF_TREE = (*NO_FSMONITOR, "diff-tree", "-r")
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
_ABSENT = "000000"


class Entry:
    __slots__ = ("new", "olds", "path")

    def __init__(self, path: str, olds: list[Version], new: Version | None) -> None:
        self.path = path
        # One for each parent that has the path.
        self.olds = olds
        self.new = new


def start_staged(repository: Repository, parent: str = "HEAD") -> GitProcess:
    return repository.start(*NO_FSMONITOR, "diff-index", "--cached", "--ita-invisible-in-index", *_RAW, parent, "--")


def staged_entries(repository: Repository, started: GitProcess, merged: Sequence[str] = ()) -> list[Entry]:
    """What the index holds that neither HEAD nor any `merged` commit does."""
    try:
        entries = _parse(started.output())[""]
    except GitError:
        if repository.head():
            raise
        entries = index_entries(repository)
    for parent in merged:
        theirs = {entry.path: entry for entry in _parse(start_staged(repository, parent).output())[""]}
        entries = [Entry(e.path, e.olds + theirs[e.path].olds, e.new) for e in entries if e.path in theirs]
    return entries


def index_entries(repository: Repository) -> list[Entry]:
    """Every file in the index, as an addition."""
    return _parse(start_staged(repository, repository.empty_tree()).output())[""]


def tree_entries(repository: Repository, old: str | None, new: str) -> list[Entry]:
    """The difference between two trees or commits. With no `old`, every file as an addition."""
    return _parse(repository.run(*_DIFF_TREE, *_RAW, old or repository.empty_tree(), new, "--"))[""]


def commit_entries(repository: Repository, commits: Sequence[str]) -> dict[str, list[Entry]]:
    """What each commit holds that none of its parents does. Ids after a commit's stand in for its parents."""
    return start_commit_entries(repository, commits)()


def start_commit_entries(repository: Repository, commits: Sequence[str]) -> Callable[[], dict[str, list[Entry]]]:
    """Git works on `commit_entries` until the result is called for. Do not fork meanwhile: git waits for its input."""
    git = repository.start(*_DIFF_TREE, "--stdin", "--always", "--root", "-c", *_RAW)
    unsent = git.begin("".join(commit + "\n" for commit in commits).encode())

    def read() -> dict[str, list[Entry]]:
        found = _parse(git.output(unsent))
        del found[""]
        if len(found) != len(commits):
            raise GitError(f"git diff-tree left out a commit. {missing_object_repair(repository.folder)}")
        return found

    return read


def _parse(raw: bytes) -> dict[str, list[Entry]]:
    """Entries by the commit id that heads them, or under "" where none does."""
    entries: list[Entry] = []
    found = {"": entries}
    fields = iter(os.fsdecode(raw).split("\0")[:-1])
    for field in fields:
        if field[0] != ":":
            entries = found[field] = []
            continue
        path = next(fields)
        if field[1] == ":":
            entries.append(_merged_entry(path, field))
            continue
        old_mode, new_mode, old, new, status = field[1:].split(" ")
        if status == "U":
            raise GitError(f"{short(path)} has an unresolved conflict. Resolve it and git add the file.")
        olds = [] if old_mode == _ABSENT else [(old_mode, old)]
        entries.append(Entry(path, olds, None if new_mode == _ABSENT else (new_mode, new)))
    return found


def _merged_entry(path: str, field: str) -> Entry:
    """The field has a mode for each parent and for the result, then their ids, then a status."""
    words = field.lstrip(":").split(" ")[:-1]
    sides = len(words) // 2
    *olds, new = zip(words[:sides], words[sides:], strict=True)
    return Entry(path, [old for old in olds if old[0] != _ABSENT], None if new[0] == _ABSENT else new)
