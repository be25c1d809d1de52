"""Where the store is, and where it must not be. The guard asks on every call, so imports stay cheap."""

from __future__ import annotations

import os

from gatepost.errors import GatepostError
from gatepost.quarantine.config import chosen_root, user_settings
from gatepost.state.files import read_bytes, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The store's subfolders: what a person saved, and output that is kept for a day.
ITEMS = "items"
OVERFLOW = "overflow"


def store_folder() -> str:
    """The absolute path as it was set. It may not exist, and may be a place that `checked_store` refuses."""
    return _absolute(os.environ.get("QUARANTINE_ROOT") or chosen_root() or "~/quarantine")


def checked_store() -> str:
    """The store's real path, or a refusal. Nothing is written."""
    named = store_folder()
    real = os.path.realpath(named)
    problem = _git_problem(real) or _protected_problem(named, real) or _ownership_problem(real)
    if problem:
        raise GatepostError(
            f"the quarantine store {named} {problem}. Set QUARANTINE_ROOT to a folder of its own, "
            "outside every repository and knowledge base."
        )
    return real


def prepare_store(subfolder: str) -> str:
    """Check the store, make it and one of its subfolders private, and give that subfolder's path."""
    store = checked_store()
    folder = os.path.join(store, subfolder)
    _make_private(store)
    ignore = os.path.join(store, ".ignore")
    rules = read_bytes(ignore) or b""
    if rules.split()[-1:] != [b"*"]:
        write_atomically(ignore, rules + b"\n*\n" if rules else b"*\n")
    if os.path.islink(folder):
        raise GatepostError(f"{folder} is a symlink, which could lead out of the store. Put a folder in its place.")
    _make_private(folder)
    return folder


def is_within(path: str, folder: str) -> bool:
    """Whether an absolute path is the folder or below it, also where the disk ignores letter case."""
    exists = os.path.exists(folder)
    return any(
        above == folder or (exists and os.path.exists(above) and os.path.samefile(above, folder))
        for above in _upwards(path)
    )


def _absolute(path: str) -> str:
    path = os.path.expanduser(path)
    # `link/..` is the folder above the link's target.
    return os.path.realpath(path) if ".." in path.split("/") else os.path.abspath(path)


def _upwards(path: str) -> Iterator[str]:
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _make_private(folder: str) -> None:
    if not os.path.isdir(folder):
        if not os.path.isdir(parent := os.path.dirname(folder)):
            _make_private(parent)
        os.makedirs(folder, 0o700, exist_ok=True)
    if os.stat(folder).st_mode & 0o777 != 0o700:
        os.chmod(folder, 0o700)


def _git_problem(store: str) -> str | None:
    # Git is not asked: its answer depends on GIT_* variables, file owners and mount points.
    for folder in _upwards(store):
        marker = os.path.join(folder, ".git")
        # Some sandboxes leave an empty `.git` folder, which is no repository.
        if os.path.lexists(marker) and not (os.path.isdir(marker) and not _names_in(marker, unreadable=["?"])):
            return f"is inside the git work tree {folder}"
        if _is_git_directory(folder):
            return f"is inside the git directory {folder}"
    for tree in _detached_work_trees():
        if is_within(store, os.path.realpath(tree)):
            return f"is inside the git work tree {tree}"
    return None


def _names_in(folder: str, unreadable: list[str]) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return unreadable


def _is_git_directory(folder: str) -> bool:
    return os.path.lexists(f"{folder}/HEAD") and (
        os.path.isfile(f"{folder}/commondir")
        or (os.path.isdir(f"{folder}/objects") and os.path.isdir(f"{folder}/refs"))
    )


def _detached_work_trees() -> Iterator[str]:
    """Work trees that hold no `.git`, which is how most people keep their home folder under git."""
    if os.environ.get("GIT_WORK_TREE") and _is_git_directory(os.environ.get("GIT_DIR") or ".git"):
        yield os.environ["GIT_WORK_TREE"]
    home = os.path.expanduser("~")
    for name in [*_names_in(home, unreadable=[]), ".local/share/yadm/repo.git"]:
        folder = os.path.join(home, name)
        if ("." in name or "dot" in name) and _is_git_directory(folder):
            lines = os.fsdecode(read_bytes(f"{folder}/config") or b"").splitlines()
            config = {key.strip().lower(): value.strip(' \t"') for key, _, value in (x.partition("=") for x in lines)}
            if "worktree" in config:
                yield os.path.join(folder, config["worktree"])
            # A bare repository has an index only once it has been used with --work-tree.
            elif config.get("bare") == "true" and os.path.exists(f"{folder}/index"):
                yield home


def _protected_problem(named: str, real: str) -> str | None:
    protected = [(name, os.environ.get(name, "")) for name in ("VAULT_PATH", "POWERSUIT_OVERLAY")]
    protected += [("QUARANTINE_PROTECT", path) for path in os.environ.get("QUARANTINE_PROTECT", "").split(":")]
    protected += [("store.protect", path) for path in user_settings("store").get("protect", ())]
    for setting, path in protected:
        # Indexers follow a link out of a knowledge base, so the path as it was set counts too.
        if path and any(is_within(store, os.path.realpath(_absolute(path))) for store in (real, named)):
            return f"is inside {_absolute(path)}, which {setting} protects"
    return None


def _ownership_problem(store: str) -> str | None:
    if is_within(os.path.realpath(os.path.expanduser("~")), store):
        return "would hold your whole home folder"
    if os.path.lexists(store) and not os.path.isdir(store):
        return "is not a folder"
    if os.path.isdir(store) and (os.stat(store).st_mode & 0o1000 or os.geteuid() not in (0, os.stat(store).st_uid)):
        return "is a folder that other users share or own"
    return None
