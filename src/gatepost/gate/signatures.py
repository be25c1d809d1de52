"""Approvals that travel with a branch: files that a listed signer has signed with an SSH key."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any

from gatepost.errors import GatepostError
from gatepost.git.entries import INDEX
from gatepost.git.repository import Repository
from gatepost.model.finding import Finding
from gatepost.parsers.ssh_keys import public_key
from gatepost.state.approvals import covering, identity
from gatepost.state.log import timestamp

FOLDER = ".gatepost/approvals"
NAMESPACE = "gatepost-approval"
_VERSION = 1
_SIGNATURE_START = b"-----BEGIN SSH SIGNATURE-----"


def statement(repository: Repository, base: str, findings: Iterable[Finding]) -> bytes:
    """What gets signed. A file holds it and then its signature."""
    # Either commit names the repository: a shallow clone lacks the first, and a fork may lack the second.
    history = repository.lines("rev-list", "--max-parents=0", "--first-parent", base)
    history += repository.lines("merge-base", base, "HEAD", ok=(0, 1))
    approved = [identity(finding) | {"marks": " ".join(sorted(finding.marks))} for finding in findings]
    fields = {"version": _VERSION, "time": timestamp(), "history": list(dict.fromkeys(history)), "approved": approved}
    return json.dumps(fields, indent=1).encode() + b"\n"


def run_ssh_keygen(*words: str, feed: bytes, **options: Any) -> subprocess.CompletedProcess[bytes]:
    try:
        command = ["ssh-keygen", "-Y", *words, "-n", NAMESPACE]
        return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=False, **options)
    except FileNotFoundError:
        raise GatepostError("signed approvals need ssh-keygen. Install OpenSSH 8.1 or later.") from None


class SignedApprovals:
    def __init__(self, repository: Repository, base: str, signers: Sequence[str], places: Iterable[str]) -> None:
        """`places` are the commits whose files count, or INDEX."""
        self._repository = repository
        self._base = base
        self._allowed = "".join(f"signer {public_key(signer)}\n" for signer in signers)
        self._by_file: dict[str, list[dict[str, Any]]] = {}
        self._checked: dict[bytes, bool] = {}
        ids = list(dict.fromkeys(id for place in places for id in _blob_ids(repository, place)))
        records = [record for blob in repository.objects.stream(ids) if blob for record in _records(blob.data)]
        for record in sorted(records, key=lambda record: record["time"]):
            self._by_file.setdefault(record["file"], []).append(record)

    def covers(self, finding: Finding) -> bool:
        # Each check costs a process, so only those that could matter are made.
        candidates = [
            record
            for record in self._by_file.get(identity(finding)["file"], ())
            if not finding.marks.isdisjoint(record["marks"]) or not finding.marks
        ]
        return covering(finding, [r for r in candidates if self._is_valid(r)], lambda record: record["marks"])

    def _is_valid(self, record: dict[str, Any]) -> bool:
        content = record["content"]
        if content not in self._checked:
            self._checked[content] = self._is_signed(content) and any(map(self._is_in_base, record["history"]))
        return self._checked[content]

    def _is_signed(self, content: bytes) -> bool:
        text, start, rest = content.partition(_SIGNATURE_START)
        with tempfile.TemporaryDirectory() as folder:
            for name, data in (("signers", self._allowed.encode()), ("signature", start + rest)):
                with open(os.path.join(folder, name), "wb") as file:
                    file.write(data)
            words = ("verify", "-f", "signers", "-I", "signer", "-s", "signature")
            return run_ssh_keygen(*words, feed=text, cwd=folder, stderr=subprocess.DEVNULL).returncode == 0

    def _is_in_base(self, commit: str) -> bool:
        return self._repository.commit(commit) == commit and not self._repository.run(
            "rev-list", "-1", commit, f"^{self._base}", "--"
        )


def _blob_ids(repository: Repository, place: str) -> list[str]:
    if place == INDEX:
        listing = repository.lines("-c", "core.fsmonitor=false", "ls-files", "--stage", "--", f":/{FOLDER}/")
        return [line.split()[1] for line in listing]
    return [line.split()[2] for line in repository.lines("ls-tree", "-r", "--full-tree", place, "--", f"{FOLDER}/")]


def _records(content: bytes) -> list[dict[str, Any]]:
    """Anyone can commit a file here, so one that is not understood approves nothing."""
    content = content.replace(b"\r\n", b"\n")
    try:
        fields = json.loads(content.partition(_SIGNATURE_START)[0])
        shared = {"content": content, "time": str(fields["time"]), "history": list(map(str, fields["history"]))}
        records = [
            {name: str(entry[name]) for name in ("id", "rule", "file")} | shared | {"marks": entry["marks"].split()}
            for entry in fields["approved"]
        ]
        return records if fields["version"] == _VERSION else []
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
