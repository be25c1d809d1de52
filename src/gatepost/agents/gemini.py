"""Gemini CLI. Without a terminal it waits for ever on `ask`."""

from __future__ import annotations

from gatepost.agents import protocol
from gatepost.agents.protocol import HOOK_SECONDS, Call, OffSwitch, Protocol, text_of
from gatepost.fence.results import has_media

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Json

_TOOLS = {
    **dict.fromkeys(("read_file", "read_many_files"), protocol.READ_FILE),
    # It falls back on grep where it finds no ripgrep.
    **dict.fromkeys(("grep_search", "search_file_content"), protocol.GREP),
    **dict.fromkeys(("web_fetch", "google_web_search"), protocol.WEB),
    "run_shell_command": protocol.SHELL,
    "write_file": protocol.WRITE_FILE,
    "replace": protocol.EDIT_FILE,
    "glob": protocol.GLOB,
    "list_directory": protocol.LIST_FOLDER,
    "read_mcp_resource": protocol.MCP,
}
# Their results can hold outside text or a marked note.
_SHOWS_TEXT = (protocol.SHELL, protocol.READ_FILE, protocol.GREP, protocol.WEB, protocol.MCP)
_TEXT_TOOLS = "|".join(tool for tool, kind in _TOOLS.items() if kind in _SHOWS_TEXT)
_EVENTS = {
    "BeforeTool": f"^({'|'.join(_TOOLS)}|mcp_.*)$",
    # An edit's result shows the lines around it.
    "AfterTool": f"^({_TEXT_TOOLS}|write_file|replace|read_background_output|mcp_.*)$",
}
_EARLIER_EVENTS = {"AfterTool": f"^({_TEXT_TOOLS}|mcp_.*)$"}


class Gemini(Protocol):
    events = _EVENTS
    tools = _TOOLS
    earlier_events = _EARLIER_EVENTS
    mcp_prefix = "mcp_"
    before_event = "BeforeTool"
    after_event = "AfterTool"
    disables_git_hooks = True
    # Its own is 40,000 characters, which each further page must fit into as well.
    result_limit = 38_000
    sees_all_shell_output = True
    mcp_servers = ("settings.json", "mcpServers")
    reads_comments = True
    trusts = "folders"
    next_step = "Gemini CLI runs hooks only in a folder that you trust, which /permissions sets."
    off_switches = (
        OffSwitch("hooksConfig.enabled", False, ("PROJECT/.gemini/settings.json", "settings.json")),
        # The two lists are joined, so each counts.
        OffSwitch("hooksConfig.disabled", "gatepost", ["PROJECT/.gemini/settings.json"]),
        OffSwitch("hooksConfig.disabled", "gatepost", ["settings.json"]),
    )

    def hook_entry(self, command: str) -> Json:
        return {"hooks": [{"type": "command", "name": "gatepost", "command": command, "timeout": 1000 * HOOK_SECONDS}]}

    def read_call(self, payload: Json) -> Call:
        call = super().read_call(payload)
        call.move("dir_path", "directory")
        if call.kind == protocol.SHELL:
            # AfterTool sees none of what a background command prints.
            call.is_fenced = not call.arguments.get("is_background")
            call.fence_afterwards = True
        return call

    def deny(self, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}

    def ask(self, reason: str) -> Json:
        return {"decision": "ask", "reason": reason, "systemMessage": reason}

    def ask_with_command(self, reason: str, call: Call, command: str) -> Json:
        return self.ask(reason) | self.with_command(call, command)

    def with_command(self, call: Call, command: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": {"command": command}}}

    def result(self, payload: Json) -> str:
        response = payload.get("tool_response")
        return text_of(response.get("llmContent") if isinstance(response, dict) else response)

    def replacing_loses_more(self, payload: Json) -> bool:
        response = payload.get("tool_response")
        return isinstance(response, dict) and has_media(response.get("llmContent"))

    def with_result(self, payload: Json, text: str) -> Json:
        # It reaches the model as an error, which must not be taken for the tool's.
        return self.deny(f"This is no error: the tool ran, and Gatepost relays its result.\n{text}")


PROTOCOL = Gemini()
