"""Judge a push: where it goes, and every ref and commit that it sends."""

from __future__ import annotations

from gatepost.errors import GatepostError
from gatepost.gate.commits import judge_messages
from gatepost.gate.decision import Decision
from gatepost.gate.drift import drift_findings
from gatepost.gate.outgoing import judge_outgoing
from gatepost.gate.trust import URL, canonical_url, without_repeated_remotes
from gatepost.git.changes import change_sets
from gatepost.git.entries import Entry, tree_entries
from gatepost.git.history import commits_between, peel
from gatepost.model.change import FILE
from gatepost.model.finding import BLOCK
from gatepost.rules.trigger import EVERY_SCOPE
from gatepost.text import count, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.gate.session import Gate
    from gatepost.model.finding import Finding


class Update:
    """One ref of a push. An id is None where the ref is being deleted, or is new there."""

    def __init__(self, remote_ref: str, local: str | None, remote: str | None) -> None:
        self.remote_ref = remote_ref
        self.local = local
        self.remote = remote


def parse_updates(lines: str) -> list[Update]:
    """What git writes to a pre-push hook."""
    updates = []
    for line in filter(None, lines.split("\n")):
        # The local ref is as the user typed it, and may hold spaces.
        fields = line.rsplit(" ", 3)
        if len(fields) != 4 or not all(len(id) in (40, 64) and id.isalnum() for id in fields[1::2]):
            raise GatepostError("standard input is not git's list of refs. Pass on the pre-push hook's own input.")
        local, remote = (id if id.strip("0") else None for id in fields[1::2])
        updates.append(Update(fields[2], local, remote))
    return updates


def judge_push(gate: Gate, url: str, updates: Sequence[Update]) -> Decision:
    drift = gate.unapproved(drift_findings(gate))
    there = [commit for u in updates if u.remote and (commit := gate.repository.commit(u.remote))]
    trusted = gate.trust.trusts(url)
    lenient = [update for update in updates if trusted and gate.policy.is_review_branch(update.remote_ref)]
    stopping, notes = _judge_updates(gate, [update for update in updates if update not in lenient], there)
    for_review, _ = _judge_updates(gate, lenient, there)
    stopping = gate.unapproved([*stopping, *(finding for finding in for_review if finding.verdict == BLOCK)])
    decision = Decision(
        without_repeated_remotes(drift + stopping), [f for f in for_review if f.verdict != BLOCK], notes
    )
    if not trusted and (destination := gate.policy.apply([_destination(gate, url, updates, there)])):
        # One finding says it all. The rest wait for `approve`, so that one approval is enough.
        decision.held_back = without_repeated_remotes(destination + decision.stopping)[1:]
        decision.stopping = destination
    return decision


def _judge_updates(gate: Gate, updates: Sequence[Update], there: list[str]) -> tuple[list[Finding], list[str]]:
    repository = gate.repository
    tips: list[str] = []
    findings: list[Finding] = []
    for update in updates:
        if update.local is None:
            continue
        *tags, target = peel(repository, update.local)
        findings += judge_messages(gate, tags, EVERY_SCOPE)
        if target.kind == "commit":
            tips.append(target.id)
            continue
        is_tree = target.kind == "tree"
        entries = (
            tree_entries(repository, None, target.id) if is_tree else [Entry(update.remote_ref, [], (FILE, target.id))]
        )
        findings += gate.judge(change_sets(repository, [(None, entries)]), EVERY_SCOPE)
    outcome = judge_outgoing(gate, tips, there) if tips else None
    return gate.unapproved(findings) + (outcome.findings if outcome else []), outcome.notes if outcome else []


def _destination(gate: Gate, url: str, updates: Sequence[Update], there: list[str]) -> Finding:
    from gatepost.rules.book.gate import DESTINATION

    commits = commits_between(gate.repository, [update.local for update in updates if update.local], there)
    destination = canonical_url(gate.repository, url)
    return DESTINATION.finding(
        f"{count(len(commits), 'commit')} to {short(destination, 200)}, which is not a trusted remote.",
        content=[destination],
        subjects=[(URL, destination)],
    )
