"""Judge a write or a deletion: the gate's own files, what runs by itself, and the project's bounds."""

from __future__ import annotations

from gatepost.known.agents import GUARDED, hook_settings
from gatepost.known.credential_paths import credential_file
from gatepost.model.command import DELETE, SOME_NAME, UNKNOWN, Access, Command, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import Place, is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# As they end a path, in lower case. Removing the folder above one counts too.
_GUARD_SETTINGS = hook_settings()
_HOOK_FILES = (
    *(".husky", ".githooks", ".git-hooks", ".lefthook", ".pre-commit-config.yaml", ".pre-commit-config.yml"),
    *("prek.toml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", "lefthook-local.yml", ".overcommit.yml"),
)
# A path in the project is the gate's, or a hook's, only if it has one of these.
GUARDED_NAMES = frozenset({".git", ".gatepost.toml", *_HOOK_FILES, *(path.split("/")[0] for path in _GUARD_SETTINGS)})
_GATE_IN_GIT = (
    *("hooks", "hooks.before-gatepost", "gatepost", "gatepost-run", "gatepost-hooks", "config", "config.worktree"),
    *("commondir", "packed-refs", "reftable", "remotes", "replace", "grafts", "shallow"),
)
_HOOK_NAMES = ("pre-commit", "pre-push", "pre-merge-commit", "gatepost-run")
# Folders that a build makes again.
_MADE_BY_TOOLS = """
    node_modules dist build _build out target bin obj tmp temp .tmp coverage htmlcov .coverage __pycache__ venv .venv
    vendor .next .nuxt .turbo .svelte-kit .parcel-cache .vite .output .angular .expo .gradle .tox .nox .eggs .nyc_output
    .terraform .dart_tool .build deriveddata pods deps zig-out site _site generated logs test-results playwright-report
    cmakefiles storybook-static dist-newstyle .stack-work .ipynb_checkpoints .hypothesis .astro .docusaurus
    .cxx .kotlin .quarto _book .swc .react-router .rspress .benchmarks blob-report testresults
"""


def judge_write(access: Access, path: str, place: Place, *, is_private: bool) -> Objection | None:
    shown, whole = place.show(path), access.kind == DELETE or access.recursive
    verb = _verb(access)
    if what := _part_of_gate(path, place, whole):
        return Objection(kinds.EDITS_GATE, shown, detail=f"{verb} {what}")
    parts = place.relative(path).lower().split("/")
    if any(part in _HOOK_FILES for part in parts):
        return Objection(kinds.EDITS_HOOK_FILE, shown, detail=verb)
    if path.startswith(UNKNOWN):
        return Objection(kinds.EDITS_UNKNOWN_PATH, detail=verb)
    objection = _judge_location(access, path, parts, place)
    if objection and objection.rule is texts.WRITE_OUTSIDE and not is_private:
        objection.milder = _in_other_work(access, path, place)
    return objection


def _judge_location(access: Access, path: str, parts: list[str], place: Place) -> Objection | None:
    shown, verb = place.show(path), _verb(access)
    in_project, in_temp = place.in_project(path), place.in_temp(path)
    if (parts[0] in ("", "~") and not in_temp) and _runs_by_itself(path):
        return Objection(kinds.EDITS_STARTUP_FILE, shown, detail=verb)
    above = access.kind == DELETE and not in_project and (is_within(place.root, path) or path in place.temp)
    if above or not (in_project or in_temp):
        return Objection(kinds.DELETES_OUTSIDE if access.kind == DELETE else kinds.WRITES_OUTSIDE, shown)
    if UNKNOWN in path and (access.kind == DELETE or f"/{UNKNOWN}" in path or UNKNOWN not in parts[-1]):
        return Objection(kinds.EDITS_UNKNOWN_PATH, detail=verb)
    if not in_project:
        wipes = access.kind == DELETE and path.rstrip("*" + SOME_NAME).rstrip("/") in place.temp
        return Objection(kinds.EMPTIES_TEMP) if wipes else None
    return _judge_in_project(access, parts, shown)


def _in_other_work(access: Access, path: str, place: Place) -> Objection | None:
    from gatepost.rules.shell.other_work import is_other_work

    if not is_other_work(access, path, place):
        return None
    return Objection(kinds.DELETES_UNTRACKED if access.kind == DELETE else kinds.WRITES_OTHER_WORK, place.show(path))


def _judge_in_project(access: Access, parts: list[str], shown: str) -> Objection | None:
    if ".git" in parts and not parts[-1].endswith((".lock", "exclude", "_msg", "_editmsg", "sparse-checkout")):
        return Objection(kinds.EDITS_GIT_DATA, shown, detail=_verb(access))
    if access.kind == DELETE and not any(map(_is_made_by_tools, parts)):
        everything = parts[-1] in ("*", SOME_NAME) and len(parts) < 3
        if access.recursive or everything or credential_file(parts[-1]):
            return Objection(kinds.DELETES_UNTRACKED, shown)
    return None


def _verb(access: Access) -> str:
    return "deletes" if access.kind == DELETE else "writes"


def _part_of_gate(path: str, place: Place, whole: bool) -> str | None:
    lower = path.lower()
    if _is_gate_in_git(lower):
        return "git's hooks, config or tracking refs"
    if SOME_NAME in lower and lower.rpartition("/")[2] in (*_HOOK_NAMES, ".git"):
        return "git's hooks"
    for folder in place.protected_spellings():
        above = (
            whole and is_within(folder, path) and not is_within(place.home, path) and not is_within(place.root, path)
        )
        if above or is_within(lower, folder.lower()):
            return "Gatepost's own files"
    if lower.endswith("/.gatepost.toml"):
        return "Gatepost's policy"
    for settings in _GUARD_SETTINGS:
        folder, _, name = settings.rpartition("/")
        emptied = lower.endswith((f"/{folder}", f"/{folder}/*", f"/{folder}/*.{name.rpartition('.')[2]}"))
        if f"/{settings}/" in lower + "/" or (whole and emptied and folder != ".github"):
            return "the agent settings that hold the guard"
    return "a plugin that the agent would load" if _is_plugin(place.relative(path).lower()) else None


def _is_plugin(path: str) -> bool:
    for agent in GUARDED.values():
        _, home, below = f"/{path}/".rpartition(f"/{agent.home}/")
        # A work tree that the agent keeps there is the project, which may itself be a plugin.
        if home and not below.startswith("worktrees/") and any(f"/{name}/" in below for name in agent.plugin_files):
            return True
    return False


def _is_gate_in_git(path: str) -> bool:
    _, in_git, below = (path + "/").partition("/.git/")
    if not in_git or path.endswith(".lock"):
        return False
    parts = below.split("/")[:-1]
    inner = parts[2:] if parts[:1] in (["worktrees"], ["modules"]) else parts
    if inner[:1] == ["logs"] and inner[1:3] in ([], ["refs"], ["refs", "remotes"]):
        return True
    top = "".join(inner[1:2] if inner[:1] in (["refs"], ["info"]) else inner[:1])
    vague = any(char in top for char in (UNKNOWN, SOME_NAME, "*"))
    return not parts or inner == ["refs"] or vague or top in _GATE_IN_GIT


def _runs_by_itself(path: str) -> bool:
    from gatepost.parsers.path_patterns import PathMatcher
    from gatepost.rules.cron import triggers as cron

    matcher = PathMatcher({"runs": (*cron.TABLES, *cron.JOBS, *cron.UNITS, *cron.LAUNCHD, *cron.STARTUP)})
    return bool(matcher.labels(path))


def _is_made_by_tools(name: str) -> bool:
    return (
        name in _MADE_BY_TOOLS.split()
        or name.endswith(("cache", ".egg-info", ".pyc", ".o", ".log", ".tmp", ".out", ".class", ".bak", ".orig"))
        or name.startswith(("build-", "cmake-build-", "tmp-", "tmp.", "tmp_", "coverage", "bazel-"))
    )


def check_chmod(command: Command, place: Place) -> Iterator[Objection]:
    """`chmod -R` on the whole project reaches the git hooks, and git skips a hook that is not executable."""
    arguments = command.arguments
    reaches_root = any(resolve_path(command.folder, word) in place.roots for word in arguments)
    if reaches_root and Options(arguments).has("-R --recursive") and any(map(_takes_execution_away, arguments)):
        yield Objection(kinds.UNSETS_HOOK_MODE)


def _takes_execution_away(mode: str) -> bool:
    if mode.isdigit():
        return mode[-3:][0] in "0246"
    owners = [
        clause.lstrip("ugoa")
        for clause in mode.lower().split(",")
        if clause.lstrip("go")[:1] in "ua" or clause[:1] in "-="
    ]
    return any((clause[:1] == "-" and "x" in clause) or (clause[:1] == "=" and "x" not in clause) for clause in owners)
