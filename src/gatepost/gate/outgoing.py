"""Judge the commits that no trusted remote has yet."""

from __future__ import annotations

from gatepost.gate.commits import commits_to_judge, judge_commits
from gatepost.gate.unjudged import Unjudged
from gatepost.git.entries import commit_entries
from gatepost.git.history import commits_between
from gatepost.text import count
from gatepost.trust.remotes import URL, for_message, remote_urls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.gate.session import Gate
    from gatepost.git.entries import Entry
    from gatepost.git.history import Graph
    from gatepost.model.finding import Finding
    from gatepost.model.outcome import Outcome


def judge_outgoing(
    gate: Gate, tips: Sequence[str], known: Sequence[str] = (), *, protected: bool = False, is_push: bool = False
) -> Outcome:
    """What is not approved in the commits that `tips` reach, beyond `known` and the destination's trusted history."""

    def trusted() -> list[str]:
        return [*known, *gate.trusted_history(protected=protected)]

    defaults = [*known, *gate.trust.default_branches().values()]
    graph = None if protected else _branching_from(gate, tips, defaults)
    if graph is None:
        graph = commits_to_judge(gate, tips, trusted())
    unjudged = Unjudged(gate, defaults, trusted, has_reflogs=True) if is_push else None
    outcome = _judge(gate, graph, tips, unjudged)
    of_others: list[str] = []
    # Where the findings are in another remote's commits, the one thing to decide is whether to trust it.
    questions: list[Finding] = []
    for name in gate.repository.config.remotes():
        needs_person = any(protected or not gate.policy.is_notice(finding) for finding in outcome.findings)
        if not needs_person or name in gate.trust.remotes:
            continue
        wider = of_others + gate.trusted_history(protected=protected, remotes=[name])
        graph = commits_between(gate.repository, tips, trusted() + wider)
        if len(graph) >= outcome.commits:
            continue
        rest = _judge(gate, graph, tips, unjudged)
        if _weight(rest) < _weight(outcome):
            questions.append(_untrusted_history(gate, name, outcome.commits - len(graph)))
            of_others, outcome = wider, rest
    outcome.findings += questions
    return outcome


def _branching_from(gate: Gate, tips: Sequence[str], defaults: list[str]) -> Graph | None:
    """The commits that no tracking ref has, if `defaults` have all the others.

    As a rule they do, and then it does not matter where each of thousands of refs came from.
    """
    graph = commits_to_judge(gate, tips, defaults, gate.trust.remotes)
    outside = {*tips, *(parent for parents in graph.values() for parent in parents)}.difference(graph, defaults)
    return None if outside and commits_between(gate.repository, outside, defaults) else graph


def _weight(outcome: Outcome) -> int:
    """A net change makes one finding of two people's edits to a file, so the pieces are counted."""
    return sum(max(len(finding.marks), 1) for finding in outcome.findings)


def _judge(gate: Gate, graph: Graph, tips: Sequence[str], unjudged: Unjudged | None) -> Outcome:
    def judge(from_before_install: set[str]) -> Outcome:
        outcome = judge_commits(gate, graph, tips, from_before_install, unjudged)
        outcome.findings = gate.unapproved(outcome.findings)
        return outcome

    repository = gate.repository
    old_tips = filter(repository.commit, gate.baseline.earlier_tips if gate.baseline and graph else ())
    earlier = commits_between(repository, old_tips, remotes=gate.trust.remotes)
    outcome = judge(graph.keys() & earlier.keys())
    # With no trusted remote, `earlier` is the whole history, so its changes are read only when that could help.
    if outcome.findings and (rebased := _rebased(gate, graph, earlier)):
        return judge(rebased | (graph.keys() & earlier.keys()))
    return outcome


def _rebased(gate: Gate, graph: Graph, earlier: Graph) -> set[str]:
    """A rebase gives a commit from before the install a new id, but it makes the very same change."""
    rewritten = [commit for commit in earlier if commit not in graph]
    recent = [commit for commit in graph if commit not in earlier]
    if not (rewritten and recent):
        return set()
    entries = commit_entries(gate.repository, rewritten + recent)
    changes = {_identity(entries[commit]) for commit in rewritten} - {()}
    return {commit for commit in recent if _identity(entries[commit]) in changes}


def _identity(entries: list[Entry]) -> tuple[object, ...]:
    return tuple((entry.path, *entry.olds, entry.new) for entry in entries)


def _untrusted_history(gate: Gate, name: str, commits: int) -> Finding:
    from gatepost.model.gain import Gain, Kind
    from gatepost.rules.gate_texts import UNTRUSTED_HISTORY

    urls = remote_urls(gate.repository, [name])
    return UNTRUSTED_HISTORY.finding(
        f"{count(commits, 'commit')} with findings came from {for_message(name)} ({for_message(urls[0])}), "
        "which is not trusted.",
        content=urls,
        subjects=[(URL, url) for url in urls],
        gains=[Gain(Kind.GIT_REMOTE, for_message(url)) for url in urls],
    )
