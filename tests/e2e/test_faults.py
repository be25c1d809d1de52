"""Crashes, full disks and hooks that run at once: nothing is lost or half-written, and nothing passes by accident."""

import itertools
import json
import shutil
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.faults import UNHARMED, faulty
from tests.support.repo import GATEPOST, Repo
from tests.support.secrets import github_token
from tests.support.stories import assert_passes, assert_quiet, assert_stopped, framework_config, installed, push
from tests.support.terminal import approve_all, at_terminal

COMMITTING = {"GIT_INDEX_FILE": ".git/index"}
FAULTS = ["kill", "full disk"]


def secret(number):
    return {f"notes{number}.txt": github_token(number)}


def after_each_write(repo, fault, *words, env=None):
    """Runs the command from the same start again and again, with the fault one write later each time."""
    git_dir, start = repo.path / ".git", repo.path.with_name("start")
    shutil.copytree(git_dir, start, symlinks=True)
    for nth in itertools.count(1):
        done = at_terminal(*faulty(fault, nth, *words), cwd=repo.path, typed="y\n", env=env)
        if UNHARMED in done.output:
            assert nth > 3
            return
        assert "Traceback" not in done.output and "internal error" not in done.output, done.output
        for record in (git_dir / "gatepost").rglob("*.json"):
            assert json.loads(record.read_bytes())["version"] == 1
        yield done
        shutil.rmtree(git_dir)
        shutil.copytree(start, git_dir, symlinks=True)


def waiting(repo):
    return [finding["path"] for finding in repo.check()["findings"]]


def at_once(action, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(action, items))


def work_trees(repo, count=4):
    trees = [Repo(repo.path.with_name(f"tree{number}")) for number in range(count)]
    for tree in trees:
        repo.git("worktree", "add", "-q", tree.path)
    return trees


@pytest.mark.parametrize("fault", FAULTS)
def test_an_approval_is_whole_or_absent_and_earlier_ones_stay(repo, fault):
    installed(repo)
    repo.stage(secret(1))
    approve_all(repo)
    assert_stopped(repo.try_commit(secret(2) | secret(3)))
    for done in after_each_write(repo, fault, "approve", "--all"):
        left = waiting(repo)
        assert left in ([], ["notes2.txt", "notes3.txt"])
        assert not left or "Approved 2" not in done.output


@pytest.mark.parametrize("fault", FAULTS)
def test_a_stop_stays_a_stop(repo, fault):
    repo.commit({".gatepost.toml": "[rules]\n"})
    installed(repo)
    repo.stage(secret(1))
    for done in after_each_write(repo, fault, "hook", "pre-commit", env=COMMITTING):
        assert done.returncode == (-9 if fault == "kill" else 3), done.output
        assert waiting(repo) == ["notes1.txt"]


@pytest.mark.usefixtures("any_git")
@pytest.mark.parametrize("fault", FAULTS)
def test_an_interrupted_first_run_is_finished_by_the_next(repo, fault):
    repo.add_remote()
    repo.stage({".pre-commit-config.yaml": framework_config()})
    framework = COMMITTING | {"PRE_COMMIT": "1"}
    for _ in after_each_write(repo, fault, "hook", "pre-commit", env=framework):
        assert_passes(repo.gatepost("hook", "pre-commit", env=framework))
        assert_stopped(push(repo, "--dry-run", "../origin.git", f"{blob_with_a_secret(repo)}:refs/tags/v1"))


def blob_with_a_secret(repo):
    return repo.git("hash-object", "-w", "--stdin", input=github_token())


@pytest.mark.usefixtures("any_git")
@pytest.mark.parametrize("folder", [".git/hooks", ".git/other-hooks"])
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_killed_install_or_uninstall_loses_no_hook_and_can_be_run_again(repo, folder, command):
    hook, script = repo.path / folder / "pre-commit", "#!/bin/sh\necho theirs ran\n"
    repo.write({f"{folder}/pre-commit": script})
    hook.chmod(0o755)
    if folder != ".git/hooks":
        repo.git("config", "core.hooksPath", folder)
    if command == "uninstall":
        repo.gatepost("install", check=True)
    for _ in after_each_write(repo, "kill", command):
        assert "theirs ran" in repo.run("git", "hook", "run", "pre-commit").output
        assert_passes(at_terminal(GATEPOST, command, cwd=repo.path))
        if command == "install":
            assert repo.run("git", "hook", "run", "pre-commit", check=True).output == "theirs ran\n"
        else:
            assert hook.read_text() == script and "gatepost" not in repo.git("config", "--local", "--list")


def without_room(*words):
    """The kernel refuses every byte that is written to a file."""
    return ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", GATEPOST, *words]


def read_only(*words):
    return faulty("read-only", 0, *words)


@pytest.mark.parametrize(("command", "cause"), [(without_room, "too large"), (read_only, "Read-only")])
def test_where_nothing_can_be_written_verdicts_stand_and_approve_says_why(repo, command, cause):
    repo.commit({".gatepost.toml": "[rules]\n"})
    installed(repo)
    repo.stage(secret(1))
    approve_all(repo)
    assert_stopped(repo.try_commit(secret(2)))
    shutil.rmtree(repo.path / ".git/gatepost/cache")
    assert_stopped(repo.run(*command("hook", "pre-commit")), "notes2.txt", "1 blocked", cause)
    refused = at_terminal(*command("approve", "--all"), cwd=repo.path, typed="y\n")
    assert refused.returncode == 1 and cause in refused.output and "Approved" not in refused.output
    assert waiting(repo) == ["notes2.txt"]
    repo.stage({"notes2.txt": None})
    assert_quiet(repo.run(*command("hook", "pre-commit")))
    assert not list((repo.path / ".git/gatepost").rglob("*.tmp"))


def test_the_cause_of_an_error_is_told_though_it_cannot_be_kept(repo):
    repo.commit({".gatepost.toml": "[rulez]\n"})
    installed(repo)
    assert_stopped(repo.run(*read_only("hook", "pre-commit")), "rulez")


def test_what_a_power_cut_leaves_of_unsynced_files(repo):
    repo.commit({".gatepost.toml": "[rules]\n"})
    installed(repo)
    assert_stopped(repo.try_commit(secret(1)))
    [kept] = (repo.path / ".git/gatepost/pending").iterdir()
    for name in (kept, "cache/policy.json", "log.jsonl"):
        (repo.path / ".git/gatepost" / name).write_bytes(b"\0" * 9)
    assert "notes1.txt" in approve_all(repo)
    assert "approve" in repo.gatepost("log", check=True).stdout


def test_a_survey_by_an_earlier_build_of_the_same_version_is_made_again(repo):
    """That build did not know that a pod runs scripts."""
    repo.commit({"App.podspec": "s.prepare_command = 'sh prepare.sh'\n", "prepare.sh": "echo ready\n"})
    installed(repo)
    record = json.dumps({"commit": repo.git("rev-parse", "HEAD"), "files": {}}).encode()
    checksum = zlib.crc32(b"0.2.0 script-0" + record)
    repo.write({".git/gatepost/cache/script-0.json": b'{"version":1,"checksum":%d,"record":%s}' % (checksum, record)})
    assert_stopped(repo.try_commit({"prepare.sh": "touch marker\n"}), "autorun.script")


def test_hooks_and_approvals_at_once_in_several_work_trees(repo):
    installed(repo)
    trees = work_trees(repo)
    for number, tree in enumerate(trees):
        tree.stage(secret(number))
    at_once(approve_all, trees)
    assert len(repo.gatepost("approve", "--list").stdout.splitlines()) == len(trees)
    for done in at_once(lambda tree: tree.try_commit({}), trees):
        assert_quiet(done)
    for done in at_once(lambda tree: tree.try_commit({tree.path.name: github_token(9)}), trees):
        assert_stopped(done, "credential.token")
    assert "Approved 4 of 4" in approve_all(repo)
    assert len(repo.gatepost("log").stdout.splitlines()) == 3 * len(trees)


@pytest.mark.usefixtures("any_git")
def test_first_runs_at_once_in_several_work_trees(repo):
    repo.commit({".pre-commit-config.yaml": framework_config()})
    repo.add_remote()
    runs = at_once(lambda tree: tree.gatepost("hook", "pre-commit", env={"PRE_COMMIT": "1"}), work_trees(repo, 6))
    assert [done.returncode for done in runs] == [0] * 6, [done.output for done in runs]
    assert sum("first run" in done.output for done in runs) == 1
    assert_stopped(push(repo, "origin", f"{blob_with_a_secret(repo)}:refs/tags/v1"), "credential.token")


def test_running_out_of_memory_is_said_in_one_line(repo):
    patch = "--- /dev/null\n+++ b/a\n@@ -0,0 +1,1900000 @@\n" + "+a,1234\n" * 1_900_000
    done = repo.run("sh", "-c", 'ulimit -v 250000; exec "$0" check --patch -', GATEPOST, input=patch)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "too little memory" in done.stderr


@pytest.mark.parametrize("death", ["os.kill(os.getpid(), 9)", "1 / 0"])
def test_what_a_dead_worker_had_taken_is_judged_again(repo, death):
    code = f"""
import os, time
from gatepost import cli
from gatepost.gate import session, sharing
first, judge = os.getpid(), session.Gate.judge
def judge_or_die(*arguments):
    if os.getpid() != first:
        open(".git/died", "w").close()
        {death}
    while not os.path.exists(".git/died"):
        time.sleep(0.01)
    return judge(*arguments)
session.Gate.judge, sharing.workers = judge_or_die, lambda: 3
cli.main()
"""
    repo.stage({path: token for number in range(300) for path, token in secret(number).items()})
    done = repo.run(sys.executable, "-c", code, "check", "--format", "json")
    assert done.returncode == 3 and len(json.loads(done.stdout)["findings"]) == 300
