"""The registries, indexes, mirrors and proxies that a package manager's settings name."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.parsers.documents import parse_document
from gatepost.parsers.pip_options import statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Setting = tuple[str, str]

# A URL counts under a key that holds one of these.
_PLACES = (
    *("registr", "index", "mirror", "proxy", "source", "repositories", "find-links", "scopes", "channel"),
    *("publish-url", "downloads-json", "hosted", "publish_to", "distributionurl", "pypi"),
    *("disturl", "binary_site", "binary-site", "binary_host", "binary-host", "toolchainurl"),
)
# Under these keys any value counts.
_ANY_VALUE = (
    *("registry", "replace-with", "local-registry", "trusted-host", "allow-insecure-host", "cafile", "cafilepath"),
    *("httpscafilepath", "cainfo", "unsafehttpwhitelist", "index-strategy", "find-links", "channels", "proxy"),
    *("https-proxy", "goproxy", "gosumdb", "gonosumdb", "goprivate", "goinsecure", "checksumbehavior"),
)
_CHECKS = (
    *("strict-ssl", "strictssl", "enablestrictssl", "verify-ssl", "ssl-verify", "secure-http"),
    "bundle-ssl-verify-mode",
)
_CHECKS_OFF = ("bundle-disable-checksum-validation",)
# Tables about single packages, and about the project itself.
_ELSEWHERE = (
    *("dependencies", "patch", "replace", "urls", "scripts", "packages", "dev-packages", "support", "extra"),
    *("overrides", "resolutions", "catalog", "catalogs", "project", "package", "funding", "require"),
)
# Keys that say where releases go, how requests travel, or where a tool itself comes from.
_NOT_FOR_PACKAGES = (
    *("publish", "proxy", "proxies", "distributionurl", "toolchainurl", "downloads-json", "install-mirror", "sumdb"),
)
_UPLOAD_TAGS = ("repository", "snapshotrepository")
_PYTHON_TOOLS = ("uv", "poetry", "pdm", "rye", "pixi", "hatch")
# Hatch's tables about what it builds. Plugins put keys of any name in them.
_HATCH_OUTPUT = ("metadata", "build", "version")
# The last two are SwiftPM's, whose mirrors stand under `object`.
_JSON_KEYS = ("publishConfig", "repositories", "config", "registries", "object")


def read_registries(syntax: str, path: str, data: bytes) -> set[Setting]:
    """Each setting's name and value. `data` is UTF-8. Raises `DocumentError`."""
    text = data.decode("utf-8", "replace")
    found: list[tuple[tuple[str, ...], str]]
    if syntax == "requirements":
        found = [((option.removeprefix("--"),), value) for _, options in statements(data) for option, value in options]
    elif syntax == "lines":
        found = list(_lines(text))
    elif syntax in ("toml", "yaml", "json"):
        found = list(_leaves(_settings_in(path.lower(), parse_document(path, data, syntax)), ()))
    else:
        # Few projects have these files, and their readers are slow to import.
        from gatepost.parsers.build_repositories import read_repositories

        return read_repositories(syntax, text)
    return {(".".join(keys), value.rstrip("/")) for keys, value in found if _counts(keys, value)}


def supplies_packages(path: str, name: str, value: str) -> bool:
    """Whether a setting says where packages are installed from."""
    name = name.lower()
    if name == "goproxy" or name.endswith("replace-with"):
        return True
    is_for_uploads = path.lower().endswith(".pypirc") or name in _UPLOAD_TAGS
    is_address = "://" in value or value.startswith("${")
    return is_address and not is_for_uploads and not any(word in name for word in _NOT_FOR_PACKAGES)


def _settings_in(path: str, document: Any) -> Any:
    if not isinstance(document, dict) or path.endswith("pubspec.yaml"):
        return document
    if path.endswith(".json"):
        return {key: document.get(key) for key in _JSON_KEYS}
    if path.endswith("pyproject.toml"):
        tools = document.get("tool")
        settings = {key: tools.get(key) for key in _PYTHON_TOOLS} if isinstance(tools, dict) else {}
        if isinstance(hatch := settings.get("hatch"), dict):
            settings["hatch"] = {key: value for key, value in hatch.items() if key not in _HATCH_OUTPUT}
        return _without(settings, "sources")
    return _without(document, "")


def _without(table: dict[str, Any], other: str) -> dict[str, Any]:
    """Less the tables of dependencies, but not inside a table of registries, where any name may stand."""
    return {
        key: _without(value, other) if isinstance(value, dict) and not any(p in key.lower() for p in _PLACES) else value
        for key, value in table.items()
        if key not in (other, *_ELSEWHERE) and not key.endswith("dependencies")
    }


def _leaves(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*keys, str(key)))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, keys)
    elif keys and value is not None:
        yield keys, str(value)


def _lines(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    key = ""
    for line in text.splitlines():
        words = line.replace("\\:", ":").replace("=", " ", 1).replace('"', " ").replace("'", " ").split()
        if not words or words[0][0] in "#;[":
            continue
        # A list goes on over indented lines.
        if "://" not in words[0] and words[0] != "-" and (len(words) > 1 or "=" in line or not line[0].isspace()):
            key = words.pop(0).strip(":-")
        for word in words:
            if word[0] in "#;":
                break
            # A wrapper's URL changes with every release, and only its folder is a source.
            value = word.rpartition("/")[0] if key == "distributionUrl" else word
            if key.startswith("toolchainUrl"):
                # Each release has a folder of its own.
                value = "/".join(word.split("/")[:3])
            yield ("registry" if key == "repository" else key,), value


def _counts(keys: tuple[str, ...], value: str) -> bool:
    last = keys[-1].lower().replace("_", "-").rpartition(":")[2]
    if last in _CHECKS:
        return value.lower() in ("false", "0", "no")
    if last in _CHECKS_OFF:
        return value.lower() not in ("false", "f", "no", "n", "0", "")
    if last in _ANY_VALUE:
        return value.lower() not in ("", "null", "false", "throw")
    is_address = "://" in value or value.startswith(("git@", "${"))
    return is_address and "auth" not in last and any(place in key.lower() for key in keys for place in _PLACES)
