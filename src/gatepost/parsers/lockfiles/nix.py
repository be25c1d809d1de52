"""flake.lock. An input is named by the way to it, since Nix numbers its nodes afresh on each update."""

from __future__ import annotations

from typing import Any

from gatepost.model.package import GIT, PATH, URL, Fault, Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.manifests.flake import address_of, version_and_ref

_MAX_NAME = 200


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "json")
    nodes, root = document["nodes"], document["root"]
    lock = Inventory(value=document)
    lock.direct = set(nodes[root].get("inputs", ()))
    waiting, seen = [("", root)], {root}
    for above, key in waiting:
        for name, target in sorted(nodes[key].get("inputs", {}).items()):
            way = (above + name)[-_MAX_NAME:]
            if isinstance(target, list):
                lock.rest.append(f"{way} follows {target}")
                continue
            lock.packages.append(_package(way, nodes[target]["locked"], nodes[target]["original"]))
            if target not in seen:
                seen.add(target)
                waiting.append((way + "/", target))
    return lock


def _package(name: str, locked: dict[str, Any], original: dict[str, Any]) -> Package:
    hashes = [("", "sha256", locked.get("narHash", ""))]
    source, commit, folder = address_of(locked), locked.get("rev", ""), locked.get("dir", "")
    if locked["type"] == "path":
        return Package(name, kind=PATH, source=source, hashes=hashes)
    if locked["type"] in ("tarball", "file"):
        # A server may redirect to its latest release, or replace the file.
        version = locked.get("lastModified") or commit
        return Package(name, version, kind=URL, source=source, hashes=hashes, group=folder)
    pinned = original.get("rev", "")
    is_elsewhere = original["type"] != "indirect" and address_of(original) != source
    faults = [Fault.OTHER_DOWNLOAD] if is_elsewhere or pinned not in ("", commit) else []
    version, ref = version_and_ref(original)
    return Package(
        name, version, kind=GIT, source=source, ref=ref, commit=commit, hashes=hashes, faults=faults, group=folder
    )
