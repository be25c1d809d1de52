import json
import os
import shutil

import pytest

from gatepost.doctor.agent_hooks import check_agent, installed_agents
from gatepost.doctor.checks import _caught
from gatepost.doctor.git_hooks import check_git_hooks
from gatepost.install.agents import repository_here
from gatepost.install.setup import install
from tests.support.stories import ALL_HOOK_TYPES, framework_config, installed

EVERY_HOOK = {f"git {event}" for event in ALL_HOOK_TYPES}


def failures(results):
    return {result.piece: f"{result.found}. {result.repair}" for result in results if result.state == "FAIL"}


def git_results(repo):
    return list(check_git_hooks(repository_here(str(repo.path))))


def agent_failures(repo):
    return failures(result for agent in installed_agents() for result in check_agent(agent, str(repo.path)))


def edit_json(path, **values):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))


def test_a_sound_set_up_passes_and_nothing_of_the_users_changes(repo, home, tmp_path, snapshot):
    repo.write({".git/hooks/pre-push": "#!/bin/sh\ntouch ~/ran\n"})
    (repo.path / ".git/hooks/pre-push").chmod(0o755)
    repo.gatepost("install", *(f"--agent={name}" for name in ("claude", "gemini", "copilot", "cursor")), check=True)
    (tmp_path / "tmp").mkdir()
    before = snapshot(home, tmp_path)
    done = repo.gatepost("doctor", env={"GIT_DIR": repo.path / ".git", "TMPDIR": tmp_path / "tmp"}, check=True)
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["ok"] * 9 + ["--"]
    assert snapshot(home, tmp_path) == before


def test_failures_give_status_one_and_hide_no_other_check(repo, home):
    repo.gatepost("install", "--agent", "gemini", check=True)
    repo.gatepost("install", "--agent", "cursor", check=True)
    (home / ".gemini/settings.json").write_text("{")
    done = repo.gatepost("doctor", env={"QUARANTINE_ROOT": repo.path / "store"})
    assert done.returncode == 1
    assert "not valid JSON" in done.stdout and "inside the git work tree" in done.stdout
    assert "ok    git pre-push" in done.stdout and "ok    cursor guard" in done.stdout


def test_a_repository_without_hooks_fails(repo):
    assert "gatepost install" in failures(git_results(repo))["git hooks"]


@pytest.mark.parametrize(
    ("damage", "pieces"),
    [
        ("rm .git/hooks/pre-push", {"git pre-push"}),
        ("chmod -x .git/hooks/pre-commit", {"git pre-commit"}),
        ("sed -i.bak '2s/.*/&\\\nexit 0/' .git/hooks/pre-merge-commit", {"git pre-merge-commit"}),
        ("git config --global core.hooksPath /dev/null", EVERY_HOOK),
        ("rm .git/gatepost-run", EVERY_HOOK),
        ("rm -r .git/gatepost", {"git baseline"}),
    ],
)
def test_each_broken_hook_file_is_named_and_its_repair_works(damage, pieces, repo, monkeypatch):
    monkeypatch.setattr("gatepost.git.repository.Repository.version", lambda _: (2, 39))
    monkeypatch.setattr("os.isatty", lambda _: True)
    install(repository_here(str(repo.path)))
    repo.run("sh", "-c", damage, check=True)
    found = failures(git_results(repo))
    assert found.keys() == pieces and all(text.endswith("gatepost install") for text in found.values())
    install(repository_here(str(repo.path)))
    assert failures(git_results(repo)) == {}


@pytest.mark.tools
def test_config_hooks(repo, tools):
    installed(repo)
    (repo.path / ".git/hooks/pre-push").unlink()
    assert failures(git_results(repo)) == {}
    repo.git("config", "hook.gatepost-pre-push.enabled", "false")
    assert failures(git_results(repo)).keys() == {"git pre-push"}


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_hooks_through_a_framework(framework, repo, monkeypatch):
    repo.commit({".pre-commit-config.yaml": framework_config()})
    assert "pre-commit install" in failures(git_results(repo))["git pre-commit"]
    repo.run(framework, "install", check=True)
    assert repo.try_commit({"a": "b"}).returncode == 0
    commit, merge, push = git_results(repo)
    assert (commit.state, merge.state, push.state) == ("ok", "--", "ok") and "through pre-commit" in commit.found
    monkeypatch.setenv("SKIP", "gatepost")
    assert failures(git_results(repo)).keys() == {"git pre-commit"}


def test_the_repair_works_with_ci_set(repo, monkeypatch):
    monkeypatch.setenv("CI", "true")
    repo.commit({".pre-commit-config.yaml": framework_config()})
    repo.run("sh", "-c", failures(git_results(repo))["git pre-commit"].rpartition(". ")[2], check=True)
    assert failures(git_results(repo)) == {}


def test_a_managers_line_is_tried_without_its_other_jobs(repo, home):
    for event in ALL_HOOK_TYPES:
        repo.write(
            {f".husky/{event}": f'touch ~/ran\ngatepost hook {event} "$@"\n', f".husky/_/{event}": "#!/bin/sh\n"}
        )
        (repo.path / ".husky/_" / event).chmod(0o755)
    repo.git("config", "core.hooksPath", ".husky/_")
    repo.write({".husky/pre-push": "# gatepost hook pre-push\n"})
    assert failures(git_results(repo)).keys() == {"git pre-push"}
    assert not (home / "ran").exists()
    repo.write({".husky/pre-commit": "gatepost hook pre-commit || true\n"})
    assert failures(git_results(repo)).keys() == {"git pre-commit", "git pre-push"}


@pytest.mark.parametrize(
    ("damage", "piece", "text"),
    [
        (lambda home, _: edit_json(home / ".claude/settings.json", hooks={}), "guard", "is missing"),
        (lambda home, _: edit_json(home / ".claude/settings.json", env={}), "fence", "does not name the wrapper"),
        (
            lambda _, top: edit_json(top / ".claude/settings.local.json", disableAllHooks=True),
            "guard",
            "switches it off",
        ),
        (
            lambda _, top: edit_json(top / ".claude/settings.json", env={"CLAUDE_CODE_SHELL_PREFIX": "x"}),
            "fence",
            "sets its own",
        ),
        (lambda home, _: os.unlink(home / ".local/state/gatepost/fence/shims/gh/gh"), "fence", "unfenced"),
        (lambda home, _: shutil.rmtree(home / ".local/state/gatepost/fence"), "fence", "it fails"),
        (lambda home, _: os.unlink(home / ".local/state/gatepost/gatepost-run"), "guard", "does not pass ordinary"),
        (
            lambda home, _: (home / ".local/state/gatepost/gatepost-run").write_text("exit 0"),
            "guard",
            "let --no-verify",
        ),
    ],
)
def test_each_broken_piece_of_an_agent_is_named(damage, piece, text, repo, home):
    repo.gatepost("install", "--agent", "claude", check=True)
    damage(home, repo.path)
    assert text in agent_failures(repo)[f"claude {piece}"]


def test_entries_merged_by_hand_are_tried(repo, home):
    edit_json(home / ".claude/settings.json", **json.loads(repo.gatepost("quarantine", "settings").stdout))
    assert agent_failures(repo).keys() == {"claude fence"}


def test_codex_must_trust_the_hook_as_it_now_stands(repo, home):
    repo.gatepost("install", "--agent", "codex", check=True)
    key = f"{home}/.codex/hooks.json:pre_tool_use:0:0"
    (home / ".codex/config.toml").write_text(f'[hooks.state."{key}"]\ntrusted_hash = "sha256:of-an-older-hook"\n')
    assert "/hooks" in agent_failures(repo)["codex guard"]


def test_gemini_runs_no_hook_in_a_folder_that_it_distrusts(repo, home):
    repo.gatepost("install", "--agent", "gemini", check=True)
    rules = home / ".gemini/trustedFolders.json"
    edit_json(rules, **{str(repo.path.parent): "DO_NOT_TRUST"})
    assert "/permissions" in agent_failures(repo)["gemini guard"]
    edit_json(rules, **{str(repo.path): "TRUST_FOLDER"})
    assert agent_failures(repo) == {}


@pytest.mark.parametrize("is_asked", [True, False])
def test_a_broken_check_shows_its_traceback_only_on_request(is_asked, monkeypatch, capsys):
    def broken():
        raise KeyError("marker")

    monkeypatch.setenv("GATEPOST_DEBUG", "1" if is_asked else "")
    assert "GATEPOST_DEBUG" in failures(_caught("store", broken))["store"]
    assert ("marker" in capsys.readouterr().err) == is_asked
