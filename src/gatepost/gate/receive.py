"""Judge a push on the server, under the default branch's policy as it was before the push."""

from __future__ import annotations

from collections.abc import Sequence

from gatepost.gate.backstop import to_paste
from gatepost.gate.commits import judge_commits
from gatepost.gate.entries import judge_entries
from gatepost.gate.holding import judge_held
from gatepost.gate.ranges import SECRET_RULES
from gatepost.gate.refs import Update, judge_ref_targets
from gatepost.gate.session import NO_BASE, Gate
from gatepost.gate.unjudged import Unjudged
from gatepost.git.entries import tree_entries
from gatepost.git.history import commits_between
from gatepost.git.refs import BRANCHES, HELD, TAGS, exact_refs, refs_under
from gatepost.git.repository import Repository
from gatepost.model.finding import Finding
from gatepost.model.outcome import Decision
from gatepost.policy import POLICY_PATH
from gatepost.report.evidence import evidence
from gatepost.rules.trigger import EVERY_SCOPE
from gatepost.state.pending import can_be_approved

_MOST_DIFFS = 100


def default_branch(repository: Repository) -> str:
    names = _default_names(repository)
    existing = exact_refs(repository, names)
    return next((name for name in names if name in existing), names[0])


def judge_received(gate: Gate, default: str, updates: Sequence[Update]) -> Decision:
    repository = gate.repository
    names = _default_names(repository)
    before = exact_refs(repository, names)
    if default not in before:
        gate = Gate(repository, base=NO_BASE)
    # What the server's account has read says nothing about who pushes.
    gate.follows_traces = False
    # A push that makes or deletes a branch can change which one is the default.
    after = before | {update.remote_ref: update.local for update in updates}
    base, tip = before.get(default), next(filter(None, map(after.get, names)), None)
    refs = refs_under(repository, BRANCHES, TAGS)
    findings: list[Finding] = []
    judged: list[str] = []
    if tip and tip != base:
        # What enters the default branch is judged even if another branch has it: that may predate this hook.
        findings += _judge_beyond(gate, [tip], [base] if base else list(refs.values()))
        judged.append(tip)
    held = [update for update in updates if update.remote_ref.startswith(HELD)]
    others = [update for update in updates if update not in held]
    in_others, judged = _judge_refs(gate, default, others, refs, judged)
    findings += in_others
    findings += judge_held(gate, held, [*refs.values(), *judged]) if held else []
    replaced = _judge_replacement(gate, base, tip) if tip != base else []
    decision = Decision.stopping_blocks(gate.unapproved(findings + replaced))
    if base and any(finding in replaced for finding in decision.stopping):
        decision.notes.append(
            "This push drops commits from the default branch. Revert them with new commits instead, "
            "or ask the server's administrator to approve."
        )
    elif decision.stopping and gate.policy.signers:
        decision.notes += _way_forward(decision.stopping, others)
    _keep_evidence(repository, decision.stopping)
    return decision


def _judge_refs(
    gate: Gate, default: str, updates: list[Update], refs: dict[str, str], judged: list[str]
) -> tuple[list[Finding], list[str]]:
    """The findings, and all the tips judged so far. Protected refs come first, and trust only each other."""

    def is_protected(ref: str) -> bool:
        return ref == default or gate.policy.protects(ref)

    findings: list[Finding] = []
    for protected in (True, False):
        tips, in_refs = judge_ref_targets(gate, [u for u in updates if is_protected(u.remote_ref) == protected])
        known = [id for ref, id in refs.items() if not protected or is_protected(ref)]
        findings += in_refs + _judge_beyond(gate, tips, known + judged)
        judged = [*judged, *tips]
    return findings, judged


def _way_forward(findings: list[Finding], updates: Sequence[Update]) -> list[str]:
    """The server keeps nothing of a rejected push, so a signer can see it only under a holding ref."""
    if any(finding.rule in SECRET_RULES or not can_be_approved(finding) for finding in findings):
        return []
    steps = []
    for update in updates:
        if update.local and update.remote_ref.startswith(BRANCHES):
            ref = HELD + to_paste(update.remote_ref.removeprefix(BRANCHES))
            steps.append(
                f"To have it signed, push it where no CI runs: `git push origin +{update.local[:12]}:{ref}`. "
                f"Then ask a listed signer to run `gatepost approve --ref {ref} --push`."
            )
    return steps


def _judge_beyond(gate: Gate, tips: list[str], known: list[str]) -> list[Finding]:
    graph = commits_between(gate.repository, tips, known) if tips else {}
    return judge_commits(gate, graph, tips, unjudged=Unjudged(gate, known, lambda: known, has_reflogs=False)).findings


def _default_names(repository: Repository) -> list[str]:
    """HEAD may name a branch that nobody ever pushed, as `git init --bare` leaves it."""
    return [*repository.lines("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)), "refs/heads/main", "refs/heads/master"]


def _judge_replacement(gate: Gate, base: str | None, tip: str | None) -> list[Finding]:
    """Moving the default branch back, deleting it or making it of old commits changes files with no commit to judge."""
    repository = gate.repository
    if base and tip and not commits_between(repository, [base], [tip]):
        return []
    entries = tree_entries(repository, base, tip or repository.empty_tree())
    return judge_entries(gate, [entry for entry in entries if base or entry.path == POLICY_PATH], EVERY_SCOPE, tip)


def _keep_evidence(repository: Repository, findings: list[Finding]) -> None:
    """Git deletes a rejected push's objects, and the administrator must see what they approve."""
    if not findings:
        return
    # No mask is sure enough to keep a rejected secret's file on the server.
    secret = {finding.path for finding in findings if finding.family == "credential"}
    for finding in [finding for finding in findings if finding.path not in secret][:_MOST_DIFFS]:
        finding.details = {"shown": "\n".join(evidence(finding, repository.objects.read))}
