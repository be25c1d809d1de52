"""How a package's source is named when it is compared with those already in use."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from gatepost.model.package import Package
from gatepost.parsers.urls import Url, parse_url
from gatepost.rules.remote.trusted_hosts import name_of, owner_counts
from gatepost.text import short


def distinct_urls(addresses: Iterable[str]) -> list[Url]:
    """One for each host and owner: a lockfile has thousands of URLs."""
    heads = set(map(_head, addresses))
    return [url for url in map(_parsed, sorted(heads)) if url] if heads else []


_parsed = lru_cache(maxsize=4096)(parse_url)


@lru_cache(maxsize=4096)
def _head(address: str) -> str:
    # A Gemfile's `github:` may hold a whole address. The package's source keeps both, as approvals bind to it.
    address = address.replace("https://github.com/https://github.com/", "https://github.com/", 1)
    parts = address.split("/", 5)[:5]
    is_plain = "/." not in address and "/%2" not in address and all(parts[2:])
    return "/".join(parts) if is_plain else address


def shown(text: str) -> str:
    """A name or version for a message. Some are URLs, whose login or query may be a secret."""
    if "://" in text:
        start, marks, rest = text.partition("://")
        authority, slash, path = rest.partition("/")
        text = (start + marks + authority.rpartition("@")[2] + slash + path).partition("?")[0]
    return short(text)


def label(package: Package) -> str:
    return f"{shown(package.name)} {shown(package.version)}".strip()


def origin(url: Url, *, is_git: bool = False) -> str:
    """`host`, or `host/owner` where anyone can publish."""
    if url.host == "api.github.com":
        return "github.com/" + url.path.lower().removeprefix("/repos").strip("/").partition("/")[0]
    return name_of(url, is_git or owner_counts(url))


def facts(urls: Iterable[Url]) -> set[str]:
    """What using these URLs makes known."""
    found = set()
    for url in urls:
        named = origin(url, is_git=True)
        found |= {url.host, named, named.partition("/")[0], f"{url.scheme.rpartition('+')[2]}://{url.host}"}
    return found
