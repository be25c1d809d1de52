"""The packages that a change newly fetches by other means than an entry under their own name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gatepost.known.file_kinds import (
    SCRIPT_TABLES,
    WINDOWS_SCRIPTS,
    extension,
    is_dockerfile,
    is_makefile,
    is_script,
    is_shell,
)
from gatepost.model.change import Change, as_utf8
from gatepost.model.package import GIT
from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.parsers.values import at, strings
from gatepost.rules.autorun.build_files import shell_in_recipe
from gatepost.rules.ci.systems import is_automation
from gatepost.rules.deps.project import readable
from gatepost.rules.shared.fragments import as_command_line
from gatepost.rules.shell import kinds
from gatepost.rules.shell.in_project import readings_of, screen_in_project
from gatepost.rules.shell.kinds import Objection

_SCRIPT_KEYS = ("run", "script", "before_script", "after_script", "command", "commands", "bash", "cmd", "cmds")
_NO_SCRIPTS = ("env", "variables", "outputs")
_RUN = r"(?im)^[ \t]*+(?:ONBUILD[ \t]++)?RUN(?:[ \t]++--\S++|(?!))*+[ \t]++(?:<<-?[\"']?(\w++).*\n((?s:.*?))^\1\b|(.*))"
_ASSIGNMENT = r"(?m)^(?:export |override )?(\w++) *+([:?+]*+)=([^#\n]*+)"
_VARIABLE = r"\$[({](\w++)[)}]|\{\{ *+(\w++) *+\}\}"
_QUOTES = "\"'"
_MAX_VALUE_LENGTH = 2000


def new_replacements(change: Change) -> set[str]:
    """The modules that Go's `replace` newly points to."""
    if change.name not in ("go.mod", "go.work"):
        return set()
    old, new = (
        {
            (each.source, each.version)
            for file in readable(change.path, *data)
            for each in file.packages
            if each.kind == GIT
        }
        for data in (change.parents, [change.new])
    )
    return {source.removeprefix("https://") for source, _ in new - old}


def new_installs(change: Change) -> Iterator[list[tuple[str, str]]]:
    """The subjects of each install command, less the packages that an earlier version asked for in the same words."""
    if not (installs := list(_installs(change, change.new))):
        return
    earlier = {word for data in change.parents for words, _ in _installs(change, data) for word in words}
    for words, objection in installs:
        fresh = [word for word in words if word not in earlier]
        yield [
            (kind, name)
            for kind, name in objection.subjects
            if kind != "package" or any(re.search(rf"(?:^|[=:]){re.escape(name)}(?![\w./-])", word) for word in fresh)
        ]


def _installs(change: Change, data: bytes | None) -> Iterator[tuple[list[str], Objection]]:
    for text in _scripts(change, as_utf8(data)) if data else ():
        script = re.sub(r"\$\{\{.*?\}\}", "${blank}", text)
        for reading in readings_of(script):
            said = screen_in_project(reading)[1]
            yield from ((list(map(str, command.words)), each) for command, each in said if each.kind is kinds.INSTALLS)


def _scripts(change: Change, data: bytes) -> list[str]:
    if is_dockerfile(change.path):
        text = re.sub(r"(?m)^[ \t]*+#.*\n", "", data.decode(errors="replace").replace("\r\n", "\n"))
        runs = (block or line for _, block, line in re.findall(_RUN, re.sub(r"\\[ \t]*+\n", " ", text)))
        return [as_command_line(run) if re.match(r'\[ *"[^"]*" *,', run) else run for run in runs]
    if is_makefile(change.path):
        return _recipes(data.decode(errors="replace"))
    if extension(change.path) in WINDOWS_SCRIPTS:
        return [re.sub(r"(?i)^[ \t@&]*+(?:call )?", "", line) for line in data.decode(errors="replace").split("\n")]
    if is_shell(change.path, data) or (is_script(change.path) and not extension(change.path) and data[:2] != b"#!"):
        return [data.decode(errors="replace")]
    try:
        if change.name in SCRIPT_TABLES:
            return list(strings(at(parse_document(change.path, data), "scripts")))
        if change.name.endswith((".yml", ".yaml")) and (is_automation(change.path) or is_script(change.path)):
            kind = "gitlab-yaml" if "gitlab" in change.path else "yaml"
            return list(_steps(parse_document(change.path, data, kind)))
    except DocumentError:
        # The rules for these files report one that cannot be read.
        pass
    return []


def _recipes(text: str) -> list[str]:
    """Each line's shell, with the variables that the file sets plainly, as in `PIP = pip`."""
    text = text.replace("\\\n", " ")
    values: dict[str, str] = {}

    def filled(line: str) -> str:
        return re.sub(_VARIABLE, lambda match: values.get(match[1] or match[2], match[0]), line)

    for name, operator, value in re.findall(_ASSIGNMENT, text):
        start = values.get(name, "") if operator == "+" else ""
        values[name] = f"{start} {filled(value.strip().strip(_QUOTES))}".strip()[:_MAX_VALUE_LENGTH]
    # An assignment runs nothing, unless it asks the shell.
    lines = (line for line in text.split("\n") if line[:1].isspace() or ";" in line or "$(shell " in line)
    return [shell for line in lines if line.strip() for shell in shell_in_recipe(filled(line))]


def _steps(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _steps(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _SCRIPT_KEYS and not isinstance(item, dict):
                yield from strings(item)
            elif key not in _NO_SCRIPTS:
                yield from _steps(item)
