"""Where `curl`, `wget` and their kin connect, and which files they send and save."""

from __future__ import annotations

from gatepost.known.credential_paths import METADATA_HOSTS
from gatepost.known.programs.entry import Client
from gatepost.known.programs.network import ADMIN_PATHS, DATA_SERVICE_PORTS, DELETING_PATHS, PLAIN_HEADERS
from gatepost.known.programs.table import entry_of
from gatepost.known.variables import PROXIES
from gatepost.model.command import READ, WRITE, Command, Word, is_known
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.parsers.urls import Url, parse_url
from gatepost.rules.remote.trusted_hosts import is_listed, is_loopback
from gatepost.rules.shell import kinds
from gatepost.rules.shell.addresses import check_address
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.command import Use

_PROXY_VARIABLES = tuple(name.lower() for name in PROXIES)
# The last three move `.curlrc`.
_STEER_CURL = (*_PROXY_VARIABLES, "curl_home", "xdg_config_home", "home")
_CURL_DETOURS = "-L --location-trusted --follow --alt-svc --proxy1.0 --socks4a --libcurl"


class Request:
    """A call of an HTTP client."""

    def __init__(self, command: Command, client: Client) -> None:
        self.program = program_of(command)
        self.options = Options(command.arguments, client.valued)
        operands = self.options.operands
        # What may name a file to send, with `@`.
        self.data = self.options.values(client.texts)
        if self.program in ("http", "https", "xh"):
            # A method, one address, and the request's items.
            self.data += operands[1:]
            first = next((word for word in operands if not (word.isalpha() and word.isupper())), Word(""))
            operands = [Word("localhost" + first) if first.startswith(":") else first] if first else []
        self.addresses = operands + self.options.values(client.hosts)

    @property
    def saves_by_remote_name(self) -> bool:
        if self.program == "wget":
            return not self.options.has("-O --output-document --spider")
        return self.program == "curl" and self.options.has("-O --remote-name")


def uses(command: Command, client: Client) -> Iterator[Use]:
    request = Request(command, client)
    options = request.options
    yield from ((WRITE, word, False) for word in options.values(client.saves))
    yield from ((READ, word, False) for word in options.values(client.sends + " -K --config -i --input-file"))
    for word in request.data:
        name, sign, path = word.replace("=<", "=@").partition("@")
        if sign and " " not in name and (name[-1:] in ("", "=") or name.isidentifier()):
            yield READ, path.partition(";")[0], False
    if request.program == "curl" and options.has("-n --netrc"):
        yield READ, ".netrc", False
    for address in request.addresses:
        if address.lower().startswith("file:"):
            yield WRITE if options.has("-T --upload-file") else READ, "/" + address[5:].lstrip("/"), False
        elif request.saves_by_remote_name:
            folder = (options.values("-P --directory-prefix --output-dir") or [Word(".")])[-1]
            yield WRITE, f"{folder}/{address.partition('?')[0].rpartition('/')[2]}", False


def check(command: Command, place: Place) -> Iterator[Objection]:
    """For an HTTP client or rsync."""
    client = entry_of(program_of(command)).client
    if not client:
        if any(":" in word.partition("/")[0] for word in Options(command.arguments, "-e --exclude").operands):
            yield Objection(kinds.CONNECTS_TO_MACHINE)
        return
    request = Request(command, client)
    if request.options.has(client.hides_host):
        yield Objection(kinds.CONNECTS_UNSEEN)
    if _deletes_in_service(request):
        yield Objection(kinds.DESTROYS_DATA)
    proxies = [value for name, value in command.environment.items() if name.lower() in _PROXY_VARIABLES]
    for address in request.addresses + proxies:
        if address and not address.lower().startswith("file:"):
            for objection in check_address(address, place):
                if objection.kind is kinds.CONNECTS and not proxies and _is_plain_get(command, request, client):
                    objection.milder = Objection(kinds.FETCHES, objection.subject, subjects=objection.subjects)
                yield objection


def keeps_headers_to_trusted(command: Command, client: Client, place: Place) -> bool:
    """Its headers go only to this machine or to a host that policy names, and are not printed.

    Only curl is known to follow no redirect unless it is told to.
    """
    request = Request(command, client)
    options = request.options
    if request.program != "curl" or any(name.lower() in _STEER_CURL for name in command.environment):
        return False
    steering = f"{client.hides_host} {client.hosts} {client.saves} {client.shows_headers} {_CURL_DETOURS}".split()
    if any(name != "--url" and (options.has(name) or options.abbreviates(name, 4)) for name in steering):
        return False
    return bool(request.addresses) and all(_is_own_server(address, place) for address in request.addresses)


def _is_own_server(address: str, place: Place) -> bool:
    address = address if "://" in address else "http://" + address
    url = parse_url(address)
    if not url or not is_known(address.partition("://")[2].partition("/")[0]):
        return False
    is_named = url.scheme == "https" and ".." not in address and is_listed(url, place.trusted_hosts)
    return is_named or is_loopback(url.host)


def _deletes_in_service(request: Request) -> bool:
    """A request to the project's own server on this machine is everyday testing."""
    methods = [*request.options.values("-X --request --method"), *request.options.operands[:1]]
    for address in request.addresses:
        if "DELETE" in map(str.upper, methods) or any(sign in address for sign in DELETING_PATHS):
            url = parse_url(address if "://" in address else "http://" + address)
            if url and (url.port in DATA_SERVICE_PORTS or not is_loopback(url.host) or _is_admin_api(url)):
                return True
    return False


def _is_admin_api(url: Url) -> bool:
    return any(url.port in ports.split() and url.owner in paths.split() for ports, paths in ADMIN_PATHS.items())


def check_probe(command: Command, place: Place) -> list[Objection] | None:
    """`nc -z HOST PORT` sends nothing, so it counts as a plain GET does. None for any other call."""
    options = Options(command.arguments, "-w -G")
    if not options.has("-z") or any(
        name not in ("-z", "-v", "-w", "-G", "-n", "-4", "-6") for name, _ in options.given
    ):
        return None
    if len(options.operands) != 2 or not options.operands[1].isdigit() or options.operands[0].sources:
        return None
    host = options.operands[0]
    if not host.replace(".", "").replace("-", "").isalnum() or not is_plain_address(host):
        return None
    found = []
    for unknown_host in check_address(host, place):
        found.append(Objection(kinds.CONNECTS_TO_MACHINE))
        found[-1].milder = Objection(kinds.FETCHES, unknown_host.subject, subjects=unknown_host.subjects)
    return found


def _is_plain_get(command: Command, request: Request, client: Client) -> bool:
    """All that it sends is an address which the command spells out."""
    if command.stdin is not None or any(each.operator.startswith("<") for each in command.redirects):
        return False
    if any(word.sources or not is_known(word) for word in command.words):
        return False
    harmless = f"{client.saves} {client.sends_nothing} --url".split()
    for name, value in request.options.given:
        asks_only = name in ("-X", "--request", "--method") and value in ("GET", "HEAD", "OPTIONS")
        is_plain = name in ("-H", "--header") and _is_plain_header(value or "")
        if value is not None and (value.startswith("@") or not (name in harmless or asks_only or is_plain)):
            return False
    others = [word for word in request.options.operands if word not in (*request.addresses, "GET", "HEAD")]
    return not others and all(map(is_plain_address, request.addresses))


def _is_plain_header(header: str) -> bool:
    return header.lower().partition(":")[0] in PLAIN_HEADERS.split() and header.isprintable() and not has_secret(header)


def is_plain_address(address: str) -> bool:
    return _is_web_page(address) and not has_secret(address)


def has_secret(address: str) -> bool:
    from gatepost.rules.credential.secrets.redact import redact

    return redact(address) != address


def _is_web_page(address: str) -> bool:
    url = parse_url(address if "://" in address else "http://" + address)
    if not url or url.scheme not in ("http", "https") or url.user or url.has_password:
        return False
    return not url.host.strip("[").startswith(METADATA_HOSTS)
