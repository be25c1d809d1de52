"""Gemfile and gemspecs. They are Ruby, so only literal arguments are read."""

from __future__ import annotations

import re

from gatepost.model.package import Inventory, Package
from gatepost.parsers.lines import numbered_lines
from gatepost.parsers.sources import locate, table_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_CALL = re.compile(r"\b(gem|plugin|add_\w{0,12}dependency|git|github|path|eval_gemfile)\b[ \t(]*+(?![=:.,)]|$)(.*)")
_ARGUMENT = re.compile(rf"""(?:\b(\w++)["']?\s*+(?::(?!:)|=>)\s*+)?({_STRING})""")


def read(path: str, data: bytes) -> Inventory:
    manifest = Inventory()
    if path.endswith(".gemspec"):
        manifest.project = path.rpartition("/")[2].removesuffix(".gemspec")
    # The source of a `git "..." do` block, and one empty entry for each other open block.
    blocks: list[dict[str, str]] = [{}]
    for statement in statements(data):
        call = _CALL.search(statement)
        found = [(key, text[1:-1]) for key, text in _ARGUMENT.findall(call[2])] if call else []
        plain, options = [text for key, text in found if not key], {key: text for key, text in found if key}
        opened = blocks[-1]
        if call and call[1] in ("git", "github", "path") and call.start() == 0 and plain:
            opened = {call[1]: plain[0], **options}
        elif call and call[1] not in ("git", "github", "path") and (plain or call.start() == 0):
            # A name that is computed stands for itself.
            name, *others = plain or [call[2]]
            # Strings in a condition are no versions.
            versions = [text for text in others if text.lstrip("<>=~! ")[:1].isdecimal()]
            rest = "".join(_ARGUMENT.sub(lambda match: match[0] if match[1] else "", call[2]).split())
            group = (
                call[1] + rest.replace('"', "'").strip(",()") + "".join(text for text in others if text not in versions)
            )
            manifest.packages.append(_gem(name, ", ".join(versions), {**opened, **options}, group))
        if re.search(r"\bdo\b[^\"']{0,80}$|^(?:if|unless|case|begin|def)\b", statement):
            blocks.append(opened)
        elif statement == "end" and len(blocks) > 1:
            blocks.pop()
    return manifest


def statements(data: bytes) -> Iterator[str]:
    """Without comments, and joined where a line ends in a comma or an open bracket."""
    text = re.sub(rf"({_STRING})|#.*", r"\1", "\n".join(line for _, line in numbered_lines(data)))
    text = re.sub(r"([,(\\])[ \t]*+\n\s*+", r"\1 ", text)
    return filter(None, map(str.strip, re.split(r"[\n;]", text)))


def _gem(name: str, version: str, options: dict[str, str], group: str) -> Package:
    for forge in ("github", "gitlab", "bitbucket", "gist"):
        if forge in options:
            options["git"] = (locate(f"{forge}:{options[forge]}") or {})["source"]
    return Package(name, version, group=group, **table_source(options))
