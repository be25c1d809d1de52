"""Find the tokens of the large table, round the long words that may be part of one."""

from __future__ import annotations

from gatepost.known.token_formats.by_word import TABLE
from gatepost.known.token_formats.notation import rows_by_mark
from gatepost.parsers.word_search import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.credential.secrets.secret import Secret

ROWS = rows_by_mark(TABLE)
# Zeros are a run of `A` in base64, which has this mark at each byte. So it is looked for apart.
_ZEROS = "A" * 21
_MARKS = [mark for mark in ROWS if mark != _ZEROS]
_WORDS = Words(*map(str.encode, _MARKS))
# As they are in a name that a rule has put in lower case. A short or plain one starts too many other names.
FOLDED_PREFIXES = Words(
    *(
        mark.lower().replace("-", "_").encode()
        for mark, rows in ROWS.items()
        if len(mark) > 4 and mark[-1] in "_-" and not rows[0].endswith("plain")
    )
)
# A mark may be parted from the long word by a dot or a colon, and by a short field.
_BEFORE, _AFTER = 80, 16
_SHORTEST_WITH_ZEROS = len(_ZEROS) + 80


def find_word_tokens(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    done = 0
    for at, mark in _marks(data, words):
        from gatepost.rules.credential.secrets.tokens import find_token

        secret = find_token(data, mark, at, ROWS[mark], may_be_glued=False) if at >= done else None
        if secret and not secret.is_by_chance:
            # Filler must not hide a real token that starts inside it.
            done = done if secret.is_typed else secret.end
            yield secret


def _marks(data: bytes, words: list[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    """In order. Of the marks that start at one place, the longest is the most exact, and comes first."""
    zeros = list(_ends_of_zeros(data, words))[::-1]
    for matches in _WORDS.find_round(data, words, _BEFORE, _AFTER):
        for index, at, _ in sorted(matches, key=lambda match: (match[1], -match[2])):
            while zeros and zeros[-1] <= at:
                yield zeros.pop(), _ZEROS
            yield at, _MARKS[index]
    yield from ((at, _ZEROS) for at in reversed(zeros))


def _ends_of_zeros(data: bytes, words: list[tuple[int, int]]) -> Iterator[int]:
    """The first and the last place of that mark in each run, in the words that have room for its token."""
    for start, end in words:
        if end - start >= _SHORTEST_WITH_ZEROS and data.find(_ZEROS.encode(), start, end) >= 0:
            import re

            for run in re.compile(_ZEROS.encode() + b"+").finditer(data, start, end):
                yield from sorted({run.start(), run.end() - len(_ZEROS)})
