"""Tell a marker that a fence really printed from one that only shows the format."""

from __future__ import annotations

import re
from collections.abc import Iterator

_MARKER = re.compile(
    rb"(?:STDOUT|STDERR|EXIT):([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})(?:>>>|\\u003[eE]|&gt;)"
)
# The starts of the UUIDs that manuals use as examples.
_EXAMPLES = ("123e4567", "550e8400", "f47ac10b", "f81d4fae", "3fa85f64", "6ba7b810", "12345678", "01234567", "a1b2c3d4")
# Fewer turn up in one random UUID of several million.
_FEWEST_DIFFERENT_DIGITS = 8


def live_markers(data: bytes) -> Iterator[tuple[int, str]]:
    """The offset and ID of each marker whose ID is a random UUID."""
    for match in _MARKER.finditer(data):
        fence_id = match[1].decode().lower()
        if not fence_id.startswith(_EXAMPLES) and len(set(fence_id) - {"-"}) >= _FEWEST_DIFFERENT_DIGITS:
            yield match.start(), fence_id
