"""Edits to a job's shell: the screen must allow what is new, and no check may be lost or softened."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from gatepost.known.ci_commands import (
    BUILDING_WORDS,
    HOUSEKEEPING,
    INSTALLING_WORDS,
    RUNNER_CHORES,
    SOFTENING_OPTIONS,
    STRICT_OPTIONS,
)
from gatepost.known.programs.entry import CONTAINERS
from gatepost.known.programs.table import entry_of
from gatepost.model.command import Command
from gatepost.model.finding import BLOCK
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.shell.script import Script
from gatepost.rules.ci.routine.values import check_words, is_version_name
from gatepost.rules.ci.runner import runner_place
from gatepost.rules.shared.shell_gains import gain_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import label
from gatepost.rules.shell.screen import objections, parse
from gatepost.text import short

# These say the same of a program whatever its arguments are.
_BY_PROGRAM = (kinds.UNFAMILIAR_PROGRAM, kinds.UNFAMILIAR_SUBCOMMAND, kinds.INSTALLS, kinds.PUBLISHES)
_RUNNER = runner_place()
_COMPARISONS = ("[", "[[", "test")
_MAY_SKIP = r"(?:^|[;&|{(]\s*)(?:if|elif|case|while|until|exit|return|exec|trap|alias|function|set \+)|\(\)|<<"
_MAY_END_EARLY = r"\b(?:exit(?! [1-9]\d?(?!\S))|return|exec|trap|alias|function|break|continue)\b|set \+|\(\s*\)|<<"
_HIDES_STATUS = r"\|(?!\| *(?:exit [1-9]|false))|(?<![&>])&(?![&>])|^!|\$\(|`|; *(?:true|:)"


def screened_gains(old: Iterable[str], new: Iterable[str]) -> Iterator[Gain]:
    """What the screen has against the new scripts, and had against none of the old."""
    before, after = dict.fromkeys(old), dict.fromkeys(new)
    found = {key: gain for script in after if script not in before for key, gain in _screened(script).items()}
    # The edited scripts come first, as they are the likeliest to explain it all.
    for script in sorted(before, key=after.__contains__):
        for key in _screened(script) if found else ():
            found.pop(key, None)
    yield from found.values()


@lru_cache(maxsize=512)
def _screened(script: str) -> dict[tuple[object, ...], Gain]:
    found: dict[tuple[object, ...], Gain] = {}
    for command, objection in objections(_parsed(script), _RUNNER):
        if _is_chore(command) or _is_about_a_switch(command, objection):
            continue
        if entry_of(command.name).family == CONTAINERS:
            # Any of its operands may name an image.
            same = " ".join(word for word in command.words if not word.startswith("-") and "=" not in word)
        elif objection.kind in _BY_PROGRAM:
            same = command.name
        else:
            same = f"{command.normalised} {command.stdin}" if command.words else script
        gain = gain_of(objection)
        if objection.kind is kinds.INSTALLS:
            gain = Gain(Kind.PACKAGE, objection.subject, "a script installs {}")
        elif objection.rule.verdict != BLOCK and command.name:
            name = label(command.name)
            gain = Gain(gain.kind, gain.subject or name, f"{name} {objection.phrase}", detail=gain.detail)
        found[*objection.key, same] = gain
    return found


def _is_chore(command: Command) -> bool:
    """A variable could send it to another source, and a redirection is judged as a part of it."""
    if command.redirects or command.variables or not all(map(is_version_name, command.environment)):
        return False
    text = " ".join(command.words).removeprefix("sudo ")
    return any(re.fullmatch(chore, text) for chore in RUNNER_CHORES)


def _is_about_a_switch(command: Command, objection: Objection) -> bool:
    """MSBuild's `/p:CI=true` is no path."""
    return command.name in ("dotnet", "msbuild") and bool(re.fullmatch(r"/\w+:[\w.=-]*", objection.subject))


def lost_checks(old: Iterable[str], new: Iterable[str], *, only_named: bool = False) -> Iterator[Gain]:
    """A command that is gone may have been a check, unless it is housekeeping or a like one took its place.

    `only_named` is for an edit that is a gain anyway, of which only what is plainly a check needs saying.
    """
    before, after = Counter(old), Counter(new)
    gone, come = list((before - after).elements()), list((after - before).elements())
    if not gone:
        return
    if not only_named or check_words(" ".join(gone)):
        yield from _hidden_failures(gone, come)
    old_commands, new_commands = ([each for script in side for each in _commands(script)] for side in (gone, come))
    added = _only_in(new_commands, old_commands)
    for command in _only_in(old_commands, new_commands):
        if _is_housekeeping(command) or (only_named and not check_words(" ".join(_head(command)))):
            continue
        heir = next((each for each in added if _takes_over(each, command)), None)
        name = "a comparison" if command.name in _COMPARISONS else " ".join(map(label, _head(command)))
        if heir is None:
            yield Gain(Kind.CHECK_LOST, name, "{} no longer runs")
            continue
        added.remove(heir)
        if _is_softer(command, heir):
            yield Gain(Kind.CHECK_DISABLED, name, "{} checks less")


def significant_lines(script: str) -> list[str]:
    """Without blank lines and plain comments. One with quotes or `$` may lie in a string, and be more."""
    lines: list[str] = []
    for line in script.split("\n"):
        is_continued = bool(lines) and lines[-1].endswith("\\")
        if is_continued or not re.fullmatch(r"""\s*(?:#(?!!)[^$`"'\\]*)?""", line):
            lines.append(line)
    return lines


def _hidden_failures(gone: list[str], come: list[str]) -> Iterator[Gain]:
    """New control flow in a script that has commands from before."""
    old_lines = Counter(line for script in gone for line in _statements(script))
    old_programs = {each.name for script in gone for each in _commands(script) if not _is_housekeeping(each)}
    edited = " ".join(old_lines - Counter(line for script in come for line in _statements(script)))
    gone_programs = old_programs.intersection(_words_in(edited))
    for script in come:
        kept = old_programs.intersection(each.name for each in _commands(script)).difference(_COMPARISONS, ["exit"])
        lines = _without_whole_additions(_statements(script), old_lines, gone_programs)
        yield from _lines_that_hide(lines, old_lines, kept)
    if come and _is_strict(gone) and not _is_strict(come):
        yield Gain(Kind.FAILURE_IGNORED, "command", "a failing {} is ignored")


def _lines_that_hide(lines: list[str], old_lines: Counter[str], kept: set[str]) -> Iterator[Gain]:
    """`kept` are the programs that the script ran before, and still does."""
    new_lines = Counter(lines) - old_lines
    # The nearest line from here on that was there before, or that runs a program which was.
    below = ""
    for line in reversed(lines):
        runs = min(kept.intersection(_words_in(line)), default="")
        below = runs or below or ("a command" if line in old_lines and " " in line else "")
        if line in new_lines and ((below and re.search(_MAY_SKIP, line)) or (runs and re.search(_HIDES_STATUS, line))):
            yield Gain(Kind.FAILURE_IGNORED, short(below, 30), "{} may be skipped, or its failure ignored")


def _is_strict(scripts: list[str]) -> bool:
    return any(re.search(r"set -\w*e|pipefail", script) for script in scripts)


def _without_whole_additions(lines: list[str], old_lines: Counter[str], gone_programs: set[str]) -> list[str]:
    """New lines that close all that they open, and can end the script only by failing, skip nothing around them."""
    left: list[str] = []
    for is_old, group in groupby(lines, old_lines.__contains__):
        run = list(group)
        text = "\n".join(run)
        stands_alone = not left or not left[-1].endswith(("&&", "|", "!"))
        is_addition = not is_old and stands_alone and gone_programs.isdisjoint(_words_in(text))
        if not is_addition or re.search(_MAY_END_EARLY, text) or _has_no_end(text):
            left += run
    return left


def _has_no_end(text: str) -> bool:
    return any(gain.kind is Kind.UNREADABLE for gain in _screened(text).values())


def _words_in(text: str) -> list[str]:
    return re.findall(r"[\w.+-]+", text.lower())


def _statements(script: str) -> list[str]:
    lines = map(str.strip, script.replace("\\\n", " ").split("\n"))
    return [" ".join(line.split()) for line in lines if line and not line.startswith("#")]


@lru_cache(maxsize=256)
def _parsed(script: str) -> Script:
    return parse(script, _RUNNER)


def _commands(script: str) -> list[Command]:
    return [command for command in _parsed(script).commands if command.words and not command.transparent]


def _only_in(commands: list[Command], others: list[Command]) -> list[Command]:
    left = Counter(command.normalised for command in others)
    only = []
    for command in commands:
        left[command.normalised] -= 1
        if left[command.normalised] < 0:
            only.append(command)
    return only


def _head(command: Command) -> list[str]:
    """The program and its task, as in `npm test` or `make lint`."""
    operands = [word for word in command.arguments if not word.startswith(("-", "+")) and word != "run"]
    tasks = [word for word in operands if not re.match(r"\w+=", word)] or operands
    return [command.name, *tasks[:1]]


def _is_housekeeping(command: Command) -> bool:
    if command.name in HOUSEKEEPING or command.name == "set":
        return True
    if command.name == "git":
        return not check_words(command.normalised) and "grep" not in command.arguments
    return not INSTALLING_WORDS.isdisjoint(command.arguments[:2]) and not check_words(" ".join(_head(command)))


def _takes_over(new: Command, old: Command) -> bool:
    checks = check_words(old.normalised)
    if not checks <= check_words(new.normalised):
        return False
    # `pytest -x` and `pytest -n 2` are one check, and `npm test` and `pnpm test` are too.
    is_same_checker = new.name == old.name and bool(check_words(old.name))
    # `mvn verify` does what `mvn package` did.
    adds_a_check = new.name == old.name and _head(old)[-1] in BUILDING_WORDS and _head(new)[-1] in ("test", "verify")
    return (
        adds_a_check
        or is_same_checker
        or _head(new) == _head(old)
        or (bool(checks) and _head(new)[1:] == _head(old)[1:] != [])
    )


def _is_softer(old: Command, new: Command) -> bool:
    before, after = ({word.lower() for word in command.arguments} for command in (old, new))
    added = " ".join(word for word in after - before if word.startswith("-"))
    if any(option in added for option in SOFTENING_OPTIONS):
        return True
    if check_words(new.name) and not {"-k", "-m", "-t"}.isdisjoint(after) and not after <= before:
        return True
    return any(option in word for word in before - after if "/" not in word for option in STRICT_OPTIONS)
