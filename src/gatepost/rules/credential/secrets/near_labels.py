"""Choose the long mixed words that are worth a closer look by `labelled`, which is slow to load."""

from __future__ import annotations

from bisect import bisect_left

from gatepost.known.key_owners import GIVE_ONLY_KEYS, NO_SECRET_FIELDS
from gatepost.parsers.word_search import Words
from gatepost.rules.credential.secrets.mixed_words import HEADING_REACH
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.credential.secrets.secret import Secret

_REACH = 120
_ONLY_WORDS = bytes(byte if byte in LETTERS_AND_DIGITS else ord(" ") for byte in range(256)).lower()
_STEMS = (
    *("key", "token", "secret", "pass", "auth", "pw", "psk", "api", "access", "private"),
    *("login", "jwt", "secure", "nuget", "curl", "client", "credential", "appid", "azurewebsites"),
)
_OWN_LABELS = (b"secret", b"token", b"key", b"sk_", b"sk-", b"pat_", b"access", b"private")
_LONGEST_OWN_LABEL = 40
_HEADINGS = (b"tokens", b"keys", b"passwords", b"secrets", b"credentials")
_LABELS = Words(*_HEADINGS, *{*_OWN_LABELS, *map(str.encode, GIVE_ONLY_KEYS.union(_STEMS))}, caseless=True)
_AFTER_A_LOGIN = (b"@", b":@", b":x-")
# Fewer words are quicker to look at one by one.
_MANY_WORDS = 10
# In the units of `word_search`.
_COST_OF_A_LOOK = 7000


def find_labelled_values(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    done = 0
    is_list = len(words) >= _MANY_WORDS and _LABELS.is_quick(len(words) * _COST_OF_A_LOOK)
    for start, end in _near_labels(data, words) if is_list else words:
        if start >= done and _may_be_labelled(data, start, end):
            from gatepost.rules.credential.secrets.labelled import find_labelled_value

            if secret := find_labelled_value(data, start, end):
                done = secret.end
                yield secret


def _near_labels(data: bytes, words: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """A list of hashes has thousands of words, and hardly anything that `_may_be_labelled` looks for."""
    labels, headings = [], []
    for matches in _LABELS.find_round(data, words, HEADING_REACH, _REACH):
        labels += [at for _, at, _ in matches]
        headings += [at for index, at, _ in matches if index < len(_HEADINGS)]
    labels.append(len(data) + _REACH)
    headings.append(len(data))
    for start, end in words:
        if (
            labels[bisect_left(labels, start - _REACH)] < end + _REACH
            or headings[bisect_left(headings, start - HEADING_REACH)] < start
            or data.startswith(_AFTER_A_LOGIN, end)
        ):
            yield start, end


def _may_be_labelled(data: bytes, start: int, end: int) -> bool:
    """Most such words are hashes and identifiers. This spares them the patterns."""
    above, _, lead = data[max(start - _REACH, 0) : start].rpartition(b"\n")
    near = lead.translate(_ONLY_WORDS)
    if near.strip() in (b"", b"value", b"android value"):
        near = above.rpartition(b"\n")[2].translate(_ONLY_WORDS)
    elif lead.endswith((b'value="', b'Value("')):
        near += data[end : end + _REACH].partition(b"\n")[0].translate(_ONLY_WORDS)
    words = near.decode()
    if any(map(words.__contains__, _STEMS)) or not GIVE_ONLY_KEYS.isdisjoint(words.split()[-3:]):
        return True
    if data.startswith(b"//", start):
        return data.startswith(_AFTER_A_LOGIN, end)
    head = data[start : start + _LONGEST_OWN_LABEL].lower()
    if b"/" not in head and any(map(head.__contains__, _OWN_LABELS)):
        return True
    return _is_field(lead) and _has_heading(data, start)


def may_lie_under_heading(added: bytes, start: int, end: int, whole: bytes) -> bool:
    """Whether a long word in the lines that an edit adds may be a credential by a line above, which it leaves alone."""
    lead = added[max(start - _REACH, 0) : start].rpartition(b"\n")[2]
    if not _is_field(lead):
        return False
    return lead.strip(b" \"':=") == b"key" or _has_heading(whole, whole.find(added[start:end]))


def _is_field(lead: bytes) -> bool:
    opening = lead.rstrip(b" \"'")
    name = opening[:-1].strip(b" \t\"'")
    is_one_word = not name.translate(None, LETTERS_AND_DIGITS + b"_-.")
    return opening.endswith((b":", b"=")) and is_one_word and name.lower().decode() not in NO_SECRET_FIELDS


def _has_heading(data: bytes, start: int) -> bool:
    return any(map(data[max(start - HEADING_REACH, 0) : start].lower().__contains__, _HEADINGS))
