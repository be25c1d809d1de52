"""Text that need not be screened for harm, as most strings of a program and many lines of a recipe.

Harm takes a program that the tables know to have some power, a variable that is set, or a path that is guarded or lies
outside the project. So text is inert if it names none of these, and has no syntax by which a shell could spell one.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache

from gatepost.known.programs.entry import Entry
from gatepost.known.programs.table import entry_of
from gatepost.parsers.shell.expansion import NUMBERS
from gatepost.parsers.shell.scope import BUILTINS
from gatepost.parsers.shell.wrappers import SEARCHES, SHELLS, program_named
from gatepost.rules.shell.in_project import PLACE
from gatepost.rules.shell.writes import GUARDED_NAMES

_NOT_AS_WRITTEN = re.compile(
    r"""(?x)
      [`~\[] | \?(?!=) | \)[\w.+$*(-]            # a substitution, a home folder or a pattern
    | \$(?!\{[a-z_]\w*+[^-:+=] | [a-z_])         # any expansion but a variable's plain value
    | =(?<=[\w+]=)                               # an assignment
    | \.(?<![\w*]\.)[\w.-]{0,99}+[\w.(*@!+-]     # a glob for hidden files, or too long a name to tell
    | \.\.(?<!\.\.\.)(?!\.) | /(?<![\w.*}]/)     # a path from above or from the root
    | -(?<![\w-]-)\w++[/.]                       # a path joined to an option
    """
)
# Other quotes and backslashes only drop out.
_CHANGES_TEXT = re.compile(r"""\$["'\\]|\\[\r\n]""")
_LONG_OPTION = re.compile(r"--(?<![\w-]--)[\w-]++=")
# Such a call runs a file or a task of the project, which the screen does not read.
_RUNS_OWN_CODE = re.compile(r"(?<![\w.+-])(?:(?:npm|pnpm|yarn) run|(?:node|python3?|ruby)(?= [\w.][\w./-]*+(?!\S))) ")
_WORD = re.compile(r"[\w.+-]+")
_KNOWN_VARIABLES = tuple(name.lower() for name in (*PLACE.variables, "PWD", *NUMBERS))
_LOOPS = frozenset({"for", "select", "foreach"})
_FOLLOWED_BY_THE_PARSER = frozenset({*BUILTINS, *SEARCHES, *SHELLS, "eval", "source"})
# These say how to read a program's arguments, or what it may do to files. Whatever else an entry says is a power.
_HARMLESS_FACTS = (
    *("names", "leading", "valued", "valued_in", "aliases", "everyday", "everyday_with", "tells_version", "files"),
    *("search", "follows_links", "ignored_with", "shows", "outputs", "rewrites", "in_node_modules", "tasks"),
    *("task_file", "commits", "plain_in_prose"),
)


# The packages of a monorepo repeat each other's scripts.
@lru_cache(maxsize=1024)
def is_inert(text: str) -> bool:
    """Whether it is certain that the screen finds in it no harm, no connection and no decoding."""
    if _CHANGES_TEXT.search(text):
        return False
    plain = text.lower().replace('"', "").replace("'", "").replace("\\", "")
    if _NOT_AS_WRITTEN.search(_LONG_OPTION.sub(" ", plain)) or ("{" in plain and "," in plain):
        return False
    words = _WORD.findall(_RUNS_OWN_CODE.sub("true ", plain))
    if "$" in plain and _may_know_a_variable(plain, words):
        return False
    programs = set(map(program_named, words))
    entries = set(map(entry_of, programs))
    if any(map(_is_special, programs)) or any(map(_has_power, entries)):
        return False
    # What a known program prints may be put together in a file, and run.
    return not (any(map(plain.__contains__, "<>|")) and any(entry.files for entry in entries))


def _may_know_a_variable(text: str, words: list[str]) -> bool:
    names = text.replace("${", "$").split("$")[1:]
    return not _LOOPS.isdisjoint(words) or any(name.startswith(_KNOWN_VARIABLES) for name in names)


def _is_special(program: str) -> bool:
    return program in _FOLLOWED_BY_THE_PARSER or program.endswith("awk") or program in GUARDED_NAMES


@cache
def _has_power(entry: Entry) -> bool:
    return bool(entry.names) and any(value and fact not in _HARMLESS_FACTS for fact, value in vars(entry).items())
