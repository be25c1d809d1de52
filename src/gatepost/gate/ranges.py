"""Judge `A..B`: the commits in B that are not in A, with A as the trusted base."""

from __future__ import annotations

from collections.abc import Iterable

from gatepost.errors import GatepostError
from gatepost.gate.commits import commits_to_judge, judge_commits
from gatepost.gate.names import judge_ref_names
from gatepost.gate.session import Gate
from gatepost.git.history import commits_between
from gatepost.git.refs import BRANCHES, exact_refs
from gatepost.git.repository import Repository
from gatepost.model.finding import BLOCK, DANGER, REVIEW, Finding
from gatepost.model.outcome import Outcome
from gatepost.policy import POLICY_PATH, Policy
from gatepost.text import count, short
from gatepost.trust.default_branch import branch_name, default_branch, full_name
from gatepost.trust.policy import organisation_layers

_DEEPEN = "Fetch the history with: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
SECRET_RULES = (
    "credential.token",
    "credential.private-key",
    "credential.url-password",
    "credential.value",
    "credential.file",
)
# These fail in CI whatever their risk.
ALWAYS_BLOCK = (
    *SECRET_RULES,
    "deps.tampered",
    # What could not be read may hold either.
    "deps.unreadable",
    "path.too-large",
)
_FULL_NAMES = ("refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")


def judge_range(repository: Repository, text: str) -> tuple[Gate, Outcome]:
    start, dots, end = text.partition("..")
    if not dots:
        raise GatepostError(f"'{short(text)}' is not a range. Give it as A..B, such as origin/main..HEAD.")
    base, tip = (named_commit(repository, name or "HEAD") for name in (start, end.removeprefix(".")))
    gate = gate_for(repository, start or "HEAD", base, tip)
    # This reads the policy, so a broken one is an error even where the range is empty.
    graph = commits_to_judge(gate, [tip], [base])
    refuse_shallow(repository, graph, text)
    outcome = judge_commits(gate, graph, [tip])
    if name := full_name(repository, end.removeprefix(".") or "HEAD"):
        outcome.findings += judge_ref_names(gate, [name])
    return gate, outcome


def refuse_shallow(repository: Repository, commits: Iterable[str], text: str) -> None:
    if not set(repository.shallow_commits()).isdisjoint(commits):
        raise GatepostError(f"this shallow clone lacks the commit where {short(text)} starts. {_DEEPEN}")


def gate_for(repository: Repository, start: str, base: str, tip: str | None = None) -> Gate:
    """Under the base's policy, with the default branch's signers. `start` is what the user called the base."""
    gate = Gate(repository, base=base)
    default = default_branch(repository)
    if default is None or default[1] == base or (branch := branch_name(repository, start)) == default[0]:
        return gate
    is_elsewhere = branch or not _is_along_default(repository, base, tip, *default)
    if is_elsewhere and not _leaves_signers_to_the_base(repository, default[1]):
        gate.signers_commit = default[1]
    return gate


def _leaves_signers_to_the_base(repository: Repository, default_tip: str) -> bool:
    """A team may list them only where it merges, as on `develop`. A list that was emptied has still spoken."""
    lacks_history = repository.shallow_commits() or repository.config.is_partial_clone
    if lacks_history or organisation_layers():
        return False
    path = f":(top,literal){POLICY_PATH}"
    commits = repository.lines("rev-list", "--full-history", default_tip, "--", path)
    versions = repository.objects.stream([f"{commit}:{POLICY_PATH}" for commit in commits])
    return not any(blob and b"signer" in blob.data for blob in versions)


def _is_along_default(repository: Repository, base: str, tip: str | None, name: str, default_tip: str) -> bool:
    """Whether the range is of the default branch itself, so that the base's own list of signers is the right one."""

    def has(commit: str, ancestor: str) -> bool:
        return not commits_between(repository, [ancestor], [commit])

    if tip and has(default_tip, tip):
        # Its past must not be signed by a key that this very range adds.
        return True
    unpushed = exact_refs(repository, [BRANCHES + name]).get(BRANCHES + name)
    return bool(unpushed and has(unpushed, base) and has(base, default_tip))


def ease_blocks(outcome: Outcome, policy: Policy) -> None:
    """For CI without signers. No approval can reach it, so it must not fail on a gain that a person approved."""
    eased = [finding for finding in outcome.findings if finding.verdict == BLOCK and not _always_fails(finding, policy)]
    for finding in eased:
        finding.verdict = REVIEW
    if eased:
        outcome.notes.append(f"{count(len(eased), 'finding')} would block if policy listed signers.")


def _always_fails(finding: Finding, policy: Policy) -> bool:
    return finding.risk == DANGER or finding.rule in ALWAYS_BLOCK or policy.stated(finding.rule, finding.risk) == BLOCK


def named_commit(repository: Repository, name: str) -> str:
    # cat-file would die on some bad names, such as an upstream that is not set.
    found = repository.lines("rev-parse", "--quiet", "--verify", "--end-of-options", name, ok=(0, 1, 128))
    if found and _means_what_it_says(repository, name) and (commit := repository.commit(found[0])):
        return commit
    if repository.shallow_commits():
        raise GatepostError(f"'{short(name)}' is not a commit in this shallow clone. {_DEEPEN}")
    raise GatepostError(f"'{short(name)}' is not a commit here. Check the spelling, or run git fetch.")


def _means_what_it_says(repository: Repository, revision: str) -> bool:
    """Git prefers a tag to a branch of the same name, and whoever can push can make a tag."""
    name = revision.partition("~")[0].partition("^")[0].partition("@{")[0]
    if name.startswith("refs/"):
        return bool(exact_refs(repository, [name]))
    meanings = exact_refs(repository, [form.format(name) for form in _FULL_NAMES])
    if len(set(meanings.values())) > 1:
        raise GatepostError(f"'{short(name)}' is ambiguous. Give one of: {', '.join(map(short, meanings))}")
    return True
