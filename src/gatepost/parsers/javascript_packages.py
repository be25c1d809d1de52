"""What the JavaScript package managers share: specifiers, tarball URLs and integrity strings."""

from __future__ import annotations

from gatepost.model.package import GIT, PATH, URL
from gatepost.parsers.sources import OTHER_PACKAGE, locate
from gatepost.parsers.urls import parse_url
from gatepost.parsers.versions import version_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from gatepost.model.package import Hash
    from gatepost.parsers.sources import Source

TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
INSTALL_SCRIPT = "an install script"
COMMAND = "a command"


def split_spec(text: str) -> tuple[str, str]:
    """`@scope/name@range` as a name and a range."""
    name, _, wanted = text[1:].partition("@")
    return text[:1] + name, wanted


def unalias(name: str, spec: str) -> tuple[str, str]:
    """The real name and range behind `npm:other@range`."""
    if not spec.startswith("npm:"):
        return name, spec
    real, wanted = split_spec(spec[4:])
    is_range = not wanted and (not real.lstrip("v")[:1].isalpha() and real[:1] != "@")
    return (name, real) if is_range else (real, wanted)


def asked_for(entry: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The names and specifiers in an entry's dependency tables."""
    for table in (*TABLES, "requires"):
        if isinstance(entry.get(table), dict):
            yield from ((name, spec) for name, spec in entry[table].items() if isinstance(spec, str))


def read_integrity(integrity: str | None, file: str = "") -> list[Hash]:
    return [(file, *word.partition("-")[::2]) for word in (integrity or "").split()]


def tarball_source(name: str, version: str, resolved: str) -> Source:
    """What a lockfile's download address says. One that is laid out like a registry's must name this release."""
    resolved = "https:" + resolved if resolved.startswith("//") else resolved
    address = resolved.partition("#")[0]
    base = name.rpartition("/")[2]
    head = address.removesuffix(f"/{name}/-/{base}-{version}.tgz")
    # The everyday case, told without parsing the URL.
    if (
        head != address
        and head.count("/") == 2
        and head.startswith("https://")
        and "?" not in head
        and "/" not in version
    ):
        return {"downloads": [address]}
    source = locate(resolved, locked=True) if ":" in resolved else {"kind": PATH, "source": resolved}
    url = parse_url(address)
    if not source or not url or source["kind"] == PATH:
        return source or {}
    path = url.path.replace("%40", "@").replace("%2f", "/").replace("%2F", "/").replace("%2B", "+")
    if f"/download/{name}/{version}/" in path and path.count("/") == 4 + name.count("/"):
        return {"downloads": [address]}
    mark = "/download/" if "/download/" in path and "/-/" not in path and f"{name}/download/" in path else "/-/"
    folder, found, file = path.rpartition(mark)
    if not found or source["kind"] == GIT or not file.endswith(".tgz"):
        return source
    file = file.removesuffix(".tgz").removeprefix(name.removesuffix(base))
    is_honest = (
        folder.endswith("/" + name)
        and ".tgz" not in folder
        and not folder.removesuffix("/" + name).rpartition("/")[2].startswith("@")
        and file.startswith(base + "-")
        and version_key(file[len(base) + 1 :])[:-1] == version_key(version)[:-1]
    )
    if is_honest:
        return {"downloads": [address]}
    return {"kind": URL, "source": address, "faults": [OTHER_PACKAGE]}
