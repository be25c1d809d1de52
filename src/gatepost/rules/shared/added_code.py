"""What the lines added to a script or build file would do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.known import file_kinds
from gatepost.model.change import Change
from gatepost.model.gain import Gain, Kind
from gatepost.rules.shared.shell_gains import command_gains, harmful_gains

STARTS_PROGRAM = re.compile(
    r"\b(?:subprocess|[pP]open\w*|system|check_(?:call|output)|getoutput|exec\w*|spawn\w*|child_process|Command::new"
    r"|shell_exec|passthru|proc_open|ProcessBuilder|commandLine|command|program|SCRIPT_TEXT|run|call|sh|Exec\w*)\b|%x|`"
)
_STRING = re.compile(
    r'''"""(.*?)"""|"((?:[^"\\\n]|\\.|(?!))*+)"?|'((?:[^'\\\n]|\\.|(?!))*+)'?|`((?:[^`\\]|\\.|(?!))*+)`?''', re.DOTALL
)
EVALUATES = re.compile(
    r"(?<![\w.])(?:exec|eval|instance_eval|Function)\s?\(|\beval \w|\bvm\.runIn"
    r"|\bEval\.me\(|\bInvoke-Expression\b|\biex\b"
)
DECODES = re.compile(
    r"\bb(?:16|32|64|85)decode\b|\batob\(|['\"](?:base64|hex)['\"]\s?\)|\bfromhex\(|\bunhexlify\(|\bdecompress\("
    r"|\bmarshal\.loads\(|\bcodecs\.decode\(|\bfromCharCode\b|\bdecode64\b|\bbase64_decode\(|\bFromBase64String\b"
)
CONNECTS = re.compile(
    r"\b(?:urlopen|urlretrieve|create_connection|HTTPS?Connection|(?:requests|httpx|axios|https?)\.(?:get|post|put|request)"
    r"|socket\.socket|net\.(?:connect|createConnection)|TcpStream::connect|URI\.open|DownloadString)\s?\("
    r"|(?<![\w.])fetch\s?\(|\b(?:reqwest|ureq)::|\bNet::HTTP\b|\bTCPSocket\b|\bInvoke-WebRequest\b"
)
# Any program may do this, so it counts only in code that runs by itself.
OPENS_CONNECTION = Gain(Kind.CONNECTION, wording="opens a network connection")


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
    return [gain for gain in program_gains(change) if gain != OPENS_CONNECTION or not only_harm]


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


def program_gains(change: Change) -> list[Gain]:
    """For a language that we do not parse: tell-tale calls, and the shell in its strings."""
    lines = [line for _, line in change.excerpts[0].lines()] if change.excerpts else []
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("#", "//", "* ", "/*")))
    gains = harmful_gains(shell_in_strings(code)) if STARTS_PROGRAM.search(code) else []
    connects, evaluates = CONNECTS.search(code), EVALUATES.search(code)
    if evaluates and connects:
        gains.append(Gain(Kind.DOWNLOAD_RUN, wording="runs a download as code"))
    if evaluates and DECODES.search(code):
        gains.append(Gain(Kind.ENCODED_RUN, wording="runs encoded text as code"))
    if connects:
        gains.append(OPENS_CONNECTION)
    return gains


def shell_in_strings(code: str) -> Iterator[str]:
    """Each string, and each run of strings that could be an argument list."""
    words: list[str] = []
    end = 0
    for match in _STRING.finditer(code):
        text = match[match.lastindex or 0]
        if not re.fullmatch(r"[\s,\[\]()&]*(?:\.args?\([&\[\s]*)?", code[end : match.start()]):
            if len(words) > 1:
                yield " ".join(words)
            words = []
        end = match.end()
        words.append("_" if " " in text or not text else text)
        if " " in text:
            yield text
    if len(words) > 1:
        yield " ".join(words)
