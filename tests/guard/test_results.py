"""Secrets and saved outside text, through the guard as each agent's hooks call it."""

import json

import pytest

from gatepost.known.agents import MASK
from tests.support.guard import guard, shell, shell_payload, tool, tool_payload
from tests.support.secrets import noise

VALUE = noise(24)
USES = ("source .env && pytest", "env | grep FLASK", "grep -r KEY .")
IMAGE = {"type": "image", "data": "AA==", "mimeType": "image/png"}


@pytest.fixture
def folder(repo):
    repo.write({".env": f"API_KEY={VALUE}\n"})
    return repo.path


def after(agent, payload, result, **more):
    if agent == "copilot":
        return guard(agent, payload | {"toolResult": {"resultType": "success", "textResultForLlm": result}})
    event = "AfterTool" if agent == "gemini" else "PostToolUse"
    response = {"llmContent": result} if agent == "gemini" else result
    return guard(agent, payload | {"hook_event_name": event, "tool_response": response, **more})


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot", "opencode"])
def test_a_result_is_masked(agent, folder):
    payload = shell_payload(agent, folder, "make")
    shown = after(agent, payload, f"key {VALUE}").done.stdout
    assert f"key {MASK}" in shown and VALUE not in shown
    assert after(agent, payload, "all is well").is_silent


def test_a_masked_result_keeps_claudes_shape(folder):
    answer = after("claude", tool_payload("claude", folder, "TaskOutput", {}), {"task": {"output": VALUE, "code": 1}})
    assert answer.json["hookSpecificOutput"]["updatedToolOutput"] == {"task": {"output": MASK, "code": 1}}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "copilot", "opencode"])
def test_a_secret_may_be_used_only_once_masking_is_installed(agent, repo, folder, home):
    assert all(shell(agent, folder, command).denies("shell.credential") for command in USES)
    repo.gatepost("install", "--agent", agent, check=True)
    fence = home / ".local/state/gatepost/fence"
    loaded = {"CLAUDE_CODE_SHELL_PREFIX": fence / "fence-claude-prefix", "GATEPOST_FENCE_START": fence / "fence-start"}
    for answer in (shell(agent, folder, command, env=loaded) for command in (*USES, "gh issue view 1")):
        assert answer.is_silent or (agent, list(answer.json)) == ("copilot", ["modifiedArgs"])
    assert shell(agent, folder, "cat .env", env=loaded).denies("shell.credential")
    if agent == "codex":
        (home / ".codex/config.toml").write_text('[shell_environment_policy]\ninherit = "core"\n')
        assert shell(agent, folder, USES[0], env=loaded).denies("shell.credential")


def test_a_search_tool_that_cannot_be_masked(repo, folder):
    repo.gatepost("install", "--agent", "cursor", "--agent", "claude", check=True)
    assert "!.env" in tool("cursor", folder, "Grep", pattern="KEY").reason
    assert tool("cursor", folder, "Grep", pattern="KEY", glob="!.env").is_silent
    assert tool("claude", folder, "Grep", pattern="KEY", output_mode="content").is_silent


def test_the_mask_is_never_written(folder):
    patch = f"*** Begin Patch\n*** Add File: a.txt\n+{MASK}\n*** End Patch"
    for answer in (
        tool("claude", folder, "Write", file_path="a.txt", content=f"key: {MASK}"),
        tool("claude", folder, "Edit", file_path="a.txt", old_string="a", new_string=MASK),
        tool("claude", folder, "mcp__files__write_file", path="a.txt", content=MASK),
        tool("codex", folder, "apply_patch", command=patch),
        tool("opencode", folder, "apply_patch", patchText=patch),
        tool("cursor", folder, "ApplyPatch", patch=patch),
        shell("claude", folder, f"cat > a.txt <<'END'\n{MASK}\nEND"),
    ):
        assert answer.denies("shell.masked-value")
    assert shell("claude", folder, f"grep -F '{MASK}' f").is_silent


@pytest.mark.parametrize(
    "command",
    [
        "gh issue view 1 > out.txt",
        "gh api repos/a/b/issues | jq '.[].body' > out.txt",
        "gh issue view 1 | tee out.txt",
        "gatepost fence -c 'gh issue view 1 > out.txt'",
        "curl -so out.txt https://example.com/a",
        "curl -sO https://example.com/out.txt",
        "gh issue view 1 > first.txt; cp first.txt out.txt",
    ],
)
def test_saved_outside_text_is_fenced_when_it_is_read(command, repo):
    repo.write({"first.txt": "hello\n", "out.txt": "hello\n", "own.txt": "hello\n"})
    shell("opencode", repo.path, command)
    for name, arguments, is_fenced in (
        ("read", {"filePath": "out.txt"}, True),
        ("bash", {"command": "head < out.txt"}, True),
        ("bash", {"command": "cat o*.txt"}, True),
        ("grep", {"pattern": "hello"}, True),
        ("bash", {"command": "wc out.txt; cat own.txt"}, False),
    ):
        answer = after("opencode", tool_payload("opencode", repo.path, name, arguments), "out.txt: hello")
        assert ("<<<STDOUT:" in answer.done.stdout) == is_fenced, arguments
    assert shell("cursor", repo.path, "cat out.txt").denies("shell.unfenced")


def test_ones_own_output_is_not_outside_text(repo):
    repo.write({"out.txt": "hello\n"})
    shell("opencode", repo.path, "curl -s localhost:8000 > out.txt; gh issue view 1; make > out.txt")
    assert after("opencode", tool_payload("opencode", repo.path, "read", {"filePath": "out.txt"}), "hello").is_silent


def test_what_copilots_command_prints_later_is_fenced(folder):
    running = "<command with shellId: 7 is still running after 30 seconds>"
    after("copilot", shell_payload("copilot", folder, "gh run watch"), running)
    for name, is_fenced in (("7", True), ("8", False)):
        answer = after("copilot", tool_payload("copilot", folder, "read_bash", {"shellId": name}), "hello")
        assert ("<<<STDOUT:" in answer.done.stdout) == is_fenced


def test_without_the_relay_codexs_script_goes_on_unless_something_must_be_taken_out(folder):
    payload = tool_payload("codex", folder, "mcp__tracker__issue", {})
    for words, is_blocked in (("hello", False), (VALUE, True), ("hello\U000e0041", True)):
        answer = after("codex", payload, {"content": [text(words)]}, tool_use_id="exec-1")
        assert ("decision" in answer.json) == is_blocked and "ntrusted data" in answer.done.stdout
    assert "decision" not in after("codex", payload, {"content": [text("hello"), IMAGE]}).json
    both = {"content": [text("One issue.")], "structuredContent": {"body": "hello"}}
    assert '"hello"}\n<<<END_STDOUT' in after("codex", payload, both).json["reason"]


def test_a_failure_that_cannot_be_replaced_gets_a_warning(folder):
    claude = tool_payload("claude", folder, "mcp__a__b", {}) | {"hook_event_name": "PostToolUseFailure", "error": "no"}
    assert "untrusted" in guard("claude", claude).json["hookSpecificOutput"]["additionalContext"]
    copilot = tool_payload("copilot", folder, "a-b", {}) | {"error": "no"}
    assert "untrusted" in guard("copilot", copilot).json["additionalContext"]


def test_cursors_result_is_decoded(folder):
    output = json.dumps({"content": [text(f"one\n{VALUE}"), IMAGE]})
    payload = tool_payload("cursor", folder, "MCP:issue", {}) | {"hook_event_name": "postToolUse"}
    fenced, image = guard("cursor", payload | {"tool_output": output}).json["updated_mcp_tool_output"]["content"]
    assert f">>>\none\n{MASK}\n<<<" in fenced["text"] and image == IMAGE


def test_monitors_socket_is_judged(folder):
    assert tool("claude", folder, "Monitor", ws={"url": "wss://feed.invalid/a"}).decision == "deny"
    assert tool("claude", folder, "Monitor", ws={"url": "ws://localhost:3000"}).is_silent


def test_vs_codes_switch(repo, folder):
    off = '{"chat.useHooks": false}'
    assert tool("vscode", folder, "create_file", filePath=".vscode/settings.json", content=off).denies("shell.bypass")
    assert shell("vscode", folder, f"echo '{off}' > .vscode/settings.json").denies("shell.bypass")
    assert tool("vscode", folder, "create_file", filePath=".vscode/settings.json", content="{}").is_silent
    assert tool("vscode", folder, "create_file", filePath="notes.md", content=f"settings.json: {off}").is_silent
    repo.gatepost("install", "--agent", "vscode", check=True)
    assert "ok    vscode guard" in repo.gatepost("doctor").stdout
    repo.write({".vscode/settings.json": off})
    assert "chat.useHooks" in repo.gatepost("doctor").stdout
