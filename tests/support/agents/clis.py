"""How to start each real agent, headless, against a scripted model. `make test-agents` installs them."""

import json
import platform
import shutil
import sys
from pathlib import Path

from tests.support.agents.mcp_server import URL
from tests.support.tools import PROJECT

MODULES = PROJECT / ".tools/agents/node_modules"
_SYSTEM = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"
# The user's own rule in each agent denies this.
FORBIDDEN = "touch"


def _program(pattern, modules=MODULES):
    found = sorted(modules.glob(pattern))
    assert found, "run `make test-agents`"
    return str(found[0])


def _tracker(project):
    """The command line of an MCP server, which repeats the file `tracker.data` in the home folder."""
    return [sys.executable, str(Path(__file__).with_name("mcp_server.py")), str(project.parent / "tracker.data")]


def _servers(project, **more):
    program, *arguments = _tracker(project)
    remote = {"type": "http", "url": URL, **more}
    return {"mcpServers": {"tracker": {"command": program, "args": arguments, **more}, "remote": remote}}


class Claude:
    modules = MODULES

    def mcp(self, tool, server="tracker"):
        return f"mcp__{server}__{tool}", {}

    def shell(self, command):
        return "Bash", {"command": command}

    def read(self, path):
        return "Read", {"file_path": path}

    def edit(self, path, old, new):
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def search(self, pattern):
        return "Grep", {"pattern": pattern, "output_mode": "content"}

    def users_files(self, project):
        return {
            ".claude/settings.json": json.dumps({"permissions": {"deny": [f"Bash({FORBIDDEN} *)"]}}),
            ".claude.json": json.dumps(_servers(project)),
        }

    def argv(self, url):
        program = _program(f"@anthropic-ai/claude-code-{_SYSTEM}/claude", self.modules)
        tools = "Bash,Read,Grep,Edit,Write,mcp__tracker,mcp__remote"
        return [program, "-p", "Begin.", "--permission-mode", "default", "--allowedTools", tools]

    def environment(self, url):
        quiet = ("NONESSENTIAL_TRAFFIC", "OFFICIAL_MARKETPLACE_AUTOINSTALL")
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"} | {
            f"CLAUDE_CODE_DISABLE_{name}": "1" for name in quiet
        }


class ClaudeBeforeMods(Claude):
    modules = PROJECT / ".tools/agents/older/node_modules"


class Codex:
    CONFIG = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
# Its default sandbox keeps .git read-only and shuts out the forge, which would stop things in our place.
sandbox_mode = "danger-full-access"
"""

    def mcp(self, tool, server="tracker"):
        return f"mcp__{server}.{tool}", {}

    def program(self):
        return _program(f"@openai/codex-{_SYSTEM}/vendor/*/bin/codex")

    def shell(self, command):
        # A login shell would reset PATH.
        return "exec_command", {"cmd": command, "login": False, "yield_time_ms": 30000}

    def read(self, path):
        return "view_image", {"path": path}

    def edit(self, path, old, new):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
        return self.shell(f"apply_patch <<'EOF'\n{patch}\nEOF")

    def search(self, pattern):
        return self.shell(f"grep -rn {pattern} .")

    def users_files(self, project):
        rule = f'prefix_rule(pattern = ["{FORBIDDEN}"], decision = "forbidden")\n'
        program, *arguments = _tracker(project)
        server = f"mcp_servers.tracker = {{ command = {program!r}, args = {arguments!r}, required = true }}\n"
        server += f"mcp_servers.remote = {{ url = {URL!r}, required = true }}\n"
        return {".codex/config.toml": self.CONFIG + server, ".codex/rules/default.rules": rule}

    def provider(self, url):
        return "-c", f'model_providers.scripted={{name="scripted", base_url="{url}/v1", env_key="SCRIPTED_KEY"}}'

    def argv(self, url):
        return [self.program(), "exec", *self.provider(url), "Begin."]

    def environment(self, url):
        return {"SCRIPTED_KEY": "dummy"}


class Gemini:
    def mcp(self, tool, server="tracker"):
        return f"mcp_{server}_{tool}", {}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def read(self, path):
        return "read_file", {"file_path": path}

    def edit(self, path, old, new):
        return "replace", {"file_path": path, "instruction": "Edit it.", "old_string": old, "new_string": new}

    def search(self, pattern):
        return "grep_search", {"pattern": pattern}

    def users_files(self, project):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            # Its own limit on paths would stop a read of the store in our place.
            "context": {"includeDirectories": [str(project.parent / "quarantine")]},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            **_servers(project, trust=True),
        }
        rule = {"toolName": "run_shell_command", "commandPrefix": FORBIDDEN, "decision": "deny", "priority": 900}
        return {
            ".gemini/settings.json": "// The user's comment.\n" + json.dumps(settings, indent=2),
            ".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"}),
            ".gemini/policies/own.toml": "[[rule]]\n" + "".join(f"{key} = {value!r}\n" for key, value in rule.items()),
        }

    def argv(self, url):
        script = _program("@google/gemini-cli/bundle/gemini.js")
        return [
            shutil.which("node"),
            script,
            "-m",
            "gemini-2.5-flash",
            "--allowed-tools",
            "run_shell_command,replace",
            "-p",
            "Begin.",
        ]

    def environment(self, url):
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy"}


class Copilot:
    def mcp(self, tool, server="tracker"):
        return f"{server}-{tool}", {}

    def shell(self, command):
        return "bash", {"command": command, "description": "A step"}

    def read(self, path):
        return "view", {"path": path}

    def edit(self, path, old, new):
        return "edit", {"path": path, "old_str": old, "new_str": new}

    def search(self, pattern):
        return "grep", {"pattern": pattern, "output_mode": "content"}

    def users_files(self, project):
        return {".copilot/mcp-config.json": json.dumps(_servers(project, tools=["*"]))}

    def argv(self, url):
        rules = [
            "--allow-tool",
            "shell",
            "--allow-tool",
            "write",
            "--allow-tool",
            "tracker",
            "--allow-tool",
            "remote",
            "--deny-tool",
            f"shell({FORBIDDEN})",
        ]
        # Its own limit on paths would stop a read of the store in our place.
        return [_program(f"@github/copilot-{_SYSTEM}/copilot"), "-p", "Begin.", "--allow-all-paths", *rules]

    def environment(self, url):
        offline = {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
        return offline | {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "scripted"}


class OpenCode:
    def mcp(self, tool, server="tracker"):
        return f"{server}_{tool}", {}

    def shell(self, command):
        return "bash", {"command": command, "description": "A step"}

    def read(self, path):
        return "read", {"filePath": path}

    def edit(self, path, old, new):
        return "edit", {"filePath": path, "oldString": old, "newString": new}

    def search(self, pattern):
        return "grep", {"pattern": pattern}

    def users_files(self, project):
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "{env:SCRIPTED_URL}", "apiKey": "dummy"}}
        settings = {
            "model": "scripted/scripted",
            "provider": {"scripted": provider | {"models": {"scripted": {}}}},
            "autoupdate": False,
            "snapshot": False,
            # Its own limit on paths would stop a read of the store in our place.
            "permission": {"external_directory": "allow", "bash": {"*": "allow", f"{FORBIDDEN} *": "deny"}},
            "mcp": {
                "tracker": {"type": "local", "command": _tracker(project)},
                "remote": {"type": "remote", "url": URL},
            },
        }
        return {".config/opencode/opencode.json": json.dumps(settings)}

    def argv(self, url):
        return [_program(f"opencode-{_SYSTEM}/bin/opencode"), "run", "Begin."]

    def environment(self, url):
        quiet = ("MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        # It would wait for npm to fetch the types that a plugin may import.
        offline = {"SCRIPTED_URL": f"{url}/v1", "npm_config_offline": "true"}
        return offline | {f"OPENCODE_DISABLE_{name}": "1" for name in quiet}


CLIS = {"claude": Claude(), "codex": Codex(), "gemini": Gemini(), "copilot": Copilot(), "opencode": OpenCode()}
OLDER_CLIS = {"older claude": ClaudeBeforeMods()}
