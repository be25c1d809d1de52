"""Follow marked values through code in a language that we do not parse, by its tell-tale calls."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache

from gatepost.known.ci_actions import AGENT_COMMANDS
from gatepost.known.ci_events import STRANGERS_TEXT
from gatepost.parsers.powershell import without_advice
from gatepost.parsers.signs import Signs
from gatepost.parsers.urls import Url, find_urls
from gatepost.rules.ci.dangers.machine import Machine, Sink, Use
from gatepost.rules.ci.dangers.marks import Mark, Sort, as_text, download_mark, marks_in, without_marks
from gatepost.rules.remote.destinations import find_destinations

_CONNECTS = Signs(
    ("", "fetch( urlopen requests. httpx. axios invoke-web invoke-rest", ""),
    ("", "http. https.", "request|get"),
    (r"\b", "iwr irm curl", r"\b"),
)
_RUNS_TEXT = Signs(
    (r"\b", "iex Invoke-Expression", r"\b"),
    (r"(?<![\w.])", "eval( exec(", ""),
    ("", "execSync( os.system( shell=True", ""),
)
_PRINTS = r"(?:^|;)\s*(?:console\.log\(|core\.info\(|print\(|Write-(?:Host|Output) |echo )(?!.*(?:[|>]|add-mask))"
_ALL_VARIABLES = r"(?i)[(=](?:process\.env|os\.environ)\)|(?:Get-ChildItem|gci|dir) env:(?!\w)"
_VARIABLE = r"(?i)(?:env[.:]|env\[.|environ\W+|environ\.get\W+|getenv\W+)(\w+)"
_PAYLOAD = re.compile(r"context\.payload\.([\w.?]+)")
_HEAD = re.compile(r"\.head\.(?:sha|ref)\b")
_ASSIGNMENT = r"\s*(?:(?:const|let|var) +|\$)?(\w+) *= *([^=].*)"
# What comes out of these is no longer the text that went in.
_REDUCES = (
    r"(?i)\.(?:includes|startswith|endswith|test|match|search|replace|length)\b|\b(?:len|int|bool|parseInt|Number)\("
    r"|[=!]=|\bawait\b"
)
_SETS_OUTPUT = r"""setOutput\(\s*['"]([\w-]+)|(?:^|;)\s*return\b|GITHUB_OUTPUT"""
_SETS_VARIABLE = r"""exportVariable\(\s*['"](\w+)|GITHUB_ENV"""
_WRITTEN_NAME = r"""['"]([\w-]+)="""


class ProgramRun:
    """A value is followed into a local name only where it is assigned as it is."""

    def __init__(self, machine: Machine, code: str, variables: Mapping[str, str]) -> None:
        self._machine = machine
        self._variables = variables
        self._locals: dict[str, set[Mark]] = {}
        self.outputs: dict[str, set[Mark]] = {}
        self.sinks: list[Sink] = []
        # What is sent may be put together anywhere in the code. All else is told from its line.
        if urls := _destinations(code):
            self.sinks.append(Sink(Use.SENT, self._named(code), urls))
        for line, unquoted in zip(code.split("\n"), without_advice(code).split("\n"), strict=True):
            if self._locals or _read(line).is_telling:
                self._follow(line, may_run=bool(unquoted))

    def _follow(self, line: str, *, may_run: bool) -> None:
        named = self._named(line)
        words = re.findall(r"(?<![\w.'\"])\w+", line) if self._locals else ()
        marks = named.union(*(self._locals[name] for name in words if name in self._locals))
        if may_run and _read(line).runs_text:
            self.sinks.append(Sink(Use.RUN, marks | set(map(download_mark, find_urls(without_marks(line, "x"))))))
        if not marks:
            return
        if re.search(_PRINTS, line):
            self.sinks.append(Sink(Use.PRINTED, named))
        program = line.split()[0]
        for agent in (agent for agent, names in AGENT_COMMANDS.items() if program in names):
            self.sinks.append(Sink(Use.GIVEN_TO_AGENT, marks, agent=agent, arguments=line))
        if not re.search(_REDUCES, line.rpartition("; ")[2]):
            self._hand_on(line, marks)

    def _hand_on(self, line: str, marks: set[Mark]) -> None:
        written = next(iter(re.findall(_WRITTEN_NAME, line)), "")
        if output := re.search(_SETS_OUTPUT, line):
            self.outputs.setdefault((output[1] or written or "result").lower(), set()).update(marks)
        elif variable := re.search(_SETS_VARIABLE, line):
            self._machine.variables[variable[1] or written or "*"] = as_text(marks)
        elif assignment := re.match(_ASSIGNMENT, line):
            self._locals[assignment[1]] = marks

    def _named(self, text: str) -> set[Mark]:
        reading = _read(text)
        names = self._variables if reading.takes_all_variables else reading.variables
        values = "".join([self._variables.get(name, "") for name in names])
        return marks_in(values) | reading.marks


class _Reading:
    """What a piece of code tells by itself."""

    def __init__(self, text: str) -> None:
        names_variables = "env" in text.lower()
        self.takes_all_variables = names_variables and bool(re.search(_ALL_VARIABLES, text))
        self.variables: list[str] = re.findall(_VARIABLE, text) if names_variables else []
        self.runs_text = _RUNS_TEXT.are_in(text)
        self.marks = marks_in(text)
        # Not a whole issue, which is mostly kept for its number.
        fields = (f"event.{path.replace('?', '')}".removesuffix(".trim") for path in _PAYLOAD.findall(text))
        self.marks.update(Mark(Sort.STRANGERS_TEXT, f"github.{field}") for field in fields if field in STRANGERS_TEXT)
        if _HEAD.search(text):
            self.marks.add(Mark(Sort.STRANGERS_CODE))
        self.is_telling = bool(names_variables or self.runs_text or self.marks)


# A local action's code is followed once for each step that uses it.
_read = lru_cache(maxsize=2048)(_Reading)


@lru_cache(maxsize=256)
def _destinations(code: str) -> list[Url]:
    if not _CONNECTS.are_in(code.lower()):
        return []
    return [url for _, url in find_destinations("code.js", without_marks(code, "x"))]
