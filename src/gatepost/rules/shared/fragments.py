"""Shell as it stands in files: a line of a script, a recipe, a Dockerfile's RUN or a program's string."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from gatepost.known.programs.table import wraps_of
from gatepost.model.command import Command, Word
from gatepost.parsers.shell.script import parse_fragment

# Make's marks, a Dockerfile's keyword, a template's blank, or a variable that may hold a wrapper, such as `$SUDO`.
_LEAD = r"(?m)^[ \t]*+(?:[@+-]++[ \t]*+|RUN(?: --\S++|(?!))*+ ++|(?:\$\w++|\$[({]\w++[)}]) ++|(?!))++"
_TEMPLATE = r"\$?\{\{[^{}\n]{0,200}\}\}"
_LIST_PUNCTUATION = r"""\b[frb](?=["'])|["'`,\[\]]"""
_PRINTERS = ("echo", "printf")


@lru_cache(maxsize=64)
def commands_in(text: str, folder: str = "/") -> Sequence[Command]:
    """Each command and each one that it wraps. Several rules ask about the same line."""
    return parse_fragment(re.sub(_TEMPLATE, "${blank}", re.sub(_LEAD, "", text)), folder, wraps=wraps_of)


def as_command_line(arguments: str) -> str:
    """A program's list of arguments reads as shell once its punctuation is gone."""
    return re.sub(_LIST_PUNCTUATION, " ", arguments).replace("(", " ").replace(")", " ; ")


def calls_of(programs: Collection[str], text: str, *, depth: int = 2) -> Iterator[tuple[str, list[Word]]]:
    """Each of these programs with its arguments, also where a script hands it to a function of its own.

    `retry 3 git push` and `run "git push"` both count.
    """
    for command in commands_in(text):
        if command.name in _PRINTERS:
            continue
        words = [*command.words[:1], *command.own_arguments]
        for index, word in enumerate(words):
            if (name := word.rpartition("/")[2].removesuffix(".exe")) in programs:
                yield name, words[index + 1 :]
                break
        for word in (*words, *command.assignments.values()) if depth else ():
            if any(f"{program} " in word for program in programs):
                yield from calls_of(programs, word, depth=depth - 1)
