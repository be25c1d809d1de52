"""Time Gatepost as whole processes, interleaved with its peers, and print ratios."""

import argparse
import json
import os
import subprocess
from pathlib import Path

import workloads
from harness import BARE, GATEPOST, Run, git, interleaved, scratch_environment

from gatepost.launch import launch_command
from gatepost.report import FORMATS

SHELL_CALL = "git status --short && npm test -- --run src/app.test.ts 2>&1 | tail -20"


class Bench:
    def __init__(self, arguments, scratch):
        self.history, self.large, self.peers = arguments.history, arguments.large, arguments.peers
        self.rounds, self.scratch = arguments.rounds, scratch

    def scanners(self, folder, start=None, tip=None):
        """The peers' native programs, not their Python launchers."""
        if not self.peers:
            return {}
        betterleaks, kingfisher = (next(self.peers.glob(f"lib/*/*/{n}/bin/{n}")) for n in ("betterleaks", "kingfisher"))
        what = ("--since-commit", start, "--branch", tip) if start else ("--staged",)
        log = f"--log-opts={start}..{tip}" if start else "--staged"
        return {
            "betterleaks": Run((betterleaks, "git", ".", log, "--no-banner"), folder, statuses=(0, 1)),
            "kingfisher": Run(
                (kingfisher, "scan", ".", *what, "--no-validate", "--no-update-check"), folder, b"", (0, 200)
            ),
        }

    def time(self, ours, peers=None, rounds=None):
        return interleaved({"gatepost": ours, "bare": Run(BARE), **(peers or {})}, rounds or self.rounds)

    def everyday(self):
        hooks = list(workloads.everyday_commits(self.history, self.scratch, 10))
        peers = [{n: run for n, run in self.scanners(hook.folder).items() if n == "betterleaks"} for hook in hooks]
        times = [self.time(hook, peer) for hook, peer in zip(hooks, peers, strict=True)]
        report(f"Everyday commit, mean of {len(hooks)}", {n: sum(t[n] for t in times) / len(times) for n in times[0]})

    def large_commit(self):
        hook = workloads.large_commit(self.large, self.scratch / "large")
        files = git(hook.folder, "ls-files", "-z").split("\0")[:-1]
        size = sum((hook.folder / name).lstat().st_size for name in files) / 1e6
        times = self.time(hook, self.scanners(hook.folder), 5)
        report(f"Large commit, {len(files)} files, {size:.0f} MB (peak {hook.once()[1]:.0f} MB)", times)

    def range(self):
        hook, start, tip = workloads.long_range(self.history, self.scratch / "range", 1000)
        commits, peers = (
            git(hook.folder, "rev-list", "--count", f"{start}..{tip}"),
            self.scanners(hook.folder, start, tip),
        )
        report(f"Push of {commits} commits", self.time(hook, peers, 5))
        check = Run((GATEPOST, "check", "--range", f"{start}..{tip}"), hook.folder)
        report(f"Range of {commits} commits", self.time(check, peers, 5))

    def guard(self):
        folder = workloads.installed_hook(workloads.clone_at(self.history, self.scratch / "guard", "HEAD")).folder
        call = {"tool_name": "Bash", "tool_input": {"command": SHELL_CALL}, "cwd": str(folder), "session_id": "s"}
        payload = json.dumps(call | {"hook_event_name": "PreToolUse"}).encode()
        peer = self.peers and Run(
            (self.peers / "node_modules/.bin/cc-safety-net", "hook", "--coding-cli"), folder, payload
        )
        os.environ["CC_SAFETY_NET_NO_UPDATE_CHECK"] = "1"
        ours = Run((*launch_command(), "guard", "--agent", "claude"), folder, payload, (0,))
        report("Guard, one shell call", self.time(ours, peer and {"cc-safety-net": peer}, 5 * self.rounds))

    def lockfiles(self):
        for name in workloads.LOCKFILE_NAMES:
            hook = workloads.lockfile_bump(name, self.scratch / name)
            report(f"One bump in {name}, {(hook.folder / name).stat().st_size / 1e6:.1f} MB", self.time(hook))

    def huge_tree(self):
        report("A new URL among 100,000 files", self.time(workloads.url_in_a_huge_tree(self.scratch / "huge", 100_000)))

    def commands(self):
        folder = next(workloads.everyday_commits(self.history, self.scratch / "home", 1)).folder
        hook = {"id": "gatepost", "name": "g", "entry": "gatepost hook pre-commit", "language": "system"}
        config = self.scratch / "pre-commit.json"
        config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": [hook | {"pass_filenames": False}]}]}))
        save = (GATEPOST, "quarantine", "save", "--source", "bench", "--kind", "web")
        page = b"An ordinary line of a page, with a link to https://example.com/docs.\n" * 15_000
        item = json.loads(subprocess.run(save, input=page, stdout=subprocess.PIPE, check=True).stdout)["id"]
        patch = git(folder, "diff", "--cached").encode() + b"\n"
        runs = {
            "`check`": Run((GATEPOST, "check"), folder),
            "Through pre-commit, its own start included": Run(("pre-commit", "run", "-c", config), folder, b"", (0, 1)),
            "`check --all`": Run((GATEPOST, "check", "--all"), folder),
            "`check --patch`": Run((GATEPOST, "check", "--patch", "-"), folder, patch),
            **{
                f"`check --range`, 100 commits, {name}": Run(
                    (GATEPOST, "check", "--range", f"{start}..", "--format", name), folder
                )
                for start in git(folder, "rev-list", "--first-parent", "-100", "HEAD").split()[-1:]
                for name in FORMATS
            },
            "`screen`, one line": Run((GATEPOST, "screen", "-c", SHELL_CALL), folder),
            "`screen`, 1,000 lines": Run((GATEPOST, "screen"), folder, f"{SHELL_CALL}\n".encode() * 1000),
            "`fence`, one line": Run((GATEPOST, "fence", "--", "echo", "hello")),
            "`fence`, 1 MB": Run((GATEPOST, "fence", "--", "cat"), feed=page),
            "`quarantine save`, 1 MB": Run(save, feed=page),
            "`quarantine read --measure-only`, 1 MB": Run((GATEPOST, "quarantine", "read", item, "--measure-only")),
            "`approve --list`": Run((GATEPOST, "approve", "--list"), folder),
        }
        for name, run in runs.items():
            report(name, self.time(run))


def report(work, times):
    ours, bare = times.pop("gatepost"), times.pop("bare")
    peers = ", ".join(f"{name} {time:.0f}" for name, time in times.items())
    ratio = f"{ours / min(times.values()):.2f}" if times else ""
    print(f"| {work} | {ours:.0f} | {ours / bare:.1f} | {peers} | {ratio} |", flush=True)


def main():
    every = ("everyday", "large_commit", "range", "guard", "lockfiles", "huge_tree", "commands")
    parser = argparse.ArgumentParser(description=__doc__)
    for option, text in (
        ("--history", "a repository with over 1,000 commits"),
        ("--large", "a repository whose tree has about 3,000 files and 20 MB"),
        ("--peers", "the folder that `make bench` installs the peers in"),
    ):
        parser.add_argument(option, type=lambda text: Path(text).resolve(), required=option != "--peers", help=text)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", action="append", choices=every)
    arguments = parser.parse_args()
    print("| Work | Gatepost, ms | In bare starts | Peers, ms | Ratio to the fastest peer |\n" + "|---" * 5 + "|")
    with scratch_environment() as scratch:
        for name in arguments.only or every:
            getattr(Bench(arguments, scratch), name)()


if __name__ == "__main__":
    main()
