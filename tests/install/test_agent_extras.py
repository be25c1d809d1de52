import json
import tomllib

import pytest

from tests.support.guard import shell
from tests.support.repo import run

CONFIG = "# Mine.\r\n[mcp_servers.a]\r\ncommand = 'cat' # same\r\n[mcp_servers.b]\r\ncommand = \"cat\"\r\n"
FAILURE = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"text": "no"}], "isError": True}})


@pytest.mark.parametrize("variables", ["OWN=1", "OWN=1\r\n"])
def test_codexs_files_come_back_as_they_were(variables, repo, home):
    files = {home / ".codex/config.toml": CONFIG, home / ".codex/.env": variables}
    (home / ".codex").mkdir()
    for path, text in files.items():
        path.write_bytes(text.encode())
    repo.gatepost("install", "--agent", "codex", check=True)
    assert "already guarded" in repo.gatepost("install", "--agent", "codex").stdout
    assert "ok    codex fence" in repo.gatepost("doctor").stdout
    for server in tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"].values():
        assert "<<<STDOUT:" in run(server["command"], "-", input=FAILURE + "\n").stdout
    repo.gatepost("uninstall", check=True)
    assert {path: path.read_bytes().decode() for path in files} == files


def test_doctor_names_a_server_that_was_added_and_a_plugin_that_is_gone(repo, home):
    repo.gatepost("install", "--agent", "copilot", "--agent", "opencode", check=True)
    (home / ".copilot/mcp-config.json").write_text('{"mcpServers": {"tracker": {"command": "cat"}}}')
    (home / ".config/opencode/plugins/gatepost.js").unlink()
    report = repo.gatepost("doctor").stdout
    assert "not in front of tracker" in report and "FAIL  opencode guard" in report


def test_claudes_mod_is_added_to_an_earlier_installation_and_leaves_nothing(repo, home):
    repo.gatepost("install", "--agent", "claude", check=True)
    assert "claude mod" not in repo.gatepost("doctor").stdout
    (home / ".claude/skills/gatepost/hooks/gatepost.js").unlink()
    report = repo.gatepost("doctor").stdout
    assert "claude mod" in report and "ok    claude guard" in report
    assert "+ ~/.claude/skills/gatepost/hooks/gatepost.js" in repo.gatepost("install", "--agent", "claude").stdout
    # As a manager of dotfiles leaves it.
    manifest = home / ".claude/skills/gatepost/.claude-plugin/plugin.json"
    manifest.symlink_to(manifest.rename(home / "plugin.json"))
    repo.gatepost("uninstall", check=True)
    assert not (home / ".claude").exists()


def test_doctor_names_the_servers_that_install_cannot_relay(repo, home):
    own = {"command": "gatepost", "args": ["fence", "--mcp", "--", "cat"]}
    servers = {"web": {"url": "https://mcp.example.com"}, "local": {"command": "cat"}, "own": own}
    (home / ".copilot").mkdir()
    (home / ".copilot/mcp-config.json").write_text(json.dumps({"mcpServers": servers}))
    repo.write({".mcp.json": json.dumps({"mcpServers": {"teams": {"command": "cat"}, "careful": own}})})
    repo.write({".codex/config.toml": "[mcp_servers.a]\ncommand = 'cat'\n[mcp_servers.off]\nenabled = false\n"})
    changes = repo.gatepost("install", "--agent", "copilot", "--agent", "codex", check=True).stdout
    assert "server local in" in changes and "server own in" not in changes
    report = repo.gatepost("doctor").stdout
    assert "failed calls of web, teams are neither" in report and "failed calls of a are neither" in report
    assert "not in front of" not in report


def test_the_wrapper_of_copilots_commands_is_not_left_behind(repo, home):
    repo.gatepost("install", "--agent", "copilot", check=True)
    repo.gatepost("fence", "--auto", "-c", "true", check=True)
    repo.gatepost("uninstall", check=True)
    assert not list(home.rglob("fence-*"))


def test_only_a_person_switches_the_mod_off_and_doctor_says_so(repo, home):
    repo.gatepost("install", "--agent", "claude", check=True)
    for words in ("gatepost@skills-dir", "--scope user gatepost", "--all"):
        assert shell("claude", repo.path, f"claude plugin disable {words}").denies("shell.bypass")
    assert shell("claude", repo.path, "claude plugin disable linter").is_silent
    path = home / ".claude/settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"enabledPlugins": {"gatepost@skills-dir": False}}))
    assert "claude plugin enable gatepost@skills-dir" in repo.gatepost("doctor").stdout
