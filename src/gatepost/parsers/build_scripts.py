"""Manifests that are programs: the declarations that can be read for certain, and all the rest."""

from __future__ import annotations

import re
from collections.abc import Callable

from gatepost.model.package import Inventory, Package

# A version that can hold no code.
VERSION = r"\d[\w.+-]{0,80}+"
# A string's content with no escape or interpolation, which cannot end a comment around it either.
LITERAL = r"""(?:[^"'\\\n$#*]|\*(?!/)|(?!)){0,400}+"""

# What a match declares, and the text that stands for it in the rest.
Declaration = tuple[Package | None, str]


def read_script(text: str, pattern: str, read: Callable[[re.Match[str]], Declaration]) -> Inventory:
    """Comments stay in the rest, so that no mistake about where one ends can hide code."""
    manifest = Inventory()
    text = text.replace("\r", "\n")
    pieces, done, place = [], 0, 0
    for match in re.finditer(pattern, text, re.MULTILINE):
        package, stand_in = read(match)
        pieces.append(text[done : match.start()] + stand_in)
        place += len("".join(pieces[-1].split()))
        done = match.end()
        if package:
            manifest.packages.append(package)
            manifest.places.add((package.name, package.version, place))
    lines = map(str.strip, "".join([*pieces, text[done:]]).split("\n"))
    manifest.rest = list(filter(None, lines))
    return manifest


def without_group(match: re.Match[str], group: str) -> str:
    start, end = match.span(group)
    return match[0] if start < 0 else match.string[match.start() : start] + match.string[end : match.end()]
