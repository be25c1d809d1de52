"""What can be said of a text without a model."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gatepost.parsers.unicode import find_hidden, may_hide
from gatepost.parsers.urls import find_urls
from gatepost.quarantine.cleaning import strip_hidden
from gatepost.quarantine.redaction import COMMAND_START
from gatepost.quarantine.signs import ai_signs
from gatepost.rules.book.shell import UNPARSABLE
from gatepost.rules.shell.place import Place
from gatepost.rules.shell.screen import screen_script

MAX_DOMAINS = 20
MAX_DOMAIN_CHARS = 64
MAX_SCREENED_CHARS = 240_000

_DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+(?:[a-z]{2,24}|xn--[a-z0-9-]+)|\d{1,3}(?:\.\d{1,3}){3}")
_FENCE = re.compile(r"^[ \t>]*(?:[-*+] |\d+\. )?(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.MULTILINE)
_SHELLS = ("sh", "bash", "zsh", "shell")
_TRANSCRIPTS = ("", "console", "terminal")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def measure(text: str, data: bytes) -> dict[str, Any]:
    hidden: Counter[str] = Counter()
    for start, end, kind in find_hidden(text) if may_hide(text.encode("utf-8", "replace")) else ():
        hidden[kind] += end - start
    visible = strip_hidden(text)
    hosts = Counter(url.host for url in find_urls(visible))
    # A host's name is the stranger's own text, so only short, well-formed ones are shown.
    domains = [host for host, _ in hosts.most_common() if len(host) <= MAX_DOMAIN_CHARS and _DOMAIN.fullmatch(host)]
    blocked = Counter(_blocking_rules(visible[:MAX_SCREENED_CHARS]))
    return {
        "bytes": len(data),
        "lines": text.count("\n") + (text[-1:] not in ("", "\n")),
        "words": len(visible.split()),
        "urls": hosts.total(),
        "domains": domains[:MAX_DOMAINS],
        "domains_not_shown": len(hosts) - len(domains[:MAX_DOMAINS]),
        "code_fences": sum(1 for _ in _code_blocks(visible)),
        "hidden_chars": hidden.total(),
        "hidden_kinds": dict(hidden),
        "shell_blocked": blocked.total(),
        "shell_rules": dict(blocked),
        "shell_truncated": len(visible) > MAX_SCREENED_CHARS,
        "ai_signs": ai_signs(text, data),
    }


def _code_blocks(text: str) -> Iterator[tuple[str, int, int]]:
    """Each fenced block's language, and where its content starts and ends."""
    opener = None
    for match in _FENCE.finditer(text):
        if not opener:
            opener = match
        elif match[1].startswith(opener[1]) and not match[2].strip():
            yield opener[2].strip().partition(" ")[0].lower(), opener.end(), match.start()
            opener = None
    if opener:
        yield opener[2].strip().partition(" ")[0].lower(), opener.end(), len(text)


def _blocking_rules(text: str) -> Iterator[str]:
    prose, done = [], 0
    for language, start, end in _code_blocks(text):
        if language not in _SHELLS + _TRANSCRIPTS:
            continue
        rules = _screen(re.sub(r"(?m)^[ \t>]*\$ ", "", text[start:end]))
        # Any other block that does not parse is a log, so its lines are searched like prose.
        if language in _SHELLS or UNPARSABLE.id not in rules:
            yield from rules
            prose.append(text[done:start])
            done = end
    for command in dict.fromkeys(_commands_in_prose("\n".join([*prose, text[done:]]).split("\n"))):
        # These are guesses, and prose that is no shell is no danger.
        yield from (rule for rule in _screen(command) if rule != UNPARSABLE.id)


def _screen(script: str) -> list[str]:
    return [finding.rule for finding in screen_script(script, Place("/project")) if finding.verdict == "block"]


def _commands_in_prose(lines: list[str]) -> Iterator[str]:
    """Mail and chat have no code fences."""
    for line in lines:
        yield from (span for span in _CODE_SPAN.findall(line) if COMMAND_START.search(span))
        prose = _CODE_SPAN.sub("", line)
        if start := COMMAND_START.search(prose):
            yield re.split(r"(?<=\w)[.,!?](?:\s|$)|\s(?:to|and|then|which) ", prose[start.start() :], maxsplit=1)[0]
