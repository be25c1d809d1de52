"""Tokens in names that travel with a commit: those of refs, authors, committers and taggers."""

from __future__ import annotations

import os

from gatepost.git.refs import symbolic_target
from gatepost.model.change import Change, ChangeSet
from gatepost.rules.trigger import EVERY_SCOPE, SECRET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from gatepost.gate.session import Gate
    from gatepost.git.objects import GitObject
    from gatepost.model.finding import Finding

_RULES = ("credential.token", "credential.url-password")
_FIELDS = (b"author ", b"committer ", b"tagger ", b"tag ")
_RENAME_REF = "Rename the branch or tag. If the name has left this machine, revoke the token."
_RENAME_PERSON = (
    "Correct the name and email in git's config or environment, and make any commit or tag that has them again. "
    "If one has left this machine, revoke the token."
)


def judge_ref_names(gate: Gate, refs: Iterable[str], scopes: Collection[str] = (SECRET,)) -> list[Finding]:
    return _judge(gate, os.fsencode("\n".join(refs)), scopes, "a ref's name", _RENAME_REF)


def names_in(record: GitObject) -> list[tuple[str, bytes]]:
    """The header fields of a commit or tag that people write, without their times."""
    names = []
    # A merged tag's own header is indented.
    for line in map(bytes.lstrip, record.data.partition(b"\n\n")[0].split(b"\n")):
        if line.startswith(_FIELDS):
            field, _, value = line.partition(b" ")
            names.append((field.decode(), value if field == b"tag" else value.rpartition(b">")[0] or value))
    return names


def judge_field(gate: Gate, field: str, value: bytes, commit: str) -> list[Finding]:
    fix = _RENAME_REF if field == "tag" else _RENAME_PERSON
    return _judge(gate, value, (SECRET,), f"the {field} field", fix, commit)


def judge_next_names(gate: Gate) -> list[Finding]:
    """Of the commit that is being made. Git tells a hook the author, and leaves the committer to config."""
    config, values = gate.repository.config, []
    for role in ("author", "committer"):
        for part in ("name", "email"):
            given = os.environ.get(f"GIT_{role}_{part}".upper())
            values.append(given or config.get(f"{role}.{part}") or config.get(f"user.{part}") or "")
    # A commit has this engine already, and one for secrets alone would cost it more.
    people = _judge(gate, os.fsencode("\n".join(values)), EVERY_SCOPE, "the author or committer field", _RENAME_PERSON)
    return people + judge_ref_names(gate, [symbolic_target(gate.repository, "HEAD") or ""], EVERY_SCOPE)


def _judge(
    gate: Gate, text: bytes, scopes: Collection[str], place: str, fix: str, commit: str | None = None
) -> list[Finding]:
    if not text:
        return []
    found = gate.judge([ChangeSet([Change("", None, text + b"\n")], commit)], scopes)
    findings = [finding for finding in found if finding.rule in _RULES]
    for finding in findings:
        finding.message, finding.fix, finding.line = f"In {place}: {finding.message}", fix, None
        # With an object named, a signer's approval travels with the branch.
        finding.blobs = (None, commit)
    return findings
