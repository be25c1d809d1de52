"""Package repositories in Gemfiles, Gradle scripts, Maven's XML and nuget.config."""

from __future__ import annotations

import re

from gatepost.parsers.manifests.gemfile import statements
from gatepost.parsers.xml_tree import parse_xml

_RUBY = r"""\bsource["']?[ \t(:=>]*+["']([^"'\n]++)"""
_GRADLE = r"""\b(?:url|setUrl|maven|ivy|artifactUrls)[ \t(=]*+(?:uri[ \t(]*+)?["']([^"'\n]++)|([{}])|\b(pom)\s*+\{"""
# An address that the script works out. The expression stands for it.
_COMPUTED_RUBY = r"""^source(?:[ \t]++|\([ \t]*+)([A-Za-z_$@].*)"""
_COMPUTED_GRADLE = (
    r"\b(?:maven|ivy)\s*+\{[^{}]{0,400}?\b(?:url|setUrl)\b[ \t(=]*+(?:uri[ \t(]++|(?!))?+([A-Za-z_][^\n;}]*+)"
)
_IN_THE_PROJECT = r"\b(?:buildDir|buildDirectory|rootDir|projectDir|projectDirectory|file)\b"
_XML_PLACES = {"repositories", "pluginrepositories", "mirrors", "proxies", "repository", "snapshotrepository"}


def read_repositories(syntax: str, text: str) -> set[tuple[str, str]]:
    found = {"ruby": _ruby, "xml": _xml, "gradle": _gradle}[syntax](text)
    return {(name, value.strip().rstrip("/")) for name, value in found}


def _ruby(text: str) -> list[tuple[str, str]]:
    found = []
    for line in statements(text.encode()):
        found += [("source", url) for url in re.findall(_RUBY, line)]
        found += [("source", _squeezed(code)) for code in re.findall(_COMPUTED_RUBY, line)]
    return found


def _squeezed(code: str) -> str:
    return "".join(code.replace("'", '"').split())


def _gradle(text: str) -> list[tuple[str, str]]:
    text = re.sub(r"(?m)^[ \t]*+//.*", "", text)
    computed = (code for code in re.findall(_COMPUTED_GRADLE, text) if not re.search(_IN_THE_PROJECT, code))
    found = [("repositories", _squeezed(code)) for code in computed]
    depth = 0
    for url, brace, pom in re.findall(_GRADLE, text):
        # The links in a `pom` block describe the project.
        if pom or depth:
            if pom or brace == "{":
                depth += 1
            elif brace == "}":
                depth -= 1
        elif url:
            found.append(("repositories", url))
    return found


def _xml(text: str) -> list[tuple[str, str]]:
    root = parse_xml(text)
    for element in root.iter():
        element.tag = element.tag.lower()
    properties = {item.tag: item.text or "" for item in root.iterfind("properties/*")}
    found = []
    for element in root.iter():
        for child in element:
            if element.tag in _XML_PLACES:
                values = [item.text or "" for item in (child, *child) if item.tag in ("url", "host")]
            else:
                value = child.get("value", "")
                is_source = element.tag == "packagesources" or (element.tag == "config" and "://" in value)
                values = [value] if is_source and value else []
            for value in values:
                filled = re.sub(r"\$\{([\w.-]++)\}", lambda match: properties.get(match[1].lower(), match[0]), value)
                found.append((element.tag, filled))
    return found
