"""Passwords that stand beside a user's name: in a URL, or in an option such as curl's `-u`."""

from __future__ import annotations

from gatepost.rules.credential.secrets.secret import URL_PASSWORD, Secret
from gatepost.text import short

_AUTHORITY = rb"[\w.~%!$&*+=:@^#-]*"
_LONGEST_AUTHORITY = 400


def find_url_password(data: bytes, at: int) -> Secret | None:
    window = data[at + 3 : at + _LONGEST_AUTHORITY]
    if b"@" not in window:
        return None
    userinfo, _, place = _authority(window).rpartition(b"@")
    user, _, password = userinfo.partition(b":")
    if len(password) - 2 * password.count(b"%") < 6 or password == user:
        return None
    from gatepost.rules.credential.secrets.values import is_placeholder, looks_random

    text, host = password.decode(), place.partition(b":")[0].decode().lower()
    if is_placeholder(text):
        return None
    generated = len(text) >= 10 and looks_random(text)
    if not generated and (is_local_host(host) or _names_what_goes_there(text)):
        return None
    start = at + 3 + len(user) + 1
    label = f"Password in a URL for {short(host, 60)}" if host else "Password in a URL"
    return Secret(URL_PASSWORD, label, start, start + len(password), password, generated=generated)


def _names_what_goes_there(password: str) -> bool:
    """`DB_PASSWORD`, `remotePassword`, or a token's prefix and a stub, as in `ghp_abc123`."""
    from gatepost.known.credential_names import split_words
    from gatepost.rules.credential.secrets.keywords import TOKEN_ROWS

    prefix, separator, _ = password.partition("_")
    if separator and prefix + separator in TOKEN_ROWS:
        return True
    return password.replace("_", "").isalpha() and split_words(password)[-1] in ("password", "token")


def is_local_host(host: str) -> bool:
    """A name without a dot is this machine, or a container beside it."""
    return "." not in host.strip(".") or host.startswith("127.") or host.endswith((".localhost", ".docker.internal"))


def _authority(text: bytes) -> bytes:
    import re

    match = re.match(_AUTHORITY, text)
    return match[0] if match else b""


def find_login_option(data: bytes, at: int) -> Secret | None:
    """`curl -u user:password`. Docker's `-u user:group` has the same form, so the password must look generated."""
    at += data.startswith((b'"', b"'"), at)
    window = data[at : at + _LONGEST_AUTHORITY]
    user, _, password = _authority(window).partition(b":")
    # `date -u +%H:%M:%S` has it too.
    if len(password) < 10 or b"$" in password or user.startswith(b"+%"):
        return None
    from gatepost.rules.credential.secrets.values import is_placeholder, looks_random

    if is_placeholder(password.decode()) or not looks_random(password.decode()):
        return None
    start = at + len(user) + 1
    return Secret(URL_PASSWORD, "Password in a command", start, start + len(password), password)
