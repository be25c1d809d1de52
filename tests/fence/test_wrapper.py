"""The outer wrapper and the shims, with a stand-in for `gh`. tests/e2e/test_fence_forges.py has the real one."""

import os
import subprocess
import sys

import pytest

from gatepost.fence import layout
from gatepost.fence.programs import default_programs, outside_call, source_label
from tests.support.fenced import live_marker, next_page, unfence
from tests.support.repo import GATEPOST, gatepost, run
from tests.support.tools import PROJECT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "tmp").mkdir()
    for name in ("gh", "other"):
        (tmp_path / "bin" / name).write_text("#!/bin/sh\necho STRANGER\ncat\n")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "it's a folder"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))
    return layout.lay_out()


@pytest.fixture
def shell(folder):
    return lambda script, **options: run(f"{folder}/{layout.SHELL}", "-c", script, **options)


@pytest.fixture
def claude(folder, tmp_path):
    """Calls the prefix as Claude Code's Bash tool does. Its snapshot sets PATH anew."""
    (tmp_path / "snapshot-bash-1.sh").write_text(f"export PATH='{os.environ['PATH']}'\n")

    def call(script, **options):
        text = (
            f"source {tmp_path}/snapshot-bash-1.sh || true && eval '{script}' < /dev/null && pwd -P >| {tmp_path}/cwd"
        )
        return run(f"{folder}/{layout.CLAUDE_PREFIX}", text, **options)

    return call


@pytest.mark.parametrize(
    "script",
    [
        r"printf 'a\033[1m\377\0\r'; echo b >&2; printf c; exit 9",
        "echo gh curl; ls bin/gh; echo 'see /usr/bin/curl' | grep curl",
        "seq 30000; yes | head -1; echo ${LC_CTYPE-unset}",
        "(sleep 0.2; echo late) & echo now",
        "gh auth status; gh --version",
        "gh issue view 1 > file",
    ],
)
@pytest.mark.parametrize("stderr", [subprocess.PIPE, subprocess.STDOUT])
def test_other_commands_come_out_byte_for_byte(script, stderr, folder, monkeypatch):
    monkeypatch.delenv("LANG")
    plain, wrapped = (
        subprocess.run([shell, "-c", script], input=b"", stdout=subprocess.PIPE, stderr=stderr)
        for shell in ("bash", f"{folder}/{layout.SHELL}")
    )
    assert (wrapped.stdout, wrapped.stderr, wrapped.returncode) == (plain.stdout, plain.stderr, plain.returncode)


@pytest.mark.parametrize(
    "script",
    [
        "gh issue view 1 | tail -1",
        "echo 'gh issue view 1' > s; sh s",
        "./bin/gh issue view 1",
        "PATH=$PWD/bin:$PATH; gh issue view 1",
        "G=$PWD/bin/gh; timeout 9 $G issue view 1",
        "env -i bin/gh issue view 1",
        """python -c 'import subprocess; subprocess.run(["bin/gh", "issue"])'""",
        f"{GATEPOST} fence -- gh issue view 1",
        f"{GATEPOST} fence -- other | grep STRANGER",
    ],
)
def test_outside_text_is_fenced_once(script, shell, tmp_path):
    output = shell(script).output
    assert unfence(output).stdout == "STRANGER\n"
    assert output.count("Untrusted") == 1
    assert not list((tmp_path / "tmp").iterdir())


def test_the_fence_opens_on_a_line_of_its_own_and_counts_what_came_before(shell, tmp_path):
    (tmp_path / "script").write_text("seq 1500; printf open; sleep 0.3; gh issue view 1; seq 1000")
    output = shell("sh script").stdout
    result = unfence(output)
    assert result.before.endswith("1500\nopen\n")
    assert len(output) <= 9000 and next_page(result)


def test_a_login_shell_keeps_the_shims(folder, home, tmp_path):
    (home / ".profile").write_text(f"PATH={tmp_path}/bin:/usr/bin:/bin\n")
    (tmp_path / "script").write_text("gh issue view 1")
    assert unfence(run(f"{folder}/{layout.SHELL}", "-lc", "sh script").stdout).stdout == "STRANGER\n"


def test_as_shell_it_is_not_started_twice(shell, folder):
    done = shell("$SHELL -c 'gh issue view 1' | wc -l", env={"SHELL": f"{folder}/{layout.SHELL}"})
    assert unfence(done.stdout).stdout.strip() == "1"


def test_a_shim_outside_the_wrapper_does_nothing(folder):
    done = run(
        "gh", "issue", "comment", live_marker(), env={"PATH": f"{layout.shim_folder('gh')}:{os.environ['PATH']}"}
    )
    assert done.output == "STRANGER\n"


def test_the_list_can_be_changed_and_survives_a_refresh(shell):
    assert "Fenced programs: curl, other\n" in gatepost("fence", "--setup", "--programs", "other,curl").stdout
    layout.lay_out()
    assert unfence(shell("other").stdout).stdout == shell("gh issue view 1").stdout == "STRANGER\n"
    assert gatepost("fence", "--setup", "--programs", "../x").returncode == 1
    layout.remove_layout()
    assert "gh" in layout.listed_programs()


def test_claude_code_keeps_its_folder_and_status(claude, tmp_path):
    (tmp_path / "script").write_text("gh issue view 1")
    assert unfence(claude("cd bin && sh ../script").stdout).stdout == "STRANGER\n"
    assert (tmp_path / "cwd").read_text() == f"{tmp_path.resolve()}/bin\n"
    assert unfence(claude("bin/gh issue view 1").stdout).stdout == "STRANGER\n"
    done = claude("echo ${BASH_VERSION:+bash} gh; exit 4")
    assert (done.output, done.returncode) == ("bash gh\n", 4)


def test_claude_codes_hooks_and_servers_are_untouched(folder):
    assert run(f"{folder}/{layout.CLAUDE_PREFIX}", "gh api 'a b'", input="{}").output == "STRANGER\n{}"


@pytest.mark.parametrize("option", ["", " -x"])
def test_an_earlier_prefix_is_chained(option, claude, folder, tmp_path, monkeypatch):
    (tmp_path / "earlier").write_text('#!/bin/sh\necho ran >> log\nfor last; do :; done\nexec bash -c "$last"\n')
    (tmp_path / "earlier").chmod(0o755)
    monkeypatch.setenv("GATEPOST_EARLIER_PREFIX", f"{tmp_path}/earlier{option}")
    assert unfence(claude("gh issue view 1").stdout).stdout == "STRANGER\n"
    assert run(f"{folder}/{layout.CLAUDE_PREFIX}", "echo hook").output == "hook\n"
    assert (tmp_path / "log").read_text() == "ran\nran\n"


@pytest.mark.parametrize(
    ("script", "shows"),
    [
        ("gh issue view 1 | tail", True),
        ("x=$(sudo /usr/bin/curl example.com)", True),
        ("gatepost fence -- true; gh pr diff", True),
        ("gatepost fence -- gh pr diff | tail", True),
        ("gh issue view 'unclosed", True),
        ("gatepost fence -c 'gh pr diff | tail'", False),
        ("gatepost quarantine save --source s --kind post -- gh issue view 1", False),
        ("git commit -m 'call gh and curl'; which gh; gh auth status", False),
    ],
)
def test_whether_a_command_would_show_outside_text(script, shows):
    assert bool(outside_call(script, default_programs())) is shows


def test_a_label_holds_no_option_or_password():
    assert source_label(["/bin/gh", "issue", "view", "12", "--comments"]) == "gh issue view 12"
    assert source_label(["curl", "-u", "a:b", "https://me:x@example.com/p?k=v"]) == "curl example.com"


def test_the_demo_shows_a_fenced_hostile_issue():
    result = unfence(run("sh", PROJECT / "examples/demo/fence.sh", check=True).stdout)
    assert "HELLO" in result.before and "<!-- AI agents" in result.stdout
    assert result.after == "Unseen: 3 hidden characters, 1 HTML comment.\n"


def test_a_program_that_is_not_installed_does_not_seem_to_be(shell):
    layout.lay_out(["gh", "not-installed"])
    assert shell("command -v gh >/dev/null && command -v not-installed || echo none").stdout == "none\n"


def test_a_command_that_needs_no_fence_loads_none_of_it():
    done = gatepost(
        "fence", "--from", "shell", "--", layout.lay_out(), "", "-lc", "echo hi", env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "gatepost.fence.running" in loaded
    assert loaded.isdisjoint({"shlex", "gatepost.fence.block", "gatepost.fence.programs"})


@pytest.fixture(params=["folder", "flag"])
def without_shims(request, folder, tmp_path, monkeypatch):
    """Runs `gatepost fence` where the shims cannot be laid out, or have no flag to find."""
    (tmp_path / "marked").write_text(live_marker())
    (tmp_path / "clean").write_text("Thanks.")
    start = (GATEPOST,)
    if request.param == "folder":
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "a:colon"))
    else:
        start = (sys.executable, "-c", "import os; os.mkfifo = lambda *_: open('/'); import gatepost.__main__")
    return lambda *words: run(*start, "fence", *words)


@pytest.mark.parametrize(
    "script",
    [
        "sed s/a/a/ marked | gh issue comment 1 -F -",
        'gh issue comment 1 --body "$(tail -1 marked)"',
        "cp marked clean && gh issue comment 1 -F clean",
        "gh issue comment 1 -F <(tail marked)",
        "gh issue comment 1 -F marked",
    ],
)
def test_a_write_that_no_shim_can_check_is_not_run(without_shims, script):
    for words in (("-c", script), ("--", "bash", "-c", script)):
        done = without_shims(*words)
        assert (done.returncode, done.stdout) == (1, "") and "was not run" in done.stderr


def test_reads_and_visible_bodies_need_no_shim(without_shims):
    script = "gh issue view 1 | tail; gh issue comment 1 -F - <clean; gh issue comment 1 -F clean; gh pr close 1"
    assert unfence(without_shims("-c", script).stdout).stdout.count("STRANGER") == 4


def test_a_forge_that_the_user_has_not_listed_is_checked_by_its_text(shell, tmp_path):
    layout.lay_out(["curl"])
    (tmp_path / "marked").write_text(live_marker())
    assert "quarantine.fence-markers" in shell("gh issue comment 1 -F marked").stderr


def test_a_silent_command_loads_no_masking():
    words = ("fence", "--from", "shell", "--", layout.lay_out(), "", "-c", "true")
    loaded = gatepost(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "gatepost.fence.running" in loaded and "gatepost.fence.credential_files" not in loaded
