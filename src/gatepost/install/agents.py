"""`install --agent` and its undoing. Each gives the lines to print.

An agent is set up once for the user, in the user's own settings: a repository's are tracked, can be changed by a
branch, and would leave the store unguarded everywhere else.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from typing import Any

from gatepost.agents.presence import refuse_agent
from gatepost.agents.setup import AgentSetup
from gatepost.fence import layout
from gatepost.git.process import NotARepository
from gatepost.git.repository import Repository
from gatepost.install import agent_entries, agent_extras, mcp_servers
from gatepost.install.agent_trust import switched_off
from gatepost.install.launcher import write_launcher
from gatepost.install.settings_file import SettingsFile, from_home
from gatepost.launch import shipped_file
from gatepost.state.baseline import has_baseline
from gatepost.state.files import (
    Lock,
    read_bytes,
    read_record,
    remove,
    user_state_folder,
    write_atomically,
    write_record,
)
from gatepost.state.repositories import state_folders
from gatepost.text import digest, listing, short

# The holder of an agent that was installed outside any repository.
ANYWHERE = ""


class Installed:
    """What `install` did, by agent's folder. `holders` are the repositories that rely on it."""

    def __init__(self) -> None:
        self._path = os.path.join(_record_folder(), "installed.json")
        record = read_record(self._path) or {}
        self.entries: list[dict[str, Any]] = record.get("agents", [])
        self.made_fence: bool = record.get("made_fence", False)

    def save(self) -> None:
        if self.entries:
            write_record(self._path, {"agents": self.entries, "made_fence": self.made_fence})
        else:
            remove(self._path)

    def entry(self, agent: AgentSetup) -> dict[str, Any] | None:
        return next((e for e in self.entries if (e["name"], e["folder"]) == (agent.name, agent.folder)), None)


def check_agents(names: Sequence[str]) -> None:
    """Refuse before anything is written."""
    for agent in map(AgentSetup, names):
        settings = SettingsFile(agent.settings_file)
        _merge(settings, agent)
        settings.check_writable()
        if (settings.changes or agent_extras.stale_extras(agent)) and (Installed().entry(agent) or is_guarded(agent)):
            refuse_agent(f"change how {agent.title} is guarded")


def install_agents(names: Sequence[str], holder: str) -> list[str]:
    with Lock(_record_folder()):
        every = sorted({*names, *(entry["name"] for entry in Installed().entries)})
        write_launcher(layout.launcher_path(), " --agent ".join(["gatepost install", *every]))
        lines = [line for name in names for line in _install(AgentSetup(name), Installed(), holder)]
    return [*lines, "Restart any agent that is running, then check with: gatepost doctor"]


def hold_agents(holder: str) -> None:
    """A repository that is set up later relies on the agents too."""
    if not Installed().entries:
        return
    with Lock(_record_folder()):
        installed = Installed()
        for entry in installed.entries:
            entry["holders"] = sorted({*entry["holders"], holder})
        installed.save()


def release_agents(holder: str) -> list[str]:
    """Take the guard out of each agent that nothing else relies on."""
    if not Installed().entries:
        return []
    lines = []
    # These include repositories that were set up before the agent, or by pre-commit.
    gated = [os.path.dirname(folder) for folder in state_folders() if has_baseline(folder)]
    with Lock(_record_folder()):
        installed = Installed()
        for entry in list(installed.entries):
            agent = AgentSetup(entry["name"], entry["folder"])
            entry["holders"] = sorted({*entry["holders"], *gated} - {holder})
            if not entry["holders"]:
                lines += _uninstall(agent, installed)
                continue
            places = [short(from_home(h.removesuffix("/.git")), 200) or "every folder" for h in entry["holders"]]
            lines.append(
                f"{agent.title} stays guarded, for {listing(places, 3)}. "
                f"To end that everywhere: gatepost uninstall --agent {agent.name}"
            )
        installed.save()
    return lines


def uninstall_agents(names: Sequence[str]) -> list[str]:
    lines = []
    with Lock(_record_folder()):
        installed = Installed()
        for name in names:
            folders = [entry["folder"] for entry in installed.entries if entry["name"] == name]
            for folder in dict.fromkeys(folders or [None]):
                lines += _uninstall(AgentSetup(name, folder), installed)
    return lines


def is_guarded(agent: AgentSetup) -> bool:
    return agent.guard_words.encode() in (read_bytes(agent.settings_file) or b"")


def servers_to_relay(agent: AgentSetup) -> list[str]:
    """A relay is named by its full path, which is no good in dotfiles."""
    names = list(mcp_servers.bare_servers(agent))
    return [] if names and _is_tracked(mcp_servers.servers_file(agent) or "") else names


def _as_shell_word(path: str) -> str:
    """The same for every user, where the path is in the home folder."""
    path = from_home(path)
    return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)


def repository_here(folder: str = ".") -> Repository | None:
    repository = Repository(folder)
    try:
        return repository if repository.git_dir else None
    except NotARepository:
        return None


def _record_folder() -> str:
    return os.path.join(user_state_folder(), "agents")


def _prefix() -> str:
    return os.path.join(layout.fence_folder(), layout.CLAUDE_PREFIX)


def _merge(settings: SettingsFile, agent: AgentSetup) -> list[str]:
    """Gives advice on what could not be merged."""
    launcher, is_tracked = _as_shell_word(layout.launcher_path()), _is_tracked(agent.settings_file)
    if is_tracked and not launcher.startswith("~/"):
        raise settings.refusal("git tracks it, and with XDG_STATE_HOME outside your home it would name this machine")
    agent_entries.add_hooks(settings, agent, launcher)
    variable = agent.protocol.prefix_variable
    if not variable:
        return []
    is_text = os.fsencode(_prefix()).decode(errors="replace") == _prefix()
    if is_text and not is_tracked:
        agent_entries.add_prefix(settings, variable, _prefix())
        return []
    agent_entries.require_prefix(settings)
    if _prefix() in (
        settings.get("env", variable),
        os.environ.get(variable),
    ):
        return []
    cause = "Git tracks this file" if is_tracked else "JSON cannot hold your home folder's name"
    return [
        f"  {cause}, and the fence needs a full path. A bare gh or curl is denied until your shell has:",
        f"    export {variable}={_as_shell_word(_prefix())}",
    ]


def _is_tracked(path: str) -> bool:
    folder, name = os.path.split(os.path.realpath(path))
    repository = repository_here(folder) if os.path.isdir(folder) else None
    return bool(repository and repository.run("ls-files", "--", name))


def _install(agent: AgentSetup, installed: Installed, holder: str) -> list[str]:
    settings = SettingsFile(agent.settings_file)
    entry = installed.entry(agent)
    if entry is None:
        entry = {"name": agent.name, "folder": agent.folder, "holders": [], "skill": None}
        entry["before"] = agent_entries.note_before(settings, agent)
        installed.entries.append(entry)
    entry["holders"] = sorted({*entry["holders"], holder})
    # Each time, since a later release may need more of them.
    entry["made_folders"] = sorted({*entry.get("made_folders", ()), *_missing_folders(agent)}, reverse=True)
    advice = _merge(settings, agent)
    if agent.protocol.prefix_variable or agent.protocol.variables_file or agent.protocol.mcp_servers:
        installed.made_fence |= not os.path.isdir(layout.fence_folder())
        layout.lay_out()
    # First, so that no crash leaves settings that cannot be undone.
    installed.save()
    settings.save()
    changes = settings.changes + _write_skill(agent, entry) + agent_extras.add_extras(agent)
    if servers_to_relay(agent):
        changes += mcp_servers.relay_servers(agent)
    installed.save()
    if problem := switched_off(agent, None):
        advice.append(f"  The guard does not run yet: {problem[0]}. Repair: {problem[1]}")
    if not changes:
        return [f"{agent.title} is already guarded, by {from_home(agent.settings_file)}.", *advice]
    heading = f"{agent.title} is guarded in all your repositories, by {from_home(agent.settings_file)}:"
    return [heading, *(f"  {line}" for line in [*changes, agent.protocol.next_step] if line), *advice]


def _write_skill(agent: AgentSetup, entry: dict[str, Any]) -> list[str]:
    skill, present = read_bytes(shipped_file("SKILL.md")) or b"", read_bytes(agent.skill_file)
    if present == skill:
        return []
    if present is not None and digest(present) != entry["skill"]:
        return [f"Kept your own {from_home(agent.skill_file)}."]
    write_atomically(agent.skill_file, skill, 0o644)
    entry["skill"] = digest(skill)
    return [f"+ {from_home(agent.skill_file)}"]


def _missing_folders(agent: AgentSetup) -> list[str]:
    """The deepest come first."""
    missing = set()
    for path in (agent.settings_file, agent.skill_file, *agent_extras.extra_files(agent)):
        while not os.path.lexists(path := os.path.dirname(path)):
            missing.add(path)
    return sorted(missing, reverse=True)


def _uninstall(agent: AgentSetup, installed: Installed) -> list[str]:
    # Without a record, our entries are still known by their shape.
    entry = installed.entry(agent) or {}
    before = entry.get("before", {})
    settings = SettingsFile(agent.settings_file)
    agent_entries.take_out(settings, agent, before)
    settings.save()
    if before.get("file") is False and not os.path.islink(settings.path) and not _has_content(settings):
        remove(settings.path)
    changes = settings.changes + agent_extras.remove_extras(agent) + mcp_servers.restore_servers(agent)
    skill = read_bytes(agent.skill_file)
    is_ours = skill is not None and (
        digest(skill) == entry.get("skill") or skill == read_bytes(shipped_file("SKILL.md"))
    )
    # VS Code and Copilot CLI share a folder.
    if is_ours and not any(other is not entry and other["folder"] == agent.folder for other in installed.entries):
        remove(agent.skill_file)
        changes.append(f"- {from_home(agent.skill_file)}")
    for folder in entry.get("made_folders", ()):
        if os.path.isdir(folder) and not os.listdir(folder):
            os.rmdir(folder)
    if entry:
        installed.entries.remove(entry)
        _tidy(installed)
        installed.save()
    if not changes:
        return [f"{agent.title} has nothing of Gatepost's in {from_home(agent.settings_file)}."]
    heading = f"{agent.title} is no longer guarded in any repository. Restart it. From {from_home(settings.path)}:"
    return [heading, *(f"  {line}" for line in changes)]


def _has_content(settings: SettingsFile) -> bool:
    return (read_bytes(settings.path) or b"").strip() not in (b"", b"{}")


def _tidy(installed: Installed) -> None:
    if installed.entries:
        return
    remove(layout.launcher_path())
    # A prefix that is set in the environment outlives us, and every command would fail without its file.
    if installed.made_fence and _prefix() not in os.environ.values():
        layout.remove_layout()
    elif os.path.isdir(layout.fence_folder()):
        layout.lay_out()
