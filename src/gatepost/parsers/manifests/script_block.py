"""The TOML that a Python script holds in comments, from `# /// script` to `# ///` (PEP 723)."""

from __future__ import annotations

import re

_BLOCK = re.compile(rb"(?m)^# /// script([ \t]*+)\n((?:#(?: .*)?(?:\n|\Z)|(?!))*+)")


def script_block(data: bytes) -> bytes | None:
    """The first block that is closed, on the same lines as in the script."""
    # Some tools pass over an opening line that ends in spaces, so such a block must not stand before an exact one.
    for block in sorted(_BLOCK.finditer(data), key=lambda match: bool(match[1])):
        lines = block[2].split(b"\n")
        # A string may hold a line like the closing one, so the last counts.
        if ends := [number for number, line in enumerate(lines) if line.rstrip() == b"# ///"]:
            above = b"\n" * data.count(b"\n", 0, block.start(2))
            return above + b"".join(line[2:] + b"\n" for line in lines[: ends[-1]])
    return None
