"""Choose the long mixed words that are worth a closer look by `labelled`, which is slow to load."""

from __future__ import annotations

from gatepost.known.key_owners import GIVE_ONLY_KEYS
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
HEADING_REACH = 1000
_HEADINGS = (b"tokens", b"keys", b"passwords", b"secrets", b"credentials")
# Lockfiles have thousands of these.
NO_SECRET_FIELDS = frozenset(
    ("checksum", "integrity", "hash", "sha256", "rev", "revision", "resolved", "narhash", "contenthash", "commit")
)


def find_labelled_values(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    done = 0
    for start, end in words:
        if start >= done and _may_be_labelled(data, start, end):
            from gatepost.rules.credential.secrets.labelled import find_labelled_value

            if secret := find_labelled_value(data, start, end):
                done = secret.end
                yield secret


def _may_be_labelled(data: bytes, start: int, end: int) -> bool:
    """Most such words are hashes and identifiers. This spares them the patterns."""
    above, _, lead = data[max(start - _REACH, 0) : start].rpartition(b"\n")
    near = lead.translate(_ONLY_WORDS)
    if near.strip() in (b"", b"value", b"android value"):
        near = above.rpartition(b"\n")[2].translate(_ONLY_WORDS)
    elif lead.endswith((b'value="', b'Value("')):
        near += data[end : end + _REACH].partition(b"\n")[0].translate(_ONLY_WORDS)
    words = near.decode()
    last = words.split()[-3:]
    if any(map(words.__contains__, _STEMS)) or not GIVE_ONLY_KEYS.isdisjoint(last):
        return True
    if data.startswith(b"//", start):
        return data.startswith((b"@", b":@", b":x-"), end)
    head = data[start : start + _LONGEST_OWN_LABEL].lower()
    if b"/" not in head and any(map(head.__contains__, _OWN_LABELS)):
        return True
    is_field = lead.rstrip(b" \"'").endswith((b":", b"=")) and NO_SECRET_FIELDS.isdisjoint(last)
    return is_field and has_heading(data[max(start - HEADING_REACH, 0) : start])


def has_heading(text: bytes) -> bool:
    """Whether a map of credentials may start in this text."""
    return any(map(text.lower().__contains__, _HEADINGS))
