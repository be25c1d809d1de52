"""`gh` and `glab`: the hosts that they reach, and writes through their APIs."""

from __future__ import annotations

from gatepost.known.programs.forges import JQ_OPTIONS, REPOSITORY_OPTIONS
from gatepost.model.command import UNKNOWN, Command
from gatepost.rules.shell import kinds
from gatepost.rules.shell.forge_call import ForgeCall
from gatepost.rules.shell.kinds import Kind, Objection
from gatepost.rules.shell.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


_OWN_HOSTS = ("api.github.com/", "github.com/", "gitlab.com/")
_ITEMS = ("/pull/", "/issues/", "/merge_requests/")
_GIT_DATA = (
    "/contents/",
    "/git/",
    "/repository/files",
    "/repository/commits",
    "/repository/branches",
    "/repository/tags",
    "/merges/",
)
_GIT_MUTATIONS = ("createcommitonbranch", "createref", "updateref", "deleteref", "mergebranch", "commitcreate")
# Talk on issues and pull requests.
_TALK = (
    "/comments",
    "/reviews",
    "/replies",
    "/reactions",
    "/labels",
    "/assignees",
    "/requested_reviewers",
    "/notes",
    "/discussions",
)
_TALK_MUTATIONS = ("reviewthread", "comment", "reaction", "label", "pullrequestreview", "subissue")


def check(command: Command, place: Place) -> Iterator[Objection]:
    call = ForgeCall(command.name, command.arguments)
    for program in call.options.values(JQ_OPTIONS):
        from gatepost.rules.shell.filters import check_jq

        yield from check_jq(program)
    for repository in _repositories(call):
        yield from check_repository(repository, place)
    if call.group != "api" or not call.verb:
        return
    addresses = [call.verb] if "://" in call.verb else []
    for address in [*addresses, *call.options.values("--hostname")]:
        yield from check_host(address, place)
    path = "/" + call.verb.lower().partition("#")[0].partition("?")[0].strip("/") + "/"
    if kind := _graphql_effect(call) if path.endswith("/graphql/") else _rest_effect(call, path):
        yield Objection(kind)


def _repositories(call: ForgeCall) -> list[str]:
    """After other verbs, an address may be the value of an option that the table does not list."""
    named: list[str] = [*call.options.values(REPOSITORY_OPTIONS)]
    operands = call.options.operands[2:]
    if call.group in ("pr", "mr", "issue"):
        named += [word for word in operands if "://" in word and any(part in word for part in _ITEMS)]
    elif call.group == "repo" and call.verb in ("view", "fork", "sync"):
        named += operands
    return named


def check_repository(repository: str, place: Place) -> Iterator[Objection]:
    """`OWNER/NAME` is on the usual host. A URL, `git@HOST:` or `HOST/OWNER/NAME` names its own."""
    first, *rest = repository.split("/")
    if "://" in repository or (len(rest) > 1 and "." in first.strip(".")):
        yield from check_host(repository, place)
    elif ":" in first:
        yield from check_host(first.partition(":")[0].rpartition("@")[2], place)


def check_host(address: str, place: Place) -> Iterator[Objection]:
    """The public forges pass, and so does the host of one of the project's remotes."""
    start = address.removeprefix("https://") + "/"
    if start.lower().startswith(_OWN_HOSTS):
        return
    from gatepost.parsers.urls import parse_url
    from gatepost.rules.shell.network import check_address

    remotes = place.lookups().remotes(place.root, pushes=False) if place.lookups else []
    urls = filter(None, (parse_url(url) for _, url in remotes))
    if not any(start.lower().startswith(f"{url.host}/") for url in urls):
        yield from check_address(address, place)


def _graphql_effect(call: ForgeCall) -> Kind | None:
    query = "".join(word.removeprefix("query=") for word in call.fields if word.startswith("query=")).lower()
    if any(name in query for name in _GIT_MUTATIONS) or query[:1] in ("", "@", UNKNOWN):
        return kinds.MAY_WRITE_BY_API
    if "mutation" in query and ("merge" in query or not any(name in query for name in _TALK_MUTATIONS)):
        return kinds.CHANGES_FORGE_BY_API
    return None


def _rest_effect(call: ForgeCall, path: str) -> Kind | None:
    if call.only_reads or not (call.method or call.fields or call.options.has("--input")):
        return None
    if any(part in path for part in _GIT_DATA):
        return kinds.WRITES_BY_API
    if call.method == "DELETE":
        return kinds.DELETES_ON_FORGE
    is_talk = any(part + "/" in path for part in _TALK) or path.rstrip("/0123456789").endswith(("/issues", "/pulls"))
    return None if is_talk or _is_everyday_call(path) else kinds.CHANGES_FORGE_BY_API


def _is_everyday_call(path: str) -> bool:
    """As `gh run rerun` and `gh pr update-branch` make."""
    match path.strip("/").split("/"):
        case ["repos", _, _, "actions", "runs" | "jobs", _, "rerun" | "rerun-failed-jobs"]:
            return True
        case ["repos", _, _, "pulls", _, "update-branch"] | ["markdown"]:
            return True
    return False
