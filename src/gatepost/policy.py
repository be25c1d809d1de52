"""The layers of policy, and their effect on findings."""

from __future__ import annotations

import time

from gatepost.model.finding import ALLOW, BLOCK, DANGER, GAIN, REVIEW, ROUTINE, VERDICTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from gatepost.known.token_formats.notation import TokenFormat
    from gatepost.model.change import ChangeSet
    from gatepost.model.finding import Finding, Risk, Verdict

POLICY_PATH = ".gatepost.toml"
PROTECTED_BRANCHES = ("main", "master", "develop", "release*", "stable*", "prod*")
DEFAULT_LAYER = "default"
# A gain keeps its rule's own verdict.
_DEFAULT_VERDICTS: dict[Risk, Verdict] = {ROUTINE: REVIEW, DANGER: BLOCK}
# The second is a deny list's finding, and whoever wrote that list has spoken.
_NEVER_LOOSENED = ("shell.bypass", "shell.denied")
# No verdict, approval or signature lifts it: the list's owner has decided already.
DENIED_PACKAGE = "deps.denied"


class Policy:
    """Made from settings that `rules.policy.file` has checked. With none, it is the defaults."""

    def __init__(self, settings: dict[str, Any] | None = None) -> None:
        settings = settings or {}
        # For `explain`.
        self.name = "repository"
        # The file of an organisation's layer, which an agent must not write.
        self.path = ""
        self.rules: dict[str, Verdict] = settings.get("rules", {})
        self.risks: dict[Risk, Verdict] = settings.get("risk", {})
        self.exceptions: list[dict[str, str]] = list(filter(_is_in_date, settings.get("exceptions", [])))
        self.trusted_hosts: list[str] = settings.get("trusted_hosts", [])
        self.review_branches: list[str] = settings.get("review_branches", [])
        self.protected_branches: list[str] = settings.get("protected_branches", list(PROTECTED_BRANCHES))
        self.denied_packages: list[str] = settings.get("denied_packages", [])
        self.independent_signer: bool = settings.get("independent_signer", False)
        self.signers: list[str] = settings.get("signers", [])
        self.native_hook: bool = settings.get("native_hook", True)
        self.shell_allow: list[str] = settings.get("shell", {}).get("allow", [])
        self.shell_deny: list[str] = settings.get("shell", {}).get("deny", [])
        self.token_formats = _token_formats(settings.get("tokens", []))
        self._keys = set(settings)
        # The organisation's layers, which `stand_on` adds.
        self.floors: list[Policy] = []
        # The person's own layer, which `trust.policy` adds.
        self.personal: Policy | None = None
        # An old repository may have thousands, and as many findings. Those by path alone are under None.
        self._by_fingerprint: dict[str | None, list[dict[str, str]]] = {}
        for entry in self.exceptions:
            self._by_fingerprint.setdefault(entry.get("fingerprint"), []).append(entry)
        self._matchers: dict[str, Callable[[str], bool]] = {}

    def stand_on(self, floor: Policy) -> None:
        """Add a layer that this one cannot lower."""
        self.floors.append(floor)
        self.signers = self.signers + floor.signers
        self.independent_signer = self.independent_signer or floor.independent_signer
        self.denied_packages = self.denied_packages + floor.denied_packages
        self.token_formats = self.token_formats + floor.token_formats
        self.trusted_hosts = self.trusted_hosts + floor.trusted_hosts
        self.review_branches = self.review_branches + floor.review_branches
        self.shell_allow = self.shell_allow + floor.shell_allow
        self.shell_deny = self.shell_deny + floor.shell_deny
        if "protected_branches" in floor._keys:
            self.protected_branches = self.protected_branches + floor.protected_branches
        if "native_hook" in floor._keys and floor.native_hook:
            self.native_hook = True

    def floor(self, rule: str, risk: Risk) -> Verdict | None:
        """The least that the organisation takes. None where it leaves the rule to the repository."""
        said = [verdict for layer in self.floors if (verdict := layer._as_floor(rule, risk))]
        return _strictest(*said) if said else None

    @property
    def floor_hosts(self) -> list[str]:
        """The trusted hosts that count for a rule with a floor."""
        return [host for layer in self.floors for host in layer.trusted_hosts]

    @property
    def floor_allow(self) -> list[str]:
        """The allowed commands that count for a rule with a floor."""
        return [command for layer in self.floors for command in layer.shell_allow]

    def with_denied_packages(self, findings: list[Finding], changes: ChangeSet | None = None) -> list[Finding]:
        """Call it before `apply`, which may drop the findings that name the packages."""
        if not self.denied_packages:
            return findings
        from gatepost.known.file_kinds import may_hold_commands

        # No rule need have reported an install command. Other commits load no parser.
        if not findings and not (changes and any(map(may_hold_commands, changes.paths))):
            return findings
        from gatepost.rules.deps.denied import denied_among

        return [*denied_among(findings, self.denied_packages, changes), *findings]

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Set each finding's verdict, and drop those that are allowed or excepted."""
        kept = []
        for finding in findings:
            finding.verdict = self.verdict(finding.rule, finding.risk, finding.verdict)
            is_excepted = any(layer._is_excepted(finding) for layer in self._may_except(finding))
            if finding.verdict != ALLOW and (not is_excepted or self._persons(finding.rule) in (REVIEW, BLOCK)):
                kept.append(finding)
        return kept

    def _may_except(self, finding: Finding) -> list[Policy]:
        layers = self.floors if self.floor(finding.rule, finding.risk) else [self, *self.floors]
        return [layer for layer in layers if layer.exceptions]

    def stated(self, rule: str, risk: Risk) -> Verdict | None:
        """What the layers say, of which the strictest counts."""
        shared, persons = self._shared(rule, risk), self._persons(rule)
        return _strictest(shared, persons) if shared and persons else shared or persons

    def person_may_loosen(self, rule: str) -> bool:
        """Only how commands are judged, and only where no other layer has spoken."""
        return rule.startswith("shell.") and rule not in _NEVER_LOOSENED and not self._shared(rule, GAIN)

    def _persons(self, rule: str) -> Verdict | None:
        if self.personal is None:
            return None
        if rule == "shell.denied" and self.personal.shell_deny:
            return BLOCK
        return self.personal._own(rule, GAIN)

    def _shared(self, rule: str, risk: Risk) -> Verdict | None:
        own, floor = self._own(rule, risk), self.floor(rule, risk)
        return _strictest(own, floor) if own and floor else own or floor

    def _as_floor(self, rule: str, risk: Risk) -> Verdict | None:
        if (rule == "shell.denied" and self.shell_deny) or (rule == DENIED_PACKAGE and self.denied_packages):
            return BLOCK
        verdict = self._own(rule, risk)
        return None if verdict == ALLOW else verdict

    def _own(self, rule: str, risk: Risk) -> Verdict | None:
        """The rule's entry, else its family's, else `[risk]`. Nothing else reads those."""
        family = rule.partition(".")[0]
        # `[risk]` is about changes. With `gain = "block"` an agent must still be able to ask about a command.
        by_risk = None if family == "shell" else self.risks.get(risk)
        return self.rules.get(rule) or self.rules.get(family) or by_risk

    def verdict(self, rule: str, risk: Risk, own: Verdict) -> Verdict:
        """The verdict in force. `own` is the rule's."""
        return self.ruling(rule, risk, own)[0]

    def ruling(self, rule: str, risk: Risk, own: Verdict) -> tuple[Verdict, str]:
        """The verdict in force, and the layer that set it."""
        said = None if rule == DENIED_PACKAGE else self._own(rule, risk)
        verdict, layer = (said, self.name) if said else (_DEFAULT_VERDICTS.get(risk, own), DEFAULT_LAYER)
        for floor in self.floors:
            if (least := floor._as_floor(rule, risk)) and _strictest(least, verdict) == least:
                verdict, layer = least, floor.name
        persons = self._persons(rule)
        if persons and (self.person_may_loosen(rule) or _strictest(persons, verdict) != verdict):
            return persons, "person"
        return verdict, layer

    def is_notice(self, finding: Finding) -> bool:
        """Whether a topic branch takes it without a person. A `review` that policy states asks at every push."""
        asks = self.stated(finding.rule, finding.risk) in (REVIEW, BLOCK)
        return finding.risk == ROUTINE and finding.verdict == REVIEW and not asks

    def is_review_branch(self, ref: str) -> bool:
        return _is_branch_among(ref, self.review_branches) and not self.protects(ref)

    def review_branch_takes(self, ref: str, finding: Finding) -> bool:
        """Without a person. What the organisation wants reviewed passes only to its own review branches."""
        if finding.verdict == BLOCK or finding.risk == DANGER:
            return False
        layers = [layer for layer in self.floors if layer._as_floor(finding.rule, finding.risk)]
        return all(_is_branch_among(ref, layer.review_branches) for layer in layers)

    def protects(self, ref: str) -> bool:
        """By its full name alone: a listed branch, or a ref that is no branch. `Gate.is_protected` adds the default."""
        return not ref.startswith("refs/heads/") or _is_branch_among(ref, self.protected_branches)

    def _is_excepted(self, finding: Finding) -> bool:
        return any(
            entry.get("rule", finding.rule) in (finding.rule, finding.family)
            and ("path" not in entry or (finding.path and self._matches(entry["path"], finding.path)))
            for key in (finding.fingerprint, None)
            for entry in self._by_fingerprint.get(key, ())
        )

    def _matches(self, pattern: str, path: str) -> bool:
        if pattern not in self._matchers:
            from gatepost.parsers.path_patterns import exception_matcher

            self._matchers[pattern] = exception_matcher(pattern)
        return self._matchers[pattern](path)


def _is_in_date(exception: dict[str, str]) -> bool:
    """It holds through its last day, in UTC."""
    return "expires" not in exception or time.strftime("%Y-%m-%d", time.gmtime()) <= exception["expires"]


def _strictest(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=VERDICTS.index)


def _token_formats(entries: list[dict[str, Any]]) -> list[TokenFormat]:
    if not entries:
        return []
    from gatepost.rules.credential.secrets.team_tokens import learn_formats

    return learn_formats(entries)


def _is_branch_among(ref: str, patterns: list[str]) -> bool:
    if not ref.startswith("refs/heads/"):
        return False
    name = ref.removeprefix("refs/heads/")
    # A remote may have thousands of branches, and most differ from a pattern in their first letter.
    starts = name[:1] + "*?["
    likely = [pattern for pattern in patterns if pattern[:1] in starts]
    return bool(likely) and (name in likely or _fits_any(name, likely))


def _fits_any(name: str, patterns: list[str]) -> bool:
    from fnmatch import fnmatchcase

    return any(fnmatchcase(name, pattern) for pattern in patterns)
