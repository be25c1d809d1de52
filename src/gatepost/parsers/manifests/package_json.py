"""package.json, and the catalogs and overrides of pnpm-workspace.yaml and .yarnrc.yml."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.model.package import Inventory, Package
from gatepost.parsers.documents import parse_document
from gatepost.parsers.javascript_packages import TABLES, split_spec, unalias
from gatepost.parsers.sources import locate
from gatepost.parsers.urls import unquote
from gatepost.parsers.values import at, items

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OTHER_TABLES = ("overrides", "resolutions", "catalog", "catalogs", "configDependencies", "packageExtensions")


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data) or {}
    manifest = Inventory()
    manifest.project = str(document.get("name", ""))
    holders = (document, document.get("pnpm"), document.get("workspaces"))
    for holder in (holder for holder in holders if isinstance(holder, dict)):
        for table in (*TABLES, *_OTHER_TABLES):
            for key, spec, parents in _leaves(holder.get(table) or {}, ()):
                name = key if table in TABLES else _selected(parents[-1] if key == "." and parents else key)
                _add(manifest, name, spec, " ".join([table, *parents, key]), is_plain=table in TABLES)
    if tool := document.get("packageManager"):
        _add(manifest, *split_spec(tool), "packageManager")
    for name, spec in _downloaded_engines(document):
        _add(manifest, name, spec, "devEngines")
    return manifest


def _downloaded_engines(document: Any) -> Iterator[tuple[str, str]]:
    """The runtimes and package managers that an install fetches. pnpm does so for `engines` too."""
    for holder in ("devEngines", "engines"):
        for kind in ("runtime", "packageManager"):
            for engine in items(at(document, holder, kind)):
                if at(engine, "onFail") == "download":
                    yield str(at(engine, "name")), str(at(engine, "version") or "*")


def _leaves(table: dict[str, Any], parents: tuple[str, ...]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*parents, key))
        else:
            yield key, str(value), parents


def _selected(selector: str) -> str:
    """The package that `parent>child@1` or `**/parent/@scope/child` overrides."""
    last = next((part for part in reversed(selector.split(">")) if part[:1].isalpha() or part[:1] in "@*"), selector)
    parts = last.split("/")
    return split_spec("/".join(parts[-2:]) if len(parts) > 1 and parts[-2][:1] == "@" else parts[-1])[0]


def _add(manifest: Inventory, name: str, spec: str, group: str, *, is_plain: bool = False) -> None:
    terms = "" if is_plain and not spec.startswith("patch:") else None
    if spec.startswith("patch:"):
        inner, _, patch = spec[6:].partition("#")
        spec, group = "npm:" + unquote(inner).replace("@npm:", "@"), f"{group} {patch}"
    real, wanted = unalias(name, spec)
    manifest.add_alias(name, real, declared=True)
    source = None if wanted.startswith(("catalog:", "jsr:", "$", "backstage:")) else locate(wanted)
    version, is_inherited = "" if source else wanted, wanted.startswith("catalog:")
    manifest.packages.append(
        Package(real, version, group=group, terms=terms, is_inherited=is_inherited, **source or {})
    )
