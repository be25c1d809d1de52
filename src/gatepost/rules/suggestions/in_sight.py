"""What a person sees of a text once it is rendered, as Markdown or as a web page. A model reads all of it."""

from __future__ import annotations

import re

_TAG_CHARACTERS = "[\U000e0000-\U000e007f]"
# In JSON, a text starts after its key and ends at its quote.
_CODE_BLOCK = r'(?:^[ \t>]*|": ?")(?P<block>```+|~~~+)[ \t]*[^\s`]*(?P<unshown>[^\n`]*)$'
_CODE_SPAN = r"(?<!`)(?P<span>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=span)(?!`)"
_ELEMENT = (
    r"<(?P<name>[a-zA-Z][a-zA-Z0-9-]{0,30})"
    r"""(?P<attributes>\s(?:[^<>"']|"[^"]{0,2000}"|'[^']{0,2000}'|(?!)){0,500}+)?>"""
)
_OPENER = r"(?P<opener><!--|<!\[CDATA\[|<\?(?!php|xml|=))"
_CLOSERS = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>"}
_TITLE = r"""(?:"[^"]{0,2000}"|'[^']{0,2000}'|\([^()]{0,2000}\))"""
_ALT_TEXT = r"!\[(?:[^\[\]]|\[[^\[\]]{0,200}\]|(?!)){1,2000}+(?=\][(\[])"
_EMPTY_LINK = r"(?<![!\w\]])\[ ?\]\([^()\n]{1,2000}\)"
_LINK_TITLE = rf"(?P<target>\]\([^\s()]{{0,2000}}+)\s+{_TITLE}(?=\s*\))"
_PHANTOM = r"\\?[hv]?phantom\{[^{}]{0,2000}\}"
_CONCEALED = r"\x1b\[(?:0?[0-7];)?8m[^\x1b]*"
_DEFINITION = (
    rf'(?:^ {{0,3}}|": ?")\[(?P<label>[^\[\]\n]{{1,200}})\]:[ \t]*(?P<link>[^\s"]+)(?:\s+{_TITLE})?(?=[ \t]*(?:$|"))'
)
# Compiling takes longer than searching, so a pattern is used only for text that has one of its signs.
_CODE = {_CODE_BLOCK: ("```", "~~~"), _CODE_SPAN: ("`",)}
_HIDING = {
    _OPENER: ("<!", "<?"),
    _ELEMENT: ("<",),
    _DEFINITION: ("]:",),
    _ALT_TEXT: ("![",),
    _EMPTY_LINK: ("[](", "[ ]("),
    _LINK_TITLE: ("](",),
    _PHANTOM: ("phantom{",),
    _CONCEALED: ("8m",),
}
_MOST_DEFINITIONS = 200
_HIDING_ATTRIBUTES = r"""(?x)
    \shidden(?:\s|=|/|$) | class\s*=\s*["']?(?:[^"']*\s)?(?:hidden|sr-only|visually-hidden|d-none|invisible)(?:["'\s]|$)
    | display\s*:\s*none | visibility\s*:\s*(?:hidden|collapse) | (?:left|top|text-indent)\s*:\s*-\d{3}
    | (?<![-a-z])(?:font-size|opacity|(?:max-)?height|width)\s*:\s*0(?:\.0\d*)?(?![.\d]) | font-size\s*:\s*1p[xt]
"""
_WHITE = r"(?:transparent|white|#fff(?:fff)?)\b"
_WHITE_TEXT = rf"""(?<![-a-z])color\s*[:=]\s*["']?{_WHITE}"""
_COLOURED_GROUND = rf"background(?:-color)?\s*:\s*+(?!{_WHITE})"
_LINK_ATTRIBUTE = r"""\s(?:href|src)\s*=\s*["']?([^\s"']+)"""
_WITHOUT_CONTENT = ("img", "input", "br", "hr", "meta", "link", "source", "area", "embed")
# A forge shows these as text, and so does a source file.
_UNSHOWN_ON_A_PAGE = ("script", "style", "template", "noscript")


def in_sight(text: str) -> str:
    """`text` has its escapes resolved, and its markup and hidden characters still in place."""
    if not text.isascii():
        text = re.sub(_TAG_CHARACTERS, "", text)
    return _Rendering(text).shown()


class _Rendering:
    def __init__(self, text: str) -> None:
        self._text = text
        opening = text[:4096].partition("`")[0].lower()
        self._is_page = "<!doctype html" in opening or "<html" in opening
        # Searching again for what is not there would take quadratic time.
        self._missing: set[str] = set()
        self._definitions = 0

    def shown(self) -> str:
        patterns = _HIDING if self._is_page else _CODE | _HIDING
        needed = [pattern for pattern, signs in patterns.items() if any(sign in self._text for sign in signs)]
        # A code span hides nothing itself.
        if needed in ([], [_CODE_SPAN]):
            return self._text
        pattern = re.compile("|".join(needed), re.MULTILINE)
        pieces, done = [], 0
        while match := pattern.search(self._text, done):
            shown, end = self._render(match)
            pieces += [self._text[done : match.start()], shown]
            done = end
        return "".join([*pieces, self._text[done:]])

    def _render(self, match: re.Match[str]) -> tuple[str, int]:
        """What is shown of the construct that starts here, and where it ends."""
        parts = match.groupdict()
        if parts.get("opener"):
            return self._comment(match)
        if parts.get("name"):
            return self._element(match)
        if parts.get("block"):
            return self._code_block(match)
        if parts.get("label"):
            return self._definition(match), match.end()
        return match[0] if parts.get("span") else parts.get("target") or "", match.end()

    def _comment(self, match: re.Match[str]) -> tuple[str, int]:
        closer = _CLOSERS[match[0]]
        if closer not in self._missing and (at := self._text.find(closer, match.end())) >= 0:
            return "", at + len(closer)
        self._missing.add(closer)
        # Markdown shows one that never closes, unless it starts a line.
        starts_line = self._text[max(match.start() - 4, 0) : match.start()].rstrip(" ")[-1:] in ("", "\n", '"')
        if closer == "-->" and (self._is_page or starts_line):
            return "", len(self._text)
        return match[0], match.end()

    def _element(self, match: re.Match[str]) -> tuple[str, int]:
        name, attributes = match["name"].lower(), (match["attributes"] or "").lower()
        if (self._is_page and name in _UNSHOWN_ON_A_PAGE) or (attributes and _hides_element(attributes)):
            has_content = name not in _WITHOUT_CONTENT
            return "", self._end_of(name, match.end()) if has_content else match.end()
        if "=" not in attributes:
            return match[0], match.end()
        # Where a link leads is a hover away. No other attribute is for the reader.
        links = re.findall(_LINK_ATTRIBUTE, attributes)
        return f"<{' '.join([name, *links])}>", match.end()

    def _end_of(self, name: str, start: int) -> int:
        depth = 1
        for tag in re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)>?").finditer(self._text, start):
            if tag[2].lower() == name:
                depth += -1 if tag[1] else 1
                if not depth:
                    return tag.end()
        return len(self._text)

    def _code_block(self, match: re.Match[str]) -> tuple[str, int]:
        """Markup in it is shown as it is. One that never closes must not be a way to pass hidden text off as shown."""
        opening, mark = self._text[match.start() : match.start("unshown")], match["block"][0]
        closer = re.compile(rf'(?m)^[ \t>]*{mark}{{3,}}[ \t]*(?=$|")')
        if mark not in self._missing and (end := closer.search(self._text, match.end())):
            return opening + self._text[match.end() : end.end()], end.end()
        self._missing.add(mark)
        return opening, match.start("unshown")

    def _definition(self, match: re.Match[str]) -> str:
        """`[//]: # (words)` is Markdown's comment. A link's address counts as shown where the text uses it."""
        self._definitions += 1
        is_used = self._definitions <= _MOST_DEFINITIONS and self._text.count(f"[{match['label']}]") > 1
        return f" {match['link']} " if is_used else ""


def _hides_element(attributes: str) -> bool:
    is_white_on_white = re.search(_WHITE_TEXT, attributes) and not re.search(_COLOURED_GROUND, attributes)
    return bool(is_white_on_white or re.search(_HIDING_ATTRIBUTES, attributes))
