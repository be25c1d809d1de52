"""Where a file's code can connect to: its URLs, less those that are only there to be read."""

from __future__ import annotations

import re

from gatepost.parsers.addresses import find_addresses
from gatepost.parsers.comments import without_comments
from gatepost.parsers.urls import find_urls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.parsers.urls import Url

_LEAD_LENGTH = 160
# Standards bodies, whose URLs name vocabularies and licences. Nobody else can receive or publish there.
_IDENTIFIER_DOMAINS = (
    *(".w3.org", ".json-schema.org", ".schema.org", ".purl.org", ".xmlsoap.org", ".openxmlformats.org", ".xml.org"),
    *(".oasis-open.org", ".schemas.microsoft.com", ".schemas.android.com", ".ns.adobe.com", ".spdx.org", ".ietf.org"),
    *(".rfc-editor.org", ".opensource.org", ".creativecommons.org", ".json.schemastore.org", ".whatwg.org"),
)
# What stands right before a URL that is a name or a link.
_LABEL = (
    r"(?:xmlns(?::[\w.-]+)?|(?<![a-z])(?:ns|namespace|namespace_?ur[il])|targetnamespace|\$schema|\$id|@context"
    r"|home_?page(?:_ur[il])?|website|bugs|funding|licen[sc]e(?:_?url)?|documentation(?:_ur[il])?|changelog(?:_uri)?"
    r"""|(?:docs?|help|issues?)_?(?:url|uri|link)|<a\b[^<>]*\bhref)\\?["']?\s*[:=]\s*[{\\]?["'`]?"""
    r"""|schemalocation\s*=\s*["'][^"'<>]*|<!doctype\b[^<>]*|(?:element|attribute)ns\(\s*["']|\w\]\(|["']\{"""
    r"|\b(?:see(?: also)?|visit|refer to|(?:details|information|info|more|docs|documentation|guide|issue|bug|report)"
    r"(?: (?:at|on|in|here))?(?=[:,] )|(?:details|information|more|docs|documentation|issue|bug|this|it) at)[:,]? [<(]?"
)
_PRINTS = r"""[\s@-]*(?:echo|printf|write-host|write-output)\s(?:[^|<>`;&$]|\$(?!\()|>&2)*+"""


def find_destinations(path: str, text: str) -> Iterator[tuple[int, Url]]:
    """Each with its line number, in order."""
    code = without_comments(path, text)
    number, counted = 1, 0
    for url in sorted((*find_urls(code), *find_addresses(code)), key=lambda url: url.start):
        if _names_a_machine(url) and not _is_for_reading(url, code):
            number += code.count("\n", counted, url.start)
            counted = url.start
            yield number, url


def _names_a_machine(url: Url) -> bool:
    # A name without a dot is a container or a placeholder, unless it is a bucket's.
    return "." in url.host or ":" in url.host or url.scheme in ("s3", "gs")


def _is_for_reading(url: Url, code: str) -> bool:
    if ("." + url.host).endswith(_IDENTIFIER_DOMAINS):
        return True
    lead = code[max(url.start - _LEAD_LENGTH, 0) : url.start].lower()
    _, newline, line = lead.rpartition("\n")
    if url.scheme in ("http", "https") and re.search(f"(?:{_LABEL})$", lead if "<" in lead else line):
        return True
    if not (newline or url.start <= _LEAD_LENGTH) or not re.match(_PRINTS, line):
        return False
    rest = code[url.start : url.start + 400].partition("\n")[0]
    return len(rest) < 400 and not rest.endswith("\\") and bool(re.fullmatch(_PRINTS, line + rest))
