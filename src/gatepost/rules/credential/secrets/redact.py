"""The one masking step. All that Gatepost stores or prints of others' text goes through `redact`."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from gatepost.known.credential_names import is_credential_name
from gatepost.known.credential_paths import holds_credentials, is_secret_store
from gatepost.parsers.word_search import Words
from gatepost.rules.credential.secrets.finder import Finder
from gatepost.rules.credential.secrets.in_use import find_credentials_in_use, leads_to_credentials
from gatepost.rules.credential.secrets.keywords import TOKEN_MARKS
from gatepost.rules.credential.secrets.mixed_words import long_mixed_words
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS, PRIVATE_KEY, Secret
from gatepost.rules.credential.secrets.team_tokens import TO_MASK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping

    Spans = Iterator[tuple[int, int]]

_MASK = b"[redacted]"
_SHORTEST_LITERAL = 8
_KEY_LINE_LENGTH = 64
_LONGEST_REMEMBERED = 500
# A diff's hunk may start in the middle of a key.
_KEY_LINE = rb"(?m)\n[-+ ]?[ \t]*+([A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?)\r?$"
_KEY_PIECE = rb"(?:(?<=\n)[-+]?+|(?<!\n))([A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+)"
_LINE = rb"([^\n]+)"
# No word, and no wrapped base64, runs across this.
_BETWEEN_TEXTS = b"\n;\n"
# What is left of a token has this many letters and digits in a row.
_LONG_RUN = b"\1" * 16
_RUNS = bytes(byte in LETTERS_AND_DIGITS for byte in range(256))
_PREFIXES = {mark.replace("-", "_") for mark in TOKEN_MARKS if len(mark) > 3 and mark[-1] in "_-"}
_PREFIX_WORDS = Words(*(prefix.encode() for prefix in _PREFIXES))


def redact(text: str, path: str = "", *, literals: Iterable[str] = ()) -> str:
    """The same lines with each secret value masked, and nothing else: a reviewer must see all the code.

    With the `path` of a credential file, such as `.netrc`, weak passwords in any syntax are masked too.
    `literals` are further values to mask wherever they stand. Masking twice changes nothing more.
    """
    if len(text) <= _LONGEST_REMEMBERED and not literals:
        return _redact_short(text, path, tuple(TO_MASK))
    return _redact(text, path, literals)


def redactions(texts: Collection[str]) -> dict[str, str]:
    """The texts that `redact` changes, each with what it becomes.

    A table of packages has thousands, so they are searched together for anything to look at.
    """
    listed = list(texts)
    pieces = [text.encode("utf-8", "surrogatepass") for text in listed]
    data = _BETWEEN_TEXTS.join([b"", *pieces, b""])
    starts = list(accumulate((len(piece) + len(_BETWEEN_TEXTS) for piece in pieces[:-1]), initial=0))
    leads = [
        *Finder(team_formats=TO_MASK.values()).leads(data),
        *leads_to_credentials(data),
        *(start for start, _ in (*_key_lines(data), *_long_runs(data))),
    ]
    doubtful = {listed[bisect_right(starts, lead) - 1] for lead in leads}
    return {text: masked for text in doubtful if (masked := redact(text)) != text}


@lru_cache(maxsize=4096)
def _redact_short(text: str, path: str, _team_formats: object) -> str:
    """A path or a message is masked for the queue, for the log and for the report."""
    return _redact(text, path, ())


def _redact(text: str, path: str, literals: Iterable[str]) -> str:
    # A pattern that starts with a line end is searched far faster than one that starts with `^`.
    data = b"\n" + text.encode("utf-8", "surrogatepass")
    spans = [*_secrets(data, path), *find_credentials_in_use(data), *_remnants(data), *_literals(data, literals)]
    return cover(data, spans, _MASK)[1:].decode("utf-8", "surrogatepass") if spans else text


def cover(data: bytes, spans: Iterable[tuple[int, int]], mask: bytes) -> bytes:
    """With one mask for each run of spans that overlap."""
    shown = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            shown += [data[done:start], mask]
        done = max(done, end)
    return b"".join([*shown, data[done:]])


def credential_values(variables: Mapping[str, str]) -> list[str]:
    """The values in an environment that are worth giving to `redact` as `literals`."""
    from gatepost.rules.credential.secrets.values import is_placeholder

    values = [
        value for name, value in variables.items() if len(value) >= _SHORTEST_LITERAL and is_credential_name(name)
    ]
    # POSTGRES_PASSWORD=postgres must not take that word out of a whole log.
    return [value for value in values if not (value.isalpha() and is_placeholder(value))]


def _secrets(data: bytes, path: str) -> Spans:
    """What the gate would stop."""
    finder = Finder(path, holds_credentials=holds_credentials(path), team_formats=TO_MASK.values(), with_typed=True)
    secrets = [*finder.find(data), *finder.find_encoded(data)]
    if is_secret_store(path, data):
        from gatepost.rules.credential.secrets.stores import find_stored_values

        secrets += find_stored_values(path, data)
    yield from spans_of(data, secrets)
    yield from _key_lines(data)


def _key_lines(data: bytes) -> Spans:
    if len(data) > _KEY_LINE_LENGTH:
        yield from (line.span(1) for line in re.finditer(_KEY_LINE, data) if line[1].strip(b"0123456789abcdefABCDEF"))


def spans_of(data: bytes, secrets: Iterable[Secret]) -> Spans:
    """What to mask of each, so that the text keeps its lines."""
    for secret in secrets:
        pieces = re.compile(_KEY_PIECE if secret.kind == PRIVATE_KEY else _LINE)
        yield from (piece.span(1) for piece in pieces.finditer(data, secret.start, secret.end))


def _remnants(data: bytes) -> Spans:
    """Rules cut long names and fold their case, and what that leaves of a token no longer has the token's shape."""
    if not any(_long_runs(data)):
        return
    folded = data.lower().replace(b"-", b"_")
    done = 0
    for start, end in sorted(_prefixes_in(folded)):
        if start < done or folded[start - 1 : start].isalnum():
            continue
        if rest := re.compile(rb"\w+").match(folded, end):
            done = rest.end()
            if any(len(run) >= len(_LONG_RUN) and not run.isalpha() for run in rest[0].split(b"_")):
                yield rest.span()


def _long_runs(data: bytes) -> Spans:
    for run in re.finditer(_LONG_RUN + b"+", data.translate(_RUNS)):
        if not data[run.start() : run.end()].isalpha():
            yield run.span()


def _prefixes_in(folded: bytes) -> Spans:
    yield from ((start, end) for _, start, end in _PREFIX_WORDS.find(folded))
    if long_mixed_words(folded):
        from gatepost.rules.credential.secrets.word_tokens import FOLDED_PREFIXES

        yield from ((start, end) for _, start, end in FOLDED_PREFIXES.find(folded))
    for token_format in TO_MASK.values():
        prefix = token_format.marks[0].lower().replace("-", "_")
        yield from (found.span() for found in re.finditer(re.escape(prefix).encode(), folded))


def _literals(data: bytes, literals: Iterable[str]) -> Spans:
    if values := {value.encode("utf-8", "surrogatepass") for value in literals if value}:
        for _, start, end in Words(*values).find(data, overlapping=True):
            yield from (line.span() for line in re.compile(_LINE).finditer(data, start, end))
