"""The secrets in files that `own_values` cannot read by their names alone: Terraform's state, and bare passwords."""

from __future__ import annotations

import json

from gatepost.known.credential_names import is_credential_name
from gatepost.rules.credential.secrets.own_values import entries_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# For a value that is known to be secret, whatever its own name.
_SECRET = "password"
_FIELDS_BEFORE_PASSWORD = 4


def state_entries(text: str) -> list[tuple[str, str]]:
    """What has a credential's name, is marked as sensitive, or is an address with a login. Its many ids stay."""
    try:
        entries = set(_entries_under("", json.loads(text)))
    except (ValueError, RecursionError):
        # A run that was cut short leaves half a file, which a search still shows.
        entries = set(entries_in(text))
    names = set(filter(is_credential_name, {name for name, _ in entries}))
    return [(name, value) for name, value in entries if name in names or ("://" in value and "@" in value)]


def bare_passwords(name: str, text: str) -> list[tuple[str, str]]:
    """Of PostgreSQL's password file, or a file that is one secret and nothing else."""
    if name == ".pgpass":
        lines = (line.split(":", _FIELDS_BEFORE_PASSWORD) for line in text.splitlines())
        return [(_SECRET, fields[-1]) for fields in lines if len(fields) > _FIELDS_BEFORE_PASSWORD]
    return [(_SECRET, text.strip()), *entries_in(text)]


def _entries_under(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
        # Settings, a connection string or a start-up script, kept as one string.
        if any(sign in value.lower() for sign in ("pass", "secret", "token", "key=")) and (
            "=" in value or '"' in value
        ):
            yield from entries_in(value)
    elif isinstance(value, list):
        for entry in value:
            yield from _entries_under(name, entry)
    elif isinstance(value, dict):
        for secret in _marked_in(value):
            yield from _entries_under(_SECRET, secret)
        for key, entry in value.items():
            yield from _entries_under(name if key == "value" else key, entry)


def _marked_in(holder: dict[str, Any]) -> Iterator[Any]:
    """The values of a sensitive output, a resource's sensitive attributes, or a variable with a credential's name."""
    name = holder.get("name")
    if holder.get("sensitive") is True or (isinstance(name, str) and "value" in holder and is_credential_name(name)):
        yield holder.get("value")
    # Older states do not mark what `random_password` has made.
    if "bcrypt_hash" in holder or "override_special" in holder:
        yield holder.get("result")
    paths = holder.get("sensitive_attributes")
    for path in paths if isinstance(paths, list) else ():
        try:
            found = holder["attributes"]
            for step in path:
                found = found[step["value"]["value"] if step["type"] == "index" else step["value"]]
        except (LookupError, TypeError):
            continue
        yield found
