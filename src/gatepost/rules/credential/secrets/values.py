"""Tell a made-up value from a real one."""

from __future__ import annotations

from gatepost.known.credential_names import split_words

# The letters that often follow each letter in English and in identifiers: a third of all pairs.
_FOLLOWERS = (
    "abcdgiklmnprstuvy baeiloruy cacehiklortu daeiorsuy eacdefglmnpqrstvwxy faefilortu gaehinorsu haeiot "
    "iabcdefglmnoprstvz jeos kei ladeilostuy mabeimopuy nacdefgiklnostuvy obcdfgiklmnoprstuvw paehiloprtu qu "
    "racdegikmnorstuvy sacehiopstuw tacehiorstuy uabceilmnprst vaei waehinos xpt yops ze"
)
_COMMON_PAIRS = frozenset(group[0] + letter for group in _FOLLOWERS.split() for letter in group[1:])
_ABBREVIATIONS = frozenset(
    (
        *("api", "aws", "cfg", "ctx", "db", "env", "gpg", "html", "http", "https", "id", "json", "jwt", "oauth"),
        *("pwd", "rsa", "self", "sha", "sql", "ssh", "ssl", "str", "tls", "to", "uri", "url", "utf", "uuid", "xml"),
        *("ghp", "mcp", "pk", "sk", "xoxb"),
    )
)
_STAND_INS = ("example", "placeholder", "redacted", "changeme", "dummy", "sample", "replace", "insecure", "notreal")
_STAND_IN_WORDS = frozenset(
    (
        *("bar", "baz", "change", "default", "demo", "dev", "development", "empty", "fake", "false", "fixme", "foo"),
        *("foobar", "here", "hidden", "insert", "invalid", "local", "mock", "my", "nil", "none", "not", "null"),
        *("optional", "required", "some", "tbd", "test", "testing", "todo", "true", "undefined", "unset", "wrong"),
        *("xxx", "your"),
    )
)
_STOCK_PASSWORDS = frozenset(
    (
        *("password", "passwd", "pass", "pwd", "pw", "secret", "token", "key", "api", "apikey", "user", "username"),
        *("admin", "root", "guest", "postgres", "mysql", "redis", "mongo", "rabbitmq", "minio", "minioadmin", "db"),
        *("x", "oauth", "basic", "access", "auth", "app", "the", "a", "mypassword", "mypass", "mysecret", "string"),
        *("mysecretpassword", "testpass", "testpassword", "yourpassword", "supersecret", "super", "personal", "proxy"),
    )
)
# Pieces of keys that providers print in their own documentation or build into emulators.
_PUBLISHED = (
    "16C7e42F292c6912",
    "1B4a2e77838347a7E420",
    "4eC39HqLyjWDarjt",
    "BQokikJOvBiI2HlW",
    "Eby8vdM02xNOcqFl",
    "C2y6yDjf5/R+ob0N",
    "HdqTcvCH1vGWJxfS",
    "SflKxwRJSMeKKF2Q",
    "eyJzdWIiOiIxMjM0NTY3ODkwIi",
    "eyJpc3MiOiJqb2Ui",
    "eyJpc3MiOiJzdXBhYmFzZS1kZW1v",
    "QWxhZGRpbjpvcGVu",
    "2YotnFZFEjr1zCsi",
    "tGzv3JOkF0XG5Qx2",
    "7Fjfp0ZBr1KtDRbn",
    "czZCaGRSa3F0Mz",
    "192b9bdd22ab9ed4",
    "5f352379324c2246",
    "_5#y2L",
    "MfKQ9r8GKYqrTwjU",
    "ABTLWHOULUVAXGTR",
    "3ax6xnjp29jd6fds",
    "JBSWY3DPEHPK3PXP",
    # The Ed25519 key of RFC 8032, as hex and as in RFC 8037, and the P-256 key of RFC 6979.
    *("9d61b19deffd5a60ba84", "nWGxne_9WmC6hEr0", "11qYAYKxCrfVS_7T", "c9afa9d845ba75166b5c"),
    # The UUIDs of Swagger, Wikipedia and RFC 4122.
    *("3fa85f64-5717-4562", "550e8400-e29b-41d4", "123e4567-e89b-12d3", "f81d4fae-7dec-11d0", "6ba7b810-9dad-11d1"),
    # The first two accounts of Hardhat and Anvil.
    *("ac0974bec39a17e36ba4", "59c6995e998f97a5a004"),
    # The first of Ganache's fixed accounts.
    "4f3edf983ac636a65a84",
    # The keys in the samples of Google Maps and Firebase, and the one in every YouTube page.
    *("B41DRUbKWJHPxaFj", "DOCAbC123dEf456G", "AO_FJ2SlqU8Q4STE"),
    # From the manuals of Hetzner, Pusher and MDN.
    *("LRK9DAWQ1ZAEFSrC", "278d425bdf160c739803", "7ad3773142a6692b25b8", "YWxhZGRpbjpvcGVu"),
    # MD5, SHA-1 and SHA-256 of nothing.
    *("d41d8cd98f00b204e980", "da39a3ee5e6b4b0d3255", "e3b0c44298fc1c149afb"),
)
# Keys that are made to be sent to every browser or app, and the public halves of key pairs.
_PUBLIC_STARTS = (
    *("pk_", "pk.eyJ", "pk-lf-", "phc_", "FLWPUBK", "sb_publishable_"),
    *("public-token-", "pub-c-", "sub-c-", "ca-app-pub-"),
    *("appl_", "goog_", "NRJS-", "NRBR-", "npub1", "xpub6", "AAAAB3NzaC1", "AAAAC3NzaC1", "MIIBIjANBgkq"),
    *("Mid-client-", "SB-Mid-client-", "sq0idp-", "sandbox-sq0idb-", "xnd_public_", "pkey_", "live_ck_", "test_ck_"),
    *("prj_live_pk_", "prj_test_pk_", "dvc_client_", "dvc_mobile_", "amzn1.account.", "amzn1.application-oa2-client."),
)
# `"role":"anon"` in a JSON Web Token, at each of base64's three alignments. Supabase's key for browsers has it.
_ANONYMOUS_ROLE = ("InJvbGUiOiJhbm9uI", "Jyb2xlIjoiYW5vbi", "icm9sZSI6ImFub24i")
_TEMPLATE_SIGNS = ("${", "{{", "$(", "#{", "%(", "<%", "...", "\u2026", "***")
_REFERENCES = (
    *("op://", "vault:", "arn:", "ref+", "enc[", "ej[", "enc(", "encrypted:", "env:", "file:", "sha256:"),
    *("sha512-", "secret://", "sm://", "ssm:", "secretsmanager:", "@microsoft.keyvault", "!secret", "!ref", "!env"),
)
# Ansible, Spring, Jenkins, AWS KMS, Zuul and age write these, to be committed.
_CIPHERTEXTS = ("$ansible_vault;", "!vault", "{cipher}", "{aqaaab", "aqicah", "aqecah", "!encrypted", "ywdllwvuy3j5")
# A SealedSecret starts with the length of its RSA block, which is 512 or 256 bytes.
_SEALED_STARTS = ("AgA", "AgB", "AgC", "AgD", "AQA", "AQB", "AQC", "AQD")
_SHORTEST_SEALED = 360
_PASSWORD_HASHES = (
    *(
        "$2a$",
        "$2b$",
        "$2y$",
        "$argon2",
        "pbkdf2",
        "scrypt:",
        "sha256-",
        "sha1:",
        "md5:",
        "bcrypt",
        "$pbkdf2",
        "$scrypt$",
    ),
    *("$1$", "$5$", "$6$", "$y$", "$apr1$", "{ssha", "{sha}", "{crypt}", "{bcrypt}", "{pbkdf2", "scram-sha-256$"),
)
_PASSWORD_SIGNS = "!@#$%&*"
_LOOK_LIKE_LETTERS = str.maketrans("@4$50371", "aassoeti")
_STAND_IN_STEMS = ("pass", "pwd", "secret", "secure", "strong", "admin", "test", "demo", "local", "change", "qwert")
_PATTERN_SIGNS = ("A-Za-z", "a-zA-Z", "a-z0-9", "A-Z0-9", "0-9a-f", "0-9A-", "0-9a-z")
_JWT_HEADERS = ("eyJhbGci", "eyJ0eXAi")
_SHORTEST_SIGNATURE = 16
_COUNTING = "01234567890 abcdefghijklmnopqrstuvwxyz 09876543210"
_ABC = "abcdefghijklmnopqrst"
_MOST_STEPS_BY_CHANCE = 0.4
_JUDGED = 256


def is_made_up(body: str) -> bool:
    """For text that already has a token's shape: filler, words, a provider's example, or a key for browsers."""
    if _is_anonymous(body):
        return True
    body = body[:_JUDGED]
    return _says_it_stands_in(body) or _is_filler(body.lower()) or _is_words_and_counting(body)


def is_typed(value: str) -> bool:
    """`a1b2c3d4e5f6`: a person struck keys in order. No word, repeated character or ABC says that it stands in."""
    value = value[:_JUDGED]
    lower = value.lower()
    if _stepping(lower) < _MOST_STEPS_BY_CHANCE and _stepping(lower[::-1]) < _MOST_STEPS_BY_CHANCE:
        return False
    is_recited = lower.isdigit() or _ABC in lower
    return not (is_recited or _has_few_characters(lower) or _says_it_stands_in(value) or _has_stand_in_word(value))


def _says_it_stands_in(body: str) -> bool:
    if is_published(body) or any(piece in body for piece in ("xxxxxx", "XXXXXX", "0" * 12)):
        return True
    return any(word in body.lower() for word in _STAND_INS) or _wordiness(body) > 0.75


def _has_stand_in_word(value: str) -> bool:
    return not _STAND_IN_WORDS.isdisjoint(split_words(value))


def is_published(text: str) -> bool:
    return any(piece in text for piece in _PUBLISHED)


def is_public(value: str) -> bool:
    is_datadog_client_token = len(value) == 35 and value.startswith("pub") and _is_hex(value[3:])
    is_age_recipient = len(value) == 62 and value.startswith("age1")
    if value.startswith(_PUBLIC_STARTS) or value.endswith(".apps.googleusercontent.com"):
        return True
    return is_datadog_client_token or is_age_recipient or _is_anonymous(value)


def is_ciphertext(value: str) -> bool:
    is_sealed = len(value) >= _SHORTEST_SEALED and value.startswith(_SEALED_STARTS)
    return is_sealed or value[:20].lower().startswith(_CIPHERTEXTS)


def is_placeholder(value: str) -> bool:
    """For a free-form value: a template, a pointer to the secret, its hash or ciphertext, or a stock stand-in."""
    if is_ciphertext(value):
        return True
    lower = value[:_JUDGED].lower()
    if not lower or any(sign in lower for sign in _TEMPLATE_SIGNS) or lower.startswith(_REFERENCES + _PASSWORD_HASHES):
        return True
    if lower[0] + lower[-1] in ("<>", "{}", "[]", "%%", "@@", "__", "()") or lower in ("%s", "%v"):
        return True
    if lower[0] == "$" and (value[1:].isupper() or value[1:].islower() or _wordiness(value) > 0.5):
        return True
    if is_published(value) or any(word in lower for word in (*_STAND_INS, "xxxx")):
        return True
    # An htpasswd line has a user's name before the hash.
    if lower.partition(":")[2].startswith(_PASSWORD_HASHES) and ":$" in lower:
        return True
    if _is_unsigned_jwt(value) or ("[" in value and any(sign in value for sign in _PATTERN_SIGNS)):
        return True
    words = split_words(value[:_JUDGED])
    if _STOCK_PASSWORDS.issuperset(words) and sum(map(str.isdigit, lower)) <= 6:
        return True
    return _is_filler(lower) or (not _STAND_IN_WORDS.isdisjoint(words) and _wordiness(value) > 0.5)


def looks_random(value: str) -> bool:
    """Whether a generator, not a person, chose these characters."""
    value = _without_escapes(value[:_JUDGED])
    letters, digits = sum(map(str.isalpha, value)), sum(map(str.isdigit, value))
    # Hex has few characters to draw on, and most of them are digits.
    is_long_hex = len(value) >= 16 and _is_hex(value.replace(":", "", 1))
    fewest_letters, variety = (2, 7) if is_long_hex else (3, min(len(value) * 0.55, 10))
    if letters < fewest_letters or len(value) < 10 or len(set(value)) < variety:
        return False
    pieces = value.replace("_", "-").replace(".", "-").replace("/", "-").split("-")
    in_words = sum(len(piece) for piece in pieces if piece.isalpha() and (piece.isupper() or piece[1:].islower()))
    if len(pieces) > 2 and in_words > 0.75 * (letters + digits):
        return False
    if not digits and (value.islower() or value.isupper()):
        return value.isalpha() and _is_unpronounceable(value)
    if len(value) >= 16 and _is_words_and_counting(value):
        return False
    return _wordiness(value) < 0.5 and _stepping(value.lower()) < _MOST_STEPS_BY_CHANCE


def looks_generated(password: str) -> bool:
    """The same for a password, which may be short if it draws on many kinds of character."""
    if looks_random(password):
        return True
    password = _without_escapes(password[:_JUDGED])
    kinds = sum(any(map(test, password)) for test in (str.islower, str.isupper, str.isdigit))
    has_sign = any(not char.isalnum() and char not in "_-./:, " for char in password)
    is_varied = has_sign and (kinds == 3 if len(password) < 8 else kinds >= 2)
    is_varied = is_varied and len(password) >= 6 and len(set(password)) >= min(0.7 * len(password), 10)
    return is_varied and _wordiness(password) < 0.5 and _stepping(password.lower()) < 0.5


def looks_chosen(password: str) -> bool:
    """Whether a person made this to meet a site's rules, as `Winter!Harbor42`, and not to stand in, as `P@ssw0rd1`."""
    has_each_kind = all(any(map(test, password)) for test in (str.islower, str.isupper, str.isdigit))
    signs = {char for char in password if not char.isalnum()}
    if not has_each_kind or signs.isdisjoint(_PASSWORD_SIGNS) or not signs.issubset(_PASSWORD_SIGNS + "_-."):
        return False
    spelt_out = password.lower().translate(_LOOK_LIKE_LETTERS)
    return not any(word in spelt_out for word in _STAND_IN_STEMS)


def is_disguised_stand_in(value: str) -> bool:
    """`sup3rs3cr3t`. In a test or a manual that is an illustration, and elsewhere a weak password."""
    spelt_out = value.lower().translate(_LOOK_LIKE_LETTERS)
    return len(value) <= 20 and any(word in spelt_out and word not in value.lower() for word in ("secret", "passw"))


def _is_unsigned_jwt(value: str) -> bool:
    """All such tokens start alike, so a made-up one often has a real header, and words for the rest."""
    if not value.startswith(_JWT_HEADERS):
        return False
    _, *parts = value.split(".")
    return len(parts) in (1, 2) and len(parts[-1]) < _SHORTEST_SIGNATURE


def _is_words_and_counting(value: str) -> bool:
    """`test-key-0123456789` or `secret_abc123`, where neither the words nor the counting are most of it."""
    lower = value.lower()
    rest = list(value)
    for at in range(len(lower) - 2):
        if lower[at : at + 3] in _COUNTING:
            rest[at : at + 3] = "   "
    left = "".join(rest)
    return any(map(str.isalpha, left)) and left != value and _wordiness(left) > 0.75


def _without_escapes(value: str) -> str:
    """`%C3` and `\\x89` look random, and stand for one character."""
    if "%" not in value and "\\" not in value:
        return value
    import re

    return re.sub(r"(?:%|\\x|\\u00)(?:[0-9a-fA-F]{2}|[0-9a-fA-F]?\Z)|\\[nrt]", "", value)


def _is_unpronounceable(letters: str) -> bool:
    if len(letters) >= 24:
        return _wordiness(letters) < 0.2
    return len(letters) >= 16 and _odd_pairs(letters.lower()) * 2 >= len(letters) and _stepping(letters) < 0.4


def _is_hex(value: str) -> bool:
    return not value.strip("0123456789abcdefABCDEF")


def _is_anonymous(token: str) -> bool:
    return token.startswith("eyJ") and any(piece in token for piece in _ANONYMOUS_ROLE)


def _odd_pairs(word: str) -> int:
    return sum(word[at : at + 2] not in _COMMON_PAIRS for at in range(len(word) - 1))


def _is_filler(lower: str) -> bool:
    return _has_few_characters(lower) or max(_stepping(lower), _stepping(lower[::-1])) > 0.7


def _has_few_characters(lower: str) -> bool:
    return len(set(lower)) <= min(len(lower) // 3, 5)


def _stepping(lower: str) -> float:
    """The share of characters that repeat or count on from the one before, or the one before that."""
    points = [ord(char) for char in lower]
    return max(
        sum(0 <= points[at] - points[at - gap] <= 1 for at in range(gap, len(points))) / max(len(points) - gap, 1)
        for gap in (1, 2)
    )


def _wordiness(value: str) -> float:
    """The share of letters and digits that lie in something pronounceable."""
    value = value[:_JUDGED]
    wordy = 0
    for word in split_words(value):
        if word in _ABBREVIATIONS or (len(word) >= 3 and _odd_pairs(word) <= len(word) // 5 and word.strip("abcdef")):
            wordy += len(word)
    return wordy / max(sum(map(str.isalnum, value)), 1)
