"""Where Gatepost's git hooks live in a repository, and whether git will run them."""

from __future__ import annotations

import os
import sys

from gatepost.launch import shipped_file
from gatepost.state.files import read_bytes, user_state_folder
from gatepost.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.git.repository import Repository

EVENTS = ("pre-commit", "pre-merge-commit", "pre-push")
# Git runs one of these before every commit. Our hook there puts back the others, if a tool has replaced them.
WATCHERS = ("post-index-change", "prepare-commit-msg")
OWN_FOLDER = "gatepost-hooks"
# Names a tracked folder of hooks that `install` found. A set-up step may point core.hooksPath there at any time.
PROJECT_HOOKS = "project-hooks"
TRACKED_HOOK_FOLDERS = (".husky", ".githooks", ".git-hooks", ".vite-hooks")
_FOLDER_CONFIG = "folder.config"
# What `own_folder` holds besides hooks. The last three are from version 0.1.
OWN_RECORDS = ("hooks.config", _FOLDER_CONFIG, PROJECT_HOOKS, "previous-folder", "restore.json", "worktrees.config")

# Holds for every repository. As a section of its own, it goes to the end of the config, and so has the last word.
INCLUDE_SECTION = "includeif.gitdir:/**"
INCLUDE_KEY = f"{INCLUDE_SECTION}.path"
INCLUDE_NOW = f"{OWN_FOLDER}/hooks.config"
# Git skips an include that it cannot find, so each of these holds from the moment that its manager is installed.
INCLUDES_LATER = tuple(
    f"../{round_trip}/.git/{INCLUDE_NOW}"
    for round_trip in (
        ".husky/_/../..",
        "node_modules/husky/../..",
        "node_modules/simple-git-hooks/../..",
        # With pnpm a package's folder is a link into `.pnpm`.
        "node_modules/husky/../../../../.pnpm/../..",
        "node_modules/simple-git-hooks/../../../../.pnpm/../..",
    )
)
# Likewise from the moment that a pull brings one of these folders.
INCLUDES_ONCE_PULLED = tuple(f"../{folder}/../.git/{INCLUDE_NOW}" for folder in TRACKED_HOOK_FOLDERS)
WORKTREE_INCLUDE_KEY = "includeif.gitdir:**/worktrees/*.path"

_SHIM_MARK = b"# Gatepost's git hook."
# The digests of version 0.1's files, which work until the next run replaces them.
_EARLIER_SHIM = "df83aa93b8441f65dc8ba96f937c5610"
_EARLIER_HOOK_FILES = (_EARLIER_SHIM, "7b540669291edd736d8a019c62ce8d68")
_HOOK_FILES = ("git-hook", "git-hook-forward")
_OFF = ("false", "no", "off", "0", "")
_shipped: dict[str, bytes] = {}


class HookSites:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        common = repository.common_dir
        self.launcher = os.path.join(common, "gatepost-run")
        self.default_folder = os.path.join(common, "hooks")
        # Hooks that ours displaced. As a sibling, it keeps their names and relative paths working.
        self.chained_folder = os.path.join(common, "hooks.before-gatepost")
        # Stands in for a folder that is not ours to write to, or that a hook manager clears.
        self.own_folder = os.path.join(common, OWN_FOLDER)
        self.project_hooks_record = os.path.join(self.own_folder, PROJECT_HOOKS)
        # Leads to `own_folder` from linked work trees, after their clone has moved.
        self.user_folder = os.path.join(user_state_folder(), OWN_FOLDER)

    def folder(self, *, this_run: bool = False) -> str:
        """Where git looks for hook files. Only `this_run` counts `git -c` and the environment."""
        values = self._hooks_paths(this_run=this_run)
        folder = self._resolve(values[-1]) if values else self.default_folder
        return self.own_folder if folder == self.user_folder else folder

    def their_folder(self) -> str:
        """Where git would look without Gatepost."""
        values = [value for value in self._hooks_paths(this_run=False) if not value.endswith(f"/{OWN_FOLDER}")]
        if recorded := read_bytes(os.path.join(self.own_folder, "previous-folder")):
            values.append(os.fsdecode(recorded).removesuffix("\n"))
        return self._resolve(values[-1]) if values else self.default_folder

    def slot(self, folder: str, event: str) -> str:
        """The file for our hook. pre-commit and prek keep the event's own, and run `.legacy` first."""
        path = os.path.join(folder, event)
        content = read_bytes(path)
        if content is None or is_shim(content) or not os.access(path, os.X_OK):
            return path
        from gatepost.rules.hook.stock import is_framework_hook

        return path + ".legacy" if is_framework_hook(content) else path

    def is_active(self, event: str, *, this_run: bool = False) -> bool:
        return self.has_hook_file(event, this_run=this_run) or self.has_config_hook(event)

    def has_hook_file(self, event: str, *, this_run: bool = False) -> bool:
        slot = self.slot(self.folder(this_run=this_run), event)
        content = read_bytes(slot) or b""
        return os.access(slot, os.X_OK) and (content == shim() or digest(content) == _EARLIER_SHIM)

    def has_config_hook(self, event: str) -> bool:
        config = self._repository.config
        switches = (config.get(f"hook.{name}.enabled") for name in (event, f"gatepost-{event}"))
        return (
            config.get(f"hook.gatepost-{event}.command") in (config_hook_command(event), _earlier_command(event))
            and config.get(f"hook.gatepost-{event}.event") == event
            and not any(switch is not None and switch.lower() in _OFF for switch in switches)
            and self._repository.version() >= (2, 54)
        )

    def installed_events(self) -> list[str]:
        """Those for which a trace of our hook is left, whether or not git runs it."""
        return [event for event in EVENTS if self._was_installed(event)]

    def were_installed(self) -> bool:
        return os.path.exists(self.launcher) or bool(self.installed_events())

    def is_own_setting(self, key: str, value: str) -> bool:
        if key == "core.hookspath":
            return value in (f".git/{OWN_FOLDER}", self.own_folder, self.user_folder) or self._is_of_other_home(value)
        if key == WORKTREE_INCLUDE_KEY and value not in self.folder_configs() and value.endswith(f"/{_FOLDER_CONFIG}"):
            # Git skips an include that is absent, whereas an absent hook folder means no hooks.
            return self._is_of_other_home(os.path.dirname(value), may_be_absent=True)
        if key in (INCLUDE_KEY, WORKTREE_INCLUDE_KEY):
            earlier = f"{OWN_FOLDER}/worktrees.config"
            return value in (INCLUDE_NOW, *INCLUDES_LATER, *INCLUDES_ONCE_PULLED, *self.folder_configs(), earlier)
        return any(value in (config_hook_command(event), _earlier_command(event)) for event in EVENTS)

    def folder_configs(self) -> list[str]:
        """Config files that each name their own folder as core.hooksPath. The last that exists wins."""
        return [os.path.join(folder, _FOLDER_CONFIG) for folder in (self.user_folder, self.own_folder)]

    def command(self) -> str:
        """What a person types to run Gatepost here. pre-commit's own environment is not on their PATH."""
        folders = os.environ.get("PATH", "").split(os.pathsep)
        if "PRE_COMMIT" in os.environ:
            folders = [folder for folder in folders if os.path.dirname(folder) != os.environ.get("VIRTUAL_ENV")]
        if any(os.access(os.path.join(folder, "gatepost"), os.X_OK) for folder in folders):
            return "gatepost"
        import shlex

        if os.path.exists(self.launcher):
            return shlex.quote(self.launcher)
        return f"{shlex.quote(sys.executable)} -P -m gatepost"

    def _is_of_other_home(self, folder: str, *, may_be_absent: bool = False) -> bool:
        """Whether it is `user_folder` as a run with another HOME or XDG_STATE_HOME wrote it."""
        if not (os.path.isabs(folder) and folder.endswith(f"/gatepost/{OWN_FOLDER}")):
            return False
        config = os.path.join(folder, _FOLDER_CONFIG)
        try:
            if quoted(config) not in (read_bytes(os.path.join(self.own_folder, "hooks.config")) or b""):
                return False
            if not os.path.lexists(folder):
                return may_be_absent
            names = {*os.listdir(folder), *EVENTS}
            return all(
                read_bytes(os.path.join(folder, name))
                == (hooks_path_config(folder) if name == _FOLDER_CONFIG else shipped("git-hook-moved"))
                for name in names
            )
        except OSError:
            return False

    def _was_installed(self, event: str) -> bool:
        if self._repository.config.get(f"hook.gatepost-{event}.command"):
            return True
        files = [os.path.join(self.default_folder, event + end) for end in ("", ".legacy", ".old")]
        files.append(os.path.join(self.own_folder, event))
        return any(is_shim(read_bytes(path) or b"") for path in files)

    def _hooks_paths(self, *, this_run: bool) -> list[str]:
        entries = self._repository.config.entries
        return [value for scope, key, value in entries if key == "core.hookspath" and (this_run or scope != "command")]

    def _resolve(self, hooks_path: str) -> str:
        start = self._repository.root or self._repository.git_dir
        return os.path.normpath(os.path.join(start, os.path.expanduser(hooks_path or os.devnull)))


def shipped(name: str) -> bytes:
    if name not in _shipped:
        with open(shipped_file(name), "rb") as file:
            _shipped[name] = file.read()
    return _shipped[name]


def shim() -> bytes:
    return shipped("git-hook")


def is_shim(content: bytes) -> bool:
    """Also true of another release's, and of one that has been edited."""
    return _SHIM_MARK in content


def is_as_shipped(content: bytes) -> bool:
    """Whether it is a hook file of this release or of version 0.1, byte for byte."""
    return any(content == shipped(name) for name in _HOOK_FILES) or digest(content) in _EARLIER_HOOK_FILES


def own_hook_digests() -> set[str]:
    return {*(digest(shipped(name)) for name in _HOOK_FILES), *_EARLIER_HOOK_FILES}


def config_hook_command(event: str) -> str:
    """Git runs the hook file next. Where that is ours and whole, as its twin shows, this leaves the work to it."""
    return (
        f'gatepost_hook() {{ hook="$(git rev-parse --git-path hooks/{event})"; '
        f'if [ -x "$hook" ] && [ -s "$hook" ] && cmp -s "$hook" "${{hook%/*}}/{WATCHERS[0]}" 2>/dev/null; '
        "then return; fi; "
        "trap 'echo \"gatepost: its launcher is gone or damaged, so nothing was checked. "
        "Run: gatepost install\" >&2; exit 1' EXIT; "
        f'set -- hook {event} --native config -- "$@"; . "$(git rev-parse --git-common-dir)/gatepost-run"; '
        "}; gatepost_hook"
    )


def _earlier_command(event: str) -> str:
    return f'"$(git rev-parse --git-common-dir)/gatepost-run" hook {event} --native config --'


def hooks_path_config(folder: str) -> bytes:
    return b"[core]\n\thooksPath = %s\n" % quoted(folder)


def quoted(value: str) -> bytes:
    """As a value in git's config."""
    return b'"%s"' % os.fsencode(value).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
