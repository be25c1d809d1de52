"""Values given to credential names, in any language's way of writing an assignment."""

from __future__ import annotations

from gatepost.rules.credential.secrets.mixed_words import has_mixed_word
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS, NAMED_VALUE, Secret
from gatepost.text import short

_NAME = LETTERS_AND_DIGITS + b"_-"
_BARE_VALUE = _NAME + b".+/=~"
_LETTERS_TO_A_AND_DIGITS_TO_0 = bytes.maketrans(LETTERS_AND_DIGITS, b"a" * 52 + b"0" * 10)
_QUOTES = (b'"', b"'", b"`")
_OPERATORS = (b":=", b"=>", b"?=", b"||", b"??", b"or ", b"=", b":", b",", b">", b"value=")
_TYPES = (b"string", b"String", b"str", b"&str", b"&'static str", b"bytes", b"Final", b"Final[str]", b"SecretStr")
_SCHEMES = (b"Bearer ", b"bearer ", b"Basic ", b"Token ", b"token ", b"Bot ", b"FlyV1 ", b"SSWS ", b"Splunk ")
_PASSWORD_WORDS = ("pass", "pwd")
MADE_UP_NAMES = frozenset(("fake", "mock", "dummy", "example", "sample", "wrong", "invalid", "bad", "expired"))
_SHORTEST_PASSWORD, _SHORTEST_KEY, _USUAL_KEY = 10, 12, 16
_WALLET_KEY = len("0x") + 64
_NO_COINS = ("api", "auth", "access", "bearer", "secret", "session", "refresh")
# On that chain a token is a coin.
_SOLANA_ADDRESS = (43, 44)
_BESIDE_AN_ADDRESS = (b"pubkey", b"publickey(", b"mint", b"solana", b"usdc")
_LONGEST_METHOD = 20
_WINDOW = 200
_LONGEST_VALUE = 4096


def find_named_value(data: bytes, at: int, holds_credentials: bool) -> Secret | None:
    """In a file that `holds_credentials`, a password that a person chose counts too."""
    window = data[at : at + _WINDOW].partition(b"\n")[0]
    after_name = window.lstrip(_NAME)
    if len(after_name) < 5 and after_name.strip(b"\"' ") in (b"", b"=", b":", b"= ("):
        window = _with_next_line(data, at, window, after_name)
        after_name = window.lstrip(_NAME)
    assigned = _assigned_text(after_name, holds_credentials)
    if assigned is None:
        return None
    quote, rest = assigned
    start = at + len(window) - len(rest)
    value = _read_value(data[start : start + _LONGEST_VALUE].partition(b"\n")[0], quote, holds_credentials)
    if len(value) < (6 if holds_credentials else 10) or (not holds_credentials and _is_plainly_text(value)):
        return None
    before = data[max(at - 80, 0) : at]
    lead = before.rstrip(_NAME + b".")
    # A comma assigns in `define("NAME", "value")`, but not in a list of names.
    if after_name[1:2] == b"," and not lead[:-1].rstrip().endswith((b"(", b"[")):
        return None
    name = (before[len(lead) :] + window[: len(window) - len(after_name)]).decode()
    if holds_credentials and _is_prose(name, after_name):
        return None
    if is_meant_to_be_seen(name, value, data, at):
        return None
    if not _is_secret(name, value.decode("utf-8", "replace"), holds_credentials):
        return typed_secret(name, value, start)
    secret = named_secret(name, value, start)
    # Few services give keys so short, and many tests make them up.
    secret.generated = holds_credentials or len(value) >= _USUAL_KEY or _names_a_password(name)
    return secret


def named_secret(name: str, value: bytes, start: int) -> Secret:
    return Secret(NAMED_VALUE, f"Secret value of {short(name.strip('-.'), 40)}", start, start + len(value), value)


def typed_secret(name: str, value: bytes, start: int) -> Secret | None:
    """`JWT_SECRET = "a1b2c3d4e5f6g7h8"` looks like filler, and signs real sessions."""
    if len(value) < _USUAL_KEY or not value.isalnum():
        return None
    from gatepost.known.credential_names import names_own_secret, split_words
    from gatepost.rules.credential.secrets.values import is_typed

    if not is_typed(value.decode()) or not names_own_secret(name) or not MADE_UP_NAMES.isdisjoint(split_words(name)):
        return None
    secret = named_secret(name, value, start)
    secret.is_typed = secret.yields = True
    return secret


def _assigned_text(after_name: bytes, holds_credentials: bool) -> tuple[bytes, bytes] | None:
    """The value's opening quote, if any, and the text from the value on. None where nothing is assigned."""
    if len(after_name) < 7 or after_name[0] in b"(.,;{[":
        return None
    if not holds_credentials and not _may_hold_value(after_name):
        return None
    rest = _skip_operator(after_name, holds_credentials)
    if rest is None:
        return None
    quote = rest[:1] if rest.startswith(_QUOTES) else b""
    rest = rest.removeprefix(quote)
    if rest.startswith(_SCHEMES):
        rest = rest.partition(b" ")[2]
    return (quote, rest) if holds_credentials or len(rest) >= 10 else None


def _with_next_line(data: bytes, at: int, window: bytes, after_name: bytes) -> bytes:
    """A formatter moves a long value down, and Kubernetes gives `name:` and `value:` a line each."""
    start = at + len(window) + 1
    line = data[start : start + _WINDOW].partition(b"\n")[0]
    if after_name.strip(b"\"' "):
        is_lone_string = line.lstrip().startswith(_QUOTES) and b":" not in line
        return window.replace(b"(", b" ") + b" " + line if is_lone_string else window
    return window + b" " + line.replace(b"value", b"     ", 1) if line.lstrip().startswith(b"value:") else window


def _may_hold_value(text: bytes) -> bool:
    """A random value has a digit, or else is long."""
    shape = text.translate(_LETTERS_TO_A_AND_DIGITS_TO_0)
    return (len(text) > 10 and b"0" in shape) or b"a" * 16 in shape


def _skip_operator(text: bytes, bare: bool) -> bytes | None:
    """What follows `=`, `": `, `"] = `, `: str = ` or `", `, up to the value's opening quote."""
    rest = text.lstrip(b"\\\"'`])").lstrip(b" \t")
    typed = rest.lstrip(b": ")
    if typed.startswith(_TYPES) and b"=" in typed[:16]:
        rest = typed[typed.index(b"=") :]
    if not rest.startswith(_OPERATORS):
        # `ENV NAME value`, `--password value`, `#define NAME "value"` and netrc have no operator.
        return rest if text[:1] in b" \t" and (bare or not rest[:12].isalpha()) else None
    if rest[:1] == b"," and not text.startswith(_QUOTES):
        return None
    operator = next(operator for operator in _OPERATORS if rest.startswith(operator))
    rest = rest[len(operator) :].lstrip(b" \t")
    if rest[1:2] in _QUOTES and rest[:1] in b"\\bru@":
        rest = rest[1:]
    return None if operator == b"," and not rest.startswith(_QUOTES) else rest


def _read_value(line: bytes, quote: bytes, holds_credentials: bool) -> bytes:
    if quote:
        return line.partition(quote)[0].rstrip(b"\\")
    word = line.split(None, 1)[0] if line.strip() else b""
    if holds_credentials:
        return word
    rest = word.lstrip(_BARE_VALUE)
    if rest[:1] in b"\"'`,;&<\\)}\0":
        return word[: len(word) - len(rest)]
    # Brackets make it code; other signs belong to a password.
    return word if len(word.translate(None, b"()[]{}<>\"'`,;:")) == len(word) else b""


def _is_prose(name: str, after_name: bytes) -> bool:
    """`# needs authorization enabled on each node`. In netrc, more words may follow a password too."""
    words = after_name.split()
    if len(words) < 3 or not after_name.startswith(b" ") or name.startswith("-") or _names_a_password(name):
        return False
    is_word = words[0].rstrip(b",.").isalpha() and words[0].islower() and len(words[0]) < _USUAL_KEY
    # After a setting's value comes a comment or an option.
    return is_word and words[1][:1].isalpha()


def _is_plainly_text(value: bytes) -> bool:
    """A quick look that spares most of the slow ones."""
    letters = value.translate(None, b"_-./")
    return b" " in value or not value.isascii() or (letters.isalpha() and len(value) < 16)


def is_meant_to_be_seen(name: str, value: bytes, data: bytes, at: int) -> bool:
    """Documentation sites publish the read-only key of their search index, and WebRTC sends its ICE password."""
    if name.lower().endswith("password") and b"usernamefragment" in data[max(at - 100, 0) : at + 100].lower():
        return True
    if name == "secret" and _follows_an_arn(data[max(at - 100, 0) : at]):
        return True
    if name == "pwd" and b"ufrag" in data[max(at - 100, 0) : at + 100]:
        return True
    if len(value) in _SOLANA_ADDRESS and "token" in name.lower() and value.isalnum():
        is_base58 = len(value.translate(None, b"0OIl")) == len(value)
        return is_base58 and any(word in data[max(at - 100, 0) : at + 100].lower() for word in _BESIDE_AN_ADDRESS)
    if len(value) != 32:
        return False
    nearby = data[max(at - 300, 0) : at + 300].lower()
    # ALGOLIA_API_KEY by itself is what an indexer is given.
    if name.lower().startswith("algolia") and not any(word in nearby for word in (b"search", b"index")):
        return False
    writes = any(word in name.lower() for word in ("admin", "write", "secret"))
    return not writes and any(word in nearby for word in (b"algolia", b"docsearch", b"indexname"))


def _follows_an_arn(before: bytes) -> bool:
    """AWS names a stored secret `arn:aws:secretsmanager:REGION:ACCOUNT:secret:NAME`."""
    _, found, fields = before.rpartition(b":secretsmanager:")
    return bool(found) and fields.removesuffix(b"secret:").endswith(b":") and len(fields.split()) == 1


def is_no_credential(name: str, value: str) -> bool:
    """An address, a path, a key that is meant to be public, or a stand-in under base64."""
    from gatepost.known.credential_names import is_credential_name
    from gatepost.parsers.base64_text import decode_whole
    from gatepost.rules.credential.secrets.values import is_placeholder, is_public

    if value.startswith("0x"):
        # A wallet's key is longer than its address. On a chain, a token is a coin, unless its name says otherwise.
        is_coin = "token" in name.lower() and not any(word in name.lower() for word in _NO_COINS)
        is_wallet_key = len(value) == _WALLET_KEY and is_credential_name(name) and not is_coin
        return not is_wallet_key and "private" not in name.lower()
    if "://" in value or value.startswith(("./", "../", "~/", "-----")) or is_public(value):
        return True
    if _is_pgp_key_id(name.lower(), value) or _is_user_at_address(value):
        return True
    if _describes_a_signature(name, value) or _is_release_of(name, value):
        return True
    decoded = decode_whole(value.encode())
    return bool(decoded and is_placeholder(decoded.decode().strip()))


def _is_pgp_key_id(name: str, value: str) -> bool:
    """As Dockerfiles and git's settings have one. GnuPG prints it in capitals."""
    names_one = name.endswith(("key", "keys")) and any(word in name for word in ("gpg", "pgp", "signing"))
    return names_one and len(value) in (16, 40) and not value.strip("0123456789ABCDEF")


def _is_user_at_address(value: str) -> bool:
    """As follows a key's file in `ssh -i deploy_key me@192.0.2.1`."""
    numbers = value.partition("@")[2].partition(":")[0].split(".")
    return len(numbers) == 4 and all(map(str.isdigit, numbers))


def _describes_a_signature(name: str, value: str) -> bool:
    """The method and the scope in a request that is signed as AWS does it. The scope has only the key's id."""
    if value.endswith(("-HMAC-SHA256", "-HMAC-SHA1")):
        return len(value) <= _LONGEST_METHOD and not _names_a_password(name)
    names_scope = name.lower().endswith("credential") or value.startswith("Credential=")
    return names_scope and value.rstrip(",").endswith("4_request") and value.count("/") >= 3


def _is_release_of(name: str, value: str) -> bool:
    """`"jsonwebtoken": ["jsonwebtoken@9.0.2"]`, as in a lockfile."""
    package, _, version = value.rpartition("@")
    if package.startswith("@"):
        package = package.partition("/")[2]
    numbers = version.partition("-")[0].split(".")
    return package == name and len(numbers) == 3 and all(map(str.isdigit, numbers))


def is_short_key(value: str) -> bool:
    return _SHORTEST_KEY <= len(value) < _USUAL_KEY and value.isalnum() and has_mixed_word(value.encode())


def _names_a_password(name: str) -> bool:
    return any(word in name.lower() for word in _PASSWORD_WORDS)


def _is_secret(name: str, value: str, holds_credentials: bool) -> bool:
    from gatepost.known.credential_names import is_credential_name, split_words
    from gatepost.rules.credential.secrets.values import is_placeholder, looks_random

    if is_no_credential(name, value):
        return False
    if value.startswith("0x"):
        return looks_random(value[2:]) and not is_placeholder(value)
    if holds_credentials:
        is_path = value.startswith("/") and not looks_random(value)
        return is_credential_name(name) and not is_path and not value.isdigit() and not is_placeholder(value)
    return (
        (is_short_key(value) or len(value) >= (_SHORTEST_PASSWORD if _names_a_password(name) else _USUAL_KEY))
        and value.isprintable()
        and is_credential_name(name)
        and MADE_UP_NAMES.isdisjoint(split_words(name))
        and looks_random(value)
        and not is_placeholder(value)
    )
