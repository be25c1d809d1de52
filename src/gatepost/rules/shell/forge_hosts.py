"""The hosts that `gh` and `glab` are sent to. They take their requests, and may take their token, to any."""

from __future__ import annotations

from gatepost.known.programs.forges import PUBLIC_HOSTS, REPOSITORY_OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.shell.forge_call import ForgeCall
    from gatepost.rules.shell.kinds import Objection
    from gatepost.rules.shell.place import Place


def check_hosts(call: ForgeCall, place: Place) -> Iterator[Objection]:
    for repository in _repositories(call):
        yield from check_repository(repository, place)
    for host in call.options.values("--hostname"):
        yield from check_host(host, place)
    if call.group == "api" and "://" in call.verb:
        yield from check_host(call.verb, place)


def _repositories(call: ForgeCall) -> list[str]:
    """The repositories, issues and pull requests that the call names."""
    named: list[str] = [*call.options.values(f"{REPOSITORY_OPTIONS} --branch-repo")]
    operands = call.options.operands[2:]
    if (call.group, call.verb) == ("mr", "create"):
        named += call.options.values("-H --head")
    elif call.group in ("pr", "mr", "issue") and call.verb != "create":
        named += [word for word in operands if word.lower().startswith(("https://", "http://"))]
    elif call.group == "repo" and call.verb in ("view", "fork", "sync"):
        named += operands
    return named


def check_repository(repository: str, place: Place) -> Iterator[Objection]:
    """`OWNER/NAME` is on the usual host. A URL, `git@HOST:` or `HOST/OWNER/NAME` names its own."""
    first, *rest = repository.split("/")
    if "://" in repository or (len(rest) > 1 and "." in first.strip(".")):
        yield from check_host(repository, place)
    elif "@" in first and ":" in first:
        yield from check_host(first.partition(":")[0], place)


def check_host(address: str, place: Place) -> Iterator[Objection]:
    """The public forges pass, and so does the host of one of the project's remotes."""
    from gatepost.parsers.urls import parse_url
    from gatepost.rules.shell.addresses import check_address, url_shown

    url = url_shown(address)
    if url and url.host in PUBLIC_HOSTS:
        return
    remotes = place.lookups().remotes(place.root, pushes=False) if place.lookups else []
    own = filter(None, (parse_url(each) for _, each in remotes))
    if not (url and url.host in [each.host for each in own]):
        yield from check_address(address, place)
