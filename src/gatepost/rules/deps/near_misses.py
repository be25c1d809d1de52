"""Package names that are one slip of the keyboard from a name in use."""

from __future__ import annotations

import re


class NamesInUse:
    def __init__(self, names: set[str]) -> None:
        self._by_length: dict[int, list[str]] = {}
        for name in names:
            self._by_length.setdefault(len(_plain(name)), []).append(name)
        self._indexes: dict[int, dict[str, list[str]]] = {}

    def near(self, name: str) -> str | None:
        candidates = (other for key in _keys(name) for other in self._index(len(key)).get(key, ()))
        return next((other for other in candidates if _is_near(name, other)), None)

    def _index(self, length: int) -> dict[str, list[str]]:
        """The names by their keys of one length. An update brings few names, so most lengths are never asked for."""
        if length not in self._indexes:
            index = self._indexes[length] = {}
            for name in sorted([*self._by_length.get(length, ()), *self._by_length.get(length + 1, ())]):
                plain = _plain(name)
                for key in [plain] if len(plain) == length else _keys(name)[1:]:
                    index.setdefault(key, []).append(name)
        return self._indexes[length]


def _keys(name: str) -> list[str]:
    """Two names that are one slip apart share one of these."""
    plain = _plain(name)
    if not 5 <= len(plain) <= 80:
        return [plain]
    return [plain, *(plain[:n] + plain[n + 1 :] for n in range(len(plain)))]


def _is_near(name: str, other: str) -> bool:
    """For names that share a key: whether a letter was added, lost, changed or moved, or only punctuation differs."""
    if "/" in name and name.rstrip("0123456789") == other.rstrip("0123456789"):
        # One publisher's series, such as the major versions of a Go module.
        return False
    if _publisher(name) and _publisher(name) == _publisher(other):
        return False
    one, two = _plain(name), _plain(other)
    if one != two and _differ_by_a_word(name, other):
        return False
    if one != two and one == two.rstrip("0123456789") and name.lower() != other.lower().rstrip("0123456789"):
        # `event-emitter` is two slips from `eventemitter3`: a hyphen and a number.
        return False
    return len(one) != len(two) or sorted(one) == sorted(two) or sum(map(str.__ne__, one, two)) == 1


def _publisher(name: str) -> str:
    """The scope, vendor or forge account that alone may publish under this name."""
    parts = name.split("/")
    length = 2 if "." in parts[0] and not name.startswith("@") else 1
    return "/".join(parts[:length]) if len(parts) > length else ""


def _differ_by_a_word(name: str, other: str) -> bool:
    """`p-retry` is `retry` with a word before it. Nobody types a letter and a hyphen by accident."""
    shorter, longer = sorted((re.split(r"[-_.]", text.lower()) for text in (name, other)), key=len)
    return any(longer[:n] + longer[n + 1 :] == shorter for n in range(len(longer)))


def _plain(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace(".", "")
