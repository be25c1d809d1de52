"""Judge a push on the server, under the default branch's policy as it was before the push."""

from __future__ import annotations

from gatepost.gate.commits import judge_commits
from gatepost.gate.decision import Decision
from gatepost.gate.entries import judge_entries
from gatepost.gate.refs import judge_ref_targets
from gatepost.git.entries import tree_entries
from gatepost.git.history import commits_between
from gatepost.policy import POLICY_PATH
from gatepost.rules.trigger import EDIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.gate.refs import Update
    from gatepost.gate.session import Gate
    from gatepost.git.repository import Repository
    from gatepost.model.finding import Finding


def default_branch(repository: Repository) -> str:
    """HEAD may name a branch that nobody ever pushed, as `git init --bare` leaves it."""
    named = repository.lines("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))
    names = [*named, "refs/heads/main", "refs/heads/master"]
    return next((name for name in names if repository.commit(name)), names[0])


def judge_received(gate: Gate, default: str, updates: Sequence[Update]) -> Decision:
    repository, base = gate.repository, gate.base_commit
    # What the server's account has read says nothing about who pushes.
    gate.follows_traces = False
    tips, findings = judge_ref_targets(gate, [update for update in updates if update.remote_ref != default])
    known = repository.lines("rev-parse", "--branches", "--tags")
    findings += judge_commits(gate, commits_between(repository, tips, known), tips).findings
    for update in (update for update in updates if update.remote_ref == default):
        # What enters the default branch is judged even if another branch has it: that may predate this hook.
        tips, found = judge_ref_targets(gate, [update])
        graph = commits_between(repository, tips, [base] if base else known)
        findings += found + judge_commits(gate, graph, tips).findings
        if base and (not tips or commits_between(repository, [base], tips)):
            findings += _policy_left_by_rewind(gate, base, tips[0] if tips else repository.empty_tree())
    return Decision.stopping_blocks(gate.unapproved(findings))


def _policy_left_by_rewind(gate: Gate, base: str, tip: str) -> list[Finding]:
    """Moving the branch back, or deleting it, changes the policy without a commit that does."""
    entries = [entry for entry in tree_entries(gate.repository, base, tip) if entry.path == POLICY_PATH]
    return judge_entries(gate, entries, (EDIT,))
