"""Where an agent keeps its settings, and what Gatepost adds to them. Each is described by `hooks/agents/NAME.json`."""

from __future__ import annotations

import os

from gatepost.agents.registry import load_protocol
from gatepost.launch import shipped_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class AgentSetup:
    def __init__(self, name: str, folder: str | None = None) -> None:
        from jiter import from_json

        with open(shipped_file(f"agents/{name}.json"), "rb") as file:
            about = from_json(file.read())
        self.name = name
        # What tells its hook command from others.
        self.guard_words = f" guard --agent {name}"
        self.title: str = about["title"]
        self.folder = folder or _users_folder(about["folders"])
        self.settings_file = os.path.join(self.folder, about["file"])
        self.skill_file = os.path.join(self.folder, "skills", "gatepost", "SKILL.md")
        self.reads_comments: bool = about.get("reads_comments", False)
        self.reads_bom: bool = about.get("reads_bom", False)
        # Top-level values without which the agent ignores the file.
        self.required: dict[str, Any] = about.get("required", {})
        # The variable, under `env`, that puts a wrapper round each shell command.
        self.prefix_variable: str | None = about.get("prefix_variable")
        # What the user must have trusted in the agent before a hook runs: "hooks" or "folders".
        self.trusts: str | None = about.get("trusts")
        self.next_step: str = about.get("next_step", "")
        # For `doctor`: settings that stop hooks, and a shell call with the place of a denial in its answer.
        self.off_switches: list[dict[str, Any]] = about.get("off_switches", [])
        self.probe: dict[str, Any] = about["probe"]
        # Most agents go on after any other status. One that hides standard error also needs the repair printed.
        self._on_failure = about.get("on_failure", "exit 2")
        self._entry = about["entry"]

    def hooks(self, gatepost: str) -> dict[str, Any]:
        """An entry for each event. `gatepost` is shell text that starts Gatepost."""
        entry = fill(self._entry, {"@GUARD@": f"{gatepost}{self.guard_words} || {self._on_failure}"})
        events = load_protocol(self.name).events
        return {event: {"matcher": matcher, **entry} if matcher else entry for event, matcher in events.items()}


def fill(template: Any, values: dict[str, str]) -> Any:
    """A copy in which each string that is a key of `values` is replaced."""
    if isinstance(template, dict):
        return {key: fill(value, values) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, values) for value in template]
    return values.get(template, template)


def handlers_of(entry: Any) -> list[Any]:
    """Some agents group their handlers under a matcher."""
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def command_of(handler: Any) -> str:
    command = handler.get("bash", handler.get("command")) if isinstance(handler, dict) else None
    return command if isinstance(command, str) else ""


def _users_folder(choices: list[str]) -> str:
    """The first whose variable is set. The last has none."""
    for choice in choices[:-1]:
        variable, _, rest = choice.removeprefix("$").partition("/")
        if os.environ.get(variable):
            return os.path.abspath(os.path.join(os.path.expanduser(os.environ[variable]), rest))
    return os.path.expanduser(choices[-1])
