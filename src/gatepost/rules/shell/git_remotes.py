"""What the repository's own remotes tell about a URL or a ref that a git command names."""

from __future__ import annotations

from gatepost.model.command import is_known
from gatepost.parsers.urls import parse_url

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.command import Command
    from gatepost.rules.shell.git_call import GitCall
    from gatepost.rules.shell.place import Place

# What stands before the path of a repository on a forge.
_SPELLINGS = ("https://{}/", "git@{}:", "ssh://git@{}/")


def remote_at(address: str, call: GitCall, command: Command, place: Place) -> str | None:
    """The name of the remote that the call would reach at this address."""
    remotes = _remotes(call, command, place)
    return next((name for name, url in remotes if _without_suffix(address) in _spellings(url)), None)


def fetches_beside_remotes(call: GitCall, command: Command, place: Place) -> bool:
    """As in `git fetch URL topic:refs/remotes/fork/topic`. Only the refs of a configured remote vouch for commits."""
    if call.subcommand != "fetch" or call.options.has("--stdin --refmap") or not all(map(is_known, call.words)):
        return False
    # Where letter case does not count, `Origin` is `origin`.
    names = {name.lower().partition("/")[0] for name, _ in _remotes(call, command, place)}
    for refspec in call.options.operands[1:]:
        match refspec.lower().partition(":")[2].split("/"):
            case ["refs", "remotes", name, _, *_] if name not in names and name.replace("-", "").isalnum():
                continue
        return False
    return bool(names)


def _remotes(call: GitCall, command: Command, place: Place) -> list[tuple[str, str]]:
    folder = call.folder
    if not (place.lookups and is_known(folder) and place.in_project(folder)):
        return []
    if call.leading.has("--git-dir") or "GIT_DIR" in command.environment:
        return []
    return place.lookups().remotes(folder, pushes=call.subcommand == "push")


def only_changes_protocol(key: str, value: str) -> bool:
    """`url.https://HOST/.insteadOf=git@HOST:`, or the other way round. The key is in lower case."""
    start, _, name = key.removeprefix("url.").rpartition(".")
    url = parse_url(start)
    if not (key.startswith("url.") and name in ("insteadof", "pushinsteadof") and url and is_known(key)):
        return False
    return {start, value} <= {each.format(url.host) for each in _SPELLINGS}


def _spellings(address: str) -> list[str]:
    """Another port, user or protocol may be another server, so such an address has only its own."""
    address, url = _without_suffix(address), parse_url(address)
    usual = [each.format(url.host) + _without_suffix(url.path[1:]) for each in _SPELLINGS] if url else []
    return usual if address in usual else [address] if url else []


def _without_suffix(address: str) -> str:
    return address.removesuffix("/").removesuffix(".git")
