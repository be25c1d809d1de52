"""JSON (with comments), YAML and TOML as plain values. Each parser is imported only when it is needed."""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.model.document import DUPLICATE_KEY, MAX_DEPTH, TOO_DEEP, DocumentError, Stream, canonical
from gatepost.text import decode

__all__ = ["DUPLICATE_KEY", "DocumentError", "Stream", "canonical", "kind_of", "parse_document", "refuse_conflict"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SMALL_BYTES = 200_000
_SUFFIXES = {
    "json": (
        *(".json", ".jsonc", ".json5", ".code-workspace", ".kiro.hook"),
        *("bun.lock", "composer.lock", "deno.lock", "flake.lock", "pipfile.lock"),
    ),
    "yaml": (".yml", ".yaml"),
    "toml": (".toml", "cargo.lock", "pdm.lock", "pipfile", "poetry.lock", "uv.lock"),
}
# Programs write these, and read them with no comments. They are too large to search for any.
_PLAIN_JSON = (
    *("package-lock.json", "npm-shrinkwrap.json", "composer.lock", "pipfile.lock"),
    *("packages.lock.json", "package.resolved", "deno.lock", "flake.lock"),
)
_WRITTEN_YAML = ("pnpm-lock.yaml", "yarn.lock", "pubspec.lock", "podfile.lock")
# The library for JSON5 is pure Python.
_MAX_JSON5_BYTES = 256 * 1024
_STRING = r""""(?:[^"\\]++|\\.|(?!))*+"?"""
_COMMENT = r"//[^\n\r\u2028\u2029]*+|/\*.*?(?:\*/|\Z)"
_JSON5_TOKEN = rf"""(?s){_STRING}|{_COMMENT}|'(?P<single>[^'"\\]*+)'|'.*|(?P<key>[A-Za-z_$][\w$]*+)(?=:)|[\w$]++"""


def kind_of(path: str) -> str | None:
    name = path.lower()
    return next((kind for kind, suffixes in _SUFFIXES.items() if name.endswith(suffixes)), None)


def parse_document(path: str, data: bytes, kind: str | None = None) -> Any:
    """The file's value. `kind` is "json", "yaml" or "toml"; a name that does not tell is read as JSON.

    With "gitlab-yaml" the last of two equal keys counts, as it does for GitLab.
    An empty JSON or YAML file is None. The value is shared, so never change it. Raises `DocumentError`.
    """
    syntax = _syntax_of(path, kind or kind_of(path) or "json")
    return _parse_small(data, syntax) if len(data) < _SMALL_BYTES else _parse(data, syntax)


def _syntax_of(path: str, kind: str) -> str:
    name = path.lower()
    if kind == "yaml" and name.endswith(_WRITTEN_YAML):
        return "written-yaml"
    if kind != "json" or name.endswith(_PLAIN_JSON):
        return kind
    return "json5" if name.endswith(".json5") else "jsonc"


@lru_cache(maxsize=32)
def _parse_small(data: bytes, syntax: str) -> Any:
    """Several rules read one file, and one commit's new version is the next one's old."""
    return _parse(data, syntax)


def _parse(data: bytes, syntax: str) -> Any:
    text = decode(data)
    if syntax == "written-yaml":
        from gatepost.parsers.yaml_lines import parse_lines

        if value := parse_lines(text):
            return value
    if syntax in ("yaml", "gitlab-yaml", "written-yaml"):
        from gatepost.parsers.yaml_values import parse_yaml

        # Markers can be valid YAML, so they are looked for first.
        refuse_conflict(text)
        return parse_yaml(text, last_key_wins=syntax == "gitlab-yaml")
    try:
        return _READERS[syntax](text)
    except DocumentError:
        refuse_conflict(text)
        raise


def refuse_conflict(text: str) -> None:
    start = ("\n" + text).find("\n<<<<<<<")
    if start >= 0 and "\n>>>>>>>" in text:
        raise DocumentError("it has merge conflict markers", text.count("\n", 0, start) + 1)


def _parse_json(text: str) -> Any:
    from jiter import from_json

    if not text or text.isspace():
        return None
    try:
        return from_json(text.encode(), catch_duplicate_keys=True)
    except ValueError as error:
        if str(error).startswith("recursion limit"):
            raise DocumentError(TOO_DEEP) from None
        twice = str(error).startswith("Detected duplicate key")
        raise DocumentError(DUPLICATE_KEY if twice else "it is not valid JSON", _line_in(error)) from None


def _parse_jsonc(text: str) -> Any:
    """JSON as editors and agents take it, with comments and trailing commas."""
    try:
        return _parse_json(text)
    except DocumentError:
        return _parse_json(_without_comments_and_commas(text))


def _without_comments_and_commas(text: str) -> str:
    text = re.sub(rf"(?s)({_STRING})|{_COMMENT}", lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    return re.sub(rf"(?s)({_STRING})|,(?=\s*+[\]}}])", r"\1", text)


def _parse_json5(text: str) -> Any:
    if len(text) > _MAX_JSON5_BYTES:
        raise DocumentError(f"it is JSON5 of more than {_MAX_JSON5_BYTES >> 10} KiB")
    try:
        # Most such files differ from JSONC only in their quotes, and the library takes 5 ms a kilobyte.
        return _parse_jsonc(re.sub(_JSON5_TOKEN, _double_quoted, text))
    except DocumentError:
        return _parse_any_json5(text)


def _double_quoted(token: re.Match[str]) -> str:
    inside = token["single"] if token["key"] is None else token["key"]
    return token[0] if inside is None else f'"{inside}"'


def _parse_any_json5(text: str) -> Any:
    import json5

    try:
        return json5.loads(text, allow_duplicate_keys=False) if text.strip() else None
    except RecursionError:
        raise DocumentError(TOO_DEEP) from None
    except ValueError as error:
        raise DocumentError(DUPLICATE_KEY if "Duplicate key" in str(error) else "it is not valid JSON5") from None


def _parse_toml(text: str) -> Any:
    import tomli

    try:
        value = tomli.loads(text)
    except RecursionError:
        raise DocumentError(TOO_DEEP) from None
    except ValueError as error:
        twice = str(error).startswith(("Cannot overwrite", "Cannot declare", "Duplicate inline"))
        raise DocumentError(DUPLICATE_KEY if twice else "it is not valid TOML", _line_in(error)) from None
    _refuse_depth(value)
    return value


_READERS = {"json": _parse_json, "jsonc": _parse_jsonc, "json5": _parse_json5, "toml": _parse_toml}


def _refuse_depth(value: Any) -> None:
    """Code that walks a deeper value would overflow the stack."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        groups = [item.values() if type(item) is dict else item for item in level]
        level = [item for group in groups for item in group if type(item) in (dict, list)]
        if not level:
            return
    raise DocumentError(TOO_DEEP)


def _line_in(error: Exception) -> int | None:
    number = str(error).rpartition("at line ")[2].partition(" ")[0].rstrip(",")
    return int(number) if number.isdecimal() and len(number) < 12 else None
