"""Gemini CLI. Without a terminal it waits for ever on `ask`."""

from __future__ import annotations

import os

from gatepost.agents import protocol
from gatepost.agents.protocol import HOOK_SECONDS, Call, OffSwitch, Protocol, text_of
from gatepost.agents.setup import AgentSetup
from gatepost.fence.results import has_media
from gatepost.state.files import read_bytes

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
_READS_BACKGROUND = "read_background_output"
_SYSTEM_SETTINGS = ("/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json")
_EVENTS = {
    "BeforeTool": f"^({'|'.join(_TOOLS)}|mcp_.*)$",
    # An edit's result shows the lines around it.
    "AfterTool": f"^({_TEXT_TOOLS}|write_file|replace|{_READS_BACKGROUND}|mcp_.*)$",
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
            call.is_fenced = not call.arguments.get("is_background") or _hooks_background_output(call.project)
            call.fence_afterwards = True
            call.running_shell = _log_of(_process_left_running(self.result(payload)))
        elif call.tool == _READS_BACKGROUND:
            call.running_shell = _log_of(call.arguments.get("pid"))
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


def _hooks_background_output(project: str) -> bool:
    """False under the first release's hooks, and where Gemini is set to show that output by itself."""
    paths = (AgentSetup("gemini").settings_file, f"{project}/.gemini/settings.json", *_SYSTEM_SETTINGS)
    users, *others = (read_bytes(path) or b"" for path in paths)
    shows_unasked = any(value in text for text in (users, *others) for value in (b'"inject"', b'"notify"'))
    return f"|{_READS_BACKGROUND}|".encode() in users and not shows_unasked


def _process_left_running(result: str) -> str:
    """Gemini names it before any of the command's own output."""
    if "background" not in result[:100]:
        return ""
    import re

    found = re.search(r"(?:running in background\. |moved to background \()PID: (\d+)", result[:200])
    return found[1] if found else ""


def _log_of(process: object) -> str:
    """Where Gemini keeps what a background command prints."""
    if not process:
        return ""
    return os.path.join(AgentSetup("gemini").folder, f"tmp/background-processes/background-{process}.log")


PROTOCOL = Gemini()
