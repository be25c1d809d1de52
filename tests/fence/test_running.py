import os
import signal
import subprocess
import sys
import time

import pytest

from tests.support.fenced import next_page, unfence
from tests.support.repo import GATEPOST, gatepost, run


def heed_signals():
    """A suite that runs in the background or under `nohup` ignores these, and the command would inherit that."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def start(*words):
    return subprocess.Popen(
        [GATEPOST, "fence", *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=heed_signals,
    )


def read_until(process, line):
    lines = []
    while lines[-1:] != [line]:
        lines.append(process.stdout.readline())
        assert lines[-1], lines
    return "".join(lines)


def test_streams_status_and_input():
    done = gatepost("fence", "-c", "printf early >&2; cat; exit 7", input="no newline")
    result = unfence(done.output)
    assert (result.stdout, result.stderr, result.status, done.returncode) == ("no newline\n", "early\n", 7, 7)
    assert result.before == result.after == ""


def test_overhead_stays_under_500_bytes_with_every_count():
    text = "<!---->" * 100 + "\x1b" * 1000
    done = gatepost("fence", "-c", "cat; printf e >&2; exit 255", input=text)
    assert "1000 hidden characters, 100 HTML comments" in done.output
    assert len(done.output) - len(text.replace("\x1b", "\\x1b") + "e") <= 500


@pytest.mark.parametrize(("program", "status"), [("no-such-program", 127), ("/", 126)])
def test_a_program_that_cannot_start(program, status):
    done = gatepost("fence", "--", program)
    assert done.returncode == unfence(done.output).status == status


def test_arguments_reach_the_program_as_they_are():
    assert unfence(gatepost("fence", "--", "printf", "%s|", "$HOME", "--help", "").stdout).stdout == "$HOME|--help||\n"


def test_the_child_is_not_told_the_id():
    result = unfence(gatepost("fence", "-c", "env").stdout)
    assert result.id[:23] not in result.stdout


def test_output_comes_before_the_command_ends():
    with start("-c", "echo first; read line; echo $line") as process:
        seen = read_until(process, "first\n")
        assert unfence(seen + process.communicate("second\n")[0]).stdout == "first\nsecond\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_reaches_the_whole_pipeline_and_the_fence_closes(number):
    with start("-c", "sh -c 'echo ready; exec sleep 600' | cat") as process:
        seen = read_until(process, "ready\n")
        process.send_signal(number)
        result = unfence(seen + process.stdout.read())
    assert result.status == process.returncode == 128 + number
    assert result.after == ""


def test_a_background_child_is_neither_awaited_nor_killed(tmp_path):
    os.mkfifo(tmp_path / "go")
    os.mkfifo(tmp_path / "done")
    done = gatepost("fence", "-c", "(cat go; echo late; echo alive > done) & echo now", cwd=tmp_path)
    assert unfence(done.stdout).stdout == "now\n"
    (tmp_path / "go").write_text("x")
    assert (tmp_path / "done").read_text() == "alive\n"


def test_what_a_background_child_prints_later_can_be_paged_while_it_runs(tmp_path):
    for name in ("go", "end"):
        os.mkfifo(tmp_path / name)
    done = gatepost("fence", "-c", r"(cat go; sleep 0.1; printf 'la\033te\n' >&2; cat end) & echo now", cwd=tmp_path)
    words = next_page(unfence(done.stdout))
    assert len(done.stdout) - len("now\n") <= 500
    try:
        assert "none has come yet" in gatepost(*words).stderr
    finally:
        (tmp_path / "go").write_text("first\n")
    try:
        deadline = time.monotonic() + 30
        while "x1bte" not in (page := gatepost(*words)).stdout and time.monotonic() < deadline:
            time.sleep(0.1)
    finally:
        (tmp_path / "end").write_text("")
    assert unfence(page.stdout).stdout == "first\nla\\x1bte\n"


def test_a_reader_that_leaves_ends_the_command_quietly():
    assert run("sh", "-c", f"{GATEPOST} fence --limit 0 -c 'yes | cat' | head -3").output.endswith(">>>\ny\n")


def test_without_a_limit_nothing_is_lost():
    code = "import sys; sys.stdout.write('o\\n' * 999999); sys.stderr.write('e\\n' * 999999)"
    result = unfence(gatepost("fence", "--limit", "0", "--", sys.executable, "-c", code).stdout)
    assert (result.stdout.count("o\n"), result.stderr.count("e\n"), result.after) == (999999, 999999, "")


@pytest.mark.parametrize(
    "words", [[], ["--"], ["gh"], ["-c", "true", "--", "true"], ["--limit", "5", "-c", "true"], ["--programs", "gh"]]
)
def test_bad_usage_is_one_line(words):
    done = gatepost("fence", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
