"""Where a command line, a header or a URL carries a credential."""

# How an option takes its value: `-pVALUE` alone, `-p VALUE` too, or as `-u USER:VALUE`.
JOINED, SPACED, LOGIN = "joined", "spaced", "login"

# A program's own options are in its entry. These subcommands take them whatever the program: docker, helm, az, gh.
AFTER_SUBCOMMANDS = {"login": {"-p": SPACED}, "secret set": {"-b": SPACED, "--body": SPACED}}
# Commands whose last operand is a credential, and how many operands they then have at least.
PASSWORD_LAST = {
    **dict.fromkeys(("vault login", "bao login", "operator unseal", "cargo login", "ngrok authtoken"), 1),
    **dict.fromkeys(("add-authtoken", "openssl passwd", "mkpasswd"), 1),
    **dict.fromkeys(("add_user", "change_password", "authenticate_user", "wpa_passphrase"), 2),
    "mc alias set": 4,
}
# The same, but only with `-b`. Without it they ask for the password.
PASSWORD_LAST_IN_BATCH = ("htpasswd", "mosquitto_passwd")
# In these programs' commands a credential is the last operand after this word.
PASSWORD_AFTER_WORD = {"mysqladmin": "password", "mariadb-admin": "password", "redis-cli": "auth", "valkey-cli": "auth"}
# After each of these words, a pattern for what stands before the credential. Each adds a keyword to every commit's.
PASSWORD_AFTER_SETTING = {
    "bundle config ": r"""(?:set +)?(?:--\w+ +)*(?!(?:build|local|mirror)\.)["']?(?:https?://)?[\w-]+\.\S+ +""",
    "http-basic.": r"\S+ +(?:-- +)?\S+ +",
    "pypi-token.": r"\S+ +",
    "requirepass ": r" *",
    "net use ": r".{0,200}?/(?i:user):\S+ +",
    "signtool": r".{0,300}? /p +",
}
# These take `user/password@database`.
SLASHED_LOGINS = ("sqlplus", "sqlldr", "expdp", "impdp", "rman")
# With these, what `echo` pipes in is a credential.
READS_FROM_INPUT = ("sudo -s", "--password-stdin", "--with-token", "chpasswd", "passwd --stdin", "vault login -")
# These are often run from a list of arguments, as in `["mysql", "-pX"]`. Each adds two keywords to every commit's.
RUN_FROM_LISTS = ("mysql", "mysqldump", "mysqladmin", "mariadb", "mongosh", "redis-cli", "sqlcmd", "sshpass", "curl")
# In SQL a quoted password follows these.
SQL_LEAD_INS = ("identified by ", "password ")

AUTHORIZATION_HEADERS = ("authorization", "x-api-key", "api-key", "private-token", "job-token", "-auth-token")
AUTHORIZATION_SCHEMES = ("bearer", "basic", "token", "bot", "negotiate", "ntlm", "apikey", "key", "splunk", "sso-key")
COOKIE_ATTRIBUTES = ("path", "domain", "expires", "max-age", "samesite", "priority", "version")
# In a URL's query these give access, though their names are not a credential's.
SIGNING_PARAMETERS = ("sig", "signature", "hmac", "jwt", "key", "code", "auth", "session", "sessionid", "sid")
