"""Compare a watched file's powers with those of its parents, and make the findings."""

from __future__ import annotations

from gatepost.model.change import GITLINK, SYMLINK
from gatepost.model.finding import ROUTINE
from gatepost.model.gain import Kind
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.powers import Difference
from gatepost.rules.shared.gains import describe
from gatepost.rules.shared.powers import TEXT
from gatepost.rules.shared.watched import (
    IS_A_LINK,
    Versions,
    file_gain,
    is_same_text,
    own_entry,
    read_versions,
    unparsable,
    what_happened,
)
from gatepost.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.change import Change
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding, Rule
    from gatepost.model.gain import Gain
    from gatepost.parsers.powers import Power
    from gatepost.rules.shared.powers import Watch

# Settings that turn every hook in a file off, or replace what runs them.
_HOOK_SWITCHES = frozenset(("disableAllHooks", "hooksConfig.enabled", "hooksConfig.disabled", "lefthook"))


def judge_watch(change: Change, context: Context, watch: Watch | None) -> Iterator[Finding]:
    if watch is None or (change.new_mode or change.old_mode) == GITLINK:
        return
    try:
        versions = _read_texts(change) if watch.syntax == TEXT else read_versions(change, watch.syntax)
    except DocumentError as error:
        commands = ["./" + change.new_text] if change.new_mode == SYMLINK else []
        yield from _with_scripts(unparsable(watch.rule, change, error), change, context, commands)
        return
    if versions:
        new, *earlier = ([*watch.read(value)] if value else [] for value in (versions.new, *versions.earlier))
        yield from judge_difference(change, context, watch, Difference(new, earlier))


def judge_difference(change: Change, context: Context, watch: Watch, difference: Difference) -> Iterator[Finding]:
    """One finding for each rule that the powers belong to."""
    gained = [power for power in difference.gained if not power.dormant or _does_new_harm(power, difference)]
    yield from _judge_own_entry(change, watch, gained, difference)
    event = _event(change, watch, difference)
    rules = [power.rule or watch.rule for power in (*gained, *difference.lost)]
    if event:
        rules.insert(0, watch.rule if watch.noun else difference.had[0].rule or watch.rule)
    for rule in dict.fromkeys(rules):
        own_gained, own_lost = _of_rule(gained, rule, watch), _of_rule(difference.lost, rule, watch)
        finding = _finding(change, rule, watch.noun, event, own_gained, own_lost, difference)
        awake = [power for power in own_gained if not power.dormant]
        yield from _with_scripts(finding, change, context, [command for power in awake for command in power.commands])
        if active := [power for power in awake if power.commands or power.gain.kind is Kind.BASE_URL]:
            from gatepost.rules.shared import dangers

            yield from dangers.in_settings(finding.family, change, context, active, difference)


def _of_rule(powers: list[Power], rule: Rule, watch: Watch) -> list[Power]:
    return [power for power in powers if (power.rule or watch.rule) is rule]


def _read_texts(change: Change) -> Versions | None:
    if is_same_text(change):
        return None
    if change.new_mode == SYMLINK:
        raise DocumentError(IS_A_LINK)
    return Versions(change.new_text, [decode(data).replace("\r\n", "\n") for data in change.parents])


def _does_new_harm(power: Power, difference: Difference) -> bool:
    if not any(command.strip() for command in power.commands):
        return False
    from gatepost.rules.shared.shell_gains import harmful_gains, new_harm

    before = difference.dormant_commands.get(power.name, [])
    harm = harmful_gains(command for command in power.commands if command not in before)
    return bool(harm and new_harm(harm, harmful_gains(before)))


def _judge_own_entry(change: Change, watch: Watch, gained: list[Power], difference: Difference) -> Iterator[Finding]:
    lost = [power.key for power in difference.lost if power.names_gatepost]
    switched = any(power.gain.kind is Kind.SETTING and power.gain.subject in _HOOK_SWITCHES for power in gained)
    if lost and watch.rule.id != "policy.suppression":
        yield own_entry(change, "removed or altered", lost)
    elif switched and any(power.names_gatepost for power in difference.had):
        yield own_entry(change, "skipped", ())


def _event(change: Change, watch: Watch, difference: Difference) -> str:
    """What happened to the file as a whole, where that counts."""
    is_removed = change.new is None
    changes_mode = change.old is not None and change.old_mode != change.new_mode
    return what_happened(change) if watch.noun or (difference.had and (is_removed or changes_mode)) else ""


def _finding(
    change: Change, rule: Rule, noun: str, event: str, gained: list[Power], lost: list[Power], difference: Difference
) -> Finding:
    from gatepost.rules.shared.bumps import bumps_in

    gains = [*_new_commands_gains(gained, difference), *(_worded(power, difference) for power in gained)]
    renewed = {power.name for power in gained}
    losses = [power.loss for power in lost if power.name not in renewed]
    content: list[str | bytes] = [*(power.key for power in gained), *("-" + power.key for power in lost)]
    if event:
        content.append(event)
    if gained and difference.had and not event and (bumps := bumps_in(gained, lost, difference)):
        message, line = describe("", bumps), _line_of(change, gained)
        return rule.finding(message, content=content, risk=ROUTINE, path=change.path, line=line, gains=bumps)
    return rule.finding(
        describe(f"This {noun or 'file'} was {event}." if event else "", gains, losses),
        content=change.edit() if noun else content,
        path=change.path,
        line=_line_of(change, gained),
        gains=[*([file_gain(change)] if event else []), *gains, *(loss.worded("{} removed") for loss in losses)],
    )


def _new_commands_gains(gained: list[Power], difference: Difference) -> list[Gain]:
    known = {command for power in difference.had for command in power.commands}
    commands = [command for power in gained for command in power.commands if command.strip() and command not in known]
    if not commands:
        return []
    from gatepost.rules.shared.shell_gains import command_gains

    return command_gains(commands)


def _worded(power: Power, difference: Difference) -> Gain:
    wording = power.gain.wording
    if power.name in difference.replaced and not wording.startswith(("a ", "an ")):
        wording = f"changed {wording}"
    return power.gain.worded(f"{wording} ({power.note})" if power.note else wording)


def _with_scripts(finding: Finding, change: Change, context: Context, commands: list[str]) -> list[Finding]:
    """The finding, which once approved has the scripts in `commands` watched, and this change's edits to them."""
    if not commands:
        return [finding]
    from gatepost.rules.shared.scripts import follow

    return [finding, *follow(finding, change, context, commands)]


def _line_of(change: Change, gained: list[Power]) -> int | None:
    """The first added line that holds the last word of the first gain's subject."""
    if gained and gained[0].gain.subject and change.excerpts:
        added = change.excerpts[0]
        offset = added.data.find(gained[0].gain.subject.rpartition(" ")[2].encode("utf-8", "replace"))
        if offset >= 0 and added.data:
            return added.line_at(offset)
    return change.first_line
