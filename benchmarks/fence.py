"""Throughput, memory and start-up cost of the fence. Run it with the interpreter that has Gatepost installed."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gatepost.fence import layout
from gatepost.launch import launch_command

MEGABYTES = 400
ROUNDS = 40
LINES = {
    "plain": "2026-01-01T00:00:00Z build step 17: compiled src/app/main.c with 0 warnings\n",
    "markup": '+    if (a < b) { printf("<b>%d</b>\\n", `x`); } // a line of a diff ~ 100%\n',
    "accented": "Le caf\xe9 est pr\xeat, \u65e5\u672c\u8a9e, and the rest of this line is in plain English.\n",
    "coloured": "\x1b[32mok\x1b[0m test_parses_a_line_of_the_log and goes on for a little while\n",
}


def measure(argv):
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"{argv} failed")
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def throughput(folder):
    sample = folder / "sample"
    for kind, line in LINES.items():
        sample.write_bytes(line.encode() * (1_000_000 // len(line.encode())))
        runs = [("0", MEGABYTES // 10), ("0", MEGABYTES), ("9000", MEGABYTES // 10), ("9000", MEGABYTES)]
        for limit, size in runs if kind == "plain" else runs[:1]:
            clock, cpu, peak = measure([*launch_command(), "fence", "--limit", limit, "--", "cat", *[sample] * size])
            print(
                f"{kind:9}{size:4} MB, limit {limit:>4}: {size / clock:5.0f} MB/s, "
                f"{size / cpu:5.0f} MB a CPU second, peak {peak:.0f} MB"
            )


def start_up(folder):
    # As much text as the fence shows, rich in commands and names for tracing to record.
    (folder / "issue").write_bytes((Path(__file__).parents[1] / "docs/quarantine.md").read_bytes()[:8000])
    (folder / "gh").write_text(
        f'#!/bin/sh\nif [ "$3" = 2 ]; then cat {folder}/issue; else echo Closed issue team/app#1; fi\n'
    )
    (folder / "gh").chmod(0o755)
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    wrapper = os.path.join(layout.lay_out(), layout.SHELL)
    scripts = [
        "echo hello",
        "gh issue view 1",
        "gh issue view 2",
        "echo gh",
        f"{folder}/gh issue view 1",
        "gh issue close 1",
    ]
    commands = [(sys.executable, "-c", "pass")]
    commands += [(shell, "-c", script) for script in scripts for shell in ("bash", wrapper)]
    rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
    for column, name in enumerate(("clock", "CPU")):
        bare, *times = (statistics.median(one[column] for one in runs) for runs in zip(*rounds, strict=True))
        print(f"What the wrapper adds, in bare interpreter starts of {bare * 1000:.1f} ms ({name}):")
        for script, plain, wrapped in zip(scripts, times[::2], times[1::2], strict=True):
            print(f"  {(wrapped - plain) / bare:4.1f}  {script.replace(str(folder), '/path')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(HOME=scratch, PATH=path, LANG="C.UTF-8")
        start_up(Path(scratch))
        throughput(Path(scratch))
