"""After a tool has run: fence what came from outside, with a line that says where from."""

from __future__ import annotations

import os

from gatepost.agents.protocol import MCP, READ_FILE, SHELL, WEB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatepost.agents.protocol import Call, Json, Protocol
    from gatepost.model.command import Access
    from gatepost.rules.shell.place import Place


def fence_result(protocol: Protocol, payload: Json, call: Call) -> Json | None:
    text = protocol.result(payload)
    source = _source(call) if text.strip() else None
    if not source:
        return None
    from gatepost.fence.block import fence_text

    return protocol.with_result(payload, fence_text(text, source))


def _source(call: Call) -> str | None:
    if call.kind == MCP:
        return f"the MCP tool {call.tool}"
    if call.kind == WEB:
        from gatepost.fence.programs import source_label

        return source_label([call.tool, *" ".join(call.texts("url", "prompt")).split()])
    if call.kind == SHELL:
        return _shell_source(call)
    if call.kind == READ_FILE:
        from gatepost.guard.files import tool_accesses

        place = _place(call)
        return _note_source(tool_accesses(call, place), place)
    return None


def _shell_source(call: Call) -> str | None:
    from gatepost.parsers.shell.script import parse_script
    from gatepost.rules.shell.accesses import accesses_of

    place = _place(call)
    commands = parse_script(call.command, place.folder, place.variables).commands
    if call.fence_afterwards:
        from gatepost.fence.programs import source_label
        from gatepost.guard.outside_text import outside_words

        if words := outside_words(call.command, commands):
            return source_label(words)
    # Git and Gatepost name a note without showing it bare.
    readers = (command for command in commands if command.name not in ("git", "gatepost"))
    return _note_source((access for command in readers for access in accesses_of(command)), place)


def _note_source(accesses: Iterable[Access], place: Place) -> str | None:
    from gatepost.guard.disk import reached
    from gatepost.guard.store import marked_notes
    from gatepost.model.command import READ
    from gatepost.parsers.trust import THIRD_PARTY

    paths = (path for access in accesses if access.kind == READ for path in reached(access))
    return next((f"the third-party note {place.show(path)}" for path in marked_notes(paths, THIRD_PARTY)), None)


def _place(call: Call) -> Place:
    """Only to find notes, so it needs no policy."""
    from gatepost.rules.shell.place import Place

    return Place(call.project, home=os.path.expanduser("~"), folder=call.folder)
