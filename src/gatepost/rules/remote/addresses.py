"""Hosts that code names without a scheme: `curl host/x`, `scp f me@host:`, `connect(("host", 80))`."""

from __future__ import annotations

import re
from functools import lru_cache

from gatepost.known.programs import in_text
from gatepost.parsers.urls import read_address
from gatepost.parsers.word_search import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.parsers.urls import Url

_NAME = r"(?:[\w*-]{1,63}\.){1,20}[^\W\d_][\w-]{1,62}|\d{1,3}(?:\.\d{1,3}){3}"
# Not a URL's host or a path's last part.
_BARE_NAME = r"""(?:^|[\s"'@)}])[\w$*{-]*+\.[\w$]"""
# How far a command reaches in any language's text. The shell parser then reads it.
_COMMAND = (
    r"""(?<![\w.$-])(\w+) (?![ \t]*:?=)"""
    r"""((?:\$\([^()\n]{0,200}\)|"[^"\n]{0,999}"|'[^'\n]{0,999}'|\\\n|[^\n;|&<>)`"']|(?!))*+)"""
)
_OPERAND = rf"(?:([^\s/@]+)@)?({_NAME})(?:(:)\d*+)?([/?].*|(?<=:).*)?"
_SOCKET_WORDS = ("/dev/tcp/", "/dev/udp/", "onnect", "Dial", "SMTP", "FTP", "Socket", "host", "Host", "HOST")
_SOCKET = (
    r"""(?:/dev/.../|(?i:host(?:name)?)["']? ?[:=] ?["']|\w{3,20}\(\(?(?:["'](?:tcp|udp)[46]?["'], ?|\d+, ?)?["'])"""
    rf"""({_NAME})(?=["':/])"""
)
_IMAGE_WORDS = ("FROM ", "--from=", "image: ", "docker ", "podman ")
_IMAGE = (
    r"(?:FROM(?: --\S{1,80})? |--from=|image: |\w{6} (?:pull|push|run)(?: -[\w=-]{1,80}){0,9} )"
    rf"""["']?({_NAME})(?::\d+)?(/[\w.-]+)"""
)
_GIT_TRANSFERS = (" clone ", " remote ", " push ", " fetch ", " pull ")
_COMMAND_WORDS = tuple(program + " " for program in in_text.NAME_HOSTS)
_WORDS = (*_IMAGE_WORDS, *_SOCKET_WORDS, *_COMMAND_WORDS)
_SEARCH = Words(*map(str.encode, _WORDS))
_FILE_ENDINGS = (
    *("txt", "json", "gz", "tgz", "xz", "bz2", "tar", "log", "pem", "key", "yml", "yaml", "exe", "js", "conf"),
    *("db", "sqlite", "sqlite3", "duckdb", "sock", "deb", "rpm", "lib", "dll", "html", "crt", "cfg"),
)


def find_addresses(text: str, *, is_program: bool) -> Iterator[Url]:
    """In a program, as against a script, a command stands inside a string: `var nc net.Conn` is none."""
    starts: dict[str, list[int]] = {}
    # One byte for each character, so that the places agree.
    for index, start, _ in _SEARCH.find(text.encode("ascii", "replace"), overlapping=True):
        starts.setdefault(_WORDS[index], []).append(start)
    for match in _matches(_IMAGE_WORDS, _IMAGE, text, starts):
        yield from _located(read_address("docker", match[1], match[2]), match.start(1))
    for match in _matches(_SOCKET_WORDS, _SOCKET, text, starts):
        if match[1].rpartition(".")[2] not in _FILE_ENDINGS:
            yield from _located(read_address("tcp", match[1]), match.start(1))
    for match in _matches(_COMMAND_WORDS, _COMMAND, text, starts):
        lead = text[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
        if re.search(_BARE_NAME, match[2]) and (not is_program or any(lead.count(quote) % 2 for quote in "\"'`")):
            for url in _in_command(match[1], match[0]):
                yield from _located(url, match.start())


def _matches(words: Iterable[str], pattern: str, text: str, starts: dict[str, list[int]]) -> Iterator[re.Match[str]]:
    """Matches that start at one of the words. Searching for a word is far quicker than for a pattern."""
    for word in filter(starts.__contains__, words):
        compiled, done = re.compile(pattern), 0
        for start in starts[word]:
            if start >= done and (match := compiled.match(text, start)):
                done = match.end()
                yield match


def _located(url: Url | None, start: int) -> Iterator[Url]:
    if url:
        url.start = start
        yield url


@lru_cache(maxsize=256)
def _operands(program: str, text: str) -> list[str]:
    """Those that may name a host. What only a run would tell is `*`."""
    from gatepost.known.programs.table import entry_of
    from gatepost.model.command import SOME_NAME, UNKNOWN
    from gatepost.parsers.shell.options import Options
    from gatepost.rules.shared.fragments import commands_in

    # Commands in its substitutions come before it.
    calls = [command.arguments for command in commands_in(text) if command.name == program]
    arguments = calls[-1] if calls else []
    # An option's value is often a file's name, and so looks like a host. A copier's host shows by its colon.
    entry = entry_of(program)
    options = Options(arguments, "" if program in in_text.NAME_HOSTS_BY_COLON else entry.valued)
    operands = options.operands
    if entry.client:
        operands += options.values(f"{entry.client.hosts} --resolve --connect-to --dns-servers")
    if program in ("ssh", "sftp"):
        operands = operands[:1]
    return [word.replace(UNKNOWN, "*").replace(SOME_NAME, "*") for word in operands]


def _in_command(program: str, text: str) -> Iterator[Url | None]:
    if program == "git" and not ("@" in text and any(verb in text for verb in _GIT_TRANSFERS)):
        return
    for operand in _operands(program, text):
        if not (match := re.fullmatch(_OPERAND, operand)):
            continue
        user, host, colon, path = match.groups()
        # To a copier a word without a colon is a file, and to git `v1.x:main` is a refspec.
        is_local = (program in in_text.NAME_HOSTS_BY_COLON and not colon) or (program == "git" and not user)
        if not is_local and host.rpartition(".")[2] not in _FILE_ENDINGS:
            yield read_address("tcp", host, (path or "").partition("?")[0])
