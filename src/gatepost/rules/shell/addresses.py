"""The host that an address in a command names, and whether it is trusted."""

from __future__ import annotations

from gatepost.model.command import is_known
from gatepost.parsers.urls import Url, parse_url
from gatepost.rules.remote.trusted_hosts import is_trusted
from gatepost.rules.shell import kinds
from gatepost.rules.shell.kinds import Objection
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.shell.place import Place


def check_address(address: str, place: Place) -> Iterator[Objection]:
    url = url_shown(address, any_port=True)
    if url is None:
        yield Objection(kinds.CONNECTS_UNSEEN)
    elif not is_trusted(url, place.trusted_hosts):
        yield Objection(kinds.CONNECTS, short(url.host, 60), subjects=[("host", url.host)])


def url_shown(address: str, *, any_port: bool = False) -> Url | None:
    """None where only a run would tell the host. With `any_port`, a variable may hold the port."""
    address = address if "://" in address.partition("?")[0][:16] else "http://" + address
    scheme, _, rest = address.partition("://")
    authority, slash, path = rest.partition("/")
    host, colon, port = authority.rpartition(":")
    if any_port and colon and len(port) == 1 and not is_known(port):
        authority = host
    if not is_known(authority) or any(char in authority for char in "{\\"):
        return None
    return parse_url(f"{scheme}://{authority}{slash}{path}")
