"""Screen a script that a repository holds, as if it ran at the top of some project."""

from __future__ import annotations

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
    from gatepost.known.programs.table import wraps_of
    from gatepost.parsers.shell.script import parse_script
    from gatepost.rules.shell.screen import objections

    script = parse_script(text, PROJECT, PLACE.variables, wraps=wraps_of, exact_commands=_EXACT_COMMANDS)
    return script, list(objections(script, PLACE))
