"""What the lines added to a script or build file would do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.known import file_kinds
from gatepost.model.change import Change
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.signs import Signs
from gatepost.rules.shared.shell_gains import command_gains, harmful_gains

_NOT_A_MEMBER = r"(?<![\w.])"
_CALLED = r"\s?\("
STARTS_PROGRAM = Signs(
    ("", "` %x", ""),
    (r"\b", "exec Exec spawn popen Popen", ""),
    (r"\b", "subprocess system check_call check_output getoutput child_process Command::new shell_exec", r"\b"),
    (r"\b", "passthru proc_open ProcessBuilder commandLine command program SCRIPT_TEXT run call sh", r"\b"),
)
EVALUATES = Signs(
    (_NOT_A_MEMBER, "exec eval instance_eval Function", _CALLED),
    (r"\b", "eval", r" \w"),
    (r"\b", "vm.runIn Eval.me(", ""),
    (r"\b", "Invoke-Expression iex", r"\b"),
)
DECODES = Signs(
    (r"\b", "b16decode b32decode b64decode b85decode fromCharCode decode64 FromBase64String", r"\b"),
    (r"\b", "atob( fromhex( unhexlify( decompress( marshal.loads( codecs.decode( base64_decode(", ""),
    (r"""(?<=['"])""", "base64 hex", r"""['"]\s?\)"""),
)
CONNECTS = Signs(
    (r"\b", "urlopen urlretrieve create_connection HTTPConnection HTTPSConnection socket.socket net.connect", _CALLED),
    (r"\b", "net.createConnection TcpStream::connect URI.open DownloadString", _CALLED),
    (r"\b", "requests. httpx. axios. http. https.", rf"(?:get|post|put|request){_CALLED}"),
    (_NOT_A_MEMBER, "fetch", _CALLED),
    (r"\b", "reqwest:: ureq::", ""),
    (r"\b", "Net::HTTP TCPSocket Invoke-WebRequest", r"\b"),
)
_STRING = re.compile(
    r'''"""(.*?)"""|"((?:[^"\\\n]|\\.|(?!))*+)"?|'((?:[^'\\\n]|\\.|(?!))*+)'?|`((?:[^`\\]|\\.|(?!))*+)`?''', re.DOTALL
)
_BETWEEN_ARGUMENTS = re.compile(r"[\s,\[\]()&]*+(?:\.args?\([&\[\s]*)?")
# Any program may do this, so it counts only in code that runs by itself.
_OPENS_CONNECTION = Gain(Kind.CONNECTION, wording="opens a network connection")


def is_shell(path: str, text: str) -> bool:
    """Hooks and start-up files have no ending, and often no `#!` line."""
    if text.startswith("#!") or file_kinds.extension(path) not in ("", "local", "private"):
        return file_kinds.is_shell(path, text[:200].encode())
    return True


def added_code_gains(change: Change, *, only_harm: bool = False) -> list[Gain]:
    if not change.excerpts or change.excerpts[0].binary:
        return []
    if is_shell(change.path, change.new_text):
        statements = list(added_statements(change))
        # Together they show a download that is run later; alone, each parses where the whole may not.
        find = harmful_gains if only_harm else command_gains
        return find(["\n".join(statements)]) or harmful_gains(statements)
    return program_gains(change, only_harm=only_harm)


def added_statements(change: Change) -> Iterator[str]:
    """Each line that is new, joined with the lines that it continues or that continue it."""
    added = {number for number, _ in change.excerpts[0].lines()} if change.excerpts else set()
    pending: list[str] = []
    touched = False
    for number, line in enumerate([*change.new_text.split("\n"), ""], 1):
        pending.append(line)
        touched = touched or number in added
        if line.lstrip().startswith("#") or not line.rstrip().endswith(("\\", "|", "&&")):
            if touched:
                yield "\n".join(pending)
            pending, touched = [], False


def program_gains(change: Change, *, only_harm: bool = False) -> list[Gain]:
    """For a language that we do not parse: tell-tale calls, and the shell in its strings."""
    lines = [line for _, line in change.excerpts[0].lines()] if change.excerpts else []
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("#", "//", "* ", "/*")))
    gains = harmful_gains(shell_in_strings(code)) if STARTS_PROGRAM.are_in(code) else []
    evaluates = EVALUATES.are_in(code)
    connects = (evaluates or not only_harm) and CONNECTS.are_in(code)
    if evaluates and connects:
        gains.append(Gain(Kind.DOWNLOAD_RUN, wording="runs a download as code"))
    if evaluates and DECODES.are_in(code):
        gains.append(Gain(Kind.ENCODED_RUN, wording="runs encoded text as code"))
    if connects and not only_harm:
        gains.append(_OPENS_CONNECTION)
    return gains


def shell_in_strings(code: str) -> Iterator[str]:
    """Each string, and each run of strings that could be an argument list."""
    words: list[str] = []
    end = 0
    for match in _STRING.finditer(code):
        text = match[match.lastindex or 0]
        if not _BETWEEN_ARGUMENTS.fullmatch(code, end, match.start()):
            if len(words) > 1:
                yield " ".join(words)
            words = []
        end = match.end()
        words.append("_" if " " in text or not text else text)
        if " " in text:
            yield text
    if len(words) > 1:
        yield " ".join(words)
