"""The bounds of a version range, as the manifests of any ecosystem write it."""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.parsers.versions import version_key

Key = tuple[tuple[int, int | str], ...]

_MAX_LENGTH = 256
_BOUND = re.compile(r"[\s,]*+([<>=!~^]{0,3})\s*+((?:v|go)?\d[\w.+*-]*+)[\s,]*+")


class Range:
    def __init__(
        self, *, floor: Key = (), ceiling: Key = (), is_exact: bool = False, stays_near_floor: bool = False
    ) -> None:
        # The oldest version that it allows, and the bound that a `<` sets. Each is empty where there is none.
        self.floor = floor
        self.ceiling = ceiling
        self.is_exact = is_exact
        # Whether an operator such as `^` or `~=` sets a bound of its own above the floor.
        self.stays_near_floor = stays_near_floor

    def holds_back(self, old: Range) -> bool:
        """Whether this may rule out the version that `old` installed, with nothing to show that it moved on."""
        if old.floor and self.floor > old.floor:
            return False
        if self.ceiling and not old.stays_near_floor and (not old.ceiling or self.ceiling < old.ceiling):
            return True
        return self.stays_near_floor and not old.stays_near_floor

    def surely_allows(self, version: str) -> bool:
        key = version_key(version)
        is_above_floor = key == self.floor if self.stays_near_floor else key >= self.floor
        return is_above_floor and (not self.ceiling or key < self.ceiling)


@lru_cache(maxsize=4096)
def read_range(text: str) -> Range | None:
    """None for what is no range of numbers, such as a tag or a variable."""
    if len(text) > _MAX_LENGTH:
        return None
    parts = [part for part in map(_read_alternative, re.split(r"\|\|?", text)) if part]
    if len(parts) != len(re.findall(r"\|\|?", text)) + 1:
        return None
    if len(parts) == 1:
        return parts[0]
    ceilings = [part.ceiling for part in parts]
    return Range(
        floor=min(part.floor for part in parts),
        ceiling=max(ceilings) if all(ceilings) else (),
        stays_near_floor=all(part.stays_near_floor for part in parts),
    )


def _read_alternative(text: str) -> Range | None:
    if text.strip() in ("", "*"):
        return Range()
    if _BOUND.sub("", text):
        return None
    bounds = [(operator, number) for operator, number in _BOUND.findall(text) if operator != "!="]
    lower = [(operator, number) for operator, number in bounds if not operator.startswith("<")]
    return Range(
        floor=max((_key(number) for _, number in lower), default=()),
        ceiling=min((_key(number) for operator, number in bounds if operator.startswith("<")), default=()),
        is_exact=any(not operator.strip("=") and _is_whole(number) for operator, number in lower),
        stays_near_floor=any(not operator.startswith(">") for operator, _ in lower),
    )


def _is_whole(number: str) -> bool:
    return "." in number and not number.endswith((".x", ".X", "*"))


def _key(number: str) -> Key:
    return version_key(re.sub(r"(?:\.[xX*])+$", "", number.removeprefix("go")))
