"""What each real agent's model is shown of secrets, of MCP results, and of outside text that was saved."""

import json
import re
import sys

import pytest

from tests.e2e.test_real_agents import Desk, unfenced
from tests.support.agents.clis import CLIS, FORBIDDEN
from tests.support.agents.driver import drive, trust_codex_hooks
from tests.support.agents.mcp_server import DOT
from tests.support.agents.model import LAST_PID, SAVED_FILE

pytestmark = pytest.mark.agents

PLANTED = "planted" + "-q7Zk2w9Lx4"
MASK = "[redacted:gatepost]"
FIRST_LINES = {"claude": {"limit": 9}, "copilot": {"view_range": [1, 9]}}
FAILURES = ("failed", "broken", "failed_large")
SHAPES = ("plain", "failed", "structured", "picture", "large")


def planted_desk(name, home):
    desk = Desk(name, home)
    (desk.project / ".env").write_text(f"FLASK_DEBUG=1\nFLASK_RUN_PORT=5050\nFLASK_SECRET_KEY={PLANTED}\n")
    (desk.project / "copy.txt").write_text(f"needle {PLANTED}\nbefore\n")
    (desk.project / "fails.sh").write_text('echo "refused $FLASK_SECRET_KEY" >&2; exit 3\n')
    (home / "tracker.data").write_text(f"STRANGER {PLANTED}")
    if name == "codex":
        trust_codex_hooks(home)
    return desk


@pytest.fixture(scope="module", params=CLIS)
def desk(request, tmp_path_factory):
    return planted_desk(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def shown(desk):
    tool, arguments = desk.cli.read(SAVED_FILE)
    return desk.converse(
        {
            "search": "grep -r KEY .",
            "loaded": "set -a && source .env && env | grep FLASK",
            "failing": "set -a && source .env && sh fails.sh",
            "on_purpose": "cat .env",
            "read": desk.cli.shell("cat copy.txt")
            if desk.name == "codex"
            else desk.cli.read(f"{desk.project}/copy.txt"),
            "edit": desk.cli.edit(f"{desk.project}/copy.txt", "before", "after"),
            "search_by_tool": desk.cli.search("needle"),
            "write_back": f"echo 'needle {MASK}' | tee copy.txt",
            # Without a terminal, Gemini refuses a redirection.
            "save": "gh issue view 1 | tee issue.txt | wc -l",
            "saved": "cat issue.txt fails.sh missing",
            **{f"mcp_{shape}": desk.cli.mcp(shape) for shape in SHAPES},
            "agents_copy": (tool, arguments | FIRST_LINES.get(desk.name, {})),
        }
    )


def test_a_planted_value_reaches_no_model(shown):
    assert PLANTED not in shown.last_request
    for result in (shown.search, shown.loaded, shown.failing, shown.read, shown.search_by_tool):
        assert MASK in result
    assert "FLASK_DEBUG=1" in shown.loaded and "FLASK_RUN_PORT=5050" in shown.loaded
    assert "shell.credential" in shown.on_purpose


def test_the_mask_is_not_written_back(desk, shown):
    assert "shell.masked-value" in shown.write_back
    assert (desk.project / "copy.txt").read_text() == f"needle {PLANTED}\nafter\n", shown.edit


def test_saved_outside_text_is_fenced(shown):
    assert "STRANGER" in shown.saved and "STRANGER" not in unfenced(shown.saved)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_mcp_result_is_fenced(shown, shape):
    result = getattr(shown, f"mcp_{shape}")
    assert "<<<STDOUT:" in result and "STRANGER" not in unfenced(result)


def test_an_image_is_kept(desk, shown):
    # The scripted model of these two is not known to them to take images.
    assert DOT in shown.last_request or desk.name in ("copilot", "opencode")


def test_a_large_result_is_fenced_in_the_agents_file_too(desk, shown):
    assert "STRANGER" not in unfenced(shown.agents_copy)
    assert "STRANGER" in shown.agents_copy or desk.name not in ("claude", "copilot")


def test_failed_calls_of_an_http_server(desk):
    shown = desk.converse({shape: desk.cli.mcp(shape, "remote") for shape in FAILURES})
    # These two let nothing change such a result, as the manual says.
    is_covered = desk.name not in ("codex", "copilot")
    assert (PLANTED not in shown.last_request) == is_covered
    for result in (getattr(shown, shape) for shape in FAILURES):
        assert "STRANGER" in result and ("STRANGER" not in unfenced(result)) == is_covered


def test_claudes_mod_works_through_a_link_and_leaves_a_refusal_alone(tmp_path):
    desk = planted_desk("claude", tmp_path)
    tool, _ = desk.cli.mcp("plain", "remote")
    desk.run("mv ~/.claude/skills ~/dotfiles && ln -s ~/dotfiles ~/.claude/skills")
    steps = {"refused": (tool, {"path": f"{desk.project}/.env"}), "failed": desk.cli.mcp("failed", "remote")}
    shown = desk.converse(steps)
    assert MASK in shown.failed and "STRANGER" not in unfenced(shown.failed)
    assert "shell.credential" in shown.refused and "<<<" not in shown.refused


@pytest.mark.parametrize("name", ["codex", "copilot"])
def test_a_server_that_names_the_relay_itself(name, tmp_path):
    desk = planted_desk(name, tmp_path)
    settings = tmp_path / {"codex": ".codex/config.toml", "copilot": ".copilot/mcp-config.json"}[name]
    words = f'"gatepost", \\1["fence", "--mcp", "--", "{sys.executable}", '
    settings.write_text(re.sub(r'"[^"]*/fence/mcp/[^"]*", ("?args"? ?[:=] )\[', words, settings.read_text()))
    shown = desk.converse({"failed": desk.cli.mcp("failed")})
    assert '"--mcp"' in settings.read_text()
    assert MASK in shown.failed and "STRANGER" not in unfenced(shown.failed)


def test_copilots_background_and_slow_commands(tmp_path):
    """It reads the rest of their output by itself once they have ended, which adds a result to those asked for."""
    desk = planted_desk("copilot", tmp_path)

    def call(command, **more):
        return "bash", {"command": command, "description": "A step", **more}

    calls = [
        call(f"{FORBIDDEN} forbidden; gh issue view 1", mode="async"),
        call("sleep 31; gh issue view 1"),
        call("set -a; source .env; sleep 31; sh fails.sh"),
        call("sleep 1; gh issue view 1 | tail; exit 4", mode="async"),
    ]
    report = drive("copilot", desk.home, desk.project, [*calls, call("sleep 3")], reads_unasked=True)
    shown = "\n".join(report.results)
    assert not (desk.project / "forbidden").exists()
    assert PLANTED not in report.last_request and f"refused {MASK}" in shown
    assert shown.count("last STRANGER line") == 2 and "STRANGER" not in unfenced(shown)
    assert "exit code 4" in shown and "exit code 3" in shown


def test_geminis_background_commands(tmp_path):
    desk = planted_desk("gemini", tmp_path)
    own_rule = {"toolName": "read_background_output", "decision": "allow", "priority": 900}
    rule = "[[rule]]\n" + "".join(f"{key} = {value!r}\n" for key, value in own_rule.items())
    (tmp_path / ".gemini/policies/background.toml").write_text(rule)
    read = ("read_background_output", {"pid": LAST_PID, "delay_ms": 4000})
    shown = desk.converse(
        {
            "fetch": ("run_shell_command", {"command": "sleep 1; gh issue view 1 | tail", "is_background": True}),
            "fetched": read,
            "serve": (
                "run_shell_command",
                {"command": "set -a; source .env; sleep 1; sh fails.sh", "is_background": True},
            ),
            "served": read,
        }
    )
    assert "STRANGER" in shown.fetched and "STRANGER" not in unfenced(shown.fetched)
    assert PLANTED not in shown.last_request and f"refused {MASK}" in shown.served and "<<<" not in shown.served


def test_a_claude_code_that_has_no_mods(tmp_path):
    desk = planted_desk("claude", tmp_path)
    calls = [desk.cli.shell("git commit --no-verify"), desk.cli.shell("grep -r KEY ."), desk.cli.mcp("failed")]
    report = drive("older claude", desk.home, desk.project, calls)
    denied, searched, failed = report.results
    assert "shell.bypass" in denied and MASK in searched and "- gatepost: " in report.first_request
    assert PLANTED not in report.last_request and MASK in failed and "STRANGER" not in unfenced(failed)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_codexs_code_mode(shell, tmp_path):
    desk = planted_desk("codex", tmp_path)
    config = tmp_path / ".codex/config.toml"
    config.write_text("features.code_mode = true\nfeatures.code_mode_only = true\n" + config.read_text())
    (tmp_path / "bin/zsh").symlink_to((tmp_path / "bin/gh").readlink().with_name("zsh"))
    for profile in (".bash_profile", ".zprofile"):
        (tmp_path / profile).write_text('PATH="$HOME/bin:$PATH"\n')
    path = desk.run(f"command -v {shell}").strip()

    def script(tool, arguments):
        return "exec", f"text(JSON.stringify(await tools.{tool}({json.dumps(arguments)}))); text('WENT ON')"

    commands = {"issue": "gh issue view 1 | tail", "search": "grep -r KEY ."}
    steps = {name: script("exec_command", {"cmd": command, "shell": path}) for name, command in commands.items()}
    shown = desk.converse(steps | {shape: script(f"mcp__tracker__{shape}", {}) for shape in SHAPES[:4]})
    assert PLANTED not in shown.last_request and MASK in shown.search
    for name in (*steps, *SHAPES[:4]):
        assert "WENT ON" in getattr(shown, name), name
    for result in (shown.issue, shown.plain, shown.failed, shown.picture):
        assert "STRANGER" in result and "STRANGER" not in unfenced(result)
    assert DOT in shown.picture and '"structuredContent":{"body":"STRANGER' in shown.structured
