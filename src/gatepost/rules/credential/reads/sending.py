"""Code that sends data off the machine. Any request can: a header or a query string carries a token too."""

from __future__ import annotations

from gatepost.known.programs import in_text
from gatepost.parsers.word_search import Words
from gatepost.rules.credential.reads.keywords import KEYWORDS
from gatepost.rules.credential.reads.reference import around
from gatepost.rules.trigger import KeywordFinder, Trigger

_CLIENTS = (
    *("requests.", "httpx.", "aiohttp.", "axios.", "got.", "ky.", "superagent.", "needle.", "http.", "https."),
    *("httparty.", "faraday.", "restclient.", "ureq::", "reqwest::", "reqwest::blocking::", "'https').", '"https").'),
)
_VERBS = ("get(", "post", "put(", "patch(", "request(", "newrequest")
_CALLS = (
    *(client + verb for client in _CLIENTS for verb in _VERBS),
    *(".post(", ".postasync(", ".sendasync(", "client.do(", "client.send(", "session.put(", "conn.request("),
    *("window.fetch(", "globalthis.fetch(", "urlopen", "request.request(", "httpconnection(", "httpsconnection("),
    *(".openconnection(", "xmlhttprequest(", "sendbeacon(", "new websocket(", "net.webclient", "urlsession."),
    *("net::http.", "net::http::post", "curl_exec(", "fsockopen(", ".sendall(", ".sendto(", "create_connection("),
    *("sock.send(", "socket.send(", "socket.socket(", "tcpstream::connect", "net.dial", "net.connect(", "smtplib."),
    *("net.createconnection(", "ftplib.", "sendmail", "gethostbyname(", "dns.lookup(", "dns.resolve"),
    *("invoke-webrequest", "invoke-restmethod", "/dev/tcp/", "/dev/udp/", "gh gist create", "gh issue create"),
    *("gh issue comment", "aws s3 cp ", "| ssh ", "| mail ", 'file_get_contents("http', "file_get_contents('http"),
)
# These count only as whole words.
_WORDS = ("fetch(", "axios(", "got(", *(tool + end for tool in in_text.SEND for end in (" ", '",', "',")))
_MARKS = (*_CALLS, *_WORDS)
_SEARCH = Words(*map(str.encode, _MARKS))
_REFERENCES = KeywordFinder([Trigger("", keywords=KEYWORDS)])
MOST_SENDS = 200
_ONLY_NAMING = (b"install ", b"apk add ", b"command -v ", b"which ", b"def ", b"fn ", b"func ", b"function ")


def find_sends(code: bytes) -> list[str]:
    """The first calls and commands that send, in lower case, each with enough text to hold its arguments."""
    code = code.lower()
    sends = []
    for index, start, end in _SEARCH.find_longest(code):
        if index < len(_CALLS) or _is_run(code, start, end):
            sends.append(code[start : end + 300].decode("utf-8", "replace"))
            if len(sends) == MOST_SENDS:
                break
    return sends


def find_keywords(code: bytes) -> list[tuple[str, int]]:
    """Those that lead to a credential, in code that the engine has not searched."""
    return (_REFERENCES.find(code) or {}).get("", [])


def _is_run(code: bytes, start: int, end: int) -> bool:
    before = around(code, start)[0]
    if before[-1:].isalnum() or before.endswith((b".", b"_", b"-", b"$", b">", b":")) or code[end : end + 1] in b"=:":
        return False
    for separator in (b";", b"&", b"|", b"{", b"("):
        before = before.rpartition(separator)[2]
    return not any(words in before for words in _ONLY_NAMING)
