"""deno.lock, versions 1 to 5."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gatepost.model.package import INSTALL_SCRIPT, URL, Fault, Hash, Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.javascript_packages import read_integrity, split_spec, tarball_source
from gatepost.parsers.manifests.deno import name_of, split_specifier, split_url
from gatepost.parsers.values import strings

_BRANCHES = ("/refs/heads/", "/main/", "/master/", "/HEAD/", "@main/", "@master/", "@latest")
_WHOLE_VERSION = re.compile(r"v?\d+\.\d+\.\d")
_SOURCE_FILE = re.compile(r"[^?]*\.(?:[cm]?[jt]sx?|json|wasm|css)")
# A folder for the target that a CDN compiles to, or for its own builds.
_BUILD_FOLDER = re.compile(r"/(?:es20\d\d|esnext|denonext|deno|node)/[^?]*\.mjs$|/dist=|/(?:un)?optimized/|/\+esm")


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "json")
    lock = Inventory(value=document)
    tables = _tables(document)
    for registry in ("jsr", "npm"):
        lock.packages += [_package(registry, key, entry) for key, entry in tables.get(registry, {}).items()]
    lock.packages += _modules(document.get("remote", {}) if "version" in document else document)
    for specifier, target in tables.get("specifiers", {}).items():
        asked, found = split_specifier(specifier), split_specifier(target)
        if asked and found:
            lock.add_alias(asked[0], found[0], declared=False)
    lock.links = set(tables.get("specifiers", {}).items())
    entries = {**tables.get("jsr", {}), **tables.get("npm", {})}
    lock.links.update((key, text) for key, entry in entries.items() for text in strings(entry))
    asked_for = strings(document.get("workspace") or list(tables.get("specifiers", ())))
    lock.direct = {parts[0] for parts in map(split_specifier, asked_for) if parts}
    for address, target in document.get("redirects", {}).items():
        lock.sources.add(target)
        lock.rest.append(f"{address} {target}")
    return lock


def _tables(document: dict[str, Any]) -> dict[str, Any]:
    if document.get("version") == "2":
        npm = document.get("npm", {})
        specifiers = {f"npm:{key}": f"npm:{target}" for key, target in npm.get("specifiers", {}).items()}
        return {"npm": npm.get("packages", {}), "specifiers": specifiers}
    tables: dict[str, Any] = document.get("packages", document)
    return tables


def _package(registry: str, key: str, entry: dict[str, Any]) -> Package:
    name, version = split_spec(key)
    # What follows an underscore are the peers.
    version = version.partition("_")[0]
    if registry == "jsr":
        return Package(f"jsr:{name}", version, hashes=[("", "sha256", entry.get("integrity", ""))])
    source = tarball_source(name, version, entry["tarball"]) if "tarball" in entry else {}
    if name.startswith("@jsr/") and source.get("kind") == URL:
        # JSR lays out the tarballs that it makes for npm in a way of its own.
        is_own = entry["tarball"].endswith(f"/{name}/{version}.tgz")
        source = {"downloads": [entry["tarball"]], "faults": [] if is_own else [Fault.OTHER_PACKAGE]}
    powers = [INSTALL_SCRIPT] if entry.get("scripts") else []
    return Package(f"npm:{name}", version, hashes=read_integrity(entry.get("integrity")), powers=powers, **source)


def _modules(remote: dict[str, str]) -> Iterator[Package]:
    """The files of one release of a module are one package."""
    releases: dict[tuple[str, str], list[Hash]] = {}
    for address, checksum in remote.items():
        module, version, file = split_url(address)
        releases.setdefault((module, version), []).append((file, "sha256", checksum))
    for (module, version), hashes in releases.items():
        if version:
            rebuilt = {file for file, _, _ in hashes if _is_made_on_request(version, file)}
            yield Package(name_of(module), version, source=module, hashes=hashes, rebuilt_files=rebuilt)
        elif any(branch in module for branch in _BRANCHES):
            # A branch moves, so its new content is weighed and is no tampering.
            checksum = hashes[0][2]
            yield Package(name_of(module), kind=URL, source=module, group=checksum)
        else:
            yield Package(name_of(module), kind=URL, source=module, hashes=hashes)


def _is_made_on_request(version: str, file: str) -> bool:
    """A range, an entry point or a compiled bundle, unlike a file as its author published it."""
    return not _WHOLE_VERSION.match(version) or not _SOURCE_FILE.fullmatch(file) or bool(_BUILD_FOLDER.search(file))
