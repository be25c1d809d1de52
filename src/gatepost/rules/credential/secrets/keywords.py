"""The keywords that lead to secret values. Every commit loads them, and pays for each hit."""

from gatepost.known.password_options import AFTER_SUBCOMMANDS, PASSWORD_AFTER_SETTING, READS_FROM_INPUT, RUN_FROM_LISTS
from gatepost.known.programs.index import WITH_PASSWORDS
from gatepost.known.token_formats.by_keyword import TABLE
from gatepost.known.token_formats.notation import rows_by_mark

TOKEN_ROWS = rows_by_mark(TABLE)
TOKEN_MARKS = frozenset(map(str.lower, TOKEN_ROWS))
KEY_HEADERS = ("private key--", "private key block--", "private key ----", "private-lines:")
URL = "://"
USER_OPTIONS = (" -u ", " --user ")
# "token" and "key" are everywhere in source, so they come with what makes them part of a name.
NAMES = (
    *("secret", "password", "passwd", "passphrase", "credential", "authorization", "_auth", "_pass", "pwd", "_pat="),
    *("token=", "token =", "token:", "token :", 'token"', "token'", "token  ", "token\t", "token>", "token\\"),
    *("_token", "-token"),
    *("_key", "-key", ".key=", ".key =", "apikey", "accesskey", "privatekey", "signingkey", "encryptionkey"),
    *("masterkey", "authkey", "appkey", "licensekey", '"auth"', "pass:", '"pass"'),
)
# As a note or a manual has them: "API key: x".
PHRASES = ("api key", "access key", "secret key", "access token", "api token", "auth token")
# Only `declarations` reads what follows these.
WEAK_NAMES = frozenset(
    (
        *("key=", "key =", "key:", "key :", 'key"', "key'", "key>", "key<", "key(", "key ?", "key[", "key {"),
        *("key string", "token(", "token[", "token<", "token ?", "token .", "token +", "token {", "token string"),
        *("token as ", "token to ", "pass=", "pass =", ".pass", "_pw", "_pat ", "_pat:", '_pat"', "_api=", "_api "),
        *("_sk=", "_sk ", "auth(", "auth=", "auth =", "auth:", "login(", "getconnection(", "bearer "),
        *("psk=", "_psk", "bundle_"),
        *PHRASES,
    )
)
_TAKE_PASSWORDS = (*WITH_PASSWORDS.split(), *AFTER_SUBCOMMANDS)
LISTED_COMMANDS = frozenset(
    (*(program + end for program in RUN_FROM_LISTS for end in ('",', "',")), 'login", "-', "login', '-")
)
# The password of these follows no option.
WITHOUT_OPTIONS = frozenset(("sqlplus ", *PASSWORD_AFTER_SETTING))
COMMANDS = LISTED_COMMANDS.union(
    (program + " " for program in _TAKE_PASSWORDS),
    READS_FROM_INPUT,
    WITHOUT_OPTIONS,
    ("identified by ", "lftp ", "create secret "),
)
# Go's MySQL driver and Oracle's JDBC driver put a password before a host, with no `://`.
ADDRESSES = ("@tcp(", "jdbc:oracle:")
KEYWORDS = (
    *sorted(TOKEN_MARKS | WEAK_NAMES | COMMANDS),
    *(*KEY_HEADERS, URL, *USER_OPTIONS, *NAMES, *ADDRESSES),
)
