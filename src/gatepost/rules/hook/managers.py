"""The config of lefthook, husky, lint-staged and their like. pre-commit has a module of its own."""

from __future__ import annotations

from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import kind_of
from gatepost.parsers.powers import Power
from gatepost.parsers.values import at, items, strings, table, without
from gatepost.rules.hook.texts import HOOK_MANAGER
from gatepost.rules.hook.triggers import EVENTS
from gatepost.rules.shared.comparison import judge_watch
from gatepost.rules.shared.powers import Watch, commands_in, label, read_settings, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from gatepost.model.change import Change
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding

_JOB_GROUPS = ("commands", "scripts", "jobs")
# These change how jobs are shown or ordered, not whether they run.
_COSMETIC = ("parallel", "follow", "colors", "output", "skip_output", "no_tty", "$schema")


def judge(change: Change, context: Context) -> Iterator[Finding]:
    return judge_watch(change, context, watch_for(change.path))


def watch_for(path: str) -> Watch | None:
    name = path.rpartition("/")[2].lower()
    if "lefthook" in name:
        return Watch(HOOK_MANAGER, _read_lefthook) if kind_of(name) else None
    if name == ".pre-commit-hooks.yaml":
        return Watch(HOOK_MANAGER, _read_offered_hooks)
    by_key = any(tool in name for tool in ("husky", "lintstaged", "simple-git-hooks", "rusty-hook"))
    return Watch(HOOK_MANAGER, read_commands_by_key if by_key else read_settings, kind_of(name) or "yaml")


def read_commands_by_key(value: Any) -> Iterator[Power]:
    """Commands by git hook, or by a pattern of staged files."""
    for key, commands in (without(table(value), "hooks", "$schema") | table(value, "hooks")).items():
        gain = Gain(Kind.HOOK, label(key), "hook {}" if key in EVENTS else "hook command for {}")
        yield Power(gain, commands, strings(commands), guard=True, rule=HOOK_MANAGER)


def _read_offered_hooks(value: Any) -> Iterator[Power]:
    for hook in items(value):
        gain = Gain(Kind.HOOK, label(at(hook, "id")), "offered hook {}")
        yield Power(gain, without(hook, "name", "description"), commands_in(hook), guard=True)


def _read_lefthook(value: Any) -> Iterator[Power]:
    for event, section in without(table(value), *_COSMETIC).items():
        shared = without(section, *_JOB_GROUPS, *_COSMETIC)
        jobs = [
            *table(section, "commands").items(),
            *table(section, "scripts").items(),
            *((at(job, "name") or "job", job) for job in items(at(section, "jobs"))),
        ]
        common = summary(shared)
        for name, job in jobs:
            # An event's own settings, such as `skip`, are part of each of its jobs.
            yield Power(
                Gain(Kind.HOOK, label(name), f"{label(event)} hook {{}}"), [job, common], commands_in(job), guard=True
            )
        if shared or not jobs:
            yield Power(Gain(Kind.SETTING, label(event)), shared, commands_in({event: shared}), guard=True)
