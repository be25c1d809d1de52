"""Under which events a stranger gets past a job's conditions, and which events carry a stranger's text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache, partial

from gatepost.known.ci_events import STRANGERS_CODE, STRANGERS_TEXT
from gatepost.parsers.globs import fits_glob
from gatepost.parsers.workflow.expressions import evaluate, parse_condition

_OUR_NAME, _THEIR_NAME = "<owner>/<repository>", "<stranger>"
# The people and marks that vouch for a run, though not for the text that others wrote.
_SENDER = ("github.actor", "github.triggering_actor", "github.event.sender.login")
_STRANGERS_STANDINGS = ("none", "first_timer", "first_time_contributor")
_LABELS = ("label.name", "labels.*.name")


@lru_cache(maxsize=1024)
def carriers(path: str) -> frozenset[str]:
    """The events under which a context path holds a stranger's text, itself or in a field below it."""
    below = _below_github(path)
    if below is None:
        return frozenset()
    return frozenset(
        event
        for field, events in STRANGERS_TEXT.items()
        if fits_glob(below, field) or not below or field.startswith(f"{below}.") or fits_glob(field, below)
        for event in events
    )


def names_strangers_code(path: str) -> bool:
    return any(fits_glob(_below_github(path) or "", field) for field in STRANGERS_CODE)


def admits(conditions: Iterable[object], event: str, text: str = "") -> bool:
    """Whether a step can run for a stranger. With `text`, a path, whether it can run on what a stranger wrote there.

    A maintainer's label or command vouches for a pull request's code. It does not for a title, which anyone can edit
    afterwards, and which nobody reads as code.
    """
    owner = text.split(".")[2] if text.count(".") > 2 else ""
    is_senders_own = not owner or owner in ("comment", "review") or "comment" not in event

    def value_of(standing: str, path: str) -> str | None:
        if path == "github.event_name":
            return event
        if path.endswith((".head.repo.full_name", ".head_repository.full_name", ".head.repo.owner.login")):
            return _THEIR_NAME
        if path in ("github.event.workflow_run.event", "github.event.pull_request.head.repo.fork"):
            return "pull_request" if "workflow_run" in path else "true"
        if path.endswith((".author_association", ".user.login", ".actor.login")):
            is_about_text = is_senders_own or f".{owner}." in path
            return (standing if path.endswith("association") else _THEIR_NAME) if is_about_text else None
        if path in _SENDER:
            return _THEIR_NAME if is_senders_own else None
        if not text and (path.endswith(_LABELS) or path == "github.event.pull_request.merged"):
            return ""
        return None

    # Only compared with a stranger's name, so that `github.repository == 'us/ours'` stays open.
    ours = (
        r"(?i)(?<=[=!]= )github\.(?:repository(?:_owner)?|event\.(?:repository|pull_request\.base\.repo)\.full_name)\b"
    )
    mirrored = r"github\.repository(?:_owner)?(?= *[=!]= *github\.)"
    texts = (re.sub(f"{ours}|{mirrored}", f"'{_OUR_NAME}'", str(each)) for each in conditions if each is not None)
    nodes = list(map(parse_condition, texts))
    return any(
        all(evaluate(node, partial(value_of, standing)) != "" for node in nodes) for standing in _STRANGERS_STANDINGS
    )


def _below_github(path: str) -> str | None:
    context, _, below = path.partition(".")
    return below if context == "github" else None
