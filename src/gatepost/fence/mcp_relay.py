"""Stand between an agent and an MCP server on standard input and output, for the results that no hook can change."""

from __future__ import annotations

import json
import os

from gatepost.errors import GatepostError
from gatepost.fence.child import Child
from gatepost.fence.results import has_media, mask_texts
from gatepost.fence.scratch import write_all
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

_SOURCE = "an MCP server"
# These say that the request itself was not understood, and clients act on their words.
_PROTOCOL_ERRORS = (-32700, -32600, -32601)
_CONTENT_KEYS = ("content", "contents", "structuredContent")


def relay(argv: Sequence[str], environment: Mapping[str, str], *, fences_all: bool) -> int:
    """Without `fences_all`, only failures and results with an image are fenced. Requests go straight to the server."""
    child = Child()
    pieces: list[bytes] = []

    def take(number: int, data: bytes) -> None:
        if number == 2:
            write_all(2, data)
            return
        *ends, rest = data.split(b"\n")
        for end in ends:
            line = b"".join([*pieces, end])
            pieces.clear()
            write_all(1, revised(line, fences_all=fences_all) + b"\n")
        pieces.append(rest)

    try:
        child.start(argv, environment)
    except OSError as error:
        raise GatepostError(f"could not start {short(argv[0])}: {error.strerror}.") from None
    status = child.pump(take, {})
    child.pump_background(take, {})
    write_all(1, revised(b"".join(pieces), fences_all=fences_all))
    return status


def revised(line: bytes, *, fences_all: bool) -> bytes:
    try:
        # A client may read a line that is not quite UTF-8.
        sent = json.loads(line.decode("utf-8-sig", "replace"))
    except ValueError:
        return line
    changed = [_revise(message, fences_all) for message in (sent if isinstance(sent, list) else [sent])]
    return json.dumps(sent).encode() if any(changed) else line


def _revise(message: object, fences_all: bool) -> bool:
    """False for a message that is left as it is."""
    if not isinstance(message, dict):
        return False
    result, error = message.get("result"), message.get("error")
    if isinstance(error, dict):
        message["error"] = _masked(error)
        if error.get("code") not in _PROTOCOL_ERRORS:
            _fence(message["error"], "message")
        return True
    if not isinstance(result, dict) or result.keys().isdisjoint(_CONTENT_KEYS):
        return False
    if not (fences_all or result.get("isError") or has_media(result)):
        return False
    message["result"] = result = _masked(result)
    blocks = result.get("content", result.get("contents"))
    for block in blocks if isinstance(blocks, list) else ():
        _fence(block.get("resource", block) if isinstance(block, dict) else None, "text")
    return True


def _masked(value: object) -> Any:
    from gatepost.fence.masking import Masker

    return mask_texts(value, Masker([os.getcwd()]).mask)


def _fence(holder: object, key: str) -> None:
    from gatepost.fence.block import fence_text

    if isinstance(holder, dict) and isinstance(holder.get(key), str):
        holder[key] = fence_text(holder[key], _SOURCE)
