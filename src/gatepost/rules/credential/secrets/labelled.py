"""Long random words that the text round them calls a credential.

The other readers go from a name to its value, and so must know the syntax between. This one goes back from the value,
which suits notes, lists, fallbacks and rare languages. So little is known of the syntax that the value must be long.
"""

from __future__ import annotations

import re

from gatepost.known.credential_names import (
    is_credential_name,
    may_name_a_key,
    may_name_a_password,
    names_key_then_owner,
    names_no_secret,
    split_words,
)
from gatepost.known.key_owners import GIVE_ONLY_KEYS, VENDORS
from gatepost.parsers.base64_text import decode_whole
from gatepost.rules.credential.secrets.far_labels import name_further_off, name_of_heading
from gatepost.rules.credential.secrets.named_values import (
    MADE_UP_NAMES,
    is_meant_to_be_seen,
    is_no_credential,
    named_secret,
)
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS, URL_PASSWORD, Secret
from gatepost.rules.credential.secrets.values import is_placeholder, looks_random

_REACH = 160
_LONGEST_VALUE = 1024
_VALUE = LETTERS_AND_DIGITS + b"_-+/%.~"
_NAME = LETTERS_AND_DIGITS.decode() + "_-."
_QUOTES = ('"', "'", "`")
_BETWEEN = " \t\n\\\"'`=:>*|([{<-,"
# A call, an address, a field, or a value that was cut short to be shown.
_NO_ENDS = (b"(", b"@", b":", b"..", b"*", "\u2026".encode())
_PLURALS = ("keys", "tokens", "secrets", "passwords")
# The lengths of a commit's id, a key's fingerprint and a digest.
_DIGEST_LENGTHS = (40, 64)

# These are compiled on first use.
_AT_A_GIT_HOST = rb"(?::x-oauth-basic|:)?@(?:github|gitlab|bitbucket|git)\."
_OWN_LABEL = r"""(?ix) ( [a-z0-9_.-]{0,30}? (?: secret | token | key | access | private | sk | pat ) ) [_.-]
    (?: (?:live|prod)[_-] )? ( [a-z0-9]{24}[\w-]* | [0-9a-f]{8}-[0-9a-f-]{27} )"""


def find_labelled_value(data: bytes, start: int, end: int) -> Secret | None:
    """A long mixed word lies from `start` to `end`."""
    if data.startswith(b"://", start - 1) and re.compile(_AT_A_GIT_HOST).match(data, end):
        user = data[start + 2 : end]
        is_token = user.isalnum() and looks_random(user.decode()) and not is_placeholder(user.decode())
        return Secret(URL_PASSWORD, "Token in a git URL", start + 2, end, user, generated=False) if is_token else None
    start, end = _whole_value(data, start, end)
    raw = data[start:end]
    if len(raw) > _LONGEST_VALUE or data.startswith(_NO_ENDS, end) or raw.startswith((b"/", b"-", b".")):
        return None
    lead = _lead(data, start)
    after = data[end : end + _REACH].decode("ascii", "replace")
    name = _name_before(lead, raw) or name_further_off(lead, after) or name_of_heading(data, start)
    value = raw.decode()
    if not name:
        name, value = _own_label(value, lead)
    if not name or not MADE_UP_NAMES.isdisjoint(split_words(name)) or is_meant_to_be_seen(name, raw, data, start):
        return None
    if is_no_credential(name, value) or is_placeholder(value) or not looks_random(value) or _is_file_or_host(value):
        return None
    secret = named_secret(name, raw, start)
    # In a test or a manual only a plain name and a string are sure enough.
    secret.generated = lead.endswith(_QUOTES) and is_credential_name(name) and " " not in name and name in lead
    # A table may know the format that has its own label.
    secret.yields = len(value) < len(raw)
    return secret


def _own_label(value: str, lead: str) -> tuple[str, str]:
    """Many services that no table has start their keys with what they are, as in `acme_secret_x` or `acme_sk_x`."""
    found = None if value.isalnum() or "/" in value else re.fullmatch(_OWN_LABEL, value)
    # As the value of `id` or `file`, it is the name of one.
    if found is None or names_no_secret(lead.rpartition(",")[2]) or is_no_credential("", value):
        return "", value
    # Encoded text is read apart.
    if decode_whole(found[2].encode()):
        return "", value
    is_telling = is_credential_name(found[1]) or split_words(found[1])[-1] == "sk"
    return (found[1], found[2]) if is_telling else ("", value)


def _whole_value(data: bytes, start: int, end: int) -> tuple[int, int]:
    """With its other fields, as in `12345:AbC` or `v1.AbC==`."""
    before, after = data[max(start - _REACH, 0) : start], data[end : end + _LONGEST_VALUE]
    lead = before.rstrip(_VALUE)
    if lead.endswith((b":", b"|")) and (lead[-5:-1].isdigit() or lead[:-1].rstrip(_VALUE).endswith(b"=")):
        lead = lead[:-1].rstrip(_VALUE)
    rest = after.removesuffix(after.lstrip(_VALUE).lstrip(b"=")).rstrip(b".")
    return start - len(before) + len(lead), end + len(rest)


def _lead(data: bytes, start: int) -> str:
    """The line up to the value, and the line above where this one only opens an item or a value."""
    lines = data[max(start - _REACH, 0) : start].decode("ascii", "replace").split("\n")
    own = lines[-1].strip(_BETWEEN)
    if len(lines) < 2 or own not in ("", "value", "android:value"):
        return lines[-1]
    above = lines[-2].rstrip()
    if own:
        named = re.search(r'name="([\w.-]+)"[^/]*\Z', above)
        return f'{named[1]}="' if named else ""
    return f"{above}\n{lines[-1]}" if above.endswith((":", "[", "(", "=")) else ""


def _name_before(lead: str, value: bytes) -> str:
    """The name, or the last words of a note, if nothing but punctuation parts it from the value."""
    # Perl's `q{`, T-SQL's `N'` and "the token is".
    label = re.sub(r"(?:\bq\{|\bN'|(?: for \w+)? is:? ['\"`]?)\Z", " ", lead).rstrip(_BETWEEN)
    gap = lead[len(label) :]
    name = label[len(label.rstrip(_NAME)) :]
    is_lookup = gap.startswith("[") or (gap.startswith("(") and name.lower() not in GIVE_ONLY_KEYS)
    # A comma assigns in `set("NAME", "value")` and `{name, "value"}`, but not in a list.
    is_listed = "," in gap and not label.removesuffix(name).rstrip("\\\"'").endswith(
        ("{", '"String", ', "cpy(", "define(")
    )
    if not name or is_lookup or (is_listed and not name.startswith("--")):
        return ""
    phrase = " ".join(label[len(label.rstrip(_NAME + " ")) :].split()[-3:])
    return _telling_name(name, phrase, value, is_assigned=any(sign in gap for sign in "=:{,|\"'"))


def _telling_name(name: str, phrase: str, value: bytes, *, is_assigned: bool) -> str:
    """The name, or else the phrase that ends in it, if either is a credential's."""
    is_digest = len(value) in _DIGEST_LENGTHS and not value.strip(b"0123456789abcdefABCDEF")
    if name.lower() in GIVE_ONLY_KEYS:
        return "" if is_digest else name
    singular = phrase[:-1] if phrase.lower().endswith(_PLURALS) else phrase
    # "gpg key" and a fingerprint name a key, and "secrets:" opens a list of names.
    is_fingerprint = is_digest and not is_assigned and "key" in name.lower() and "api" not in phrase.lower()
    if (is_fingerprint and VENDORS.isdisjoint(split_words(phrase)[-2:])) or name == "secrets":
        return ""
    if is_credential_name(name) or (may_name_a_password(name) and (is_assigned or len(name) > len("pass"))):
        return name
    if is_assigned and names_key_then_owner(name):
        return name
    return phrase if is_credential_name(singular) or (is_assigned and may_name_a_key(phrase)) else ""


def _is_file_or_host(value: str) -> bool:
    """`a1b2c3.json`, or a resource whose name ends in a hash, as `web-5f4dcc3b5aa765d6` does."""
    stem, dot, ending = value.rpartition(".")
    if dot and ending.isalpha() and len(ending) <= 5:
        return True
    words = [word for word in re.split(r"[-/]", stem or value) if len(word) > 2 and word.isalpha() and word.islower()]
    return len(words) >= 2
