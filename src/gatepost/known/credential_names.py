"""Whether the name of a variable, key or option says that it holds a credential."""

from __future__ import annotations

_SECRET_WORDS = frozenset(
    (
        *("secret", "secrets", "password", "passwd", "passphrase", "token", "credential", "credentials", "creds"),
        *("apikey", "authorization", "bearer"),
    )
)
# Too common to count alone: PWD is a folder, and `pass` is a test's result.
_SECRET_AFTER_A_WORD = frozenset(("pass", "pwd", "pw", "pat", "auth"))
_JOINED_ENDINGS = ("password", "passwd", "secret", "token", "apikey", "secretkey", "accesskey", "privatekey")
_KINDS_OF_KEY = frozenset(
    (
        *("api", "secret", "private", "priv", "access", "auth", "signing", "encryption", "master", "deploy", "ssh"),
        *("gpg", "pgp", "license", "account", "app", "application", "client", "consumer", "service", "role", "admin"),
        *("subscription", "shared", "hmac", "jwt", "aes", "crypto", "webhook", "storage", "sas", "write", "ingest"),
        *("openai", "anthropic", "stripe", "aws", "sendgrid", "mailgun", "twilio", "azure", "gcp", "sa", "tls"),
        *("preshared", "psk", "decryption", "cipher", "developer", "ingestion", "merchant", "recovery", "unseal"),
    )
)
# Like `key`, these say little, unless a vendor's name comes first.
_AFTER_A_VENDOR = ("sk", "api", "access", "private")
_LIKE_KEY = ("key", "api", "access", "private")
# Their setting `login` takes a token, where most take a user's name.
_LOG_IN_BY_TOKEN = ("sonar", "sonarqube", "sonarcloud")
_STAGES = ("prod", "production", "live", "staging", "dev", "test", "sandbox", "ai", "io", "com")
# These follow the telling word and leave its meaning alone.
_SUFFIXES = frozenset(
    (
        *("value", "base", "b", "json", "pem", "hex", "raw", "string", "str", "data", "v", "prod", "production"),
        *("live", "staging", "dev", "old", "new", "ro", "rw", "ci", "backup", "plain", "plaintext"),
    )
)
# A lexer's, a model's, a pager's or a form's token is no credential.
_OTHER_TOKENS = frozenset(
    (
        *("next", "prev", "previous", "page", "pagination", "continuation", "cursor", "sync", "resume", "cancel"),
        *("cancellation", "csrf", "xsrf", "authenticity", "verification", "idempotency", "request", "start", "end"),
        *("stop", "eos", "bos", "eof", "pad", "unk", "sep", "cls", "mask", "special", "max", "min", "num", "per"),
        *("first", "last", "current", "design", "color", "theme", "lexer", "key", "injection", "change", "lock"),
        *("opaquelock", "redir", "sequence"),
    )
)
_OTHER_PASSES = frozenset(("first", "second", "single", "multi", "render", "must", "should", "test", "tests", "proxy"))
_NOT_THE_VALUE = frozenset(
    ("is", "has", "use", "no", "skip", "enable", "disable", "require", "allow", "show", "ask", "with")
)
_PUBLIC = frozenset(("public", "pub", "publishable", "hashed", "encrypted"))
# These make it a fact about a credential.
_ABOUT = frozenset(
    (
        *("url", "uri", "endpoint", "file", "path", "dir", "name", "id", "arn", "type", "kind", "ttl", "expiry"),
        *("expiration", "expires", "lifetime", "timeout", "length", "len", "size", "limit", "count", "header"),
        *("prefix", "env", "var", "enabled", "required", "hash", "budget", "usage", "mode", "method", "scope"),
        *("scopes", "issuer", "audience", "age", "duration", "version", "regex", "pattern", "policy", "cache"),
        *("provider", "store", "manager", "backend", "command", "cmd", "field", "param", "error", "reset", "ref"),
        *("interval", "validity", "format", "algorithm", "source", "location", "threshold", "seconds", "label"),
    )
)
_BESIDE = frozenset(
    (
        *("user", "username", "host", "hostname", "server", "database", "bucket", "region", "email", "namespace"),
        *("crt", "cert", "certificate", "ca", "uid", "uuid", "guid", "tenant", "fingerprint", "checksum", "sha"),
        *("digest", "commit", "image", "ids", "project", "account", "domain", "secure", "salt", "encryptionsalt"),
    )
)
_SHORT_PASSWORD_NAMES = frozenset(
    ("pass", "pwd", "pw", "requirepass", "masterauth", "bindpw", "rootpw", "dbpass", "storepass", "keypass")
)
_OWNERS = frozenset(("admin", "root", "bot", "db", "mysql", "postgres", "mongo", "mail", "aws", "azure", "stripe"))
_OWN_SECRETS = (
    *("secret", "secret_key", "secret_key_base", "password", "passphrase", "signing_key", "encryption_key"),
    *("master_key", "aes_key", "hmac_key", "jwt_key", "cipher_key", "crypto_key"),
)
_ISSUED = frozenset(("api", "client", "consumer", "access", "oauth", "aws", "azure", "gcp", "stripe", "twilio"))
_BUNDLER_TABLES = ("BUNDLE_BUILD__", "BUNDLE_LOCAL__", "BUNDLE_MIRROR__")
_WHOLE_NAMES = frozenset(("aws_access_key_id", "_auth", "pgpass", "sshpass", "docker_auth_config"))


def is_credential_name(name: str) -> bool:
    """True for GITHUB_TOKEN, dbPassword or api-key; false for TOKEN_URL, max_tokens or public_key."""
    if name.lower() in _WHOLE_NAMES:
        return True
    words = split_words(name)
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    if not words or words[0] in _NOT_THE_VALUE or not _PUBLIC.isdisjoint(words):
        return False
    return _ends_as_credential(name, words)


def may_name_a_key(name: str) -> bool:
    """True for `acme_key`, where `acme` may be a service that no list has. Only a very random value makes it count."""
    from gatepost.known.key_owners import OPENS_NOTHING

    words = split_words(name)
    if len(words) < 2 or words[-1] not in _LIKE_KEY or words[0] in _NOT_THE_VALUE or not _PUBLIC.isdisjoint(words):
        return False
    return len(words[-2]) > 2 and words[-2] not in OPENS_NOTHING and words[-2].removesuffix("s") not in OPENS_NOTHING


def names_key_then_owner(name: str) -> bool:
    """True for `API_KEY_ACME`, `token_github` or `passwordAdmin`. Only a very random value makes it count."""
    from gatepost.known.key_owners import OPENS_NOTHING, VENDORS

    *kind, owner = split_words(name.rpartition(".")[2]) or [""]
    if kind == ["key"]:
        return owner in VENDORS
    if not is_credential_name("_".join(kind)) or names_no_secret(name):
        return False
    is_api_key = "".join(kind).endswith("apikey") and owner not in OPENS_NOTHING and len(owner) > 3
    return is_api_key or owner in VENDORS or owner in _OWNERS


def may_name_a_password(name: str) -> bool:
    """True for `pwd`, `WIFI_PSK` or Bundler's `BUNDLE_GEMS__ACME__DEV`. Only a generated value makes it count."""
    words = split_words(name)
    if names_a_gem_server(name):
        return True
    return bool(words) and ("".join(words) in _SHORT_PASSWORD_NAMES or words[-1] == "psk")


def names_own_secret(name: str) -> bool:
    """True for JWT_SECRET or `encryption_key`, where any value works. A provider chooses STRIPE_SECRET."""
    words = split_words(name)
    is_own_kind = any(f"_{'_'.join(words)}".endswith(f"_{ending}") for ending in _OWN_SECRETS)
    if not is_own_kind or not _ISSUED.isdisjoint(words) or not is_credential_name(name):
        return False
    return not any(_ends_as_vendor(words[:count]) for count in range(1, len(words)))


def names_a_gem_server(name: str) -> bool:
    """Bundler keeps a login under its server's host or URL, with `__` for each dot."""
    is_host = name.startswith("BUNDLE_") and "__" in name and not name.startswith(_BUNDLER_TABLES)
    return is_host or name in ("BUNDLE_HTTP", "BUNDLE_HTTPS")


def names_no_secret(name: str) -> bool:
    """True for `client_id`, `host` or `ca.crt`, which are kept beside secrets."""
    words = split_words(name)
    return bool(words) and (words[-1] in _ABOUT or words[-1] in _BESIDE or not _PUBLIC.isdisjoint(words))


def _ends_as_vendor(words: list[str]) -> bool:
    """`mistral`, `DeepSeek` or `cohere_prod`."""
    from gatepost.known.key_owners import VENDORS

    words = [word for word in words if word]
    if words and words[-1] in _STAGES and "".join(words[-2:]) not in VENDORS:
        words.pop()
    return any("".join(words[-count:]) in VENDORS for count in (1, 2, 3))


def _ends_as_credential(name: str, words: list[str]) -> bool:
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if last == "key" and (before in _KINDS_OF_KEY or before in _SECRET_WORDS):
        return True
    if last == "login" and before.endswith(_LOG_IN_BY_TOKEN):
        return True
    if last.endswith("key") and not last.endswith(_JOINED_ENDINGS):
        return _ends_as_vendor([*words[:-1], last.removesuffix("key")])
    if last in _AFTER_A_VENDOR and _ends_as_vendor(words[:-1]):
        return True
    if last == "token" and before == "key" and len(words) > 2:
        return _ends_as_credential(name, words[:-1]) or may_name_a_key("_".join(words[:-1]))
    if _has_other_meaning(before, last):
        return False
    if last in _SECRET_AFTER_A_WORD:
        return bool(before) and before not in _OTHER_PASSES and name.lower() != "old_pwd"
    if last in _SECRET_WORDS or last.endswith(_JOINED_ENDINGS):
        return True
    return name.isupper() and _ends_in_a_purpose(words)


def _ends_in_a_purpose(words: list[str]) -> bool:
    """GITHUB_TOKEN_RELEASE: in an environment variable, a purpose may follow."""
    return len(words) > 2 and words[-2] in ("token", "secret", "password") and words[-1] not in _ABOUT


def _has_other_meaning(before: str, last: str) -> bool:
    if last.endswith("token"):
        return before in _OTHER_TOKENS or last.removesuffix("token") in _OTHER_TOKENS
    if last == "auth":
        return before in ("server", "client", "requires", "needs")
    # WebRTC's ICE password is new for each call, and is sent in the clear.
    return before == "ice" and last in ("pwd", "password")


def split_words(name: str) -> list[str]:
    """The lower-case words of snake_case, kebab-case or camelCase. Digits part words too."""
    letters = []
    for at, char in enumerate(name):
        if char.isupper() and at and (name[at - 1].islower() or name[at + 1 : at + 2].islower()):
            letters.append(" ")
        letters.append(char if char.isalpha() else " ")
    return "".join(letters).lower().split()
