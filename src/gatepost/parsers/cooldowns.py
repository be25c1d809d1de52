"""Release cooldowns: how old a release must be before a package manager or an update bot takes it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.parsers.documents import canonical, parse_document
from gatepost.parsers.values import at, strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
# By the key's letters alone: the seconds that a bare number stands for.
_WAITS = {
    **dict.fromkeys(("minimumreleaseage", "npmminimalagegate", "minimumdependencyage"), _MINUTE),
    **dict.fromkeys(("minreleaseage", "minpublishage", "globalminpublishage", "stabilitydays"), _DAY),
    **dict.fromkeys(("cooldown", "bundlecooldown", "excludenewer", "uploadedpriorto", "before", "installbefore"), _DAY),
    **dict.fromkeys(("pypiexcludenewer", "cooldownperiod"), _DAY),
}
_COUNT_SECONDS = ("bunfig.toml", "composer.json")
_EXCUSES = (
    *("minimumreleaseageexclude", "minimumreleaseageexcludes", "minreleaseageexclude", "minreleaseageexcludesource"),
    *("npmpreapprovedpackages", "excludenewerpackage", "excludeneweroverride"),
)
_UNITS = {"mo": 30 * _DAY, "s": 1, "m": _MINUTE, "h": _HOUR, "d": _DAY, "w": 7 * _DAY, "y": 365 * _DAY}
_ISO_PERIOD = r"p(?:\d+[ymwd])*(?:t(?:\d+[hms])+)?"
# What tells the items of a list apart, such as Dependabot's updates and uv's indexes.
_NAMING_KEYS = ("package-ecosystem", "directory", "directories", "target-branch", "name")
_LINE = r"""(?m)(?:^source\b[^#\n]{0,400}?, *+:?|^[ \t"':-]*+)([\w.-]++)(?:\[\])?["']?[ \t=:>]*+([^#;\n]*+)"""


class Wait:
    def __init__(self, text: str, seconds: float | None) -> None:
        self.text = text
        # None for what cannot be read. A fixed date is as many seconds below zero as it lies after 1970.
        self.seconds = seconds

    @property
    def is_date(self) -> bool:
        return self.seconds is not None and self.seconds < 0

    def is_as_long_as(self, other: Wait) -> bool:
        if self.seconds is None or other.seconds is None:
            return self.text == other.text
        # With no clock, a date and a period cannot be compared.
        return self.is_date == other.is_date and self.seconds >= other.seconds


class Cooldowns:
    def __init__(self) -> None:
        # By the list item that holds the setting, if any, and its name.
        self.waits: dict[tuple[str, str], Wait] = {}
        # A setting's name, and what it lets through.
        self.excuses: set[tuple[str, str]] = set()
        self.items = {""}


def read_cooldowns(syntax: str, path: str, data: bytes) -> Cooldowns:
    """`data` is UTF-8. Raises `DocumentError`."""
    found = Cooldowns()
    if syntax == "lines":
        pairs = re.findall(_LINE, data.decode("utf-8", "replace").replace("\r", "\n"))
        settings = [("", key, key, value.strip().removesuffix(" do").strip("\"'")) for key, value in pairs]
    else:
        settings = list(_settings(parse_document(path, data, syntax), "", "", found))
    for item, name, key, value in settings:
        word = _letters(key)
        if word in _EXCUSES:
            found.excuses.update((name, entry) for entry in _entries(value))
        elif word in _WAITS and (word != "before" or syntax == "lines"):
            _add_wait(found, item, name, value, 1 if path.lower().endswith(_COUNT_SECONDS) else _WAITS[word])
    return found


def _letters(key: str) -> str:
    return key.rpartition(".")[2].lower().replace("-", "").replace("_", "")


def _settings(value: Any, item: str, above: str, found: Cooldowns) -> Iterator[tuple[str, str, str, Any]]:
    if isinstance(value, list):
        for entry in (entry for entry in value if isinstance(entry, dict)):
            names = {key: entry[key] for key in entry if key in _NAMING_KEYS or key.startswith("match")}
            found.items.add(own := item + canonical(names))
            yield from _settings(entry, own, above, found)
    elif isinstance(value, dict):
        for key, inner in value.items():
            # A package or a script may have any name.
            if not key.lower().endswith(("dependencies", "scripts", "tasks", "tools", "extras", "groups")):
                yield item, above + key, key, inner
                yield from _settings(inner, item, f"{above}{key}.", found)


def _entries(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}={wait}" for name, wait in value.items()]
    return [entry.strip() for text in strings(value) for entry in text.split(",") if entry.strip()]


def _add_wait(found: Cooldowns, item: str, name: str, value: Any, unit: int) -> None:
    if not isinstance(value, dict):
        found.waits[item, name] = Wait(str(value), _seconds(str(value).lower(), unit))
        return
    # Composer, Dependabot, Deno and pixi keep the periods and the exceptions in one table.
    found.excuses.update((f"{name}.exclude", entry) for entry in _entries(at(value, "exclude")))
    if (included := sorted(_entries(at(value, "include")))) and "*" not in included:
        found.excuses.add((f"{name}.include", "all but " + ", ".join(included)))
    for key, period in value.items():
        wait = Wait(str(period), _seconds(str(period).lower(), unit))
        if key in ("age", "period", "cutoff"):
            found.waits[item, name] = wait
        elif key.endswith("days"):
            found.waits[item, f"{name}.{key}"] = wait
        elif key not in ("exclude", "include"):
            found.excuses.update((name, entry) for entry in _entries(period if key == "exempt" else {key: period}))


def _seconds(text: str, unit: int) -> float | None:
    if len(text) > 60:
        return None
    if text in ("", "false", "none", "null"):
        return 0
    if re.fullmatch(r"\d+(?:\.\d+)?", text):
        return float(text) * unit
    if re.fullmatch(_ISO_PERIOD, text):
        days, _, time = text[1:].partition("t")
        text = days.replace("m", "mo") + time
    if re.fullmatch(r"(?:\d++(?:\.\d++)? *+[a-z]++[ ,]*+|(?!))++", text):
        parts = re.findall(r"([\d.]++) *+(mo|ms|mil|[a-z])", text)
        return sum(float(number) * _UNITS.get(word, 0) for number, word in parts)
    from datetime import UTC, datetime

    try:
        date = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return -max((date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp(), 1)
