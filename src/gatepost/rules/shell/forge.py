"""`gh` and `glab`: writes through their APIs."""

from __future__ import annotations

from gatepost.known.programs.forges import JQ_OPTIONS
from gatepost.model.command import UNKNOWN, Command
from gatepost.rules.shell import kinds
from gatepost.rules.shell.forge_call import ForgeCall
from gatepost.rules.shell.forge_hosts import check_hosts
from gatepost.rules.shell.kinds import Kind, Objection
from gatepost.rules.shell.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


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
    yield from check_hosts(call, place)
    if call.group != "api" or not call.verb:
        return
    path = "/" + call.verb.lower().partition("#")[0].partition("?")[0].strip("/") + "/"
    if kind := _graphql_effect(call) if path.endswith("/graphql/") else _rest_effect(call, path):
        yield Objection(kind)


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
