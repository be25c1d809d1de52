"""Gatepost's own TOML files, checked against the part of JSON Schema that they use.

A schema library would cost ten interpreter starts, and could not name the nearest valid key.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import tomli

from gatepost.errors import GatepostError
from gatepost.text import decode, short

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "a table"),
    "array": ((list,), "a list"),
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
}


class SettingsError(GatepostError):
    """The cause alone. The caller knows the file and the repair."""


def read_settings(data: bytes) -> dict[str, Any]:
    try:
        return tomli.loads(decode(data))
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"not valid TOML: {short(str(error), 120)}") from error


def check_key(key: str, value: Any, schema: dict[str, Any]) -> None:
    """`key` is the dotted path of `value`, and empty for the whole file."""
    if "enum" in schema:
        if value not in schema["enum"]:
            raise SettingsError(f"{key} cannot be '{short(str(value))}'; {nearest(str(value), schema['enum'])}")
        return
    types, wanted = _TYPES[schema["type"]]
    if type(value) not in types:
        raise SettingsError(f"{key} must be {wanted}")
    if isinstance(value, str) and len(value.strip()) < schema.get("minLength", 0):
        raise SettingsError(f"{key} must not be empty")
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            check_key(f"{key}[{number}]", item, schema["items"])
    if isinstance(value, dict):
        _check_table(key, value, schema)


def nearest(word: str, valid: Iterable[str]) -> str:
    from difflib import get_close_matches

    return f"did you mean '{get_close_matches(word.lower(), list(valid), 1, 0)[0]}'?"


def _check_table(key: str, table: dict[str, Any], schema: dict[str, Any]) -> None:
    prefix = f"{key}." if key else ""
    for name, value in table.items():
        if name not in schema["properties"]:
            raise SettingsError(f"unknown key '{prefix}{short(name)}'; {nearest(name, schema['properties'])}")
        check_key(prefix + name, value, schema["properties"][name])
    for name in schema.get("required", ()):
        if name not in table:
            raise SettingsError(f"{key} needs a {name}")
    choices = [choice["required"][0] for choice in schema.get("anyOf", ())]
    if choices and not any(name in table for name in choices):
        raise SettingsError(f"{key} needs a {' or a '.join(choices)}")
