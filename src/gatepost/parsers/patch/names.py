"""File names in a patch's headers. Where tools disagree on what they mean, every meaning is kept."""

from __future__ import annotations

import codecs
import re

from gatepost.parsers.patch.model import PatchError, to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from gatepost.parsers.patch.model import Paths

_MAX_HEADER = 16_384
# Each is tried as the gap between two names.
_MAX_SPACES = 200
_QUOTED = re.compile(r'"((?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*)"')
_TIMESTAMP = re.compile(r" \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [-+]\d\d:?\d\d)?$")
# Git's own, and those of diff.mnemonicPrefix.
_PREFIXES = ("a/", "b/", "c/", "i/", "o/", "w/", "1/", "2/")
_NOWHERE = "/dev/null"


class Names:
    """The names of one file's header lines, as written."""

    def __init__(self, line: int) -> None:
        self._line = line
        self.git_header: str | None = None
        self.moved: list[str] = []
        self.is_new = self.is_deleted = False
        self._marked: list[str | None] = []
        self._ends_at_space = False

    def add_marked(self, field: str) -> None:
        """What follows `--- ` or `+++ `."""
        written, tab, _ = self._bounded(field if self.git_header else field.lstrip()).partition("\t")
        written = written if tab else _TIMESTAMP.sub("", written).rstrip(" ")
        # GNU patch stops at a space unless a tab ends the name.
        self._ends_at_space |= not tab and " " in written and not written.startswith('"')
        self._marked.append(None if written.partition(" ")[0] == _NOWHERE else self.unquote(written))

    def unquote(self, written: str) -> str:
        if quoted := _QUOTED.fullmatch(self._bounded(written)):
            raw = codecs.decode(to_bytes(quoted[1]), "unicode_escape").encode("latin-1")
            if raw and b"\0" not in raw:
                return raw.decode("utf-8", "surrogateescape")
        elif written and not written.startswith('"') and min(written) >= " ":
            return written
        raise PatchError(self._line, "starts a file whose name cannot be read")

    def readings(self) -> list[Paths]:
        old, new = self._marked if self.git_header is None else self._agreed_with(self.git_header)
        if self.moved:
            return [(self.moved[0], self.moved[1])]
        pairs = [(old, new)]
        if self._ends_at_space:
            pairs += _each(pairs, lambda name: name.partition(" ")[0])
        sides = [name for name in (old, new) if name is not None]
        if not sides:
            raise PatchError(self._line, "starts a file that has no name")
        tops = {name.partition("/")[0] for name in sides}
        if len(tops) == len(sides) and all(name.startswith(_PREFIXES) for name in sides):
            pairs = _each(pairs, _strip)
        elif len(tops) == 2 and _strip(sides[0]) == _strip(sides[1]):
            pairs = _each(pairs, _strip) + pairs
        else:
            pairs += _each(pairs, _strip)
        readings: list[Paths] = []
        for old, new in pairs:
            # Two names and no word of a rename: glab means one, and git apply and GNU patch each edit one of them.
            readings += [(new, new), (old, new), (old, old)] if old and new else [(old, new)]
        creates, deletes = self.is_new, self.is_deleted
        return list(dict.fromkeys((None if creates else old, None if deletes else new) for old, new in readings))

    def _agreed_with(self, header: str) -> list[str | None]:
        """The two names of `diff --git`, which only the other lines can tell apart when they hold spaces."""
        spaces = [index for index, char in enumerate(self._bounded(header)) if char == " "]
        halves = [(header[:index], header[index + 1 :]) for index in spaces]
        for half in halves:
            if any(not name or (name[0] == '"') != (name[-1] == '"') for name in half) or (
                '"' in header and not all(_QUOTED.fullmatch(name) or '"' not in name for name in half)
            ):
                continue
            names = [self.unquote(name) for name in half]
            if self._fits(names, only=len(halves) == 1):
                self.is_new |= self._marked[:1] == [None]
                self.is_deleted |= self._marked[1:] == [None]
                if self.is_new + self.is_deleted + bool(self.moved) > 1:
                    break
                return [*names]
        raise PatchError(self._line, "starts a file whose header lines disagree")

    def _fits(self, names: list[str], *, only: bool) -> bool:
        if any(marked not in (None, name) for marked, name in zip(self._marked, names, strict=False)):
            return False
        if self.moved:
            return all(moved in (name, _strip(name)) for moved, name in zip(self.moved, names, strict=True))
        return only or any(self._marked) or _strip(names[0]) == _strip(names[1])

    def _bounded(self, text: str) -> str:
        if len(text) > _MAX_HEADER or text.count(" ") > _MAX_SPACES:
            raise PatchError(self._line, "starts a file whose name is too long")
        return text


def normalise(path: str) -> str:
    """Without the `.` and empty parts that tools skip. `..` and a leading slash stay, to be judged."""
    return "/" * path.startswith("/") + "/".join(part for part in path.split("/") if part not in ("", "."))


def _strip(name: str) -> str:
    return name.partition("/")[2] or name


def _each(pairs: Iterable[Paths], change: Callable[[str], str]) -> list[Paths]:
    return [(old and change(old), new and change(new)) for old, new in pairs]
