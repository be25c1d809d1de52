"""The packages and indexes that a Python script asks for itself, which `uv run` and pipx install unasked."""

from __future__ import annotations

from gatepost.known.file_kinds import is_test
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.parsers.manifests.script_block import script_block
from gatepost.rules.deps.stand_ins import judge_as, part_of
from gatepost.rules.deps.texts import UNREADABLE


def judge(change: Change, context: Context) -> list[Finding]:
    block = part_of(change, script_block)
    if block.new is None or block.new in block.parents:
        return []
    findings = judge_as("/pyproject.toml", block, context)
    # A test may hold a broken block on purpose, and no tool installs from one.
    return [finding for finding in findings if finding.rule != UNREADABLE.id or not is_test(change.path)]
