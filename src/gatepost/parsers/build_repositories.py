"""Package repositories in Gemfiles, Gradle scripts, Maven's XML and nuget.config."""

from __future__ import annotations

import re

from gatepost.parsers.documents import DocumentError

_RUBY = r"""\bsource["']?[ \t(:=>]*+["']([^"'\n]++)"""
_GRADLE = r"""\b(?:url|setUrl|maven|ivy|artifactUrls)[ \t(=]*+(?:uri[ \t(]*+)?["']([^"'\n]++)|([{}])|\b(pom)\s*+\{"""
_XML_PLACES = {"repositories", "pluginrepositories", "mirrors", "proxies", "repository", "snapshotrepository"}


def read_repositories(syntax: str, text: str) -> set[tuple[str, str]]:
    if syntax == "ruby":
        from gatepost.parsers.manifests.gemfile import statements

        found = [("source", url) for line in statements(text.encode()) for url in re.findall(_RUBY, line)]
    else:
        found = _xml(text) if syntax == "xml" else _gradle(text)
    return {(name, value.strip().rstrip("/")) for name, value in found}


def _gradle(text: str) -> list[tuple[str, str]]:
    found, depth = [], 0
    for url, brace, pom in re.findall(_GRADLE, re.sub(r"(?m)^[ \t]*+//.*", "", text)):
        # The links in a `pom` block describe the project.
        if pom or depth:
            depth += bool(pom) + (brace == "{") - (brace == "}")
        elif url:
            found.append(("repositories", url))
    return found


def _xml(text: str) -> list[tuple[str, str]]:
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise DocumentError("it defines XML entities")
    try:
        root = ElementTree.fromstring(text.strip() or "<empty/>")
    except ElementTree.ParseError as error:
        raise DocumentError("it is not valid XML", error.position[0]) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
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
