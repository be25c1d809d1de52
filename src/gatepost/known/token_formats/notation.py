"""How a token format is written down. A table has one row for each:

    ghp_ gho_ | <alnum 36-251> | GitHub token | crc32
    :AA | <digits 8-10>*<base64url 32-33> | Telegram bot token

A row has marks, a shape, a name and perhaps notes. A mark is fixed text, which stands where the shape has `*`, or else
first. `<alphabet length>` is a run of characters, and all else in a shape is fixed text. A token is at least
16 characters long, and has no white space, quote or round bracket. The notes are:

- `plain`: the mark is an ordinary word, so it counts only where a word starts, and never alone.
- The name of a checksum in `parsers.checksums`. Where that is right, the token is real wherever it stands.
- `required`: the shape alone says too little, so the checksum must be right.
- `yields`: a name that holds the token keeps the finding. Users' exceptions are bound to that, so a new row needs it.
"""

from __future__ import annotations

_DIGITS = "0123456789"
_LOWER = "abcdefghijklmnopqrstuvwxyz"
_UPPER = _LOWER.upper()
_ALNUM = _UPPER + _LOWER + _DIGITS
ALPHABETS = {
    "alnum": _ALNUM,
    "letters": _UPPER + _LOWER,
    "digits": _DIGITS,
    "lowercase": _LOWER + _DIGITS,
    "uppercase": _UPPER + _DIGITS,
    "hex": _DIGITS + "abcdefABCDEF",
    "base32": _UPPER + "234567",
    "base58": "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz",
    "base64": _ALNUM + "+/",
    "base64url": _ALNUM + "_-",
    "word": _ALNUM + "_",
    "dotted": _ALNUM + "_-.",
    "padded": _ALNUM + "_-=",
    "unreserved": _ALNUM + "_-.~",
    "either64": _ALNUM + "_-+/",
    "escaped": _ALNUM + "_-+/%",
    "hexdash": _DIGITS + "abcdef-",
    "dashed": _UPPER + _DIGITS + "-",
    "visible": _ALNUM + "_-+/=#^:.$%*~@!?",
}
_UUID = "<hex 8>-<hex 4>-<hex 4>-<hex 4>-<hex 12>"


class Run:
    """Between `least` and `most` characters of an alphabet."""

    def __init__(self, alphabet: str, least: int, most: int) -> None:
        self.alphabet = alphabet
        self.least = least
        self.most = most


class TokenFormat:
    def __init__(self, marks: list[str], shape: str, name: str, notes: str = "") -> None:
        self.marks = marks
        self.name = name
        before, _, after = shape.replace("<uuid>", _UUID).rpartition("*")
        self.before = _pieces(before)
        self.after = _pieces(after)
        words = notes.split()
        self.is_plain = "plain" in words
        self.needs_checksum = "required" in words
        self.yields = "yields" in words
        self.checksum = next((word for word in words if word not in ("plain", "required", "yields")), None)


def read_row(row: str) -> TokenFormat:
    marks, *rest = row.split(" | ")
    return TokenFormat(marks.split(), *rest)


def rows_by_mark(table: str) -> dict[str, list[str]]:
    """The rows stay text, since few commits need any of them read."""
    rows: dict[str, list[str]] = {}
    for row in table.splitlines():
        if not row.startswith("#"):
            for mark in row.partition(" | ")[0].split():
                rows.setdefault(mark, []).append(row)
    return rows


def _pieces(shape: str) -> list[Run | str]:
    text, *parts = shape.split("<")
    pieces: list[Run | str] = [text]
    for part in parts:
        run, _, text = part.partition(">")
        alphabet, _, length = run.partition(" ")
        least, _, most = length.partition("-")
        pieces += [Run(ALPHABETS[alphabet], int(least), int(most or least)), text]
    return [piece for piece in pieces if piece]
