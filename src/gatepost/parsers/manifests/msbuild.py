"""NuGet's packages in project files, shared .props files and packages.config."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gatepost.model.document import DUPLICATE_KEY, DocumentError
from gatepost.model.package import Inventory, Package
from gatepost.parsers.version_properties import VersionProperties
from gatepost.parsers.xml_tree import outline, parse_xml, text_of

_ITEMS = ("packagereference", "packageversion", "globalpackagereference", "packagedownload", "dotnetclitoolreference")
_SOURCES = ("restoresources", "restoreadditionalprojectsources")
_DESCRIPTIVE = (
    *("version", "versionprefix", "versionsuffix", "assemblyversion", "fileversion", "packageversion", "title"),
    *("description", "authors", "company", "copyright", "product", "packagetags", "packagereleasenotes"),
)
_RUNS_OR_FETCHES = (
    *("exec", "usingtask", "import", "sdk", "downloadfile", "analyzer", "restore", "nuget", "prebuild", "postbuild"),
    *("custombefore", "customafter", "csctool"),
)


def read(path: str, data: bytes) -> Inventory:
    text = data.decode("utf-8", "replace")
    root = parse_xml(text)
    manifest = Inventory()
    settings = root.findall(".//PropertyGroup/*")
    properties = VersionProperties(settings, text)
    left_out = {element for element in settings if _only_describes(element, text)}
    for element, place in _references(root, ""):
        manifest.packages.append(_package(element, place, properties))
        left_out.add(element)
    manifest.packages += _take_sdks(root)
    feeds = (feed for element in settings if element.tag.lower() in _SOURCES for feed in text_of(element).split(";"))
    manifest.sources = {feed.strip() for feed in feeds if "://" in feed}
    manifest.packages += properties.settle(left_out)
    left_out.update(group for group in root if group.tag in ("ItemGroup", "PropertyGroup") and set(group) <= left_out)
    manifest.rest = list(outline(root, left_out))
    if path.lower().rpartition("/")[2].startswith(("directory.build.", "versions.")):
        telling = (element for element in root.iter() if element.tag.lower().startswith(_RUNS_OR_FETCHES))
        manifest.telling_rest = [line for element in telling for line in outline(element, left_out)]
    return manifest


def _take_sdks(root: Element) -> Iterator[Package]:
    """An SDK with a version is a package. The tree keeps its name."""
    sdks = [sdk.strip().partition("/") for sdk in root.get("Sdk", "").split(";")]
    root.set("Sdk", ";".join(name for name, _, _ in sdks))
    yield from (Package(name.lower(), version, group="sdk") for name, _, version in sdks if version)
    for element in root.iterfind("Sdk[@Version]"):
        yield Package(element.get("Name", "").lower(), element.attrib.pop("Version"), group="sdk")


def _only_describes(element: Element, text: str) -> bool:
    """A value can call functions, and a command can use a property."""
    if element.tag.lower() not in _DESCRIPTIVE or element.attrib or len(element) or "$(" in text_of(element):
        return False
    return f"$({element.tag.lower()}" not in text.lower()


def _references(parent: Element, above: str) -> Iterator[tuple[Element, str]]:
    """Each with the conditions under which it counts."""
    for element in parent:
        is_item = element.tag.lower() in _ITEMS and parent.tag.lower() == "itemgroup"
        if is_item or (parent.tag, element.tag) == ("packages", "package"):
            yield element, above
        else:
            step = "" if element.tag == "ItemGroup" else element.tag
            yield from _references(element, above + step + element.get("Condition", ""))


def _package(element: Element, place: str, properties: VersionProperties) -> Package:
    pairs = [*element.items(), *((child.tag, text_of(child) + child.get("Condition", "")) for child in element)]
    parts = {key.lower(): value.strip() for key, value in pairs}
    if len(parts) < len(pairs) and sum(key.lower() == "version" for key, _ in pairs) > 1:
        raise DocumentError(DUPLICATE_KEY)
    name = parts.pop("include", "") or parts.pop("id", "") or parts.get("update") or parts.get("remove", "")
    version = properties.resolve(parts.pop("version", "") or parts.pop("versionoverride", ""))
    if version.startswith("[") and version.endswith("]") and "," not in version:
        version = "=" + version[1:-1]
    kind = element.tag.lower().removeprefix("packagereference")
    qualifiers = (kind, place, *(f"{key}={value}" for key, value in sorted(parts.items())))
    return Package(name.lower(), version, group=" ".join(filter(None, qualifiers)))
