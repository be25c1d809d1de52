"""Build files and config that is code. Editing them is everyday work, so only what the added lines do counts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.known.programs.table import entry_of
from gatepost.model.change import Change, Excerpt
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.rules.autorun import triggers as autorun
from gatepost.rules.autorun.texts import BUILD
from gatepost.rules.shared.added_code import added_statements, program_gains
from gatepost.rules.shared.gains import describe
from gatepost.rules.shared.shell_gains import harmful_gains, new_harm

_KINDS = PathMatcher({"recipes": autorun.RECIPES, "install": autorun.INSTALL_CODE})
_INSTALL_COMMAND = r"(?m)^\s{0,80}class \w+\([\w.]*?(?:\b|_)(install|develop|egg_info)\)"
# What stands before the shell on a line: make's prefixes, a YAML item or key, an ini key.
_LEAD = r"""^\s*+(?:- +)?(?:(?:cmd|sh|run|web|worker|release|commands\w*|COMMAND)\s*+[:=]?\s++)?[@+-]*+"""
# What stands before a variable's value, or before a recipe on its target's line.
_HEAD = r"(?:export |override )?[\w.-]++\s*+(?::{0,2}|[?+!])=\s*+|[^\s:=]++\s*+:[^;=]*+;"


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if not change.excerpts or not change.excerpts[0].data:
        return
    kinds = _KINDS.labels(change.path)
    gains = _gains(change, kinds)
    if gains and change.old:
        gains = new_harm(gains, _gains(Change(change.path, change.new, change.old), kinds))
    if gains:
        yield _finding(change, gains)
    if "install" in kinds and (gains or b"://" in change.excerpts[0].data):
        from gatepost.rules.shared import dangers

        yield from dangers.in_script("autorun", change, context, follows=False)


def scan(change: Change, excerpt: Excerpt, hits: list[tuple[str, int]], context: Context) -> Iterator[Finding]:
    if change.name.endswith(".go"):
        commands = [line.partition(" ")[2] for _, line in excerpt.lines() if line.startswith("//go:generate ")]
        if gains := harmful_gains(commands):
            yield _finding(change, gains)


def _finding(change: Change, gains: list[Gain]) -> Finding:
    return BUILD.finding(
        describe("", gains), content=change.edit(), path=change.path, line=change.first_line, gains=gains
    )


def _gains(change: Change, kinds: list[str]) -> list[Gain]:
    if "recipes" in kinds:
        values_run = change.name not in autorun.BUILD_WRAPPERS
        lines = [shell for each in added_statements(change) for shell in shell_in_recipe(each, values_run=values_run)]
        # A download on one line may be run on the next.
        fetched = [line for line in lines if not line.startswith(("if", "el", "endif")) and "(" not in line]
        return harmful_gains([*lines, "\n".join(fetched)] if any(map(_downloads_or_decodes, fetched)) else lines)
    gains = program_gains(change, only_harm="install" not in kinds)
    if change.name == "setup.py" and change.excerpts:
        added = change.excerpts[0].data.decode("utf-8", "replace")
        gains += [
            Gain(Kind.INSTALL_SCRIPT, name, "its own {} command")
            for name in dict.fromkeys(re.findall(_INSTALL_COMMAND, added))
        ]
    return gains


def _downloads_or_decodes(line: str) -> bool:
    """Any word may be the program, since the line is not parsed yet."""
    return any(entry.downloads or entry.decodes for entry in map(entry_of, re.findall(r"[\w-]+", line)))


def shell_in_recipe(statement: str, *, values_run: bool = True) -> Iterator[str]:
    """The shell in one logical line of a recipe file. Make's variables become the shell's.

    With `values_run`, what a variable is given counts as a command too, as it may be in a Makefile.
    """
    if statement.lstrip().startswith("#"):
        return
    line = re.sub(_LEAD, "", statement).strip()
    if line[:1] in "\"'" and line.endswith(line[:1]):
        line = line[1:-1]
    line = re.sub(r"\$[({](\w++)[)}]|\{\{[ .]*+(\w++) *+\}\}", lambda match: f"${{{match[1] or match[2]}}}", line)
    line = line.replace("$(shell ", "$(").replace("$$", "$")
    if values_run and (head := re.match(_HEAD, line)):
        yield line[head.end() :]
    yield line
