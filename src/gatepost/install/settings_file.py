"""A settings file that belongs to someone else: edited in memory, a value at a time, then saved at once."""

from __future__ import annotations

import json
import os
from typing import Any

from gatepost.errors import GatepostError
from gatepost.parsers import json_edit
from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.state.files import read_bytes, write_atomically
from gatepost.text import escape

_BOM = "\ufeff"


class SettingsFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._read = read_bytes(path)
        self.existed = self._read is not None
        # A line for each edit. None quotes a value of the user's, since settings hold keys.
        self.changes: list[str] = []
        try:
            text = (self._read or b"").decode()
        except UnicodeDecodeError:
            raise self.refusal("it is not saved as UTF-8") from None
        self.has_bom = text.startswith(_BOM)
        self._text = text.removeprefix(_BOM)
        self._parse()
        # The whole text, if it has no value yet.
        self.blank = self._text if self.value is None and self._text.strip() != "null" else None
        if self.blank is not None:
            self._text += "\n{}\n" if self._text else "{}\n"
            self._parse()
        if not isinstance(self.value, dict):
            raise self.refusal("it is not a JSON object")

    def refusal(self, cause: str) -> GatepostError:
        return GatepostError(f"{from_home(self.path)} was left as it is: {cause}. Repair that and run this again.")

    def is_plain_json(self) -> bool:
        try:
            json.loads(self._text)
        except ValueError:
            return False
        return True

    def get(self, *path: str | int) -> Any:
        return value_at(self.value, *path)

    def put(self, path: json_edit.Path, value: Any, *, shown: str | None = None) -> None:
        if value not in ({}, []):
            self.changes.append(f"+ {_name(path)}: {shown or escape(json.dumps(value, ensure_ascii=False))}")
        self._text = json_edit.put(self._text, path, value)
        self._parse()

    def delete(self, path: json_edit.Path) -> None:
        if self.get(*path) not in ({}, []):
            self.changes.append(f"- {_name(path)}")
        self._text = json_edit.delete(self._text, path)
        self._parse()

    def set_bom(self, wanted: bool) -> None:
        if wanted != self.has_bom:
            self.changes.append(f"{'+' if wanted else '-'} a byte order mark, with which the file is not loaded")
        self.has_bom = wanted

    def restore_blank(self, blank: str) -> None:
        if self._text.split() == [*blank.split(), "{}"]:
            self._text = blank

    def check_writable(self) -> None:
        if self.changes and self.existed and not os.access(self.path, os.W_OK):
            raise self.refusal("it is read-only")

    def save(self) -> None:
        if not self.changes:
            return
        self.check_writable()
        if read_bytes(self.path) != self._read:
            raise self.refusal("another program is writing to it")
        mode = os.stat(self.path).st_mode & 0o777 if self.existed else 0o600
        # Settings are often a link into a dotfiles repository.
        write_atomically(os.path.realpath(self.path), (_BOM * self.has_bom + self._text).encode(), mode)

    def _parse(self) -> None:
        try:
            self.value: Any = parse_document(self.path, self._text.encode(), "json")
        except DocumentError as error:
            raise self.refusal(str(error)) from None


def value_at(value: Any, *path: str | int) -> Any:
    """None where there is none."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def from_home(path: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return "~" + path.removeprefix(home) if path.startswith(home + "/") else path


def _name(path: json_edit.Path) -> str:
    return escape(".".join(step for step in path if isinstance(step, str)))
