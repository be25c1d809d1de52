"""After a tool has run: mask secrets, and fence what came from outside with a line that says where from."""

from __future__ import annotations

import os

from gatepost.agents.protocol import GREP, MCP, READ_FILE, RIPGREP, SHELL, WEB
from gatepost.fence.saved import SavedText
from gatepost.text import rough_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from gatepost.agents.protocol import Call, Json, Protocol
    from gatepost.fence.masking import Masker
    from gatepost.model.command import Access, Command

# With these, a command's words need not be the names of the files that it reads.
_UNPLAIN_SIGNS = ("grep", *"*?[{$`~\\'\"\0")
_REACH_OTHER_FILES = ("cd", "pushd", "rg", "ag", "ack", "find", "fd", "xargs", "parallel", "-C")


def answer_result(protocol: Protocol, payload: Json, call: Call) -> Json | None:
    can_replace = protocol.can_replace(payload)
    had_secret = can_replace and protocol.mask_result(payload, _masker(call).mask)
    given = protocol.result(payload)
    text, source = _sifted(call, given) if given.strip() else (given, None)
    limit = protocol.result_limit if call.kind in (SHELL, MCP) else 0
    if not source:
        if text != given and can_replace:
            return protocol.with_result(payload, _cut(text, limit))
        return protocol.with_masked_result(payload, _cut(text, limit)) if had_secret else None
    from gatepost.fence.block import fence_text
    from gatepost.guard.saving import note_agents_copy

    note_agents_copy(call, text, source)
    # This traces the text too, so it is needed for a warning as well.
    fenced = fence_text(text, source, limit, call.folder)
    # Only outside text that has nothing to take out or to reveal may go with a mere warning.
    is_plain = not had_secret and text == given and not _has_hidden_characters(text)
    if not can_replace or (is_plain and call.kind == MCP and protocol.replacing_loses_more(payload)):
        return protocol.with_warning(payload)
    return protocol.with_result(payload, fenced)


def _masker(call: Call) -> Masker:
    from gatepost.fence.masking import Masker

    if call.kind == SHELL:
        return Masker([call.folder, call.project], call.command)
    # A file that is read, or searched alone, is not named in the result.
    values = (entry for value in call.arguments.values() for entry in (value if isinstance(value, list) else [value]))
    paths = [value for value in values if isinstance(value, str) and "\n" not in value and "\0" not in value]
    return Masker([call.folder, call.project], paths=paths)


def _has_hidden_characters(text: str) -> bool:
    from gatepost.fence.visible import Visible

    visible = Visible()
    visible.feed(text.encode("utf-8", "backslashreplace"))
    visible.finish()
    return bool(visible.hidden)


def _cut(text: str, limit: int) -> str:
    """For a changed result that needs no fence. The end of a command's output tells most."""
    if not limit or len(text) <= limit:
        return text
    start = limit // 5
    gap = f"[... {len(text) - limit} characters cut. Narrow the command to see them ...]"
    return f"{text[:start]}\n{gap}\n{text[start - limit :]}"


def _sifted(call: Call, text: str) -> tuple[str, str | None]:
    """What the model may see, and where that is from if it needs a fence."""
    if call.kind == MCP:
        return text, f"the MCP tool {call.tool}"
    if call.kind == WEB:
        from gatepost.fence.programs import source_label

        return text, source_label([call.tool, *" ".join(call.texts("url", "prompt")).split()])
    if call.running_shell and call.kind != SHELL:
        return text, SavedText().source_of([call.running_shell])
    if call.kind == SHELL and _shows_no_file_or_outside_text(call):
        return text, None
    return _sifted_of_notes(call, text) if call.kind in (SHELL, READ_FILE, GREP, RIPGREP) else (text, None)


def _shows_no_file_or_outside_text(call: Call) -> bool:
    """True for most builds, tests and git commands, which spares loading the shell's parser."""
    from gatepost.fence.layout import listed_programs

    command = call.command
    if any(sign in command for sign in _UNPLAIN_SIGNS):
        return False
    words = rough_words(command)
    names = {os.path.basename(word) for word in words}
    if not names.isdisjoint(_REACH_OTHER_FILES) or (call.fence_afterwards and not names.isdisjoint(listed_programs())):
        return False
    return not any(os.path.lexists(os.path.join(call.folder, word)) for word in words)


def _sifted_of_notes(call: Call, text: str) -> tuple[str, str | None]:
    from gatepost.guard.disk import reached
    from gatepost.model.command import READ
    from gatepost.rules.shell.place import Place

    # Only to find notes, so it needs no policy.
    place = Place(call.project, home=os.path.expanduser("~"), folder=call.folder)
    if call.kind == SHELL:
        from gatepost.guard.store_commands import hides_names, searched_files
        from gatepost.known.programs.table import wraps_of
        from gatepost.parsers.shell.script import parse_script

        commands = parse_script(call.command, place.folder, place.variables, wraps=wraps_of).commands
        accesses, folders = _shell_accesses(commands), [command.folder for command in commands]
        source = _source_of_commands(call, text, commands, accesses)
        note = _third_party_note(path for command in filter(hides_names, commands) for path in searched_files(command))
    else:
        from gatepost.guard.files import tool_accesses

        accesses = tool_accesses(call, place)
        folders = [call.folder, *(access.path for access in accesses if access.recursive)]
        source, note = _source_of_files(text, accesses), None
    reads = [access for access in accesses if access.kind == READ]
    note = note or _third_party_note(path for access in reads for path in reached(access))
    text, note = _sifted_search(text, note, reads, folders)
    return text, source or (note and f"the third-party note {place.show(note)}")


def _source_of_commands(call: Call, text: str, commands: list[Command], accesses: list[Access]) -> str | None:
    source = _outside_source(call.command, commands) if call.fence_afterwards else None
    saved = SavedText()
    if source or not saved or (call.is_wrapped and "<<<STDOUT:" in text):
        return source
    reader = saved.reader_among(commands)
    return reader[1] if reader else _saved_in_search(saved, text, accesses)


def _source_of_files(text: str, accesses: list[Access]) -> str | None:
    from gatepost.guard.disk import reached

    if not (saved := SavedText()):
        return None
    source = saved.source_of(path for access in accesses for path in reached(access))
    return source or _saved_in_search(saved, text, accesses)


def _sifted_search(text: str, note: str | None, reads: list[Access], folders: list[str]) -> tuple[str, str | None]:
    """What a search may show, and the third-party note in it. `note` is one that is known already."""
    from gatepost.guard.disk import listed_files
    from gatepost.model.command import is_known

    if not any(access.recursive or not is_known(access.path) for access in reads):
        return text, note
    from gatepost.guard.found_notes import FoundNotes

    found = FoundNotes(text, [folder for folder in dict.fromkeys(folders) if is_known(folder)])
    note = note or found.third_party
    if not note and "third" in found.text.lower():
        # Whole files come with their mark and without their name.
        note = _third_party_note(path for access in reads for path in listed_files(access))
    return found.text, note


def _saved_in_search(saved: SavedText, text: str, accesses: Iterable[Access]) -> str | None:
    from gatepost.model.command import READ, is_known

    searched = (access.path for access in accesses if access.kind == READ and access.recursive)
    return saved.source_in_search(text, filter(is_known, searched))


def _third_party_note(paths: Iterable[str]) -> str | None:
    from gatepost.guard.store import marked_notes
    from gatepost.parsers.trust import THIRD_PARTY

    return next(iter(marked_notes(paths, THIRD_PARTY)), None)


def _shell_accesses(commands: Sequence[Command]) -> list[Access]:
    from gatepost.model.command import READ, make_access
    from gatepost.rules.shell.accesses import accesses_of

    # Git and Gatepost name a note without showing it bare, but for `git grep`.
    readers = (command for command in commands if command.name not in ("git", "gatepost"))
    searches = (command for command in commands if command.name == "git" and "grep" in command.arguments)
    return [
        *(access for command in readers for access in accesses_of(command)),
        *(make_access(READ, ".", command.folder, True) for command in searches),
    ]


def _outside_source(text: str, commands: Sequence[Command]) -> str | None:
    from gatepost.fence.programs import source_label
    from gatepost.guard.outside_text import outside_words

    words = outside_words(text, commands)
    return source_label(words) if words else None
