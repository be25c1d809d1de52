"""Refs, and git's record of how each came by its value."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from gatepost.git.repository import Repository

BRANCHES = "refs/heads/"
# Followed by a branch's name: work for that branch which waits for a signature.
HELD = "refs/held/"
TAGS = "refs/tags/"
TRACKING = "refs/remotes/"


def exact_refs(repository: Repository, names: Collection[str]) -> dict[str, str]:
    """The ids of those full names that exist. Elsewhere git takes a tag `refs/heads/x` for a missing branch `x`."""
    return {name: id for name, id in refs_under(repository, *names).items() if name in names}


def exact_commit(repository: Repository, name: str) -> str | None:
    """The same for one name. Every commit asks, so a process is started only where a tag or a branch could stand in."""
    id = repository.commit(name)
    if id and any(repository.commit(folder + name) for folder in (TAGS, BRANCHES)):
        return id if exact_refs(repository, [name]) else None
    return id


def refs_under(repository: Repository, *prefixes: str) -> dict[str, str]:
    """Ids by full name."""
    lines = repository.lines("for-each-ref", "--format=%(refname) %(objectname)", *prefixes)
    return dict(line.split(" ") for line in lines)


def symbolic_target(repository: Repository, ref: str) -> str | None:
    """The full name that `HEAD` or a remote's HEAD stands for."""
    if _has_reftable(repository):
        return next(iter(repository.lines("symbolic-ref", "--quiet", ref, ok=(0, 1))), None)
    # Every commit asks, and a file is much cheaper than a process.
    content = _read(repository.git_dir if ref == "HEAD" else repository.common_dir, ref)
    return content.removeprefix("ref: ").strip() if content.startswith("ref: ") else None


class Reflogs:
    """The logs of remote-tracking refs."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._has_reftable = _has_reftable(repository)
        self._from_reftable: dict[str, list[str]] | None = None

    def messages(self, ref: str) -> list[str]:
        """Newest first. A clone logs nothing for the refs that it makes."""
        if not self._has_reftable:
            lines = _read(self._repository.common_dir, f"logs/{ref}").split("\n")[:-1]
            return [line.partition("\t")[2] for line in reversed(lines)]
        if self._from_reftable is None:
            self._from_reftable = self._read_reftable()
        return self._from_reftable.get(ref, [])

    def value_before(self, ref: str, updates: int) -> str | None:
        """What the ref was before its last few updates. None if it did not exist."""
        found = self._repository.lines("rev-parse", "--quiet", "--verify", f"{ref}@{{{updates}}}", ok=(0, 1, 128))
        return self._repository.commit(found[0]) if found else None

    def _read_reftable(self) -> dict[str, list[str]]:
        words = ("log", "-g", "--no-show-signature", "--date=unix", "--format=%gD %gs", "--glob=refs/heads")
        entries = []
        for line in self._repository.lines(*words, "--glob=refs/remotes"):
            selector, _, message = line.partition(" ")
            ref, _, seconds = selector.removesuffix("}").partition("@{")
            entries.append((ref, int(seconds), message))
        cloned = min((time for _, time, message in entries if message.startswith("clone: ")), default=0)
        logs: dict[str, list[str]] = {}
        for ref, time, message in entries:
            # Here a clone does log its refs, with no message.
            logs.setdefault(ref, []).append("clone: " if not message and time <= cloned else message)
        return logs


def _has_reftable(repository: Repository) -> bool:
    return repository.config.get("extensions.refstorage") == "reftable"


def _read(folder: str, name: str) -> str:
    try:
        with open(f"{folder}/{name}", "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""
