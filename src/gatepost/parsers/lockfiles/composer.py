"""composer.lock."""

from __future__ import annotations

from gatepost.model.package import COMMAND, PATH, Fault, Inventory, Package, Power, PowerKind
from gatepost.parsers.documents import parse_document
from gatepost.parsers.sources import repository_of
from gatepost.parsers.urls import parse_url
from gatepost.parsers.versions import is_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read(path: str, data: bytes) -> Inventory:
    document = parse_document(path, data, "json")
    entries = [*(document.get("packages") or ()), *(document.get("packages-dev") or ())]
    lock = Inventory([_package(entry) for entry in entries], document)
    lock.required = {name.lower() for entry in entries for name in entry.get("require") or ()}
    return lock


def _package(entry: dict[str, Any]) -> Package:
    name, version = entry["name"].lower(), entry.get("version", "")
    source, dist = entry.get("source") or {}, entry.get("dist") or {}
    powers = _powers(entry)
    if dist.get("url") and not parse_url(dist["url"]):
        return Package(name, version, kind=PATH, source=dist["url"], powers=powers)
    mirrors = [mirror["url"] for table in (source, dist) for mirror in table.get("mirrors", ())]
    return Package(
        name,
        version,
        # A package may leave out its source. A forge's archive names the repository too.
        source=source.get("url") or (dist["url"] if _is_forge_archive(dist.get("url", "")) else ""),
        registry=str(entry.get("notification-url") or "").removesuffix("/").removesuffix("/downloads"),
        ref=f"branch:{version}" if version.startswith("dev-") or version.endswith("-dev") else "",
        commit=source.get("reference") or dist.get("reference") or "",
        downloads=filter(None, [dist.get("url"), *mirrors]),
        hashes=[("", "sha1", dist["shasum"])] if dist.get("shasum") else (),
        powers=powers,
        faults=[Fault.OTHER_DOWNLOAD] if _disagree(source, dist) else [],
    )


def _powers(entry: dict[str, Any]) -> list[Power]:
    powers: list[Power] = [
        (PowerKind.AUTOLOADED_FILE, str(file)) for file in (entry.get("autoload") or {}).get("files", ())
    ]
    if entry.get("type") == "composer-plugin":
        powers.append((PowerKind.PLUGIN, ""))
    if entry.get("bin"):
        powers.append(COMMAND)
    return powers


def _is_forge_archive(address: str) -> bool:
    """A forge serves any commit, branch or repository at addresses of these shapes."""
    return "/zipball/" in address or "/archive/" in address


def _disagree(source: dict[str, Any], dist: dict[str, Any]) -> bool:
    download, clone = parse_url(dist.get("url", "")), parse_url(source.get("url", ""))
    if not download:
        return False
    last = download.path.rpartition("/")[2].partition(".")[0]
    references = (source.get("reference") or "", dist.get("reference") or "")
    commits = {ref for ref in (*references, last) if len(ref) >= 40 and is_commit(ref)}
    if len(commits) > 1:
        return True
    if not _is_forge_archive(download.path):
        return False
    is_unpinned = bool(commits) and last not in commits
    return is_unpinned or (clone is not None and repository_of(source["url"]) != repository_of(dist["url"]))
