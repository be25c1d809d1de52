"""What the user has trusted in an agent. Only they can grant it, so this only reads."""

from __future__ import annotations

import hashlib
import json
import os
import re
from typing import Any

from gatepost.install.settings_file import value_at
from gatepost.parsers.documents import parse_document
from gatepost.quarantine.location import is_within
from gatepost.state.files import read_bytes


def hook_is_trusted(hooks_file: str, event: str, position: int, entry: Any, place: int, handler: Any) -> bool:
    """Codex keeps a hash of each trusted handler, with its defaults filled in, under the handler's position."""
    config_file = os.path.join(os.path.dirname(hooks_file), "config.toml")
    states = value_at(parse_document(config_file, read_bytes(config_file) or b""), "hooks", "state")
    name = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
    identity = {"event_name": name, "hooks": [{"async": False, "timeout": 600} | handler]}
    if "matcher" in entry:
        identity["matcher"] = entry["matcher"]
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    wanted = "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    resolved = os.path.join(os.path.realpath(os.path.dirname(hooks_file)), os.path.basename(hooks_file))
    found = (value_at(states, f"{path}:{name}:{position}:{place}") for path in (hooks_file, resolved))
    return any(value_at(state, "trusted_hash") == wanted and state.get("enabled", True) for state in found)


def folder_is_distrusted(agent_folder: str, folder: str) -> bool:
    """In Gemini CLI the nearest rule decides. Where there is none, it asks before it starts."""
    rules_file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or os.path.join(agent_folder, "trustedFolders.json")
    rules = parse_document(rules_file, read_bytes(rules_file) or b"", "json") or {}
    covering = [
        path
        for path, level in rules.items()
        if is_within(folder, os.path.dirname(path) if level == "TRUST_PARENT" else path)
    ]
    return bool(covering) and rules[max(covering, key=len)] == "DO_NOT_TRUST"
