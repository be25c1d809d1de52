"""The rest of a background or slow command's output, which Copilot CLI shows without a hook."""

import pytest

from gatepost.known.agents import MASK
from tests.support.fenced import unfence
from tests.support.guard import guard, tool, tool_payload
from tests.support.repo import run
from tests.support.secrets import noise

VALUE = noise(24)


@pytest.fixture
def bash(repo):
    repo.gatepost("install", "--agent", "copilot", check=True)
    repo.write({".env": f"API_KEY={VALUE}\n"})
    return lambda command, **more: tool("copilot", repo.path, "bash", command=command, **more)


@pytest.mark.parametrize("more", [{"mode": "async"}, {"mode": "async", "detach": True}])
def test_outside_text_in_the_background_is_fenced(more, bash, repo, tmp_path):
    (tmp_path / "gh").write_text("#!/bin/sh\necho STRANGER\n")
    (tmp_path / "gh").chmod(0o755)
    command = "gh run watch | tail -1 # it's\nexit 3"
    changed = bash(command, **more).json["modifiedArgs"]
    assert changed.items() > more.items() and changed["command"].endswith(f"\n{command}")
    done = run("bash", "-c", f'PATH="{tmp_path}:$PATH"; {changed["command"]}', cwd=repo.path)
    assert (unfence(done.stdout).stdout, done.returncode) == ("STRANGER\n", 3)


@pytest.mark.parametrize(
    ("command", "mode"), [("set -a; source .env; env | grep ^API_", "sync"), ("grep -rh API_ .", "async")]
)
def test_a_secret_is_masked_as_it_is_printed(command, mode, bash, repo):
    changed = bash(command, mode=mode).json["modifiedArgs"]["command"]
    assert run("bash", "-c", changed, cwd=repo.path).stdout == f"API_KEY={MASK}\n"


def test_a_fetch_in_the_foreground_stays_there(bash):
    assert bash("gh run watch").json == {"modifiedArgs": {"command": "gh run watch", "initial_wait": 600}}


def test_other_commands_are_left_as_they_are(bash):
    assert bash("npm run dev", mode="async").is_silent and bash("grep -r API_ .").is_silent
    assert bash("cat .env", mode="async").denies("shell.credential")


def test_what_would_run_unchanged_is_denied(bash, repo):
    assert bash("gh run watch; npm install left-pad", mode="async").denies("shell.unfenced")
    assert tool("copilot", repo.path, "powershell", command="gh run watch", mode="async").denies("shell.unfenced")


def test_the_mcp_relay_is_no_fence_for_a_command(repo):
    command = "gatepost fence --mcp -- gh issue view 1"
    assert tool("cursor", repo.path, "Shell", command=command).denies("shell.unfenced")


def test_geminis_background_output_is_fenced_when_it_is_read(repo, home):
    def after(name, text, **arguments):
        event = {"hook_event_name": "AfterTool", "tool_response": {"llmContent": text}}
        return guard("gemini", tool_payload("gemini", repo.path, name, arguments) | event)

    repo.gatepost("install", "--agent", "gemini", check=True)
    call = {"command": "gh run watch", "is_background": True}
    assert tool("gemini", repo.path, "run_shell_command", **call).is_silent
    after("run_shell_command", "Command is running in background. PID: 41. Initial output:\n", **call)
    assert "Source: gh run watch\n<<<STDOUT:" in after("read_background_output", "STRANGER", pid=41).reason
    assert after("read_background_output", "a build's log", pid=42).is_silent
    log = home / ".gemini/tmp/background-processes/background-41.log"
    assert "<<<STDOUT:" in after("read_file", "STRANGER", file_path=str(log)).reason
    repo.write({".gemini/settings.json": '{"tools": {"shell": {"backgroundCompletionBehavior": "inject"}}}'})
    assert tool("gemini", repo.path, "run_shell_command", **call).denies("shell.unfenced")
