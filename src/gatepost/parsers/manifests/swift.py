"""Package.swift."""

from __future__ import annotations

import re

from gatepost.model.package import GIT, PATH, Inventory, Package
from gatepost.parsers.build_scripts import LITERAL, Declaration, read_script
from gatepost.parsers.sources import plain_address

_STRING = rf'"{LITERAL}"'
_DECLARATION = (
    rf"\.package\(\s*+(?:name:\s*+{_STRING},\s*+)?(?P<key>url|path|id):\s*+(?P<place>{_STRING})"
    rf"(?:,\s*+(?:(?P<form>from|exact|branch|revision):\s*+(?P<value>{_STRING})"
    rf"|\.(?P<call>upToNextMajor|upToNextMinor|exact|branch|revision)\((?:from:\s*+)?(?P<argument>{_STRING})\)"
    rf"|(?P<least>{_STRING})\s*+(?P<range>\.\.[.<])\s*+(?P<most>{_STRING})))?,?\s*+\),?"
)
_WORD = r'"[\w .+/-]{1,200}+"'
_NEEDED = rf"{_WORD}|\.(?:product|target|byName)\(\s*+name: *+{_WORD}(?:,\s*+package: *+{_WORD})?\s*+\)"
_ARGUMENT = rf"(?:name|path): *+{_WORD}|(?:dependencies|targets|exclude): *+\[(?:\s*+(?:{_NEEDED}),?|(?!))*+\s*+\]"
# A platform, or a target or library that only names sources and what they import. Plugins and flags stay.
_OWN_PART = (
    rf"\.(?:target|testTarget|executableTarget|library|executable)\((?:\s*+(?:{_ARGUMENT}),?|(?!))++\s*+\),?"
    r"|\.(?:iOS|macOS|tvOS|watchOS|visionOS|macCatalyst)\(\.v[\d_]++\),?"
)
_OPERATORS = {"from": "^", "upToNextMajor": "^", "upToNextMinor": "~", "exact": ""}


def read(path: str, data: bytes) -> Inventory:
    text = re.sub(_OWN_PART, "", data.decode("utf-8", "replace"))
    return read_script(text, _DECLARATION, _declared)


def identity_of(address: str) -> str:
    """SwiftPM knows a package by the last part of its address."""
    return plain_address(address).rpartition("/")[2]


def _declared(match: re.Match[str]) -> Declaration:
    place = match["place"].strip('"')
    name = identity_of(place)
    if match["key"] == "path":
        return Package(name, kind=PATH, source=place), ""
    source = plain_address(place) if match["key"] == "url" else ""
    form, value = match["form"] or match["call"], (match["value"] or match["argument"] or "").strip('"')
    if form == "branch":
        return Package(name, kind=GIT, source=source, ref=f"branch:{value}"), ""
    if form == "revision":
        return Package(name, kind=GIT, source=source, ref=value, commit=value), ""
    if match["range"]:
        below = "<" if match["range"].endswith("<") else "<="
        return Package(name, f">={match['least']} {below}{match['most']}".replace('"', ""), source=source), ""
    return Package(name, _OPERATORS.get(form, "") + value, source=source), ""
