"""Gemfile and gemspecs. They are Ruby, so only literal arguments are read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gatepost.model.package import Inventory, Package
from gatepost.parsers.lines import numbered_lines
from gatepost.parsers.sources import locate, table_source

_SOURCE_BLOCKS = ("git", "github", "path")
_REGISTRY = re.compile(r"""source[ \t(]++["']([^"'\n]++)""")
_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_CALL = re.compile(r"\b(gem|plugin|add_\w{0,12}dependency|git|github|path|eval_gemfile)\b[ \t(]*+(?![=:.,)]|$)(.*)")
_ARGUMENT = re.compile(rf"""(?:\b(\w++)["']?\s*+(?::(?!:)|=>)\s*+)?({_STRING})""")


def read(path: str, data: bytes) -> Inventory:
    manifest = Inventory()
    if path.endswith(".gemspec"):
        manifest.project = path.rpartition("/")[2].removesuffix(".gemspec")
    # The source of a `git "..." do` block, and one empty entry for each other open block.
    blocks: list[dict[str, str]] = [{}]
    default = ""
    for statement in statements(data):
        call = _CALL.search(statement)
        opened = blocks[-1]
        if call and call[1] in _SOURCE_BLOCKS:
            plain, options = literal_arguments(call[2])
            if call.start() == 0 and plain:
                opened = {call[1]: plain[0], **options}
        elif call and (package := _requested(call, opened)):
            manifest.packages.append(package)
        elif registry := _REGISTRY.match(statement):
            opened = {"source": registry[1]}
            if not default and not re.search(r"\bdo$", statement):
                default = registry[1].rstrip("/")
        if re.search(r"\bdo\b[^\"']{0,80}$|^(?:if|unless|case|begin|def)\b", statement):
            blocks.append(opened)
        elif statement == "end" and len(blocks) > 1:
            blocks.pop()
    for package in manifest.packages:
        if package.registry.rstrip("/") == default:
            package.registry = ""
    return manifest


def statements(data: bytes) -> Iterator[str]:
    """Without comments, and joined where a line ends in a comma or an open bracket."""
    text = re.sub(rf"({_STRING})|#.*", r"\1", "\n".join(line for _, line in numbered_lines(data)))
    text = re.sub(r"([,(\\])[ \t]*+\n\s*+", r"\1 ", text)
    return filter(None, map(str.strip, re.split(r"[\n;]", text)))


def literal_arguments(text: str) -> tuple[list[str], dict[str, str]]:
    """The strings that stand alone, and those that are given to a key."""
    found = [(key, string[1:-1]) for key, string in _ARGUMENT.findall(text)]
    return [string for key, string in found if not key], {key: string for key, string in found if key}


def _requested(call: re.Match[str], block_options: dict[str, str]) -> Package | None:
    method, arguments = call.groups()
    plain, options = literal_arguments(arguments)
    if not plain and call.start() != 0:
        return None
    # A name that is computed stands for itself.
    name, *others = plain or [arguments]
    # Strings in a condition are no versions.
    versions = [text for text in others if text.lstrip("<>=~! ")[:1].isdecimal()]
    rest = "".join(_ARGUMENT.sub(lambda match: match[0] if match[1] else "", arguments).split())
    group = method + rest.replace('"', "'").strip(",()") + "".join(text for text in others if text not in versions)
    return _gem(name, ", ".join(versions), {**block_options, **options}, group)


def _gem(name: str, version: str, options: dict[str, str], group: str) -> Package:
    for forge in ("github", "gitlab", "bitbucket", "gist"):
        if forge in options:
            options["git"] = (locate(f"{forge}:{options[forge]}") or {})["source"]
    return Package(name, version, registry=options.get("source", ""), group=group, **table_source(options))
