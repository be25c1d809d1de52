"""Podfile.lock. A subspec counts as its pod."""

from __future__ import annotations

import re

from gatepost.model.package import GIT, PATH, Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.sources import Source, table_source
from gatepost.parsers.values import without

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SEPARATOR = b"\n"
_TITLE = rb"\w[\w./ (),<=>~-]*+"
# A pod's line in a list, with what it needs, or its checksum.
_PLAIN_ENTRY = re.compile(
    rb"  (?:- (?=(\w[\w.-]*+)(?:[ /:\n]|$))%b(?::(?:\n    - %b|(?!))++)?|(\w[\w.-]*+): [0-9a-f]++)\n?"
    % (_TITLE, _TITLE)
)


def entry_names(entry: bytes) -> list[bytes] | None:
    if plain := _PLAIN_ENTRY.fullmatch(entry):
        return [plain[1] or plain[2]]
    return [] if re.fullmatch(rb"(?:PODFILE CHECKSUM|COCOAPODS): [\w.]++\n*+", entry) else None


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "yaml")
    lock = Inventory(value=without(document, "PODFILE CHECKSUM", "COCOAPODS"))
    lock.direct = set(map(_pod, document.get("DEPENDENCIES") or ()))
    lock.required = set()
    releases = set()
    for entry in document.get("PODS") or ():
        ((title, needs),) = entry.items() if isinstance(entry, dict) else [(entry, ())]
        lock.required.update({_pod(need) for need in needs} - {_pod(title)})
        releases.add((_pod(title), title.partition(" (")[2].removesuffix(")")))
    repositories = {name: place for place, names in (document.get("SPEC REPOS") or {}).items() for name in names}
    external, checkouts, checksums = (
        document.get(key) or {} for key in ("EXTERNAL SOURCES", "CHECKOUT OPTIONS", "SPEC CHECKSUMS")
    )
    for name, version in sorted(releases):
        if name in external:
            source = _external(external[name], checkouts.get(name, {}))
        else:
            place = repositories.get(name, "trunk")
            source = {"source": "" if place == "trunk" else place}
        # The checksum is the podspec's. One that is worked out on the user's machine differs from one to the next.
        is_published = source.get("kind") not in (GIT, PATH)
        hashes = [("", "sha1", str(checksums.get(name, "")))] if is_published else []
        lock.packages.append(Package(name, version, hashes=hashes, **source))
    return lock


def _pod(title: str) -> str:
    return title.partition(" ")[0].partition("/")[0]


def _external(asked: dict[str, Any], checkout: dict[str, Any]) -> Source:
    renamed = {":commit": "rev", ":podspec": "url", ":http": "url"}
    options = {renamed.get(key, key.lstrip(":")): str(value) for key, value in asked.items()}
    if "git" in options:
        options |= {"git": checkout.get(":git", options["git"]), "revision": str(checkout.get(":commit", ""))}
        if ":tag" in checkout:
            options["tag"] = str(checkout[":tag"])
        if not options.keys() & {"rev", "tag", "branch"}:
            options["branch"] = "HEAD"
    return table_source(options)
