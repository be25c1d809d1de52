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
_MARKS = list(ROWS)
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
# Zeros are a run of `A` in base64, which has a mark at each byte. No token starts with this many.
_ZEROS = b"A" * 200


def find_word_tokens(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    done = 0
    for matches in _WORDS.find_round(data, _without_zeros(data, words), _BEFORE, _AFTER):
        from gatepost.rules.credential.secrets.tokens import find_token

        # Of the marks that start at one place, the longest is the most exact.
        for index, at, _ in sorted(matches, key=lambda match: (match[1], -match[2])):
            mark = _MARKS[index]
            secret = find_token(data, mark, at, ROWS[mark], may_be_glued=False) if at >= done else None
            if secret and not secret.is_by_chance:
                done = secret.end
                yield secret


def _without_zeros(data: bytes, words: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The end of a run stays, since a token may start there."""
    for start, end in words:
        rest = start
        while end - rest > 2 * len(_ZEROS) and (run := data.find(_ZEROS * 2, rest, end)) >= 0:
            if run > rest or rest == start:
                yield rest, run
            rest = run + len(_ZEROS)
        yield rest, end
