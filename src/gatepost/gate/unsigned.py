"""CI for a team without signers. No approval can reach it, so it must not fail on what a person may have approved."""

from __future__ import annotations

from gatepost.model.finding import BLOCK, REVIEW
from gatepost.model.outcome import Outcome
from gatepost.text import count

ALWAYS_BLOCK = (
    *("credential.token", "credential.private-key", "credential.url-password", "credential.value", "credential.file"),
    "deps.tampered",
    # What could not be read may hold either.
    *("deps.unreadable", "path.too-large"),
)


def ease_blocks(outcome: Outcome) -> None:
    eased = [finding for finding in outcome.findings if finding.verdict == BLOCK and finding.rule not in ALWAYS_BLOCK]
    for finding in eased:
        finding.verdict = REVIEW
    if eased:
        outcome.notes.append(f"{count(len(eased), 'finding')} would block if the base's policy listed signers.")
