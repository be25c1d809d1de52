"""Nothing that goes wrong in the guard ends as a pass."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from gatepost.agents.protocol import parse_payload
from gatepost.agents.setup import AgentSetup, command_of, handlers_of
from gatepost.known.agents import GUARDED
from gatepost.launch import launch_command
from tests.support.guard import Answer, guard, recorded, shell, shell_payload, tool
from tests.support.repo import gatepost, run


def is_refusal(answer):
    return answer.done.returncode == 2 and answer.decision == "deny" and "could not check" in answer.done.stderr


def patched(code):
    return [sys.executable, "-c", f"{code}; import gatepost.__main__", "guard", "--agent"]


@pytest.mark.parametrize("agent", GUARDED)
@pytest.mark.parametrize("text", ["", "{", "[]", "{}", "[" * 100_000], ids=lambda text: text[:3])
def test_an_unreadable_payload(agent, text):
    assert is_refusal(guard(agent, text))


@pytest.mark.parametrize("agent", GUARDED)
def test_a_command_that_is_not_text(agent, tmp_path):
    assert is_refusal(shell(agent, tmp_path, 7))


@pytest.mark.parametrize("arguments", [{}, {"file_path": 7}, {"file_path": "a\0b"}])
def test_a_file_tool_without_a_usable_path(arguments, tmp_path):
    answer = tool("claude", tmp_path, "Write", **arguments)
    assert answer.decision == "deny"


@pytest.mark.parametrize("words", [(), ("--agent",), ("--agent", "other"), ("--agent", "claude", "extra")])
def test_bad_usage(words):
    done = gatepost("guard", *words)
    assert done.returncode == 2 and "gatepost guard --help" in done.stderr


def test_a_crash(tmp_path):
    argv = patched("import sys; sys.modules['gatepost.rules.shell.screen'] = None")
    done = run(*argv, "gemini", input=json.dumps(shell_payload("gemini", tmp_path, "ls")))
    assert is_refusal(Answer("gemini", done))


def test_a_crash_after_the_tool_withholds_its_result(tmp_path):
    argv = patched("import sys; sys.modules['gatepost.fence.block'] = None")
    done = run(*argv, "claude", input=json.dumps(recorded("claude", tmp_path)[-1]))
    assert "withheld" in done.stdout and "updatedToolOutput" in done.stdout and "the server" not in done.stdout


def test_the_deadline():
    never_closed, held = os.pipe()
    argv = patched("import gatepost.commands.guard as g; g.DEADLINE_SECONDS = 0.1")
    done = subprocess.run([*argv, "codex"], stdin=never_closed, capture_output=True, text=True, timeout=60)
    os.close(never_closed), os.close(held)
    assert is_refusal(Answer("codex", done)) and "0.1 seconds" in done.stderr


def with_stuck_pattern(function, *settings):
    module, name = function.split(":")
    stuck = f"import re, gatepost.guard.{module} as m; m.{name} = lambda *_: re.match('(a+)+b', 'a' * 99)"
    imports = "import gatepost.commands.guard as g, gatepost.guard.deadline as d"
    return patched("; ".join([stuck, imports, *settings]))


def test_a_stuck_pattern_withholds_a_result(tmp_path):
    argv = with_stuck_pattern("results:answer_result", "g.DEADLINE_SECONDS = 0.5")
    done = run(*argv, "claude", input=json.dumps(recorded("claude", tmp_path)[-1]))
    assert done.returncode == 0 and "withheld" in done.stdout and "0.5 seconds" in done.stdout


def test_a_stuck_pattern_does_not_starve_an_answer_that_is_under_way(tmp_path):
    """The thread starts to answer, and the alarm comes while it waits."""
    argv = with_stuck_pattern(
        "results:answer_result",
        "import time, signal",
        "stuck, refuse, start = m.answer_result, g._refuse, signal.setitimer",
        "m.answer_result = lambda *_: (time.sleep(0.4), stuck())",
        "g._refuse = lambda *given: (time.sleep(0.5), refuse(*given))[1]",
        "signal.setitimer = lambda kind, _: start(kind, 0.6)",
        "g.DEADLINE_SECONDS, d._LAST_RESORT_SECONDS = 0.2, 8",
    )
    done = run(*argv, "claude", input=json.dumps(recorded("claude", tmp_path)[-1]))
    assert done.returncode == 0 and "withheld" in done.stdout


@pytest.mark.parametrize("agent", GUARDED)
def test_a_stuck_pattern_stops_the_call_through_each_agents_hook(agent, tmp_path):
    argv = with_stuck_pattern("decision:decide", "d._LAST_RESORT_SECONDS = 0.2")
    setup = AgentSetup(agent)
    (handler,) = handlers_of(setup.hooks(shlex.join(argv[:-2]))[setup.protocol.before_event])
    done = run("sh", "-c", command_of(handler), input=json.dumps(shell_payload(agent, tmp_path, "ls")))
    assert done.returncode == 2 and "Timeout" in done.stderr


def test_a_broken_policy(repo):
    repo.commit({".gatepost.toml": "[rulez]\n"})
    answer = shell("claude", repo.path, "ls")
    assert is_refusal(answer) and ".gatepost.toml" in answer.reason


@pytest.mark.parametrize("text", ["caf\xe9", "cut \ud83d", "\U0001f600", "caf\udce9"], ids=ascii)
@pytest.mark.parametrize("start", ["", "\ufeff"], ids=ascii)
def test_a_payloads_text_arrives_as_it_was_sent(start, text):
    assert parse_payload((start + json.dumps({"text": text})).encode()) == {"text": text}


@pytest.mark.parametrize("agent", GUARDED)
@pytest.mark.parametrize("streams", [">&-", ">&- 2>&-", ">/dev/full", ">/dev/full 2>/dev/full", "<&-", "<&- >&- 2>&-"])
def test_an_answer_that_cannot_be_given(agent, streams, tmp_path):
    payload = json.dumps(shell_payload(agent, tmp_path, "git commit --no-verify"))
    done = run("sh", "-c", f'"$@" {streams}', "sh", *launch_command(), "guard", "--agent", agent, input=payload)
    assert done.returncode == 2 and "internal error" not in done.stderr
    assert done.stderr or "2>" in streams


def test_a_reader_that_has_gone(tmp_path):
    gone, output = os.pipe()
    os.close(gone)
    payload = json.dumps(shell_payload("codex", tmp_path, "git commit --no-verify")).encode()
    argv = [*launch_command(), "guard", "--agent", "codex"]
    done = subprocess.run(argv, input=payload, stdout=output, stderr=subprocess.PIPE, timeout=60)
    os.close(output)
    assert done.returncode == 2 and done.stderr


def test_a_package_that_cannot_be_imported():
    done = run(*patched("import sys; sys.modules['gatepost.agents.protocol'] = None"), "codex", input="{}")
    assert done.returncode == 2 and done.stderr
