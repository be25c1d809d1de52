"""Known shapes of attack in a piece of code: a download from a new host that is run, or a secret sent to one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.model.command import READ, WRITE, Command, readable, resolve_path
from gatepost.model.context import Context
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.comments import without_comments
from gatepost.parsers.powershell import without_advice
from gatepost.parsers.shell.options import Options
from gatepost.parsers.signs import Signs
from gatepost.rules.credential.references import sent_credentials
from gatepost.rules.remote.destinations import find_destinations
from gatepost.rules.remote.trusted_hosts import is_new, name_of, owner_counts
from gatepost.rules.shared import added_code
from gatepost.rules.shared.inert import is_inert
from gatepost.rules.shared.shell_gains import MAX_EXPLAINED
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.accesses import accesses_of
from gatepost.rules.shell.code import Program
from gatepost.rules.shell.in_project import PROJECT, readings_of, screen_in_project
from gatepost.rules.shell.kinds import Objection
from gatepost.text import short

RUNS_ENCODED = Gain(Kind.ENCODED_RUN, wording="runs encoded text as code")
_OBFUSCATED = Gain(Kind.HIDDEN_TEXT, wording="is obfuscated")
_HUNTS = Gain(Kind.CREDENTIAL_READ, wording="gathers the machine's credentials and sends data out")
_SAVES = Signs(
    ("", "writeFile createWriteStream urlretrieve write_bytes File::create -OutFile", ""),
    (r"""(?<=["'])""", "wb", r"""["']"""),
)
_STARTS = Signs(
    ("", "child_process subprocess Command::new Start-Process Bun.spawn", ""), (r"\b", "os.system os.exec os.popen", "")
)
_DOWNLOADS = Signs((r"\b", "iwr irm Invoke-RestMethod curl wget", r"\b"))
# The names that the common JavaScript obfuscator gives, and how many of them no honest file has.
_OBFUSCATED_NAME = re.compile(r"_0x[0-9a-f]{4,6}\b")
_MANY_NAMES = 50
_SCANS_MACHINE = re.compile(r"(?s)trufflehog.{0,2000}?\bfilesystem\b")


class _Flow:
    """What a command's output, or a file, may hold."""

    def __init__(self) -> None:
        self.downloaded_from: dict[str, None] = {}
        self.secrets: dict[str, None] = {}

    def take(self, other: _Flow) -> None:
        self.downloaded_from |= other.downloaded_from
        self.secrets |= other.secrets


def attacks_in_file(path: str, text: str, context: Context) -> list[Gain]:
    if len(text) > MAX_EXPLAINED:
        return list(_in_bundle(text))
    is_shell = added_code.is_shell(path, text)
    return attacks_in_shell(text, context) if is_shell else list(dict.fromkeys(_in_program(path, text, context)))


def attacks_in_shell(script: str, context: Context) -> list[Gain]:
    if len(script) > MAX_EXPLAINED:
        return []
    gains = list(_in_shell(script, context))
    # Code for another interpreter, as in `node -e`, and PowerShell's `iwr ... | iex`.
    for line in without_advice(script).replace("\\\n", " ").split("\n"):
        if added_code.EVALUATES.are_in(line) or added_code.CONNECTS.are_in(line):
            code = line.replace('\\"', '"')
            gains += [] if line.lstrip().startswith("#") else _by_calls("inline.js", code, context)
    return list(dict.fromkeys(gains))


def _download_run(host: str) -> Gain:
    return Gain(Kind.DOWNLOAD_RUN, host, "runs a download from a new host, {}, as code")


def _secret_sent(host: str, secret: str) -> Gain:
    return Gain(Kind.SECRET_SENT, host, f"sends {secret} to a new host, {{}}")


def _new_hosts(path: str, code: str, context: Context) -> list[str]:
    urls = (url for _, url in find_destinations(path, code))
    new = (url for url in urls if is_new(url, context, by_owner=owner_counts(url)))
    return list(dict.fromkeys(short(name_of(url, owner_counts(url))) for url in new))


def _in_shell(text: str, context: Context) -> Iterator[Gain]:
    if is_inert(text):
        return
    for reading in readings_of(text):
        yield from _in_one_reading(reading, context)


def _in_one_reading(text: str, context: Context) -> Iterator[Gain]:
    script, objections = screen_in_project(text)
    said: dict[Command, list[Objection]] = {}
    for command, objection in objections:
        said.setdefault(command, []).append(objection)
    outputs: dict[Command, _Flow] = {}
    files: dict[str, _Flow] = {}
    variables: dict[str, _Flow] = {}
    folders: dict[str, list[str]] = {}
    lines = text.split("\n")
    # The screen also speaks of commands inside others, which the script does not list.
    for command in dict.fromkeys([*script.commands, *said]):
        own = said.get(command, [])
        flow = outputs[command] = _inflow(command, outputs, files)
        flow.secrets |= dict.fromkeys(_secret_name(each) for each in own if each.rule is texts.CREDENTIAL)
        # The parser has put values in the place of variables, so their names show only in the text.
        for name in re.findall(r"\$\{?(\w+)", _statement(lines, command.line)) if variables else ():
            flow.secrets |= variables.get(name, flow).secrets
        if flow.secrets:
            variables |= dict.fromkeys(command.assignments, flow)
        yield from _carried_by(command, own, flow, context)
        yield from map(_download_run, _hosts_of_code(command, folders, context))
        folders |= _folders_filled(command, flow, context)
        for access in accesses_of(command):
            if access.kind == WRITE and not access.path.startswith("/dev/"):
                files.setdefault(access.path, _Flow()).take(flow)


def _carried_by(command: Command, own: list[Objection], flow: _Flow, context: Context) -> Iterator[Gain]:
    """What the command sends or runs. `flow` is left as what comes out of it."""
    runs_download = any(each.kind in kinds.DOWNLOADED for each in own)
    if runs_download or any(each.rule is texts.NETWORK for each in own):
        words = [*command.words, *(redirect.target for redirect in command.redirects if redirect.names_file)]
        hosts = _new_hosts("command.sh", readable(" ".join(words)), context)
        yield from (_secret_sent(host, secret) for host in hosts for secret in list(flow.secrets)[:1])
        flow.downloaded_from |= dict.fromkeys(hosts)
        # An answer is not the secret that was sent to get it.
        flow.secrets = {}
    if runs_download:
        yield from map(_download_run, flow.downloaded_from)
    if any(each.kind in (kinds.RUNS_DECODED, kinds.NAMED_BY_DECODED) for each in own):
        yield RUNS_ENCODED


def _folders_filled(command: Command, flow: _Flow, context: Context) -> dict[str, list[str]]:
    """Where the command unpacks or clones something from new hosts."""
    if command.name in ("tar", "unzip") and flow.downloaded_from:
        named = Options(command.arguments, "-C --directory -d").values("-C --directory -d")
        return {resolve_path(command.folder, named[0] if named else "."): list(flow.downloaded_from)}
    if command.name == "git" and command.arguments[:1] == ["clone"]:
        operands = Options(command.arguments[1:], "-b --branch --depth").operands
        if operands and (hosts := _new_hosts("command.sh", command.normalised, context)):
            folder = operands[1] if operands[1:] else operands[0].rpartition("/")[2].removesuffix(".git")
            return {resolve_path(command.folder, folder): hosts}
    return {}


def _hosts_of_code(command: Command, folders: dict[str, list[str]], context: Context) -> list[str]:
    """The new hosts that the file which the command runs came from."""
    # `npx` fetches a URL that stands as a command's name. With nothing before it, it is only one of a list of links.
    if not command.words or ("://" in command.words[0] and not command.wrapper):
        return []
    file = command.words[0] if "/" in command.words[0] else Program(command).file
    if not file:
        return []
    if "://" in file:
        return _new_hosts("command.sh", readable(f"curl {file}"), context)
    path = resolve_path(command.folder, file)
    hosts = [host for folder, hosts in folders.items() if path.startswith(f"{folder}/") for host in hosts]
    # An archive may be unpacked among the project's own files.
    return hosts if hosts and not context.read_current(path.removeprefix(f"{PROJECT}/").lstrip("/")) else []


def _statement(lines: list[str], number: int) -> str:
    last = number
    while 0 < last < len(lines) and lines[last - 1].endswith("\\"):
        last += 1
    return "\n".join(lines[number - 1 : last])


def _inflow(command: Command, outputs: dict[Command, _Flow], files: dict[str, _Flow]) -> _Flow:
    flow = _Flow()
    words = [*command.words, *(redirect.target for redirect in command.redirects)]
    for word in words if command.stdin is None else [*words, command.stdin]:
        for source in word.sources:
            flow.take(outputs.get(source) or _Flow())
    paths = [access.path for access in accesses_of(command) if access.kind == READ]
    for path in [*paths, *(resolve_path(command.folder, word) for word in command.words)]:
        flow.take(files.get(path) or _Flow())
    return flow


def _secret_name(objection: Objection) -> str:
    return objection.subject.replace("{}", "") or "credentials"


def _in_program(path: str, text: str, context: Context) -> Iterator[Gain]:
    code = without_comments(path, text)
    if added_code.STARTS_PROGRAM.are_in(code):
        for command in dict.fromkeys(added_code.shell_in_strings(code)):
            yield from _in_shell(command, context)
    yield from _by_calls(path, without_advice(code), context)
    yield from _in_bundle(code)


def _by_calls(path: str, code: str, context: Context) -> Iterator[Gain]:
    """For a language that we do not parse, where it is enough that the parts stand in one file."""
    evaluates = added_code.EVALUATES.are_in(code)
    lines = code.split("\n") if evaluates else []
    if any(added_code.EVALUATES.are_in(line) and added_code.DECODES.are_in(line) for line in lines):
        yield RUNS_ENCODED
    runs = evaluates or (_SAVES.are_in(code) and _STARTS.are_in(code))
    if runs and (added_code.CONNECTS.are_in(code) or _DOWNLOADS.are_in(code)):
        yield from map(_download_run, _new_hosts(path, code, context))
    stores, variables = sent_credentials(code.encode())
    if stores or variables:
        secret = "credentials" if stores else short(variables[0])
        yield from (_secret_sent(host, secret) for host in _new_hosts(path, code, context))
    # The Nx and Shai-Hulud scripts sent what they found to GitHub, which hardly any repository finds new.
    if len(stores) > 1:
        yield _HUNTS


def _in_bundle(code: str) -> Iterator[Gain]:
    """An honest bundle holds every kind of call, so only these marks tell."""
    if code.count("_0x") >= _MANY_NAMES and len(_OBFUSCATED_NAME.findall(code)) >= _MANY_NAMES:
        yield _OBFUSCATED
    if "process.env" in code and _SCANS_MACHINE.search(code.lower()) and added_code.CONNECTS.are_in(code):
        yield _HUNTS
