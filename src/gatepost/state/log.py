"""The log of verdicts: a JSON object a line, with rules and places and never their content."""

from __future__ import annotations

import os
import sys
import time

from gatepost.state.files import Lock, read_bytes, to_json
from gatepost.state.repositories import register
from gatepost.text import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from gatepost.model.finding import Finding

LOG_NAME = "log.jsonl"
MAX_LOG_BYTES = 2 * 1024 * 1024


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def log_findings(folder: str, event: str, findings: Iterable[Finding]) -> None:
    append_log(os.path.join(folder, LOG_NAME), [_entry(event, finding) for finding in findings])


def _entry(event: str, finding: Finding) -> dict[str, Any]:
    return {
        "event": event,
        "verdict": finding.verdict,
        "rule": finding.rule,
        "path": finding.path,
        "commit": finding.commit,
        "risk": finding.risk,
        # A gain's subject is content.
        "gains": [{"kind": kind} for kind in finding.gain_kinds],
    }


def append_log(path: str, entries: list[dict[str, Any]]) -> None:
    """A log that cannot be written is reported, and never changes a verdict."""
    if not entries:
        return
    stamp = {"version": 1, "time": timestamp()}
    # The leading newline parts these from a line that a full disk cut short.
    lines = b"".join(b"\n" + to_json(stamp | entry) for entry in _masked(entries))
    try:
        with Lock(os.path.dirname(os.path.abspath(path))):
            if os.path.isfile(path) and os.path.getsize(path) > MAX_LOG_BYTES:
                os.replace(path, path + ".1")
            with open(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
                size = file.tell()
                whole = size == 0 or os.pread(file.fileno(), 1, size - 1) == b"\n"
                file.write((lines.removeprefix(b"\n") if whole else lines) + b"\n")
    except OSError as error:
        _warn(f"gatepost: not logged: {error.strerror}: {escape(path)}")
        return
    if path.endswith(f"/gatepost/{LOG_NAME}"):
        register(os.path.dirname(path))


def _warn(line: str) -> None:
    try:
        print(line, file=sys.stderr, flush=True)
    except OSError:
        # Standard error may be a file on the same full disk.
        return


def _masked(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A file may be named by a token."""
    paths = {entry["path"] for entry in entries if entry.get("path")}
    if not paths:
        return entries
    from gatepost.rules.credential.secrets.redact import redactions

    masks = redactions(paths)
    return [entry | {"path": masks[entry["path"]]} if entry.get("path") in masks else entry for entry in entries]


def read_log(path: str) -> list[dict[str, Any]]:
    from jiter import from_json

    entries = []
    for line in ((read_bytes(path + ".1") or b"") + (read_bytes(path) or b"")).splitlines():
        try:
            entries.append(from_json(line))
        except ValueError:
            continue
    return _masked([entry for entry in entries if isinstance(entry, dict)])
