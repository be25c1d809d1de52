"""One run of the gate in one repository: what it trusts, and how it judges."""

from __future__ import annotations

import os

from gatepost.model.finding import BLOCK, DEPENDENCY
from gatepost.policy import DENIED_PACKAGE
from gatepost.state.approvals import Approvals, file_keys
from gatepost.state.baseline import load_baseline
from gatepost.state.cache import Cache
from gatepost.state.files import user_state_folder
from gatepost.trust.policy import load_policy, with_other_layers
from gatepost.trust.remotes import URL, Trust

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from gatepost.engine import Engine
    from gatepost.git.repository import Repository
    from gatepost.model.change import ChangeSet
    from gatepost.model.finding import Finding
    from gatepost.model.outcome import Outcome
    from gatepost.policy import Policy
    from gatepost.trust.base import GitBase
    from gatepost.trust.signatures import SignedApprovals

# As a base: nothing is trusted, as on a server that has no branch yet.
NO_BASE = "none"


class Gate:
    def __init__(self, repository: Repository, *, base: str | None = None, adds_approved: bool = False) -> None:
        """`base` is a commit that stands for the trusted base, such as A in `A..B`.

        The policy and hosts that a person has approved are added to it only with `adds_approved`.
        """
        self.repository = repository
        self.state_folder = os.path.join(repository.common_dir, "gatepost")
        self.baseline = load_baseline(self.state_folder)
        self.approvals = Approvals(self.state_folder)
        self.user_approvals = Approvals(user_state_folder())
        approved_urls = self.approvals.subjects(URL) | self.user_approvals.subjects(URL)
        self.trust = Trust(repository, [*self.baseline.urls, *approved_urls] if self.baseline else ())
        self._cache = Cache(self.state_folder)
        self._additions = None if base and not adds_approved else self.approvals
        self._base_commits = None if base is None else {} if base == NO_BASE else {"range": base}
        # The commits judged so far, and the index: signed approvals in their trees count.
        self.judged_places: list[str] = []
        # By scopes and commit: what its own files hold.
        self.commit_findings: dict[tuple[str, ...], dict[str | None, list[Finding]]] = {}
        self.follows_traces = True
        # False to answer as CI would, which sees only signatures.
        self.counts_local_approvals = True
        # The default branch's tip, where the base is another branch: only its policy lists signers.
        self.signers_commit: str | None = None
        self._base: GitBase | None = None
        self._policy: Policy | None = None
        self._signed: dict[tuple[str, ...], SignedApprovals] = {}
        self._engines: dict[tuple[str, ...], Engine] = {}

    @property
    def project(self) -> str:
        """The main work tree, by which the person's config names this repository."""
        return self.repository.common_dir.removesuffix("/.git")

    @property
    def base_commit(self) -> str | None:
        return next(iter(self._commits().values()), None)

    @property
    def base(self) -> GitBase:
        if self._base is None:
            from gatepost.trust.base import GitBase

            urls = self.trust.urls if self._additions else ()
            self._base = GitBase(self.repository, self._commits(), self._cache, self._additions, urls)
        return self._base

    @property
    def policy(self) -> Policy:
        if self._policy is None:
            shared = load_policy(self.repository, self.base_commit, self._cache, self._additions)
            if self.signers_commit:
                listing = load_policy(self.repository, self.signers_commit, self._cache, None)
                shared.signers = listing.signers
                shared.independent_signer = shared.independent_signer or listing.independent_signer
            self._policy = with_other_layers(shared, self.project)
        return self._policy

    @policy.setter
    def policy(self, policy: Policy) -> None:
        self._policy = policy

    def is_protected(self, ref: str) -> bool:
        """Whether a destination, by its full name, is a protected branch, a tag or another ref that is no branch."""
        return self.trust.is_protected(ref, self.policy)

    def trusted_history(self, *, protected: bool, remotes: Iterable[str] | None = None) -> list[str]:
        """The tips of what is not judged again on the way to a protected or a topic branch."""
        return self.trust.history(self.policy if protected else None, remotes)

    def engine(self, scopes: Collection[str]) -> Engine:
        key = tuple(scopes)
        if key not in self._engines:
            from gatepost.engine import Engine
            from gatepost.quarantine.leaks import stored_item_check
            from gatepost.rules.trigger import INHERENT

            check = stored_item_check() if INHERENT in scopes else None
            self._engines[key] = Engine(self.base, self.policy, scopes, extra_check=check)
        return self._engines[key]

    def judge(self, change_sets: Iterable[ChangeSet], scopes: Collection[str]) -> list[Finding]:
        """The findings under the policy, approved or not."""
        engine = self.engine(scopes)
        return [finding for changes in change_sets for finding in engine.judge(changes)]

    def unapproved(self, findings: Iterable[Finding], other_folders: Sequence[str] = ()) -> list[Finding]:
        """Fold repeats, drop what a person has approved, and trace the rest to text read here or in `other_folders`."""
        left = self.uncovered(findings)
        if self.follows_traces and any(finding.subjects for finding in left):
            from gatepost.tracing import raise_traced

            folders = filter(None, [self.repository.root, *other_folders])
            raise_traced(left, self.base, self.policy.trusted_hosts, list(folders))
            for finding in left:
                # Tracing may have raised its risk.
                if finding.source and self.policy.stated(finding.rule, finding.risk) == BLOCK:
                    finding.verdict = BLOCK
        has_dependencies = any(finding.family == "deps" for finding in left)
        if has_dependencies and self.counts_local_approvals and (decided := self.approvals.subjects(DEPENDENCY)):
            from gatepost.gate.dependencies import without_decided

            return without_decided(left, decided, self.policy)
        return left

    def uncovered(self, findings: Iterable[Finding]) -> list[Finding]:
        """Fold repeats, and drop what any approval covers."""
        return self.unsigned(finding for finding in findings if not self._is_approved_here(finding))

    def _is_approved_here(self, finding: Finding) -> bool:
        if finding.rule == DENIED_PACKAGE or not self.counts_local_approvals:
            return False
        return self.approvals.covers(finding) or self.user_approvals.covers(finding)

    def explain_approvals(self, found: list[Finding], outcome: Outcome) -> None:
        """Add to an outcome who approved those of `found` that it lacks, and why any signature did not count."""
        from gatepost.model.outcome import Approved

        left = {finding.fingerprint: finding for finding in outcome.findings}
        signed = self._signed_approvals()
        for finding in {f.fingerprint: f for f in found if f.fingerprint not in left}.values():
            records = self.approvals.of_file(finding) or self.user_approvals.of_file(finding)
            if signed and (approved := signed.approval_of(finding)):
                outcome.approved.append(approved)
            elif records and self._is_approved_here(finding):
                record = next((each for each in records if each["id"] == finding.fingerprint), records[-1])
                outcome.approved.append(Approved(finding, None, record["time"]))
        for fingerprint, reason in signed.refusals.items() if signed else ():
            if fingerprint in left and left[fingerprint].verdict == BLOCK:
                outcome.notes.append(f"A signature for {left[fingerprint].path} does not count: {reason}.")

    def paths_with_approvals(self, findings: Iterable[Finding]) -> set[str | None]:
        """The findings' files that any approval names, valid or not."""
        files = {record["file"] for record in self.approvals.records}
        if signed := self._signed_approvals():
            files.update(signed.files)
        return {finding.path for finding in findings if not files.isdisjoint(file_keys(finding))}

    def unsigned(self, findings: Iterable[Finding]) -> list[Finding]:
        """Fold repeats, and drop what a listed signer has approved."""
        first: dict[str, Finding] = {}
        for finding in findings:
            first.setdefault(finding.fingerprint, finding)
        signed = self._signed_approvals() if first else None
        return [f for f in first.values() if f.rule == DENIED_PACKAGE or not (signed and signed.approval_of(f))]

    def _signed_approvals(self) -> SignedApprovals | None:
        if not (self.judged_places and self.base_commit and self._policy and self._policy.signers):
            return None
        from gatepost.trust.signatures import SignedApprovals

        places = tuple(dict.fromkeys(self.judged_places))
        if places not in self._signed:
            self._signed[places] = SignedApprovals(self.repository, self.base_commit, self._policy, places)
        return self._signed[places]

    def _fallback_base(self) -> str | None:
        if self.baseline:
            return self.baseline.base
        from gatepost.trust.default_branch import base_without_install

        return base_without_install(self.repository)

    def _commits(self) -> dict[str, str]:
        if self._base_commits is None:
            self._base_commits = self.trust.default_branches()
            if not self._base_commits:
                fallback = self._fallback_base()
                self._base_commits = {"0": fallback} if fallback and self.repository.commit(fallback) else {}
        return self._base_commits
