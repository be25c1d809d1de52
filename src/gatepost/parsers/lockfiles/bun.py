"""bun.lock."""

from __future__ import annotations

from gatepost.model.package import Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.javascript_packages import (
    COMMAND,
    INSTALL_SCRIPT,
    asked_for,
    read_integrity,
    split_spec,
    tarball_source,
    unalias,
)
from gatepost.parsers.sources import locate

SEPARATOR = b"\n\n"


def entry_name(entry: bytes) -> bytes | None:
    name, at, _ = entry.partition(b'": ["')[2][1:].partition(b"@")
    return entry.partition(b'": ["')[2][:1] + name if at and b"\n" not in entry else None


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "json")
    lock = Inventory(value=document)
    lock.required = set()
    askers = [(lock.direct, project) for project in document.get("workspaces", {}).values()]
    for key, (resolution, *rest) in document.get("packages", {}).items():
        name, version = split_spec(resolution)
        about = next((item for item in rest if isinstance(item, dict)), {})
        askers.append((lock.required, about))
        source = locate(version, locked=True)
        if source is None:
            address = rest[0] if rest and isinstance(rest[0], str) else ""
            source = tarball_source(name, version, address) if ".tgz" in address else {"source": address}
            parts = key.split("/")
            is_scoped = len(parts) > 1 and parts[-2].startswith("@")
            lock.add_alias("/".join(parts[-2:]) if is_scoped else parts[-1], name, declared=False)
        else:
            version = ""
        hashes = read_integrity(rest[-1]) if len(rest) > 1 and str(rest[-1]).startswith("sha") else []
        powers = [COMMAND] * ("bin" in about) + [INSTALL_SCRIPT] * (name in document.get("trustedDependencies", ()))
        lock.packages.append(Package(name, version, hashes=hashes, powers=powers, **source))
    for names, entry in askers:
        wanted = {(name, unalias(name, spec)[0]) for name, spec in asked_for(entry)}
        lock.declared_aliases |= wanted
        names.update(real for _, real in wanted)
    return lock
