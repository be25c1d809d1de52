"""Text made fit for a model's prompt, or for an envelope."""

from __future__ import annotations

import re

from gatepost.parsers.unicode import KINDS

_RANGES = "".join(f"{chr(low)}-{chr(high)}" for spans in KINDS.values() for low, high in spans)
_INVISIBLE = re.compile(f"[{_RANGES}\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]+")
_PLAIN = bytes(range(32, 127)) + b"\t\n"
_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")

# Servers read these as single control tokens wherever they stand, so text could forge a chat turn.
# Models differ, so the shapes are broken up and no list of names is kept.
_TOKEN_EDGE = re.compile(
    r"""
    (?<=<)(?=[|\uff5c]) | (?<=[|\uff5c])(?=>)                   # <|im_end|>, and DeepSeek's wide bars
    | (?<=<)(?=[^\s<>]{1,48}>)                                  # </s>, <start_of_turn>, <<SYS>>
    | (?<=\[)(?=/?(?:[A-Z][A-Z_]{2,30}|[gs]MASK|e~|\|\w{1,30}\|)[\]\[])   # [INST], [TOOL_CALLS], [|user|]
    | (?<=\]~)(?=!?b[\]\[])                                     # ]~b]
    """,
    re.VERBOSE,
)


def strip_hidden(text: str) -> str:
    """Even honest joiners go: a model reads the text as well without them."""
    if text.isascii() and not text.encode().translate(None, _PLAIN):
        return text
    return _INVISIBLE.sub("", _LINE_END.sub("\n", text))


def break_control_tokens(text: str) -> str:
    """Call it after `strip_hidden`, which can join the halves of a token."""
    return _TOKEN_EDGE.sub(" ", text)
