"""Places outside the project where a person plainly works too: another checkout, or a scratch folder."""

from __future__ import annotations

from gatepost.model.command import DELETE, Access, is_known
from gatepost.rules.shell.place import Place, is_within

_SCRATCH_FOLDERS = ("tmp", "temp", "scratch", "Desktop", "Downloads")
_XCODE_BUILDS = "Library/Developer/Xcode/DerivedData"
_CACHES = (".cache", "Library/Caches", _XCODE_BUILDS)
# Hidden folders that hold only work trees.
_WORK_TREES = ("/.claude/worktrees/", "/.codex/worktrees/", "/.cursor/worktrees/", "/.worktrees/")
# What lies in these is run by other programs. In lower case.
_HOLD_PROGRAMS = ("bin", "sbin", "site-packages", "node_modules")
_HOLD_SETTINGS = ("library", "applications", "appdata", "snap")


def is_other_work(access: Access, path: str, place: Place) -> bool:
    """Hidden names are left out wherever they stand, since settings, hooks and start-up files have them."""
    if not place.lookups or not is_known(path):
        return False
    if _is_agents_note(path, place):
        return access.kind != DELETE and not access.recursive
    if access.kind == DELETE and (cache := _cache_of_one_tool(path, place)):
        return not is_within(place.root, cache) and not place.lookups().is_in_use(cache, place.home)
    top = _checkout_at_home(path, place) or _beside_project(path, place) or _in_scratch_folder(path, place)
    top = top or _new_among_projects(path, place)
    if not top or any(char in top for char in "*?[") or is_within(place.home, top):
        return False
    holds_a_checkout = path in (top, f"{top}/*") or is_within(place.root, path)
    if (holds_a_checkout and (access.kind == DELETE or access.recursive)) or _is_file_above(path, place):
        return False
    if not _is_plain(path, place) or _is_in_bare_repository(path, place):
        return False
    return not place.lookups().is_in_use(top, place.home)


def _beside_project(path: str, place: Place) -> str | None:
    above, _, own_name = (place.main_checkout or place.root).rpartition("/")
    if not above or not path.startswith(f"{above}/"):
        return None
    name = path.removeprefix(f"{above}/").partition("/")[0]
    # In a home folder or the system's, a neighbour may be anything.
    is_among_projects = above.startswith(f"{place.home}/")
    return f"{above}/{name}" if is_among_projects or name.startswith((f"{own_name}-", f"{own_name}_")) else None


def _checkout_at_home(path: str, place: Place) -> str | None:
    while place.exists and path.startswith(f"{place.home}/"):
        if place.exists(f"{path}/.git"):
            return path
        path = path.rpartition("/")[0]
    return None


def _new_among_projects(path: str, place: Place) -> str | None:
    """With the project in `~/code/work/app`, such a path as `~/code/trees/fix` that does not exist yet."""
    above = place.root
    while not is_within(path, above):
        above = above.rpartition("/")[0] or "/"
    if not above.startswith(f"{place.home}/") or not place.exists or place.exists(path):
        return None
    name = path.removeprefix(f"{above}/").partition("/")[0]
    return f"{above}/{name}"


def _cache_of_one_tool(path: str, place: Place) -> str | None:
    for folder in (f"{place.home}/{name}/" for name in _CACHES):
        name = path.removeprefix(folder).partition("/")[0]
        # Xcode ends a project's name with a hash. Elsewhere a pattern may reach a cache that is in use.
        is_one = _XCODE_BUILDS in folder or not any(char in name for char in "*?[")
        if path.startswith(folder) and name[:1].isalnum() and is_one:
            return folder + name
    return None


def _is_agents_note(path: str, place: Place) -> bool:
    """Claude Code's plans and memory, which its file tools write freely."""
    match path.removeprefix(f"{place.home}/").split("/"):
        case [".claude", "plans", *names] | [".claude", "projects", _, "memory", *names]:
            return not names or (len(names) == 1 and names[0].endswith(".md"))
    return False


def _in_scratch_folder(path: str, place: Place) -> str | None:
    return next((top for name in _SCRATCH_FOLDERS if is_within(path, top := f"{place.home}/{name}")), None)


def _is_file_above(path: str, place: Place) -> bool:
    """Such a file as AGENTS.md may count for the project too."""
    above, _, name = path.rpartition("/")
    if not is_within(place.root, above) or above == place.main_checkout:
        return False
    return "." in name and not (place.exists and place.exists(f"{path}/.git"))


def _is_in_bare_repository(path: str, place: Place) -> bool:
    """Its hooks and config have no hidden name."""
    while place.exists and path:
        if place.exists(f"{path}/HEAD") and place.exists(f"{path}/objects"):
            return True
        path = path.rpartition("/")[0]
    return False


def _is_plain(path: str, place: Place) -> bool:
    below = path.removeprefix(place.home).lower()
    for folder in _WORK_TREES:
        below = below.replace(folder, "/")
    names = below.split("/")[1:]
    return names[0] not in _HOLD_SETTINGS and not any(name[:1] == "." or name in _HOLD_PROGRAMS for name in names)
