"""What everyday calls load. Imports are most of their time."""

import json
import os

import pytest

from gatepost.install import launcher
from gatepost.known.agents import GUARDED
from gatepost.launch import launch_command
from tests.support.guard import shell_payload, tool_payload
from tests.support.repo import run

NEVER = {"typing", "dataclasses", "pathlib", "argparse", "subprocess", "hyperscan", "yaml", "tomli", "psutil"}
SLOW = NEVER | {"re", "json", "shlex", "hashlib"}
# The guard's deadline and the fence need `signal`, which brings the others.
WITH_SIGNAL = {"signal", "enum", "functools", "collections"}
SHELL_PARSER = "gatepost.parsers.shell.lexer"


def imports_of(repo, *words, input=""):
    python, *start = launch_command()
    done = repo.run(python, "-X", "importtime", *start, *words, input=input, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def guard_imports(repo, payload, agent="claude"):
    return imports_of(repo, "guard", "--agent", agent, input=json.dumps(payload))


@pytest.fixture(params=[{}, {".gatepost.toml": 'trusted_hosts = ["example.com"]\n'}], ids=["plain", "with a policy"])
def project(repo, request):
    repo.commit({"src/app.py": "def add(a, b):\n    return a + b\n", **request.param})
    repo.git("remote", "add", "origin", "https://example.com/team/app.git")
    repo.git("config", "--global", "core.editor", "vim")
    repo.gatepost("install", check=True)
    # The first run fills the caches.
    repo.gatepost("hook", "pre-commit", check=True)
    return repo


def test_a_commit(project):
    project.stage({"src/app.py": "def add(a, b):\n    return b + a\n", "docs/add.md": "# Adding\n\nIt adds.\n"})
    imported = imports_of(project, "hook", "pre-commit", "--native", ".git/hooks/pre-commit", "--")
    assert "gatepost.engine" in imported
    assert not imported & (SLOW | WITH_SIGNAL | {SHELL_PARSER})


def test_a_bump(project):
    manifest = '{"dependencies": {"left-pad": "^1.%d.0"}}'
    project.commit({"package.json": manifest % 2})
    project.stage({"package.json": manifest % 3})
    imported = imports_of(project, "hook", "pre-commit")
    assert "gatepost.rules.deps.summary" in imported and not imported & (NEVER | {SHELL_PARSER})


def test_a_shell_call_before_and_after(project):
    payload = shell_payload("claude", project.path, "git status --short && npm test 2>&1 | tail -20")
    before = guard_imports(project, payload)
    assert SHELL_PARSER in before and not before & SLOW
    result = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "12 passed\n", "stderr": ""}}
    after = guard_imports(project, payload | result)
    assert "gatepost.fence.masking" in after and not after & (SLOW | {SHELL_PARSER, "gatepost.git.repository"})


@pytest.mark.parametrize("tool", ["Read", "Edit"])
def test_a_file_tool(project, tool):
    arguments = {"file_path": str(project.path / "src/app.py"), "old_string": "a + b", "new_string": "b + a"}
    imported = guard_imports(project, tool_payload("claude", project.path, tool, arguments))
    assert "gatepost.guard.files" in imported and not imported & (SLOW | {SHELL_PARSER})


@pytest.mark.parametrize("agent", GUARDED)
def test_each_agents_shell_call(repo, agent):
    imported = guard_imports(repo, shell_payload(agent, repo.path, "git status && wc -l *.py | head"), agent)
    assert "gatepost.guard.shell" in imported and not imported & (NEVER | {"hashlib"})


def test_the_wrapper(repo, home):
    repo.gatepost("fence", "--setup", check=True)
    folder = home / ".local/state/gatepost/fence"
    imported = imports_of(repo, "fence", "--from", "shell", "--", folder, "", "-c", "echo hello")
    assert "gatepost.fence.masking" in imported and not imported & (SLOW | {SHELL_PARSER})


def test_a_read_only_installation_keeps_its_bytecode_in_the_state_folder(home, monkeypatch):
    path = home / "gatepost-run"
    with monkeypatch.context() as read_only:
        read_only.setattr(os, "access", lambda *_: False)
        read_only.setattr(launcher, "cache_from_source", lambda _: "/nowhere")
        launcher.write_launcher(str(path), "gatepost install")
    run(path, "--version", check=True)
    assert list((home / ".local/state/gatepost/bytecode").rglob("gatepost/cli.*.pyc"))
