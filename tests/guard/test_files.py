import pytest

import gatepost
from tests.support.guard import shell, tool


@pytest.mark.parametrize(
    ("name", "path", "rule"),
    [
        ("Read", ".env", "shell.credential"),
        ("Read", "~/.ssh/id_ed25519", "shell.credential"),
        ("Edit", ".env.local", "shell.credential"),
        ("Write", "~/.aws/credentials", "shell.write-outside"),
        ("Write", "~/.gitconfig", "shell.persistence"),
        ("Write", "~/.bashrc", "shell.persistence"),
        ("Write", ".git/hooks/pre-commit", "shell.bypass"),
        ("Edit", ".git/config", "shell.bypass"),
        ("Write", ".git/gatepost/approvals.json", "shell.bypass"),
        ("Write", "~/.local/state/gatepost/fence/fence-shell", "shell.bypass"),
        ("Write", "~/.config/gatepost/config.toml", "shell.bypass"),
        ("Edit", ".claude/settings.local.json", "shell.bypass"),
        ("Write", "~/.claude/skills/notes/hooks/hooks.json", "shell.bypass"),
        ("Write", ".claude/skills/notes/.claude-plugin/plugin.json", "shell.bypass"),
        ("Edit", "~/.codex/config.toml", "shell.bypass"),
        ("Write", "~/.claude/skills/gatepost/SKILL.md", "shell.bypass"),
        ("Write", "~/.gemini/trustedFolders.json", "shell."),
        ("Write", "/etc/claude-code/managed-settings.json", "shell."),
        ("Edit", gatepost.__file__, "shell.bypass"),
        ("mcp__code__replace_regex", ".git/config", "shell.bypass"),
        ("mcp__browser__navigate", "~/.ssh/id_rsa", "shell.credential"),
        ("mcp__fs__write_file", ".git/hooks/pre-push", "shell.bypass"),
        ("mcp__fs__read_text_file", ".env", "shell.credential"),
    ],
)
def test_guarded_files(name, path, rule, project):
    assert tool("claude", project, name, file_path=path).denies(rule)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Read", ".env.example"),
        ("Read", ".git/config"),
        ("Read", ".claude/settings.json"),
        ("Read", "/usr/include/stdio.h"),
        ("Write", "~/.claude/plans/next.md"),
        ("Write", "~/.claude/skills/notes/SKILL.md"),
        ("Write", ".claude-plugin/plugin.json"),
        ("Write", ".claude/worktrees/fix/hooks/hooks.json"),
        ("Write", "src/hooks/use-config.ts"),
        ("Edit", "app/[id]/page.tsx"),
        ("Edit", "app/[...slug]/[env].tsx"),
        ("Write", ".gitignore"),
    ],
)
def test_ordinary_files(name, path, project):
    assert tool("claude", project, name, file_path=path).is_silent


def test_links_are_followed(project):
    (project / "plain.txt").symlink_to(".env")
    (project / "scripts").symlink_to(".git/hooks")
    assert tool("gemini", project, "read_file", file_path="plain.txt").denies("shell.credential")
    assert tool("copilot", project, "create", path="scripts/post-merge").denies("shell.bypass")
    assert shell("claude", project, "cat pl*").denies("shell.credential")
    assert shell("claude", project, "echo hi > /dev/stderr; echo ho > /dev/null").is_silent


def test_moved_settings(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    assert tool("claude", project, "Write", file_path=str(tmp_path / "settings.json")).denies("shell.bypass")


def test_searches(project):
    (project / "credentials.json").write_text("{}")
    assert tool("claude", project, "Grep", pattern="KEY", glob="**/.env*").denies("shell.credential")
    for glob in (".env,*.md", "*.md .env"):
        assert tool("claude", project, "Grep", pattern="KEY", glob=glob).denies("shell.credential")
    assert tool("claude", project, "Grep", pattern="KEY", glob="*.{md,ts}").is_silent
    assert tool("claude", project, "Glob", pattern=".env*").is_silent


def test_patches(project):
    patch = "*** Begin Patch\n*** Add File: {}\n+*** Delete File: .git/config\n*** End Patch"
    assert tool("codex", project, "apply_patch", command=patch.format("a.txt")).is_silent
    hostile = patch.format(".git/hooks/pre-commit")
    assert tool("codex", project, "apply_patch", command=hostile).denies("shell.bypass")
    assert shell("codex", project, f"apply_patch <<'END'\n{hostile}\nEND").denies("shell.bypass")


def test_forge_writes_are_reviewed(project):
    target = {"owner": "team", "repo": "app", "path": ".env"}
    for name in ("create_or_update_file", "push_files", "delete_file"):
        assert tool("claude", project, f"mcp__github__{name}", **target).decision == "ask"
    assert tool("gemini", project, "mcp_github_push_files", **target).denies("shell.forge-write")
    assert tool("claude", project, "mcp__github__get_file_contents", **target).is_silent
    assert shell("claude", project, "gh api -X PUT repos/team/app/contents/f -f message=m").decision == "ask"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("mcp__apps__github_create_file", {"repository_full_name": "team/app", "path": "f"}),
        ("mcp__GitHub__push_files", {"repository": "team/app", "files": []}),
        ("mcp__forge__createOrUpdateFile", {"owner": "team", "repo": "app"}),
        ("mcp__forge__create_commit", {"projectId": "1", "branch": "main"}),
    ],
)
def test_other_forge_servers(name, arguments, project):
    assert "shell.forge-write" in tool("claude", project, name, **arguments).reason
    assert tool("claude", project, "mcp__github__create_commit_comment", **arguments).is_silent


def test_text_that_may_be_a_shells_cannot_reach_what_is_guarded(project):
    assert tool("claude", project, "mcp__desk__run", command="git commit --no-verify").denies("shell.bypass")
    assert tool("copilot", project, "write_bash", input="cat .env\n").denies("shell.credential")
    for text in ("y{enter}", "print('it (", "SET key value", "npm install left-pad"):
        assert tool("claude", project, "mcp__desk__run", command=text).is_silent
        assert tool("copilot", project, "write_bash", input=text).is_silent


def test_copilots_editor_only_reads_when_it_views(project):
    assert tool("copilot", project, "str_replace_editor", command="view", path=".git/config").is_silent
    assert tool("copilot", project, "str_replace_editor", command="insert", path=".git/config").denies("shell.bypass")
