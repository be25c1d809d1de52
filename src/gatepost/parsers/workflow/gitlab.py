"""GitLab CI pipelines. Hidden jobs are read as jobs, since any job may extend them."""

from __future__ import annotations

import re

from gatepost.parsers.documents import Stream
from gatepost.parsers.workflow.pipeline import (
    CODE,
    DISABLED,
    INJECTION,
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
    from collections.abc import Callable, Iterator
    from typing import Any

    from gatepost.parsers.workflow.pipeline import Place

_SCRIPT_KEYS = ("before_script", "script", "after_script", "hooks")
_NOT_JOBS = (*_SCRIPT_KEYS, "default", "workflow", "variables", "include", "stages", "image", "services", "cache")
_EVENT_TEXT = (
    r"CI_(?:COMMIT_(?:MESSAGE|TITLE|DESCRIPTION|AUTHOR|BRANCH|REF_NAME|TAG_MESSAGE)"
    r"|(?:MERGE|EXTERNAL_PULL)_REQUEST_(?:TITLE|DESCRIPTION|LABELS|SOURCE_BRANCH_NAME))"
)
# The words of `only:`, as `$CI_PIPELINE_SOURCE` spells them.
_ONLY = {
    "schedules": "schedule",
    "merge_requests": "merge_request_event",
    "external_pull_requests": "external_pull_request_event",
    "triggers": "trigger",
    "pipelines": "pipeline",
    "pushes": "push",
    **{word: word for word in ("api", "web", "chat", "tags", "branches")},
}


def read_pipeline(document: Any, is_secret: Callable[[str], bool]) -> Pipeline:
    """`is_secret` tells a credential's variable by its name, as the file does not say which are masked."""
    pipeline = Pipeline()
    for place, body in _bodies(document):
        _read_includes(pipeline, WHOLE_FILE, (*place, "include"), body.get("include"))
        settings = {key: value for key, value in body.items() if key in _NOT_JOBS}
        for section in (settings, table(body.get("default")), table(body.get("workflow"))):
            _read_job(pipeline, WHOLE_FILE, section, is_secret)
        for name, job in body.items():
            if name not in _NOT_JOBS and name != "spec" and isinstance(job, dict):
                pipeline.add_job(name)
                _read_job(pipeline, name, job, is_secret)
                includes = table(job.get("trigger")).get("include")
                _read_includes(pipeline, name, (*place, name, "trigger", "include"), includes)
    return pipeline


def local_includes(document: Any) -> Iterator[str]:
    """The paths or globs of this repository's files that the pipeline is made of."""
    for _, body in _bodies(document):
        children = (table(table(job).get("trigger")).get("include") for job in body.values())
        for entry in (entry for group in (body.get("include"), *children) for entry in items(group)):
            path = entry.get("local") if isinstance(entry, dict) else entry
            if isinstance(path, str) and "://" not in path:
                yield path.removeprefix("./").lstrip("/")


def _bodies(document: Any) -> list[tuple[Place, dict[str, Any]]]:
    """A `spec:` header is a document of its own."""
    if isinstance(document, Stream):
        return [((index,), table(body)) for index, body in enumerate(document)]
    return [((), table(document))]


def _read_includes(pipeline: Pipeline, job: str, place: Place, includes: Any) -> None:
    for index, entry in enumerate(items(includes)):
        here = (*place, index) if isinstance(includes, list) else place
        if isinstance(entry, str):
            entry = {"remote" if "://" in entry else "local": entry}
        entry = table(entry)
        if "component" in entry:
            source, _, ref = str(entry["component"]).partition("@")
            pipeline.uses[(*here, "component")] = Use("component", source, ref)
        elif "project" in entry:
            pipeline.uses[(*here, "ref")] = Use("included project", str(entry["project"]), str(entry.get("ref", "")))
        elif "remote" in entry:
            # The rest of a URL may hold a password or a token.
            host = re.sub(r"^[^/]*//(?:[^/]*@)?|[/?#].*", "", str(entry["remote"]), flags=re.DOTALL)
            pipeline.grant(job, CODE, "remote include from {}", host)
        for kind in ("local", "template"):
            if kind in entry:
                pipeline.grant(job, CODE, "{} include {}", kind, entry[kind])
                pipeline.guard(job, "include {} removed", entry[kind])


def _read_job(pipeline: Pipeline, name: str, job: dict[str, Any], is_secret: Callable[[str], bool]) -> None:
    _read_conditions(pipeline, name, job)
    for key in _SCRIPT_KEYS:
        if script := "\n".join(strings(job.get(key))):
            pipeline.add_script(name, script)
            for variable in re.findall(rf"\$\{{?({_EVENT_TEXT})\b", script):
                pipeline.grant(name, INJECTION, "event text {} reaches a shell", variable)
    variables = {variable for text in strings(job) for variable in re.findall(r"\$\{?(\w+)", text)}
    for secret in (*filter(is_secret, sorted(variables)), *table(job.get("secrets"))):
        pipeline.grant(name, SECRET, "secret {}", secret)
    for token in table(job.get("id_tokens")):
        pipeline.grant(name, PERMISSION, "ID token {} (id_tokens)", token)
    for tag in strings(job.get("tags")):
        pipeline.grant(name, RUNNER, "runner {}", tag)
    for image in filter(None, map(image_name, (job.get("image"), *items(job.get("services"))))):
        pipeline.grant(name, CODE, "image {}", image)
    if environment := image_name(job.get("environment")):
        pipeline.grant(name, SECRET, "environment {}", environment)
        pipeline.guard(name, "environment {} no longer guards job {}", environment, name)
    trigger = job.get("trigger")
    if project := trigger.get("project") if isinstance(trigger, dict) else trigger:
        pipeline.grant(name, TRIGGER, "triggers a pipeline in {}", project)
    for variable, value in table(job.get("variables")).items():
        if variable == "CI_DEBUG_TRACE" and is_on(value):
            pipeline.grant(name, SECRET, "all secrets in the log (CI_DEBUG_TRACE)")
        elif variable.endswith("_DISABLED") and is_on(value):
            pipeline.grant(name, DISABLED, "scan disabled ({})", variable)


def _read_conditions(pipeline: Pipeline, name: str, job: dict[str, Any]) -> None:
    rules = [table(rule) for rule in items(job.get("rules"))]
    conditions = " ".join(str(rule.get("if")) for rule in rules if rule.get("when") != "never")
    sources = re.findall(r"""CI_PIPELINE_SOURCE\}?"?\s*=[=~]\s*["'/^]+(\w+)""", conditions)
    sources += [_ONLY[word] for word in strings(job.get("only")) if word in _ONLY]
    for source in sources:
        pipeline.grant(name, TRIGGER, "trigger {}", source)
    title = f"job {name}" if name else "the pipeline"
    if any(is_on(owner.get("allow_failure")) for owner in (job, *rules)):
        pipeline.grant(name, DISABLED, "{} may fail (allow_failure)", title)
    if job.get("when") == "never" or rules[:1] == [{"when": "never"}]:
        pipeline.grant(name, DISABLED, "{} disabled (when: never)", title)
    if any(owner.get("when") == "manual" for owner in (job, *rules)):
        pipeline.grant(name, DISABLED, "{} runs only by hand (when: manual)", title)
        pipeline.guard(name, "{} no longer waits for a person", title)
