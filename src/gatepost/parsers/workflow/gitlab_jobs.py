"""The jobs of a GitLab pipeline as they run: with includes, `extends`, `!reference` and defaults filled in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gatepost.parsers.documents import DocumentError, Stream
from gatepost.parsers.values import at, items, strings, table, without

SCRIPT_KEYS = ("before_script", "script", "after_script", "hooks")
# At the top of a file these are an older way to write `default`.
_DEFAULT_KEYS = (*SCRIPT_KEYS, "image", "services", "cache")
NOT_JOBS = (*_DEFAULT_KEYS, "default", "workflow", "variables", "include", "stages")
# GitLab's own limit is 11.
_MAX_NESTING = 12
_MAX_REFERENCES = 20_000


class Job:
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.name = name
        self.fields = fields
        # The templates that it is made of.
        self.parts: set[str] = set()
        # False where a part of it is in a file of another project.
        self.is_whole = True

    @property
    def scripts(self) -> list[str]:
        """`before_script` and `script` share a shell."""
        groups = (("hooks",), ("before_script", "script", "run"), ("after_script",))
        return list(filter(None, ("\n".join(strings([self.fields.get(key) for key in keys])) for keys in groups)))

    @property
    def variables(self) -> dict[str, Any]:
        values = table(self.fields, "variables")
        return {name: value.get("value", "") if isinstance(value, dict) else value for name, value in values.items()}

    @property
    def matrix(self) -> dict[str, list[Any]]:
        """Every value of each variable."""
        values: dict[str, list[Any]] = {}
        for row in items(at(self.fields, "parallel", "matrix")):
            for name, value in table(row).items():
                values.setdefault(name, []).extend(items(value))
        return values


def merge_documents(documents: Iterable[Any]) -> dict[str, Any]:
    """A later file overrides an earlier one."""
    merged: dict[str, Any] = {}
    for document in documents:
        for body in document if isinstance(document, Stream) else [document]:
            merged = _merged(merged, without(table(body), "include"))
    return merged


def jobs_of(pipeline: dict[str, Any]) -> dict[str, Job]:
    """A template that no job here uses is a job too, since another project may include it."""
    resolver = _Resolver(pipeline)
    names = [name for name, job in pipeline.items() if name not in (*NOT_JOBS, "spec") and isinstance(job, dict)]
    jobs = {name: resolver.job(name) for name in names}
    used = {part for job in jobs.values() for part in job.parts}
    return {name: job for name, job in jobs.items() if not (name.startswith(".") and name in used)}


class _Resolver:
    def __init__(self, pipeline: dict[str, Any]) -> None:
        self._pipeline = pipeline
        self._defaults = {key: pipeline[key] for key in _DEFAULT_KEYS if key in pipeline} | table(pipeline, "default")
        self._references = 0

    def job(self, name: str) -> Job:
        job = Job(name, {})
        own = self._extended(name, job, 0)
        inherits = table(own, "inherit")
        variables = _inherited(table(self._pipeline, "variables"), inherits.get("variables"))
        fields = _inherited(self._defaults, inherits.get("default")) | own
        fields["variables"] = variables | table(own, "variables")
        job.fields = table(self._filled(fields, job, 0))
        # With nothing to run, it overrides a job of an included template.
        job.is_whole = job.is_whole and not own.keys().isdisjoint(("script", "run", "trigger"))
        return job

    def _extended(self, name: str, job: Job, depth: int) -> dict[str, Any]:
        self._count(depth)
        own = table(self._pipeline, name)
        fields: dict[str, Any] = {}
        for parent in strings(own.get("extends")):
            job.parts.add(parent)
            job.is_whole = job.is_whole and parent in self._pipeline
            fields = _merged(fields, self._extended(parent, job, depth + 1))
        return _merged(fields, without(own, "extends"))

    def _filled(self, value: Any, job: Job, depth: int) -> Any:
        if isinstance(value, list):
            return [self._filled(item, job, depth) for item in value]
        if not isinstance(value, dict):
            return value
        if keys := list(strings(value.get("!reference"))):
            self._count(depth)
            job.parts.add(keys[0])
            found = at(self._extended(keys[0], job, 0) or self._pipeline.get(keys[0]), *keys[1:])
            if found is not None:
                return self._filled(found, job, depth + 1)
            job.is_whole = False
            return value
        return {key: self._filled(item, job, depth) for key, item in value.items()}

    def _count(self, depth: int) -> None:
        self._references += 1
        if depth > _MAX_NESTING or self._references > _MAX_REFERENCES:
            raise DocumentError("its templates refer to each other too often")


def _inherited(values: dict[str, Any], wanted: Any) -> dict[str, Any]:
    if isinstance(wanted, list):
        return {key: value for key, value in values.items() if key in wanted}
    return {} if wanted is False else values


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
