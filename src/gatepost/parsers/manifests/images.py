"""The images that Dockerfiles and Compose files start from. Both are read as text, since many are templates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from gatepost.model.package import Inventory, Package
from gatepost.parsers.documents import DocumentError, Stream, parse_document
from gatepost.parsers.lines import numbered_lines
from gatepost.parsers.values import at, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLE = re.compile(r"\$\{(\w++)(?::?-([^{}]*+))?\}|\$(\w++)")
_FROM = re.compile(r"(?i)from\s++(?:--\S++\s++|(?!))*+(\S++)(?:\s++as\s++(\S++))?")
_COMPOSE_IMAGE = re.compile(
    r"""(?m)(?:^[ \t-]*+|^[^#\n{]*+\{(?:[^#\n]{0,400}?[{,])? *+)["']?image["']? *+:\s++(?:[&>|][\w-]*+\s++)?"""
    r"""["']?((?:\$\{[^{}\n]*+\}|[^\s"',{}#]|(?!))++)(?<!:)"""
)
# YAML that the pattern above cannot follow: an escape, an explicit key, or a tag or comment before the image.
_UNUSUAL_YAML = re.compile(r"""(?m)\\(?:[xuU]|$)|^[ \t]*+\? |image["']? *+:\s++(?:&\S++\s++)?[!#]""")
_MAX_LENGTH = 1000


def read(path: str, data: bytes) -> Inventory:
    if path.lower().endswith((".yml", ".yaml")):
        text = data.decode("utf-8", "replace").replace("\r", "\n")
        images: Iterable[str] = _in_compose(text)
        if _UNUSUAL_YAML.search(text):
            images = dict.fromkeys([*images, *_in_services(path, data)])
    else:
        images = in_dockerfile(data, {})
    return Inventory(map(_package, images))


def _in_compose(text: str) -> Iterator[str]:
    anchors: dict[str, dict[str, None]] = {}
    for name, value in re.findall(r"""&([\w.-]++)\s++["']?([^\s"']++)""", text):
        anchors.setdefault(f"*{name}", {})[value] = None
    for image in dict.fromkeys(_COMPOSE_IMAGE.findall(text)):
        yield from (with_defaults(value, {}) for value in anchors.get(image, [image]) if value[0] != "!")


def compose_services(path: str, data: bytes) -> list[tuple[str, Any]]:
    """By name, from each of the file's documents, which Compose merges. Raises `DocumentError`."""
    value = parse_document(path, data, "yaml")
    documents = value if isinstance(value, Stream) else [value]
    return [
        (name, untagged(service))
        for document in documents
        for name, service in table({"services": untagged(at(document, "services"))}, "services").items()
    ]


def untagged(value: Any) -> Any:
    """Without a tag such as `!override`."""
    is_tagged = isinstance(value, dict) and len(value) == 1 and next(iter(value)).startswith("!")
    return next(iter(value.values())) if is_tagged else value


def _in_services(path: str, data: bytes) -> list[str]:
    try:
        images = [untagged(at(service, "image")) for _, service in compose_services(path, data)]
    except DocumentError:
        # A template.
        return []
    return [with_defaults(image, {}) for image in images if isinstance(image, str)]


def in_dockerfile(data: bytes, given: dict[str, str]) -> Iterator[str]:
    """`given` are the arguments of a build, which go before the file's defaults."""
    text = "\n".join(line for _, line in numbered_lines(data))
    # The image that reads the file.
    yield from re.findall(r"(?im)^#[ \t]*+syntax[ \t]*+=[ \t]*+(\S++)", text)
    escape = "`" if re.search(r"(?im)^#[ \t]*+escape[ \t]*+=[ \t]*+`", text) else r"\\"
    text = re.sub(rf"{escape}[ \t]*+\n", "", re.sub(r"(?m)^[ \t]*+(?:#.*)?\n", "", text))
    arguments: dict[str, str] = {}
    stages, has_begun = {"scratch"}, False
    for line in map(str.strip, text.split("\n")):
        instruction, *words = line.split() or [""]
        images, stage = [], None
        if match := _FROM.fullmatch(line):
            images, stage, has_begun = [match[1]], match[2], True
        elif instruction.upper() == "ARG" and not has_begun:
            for name, equals, value in (word.partition("=") for word in words):
                if name in given:
                    arguments[name] = given[name]
                elif equals:
                    arguments[name] = with_defaults(value.strip("\"'"), arguments)
        elif instruction.upper() in ("COPY", "RUN", "ONBUILD"):
            options = " ".join(word for word in words if word.startswith(("--from=", "--mount=")))
            images = re.findall(r"\bfrom=([^\s,]++)", options)
        filled = (with_defaults(image.strip("\"'"), arguments) for image in images)
        yield from (image for image in filled if image.lower() not in stages and not image.isdecimal())
        if stage:
            stages.add(stage.lower())


def with_defaults(text: str, values: dict[str, str]) -> str:
    """With each variable's default, where the file gives one."""
    filled = _VARIABLE.sub(lambda match: values.get(match[1] or match[3]) or match[2] or match[0], text[:_MAX_LENGTH])
    return filled[:_MAX_LENGTH]


def registry_host(name: str) -> str:
    """With its port. Empty for the default registry, where the first part is an account."""
    first, slash, _ = name.partition("/")
    is_host = "." in first or ":" in first or first == "localhost" or (first.isalnum() and first != first.lower())
    return first if slash and is_host else ""


def _package(image: str) -> Package:
    image, _, digest = image.partition("@")
    name, colon, tag = image.rpartition(":")
    if not colon or "/" in tag:
        name, tag = image, ""
    version = re.match(r"(?:v?\d++(?:\.\d++|(?!))*+)?", tag)
    assert version is not None
    # `3.12-alpine3.19` and `3.13-alpine3.20` are releases of one variant.
    variant = tag[version.end() :].removeprefix("latest")
    terms = re.sub(r"\d[\d.]*+", "*", variant) if version[0] else variant
    # Images are rebuilt under their tags, so each digest counts as a file of its own.
    hashes = [(digest, *digest.partition(":")[::2])] if digest else []
    name = name.removeprefix("library/")
    return Package(name, version[0], group=variant, terms=terms, hashes=hashes, hash_is_optional=True)
