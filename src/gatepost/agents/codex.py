"""Codex. It runs a call that a hook answers with `ask`, and a rewritten call needs `allow`."""

from __future__ import annotations

from gatepost.agents import protocol
from gatepost.agents.protocol import Protocol

_TOOLS = {
    **dict.fromkeys(("Bash", "shell"), protocol.SHELL),
    "apply_patch": protocol.PATCH,
    "view_image": protocol.READ_FILE,
    "read_mcp_resource": protocol.MCP,
}
_EVENTS = {"PreToolUse": f"^({'|'.join(_TOOLS)}|mcp__.*)$", "PostToolUse": "^(Bash|read_mcp_resource|mcp__.*)$"}


class Codex(Protocol):
    events = _EVENTS
    tools = _TOOLS


PROTOCOL = Codex()
