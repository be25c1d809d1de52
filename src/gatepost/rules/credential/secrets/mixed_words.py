"""A quick look for text that a generator may have made. This runs on all that every commit adds."""

from __future__ import annotations

from gatepost.parsers.word_search import Shortcut
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS

# How far above such a word the heading of its map is looked for.
HEADING_REACH = 1000
_WORD_BYTES = LETTERS_AND_DIGITS + b"_-+/%"
_IN_A_WORD = bytes(map(frozenset(_WORD_BYTES).__contains__, range(256)))
_SHORTEST = 20
_LONG_WORD = b"\1" * _SHORTEST
# From the first sign of mixing to the byte after the word. To ask for the length too would make the search far slower.
MIXING = Shortcut(
    rb"(?:[0-9][A-Za-z]|[A-Z]{2}[a-z][\w+/%-]*[A-Z]{2}[a-z]|[A-Z]{16})[\w+/%-]*[^\w+/%-]", cost_per_byte=6
)
# A binary file has such signs all over, and hardly any long word.
LONG_RUN = Shortcut(rb"[\w+/%%-]{%d}" % _SHORTEST, cost_per_byte=6)
_INTEGRITY_LENGTH = len("sha512-") + 86
_DIGEST_LENGTHS = (40, 64, _INTEGRITY_LENGTH)
_HEX = b"0123456789abcdef"
_LONGEST_LEAD = 120
_CLASSES = bytes.maketrans(LETTERS_AND_DIGITS, b"a" * 26 + b"A" * 26 + b"0" * 10)
_CLASSES_AND_BREAKS = _CLASSES.translate(bytes.maketrans(b"\t\r\n\"'`", b" " * 6))
# One byte is far quicker to find than a string.
_DIGIT, _CAPITAL = b"0A"
_ALL_BUT_MIXERS = bytes(range(256)).translate(None, LETTERS_AND_DIGITS[26:])
_SIGNS = b"!#$%&()+*,-./:;<=>?@[\\]^_{|}~"


def long_mixed_words(data: bytes) -> list[tuple[int, int]]:
    """The start and end of each long word with a digit before a letter, or with capitals where a name has none."""
    spans = []
    for start, end in _candidates(data):
        word = data[start:end]
        # Changelogs, lockfiles and workflows have thousands of digests.
        if word[-48:-40] == b"/commit/":
            word = word[:-48]
        if len(word) < _SHORTEST or (len(word) in _DIGEST_LENGTHS and _is_pin(word, data, start)):
            continue
        shape = word.translate(_CLASSES)
        has_digit_inside = _DIGIT in shape and (b"0a" in shape or b"0A" in shape)
        if has_digit_inside or (_CAPITAL in shape and (shape.count(b"AAa") > 1 or b"A" * 16 in shape)):
            spans.append((start, end))
    return spans


def _is_pin(word: bytes, data: bytes, start: int) -> bool:
    """Whether it is the digest by which a lockfile, a workflow or a list of hooks names what it uses."""
    if len(word) == _INTEGRITY_LENGTH:
        return word.startswith(b"sha512-")
    if word.translate(None, _HEX):
        return False
    if data.endswith(b' hash = "sha256:', 0, start):
        return True
    lead = data[max(start - _LONGEST_LEAD, 0) : start].rpartition(b"\n")[2].lstrip(b" -")
    return lead in (b'checksum = "', b"rev: ") or (lead.startswith(b"uses: ") and lead.endswith(b"@"))


def _candidates(data: bytes) -> list[tuple[int, int]]:
    """The long words, or only those of them that have a sign of mixing."""
    spans = []
    end = 0
    if (afters := _after_long_words(data) if b"\0" in data else MIXING.ends(data)) is not None:
        for after in afters:
            since, end = end, after - 1
            if end - since >= _SHORTEST and not data[end - _SHORTEST : end].translate(None, _WORD_BYTES):
                spans.append((since + len(data[since:end].rstrip(_WORD_BYTES)), end))
        return spans
    runs = data.translate(_IN_A_WORD) + b"\0"
    while (start := runs.find(_LONG_WORD, end)) >= 0:
        end = runs.find(0, start)
        spans.append((start, end))
    return spans


def _after_long_words(data: bytes) -> list[int] | None:
    """A longer word matches at each further byte. To ask for its end would make the search four times as slow."""
    ends = LONG_RUN.ends(data)
    return ends and [end + 1 for end, following in zip(ends, [*ends[1:], 0], strict=True) if following != end + 1]


def has_mixed_word(text: bytes) -> bool:
    """Whether some word changes between digits, capitals and small letters more often than a name does."""
    shape = text.translate(_CLASSES_AND_BREAKS, _SIGNS)
    if _DIGIT in shape:
        if b"0" * 16 in shape:
            return True
    elif _CAPITAL not in shape or (b"aAA" not in shape and b"aAaA" not in shape):
        return False
    return any(len(word) >= 5 and _changes(word) * 6 >= len(word) for word in shape.split())


def has_any_mixed_word(text: bytes) -> bool:
    """Of either kind. Most paths have neither digit nor capital."""
    return bool(text.translate(None, _ALL_BUT_MIXERS)) and (has_mixed_word(text) or bool(long_mixed_words(text)))


def may_hold_password(line: bytes) -> bool:
    """Whether a short line ends as `password = k&x#R` does, or any has an app password's four groups of letters."""
    if b"aaaa aaaa aaaa aaaa" in line.translate(_CLASSES):
        return True
    # Code has few of these signs inside a word.
    words = line.split()
    return len(words) <= 3 and len(words[-1].translate(None, b"!#$%&*+@^~|?")) < len(words[-1])


def _changes(shape: bytes) -> int:
    return 2 * (shape.count(b"0a") + shape.count(b"0A")) + shape.count(b"aA") + shape.count(b"aAA") - 1
