"""Screen a script that a repository holds, as if it ran at the top of some project."""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.rules.shell.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.command import Command
    from gatepost.parsers.shell.script import Script
    from gatepost.rules.shell.kinds import Objection

PROJECT = "/project"
PLACE = Place(PROJECT)
# The nested loops and functions of a real script have more ways than can be followed, and its end must be reached.
_EXACT_COMMANDS = 500


# Several rules read one script, and the packages of a monorepo repeat each other's.
@lru_cache(maxsize=256)
def screen_in_project(text: str) -> tuple[Script, list[tuple[Command, Objection]]]:
    """The script and every objection to it. They are shared, so never change them."""
    # A commit whose new commands are all inert needs no screen.
    from gatepost.rules.shell.screen import objections

    script = _parsed(text)
    return script, list(objections(script, PLACE))


def readings_of(text: str) -> list[str]:
    """The text and, if it cannot be read whole, those of its statements that can. A shell may run them all the same."""
    if _is_readable(text):
        return [text]
    statements: list[str] = []
    for line in dict.fromkeys(text.replace("\\\n", " ").split("\n")):
        pieces = [line] if _is_readable(line) else dict.fromkeys(re.split(r";|&&|\|\|", line))
        statements += filter(_is_readable, pieces)
    # Together they show a download that is run later.
    together = "\n".join(statements)
    return [text, together] if statements and _is_readable(together) else [text, *statements]


# A recipe's lines are read one by one, and again where they cannot be read together.
@lru_cache(maxsize=8192)
def _is_readable(text: str) -> bool:
    return not _parsed(text).error


@lru_cache(maxsize=16)
def _parsed(text: str) -> Script:
    from gatepost.known.programs.table import wraps_of
    from gatepost.parsers.shell.script import parse_script

    return parse_script(text, PROJECT, PLACE.variables, wraps=wraps_of, exact_commands=_EXACT_COMMANDS)
