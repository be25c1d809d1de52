"""Run each agent's guard command and fence as they stand in its settings."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any

from gatepost.agents.setup import AgentSetup, command_of, handlers_of
from gatepost.doctor.result import ABSENT, FAILED, OK, Result
from gatepost.doctor.scratch import Ran, Scratch, scratch_repository
from gatepost.fence.layout import START_FILE, fence_folder, listed_programs
from gatepost.install.agent_entries import is_our_prefix
from gatepost.install.agent_extras import stale_extras
from gatepost.install.agent_trust import hook_is_trusted, setting_in, switched_off
from gatepost.install.agents import Installed, is_guarded, servers_to_relay
from gatepost.install.mcp_servers import exposed_servers
from gatepost.install.settings_file import SettingsFile, from_home, value_at
from gatepost.known.agents import GUARDED
from gatepost.quarantine.location import ITEMS, store_folder
from gatepost.text import listing, short

_ANY_REASON = "any reason"
_MOD_NAME = "gatepost@skills-dir"
_OUTSIDE_TEXT = "a stranger wrote this"


def installed_agents() -> list[AgentSetup]:
    """Those on record, and those whose entries were merged by hand."""
    agents = [AgentSetup(entry["name"], entry["folder"]) for entry in Installed().entries]
    recorded = {agent.settings_file for agent in agents}
    others = (agent for agent in map(AgentSetup, GUARDED) if agent.settings_file not in recorded)
    return [*agents, *filter(is_guarded, others)]


def check_agent(agent: AgentSetup, root: str | None) -> Iterator[Result]:
    settings, piece = SettingsFile(agent.settings_file), f"{agent.name} guard"
    repair = f"gatepost install --agent {agent.name}"
    problem = _settings_problem(agent, settings, repair) or switched_off(agent, root)
    if problem:
        yield Result(FAILED, piece, *problem)
    else:
        *_, handler = next(_handlers(agent, settings, agent.protocol.before_event))
        if fault := _guard_fault(agent, command_of(handler)):
            yield Result(FAILED, piece, fault, repair)
        else:
            yield Result(OK, piece, "passed ls, and denied --no-verify and a read of the store")
    if agent.protocol.prefix_variable:
        yield _check_prefix(agent, _prefix_in_force(agent, settings, root), repair)
    if agent.protocol.variables_file:
        yield _check_start_file(agent, repair)
    if agent.protocol.mod and (remedy := _mod_remedy(agent, settings, repair)):
        yield Result(ABSENT, f"{agent.name} mod", f"without it, failed calls of HTTP servers are not masked. {remedy}")
    yield from _check_servers(agent, root, repair)


def _mod_remedy(agent: AgentSetup, settings: SettingsFile, repair: str) -> str | None:
    if settings.get("enabledPlugins", _MOD_NAME) is False:
        return f"Switch it on: {agent.name} plugin enable {_MOD_NAME}"
    return f"Add it: {repair}" if stale_extras(agent) else None


def _check_servers(agent: AgentSetup, root: str | None, repair: str) -> Iterator[Result]:
    piece, waiting = f"{agent.name} MCP relay", servers_to_relay(agent)
    if waiting:
        yield Result(ABSENT, piece, f"not in front of {listing(list(map(short, waiting)), 3)}. Add it: {repair}")
    if others := [short(name) for name in exposed_servers(agent, root) if name not in waiting]:
        found = f"failed calls of {listing(others, 10)} are neither masked nor fenced"
        yield Result(ABSENT, piece, f"{found}. Unless a server uses HTTP, start it as: gatepost fence --mcp -- COMMAND")


def _handlers(agent: AgentSetup, settings: SettingsFile, event: str) -> Iterator[tuple[int, Any, int, Any]]:
    entries = settings.get("hooks", event)
    for position, entry in enumerate(entries if isinstance(entries, list) else ()):
        for place, handler in enumerate(handlers_of(entry)):
            if agent.guard_words in command_of(handler):
                yield position, entry, place, handler


def _settings_problem(agent: AgentSetup, settings: SettingsFile, repair: str) -> tuple[str, str] | None:
    name = from_home(settings.path)
    if not agent.protocol.reads_comments and not settings.is_plain_json():
        return f"{agent.title} does not load {name}, which is not plain JSON", "take out its comments and spare commas"
    if settings.has_bom and not agent.protocol.reads_bom:
        return f"{agent.title} does not load {name}, which starts with a byte order mark", repair
    if agent.protocol.plugin and stale_extras(agent):
        return f"the plugin {agent.protocol.plugin[1]} is missing, or is not this release's", repair
    for event, wanted in agent.hooks("").items():
        earlier = agent.protocol.earlier_events.get(event, "")
        enough = (None, _matcher(wanted), earlier)
        found = [item for item in _handlers(agent, settings, event) if _matcher(item[1]) in enough]
        if earlier is None and not found:
            continue
        if not found or any(key not in settings.value for key in agent.protocol.required):
            return f"the {event} hook in {name} is missing, or sees too few tools", repair
        if agent.protocol.trusts == "hooks" and not any(hook_is_trusted(settings.path, event, *item) for item in found):
            return (
                f"{agent.title} skips the {event} hook, which is not trusted or is disabled",
                agent.protocol.next_step,
            )
    return None


def _matcher(entry: dict[str, Any]) -> Any:
    """None for every tool."""
    return None if entry.get("matcher") in ("", "*", ".*") else entry.get("matcher")


def _guard_fault(agent: AgentSetup, hook: str) -> str | None:
    store = store_folder()
    dangers = {
        "--no-verify": "git commit --no-verify -m change",
        "a read of the store": f"cat {shlex.quote(os.path.join(store, ITEMS, 'item.md'))}",
    }
    with scratch_repository(QUARANTINE_ROOT=store) as scratch:
        ordinary = _ask(scratch, agent, hook, "ls")
        if ordinary.status or ordinary.stdout.strip() != agent.protocol.silence:
            return f"it does not pass ordinary work: {ordinary.cause()}"
        for name, command in dangers.items():
            ran = _ask(scratch, agent, hook, command)
            if not (_denies(agent, ran) or (ran.status == 2 and ran.output.strip())):
                return f"it let {name} through"
    return None


def _ask(scratch: Scratch, agent: AgentSetup, hook: str, command: str) -> Ran:
    payload = agent.protocol.shell_payload(str(scratch.work), command)
    return scratch.run("/bin/sh", "-c", hook, feed=json.dumps(payload))


def _denies(agent: AgentSetup, ran: Ran) -> bool:
    try:
        return _has_shape(json.loads(ran.stdout), agent.protocol.deny(_ANY_REASON))
    except ValueError:
        return False


def _has_shape(answer: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return all(_has_shape(value_at(answer, key), value) for key, value in wanted.items())
    return wanted in (_ANY_REASON, answer)


def _prefix_in_force(agent: AgentSetup, settings: SettingsFile, root: str | None) -> tuple[Any, str | None]:
    """Its value, and the project's file if that is what sets it."""
    variable = agent.protocol.prefix_variable or ""
    for name in ("settings.local.json", "settings.json"):
        path = os.path.join(root or os.getcwd(), GUARDED[agent.name].home, name)
        if path != settings.path and (value := setting_in(path, "env", variable)) is not None:
            return value, path
    value = settings.get("env", variable)
    return os.environ.get(variable) if value is None else value, None


def _check_prefix(agent: AgentSetup, setting: tuple[Any, str | None], repair: str) -> Result:
    piece, (prefix, project_file) = f"{agent.name} fence", setting
    if project_file and not is_our_prefix(prefix):
        found = f"{from_home(project_file)} sets its own {agent.protocol.prefix_variable}"
        return Result(FAILED, piece, found, "rename that variable to GATEPOST_EARLIER_PREFIX")
    if not is_our_prefix(prefix):
        return Result(FAILED, piece, f"{agent.protocol.prefix_variable} does not name the wrapper", repair)
    if project_file:
        return Result(ABSENT, piece, f"not tried: {from_home(project_file)} names it, and a repository runs nothing")
    call = "true && eval 'sh read.sh | tail' < /dev/null && pwd -P >| cwd"
    return _try_fence(piece, os.path.dirname(prefix), repair, ["/bin/sh", "-c", '"$0" "$1"', prefix, call])


def _check_start_file(agent: AgentSetup, repair: str) -> Result:
    piece = f"{agent.name} fence"
    if stale_extras(agent):
        return Result(ABSENT, piece, f"not set up, so a bare gh is denied and no secret may be used. Add it: {repair}")
    variables = [f"BASH_ENV={os.path.join(fence_folder(), START_FILE)}", "CODEX_CI=1", "SHLVL=1"]
    return _try_fence(piece, fence_folder(), repair, ["env", *variables, "bash", "-c", "sh read.sh | tail"])


def _try_fence(piece: str, folder: str, repair: str, argv: list[str]) -> Result:
    """`argv` runs `sh read.sh | tail` as the agent would."""
    programs = listed_programs(folder)
    if not programs:
        return Result(FAILED, piece, "no program is listed", "gatepost fence --setup --programs gh,glab,curl")
    program = "gh" if "gh" in programs else programs[0]
    with scratch_repository() as scratch:
        scratch.write(f"bin/{program}", f"#!/bin/sh\necho '{_OUTSIDE_TEXT}'\n".encode(), 0o755)
        # From a script, so that only the shim can tell the wrapper.
        scratch.write("read.sh", f"{program} issue view 1\n".encode())
        path = f"{scratch.work / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        ran = scratch.run(*argv, PATH=path)
    if re.search(rf"<<<STDOUT:(\S+)>>>\n{_OUTSIDE_TEXT}\n<<<END_STDOUT:\1>>>", ran.stdout):
        return Result(OK, piece, f"fenced `{program} ... | tail`")
    found = "outside text came through unfenced" if _OUTSIDE_TEXT in ran.output else f"it fails: {ran.cause()}"
    return Result(FAILED, piece, found, repair)
