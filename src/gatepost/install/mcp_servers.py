"""Start the user's MCP servers through our relay, and stop doing so. Only each server's `command` changes."""

from __future__ import annotations

import copy
import json
import os
import re
import shlex
from itertools import pairwise
from typing import Any

from gatepost.agents.setup import AgentSetup
from gatepost.fence import layout
from gatepost.install.agent_extras import rewrite
from gatepost.install.settings_file import from_home, value_at
from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.state.files import read_bytes, read_record, write_atomically, write_record
from gatepost.text import digest, short

_COMMAND = re.compile(rb"""\bcommand"?\s*[=:]\s*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
# A server must still start when Gatepost is gone.
_STARTER = """\
#!/bin/sh
# Starts an MCP server through Gatepost's relay. `gatepost uninstall` puts the server's own command back.
{launcher} --version </dev/null >/dev/null 2>&1 || exec {program} "$@"
exec {launcher} fence --from {caller} -- - "${{LC_CTYPE-}}" {program} "$@"
"""


def servers_file(agent: AgentSetup) -> str | None:
    return os.path.join(agent.folder, agent.protocol.mcp_servers[0]) if agent.protocol.mcp_servers else None


def bare_servers(agent: AgentSetup) -> dict[str, str]:
    """The program of each server that could be relayed, and is not. One with a variable is for the agent to expand."""
    settings = _parsed(agent, _read(agent))
    servers, programs = _servers(agent, settings), _programs(agent, settings)
    return {name: program for name, program in programs.items() if not (_is_relayed(servers[name]) or "$" in program)}


def exposed_servers(agent: AgentSetup, root: str | None) -> list[str]:
    """The user's and the project's servers whose failed calls reach the model as they are."""
    if not agent.protocol.project_server_files:
        return []
    paths = [os.path.join(root or os.getcwd(), name) for name in agent.protocol.project_server_files]
    servers: dict[str, Any] = {}
    for path in (servers_file(agent) or "", *paths):
        servers |= _servers(agent, _parsed(agent, read_bytes(path) or b""))
    return [
        name for name, server in servers.items() if value_at(server, "enabled") is not False and not _is_relayed(server)
    ]


def relay_servers(agent: AgentSetup) -> list[str]:
    changes = []
    for name, program in bare_servers(agent).items():
        caller = "mcp" if agent.protocol.relays_all_results else "mcp-rest"
        starter = os.path.join(
            _folder(), f"{agent.name}-{digest(repr([name, program]).encode())[:12]}", os.path.basename(program)
        )
        words = {"launcher": shlex.quote(layout.launcher_path()), "program": shlex.quote(program), "caller": caller}
        if edit := _edited(agent, name, json.dumps(starter, ensure_ascii=False).encode("utf-8", "replace"), starter):
            text, earlier = edit
            write_atomically(starter, os.fsencode(_STARTER.format(**words)), 0o755)
            write_record(f"{starter}.json", {"program": program, "spelled": earlier.decode()})
            rewrite(servers_file(agent) or "", text)
            changes.append(f"+ the MCP server {short(name)} in {from_home(servers_file(agent) or '')} is relayed")
    return changes


def restore_servers(agent: AgentSetup) -> list[str]:
    changes = []
    for name, starter in _programs(agent, _parsed(agent, _read(agent))).items():
        record = read_record(f"{starter}.json") if _is_ours(starter) else None
        if record and (edit := _edited(agent, name, record["spelled"].encode(), record["program"])):
            rewrite(servers_file(agent) or "", edit[0])
            changes.append(f"- the relay of the MCP server {short(name)}")
    return changes


def _edited(agent: AgentSetup, name: str, spelled: bytes, program: str) -> tuple[bytes, bytes] | None:
    """The file with this server's program replaced and nothing else changed, and how that program was spelled."""
    text = _read(agent)
    wanted = copy.deepcopy(_parsed(agent, text))
    _servers(agent, wanted)[name]["command"] = program
    edits = ((text[: old.start(1)] + spelled + text[old.end(1) :], old[1]) for old in _COMMAND.finditer(text))
    return next((edit for edit in edits if _parsed(agent, edit[0]) == wanted), None)


def _folder() -> str:
    return os.path.join(layout.fence_folder(), "mcp")


def _is_ours(program: str) -> bool:
    return program.startswith(_folder() + "/")


def _is_relayed(server: Any) -> bool:
    """By `install`, or by a command line that names the relay itself."""
    words = value_at(server, "args")
    names_relay = isinstance(words, list) and ("fence", "--mcp") in pairwise(words)
    return names_relay or _is_ours(str(value_at(server, "command")))


def _read(agent: AgentSetup) -> bytes:
    path = servers_file(agent)
    return (read_bytes(path) or b"") if path and os.access(path, os.W_OK) else b""


def _parsed(agent: AgentSetup, text: bytes) -> Any:
    try:
        return parse_document(servers_file(agent) or "", text)
    except DocumentError:
        # The agent starts no server from it either.
        return None


def _servers(agent: AgentSetup, settings: Any) -> dict[str, Any]:
    servers = value_at(settings, agent.protocol.mcp_servers[1]) if agent.protocol.mcp_servers else None
    return servers if isinstance(servers, dict) else {}


def _programs(agent: AgentSetup, settings: Any) -> dict[str, str]:
    commands = {name: value_at(server, "command") for name, server in _servers(agent, settings).items()}
    return {
        name: command for name, command in commands.items() if isinstance(command, str) and os.path.basename(command)
    }
