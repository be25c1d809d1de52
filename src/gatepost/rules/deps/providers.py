"""Terraform's providers: programs that `init` downloads and `plan` runs. Many modules keep no lockfile."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from posixpath import dirname
from typing import NamedTuple

from gatepost.known.ecosystems import PROVIDER_BLOCK, TERRAFORM_CODE
from gatepost.known.file_kinds import is_test
from gatepost.model.change import Change
from gatepost.model.context import Base, Context
from gatepost.model.finding import Finding, Rule
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.terraform_providers import read_providers
from gatepost.parsers.urls import read_address
from gatepost.rules.deps.texts import CHANGED, SOURCE, UNREADABLE
from gatepost.rules.remote.trusted_hosts import is_new
from gatepost.rules.shared.gains import describe
from gatepost.rules.shared.watched import unparsable
from gatepost.text import short

# A local name and a source.
Provider = tuple[str, str]


class _Objection(NamedTuple):
    rule: Rule
    source: str
    gain: Gain
    # What an exception in policy may name.
    subject: tuple[str, str]


def judge(change: Change, context: Context) -> Iterator[Finding]:
    try:
        new = read_providers(change.path, change.new or b"")
    except DocumentError as error:
        yield unparsable(UNREADABLE, change, error)
        return
    new.difference_update(*(_readable(change.path, data) for data in change.parents))
    if not new:
        return
    objections = list(_objections(sorted(new), dirname(change.path), context))
    for rule in (SOURCE, CHANGED):
        if found := [each for each in objections if each.rule is rule]:
            gains = list(dict.fromkeys(each.gain for each in found))
            yield rule.finding(
                describe("", gains),
                content=[each.source for each in found],
                path=change.path,
                line=change.first_line,
                subjects=[each.subject for each in found],
                gains=gains,
            )


def _objections(providers: list[Provider], folder: str, context: Context) -> Iterator[_Objection]:
    trusted = _trusted(context.base)
    in_module = {provider for path, each in trusted.items() if dirname(path) == folder for provider in each}
    in_use = {source for path, each in trusted.items() if not is_test(path) for _, source in each}
    in_use.update(source for _, source in in_module)
    names = {name for name, _ in in_module}
    hosts = set(map(_host, in_use))
    for name, source in providers:
        host = _host(source)
        if host and host not in hosts and _is_new_host(host, context):
            yield _Objection(SOURCE, source, Gain(Kind.HOST, short(host), "a provider from {}"), ("host", host))
        elif name in names and not _keeps_owner(name, source, in_module):
            gain = Gain(Kind.PACKAGE_SOURCE, short(source), "another source for a provider, {}")
            yield _Objection(SOURCE, source, gain, ("package", source))
        elif source not in in_use:
            yield _Objection(CHANGED, source, Gain(Kind.PACKAGE, short(source), "provider {}"), ("package", source))


@lru_cache(maxsize=1)
def _trusted(base: Base) -> dict[str, set[Provider]]:
    """The providers in the trusted tree, by the file that asks for them."""
    paths = (path for path in base.paths() if path.lower().endswith(TERRAFORM_CODE))
    return {path: _readable(path, base.read(path) or b"") for path in paths}


def _readable(path: str, data: bytes) -> set[Provider]:
    try:
        return read_providers(path, data) if PROVIDER_BLOCK in data else set()
    except DocumentError:
        return set()


def _host(source: str) -> str:
    """Empty for the default registry."""
    return "/".join(source.split("/")[:-2])


def _is_new_host(host: str, context: Context) -> bool:
    url = read_address("https", host)
    return url is None or is_new(url, context)


def _keeps_owner(name: str, source: str, earlier: set[Provider]) -> bool:
    """Whether only the host differs, as when a module moves to a mirror that is known."""
    return any(name == old_name and old.split("/")[-2:] == source.split("/")[-2:] for old_name, old in earlier)
