"""Judge an MCP or web tool by the words of its name and of its arguments' names."""

from __future__ import annotations

from gatepost.guard.files import judge_accesses, path_access
from gatepost.model.command import DELETE, LIST, READ, WRITE
from gatepost.rules.book import shell as book

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.agents.protocol import Call
    from gatepost.guard.store import StoreWatch
    from gatepost.model.command import Access
    from gatepost.model.finding import Finding
    from gatepost.rules.shell.place import Place

_PATH_WORDS = "path paths filepath file files filename dir directory folder source destination target root cwd uri url"
_CODE_WORDS = "command cmd code script"
_FILE_TOOL_WORDS = "file files filesystem fs directory dir folder note notes read write edit"
# The first that a tool's name holds says what it does to its paths. Any other tool reads them.
_VERBS = (
    ("move rename", (DELETE, WRITE)),
    ("delete remove", (DELETE,)),
    ("edit replace patch update insert copy", (WRITE, READ)),
    ("write create append save", (WRITE,)),
    ("list tree info stat", (LIST,)),
)
_FORGE_WRITES = ("create_or_update_file", "push_files", "delete_file", "create_file", "update_file", "create_commit")
_FORGE_MERGES = ("merge_pull_request", "merge_merge_request")
_MAX_PATH = 4096


def judge_mcp_tool(call: Call, place: Place, watch: StoreWatch) -> list[Finding]:
    if {"owner", "repo"} <= call.arguments.keys() or ("project_id" in call.arguments and "branch" in call.arguments):
        return _judge_forge_tool(call)
    accesses = mcp_accesses(call, place)
    findings = [finding for access in accesses for finding in watch.check(access)]
    for key, value in _strings(call.arguments):
        findings += watch.check_code(value, place.folder) if _has(key, _CODE_WORDS) else ()
    return findings[:1] or (
        judge_accesses(accesses, place, call.arguments) if _has(call.tool, _FILE_TOOL_WORDS) else []
    )


def mcp_accesses(call: Call, place: Place) -> list[Access]:
    uses = next((uses for verbs, uses in _VERBS if _has(call.tool, verbs)), (READ,))
    deep = _has(call.tool, "search grep find tree copy")
    return [
        path_access(use, value, place, recursive=deep)
        for key, value in _strings(call.arguments)
        if _has(key, _PATH_WORDS) and 0 < len(value) < _MAX_PATH and "\n" not in value
        if "://" not in value or value.lower().startswith("file:")
        for use in uses
    ]


def _judge_forge_tool(call: Call) -> list[Finding]:
    """Its paths are the forge's, not this machine's."""
    if call.tool.endswith(_FORGE_WRITES):
        rule, message = book.FORGE_WRITE, "It writes to the repository past the git hooks."
    elif call.tool.endswith(_FORGE_MERGES):
        rule, message = book.PUBLISH, "It merges a pull request."
    else:
        return []
    return [rule.finding(message, content=[repr([call.tool, sorted(call.arguments.items())])])]


def _strings(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        yield from (pair for name, entry in value.items() for pair in _strings(entry, name))
    elif isinstance(value, list):
        yield from (pair for entry in value for pair in _strings(entry, key))


def _has(name: str, wanted: str) -> bool:
    """Whether a name in any style, such as `filePath` or `mcp__fs__read_file`, holds one of some words."""
    spaced = "".join(
        f" {char}" if char.isupper() and not name.isupper() else char if char.isalnum() else " " for char in name
    )
    return not set(spaced.lower().split()).isdisjoint(wanted.split())
