"""What added commands do, as gains."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from gatepost.model.command import Command
from gatepost.model.finding import BLOCK
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.shell.syntax import Unfollowable
from gatepost.rules.shared.inert import is_inert
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.in_project import readings_of, screen_in_project
from gatepost.rules.shell.kinds import Objection, distinct

# Longer code is a bundle. Its finding stands, without a list of what it does.
MAX_EXPLAINED = 256 * 1024
_KINDS_BY_RULE = {
    texts.DYNAMIC_CODE: Kind.DYNAMIC_CODE,
    texts.NETWORK: Kind.CONNECTION,
    texts.CREDENTIAL: Kind.CREDENTIAL_READ,
    texts.PERSISTENCE: Kind.PERSISTENCE,
    texts.REMOTE: Kind.GIT_REMOTE,
    texts.BYPASS: Kind.HOOK_BYPASS,
    texts.UNPARSABLE: Kind.UNREADABLE,
}
_UNREVIEWABLE = (Kind.DOWNLOAD_RUN, Kind.ENCODED_RUN, Kind.UNREADABLE)
_SOCKET_TOOLS = ("nc", "ncat", "netcat", "socat", "telnet")


def blocked_gains(script: str) -> list[Gain]:
    """What the shell screen would block in a whole script."""
    return [gain_of(objection) for objection in blocked_in(script)]


def command_gains(commands: Iterable[str]) -> list[Gain]:
    """The same for commands and added lines, which are often only a part of a statement and need not parse."""
    scripts = (command for command in dict.fromkeys(commands) if command.strip() and len(command) < MAX_EXPLAINED)
    gains = dict.fromkeys(gain for script in scripts for gain in blocked_gains(script))
    return [gain for gain in gains if gain.kind is not Kind.UNREADABLE]


def harmful_gains(scripts: Iterable[str]) -> list[Gain]:
    """Only what no honest build needs."""
    return [gain_of(objection) for objection in harm_in(scripts)]


def new_harm(now: list[Gain], before: list[Gain]) -> list[Gain]:
    """A reworded command gains nothing, unless it runs code that nobody can review."""
    return [gain for gain in now if gain not in before or gain.kind in _UNREVIEWABLE]


def gain_of(objection: Objection) -> Gain:
    if objection.kind in kinds.DOWNLOADED:
        kind = Kind.DOWNLOAD_RUN
    elif objection.kind in (kinds.RUNS_DECODED, kinds.NAMED_BY_DECODED):
        kind = Kind.ENCODED_RUN
    else:
        kind = _KINDS_BY_RULE.get(objection.rule, Kind.SCREENED_COMMAND)
    wording = objection.phrase.replace(objection.subject, "{}", 1) if objection.subject else objection.phrase
    return Gain(kind, objection.subject, wording, detail=f"{objection.kind.name} {objection.detail}".strip())


def harm_in(scripts: Iterable[str]) -> list[Objection]:
    """The screen also stops `sudo`, `$(CC)` and downloads, which in a Makefile or a `test` script are everyday work."""
    harmful: list[Objection] = []
    for text in filterfalse(is_inert, dict.fromkeys(scripts)):
        for reading in readings_of(text):
            harmful += _harm_in_one(reading)
    return distinct(harmful)


def _harm_in_one(text: str) -> Iterator[Objection]:
    script, found = screen_in_project(text)
    connects = any(objection.rule is texts.NETWORK for _, objection in found)
    yield from (objection for command, objection in found if _is_harm(command, objection, connects))
    # Any harm could lie in what was not followed. A syntax error is only the sign of a fragment, or of no shell.
    if isinstance(script.error, Unfollowable):
        yield Objection(kinds.UNPARSABLE, detail=script.error.cause)
    elif script.is_rough:
        yield Objection(kinds.UNPARSABLE, detail="more ways through it than can be followed")


def _is_harm(command: Command, objection: Objection, connects: bool) -> bool:
    rule, kind = objection.rule, objection.kind
    if rule is texts.DYNAMIC_CODE:
        return kind not in kinds.SUBSTITUTED and "://" not in "".join(command.words[:1])
    if rule is texts.CREDENTIAL:
        # The project's own .env and variables are there to be read. Sending a file or all of them is another matter.
        in_home = kind is kinds.READS_PRIVATE_FILE and objection.subject.startswith("~")
        return in_home or (connects and not objection.subjects)
    if rule is texts.NETWORK:
        only_probes = any("-z" in word for word in command.words)
        return kind is kinds.CONNECTS_RAW or (command.name in _SOCKET_TOOLS and not only_probes)
    if rule is texts.WRITE_OUTSIDE:
        return kind is kinds.DELETES_OUTSIDE and objection.subject in ("~", "/")
    # `pre-commit install` and its like only put the tracked hooks in place.
    return rule in (texts.REMOTE, texts.PERSISTENCE, texts.BYPASS) and "install" not in command.words[1:2]


def blocked_in(text: str) -> list[Objection]:
    """What the screen would block."""
    _, found = screen_in_project(_without_templates(text))
    return distinct(objection for _, objection in found if objection.rule.verdict == BLOCK)


def _without_templates(text: str) -> str:
    """A CI system fills in `${{ ... }}` before the shell sees it."""
    first, *rest = text.split("${{")
    return first + "".join("${EXPRESSION}" + piece.partition("}}")[2] for piece in rest)
