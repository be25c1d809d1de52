"""Where a file's code can connect to: its URLs, less those that are only there to be read."""

from __future__ import annotations

import re

from gatepost.known.file_kinds import is_mostly_links, is_source
from gatepost.parsers.comments import without_comments
from gatepost.parsers.urls import find_urls
from gatepost.rules.remote.addresses import find_addresses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.parsers.urls import Url

_LEAD_LENGTH = 240
_LABEL_LENGTH = 40
_REST_LENGTH = 400
_WORDS_BEFORE = 10
# Standards bodies, whose URLs name vocabularies and licences. Nobody else can receive or publish there.
_IDENTIFIER_DOMAINS = (
    *(".w3.org", ".json-schema.org", ".schema.org", ".purl.org", ".xmlsoap.org", ".openxmlformats.org", ".xml.org"),
    *(".oasis-open.org", ".schemas.microsoft.com", ".schemas.android.com", ".ns.adobe.com", ".spdx.org", ".ietf.org"),
    *(".rfc-editor.org", ".opensource.org", ".creativecommons.org", ".json.schemastore.org", ".whatwg.org"),
    # Every Git LFS pointer names its format by this host.
    ".git-lfs.github.com",
)
# What stands right before a URL that is a name or a link: in markup, as a key's value, and in a sentence.
_MARKUP = (
    r"""(?:xmlns(?::[\w.-]+)?\s*=\s*\\?["']|schemalocation\s*=\s*\\?["'][^"'<>]*|<!doctype\s[^<>]*"""
    r"""|<a\s[^<>]*\bhref=[{\\]?["'`]?|(?:element|attribute)ns\(\s*["']"""
    r"""|\blink_to\b[^\n]*(?:,\n[ \t]*+)?["']|(?<![\w.])a[( ](?:[^\n()]*, )?href: ["'])\Z"""
)
_KEY = (
    r"(?:(?<![a-z])(?:ns|nsmap|xmlns|namespace|namespace_?ur[il])|targetnamespace|\$schema|\$id|@context|<href"
    r"|placeholder|home_?page(?:_ur[il])?|website|bugs|funding|licen[sc]e(?:_?url)?|documentation(?:_ur[il])?|changelog(?:_uri)?"
    r"""|(?:docs?|help|issues?)_?(?:url|uri|link))\\?["']?\s*(?::?=|:|=>)\s*(?:\{\s*["']\w*["']:\s*|\\)?["'`]?\Z"""
)
_SENTENCE = (
    r"""(?:\w\]\(|["'/]\{|(?:^|\s)<|\burl\.set\((?:uri\.create\()?["]"""
    r"""|\b(?:see(?: also)?|visit|refer to|(?:details|information|info|more|docs"""
    r"|documentation|guide|issue|bug|report)(?: (?:at|on|in|here))?(?=[:,] )"
    r"|(?:details|information|more|docs|documentation|issue|bug|this|it) at)[:,]? \(?)\Z"
)
# In a program this can only be a line of some text. In settings it is a key.
_CITATION = r"\n[ \t|#*;]*+(?:source|reference|credits?): \Z"
# Words that prose has and commands lack.
_SMALL_WORDS = frozenset(
    """
    the is are be was to at from of on in for with via and or not it its this that your you we our can
    please see visit read open check example examples usage e.g like
    """.split()  # noqa: SIM905
)
_JOINED_STRINGS = r"""["'][\s+.\\]*\n[\s+.]*[frb]?["']"""
_STRING_START = r"""["`]|(?<![a-z])'"""
# Outside a program's strings, prose shows by how it starts: no command is a capitalised word.
_SENTENCE_START = r"""(?:^|["'])\s*+(?:[\w-]++: )?[A-Z][a-z]++,? [^"'|;&$`]*+\Z"""
# Signs that a line connects or starts a program, in lower case.
_CALLS = (
    *("curl", "wget", "fetch(", "urlopen", "urllib", "urlretrieve", "requests.", "request(", "httpx", "axios", "post("),
    *("http.get", "https.get", "net::http", "socket", "sendbeacon", "-webrequest", "-restmethod", "iwr ", "download("),
    *(
        "subprocess",
        "system(",
        "popen",
        "child_process",
        "<script",
        "dependency_links",
        "index_url",
        "git+",
        " @ ",
        "git clone",
        " install ",
    ),
)
_PRINTS = r"""(?i)[\s@-]*+(?:echo|printf|write-host|write-output)\s(?:[^|<>`;&$]|\$(?!\()|>&2|(?!))*+"""


def find_destinations(path: str, text: str) -> Iterator[tuple[int, Url]]:
    """Each with its line number, in order."""
    is_program = is_source(path)
    # Most files name no host at all, and telling comments from code is the slow part.
    if not any(_on_machines(text, is_program)):
        return
    code = without_comments(path, text)
    if is_mostly_links(path) and not _calls(code.lower()):
        return
    links = _Links(code, is_program)
    number, counted = 1, 0
    for url in sorted(_on_machines(code, is_program), key=lambda url: url.start):
        if not links.holds(url):
            number += code.count("\n", counted, url.start)
            counted = url.start
            yield number, url


def only_prints(line: str) -> bool:
    """Whether a script's line shows a message, and pipes or saves it nowhere."""
    before, _, fallback = line.rpartition("||")
    # `tool --version || echo "Install it"` prints too.
    is_plain = not any(mark in before for mark in ('"', "'", "`", "(", "{", "://", "git")) and not _calls(before)
    return is_plain and not line.endswith("\\") and bool(re.fullmatch(_PRINTS, fallback))


def _on_machines(text: str, is_program: bool) -> Iterator[Url]:
    yield from filter(_names_a_machine, find_urls(text))
    yield from filter(_names_a_machine, find_addresses(text, is_program=is_program))


def _names_a_machine(url: Url) -> bool:
    if url.scheme in ("http", "https") and ("." + url.host).endswith(_IDENTIFIER_DOMAINS):
        return False
    # A name without a dot is a container or a placeholder, unless it is a bucket's.
    return "." in url.host or ":" in url.host or url.scheme in ("s3", "gs")


def _calls(text: str) -> bool:
    return any(word in text for word in _CALLS)


class _Links:
    """Tells the URLs in some code that are for a person to read, or are only names."""

    def __init__(self, code: str, is_program: bool) -> None:
        self._code = code
        self._is_program = is_program
        # A lockfile has thousands of URLs and a handful of keys.
        self._labels: dict[str, bool] = {}
        self._called_words: set[str] | None = None

    def holds(self, url: Url) -> bool:
        lead = self._code[max(url.start - _LEAD_LENGTH, 0) : url.start].lower()
        _, newline, line = lead.rpartition("\n")
        if "echo" in line or "printf" in line or "write-" in line:
            rest = self._code[url.start : url.start + _REST_LENGTH].partition("\n")[0]
            if (newline or url.start <= _LEAD_LENGTH) and len(rest) < _REST_LENGTH and only_prints(line + rest):
                return True
        if url.scheme not in ("http", "https"):
            return False
        if any(word in lead for word in ("<", "ns", "location", "link_to", "href")) and re.search(_MARKUP, lead):
            return True
        label = line[-_LABEL_LENGTH:].replace("\\n", " ").replace("\\t", " ")
        if label not in self._labels:
            self._labels[label] = self._is_link_key(label) or bool(re.search(_SENTENCE, label))
        return (self._labels[label] or self._is_in_prose(url, lead)) and not _calls(line)

    def _is_in_prose(self, url: Url, lead: str) -> bool:
        """Help text and messages. A URL that a program calls is a string of its own, not a word among others."""
        if not self._is_program:
            line = self._code[url.start - len(lead) : url.start].rpartition("\n")[2]
            if not re.search(_SENTENCE_START, line):
                return False
        elif re.search(_CITATION, lead):
            return True
        text = re.split(_STRING_START, re.sub(_JOINED_STRINGS, "", lead))[-1].replace("\\n", " ")
        words = (word.strip(".,:;()") for word in text.split()[-_WORDS_BEFORE:])
        return text.rstrip("(<")[-1:].isspace() and not _SMALL_WORDS.isdisjoint(words) and not _calls(text)

    def _is_link_key(self, label: str) -> bool:
        """A name such as `homepage` counts only while nothing in the file connects to it."""
        if not re.search(_KEY, label):
            return False
        if self._called_words is None:
            lines = (line for line in self._code.lower().replace("\\\n", " ").split("\n") if _calls(line))
            self._called_words = {word for line in lines for word in re.findall(r"\w+", line)}
        return re.findall(r"\w+", label)[-1] not in self._called_words
