"""GitLab's Code Quality report."""

from gatepost.model.finding import BLOCK
from gatepost.model.outcome import Outcome
from gatepost.report.hosted import paragraph, path_of, with_ids
from gatepost.report.inert import dump_json, for_viewer
from gatepost.text import escape


def render(outcome: Outcome) -> str:
    return dump_json(
        [
            {
                "type": "issue",
                "categories": ["Security"],
                "check_name": finding.rule,
                "description": for_viewer(paragraph(finding)),
                "fingerprint": fingerprint,
                "severity": "blocker" if finding.verdict == BLOCK else "minor",
                "location": {"path": escape(path_of(finding)), "lines": {"begin": finding.line or 1}},
            }
            for finding, fingerprint in with_ids(outcome.findings)
        ]
    )
