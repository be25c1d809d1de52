"""Put our git hooks in place beside whatever is there, and take them out again."""

from __future__ import annotations

import os

from gatepost.launch import shipped_file
from gatepost.state.files import read_bytes, read_record, remove, write_atomically, write_record
from gatepost.state.hook_sites import EVENTS, HookSites, config_hook_command, is_shim, shim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.git.repository import Repository

# Forwarded even where they do not exist yet. The rest run too often to pay a shell for nothing.
_COMMON_HOOKS = (
    *EVENTS,
    *("prepare-commit-msg", "commit-msg", "post-commit", "post-checkout", "post-merge", "pre-rebase", "post-rewrite"),
    *("applypatch-msg", "pre-applypatch", "post-applypatch"),
)
_WORKTREE_INCLUDE = "includeIf.gitdir:**/worktrees/*.path"


def place_hooks(repository: Repository, events: Sequence[str]) -> str:
    """Say where they went."""
    sites = HookSites(repository)
    if repository.version() >= (2, 54):
        # Hook files from the days of an older git all move to config, and go only once they are there.
        for event in EVENTS:
            if event in events or is_shim(read_bytes(sites.slot(sites.folder(), event)) or b""):
                repository.set_config(f"hook.gatepost-{event}.command", config_hook_command(event))
                repository.set_config(f"hook.gatepost-{event}.event", event)
                repository.set_config(f"hook.gatepost-{event}.enabled", None)
        _remove_hook_files(repository, sites)
        if sites.lfs_uploads_unchecked():
            _place_hook_files(repository, sites, ["pre-push"])
        return "git config"
    _place_hook_files(repository, sites, events)
    return os.path.relpath(sites.folder())


def _place_hook_files(repository: Repository, sites: HookSites, events: Sequence[str]) -> None:
    if sites.uses_default_folder():
        for event in events:
            _take_slot(sites, event)
    else:
        _stand_in(repository, sites, events)


def remove_hooks(repository: Repository) -> None:
    sites = HookSites(repository)
    for name, _ in repository.config.named("hook", "command"):
        if name.startswith("gatepost-"):
            repository.run("config", "--local", "--remove-section", f"hook.{name}", ok=(0, 128))
    _remove_hook_files(repository, sites)
    remove(sites.launcher)


def _take_slot(sites: HookSites, event: str) -> None:
    slot = sites.slot(sites.default_folder, event)
    if os.path.lexists(slot) and not is_shim(read_bytes(slot) or b""):
        os.makedirs(sites.chained_folder, exist_ok=True)
        chained = os.path.join(sites.chained_folder, event)
        # Another tool wrote over our hook. It meant to replace what ours ran, so that is only kept.
        while os.path.lexists(chained):
            chained += ".old"
        if not chained.endswith(event):
            os.rename(os.path.join(sites.chained_folder, event), chained)
        # A link first, so that no crash leaves the slot empty.
        os.link(slot, os.path.join(sites.chained_folder, event), follow_symlinks=False)
        _mirror_neighbours(sites)
    write_atomically(slot, shim(), 0o755)


def _mirror_neighbours(sites: HookSites) -> None:
    """Hooks often source a file beside them."""
    for name in os.listdir(sites.default_folder):
        link = os.path.join(sites.chained_folder, name)
        if name.removesuffix(".legacy") not in EVENTS and not name.endswith(".sample") and not os.path.lexists(link):
            os.symlink(f"../hooks/{name}", link)


def _stand_in(repository: Repository, sites: HookSites, events: Sequence[str]) -> None:
    """Point core.hooksPath at a folder of ours that forwards to the one it named."""
    folder, configured = sites.folder(), sites.configured_folder()
    if folder != sites.own_folder:
        previous = folder if configured is None else os.path.expanduser(configured or os.devnull)
        write_atomically(os.path.join(sites.own_folder, "previous-folder"), os.fsencode(previous) + b"\n", 0o644)
        record = {"hooks_path": repository.config.get("core.hookspath", "local")}
        write_record(os.path.join(sites.own_folder, "restore.json"), record)
        present = [name for name in os.listdir(folder) if "." not in name] if os.path.isdir(folder) else []
        for name in {*_COMMON_HOOKS, *present}:
            write_atomically(
                os.path.join(sites.own_folder, name), read_bytes(shipped_file("git-hook-forward")) or b"", 0o755
            )
    for event in events:
        write_atomically(os.path.join(sites.own_folder, event), shim(), 0o755)
    if os.path.basename(repository.common_dir) != ".git":
        repository.set_config("core.hooksPath", sites.own_folder)
        return
    # A relative path survives a move of the repository, but a linked work tree needs the full one.
    include = os.path.join(sites.own_folder, "worktrees.config")
    repository.run("config", "--file", include, "core.hooksPath", sites.own_folder)
    repository.set_config("core.hooksPath", ".git/gatepost-hooks")
    repository.set_config(_WORKTREE_INCLUDE, "gatepost-hooks/worktrees.config")


def _remove_hook_files(repository: Repository, sites: HookSites) -> None:
    import shutil

    if restore := read_record(os.path.join(sites.own_folder, "restore.json")):
        repository.set_config(_WORKTREE_INCLUDE, None)
        if (repository.config.get("core.hookspath", "local") or "").endswith("/gatepost-hooks"):
            repository.set_config("core.hooksPath", restore["hooks_path"])
        shutil.rmtree(sites.own_folder)
    for event in EVENTS:
        chained = os.path.join(sites.chained_folder, event)
        for slot in (os.path.join(sites.default_folder, event + end) for end in ("", ".legacy", ".old")):
            if is_shim(read_bytes(slot) or b""):
                os.replace(chained, slot) if os.path.lexists(chained) else os.unlink(slot)
        if os.path.lexists(chained) and not os.path.lexists(slot := os.path.join(sites.default_folder, event)):
            os.rename(chained, slot)
    if os.path.isdir(sites.chained_folder):
        for entry in os.scandir(sites.chained_folder):
            if entry.is_symlink() and os.readlink(entry) == f"../hooks/{entry.name}":
                os.unlink(entry)
        if not os.listdir(sites.chained_folder):
            os.rmdir(sites.chained_folder)
