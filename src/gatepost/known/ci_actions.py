"""What is known about published actions. Names are patterns in lower case, and any other action is unknown."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from gatepost.parsers.globs import fits_glob

CHECKOUT = ("*/checkout",)
UPLOADS_ARTIFACT = ("*/upload-artifact", "*/upload-artifact/merge", "*/upload-pages-artifact")
DOWNLOADS_ARTIFACT = ("*download-artifact*", "*download-workflow-artifact*", "actions/deploy-pages")
CACHES = ("*/cache", "*/cache/*", "*/rust-cache", "*/sccache-action", "*/ccache-action", "*/magic-nix-cache-action")
# These keep a cache too. Each has the input that switches it, and whether it is on without that input.
CACHING_INPUTS = {
    "actions/setup-node": ("cache", False),
    "actions/setup-python": ("cache", False),
    "actions/setup-java": ("cache", False),
    "actions/setup-dotnet": ("cache", False),
    "actions/setup-go": ("cache", True),
    "actions-rust-lang/setup-rust-toolchain": ("cache", True),
    "astral-sh/setup-uv": ("enable-cache", True),
    "docker/build-push-action": ("cache-from", False),
    "jdx/mise-action": ("cache", True),
    "pnpm/action-setup": ("cache", False),
    "ruby/setup-ruby": ("bundler-cache", False),
}
# What these keep is their package manager's downloads, and nothing that the job's scripts make.
CACHES_ONLY_DOWNLOADS = (
    "actions/setup-node",
    "actions/setup-python",
    "actions/setup-dotnet",
    "astral-sh/setup-uv",
    "pnpm/action-setup",
)
TAKES_TOKEN_TO_READ = ("*/setup-*", "*/action-setup", "taiki-e/install-action")
# They only prepare a job, so no check is lost with them.
PREPARES = (*CACHES, "*/setup-*", "*/action-setup", "*/rust-toolchain", "actions-rs/toolchain", "*/free-disk-space")
PUBLISHES = (
    *("*publish*", "*deploy*", "*release*", "*gh-pages*", "*/upload-pages-artifact", "changesets/action"),
    *("docker/login-action", "*/create-pull-request", "*auto-commit*", "*/add-and-commit", "*push-action"),
)
# They run what the job has checked out.
RUNS_THE_CHECKOUT = (
    *("*build*", "*install*", "*test*", "*gradle*", "*maven*", "*cargo*", "*cypress*", "*eslint*", "*goreleaser*"),
    *("pre-commit/*", "*prek*", "*/super-linter*", "*megalinter*", "changesets/action", "*/compressed-size-action"),
    *("*/size-limit-action", "*/maturin-action", "*/wrangler-action", "chromaui/*", "*/retry"),
)
# Their job is to end a run that someone without write access started.
CHECKS_THE_ACTOR = (
    *("*check*permission*", "*permission*check*", "*user*permission*", "*actor*permission*", "*repo*-permission*"),
    *("*has-permission*", "*membership*", "github/command", "github/branch-deploy"),
)
LOOKS_UP_THE_ACTOR = (
    r"getCollaboratorPermissionLevel|collaborators/.+/permission|checkCollaborator|checkMembership|getMembership"
    r"|isCrossRepository|author_association|head\.repo\.fork"
)
# Inputs whose value is run, each with whether it is shell.
CODE_INPUTS = {
    "*/github-script": {"script": False},
    "*/retry": {"command": True, "on_retry_command": True, "new_command_on_retry": True},
    "appleboy/ssh-action": {"script": True},
    "azure/cli": {"inlinescript": True},
    "azure/powershell": {"inlinescript": False},
    "addnab/docker-run-action": {"run": True},
    "vmactions/*": {"run": True, "prepare": True},
    "*/run-on-arch-action": {"run": True, "install": True},
    "*/android-emulator-runner": {"script": True},
    "mikefarah/yq": {"cmd": True},
}
# Outputs that hold an issue's text, or the names of a pull request's files or branch.
TEXT_OUTPUTS = {
    "tj-actions/changed-files": ("*_files",),
    "tj-actions/branch-names": ("current_branch", "head_ref_branch", "ref_branch"),
    "*/pull-request-comment-branch": ("head_ref",),
    "*issue*parser*": ("*",),
}
# Their outputs are made of the text that they are given.
RESHAPES_TEXT = ("*regex*", "*replace*", "*string*", "*split*", "*parser*")

# With a version as its value, such an input or variable only picks another release of the same tool.
VERSION_NAMES = (
    *("*version", "*versions", "*-version-input", "toolchain", "*msrv", "python", "node", "go", "ruby", "rust", "java"),
    *("php", "otp", "elixir", "swift", "xcode", "deno", "bun", "sdk", "node_js", "rvm"),
)
# Inputs that grant nothing, whatever the job holds.
HARMLESS_INPUTS = {
    "*/checkout": ("fetch-depth", "fetch-tags", "show-progress", "filter"),
    "*/upload-artifact": ("retention-days", "compression-level"),
    "*/setup-*": ("check-latest", "allow-prereleases", "architecture", "cache-dependency-*"),
}
# Inputs that grant no more than a script line does, so nothing in a job without privileges.
EVERYDAY_INPUTS = {
    "*/checkout": ("path", "lfs", "clean", "submodules", "sparse-checkout*", "persist-credentials"),
    "*/upload-artifact": ("name", "path", "if-no-files-found", "overwrite"),
    "*/download-artifact": ("name", "path", "pattern", "merge-multiple"),
    "*/cache*": ("key", "path", "restore-keys", "enablecrossosarchive", "lookup-only", "fail-on-cache-miss"),
    "*/rust-cache": ("*key", "workspaces", "save-if", "cache-on-failure", "cache-targets", "cache-all-crates"),
    "*/setup-*": ("*cache", "cache-suffix", "*version-file", "distribution", "working-directory"),
    "*toolchain": ("components", "target", "targets", "profile", "override"),
    "pnpm/action-setup": ("cache", "standalone", "package_json_file"),
}


class AgentAction(NamedTuple):
    """An action that runs an AI agent."""

    agent: str
    sources: tuple[str, ...]
    # It runs only for people with write access, unless one of these inputs is `*` or names whoever started it.
    # With none, it runs for anyone.
    opened_by: tuple[str, ...] = ()
    # It fetches the issue or pull request itself.
    reads_event: bool = False
    # It has no tools unless one of these inputs is set. With none, it always has some.
    tools_need: tuple[str, ...] = ()


AGENT_ACTIONS = (
    AgentAction(
        "Claude",
        ("*/claude-code-action",),
        opened_by=("allowed_non_write_users", "allowed_bots"),
        reads_event=True,
    ),
    AgentAction("Claude", ("*/claude-code-base-action", "*/claude-code-action/base-action")),
    AgentAction("Codex", ("*/codex-action",), opened_by=("allow-users",)),
    AgentAction("Gemini", ("*/run-gemini-cli", "*/gemini-cli-action")),
    AgentAction("Qwen", ("*/qwen-code-action",)),
    AgentAction("Copilot", ("*/copilot-cli", "*/copilot-cli-action", "*/actions-copilot-cli")),
    AgentAction("Copilot", ("actions/ai-inference",), tools_need=("enable-github-mcp", "enable-mcp", "provider")),
)
# Programs and packages that start an agent from a script.
AGENT_COMMANDS = {
    "Claude": ("claude", "claude-code"),
    "Codex": ("codex",),
    "Gemini": ("gemini", "gemini-cli"),
    "Copilot": ("copilot",),
    "Cursor": ("cursor-agent", "agent"),
    "opencode": ("opencode", "opencode-ai"),
    "Qwen": ("qwen", "qwen-code"),
    "Aider": ("aider",),
    "Cline": ("cline",),
    "Kiro": ("kiro-cli",),
}
# With one of these among its options or inputs, an agent asks nobody before it acts.
AGENT_CHECKS_OFF = (
    *("dangerously-skip-permissions", "bypasspermissions", "dangerously-bypass-approvals", "danger-full-access"),
    *("yolo", "--full-auto", "--allow-all", "--yes-always", "--trust-all-tools", "safety-strategy=unsafe"),
)
AGENT_SHELL_TOOLS = r"\bbash\b|run_shell_command|\bshell\(|workspace-write"


@lru_cache(maxsize=4096)
def is_one_of(name: str, patterns: tuple[str, ...]) -> bool:
    return bool(name) and any(fits_glob(name, pattern) for pattern in patterns)


def is_listed(action: str, name: str, names_by_action: dict[str, tuple[str, ...]]) -> bool:
    return any(fits_glob(action, pattern) and is_one_of(name, names) for pattern, names in names_by_action.items())
