"""Hook managers that write over other hooks, and the entry that makes each call ours."""

import json
import os

from gatepost.state.files import read_bytes
from gatepost.state.hook_sites import EVENTS

# A script's last line may lack its line end.
_HUSKY = """\
printf '\\ngatepost hook pre-commit\\n' >> .husky/pre-commit
printf '\\ngatepost hook pre-merge-commit\\n' >> .husky/pre-merge-commit
printf '\\ngatepost hook pre-push "$@"\\n' >> .husky/pre-push"""
_LEFTHOOK = """\
pre-commit:
  jobs:
    - run: gatepost hook pre-commit
pre-merge-commit:
  jobs:
    - run: gatepost hook pre-merge-commit
pre-push:
  jobs:
    - run: gatepost hook pre-push {1} {2}
      use_stdin: true"""
LEFTHOOK_FILES = [
    f"{start}lefthook.{end}" for start in ("", ".", ".config/") for end in ("yml", "yaml", "toml", "json")
]
_HUSKY_FILES = [f".husky/{event}" for event in EVENTS]
# In the order in which it looks for them.
_SIMPLE_FILES = [
    *(f"{start}simple-git-hooks.{end}" for start in (".", "") for end in ("cjs", "js", "mjs")),
    *(".simple-git-hooks.json", "simple-git-hooks.json", "package.json"),
]


def manager_entries(root: str) -> list[str]:
    """Advice for each manager in this work tree whose config does not call Gatepost yet."""
    calling, advice = set(files_that_call_us(root)), []
    if os.path.isdir(os.path.join(root, ".husky")) and ".husky/pre-push" not in calling:
        advice.append(("husky", "run", _HUSKY))
    if (name := _first_present(root, LEFTHOOK_FILES)) and calling.isdisjoint(LEFTHOOK_FILES):
        advice.append(("lefthook", f"add these jobs to those in {name}", _LEFTHOOK))
    if b'"simple-git-hooks"' in _read(root, "package.json") and calling.isdisjoint(_SIMPLE_FILES):
        name = _first_present(root, _SIMPLE_FILES)
        advice.append(("simple-git-hooks", f"set these entries in {name}", _simple_entries(root, name)))
    return [
        f"{manager} replaces these hooks when it installs its own. So that it calls Gatepost, {step}:\n\n{entry}\n"
        for manager, step, entry in advice
    ]


def files_that_call_us(root: str) -> list[str]:
    return [name for name in (*_HUSKY_FILES, *LEFTHOOK_FILES, *_SIMPLE_FILES) if b"gatepost hook" in _read(root, name)]


def _simple_entries(root: str, name: str) -> str:
    """It takes one command for each hook, so ours joins the project's own."""
    try:
        config = json.loads(_read(root, name))
    except (ValueError, RecursionError):
        config = None
    if name == "package.json":
        config = config.get("simple-git-hooks") if isinstance(config, dict) else None
    lines = []
    for event in EVENTS:
        theirs = config.get(event) if isinstance(config, dict) else "YOUR COMMAND, IF ANY"
        theirs, ours = theirs.strip() if isinstance(theirs, str) else "", f"gatepost hook {event}"
        if any(mark in theirs for mark in ("||", ";", "#", "\n", "exec ", "exit")):
            # Otherwise it could skip ours, or hide that ours failed.
            theirs = f"({theirs}\n)"
        # Theirs may stage more before a commit, and may upload before a push.
        steps = [ours + ' "$@"', theirs] if event == "pre-push" else [theirs, ours]
        lines.append(f'"{event}": {json.dumps(" && ".join(filter(None, steps)))}')
    return ",\n".join(lines)


def _first_present(root: str, names: list[str]) -> str:
    return next((name for name in names if _read(root, name)), "")


def _read(root: str, name: str) -> bytes:
    path = os.path.join(root, name)
    return (read_bytes(path) or b"") if os.path.isfile(path) else b""
