"""The git config and hook files that never appear in a diff, as they are now."""

from __future__ import annotations

import os

from gatepost.rules.git_config import ROUTES, family_of
from gatepost.state.files import read_bytes
from gatepost.state.hook_sites import HookSites
from gatepost.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.git.repository import Repository

# The scope of a hook file. The other scopes are git's own.
HOOK_FILE = "file"


class Setting:
    def __init__(self, scope: str, key: str, value: bytes, place: str = "") -> None:
        self.scope = scope
        # A config key, or a hook's name.
        self.key = key
        self.value = value
        self.place = place
        # A key can hold a token, so the baseline keeps digests of both.
        self.id = f"hook {key!a}" if scope == HOOK_FILE else digest(key)
        self.digest = digest(value)


def current_settings(repository: Repository) -> list[Setting]:
    settings = [
        Setting(scope, key, os.fsencode(value))
        for scope, key, value in repository.config.entries
        # Editors pass editors and helpers with `git -c`, for one run. Only routing can send a push astray.
        if (family := family_of(key)) and (scope != "command" or family == ROUTES or key == "core.sshcommand")
    ]
    sites = HookSites(repository)
    for folder in _hook_folders(repository, sites):
        settings += _hook_files(repository, folder, sites)
    return settings


def as_baseline(settings: list[Setting]) -> dict[str, list[str]]:
    digests: dict[str, list[str]] = {}
    for setting in settings:
        if setting.scope != "command":
            digests.setdefault(setting.id, []).append(setting.digest)
    return digests


def _hook_folders(repository: Repository, sites: HookSites) -> list[str]:
    folders = [sites.default_folder, sites.chained_folder, sites.own_folder, sites.folder()]
    if (previous := sites.previous_folder()) and os.path.isabs(previous):
        folders.append(previous)
    for folder, inner, files in os.walk(os.path.join(repository.common_dir, "modules")):
        if "HEAD" in files:
            folders.append(os.path.join(folder, "hooks"))
            inner[:] = {"modules"}.intersection(inner)
    return [
        folder for folder in dict.fromkeys(folders) if os.path.isdir(folder) and not _is_tracked(repository, folder)
    ]


def _hook_files(repository: Repository, folder: str, sites: HookSites, prefix: str = "") -> Iterator[Setting]:
    for entry in os.scandir(folder):
        mirrored = folder == sites.chained_folder and entry.is_symlink() and os.readlink(entry).startswith("../hooks/")
        if mirrored or entry.name.endswith((".sample", ".tmp")):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _hook_files(repository, entry.path, sites, f"{prefix}{entry.name}/")
            continue
        if entry.is_symlink() and _is_tracked(repository, entry.path):
            content = b"-> " + os.fsencode(os.readlink(entry))
        elif entry.is_file():
            content = read_bytes(entry.path) or b""
        else:
            continue
        # Hook managers move a hook to these names and back.
        name = prefix + entry.name.removesuffix(".legacy").removesuffix(".old")
        yield Setting(
            HOOK_FILE, name, content if os.access(entry, os.X_OK) else b"not executable\n" + content, entry.path
        )


def _is_tracked(repository: Repository, path: str) -> bool:
    """A file in the work tree changes with every pull, and the change rules judge it."""
    real = os.path.realpath(path) + "/"
    inside_git = real.startswith(repository.common_dir + "/")
    main_tree = os.path.dirname(repository.common_dir) if repository.common_dir.endswith("/.git") else None
    return not inside_git and any(root and real.startswith(root + "/") for root in (repository.root, main_tree))
