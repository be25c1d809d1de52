"""The repository's other CI files, as a change leaves them or as it found them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from typing import Any

from gatepost.known.ci_systems import ACTIONS, GITLAB_ROOT, SCRIPT_FOLDERS
from gatepost.model.change import ChangeSet
from gatepost.model.context import Base, Context
from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.parsers.workflow import github_jobs, gitlab_jobs
from gatepost.parsers.workflow.github_jobs import Job, local_target
from gatepost.parsers.workflow.gitlab import local_includes
from gatepost.rules.ci.systems import is_automation, workflows_among
from gatepost.text import decode

# GitLab's own limit.
_MAX_INCLUDES = 150


class Tree:
    def __init__(self, context: Context, earlier: dict[str, bytes | None] | None = None) -> None:
        """With `earlier` it is the tree before the change, and those are the files that it had."""
        self.context = context
        self._is_earlier = earlier is not None
        self._given = earlier or {}
        self._files = context.changes.once(_files_read)

    def read(self, path: str) -> bytes | None:
        if path in self._given:
            return self._given[path]
        if path not in self._files:
            if change := self.context.changes.get(path):
                self._files[path] = (change.old, change.new)
            else:
                data = None if path.startswith(("..", "./")) else self.context.read_current(path)
                self._files[path] = (data, data)
        before, after = self._files[path]
        return before if self._is_earlier else after

    def text(self, path: str) -> str:
        return _text(self.read(path) or b"")

    def document(self, path: str) -> Any:
        """None for a broken file, which no forge would run."""
        return _document(self.read(path) or b"")

    def jobs(self, path: str) -> dict[str, Job]:
        return _jobs(self.read(path) or b"")

    @cached_property
    def automation(self) -> list[str]:
        """Every file of any CI system. Some may be absent."""
        return sorted({*_automation_in(self.context.base), *self.context.changes.once(_automation_now)})

    @cached_property
    def workflows(self) -> list[str]:
        """In GitHub's syntax, with the actions."""
        return sorted({*_workflows_in(self.context.base), *self.context.changes.once(_workflows_now)})

    def called_file(self, uses: Any) -> str | None:
        """The workflow or action of this repository that a `uses` names."""
        if target := local_target(uses):
            paths = [target] if target.endswith((".yml", ".yaml")) else [f"{target}/{name}" for name in ACTIONS]
            return next((path for path in (each.removeprefix("./") for each in paths) if self.read(path)), None)
        return None

    def callers(self, path: str) -> Iterator[tuple[str, Job]]:
        """The jobs that use a workflow or an action, also by the repository's own name."""
        folder, _, name = path.rpartition("/")
        target = folder if name.lower() in ACTIONS else path
        by_name = re.compile(rf"[^/]+/[^/]+/{re.escape(target)}@")
        for other in self.workflows:
            if other != path and target in self.text(other):
                for job in self.jobs(other).values():
                    uses = [job.own.get("uses"), *(step.fields.get("uses") for step in job.steps)]
                    if any(local_target(each) == (target or ".") or by_name.match(str(each)) for each in uses):
                        yield other, job

    def gitlab_pipeline(self, path: str) -> dict[str, Any]:
        """The pipeline that a file is a part of. One that the root does not include is read as if it did."""
        order: list[str] = []
        self._add_included(GITLAB_ROOT, order, set())
        if path not in order:
            self._add_included(path, order, set(order))
        return gitlab_jobs.merge_documents(map(self.document, order))

    def _add_included(self, path: str, order: list[str], seen: set[str]) -> None:
        seen.add(path)
        for pattern in local_includes(self.document(path)):
            matches = [pattern]
            if "*" in pattern:
                paths = {*self.context.base.paths(), *self.context.changes.paths}
                matches = sorted(name for name in paths if fnmatchcase(name, pattern.replace("**/", "*")))
            for name in matches:
                if name not in seen and len(seen) < _MAX_INCLUDES:
                    self._add_included(name, order, seen)
        order.append(path)


def _files_read(changes: ChangeSet) -> dict[str, tuple[bytes | None, bytes | None]]:
    """Each as it was and as it is. The trees of one change share them, since each workflow asks for all the others."""
    return {}


def _paths_now(changes: ChangeSet) -> list[str]:
    """A branch may have files that neither the base nor this change has."""
    listed = changes.list_tree(SCRIPT_FOLDERS) if changes.list_tree else []
    return [*changes.paths, *listed]


def _automation_now(changes: ChangeSet) -> list[str]:
    return list(filter(is_automation, changes.once(_paths_now)))


def _workflows_now(changes: ChangeSet) -> list[str]:
    return workflows_among(changes.once(_paths_now))


@lru_cache(maxsize=2)
def _automation_in(base: Base) -> list[str]:
    return list(filter(is_automation, base.paths()))


@lru_cache(maxsize=2)
def _workflows_in(base: Base) -> list[str]:
    return workflows_among(base.paths())


# In a range, most files are the same from one commit to the next.
@lru_cache(maxsize=512)
def _text(data: bytes) -> str:
    return decode(data).replace("\r\n", "\n")


@lru_cache(maxsize=512)
def _document(data: bytes) -> Any:
    try:
        return parse_document("workflow.yml", data)
    except DocumentError:
        pass
    try:
        # GitLab runs a file that has a duplicate key.
        return parse_document("workflow.yml", data, "gitlab-yaml")
    except DocumentError:
        return None


@lru_cache(maxsize=512)
def _jobs(data: bytes) -> dict[str, Job]:
    return github_jobs.jobs_of(_document(data))
