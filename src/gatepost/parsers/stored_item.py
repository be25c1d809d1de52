"""The file that holds one quarantined item: front matter, then the bytes exactly as they came."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
VERSION_KEY = "gatepost_quarantine"
_FIELDS = {"source": str, "kind": str, "saved": str, "bytes": int, "sha256": str}
_CLOSER = b"\n---\n"
_MAX_HEADER_BYTES = 64 * 1024


def render_item(fields: dict[str, Any], data: bytes) -> bytes:
    import json

    lines = [f"{name}: {json.dumps(value)}" for name, value in fields.items()]
    return "\n".join(["---", f"{VERSION_KEY}: {VERSION}", "trust: external", *lines]).encode() + _CLOSER + data


def parse_item(stored: bytes) -> tuple[dict[str, Any], bytes] | None:
    """The fields and the item's bytes, or None where the header is damaged. A newer file has only its version."""
    from jiter import from_json

    end = stored.find(_CLOSER, 0, _MAX_HEADER_BYTES)
    pairs = [line.partition(b": ") for line in stored[: max(end, 0)].split(b"\n")[1:]]
    try:
        if pairs[0][0] == VERSION_KEY.encode() and int(pairs[0][2]) > VERSION:
            return {VERSION_KEY: int(pairs[0][2])}, b""
        fields = from_json(b"{%b}" % b",".join([b'"%b":%b' % (k, v) for k, _, v in pairs if k != b"trust"]))
    except (ValueError, IndexError):
        return None
    if fields.get(VERSION_KEY) != VERSION or any(type(fields.get(name)) is not kind for name, kind in _FIELDS.items()):
        return None
    return fields, stored[end + len(_CLOSER) :]


def holds_item_header(text: bytes) -> bool:
    """Whether a store's file was copied into this text, whose line ends are LF."""
    if VERSION_KEY.encode() not in text:
        return False
    import re

    header = rb': \d+\s+trust: external\s+(?:\w+: [^\n]{0,4096}\n\s*){0,8}sha256: "[0-9a-f]{64}"'
    return bool(re.search(VERSION_KEY.encode() + header, text))
