"""Text that has a token's shape by chance."""

from __future__ import annotations

from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS
from gatepost.rules.credential.secrets.values import looks_random

_EITHER_BASE64 = LETTERS_AND_DIGITS + b"+/_-"
_REACH = 200
_LONG_RUN = 60
_WRAP_WIDTHS = (60, 64, 76, 80)
_PAGE_HOSTS = (b"notion.so/", b"notion.site/", b"notion.com/")
# What leads up to a token that opens one picture, in links that are made to be pasted into a page.
_PICTURE_LINKS = rb"""(?x) (?: \?alt=media&(?:amp;|\#x26;)?token | /badge\.svg\?(?:[\w=/-]+&)?token
    | ://img\.shields\.io/codecov/\S*[?&]token | ://private-user-images\.githubusercontent\.com/\S*\?jwt ) =\Z"""
# What follows the digest that a bundler or an upload puts in a file's name.
_ASSET_ENDING = rb"""(?xi) (?:[@_-]\w{1,9})? (?:\.(?:min|chunk|bundle))?
    \.(?:png|jpe?g|gif|svg|ico|webp|avif|css|m?js|map|wasm|woff2?|[ot]tf|eot|mp[34]|webm|pdf) (?!\w)"""


def lies_in_base64(data: bytes, start: int, end: int) -> bool:
    """Whether this is a stretch of a long encoded text, such as an image, which may be wrapped over lines."""
    before, after = data[max(start - _REACH, 0) : start], data[end : end + _REACH]
    lead, tail = before.rstrip(_EITHER_BASE64), after.lstrip(_EITHER_BASE64)
    around = before[len(lead) :] + after[: len(after) - len(tail)]
    if not around:
        return False
    if len(around) + end - start in _WRAP_WIDTHS:
        neighbours = [*lead.split()[-1:], *tail.split()[:1]]
        around += b"".join(line for line in neighbours if len(line) == len(around) + end - start)
    signs = set((around + data[start:end].rstrip(b"=")).translate(None, LETTERS_AND_DIGITS))
    is_one_alphabet = signs <= set(b"+/") or signs <= set(b"_-")
    has_both_cases = around not in (around.lower(), around.upper())
    return len(around) >= _LONG_RUN and is_one_alphabet and has_both_cases and looks_random(around.decode())


def is_in_picture_link(data: bytes, start: int) -> bool:
    import re

    return data.endswith(b"=", 0, start) and bool(re.search(_PICTURE_LINKS, data[max(start - _REACH, 0) : start]))


def is_asset_name(data: bytes, body_start: int, end: int) -> bool:
    """`favicon.ico-<digest>.png`, or `sk-<digest>.js` for the Slovak texts."""
    import re

    is_digest = not data[body_start:end].lower().strip(b"0123456789abcdef-")
    return is_digest and bool(re.compile(_ASSET_ENDING).match(data, end))


def is_page_link(data: bytes, start: int, end: int) -> bool:
    """A link to a Notion page ends in its title and 32 hex digits, and a title may end in `key` or `API`."""
    _, _, path = data[max(start - 2 * _REACH, 0) : start].rpartition(b"://")
    is_in_path = not path.translate(None, _EITHER_BASE64 + b".%") and any(host in path for host in _PAGE_HOSTS)
    return (
        is_in_path and data[end - 33 : end - 32] == b"-" and not data[end - 32 : end].lower().strip(b"0123456789abcdef")
    )
