"""Where a call runs on this machine, and where its paths really lead."""

from __future__ import annotations

import os

from gatepost.agents.registry import AGENTS
from gatepost.launch import shell_quote
from gatepost.model.command import DELETE, SOME_NAME, UNKNOWN
from gatepost.rules.shell.place import Place, is_within
from gatepost.state.files import user_config_folder, user_state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.command import Access

_KNOWN_VARIABLES = ("USER", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME")
# Variables that move an agent's settings, and the files there that hold the guard.
_MOVED_SETTINGS = {
    "CLAUDE_CONFIG_DIR": ("settings.json",),
    "CODEX_HOME": ("hooks.json", "config.toml"),
    "COPILOT_HOME": ("hooks", "config.json", "settings.json"),
}
_MAX_WALKED = 5000
_MAX_PEEKED = 1024 * 1024


def work_tree(folder: str) -> str | None:
    """The nearest folder at or above this one that holds a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def make_place(folder: str, project: str, store: str) -> Place:
    """The project is the work tree that the agent was started in, and the one that it is in now."""
    home, temp = os.path.expanduser("~"), os.environ.get("TMPDIR", "").rstrip("/")
    roots = [work_tree(project) or project, *filter(None, [work_tree(folder)])]
    roots += filter(None, [work_tree(os.path.realpath(project)), *map(os.path.realpath, roots)])
    real_home = os.path.realpath(home)
    roots += [home + root[len(real_home) :] for root in roots if is_within(root, real_home)]
    root, *aliases = dict.fromkeys(roots)
    protected = [user_state_folder(), user_config_folder(), *filter(None, [os.environ.get("QUARANTINE_GUARD_LOG")])]
    protected += [f"{home}/.{agent}/skills/gatepost" for agent in AGENTS]
    for variable, names in _MOVED_SETTINGS.items():
        protected += [os.path.join(os.environ[variable], name) for name in names if os.environ.get(variable)]
    return Place(
        root,
        home=home,
        folder=folder,
        aliases=aliases,
        temp=[temp, os.path.realpath(temp)] if temp.startswith("/") else [],
        protected=list(dict.fromkeys([*protected, *map(os.path.realpath, protected)])),
        variables={name: os.environ[name] for name in _KNOWN_VARIABLES if name in os.environ}
        | {"QUARANTINE_ROOT": store},
        resolve=real_paths,
    )


def own_command() -> str:
    """What starts Gatepost from any folder: its name, or else the launcher that `install --agent` wrote."""
    launcher = os.path.join(user_state_folder(), "gatepost-run")
    on_path = any(os.access(os.path.join(folder, "gatepost"), os.X_OK) for folder in os.get_exec_path())
    return "gatepost" if on_path or not os.path.exists(launcher) else shell_quote(launcher)


def real_paths(access: Access) -> list[str]:
    """What it reaches now, through globs and symlinks."""
    spelled = access.spelled
    if UNKNOWN in spelled or SOME_NAME in spelled or access.path.startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/")):
        return []
    paths = _expand(spelled) if access.glob else [spelled]
    if access.kind == DELETE:
        # Removing a link leaves its target alone.
        split = map(os.path.split, paths)
        return [os.path.normpath(os.path.join(os.path.realpath(folder), name)) for folder, name in split]
    return [os.path.realpath(path) for path in paths]


def links_below(folder: str) -> Iterator[str]:
    """The targets of the symlinks nearest to the top of a folder."""
    folders, walked = [folder], 0
    for current in folders:
        for entry in _entries(current):
            walked += 1
            if entry.is_symlink():
                yield os.path.realpath(entry.path)
            elif entry.is_dir() and entry.name not in (".git", "node_modules"):
                folders.append(entry.path)
        if walked > _MAX_WALKED:
            return


def peek(path: str) -> bytes:
    """The start of a regular file. What we cannot read, the agent's tool cannot either."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(_MAX_PEEKED)


def fits(name: str, pattern: str) -> bool:
    """Whether a glob covers one name, in any letter case."""
    name, pattern = name.lower(), pattern.lower()
    if pattern.count("*") > 1 or "?" in pattern or "[" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(name, pattern.replace("[^", "[!"))
    # The everyday `*.py` need not pay for the import of `re`.
    start, star, end = pattern.partition("*")
    return name.startswith(start) and name[len(start) :].endswith(end) if star else name == pattern


def _expand(pattern: str) -> list[str]:
    paths = [""]
    for part in pattern.split("/")[1:]:
        literal = [f"{path}/{part}" for path in paths]
        if any(char in part for char in "*?["):
            entries = (entry for path in paths for entry in _entries(path + "/"))
            paths = [e.path for e in entries if (part[0] == "." or e.name[0] != ".") and fits(e.name, part)]
            # A shell leaves a word such as `[id].md` as it is when nothing matches.
            paths += [path for path in literal if os.path.lexists(path)]
        else:
            paths = literal
    return paths


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
