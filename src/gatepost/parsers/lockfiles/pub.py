"""Dart's pubspec.lock."""

from __future__ import annotations

import re

from gatepost.model.package import GIT, PATH, Fault, Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.values import at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SEPARATOR = b"\n"
_PLAIN_ENTRY = re.compile(rb'  (\w++):(?:\n    ++[\w-]++:(?: (?:[\w.-]++|"[^"\\\n]*+"))?|(?!))++\n?')


def entry_names(entry: bytes) -> list[bytes] | None:
    if entry.startswith((b'  dart: "', b'  flutter: "')) and entry.count(b'"') == 2 and entry.rstrip().endswith(b'"'):
        return []
    plain = _PLAIN_ENTRY.fullmatch(entry)
    return [plain[1]] if plain else None


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "yaml") or {}
    lock = Inventory(value=document)
    for name, entry in (document.get("packages") or {}).items():
        lock.packages.append(_package(name, entry))
        if entry.get("dependency", "").startswith("direct"):
            lock.direct.add(name)
    return lock


def _package(name: str, entry: dict[str, Any]) -> Package:
    description, version = entry["description"], entry["version"]
    if entry["source"] == "git":
        ref, commit = str(description.get("ref", "")), str(description.get("resolved-ref", ""))
        folder = str(description.get("path", ""))
        return Package(name, version, kind=GIT, source=description["url"], ref=ref, commit=commit, group=folder)
    if entry["source"] != "hosted":
        return Package(name, version, kind=PATH, source=at(description, "path") or f"sdk:{description}")
    faults = [] if (at(description, "name") or description) == name else [Fault.OTHER_PACKAGE]
    hashes = [("", "sha256", str(at(description, "sha256") or ""))]
    return Package(name, version, source=at(description, "url") or "", hashes=hashes, faults=faults)
