"""A repository's policy, and its effect on findings."""

from __future__ import annotations

from gatepost.model.finding import ALLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from gatepost.model.finding import Finding, Verdict

POLICY_PATH = ".gatepost.toml"


class Policy:
    """Made from settings that `rules.policy_file` has checked. With none, it is the defaults."""

    def __init__(self, settings: dict[str, Any] | None = None) -> None:
        settings = settings or {}
        self.rules: dict[str, Verdict] = settings.get("rules", {})
        self.exceptions: list[dict[str, str]] = settings.get("exceptions", [])
        self.trusted_hosts: list[str] = settings.get("trusted_hosts", [])
        self.review_branches: list[str] = settings.get("review_branches", [])
        self.signers: list[str] = settings.get("signers", [])
        self.native_hook: bool = settings.get("native_hook", True)
        self.shell_allow: list[str] = settings.get("shell", {}).get("allow", [])
        self.shell_deny: list[str] = settings.get("shell", {}).get("deny", [])

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Set each finding's verdict, and drop those that are allowed or excepted."""
        kept = []
        for finding in findings:
            finding.verdict = self.rules.get(finding.rule) or self.rules.get(finding.family) or finding.verdict
            if finding.verdict != ALLOW and not any(_covers(entry, finding) for entry in self.exceptions):
                kept.append(finding)
        return kept

    def is_review_branch(self, ref: str) -> bool:
        if not self.review_branches or not ref.startswith("refs/heads/"):
            return False
        from fnmatch import fnmatchcase

        return any(fnmatchcase(ref.removeprefix("refs/heads/"), pattern) for pattern in self.review_branches)


def _covers(exception: dict[str, str], finding: Finding) -> bool:
    if exception.get("rule", finding.rule) not in (finding.rule, finding.family):
        return False
    if "fingerprint" in exception and exception["fingerprint"] != finding.fingerprint:
        return False
    if "path" not in exception:
        return True
    from pathspec import GitIgnoreSpec

    return bool(finding.path) and GitIgnoreSpec.from_lines([exception["path"].casefold()]).match_file(
        (finding.path or "").casefold()
    )
