"""Replay real history through `gatepost check`, one commit at a time, and count what it would have stopped."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness import GATEPOST, git, is_ordinary, recent_commits, scratch_environment


def replay(repository, number, findings_file):
    counts = Counter()
    for commit, paths in reversed(recent_commits(repository, number).items()):
        command = [GATEPOST, "check", "--range", f"{commit}^..{commit}", "--format", "json"]
        done = subprocess.run(command, cwd=repository, capture_output=True, text=True, check=False)
        if done.returncode == 1:
            counts["errors"] += 1
            print(f"{repository.name} {commit}: {done.stderr.strip()}", file=sys.stderr)
            continue
        report, ordinary = json.loads(done.stdout), is_ordinary(paths)
        counts.update(["all", report["verdict"]])
        counts.update(["ordinary", f"ordinary {report['verdict']}"] if ordinary else [])
        counts["tampering"] += any(finding["rule"] == "deps.tampered" for finding in report["findings"])
        for finding in report["findings"] if findings_file else ():
            print(json.dumps({"repository": repository.name, "ordinary": ordinary, **finding}), file=findings_file)
    return counts


def row(name, counts):
    def share(number, whole):
        return f"{number} ({100 * number / max(counts[whole], 1):.1f}%)"

    blocked = counts["ordinary block"]
    cells = (
        *(name, counts["all"], counts["ordinary"], share(blocked, "ordinary")),
        share(blocked + counts["ordinary review"], "ordinary"),
        f"{100 * counts['block'] / max(counts['all'], 1):.1f}",
        f"{100 * (counts['block'] + counts['review']) / max(counts['all'], 1):.1f}",
        *(counts["tampering"], counts["errors"]),
    )
    return "| " + " | ".join(map(str, cells)) + " |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=500)
    parser.add_argument("--findings", type=Path, help="write every finding here, a JSON object a line")
    arguments = parser.parse_args()
    findings_file = arguments.findings and arguments.findings.open("w")
    print("| Repository | Commits | Ordinary | Of those, blocked | Any finding ", end="")
    print("| Commit stops per 100 | Push stops per 100 | Tampering | Errors |\n" + "|---" * 9 + "|")
    total = Counter()
    with scratch_environment() as scratch:
        for source in (path.resolve() for path in arguments.repositories):
            # A clone, so that Gatepost's caches are not left in the original.
            copy = scratch / (source.parent.name if source.name in ("repo", ".git") else source.name)
            git(scratch, "clone", "--quiet", "--bare", "--shared", source, copy)
            counts = replay(copy, arguments.commits, findings_file)
            print(row(copy.name, counts), flush=True)
            total += counts
    print(row("All", total))


if __name__ == "__main__":
    main()
