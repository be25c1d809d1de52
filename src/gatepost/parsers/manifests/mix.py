"""Elixir's mix.exs."""

from __future__ import annotations

import re

from gatepost.model.package import Inventory, Package
from gatepost.parsers.build_scripts import LITERAL, VERSION, Declaration, read_script
from gatepost.parsers.sources import source_settings, table_source

_OPTION = rf'(\w++):\s++("{LITERAL}"|:\w++|true|false|\[(?:\s*+:\w++,?|(?!))*+\s*+\])'
_REQUIREMENT = r"[~<>= ]*+\d[\w.+<>=~ -]*+"
_DECLARATION = rf'\{{:(?P<name>\w++)(?:,\s*+"(?P<version>{_REQUIREMENT})")?(?P<options>(?:,\s*+{_OPTION}|(?!))*+)\}},?'
_OWN_VERSION = rf'(?m)^([ \t]*+(?:@version|version:) )"{VERSION}"'
_LANGUAGE_VERSION = rf'(?m)^([ \t]*+elixir: )"{_REQUIREMENT}"'
_SOURCES = ("git", "github", "path", "in_umbrella")
_HARMLESS = ("only", "runtime", "optional", "targets", "hex")


def read(path: str, data: bytes) -> Inventory:
    text = re.sub(_OWN_VERSION, r"\1", data.decode("utf-8", "replace"), count=1)
    text = re.sub(_LANGUAGE_VERSION, r"\1", text)
    manifest = read_script(text, _DECLARATION, _declared)
    for package in manifest.packages:
        manifest.add_alias(package.group.partition(" ")[0], package.name, declared=True)
    return manifest


def _declared(match: re.Match[str]) -> Declaration:
    options = {key: value.strip('":') for key, value in re.findall(_OPTION, match["options"])}
    if not match["version"] and not any(key in options for key in _SOURCES):
        # Some other tuple.
        return None, match[0]
    if "github" in options:
        options["git"] = "https://github.com/" + options.pop("github")
    if options.pop("in_umbrella", "") == "true":
        options["path"] = "../" + match["name"]
    terms = source_settings({key: value for key, value in options.items() if key not in _HARMLESS})
    name, group = options.get("hex") or match["name"], f"{match['name']} {terms}"
    version = (match["version"] or "").replace(" or ", " || ").replace(" and ", " ")
    registry = options.get("organization") or options.get("repo", "").removeprefix("hexpm:")
    return Package(name, version, registry=registry, group=group, terms=terms, **table_source(options)), ""
