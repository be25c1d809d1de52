"""Follow marked values through one job's scripts, to where they are run, sent, printed or saved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from gatepost.known.ci_commands import LISTS_VARIABLES, PASSES_TEXT_ON, RUNS_NO_PROJECT_CODE
from gatepost.known.credential_names import is_credential_name
from gatepost.known.programs.index import FORGES
from gatepost.known.programs.table import entry_of
from gatepost.model.command import READ, UNKNOWN, WRITE, Command, Word, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.parsers.urls import Url
from gatepost.rules.ci.dangers.commands import (
    agent_in_container,
    agent_of,
    as_urls,
    code_for_others,
    destinations,
    drops_free_text,
    encryption,
    fetched_marks,
    prints_only_a_count,
    private_file,
    reads_variables,
)
from gatepost.rules.ci.dangers.machine import Machine, Sink, Use
from gatepost.rules.ci.dangers.marks import Mark, Sort, as_text, download_mark, marks_in, names_of, without_marks
from gatepost.rules.ci.dangers.strangers import carriers
from gatepost.rules.ci.runner import ENV_FILE, OUTPUT_FILE, SUMMARY_FILE, WORKSPACE, runner_place
from gatepost.rules.shell.accesses import accesses_of
from gatepost.rules.shell.code import Program
from gatepost.rules.shell.screen import parse

_PRINT_NOTHING = ("cp", "mv", "tar", "zip", "xargs", "jq", "yq", "gpg", "gpg2", "age")
_MAX_LINES = 2000
_SHOWN = ("/dev/stdout", "/dev/stderr", SUMMARY_FILE)
_SWITCHES_CODE = ("checkout", "switch", "merge", "reset", "pull", "clone", "cherry-pick", "rebase", "apply", "am")
_POSTS = r"(?:gh|glab) (?:issue|pr|mr|gist|snippet) (?:comment|create|edit|note)\b"
# The parser cannot tell a part of a value, and a part of a secret is as secret as the whole.
_SLICE = r"\$\{(\w+):(?:\d+| -\d+|(?=:))(?::-?\d+)?\}"
_PULL_REQUEST_REF = r"pull/[^/ ]+/(?:head|merge)|merge-requests/[^/ ]+/(?:head|merge)"


class ScriptRun:
    """`variables` are the script's environment. Those that it names are filled in."""

    def __init__(self, machine: Machine, script: str, variables: Mapping[str, str], folder: str = WORKSPACE) -> None:
        self._machine = machine
        self._environment = {Mark(Sort.PRIVATE, "the environment")}.union(*map(marks_in, variables.values()))
        self._variables = variables
        self._lines = script.split("\n")
        self._printed: dict[Command, set[Mark]] = {}
        self._unclaimed: list[Command] = []
        # By name. `*` is for one whose name cannot be told.
        self.outputs: dict[str, set[Mark]] = {}
        # What it hands to an interpreter of another language.
        self.inline_code: list[str] = []
        self._into_variables: set[Mark] = set()
        script = re.sub(_SLICE, r"${\1}", script)
        commands = _commands(script, tuple(each for each in variables.items() if each[0] in script), folder)
        self._piped = {source for command in commands for word in _words(command) for source in word.sources}
        self.sinks = [sink for command in commands for sink in self._follow(command)]
        if self._into_variables:
            self.sinks.append(Sink(Use.RUN, self._into_variables))
        self.sinks += [Sink(Use.PRINTED, self._printed[command]) for command in self._unclaimed if self._shows(command)]

    def _follow(self, command: Command) -> Iterator[Sink]:
        name = program_of(command) if command.words else ""
        accesses = accesses_of(command)
        given = self._given(command, name, [each.path for each in accesses if each.kind == READ])
        urls = destinations(command, name)
        if command.words:
            yield from self._runs(command, name)
        yield from self._hands_over(command, name, given, urls)
        self._printed[command] = self._output(command, name, given, urls)
        if name in ("echo", "printf") and (older_form := re.search(r"::set-output name=([\w-]+)", command.normalised)):
            self.outputs[older_form[1].lower()] = given
        written = [each.path for each in accesses if each.kind == WRITE]
        if encrypted := encryption(command, name):
            sources, targets, reads_input = encrypted
            files = (self._machine.marks_below(resolve_path(command.folder, source)) for source in sources)
            redirected = (each.target for each in command.redirects if each.operator == "<" and reads_input)
            inputs = (self._machine.marks_below(resolve_path(command.folder, source)) for source in redirected)
            self._printed[command] |= self._marks(command.stdin if reads_input else None).union(*files, *inputs)
            written += (resolve_path(command.folder, target) for target in targets)
        self._route_output(command, written)

    def _given(self, command: Command, name: str, read: list[str]) -> set[Mark]:
        given = self._marks(*_words(command)).union(*map(self._machine.marks_below, read))
        if name in PASSES_TEXT_ON or entry_of(name).client:
            given.update(Mark(Sort.PRIVATE, f"a file of {holds}") for holds in filter(None, map(private_file, read)))
        return given

    def _hands_over(self, command: Command, name: str, given: set[Mark], urls: list[Url]) -> Iterator[Sink]:
        sockets = [found[1] for each in command.redirects if (found := re.match(r"/dev/(?:tcp|udp)/(.+)", each.target))]
        if urls or sockets:
            yield Sink(
                Use.SENT,
                given | self._output(command, name, given, []),
                urls + as_urls(sockets),
                arguments=command.normalised,
            )
        if re.match(_POSTS, command.normalised):
            # Not its assignments, which hold the token that it posts with.
            yield Sink(Use.POSTED, self._marks(*command.arguments, command.stdin))
        if agent := agent_of(command):
            yield Sink(Use.GIVEN_TO_AGENT, given | self._environment, agent=agent, arguments=command.normalised)
        agent, handed_in = agent_in_container(command, name)
        if agent:
            marks = given | marks_in("".join(self._variables.get(each, "") for each in handed_in))
            yield Sink(Use.GIVEN_TO_AGENT, marks, agent=agent, arguments=command.normalised)

    def _route_output(self, command: Command, written: list[str]) -> None:
        is_redirected = any(
            ">" in each.operator and each.names_file and each.descriptor in ("", "1") for each in command.redirects
        )
        # A redirection with no command is that of a group, whose commands came before it.
        writers = [command] if command.words or not is_redirected else self._group_before(command)
        for path in written:
            self._save(path, writers)
        is_kept = is_redirected and not any(each.target in _SHOWN for each in command.redirects)
        if command.words and not is_kept and command not in self._piped and not command.transparent:
            self._unclaimed.append(command)

    def _group_before(self, redirection: Command) -> list[Command]:
        """The group starts at the nearest line that opens one, and is not indented further than its end."""
        *above, last = self._lines[: redirection.line] or [""]
        opening = rf"\s{{0,{len(last) - len(last.lstrip())}}}(?:[{{(]|(?:if|for|while|until|case) )"
        starts = [number for number, line in enumerate([*above, last], 1) if re.match(opening, line)]
        start = max(starts, default=redirection.line)
        group = [command for command in self._unclaimed if command.line >= start]
        self._unclaimed = [command for command in self._unclaimed if command.line < start]
        return group

    def _marks(self, *words: Word | None) -> set[Mark]:
        marks: set[Mark] = set()
        for word in filter(None, words):
            marks = marks.union(marks_in(word), *(self._printed.get(source, ()) for source in word.sources))
        return marks

    def _runs(self, command: Command, name: str) -> Iterator[Sink]:
        program, first = Program(command), command.words[0]
        marks = self._marks(program.code, first if "/" not in first else None, *code_for_others(command, name))
        for file in filter(None, (program.file, first if "/" in first else None)):
            path = resolve_path(command.folder, file)
            marks |= self._machine.files.get(path, set())
            if any(path.startswith(f"{folder}/") for folder in self._machine.artifacts):
                yield Sink(Use.RUN_FROM_CHECKOUT, set())
            if file.startswith("/dev/fd/"):
                marks |= self._marks(file)
            elif "://" in file:
                marks.add(Mark(Sort.DOWNLOAD, without_marks(file, "x")))
        if marks:
            yield Sink(Use.RUN, marks)
        if program.code and not command.transparent:
            self.inline_code.append(program.code)
        if name in ("git", *FORGES):
            self._note_checkout(command, name)
        elif name not in RUNS_NO_PROJECT_CODE and not command.transparent and self._uses_checkout(command, program):
            yield Sink(Use.RUN_FROM_CHECKOUT, set())

    def _uses_checkout(self, command: Command, program: Program) -> bool:
        addresses = (word for word in command.arguments if re.match(r"git\+|github:", word))
        if names_of(self._marks(*addresses), Sort.STRANGERS_CODE):
            return True
        # A script of the trusted checkout may be given the other one to read.
        first = command.words[0]
        words = f"{first} {program.file or ''}" if program.file or "/" in first else command.normalised
        return self._machine.is_in_checkout(command.folder, words)

    def _note_checkout(self, command: Command, name: str) -> None:
        words = command.arguments
        is_marked = names_of(self._marks(*words, command.stdin), Sort.STRANGERS_CODE)
        names_code = is_marked or re.search(_PULL_REQUEST_REF, " ".join(words))
        if name != "git":
            switches = words[:2] in (["pr", "checkout"], ["mr", "checkout"])
        elif words[:2] == ["worktree", "add"] and (names_code or self._machine.has_fetched_code):
            folders = Options(words[2:], "-b -B").operands[:1]
            self._machine.checkouts.update(resolve_path(command.folder, folder) for folder in folders)
            switches = False
        elif set(words).isdisjoint(_SWITCHES_CODE):
            self._machine.has_fetched_code |= bool(names_code)
            switches = False
        else:
            switches = bool(names_code) or self._machine.has_fetched_code
        if switches:
            self._machine.checkouts.add(command.folder)

    def _output(self, command: Command, name: str, given: set[Mark], urls: list[Url]) -> set[Mark]:
        entry, arguments = entry_of(name), command.arguments
        text = " ".join(arguments)
        if name in FORGES:
            return fetched_marks(text)
        if entry.downloads:
            from_forge = (url for url in urls if url.host == "api.github.com")
            return set(map(download_mark, urls)).union(*(fetched_marks(f"api {url.path}") for url in from_forge))
        if name == "jq" and "GITHUB_EVENT_PATH" in command.variables:
            return _marks_of_event_fields(text)
        if prints_only_a_count(name, arguments):
            return set()
        if (listed := self._listed_variables(command, name)) is not None:
            return listed
        if name not in PASSES_TEXT_ON or ("-out" in arguments and encryption(command, name)):
            return set()
        if drops_free_text(name, arguments):
            given = {mark for mark in given if mark.sort is not Sort.STRANGERS_TEXT}
        if entry.decodes and not given and re.search(r"[A-Za-z0-9+/]{16}", command.stdin or ""):
            return {Mark(Sort.ENCODED)}
        return given

    def _listed_variables(self, command: Command, name: str) -> set[Mark] | None:
        """None for a command that lists none."""
        arguments = command.arguments
        if name in LISTS_VARIABLES and not command.transparent:
            operands = [word for word in arguments if not word.startswith("-")]
            if name == "printenv" and operands:
                return marks_in("".join(self._variables.get(word, "") for word in operands))
            return self._environment if not operands and (name != "set" or not arguments) else set()
        if re.search(r"/proc/.*/environ", " ".join(arguments)) or (name == "jq" and {"env", "$ENV"} & set(arguments)):
            return self._environment
        if reads_variables(command) and name in ("grep", "cut"):
            return self._picked_variables(name, arguments)
        return None

    def _picked_variables(self, name: str, arguments: list[Word]) -> set[Mark]:
        """What `env | grep ...` or `env | cut ...` leaves."""
        if name == "cut":
            return set() if Options(arguments, "-d -f").values("-f") == ["1"] else self._environment
        options = Options(arguments)
        words = re.findall(r"\w+", " ".join(options.operands).upper())
        inverts = options.has("-v")
        if not inverts and any(map(is_credential_name, words)):
            return self._environment
        picked = (value for key, value in self._variables.items() if any(word in key for word in words) != inverts)
        return marks_in("".join(picked))

    def _shows(self, command: Command) -> bool:
        if command.name in _PRINT_NOTHING or re.search("::add-mask::|::set-output", " ".join(command.words)):
            return False
        if command.name == "grep" and not reads_variables(command):
            return False
        if command.name == "openssl" and (command.arguments[:1] != ["base64"] or "-out" in command.arguments):
            return False
        return bool(names_of(self._printed[command], Sort.SECRET))

    def _save(self, path: str, writers: list[Command]) -> None:
        name = "*"
        for command in writers:
            marks = self._printed.get(command, set())
            if path not in (OUTPUT_FILE, ENV_FILE):
                self._machine.files.setdefault(path, set()).update(marks)
                continue
            text = " ".join(word for word in command.arguments if not word.startswith("-")) or command.stdin or ""
            if assigned := re.match(r"([\w-]+)(?:=|<<)", text):
                name = assigned[1]
            if path == OUTPUT_FILE:
                self.outputs.setdefault(name.lower(), set()).update(marks)
            elif marks:
                if assigned and assigned[0].endswith("="):
                    # A second line of the text sets any variable, such as one that loads code.
                    self._into_variables |= {mark for mark in marks if mark.name.endswith((".body", ".message"))}
                self._machine.variables[name] = as_text(marks)
            elif assigned and UNKNOWN not in text:
                self._machine.variables[name] = text[assigned.end() :]


# Two versions of a workflow, and the workflows that one tool writes, share most of their scripts.
@lru_cache(maxsize=512)
def _commands(script: str, variables: tuple[tuple[str, str], ...], folder: str) -> list[Command]:
    place = runner_place(dict(variables))
    place.folder = folder
    parsed = parse(script, place)
    if not parsed.error:
        return parsed.commands
    # A shell runs the lines before the one that it cannot read.
    lines = script.replace("\\\n", " ").split("\n")[:_MAX_LINES]
    return [command for line in lines for command in parse(line, place).commands]


def _words(command: Command) -> list[Word]:
    return [*command.words, *filter(None, [command.stdin]), *command.assignments.values()]


def _marks_of_event_fields(text: str) -> set[Mark]:
    """What a jq program picks from the event that a stranger wrote."""
    fields = (f"github.event{field}" for field in re.findall(r"(?:\.\w+)+", text))
    return {Mark(Sort.STRANGERS_TEXT, field) for field in fields if carriers(field)}
