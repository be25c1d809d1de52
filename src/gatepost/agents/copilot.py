"""GitHub Copilot CLI, under the camel-case event names. Its payload names no event."""

from __future__ import annotations

from gatepost.agents import protocol
from gatepost.agents.protocol import Call, Protocol, started_in, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Json

_TOOLS = {
    **dict.fromkeys(("bash", "powershell"), protocol.SHELL),
    **dict.fromkeys(("edit", "str_replace", "str_replace_editor"), protocol.EDIT_FILE),
    **dict.fromkeys(("grep", "rg"), protocol.RIPGREP),
    **dict.fromkeys(("web_fetch", "web_search"), protocol.WEB),
    **dict.fromkeys(("write_bash", "write_powershell"), protocol.TYPE),
    "view": protocol.READ_FILE,
    "create": protocol.WRITE_FILE,
    "apply_patch": protocol.PATCH,
    "glob": protocol.GLOB,
}
_EVENTS = {"preToolUse": "", "postToolUse": ""}


class Copilot(Protocol):
    events = _EVENTS
    tools = _TOOLS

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
        call.can_ask = True
        return started_in(call, "COPILOT_PROJECT_DIR")

    def has_run(self, payload: Json) -> bool:
        return "toolResult" in payload

    def result(self, payload: Json) -> str:
        return text_of(payload["toolResult"].get("textResultForLlm"))

    def with_result(self, payload: Json, text: str) -> Json:
        return {"modifiedResult": {"resultType": "success", **payload["toolResult"], "textResultForLlm": text}}

    def _decision(self, decision: str, reason: str) -> Json:
        return {"permissionDecision": decision, "permissionDecisionReason": reason}


PROTOCOL = Copilot()
