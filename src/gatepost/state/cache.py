"""Results that can be worked out again, so that losing or failing to write one is no error."""

from __future__ import annotations

import os

from gatepost import __version__
from gatepost.errors import GatepostError
from gatepost.state.files import read_record, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Cache:
    def __init__(self, state_folder: str) -> None:
        self._folder = os.path.join(state_folder, "cache")

    def get(self, name: str) -> dict[str, Any] | None:
        try:
            record = read_record(os.path.join(self._folder, name + ".json"))
        except (GatepostError, OSError):
            return None
        return record if record and record.get("release") == __version__ else None

    def put(self, name: str, record: dict[str, Any]) -> None:
        try:
            write_record(os.path.join(self._folder, name + ".json"), record | {"release": __version__}, durable=False)
        except OSError:
            return
