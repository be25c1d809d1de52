"""Code in another language, written into the command. Only its strings and its telling names are read."""

from __future__ import annotations

import re

from gatepost.known.programs.table import entry_of
from gatepost.model.command import READ, UNKNOWN, WRITE, Command, is_known, make_access
from gatepost.model.finding import BLOCK
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.words import unescape
from gatepost.rules.shell import kinds
from gatepost.rules.shell import texts as book
from gatepost.rules.shell.addresses import check_address
from gatepost.rules.shell.environment import check_names
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.paths import judge_access
from gatepost.rules.shell.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from gatepost.rules.shell.kinds import Kind

_STRING = r"""'((?:\\.|[^'\\\n]){0,500})'|"((?:\\.|[^"\\\n]){0,500})"|`([^`\n]{0,500})`"""
_BEFORE_WRITTEN_PATH = r"(open|Path|(write|append|unlink|rm)\w{0,12}|remove|chmod|rename|>)\W{1,3}"
_PLAIN_READ = r"""(?x) (?<![\w.])
    ( require\( (?=['"][./][\w./@+-]{1,200}\.json['"]\))
    | require\( ['"](?:node:)?fs['"] \)\.readFileSync\( ) ['"](?P<path>[\w./@+-]{2,200})['"] (,\ ?['"]utf-?8['"])? \)"""
_PLAIN_STRING = r"""(?x) '[^'\\$]*' | "[^"\\$]*" """
_OUTSIDE_PATH = r"""['"][/~]|\.\."""
_PORT_IN_TEMPLATE = r":\$?\{\w+\}(?=/|$)"
_PRINTS_VERSION = r"\s*import (\w+)[;\n]\s*print\(\1\.__(version|file)__\)\s*"
_NOTIFIES = r'display notification( ?("[^"\\\0]*"|with title|subtitle|sound name))+'
# What awk hands to a shell, where that is not one string: `system($0)`, `print | "sh"`, `$1 | getline`.
_AWK_RUNS_INPUT = r"""(?x) system\s*\(\s*\$ | \|&?\s*"(\S*/)?(ba|z|da|k)?sh\b[^"]{0,9}" | \$\w+\s*\|\s*getline"""
_AWK_BUILDS_COMMAND = r"""(?x) system\s*\((?!\s*"(?:\\.|[^"\\])*"\s*\))"""
_LINK = r"https?://[\w./:@%+=&?#~-]{1,500}"
_OFFLINE_JAVASCRIPT = r"""(?x) require\(\s*['"](node:)?(fs|path|url|util|assert|crypto|[\w./-]{1,200}\.json)['"]\s*\)
    | process\.(argv|stdin|stdout|stderr|exit|cwd)\b"""
_OFFLINE_MODULE = r"(json|re|sys|csv|glob|pathlib|textwrap|collections|datetime|hashlib|urllib\.parse)\b(?!\.)"
_OFFLINE_PYTHON = rf"""(?x) \bimport\ +{_OFFLINE_MODULE}(\ *,\ *{_OFFLINE_MODULE})*\ *(?=[;\n])
    | \bfrom\ +{_OFFLINE_MODULE}\ +import\b"""
_FILE_WORDS = """
    open read_text read_bytes readFile readFileSync read file_get_contents getline Path File IO
    createReadStream copy copyfile
"""
_WRITE_WORDS = """
    write write_text write_bytes writeFile writeFileSync appendFile appendFileSync file_put_contents remove unlink
    unlinkSync rmtree rmSync rename chmod rm_rf rm_r rm_f rmdir rmdirSync
"""
_PROCESS_WORDS = (
    "system popen subprocess exec execSync execFileSync spawn spawnSync child_process shell_exec passthru qx pty"
)
_NETWORK_WORDS = "urlopen urlretrieve urllib requests httpx fetch http https HTTP LWP file_get_contents"
_SOCKET_WORDS = "WebSocket EventSource net tls http2 dgram dns"
_DECODING_WORDS = "b64decode atob fromhex base64_decode decode64 base64"
# Any other option of the interpreter may load code.
_LOAD_NOTHING = ("-", "-c", "-e", "-p", "-pe", "-u", "--eval", "--print")
# Beside a network's and a process's own words, how code may come to connect. Node has some modules at hand unasked.
_WAYS_OUT = f"""import require process eval compile Function constructor global globalThis this module modules getattr
    globals vars Bun Deno vm cluster worker_threads os self window navigator Worker XMLHttpRequest inspector repl
    meta_path path_hooks path_importer_cache breakpoint {_SOCKET_WORDS}"""
_OTHER_POWERS = f"""eval compile Function getattr setattr globals locals vars breakpoint input os modules process
    require socket environ ENV ENVIRON getenv Deno Bun global globalThis constructor attrgetter methodcaller
    {_SOCKET_WORDS}"""


class _Code:
    def __init__(self, command: Command, text: str) -> None:
        self.text = text
        self.folder = command.folder
        self.is_awk = "awk" in command.name
        self.strings = [unescape("".join(match)).replace(UNKNOWN, " ") for match in re.findall(_STRING, text)[:500]]
        if self.is_awk:
            self.strings += [word.partition("=")[2] for word in Options(command.arguments, "-v -F").values("-v")]
        # A link's own words name nothing in the code.
        self.without_links = re.sub(_STRING, lambda string: re.sub(_LINK, "", string[0]), text)
        self.names = _names_in(self.without_links)
        self.is_javascript = command.name.startswith(("node", "tsx", "bun"))
        self.is_python = command.name.startswith(("python", "pypy"))
        self.options = [word for word in command.arguments if word.startswith("-")]
        self._outside_strings = _names_in(re.sub(_STRING, "", text))

    def calls(self, words: str) -> bool:
        return not self._outside_strings.isdisjoint(words.split())

    def mentions(self, words: str) -> bool:
        """In a string too, as with `require("https")`."""
        return not self.names.isdisjoint(words.split())


def _is_self_contained(code: _Code) -> bool:
    """All that it loads is named, and none of that opens a connection or starts a process."""
    if not (code.is_javascript or code.is_python) or not set(code.options) <= set(_LOAD_NOTHING):
        return False
    # A name may be spelled with escapes or with other letters, or be put together.
    bare = re.sub(_STRING, "", code.text)
    if not bare.isascii() or "\\u" in bare or "](" in bare:
        return False
    offline = _OFFLINE_JAVASCRIPT if code.is_javascript else _OFFLINE_PYTHON
    rest = re.sub(offline, "", code.without_links)
    # With no module for processes, `.exec` is a regular expression's.
    names = _names_in(rest.replace(".exec(", "(") if code.is_javascript else rest)
    is_private = any(name.startswith("_") and name != "_" for name in names)
    return not is_private and names.isdisjoint(f"{_NETWORK_WORDS} {_PROCESS_WORDS} {_WAYS_OUT}".split())


def _names_in(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", text))


def check(
    command: Command, text: str, place: Place, screen: Callable[[str], Iterable[Objection]], fed: Kind | None
) -> list[Objection]:
    """`screen` judges a string that the code may hand to a shell. `fed` is what to say if it runs its input."""
    if command.name.startswith(("python", "pypy")):
        from gatepost.rules.shell.python_code import files_used

        if (used := files_used(text)) is not None:
            accesses = [make_access(kind, path, command.folder) for kind, path in used]
            return [objection for access in accesses for objection in judge_access(access, place)]
    code = _Code(command, text)
    found = [*_check_calls(code, fed), *_check_strings(code, place), *_check_shell(code, screen)]
    for call in re.finditer(_PLAIN_READ, text):
        found += judge_access(make_access(READ, call["path"], command.folder), place)
    if blocks := [objection for objection in found if objection.rule.verdict == BLOCK]:
        return blocks
    if asked := [objection for objection in found if objection.rule not in (book.UNFAMILIAR, book.OUTSIDE)]:
        return asked
    if re.fullmatch(_NOTIFIES, text) or (not found and _makes_everyday_calls(command, text)):
        return []
    if not found:
        # A plain read of a file that passes is no power.
        text = re.sub(_PLAIN_READ, "", text)
    if re.fullmatch(_PRINTS_VERSION, text) or (not _has_powers(text) and _only_computes(command.name, text)):
        return []
    return [Objection(kinds.INLINE_CODE)]


def only_quotes_unknown(command: Command, text: str) -> bool:
    """What only a run would tell stands inside strings, in code that runs no string."""
    is_quoted = is_known(re.sub(_STRING, "", text)) and not is_known(text) and "`" not in text
    return is_quoted and _is_self_contained(_Code(command, text))


def _check_calls(code: _Code, fed: Kind | None) -> Iterator[Objection]:
    if code.is_awk and re.search(_AWK_RUNS_INPUT, code.text):
        yield Objection(fed or kinds.RUNS_INPUT)
    elif code.is_awk and re.search(_AWK_BUILDS_COMMAND, code.text):
        yield Objection(kinds.CODE_WITH_UNKNOWN_VALUE)
    if code.calls("subprocess child_process execSync popen") and code.calls("b64decode atob fromhex"):
        yield Objection(kinds.RUNS_DOWNLOAD_OR_DECODED)
    if code.calls("eval Function system") or (code.calls("exec") and not _is_self_contained(code)):
        if fed:
            yield Objection(fed)
        elif code.without_links != code.text or code.mentions(f"{_NETWORK_WORDS} {_DECODING_WORDS}"):
            yield Objection(kinds.RUNS_DOWNLOAD_OR_DECODED)
    if code.calls("socket Socket TCPSocket fsockopen") and code.calls("connect create_connection TCPSocket fsockopen"):
        yield Objection(kinds.CONNECTS_RAW)
    if code.calls("environ ENV ENVIRON getenv env"):
        yield from check_names(sorted(name for name in code.names if name.isupper()))
        if re.search(r"(os\.environ|process\.env)\s{0,9}(\)|$|\.items)", code.text):
            yield Objection(kinds.PRINTS_ALL_VARIABLES)


def _check_strings(code: _Code, place: Place) -> Iterator[Objection]:
    """As addresses and as paths."""
    has_mode = not {"w", "a", "wb", "ab"}.isdisjoint(code.strings)
    writes = code.calls(_WRITE_WORDS) or has_mode or (code.is_awk and ">" in code.text)
    for text in code.strings:
        if text.startswith(("http://", "https://")):
            if not (is_known(code.text) and _is_self_contained(code)):
                yield from check_address(re.sub(_PORT_IN_TEMPLATE, "", text), place)
        elif (writes or code.calls(_FILE_WORDS)) and " " not in text and len(text.strip("/")) > 1:
            path = place.home + text[1:] if text.startswith("~/") else text
            yield from judge_access(make_access(READ, path, code.folder), place)
            if writes and re.search(_BEFORE_WRITTEN_PATH + re.escape(text), code.text):
                yield from judge_access(make_access(WRITE, path, code.folder), place)


def _check_shell(code: _Code, screen: Callable[[str], Iterable[Objection]]) -> Iterator[Objection]:
    if not (
        code.calls(_PROCESS_WORDS)
        or "`" in code.text
        or "do shell script" in code.text
        or (code.is_awk and "|" in code.text)
    ):
        return
    strings = code.strings[:50]
    for text in [*strings, " ".join(strings)]:
        for objection in screen(text):
            # A string may be no shell at all.
            if (
                objection.rule not in (book.UNPARSABLE, book.DYNAMIC_CODE, book.UNRESOLVED)
                or objection.kind in kinds.DOWNLOADED
            ):
                yield objection


def _makes_everyday_calls(command: Command, text: str) -> bool:
    """Where a language's tests and builds are started by a call, as with R's `devtools::test()`."""
    interpreter = entry_of(command.name).interpreter
    if not (interpreter and interpreter.everyday_calls) or UNKNOWN in text or re.search(_OUTSIDE_PATH, text):
        return False
    # No escapes, and no string that is called or interpolates.
    bare = re.sub(_PLAIN_STRING, "0", text)
    calls = re.findall(r"([\w.:]*)\s*\(", bare)
    is_plain = re.fullmatch(r"[\w\s.:=,;()]+", bare) is not None
    return is_plain and bool(calls) and all(call in interpreter.everyday_calls.split() for call in calls)


def _has_powers(text: str) -> bool:
    """`read` and `write` alone are how code uses its standard streams."""
    powers = f"{_FILE_WORDS} {_WRITE_WORDS} {_PROCESS_WORDS} {_NETWORK_WORDS} {_OTHER_POWERS}".split()
    return not (_names_in(text) - {"read", "write"}).isdisjoint(powers)


def _only_computes(program: str, code: str) -> bool:
    if UNKNOWN in code or "__" in code.replace("__version__", "").replace("__name__", ""):
        return False
    if program == "perl":
        return (
            bool(re.fullmatch(r"s([/|#])(?:(?!\1)[^\\@]|\\.)*\1(?:(?!\1)[^\\@]|\\.)*\1[gimsx]*;?", code))
            and "{" not in code
        )
    return program.startswith(("node", "tsx", "bun")) and "import" not in code and "\\u" not in code
