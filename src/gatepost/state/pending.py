"""The queue: each commit, push and command that was stopped, kept until a person has answered.

`commit -a` stages into an index that is gone once the commit fails, and only the hook sees what
a push would send, so neither can be worked out again later. Only a stop writes here. What has
gone stale since is found by whoever reads the queue.
"""

from __future__ import annotations

import os

from gatepost.errors import GatepostError
from gatepost.git.refs import BRANCHES, symbolic_target
from gatepost.model.finding import DANGER, GAIN, Finding
from gatepost.rules.credential.secrets.redact import redact, redactions
from gatepost.state.approvals import MaskedFinding, file_keys
from gatepost.state.files import Lock, read_bytes, read_record, remove, write_record
from gatepost.state.log import timestamp
from gatepost.state.repositories import register
from gatepost.text import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Any

    from gatepost.git.repository import Repository

COMMIT, PUSH, RECEIVE, COMMAND = "commit", "push", "receive", "command"
# Of each kind in one repository, so that a flood of denied commands pushes out no stopped push.
MAX_ITEMS = 200
MAX_TEXT_CHARACTERS = 50_000
# Each has a repair, and an approval would only leave a standing way round the gate.
_NEVER_OFFERED = ("shell.bypass", "shell.unfenced", "hook.switched-off", "deps.denied")
_CONTAINERS = (dict, list, tuple)


def can_be_approved(finding: Finding) -> bool:
    """Any other waits only to be seen and dismissed."""
    return finding.rule not in _NEVER_OFFERED and finding.family != "quarantine"


def keeps_its_item(finding: Finding) -> bool:
    """Once the rest of the item is answered. The review screen does not show what cannot be approved."""
    return can_be_approved(finding) or finding.risk == DANGER


def ref_key(ref: str) -> str:
    """What an item knows its branch by. The name itself may hold a token, so it is stored masked."""
    return digest(ref)[:16]


class Item:
    """One stop. Those that 0.1.0 wrote have only findings."""

    def __init__(self, kind: str, findings: Iterable[Finding], folder: str | None = None) -> None:
        self.kind = kind
        self.findings = list(findings)
        # The work tree, or outside a repository the agent's project.
        self.folder = folder
        self.time = timestamp()
        self.command: str | None = None
        self.branch: str | None = None
        self.ref_key: str | None = None
        # What the branch pointed at.
        self.tip: str | None = None
        # Whether a push was to a protected branch.
        self.protected = False
        # Of its file, once it has one.
        self.name = ""
        self.written = 0.0

    @classmethod
    def at_head(cls, kind: str, findings: Iterable[Finding], repository: Repository) -> Item:
        item = cls(kind, findings, repository.root or repository.common_dir)
        item.set_ref(symbolic_target(repository, "HEAD"), repository.commit("HEAD"))
        return item

    def set_ref(self, ref: str | None, tip: str | None) -> None:
        self.branch = ref and redact(ref.removeprefix(BRANCHES))
        self.ref_key = ref and ref_key(ref)
        self.tip = tip

    @property
    def id(self) -> str:
        return digest(self.folder or "", self.name)[:8]

    @property
    def fingerprints(self) -> set[str]:
        return {finding.fingerprint for finding in self.findings}


_PLAIN_FIELDS = ("folder", "time", "command", "branch", "ref_key", "tip", "protected")


class Pending:
    """The items of one state folder, a file each."""

    def __init__(self, state_folder: str) -> None:
        self._state_folder = state_folder
        self._folder = os.path.join(state_folder, "pending")

    def add(self, item: Item) -> None:
        """Masks what it stores. Another try at the same thing takes the place and the time of the first."""
        # `approve` sees standing drift for itself, and must not offer drift that has since been undone.
        item.findings = [finding for finding in item.findings if not (finding.details or {}).get("standing")]
        if not item.findings:
            return
        item.command = item.command and _masked_text(item.command)
        series = f"{item.kind}-{digest(item.ref_key or '', item.command or '')[:16]}-"
        fingerprints = item.fingerprints
        item.name = series + digest(*sorted(fingerprints))[:16]
        with Lock(self._folder):
            others = [self._read(name) for name in self._names() if name.startswith(series) and name != item.name]
            repeated = [each for each in others if each and each.fingerprints <= fingerprints]
            item.time = min([item.time, self._time_of(item.name) or item.time, *(each.time for each in repeated)])
            self._write(item)
            for each in repeated:
                remove(self._path(each.name))
            self._drop_oldest(item.kind)
        register(self._state_folder)

    def items(self) -> list[Item]:
        """Oldest first, stale or not. `approve.queue` has what still waits."""
        return sorted(filter(None, map(self._read, self._names())), key=lambda item: (item.time, item.written))

    def drop(self, fingerprints: Collection[str], items: Iterable[Item] | None = None) -> None:
        """Take findings out of some items, or of all. An item goes with its last question."""
        if not (fingerprints and os.path.isdir(self._folder)):
            return
        with Lock(self._folder):
            for name in self._names() if items is None else [item.name for item in items]:
                item = self._read(name)
                if item and not item.fingerprints.isdisjoint(fingerprints):
                    item.findings = [finding for finding in item.findings if finding.fingerprint not in fingerprints]
                    if any(map(keeps_its_item, item.findings)):
                        self._write(item)
                    else:
                        remove(self._path(name))

    def _drop_oldest(self, kind: str) -> None:
        paths = [self._path(name) for name in self._names() if name.startswith(kind)]
        if len(paths) > MAX_ITEMS:
            for path in sorted(paths, key=os.path.getmtime)[:-MAX_ITEMS]:
                remove(path)

    def _names(self) -> list[str]:
        names = os.listdir(self._folder) if os.path.isdir(self._folder) else []
        return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))

    def _read(self, name: str) -> Item | None:
        try:
            record = read_record(self._path(name))
            if not record:
                return None
            item = Item(name.partition("-")[0], map(from_record, record["findings"]))
            item.written = os.path.getmtime(self._path(name))
        except (GatepostError, FileNotFoundError, KeyError, TypeError, ValueError):
            # A power cut may have emptied it. The next stop writes it again.
            return None
        item.name, item.time = name, timestamp(item.written)
        vars(item).update({field: record[field] for field in _PLAIN_FIELDS if field in record})
        if item.kind == COMMAND and item.command is None and item.findings:
            # 0.1.0 kept the command under a line that names its folder.
            item.command = (item.findings[0].details or {}).get("shown", "").partition("\n")[2]
        return item

    def _time_of(self, name: str) -> str | None:
        """It comes before the findings, which can run to megabytes."""
        import json

        head, _, _ = (read_bytes(self._path(name)) or b"").partition(b',"findings":')
        try:
            return str(json.loads(head + b"}")["time"])
        except (KeyError, ValueError):
            return None

    def _write(self, item: Item) -> None:
        record = {field: getattr(item, field) for field in _PLAIN_FIELDS}
        write_record(self._path(item.name), record | {"findings": to_records(item.findings)}, durable=False)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name + ".json")


def _masked_text(text: str) -> str:
    text = redact(text)
    if len(text) <= MAX_TEXT_CHARACTERS:
        return text
    return f"{text[: MAX_TEXT_CHARACTERS - 100]}\n... the rest is too long to keep, and is not shown"


def to_records(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """With every secret masked."""
    exposed = [_texts_of(finding) for finding in findings]
    strings: set[str] = set()
    _add_strings(exposed, strings)
    if masks := redactions(strings):
        exposed = _masked(exposed, masks)
    return list(map(_record, findings, exposed))


def _texts_of(finding: Finding) -> dict[str, Any]:
    """The fields that may hold text from the change."""
    rows = (finding.details or {}).get("changes")
    return {
        "path": finding.path,
        "subjects": finding.subjects_to_keep,
        "message": finding.message,
        "fix": finding.fix,
        "gains": [gain.to_record() for gain in finding.gains],
        # The review screen draws a table of packages from these.
        "details": {"changes": rows} if rows else None,
    }


def _add_strings(values: Iterable[Any], strings: set[str]) -> None:
    for value in filter(None, values):
        if isinstance(value, str):
            strings.add(value)
        elif isinstance(value, _CONTAINERS):
            _add_strings(value.values() if isinstance(value, dict) else value, strings)


def _masked(value: Any, masks: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(inner, masks) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(inner, masks) for inner in value]
    return masks.get(value, value)


def _record(finding: Finding, masked: dict[str, Any]) -> dict[str, Any]:
    path = masked["path"]
    record = vars(finding) | masked
    record["marks"] = list(finding.marks)
    # A path need not be UTF-8, and the fingerprint depends on its exact bytes.
    record["path"] = path and os.fsencode(path).decode("latin-1")
    if path != finding.path:
        record |= {"kept_fingerprint": finding.fingerprint, "file_key": file_keys(finding)[-1]}
    # The review screen draws this in place of a diff.
    if shown := (finding.details or {}).get("shown"):
        record["details"] = {"shown": _masked_text(shown), **(masked["details"] or {})}
    return record


def from_record(fields: dict[str, Any]) -> Finding:
    from gatepost.model.gain import Gain

    kind = MaskedFinding if "file_key" in fields else Finding
    finding = kind(
        *(fields[name] for name in ("rule", "verdict", "message", "fix")),
        risk=fields.get("risk", GAIN),
        path=fields["path"] and os.fsdecode(fields["path"].encode("latin-1")),
        line=fields["line"],
        marks=fields["marks"],
        subjects=map(tuple, fields["subjects"]),
        gains=map(Gain.from_record, fields.get("gains", ())),
        details=fields["details"],
    )
    finding.commit, finding.source, finding.blobs = fields["commit"], fields["source"], tuple(fields["blobs"])
    if isinstance(finding, MaskedFinding):
        finding.kept_fingerprint, finding.file_key = fields["kept_fingerprint"], fields["file_key"]
    return finding
