"""What the `credential` rules watch."""

from __future__ import annotations

from gatepost.known.credential_paths import KEY_STORE_SUFFIXES, is_secret_store
from gatepost.parsers.word_search import Words
from gatepost.rules.credential.reads.keywords import KEYWORDS as REFERENCE_KEYWORDS
from gatepost.rules.credential.secrets.keywords import KEYWORDS as SECRET_KEYWORDS
from gatepost.rules.credential.secrets.mixed_words import has_any_mixed_word, has_mixed_word, long_mixed_words
from gatepost.rules.trigger import SECRET, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change, Excerpt
    from gatepost.model.context import Context


# DER, JKS, JCEKS and KeePass.
KEY_FILE_STARTS = (
    b"\x30\x82",
    b"\x30\x81",
    b"\x30\x80",
    b"\x30\x77\x02",
    b"\x30\x2e\x02",
    b"\xfe\xed\xfe\xed",
    b"\xce\xce\xce\xce",
    b"\x03\xd9\xa2\x9a",
)
_KEY_HEADERS = Words(b"PRIVATE KEY", b"Private-Lines:")
# In these a value often has a line of its own, below its name.
_NESTED = (".tf", ".hcl", ".xml", ".config", ".plist", ".yml", ".yaml", ".json", ".template")
# A longer edit is a new block, which has its names with it.
_LONGEST_EDIT = 20_000


def needs_whole_file(change: Change, excerpt: Excerpt) -> bool:
    """Whether the added lines may hold a secret that only the rest of the file shows to be one."""
    if change.parents and _KEY_HEADERS.occur_in(excerpt.whole):
        return True
    if is_secret_store(change.path, excerpt.whole):
        return True
    if not change.parents or not change.name.endswith((*_NESTED, ".toml")):
        return False
    return _adds_lone_value(excerpt.data) or _adds_under_heading(excerpt)


def _adds_under_heading(excerpt: Excerpt) -> bool:
    if len(excerpt.data) > _LONGEST_EDIT or not (words := long_mixed_words(excerpt.data)):
        return False
    from gatepost.rules.credential.secrets.near_labels import may_lie_under_heading

    return any(may_lie_under_heading(excerpt.data, start, end, excerpt.whole) for start, end in words)


def _adds_lone_value(data: bytes) -> bool:
    for line in data[:_LONGEST_EDIT].split(b"\n"):
        text = line.strip(b' \t"-').lower()
        is_alone = (
            text.startswith((b"value", b"android:value", b"default", b"<value>", b"<string>")) or b" " not in text
        )
        # With a colon after it, it is a key, such as a package's in a lockfile.
        if is_alone and not line.endswith(b":") and has_mixed_word(line):
            return True
    return False


def _may_hold_secret_without_keyword(change: Change, context: Context) -> bool:
    for excerpt in change.excerpts:
        if needs_whole_file(change, excerpt) or _has_team_prefix(excerpt.data, context):
            return True
        if words := long_mixed_words(excerpt.data):
            from gatepost.parsers.base64_text import find_encoded_text
            from gatepost.rules.credential.secrets.near_labels import find_labelled_values
            from gatepost.rules.credential.secrets.word_tokens import find_word_tokens

            if any(find_encoded_text(excerpt.data)) or any(find_word_tokens(excerpt.data, words)):
                return True
            if any(find_labelled_values(excerpt.data, words)):
                return True
    return False


def _may_name_token(change: Change, context: Context) -> bool:
    if change.parents:
        return False
    path = change.path.encode(errors="replace")
    return _has_team_prefix(path, context) or has_any_mixed_word(path)


def _has_team_prefix(data: bytes, context: Context) -> bool:
    formats = context.token_formats
    return bool(formats) and any(token_format.marks[0].encode() in data for token_format in formats)


TRIGGERS: tuple[Trigger, ...] = (
    Trigger("credential.tokens_in_paths", scope=SECRET, when=_may_name_token),
    Trigger("credential.added_secrets", scope=SECRET, keywords=SECRET_KEYWORDS, when=_may_hold_secret_without_keyword),
    Trigger(
        "credential.key_files",
        scope=SECRET,
        paths=(*(f"*{suffix}" for suffix in KEY_STORE_SUFFIXES), "*.key", ".pgpass", "pgpass.conf", ".vault-token"),
        when=lambda change, context: (change.new or b"").startswith(KEY_FILE_STARTS),
    ),
    Trigger("credential.references", keywords=REFERENCE_KEYWORDS),
)
