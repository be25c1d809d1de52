"""What a person has approved."""

from __future__ import annotations

import os

from gatepost.model.finding import Finding
from gatepost.state.files import Lock, damaged, read_text_record, remove, write_text_record
from gatepost.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence
    from typing import Any

    Approval = dict[str, Any]
    # The marks that an approved edit makes, and those that it takes back: the marks of the opposite edit.
    Step = tuple[Collection[str], Collection[str]]

# Such an edit may be squashed with others of its file, whose rule binds to lines.
BUMPS = ("deps.action", "deps.hook-version")
# Each mark of these is one package's change, which means the same without the others.
PIECEMEAL = ("deps.changed", "deps.tampered", *BUMPS)


class MaskedFinding(Finding):
    """A stored finding whose file is named by a secret. Its path is masked, so what came from the path is kept."""

    kept_fingerprint: str
    file_key: str

    @property
    def fingerprint(self) -> str:
        return self.kept_fingerprint


class Approvals:
    """The approvals in one state folder, oldest first.

    Every commit reads the list, so each approval's marks, which can be many, have their own file.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._path = os.path.join(folder, "approvals.json")
        self._records: list[Approval] | None = None

    @property
    def records(self) -> list[Approval]:
        if self._records is None:
            record = read_text_record(self._path)
            records = record.get("approvals") if record else []
            if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
                raise damaged(self._path)
            self._records = records
        return self._records

    def subjects(self, kind: str) -> set[str]:
        return {name for record in self.records for found, name in record["subjects"] if found == kind}

    def covers(self, finding: Finding) -> bool:
        return covering(finding, self.of_file(finding), self.step)

    def of_file(self, finding: Finding) -> list[Approval]:
        keys = file_keys(finding) if self.records else ()
        return [record for record in self.records if record["file"] in keys]

    def add(self, approved: Iterable[tuple[Finding, dict[str, Any]]]) -> None:
        """Each finding comes with any further fields to keep."""
        from gatepost.state.log import timestamp

        with Lock(self.folder):
            self._records = None
            records = {record["id"]: record for record in self.records}
            for finding, fields in approved:
                id = finding.fingerprint
                if finding.path:
                    # Only edits of a file are ever squashed.
                    write_text_record(self._marks_path(id), step_of(finding))
                records.pop(id, None)
                records[id] = {
                    **identity(finding),
                    "time": timestamp(),
                    "path": finding.path,
                    "message": finding.message,
                    "subjects": [list(subject) for subject in finding.subjects_to_keep],
                    **fields,
                }
            self._save(list(records.values()))

    def revoke(self, *ids: str) -> None:
        with Lock(self.folder):
            self._records = None
            revoked = set(ids)
            self._save([record for record in self.records if record["id"] not in revoked])
            for id in ids:
                remove(self._marks_path(id))

    def _save(self, records: list[Approval]) -> None:
        records = [_masked(record) for record in records]
        write_text_record(self._path, {"approvals": records})
        self._records = records

    def _marks_path(self, id: str) -> str:
        return os.path.join(self.folder, "marks", id + ".json")

    def step(self, approval: Approval) -> Step:
        record = read_text_record(self._marks_path(approval["id"])) or {}
        return record.get("marks", ()), record.get("undoes", ())


def covering(finding: Finding, records: Sequence[Approval], steps: Callable[[Approval], Step]) -> bool:
    """Whether some approvals of the finding's file, oldest first, are of this edit or of commits squashed into it."""
    fingerprint, marks = finding.fingerprint, finding.marks
    if any(record["id"] == fingerprint for record in records):
        return True
    alike = [record for record in records if record["rule"] == finding.rule]
    if not (finding.path and marks and alike and len(records) > 1):
        return False
    if finding.rule in PIECEMEAL:
        return marks <= {mark for record in alike for mark in steps(record)[0]}
    return _adds_up(marks, [steps(record) for record in records])


def _adds_up(marks: frozenset[str], steps: list[Step]) -> bool:
    """Whether a run of whole steps leaves just these marks. A part of a step may be a command without its guard."""
    from collections import Counter

    # A step that leaves something else behind, which no other step takes back, is no part of this squash.
    while True:
        explained = marks.union(*(undone for _, undone in steps))
        possible = [step for step in steps if explained.issuperset(step[0])]
        if len(possible) == len(steps):
            break
        steps = possible
    for start in range(len(steps)):
        net: Counter[str] = Counter()
        for made, undone in steps[start:]:
            net.update(made)
            net.subtract(undone)
            if marks == (+net).keys():
                return True
    return False


def identity(finding: Finding) -> dict[str, str]:
    """The fields by which `covering` knows an approval."""
    return {"id": finding.fingerprint, "rule": finding.rule, "file": _masked_key(file_keys(finding)[0])}


def step_of(finding: Finding) -> dict[str, list[str]]:
    """`approve` works a step out, and leaves it in the details."""
    made, undone = (finding.details or {}).get("step", (finding.marks, ()))
    return {"marks": sorted(made), "undoes": sorted(undone)}


def file_keys(finding: Finding) -> tuple[str, ...]:
    """What an approval may call the finding's file: its path, in a form that JSON keeps, or a digest of that."""
    if isinstance(finding, MaskedFinding):
        return (finding.file_key,)
    return ascii(finding.path), digest(ascii(finding.path))


def _masked_key(key: str) -> str:
    from gatepost.rules.credential.secrets.redact import redact

    return key if redact(key) == key else digest(key)


def _masked(record: Approval) -> Approval:
    from gatepost.rules.credential.secrets.redact import redact

    return record | {
        "file": _masked_key(record["file"]),
        "path": record["path"] and redact(record["path"]),
        "message": redact(record["message"]),
        "subjects": [[kind, redact(name)] for kind, name in record["subjects"]],
    }
