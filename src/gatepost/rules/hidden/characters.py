"""Hidden characters in added text, in new paths and in messages."""

from __future__ import annotations

from itertools import islice

from gatepost.known.file_kinds import extension, is_doc, is_script, is_source, is_test
from gatepost.parsers import unicode
from gatepost.text import count, listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.change import Change, Excerpt
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding

# Recordings of a terminal, and formats that are partly binary or end their lines as they like.
_RECORDINGS = ("snap", "golden", "ans", "ansi", "cast", "log", "out", "stdout", "stderr", "tape", "vhs")
_NOT_TEXT = ("pdf", "eps", "ps", "ai", "rtf")
_PROSE_DATA = ("html", "htm", "csv", "tsv")
_TRANSLATIONS = ("po", "xlf", "xliff", "strings", "resx", "ftl", "arb", "srt", "vtt")
_LOCALE_DATA = ("json", "yml", "yaml", "xml", "properties", "ini")
_LOCALE_FOLDERS = frozenset(("locale", "locales", "_locales", "i18n", "l10n", "lang", "langs", "translations", "res"))
# Keyboards for many scripts have these, and they land beside spaces and Latin words too.
_TYPED_BY_TRANSLATORS = "\u200b\u200c\u200d\u200e\u200f\u2060\xad\u202a\u202b\u202c\u2068\u2069\ufeff"
_MOST_RUNS = 1000
_MOST_STRAYS = 8
# Pasting and typing leave these behind. None of them reorders more than the punctuation beside it.
_LEFT_BY_EDITORS = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_MOST_LEFT_BY_EDITORS = 3


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if change.new is not None and not change.parents and not (change.path.isascii() and change.path.isprintable()):
        yield from _judge_path(change.path)
    if change.excerpts and unicode.may_hide(change.excerpts[0].data) and _is_text(change, change.excerpts[0]):
        yield from _judge_text(change, change.excerpts[0])
    if change.excerpts and change.excerpts[0].binary and _turns_code_binary(change, change.excerpts[0].whole):
        from gatepost.model.gain import Gain, Kind
        from gatepost.rules.hidden.texts import BINARY

        yield BINARY.finding(
            "A NUL byte makes git show this code as binary",
            path=change.path,
            content=change.edit(),
            gains=[Gain(Kind.HIDDEN_TEXT, "NUL byte")],
        )


def _turns_code_binary(change: Change, data: bytes) -> bool:
    # Git looks for a NUL in the first 8,000 bytes.
    if b"\0" not in data[:8000] or any(b"\0" in parent[:8000] for parent in change.parents) or is_test(change.path):
        return False
    return (is_source(change.path) or is_script(change.path, data)) and _is_mostly_utf8(data)


def _judge_path(path: str) -> Iterator[Finding]:
    # The slash keeps a BOM from counting as a leading one.
    kinds = [kind for _, _, kind in unicode.find_hidden("/" + path)]
    if kinds:
        from gatepost.model.gain import Gain, Kind
        from gatepost.rules.hidden.texts import PATH

        yield PATH.finding(
            f"The path has hidden characters: {listing(sorted(set(kinds)))}",
            path=path,
            content=[path],
            gains=[Gain(Kind.HIDDEN_TEXT, kind) for kind in sorted(set(kinds))],
        )


def _is_text(change: Change, excerpt: Excerpt) -> bool:
    """A NUL or a stray byte must not excuse a file that is read as text all the same."""
    if not change.path or is_source(change.path) or is_doc(change.path) or is_script(change.path, excerpt.whole):
        # `.ts` is also a video format, and an installer may have an archive after its script.
        return not excerpt.binary or _is_mostly_utf8(excerpt.whole)
    if excerpt.binary:
        # The start of a picture is enough to tell.
        return excerpt.whole.count(0, 0, 4096) < 3 and excerpt.whole.count(0) < 3 and not _stray_bytes(excerpt.whole)
    return extension(change.path) not in _NOT_TEXT and _is_mostly_utf8(excerpt.whole)


def _is_mostly_utf8(data: bytes) -> bool:
    return _stray_bytes(data) * 10 < len(data)


def _stray_bytes(data: bytes) -> int:
    return len(data) - len(data.decode("utf-8", "ignore").encode())


def _judge_text(change: Change, excerpt: Excerpt) -> Iterator[Finding]:
    text = excerpt.data.decode("utf-8", "surrogateescape")
    # The file's own BOM is gone already, so one that starts the added text is not a leading one.
    runs = [(start - 1, end - 1, kind) for start, end, kind in _first_runs("\n" + text, change, excerpt)]
    if len(runs) <= _MOST_STRAYS and all(_is_stray_selector(text, start, end) for start, end, _ in runs):
        return
    from gatepost.model.finding import GAIN
    from gatepost.model.gain import Gain, Kind
    from gatepost.rules.hidden.texts import CHARACTERS

    tally: dict[str, int] = {}
    for start, end, kind in runs:
        tally[kind] = tally.get(kind, 0) + end - start
    first = runs[0][0]
    amount = ("At least " if len(runs) == _MOST_RUNS else "") + count(sum(tally.values()), "hidden character")
    kinds = listing([f"{number} {kind}" for kind, number in tally.items()])
    yield CHARACTERS.finding(
        f"{amount}: {kinds}; the first is U+{ord(text[first]):04X} in column {first - text.rfind(chr(10), 0, first)}",
        path=change.path,
        line=excerpt.line_at(len(text[:first].encode("utf-8", "surrogateescape"))),
        content=(line for line in excerpt.data.split(b"\n") if unicode.may_hide(line)),
        risk=GAIN if _hides_nothing(change.path, text, runs) else None,
        gains=[Gain(Kind.HIDDEN_TEXT, kind) for kind in tally],
    )


def _hides_nothing(path: str, text: str, runs: list[tuple[int, int, str]]) -> bool:
    """Too few to spell anything, in prose that no agent obeys, and none inside a word, an address or a command."""
    from gatepost.parsers.path_patterns import PathMatcher
    from gatepost.rules.agent.triggers import FOLDERS, INSTRUCTIONS

    if all(_is_left_by_translator(text, start, end) and not text[end : end + 1].isascii() for start, end, _ in runs):
        # Generated code holds translations too.
        return len(runs) <= _MOST_LEFT_BY_EDITORS
    is_prose = is_doc(path) or _is_translation(path)
    if (
        len(runs) > _MOST_LEFT_BY_EDITORS
        or not is_prose
        or PathMatcher({"agent": (*FOLDERS, *INSTRUCTIONS)}).labels(path)
    ):
        return False
    for start, end, _ in runs:
        if _is_typed_beside_markup(text, start, end):
            continue
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        splits_ascii = len(neighbours) == 2 and all("!" <= character <= "~" for character in neighbours)
        if end - start > 1 or text[start] not in _LEFT_BY_EDITORS or splits_ascii:
            return False
    return True


def _is_typed_beside_markup(text: str, start: int, end: int) -> bool:
    """Persian keyboards have a joiner on the backtick's key, so one or two land at the edge of inline code."""
    is_at_edge = "`" in (text[start - 1 : start], text[end : end + 1])
    line = text[:start].rpartition("\n")[2] + text[end:].partition("\n")[0]
    is_arabic_script = any("\u0620" <= character <= "\u06ff" for character in line)
    return end - start <= 2 and not text[start:end].strip("\u200c\u200d") and is_at_edge and is_arabic_script


def _is_translation(path: str) -> bool:
    ending, folders = extension(path), path.lower().split("/")[:-1]
    return ending in _TRANSLATIONS or (ending in _LOCALE_DATA and not _LOCALE_FOLDERS.isdisjoint(folders))


def _first_runs(text: str, change: Change, excerpt: Excerpt) -> Iterator[tuple[int, int, str]]:
    habits = _Habits(change, excerpt)
    return islice((run for run in unicode.find_hidden(text) if not habits.explain(text, *run)), _MOST_RUNS)


class _Habits:
    """What is usual in a file of its kind."""

    def __init__(self, change: Change, excerpt: Excerpt) -> None:
        ending = extension(change.path)
        is_code = is_source(change.path) or is_script(change.path, excerpt.whole)
        self._is_prose = not change.path or is_doc(change.path) or ending in _PROSE_DATA
        self._is_translation = _is_translation(change.path)
        self._is_recording = ending in _RECORDINGS
        # Where CR ends every line, editors show what a program reads.
        self._has_cr_line_ends = not is_code and not self._is_prose and b"\n" not in excerpt.whole
        # In GBK or Shift JIS, two bytes are often valid UTF-8 by chance.
        self._is_legacy = _stray_bytes(excerpt.data) > 8

    def explain(self, text: str, start: int, end: int, kind: str) -> bool:
        if self._is_legacy and end - start == 1 and "\x80" <= text[start] <= "\u07ff":
            return True
        if self._is_translation and end - start <= 2 and not text[start:end].strip(_TYPED_BY_TRANSLATORS):
            return True
        if kind == unicode.BARE_CR:
            return self._is_recording or self._has_cr_line_ends or text[end : end + 1] in ("", "\n")
        if kind == unicode.CONTROL:
            return self._is_recording or _only_colours(text, start, end)
        if kind == unicode.SOFT_HYPHEN:
            return self._is_prose and _is_hyphenation(text, start, end)
        return kind == unicode.ZERO_WIDTH and self._is_prose and _is_left_by_translator(text, start, end)


def _only_colours(text: str, start: int, end: int) -> bool:
    """Colour codes, as in a program's expected output. Code 8 conceals."""
    if text.startswith(("\x1b[38;5;", "\x1b[48;5;"), start) and text[start + 7 : start + 8] in ("$", "{", "%"):
        return True
    codes, ending, _ = text[start + 2 : start + 40].partition("m")
    if not ending or text[start : start + 2] != "\x1b[" or codes.strip("0123456789;"):
        return False
    return "8" not in [code.lstrip("0") for code in codes.replace("8;5;8", "").split(";")]


def _is_hyphenation(text: str, start: int, end: int) -> bool:
    """A break between syllables, with several letters on each side."""
    word = text[max(start - 2, 0) : start] + text[end : end + 2]
    return end - start == 1 and len(word) == 4 and word.isalpha()


def _is_left_by_translator(text: str, start: int, end: int) -> bool:
    """Machine translation leaves two zero-width spaces before a word."""
    return text[start - 1 : end] == " \u200b\u200b"


def _is_stray_selector(text: str, start: int, end: int) -> bool:
    """What is left when an emoji is half deleted. Inside a word it would make another identifier."""
    in_word = text[start - 1 : start].isalnum()
    return text[start:end] in ("\ufe0f", "\ufe0f\ufe0f") and not in_word
