"""The dangers of one step of a GitHub job."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from gatepost.known import ci_actions as actions
from gatepost.known.ci_actions import AgentAction, is_one_of
from gatepost.known.ci_events import COMMENT_EVENTS, PRIVILEGED_EVENTS, PULL_REQUEST_EVENTS
from gatepost.model.command import resolve_path
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.urls import find_urls
from gatepost.parsers.values import at, strings
from gatepost.parsers.workflow.github_jobs import Job, Step
from gatepost.parsers.workflow.pipeline import is_on
from gatepost.rules.ci.dangers.danger import (
    CHECKS_OFF,
    Danger,
    Site,
    agent_powers,
    at_stake,
    leaks,
    secrets_exposed,
    secrets_sent,
    unseen_code_run,
)
from gatepost.rules.ci.dangers.machine import FETCHED, FETCHED_TEXT, Machine, Sink, Use
from gatepost.rules.ci.dangers.marks import ALL_SECRETS, Mark, Sort, marks_in, names_of, without_marks
from gatepost.rules.ci.dangers.scripts import CodeRun, scripts_started
from gatepost.rules.ci.dangers.strangers import admits, carriers
from gatepost.rules.ci.runner import WORKSPACE
from gatepost.rules.ci.tree import Tree
from gatepost.text import listing, short

_RUNS_PULL_REQUESTS = ("pull_request_target", "workflow_run", "issue_comment")
_NAMES_A_DESTINATION = r"(?i)(?:^|[-_])(?:url|uri|host|endpoint|server|registry|webhook|proxy)$"
# A script's other addresses may be only links. Its tools send their keys to these.
_REDIRECTS_A_TOOL = r"(?i)(?:registry|proxy|repository_url|(?:anthropic|openai|gemini)_base_url)$"
# Pasted as JSON into JavaScript, outside any quotes, text is a literal.
_JSON_LITERAL = r"(?i)(?<=[=(,:]) *\$\{\{\s*tojson\([^(){}]*\)\s*\}\}(?= *[;,)\n]| *$)"
_SET_BY_RUNNER = {
    "GITHUB_HEAD_REF": f"{Mark(Sort.STRANGERS_TEXT, 'github.head_ref')}{Mark(Sort.STRANGERS_CODE)}",
    **{name: str(Mark(Sort.PRIVATE, name)) for name in ("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ACTIONS_RUNTIME_TOKEN")},
}
_ANYONE = r"\*|\.login\b|github\.(?:triggering_)?actor"


class Exposure:
    """What is at stake in a job. `find_standing` is slow, so it waits until there is something to report."""

    def __init__(
        self, job: Job, events: dict[str, Any], held: list[str], find_standing: Callable[[], str], tree: Tree
    ) -> None:
        self.job = job
        self.events = events
        self.held = held
        self.find_standing = find_standing
        self.tree = tree

    @cached_property
    def is_privileged(self) -> bool:
        return bool(self.held or not self.events.keys().isdisjoint(PRIVILEGED_EVENTS) or self.find_standing())

    def all_secrets(self, text: str, site: Site) -> Iterator[Danger]:
        if ALL_SECRETS in marks_in(text):
            yield Danger(Gain(Kind.ALL_SECRETS, "toJSON(secrets)", "every secret is read at once, with {}"), site)


class StepRun:
    def __init__(
        self,
        step: Step,
        site: Site,
        exposure: Exposure,
        machine: Machine,
        *,
        fill: Callable[[Any], str],
        variables: dict[str, str],
        conditions: tuple[Any, ...],
        is_vetted: bool,
        folder: str,
    ) -> None:
        self.step = step
        self.site = site
        self.exposure = exposure
        self.machine = machine
        # Fills in expressions with marks.
        self.fill = fill
        self.variables = variables
        self.conditions = conditions
        self.is_vetted = is_vetted
        self.folder = folder
        self.outputs: dict[str, set[Mark]] = {}

    def dangers(self) -> list[Danger]:
        found = [*self.exposure.all_secrets(self.fill(self.step.fields), self.site)]
        if self.step.script:
            found += self._code(self.step.script, is_shell=self.step.is_posix)
            found += self._given_away({}, _REDIRECTS_A_TOOL)
        if self.step.action:
            found += self._action()
        return list(dict.fromkeys(found))

    def _code(self, written: str, *, is_shell: bool) -> Iterator[Danger]:
        code = self.fill(written if is_shell else re.sub(_JSON_LITERAL, "", written))
        yield from self._text_run(marks_in(code), self.site)
        variables = {name: value for name, value in _SET_BY_RUNNER.items() if name in code} | self.variables
        run = CodeRun(code, variables, self.machine, is_shell=is_shell, folder=self.folder)
        self.outputs |= run.outputs
        if self.step.script and not is_shell and self.machine.is_in_checkout(self.folder, code):
            run.sinks.append(Sink(Use.RUN_FROM_CHECKOUT, set()))
        for sink in run.sinks:
            yield from self._sink(sink, self.site)
        for path, script in scripts_started(code, self.variables, self.machine, self.exposure.tree):
            self.outputs |= script.outputs
            site = self.site._replace(files=(*self.site.files, path), text=self.exposure.tree.text(path))
            for sink in (each for each in script.sinks if each.use is not Use.RUN_FROM_CHECKOUT):
                yield from self._sink(sink, site)

    def _sink(self, sink: Sink, site: Site) -> Iterator[Danger]:
        context = self.exposure.tree.context
        yield from leaks(sink, site, context)
        if sink.use is Use.RUN_FROM_CHECKOUT:
            yield from self._strangers_code_run()
        elif sink.use is Use.GIVEN_TO_AGENT:
            yield from self._agent(AgentAction(sink.agent, ()), sink.marks, sink.arguments, site)
        elif sink.use is Use.RUN:
            yield from self._text_run(sink.marks, site)
            yield from unseen_code_run(
                sink.marks, self.exposure.held, lambda: self.exposure.is_privileged, site, context
            )

    def _events_with(self, text: str) -> list[str]:
        """The workflow's events under which the step runs with a stranger's text at that path."""
        events = self.exposure.events
        if text == FETCHED_TEXT:
            return [
                event
                for event in events
                if event in (*PRIVILEGED_EVENTS, *COMMENT_EVENTS, "schedule") and self._admits(event)
            ]
        if not events.keys() - {"workflow_call"}:
            # What nothing here calls runs under whatever events its users choose.
            events = dict.fromkeys(carriers(text))
        return [event for event in events if event in carriers(text) and admits(self.conditions, event, text)]

    def _admits(self, event: str) -> bool:
        branches = list(strings(at(self.exposure.events, event, "branches")))
        only_own_branches = event == "workflow_run" and branches and not any(each[:1] == "*" for each in branches)
        only_labelled = at(self.exposure.events, event, "types") in ("labeled", ["labeled"])
        is_held_back = only_own_branches or only_labelled or (self.is_vetted and event != "schedule")
        return not is_held_back and admits(self.conditions, event)

    def _text_run(self, marks: set[Mark], site: Site) -> Iterator[Danger]:
        for text in names_of(marks, Sort.STRANGERS_TEXT):
            if (events := self._events_with(text)) and self.exposure.is_privileged:
                sink = "a shell" if self.step.script else "a script"
                wording = f"a stranger's text ({{}}) reaches {sink} on {listing(sorted(events), 3)}"
                yield self._danger(
                    Gain(Kind.EVENT_TEXT, short(text), wording + at_stake(self.exposure.held)), events, site
                )

    def _danger(self, gain: Gain, stakes: list[str], site: Site) -> Danger:
        return Danger(gain, site, frozenset([*stakes, *self.exposure.held]))

    def _strangers_code_run(self) -> Iterator[Danger]:
        is_self_hosted = self._is_self_hosted
        risky = (*_RUNS_PULL_REQUESTS, *PULL_REQUEST_EVENTS) if is_self_hosted else _RUNS_PULL_REQUESTS
        conditions = self.machine.checkout_conditions
        events = [
            each for each in self.exposure.events if each in risky and self._admits(each) and admits(conditions, each)
        ]
        if events and not self.machine.has_run_checkout:
            self.machine.has_run_checkout = True
            wording = "a pull request's own code is checked out and run on {}" + at_stake(self.exposure.held)
            yield from (self._danger(Gain(Kind.PULL_REQUEST_CODE, event, wording), [], self.site) for event in events)

    @property
    def _is_self_hosted(self) -> bool:
        """Other labels may name a rented machine that is thrown away after each job."""
        return any("self-hosted" in label.lower() for label in self.exposure.job.runners)

    def _action(self) -> Iterator[Danger]:
        action = self.step.action
        inputs = {name: self.fill(value) for name, value in self.step.inputs.items()}
        if is_one_of(action, actions.CHECKOUT):
            self._check_out(inputs)
        elif self._runs_the_checkout and self.machine.is_in_checkout(WORKSPACE, " ".join([action, *inputs.values()])):
            yield from self._strangers_code_run()
        if is_one_of(action, actions.UPLOADS_ARTIFACT):
            paths = [line.strip() for line in inputs.get("path", "").split("\n")]
            yield from secrets_exposed(self.machine.uploaded(paths), "artifact", self.site)
        for pattern, names in actions.CODE_INPUTS.items():
            for name in names.keys() & inputs.keys() if is_one_of(action, (pattern,)) else ():
                yield from self._code(str(self.step.inputs[name]), is_shell=names[name])
        for pattern, outputs in actions.TEXT_OUTPUTS.items():
            if is_one_of(action, (pattern,)):
                self.outputs |= {name: {FETCHED} for name in outputs}
        if is_one_of(action, actions.RESHAPES_TEXT):
            self.outputs.setdefault("*", set()).update(marks_in("".join(inputs.values())))
        if is_one_of(action, actions.DOWNLOADS_ARTIFACT) and "workflow_run" in str(self.step.inputs):
            self._download_artifact(resolve_path(WORKSPACE, inputs.get("path", ".")))
        yield from self._given_away(inputs, _NAMES_A_DESTINATION)
        for agent in (each for each in actions.AGENT_ACTIONS if is_one_of(action, each.sources)):
            yield from self._agent_action(agent, inputs)

    def _given_away(self, inputs: dict[str, str], destinations: str) -> Iterator[Danger]:
        """Secrets that the step is given together with a new host, under a name that fits `destinations`."""
        given = inputs | {name: self.variables[name] for name in self._own_variables}
        addresses = (value for name, value in given.items() if re.search(destinations, name))
        urls = [url for address in addresses for url in find_urls(without_marks(address, "x"))]
        if "login" in self.step.action and inputs.get("registry"):
            from gatepost.rules.ci.dangers.commands import as_urls, registry_address

            urls += as_urls([registry_address(inputs["registry"])])
        return secrets_sent(marks_in("".join(given.values())), urls, self.site, self.exposure.tree.context)

    def _download_artifact(self, folder: str) -> None:
        """Among the repository's own files, a stranger's cannot be told."""
        if folder != WORKSPACE or not any(is_one_of(step.action, actions.CHECKOUT) for step in self.exposure.job.steps):
            self.machine.artifacts.add(folder)

    @property
    def _runs_the_checkout(self) -> bool:
        action = self.step.action
        installs = is_on(self.step.inputs.get("bundler-cache")) or is_on(self.step.inputs.get("run_install"))
        return installs or action.startswith("./") or is_one_of(action, actions.RUNS_THE_CHECKOUT)

    @property
    def _own_variables(self) -> list[str]:
        variables = self.step.fields.get("env")
        return list(variables) if isinstance(variables, dict) else []

    def _check_out(self, inputs: dict[str, str]) -> None:
        folder = resolve_path(WORKSPACE, inputs.get("path", "."))
        wanted = f"{inputs.get('ref', '')} {inputs.get('repository', '')}"
        by_output = re.search(r"(?i)outputs.*(?:head|pr)[-_.]?(?:sha|ref|branch)", str(self.step.inputs.get("ref")))
        merges = self.exposure.events.keys() & set(PULL_REQUEST_EVENTS) - {"pull_request_target"}
        by_default = not wanted.strip() and self._is_self_hosted and merges
        if names_of(marks_in(wanted), Sort.STRANGERS_CODE) or "pull/" in wanted or by_output or by_default:
            self.machine.checkouts.add(folder)
            self.machine.checkout_conditions = self.conditions
            if by_default:
                self.machine.checkout_conditions += ("github.event_name != 'pull_request_target'",)
        elif "if" not in self.step.fields:
            self.machine.checkouts.discard(folder)

    def _agent_action(self, agent: AgentAction, inputs: dict[str, str]) -> Iterator[Danger]:
        marks = marks_in("".join([*inputs.values(), *self.variables.values()]))
        # What it writes is as much the stranger's as what it read.
        self.outputs["*"] = {mark for mark in marks if mark.sort is Sort.STRANGERS_TEXT}
        if not agent.tools_need or any(is_on(inputs.get(name)) for name in agent.tools_need):
            settings = " ".join(f"{name}={value}" for name, value in inputs.items() if "disallowed" not in name)
            yield from self._agent(agent, marks, settings, self.site)

    def _agent(self, agent: AgentAction, marks: set[Mark], settings: str, site: Site) -> Iterator[Danger]:
        opened = [name for name in agent.opened_by if re.search(_ANYONE, str(self.step.inputs.get(name)))]
        is_open = bool(opened) or not agent.opened_by
        powers = agent_powers(settings)
        # One that only maintainers can start is still steered by what they start it on.
        job = self.exposure.job
        may_write = job.write_scopes or (job.fields["permissions"] is None and "read-only" not in settings)
        if not (is_open or powers or may_write):
            return
        texts = names_of(marks.union(*self.machine.files.values()), Sort.STRANGERS_TEXT)
        if not texts and (is_open or CHECKS_OFF in powers) and self._fetches_text(agent):
            texts = [FETCHED_TEXT]
        if events := self._events_steering(texts):
            who = f"anyone can start it ({opened[0]}: *)" if opened else "anyone can start it"
            notes = [who] if is_open and events != {"schedule"} else []
            wording = f"AI agent {{}} is given a stranger's text ({short(texts[0])}) on {listing(sorted(events), 3)}"
            wording = "; ".join([wording + at_stake(self.exposure.held), *notes, *powers])
            yield self._danger(Gain(Kind.STEERED_AGENT, agent.agent, wording), [*events, *notes, *powers], site)

    def _fetches_text(self, agent: AgentAction) -> bool:
        names_an_issue = re.search(r"(?i)\.number\b|html_url|gh (?:issue|pr) |EVENT_PATH", str(self.step.fields))
        return bool(agent.reads_event or names_an_issue or self.machine.checkouts)

    def _events_steering(self, texts: list[str]) -> set[str]:
        reach = ("schedule",) if self.is_vetted else (*PRIVILEGED_EVENTS, *PULL_REQUEST_EVENTS, "schedule")
        return {event for text in texts for event in self._events_with(text) if event in reach}
