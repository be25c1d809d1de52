"""JSON (with comments), YAML and TOML as plain values. Each parser is imported only when it is needed."""

from __future__ import annotations

from functools import lru_cache

from gatepost.errors import GatepostError
from gatepost.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 150
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
DUPLICATE_KEY = "it has a duplicate key"

_SMALL_BYTES = 200_000
_SUFFIXES = {
    "json": (
        *(".json", ".jsonc", ".json5", ".code-workspace", ".kiro.hook"),
        *("bun.lock", "composer.lock", "deno.lock", "flake.lock", "pipfile.lock"),
    ),
    "yaml": (".yml", ".yaml"),
    "toml": (".toml", "cargo.lock", "pdm.lock", "pipfile", "poetry.lock", "uv.lock"),
}
_JSON5_TOKEN = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|//[^\n\r\u2028\u2029]*+|/\*.*?\*/"""


class DocumentError(GatepostError):
    """The cause alone, as in "it has a duplicate key". It quotes nothing from the file."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"{cause} (line {line})" if line else cause)
        self.line = line


class Stream(list["Any"]):
    """The documents of a YAML file that has more than one."""


def kind_of(path: str) -> str | None:
    name = path.lower()
    return next((kind for kind, suffixes in _SUFFIXES.items() if name.endswith(suffixes)), None)


def parse_document(path: str, data: bytes, kind: str | None = None) -> Any:
    """The file's value. `kind` is "json", "yaml" or "toml"; a name that does not tell is read as JSON.

    An empty JSON or YAML file is None. The value is shared, so never change it. Raises `DocumentError`.
    """
    return (_parse_small if len(data) < _SMALL_BYTES else _parse)(data, kind or kind_of(path))


@lru_cache(maxsize=16)
def _parse_small(data: bytes, kind: str | None) -> Any:
    """Several rules read one file, and one commit's new version is the next one's old."""
    return _parse(data, kind)


def _parse(data: bytes, kind: str | None) -> Any:
    if kind == "yaml":
        from gatepost.parsers.yaml_values import parse_yaml

        # Markers can be valid YAML, so they are looked for first.
        text = decode(data)
        refuse_conflict(text)
        return parse_yaml(text)
    try:
        return _parse_toml(data) if kind == "toml" else _parse_json(data)
    except DocumentError:
        refuse_conflict(decode(data))
        raise


def canonical(value: Any) -> str:
    """Equal for equal values, whatever the order of keys. Unlike `==`, it tells true from 1."""
    if isinstance(value, dict):
        return "{" + ",".join([f"{key!r}:{canonical(value[key])}" for key in sorted(value)]) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    return repr(value)


def refuse_conflict(text: str) -> None:
    start = ("\n" + text).find("\n<<<<<<<")
    if start >= 0 and "\n>>>>>>>" in text:
        raise DocumentError("it has merge conflict markers", text.count("\n", 0, start) + 1)


def _parse_json(data: bytes) -> Any:
    from jiter import from_json

    try:
        return from_json(data, catch_duplicate_keys=True)
    except ValueError as error:
        if str(error).startswith("Detected duplicate key"):
            raise DocumentError(DUPLICATE_KEY, _line_in(error)) from None
        return _parse_json5(decode(data), _line_in(error))


def _parse_json5(text: str, line: int | None) -> Any:
    import re

    import pyjson5

    try:
        value = pyjson5.decode(text, maxdepth=MAX_DEPTH)
    except pyjson5.Json5NestingTooDeep:
        raise DocumentError(TOO_DEEP) from None
    except (pyjson5.Json5Exception, ValueError) as error:
        if "No JSON data found" in str(error):
            return None
        near = re.search(r"near (\d+)", str(error))
        raise DocumentError("it is not valid JSON", text.count("\n", 0, int(near[1])) + 1 if near else line) from None
    # pyjson5 keeps the last of two equal keys. Outside strings and comments, each colon is one key.
    if re.sub(_JSON5_TOKEN, "", text, flags=re.DOTALL).count(":") != _count_keys(value):
        raise DocumentError(DUPLICATE_KEY)
    return value


def _parse_toml(data: bytes) -> Any:
    import tomli

    try:
        value = tomli.loads(decode(data))
    except RecursionError:
        raise DocumentError(TOO_DEEP) from None
    except ValueError as error:
        twice = str(error).startswith(("Cannot overwrite", "Cannot declare", "Duplicate inline"))
        raise DocumentError(DUPLICATE_KEY if twice else "it is not valid TOML", _line_in(error)) from None
    _count_keys(value)
    return value


def _count_keys(value: Any) -> int:
    """Also refuses a value so deep that code which walks it would overflow the stack."""
    keys, level = 0, [value]
    for _ in range(MAX_DEPTH + 1):
        tables = [item for item in level if type(item) is dict]
        keys += sum(map(len, tables))
        groups = [*(table.values() for table in tables), *(item for item in level if type(item) is list)]
        level = [item for group in groups for item in group if type(item) in (dict, list)]
        if not level:
            return keys
    raise DocumentError(TOO_DEEP)


def _line_in(error: Exception) -> int | None:
    number = str(error).rpartition("at line ")[2].partition(" ")[0].rstrip(",")
    return int(number) if number.isdecimal() and len(number) < 12 else None
