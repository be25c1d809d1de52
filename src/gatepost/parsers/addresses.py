"""Hosts that code names without a scheme: `curl host/x`, `scp f me@host:`, `connect(("host", 80))`."""

from __future__ import annotations

import re

from gatepost.parsers.urls import read_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.parsers.urls import Url

_NAME = r"(?:[\w*-]{1,63}\.){1,20}[^\W\d_][\w-]{1,62}|\d{1,3}(?:\.\d{1,3}){3}"
_COMMAND = (
    r"""(?<![\w.$-])(curl|wget|nc|ncat|netcat|telnet|ssh|sftp|scp|rsync|dig|nslookup|git)(?:\.exe)?[ \t]"""
    r"""((?:\$\([^()\n]{0,200}\)|"[^"\n]{0,999}"|'[^'\n]{0,999}'|\\\n|[^\n;|&<>)`"'])*+)"""
)
_WORD = r"""(?:\$\([^()\n]{0,200}\)|"[^"\n]*"|'[^'\n]*'|[^\s\\])+"""
_OPERAND = rf"(?:([^\s/@]+)@)?({_NAME})(?:(:)\d*)?([/?].*|(?<=:).*)?"
_SOCKET = (
    rf"""(?:/dev/(?:tcp|udp)/|\b(?:tcp[46]?|openssl):|(?:connect|connection|dial|smtp|ftp|socket)\w{{0,9}}\(\(?"""
    rf"""(?:["'](?:tcp|udp)[46]?["'], ?|\d+, ?)?["']|host(?:name)?["']? ?[:=] ?["'])({_NAME})(?=["':/])"""
)
_IMAGE = (
    r"(?:^[ \t]*+FROM(?: --\S+)?|--from=|\bimage:|\b(?:docker|podman) (?:pull|push|run|login)(?: -[\w=-]+){0,9})"
    rf"""[ \t]*+["']?({_NAME})(?::\d+)?(/[\w.-]+)"""
)
# Short options that take a value, which is often a file name and so looks like a host.
_VALUE_OPTIONS = {
    "curl": "AbcCdDeEFHKmoPQrtTuUwXyYz",
    "wget": "aAeiloOPRtTUw",
    "ssh": "bcDEeFiIlLmoOpQRSwW",
    "sftp": "bBcDFiloPRsS",
}
_LONG_FLAGS = ("--silent", "--fail", "--location", "--insecure", "--quiet", "--url", "--proxy", "--show-error")
_FILE_ENDINGS = ("txt", "json", "gz", "tgz", "xz", "tar", "log", "pem", "key", "yml", "yaml", "exe", "js", "conf")


def find_addresses(text: str) -> Iterator[Url]:
    lowered = text.lower()
    if any(word in text for word in ("FROM ", "--from=", "image:", "docker ", "podman ")):
        for match in re.finditer(_IMAGE, text, re.MULTILINE):
            yield from _located(read_address("docker", match[1], match[2]), match.start(1))
    if any(word in lowered for word in ("host", "connect", "tcp", "udp", "dial", "smtp", "ftp", "socket")):
        for match in re.finditer(_SOCKET, text, re.IGNORECASE):
            if match[1].rpartition(".")[2] not in (*_FILE_ENDINGS, "db", "sqlite", "sqlite3", "sock"):
                yield from _located(read_address("tcp", match[1]), match.start(1))
    if any(
        word in text for word in ("curl", "wget", "nc ", "cat ", "telnet", "ssh", "ftp", "scp", "dig ", "git ", "nsl")
    ):
        for match in re.finditer(_COMMAND, text):
            for url in _operands(match[1], re.findall(_WORD, match[2])):
                yield from _located(url, match.start())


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
        if word.startswith("-"):
            takes_value = word[-1] in _VALUE_OPTIONS.get(program, "")
            is_value = ("=" not in word and word not in _LONG_FLAGS) if word.startswith("--") else takes_value
            continue
        plain = re.sub(r"\$\([^()]*\)|\$\{[^{}]*\}|\$\w+", "*", word.replace('"', "").replace("'", ""))
        match = None if is_value and not copies else re.fullmatch(_OPERAND, plain)
        # To a copier a word without a colon is a file, and to git `v1.x:main` is a refspec.
        is_remote = match and (not copies or (match[3] and (program != "git" or match[1])))
        if match and is_remote and match[2].rpartition(".")[2] not in _FILE_ENDINGS:
            yield read_address("tcp", match[2], (match[4] or "").partition("?")[0])
        if not is_value and program in ("ssh", "sftp"):
            return
        is_value = False
