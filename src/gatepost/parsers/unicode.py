"""Characters that hide text from a reader. Emoji, Persian, Indic and right-to-left use pass."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.parsers.word_search import Words

    Ranges = tuple[tuple[int, int], ...]

ZERO_WIDTH = "zero-width"
BIDI = "bidi"
TAG = "tag"
VARIATION_SELECTOR = "variation selector"
SOFT_HYPHEN = "soft hyphen"
BARE_CR = "bare CR"
SEPARATOR = "line separator"
CONTROL = "terminal control"
PRIVATE_USE = "private-use"

KINDS: dict[str, Ranges] = {
    ZERO_WIDTH: (
        *((0x034F, 0x034F), (0x115F, 0x1160), (0x17B4, 0x17B5), (0x180E, 0x180E), (0x200B, 0x200D)),
        *((0x2060, 0x2065), (0x206A, 0x206F), (0x3164, 0x3164), (0xFEFF, 0xFEFF), (0xFFA0, 0xFFA0)),
        *((0xFFF9, 0xFFFB), (0x1BCA0, 0x1BCA3), (0x1D173, 0x1D17A)),
    ),
    BIDI: ((0x061C, 0x061C), (0x200E, 0x200F), (0x202A, 0x202E), (0x2066, 0x2069)),
    TAG: ((0xE0000, 0xE00FF),),
    VARIATION_SELECTOR: ((0x180B, 0x180D), (0x180F, 0x180F), (0xFE00, 0xFE0F), (0xE0100, 0xE0FFF)),
    SOFT_HYPHEN: ((0xAD, 0xAD),),
    BARE_CR: ((0x0D, 0x0D),),
    SEPARATOR: ((0x85, 0x85), (0x2028, 0x2029)),
    CONTROL: ((0x08, 0x08), (0x1B, 0x1B), (0x9B, 0x9B)),
    PRIVATE_USE: ((0xE000, 0xF8FF), (0xF0000, 0x10FFFF)),
}

_EMOJI: Ranges = (
    *((0xA9, 0xA9), (0xAE, 0xAE), (0x203C, 0x203C), (0x2049, 0x2049), (0x20E3, 0x20E3), (0x2122, 0x2122)),
    *((0x2139, 0x2139), (0x2190, 0x2BFF), (0x3030, 0x3030), (0x303D, 0x303D), (0x3297, 0x3299), (0x1F000, 0x1FAFF)),
)
_HAN: Ranges = ((0x3001, 0x3002), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF1F), (0x20000, 0x323AF))
_RIGHT_TO_LEFT: Ranges = (
    *((0x0590, 0x061B), (0x061D, 0x08FF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC), (0x1E900, 0x1E95F)),
)
# Scripts that spell with joiners: the above, Indic, Tibetan, Myanmar, Tifinagh and others of Asia.
_JOINING: Ranges = (*_RIGHT_TO_LEFT, (0x0900, 0x109F), (0x1780, 0x1CFF), (0x2D30, 0x2D7F), (0xA800, 0xABFF))
# Thai, Lao, Tibetan, Myanmar and Khmer mark the end of a word with a zero-width space.
_UNSPACED: Ranges = ((0x0E00, 0x109F), (0x1780, 0x17FF))
_MONGOLIAN: Ranges = ((0x1820, 0x18AA),)
_JAMO: Ranges = ((0x1100, 0x115E), (0x1161, 0x11FF))

# Any other tag sequence after a flag draws nothing, so it could spell a message.
_FLAG_TAGS = tuple("".join(chr(0xE0000 + ord(c)) for c in f"gb{land}\x7f") for land in ("eng", "sct", "wls"))
_JOINERS = "\u200c\u200d"
_MARKS = "\u200e\u200f\u061c"
_CLOSERS = {"\u202a": "\u202c", "\u202b": "\u202c", "\u2066": "\u2069", "\u2067": "\u2069", "\u2068": "\u2069"}
_OPENS_RIGHT_TO_LEFT = "\u202b\u2067"
_LONGEST_HONEST_RUN = 6
# Icon fonts use a few private characters in a row; a payload needs many.
_SHORTEST_PRIVATE_RUN = 12
_REACH = 200
_SLICE = 1 << 16
_ASCII = bytes(range(128))
_searches: list[Words] = []


def may_hide(data: bytes) -> bool:
    """False when `find_hidden` would find nothing in this UTF-8."""
    if b"\x1b" in data or b"\b" in data or (b"\r" in data and data.count(b"\r") != data.count(b"\r\n")):
        return True
    if data.isascii():
        return False
    for start in range(0, len(data), _SLICE):
        piece = data[start : start + _SLICE + 3]
        if not piece.isascii() and _hidden_starts().occur_in(piece.translate(None, _ASCII)):
            return True
    return False


def find_hidden(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each run of hidden characters, in order. A leading BOM passes."""
    import re

    text = text.replace("\r\n", " \n")
    runs = re.compile(_any_of(span for kind, spans in KINDS.items() if kind != PRIVATE_USE for span in spans) + "+")
    private = re.compile(f"{_any_of(KINDS[PRIVATE_USE])}{{{_SHORTEST_PRIVATE_RUN},}}")
    by_kind = "|".join(f"({_any_of(spans)}+)" for spans in KINDS.values())
    names = ["", *KINDS]
    payloads = [(*match.span(), PRIVATE_USE) for match in private.finditer(text)][::-1]
    closed: set[int] = set()
    for run in runs.finditer(text, int(text.startswith("\ufeff"))):
        start, end = run.span()
        while payloads and payloads[-1][0] < start:
            yield payloads.pop()
        if end - start <= _LONGEST_HONEST_RUN and _is_honest(text, start, end, closed):
            continue
        for match in re.compile(by_kind).finditer(text, start, end):
            yield match.start(), match.end(), names[match.lastindex or 0]
    yield from reversed(payloads)


def _is_honest(text: str, start: int, end: int, closed: set[int]) -> bool:
    run, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if run in _FLAG_TAGS:
        return before == "\U0001f3f4"
    if _within(before, _EMOJI):
        if run in ("\u200d", "\ufe0f\u200d") and _within(after, _EMOJI):
            return True
        if run[0] in "\ufe0e\ufe0f\ufe00":
            run, start = run[1:], start + 1
    elif run == "\ufe0f" and before and before in "#*0123456789":
        return after == "\u20e3"
    if len(run) > 3:
        return False
    return all(
        _is_honest_direction(text, at, closed) if _within(char, KINDS[BIDI]) else _is_spelling(char, run, before, after)
        for at, char in enumerate(run, start)
    )


def _is_spelling(char: str, run: str, before: str, after: str) -> bool:
    def beside(script: Ranges) -> bool:
        return _within(before, script) or _within(after, script)

    if char in _JOINERS or char == "\u034f":
        return beside(_JOINING)
    if char in "\u200b\u2060":
        return beside(_UNSPACED)
    if "\u180b" <= char <= "\u180f":
        return beside(_MONGOLIAN)
    if char in "\u115f\u1160":
        return beside(_JAMO)
    if "\ufe00" <= char <= "\ufe0f" or "\U000e0100" <= char <= "\U000e01ef":
        return len(run) == 1 and (_within(before, _HAN) or (char == "\ufe00" and _within(before, _UNSPACED)))
    return False


def _is_honest_direction(text: str, at: int, closed: set[int]) -> bool:
    """Marks, and flat embeddings, in a line that has right-to-left writing. Overrides never are."""
    char = text[at]
    if at in closed:
        closed.remove(at)
        return True
    rest = text[at + 1 : at + _REACH].partition("\n")[0]
    if not _has(rest, _RIGHT_TO_LEFT) and not _has(text[max(at - _REACH, 0) : at].rpartition("\n")[2], _RIGHT_TO_LEFT):
        return False
    if char not in _CLOSERS:
        return char in _MARKS
    inside, closer, _ = rest.partition(_CLOSERS[char])
    if any(opener in inside for opener in _CLOSERS):
        return False
    if not closer:
        # It lasts to the end of the line, and may turn nothing round but its own script.
        return not any(c.isascii() and c.isalpha() for c in inside)
    if char in _OPENS_RIGHT_TO_LEFT and not _has(inside, _RIGHT_TO_LEFT):
        return False
    closed.add(at + 1 + len(inside))
    return True


def _within(char: str, ranges: Ranges) -> bool:
    point = ord(char) if char else -1
    return any(low <= point <= high for low, high in ranges)


def _has(text: str, ranges: Ranges) -> bool:
    return not text.isascii() and any(_within(char, ranges) for char in text if char > "\x7f")


def _any_of(ranges: Iterable[tuple[int, int]]) -> str:
    return "[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in ranges) + "]"


def _hidden_starts() -> Words:
    if not _searches:
        from gatepost.parsers.word_search import Words

        starts = set()
        for low, high in (span for spans in KINDS.values() for span in spans if span[0] > 0x7F):
            # A wide range is known by the bytes that its characters start with.
            step, size = (1, 4) if high - low < 64 else (64, 2) if high < 0x10000 else (4096, 2)
            starts |= {chr(point).encode()[:size] for point in range(low, high + 1, step)}
        _searches.append(Words(*sorted(starts)))
    return _searches[0]
