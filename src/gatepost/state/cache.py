"""Results that can be worked out again, so that losing, damaging or failing to write one is no error."""

from __future__ import annotations

import os

from gatepost import __version__
from gatepost.state.files import read_bytes, to_json, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RECORD = b',"record":'
# Raise this when a survey or the policy's reader gives something else for the same file, and the version stays.
_EDITION = 4


class Cache:
    def __init__(self, state_folder: str) -> None:
        self._folder = os.path.join(state_folder, "cache")

    def get(self, name: str) -> dict[str, Any] | None:
        """Only what this release put under this name, byte for byte."""
        path = self._path(name)
        try:
            data = read_bytes(path) if os.path.isfile(path) else None
        except OSError:
            return None
        if data is None:
            return None
        payload = data.partition(_RECORD)[2][:-1]
        if data != _sealed(name, payload):
            return None
        from jiter import from_json

        return dict(from_json(payload))

    def put(self, name: str, record: dict[str, Any]) -> None:
        try:
            write_atomically(self._path(name), _sealed(name, to_json(record)), durable=False)
        except OSError:
            return

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name + ".json")


def _sealed(name: str, payload: bytes) -> bytes:
    # It only has to show damage, and a digest would load OpenSSL.
    from binascii import crc32

    checksum = crc32(payload, crc32(f"{__version__} {_EDITION} {name}".encode()))
    return b'{"version":1,"checksum":%d%s%s}' % (checksum, _RECORD, payload)
