"""Entries with their content, streamed so that memory does not grow with the change."""

from __future__ import annotations

import os

from gatepost.git.entries import INDEX
from gatepost.git.process import GitError
from gatepost.model import MAX_FILE_BYTES
from gatepost.model.change import FILE, GITLINK, Change, ChangeSet
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

    from gatepost.git.entries import Entry, Version
    from gatepost.git.objects import GitObject
    from gatepost.git.repository import Repository

    Read = Callable[[str], GitObject | None]

_KEPT_BYTES = 48 * 1024 * 1024


class Batch:
    """Entries to judge, with all of their commit's for rules to look up."""

    def __init__(self, commit: str | None, entries: list[Entry], whole: Batch | None = None) -> None:
        self.commit = commit
        self.entries = entries
        self.by_path: dict[str, Entry] = whole.by_path if whole else {entry.path: entry for entry in entries}
        self.removed: list[str] = whole.removed if whole else [entry.path for entry in entries if entry.new is None]
        self.worked_out: dict[object, object] = whole.worked_out if whole else {}

    def piece(self, entry: Entry) -> Batch:
        return Batch(self.commit, [entry], self)


def change_sets(repository: Repository, batches: Sequence[Batch], tree: str | None = None) -> Iterator[ChangeSet]:
    """A set for each batch. Go through each once, in order: they share one stream.

    `tree` is the commit that the batches lead to, or `INDEX`.
    """
    wanted = [
        id
        for batch in batches
        for entry in batch.entries
        for mode, id in ([entry.new, *entry.olds] if entry.new else entry.olds)
        if mode != GITLINK
    ]
    blobs = _ReadAhead(repository, wanted)
    return (_StoredChanges(repository, batch, blobs.take, tree) for batch in batches)


def _read_file(repository: Repository, tree: str, path: str) -> bytes | None:
    found = repository.objects.read(f"{':0' if tree == INDEX else tree}:{path}")
    return found.data if found and found.kind == "blob" else None


def _list_files(repository: Repository, tree: str, folders: Sequence[str]) -> list[str]:
    if tree == INDEX:
        listed = repository.run("ls-files", "-z", "--full-name", "--", *folders)
    else:
        listed = repository.run("ls-tree", "-rz", "--name-only", "--full-tree", tree, "--", *folders)
    return os.fsdecode(listed).split("\0")[:-1]


class _ReadAhead:
    """Reads each blob once, though one commit's new version is the next one's old."""

    def __init__(self, repository: Repository, ids: list[str]) -> None:
        self._objects = repository.objects
        self._uses: dict[str, int] = {}
        for id in ids:
            self._uses[id] = self._uses.get(id, 0) + 1
        self._stream = self._objects.stream(list(self._uses))
        self._seen: set[str] = set()
        self._kept: dict[str, GitObject] = {}
        self._kept_bytes = 0

    def take(self, id: str) -> GitObject | None:
        if blob := self._kept.pop(id, None):
            self._kept_bytes -= len(blob.data)
        else:
            blob = self._objects.read(id) if id in self._seen else next(self._stream)
            self._seen.add(id)
        self._uses[id] -= 1
        if blob and self._uses[id] and self._kept_bytes + len(blob.data) <= _KEPT_BYTES:
            self._kept[id] = blob
            self._kept_bytes += len(blob.data)
        return blob


class _StoredChanges(ChangeSet):
    def __init__(self, repository: Repository, batch: Batch, take: Read, tree: str | None) -> None:
        self.commit = batch.commit
        self._repository = repository
        self._entries = batch.by_path
        self._removed = batch.removed
        self._worked_out = batch.worked_out
        self._order = batch.entries
        self._take = take
        if tree:
            self.read_tree = lambda path: _read_file(repository, tree, path)
            self.list_tree = lambda folders: _list_files(repository, tree, folders)

    @property
    def paths(self) -> Collection[str]:
        return self._entries.keys()

    def removed_paths(self) -> list[str]:
        return self._removed

    def to_judge(self) -> Iterator[Change]:
        return (self._load(entry, self._take) for entry in self._order)

    def get(self, path: str) -> Change | None:
        entry = self._entries.get(path)
        return self._load(entry, self._repository.objects.read) if entry else None

    def blobs_of(self, path: str) -> tuple[str | None, str | None]:
        entry = self._entries[path]
        return entry.olds[0][1] if entry.olds else None, entry.new[1] if entry.new else None

    def _load(self, entry: Entry, read: Read) -> Change:
        new, oversize = self._content(entry, entry.new, read, is_old=False) if entry.new else (None, False)
        olds = [self._content(entry, old, read, is_old=True)[0] for old in entry.olds]
        old_mode, old_id = entry.olds[0] if olds else (FILE, None)
        new_mode, new_id = entry.new or (FILE, None)
        return Change(
            entry.path,
            olds[0] if olds else None,
            new,
            old_mode=old_mode,
            new_mode=new_mode,
            other_parents=olds[1:],
            oversize=oversize,
            blobs=(old_id, new_id),
        )

    def _content(self, entry: Entry, version: Version, read: Read, *, is_old: bool) -> tuple[bytes, bool]:
        """The bytes, and whether there were too many to read."""
        mode, id = version
        if mode == GITLINK:
            return id.encode(), False
        if blob := read(id):
            return blob.data, blob.size > MAX_FILE_BYTES
        if not self._repository.config.is_partial_clone:
            raise GitError(f"object {id} ({short(entry.path)}) is missing. Run git fsck, and fetch it or add it again.")
        if is_old:
            # Without the old version, everything in the new one counts as added.
            return b"", False
        raise GitError(
            f"this partial clone lacks {short(entry.path)}, so it was not checked. "
            "Fetch it with: git fetch --refetch --no-filter"
        )
