"""Judge commits: each one for secrets, hidden text and new hosts, and each ref's net change for all else."""

from __future__ import annotations

from gatepost.gate.backports import ease_backports
from gatepost.gate.entries import judge_beside, judge_entries
from gatepost.gate.names import judge_field, names_in
from gatepost.gate.net import judge_net, judge_stretch, stretches_of
from gatepost.git.entries import start_commit_entries, tree_entries
from gatepost.git.history import message_of, read_commits, start_commits_between
from gatepost.model.change import Change, ChangeSet
from gatepost.model.finding import DANGER
from gatepost.model.outcome import Outcome
from gatepost.rules.trigger import HOST, INHERENT, SECRET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Sequence

    from gatepost.gate.net import Stretch
    from gatepost.gate.session import Gate
    from gatepost.gate.sharing import Job
    from gatepost.gate.unjudged import Unjudged
    from gatepost.git.entries import Entry
    from gatepost.git.history import Graph
    from gatepost.git.objects import GitObject
    from gatepost.model.finding import Finding

_EACH_COMMIT = (SECRET, INHERENT, HOST)
# As a rule, so many hold enough files to be shared among the cores.
_MANY_COMMITS = 100


def commits_to_judge(gate: Gate, tips: Iterable[str], known: Iterable[str], remotes: Iterable[str] = ()) -> Graph:
    """As `commits_between`. The rules are loaded while git walks the history."""
    read_graph = start_commits_between(gate.repository, tips, known, remotes)
    gate.engine(_EACH_COMMIT)
    return read_graph()


def judge_commits(
    gate: Gate, graph: Graph, tips: Collection[str], earlier: Collection[str] = (), unjudged: Unjudged | None = None
) -> Outcome:
    """The findings under the policy, approved or not. `earlier` commits get only the check for secrets.

    `unjudged` is for a push, after which the graph is trusted history.
    """
    gate.judged_places += tips
    findings = [f for tip in tips if unjudged and tip not in graph for f in _judge_old_tip(gate, tip, unjudged)]
    if not graph:
        return Outcome(findings)
    repository = gate.repository
    # Newest first, which is the order that git stores trees in.
    read_entries = start_commit_entries(repository, list(reversed(graph)))
    if len(graph) >= _MANY_COMMITS:
        gate.engine(_EACH_COMMIT).expect_much()
    recent = {commit: parents for commit, parents in graph.items() if commit not in earlier}
    old = [commit for commit in graph if commit in earlier]
    # A rebase can put a commit from before the install on top of new ones.
    stretches = stretches_of(repository, recent, [*tips, *(parent for commit in old for parent in graph[commit])])
    if unjudged and not unjudged.remember(stretches):
        stretches = stretches_of(repository, recent, recent)
    entries = read_entries()
    files = sum(map(len, entries.values()))

    def judging_net(stretch: Stretch) -> Job:
        trusted_starts = [start for start in stretch.starts if start not in graph]
        inherited = unjudged.between(trusted_starts, stretch.tip) if unjudged else {}
        return lambda: judge_stretch(gate, stretch, graph, entries, inherited)

    (in_old,) = _judge_each(gate, old, entries, (SECRET,))
    in_commits, *in_nets = _judge_each(gate, recent, entries, _EACH_COMMIT, [*map(judging_net, stretches)])
    findings += in_old
    findings += _by_stretch(gate, stretches, in_commits, in_nets)
    outcome = Outcome(findings, commits=len(graph), files=files)
    if not graph.keys().isdisjoint(repository.shallow_commits()):
        outcome.notes.append("This clone is shallow, so every file of its oldest commit counts as added.")
    return outcome


def _by_stretch(
    gate: Gate, stretches: list[Stretch], in_commits: list[Finding], in_nets: Sequence[list[Finding]]
) -> list[Finding]:
    """Each stretch's findings together, those of its commits and of its net change, and then any others."""
    findings: list[Finding] = []
    by_commit: dict[str | None, list[Finding]] = {}
    for finding in _without_dropped_hosts(gate, in_commits, stretches):
        by_commit.setdefault(finding.commit, []).append(finding)
    for stretch, in_net in zip(stretches, in_nets, strict=True):
        found = [finding for commit in stretch.commits for finding in by_commit.pop(commit, ())]
        findings += ease_backports(gate, found + in_net, stretch.tip)
    return findings + [finding for rest in by_commit.values() for finding in rest]


def _judge_old_tip(gate: Gate, tip: str, unjudged: Unjudged) -> list[Finding]:
    """A ref that is made at, or moved back to, a commit of trusted history."""
    return judge_net(gate, tip, [], lambda _: [], unjudged.in_commit(tip, is_pushed=True))


def _judge_each(
    gate: Gate,
    commits: Collection[str],
    entries: dict[str, list[Entry]],
    scopes: Collection[str],
    others: Sequence[Job] = (),
) -> list[list[Finding]]:
    """The findings of the commits, and then those of each other job."""
    if not commits:
        return [[], *(job() for job in others)]

    def judging_messages() -> list[Finding]:
        return list(judge_messages(gate, read_commits(gate.repository, commits), scopes))

    # One push may send the same commits to a protected branch and to a topic.
    judged = gate.commit_findings.setdefault(tuple(scopes), {})
    fresh = [(commit, entries[commit]) for commit in commits if commit not in judged]
    *in_others, in_messages, found = judge_beside(gate, [*others, judging_messages], fresh, scopes)
    judged |= {commit: [] for commit, _ in fresh}
    for finding in found:
        judged[finding.commit].append(finding)
    # Each caller may change a finding's risk and verdict.
    return [[finding.copy() for commit in commits for finding in judged[commit]] + in_messages, *in_others]


def _without_dropped_hosts(gate: Gate, findings: list[Finding], stretches: list[Stretch]) -> list[Finding]:
    """A host that ordinary source named for a while, and no tip does, is an edit with its revert."""
    in_source = [finding for finding in findings if finding.rule == "remote.host" and finding.risk != DANGER]
    if not in_source or all(len(stretch.commits) == 1 for stretch in stretches):
        return findings
    paths, kept = {finding.path for finding in in_source}, set()
    for stretch in stretches:
        changed = tree_entries(gate.repository, stretch.starts[0] if stretch.starts else None, stretch.tip)
        for finding in judge_entries(gate, [entry for entry in changed if entry.path in paths], (HOST,), stretch.tip):
            kept |= {(finding.path, mark) for mark in finding.marks}
    dropped = {finding for finding in in_source if kept.isdisjoint((finding.path, mark) for mark in finding.marks)}
    return [finding for finding in findings if finding not in dropped]


def judge_messages(gate: Gate, records: Iterable[GitObject], scopes: Collection[str]) -> Iterator[Finding]:
    """`records` are commits and tags. The names in their headers are judged too."""
    scopes = [scope for scope in scopes if scope in (SECRET, INHERENT)]
    seen: set[bytes] = set()
    for record in records:
        for field, name in names_in(record):
            if name not in seen:
                seen.add(name)
                yield from judge_field(gate, field, name, record.id)
        message = ChangeSet([Change("", None, message_of(record), blobs=(None, record.id))], record.id)
        for finding in gate.judge([message], scopes):
            finding.message = f"In the {record.kind} message: {finding.message}"
            yield finding
