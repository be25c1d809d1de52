"""Findings for a person or an agent to read. A clean run is empty."""

from __future__ import annotations

from gatepost.model.finding import BLOCK, REVIEW
from gatepost.text import escape, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.finding import Finding
    from gatepost.model.outcome import Outcome


def render(outcome: Outcome, *, headline: str = "", advice: str = "") -> str:
    """`headline` comes first and stands alone. `advice` follows the closing count."""
    blocks = [headline, *map(describe, sorted(outcome.findings, key=lambda finding: finding.verdict != BLOCK))]
    blocks += [f"note: {escape(note)}" for note in outcome.notes]
    if outcome.findings:
        blocks.append(f"{tally(outcome.findings)}. {advice}".rstrip())
    return "\n\n".join(filter(None, blocks))


def describe(finding: Finding) -> str:
    lines = [f"{finding.verdict:6} {finding.rule}  {place(finding)}".rstrip(), f"  {escape(finding.message)}"]
    if finding.source:
        lines.append(f"  It appeared in {escape(finding.source)}.")
    if finding.fix:
        lines.append(f"  {escape(finding.fix)}")
    return "\n".join(lines)


def place(finding: Finding) -> str:
    where = short(finding.path or "", 200)
    if finding.line:
        where = f"{where}:{finding.line}" if where else f"line {finding.line}"
    return f"{where} (in {finding.commit[:10]})".lstrip() if finding.commit else where


def tally(findings: list[Finding]) -> str:
    counts = ((sum(f.verdict == v for f in findings), word) for v, word in ((BLOCK, "blocked"), (REVIEW, "to review")))
    return ", ".join(f"{number} {word}" for number, word in counts if number)
