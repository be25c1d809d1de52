"""The gate stays on, whatever a hook manager, another git, a move or a crash does after `install`."""

import json
import os
import shutil
from itertools import count

import pytest
import yaml

from tests.support.faults import UNHARMED, faulty
from tests.support.repo import Repo
from tests.support.secrets import github_token
from tests.support.stories import (
    assert_guarded,
    assert_passes,
    assert_quiet,
    assert_stopped,
    framework_config,
    installed,
    push,
)
from tests.support.terminal import approve_all
from tests.support.tools import PROJECT, TOOLS_BIN

SECRET = {"notes.txt": github_token()}
JOB = "echo ran >>.git/ledger"
NPM = PROJECT / ".tools/npm"
FRAMEWORK_JOB = {"id": "job", "name": "job", "entry": f"sh -c '{JOB}'", "language": "system", "always_run": True}
FRAMEWORK = {".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": [FRAMEWORK_JOB]}]})}
HUSKY = {"package.json": '{"devDependencies": {"husky": "*"}}'}
# What a project commits, and the command with which the manager installs its hooks.
MANAGERS = {
    "husky 9": (HUSKY | {".husky/pre-commit": JOB}, [NPM / "husky9/node_modules/.bin/husky"]),
    "husky 8": (
        HUSKY | {".husky/pre-commit": f'#!/bin/sh\n. "$(dirname -- "$0")/_/husky.sh"\n{JOB}\n'},
        [NPM / "husky8/node_modules/.bin/husky", "install"],
    ),
    "simple-git-hooks": (
        {"package.json": json.dumps({"simple-git-hooks": {"pre-commit": JOB}}), ".gitignore": "node_modules\n"},
        [NPM / "simple-git-hooks/node_modules/.bin/simple-git-hooks"],
    ),
    "lefthook": (
        {"lefthook.yml": f"pre-commit:\n  jobs:\n    - run: {JOB}\npre-push:\n  jobs:\n    - run: 'true'\n"},
        [TOOLS_BIN / "lefthook", "install"],
    ),
    "pre-commit": (FRAMEWORK, ["pre-commit", "install", "-f", "-t", "pre-commit", "-t", "pre-push"]),
    "prek": (FRAMEWORK, ["prek", "install", "-f", "-t", "pre-commit", "-t", "pre-push"]),
}
EACH_MANAGER = [
    pytest.param(name, marks=() if files is FRAMEWORK else pytest.mark.tools) for name, (files, _) in MANAGERS.items()
]


def adopt(repo, manager):
    files, _ = MANAGERS[manager]
    repo.write(files)
    if manager == "husky 8":
        (repo.path / ".husky/pre-commit").chmod(0o755)
    if manager == "simple-git-hooks":
        (repo.path / "node_modules/simple-git-hooks").mkdir(parents=True)


def reinstall(repo, manager):
    repo.run(*MANAGERS[manager][1], check=True)


@pytest.mark.usefixtures("any_git")
@pytest.mark.parametrize("manager", EACH_MANAGER)
class TestBesideAManager:
    def test_that_installs_again(self, repo, manager):
        adopt(repo, manager)
        repo.commit({})
        reinstall(repo, manager)
        installed(repo)
        assert repo.git("status", "--porcelain") == ""
        for content in "12":
            reinstall(repo, manager)
            assert_guarded(repo)
            (repo.path / ".git/ledger").write_text("")
            assert_passes(repo.try_commit({"a": content}))
            assert (repo.path / ".git/ledger").read_text() == "ran\n"
        repo.gatepost("uninstall", check=True)
        assert_passes(repo.try_commit(SECRET))
        assert not list(repo.path.glob("*-local.yml"))
        assert "lefthook" not in (repo.path / ".git/info/exclude").read_text()
        assert (repo.path / ".git/ledger").read_text() == "ran\nran\n"

    def test_that_installs_between_a_stop_and_the_next_try(self, repo, manager):
        adopt(repo, manager)
        repo.commit({})
        reinstall(repo, manager)
        installed(repo)
        assert_stopped(repo.try_commit(SECRET))
        reinstall(repo, manager)
        assert_stopped(repo.run("git", "commit", "-m", "again"))

    def test_that_installs_just_before_a_push(self, repo, manager):
        adopt(repo, manager)
        # These delete our pre-push hook, so until the next commit it is their config that has to call us.
        repo.commit({".pre-commit-config.yaml": framework_config()} if manager in ("pre-commit", "prek") else {})
        reinstall(repo, manager)
        installed(repo)
        repo.commit(SECRET)
        reinstall(repo, manager)
        assert_stopped(push(repo), "credential.token")

    def test_that_comes_later(self, repo, manager):
        installed(repo)
        adopt(repo, manager)
        reinstall(repo, manager)
        assert_stopped(repo.try_commit(SECRET), "credential.token")
        repo.stage({"notes.txt": None})
        approve_all(repo)
        (repo.path / ".git/ledger").write_text("")
        assert_passes(repo.try_commit({}))
        assert (repo.path / ".git/ledger").read_text() == "ran\n"


@pytest.mark.tools
@pytest.mark.parametrize("folder", [".husky", "web/.husky"])
@pytest.mark.parametrize("manager", ["husky 8", "husky 9"])
def test_npm_install_in_a_fresh_clone_asks_nothing_and_leaves_the_gate_on(repo, manager, folder):
    hook = repo.path / folder / "pre-commit"
    repo.write({hook: MANAGERS[manager][0][".husky/pre-commit"]})
    hook.chmod(0o755)
    repo.commit({})
    installed(repo)
    repo.run(*MANAGERS[manager][1], folder, check=True)
    assert_quiet(repo.try_commit({"a": "1"}))
    assert (repo.path / ".git/ledger").read_text() == "ran\n"
    assert_guarded(repo)
    repo.write({f"{folder}/_/husky.sh": "echo edited\n"})
    assert_stopped(repo.try_commit({"a": "2"}), "hook.installed")


def test_a_husky_folder_that_the_trusted_base_lacks_is_drift(repo):
    installed(repo)
    repo.write({".husky/README": "Hooks go here."})
    repo.git("config", "core.hooksPath", ".husky")
    assert_stopped(repo.try_commit({"a": "1"}), "hook.config")


@pytest.mark.tools
def test_a_push_straight_after_lefthook_which_came_later(repo):
    installed(repo)
    adopt(repo, "lefthook")
    reinstall(repo, "lefthook")
    assert_stopped(repo.try_commit(SECRET))
    repo.git("commit", "--no-verify", "-qm", "unchecked")
    reinstall(repo, "lefthook")
    assert_stopped(push(repo), "credential.token")


def test_hooks_that_the_project_tracks_in_a_folder_of_its_own_naming(repo):
    repo.commit({"scripts/git/pre-commit": JOB})
    installed(repo)
    repo.git("config", "core.hooksPath", "scripts/git")
    assert_stopped(repo.try_commit(SECRET), "credential.token")


def test_a_hook_folder_that_arrives_after_the_install(repo):
    installed(repo)
    repo.write({".githooks/pre-commit": JOB})
    repo.git("config", "core.hooksPath", ".githooks")
    assert_stopped(repo.try_commit(SECRET), "credential.token")


@pytest.mark.parametrize("package", ["husky", "simple-git-hooks"])
def test_a_manager_that_pnpm_links_in_and_that_takes_every_hook(repo, package):
    repo.commit({".gitignore": "node_modules\n"})
    installed(repo)
    (repo.path / f"node_modules/.pnpm/{package}@1/node_modules/{package}").mkdir(parents=True)
    (repo.path / "node_modules" / package).symlink_to(f".pnpm/{package}@1/node_modules/{package}")
    shutil.rmtree(repo.path / ".git/hooks")
    assert_stopped(repo.try_commit(SECRET), "credential.token")


def test_a_set_up_script_that_points_git_at_the_projects_hooks(repo):
    repo.commit({".githooks/README": "Run: git config core.hooksPath .githooks"})
    installed(repo)
    repo.git("config", "core.hooksPath", ".githooks")
    assert_stopped(repo.try_commit(SECRET), "credential.token")


@pytest.mark.tools
def test_an_older_git_after_an_install_on_a_newer(repo):
    repo.add_remote()
    repo.gatepost("install", env={"PATH": f"{TOOLS_BIN}{os.pathsep}{os.environ['PATH']}"}, check=True)
    assert_quiet(repo.try_commit({"a": "1"}))
    assert_guarded(repo)


@pytest.mark.usefixtures("any_git")
@pytest.mark.parametrize("kept", [0, 10, 300])
@pytest.mark.parametrize("name", ["hooks/pre-commit", "hooks/pre-push"])
def test_a_hook_file_that_was_cut_short(repo, name, kept):
    installed(repo)
    os.truncate(repo.path / ".git" / name, kept)
    assert_stopped(repo.try_commit(SECRET), "credential.token")
    assert_guarded(repo)
    assert_quiet(repo.try_commit({"a": "1"}))


@pytest.mark.usefixtures("any_git")
def test_a_launcher_that_was_cut_short_stops_git_and_names_the_repair(repo):
    installed(repo)
    launcher = repo.path / ".git/gatepost-run"
    whole = launcher.read_bytes()
    for kept in (0, 30, whole.index(b" -IS") + 4, whole.index(b"trap"), len(whole) - 3):
        launcher.write_bytes(whole[:kept])
        assert_stopped(repo.try_commit({"a": "1"}), "gatepost install")
    repo.gatepost("install", check=True)
    assert_quiet(repo.try_commit({}))


@pytest.mark.usefixtures("any_git")
def test_the_work_trees_of_a_moved_clone(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    installed(repo)
    linked = Repo(repo.path.with_name("linked"))
    repo.git("worktree", "add", "-q", linked.path)
    moved = Repo(repo.path.rename(repo.path.with_name('moved "here"')))
    moved.git("worktree", "repair")
    assert_guarded(linked)
    linked.gatepost("install", check=True)
    assert_quiet(linked.try_commit({"a": "1"}))
    moved.gatepost("uninstall", check=True)
    assert moved.git("config", "core.hooksPath") == ".githooks"


@pytest.mark.parametrize("variable", ["HOME", "XDG_STATE_HOME"])
def test_settings_written_under_another_home_are_our_own(repo, tmp_path, variable):
    repo.git("config", "core.hooksPath", ".githooks")
    installed(repo)
    linked = Repo(repo.path.with_name("linked"))
    repo.git("worktree", "add", "-q", linked.path)
    (tmp_path / "other").mkdir()
    for tree in (repo, linked):
        assert tree.check(env={variable: str(tmp_path / "other")})["findings"] == []


@pytest.mark.parametrize("name", ["folder.config", "pre-commit", "post-index-change"])
def test_another_home_s_hook_folder_is_our_own_only_while_whole_or_absent(repo, home, tmp_path, name):
    repo.git("config", "core.hooksPath", ".githooks")
    installed(repo)
    elsewhere = {"XDG_STATE_HOME": str(tmp_path / "other")}
    folder = home / ".local/state/gatepost/gatepost-hooks"
    (folder / name).write_text("# changed\n")
    assert [each["rule"] for each in repo.check(env=elsewhere)["findings"]] == ["hook.config"]
    shutil.rmtree(folder)
    assert repo.check(env=elsewhere)["findings"] == []
    look_alike = tmp_path / "gatepost/gatepost-hooks/folder.config"
    repo.git("config", "includeIf.gitdir:**/worktrees/*.path", look_alike)
    assert [each["rule"] for each in repo.check(env=elsewhere)["findings"]] == ["hook.config"]


def test_another_home_s_folder_without_its_hooks_is_not_our_own(repo, home, tmp_path):
    repo.git("config", "core.hooksPath", ".githooks")
    installed(repo)
    elsewhere = {"XDG_STATE_HOME": str(tmp_path / "other")}
    folder = home / ".local/state/gatepost/gatepost-hooks"
    (folder / "pre-push").unlink()
    assert [each["rule"] for each in repo.check(env=elsewhere)["findings"]] == ["hook.config"]
    shutil.rmtree(folder)
    repo.git("config", "core.hooksPath", folder)
    assert [each["rule"] for each in repo.check(env=elsewhere)["findings"]] == ["hook.config"]


def test_an_install_that_is_killed_at_any_step_can_be_run_again(repo):
    repo.write({".githooks/pre-commit": f"#!/bin/sh\n{JOB}\n"})
    (repo.path / ".githooks/pre-commit").chmod(0o755)
    repo.commit({})
    repo.git("config", "core.hooksPath", ".githooks")
    repo.add_remote()
    # Most steps only write one more forwarding hook.
    for step in count(1, 3):
        copy = Repo(shutil.copytree(repo.path, repo.path.with_name(f"copy{step}"), symlinks=True))
        if UNHARMED in copy.run(*faulty("kill", step, "install")).output:
            break
        copy.gatepost("install", check=True)
        assert_quiet(copy.try_commit({"a": "1"}))
        assert (copy.path / ".git/ledger").read_text() == "ran\n"
        assert copy.git("config", "--local", "core.hooksPath") == ".githooks"
    assert step > 10


@pytest.mark.parametrize("hooks_path", [None, ".githooks"])
def test_without_the_package_the_stop_says_how_to_get_it_back_or_do_without(repo, hooks_path):
    hook = repo.path / (hooks_path or ".git/hooks") / "pre-commit"
    repo.write({hook: f"#!/bin/sh\n{JOB}\n"})
    hook.chmod(0o755)
    if hooks_path:
        repo.git("config", "core.hooksPath", hooks_path)
    config = repo.add_remote() and repo.git("config", "--local", "--list")
    repo.gatepost("install", check=True)
    launcher = repo.path / ".git/gatepost-run"
    launcher.write_text(launcher.read_text().replace("launcher.py", "gone.py"))
    folders = [folder for folder in os.get_exec_path() if not shutil.which("gatepost", path=folder)]
    without = {"PATH": os.pathsep.join(folders)}
    stop = repo.try_commit({"a": "1"}, env=without)
    assert_stopped(stop, "pipx install")
    repo.run("sh", "-c", stop.output.rpartition("can run: ")[2], env=without, check=True)
    assert_quiet(repo.try_commit({}, env=without))
    assert (repo.path / ".git/ledger").read_text() == "ran\n"
    assert repo.git("config", "--local", "--list") == config


def test_a_home_folder_whose_name_is_not_utf_8(repo, home, monkeypatch):
    odd = home.rename(home.with_name(home.name + os.fsdecode(b"caf\xe9")))
    monkeypatch.setenv("HOME", str(odd))
    repo = Repo(repo.path.rename(odd / "repo"))
    repo.git("config", "core.hooksPath", "~/hooks")
    repo.add_remote()
    advice = repo.gatepost("install", "--agent", "claude", check=True).output
    assert_quiet(repo.try_commit({"a": "1"}))
    assert_quiet(push(repo))
    assert_guarded(repo)
    (export,) = (line for line in advice.splitlines() if "export " in line)
    repo.run("sh", "-c", f"{export}; gatepost doctor", check=True)
    repo.gatepost("uninstall", check=True)
    assert not (odd / ".claude/settings.json").exists()
