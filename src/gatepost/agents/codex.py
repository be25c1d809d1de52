"""Codex. It runs a call that a hook answers with `ask`, and a rewritten call needs `allow`."""

from __future__ import annotations

import os

from gatepost.agents import protocol
from gatepost.agents.protocol import Call, OffSwitch, Protocol
from gatepost.agents.setup import AgentSetup
from gatepost.fence.results import has_media
from gatepost.known.agents import START_VARIABLE
from gatepost.state.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Json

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
    settings_name = "hooks.json"
    variables_file = ".env"
    mcp_servers = ("config.toml", "mcp_servers")
    relays_all_results = True
    project_server_files = (".codex/config.toml",)
    trusts = "hooks"
    next_step = "Start codex, type /hooks, and trust Gatepost's hooks. Until then Codex skips them."
    off_switches = (OffSwitch("features.hooks", False, ("PROJECT/.codex/config.toml", "config.toml")),)

    def read_call(self, payload: Json) -> Call:
        call = super().read_call(payload)
        call.move("workdir")
        call.is_wrapped = call.is_fenced = call.kind == protocol.SHELL and _starts_our_wrapper()
        # For a shell that reads neither start-up file, or that someone types into.
        call.fence_afterwards = call.is_wrapped and "<<<STDOUT:" not in self.result(payload)
        return call

    def replacing_loses_more(self, payload: Json) -> bool:
        return _is_in_script(payload) or has_media(payload.get("tool_response"))

    def with_result(self, payload: Json, text: str) -> Json:
        """In code mode a script gets the tool's own result unless the call is blocked, which ends the script."""
        if _is_in_script(payload):
            return {"decision": "block", "reason": f"The tool ran, and Gatepost relays its result.\n{text}"}
        return super().with_result(payload, text)


def _is_in_script(payload: Json) -> bool:
    return str(payload.get("tool_use_id")).startswith("exec-")


def _starts_our_wrapper() -> bool:
    """A hook has Codex's own environment, which its shells inherit unless its settings say otherwise."""
    if not os.path.isfile(os.environ.get(START_VARIABLE, "")):
        return False
    settings = read_bytes(os.path.join(AgentSetup("codex").folder, "config.toml")) or b""
    if b"shell_environment_policy" not in settings:
        return True
    from fnmatch import fnmatch

    from gatepost.parsers.documents import parse_document

    policy = parse_document("config.toml", settings).get("shell_environment_policy", {})
    patterns = [*policy.get("exclude", ()), *policy.get("set", ())]
    is_dropped = any(fnmatch(name, pattern.upper()) for name in ("BASH_ENV", "ZDOTDIR") for pattern in patterns)
    return policy.get("inherit", "all") == "all" and not (
        is_dropped or policy.get("include_only") or "filters" in policy
    )


PROTOCOL = Codex()
