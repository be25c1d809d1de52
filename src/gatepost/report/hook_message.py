"""What a git hook prints when it stops git or has a notice."""

from __future__ import annotations

import sys

from gatepost.model.outcome import Outcome
from gatepost.report.text import printed, render, wants_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.finding import Finding

_TELL_YOUR_USER = "If you are an agent, stop and report this to your user."


def hook_message(
    action: str,
    stopping: list[Finding],
    passing: list[Finding],
    notes: list[str],
    *,
    command: str,
    has_signers: bool,
    on_review_branch: bool = False,
) -> str:
    """`action` is commit, push or receive. `command` is how a person runs Gatepost here."""
    outcome = Outcome(stopping + passing)
    outcome.notes = notes
    approve = f"A person can approve these in their own terminal: {command} approve"
    if action == "receive" and has_signers:
        approve = "A listed signer can check out the branch, run `gatepost approve` and commit the file that it writes."
    elif action == "receive":
        approve = "The server's administrator can approve these by running, in this repository: gatepost approve"
    if stopping:
        verb = "rejected this push" if action == "receive" else f"stopped this {action}"
        headline, advice = f"gatepost {verb}: {_gist(stopping)}", f"{_TELL_YOUR_USER}\n{approve}"
    elif action == "commit" and not on_review_branch:
        headline, advice = f"gatepost: this commit goes ahead, but its push needs approval: {_gist(passing)}", approve
    else:
        noun = "commit" if action == "commit" else "push"
        headline, advice = f"gatepost: this {noun} goes ahead, with findings to review: {_gist(passing)}", ""
    return render(
        outcome, headline=headline if outcome.findings else "", advice=advice, colour=wants_colour(sys.stderr)
    )


def _gist(findings: list[Finding]) -> str:
    if not findings:
        return ""
    first = min(findings, key=lambda finding: finding.verdict != "block")
    gist = f"{first.rule} in {printed(first.path, 80)}" if first.path else printed(first.message, 200).rstrip(".")
    return gist + (f", and {len(findings) - 1} more" if len(findings) > 1 else "")
