"""GitHub Copilot CLI, under the camel-case event names. Its payload names no event."""

from __future__ import annotations

from gatepost.agents import protocol
from gatepost.agents.protocol import HOOK_SECONDS, Call, OffSwitch, Protocol, started_in, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Json

_TOOLS = {
    **dict.fromkeys(("bash", "powershell"), protocol.SHELL),
    **dict.fromkeys(("edit", "str_replace", "str_replace_editor"), protocol.EDIT_FILE),
    **dict.fromkeys(("grep", "rg"), protocol.RIPGREP),
    **dict.fromkeys(("web_fetch", "web_search"), protocol.WEB),
    **dict.fromkeys(("write_bash", "write_powershell"), protocol.TYPE),
    **dict.fromkeys(("read_bash", "stop_bash", "read_powershell"), protocol.LATER_OUTPUT),
    "view": protocol.READ_FILE,
    "create": protocol.WRITE_FILE,
    "apply_patch": protocol.PATCH,
    "glob": protocol.GLOB,
}
_EVENTS = {"preToolUse": "", "postToolUse": "", "postToolUseFailure": ""}
_EARLIER_EVENTS = {"postToolUseFailure": None}
_LONGEST_WAIT_SECONDS = 600
_REQUIRED = {"version": 1}
_CANNOT_START = (
    '{"permissionDecision":"deny","permissionDecisionReason":'
    '"Gatepost could not start. Ask the user to run: gatepost install --agent copilot"}'
)
_PROJECT_SETTINGS = ("PROJECT/.github/copilot/settings.local.json", "PROJECT/.github/copilot/settings.json")


class Copilot(Protocol):
    events = _EVENTS
    tools = _TOOLS
    before_event = "preToolUse"
    after_event = "postToolUse"
    earlier_events = _EARLIER_EVENTS
    result_key = "toolResult"
    settings_name = "hooks/gatepost.json"
    sees_all_shell_output = True
    mcp_servers = ("mcp-config.json", "mcpServers")
    project_server_files = (".mcp.json", ".github/mcp.json")
    required = _REQUIRED
    # It hides standard error, so the repair goes into an answer.
    on_failure = f"{{ [ $? = 2 ] || echo '{_CANNOT_START}'; exit 2; }}"
    off_switches = (
        OffSwitch("disableAllHooks", True, [settings_name]),
        OffSwitch("disableAllHooks", True, _PROJECT_SETTINGS),
    )

    def hook_entry(self, command: str) -> Json:
        return {"type": "command", "bash": command, "timeoutSec": HOOK_SECONDS}

    def shell_payload(self, folder: str, command: str) -> Json:
        return {"cwd": folder, "toolName": "bash", "toolArgs": {"command": command}}

    def kind_of(self, tool: object) -> str | None:
        # An MCP tool is named SERVER-TOOL.
        return protocol.MCP if "-" in str(tool) else self.tools.get(str(tool))

    def read_call(self, payload: Json) -> Call:
        tool = payload.get("toolName")
        call = Call(tool, self.kind_of(tool), payload.get("toolArgs"), payload.get("cwd"))
        if call.kind == protocol.EDIT_FILE and call.arguments.get("command") == "view":
            call.kind = protocol.READ_FILE
        if call.kind == protocol.TYPE and "input" not in call.arguments:
            call.kind = None
        shell = call.arguments.get("shellId")
        if call.kind == protocol.SHELL:
            call.runs_in_background = call.arguments.get("mode") == "async" or bool(call.arguments.get("detach"))
            # PowerShell cannot be handed to our wrapper.
            call.shows_late_output = tool == "bash"
            call.is_fenced = call.shows_late_output or not call.runs_in_background
            call.fence_afterwards = True
            shell = _shell_left_running(self.result(payload))
        call.running_shell = f"shell {shell} of {payload.get('sessionId')}" if shell else ""
        return started_in(call, "COPILOT_PROJECT_DIR")

    def with_command(self, call: Call, command: str) -> Json:
        return {"modifiedArgs": call.arguments | {"command": command}}

    def with_longest_wait(self, call: Call) -> Json:
        return {"modifiedArgs": call.arguments | {"initial_wait": _LONGEST_WAIT_SECONDS}}

    def has_run(self, payload: Json) -> bool:
        return "toolResult" in payload or self.has_failed(payload)

    def has_failed(self, payload: Json) -> bool:
        return "error" in payload and "toolResult" not in payload

    def result(self, payload: Json) -> str:
        return text_of(payload.get("toolResult", {}).get("textResultForLlm", payload.get("error")))

    def _context(self, event: str, text: str) -> Json:
        return {"additionalContext": text}

    def with_result(self, payload: Json, text: str) -> Json:
        return {"modifiedResult": {"resultType": "success", **payload["toolResult"], "textResultForLlm": text}}

    def _decision(self, decision: str, reason: str) -> Json:
        return {"permissionDecision": decision, "permissionDecisionReason": reason}


def _shell_left_running(result: str) -> str:
    """Copilot names it in the last line of the result."""
    last = result.rstrip().rpartition("\n")[2]
    return "" if "completed with exit code" in last else last.partition("shellId: ")[2].partition(" ")[0].rstrip(">.")


PROTOCOL = Copilot()
