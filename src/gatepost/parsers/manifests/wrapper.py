"""gradle-wrapper.properties and maven-wrapper.properties, which say what release of the tool is fetched and run."""

from __future__ import annotations

import re

from gatepost.model.document import DUPLICATE_KEY, DocumentError
from gatepost.model.package import Inventory, Package
from gatepost.parsers.lines import numbered_lines

_RELEASE = r"(?<=[/-])\d++(?:\.\d++|(?!))++(?:-(?:rc|milestone|alpha|beta)-\d++)?(?=[/-]|\.jar)"
_HARMLESS = ("networkTimeout", "retries", "retryBackOffMs", "wrapperVersion")


def read(path: str, data: bytes) -> Inventory:
    settings = _settings(data)
    manifest = Inventory()
    tool = path.lower().rpartition("/")[2].partition("-")[0]
    for name, prefix in ((tool, "distribution"), (f"{tool}-wrapper", "wrapper")):
        if address := settings.pop(f"{prefix}Url", ""):
            file = address.rpartition("/")[2]
            release = re.search(_RELEASE, "/" + file)
            checksum = settings.pop(f"{prefix}Sha256Sum", "").lower()
            hashes = [(file, "sha256", checksum)] if checksum else []
            # `remote.registry` judges the host.
            group = without_release(address)
            version = release[0] if release else ""
            manifest.packages.append(Package(name, version, group=group, hashes=hashes, hash_is_optional=True))
    manifest.rest = sorted(f"{key}={value}" for key, value in settings.items() if key not in _HARMLESS)
    return manifest


def without_release(address: str) -> str:
    """The same for every release from one place. Only the file and its folder may name the release."""
    *start, folder, file = f"/{address}".split("/")
    is_host = len(start) <= 3
    return (
        "/".join(start)
        + (f"/{folder}/" if is_host else re.sub(_RELEASE, "*", f"/{folder}/"))
        + re.sub(_RELEASE, "*", file)
    )


def _settings(data: bytes) -> dict[str, str]:
    settings: dict[str, str] = {}
    for number, line in numbered_lines(data):
        if line and not line.lstrip().startswith(("#", "!")):
            key, value = [*re.split(r"\s*+[=:]\s*+|\s++", line.strip(), maxsplit=1), ""][:2]
            if key in settings:
                raise DocumentError(DUPLICATE_KEY, number)
            settings[key] = value.replace("\\:", ":")
    return settings
