"""What did not fit into a fence: kept for a day in the quarantine store, and read back in pages."""

from __future__ import annotations

import os
import time

from gatepost.errors import GatepostError
from gatepost.fence.visible import LINE_SEARCH, line_end
from gatepost.quarantine.location import OVERFLOW, checked_store, prepare_store
from gatepost.rules.credential_names import is_credential_name
from gatepost.state.files import Lock, remove, write_atomically
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.fence.scratch import Spool

LIFETIME_SECONDS = 24 * 60 * 60
MOST_BYTES = 128 << 20
MOST_FILES = 200
_FORMAT = "gatepost-overflow-1"
_NAME_LENGTH = 12
_SHORTEST_CREDENTIAL = 8
_LONGEST_SECRET = 1 << 14


class Page:
    def __init__(self, text: bytes, source: str, last: int) -> None:
        self.text = text
        self.source = source
        self.last = last


def keep(stdout: Spool, stderr: Spool, *, shown: int, page_size: int, source: str) -> tuple[str, int]:
    """Store both streams without their secrets, and give a name and the number of pages.

    The first page is the `shown` bytes that the agent has already seen.
    """
    folder = prepare_store(OVERFLOW)
    text = bytearray()
    for piece in _without_secrets(stdout):
        text += piece
    if not text.startswith(stdout.head(shown)):
        # Masking has moved the text, so reading on starts from the top.
        shown = 0
    if stderr.kept:
        text += b"\n[standard error]\n"
        for piece in _without_secrets(stderr):
            text += piece
    step = page_size - LINE_SEARCH
    name = os.urandom(_NAME_LENGTH // 2).hex()
    header = f"{_FORMAT} {shown} {step} {source}\n".encode()
    with Lock(folder):
        write_atomically(os.path.join(folder, name), header + text, durable=False)
        _sweep(folder)
    return name, _last_page(len(text), shown, step)


def read_page(name: str, number: int) -> Page:
    gone = GatepostError(
        f"there is no fenced output named '{short(name)}'; it is kept for a day at most. Run the command again."
    )
    folder = os.path.join(checked_store(), OVERFLOW)
    # A name is never a path, and a link could lead to an item that a person saved.
    if not _is_name(name) or os.path.islink(folder) or not os.path.isdir(folder):
        raise gone
    path = os.path.join(folder, name)
    with Lock(folder):
        _sweep(folder)
        if os.path.islink(path) or not os.path.isfile(path):
            raise gone
        with open(path, "rb") as file:
            fields = file.readline(1024).decode("utf-8", "replace").rstrip("\n").split(" ", 3)
            if len(fields) < 4 or fields[0] != _FORMAT or not (fields[1] + fields[2]).isdecimal():
                raise gone
            shown, step, top = int(fields[1]), int(fields[2]), file.tell()
            last = _last_page(os.path.getsize(path) - top, shown, step)
            if not 1 <= number <= last:
                raise GatepostError(f"that output has pages 1 to {last}.")
            if number == 1:
                return Page(file.read(shown), fields[3], last)
            lead = LINE_SEARCH if number > 2 else 0
            file.seek(top + shown + (number - 2) * step - lead)
            window = file.read(lead + step + 1)
    return Page(window[line_end(window, lead) : line_end(window, lead + step)], fields[3], last)


def _last_page(size: int, shown: int, step: int) -> int:
    return 1 + -(-(size - shown) // step)


def _without_secrets(spool: Spool) -> Iterator[bytes]:
    from gatepost.rules.secrets.redact import redact

    values = [value for name, value in os.environ.items() if is_credential_name(name)]
    own = sorted((os.fsencode(value) for value in values if len(value) >= _SHORTEST_CREDENTIAL), key=len, reverse=True)
    for piece in _whole_lines(spool):
        for value in own:
            piece = piece.replace(value, b"[credential]")
        yield redact(piece.decode("utf-8", "replace")).encode()


def _whole_lines(spool: Spool) -> Iterator[bytes]:
    """Pieces that cut no secret in two."""
    held = b""
    for piece in spool.pieces():
        data = held + piece
        key = data.rfind(b"-----BEGIN", -_LONGEST_SECRET)
        end = data.rfind(b"\n", 0, key if key >= 0 else len(data)) + 1
        if end:
            yield data[:end]
        held = data[end:]
    # The bound may have cut a secret short, so that it no longer looks like one.
    yield held if spool.kept == spool.offered else held[:-_LONGEST_SECRET]


def _sweep(folder: str) -> None:
    entries = [(entry.stat(follow_symlinks=False), entry) for entry in os.scandir(folder) if not entry.is_dir()]
    entries.sort(key=lambda pair: pair[0].st_mtime_ns, reverse=True)
    size = 0
    for rank, (status, entry) in enumerate(entries):
        size += status.st_size
        if rank >= MOST_FILES or size > MOST_BYTES or time.time() - status.st_mtime > LIFETIME_SECONDS:
            remove(entry.path)


def _is_name(name: str) -> bool:
    return len(name) == _NAME_LENGTH and not name.strip("0123456789abcdef")
