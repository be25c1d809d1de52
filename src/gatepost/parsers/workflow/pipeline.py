"""What the readers of every CI system give. They take any value, since a file can hold anything."""

from __future__ import annotations

import re

from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    # The keys and indexes that lead to a value.
    Place = tuple[str | int, ...]

# The kinds of power, in the order in which a reviewer should hear of them.
TRIGGER, INJECTION, PERMISSION, SECRET, RUNNER, HOST, SHELL, DISABLED, CODE, OTHER = range(10)
# How firmly a reference holds.
BRANCH, TAG, COMMIT = range(3)
WHOLE_FILE = ""


class Use:
    """Code from elsewhere: an action, a reusable workflow, a component."""

    def __init__(self, noun: str, source: str, ref: str) -> None:
        self.noun = noun
        self.source = source
        self.ref = ref

    @property
    def firmness(self) -> int:
        if re.fullmatch(r"[0-9a-f]{40}|(?:\S*sha256:)?[0-9a-f]{64}", self.ref, re.IGNORECASE):
            return COMMIT
        is_version = re.fullmatch(r"v?\d{1,4}(?:\.\d+){0,3}(?:[-.]?(?:alpha|beta|rc|pre)[.\d]*)?", self.ref)
        return TAG if is_version else BRANCH


class Pipeline:
    def __init__(self) -> None:
        # By job: each power as a phrase that is safe to print, with its kind.
        self.powers: dict[str, dict[str, int]] = {WHOLE_FILE: {}}
        # By job: what holds it back or checks something, as the phrase for its loss.
        self.guards: dict[str, set[str]] = {}
        self.uses: dict[Place, Use] = {}
        self.shell_scripts: list[str] = []
        # Every line of every script, in whatever language.
        self.commands: set[str] = set()

    def add_job(self, job: str) -> None:
        self.powers.setdefault(job, {})
        self.guards.setdefault(WHOLE_FILE, set()).add(f"job {short(job)} removed")

    def grant(self, job: str, kind: int, phrase: str, *names: object) -> None:
        """`names` come from the file, and fill the phrase's `{}`."""
        self.powers.setdefault(job, {})[phrase.format(*(short(str(name)) for name in names))] = kind

    def guard(self, job: str, loss: str, *names: object) -> None:
        self.guards.setdefault(job, set()).add(loss.format(*(short(str(name)) for name in names)))

    def add_script(self, job: str, script: str, *, is_shell: bool = True) -> None:
        if is_shell:
            self.shell_scripts.append(script)
        lines = [line for line in map(str.strip, script.split("\n")) if line and not line.startswith("#")]
        self.commands.update(lines)
        if any(line == "set +e" or re.search(r"\|\| ?(?:true|:|exit 0)$", line[-20:]) for line in lines):
            self.grant(job, DISABLED, "a failing command is ignored")


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """Many keys take one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: Any) -> Iterator[str]:
    """Every string below a value, keys aside."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def image_name(value: Any) -> str | None:
    name = value.get("image", value.get("name")) if isinstance(value, dict) else value
    return name if isinstance(name, str) and name else None


def is_on(value: Any) -> bool:
    """Whether a switch is set, or may be by an expression."""
    return bool(value) and str(value).lower() not in ("false", "no", "off", "${{ false }}")
