"""The store's folder for output that nobody asked to save. It is bounded, and its files last a day."""

from __future__ import annotations

import os
import time

from gatepost.quarantine.location import OVERFLOW, prepare_store
from gatepost.state.files import Lock, remove, write_atomically

LIFETIME_SECONDS = 24 * 60 * 60
MOST_BYTES = 128 << 20
MOST_FILES = 200


def keep_for_a_day(name: str, data: bytes) -> str:
    """Gives the file's path."""
    folder = prepare_store(OVERFLOW)
    path = os.path.join(folder, name)
    with Lock(folder):
        write_atomically(path, data, durable=False)
        delete_expired(folder)
    return path


def delete_expired(folder: str) -> None:
    """The caller holds the folder's lock."""
    entries = [(entry.stat(follow_symlinks=False), entry) for entry in os.scandir(folder) if not entry.is_dir()]
    entries.sort(key=lambda pair: pair[0].st_mtime_ns, reverse=True)
    size = 0
    for rank, (status, entry) in enumerate(entries):
        size += status.st_size
        if rank >= MOST_FILES or size > MOST_BYTES or time.time() - status.st_mtime > LIFETIME_SECONDS:
            remove(entry.path)
