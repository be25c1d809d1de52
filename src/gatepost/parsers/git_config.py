"""Git's config syntax, for the tracked files that use it."""

from __future__ import annotations

import re

from gatepost.parsers.documents import DocumentError

_TOKEN = (
    r"""\s++|[#;][^\n]*+|\[(?P<section>[\w.-]++)(?:[ \t]++"(?P<subsection>(?:[^"\\\n]|\\[^\n]|(?!))*+)")?\]"""
    r"""|(?P<key>[A-Za-z][\w-]*+)[ \t]*+"""
    r"""(?:=(?P<value>(?:[^"\\\n#;]|\\[ntb"\\\n]|"(?:[^"\\\n]|\\[ntb"\\\n]|(?!))*+"|(?!))*+))?"""
    r"""(?=[\n#;]|\Z)"""
)
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\b": "\b", '\\"': '"', "\\\\": "\\"}


def parse_git_config(text: str) -> dict[str, tuple[str, int]]:
    """Each `section.subsection.key` with its value and line. Raises `DocumentError`, also for a repeated key."""
    entries: dict[str, tuple[str, int]] = {}
    token = re.compile(_TOKEN)
    section, position, line = "", 0, 1
    while position < len(text):
        match = token.match(text, position)
        if not match:
            is_conflict = text.startswith("<<<<<<<", position)
            raise DocumentError("it has merge conflict markers" if is_conflict else "it is not valid git config", line)
        if match["section"]:
            section = match["section"].lower()
            if match["subsection"] is not None:
                section += "." + re.sub(r"\\(.)", r"\1", match["subsection"])
        elif match["key"]:
            key = f"{section}.{match['key'].lower()}"
            value = re.sub(r'\\.|"', _unescape, (match["value"] or "").strip(" \t\r"), flags=re.DOTALL)
            if entries.setdefault(key, (value, line))[0] != value:
                raise DocumentError("it has a duplicate key", line)
        line += match[0].count("\n")
        position = match.end()
    return entries


def _unescape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], "")
