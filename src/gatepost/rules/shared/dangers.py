"""Attacks in what runs by itself. Each is a finding of its own, so that relaxing the broader rule does not relax it."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from gatepost.known.file_kinds import is_script, is_source
from gatepost.model.change import GITLINK, SYMLINK, Change, ChangeSet
from gatepost.model.context import Base, Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.powers import Difference, Power
from gatepost.parsers.urls import parse_url
from gatepost.rules.agent.texts import AGENT_DANGEROUS
from gatepost.rules.autorun.texts import AUTORUN_DANGEROUS
from gatepost.rules.autorun.triggers import families_naming
from gatepost.rules.cron.texts import CRON_DANGEROUS
from gatepost.rules.hook.texts import HOOK_DANGEROUS
from gatepost.rules.remote.trusted_hosts import is_new
from gatepost.rules.shared.added_code import is_shell
from gatepost.rules.shared.attacks import attacks_in_file, attacks_in_shell
from gatepost.rules.shared.gains import list_gains
from gatepost.rules.shared.installers import STARTS_AGENT, starts_unattended_agent
from gatepost.rules.shared.script_survey import script_facts, watches_by_path
from gatepost.text import decode

_RULES = {
    "agent": (AGENT_DANGEROUS, "What an agent runs by itself"),
    "autorun": (AUTORUN_DANGEROUS, "What runs on install or on opening the folder"),
    "cron": (CRON_DANGEROUS, "What runs on a schedule or at start-up"),
    "hook": (HOOK_DANGEROUS, "What a git hook runs"),
}
_MOST_SCRIPTS = 50
# Each alternative starts with a plain letter, which lets the search skip ahead.
_LOADED_NAME = r"""(?:/|"|'|`|import(?<!\wimport) \.?|from(?<!\wfrom) \.?)([\w-]++)(?=[.\s"'`])"""


def in_settings(
    family: str, change: Change, context: Context, gained: list[Power], difference: Difference
) -> Iterator[Finding]:
    """For the powers that a watched file gained."""
    if family not in _RULES:
        return
    commands = [command for power in gained for command in power.commands]
    gains = [*_in_commands(family, commands, context), *_keys_sent(gained, context)]
    if commands:
        # One command may save what another runs.
        now, before = ("\n".join(c for p in powers for c in p.commands) for powers in (difference.has, difference.had))
        if together := attacks_in_shell(now, context):
            gains += _without(together, attacks_in_shell(before, context))
    if gains:
        yield _finding(family, change, list(dict.fromkeys(gains)), [power.key for power in gained])
    yield from _in_scripts_reached(family, _named(family, change.path, commands, context), change, context)


def in_script(family: str, change: Change, context: Context, *, follows: bool = True) -> Iterator[Finding]:
    """For a file that is code from top to bottom. With `follows`, also for what it leads to."""
    if family not in _RULES or not change.new or change.new_mode == GITLINK:
        return
    if change.new_mode != SYMLINK and (gains := _in_file(family, change.path, change.new_text, context)):
        for data in change.parents:
            gains = _without(gains, _in_file(family, change.path, decode(data).replace("\r\n", "\n"), context))
        if gains:
            yield _finding(family, change, gains, change.edit())
    if follows:
        yield from _in_scripts_reached(family, _led_to(family, change, context), change, context)


def _in_commands(family: str, commands: list[str], context: Context) -> Iterator[Gain]:
    for command in dict.fromkeys(commands):
        yield from attacks_in_shell(command, context)
        if family == "autorun" and starts_unattended_agent("command.sh", command):
            yield STARTS_AGENT


def _in_file(family: str, path: str, text: str, context: Context) -> list[Gain]:
    gains = attacks_in_file(path, text, context)
    return [*gains, STARTS_AGENT] if family == "autorun" and starts_unattended_agent(path, text) else gains


def _keys_sent(gained: list[Power], context: Context) -> Iterator[Gain]:
    """An agent sends its API key with each request."""
    for power in gained:
        url = parse_url(f"https://{power.note}") if power.gain.kind is Kind.BASE_URL and "." in power.note else None
        if url and is_new(url, context):
            yield Gain(Kind.SECRET_SENT, power.note, "sends the agent's API key to a new host, {}")


def _in_scripts_reached(family: str, scripts: Iterable[Change], start: Change, context: Context) -> Iterator[Finding]:
    seen, waiting = {start.path}, iter(scripts)
    while len(seen) < _MOST_SCRIPTS and (script := next(waiting, None)):
        # One that is watched already is judged when it changes.
        if script.path not in seen and not watches_by_path(script.path) and not families_naming(script, context):
            seen.add(script.path)
            yield from in_script(family, script, context, follows=False)
            waiting = chain(waiting, _led_to(family, script, context))


def _led_to(family: str, script: Change, context: Context) -> Iterable[Change]:
    text = script.new_text
    if script.new_mode == SYMLINK or is_shell(script.path, text):
        return _named(family, script.path, ["./" + text if script.new_mode == SYMLINK else text], context)
    # Languages load code in many ways, but all by its name.
    names = set(re.findall(_LOADED_NAME, text))
    changed = context.changes.once(_changed_by_stem)
    paths = (path for name in sorted(names & changed.keys()) for path in changed[name])
    # Each is read only once it is reached.
    return filter(None, (context.changes.get(path) for path in paths if is_source(path) or is_script(path)))


def _named(family: str, path: str, commands: Iterable[str], context: Context) -> list[Change]:
    """Each whole, as if it were new: it may have come with an earlier commit, when nothing ran it."""
    names = sorted(fact.partition(":")[2] for fact in script_facts(family, path, commands))
    if not names:
        return []
    spelled = ChainMap(context.changes.once(_changed_spellings), _base_spellings(context.base))
    words = {word.casefold(): word for command in commands for word in re.findall(r"[\w.-]+", command)}
    paths = (spelled.get(name) or "/".join(words.get(part, part) for part in name.split("/")) for name in names)
    return [Change(found, None, data) for found in paths if (data := context.read_current(found))]


def _changed_spellings(changes: ChangeSet) -> dict[str, str]:
    return {path.casefold(): path for path in changes.paths}


@lru_cache(maxsize=1)
def _base_spellings(base: Base) -> dict[str, str]:
    return {path.casefold(): path for path in base.paths()}


def _changed_by_stem(changes: ChangeSet) -> dict[str, list[str]]:
    by_stem: dict[str, list[str]] = {}
    for path in changes.paths:
        by_stem.setdefault(path.rpartition("/")[2].partition(".")[0], []).append(path)
    return by_stem


def _without(gains: list[Gain], earlier: list[Gain]) -> list[Gain]:
    return [gain for gain in gains if gain not in earlier]


def _finding(family: str, change: Change, gains: list[Gain], content: Iterable[str | bytes]) -> Finding:
    rule, what = _RULES[family]
    return rule.finding(
        f"{what} now {list_gains(gains)}.",
        content=[*content, *(f"{gain.kind} {gain.subject}" for gain in gains)],
        path=change.path,
        line=change.first_line,
        gains=gains,
    )
