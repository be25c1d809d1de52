"""What a person has approved."""

from __future__ import annotations

import os

from gatepost.state.files import Lock, read_record, remove, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence
    from typing import Any

    from gatepost.model.finding import Finding

    Approval = dict[str, Any]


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
            record = read_record(self._path)
            self._records = record["approvals"] if record else []
        return self._records

    def subjects(self, kind: str) -> set[str]:
        return {name for record in self.records for found, name in record["subjects"] if found == kind}

    def covers(self, finding: Finding) -> bool:
        file = _file_key(finding)
        return covering(
            finding, [r for r in self.records if r["file"] == file], lambda record: self._marks(record["id"])
        )

    def add(self, approved: Iterable[tuple[Finding, dict[str, Any]]]) -> None:
        """Each finding comes with any further fields to keep."""
        from gatepost.state.log import timestamp

        with Lock(self.folder):
            self._records = None
            records = {record["id"]: record for record in self.records}
            for finding, fields in approved:
                id = finding.fingerprint
                write_record(self._marks_path(id), {"marks": sorted(finding.marks)})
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

    def revoke(self, id: str) -> None:
        with Lock(self.folder):
            self._records = None
            self._save([record for record in self.records if record["id"] != id])
            remove(self._marks_path(id))

    def _save(self, records: list[Approval]) -> None:
        write_record(self._path, {"approvals": records})
        self._records = records

    def _marks_path(self, id: str) -> str:
        return os.path.join(self.folder, "marks", id + ".json")

    def _marks(self, id: str) -> list[str]:
        record = read_record(self._marks_path(id))
        return record["marks"] if record else []


def covering(finding: Finding, records: Sequence[Approval], marks_of: Callable[[Approval], Collection[str]]) -> bool:
    """Whether some approvals of the finding's file, oldest first, are of this edit or of commits squashed into it."""
    fingerprint = finding.fingerprint
    if any(record["id"] == fingerprint for record in records):
        return True
    if not finding.path or len(records) < 2 or all(record["rule"] != finding.rule for record in records):
        return False
    approved = [marks_of(record) for record in records]
    if not finding.marks or not finding.marks <= set().union(*approved):
        return False
    first, *others = (index for index, marks in enumerate(approved) if not finding.marks.isdisjoint(marks))
    # A part of one approval is no squash but that edit with something taken out, unless a later one took it out.
    return bool(others) or any(record["rule"] == records[first]["rule"] for record in records[first + 1 :])


def identity(finding: Finding) -> dict[str, str]:
    """The fields by which `covering` knows an approval."""
    return {"id": finding.fingerprint, "rule": finding.rule, "file": _file_key(finding)}


def _file_key(finding: Finding) -> str:
    """The path in a form that JSON keeps even when it is not UTF-8."""
    return ascii(finding.path)
