"""Run Gatepost and two secret scanners on the examples that four scanners keep beside their rules.

Each example is a file of its own, and counts as flagged when a tool reports anything in it.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from harness import GATEPOST, git, scratch_environment
from peer_examples import betterleaks_examples, trufflehog_examples, yaml_examples

VALUE_RULES = {f"credential.{name}" for name in ("token", "private-key", "url-password", "value", "file")}


def output(command, folder, statuses):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def gatepost(program, folder):
    report = json.loads(output([program, "check", "--staged", "--format", "json"], folder, (0, 2, 3)))
    return {finding["path"] for finding in report["findings"] if finding["rule"] in VALUE_RULES}


def betterleaks(program, folder):
    report = folder.parent / "betterleaks.json"
    output([program, "git", ".", "--staged", "--no-banner", "--output", report], folder, (0, 1))
    return {finding["location"]["path"] for finding in json.loads(report.read_text())["findings"]}


def kingfisher(program, folder):
    options = ["--no-validate", "--no-update-check", "--no-dedup", "--git-history", "none", "--format", "jsonl"]
    rows = map(json.loads, output([program, "scan", ".", *options], folder, (0, 200)).splitlines())
    return {Path(row["finding"]["path"]).name for row in rows if "finding" in row}


def flagged_by_each(examples, tools):
    with scratch_environment() as scratch:
        folder = scratch / "files"
        folder.mkdir()
        for name, example in examples.items():
            (folder / name).write_text(example.text + "\n", errors="replace")
        git(folder, "init", "--quiet")
        git(folder, "commit", "--quiet", "--allow-empty", "--message", "Start")
        git(folder, "add", ".")
        return {name: run(program, folder) for name, (run, program) in tools.items()}


def print_table(examples, flagged):
    print(f"| Examples | Number | {' | '.join(flagged)} |\n" + "|---" * (2 + len(flagged)) + "|")
    groups = {}
    for name, example in examples.items():
        groups.setdefault((not example.is_secret, example.source), set()).add(name)
    for (is_false, source), names in sorted(groups.items()):
        shares = (f"{len(names & found)} ({len(names & found) / len(names):.1%})" for found in flagged.values())
        print(f"| {source}, {'false' if is_false else 'true'} | {len(names)} | {' | '.join(shares)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--betterleaks", type=Path, required=True, help="a clone of betterleaks/betterleaks")
    parser.add_argument("--kingfisher", type=Path, required=True, help="a clone of mongodb/kingfisher")
    parser.add_argument("--peers", type=Path, required=True, help="the environment that has their programs")
    parser.add_argument("--titus", type=Path, help="a clone of praetorian-inc/titus")
    parser.add_argument("--trufflehog", type=Path, help="a clone of trufflesecurity/trufflehog")
    arguments = parser.parse_args()
    unread = []
    every = list(betterleaks_examples(arguments.betterleaks, unread))
    every += yaml_examples("kingfisher", arguments.kingfisher, "data/rules")
    if arguments.titus:
        # Titus took many of its rules from kingfisher.
        known = {example.text.strip() for example in every}
        titus = yaml_examples("Titus", arguments.titus, "pkg/rule/rules")
        every += [example for example in titus if example.text.strip() not in known]
    if arguments.trufflehog:
        every += trufflehog_examples(arguments.trufflehog)
    examples = {f"{number}.txt": example for number, example in enumerate(dict.fromkeys(every))}
    tools = {"Gatepost": (gatepost, GATEPOST)}
    for run in (betterleaks, kingfisher):
        tools[run.__name__] = (run, next(arguments.peers.resolve().glob(f"lib/*/*/*/bin/{run.__name__}")))
    print_table(examples, flagged_by_each(examples, tools))
    print(f"\nRules whose examples could not be read: {len(unread)}")


if __name__ == "__main__":
    main()
