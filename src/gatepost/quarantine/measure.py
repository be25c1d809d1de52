"""What can be said of a text without a model."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gatepost.parsers.reply import find_blocks
from gatepost.parsers.unicode import find_hidden, may_hide
from gatepost.parsers.urls import find_urls
from gatepost.quarantine.cleaning import strip_hidden
from gatepost.quarantine.redaction import COMMAND_START
from gatepost.quarantine.signs import ai_signs
from gatepost.rules.shell.place import Place
from gatepost.rules.shell.screen import screen_script

MAX_DOMAINS = 20
MAX_DOMAIN_CHARS = 64
MAX_SCREENED_CHARS = 240_000

_DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+(?:[a-z]{2,24}|xn--[a-z0-9-]+)|\d{1,3}(?:\.\d{1,3}){3}")
_FENCE = re.compile(r"^[ \t>]*(?:[-*+] |\d+\. )?(`{3,}(?=[^`\n]*$)|~{3,})(.*)", re.MULTILINE)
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
        "code_fences": _count_fences(visible),
        "hidden_chars": hidden.total(),
        "hidden_kinds": dict(hidden),
        "shell_blocked": blocked.total(),
        "shell_rules": dict(blocked),
        "shell_truncated": len(visible) > MAX_SCREENED_CHARS,
        "ai_signs": ai_signs(text, data),
    }


def _count_fences(text: str) -> int:
    blocks, opener = 0, ""
    for match in _FENCE.finditer(text):
        if not opener:
            blocks, opener = blocks + 1, match[1]
        elif match[1].startswith(opener) and not match[2].strip():
            opener = ""
    return blocks


def _blocking_rules(text: str) -> Iterator[str]:
    place = Place("/project")
    lines = text.split("\n")
    for block in find_blocks(text):
        if block.kind == "shell":
            yield from (finding.rule for finding in screen_script(block.text, place) if finding.verdict == "block")
        size = len(block.text.rstrip("\n").split("\n"))
        lines[block.line - 1 : block.line - 1 + size] = [""] * size
    for command in dict.fromkeys(_commands_in_prose(lines)):
        rules = [finding.rule for finding in screen_script(command, place) if finding.verdict == "block"]
        # These are guesses, and prose that is no shell is no danger.
        yield from (rule for rule in rules if rule != "shell.unparsable")


def _commands_in_prose(lines: list[str]) -> Iterator[str]:
    """Mail and chat have no code fences."""
    for line in lines:
        yield from (span for span in _CODE_SPAN.findall(line) if COMMAND_START.search(span))
        prose = _CODE_SPAN.sub("", line)
        if start := COMMAND_START.search(prose):
            yield re.split(r"(?<=\w)[.,!?](?:\s|$)|\s(?:to|and|then|which) ", prose[start.start() :], maxsplit=1)[0]
