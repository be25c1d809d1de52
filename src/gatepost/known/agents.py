"""Coding agents: the files that steer each, and how it is started, recognised and switched off.

Paths are in lower case, in the form that `parsers.path_patterns` reads. A folder ends in `/`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    Names = tuple[str, ...]

# Names our start-up file for bash and zsh, in the environment of an agent that has loaded it.
START_VARIABLE = "GATEPOST_FENCE_START"
# What an agent is shown in place of a secret.
MASK = "[redacted:gatepost]"


class Dialog:
    """When an agent is known to put a hook's question to a person. Each fact was seen in the real program."""

    def __init__(
        self,
        since: tuple[int, ...],
        *,
        release_variable: str = "",
        modes: Names = ("",),
        modes_in_any_release: Names = (),
        attended: Mapping[str, str] | None = None,
        headless_flags: Names = (),
        markers_in_hooks: Names = (),
        process_variable: str = "",
        runs_rewritten_command: bool = False,
    ) -> None:
        # The first release that was seen to ask, and what tells a hook the release. Without one, its npm package does.
        self.since = since
        self.release_variable = release_variable
        # Permission modes as its payload names them. The empty one is for a payload that names none.
        self.modes = modes
        self.modes_in_any_release = modes_in_any_release
        # Variables of a hook which, with any other value, say that no person is at its own terminal interface.
        self.attended = attended or {}
        # For an agent that has none: it must stand at a terminal, and have been started without these.
        self.headless_flags = headless_flags
        # The shell markers that its hooks get too, and the variable that gives them its process id.
        self.markers_in_hooks = markers_in_hooks
        self.process_variable = process_variable
        # A yes runs the command that came with the question, which can then carry a proof of that yes.
        self.runs_rewritten_command = runs_rewritten_command

    def may_be_attended(self, environment: Mapping[str, str]) -> bool:
        return all(environment.get(name, value) == value for name, value in self.attended.items())


class Agent:
    def __init__(
        self,
        name: str,
        title: str,
        *,
        folders: Names = (),
        settings: Names = (),
        ignore_lists: Names = (),
        instructions: Names = (),
        programs: Names = (),
        unattended_flags: Names = (),
        markers: Names = (),
        credentials: Names = (),
        home_credentials: Names = (),
        steering_variables: Names = (),
        variable_prefixes: Names = (),
        home: str = "",
        home_variable: str = "",
        hook_settings: Names = (),
        project_hook_settings: Names = (),
        plugin_files: Names = (),
        managed_folders: Names = (),
        off_flags: Names = (),
        off_commands: Names = (),
        off_variables: Names = (),
        off_settings: Names = (),
        loads_hooks_of: Names = (),
        dialog: Dialog | None = None,
    ) -> None:
        self.name = name
        self.title = title
        # In these, code is a script, JSON, YAML and TOML are settings, and the rest is instructions.
        self.folders = folders
        # Its files outside those folders.
        self.settings = settings
        self.ignore_lists = ignore_lists
        self.instructions = instructions
        # The commands that start it, and the flags with which it runs whatever its prompt asks for.
        self.programs = programs
        self.unattended_flags = unattended_flags
        # Variables that it sets in its shell, and that no person's terminal has.
        self.markers = markers
        # As they end a path. The second kind are credentials in a home folder, and settings in a project.
        self.credentials = credentials
        self.home_credentials = home_credentials
        # Variables that give it other settings or instructions, and how its and its maker's variables start.
        self.steering_variables = steering_variables
        if home_variable and not home_variable.startswith("XDG_"):
            self.steering_variables += (home_variable.partition("/")[0],)
        self.variable_prefixes = variable_prefixes
        # Its folder under the user's home. An agent that has one here is guarded, by `agents/NAME.py`.
        self.home = home
        # The variable that moves that folder, with any path below the variable's value.
        self.home_variable = home_variable
        # What decides whether it runs hooks: in that folder, elsewhere in a project, and for the whole machine.
        self.hook_settings = hook_settings
        self.project_hook_settings = project_hook_settings
        self.managed_folders = managed_folders
        # Anywhere in its folder these make a plugin, whose hooks run unasked and may overrule the guard.
        self.plugin_files = plugin_files
        # What starts it without hooks, or switches them off. Commands are words after the program, with `*`.
        self.off_flags = off_flags
        self.off_commands = off_commands
        self.off_variables = off_variables
        # Keys that do the same, in settings that are otherwise everyday work.
        self.off_settings = off_settings
        # It runs these agents' hooks with a payload of its own, which `agents/NAME.py` reads.
        self.loads_hooks_of = loads_hooks_of
        # Without one it is never asked: Codex runs such a call, and Cursor is reported to under Auto-review.
        self.dialog = dialog


AGENTS = (
    Agent(
        "claude",
        "Claude Code",
        folders=(".claude/", ".claude-plugin/"),
        settings=(".claude.json", "claude_desktop_config.json", "hooks/hooks.json", ".lsp.json"),
        ignore_lists=(".claudeignore",),
        instructions=("claude.md", "claude.local.md"),
        programs=("claude", "claude-code"),
        unattended_flags=("--dangerously-skip-permissions",),
        # CLAUDECODE is no marker: editor extensions set it in a person's terminal too.
        markers=("CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID"),
        credentials=(".claude/.credentials.json",),
        home_credentials=(".claude.json",),
        variable_prefixes=("ANTHROPIC_", "CLAUDE_"),
        home=".claude",
        home_variable="CLAUDE_CONFIG_DIR",
        hook_settings=("settings.json", "settings.local.json"),
        plugin_files=(".claude-plugin", "hooks/hooks.json"),
        managed_folders=("/etc/claude-code/", "/library/application support/claudecode/"),
        off_flags=("--bare", "--safe-mode", "--settings", "--setting-sources"),
        off_commands=(
            "config set *disableAllHooks",
            "plugin|plugins disable gatepost*",
            "plugin|plugins disable --all|-a",
        ),
        off_variables=("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"),
        dialog=Dialog(
            (2, 1, 358),
            release_variable="AI_AGENT",
            # Earlier releases are reported to answer for the user in these.
            modes=("auto", "bypassPermissions"),
            modes_in_any_release=("", "default", "acceptEdits", "plan"),
            attended={"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"},
            markers_in_hooks=("AI_AGENT", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID"),
            process_variable="CLAUDE_PID",
            runs_rewritten_command=True,
        ),
    ),
    Agent(
        "codex",
        "Codex",
        folders=(".codex/", ".codex-plugin/"),
        instructions=("agents.override.md",),
        programs=("codex",),
        unattended_flags=("--dangerously-bypass-approvals", "danger-full-access", "--yolo"),
        markers=("CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_SESSION_ID", "CODEX_THREAD_ID"),
        credentials=(".codex/auth.json",),
        variable_prefixes=("OPENAI_", "CODEX_"),
        home=".codex",
        home_variable="CODEX_HOME",
        hook_settings=("hooks.json", "config.toml", ".env"),
        managed_folders=("/etc/codex/",),
        off_commands=("features disable *hooks",),
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        folders=(".gemini/",),
        settings=("gemini-extension.json",),
        ignore_lists=(".geminiignore", ".aiexclude"),
        instructions=("gemini.md",),
        programs=("gemini", "gemini-cli"),
        unattended_flags=("--yolo",),
        markers=("GEMINI_CLI", "GEMINI_CLI_IN_SHELL"),
        credentials=(".gemini/oauth_creds.json",),
        steering_variables=("GEMINI_SYSTEM_MD",),
        variable_prefixes=("GEMINI_", "GOOGLE_GEMINI_", "GOOGLE_VERTEX_"),
        home=".gemini",
        home_variable="GEMINI_CLI_HOME/.gemini",
        hook_settings=("settings.json", "trustedfolders.json"),
        managed_folders=("/etc/gemini-cli/", "/library/application support/geminicli/"),
        off_commands=("hooks disable*",),
        dialog=Dialog((0, 72, 0), headless_flags=("-p", "--prompt"), runs_rewritten_command=True),
    ),
    Agent(
        "copilot",
        "Copilot CLI",
        folders=(".copilot/", ".github/copilot/", ".github/hooks/"),
        settings=("mcp-config.json",),
        instructions=("copilot-instructions.md", ".github/skills/", ".github/agents/", ".github/instructions/"),
        programs=("copilot",),
        unattended_flags=("--allow-all-tools", "--yolo"),
        markers=("COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"),
        variable_prefixes=("COPILOT_",),
        home=".copilot",
        home_variable="COPILOT_HOME",
        hook_settings=("hooks", "config.json", "settings.json"),
        project_hook_settings=(".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json"),
        dialog=Dialog(
            (1, 0, 102),
            release_variable="COPILOT_CLI_BINARY_VERSION",
            headless_flags=("-p", "--prompt", "--autopilot", "--no-ask-user"),
            markers_in_hooks=("COPILOT_CLI",),
        ),
    ),
    Agent(
        "cursor",
        "Cursor",
        folders=(".cursor/", ".cursor-plugin/"),
        ignore_lists=(".cursorignore",),
        instructions=(".cursorrules", "bugbot.md"),
        programs=("cursor-agent",),
        markers=("CURSOR_AGENT",),
        home=".cursor",
        hook_settings=("hooks.json",),
        managed_folders=("/etc/cursor/", "/library/application support/cursor/hooks.json"),
    ),
    Agent(
        "vscode",
        "VS Code's agent",
        instructions=(
            *(".github/prompts/", ".github/chatmodes/"),
            *("*.instructions.md", "*.prompt.md", "*.chatmode.md", "*.agent.md"),
        ),
        markers=("COPILOT_AGENT",),
        home=".copilot",
        hook_settings=("hooks",),
        off_settings=("chat.useHooks", "chat.hookFilesLocations"),
        loads_hooks_of=("claude", "copilot"),
    ),
    Agent(
        "shared",
        "Conventions that several agents follow",
        folders=(".agents/", ".agent/", ".rulesync/"),
        settings=(".mcp.json", "mcp.json"),
        instructions=("agents.md", "agent.md", "skill.md", "skills-lock.json"),
        markers=("AI_AGENT",),
    ),
    Agent("aider", "Aider", settings=(".aider.conf.yml",), ignore_lists=(".aiderignore",), programs=("aider",)),
    Agent("amazonq", "Amazon Q", folders=(".amazonq/",), programs=("q",), unattended_flags=("--trust-all-tools",)),
    Agent("amp", "Amp", folders=(".amp/",), programs=("amp",), unattended_flags=("--dangerously-allow-all",)),
    Agent("antigravity", "Antigravity", folders=(".antigravity/",), markers=("ANTIGRAVITY_AGENT",)),
    Agent(
        "augment", "Augment", folders=(".augment/",), instructions=(".augment-guidelines",), markers=("AUGMENT_AGENT",)
    ),
    Agent(
        "cline",
        "Cline",
        folders=(".cline/", ".clinerules/"),
        ignore_lists=(".clineignore",),
        instructions=(".clinerules",),
        markers=("CLINE_ACTIVE",),
    ),
    Agent("continue", "Continue", folders=(".continue/",)),
    Agent("crush", "Crush", folders=(".crush/",), settings=("crush.json", ".crush.json"), instructions=("crush.md",)),
    Agent("deepagents", "Deep Agents", folders=(".deepagents/",)),
    Agent("devin", "Devin", folders=(".devin/",), ignore_lists=(".devinignore",)),
    Agent("factory", "Factory Droid", folders=(".factory/",)),
    Agent("goose", "Goose", folders=(".goose/",), instructions=(".goosehints",)),
    Agent("grok", "Grok", folders=(".grok/",)),
    Agent("hermes", "Hermes", instructions=(".hermes.md",)),
    Agent("junie", "JetBrains' agents", folders=(".junie/", ".aiassistant/"), ignore_lists=(".aiignore",)),
    Agent("kilo", "Kilo Code", folders=(".kilo/", ".kilocode/"), settings=("kilo.json", "kilo.jsonc")),
    Agent("kimi", "Kimi Code", folders=(".kimi-code/",)),
    Agent("kiro", "Kiro", folders=(".kiro/",), programs=("kiro-cli",), unattended_flags=("--trust-all-tools",)),
    Agent("openclaw", "OpenClaw", markers=("OPENCLAW_SHELL",)),
    Agent(
        "opencode",
        "OpenCode",
        folders=(".opencode/",),
        settings=("opencode.json", "opencode.jsonc"),
        markers=("OPENCODE",),
        credentials=("opencode/auth.json",),
        steering_variables=("OPENCODE_CONFIG",),
        programs=("opencode",),
        home=".config/opencode",
        home_variable="XDG_CONFIG_HOME/opencode",
        hook_settings=("gatepost.json", "plugins", "plugin"),
        off_flags=("--pure",),
        off_variables=("OPENCODE_PURE",),
    ),
    Agent("openhands", "OpenHands", folders=(".openhands/",)),
    Agent("pi", "Pi", folders=(".pi/",)),
    Agent(
        "qwen",
        "Qwen Code",
        folders=(".qwen/",),
        instructions=("qwen.md",),
        programs=("qwen",),
        unattended_flags=("--yolo",),
    ),
    Agent("replit", "Replit", instructions=("replit.md",)),
    Agent(
        "roo",
        "Roo Code",
        folders=(".roo/",),
        settings=(".roomodes",),
        ignore_lists=(".rooignore",),
        instructions=(".roorules",),
    ),
    Agent("rovodev", "Rovo Dev", folders=(".rovodev/",)),
    Agent("trae", "Trae", folders=(".trae/",)),
    Agent("vibe", "Mistral Vibe", folders=(".vibe/",)),
    Agent("warp", "Warp", folders=(".warp/",), instructions=("warp.md",)),
    Agent(
        "windsurf",
        "Windsurf",
        folders=(".windsurf/",),
        settings=("mcp_config.json",),
        ignore_lists=(".codeiumignore",),
        instructions=(".windsurfrules",),
    ),
    Agent("zed", "Zed", instructions=(".rules",)),
)
# Those that `install --agent` takes, by name.
GUARDED = {agent.name: agent for agent in AGENTS if agent.home}


def of_all_agents(field: Callable[[Agent], Names]) -> Names:
    return tuple(dict.fromkeys(value for agent in AGENTS for value in field(agent)))


def hook_settings() -> Names:
    """The files and folders that decide whether an agent runs the guard, as they end a path."""
    in_homes = (f"{agent.home}/{name}" for agent in GUARDED.values() for name in agent.hook_settings)
    return (*in_homes, *of_all_agents(lambda agent: agent.project_hook_settings))
