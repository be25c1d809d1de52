"""Claude Code."""

from __future__ import annotations

import os

from gatepost.agents import protocol
from gatepost.agents.protocol import HOOK_SECONDS, Call, OffSwitch, Protocol, started_in, text_of
from gatepost.agents.setup import SKILL_FOLDER
from gatepost.fence.results import is_media

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Json

# `install` sets it where it cannot set the shell prefix, since PostToolUse also misses a command that fails.
NEEDS_PREFIX = "GATEPOST_NEEDS_PREFIX"
_RESOURCE_TOOLS = ("ReadMcpResourceTool", "ListMcpResourcesTool", "ReadMcpResourceDirTool")
_TOOLS = {
    **dict.fromkeys(("Bash", "PowerShell", "Monitor"), protocol.SHELL),
    **dict.fromkeys(("Read", "NotebookRead"), protocol.READ_FILE),
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit"), protocol.EDIT_FILE),
    **dict.fromkeys(("WebFetch", "WebSearch"), protocol.WEB),
    "Write": protocol.WRITE_FILE,
    "Grep": protocol.RIPGREP,
    "Glob": protocol.GLOB,
    "LS": protocol.LIST_FOLDER,
    **dict.fromkeys(_RESOURCE_TOOLS, protocol.MCP),
}
_MCP_TOOLS = "|".join([*_RESOURCE_TOOLS, "mcp__.*"])
_EVENTS = {
    "PreToolUse": f"^({'|'.join(_TOOLS)}|mcp__.*)$",
    "PostToolUse": f"^(Bash|PowerShell|Read|Grep|LSP|TaskOutput|WebFetch|WebSearch|{_MCP_TOOLS})$",
    "PostToolUseFailure": f"^({_MCP_TOOLS})$",
}
_EARLIER_EVENTS = {
    "PreToolUse": _EVENTS["PreToolUse"].replace("|ListMcpResourcesTool|ReadMcpResourceDirTool", ""),
    "PostToolUse": "^(Bash|Read|Grep|WebFetch|WebSearch|ReadMcpResourceTool|mcp__.*)$",
    "PostToolUseFailure": None,
}
_MANAGED_SETTINGS = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
)
_PROJECT_SETTINGS = ("PROJECT/.claude/settings.local.json", "PROJECT/.claude/settings.json")
# Claude Code loads a plugin that it finds in a skill's folder.
_MOD = {
    "claude-mod.js": f"{SKILL_FOLDER}/hooks/gatepost.js",
    "claude-mod-hooks.json": f"{SKILL_FOLDER}/hooks/hooks.json",
    "claude-mod-plugin.json": f"{SKILL_FOLDER}/.claude-plugin/plugin.json",
}
_TEXT_KEYS = {
    **dict.fromkeys(("Read", "Grep"), "content"),
    **dict.fromkeys(("Bash", "PowerShell"), "stdout"),
    "WebFetch": "result",
    "WebSearch": "results",
    "ReadMcpResourceTool": "contents",
}


class Claude(Protocol):
    events = _EVENTS
    tools = _TOOLS
    earlier_events = _EARLIER_EVENTS
    failure_event = "PostToolUseFailure"
    reads_bom = True
    mod = _MOD
    prefix_variable = "CLAUDE_CODE_SHELL_PREFIX"
    off_switches = (
        OffSwitch("disableAllHooks", True, (*_MANAGED_SETTINGS, *_PROJECT_SETTINGS, "settings.json")),
        OffSwitch("allowManagedHooksOnly", True, _MANAGED_SETTINGS),
    )

    def hook_entry(self, command: str) -> Json:
        return {"hooks": [{"type": "command", "command": command, "timeout": HOOK_SECONDS, "onFailure": "block"}]}

    def read_call(self, payload: Json) -> Call:
        call = started_in(super().read_call(payload), "CLAUDE_PROJECT_DIR")
        if call.tool == "Monitor" and "command" not in call.arguments:
            return _as_command(call)
        # Without our shell prefix, PostToolUse stands in. It sees nothing of a command that runs on.
        call.fence_afterwards = "fence-claude-prefix" not in os.environ.get("CLAUDE_CODE_SHELL_PREFIX", "")
        runs_on = call.tool == "Monitor" or call.arguments.get("run_in_background")
        call.is_fenced = not (call.fence_afterwards and (runs_on or os.environ.get(NEEDS_PREFIX)))
        call.is_wrapped = not call.fence_afterwards and call.tool != "PowerShell"
        return call

    def with_masked_result(self, payload: Json, text: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": payload["tool_response"]}}

    def result(self, payload: Json) -> str:
        if self.has_failed(payload):
            return text_of(payload.get("error"))
        holder, key = _text_field(payload)
        return text_of([holder.get(key), holder.get("stderr")])

    def with_result(self, payload: Json, text: str) -> Json:
        """A replacement that is not in the tool's own shape is ignored."""
        holder, key = _text_field(payload)
        old = holder.get(key)
        if holder is payload and payload.get("tool_name") in _RESOURCE_TOOLS:
            # A listing has no field for a fence.
            masked, warning = self.with_masked_result(payload, text), self.with_warning(payload)
            return {"hookSpecificOutput": masked["hookSpecificOutput"] | warning["hookSpecificOutput"]}
        if key == "stdout":
            holder.update(stdout=text, stderr="")
        elif key == "results":
            holder[key] = [text]
        elif key == "contents":
            holder[key] = [{"uri": payload["tool_input"].get("uri", ""), "mimeType": "text/plain", "text": text}]
        elif isinstance(old, list):
            holder[key] = [{"type": "text", "text": text}, *filter(is_media, old)]
        else:
            holder[key] = text
        return self.with_masked_result(payload, text)


def _as_command(call: Call) -> Call:
    """Monitor can also open a WebSocket, whose frames pass no hook. It is judged as a fetch that has no fence."""
    socket = call.arguments.get("ws")
    url = socket.get("url") if isinstance(socket, dict) else socket
    if isinstance(url, str):
        call.arguments = {"command": ["curl", url.replace("ws", "http", 1) if url.startswith("ws") else url]}
    else:
        call.kind = None
    return call


def _text_field(payload: Json) -> tuple[Json, str]:
    response = payload.get("tool_response")
    if not isinstance(response, dict) or payload.get("tool_name") not in _TEXT_KEYS:
        return payload, "tool_response"
    return response.get("file", response), _TEXT_KEYS[payload["tool_name"]]


PROTOCOL = Claude()
