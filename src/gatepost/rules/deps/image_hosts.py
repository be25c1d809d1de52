"""Images from a new host. `remote.hosts` finds the plain spellings, and this the others, under the same rule."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.known.ecosystems import format_of
from gatepost.known.file_kinds import is_test
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.manifests.images import registry_host
from gatepost.parsers.urls import Url, read_address
from gatepost.rules.deps.project import readable
from gatepost.rules.remote import hosts
from gatepost.rules.remote.texts import SCRIPT_HOST
from gatepost.rules.remote.triggers import is_read_whole
from gatepost.rules.remote.trusted_hosts import is_new
from gatepost.text import listing, short


def judge(change: Change, context: Context) -> Iterator[Finding]:
    return judge_images(change, change, context)


def judge_images(images: Change, change: Change, context: Context) -> Iterator[Finding]:
    """`images` is `change` itself, or a Dockerfile that stands for the images which that chooses."""
    earlier = {url.host for url in _addresses(images.path, *images.parents)}
    urls = (url for url in _addresses(images.path, images.new) if url.host not in earlier)
    new = {url.host for url in urls if is_new(url, context)}
    if new:
        new -= _found_in_text(change, context)
    if new:
        new -= _in_use(images.path, context)
    if names := sorted(new):
        yield SCRIPT_HOST.finding(
            f"An image comes from a host new to the repository: {listing([*map(short, names)])}",
            content=names,
            path=change.path,
            line=change.first_line,
            subjects=[("host", name) for name in names],
            gains=[Gain(Kind.HOST, short(name)) for name in names],
        )


def _addresses(path: str, *versions: bytes | None) -> Iterator[Url]:
    for name in (name for inventory in readable(path, *versions) for name in inventory.names):
        host = registry_host(name)
        if host and (url := read_address("docker", host, name.removeprefix(host))):
            yield url


def _found_in_text(change: Change, context: Context) -> set[str]:
    """The hosts that `remote.hosts` is sure to report. It reads a Compose file only if an added line has a keyword."""
    added = change.excerpts[0].data.split(b"\n") if change.excerpts else []
    has_keyword = any(line.startswith(b" ") and line.lstrip(b" ").startswith(b"image: ") for line in added)
    if not has_keyword and not is_read_whole(change, context):
        return set()
    findings = (finding for finding in hosts.judge(change, context) if finding.rule == SCRIPT_HOST.id)
    return {name for finding in findings for _, name in finding.subjects}


def _in_use(path: str, context: Context) -> set[str]:
    """The hosts of the images in the trusted tree's other files."""
    own = format_of(path)
    paths = (other for other in context.base.paths() if format_of(other) is own and not is_test(other))
    return {url.host for other in paths for url in _addresses(other, context.base.read(other))}
