"""What a repository's hooks should look like. Every commit compares this with what is there."""

from __future__ import annotations

import os

from gatepost.state.files import read_bytes
from gatepost.state.hook_sites import (
    EVENTS,
    INCLUDE_KEY,
    INCLUDE_NOW,
    INCLUDES_LATER,
    INCLUDES_ONCE_PULLED,
    OWN_FOLDER,
    TRACKED_HOOK_FOLDERS,
    WATCHERS,
    HookSites,
    config_hook_command,
    hooks_path_config,
    is_shim,
    quoted,
    shim,
    shipped,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.git.repository import Repository

FRAMEWORK_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")
_MANIFEST_SIGNS = (b"husky", b'"simple-git-hooks"', b"core.hooksPath")
# Forwarded even where they do not exist yet. The rest run too often to pay a shell for nothing.
_COMMON_HOOKS = (
    *EVENTS,
    *("prepare-commit-msg", "commit-msg", "post-commit", "post-checkout", "post-merge", "pre-rebase", "post-rewrite"),
    *("applypatch-msg", "pre-applypatch", "post-applypatch"),
)


class HookPlan:
    def __init__(self, repository: Repository, events: Sequence[str]) -> None:
        self.repository = repository
        self.sites = sites = HookSites(repository)
        self.events = events
        self._their_folder = sites.their_folder()
        is_theirs = self._their_folder != sites.default_folder or os.path.islink(sites.default_folder)
        takes_commits = "pre-commit" in events
        # pre-commit refuses to install under core.hooksPath, so our folder stands in only where it has to.
        root = repository.root
        may_stand_in = takes_commits and root is not None and not _has_framework(root)
        self.stands_in = is_theirs or (may_stand_in and _expects_clearing_manager(root or "", sites))
        self.folder = sites.own_folder if self.stands_in else sites.default_folder
        self.includes: list[str] = []
        if self.stands_in:
            self.includes = [INCLUDE_NOW]
        elif may_stand_in:
            self.includes = [*INCLUDES_LATER, *INCLUDES_ONCE_PULLED]
        elif takes_commits:
            self.includes = list(INCLUDES_LATER)

    def is_met(self) -> bool:
        config = self.repository.config
        return (
            all(config.get(key) == value for key, value in self.config_hooks().items())
            and self.present_includes() == self.includes
            and (self.sites.folder() == self.folder or not self.stands_in)
            and all(is_in_place(path, content) for path, content in self.files().items())
        )

    def config_hooks(self) -> dict[str, str]:
        """Git runs these from 2.54, whatever happens to hook files. They also record which events are ours."""
        settings = {}
        for event in self.events:
            settings[f"hook.gatepost-{event}.command"] = config_hook_command(event)
            settings[f"hook.gatepost-{event}.event"] = event
        return settings

    def present_includes(self) -> list[str]:
        return [value for scope, key, value in self.repository.config.entries if (scope, key) == ("local", INCLUDE_KEY)]

    def files(self) -> dict[str, bytes]:
        files = self._stand_in_files() if self.includes else {}
        if not self.stands_in:
            for name in (*self.events, *WATCHERS):
                slot = self.sites.slot(self.folder, name)
                if name in self.events or not _is_foreign(slot):
                    files[slot] = shim()
        return files

    def settle_watchers(self) -> None:
        """A watcher starts Gatepost whenever the folder or a hook in it is newer than itself."""
        for folder in (self.sites.default_folder, self.sites.own_folder):
            for name in WATCHERS:
                if read_bytes(slot := self.sites.slot(folder, name)) == shim():
                    os.utime(slot)

    def _stand_in_files(self) -> dict[str, bytes]:
        sites, theirs = self.sites, self._their_folder
        present = [name for name in os.listdir(theirs) if "." not in name] if os.path.isdir(theirs) else []
        hooks = dict.fromkeys([*_COMMON_HOOKS, *present], shipped("git-hook-forward"))
        if not _is_foreign(os.path.join(theirs, WATCHERS[0])):
            hooks[WATCHERS[0]] = shim()
        hooks |= dict.fromkeys(self.events, shim())
        files = {os.path.join(sites.own_folder, name): content for name, content in hooks.items()}
        user_config, own_config = sites.folder_configs()
        if self.stands_in and os.access(os.path.expanduser("~"), os.W_OK):
            finder = shipped("git-hook-moved")
            files |= {os.path.join(sites.user_folder, name): finder for name in _COMMON_HOOKS}
            files[user_config] = hooks_path_config(sites.user_folder)
        files[own_config] = hooks_path_config(sites.own_folder)
        # A relative path survives a move, but only a work tree that has `.git` as a folder can use one.
        if os.path.basename(self.repository.common_dir) == ".git":
            config = hooks_path_config(f".git/{OWN_FOLDER}") + b'[includeIf "gitdir:**/worktrees/*"]\n'
        else:
            config = b'[includeIf "gitdir:/**"]\n'
        config += b"".join(b"\tpath = %s\n" % quoted(path) for path in (user_config, own_config))
        return files | {os.path.join(sites.own_folder, "hooks.config"): config}


def is_in_place(path: str, content: bytes) -> bool:
    return read_bytes(path) == content and (path.endswith(".config") or os.access(path, os.X_OK))


def is_own_hook(content: bytes) -> bool:
    """Also true of one that was emptied or cut short."""
    return is_shim(content) or shim().startswith(content)


def _is_foreign(path: str) -> bool:
    return os.path.islink(path) or not is_own_hook(read_bytes(path) or b"")


def _has_framework(root: str) -> bool:
    return any(os.path.exists(os.path.join(root, name)) for name in FRAMEWORK_CONFIGS)


def _expects_clearing_manager(root: str, sites: HookSites) -> bool:
    """husky and set-up scripts point core.hooksPath at their own folder. simple-git-hooks deletes others' hooks."""
    if os.path.exists(sites.project_hooks_record):
        return True
    manifest = os.path.join(root, "package.json")
    text = (read_bytes(manifest) or b"") if os.path.isfile(manifest) else b""
    if any(sign in text for sign in _MANIFEST_SIGNS):
        return True
    return any(os.path.isdir(os.path.join(root, name)) for name in TRACKED_HOOK_FOLDERS)
