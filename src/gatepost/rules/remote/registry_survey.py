"""Where the tree already gets packages from. A host that only source code calls is no package source."""

from __future__ import annotations

from gatepost.rules.deps.origins import distinct_urls, facts
from gatepost.rules.deps.project import readable, readable_registries
from gatepost.rules.remote import mention_survey

wants = mention_survey.wants


def extract(path: str, data: bytes) -> set[str]:
    addresses = {url for found in readable(path, data) for url in found.urls}
    configured = distinct_urls(value for _, value in readable_registries(path, data))
    return facts([*distinct_urls(addresses), *configured]) | {f"registry {url!r}" for url in configured}
