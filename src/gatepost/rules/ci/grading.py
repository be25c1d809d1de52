"""What makes an edit to a workflow more than routine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gatepost.known import ci_actions as actions
from gatepost.known.ci_actions import is_one_of
from gatepost.known.ci_systems import ACTIONS, GITHUB_SYNTAX
from gatepost.model.change import Change
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.versions import Firmness
from gatepost.parsers.workflow.github_jobs import Job, jobs_of
from gatepost.parsers.workflow.pipeline import Use, is_on
from gatepost.rules.ci.file_findings import is_routine
from gatepost.rules.ci.routine import github, gitlab
from gatepost.rules.ci.routine.familiar import without_familiar
from gatepost.rules.ci.routine.values import downgrade, split_image
from gatepost.rules.ci.standing import Standing, caches_of, is_release
from gatepost.rules.ci.systems import syntax_of
from gatepost.rules.ci.tree import Tree
from gatepost.text import decode, short

_PIN_WITH_VERSION = r"(?<![\w./-])([\w./-]++)@([0-9a-f]{40})['\"]? +# *(?:tag=|pin@)?(v?\d[\w.]*)"


def graded(named: list[Gain], change: Change, syntax: str, new: Any, earlier: list[Any], after: Tree) -> list[Gain]:
    """The gains that have a name, and one for each edit that is not proved harmless."""
    gains = [_as_bump(gain, change) for gain in named]
    if syntax == GITHUB_SYNTAX:
        if change.parents:
            gains = without_familiar(
                gains, change.path, earlier[0], new, Tree(after.context, {change.path: change.old}), after
            )
        had = {gain for old in earlier for gain in _habits(old)}
        gains += [gain for gain in _habits(new) if gain not in had]
    unproved = _unproved(change, syntax, new, earlier, after)
    if not unproved and syntax == GITHUB_SYNTAX and change.parents:
        # The proof has screened `${{ env.CARGO }} test` with the variable's value in its place.
        gains = [gain for gain in gains if gain.kind is not Kind.DYNAMIC_CODE]
    if not is_routine(gains):
        # That some key changed says nothing beside what it gains.
        unproved = [gain for gain in unproved if gain.kind is not Kind.SETTING or gain.detail]
    said = {(gain.kind, gain.subject) for gain in gains}
    return gains + [gain for gain in dict.fromkeys(unproved) if (gain.kind, gain.subject) not in said]


def _unproved(change: Change, syntax: str, new: Any, earlier: list[Any], after: Tree) -> list[Gain]:
    """In a merge, against the parent that leaves the fewest."""
    prove = github.unproved if syntax == GITHUB_SYNTAX else gitlab.unproved
    outcomes = [
        list(prove(change.path, old, new, Tree(after.context, {change.path: data}), after))
        for old, data in zip(earlier, change.parents, strict=True)
    ]
    unproved = [*min(outcomes, key=len, default=[]), *pin_gains(change)]
    if change.parents and change.old_mode != change.new_mode:
        unproved.append(Gain(Kind.SETTING, "the file's mode", "{} changed"))
    return unproved


def is_harmless_move(change: Change, other: Change, tree: Tree) -> bool:
    """A registry may trust a workflow by its file's name, and `workflow_run` knows one that has no name by its path."""
    gone, come = (change, other) if change.new is None else (other, change)
    in_one_folder = gone.path.rpartition("/")[0] == come.path.rpartition("/")[0]
    are_workflows = all(syntax_of(each.path) == GITHUB_SYNTAX and each.name not in ACTIONS for each in (gone, come))
    if (
        not (in_one_folder and are_workflows and come.path.endswith((".yml", ".yaml")))
        or gone.old_mode != come.new_mode
    ):
        return False
    is_named = any(each.name in tree.text(path).lower() for each in (gone, come) for path in tree.workflows)
    jobs, standing = tree.jobs(come.path).values(), Standing(tree)
    return bool(jobs) and not is_named and not any(standing.of(come.path, job) for job in jobs)


def bump_gains(before: Use, after: Use) -> Iterator[Gain]:
    if Firmness.COMMIT not in (before.firmness, after.firmness):
        yield from downgrade(after.source, before.ref, after.ref)


def pin_gains(change: Change) -> Iterator[Gain]:
    """A commit id has no order, but the comment beside it names its version."""
    had: dict[str, dict[str, str]] = {}
    for source, commit, version in (pin for data in change.parents for pin in _pins(decode(data))):
        had.setdefault(source, {})[commit] = version
    for source, commit, version in dict.fromkeys(_pins(change.new_text)) if had else ():
        versions = had.get(source, {})
        if versions and commit not in versions:
            if version in versions.values() and version.count(".") > 1:
                yield Gain(Kind.RELEASE_REPLACED, short(source), f"{{}} {short(version)} is now another commit")
            elif all(any(downgrade(source, old, version)) for old in versions.values()):
                yield from downgrade(source, min(versions.values()), version)


def _pins(text: str) -> list[tuple[str, str, str]]:
    lines = (line for line in text.split("\n") if "@" in line and "#" in line)
    return [pin for line in lines for pin in re.findall(_PIN_WITH_VERSION, line)]


def _as_bump(gain: Gain, change: Change) -> Gain:
    """For an image that the file had with another tag. The proof sees to it that it is in the same place."""
    name = split_image(gain.subject)[0]
    if gain.kind is Kind.IMAGE and re.search(rf"""[\s'"]{re.escape(name)}[:@\s'"]""", change.old_text):
        return Gain(Kind.VERSION, gain.subject, gain.wording, job=gain.job)
    return gain


def _habits(document: Any) -> Iterator[Gain]:
    """Ways in which incidents have spread."""
    for job in jobs_of(document).values():
        name = short(job.name)
        if job.name and (caches := caches_of(job)) and is_release(job):
            restored = (cache for cache, steps in caches.items() if any("/save" not in step.action for step in steps))
            yield from (
                Gain(Kind.CACHE, short(each), f"a cache ({{}}) restored in release job {name}", job=name)
                for each in restored
            )
        if _leaves_credentials(job):
            wording = "checkout credentials left beside an uploaded artifact in job {}"
            yield Gain(Kind.CHECKOUT_CREDENTIALS, name, wording, job=name)


def _leaves_credentials(job: Job) -> bool:
    checkouts = (step for step in job.steps if is_one_of(step.action, actions.CHECKOUT))
    keeps_token = any(is_on(step.inputs.get("persist-credentials", True)) for step in checkouts)
    return keeps_token and any(is_one_of(step.action, actions.UPLOADS_ARTIFACT) for step in job.steps)
