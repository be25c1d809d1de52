"""Commands in a script that change where git fetches and pushes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gatepost.known.programs.table import entry_of
from gatepost.model.change import Change
from gatepost.model.command import Word
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.comments import without_comments
from gatepost.parsers.shell.options import Options
from gatepost.parsers.urls import find_urls
from gatepost.rules.remote.destinations import only_prints
from gatepost.rules.remote.new_hosts import code_of
from gatepost.rules.remote.texts import SCRIPT_REMOTE
from gatepost.rules.remote.trusted_hosts import is_listed, name_of
from gatepost.rules.shared.fragments import as_command_line, calls_of
from gatepost.text import decode, listing, short

_SUBCOMMANDS = ("remote", "config", "submodule")
_KEY = r"(?i)remote\.(?:.+\.(?:url|pushurl|proxy)|pushdefault)|url\..+\.(?:push)?insteadof|https?\.proxy|lfs\.url"
# Approvals bind to a command as it is spelled, with its variables unexpanded. This finds that text and decides nothing.
_SPELLING = (
    r"(?<![\w.-])git(?:\.exe)?(?: -[cC] \S{1,200}| --[\w-]{1,30}(?:=\S{1,200})?){0,9} "
    r"(?:remote|submodule|config) [^;&|\n]*"
)


def judge_remote_commands(change: Change, context: Context) -> Iterator[Finding]:
    added = dict(_commands(change.path, change.new or b""))
    for data in change.parents if added else ():
        for command in _commands(change.path, data):
            added.pop(command, None)
    for command, (line, verb) in added.items():
        urls = list(find_urls(command))
        if not urls or not all(is_listed(url, context.trusted_hosts) for url in urls):
            names = [name_of(url, by_owner=True) for url in urls]
            yield SCRIPT_REMOTE.finding(
                f"The script runs git {verb}" + (f", with {listing([*map(short, names)])}" if names else ""),
                content=[command],
                path=change.path,
                line=line,
                gains=[Gain(Kind.GIT_REMOTE, short(name)) for name in names or [verb]],
            )


# In a range, one commit's old version is another's new.
@lru_cache(maxsize=3)
def _commands(path: str, data: bytes) -> dict[str, tuple[int, str]]:
    """Each command's words, with its line and what it does."""
    path, text, fixed_line = code_of(path, decode(data).replace("\r\n", "\n"))
    found: dict[str, tuple[int, str]] = {}
    if not any(_names_a_subcommand(line) for line in text.replace("\\\n", " ").split("\n") if "git" in line):
        return found
    number = 1
    for line in re.split(r"(?<!\\)\n", without_comments(path, text)):
        if _names_a_subcommand(line) and not only_prints(line):
            for spelling, verb in _in_line(line):
                found.setdefault(spelling, (fixed_line or number, verb))
        number += line.count("\n") + 1
    return found


def _names_a_subcommand(line: str) -> bool:
    return "git" in line and any(word in line for word in _SUBCOMMANDS)


def _in_line(line: str) -> Iterator[tuple[str, str]]:
    if not (verbs := _verbs(line) or _verbs(as_command_line(line))):
        return
    plain = " ".join(re.sub(r"""["'\\]""", "", line).replace(",", " ").split())
    spelled = [(text.strip(), verb) for text in re.findall(_SPELLING, plain) for verb in _verbs(text)[:1]]
    yield from spelled
    if len(spelled) < len(verbs):
        yield plain, verbs[0]


def _verbs(text: str) -> list[str]:
    calls = dict.fromkeys(tuple(arguments) for _, arguments in calls_of(["git"], text))
    return [verb for arguments in calls if (verb := _verb(arguments))]


def _verb(arguments: Sequence[Word]) -> str | None:
    subcommand, *rest = Options(arguments, entry_of("git").leading, in_order=True).operands or [Word("")]
    options = Options(rest, "-f --file --type")
    operands = options.operands
    if subcommand in ("remote", "submodule") and operands[1:] and operands[0] in ("add", "set-url"):
        return f"{subcommand} {operands[0]}"
    if subcommand != "config" or any(name.startswith(("--get", "--unset")) for name, _ in options.given):
        return None
    setting = operands[1:] if operands[:1] == ["set"] else operands
    if len(setting) > 1 and re.fullmatch(_KEY, setting[0]):
        return "config to set a remote, URL rewrite or proxy"
    return None
