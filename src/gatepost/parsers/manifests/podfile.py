"""CocoaPods' Podfile."""

from __future__ import annotations

import re

from gatepost.model.package import Inventory, Package
from gatepost.parsers.build_scripts import LITERAL, Declaration, read_script
from gatepost.parsers.manifests.gemfile import literal_arguments
from gatepost.parsers.sources import source_settings, table_source

_STRING = rf"""(?:"{LITERAL}"|'{LITERAL}')"""
_ARGUMENT = rf"(?::\w++ *+=> *+|\w++: *+)?{_STRING}"
_DECLARATION = rf"^[ \t]*+pod[ \t]++(?P<literals>{_STRING}(?:,\s*+{_ARGUMENT}|(?!))*+)(?P<end>[ \t]*+(?=#|$))?"
_PLATFORM = r"""(?m)^([ \t]*+platform :\w++, *+["'])[\d.]++"""


def read(path: str, data: bytes) -> Inventory:
    text = re.sub(_PLATFORM, r"\1", data.decode("utf-8", "replace"))
    return read_script(text, _DECLARATION, _declared)


def _declared(match: re.Match[str]) -> Declaration:
    (name, *versions), options = literal_arguments(match["literals"])
    renamed = {"commit": "rev", "podspec": "url"}
    options = {renamed.get(key, key): value for key, value in options.items()}
    source = table_source(options) or {"source": options.pop("source", "")}
    terms = source_settings(options)
    package = Package(name.partition("/")[0], ", ".join(versions), group=f"{name} {terms}", terms=terms, **source)
    return package, "" if match["end"] is not None else f"pod {name}"
