"""Tell a person's terminal from an agent's shell."""

import os

from gatepost.errors import GatepostError

_MARKERS = (
    "AI_AGENT",
    "ANTIGRAVITY_AGENT",
    "AUGMENT_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CLINE_ACTIVE",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "GEMINI_CLI_IN_SHELL",
    "OPENCLAW_SHELL",
    "OPENCODE",
)


def in_agent_shell() -> bool:
    # CLAUDECODE is no marker: editor extensions set it in a person's terminal too.
    return any(os.environ.get(name) for name in _MARKERS)


def person_is_present() -> bool:
    return os.isatty(0) and not in_agent_shell()


def refuse_agent(action: str) -> None:
    if in_agent_shell():
        raise GatepostError(f"only a person can {action}, and this is an agent's shell. Report this to your user.")


def require_person(action: str) -> None:
    refuse_agent(action)
    if not os.isatty(0):
        raise GatepostError(
            f"only a person can {action}, and there is no terminal here. Run this in your own terminal."
        )
