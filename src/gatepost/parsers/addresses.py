"""Hosts that code names without a scheme: `curl host/x`, `scp f me@host:`, `connect(("host", 80))`."""

from __future__ import annotations

import re

from ahocorasick_rs import AhoCorasick

from gatepost.parsers.urls import read_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.parsers.urls import Url

_NAME = r"(?:[\w*-]{1,63}\.){1,20}[^\W\d_][\w-]{1,62}|\d{1,3}(?:\.\d{1,3}){3}"
_PROGRAMS = ("curl", "wget", "nc", "ncat", "netcat", "telnet", "ssh", "sftp", "scp", "rsync", "dig", "nslookup", "git")
_COMMAND = (
    r"""(?<![\w.$-])(\w+) (?![ \t]*:?=)"""
    r"""((?:\$\([^()\n]{0,200}\)|"[^"\n]{0,999}"|'[^'\n]{0,999}'|\\\n|[^\n;|&<>)`"'])*+)"""
)
_WORD = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s\\])++"""
_FILLED_IN = r"\$?\{\{[^{}]*\}\}|\$\([^()]*\)|\$\{[^{}]*\}|\$\w+"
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
_COMMAND_WORDS = tuple(program + " " for program in _PROGRAMS)
_WORDS = (*_IMAGE_WORDS, *_SOCKET_WORDS, *_COMMAND_WORDS)
_AUTOMATON = AhoCorasick(_WORDS)
# Options that take a value, which is often a file name and so looks like a host.
_SHORT_OPTIONS = {
    "curl": "AbcCdDeEFHKmoPQrtTuUwXyYz",
    "wget": "aAeiloOPRtTUw",
    "ssh": "bcDEeFiIlLmoOpQRSwW",
    "sftp": "bBcDFiloPRsS",
}
_LONG_OPTIONS = (
    *("output", "file", "data", "header", "cert", "key", "config", "cookie", "form", "user", "referer", "unix-socket"),
    *("dir", "certificate", "json", "proto", "tlsv"),
)
_FILE_ENDINGS = (
    *("txt", "json", "gz", "tgz", "xz", "bz2", "tar", "log", "pem", "key", "yml", "yaml", "exe", "js", "conf"),
    *("db", "sqlite", "sqlite3", "duckdb", "sock", "deb", "rpm", "lib", "dll", "html"),
)


def find_addresses(text: str, *, is_program: bool) -> Iterator[Url]:
    """In a program, as against a script, a command stands inside a string: `var nc net.Conn` is none."""
    starts: dict[str, list[int]] = {}
    for index, start, _ in _AUTOMATON.find_matches_as_indexes(text, overlapping=True):
        starts.setdefault(_WORDS[index], []).append(start)
    for match in _matches(_IMAGE_WORDS, _IMAGE, text, starts):
        yield from _located(read_address("docker", match[1], match[2]), match.start(1))
    for match in _matches(_SOCKET_WORDS, _SOCKET, text, starts):
        if match[1].rpartition(".")[2] not in _FILE_ENDINGS:
            yield from _located(read_address("tcp", match[1]), match.start(1))
    for match in _matches(_COMMAND_WORDS, _COMMAND, text, starts):
        lead = text[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
        if "." in match[2] and (not is_program or any(lead.count(quote) % 2 for quote in "\"'`")):
            for url in _operands(match[1], re.findall(_WORD, re.sub(_FILLED_IN, "*", match[2]))):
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


def _operands(program: str, words: list[str]) -> Iterator[Url | None]:
    copies = program in ("scp", "rsync", "git")
    if program == "git" and not {"clone", "remote", "push", "fetch", "pull"}.intersection(words):
        return
    is_value = False
    for word in words:
        if word.startswith("--"):
            is_value = "=" not in word and any(part in _LONG_OPTIONS for part in (word[2:], *word.split("-")))
            continue
        if word.startswith("-"):
            # In `-qO-` and `-ofile` the value is attached.
            is_value = next((n for n, c in enumerate(word, 1) if c in _SHORT_OPTIONS.get(program, "")), 0) == len(word)
            continue
        match = None if is_value and not copies else re.fullmatch(_OPERAND, word.replace('"', "").replace("'", ""))
        # To a copier a word without a colon is a file, and to git `v1.x:main` is a refspec.
        is_remote = match and (not copies or (match[3] and (program != "git" or match[1])))
        if match and is_remote and match[2].rpartition(".")[2] not in _FILE_ENDINGS:
            yield read_address("tcp", match[2], (match[4] or "").partition("?")[0])
        if not is_value and program in ("ssh", "sftp"):
            return
        is_value = False
