"""The scripts that hooks, lifecycle scripts and automatic tasks name, as `family:path` in folded case.

It also finds the prose that instruction files import, and the files that requirements or a pyproject.toml include.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from posixpath import dirname

from gatepost.known.ecosystems import is_requirements
from gatepost.known.file_kinds import extension, is_script, is_source
from gatepost.parsers.documents import DocumentError, kind_of, parse_document
from gatepost.parsers.dynamic_requirements import dynamic_files, is_pyproject
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.parsers.pip_options import included_by
from gatepost.rules.agent import triggers as agent
from gatepost.rules.agent.imports import import_facts
from gatepost.rules.autorun import triggers as autorun
from gatepost.rules.autorun.triggers import NAMING_FAMILIES
from gatepost.rules.deps.triggers import INCLUDED
from gatepost.rules.hook import triggers as hook
from gatepost.rules.shared.powers import TEXT
from gatepost.text import decode

# Scripts by their path alone, and config files by the module that reads them.
_SCRIPTS = PathMatcher({"hook": hook.SCRIPTS, "agent": agent.SCRIPTS, "autorun": autorun.SCRIPTS})
_CONFIGS = PathMatcher({**hook.CONFIGS, **agent.CONFIGS, **autorun.CONFIGS})
_NOT_CODE = (".md", ".txt", ".rst", ".gitignore", ".gitkeep", ".keep", ".gitattributes", "/license", ".sample")
# Folders of tools whose commands start in the folder above.
_TOOL_FOLDERS = ("hooks", "settings", "copilot", "mise", "conf.d")


def watches_by_path(path: str) -> str | None:
    """The family that watches this file as a script, whatever names it."""
    families = _SCRIPTS.labels(path)
    folded = path.lower()
    if not families or folded.endswith(_NOT_CODE):
        return None
    if families[0] == "hook" and _is_other_tools_hook(folded):
        return None
    if families[0] != "agent":
        return None if _CONFIGS.labels(path) else families[0]
    is_code = not kind_of(path) and (is_source(path) or is_script(folded.rpartition("/")[2]) or "/hooks/" in folded)
    # A skill's scripts run only when the agent chooses to, like any other file.
    return "agent" if is_code and "/skills/" not in folded else None


def _is_other_tools_hook(path: str) -> bool:
    """MkDocs and others also keep code in `.hooks/`. Git's are named after an event, and their helpers are shell."""
    parts = path.split("/")
    if ".hooks" not in parts or any(part.partition(".")[0] in hook.EVENTS for part in parts):
        return False
    is_watched_otherwise = _SCRIPTS.labels("/".join(part for part in parts if part != ".hooks"))
    return bool(extension(path)) and not is_script(parts[-1]) and not is_watched_otherwise


def wants(path: str) -> bool:
    return "node_modules/" not in path and bool(_CONFIGS.labels(path) or watches_by_path(path) or is_requirements(path))


def extract(path: str, data: bytes) -> Iterator[str]:
    if is_pyproject(path):
        yield from (INCLUDED + other for other in dynamic_files(path, data) if not is_requirements(other))
    if is_requirements(path):
        yield from (INCLUDED + other for other in included_by(path, data) if not is_requirements(other))
    elif family := watches_by_path(path):
        from gatepost.rules.shared.added_code import is_shell

        if is_shell(path, text := decode(data)):
            yield from script_facts(family, path, [text])
    else:
        yield from import_facts(path, data)
    for module in _CONFIGS.labels(path):
        if watch := import_module(f"gatepost.rules.{module}").watch_for(path):
            try:
                value = decode(data) if watch.syntax == TEXT else parse_document(path, data, watch.syntax)
            except DocumentError:
                continue
            for power in watch.read(value) if value else ():
                family = (power.rule or watch.rule).id.partition(".")[0]
                if power.commands and not power.dormant and family in NAMING_FAMILIES:
                    yield from script_facts(family, path, power.commands)


def script_facts(family: str, path: str, commands: Iterable[str]) -> set[str]:
    """For commands that stand in the file at `path`."""
    from gatepost.rules.autorun.script_names import named_scripts

    folders = [dirname(path)]
    while (name := folders[-1].rpartition("/")[2].lower()).startswith(".") or name in _TOOL_FOLDERS:
        folders.append(dirname(folders[-1]))
    if family == "hook":
        folders.append("")
    elif dirname(folders[-1]).lower().endswith(".devcontainer"):
        folders.append(dirname(dirname(folders[-1])))
    return {f"{family}:{script}" for command in commands for script in named_scripts(command, folders)}
