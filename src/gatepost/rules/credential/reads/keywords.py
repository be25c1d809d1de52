"""The keywords that lead to references. Every commit loads them, and pays for each hit."""

from gatepost.known.credential_paths import HOME_STORES, STORES

# Code may join a path from its parts, so a store is known by the first that is rare in source.
_COMMON_PARTS = frozenset(
    (
        *("", ".config", ".local", "share", "library", "default", "secrets", "containers", "git", "hub", "etc", "age"),
        *("composer", "huggingface", "cookies", "shadow", "solana", "opencode", "sops", "credentials", "token"),
        *("gh", "auth.json", "keyrings"),
    )
)
_STORE_PARTS = frozenset(
    next((part for part in store.split("/") if part not in _COMMON_PARTS), store) for store in (*STORES, *HOME_STORES)
) | {"/environ", "gh/hosts", 'gh", "hosts', "gh', 'hosts", 'gh" / "hosts'}
# Each keyword with its part. One such as `tea` is in many words, so it comes with what parts it from the next.
STORE_PARTS = {
    part + end: part for part in _STORE_PARTS for end in ("/\\\"'" if len(part) <= 3 and part.isalpha() else ("",))
}

_KEYCHAIN = "reads the keychain"
# Commands, with their words parted by spaces, and calls.
READERS = {
    "gh auth token": "asks the GitHub CLI for its token",
    "gh auth status --show-token": "asks the GitHub CLI for its token",
    "gh auth status -t": "asks the GitHub CLI for its token",
    "glab config get token": "asks the GitLab CLI for its token",
    "glab auth status --show-token": "asks the GitLab CLI for its token",
    "git credential fill": "asks git for stored credentials",
    "print-access-token": "asks the Google Cloud CLI for a token",
    "print-identity-token": "asks the Google Cloud CLI for a token",
    "account get-access-token": "asks the Azure CLI for a token",
    "configure export-credentials": "asks the AWS CLI for its credentials",
    "configure get aws_secret": "asks the AWS CLI for its credentials",
    "config view --raw": "asks kubectl for its credentials",
    "heroku auth:token": "asks the Heroku CLI for its token",
    "--export-secret-key": "exports GnuPG keys",
    "find-generic-password": _KEYCHAIN,
    "find-internet-password": _KEYCHAIN,
    "dump-keychain": _KEYCHAIN,
    "secret-tool lookup": _KEYCHAIN,
    "keyring.get_password(": _KEYCHAIN,
    "keyring.get_credential(": _KEYCHAIN,
    "keyring.get(": _KEYCHAIN,
    "keyring::entry::new(": _KEYCHAIN,
    "keytar.getpassword(": _KEYCHAIN,
    "keytar.findpassword(": _KEYCHAIN,
    "keytar.findcredentials(": _KEYCHAIN,
    "secitemcopymatching(": _KEYCHAIN,
    "credenumerate": _KEYCHAIN,
    "netrc.netrc(": "reads netrc passwords",
    "browser_cookie3.": "reads a browser's cookies",
}
# In source, the words of a command are often strings in a list.
READER_MARKS = (
    *READERS,
    *('"gh", "auth"', "'gh', 'auth'", '"gh", ["auth"', "'gh', ['auth'", '"gh","auth"', "'gh','auth'"),
    *('"credential", "fill"', "'credential', 'fill'"),
)
ENVIRONMENT = (
    *("os.environ", "environ[", "environ.get", "(environ)", "getenv", "lookupenv", "process.env", "meta.env"),
    *("bun.env", "deno.env", "env[", "env.fetch", "env.to_", "env::var", "env!(", "env(", "get_env", "$env{"),
    *("environmentvariable", "environment["),
)
SHELL_DUMPS = (
    "printenv",
    "env |",
    "env|",
    "env >",
    "env>",
    "(env)",
    "`env`",
    "export -p",
    "childitem env:",
    "gci env:",
)
NAME_ENDS = (
    *("_token", "secret", "password", "passwd", "passphrase", "_key", "apikey", "credential", "_pass", "_auth"),
    *("$token", "${token", "$env:"),
)
KEYWORDS = (*STORE_PARTS, *READER_MARKS, *ENVIRONMENT, *SHELL_DUMPS, *NAME_ENDS)
