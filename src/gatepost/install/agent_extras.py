"""What an agent needs beside its hooks: a plugin, or start-up files for its shell. Each gives the lines to print."""

from __future__ import annotations

import os
import re

from gatepost.agents.setup import AgentSetup
from gatepost.fence import layout
from gatepost.install.settings_file import from_home
from gatepost.known.agents import START_VARIABLE
from gatepost.launch import shipped_file
from gatepost.state.files import read_bytes, remove, write_atomically

_FIRST_LINE = "# Gatepost's fence, up to the next comment. `gatepost uninstall` takes it out."
_LAST_LINE = "# End of Gatepost's fence."
# With the line end before it, which `add_extras` puts after any text of the user's.
_OUR_LINES = re.compile(rf"\n?{re.escape(_FIRST_LINE)}.*?{re.escape(_LAST_LINE)}\r?\n?".encode(), re.DOTALL)


def extra_files(agent: AgentSetup) -> dict[str, bytes]:
    """Each with what it should hold."""
    mod = agent.protocol.mod.items()
    files = {os.path.join(agent.folder, name): read_bytes(shipped_file(shipped)) or b"" for shipped, name in mod}
    if agent.protocol.plugin:
        shipped, name = agent.protocol.plugin
        files[os.path.join(agent.folder, name)] = read_bytes(shipped_file(shipped)) or b""
    if agent.protocol.variables_file:
        path = os.path.join(agent.folder, agent.protocol.variables_file)
        present, lines = read_bytes(path) or b"", _start_lines()
        files[path] = present if lines in present else b"\n".join(filter(None, [_without_ours(present), lines]))
    return files


def stale_extras(agent: AgentSetup) -> dict[str, bytes]:
    return {path: wanted for path, wanted in extra_files(agent).items() if read_bytes(path) != wanted}


def add_extras(agent: AgentSetup) -> list[str]:
    stale = stale_extras(agent)
    for path, wanted in stale.items():
        rewrite(path, wanted)
    return [f"+ {from_home(path)}" for path in stale]


def remove_extras(agent: AgentSetup) -> list[str]:
    changes = []
    for path in extra_files(agent):
        present = read_bytes(path)
        is_users = os.path.basename(path) == agent.protocol.variables_file
        own = _without_ours(present or b"") if is_users else b""
        if present is None or own == present:
            continue
        if own or (is_users and os.path.islink(path)):
            rewrite(path, own)
        else:
            remove(path)
        changes.append(f"- {from_home(path)}")
    return changes


def rewrite(path: str, data: bytes) -> None:
    """A link stays a link, and a file keeps its mode."""
    mode = os.stat(path).st_mode & 0o777 if os.path.exists(path) else 0o600
    write_atomically(os.path.realpath(path), data, mode)


def _without_ours(text: bytes) -> bytes:
    # Lines that the user has added after ours must not run into the line before.
    return _OUR_LINES.sub(lambda ours: b"\n" if ours.start() and ours.end() < len(text) else b"", text)


def _start_lines() -> bytes:
    folder = re.sub(r'[\\"$]', r"\\\g<0>", from_home(layout.fence_folder()))
    folder = "${HOME}" + folder[1:] if folder.startswith("~/") else folder
    lines = [
        _FIRST_LINE,
        'GATEPOST_EARLIER_BASH_ENV="${BASH_ENV}"',
        'GATEPOST_EARLIER_ZDOTDIR="${ZDOTDIR}"',
        f'BASH_ENV="{folder}/{layout.START_FILE}"',
        f'ZDOTDIR="{folder}/{layout.ZSH_FOLDER}"',
        f'{START_VARIABLE}="{folder}/{layout.START_FILE}"',
        _LAST_LINE,
    ]
    return os.fsencode("".join(f"{line}\n" for line in lines))
