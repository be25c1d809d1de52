"""The JSON format. Its fields are a contract, kept apart from the internal types."""

from gatepost.model.finding import Finding
from gatepost.model.outcome import Outcome
from gatepost.report.inert import dump_json

SCHEMA = 1


def render(outcome: Outcome) -> str:
    return dump_json(
        {
            "schema": SCHEMA,
            "verdict": outcome.verdict,
            "scanned": {"commits": outcome.commits, "files": outcome.files},
            "findings": [_fields(finding) for finding in outcome.findings],
            "notes": outcome.notes,
        }
    )


def _fields(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "verdict": finding.verdict,
        "path": finding.path,
        "line": finding.line,
        "commit": finding.commit,
        "message": finding.message,
        "fix": finding.fix or None,
        "fingerprint": finding.fingerprint,
        "source": finding.source,
    }
