"""Walk a GitHub workflow's jobs, into the actions, workflows and scripts of the repository that they call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from gatepost.model.command import resolve_path
from gatepost.parsers.documents import DocumentError, canonical
from gatepost.parsers.globs import fits_glob
from gatepost.parsers.values import at, strings, table
from gatepost.parsers.workflow.expressions import fill, literals, parse_expression, results
from gatepost.parsers.workflow.github_jobs import Job, Step, events_of, lower_keys
from gatepost.rules.ci.dangers.danger import Danger, Site
from gatepost.rules.ci.dangers.github_steps import Exposure, StepRun
from gatepost.rules.ci.dangers.machine import Machine
from gatepost.rules.ci.dangers.marks import ALL_SECRETS, Mark, Sort, as_text, marks_in
from gatepost.rules.ci.dangers.strangers import carriers, names_strangers_code
from gatepost.rules.ci.dangers.vetting import can_end_the_job, looks_up_the_actor, runs_after_a_failure
from gatepost.rules.ci.runner import FOLDERS, WORKSPACE
from gatepost.rules.ci.standing import Standing, holdings, secret_named
from gatepost.rules.ci.tree import Tree

_MAX_DEPTH = 10
_MAX_STEPS = 20_000
_MAX_VALUE = 20_000
_RIGHTS = Mark(Sort.ACTORS_RIGHTS)
_SET_BY_A_STEP = r"\b(?:(?:steps|needs)\.[\w-]+\.outputs|env)\.[\w-]+"


class _Scope:
    """`values` are by context path. A path may be a glob."""

    def __init__(self, files: tuple[str, ...]) -> None:
        self.files = files
        self.values: dict[str, str] = {}
        # As the shell sees them.
        self.variables: dict[str, str] = {}
        self.conditions: tuple[Any, ...] = ()
        # An earlier step or job would have failed for an actor who may not write.
        self.is_vetted = False

    def copy(self) -> _Scope:
        other = _Scope(self.files)
        vars(other).update(vars(self))
        return other

    def filled(self, value: Any) -> str:
        return fill(value if isinstance(value, str) else " ".join(strings(value)) or str(value), self._expression)

    def asks_for_rights(self, *values: Any) -> bool:
        """Whether conditions or fields use what a step found out about the actor."""
        paths = re.findall(_SET_BY_A_STEP, str(values).lower())
        return any(_RIGHTS in marks_in(self._path(path)) for path in paths)

    def with_variables(self, variables: Any) -> _Scope:
        own = {name: self.filled(value) for name, value in table(variables).items()}
        if not own:
            return self
        inner = self.copy()
        inner.variables = self.variables | own
        return inner

    def _expression(self, text: str) -> str:
        node = parse_expression(text)
        if node.kind == "path":
            return self._path(node.text)
        refs = [Mark(Sort.STRANGERS_CODE) for literal in literals(node) if "refs/pull/" in literal]
        return as_text(marks_in("".join(map(self._path, results(node)))).union(refs))

    def _path(self, path: str) -> str:
        path = path.replace("github.event.inputs.", "inputs.")
        context, _, name = path.partition(".")
        if context == "env":
            found = [value for key, value in self.variables.items() if name in (key.lower(), "", "*") or key == "*"]
        elif path in ("secrets", "secrets.*"):
            return str(ALL_SECRETS)
        else:
            prefix = ".".join(path.split(".")[:2]).partition("*")[0] if context in ("steps", "needs") else context
            found = [value for key, value in self.values.items() if key.startswith(prefix) and _covers(key, path)]
        if found:
            return found[0][:_MAX_VALUE] if len(found) == 1 else as_text(marks_in("".join(found)))
        return _from_the_forge(path)


@lru_cache(maxsize=1024)
def _from_the_forge(path: str) -> str:
    """The value of a path that nothing in the workflow sets."""
    if secret := secret_named(path):
        return str(Mark(Sort.SECRET, secret))
    marks = {Mark(Sort.STRANGERS_TEXT, path)} if carriers(path) else set()
    if names_strangers_code(path):
        marks.add(Mark(Sort.STRANGERS_CODE))
    return FOLDERS.get(path) or as_text(marks)


def _covers(key: str, path: str) -> bool:
    return fits_glob(path, key) or fits_glob(key, path) or key.startswith(f"{path}.") or path.startswith(f"{key}.")


def dangers_in(path: str, tree: Tree) -> list[Danger]:
    """For a workflow, or for an action as other repositories would run it."""
    return _Walk(path, tree).dangers


class _Walk:
    def __init__(self, path: str, tree: Tree) -> None:
        self._tree = tree
        self._events = events_of(tree.document(path))
        self._steps = 0
        self._has_met_a_lookup = False
        self.dangers: list[Danger] = []
        self._workflow(path, _Scope((path,)), None)

    def _workflow(self, path: str, scope: _Scope, caller: Exposure | None) -> dict[str, str]:
        """Gives the values of its jobs' outputs."""
        jobs = self._tree.jobs(path)
        outputs: dict[str, str] = {}
        after: dict[str, _Scope] = {}
        for job in _in_order(jobs):
            waits_for = [after[name] for name in job.needs if name in after]
            if runs_after_a_failure(job.own.get("if")):
                waits_for = []
            inherited = [condition for each in waits_for for condition in each.conditions]
            conditions = {str(each): each for each in (*scope.conditions, *inherited, job.own.get("if"))}
            start = scope.copy()
            start.values = scope.values | {f"needs.{key}": value for key, value in outputs.items()}
            start.conditions = tuple(conditions.values())
            start.is_vetted = scope.is_vetted or any(each.is_vetted for each in waits_for)
            after[job.name] = self._job(job, start, self._exposure(path, job, caller), outputs)
        return outputs

    def _exposure(self, path: str, job: Job, caller: Exposure | None) -> Exposure:
        held = list(dict.fromkeys([*(caller.held if caller else ()), *holdings(job)]))
        return Exposure(job, self._events, held, lambda: Standing(self._tree).of(path, job), self._tree)

    def _job(self, job: Job, scope: _Scope, exposure: Exposure, outputs: dict[str, str]) -> _Scope:
        for key, values in job.matrix.items():
            texts = [scope.filled(value) for value in values]
            scope.values[f"matrix.{key}"] = texts[0] if len(texts) == 1 else as_text(marks_in("".join(texts)))
        scope = scope.with_variables(job.fields["env"])
        scope.is_vetted = scope.is_vetted or self._asks_for_rights(scope, job.own.get("if"))
        site = Site(job.name, "", scope.files, canonical(job.own.get("with")))
        outside_steps = {key: value for key, value in job.fields.items() if key != "steps"}
        self.dangers += exposure.all_secrets(scope.filled(outside_steps), site)
        called = self._tree.called_file(job.own.get("uses"))
        if called and self._may_enter(called, scope):
            interface = table(events_of(self._tree.document(called)), "workflow_call")
            inner = self._entered(called, scope, interface, job.own.get("with"))
            inner.variables = {}
            for name, value in lower_keys(job.own.get("secrets")).items():
                inner.values[f"secrets.{name}"] = scope.filled(value)
            inner.values |= {f"jobs.{key}": value for key, value in self._workflow(called, inner, exposure).items()}
            declared = {
                name: inner.filled(at(each, "value")) for name, each in lower_keys(interface.get("outputs")).items()
            }
        else:
            machine = Machine()
            self._steps_of(job, scope, exposure, machine)
            scope.variables = scope.variables | machine.variables
            declared = {name: scope.filled(value) for name, value in lower_keys(job.own.get("outputs")).items()}
        outputs |= {f"{job.name.lower()}.outputs.{name}": value for name, value in declared.items()}
        return scope

    def _steps_of(self, job: Job, scope: _Scope, exposure: Exposure, machine: Machine) -> None:
        for step in job.steps:
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise DocumentError(f"it runs more than {_MAX_STEPS:,} steps")
            here = scope.copy()
            here.variables = scope.variables | machine.variables
            here = here.with_variables(step.fields.get("env"))
            here.conditions = (*scope.conditions, step.fields.get("if"))
            folder = step.fields.get("working-directory") or job.fields["defaults"].get("working-directory") or "."
            anchor = str(step.fields.get("name") or step.fields.get("uses") or step.script.partition("\n")[0])
            is_held_back = scope.is_vetted and not runs_after_a_failure(step.fields.get("if"))
            run = StepRun(
                step,
                Site(exposure.job.name, step.title, scope.files, canonical(step.fields), anchor),
                exposure,
                machine,
                fill=here.filled,
                variables=here.variables,
                conditions=here.conditions,
                is_vetted=is_held_back or self._asks_for_rights(here, here.conditions),
                folder=resolve_path(WORKSPACE, here.filled(folder)),
            )
            self.dangers += run.dangers()
            outputs = {name: as_text(marks) for name, marks in run.outputs.items()}
            outputs |= self._local_action(step, here, exposure, machine)
            if looks_up_the_actor(step) or self._asks_for_rights(here, step.fields):
                self._has_met_a_lookup = True
                outputs["*"] = outputs.get("*", "") + str(_RIGHTS)
                scope.is_vetted = scope.is_vetted or can_end_the_job(step)
            if name := str(step.fields.get("id", "")).lower():
                scope.values |= {f"steps.{name}.outputs.{key}": value for key, value in outputs.items()}

    def _local_action(self, step: Step, scope: _Scope, exposure: Exposure, machine: Machine) -> dict[str, str]:
        called = self._tree.called_file(step.fields.get("uses"))
        if not called or not self._may_enter(called, scope):
            return {}
        action = table(self._tree.document(called))
        inner = self._entered(called, scope, action, step.fields.get("with"))
        for job in self._tree.jobs(called).values():
            self._steps_of(job, inner, exposure, machine)
        return {name: inner.filled(at(each, "value")) for name, each in lower_keys(action.get("outputs")).items()}

    def _asks_for_rights(self, scope: _Scope, value: Any) -> bool:
        return self._has_met_a_lookup and scope.asks_for_rights(value)

    def _may_enter(self, path: str, scope: _Scope) -> bool:
        return path not in scope.files and len(scope.files) < _MAX_DEPTH

    def _entered(self, path: str, scope: _Scope, interface: dict[str, Any], given: Any) -> _Scope:
        defaults = {name: at(each, "default") for name, each in lower_keys(interface.get("inputs")).items()}
        inner = scope.copy()
        inner.files = (*scope.files, path)
        inner.values = {f"inputs.{name}": scope.filled(value) for name, value in (defaults | lower_keys(given)).items()}
        return inner


def _in_order(jobs: dict[str, Job]) -> Iterator[Job]:
    try:
        names = list(TopologicalSorter({name: job.needs for name, job in jobs.items()}).static_order())
    except CycleError:
        names = list(jobs)
    return (jobs[name] for name in names if name in jobs)
