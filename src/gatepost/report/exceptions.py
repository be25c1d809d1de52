"""Findings as `[[exceptions]]` entries, for a repository that adopts Gatepost with findings already in it."""

from gatepost.model.finding import Finding
from gatepost.report.text import place


def policy_entries(findings: list[Finding]) -> str:
    return "\n".join(
        f"# {place(finding)}\n"
        "[[exceptions]]\n"
        f'rule = "{finding.rule}"\n'
        f'fingerprint = "{fingerprint}"\n'
        'reason = "Present before Gatepost was adopted."\n'
        for fingerprint, finding in {finding.fingerprint: finding for finding in findings}.items()
    )
