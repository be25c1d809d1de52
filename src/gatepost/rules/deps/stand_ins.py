"""Judge what one file holds as if it were a file of another name, since the rules tell a format by that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import ModuleType

from gatepost.model.change import FILE, Change, as_utf8
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.rules.deps import cooldowns, packages
from gatepost.rules.remote import registries

_EVERY_RULE = (packages, registries, cooldowns)


def judge_as(
    ending: str, change: Change, context: Context, rules: tuple[ModuleType, ...] = _EVERY_RULE
) -> Iterator[Finding]:
    renamed = Change(
        change.path + ending,
        change.old,
        change.new,
        new_mode=change.new_mode or FILE,
        other_parents=change.other_parents,
    )
    for rule in rules:
        for finding in rule.judge(renamed, context):
            finding.path = change.path
            yield finding


def part_of(change: Change, extract: Callable[[bytes], bytes | None]) -> Change:
    """The change to what `extract` takes from each version."""
    old, new, *others = (data and extract(as_utf8(data)) for data in (change.old, change.new, *change.other_parents))
    return Change(change.path, old, new, other_parents=[data for data in others if data is not None])
