"""The scripts, in the real shells."""

import os
import pty
import select
import shlex

import pytest

from gatepost.commands import COMMANDS, check, completion, try_patch
from gatepost.commands.usage import Option, Usage
from tests.support.repo import gatepost, run

pytestmark = pytest.mark.tools

SAVE = Usage("store save", "Keep the user's `text`: $(all) of it \\", example="", options=[Option("--move", "It's.")])
USAGES = [
    check.USAGE,
    completion.USAGE,
    try_patch.USAGE,
    Usage("store", "Store.", example="", options=[Option("--root", "Root.", value="DIR")], subcommands=[SAVE]),
]
CASES = {
    "gatepost ch": "gatepost check",
    "gatepost --v": "gatepost --version",
    "gatepost check --fo": "gatepost check --format",
    "gatepost check --format sa": "gatepost check --format sarif",
    "gatepost check --staged --format=sa": "gatepost check --staged --format=sarif",
    "gatepost check --patch fi": "gatepost check --patch fix.patch",
    "gatepost check --range fi": "gatepost check --range fi",
    "gatepost completion z": "gatepost completion zsh",
    "gatepost store s": "gatepost store save",
    "gatepost store --root f": "gatepost store --root folder",
    "gatepost store save --m": "gatepost store save --move",
    "gatepost try fi": "gatepost try fix.patch",
    "gatepost try fix.patch -- mkfif": "gatepost try fix.patch -- mkfifo",
}
# Each starts a shell in which Ctrl-T prints the line being edited and clears it.
INTERACTIVE = {
    "bash": (["bash", "--norc", "-i"], """bind -x '"\\C-t": echo "<""<$READLINE_LINE>>"; READLINE_LINE='"""),
    "zsh": (
        ["zsh", "-fi"],
        """autoload compinit; compinit -uD; show() { print "<""<$BUFFER>>"; BUFFER= }; zle -N show; bindkey ^T show""",
    ),
}


@pytest.fixture
def folder(tmp_path, tools):
    (tmp_path / "fix.patch").touch()
    (tmp_path / "folder").mkdir()
    return tmp_path


def press_tab(shell, folder, script, lines):
    argv, set_up = INTERACTIVE[shell]
    (folder / ".rc").write_text(f"{set_up}\n{script}\necho '<''<ready>>'\n")
    child, terminal = pty.fork()
    if not child:
        os.chdir(folder)
        os.execvpe(argv[0], argv, os.environ | {"TERM": "xterm"})

    def answer(keys):
        os.write(terminal, keys.encode())
        seen = b""
        while b">>" not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096)
        return seen.partition(b"<<")[2].partition(b">>")[0].decode().rstrip(" /")

    try:
        assert answer(". ./.rc\n") == "ready"
        return {line: answer(f"{line}\t\x14") for line in lines}
    finally:
        os.kill(child, 9)
        os.waitpid(child, 0)
        os.close(terminal)


def ask_fish(folder, script, line):
    done = run("fish", "--no-config", "-c", f"{script}\ncomplete -C {shlex.quote(line)}", cwd=folder, check=True)
    assert not done.stderr
    return [row.partition("\t")[0].rstrip("/") for row in done.stdout.splitlines()]


@pytest.mark.filterwarnings("ignore:.*forkpty")
@pytest.mark.parametrize("shell", INTERACTIVE)
def test_tab_completes_the_line(shell, folder):
    assert press_tab(shell, folder, completion.script(shell, USAGES), CASES) == CASES


def test_fish_completes_the_line(folder):
    script = completion.script("fish", USAGES)
    for line, expected in CASES.items():
        assert ask_fish(folder, script, line)[:1] == ([] if line == expected else expected.split()[-1:]), line


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_real_script_is_valid(shell, tools):
    assert not run(shell, "-n", input=gatepost("completion", shell, check=True).stdout, check=True).output


def test_every_command_and_rule_is_offered(folder):
    script = gatepost("completion", "fish", check=True).stdout
    assert set(ask_fish(folder, script, "gatepost ")) == set(COMMANDS)
    assert "path.too-large" in ask_fish(folder, script, "gatepost explain path.")
    assert "pre-push" in ask_fish(folder, script, "gatepost hook ")


def test_an_unknown_shell_is_an_error():
    done = gatepost("completion", "csh")
    assert (done.returncode, done.stdout) == (1, "")
    assert "bash, zsh, fish" in done.stderr
