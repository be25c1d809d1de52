"""Arguments and printing, a file a command."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

# Each names a module here with a `USAGE` and a `run(arguments) -> int`.
COMMANDS = {
    "install": "install",
    "uninstall": "uninstall",
    "doctor": "doctor",
    "check": "check",
    "approve": "approve",
    "explain": "explain",
    "log": "log",
    "hook": "hook",
    "screen": "screen",
    "try": "try_patch",
    "guard": "guard",
    "fence": "fence",
    "quarantine": "quarantine",
    "completion": "completion",
}


def load_command(name: str) -> ModuleType:
    module = "gatepost.commands." + COMMANDS[name]
    __import__(module)
    return sys.modules[module]
