"""The agents that Gatepost can guard."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Protocol

# Each names a module here with a `PROTOCOL`.
AGENTS = (
    "claude",
    "codex",
    "gemini",
    "copilot",
    "cursor",
)


def load_protocol(name: str) -> Protocol:
    protocol: Protocol = __import__(f"gatepost.agents.{name}", fromlist=["_"]).PROTOCOL
    return protocol
