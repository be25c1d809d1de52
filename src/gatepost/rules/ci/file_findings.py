"""The finding that says what happened to a CI file."""

from __future__ import annotations

import re
from itertools import islice

from gatepost.model.finding import GAIN, ROUTINE
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.comments import without_comments
from gatepost.parsers.documents import DocumentError
from gatepost.rules.ci.messages import describe_change
from gatepost.rules.remote.new_hosts import find_new_hosts, subjects_of
from gatepost.rules.shared.watched import file_gain, unparsable, what_happened
from gatepost.text import decode, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.model.change import Change
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding, Rule

_MOVE_CANDIDATES = 30
# These describe an edit. Whether it is harmless is for the proof to say.
_ROUTINE_KINDS = (
    Kind.FILE_CHANGED,
    Kind.VERSION,
    Kind.HOSTED_RUNNER,
    Kind.SCRIPT_LINES,
    Kind.SCRIPT_LINES_REMOVED,
    Kind.ACTION_REMOVED,
    Kind.JOB_VARIABLES,
)


def is_routine(gains: list[Gain]) -> bool:
    return all(gain.kind in _ROUTINE_KINDS for gain in gains)


def checked(rule: Rule, change: Change, findings: Iterator[Finding]) -> list[Finding]:
    """Following a file into others may meet a limit."""
    try:
        return list(findings)
    except DocumentError as error:
        return [unparsable(rule, change, error)]


def schedule_gains(change: Change) -> Iterator[Gain]:
    """Most systems spell a schedule alike."""
    pattern = r"""\bcron["']?(?::|\(| =) *["']?([\d*@H][\w*/,() @?-]{0,60}[\w*?])"""
    new, *earlier = (
        re.findall(pattern, without_comments(change.path, decode(data)))
        for data in (change.new or b"", *change.parents)
    )
    known = {cron for crons in earlier for cron in crons}
    return (Gain(Kind.SCHEDULE, short(cron)) for cron in new if cron not in known)


def file_finding(
    rule: Rule,
    noun: str,
    change: Change,
    context: Context,
    gains: Iterable[Gain],
    keys: list[str],
    *,
    is_proved: bool = False,
) -> Finding:
    """With `is_proved`, all that is not harmless in the edit is among the gains."""
    hosts = find_new_hosts(change, context, runs=True)
    named = {short(host.url.host, 60) for host in hosts}
    gains = [gain for gain in gains if gain.kind is not Kind.CONNECTION or gain.subject not in named]
    gains += dict.fromkeys(Gain(Kind.HOST, short(host.name), "new host {}") for host in hosts)
    return rule.finding(
        describe_change(noun, _event(change, context), gains, keys),
        content=change.edit(),
        path=change.path,
        line=change.first_line,
        subjects=subjects_of(hosts),
        gains=[file_gain(change), *gains],
        risk=ROUTINE if is_proved and is_routine(gains) else GAIN,
    )


def other_end_of_move(change: Change, context: Context) -> Change | None:
    """A move arrives as a deletion and an addition of the same content."""
    if change.old is None or change.new is None:
        folder = change.path.rpartition("/")[0] + "/"
        paths = context.changes.paths if change.new is None else context.changes.removed_paths()
        near = (path for path in paths if path.startswith(folder) or path.lower().endswith(change.name))
        for path in islice(near, _MOVE_CANDIDATES):
            other = context.changes.get(path) if context.changes.blobs_of(path) == change.blobs[::-1] else None
            if other and other.old == change.new and other.new == change.old:
                return other
    return None


def _event(change: Change, context: Context) -> str:
    if other := other_end_of_move(change, context):
        return f"moved {'to' if change.new is None else 'here from'} {short(other.path)}"
    return what_happened(change)
