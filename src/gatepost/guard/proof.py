"""The proof that a person said yes in an agent's dialog.

The question comes with a rewritten command, whose first line hands the proof back and which runs only on yes. Nothing
tells us of a no, and the agent can read the proof in its transcript afterwards. But it needs another call to use it,
and before that call runs the guard withdraws the question.
"""

from __future__ import annotations

import hashlib
import os
import secrets
import time
from contextlib import suppress

from gatepost.errors import GatepostError
from gatepost.gate.surroundings import Surroundings
from gatepost.guard.disk import work_tree
from gatepost.guard.written_text import PROOF_PREFIX, questions_folder
from gatepost.state.files import read_record, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from gatepost.agents.protocol import Call
    from gatepost.model.finding import Finding

LIFETIME_SECONDS = 10 * 60


def issue(call: Call, findings: Mapping[str, list[Finding]]) -> str:
    """A proof for these findings, which are given by their repository's folder. Only its hash is stored."""
    from gatepost.state.pending import to_records

    proof = PROOF_PREFIX + secrets.token_hex(16)
    records = {folder: to_records(found) for folder, found in findings.items()}
    question = {"session": call.session, "trees": _trees_of(call), "findings": records}
    write_record(_path(proof), question, durable=False)
    return proof


def redeem(proof: str) -> int:
    """Approve what the question named, and give the number of findings."""
    from gatepost.approve.waiting import approve_findings
    from gatepost.state.pending import from_record

    path = _path(proof)
    try:
        question = None if _has_expired(path) else read_record(path)
        os.unlink(path)
    except FileNotFoundError:
        question = None
    except OSError:
        # A sandbox keeps this call out of the home folder. The guard runs outside, and withdraws it before the next.
        if not os.access(path, os.R_OK):
            raise
    if question is None:
        raise GatepostError(
            "that yes was used, withdrawn or too late, so it approves nothing. "
            "If the command is stopped, run it again as you first wrote it, and your user is asked again."
        )
    for folder, records in question["findings"].items():
        approve_findings(Surroundings(folder), list(map(from_record, records)))
    return sum(map(len, question["findings"].values()))


def withdraw(call: Call) -> None:
    """End the questions of this conversation and of this work tree. Agents at work elsewhere keep theirs."""
    trees = set(_trees_of(call))
    for name in os.listdir(questions_folder()):
        path = os.path.join(questions_folder(), name)
        with suppress(FileNotFoundError):
            if _has_expired(path) or (not name.startswith(".") and _concerns(path, call.session, trees)):
                os.unlink(path)


def _concerns(path: str, session: str, trees: set[str]) -> bool:
    try:
        question = read_record(path) or {}
        return question["session"] == session or not trees.isdisjoint([*question["trees"], *question["findings"]])
    except (GatepostError, KeyError):
        return True


def _trees_of(call: Call) -> list[str]:
    return [os.path.realpath(work_tree(folder) or folder) for folder in (call.project, call.folder)]


def _has_expired(path: str) -> bool:
    return abs(time.time() - os.path.getmtime(path)) > LIFETIME_SECONDS


def _path(proof: str) -> str:
    return os.path.join(questions_folder(), hashlib.sha256(os.fsencode(proof)).hexdigest())
