"""Match paths against hundreds of patterns, compiling only those that a path comes near.

Patterns are in lower case and match at any depth unless they start with `/`. One that ends in `/`
matches everything below that folder. A `*` stops at a slash.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Callable, Iterable, Mapping

    # A pattern's number, texts that the folder and the name of every match hold, the pattern, and its label.
    Entry = tuple[int, str, str, str, str]

_MOST_REMEMBERED = 10_000
_compiled_patterns: dict[str, re.Pattern[str]] = {}


class PathMatcher:
    """Gives the labels whose patterns match a path, without regard to letter case."""

    def __init__(self, patterns: Mapping[str, Iterable[str]]) -> None:
        self._exact: dict[str, list[str]] = {}
        # Any other pattern is filed under one thing that each of its matches has.
        self._by_name: dict[str, list[Entry]] = {}
        self._by_folder_name: dict[str, list[Entry]] = {}
        self._by_extension: dict[str, list[Entry]] = {}
        self._by_start_or_end: list[Entry] = []
        self._starts: tuple[str, ...] = ()
        self._ends: tuple[str, ...] = ()
        self._below_any_folder: list[Entry] = []
        self._near_folder: dict[str, list[Entry]] = {}
        self._labels: dict[str, list[str]] = {}
        # Most matchers are made at import and never asked, so patterns are sorted on first use.
        self._unsorted = dict(patterns)

    def _sort(self) -> None:
        number = 0
        for label, group in self._unsorted.items():
            for pattern in group:
                if "/" in pattern or "*" in pattern:
                    number += 1
                    self._add(pattern, label, number)
                else:
                    self._exact.setdefault(pattern, []).append(label)
        self._unsorted = {}

    def _add(self, pattern: str, label: str, number: int) -> None:
        folder, slash, name = pattern.rpartition("/")
        in_folder, in_name = folder + slash, name
        if "*" in pattern:
            in_folder, in_name = max(in_folder.split("*"), key=len), max(name.split("*"), key=len)
        entry = (number, in_folder, in_name, pattern, label)
        if name and "*" not in name:
            self._by_name.setdefault(name, []).append(entry)
        elif (folder_name := folder.rpartition("/")[2]) and "*" not in folder_name:
            self._by_folder_name.setdefault(folder_name, []).append(entry)
        elif not name:
            self._below_any_folder.append(entry)
        elif "*" not in (extension := name.rpartition(".")[2]):
            self._by_extension.setdefault(extension, []).append(entry)
        elif name.startswith("*"):
            self._by_start_or_end.append(entry)
            self._ends += (name.rpartition("*")[2],)
        else:
            self._by_start_or_end.append(entry)
            self._starts += (name.partition("*")[0],)

    def labels(self, path: str) -> list[str]:
        """The labels of folders that it lies below come first, outermost first. Then those of its exact name."""
        labels = self._labels.get(path)
        if labels is None:
            if len(self._labels) == _MOST_REMEMBERED:
                self._labels.clear()
            labels = self._labels[path] = self._match("/" + path.casefold())
        return labels.copy()

    def _match(self, path: str) -> list[str]:
        if self._unsorted:
            self._sort()
        folder, _, name = path.rpartition("/")
        near = self._near_folder.get(folder)
        if near is None:
            near = self._near_folder[folder] = self._entries_near(folder)
        entries = [*near, *self._by_name.get(name, ()), *self._by_extension.get(name.rpartition(".")[2], ())]
        if name.startswith(self._starts) or name.endswith(self._ends):
            entries += self._by_start_or_end
        matches = []
        for number, in_folder, in_name, pattern, label in entries:
            if in_name in name and in_folder in path and (match := _compiled(pattern).search(path)):
                matches.append((match.end(), _breadth(pattern), number, label))
        exact = self._exact.get(name, ())
        if not (matches or exact):
            return []
        matches.sort()
        below = [label for end, _, _, label in matches if end < len(path)]
        return list(dict.fromkeys([*below, *exact, *(label for *_, label in matches)]))

    def _entries_near(self, folder: str) -> list[Entry]:
        named = [
            entry for name in self._by_folder_name.keys() & folder.split("/") for entry in self._by_folder_name[name]
        ]
        return [*named, *self._below_any_folder]


def _breadth(pattern: str) -> int:
    """Of patterns that match up to the same place, those with a folder come first, and `*.yml` after `lefthook.*`."""
    return 0 if "/" in pattern else 1 if "*" in pattern.rpartition(".")[2] else 2


def _compiled(pattern: str) -> re.Pattern[str]:
    if pattern not in _compiled_patterns:
        import re

        start = r"\A" if pattern.startswith("/") else "/"
        end = "" if pattern.endswith("/") else r"\Z"
        _compiled_patterns[pattern] = re.compile(start + re.escape(pattern).replace(r"\*", "[^/]*") + end)
    return _compiled_patterns[pattern]


def exception_matcher(pattern: str) -> Callable[[str], bool]:
    """For an exception's `path`: a pattern as in .gitignore, in any letter case."""
    from pathspec import GitIgnoreSpec

    # People write `./tests`, which .gitignore does not know.
    spec = GitIgnoreSpec.from_lines([(pattern[1:] if pattern.startswith("./") else pattern).casefold()])
    return lambda path: spec.match_file(path.casefold())
