"""What the readers of every CI system give: each job's powers, scripts and code from elsewhere."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from gatepost.model.gain import Gain, Kind
from gatepost.parsers.powers import Power
from gatepost.parsers.versions import Firmness, firmness
from gatepost.text import short

# The keys and indexes that lead to a value.
Place = tuple[str | int, ...]


class Use(NamedTuple):
    """Code from elsewhere: an action, a reusable workflow, a component."""

    noun: str
    source: str
    ref: str
    job: str

    @property
    def firmness(self) -> Firmness:
        return firmness(self.ref)


class Part:
    """A job, a trigger's filters, or with no name what holds for the whole file."""

    def __init__(self, job: str = "") -> None:
        self.job = job
        self.powers: list[Power] = []
        self.uses: dict[Place, Use] = {}
        self.shell_scripts: list[str] = []
        # Of every script, in whatever language.
        self.script_lines: set[str] = set()

    def grant(self, kind: Kind, subject: object = "", wording: str = "") -> None:
        self.powers.append(Power(self._gain(kind, subject, wording)))

    def restrict(self, kind: Kind, subject: object, wording: str) -> None:
        """Notes something that holds a job back or checks something. The arguments say what its loss gains."""
        self.powers.append(Power(self._gain(kind, subject, wording), restriction=True))

    def use(self, place: Place, noun: str, source: str, ref: str) -> None:
        self.uses[place] = Use(noun, source, ref, self.job)

    def use_environment(self, environment: Any) -> None:
        if name := name_of(environment):
            self.grant(Kind.ENVIRONMENT, name)
            self.restrict(Kind.RESTRAINT_LOST, name, f"environment {{}} no longer guards job {self.job}")

    def add_script(self, script: str, *, is_shell: bool = True) -> None:
        if is_shell:
            self.shell_scripts.append(script)
        lines = [line for line in map(str.strip, script.split("\n")) if line and not line.startswith("#")]
        self.script_lines.update(lines)
        if any(line == "set +e" or re.search(r"\|\| ?(?:true|:|exit 0)$", line[-20:]) for line in lines):
            self.grant(Kind.FAILURE_IGNORED, "command", "a failing {} is ignored")

    def _gain(self, kind: Kind, subject: object, wording: str) -> Gain:
        return Gain(kind, short(str(subject)), wording, job=self.job)


class Pipeline:
    def __init__(self) -> None:
        self.file = Part()
        self.jobs: dict[str, Part] = {}
        # By event: the branches, tags and paths for which it starts the workflow.
        self.filters: dict[str, Part] = {}

    def add_job(self, name: str) -> Part:
        job = self.jobs.setdefault(name, Part(short(name)))
        self.file.powers.append(Power(Gain(Kind.CHECK_LOST, f"job {job.job}", "{} removed"), restriction=True))
        return job

    @property
    def parts(self) -> list[Part]:
        return [self.file, *self.filters.values(), *self.jobs.values()]

    @property
    def uses(self) -> dict[Place, Use]:
        return {place: use for part in self.parts for place, use in part.uses.items()}


def name_of(value: Any) -> str | None:
    """An image or an environment is a name, or a table that holds one."""
    name = value.get("image", value.get("name")) if isinstance(value, dict) else value
    return name if isinstance(name, str) and name else None


def is_on(value: Any) -> bool:
    """Whether a switch is set, or may be by an expression."""
    return bool(value) and str(value).lower() not in ("false", "no", "off", "${{ false }}")
