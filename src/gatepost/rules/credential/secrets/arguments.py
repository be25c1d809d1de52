"""Passwords and keys that a command is given: `mysql -px`, `docker login -p x`, `curl -u x:`."""

from __future__ import annotations

import re

from gatepost.known.password_options import READS_FROM_INPUT
from gatepost.rules.credential.secrets.in_use import find_in_command
from gatepost.rules.credential.secrets.keywords import LISTED_COMMANDS, WITHOUT_OPTIONS
from gatepost.rules.credential.secrets.secret import URL_PASSWORD, Secret
from gatepost.rules.credential.secrets.values import is_placeholder, looks_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SHORTEST = 8
_LONGEST_LIST = 1000
_YIELDING = {*READS_FROM_INPUT, *WITHOUT_OPTIONS, "lftp ", "create secret "} - {"--password-stdin"}
# These are compiled on first use. A variable between two strings is blanked too.
_BETWEEN_STRINGS = rb"""["'],\s*+(?:[\w.]++,\s*+|(?!))*+["']"""
_STRINGS = rb"""[^"'\n]++(?:%s[^"'\n]*+|(?!))++""" % _BETWEEN_STRINGS


def find_arguments(data: bytes, keyword: str, at: int) -> list[Secret]:
    """Such an option may take a port, a file or a stock password, so only a generated value counts."""
    secrets = []
    is_listed = keyword in LISTED_COMMANDS
    for start, end in _in_list(data, keyword, at) if is_listed else find_in_command(data, keyword, at):
        value = data[start:end]
        text = value.decode("utf-8", "replace")
        is_word = len(text) >= _SHORTEST and " " not in text and not text.startswith(("./", "../", "~/"))
        if is_word and looks_generated(text) and not is_placeholder(text):
            secret = Secret(URL_PASSWORD, "Password in a command", start, end, value)
            secret.yields = is_listed or keyword in _YIELDING
            secrets.append(secret)
    return secrets


def _in_list(data: bytes, keyword: str, at: int) -> Iterator[tuple[int, int]]:
    """Spaces take the place of what parts the strings, so that the list reads as a command of the same length."""
    listed = re.compile(_STRINGS).match(data, at, at + _LONGEST_LIST)
    if listed:
        command = re.sub(_BETWEEN_STRINGS, lambda gap: b" " * len(gap[0]), listed[0])
        program = re.split("[\"']", keyword)[0]
        yield from ((at + start, at + end) for start, end in find_in_command(command, program + " ", 0))
