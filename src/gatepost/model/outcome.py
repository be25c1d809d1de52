"""The result of one run, as reports see it."""

from __future__ import annotations

from gatepost.model.finding import ALLOW, BLOCK, REVIEW, worst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatepost.model.finding import Finding, Verdict

EXIT_CODES = {ALLOW: 0, REVIEW: 2, BLOCK: 3}


class Outcome:
    def __init__(self, findings: Iterable[Finding] = (), *, commits: int = 0, files: int = 0) -> None:
        self.findings = list(findings)
        self.commits = commits
        self.files = files
        # Limits of the run that are no findings, such as a shallow history.
        self.notes: list[str] = []

    @property
    def verdict(self) -> Verdict:
        return worst(self.findings)

    def exit_code(self, fail_on: str = REVIEW) -> int:
        return 0 if (self.verdict, fail_on) == (REVIEW, BLOCK) else EXIT_CODES[self.verdict]
