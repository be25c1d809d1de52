"""yarn.lock: classic, which has a syntax of its own, and berry, which is YAML."""

from __future__ import annotations

from gatepost.model.package import COMMAND, PATH, Fault, Inventory, Package
from gatepost.parsers.documents import DUPLICATE_KEY, DocumentError, parse_document
from gatepost.parsers.javascript_packages import (
    asked_for,
    read_integrity,
    split_spec,
    tarball_source,
    unalias,
)
from gatepost.parsers.lines import numbered_lines
from gatepost.parsers.sources import locate
from gatepost.parsers.urls import unquote
from gatepost.parsers.versions import is_same_release

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SEPARATOR = b"\n\n"


def entry_names(entry: bytes) -> list[bytes] | None:
    header = entry.partition(b"\n")[0].lstrip(b'"')
    name, at, wanted = header[1:].partition(b"@")
    # Each further `name@range` has one `@`, or two with a scope. More would be an alias.
    signs_in_each = 2 if header.startswith(b"@") else 1
    is_plain = wanted.count(b"@") == wanted.count(b", ") * signs_in_each
    goes_on_with_entry_above = entry[:1] in b" \t\r\n#"
    if not at or not is_plain or goes_on_with_entry_above or entry.count(b"\n") != entry.count(b"\n  "):
        return None
    return [header[:1] + name]


def read(path: str, data: bytes) -> Inventory:
    is_berry = b"__metadata" in data and (data.lstrip().startswith(b"{") or b"\n__metadata:" in b"\n" + data)
    document = parse_document(path, data, "yaml") if is_berry else _parse_classic(data)
    lock = Inventory(value=document)
    lock.hash_scheme = f"berry {document['__metadata'].get('cacheKey')}" if is_berry else ""
    lock.required = set()
    seen: set[str] = set()
    for header, entry in document.items():
        if header == "__metadata":
            continue
        specs = {spec.strip().strip('"') for spec in header.split(",")}
        if not seen.isdisjoint(specs):
            raise DocumentError(DUPLICATE_KEY)
        seen |= specs
        wanted = [(name, *unalias(name, spec)) for name, spec in map(split_spec, sorted(specs)) if spec]
        package = _berry(entry, "@patch:" in header) if is_berry else _classic(wanted[0][1], entry)
        lock.packages.append(package)
        for installed, real, spec in wanted:
            # Outside a registry a package calls itself what it likes, but then it was asked for by its address.
            if not package.source or not locate(spec):
                lock.add_alias(installed, package.name, declared=real == package.name)
        needs = {unalias(name, spec)[0] for name, spec in asked_for(entry)}
        (lock.direct if package.source.startswith("workspace:") else lock.required).update(needs)
    return lock


def _classic(name: str, entry: dict[str, Any]) -> Package:
    version, resolved = entry["version"], entry.get("resolved")
    source = tarball_source(name, version, resolved) if resolved else {"kind": PATH}
    hashes = read_integrity(entry.get("integrity"))
    if resolved and "#" in resolved and not source.get("commit") and not source.get("ref"):
        hashes.append(("", "sha1", resolved.partition("#")[2]))
    return Package(name, version, hashes=hashes, **source)


def _berry(entry: dict[str, Any], asks_for_patch: bool) -> Package:
    name, reference = split_spec(entry["resolution"])
    version, patch = str(entry.get("version", "")), ""
    if reference.startswith("patch:"):
        # A patched package has a checksum of its own, which changes with the patch.
        inner, _, patch = reference[6:].partition("#")
        name, reference = split_spec(unquote(inner))
    reference, _, options = reference.partition("::")
    if reference.startswith("npm:"):
        stated, (name, version) = version, unalias(name, reference)
        archive = unquote(options.partition("__archiveUrl=")[2].partition("&")[0])
        source = tarball_source(name, version, archive) if archive else {}
        if not is_same_release(stated, version) and not patch:
            source["faults"] = [Fault.OTHER_PACKAGE]
    else:
        source = locate(reference, locked=True) or {}
    if patch and not asks_for_patch:
        source["faults"] = [Fault.UNASKED_PATCH]
    checksum = str(entry.get("checksum") or "")
    return Package(
        name,
        version,
        hashes=[(patch, "checksum", checksum)] if checksum else (),
        powers=[COMMAND] if "bin" in entry else [],
        group=patch,
        needs_hash="conditions" not in entry and not patch.startswith(("optional!", "~")),
        **source,
    )


def _parse_classic(data: bytes) -> dict[str, Any]:
    tables: list[dict[str, Any]] = [{}]
    for number, line in numbered_lines(data):
        content = line.strip()
        if not content or content[0] == "#":
            continue
        depth, odd = divmod(len(line) - len(line.lstrip(" ")), 2)
        if content[0] == '"' and depth:
            key, _, value = content[1:].partition('"')
        else:
            key, _, value = content.partition(" ")
        opens = content.endswith(":")
        key, value = content[:-1] if opens else key.rstrip(":"), value.removeprefix(":").strip()
        # Yarn would read an escape, or a second pair on the line, differently from us.
        is_unclear = "\\" in content or (not opens and '"' in value[1:-1])
        if odd or is_unclear or depth >= min(len(tables), 4) or not (opens or (depth and value)):
            raise DocumentError("it is not a valid yarn lockfile", number)
        del tables[depth + 1 :]
        key = key.strip('"') if depth else ", ".join(sorted(spec.strip(' "') for spec in key.split(",")))
        if key in tables[depth]:
            raise DocumentError(DUPLICATE_KEY, number)
        tables[depth][key] = {} if opens else value.strip('"')
        if opens:
            tables.append(tables[depth][key])
    return tables[0]
