"""The rule families. Each is a folder with its `triggers`, its `texts` and its judges."""

from __future__ import annotations

from importlib import import_module

from gatepost.model.finding import Rule
from gatepost.rules.trigger import Trigger

# These judge changed files.
FAMILIES = (
    "agent",
    "autorun",
    "ci",
    "credential",
    "cron",
    "deps",
    "hidden",
    "hook",
    "path",
    "policy",
    "quarantine",
    "remote",
)
# Rules without triggers: a flow or the shell screen makes their findings.
_OTHER_TEXTS = ("gate_texts", "guard_texts", "shell.texts")

# What is worth remembering about the trusted tree. `Base.facts(kind)` runs the module over the tree and caches the
# result. A module has `wants(path) -> bool` and `extract(path, data) -> Iterable[str]`, and never raises on bad input.
SURVEYS = {
    "command": "gatepost.rules.suggestions.command_survey",
    "host": "gatepost.rules.remote.host_survey",
    "mention": "gatepost.rules.remote.mention_survey",
    "package": "gatepost.rules.deps.package_survey",
    "registry": "gatepost.rules.remote.registry_survey",
    "script": "gatepost.rules.shared.script_survey",
    "variable": "gatepost.rules.credential.variable_survey",
}


def all_triggers() -> list[Trigger]:
    modules = [import_module(f"gatepost.rules.{family}.triggers") for family in FAMILIES]
    return [trigger for module in modules for trigger in module.TRIGGERS]


def all_rules() -> dict[str, Rule]:
    names = [f"{family}.texts" for family in FAMILIES]
    modules = [import_module(f"gatepost.rules.{name}") for name in (*names, *_OTHER_TEXTS)]
    rules = {rule.id: rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)}
    return dict(sorted(rules.items()))
