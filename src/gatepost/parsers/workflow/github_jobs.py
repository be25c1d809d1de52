"""The jobs and steps of a GitHub workflow or action, each with what it inherits."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import normpath
from typing import Any, NamedTuple

from gatepost.parsers.values import at, items, strings, table, without
from gatepost.parsers.workflow.expressions import Node, whole_expression
from gatepost.parsers.workflow.pipeline import Place

# `$/` is this repository at the commit that runs, and `./` is whatever the job has checked out.
LOCAL_PREFIXES = ("./", "$/")
HOSTED_RUNNER = re.compile(r"(?i)(?:ubuntu|windows|macos)-(?:latest|slim|[\d.]+)(?:-(?:arm|intel|x?large))?")
_POSIX_SHELLS = ("bash", "sh", "zsh")


class Step(NamedTuple):
    fields: dict[str, Any]
    # Its own, or the default of its job.
    shell: str

    @property
    def action(self) -> str:
        """In lower case, without its version or its forge's address."""
        source = str(self.fields.get("uses", "")).partition("@")[0].lower()
        return re.sub(r"^https?://[^/]+/", "", source) if "://" in source else source

    @property
    def inputs(self) -> dict[str, Any]:
        return lower_keys(self.fields.get("with"))

    @property
    def script(self) -> str:
        return str(self.fields.get("run") or "")

    @property
    def is_posix(self) -> bool:
        return self.shell.partition(" ")[0].rpartition("/")[2] in _POSIX_SHELLS

    @property
    def title(self) -> str:
        """Of a script only the first word, so that no message repeats a hostile line."""
        return str(self.fields.get("name") or self.fields.get("id") or self.action or "".join(self.script.split()[:1]))


class Job:
    """An action is one job with no name."""

    def __init__(self, name: str, own: dict[str, Any], workflow: dict[str, Any]) -> None:
        self.name = name
        self.own = own
        self.workflow = workflow

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Its own keys, and those of the workflow that hold for it."""
        inherited = {
            "permissions": self.own.get("permissions", self.workflow.get("permissions")),
            # A called workflow gets neither.
            "env": {} if "uses" in self.own else table(self.workflow, "env") | table(self.own, "env"),
            "defaults": table(self.workflow, "defaults", "run") | table(self.own, "defaults", "run"),
        }
        return self.own | inherited

    @cached_property
    def steps(self) -> list[Step]:
        shell = self.fields["defaults"].get("shell")
        if not shell and str(self.own.get("runs-on")).startswith("windows"):
            shell = "pwsh"
        return [Step(step, str(step.get("shell") or shell or "bash")) for _, step in steps_of(self.own, ())]

    @cached_property
    def matrix(self) -> dict[str, list[Any]]:
        """Every value of each key. A matrix, or a part of one, that an expression makes is under `*`."""
        matrix = at(self.own, "strategy", "matrix")
        values: dict[str, list[Any]] = {}
        rows = [without(matrix, "include", "exclude"), *items(at(matrix, "include"))]
        for row in filter(None, rows):
            for key, value in lower_keys(row).items() if isinstance(row, dict) else [("*", row)]:
                for each in items(value):
                    for name, leaf in _leaves(key, each):
                        values.setdefault(name, []).append(leaf)
        return values

    @property
    def runners(self) -> list[str]:
        labels: list[str] = []
        for label in dict.fromkeys(strings(self.own.get("runs-on"))):
            whole = whole_expression(label)
            labels += (whole and self._choices(whole)) or [label]
        return labels

    def _choices(self, node: Node) -> list[str] | None:
        """Every text that an expression of matrix values and literals can give. None for any other."""
        if node.kind == "literal":
            return [node.text]
        if node.kind == "&&":
            return self._choices(node.operands[-1])
        if node.kind == "path" and node.text.startswith("matrix.") and "*" not in self.matrix:
            return list(strings(self.matrix.get(node.text.removeprefix("matrix."))))
        parts = [self._choices(operand) for operand in node.operands] if node.kind == "||" else [None]
        return None if None in parts else [label for part in parts for label in part or ()]

    @cached_property
    def needs(self) -> list[str]:
        return list(strings(self.own.get("needs")))

    @property
    def write_scopes(self) -> list[str]:
        permissions = self.fields["permissions"]
        if permissions == "write-all":
            return ["all"]
        return [scope for scope, level in table(permissions).items() if level == "write"]


def jobs_of(document: Any) -> dict[str, Job]:
    workflow = table(document)
    if "runs" in workflow and "jobs" not in workflow:
        return {"": Job("", table(workflow, "runs"), {})}
    return {name: Job(name, table(job), workflow) for name, job in table(workflow, "jobs").items()}


def events_of(document: Any) -> dict[str, Any]:
    triggers = at(document, "on")
    return triggers if isinstance(triggers, dict) else dict.fromkeys(strings(triggers))


def steps_of(owner: dict[str, Any], place: Place, key: str = "steps") -> Iterator[tuple[Place, dict[str, Any]]]:
    """The steps of a `parallel` group follow what is left of the group itself."""
    for index, step in enumerate(map(table, items(owner.get(key)))):
        here = (*place, key, index)
        if "parallel" not in step:
            yield here, step
            continue
        if len(step) > 1:
            yield here, without(step, "parallel")
        group = step["parallel"]
        if isinstance(group, dict) and "steps" in group:
            yield from steps_of(group, (*here, "parallel"))
        else:
            yield from steps_of(step, here, "parallel")


def local_target(uses: Any) -> str | None:
    """The path of the workflow, or of the action's folder, where `uses` names one in this repository."""
    return normpath(uses[2:].lstrip("/")) if isinstance(uses, str) and uses.startswith(LOCAL_PREFIXES) else None


def lower_keys(value: Any) -> dict[str, Any]:
    """Expressions and inputs ignore letter case."""
    return {key.lower(): item for key, item in table(value).items()}


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in lower_keys(value).items():
            yield from _leaves(f"{name}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(name, item)
    else:
        yield name, value
