"""Print the shares of a list of shell commands that the guard denies, asks about and finds unfamiliar. None is run.

Usage: python benchmarks/screen_commands.py COMMANDS.jsonl [--show]

Each line is an object with `command` and `cwd`, which is taken as the project's root. With `checkout`, a clone of the
project on this machine stands in for `cwd`, so that its dependencies are known, and the folders above it for the
author's. `folder` is where the shell stood, if not at the root. Secrets are taken to be masked in results.
"""

import argparse
import json
import os
import re
from collections import Counter

from gatepost.gate.surroundings import Surroundings
from gatepost.model.finding import BLOCK, Finding
from gatepost.rules.shell import texts
from gatepost.rules.shell.place import Place
from gatepost.rules.shell.screen import screen_script
from gatepost.screen.commands import place_of
from gatepost.text import short

MACOS_TEMP = r"(/private)?/var/folders/\w+/\w+/T\b"
OUTCOMES = ("denied", "asked", "unfamiliar", "outside", "passed")


def outcome_of(findings: list[Finding]) -> str:
    """The guard leaves what is only unfamiliar, or only reads outside, to the agent's own rules."""
    rules = {finding.rule for finding in findings}
    if any(finding.verdict == BLOCK for finding in findings):
        return "denied"
    if rules - {texts.UNFAMILIAR.id, texts.OUTSIDE.id}:
        return "asked"
    if texts.UNFAMILIAR.id in rules:
        return "unfamiliar"
    return "outside" if rules else "passed"


def stand_ins_for(root: str, checkout: str) -> dict[str, str]:
    """For the author's root, the folder above it and their home folder. This sets HOME to match."""
    above, folder = os.path.dirname(root), os.path.dirname(checkout)
    home = re.match(r"/(Users|home)/[^/]+", root)
    os.environ["HOME"] = os.path.dirname(folder) if home and home[0] != above else folder
    if not home:
        return {root: checkout}
    return {root: checkout, f"{above}/": f"{folder}/", home[0]: os.environ["HOME"]}


def findings_of(row: dict[str, str]) -> list[Finding]:
    if not (checkout := row.get("checkout")):
        return screen_script(row["command"], Place(row["cwd"], folder=row.get("folder"), masks_results=True))

    stand_ins = stand_ins_for(row["cwd"], checkout)

    def on_this_machine(text: str) -> str:
        text = re.sub(MACOS_TEMP, "/tmp", text)
        return re.sub("|".join(map(re.escape, stand_ins)), lambda found: stand_ins[found[0]], text)

    place = place_of(Surroundings(checkout), on_this_machine(row.get("folder", checkout)), checkout)
    place.masks_results = True
    return screen_script(on_this_machine(row["command"]), place)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", type=argparse.FileType(encoding="utf-8"))
    parser.add_argument("--show", action="store_true", help="also print each command that does not pass")
    arguments = parser.parse_args()
    outcomes: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for row in map(json.loads, filter(str.strip, arguments.commands)):
        findings = findings_of(row)
        outcomes[outcome_of(findings)] += 1
        rules.update({finding.rule for finding in findings})
        if findings and arguments.show:
            print(f"{outcome_of(findings):10} {findings[0].message}\n           {short(row['command'], 200)}")
    for outcome in OUTCOMES:
        print(f"{outcome:10} {outcomes[outcome]:5} {outcomes[outcome] / max(outcomes.total(), 1):6.1%}")
    for rule, number in rules.most_common():
        print(f"  {rule:22} {number}")


if __name__ == "__main__":
    main()
