"""Which registries a settings file sends which names to: npm's scopes, and NuGet's package source mapping."""

from __future__ import annotations

import re

from gatepost.parsers.registries import read_registries

ANY_NAME = "*"
# By a whole name or one that ends in `*`, in lower case: addresses, or the names of sources that are set elsewhere.
Routes = dict[str, set[str]]

# In .npmrc and .yarnrc, .yarnrc.yml, bunfig.toml and pnpm-workspace.yaml.
_SCOPE = r"@(.+):registry|npmscopes\.@?(.+)\.npmregistryserver|install\.scopes\.@?(.+?)(?:\.url)?|registries\.@(.+)"


def read_routes(syntax: str, path: str, data: bytes) -> Routes:
    """`data` is UTF-8. Raises `DocumentError`."""
    if syntax == "xml":
        return _nuget_routes(data.decode("utf-8", "replace"))
    routes: Routes = {}
    for name, value in read_registries(syntax, path, data):
        if scope := re.fullmatch(_SCOPE, name.lower()):
            routes.setdefault(f"@{scope[scope.lastindex or 0]}/*", set()).add(value)
    return routes


def route_of(name: str, routes: Routes) -> str:
    """The longest pattern counts. Empty where none fits."""
    name = name.lower()
    fitting = (each for each in routes if each == name or (each.endswith("*") and name.startswith(each[:-1])))
    return max(fitting, key=lambda pattern: (pattern == name, len(pattern)), default="")


def _nuget_routes(text: str) -> Routes:
    from gatepost.parsers.xml_tree import parse_xml

    entries = [(section.tag.lower(), entry) for section in parse_xml(text) for entry in section if entry.get("key")]
    sources = {
        entry.attrib["key"].lower(): entry.get("value", "").rstrip("/")
        for section, entry in entries
        if section == "packagesources"
    }
    routes: Routes = {}
    for entry in (entry for section, entry in entries if section == "packagesourcemapping"):
        key = entry.attrib["key"].lower()
        for package in entry:
            routes.setdefault(package.get("pattern", "").strip().lower(), set()).add(sources.get(key, key))
    # With no mapping, every source is asked for every name.
    return routes or {ANY_NAME: set(sources.values())}
