"""Which hosts are trusted, and which are new to the repository."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatepost.model.context import Context
    from gatepost.parsers.urls import Url

_RESERVED = (".localhost", ".example.com", ".example.net", ".example.org")
_THIS_MACHINE = ("0.0.0.0", "::", "::1", "0:0:0:0:0:0:0:1", "localhost.localdomain")
# Anyone can publish on these, so the host alone says little. Each maps to the forge whose accounts it serves.
_SHARED_FORGES = {
    **dict.fromkeys(
        ("github.com", "www.github.com", "raw.github.com", "codeload.github.com", "raw.githubusercontent.com"),
        "github.com",
    ),
    **{
        host: host
        for host in (
            *("gist.github.com", "gist.githubusercontent.com", "gitlab.com", "bitbucket.org", "codeberg.org"),
            *("gitea.com", "gitee.com", "git.sr.ht", "dev.azure.com", "huggingface.co"),
            *("s3.amazonaws.com", "storage.googleapis.com"),
        )
    },
}


def is_trusted(url: Url, trusted_hosts: Iterable[str]) -> bool:
    """Loopback, the example domains, and what policy names."""
    return is_loopback(url.host) or ("." + url.host).endswith(_RESERVED) or is_listed(url, trusted_hosts)


def is_loopback(host: str) -> bool:
    address = host.removeprefix("::ffff:")
    if address.startswith("127.") and address.count(".") == 3 and address.replace(".", "").isdigit():
        return True
    return host in _THIS_MACHINE or ("." + host).endswith(".localhost")


def is_listed(url: Url, trusted_hosts: Iterable[str]) -> bool:
    """Whether policy names it as `host`, `*.host` or `host/owner`."""
    from gatepost.parsers.urls import parse_url

    for entry in trusted_hosts:
        wanted = parse_url(entry if "://" in entry else "https://" + entry)
        if wanted is None:
            continue
        same_host = url.host.endswith(wanted.host[1:]) if wanted.host.startswith("*.") else url.host == wanted.host
        if same_host and (url.path.lower().removesuffix(".git") + "/").startswith(
            wanted.path.lower().removesuffix(".git") + "/"
        ):
            return True
    return False


def is_new(url: Url, context: Context, by_owner: bool = False) -> bool:
    """Neither trusted nor in the base tree. With `by_owner`, a known host's other accounts are new too."""
    if is_trusted(url, context.trusted_hosts):
        return False
    name, base = name_of(url, by_owner), context.base
    if name in base.facts("host"):
        return False
    # Lockfiles are slow to parse, so they are asked only about a host that one of them may hold.
    if _is_always_spelled_out(url.host) and url.host not in base.facts("mention"):
        return True
    return name not in base.facts("registry")


def _is_always_spelled_out(host: str) -> bool:
    """Not a forge, which has short forms such as `github:owner/name`, nor a name that is written in several ways."""
    is_plain = host.replace(".", "").replace("-", "").isalnum() and host.rpartition(".")[2].isalpha()
    return is_plain and "." in host and "xn--" not in host and host not in _SHARED_FORGES


def owner_counts(url: Url) -> bool:
    """Whether this is a git repository or lies on a shared forge."""
    if url.owner == "*":
        # A template fills it in.
        return False
    return url.host in _SHARED_FORGES or url.path.endswith(".git") or url.scheme.partition("+")[0] == "git"


def name_of(url: Url, by_owner: bool = False) -> str:
    """`host` or `host/owner`: how a message, a finding's subject and the survey name a destination."""
    if by_owner and url.owner:
        return f"{_SHARED_FORGES.get(url.host, url.host)}/{url.owner}"
    return url.host


def facts_of(url: Url) -> tuple[str, str]:
    """What using this URL makes known."""
    return url.host, name_of(url, by_owner=True)
