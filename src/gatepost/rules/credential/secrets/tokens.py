"""Match token formats where one of their marks was found."""

from __future__ import annotations

from gatepost.known.token_formats.notation import read_row
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS, TOKEN, Secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Pattern

    from gatepost.known.token_formats.notation import Run, TokenFormat

_SHORTEST_TOKEN = 16
_LONGEST_RUN = 4096
_ENDS_TO_SPACES = bytes.maketrans(b"\t\r\n\"'`()", b" " * 8)
_WORD = LETTERS_AND_DIGITS + b"_-"
_SHORT_MARK, _LONG_MARK = 4, 8
# `task_test_`, `network_prod_` and `GSSAPI-` hold a mark, two letters from the end of these.
_WORDS_ENDING_AS_MARKS = (b"task", b"disk", b"risk", b"desk", b"mask", b"work", b"mark", b"fork", b"park", b"GSSAP")

# `functools.cache` would cost every commit its import.
_formats: dict[str, TokenFormat] = {}
_patterns: dict[tuple[TokenFormat, bool], Pattern[bytes]] = {}


def find_token(data: bytes, mark: str, at: int, rows: Iterable[str], *, may_be_glued: bool) -> Secret | None:
    """`data` has `mark` at `at`. With `may_be_glued`, a prefix such as `ghp_` counts straight after a letter."""
    if not _has_room(data, at):
        return None
    typed = None
    for row in rows:
        if row not in _formats:
            _formats[row] = read_row(row)
        secret = match_format(data, mark.encode(), at, _formats[row], may_be_glued=may_be_glued)
        if secret and not secret.is_typed:
            return secret
        typed = typed or secret
    return typed


def match_format(data: bytes, mark: bytes, at: int, entry: TokenFormat, *, may_be_glued: bool) -> Secret | None:
    body_start = at + len(mark)
    if not _may_follow(data, body_start, entry.after):
        return None
    if entry.before:
        start = _start_before_mark(data, at, mark, entry)
    else:
        start = at if _may_start(data, at, mark, entry, may_be_glued) else None
    match = None if start is None else _compiled(entry, is_before=False).match(data, body_start)
    if start is None or match is None:
        return None
    end = match.end()
    runs_on = data[end : end + 1].isalnum() and end - at < _LONGEST_RUN
    body = data[start if entry.before else body_start : end]
    is_well_formed = not runs_on and not entry.needs_checksum
    may_be_real = (is_well_formed and not _is_made_up(body)) or _has_checksum(data[start:end], entry)
    # An ordinary word before filler is no sign of a provider.
    if not may_be_real and not (is_well_formed and not entry.is_plain and _is_typed(body)):
        return None
    secret = Secret(TOKEN, entry.name, start, end, data[start:end])
    secret.is_typed = not may_be_real
    secret.yields = entry.yields or secret.is_typed
    secret.is_by_chance = _is_by_chance(data, start, start if entry.before else body_start, end, entry)
    return secret


def _has_room(data: bytes, at: int) -> bool:
    """Most marks in source stand in short words, such as `key-value`. This spares reading their rows."""
    before = data[max(at - _SHORTEST_TOKEN, 0) : at].translate(_ENDS_TO_SPACES).rpartition(b" ")[2]
    after = data[at : at + _SHORTEST_TOKEN].translate(_ENDS_TO_SPACES).partition(b" ")[0]
    return len(before) + len(after) >= _SHORTEST_TOKEN


def _may_follow(data: bytes, at: int, pieces: list[Run | str]) -> bool:
    """A look at the first run, which spares compiling a pattern for most of the rest."""
    if not pieces or isinstance(pieces[0], str):
        return True
    return not data[at : at + pieces[0].least].translate(None, pieces[0].alphabet.encode())


def _may_start(data: bytes, at: int, mark: bytes, entry: TokenFormat, may_be_glued: bool) -> bool:
    if may_be_glued:
        is_telling = len(mark) > 3 and not mark[-1:].isalnum()
        return is_telling or _starts_a_word(data, at)
    if not mark[:1].isalnum() or (len(mark) >= _LONG_MARK and not entry.is_plain):
        return True
    # `cache_key_` and a hash, or `static/app-` and a hash, is a name.
    is_in_a_name = at > 0 and data[at - 1] in b"_-./"
    return _starts_a_word(data, at) and not (is_in_a_name and (entry.is_plain or len(mark) <= _SHORT_MARK))


def _start_before_mark(data: bytes, at: int, mark: bytes, entry: TokenFormat) -> int | None:
    # Keeping to one word, and stopping at the mark before this one, keeps the search short on any input.
    earliest = max(at - _LONGEST_RUN - len(mark), 0)
    window = data[max(data.rfind(mark, earliest, at), earliest) : at]
    shortest = sum(len(piece) if isinstance(piece, str) else piece.least for piece in entry.before)
    reach = max(len(window) - len(window.rstrip(_WORD)), _SHORTEST_TOKEN, shortest)
    match = _compiled(entry, is_before=True).search(data, max(at - reach, 0), at)
    return match.start() if match and _starts_a_word(data, match.start()) else None


def _compiled(entry: TokenFormat, *, is_before: bool) -> Pattern[bytes]:
    if (entry, is_before) not in _patterns:
        import re

        pattern = "".join(
            re.escape(part) if isinstance(part, str) else f"[{re.escape(part.alphabet)}]{{{part.least},{part.most}}}"
            for part in (entry.before if is_before else entry.after)
        )
        _patterns[entry, is_before] = re.compile((pattern + r"\Z" if is_before else pattern).encode())
    return _patterns[entry, is_before]


def _starts_a_word(data: bytes, at: int) -> bool:
    before = data[max(at - 40, 0) : at]
    # After an escape such as `\n` or `%3D`, or in the URL of Telegram's API.
    if before[-2:-1] == b"\\" or before[-3:-2] == b"%" or before.endswith(b"/bot"):
        return True
    in_base64 = len(before) == 40 and not before.strip(LETTERS_AND_DIGITS + b"+/")
    return not before[-1:].isalnum() and not in_base64


def _is_made_up(body: bytes) -> bool:
    from gatepost.rules.credential.secrets.values import is_made_up

    return is_made_up(body.decode("ascii", "replace"))


def _is_typed(body: bytes) -> bool:
    from gatepost.rules.credential.secrets.values import is_typed

    return is_typed(body.decode("ascii", "replace"))


def _is_by_chance(data: bytes, start: int, body_start: int, end: int, entry: TokenFormat) -> bool:
    from gatepost.rules.credential.secrets.look_alikes import is_asset_name, is_page_link, lies_in_base64

    if data.endswith(_WORDS_ENDING_AS_MARKS, 0, start + 2) and not _starts_a_word(data, start):
        return True
    # A long mark does not come about by chance, and the formats with a checksum are too much used to risk.
    # Zeros, as in a recording's silence, are a long run of `A` in base64.
    if entry.checksum or len(data[start:body_start].lstrip(b"A")) >= _LONG_MARK:
        return False
    may_be_a_name = entry.is_plain or body_start - start <= _SHORT_MARK
    if may_be_a_name and is_asset_name(data, body_start, end):
        return True
    return lies_in_base64(data, start, end) or is_page_link(data, start, end)


def _has_checksum(token: bytes, entry: TokenFormat) -> bool:
    if entry.checksum is None:
        return False
    from gatepost.parsers.checksums import CHECKSUMS
    from gatepost.rules.credential.secrets.values import is_published

    return CHECKSUMS[entry.checksum](token.decode()) and not is_published(token.decode())
