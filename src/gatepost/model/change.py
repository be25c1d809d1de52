"""A changed file, and what the change added to it."""

from __future__ import annotations

from itertools import count

from gatepost.model.edits import differing_stretches, joined, lines_of, without_lines
from gatepost.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
    from typing import Any, TypeVar

    from gatepost.model.edits import Stretch

    T = TypeVar("T")

FILE = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
GITLINK = "160000"
_UTF8_BOM = b"\xef\xbb\xbf"
# One byte is quicker to find than a string.
_NUL, _CR = b"\0\r"


class Excerpt:
    """The lines of a file that no earlier version had, as UTF-8 with LF line ends."""

    def __init__(self, whole: bytes, earlier: Sequence[bytes] = (), *, binary: bool = False) -> None:
        self.whole = whole
        self.binary = binary
        self.data = whole
        # The lines in and round each edit: in the first earlier version, now, and where they start now.
        self.stretches = differing_stretches(earlier[0], whole) if earlier else []
        self._known: set[bytes] | None = None
        self._numbers: Sequence[int] | None = None
        self._counted = (0, 0)
        if earlier:
            old, new = joined(self.stretches)
            self._known = set(lines_of(old))
            for other in earlier[1:]:
                self._known.update(lines_of(other))
            self.data = without_lines(new, self._known)

    def line_at(self, offset: int) -> int:
        """The file's line number for an offset into `data`. Rising offsets cost one pass in all."""
        since, index = self._counted if offset >= self._counted[0] else (0, 0)
        index += self.data.count(b"\n", since, offset)
        self._counted = (offset, index)
        return index + 1 if self._known is None else self._line_numbers()[index]

    def lines(self) -> Iterator[tuple[int, str]]:
        if self.data:
            numbers = count(1) if self._known is None else self._line_numbers()
            for number, line in zip(numbers, lines_of(self.data), strict=False):
                yield number, line.decode("utf-8", "replace")

    def _line_numbers(self) -> Sequence[int]:
        if self._numbers is None:
            from array import array

            self._numbers, first, counted = array("I"), 1, 0
            for _, new, start in self.stretches:
                first, counted = first + self.whole.count(b"\n", counted, start), start
                lines = enumerate(lines_of(new), first)
                self._numbers.extend(number for number, line in lines if line not in (self._known or ()))
        return self._numbers


class Change:
    """One path, before and after. None means absent, and a rename is a deletion and an addition.

    A symlink's content is its target, and a gitlink's is its commit id. A commit or tag message
    is a new file whose path is empty.
    """

    def __init__(
        self,
        path: str,
        old: bytes | None,
        new: bytes | None,
        *,
        old_mode: str = FILE,
        new_mode: str = FILE,
        other_parents: Sequence[bytes] = (),
        oversize: bool = False,
        blobs: tuple[str | None, str | None] = (None, None),
    ) -> None:
        self.path = path
        # The last part of the path, in lower case.
        self.name = path.rpartition("/")[2].lower()
        self.old = old
        self.new = new
        self.old_mode = None if old is None else old_mode
        self.new_mode = None if new is None else new_mode
        # In a merge, `old` is the first parent's version and these are the others'.
        self.other_parents = other_parents
        # Every earlier version.
        self.parents = [*other_parents] if old is None else [old, *other_parents]
        # Past MAX_FILE_BYTES: `new` is empty because it was not read.
        self.oversize = oversize
        self.blobs = blobs
        self._excerpts: list[Excerpt] | None = None
        self._stretches: list[list[Stretch]] | None = None

    @property
    def old_text(self) -> str:
        return decode(self.old or b"").replace("\r\n", "\n")

    @property
    def new_text(self) -> str:
        return decode(self.new or b"").replace("\r\n", "\n")

    @property
    def excerpts(self) -> list[Excerpt]:
        """What was added. The first is the file read as text.

        A file with NULs may be UTF-16 or binary, and no test tells them apart for certain, so its
        raw bytes follow as a second excerpt when they differ from the first.
        """
        if self._excerpts is None:
            self._excerpts = []
            if self.new:
                text = as_utf8(self.new)
                is_binary = _NUL in text
                self._excerpts.append(Excerpt(text, [*map(as_utf8, self.parents)], binary=is_binary))
                if text is not self.new and not is_binary and _NUL in self.new:
                    self._excerpts.append(Excerpt(self.new, self.parents, binary=True))
        return self._excerpts

    @property
    def stretches_by_parent(self) -> list[list[Stretch]]:
        """For each earlier version, the lines in and round each edit, as `Excerpt.stretches` has for the first."""
        if self._stretches is None:
            text = as_utf8(self.new or b"")
            self._stretches = [differing_stretches(as_utf8(parent), text) for parent in self.parents]
        return self._stretches

    @property
    def first_line(self) -> int | None:
        """The first added line."""
        added = self.excerpts[0] if self.excerpts else None
        return added.line_at(0) if added and added.data and not added.binary else None

    def adds_to_parents(self) -> bool:
        """False for a merge result that git could have made alone: no line of its own, none lost or moved."""
        if self.new is None or len(self.parents) < 2 or self.old_mode != self.new_mode or self.oversize:
            return True
        from gatepost.model.merges import has_own_edit

        text, *parents = map(as_utf8, (self.new, *self.parents))
        return has_own_edit(text, parents, self.stretches_by_parent)

    def edit(self) -> list[bytes]:
        """The whole edit as pieces for an approval to bind to.

        The pieces are removed lines and new pairs of neighbouring lines. They survive edits
        elsewhere in the file, and those of a squash are among those of its commits.
        """
        before, after = (self._significant_lines(data) for data in (self.old, self.new))
        pairs_before, pairs_after = (
            _tally(b"+%b\n%b" % pair for pair in zip([b"", *lines], [*lines, b""], strict=True))
            for lines in (before, after)
        )
        pieces = [pair for pair, n in pairs_after.items() if n > pairs_before.get(pair, 0)]
        kept = _tally(after)
        pieces += [b"-" + line for line, n in _tally(before).items() if n > kept.get(line, 0)]
        if self.old_mode != self.new_mode:
            pieces.append(f"mode {self.new_mode}".encode())
        return pieces or [b"=" + (self.new or b"")]

    def _significant_lines(self, data: bytes | None) -> list[bytes]:
        lines = [line for line in as_utf8(data or b"").split(b"\n") if line.strip()]
        if not self.name.endswith((".yml", ".yaml")):
            return lines
        # Inside a block scalar a comment is indented, and may be expanded or written out.
        return [line for line in lines if not line.startswith(b"#")]


class ChangeSet:
    """The files of one commit, patch or net change."""

    # Reads any file of the tree that the change leaves. A patch has no such tree.
    read_tree: Callable[[str], bytes | None] | None = None
    # Lists that tree's files below some folders.
    list_tree: Callable[[Sequence[str]], list[str]] | None = None

    def __init__(self, changes: Iterable[Change] = (), commit: str | None = None) -> None:
        self._changes = {change.path: change for change in changes}
        self.commit = commit
        self._worked_out: dict[object, Any] = {}

    def once(self, work: Callable[[ChangeSet], T]) -> T:
        """What `work` makes of the whole set, kept so that a rule need not go through all files for each one."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        result: T = self._worked_out[work]
        return result

    def paths_below(self, folder: str) -> list[str]:
        """`folder` ends with a slash, or is empty."""
        from bisect import bisect_left

        paths = self.once(_sorted_paths)
        return paths[bisect_left(paths, folder) : bisect_left(paths, folder[:-1] + "0") if folder else None]

    @property
    def paths(self) -> Collection[str]:
        return self._changes.keys()

    def removed_paths(self) -> list[str]:
        """Known without reading any file."""
        return [path for path, change in self._changes.items() if change.new is None]

    def to_judge(self) -> Iterator[Change]:
        """For the engine alone, and once: it may be a stream, and a share of the files. Rules use `get`."""
        return iter(self._changes.values())

    def get(self, path: str) -> Change | None:
        return self._changes.get(path)

    def blobs_of(self, path: str) -> tuple[str | None, str | None]:
        """As `Change.blobs`, without reading the file."""
        return self._changes[path].blobs


def as_utf8(data: bytes) -> bytes:
    if _NUL in data:
        # A binary file gives itself away early, and is slow to decode.
        if "\0" in decode(data[:4096]) or "\0" in (text := decode(data)):
            return data
        data = text.encode()
    data = data.removeprefix(_UTF8_BOM)
    return data.replace(b"\r\n", b"\n") if _CR in data else data


def _sorted_paths(changes: ChangeSet) -> list[str]:
    return sorted(changes.paths)


def _tally(items: Iterable[bytes]) -> dict[bytes, int]:
    from collections import Counter

    return Counter(items)
