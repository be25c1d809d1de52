"""pyproject.toml, with the tables of uv, Poetry, PDM and Hatch, a script's block, and Pipfile."""

from __future__ import annotations

from gatepost.model.package import DEFAULT_REGISTRY_NAMES, PATH, Inventory, Package
from gatepost.parsers.documents import canonical, parse_document
from gatepost.parsers.python_packages import normal_name, read_requirement
from gatepost.parsers.sources import source_settings, table_source
from gatepost.parsers.values import at, values_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REQUIREMENT_LISTS = (
    *("project.dependencies", "project.optional-dependencies.*", "dependency-groups.*", "build-system.requires"),
    *("tool.uv.dev-dependencies", "tool.uv.override-dependencies", "tool.uv.constraint-dependencies"),
    *("tool.uv.build-constraint-dependencies", "tool.uv.extra-build-dependencies.*", "tool.rye.dev-dependencies"),
    *("tool.pdm.dev-dependencies.*", "tool.hatch.envs.*.dependencies", "tool.hatch.envs.*.extra-dependencies"),
    *("tool.flit.metadata.requires", "tool.flit.metadata.requires-extra.*", "tool.pdm.plugins"),
)
_TABLES_BY_NAME = (
    *("tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies"),
    *("tool.poetry.requires-plugins", "tool.uv.sources", "tool.pdm.resolution.overrides"),
    *("tool.pixi.dependencies", "tool.pixi.pypi-dependencies"),
)
_INDEX_LISTS = ("source.*", "tool.uv.index.*", "tool.poetry.source.*")
_NOT_PACKAGES = ("source", "requires", "scripts", "pipenv")


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "toml")
    manifest = Inventory()
    if path.lower().endswith("pipfile"):
        tables = [(key, table) for key, table in document.items() if key not in _NOT_PACKAGES]
    else:
        names = [name for where in ("project.name", "tool.poetry.name") for _, name in values_at(document, where)]
        manifest.project = normal_name(names[0]) if names else ""
        tables = [found for where in _TABLES_BY_NAME for found in values_at(document, where)]
        is_script_block = isinstance(document.get("dependencies"), list)
        for where in (*_REQUIREMENT_LISTS, "dependencies") if is_script_block else _REQUIREMENT_LISTS:
            for group, items in values_at(document, where):
                texts = (item.get("requirement") if isinstance(item, dict) else item for item in items)
                manifest.packages += [read_requirement(text.removeprefix("-e "), group=group) for text in texts if text]
    indexes = _indexes(document)
    for group, table in tables:
        for name, specs in table.items():
            if name != "python":
                listed = specs if type(specs) is list else [specs]
                manifest.packages += [_entry(name, spec, group, indexes) for spec in listed]
    return manifest


def _indexes(document: Any) -> dict[str, str]:
    """Their addresses, by name."""
    tables = (table for where in _INDEX_LISTS for _, table in values_at(document, where))
    return {str(at(table, "name")): str(at(table, "url") or "") for table in tables}


def _entry(name: str, spec: Any, group: str, indexes: dict[str, str]) -> Package:
    table = spec if isinstance(spec, dict) else {"version": spec}
    source = {"kind": PATH, "source": "workspace:"} if table.get("workspace") else table_source(table)
    rest = {key: value for key, value in table.items() if key != "version"}
    version = str(table.get("version", "")).removeprefix("==")
    is_plain = group.endswith(("dependencies", "packages"))
    terms = source_settings(table) if is_plain else f"{group} {source_settings(table)}"
    if (index := str(table.get("index") or table.get("source") or "")).lower() not in ("", *DEFAULT_REGISTRY_NAMES):
        source["registry"] = indexes.get(index) or index
    return Package(normal_name(name), version, group=group + canonical(rest), terms=terms, **source)
