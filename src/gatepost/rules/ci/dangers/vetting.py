"""Steps that look up whether whoever started a run may write.

Whom such a check lets through cannot be told, so what depends on it is left a gain. One that cannot fail, and whose
answer is not used, excuses nothing.
"""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.known import ci_actions as actions
from gatepost.known.ci_actions import is_one_of
from gatepost.parsers.workflow.expressions import evaluate, parse_condition
from gatepost.parsers.workflow.github_jobs import Step
from gatepost.parsers.workflow.pipeline import is_on

_COMMENT = r"(?m)(?:^|\s)(?:#|//).*"
_FAILS = (
    r"(?m)\bexit[ (]+[1-9]|\b(?:setFailed|throw|raise|checkCollaborator|checkMembership\w*)\b"
    r"|\bgrep -\w*q|\bjq -e|^\s*(?:\[\[?|test) "
)


def looks_up_the_actor(step: Step) -> bool:
    return is_one_of(step.action, actions.CHECKS_THE_ACTOR) or _has_lookup(_text(step), str(step.fields.get("env")))


# A local action's steps are asked once for each step that uses it.
@lru_cache(maxsize=256)
def _has_lookup(text: str, variables: str) -> bool:
    return bool(re.search(actions.LOOKS_UP_THE_ACTOR, f"{_code(text)} {variables}"))


def can_end_the_job(step: Step) -> bool:
    never_runs = evaluate(parse_condition(step.fields.get("if", "true")), lambda _: None) == ""
    if never_runs or is_on(step.fields.get("continue-on-error")):
        return False
    return is_one_of(step.action, actions.CHECKS_THE_ACTOR) or bool(re.search(_FAILS, _code(_text(step))))


def runs_after_a_failure(condition: object) -> bool:
    return bool(re.search(r"always\(\)|cancelled\(\)|failure\(\)", str(condition)))


def _text(step: Step) -> str:
    return f"{step.script}\n{step.inputs.get('script', '')}"


def _code(text: str) -> str:
    return re.sub(_COMMENT, "", text)
