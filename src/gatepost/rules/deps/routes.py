"""Dependency confusion by the settings: names that had a registry of their own are sent to another known one."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.known.ecosystems import format_of, registry_syntax
from gatepost.model.change import Change, as_utf8
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.registry_routes import ANY_NAME, Routes, read_routes, route_of
from gatepost.parsers.urls import parse_url
from gatepost.rules.deps.confusion import looks_private
from gatepost.rules.deps.origins import shown
from gatepost.rules.deps.project import folder_of, readable
from gatepost.rules.deps.signs import CONFUSION
from gatepost.rules.deps.texts import TAMPERED
from gatepost.rules.remote.trusted_hosts import is_listed
from gatepost.text import listing


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if not change.new or not change.parents:
        return
    new, *earlier = (_routes(change.path, data) for data in (change.new, *change.parents))
    if not new or new in earlier or not all(old.keys() - {ANY_NAME} for old in earlier):
        return
    names = sorted(_asked_below(folder_of(change.path), context))
    if moved := [name for name in names if all(_is_moved(name, old, new, context) for old in earlier)]:
        signs = [CONFUSION.about(shown(name), f"{name} {sorted(new[route_of(name, new)])}") for name in moved]
        yield TAMPERED.finding(
            listing([sign.gain.phrase for sign in signs]) + ".",
            content=[sign.content for sign in signs],
            path=change.path,
            line=change.first_line,
            gains=[sign.gain for sign in signs],
        )


def _routes(path: str, data: bytes) -> Routes:
    try:
        return read_routes(registry_syntax(path), path, as_utf8(data))
    except DocumentError:
        # `remote.registry` reports it.
        return {}


def _asked_below(folder: str, context: Context) -> set[str]:
    paths = (path for path in {*context.base.paths(), *context.changes.paths} if path.startswith(folder))
    manifests = (path for path in paths if (found := format_of(path)) and not found.is_lockfile)
    return {name for path in manifests for found in readable(path, context.read_current(path)) for name in found.names}


def _is_moved(name: str, old: Routes, new: Routes, context: Context) -> bool:
    were, now = (routes.get(route_of(name, routes), set()) for routes in (old, new))
    if not were or not were.isdisjoint(old.get(ANY_NAME, ())):
        return False
    was_private = any(map(looks_private, were))
    taken = [address for address in now - were if was_private or not looks_private(address)]
    return any(_is_known_other(address, were, old, context) for address in taken)


def _is_known_other(address: str, were: set[str], old: Routes, context: Context) -> bool:
    """A registry that nothing has used is judged as a new one, and a new path on the old host is the same owner's."""
    if any(address in addresses for addresses in old.values()):
        return True
    url = parse_url(address)
    if url is None or url.host in {left.host for left in map(parse_url, were) if left}:
        return False
    return url.host in context.base.facts("registry") or is_listed(url, context.trusted_hosts)
