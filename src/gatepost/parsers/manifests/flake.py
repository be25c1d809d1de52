"""The inputs of flake.nix. Nix wants them as plain values, so nothing has to be evaluated."""

from __future__ import annotations

import re

from gatepost.model.package import GIT, PATH, URL, Inventory, Package
from gatepost.parsers.nix_settings import read_arguments, read_settings
from gatepost.parsers.sources import plain_address
from gatepost.parsers.urls import unquote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FORGES = {"github": "github.com", "gitlab": "gitlab.com", "sourcehut": "git.sr.ht"}
# Branches such as `release-24.05` look much like tags.
_TAG = r"refs/tags/.+|v?\d+\.\d+\.\d+"
_OPTIONS = ("ref", "rev", "dir", "host", "narHash", "submodules")


def read(path: str, data: bytes) -> Inventory:
    manifest = Inventory()
    text = data.decode("utf-8", "replace")
    # `nixConfig` may name a binary cache and its key.
    settings, manifest.rest = read_settings(text, ("inputs", "nixConfig"))
    inputs: dict[str, dict[str, str]] = {}
    for keys, value in settings:
        # Of an input's own input: `inputs.a.inputs.b.url`.
        is_of_an_input = len(keys) % 2 == 1 and set(keys[:-1:2]) == {"inputs"}
        if is_of_an_input and keys[-1] != "follows":
            inputs.setdefault("/".join(keys[1:-1:2]), {})[keys[-1]] = value
        else:
            manifest.rest.append(f"{'.'.join(keys)}={value}")
    manifest.rest.sort()
    # Nix looks up in its registry an input that is named and given no source, be it only as an argument of `outputs`.
    named = [keys[1] for keys, _ in settings if keys[0] == "inputs" and len(keys) > 1]
    followers = {keys[1] for keys, _ in settings if keys[0] == "inputs" and keys[2:] == ("follows",)}
    for name in (*named, *read_arguments(text, "outputs")):
        if name != "self" and name not in followers:
            inputs.setdefault(name, {})
    manifest.packages += [_package(name, attributes) for name, attributes in inputs.items()]
    return manifest


def address_of(reference: dict[str, Any]) -> str:
    if forge := _FORGES.get(reference["type"]):
        return plain_address(f"https://{reference.get('host', forge)}/{reference['owner']}/{reference['repo']}")
    address: str = reference.get("url") or reference["path"]
    return plain_address(address) if reference["type"] == "git" else address


def version_and_ref(reference: dict[str, Any]) -> tuple[str, str]:
    """Only a tag or a commit is a version."""
    pinned, ref = reference.get("rev", ""), reference.get("ref", "HEAD")
    version = pinned[:10] or (ref.removeprefix("refs/tags/") if re.fullmatch(_TAG, ref) else "")
    return version, pinned or version or f"branch:{ref}"


def _package(name: str, attributes: dict[str, str]) -> Package:
    reference = attributes
    if "type" not in attributes:
        reference = attributes | _from_url(attributes.get("url", name))
    group = " ".join(f"{key}={reference[key]}" for key in ("dir", "flake", "submodules") if key in reference)
    hashes = [("", "sha256", reference["narHash"])] if "narHash" in reference else []
    version, ref = version_and_ref(reference)
    source: dict[str, Any]
    if reference["type"] == "indirect":
        # The user's registry of flakes says where it is.
        source = {}
        group += f" {reference.get('id', '')} {ref}"
    elif reference["type"] in ("path", "tarball", "file"):
        source = {"kind": PATH if reference["type"] == "path" else URL, "source": address_of(reference)}
    else:
        source = {"kind": GIT, "source": address_of(reference), "ref": ref, "commit": reference.get("rev", "")}
    return Package(name, version, group=group, hashes=hashes, hash_is_optional=True, **source)


def _from_url(url: str) -> dict[str, str]:
    """The attributes that the short form stands for."""
    address, _, query = url.partition("?")
    scheme, colon, rest = address.partition(":")
    parts = (rest if colon else address).split("/")
    revision = ""
    if scheme in _FORGES:
        found, revision = {"type": scheme, "owner": parts[0], "repo": parts[1]}, "/".join(parts[2:])
    elif scheme == "path" or address.startswith((".", "/")):
        found = {"type": "path", "path": address.removeprefix("path:")}
    elif scheme == "flake" or not colon:
        found, revision = {"type": "indirect", "id": parts[0]}, "/".join(parts[1:])
    elif scheme.partition("+")[0] in ("git", "hg"):
        found = {"type": "git", "url": address.removeprefix("git+").removeprefix("hg+")}
    else:
        found = {"type": "tarball", "url": url.removeprefix("tarball+").removeprefix("file+")}
    if revision:
        found["rev" if re.fullmatch("[0-9a-fA-F]{40}", revision) else "ref"] = revision
    options = (pair.partition("=") for pair in query.split("&"))
    return found | {key: unquote(value) for key, _, value in options if key in _OPTIONS}
