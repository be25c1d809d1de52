"""Bytes to text, and untrusted text to something safe to print."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# These print as nothing, yet `str.isprintable` accepts them.
_BLANK_RANGES = (
    (0x034F, 0x034F),
    (0x115F, 0x1160),
    (0x180B, 0x180F),
    (0x3164, 0x3164),
    (0xFE00, 0xFE0F),
    (0xFFA0, 0xFFA0),
    (0xE0100, 0xE01EF),
)
_WORD_BREAKS = str.maketrans(dict.fromkeys("\"'`$(){}[]<>|&;,=\\", " "))


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a BOM."""
    import json

    return data.decode(json.detect_encoding(data), "replace")


def escape(text: str) -> str:
    """One line in which every control or invisible character is spelled out."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(char if _is_visible(char) else ascii(char)[1:-1] for char in text)


def short(name: str, limit: int = 80) -> str:
    """A name from a change, cut so that a message cannot carry a whole hostile line."""
    return escape(name) if len(name) <= limit else escape(name[:limit]) + "..."


def listing(names: "list[str] | tuple[str, ...]", limit: int = 5) -> str:
    """`a, b and 3 more`."""
    shown = ", ".join(names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def rough_words(text: str) -> list[str]:
    """Of shell text, without parsing it."""
    return text.translate(_WORD_BREAKS).split()


def digest(*parts: str | bytes) -> str:
    """A stable id for content. Stored state depends on it, so it must never change."""
    # This loads OpenSSL, which most guard calls can do without.
    from hashlib import blake2b

    return blake2b(b"".join(_framed(parts)), digest_size=16).hexdigest()


def digests(pieces: "Iterable[str | bytes]") -> list[str]:
    """The `digest` of each piece. A new lockfile has one for every line."""
    from hashlib import blake2b

    fresh, found = blake2b(digest_size=16), []
    for piece in _framed(pieces):
        state = fresh.copy()
        state.update(piece)
        found.append(state.hexdigest())
    return found


def _framed(parts: "Iterable[str | bytes]") -> "Iterator[bytes]":
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        yield b"%d:" % len(data) + data


def _is_visible(char: str) -> bool:
    point = ord(char)
    return char.isprintable() and not any(low <= point <= high for low, high in _BLANK_RANGES)
