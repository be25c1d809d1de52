"""GitHub Actions workflows and actions. Gitea and Forgejo share the syntax."""

from __future__ import annotations

import re

from gatepost.parsers.workflow.pipeline import (
    CODE,
    DISABLED,
    INJECTION,
    OTHER,
    PERMISSION,
    RUNNER,
    SECRET,
    TRIGGER,
    WHOLE_FILE,
    Pipeline,
    Use,
    image_name,
    is_on,
    items,
    strings,
    table,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from gatepost.parsers.workflow.pipeline import Place

WRITE_ALL = "permission write-all"
DEFAULT_PERMISSIONS = "default token permissions (no permissions key)"

_HOSTED_RUNNER = r"(?:ubuntu|windows|macos)-(?:latest|slim|[\d.]+)(?:-(?:arm|intel|x?large))?"
_EVENT = r"\b(?:github|gitea|forgejo|forge)\.(?:head_ref|ref_name|event\b(?:\.[\w*-]+)*)"
# Fields that the forge fills in, and that hold no free text.
_SAFE_FIELDS = (
    *(".number", ".id", "_id", ".sha", "_sha", "_at", ".action", ".before", ".after", ".merged", ".draft", ".fork"),
    *(".conclusion", ".state", ".commits", ".base.ref", ".event.repository.name", ".repository.default_branch"),
)
_FILTERS = ("paths", "paths-ignore", "branches-ignore")


def read_workflow(document: Any) -> Pipeline:
    pipeline, workflow = Pipeline(), table(document)
    _read_triggers(pipeline, workflow.get("on"))
    _read_secrets(pipeline, WHOLE_FILE, {key: value for key, value in workflow.items() if key != "jobs"})
    tainted = _tainted(workflow, {})
    for name, job in table(workflow.get("jobs")).items():
        _read_job(pipeline, name, table(job), workflow, tainted)
    runs = table(workflow.get("runs"))
    _read_steps(pipeline, WHOLE_FILE, ("runs",), runs, None, {})
    for key in ("pre", "main", "post", "image", "pre-entrypoint", "entrypoint", "post-entrypoint"):
        if isinstance(runs.get(key), str):
            pipeline.grant(WHOLE_FILE, CODE, "{} {}", key if key == "image" else f"{key} script", runs[key])
    return pipeline


def _read_triggers(pipeline: Pipeline, triggers: Any) -> None:
    events = triggers if isinstance(triggers, dict) else dict.fromkeys(strings(triggers))
    for event, settings in events.items():
        pipeline.guard(WHOLE_FILE, "trigger {} removed", event)
        crons = list(strings([table(entry).get("cron") for entry in items(settings)])) if event == "schedule" else []
        for cron in crons:
            pipeline.grant(WHOLE_FILE, TRIGGER, "schedule {}", cron)
        if not crons:
            pipeline.grant(WHOLE_FILE, TRIGGER, "trigger {}", event)
        for key in ("branches", "tags", "types", "workflows"):
            for pattern in strings(table(settings).get(key)):
                pipeline.grant(f"on {event}", OTHER, "{} on {} {}", event, key, pattern)
        if table(settings).get("branches"):
            pipeline.guard(f"on {event}", "{} on every branch", event)
        pipeline.powers.setdefault(f"on {event}", {})
        for key in _FILTERS:
            if table(settings).get(key):
                pipeline.grant(f"on {event}", DISABLED, "{} narrowed by {}", event, key)


def _read_job(
    pipeline: Pipeline, name: str, job: dict[str, Any], workflow: dict[str, Any], tainted: dict[str, str]
) -> None:
    pipeline.add_job(name)
    _read_permissions(pipeline, name, job.get("permissions", workflow.get("permissions")))
    _read_secrets(pipeline, name, job)
    if job.get("secrets") == "inherit":
        pipeline.grant(name, SECRET, "all secrets (secrets: inherit)")
    for label in _runner_labels(job):
        pipeline.grant(name, OTHER if re.fullmatch(_HOSTED_RUNNER, label.lower()) else RUNNER, "runner {}", label)
    for container in (job.get("container"), *table(job.get("services")).values()):
        if image := image_name(container):
            pipeline.grant(name, CODE, "container {}", image)
        if any("--privileged" in text or "docker.sock" in text for text in strings(container)):
            pipeline.grant(name, RUNNER, "a container that controls its runner")
    if environment := image_name(job.get("environment")):
        pipeline.grant(name, SECRET, "environment {}", environment)
        pipeline.guard(name, "environment {} no longer guards job {}", environment, name)
    if job.get("if") is not None:
        pipeline.guard(name, "condition removed from job {}", name)
    for needed in strings(job.get("needs")):
        pipeline.guard(name, "job {} no longer waits for {}", name, needed)
    _read_switches(pipeline, name, job, f"job {name}")
    _read_use(pipeline, name, ("jobs", name), job, "reusable workflow")
    shells = (table(table(owner.get("defaults")).get("run")).get("shell") for owner in (job, workflow))
    shell = next(filter(None, shells), "pwsh" if str(job.get("runs-on")).startswith("windows") else None)
    _read_steps(pipeline, name, ("jobs", name), job, shell, _tainted(job, tainted))


def _read_permissions(pipeline: Pipeline, job: str, permissions: Any) -> None:
    if permissions is None:
        pipeline.grant(job, PERMISSION, DEFAULT_PERMISSIONS)
    elif permissions == "write-all":
        pipeline.grant(job, PERMISSION, WRITE_ALL)
    for scope, level in table(permissions).items():
        if level == "write":
            pipeline.grant(job, PERMISSION, "permission {}: write", scope)


def _runner_labels(job: dict[str, Any]) -> Iterator[str]:
    matrix = table(table(job.get("strategy")).get("matrix"))
    for label in dict.fromkeys(strings(job.get("runs-on"))):
        key = re.fullmatch(r"\$\{\{\s*matrix\.([\w-]+)\s*\}\}", label)
        rows = (matrix, *items(matrix.get("include")))
        yield from (key and list(strings([table(row).get(key[1]) for row in rows]))) or [label]


def _read_steps(
    pipeline: Pipeline, job: str, place: Place, owner: dict[str, Any], shell: Any, tainted: dict[str, str]
) -> None:
    for index, step in enumerate(map(table, items(owner.get("steps")))):
        action = str(step.get("uses", "")).partition("@")[0].lower()
        script = step.get("run")
        title = step.get("name") or step.get("id") or action
        _read_switches(pipeline, job, step, f"step {title or index + 1}")
        _read_use(pipeline, job, (*place, "steps", index), step, "action")
        options = table(step.get("with"))
        if isinstance(script, str):
            program = str(step.get("shell") or shell or "bash").partition(" ")[0].rpartition("/")[2]
            filled = re.sub(r"\$\{\{[^{}]*\}\}", "${EXPRESSION}", script)
            pipeline.add_script(job, filled, is_shell=program in ("bash", "sh", "zsh"))
            for variable in ("GITHUB_ENV", "GITHUB_PATH"):
                if variable in script:
                    pipeline.grant(job, OTHER, "writes to {}", variable)
        elif action.endswith("/github-script"):
            script = options.get("script")
        if isinstance(script, str):
            for source in _event_text(script, tainted, _tainted(step, {})):
                pipeline.grant(job, INJECTION, "event text {} reaches {}", source, "a script" if action else "a shell")
        if action.endswith("/checkout") and re.search(r"head[._]|refs/pull/", str(options.get("ref"))):
            pipeline.grant(job, INJECTION, "checks out a pull request's own code")


def _read_switches(pipeline: Pipeline, job: str, owner: dict[str, Any], title: str) -> None:
    condition = re.sub(r"[\s${}()]", "", str(owner.get("if", True))).lower()
    is_never = "||" not in condition and not {"false", "0", "!true", "!always"}.isdisjoint(condition.split("&&"))
    if is_never:
        pipeline.grant(job, DISABLED, "{} disabled (if: false)", title)
    if is_on(owner.get("continue-on-error")):
        pipeline.grant(job, DISABLED, "{} may fail (continue-on-error)", title)


def _read_use(pipeline: Pipeline, job: str, place: Place, owner: dict[str, Any], noun: str) -> None:
    target = owner.get("uses")
    if not isinstance(target, str):
        return
    if target.startswith("./"):
        pipeline.grant(job, CODE, "local {} {}", noun, target)
        return
    if target.startswith("docker://"):
        folder, _, image = target.rpartition("/")
        name = re.split("[:@]", image, maxsplit=1)[0]
        source, ref = f"{folder}/{name}", image[len(name) + 1 :]
    else:
        source, _, ref = target.rpartition("@") if "@" in target else (target, "", "")
    pipeline.uses[(*place, "uses")] = Use(noun, source, ref)


def _read_secrets(pipeline: Pipeline, job: str, value: Any) -> None:
    for text in strings(value):
        for expression in _expressions(text):
            for name in re.findall(r"(?<![\w.-])secrets\b(?:\.([\w-]+))?", expression, re.IGNORECASE):
                pipeline.grant(job, SECRET, "secret {}" if name else "all secrets", name.upper())
            if "github.token" in expression.lower():
                pipeline.grant(job, SECRET, "secret GITHUB_TOKEN")


def _expressions(text: str) -> Iterator[str]:
    """What stands in each `${{ }}`, with `a['b']` as `a.b` and other string literals emptied."""
    for piece in text.split("${{")[1:]:
        dotted = re.sub(r"\[\s*'?([\w*-]+)'?\s*\](?<!\w\])|\[(\d+)\]", r".\1\2", piece)
        yield re.sub(r"'[^']*'", "''", dotted).partition("}}")[0]


def _event_text(text: str, *variables: dict[str, str]) -> Iterator[str]:
    """What a stranger can write that an expression pastes into this text."""
    for expression in _expressions(text):
        for match in re.finditer(rf"({_EVENT}|\binputs\.[\w-]+)(\s*[=!]=)?|\benv\.([\w-]+)", expression.lower()):
            if match[3]:
                yield from (scope[match[3]] for scope in variables if match[3] in scope)
            elif not match[2] and not match[1].endswith(_SAFE_FIELDS):
                yield match[1]


def _tainted(owner: dict[str, Any], inherited: dict[str, str]) -> dict[str, str]:
    """The variables that hold event text. `$NAME` is safe in a script, but `${{ env.NAME }}` is pasted in."""
    own = {name.lower(): text for name, value in table(owner.get("env")).items() for text in _event_text(str(value))}
    return inherited | own if own else inherited
