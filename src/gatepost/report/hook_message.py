"""What a git hook prints when it stops git or has a notice."""

from __future__ import annotations

import sys

from gatepost.model.outcome import Outcome
from gatepost.report.text import render, wants_colour
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.finding import Finding


def hook_message(action: str, stopping: list[Finding], passing: list[Finding], notes: list[str], command: str) -> str:
    """`command` is how a person runs Gatepost here."""
    outcome = Outcome(stopping + passing)
    outcome.notes = notes
    approve = f"A person can approve these in their own terminal: {command} approve"
    if stopping:
        headline = f"gatepost stopped this {action}: {_gist(stopping)}"
        advice = f"If you are an agent, stop and report this to your user.\n{approve}"
    elif action == "commit":
        headline = f"gatepost: this commit goes ahead, but its push will need approval: {_gist(passing)}"
        advice = approve
    else:
        headline = f"gatepost: this push goes ahead, for its pull request to be reviewed: {_gist(passing)}"
        advice = ""
    return render(
        outcome, headline=headline if outcome.findings else "", advice=advice, colour=wants_colour(sys.stderr)
    )


def _gist(findings: list[Finding]) -> str:
    if not findings:
        return ""
    first = min(findings, key=lambda finding: finding.verdict != "block")
    gist = f"{first.rule} in {short(first.path)}" if first.path else short(first.message, 200).rstrip(".")
    return gist + (f", and {len(findings) - 1} more" if len(findings) > 1 else "")
