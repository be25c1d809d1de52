"""Pipfile.lock."""

from __future__ import annotations

from gatepost.model.package import Fault, Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.python_packages import normal_name, read_hash
from gatepost.parsers.sources import table_source


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "json")
    lock = Inventory(value=document)
    indexes = {}
    for index in document.get("_meta", {}).get("sources", ()):
        indexes[index.get("name")] = index["url"]
        lock.sources.add(index["url"])
        if not index.get("verify_ssl", True):
            lock.faults.add((Fault.UNCHECKED_INDEX, str(index.get("name"))))
    for section, entries in document.items():
        for name, entry in entries.items() if section != "_meta" else ():
            source = table_source(entry) or {"source": indexes.get(entry.get("index"), entry.get("index", ""))}
            # An entry that names no index comes from the first.
            source["registry"] = source["source"] or next(iter(indexes.values()), "")
            # Only the commit is recorded, whatever the Pipfile asked for.
            source["ref"] = "" if source.get("commit") else source.get("ref", "")
            hashes = map(read_hash, entry.get("hashes", ()))
            lock.packages.append(
                Package(normal_name(name), entry.get("version", "").lstrip("="), hashes=hashes, **source)
            )
    return lock
