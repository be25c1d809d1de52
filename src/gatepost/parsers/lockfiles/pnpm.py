"""pnpm-lock.yaml, versions 5 to 9."""

from __future__ import annotations

import re

from gatepost.model.package import GIT, PATH, URL, Fault, Inventory, Package
from gatepost.parsers.documents import Stream, canonical, parse_document
from gatepost.parsers.javascript_packages import (
    INSTALLED_TABLES,
    read_integrity,
    read_powers,
    split_spec,
    tarball_source,
    unalias,
)
from gatepost.parsers.sources import Source, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

SEPARATOR = b"\n\n"
# The everyday entry of version 9.
_PLAIN_ENTRY = re.compile(rb"  '?((?:@[\w.-]++/)?[\w.-]++)@\d.*+(?:\n    (?!name:).*+|(?!))*+")


def entry_names(entry: bytes) -> list[bytes] | None:
    if plain := _PLAIN_ENTRY.fullmatch(entry):
        return [plain[1]]
    if entry[:2] != b"  " or entry.count(b"\n") != entry.count(b"\n    ") or b"\n    name:" in entry:
        return None
    if entry[2:3] in b" \t\r\n#":
        # It goes on with the entry above.
        return None
    key = entry.partition(b":")[0].strip(b" '")
    if b"specifier" in entry and b"resolution" not in entry:
        # A workspace project, which is no package.
        return []
    name, version = _split_key(key.decode("utf-8", "replace"))
    return [name.encode()] if version[:1].isdecimal() else None


def read(path: str, data: bytes) -> Inventory:
    value = parse_document(path, data, "yaml")
    lock = Inventory(value=value)
    lock.required = set()
    for document in value if isinstance(value, Stream) else [value]:
        packages = document.get("packages") or {}
        lock.packages += [_package(key, entry) for key, entry in packages.items()]
        lock.tools += [
            _runtime(key, entry) for key, entry in packages.items() if "variants" in entry.get("resolution", ())
        ]
        for project in [document, *(document.get("importers") or {}).values()]:
            lock.direct |= _follow_edges(lock, [project], is_project=True)
        entries = [*packages.values(), *(document.get("snapshots") or {}).values()]
        lock.required |= _follow_edges(lock, entries, is_project=False)
    return lock


def _split_key(key: str) -> tuple[str, str]:
    """`/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6 and `name@1.0.0` in 9."""
    key = key.removeprefix("/").partition("(")[0]
    parts = key.split("/")
    length = 2 if key.startswith("@") else 1
    if len(parts) == length + 1 and "@" not in parts[length - 1][1:] and parts[-1][:1].isdecimal():
        return "/".join(parts[:-1]), parts[-1].partition("_")[0]
    return split_spec(key)


def _package(key: str, entry: dict[str, Any]) -> Package:
    keyed = _split_key(key)
    name, version = entry.get("name", keyed[0]), str(entry.get("version", keyed[1]))
    resolution = entry.get("resolution", {})
    if "repo" in resolution:
        source = {"kind": GIT, "source": resolution["repo"], "commit": str(resolution.get("commit", ""))}
    elif "directory" in resolution:
        source = {"kind": PATH, "source": resolution["directory"]}
    elif tarball := resolution.get("tarball") or resolution.get("url"):
        has_host = ":" in tarball or tarball.startswith("//")
        source = (tarball_source if has_host else _relative)(name, version, tarball)
    else:
        source = {"source": resolution.get("registry", "")}
    if keyed[1][:1].isdecimal() and keyed != (name, version) and "kind" not in source:
        source["faults"] = [Fault.OTHER_PACKAGE]
    return Package(
        name,
        version,
        hashes=read_integrity(resolution.get("integrity")),
        powers=read_powers(has_install_script=entry.get("requiresBuild"), has_command=entry.get("hasBin")),
        **source,
    )


def _runtime(key: str, entry: dict[str, Any]) -> Package:
    """`type: variations`: a download for each platform."""
    name, version = _split_key(key)
    downloads, hashes = [], []
    for variant in entry["resolution"]["variants"]:
        resolution = variant["resolution"]
        downloads.append(str(resolution.get("url") or resolution.get("tarball", "")))
        for platform in map(canonical, variant["targets"]):
            hashes += read_integrity(resolution.get("integrity"), platform) or [(platform, "", "")]
    return Package(name, version.removeprefix("runtime:"), kind=URL, downloads=downloads, hashes=hashes)


def _relative(name: str, version: str, tarball: str) -> Source:
    """Old releases wrote some registries' tarballs without the host."""
    found = tarball_source(name, version, "https://registry.invalid/" + tarball)
    return {"group": tarball, "faults": [Fault.OTHER_PACKAGE] if "kind" in found else []}


def _follow_edges(lock: Inventory, entries: Iterable[Any], *, is_project: bool) -> set[str]:
    """The packages that the entries ask for. pnpm records an alias here, and not with the package."""
    needs = set()
    for installed, version, spec in dict.fromkeys(_edges(entries)):
        target = version.partition("(")[0]
        real = _real_name(installed, target)
        if real != installed:
            is_declared = not is_project or unalias(installed, spec)[0] == real or bool(locate(spec))
            lock.add_alias(installed, real, declared=is_declared)
        if target.startswith("link:") and spec and not locate(spec):
            lock.packages.append(Package(installed, kind=PATH, source=target))
        needs.add(real)
    return needs


def _edges(entries: Iterable[Any]) -> Iterator[tuple[str, str, str]]:
    """Each one's name, version and specifier."""
    for entry in filter(None, entries):
        specifiers = entry.get("specifiers", {})
        for table in filter(None, map(entry.get, INSTALLED_TABLES)):
            for installed, edge in table.items():
                spec = specifiers.get(installed, "")
                if isinstance(edge, dict):
                    edge, spec = edge["version"], edge.get("specifier", spec)
                yield installed, str(edge), str(spec)


def _real_name(installed: str, target: str) -> str:
    if "@" not in target and "/" not in target:
        return installed
    real, version = _split_key(target)
    is_package = version[:1].isdecimal() or "://" in version or version.startswith("file:")
    if not is_package or ":" in real or (target[:1].isdecimal() and "." in real.partition("@")[0]):
        return installed
    return real
