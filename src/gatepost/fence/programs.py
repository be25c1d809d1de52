"""Which calls bring outside text in, which print a credential, and what to call their output."""

from __future__ import annotations

import os

from gatepost.known.programs import effects
from gatepost.known.programs.entry import Entry, fits
from gatepost.known.programs.table import all_entries, entry_of, wraps_of
from gatepost.text import rough_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from gatepost.model.command import Command
    from gatepost.parsers.shell.script import Script

_ABOUT_ITSELF = ("--version", "--help")
_INTERPRETERS = ("python", "node", "deno", "bun", "ruby", "perl", "php", "awk", "fish")


def default_programs() -> list[str]:
    return sorted(name for name, entry in all_entries().items() if entry.fenced)


def brings_outside_text(words: Sequence[str]) -> bool:
    """For a call of a listed program."""
    first = words[1] if len(words) > 1 else ""
    return first not in _ABOUT_ITSELF and first not in entry_of(os.path.basename(words[0])).own_text.split()


def may_print_credential(text: str) -> bool:
    """For a command line. It errs towards yes, so the words of a pattern count wherever they stand in a command."""
    always_print = set()
    for line in text.replace("\\\n", " ").replace("|", "\n").replace(";", "\n").replace("&", "\n").split("\n"):
        words = set(rough_words(line))
        for name in {os.path.basename(word) for word in words}:
            entry = entry_of(name)
            patterns = _credential_patterns(entry)
            if "" in patterns:
                always_print.add(name)
            elif patterns:
                spellings = words | {entry.aliases.get(word, word) for word in words}
                if any(_is_among(pattern, spellings) for pattern in patterns):
                    return True
    if not always_print:
        return False
    # `pass` and `history` are also words to search for.
    parsed = parse(text)
    return bool(parsed.error) or any(command.name in always_print for command in parsed.commands)


def _credential_patterns(entry: Entry) -> list[str]:
    patterns = [each for does in entry.does if does.effect == effects.PRINTS_CREDENTIAL for each in does.patterns]
    return patterns + entry.may_print_credential.split()


def _is_among(pattern: str, words: set[str]) -> bool:
    return all(any(fits(part, word) for word in words) for part in pattern.split())


def outside_call(script: str, programs: Collection[str]) -> Sequence[str] | None:
    """The first call of a listed program outside `gatepost fence` and `gatepost quarantine save`.

    Text that names one and cannot be parsed counts as a call.
    """
    named = [word for word in rough_words(script) if os.path.basename(word) in programs]
    if not named:
        return None
    parsed = parse(script)
    if parsed.error:
        return named[:1]
    paths = [word for word in dict.fromkeys(named) if "/" in word and os.path.isfile(word)]
    for command in parsed.commands:
        words: Sequence[str] = ()
        if command.name in programs and brings_outside_text(command.words):
            words = command.words
        elif paths and command.name.startswith(_INTERPRETERS):
            words = [word for word in rough_words(" ".join([*command.words, command.stdin or ""])) if word in paths]
        if words and not is_fenced(command, parsed.commands):
            return words
    return None


def parse(script: str) -> Script:
    from gatepost.parsers.shell.script import parse_script

    return parse_script(script, os.environ.get("PWD", "/"), {"HOME": os.path.expanduser("~")}, wraps=wraps_of)


def source_label(words: Sequence[str]) -> str:
    """Such as `gh issue view 12` or `curl example.com`: no option, query or password."""
    name = os.path.basename(words[0])
    parts = [name if _is_plain(name) else "a command"]
    if entry_of(name).fenced and not entry_of(name).client:
        for word in words[1:4]:
            if not _is_plain(word):
                break
            parts.append(word)
    return " ".join([*parts, *list(_hosts(words[1:]))[:1]])


def _hosts(words: Sequence[str]) -> Iterator[str]:
    for word in words:
        if word.startswith(("http://", "https://")):
            from gatepost.parsers.urls import parse_url

            if (url := parse_url(word)) and _is_plain(url.host):
                yield url.host


def _is_plain(word: str) -> bool:
    letters = word.translate(dict.fromkeys(b"-_./#"))
    return len(word) <= 60 and letters.isascii() and letters.isalnum() and not word.startswith("-")


def is_fenced(command: Command, commands: Sequence[Command]) -> bool:
    outer = _gatepost_round(command)
    if not outer or outer.arguments[0] == "quarantine":
        return bool(outer)
    if "--mcp" in outer.own_arguments:
        # The relay changes only MCP's own messages.
        return False
    # A pipe after the fence could cut its markers off.
    piped = (
        source for other in commands if other.stdin and not _gatepost_round(other) for source in other.stdin.sources
    )
    return not any(outer in (source, _gatepost_round(source)) for source in piped)


def _gatepost_round(command: Command) -> Command | None:
    outer = command.wrapper
    while outer and not (
        outer.name in ("gatepost", "gatepost-run") and outer.arguments[:1] in (["fence"], ["quarantine"])
    ):
        outer = outer.wrapper
    return outer
