"""Read objects by id or name from long-lived `git cat-file` processes."""

from __future__ import annotations

import os

from gatepost.git.process import NO_FSMONITOR, GitError, GitProcess, missing_object_repair
from gatepost.model import MAX_FILE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

# Unanswered requests must fit in a pipe, or both sides would wait to write.
_WINDOW = 96
# Through a narrow one, git and we take turns for every file.
_WORTH_A_WIDE_PIPE = 24
# A rule may look up hundreds of files, such as a workspace's manifests, that are then judged themselves.
_KEPT_SIZE = 16 * 1024
_MOST_KEPT = 1000
# A file's versions are read in a row, so few are needed again. Filling the usual 96 MB is a third of git's time.
_SMALL_CACHE = ("-c", "core.deltaBaseCacheLimit=6m")


class GitObject:
    __slots__ = ("data", "id", "kind", "size")

    def __init__(self, id: str, kind: str, size: int) -> None:
        self.id = id
        self.kind = kind
        self.size = size
        # Empty where the object is past MAX_FILE_BYTES.
        self.data = b""


class Objects:
    """Each call gives None for an object that is missing."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._idle = [_CatFile(folder)]
        self._kept: dict[str, GitObject] = {}

    def resolve(self, name: str) -> str | None:
        found = self._ask_one("info", name)
        return found.id if found else None

    def read(self, name: str) -> GitObject | None:
        found = self._kept.get(name) or self._ask_one("contents", name)
        if found and found.size <= _KEPT_SIZE and len(self._kept) < _MOST_KEPT:
            self._kept[found.id] = found
        return found

    def stream(self, ids: Sequence[str]) -> Iterator[GitObject | None]:
        """Git reads ahead while the caller works, and other calls may be made meanwhile."""
        kept = list(map(self._kept.get, ids))
        answers = self._ask("contents", [id for id, found in zip(ids, kept, strict=True) if not found])
        return (found or next(answers) for found in kept)

    def disown(self) -> None:
        """For a forked process, which must leave the running readers to its parent."""
        self._idle = []

    def _ask_one(self, verb: str, name: str) -> GitObject | None:
        # A name may come from a file's text. No path holds a NUL, and git would take what follows for another request.
        return None if "\0" in name else next(self._ask(verb, [name]))

    def _ask(self, verb: str, names: Sequence[str]) -> Iterator[GitObject | None]:
        reader, asked = None, 0
        for index, name in enumerate(names):
            if reader is None:
                reader, asked = self._idle.pop() if self._idle else _CatFile(self._folder), index
                if len(names) > _WORTH_A_WIDE_PIPE:
                    reader.process.widen_pipe()
            if asked < len(names) and asked - index <= _WINDOW // 2:
                reader.send(verb, names[asked : index + _WINDOW])
                asked = min(len(names), index + _WINDOW)
            try:
                found = reader.header(name)
            except GitError as error:
                # Older gits die on an object that a partial clone lacks, where newer ones say "missing".
                if "promisor" not in str(error):
                    raise
                yield None
                yield from self._ask_for_local(verb, names[index + 1 :])
                return
            if found and verb == "contents" and found.size > MAX_FILE_BYTES:
                # Starting again is quicker than reading past a gigabyte.
                reader.process.kill()
                reader = None
            elif found and verb == "contents":
                found.data = reader.body(found.size)
            if reader and index == len(names) - 1:
                self._idle.append(reader)
            yield found

    def _ask_for_local(self, verb: str, ids: Sequence[str]) -> Iterator[GitObject | None]:
        if not ids:
            return
        listing = GitProcess(
            self._folder, "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
        )
        local = set(listing.output().decode().split())
        answers = self._ask(verb, [id for id in ids if id in local])
        yield from (next(answers) if id in local else None for id in ids)


class _CatFile:
    def __init__(self, folder: str) -> None:
        self.process = GitProcess(folder, *NO_FSMONITOR, *_SMALL_CACHE, "cat-file", "--batch-command", "--buffer", "-z")
        self._answers = open(self.process.stdout, "rb", buffering=1 << 16, closefd=False)  # noqa: SIM115

    def send(self, verb: str, names: Sequence[str]) -> None:
        try:
            os.write(self.process.stdin, os.fsencode("".join([f"{verb} {name}\0" for name in names]) + "flush\0"))
        except BrokenPipeError:
            raise self._died() from None

    def header(self, name: str) -> GitObject | None:
        line = self._answers.readline()
        if "\n" in name and os.fsencode(name).startswith(line):
            line += b"".join(self._answers.readline() for _ in range(name.count("\n")))
        if not line.endswith(b"\n"):
            raise self._died()
        if line.endswith((b" missing\n", b" ambiguous\n", b" submodule\n")):
            self.process.ignore_warnings()
            return None
        id, kind, size = line.decode().split()
        return GitObject(id, kind, int(size))

    def body(self, size: int) -> bytes:
        data = self._answers.read(size)
        if self._answers.read(1) != b"\n":
            raise self._died()
        return data

    def _died(self) -> GitError:
        self.process.output()
        return GitError(f"git cat-file stopped early. {missing_object_repair(self.process.folder)}")
