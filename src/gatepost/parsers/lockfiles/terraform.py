""".terraform.lock.hcl, as Terraform and OpenTofu write it."""

from __future__ import annotations

import re

from gatepost.model.document import DUPLICATE_KEY, DocumentError
from gatepost.model.package import Hash, Inventory, Package
from gatepost.parsers.lines import numbered_lines

_STRING = r'"[^"\\\n]*+"'
_SETTING = re.compile(rf"(version|constraints|hashes)\s*+=\s*+({_STRING}|\[(?:\s*+{_STRING}\s*+,?|(?!))*+\s*+\])")
_PROVIDER = re.compile(
    rf'\s*+provider\s++"([^"/\\\n]++)/([^"\\\n]++)"\s*+\{{((?:\s*+{_SETTING.pattern}|(?!))*+)\s*+\}}'
)


def read(path: str, data: bytes) -> Inventory:
    text = "\n".join(line for _, line in numbered_lines(data))
    text = re.sub(r"(?m)^[ \t]*+(?:#|//).*|[ \t]#[^\"\n]{0,400}+$", "", text).rstrip()
    lock = Inventory(value=text.split())
    done, seen = 0, set()
    while done < len(text):
        block = _PROVIDER.match(text, done)
        if not block:
            raise DocumentError("it is not a valid Terraform lockfile", text.count("\n", 0, done) + 1)
        host, name, pairs = block[1].lower(), block[2].lower(), _SETTING.findall(block[3])
        settings = dict(pairs)
        if (host, name) in seen or len(settings) < len(pairs):
            raise DocumentError(DUPLICATE_KEY)
        seen.add((host, name))
        hashes = map(_hash, settings.get("hashes", "").split('"')[1::2])
        lock.packages.append(Package(name, settings["version"].strip('"'), source=f"https://{host}", hashes=hashes))
        done = block.end()
    lock.direct = lock.names
    return lock


def _hash(text: str) -> Hash:
    """The `zh` hashes come as one signed list. An `h1` hash is added by each platform that installs the provider."""
    scheme, _, value = text.partition(":")
    return "" if scheme == "zh" else value, scheme, value
