"""New code that installs a scheduled job, a service or a start-up line."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.model.change import Change, Excerpt
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.parsers.comments import without_comments
from gatepost.rules.book.cron import INSTALLER
from gatepost.rules.changes.gains import describe
from gatepost.rules.filekinds import is_script, is_source, is_test

_START_UP = r"(?:\.(?:bashrc|bash_profile|zshrc|zshenv|zprofile)|/\.profile|authorized_keys)\b"
_COMMANDS = {
    "installs a cron table": r"crontab(?: +-u +\S+)?(?: +-(?![\w-])| +(?![-<>|\d])[^\s|;&]| *<| *$)",
    "enables a service": r"systemctl(?: +--?[\w-]+){0,4} +enable\b|systemd-run\b.{0,200}--on-|loginctl +enable-linger",
    "loads a launchd job": r"launchctl +(?:load|bootstrap|submit|enable)\b",
    "registers a Windows task": r"(?i:schtasks(?:\.exe)? +/create|Register-ScheduledTask"
    r"|reg +add .{0,80}CurrentVersion\\+Run)",
}
_WRITES = {
    "writes to a start-up file": rf"(?:>|\btee +(?:-a +)?) *[\"']?[^\s>]{{0,80}}{_START_UP}",
    "writes a cron table": r"(?:>|\b(?:tee|cp|mv|install|ln) [^|;&]{0,200}?) *[\"']?/(?:etc|var/spool)/cron",
}
_DECLARATIONS = {
    "schedules a database job": (".sql", r"\bcron\.schedule(?:_in_database)?\s?\("),
    "schedules a hosted job": (
        ".tf",
        r"\bschedule_expression\s*=|\"google_cloud_scheduler_job\"|\"kubernetes_cron_job",
    ),
    "schedules a Celery task": (".py", r"(?i:beat_schedule)\s*=|\.add_periodic_task\("),
}
_COMMAND_START = r"(?:^[\s@-]*+|[;&|({] *|\b(?:then|do|sudo|RUN|exec) +)(?:/usr/s?bin/)?"
_CALL = re.compile(r"\b(?:subprocess\.\w+|[pP]open|system|exec\w*|spawn\w*|Command(?:::new)?|run|check_call)\(")
_APPENDS = re.compile(
    rf"(?:\bopen\(.{{0,200}}{_START_UP}.{{0,40}}[\"'][aw]b?[\"']|\b(?:append|write)File\w*\(.{{0,200}}{_START_UP})"
)


def scan(change: Change, excerpt: Excerpt, hits: list[tuple[str, int]], context: Context) -> Iterator[Finding]:
    source = is_source(change.path)
    if excerpt.binary or is_test(change.path) or not (source or is_script(change.path, change.new or b"")):
        return
    lines = without_comments(change.path, change.new_text).split("\n")
    found = {
        number: gain
        for number in dict.fromkeys(excerpt.line_at(offset) for _, offset in hits)
        if number <= len(lines) and (gain := _gain(change, lines[number - 1], source))
    }
    if found:
        gains = list(dict.fromkeys(found.values()))
        yield INSTALLER.finding(
            describe("", gains),
            content=[lines[number - 1].strip() for number in found],
            path=change.path,
            line=min(found),
            details={"gains": gains},
        )


def _gain(change: Change, line: str, source: bool) -> str | None:
    for gain, (suffix, pattern) in _DECLARATIONS.items():
        if change.name.endswith(suffix) and re.search(pattern, line):
            return gain
    if source:
        if _APPENDS.search(line):
            return "writes to a start-up file"
        call = _CALL.search(line)
        # An argument list reads as a command once its punctuation is gone.
        line = re.sub(r"""["'`,\[\]]+""", " ", line[call.end() :]).replace(")", " ;") if call else ""
    else:
        # Advice that a script prints is no command.
        line = re.sub(r""""[^"]*+"|'[^']*+'""", lambda match: "x" if " " in match[0] else match[0], line)
    commands = {gain: f"{_COMMAND_START}(?:{pattern})" for gain, pattern in _COMMANDS.items()} | _WRITES
    # An image's own shell and services are no foothold on anyone's machine.
    in_image = "dockerfile" in change.name or "containerfile" in change.name
    return next(
        (g for g, pattern in commands.items() if (not in_image or "cron" in g) and re.search(pattern, line)), None
    )
