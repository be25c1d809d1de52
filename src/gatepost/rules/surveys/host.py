"""The hosts that the tree already uses, as `host` and `host/owner`.

Docs, data, comments and tests can name any host without a finding, so they make none known.
"""

from __future__ import annotations

from gatepost.rules.destinations import find_destinations
from gatepost.rules.filekinds import is_data, is_doc, is_script, is_test
from gatepost.rules.hosts import facts_of
from gatepost.text import decode


def wants(path: str) -> bool:
    return not is_doc(path) and not is_data(path) and (not is_test(path) or is_script(path))


def extract(path: str, data: bytes) -> set[str]:
    text = decode(data)
    if "\0" in text:
        return set()
    return {fact for _, url in find_destinations(path, text.replace("\r\n", "\n")) for fact in facts_of(url)}
