"""Print the shares of a list of shell commands that the screen blocks and reviews. None is run.

Usage: python benchmarks/screen_commands.py COMMANDS.jsonl [--show]

Each line is an object with `command` and `cwd`, which is taken as the project's root.
"""

import argparse
import json
from collections import Counter

from gatepost.model.finding import VERDICTS, worst
from gatepost.rules.shell.place import Place
from gatepost.rules.shell.screen import screen_script
from gatepost.text import short


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", type=argparse.FileType(encoding="utf-8"))
    parser.add_argument("--show", action="store_true", help="also print each command that does not pass")
    arguments = parser.parse_args()
    verdicts: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for row in map(json.loads, filter(str.strip, arguments.commands)):
        findings = screen_script(row["command"], Place(row["cwd"]))
        verdicts[worst(findings)] += 1
        rules.update({finding.rule for finding in findings})
        if findings and arguments.show:
            print(f"{worst(findings):6} {findings[0].message}\n       {short(row['command'], 200)}")
    for verdict in VERDICTS:
        print(f"{verdict:6} {verdicts[verdict]:5} {verdicts[verdict] / max(verdicts.total(), 1):6.1%}")
    for rule, number in rules.most_common():
        print(f"  {rule:22} {number}")


if __name__ == "__main__":
    main()
