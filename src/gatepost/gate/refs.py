"""The refs of a push, as git lists them for a hook, and what they point at."""

from __future__ import annotations

from gatepost.errors import GatepostError
from gatepost.gate.commits import judge_messages
from gatepost.gate.entries import judge_entries
from gatepost.git.entries import Entry, tree_entries
from gatepost.git.history import peel
from gatepost.model.change import FILE
from gatepost.rules.trigger import EVERY_SCOPE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from gatepost.gate.session import Gate
    from gatepost.git.repository import Repository
    from gatepost.model.finding import Finding


class Update:
    """One ref of a push. An id is None where the ref is being deleted, or is new there."""

    def __init__(self, remote_ref: str, local: str | None, remote: str | None) -> None:
        self.remote_ref = remote_ref
        self.local = local
        self.remote = remote


def parse_pre_push(text: str) -> list[Update]:
    # The local ref is as the user typed it, and may hold spaces.
    return [Update(ref, _id(local), _id(remote)) for _, local, ref, remote in _rows(text, 4)]


def parse_pre_receive(text: str) -> list[Update]:
    return [Update(ref, _id(new), _id(old)) for old, new, ref in _rows(text, 3)]


def exact_refs(repository: Repository, names: Collection[str]) -> dict[str, str]:
    """The ids of those full names that exist. Elsewhere git takes a tag `refs/heads/x` for a missing branch `x`."""
    rows = (line.split(" ") for line in repository.lines("for-each-ref", "--format=%(refname) %(objectname)", *names))
    return {name: id for name, id in rows if name in names}


def judge_ref_targets(gate: Gate, updates: Iterable[Update]) -> tuple[list[str], list[Finding]]:
    """The commits that the refs lead to, and the findings in tags and in refs that lead to a tree or blob."""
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
        blob = [Entry(update.remote_ref, [], (FILE, target.id))]
        entries = tree_entries(repository, None, target.id) if target.kind == "tree" else blob
        findings += judge_entries(gate, entries, EVERY_SCOPE)
    return tips, findings


def _rows(text: str, width: int) -> list[list[str]]:
    rows = [line.rsplit(" ", width - 1) for line in text.split("\n") if line]
    if any(len(row) != width for row in rows):
        raise _not_a_ref_list()
    return rows


def _id(field: str) -> str | None:
    if len(field) not in (40, 64) or not field.isalnum():
        raise _not_a_ref_list()
    return field if field.strip("0") else None


def _not_a_ref_list() -> GatepostError:
    return GatepostError("standard input is not git's list of refs. Pass on the hook's own standard input.")
