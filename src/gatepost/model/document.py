"""What the readers of JSON, YAML and TOML share."""

from __future__ import annotations

from gatepost.errors import GatepostError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 150
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
DUPLICATE_KEY = "it has a duplicate key"
_YAML_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}


class DocumentError(GatepostError):
    """The cause alone, as in "it has a duplicate key". It quotes nothing from the file."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"{cause} (line {line})" if line else cause)
        self.line = line


class Stream(list["Any"]):
    """The documents of a YAML file that has more than one."""


def canonical(value: Any) -> str:
    """Equal for equal values, whatever the order of keys. Unlike `==`, it tells true from 1."""
    if isinstance(value, dict):
        return "{" + ",".join([f"{key!r}:{canonical(value[key])}" for key in sorted(value)]) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    return repr(value)


def plain_scalar(text: str) -> object:
    """The value of unquoted YAML. It is a number only where nothing is lost."""
    if text in _YAML_WORDS:
        return _YAML_WORDS[text]
    if len(text) < 22 and (digits := text.removeprefix("-").replace(".", "", 1)).isdecimal() and len(digits) < 20:
        number = float(text) if "." in text else int(text)
        if repr(number) == text:
            return number
    return text
