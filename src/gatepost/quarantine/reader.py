"""Read a text through the model, a chunk at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gatepost.quarantine.cleaning import break_control_tokens, strip_hidden
from gatepost.quarantine.servers import Overflow, Server
from gatepost.quarantine.summary import merge_answers, messages_for, parse_answer
from gatepost.quarantine.transport import ReaderError

# With the instructions, a request stays under 24,000 characters.
CHUNK_CHARS = 23_000
MAX_READ_CHARS = 240_000
MAX_CHUNKS = 64
# So that a sentence on the border of two chunks is read whole.
_OVERLAP = 200
_SMALLEST_CHUNK = 1000


def summarise(text: str, on_progress: Callable[[int, int], None]) -> tuple[dict[str, Any], bool]:
    """The summary, and whether all the text was read. `on_progress` gets the characters read and their total."""
    visible = strip_hidden(text).strip()
    prepared = break_control_tokens(visible[:MAX_READ_CHARS])
    answers: list[dict[str, Any]] = []
    server = Server() if prepared else None
    done, size = 0, CHUNK_CHARS
    while server and done < len(prepared) and len(answers) < MAX_CHUNKS:
        on_progress(done, len(prepared))
        start = max(done - _OVERLAP, 0)
        chunk = _chunk(prepared, start, size)
        try:
            answers.append(parse_answer(server.ask(messages_for(chunk))))
            done = start + len(chunk)
        except Overflow:
            if len(chunk) <= _SMALLEST_CHUNK:
                raise ReaderError(
                    "context",
                    "the model's context is too small: its reply was cut off or the text did not fit. "
                    "Give the server a context of 4096 tokens or more.",
                ) from None
            size = max(len(chunk) // 2 + _OVERLAP, _SMALLEST_CHUNK)
    read_all = done == len(prepared) and len(visible) <= MAX_READ_CHARS
    return merge_answers(answers, prepared[:done], read_all=read_all), read_all


def _chunk(text: str, start: int, size: int) -> str:
    """It ends at a line's end or a space, where there is one near."""
    end = start + size
    if end < len(text):
        near = end - size // 20
        end = text.rfind("\n", near, end) + 1 or text.rfind(" ", near, end) + 1 or end
    return text[start:end]
