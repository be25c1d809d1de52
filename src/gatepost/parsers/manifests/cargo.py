"""Cargo.toml."""

from __future__ import annotations

from gatepost.model.package import Inventory, Package
from gatepost.parsers.documents import canonical, parse_document
from gatepost.parsers.sources import source_settings, table_source
from gatepost.parsers.values import values_at

_KINDS = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")
_TABLES = (*_KINDS, *(f"target.*.{kind}" for kind in _KINDS), "workspace.dependencies", "patch.*", "replace")


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "toml")
    manifest = Inventory()
    manifest.project = str(document.get("package", {}).get("name", ""))
    for group, table in (found for where in _TABLES for found in values_at(document, where)):
        for key, spec in table.items():
            spec = dict(spec) if isinstance(spec, dict) else {"version": spec}
            installed = key.partition(":")[0]
            name, version = spec.get("package", installed), spec.pop("version", "")
            manifest.add_alias(installed, name, declared=True)
            source = table_source(spec) or {"source": spec.get("registry-index", "")}
            source["registry"] = str(spec.get("registry", ""))
            terms = source_settings(spec) if group.endswith("dependencies") else f"{group} {source_settings(spec)}"
            is_inherited = spec.get("workspace") is True
            manifest.packages.append(
                Package(name, version, group=group + canonical(spec), terms=terms, is_inherited=is_inherited, **source)
            )
    return manifest
