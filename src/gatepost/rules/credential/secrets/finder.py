"""Find the secret values of every kind in some bytes."""

from __future__ import annotations

from gatepost.known.password_options import READS_FROM_INPUT
from gatepost.rules.credential.secrets import keywords
from gatepost.rules.credential.secrets.mixed_words import has_mixed_word, long_mixed_words, may_hold_password
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS, NAMED_VALUE, TOKEN, URL_PASSWORD, Secret
from gatepost.rules.trigger import search_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from gatepost.known.token_formats.notation import TokenFormat
    from gatepost.rules.trigger import Hit

# The engine's search, where there is one, since it is compiled already.
_WORDS, _SEARCHED = search_for(keywords.KEYWORDS)
_KEYWORDS = frozenset(keywords.KEYWORDS)
_NAMES = frozenset(keywords.NAMES)
_LOOSE = keywords.WEAK_NAMES | keywords.COMMANDS | frozenset(keywords.ADDRESSES)
_KEYS = frozenset(name for name in keywords.WEAK_NAMES if name.startswith("key"))
_LONGEST_LINE = 300
_LONGEST_STATEMENT = 600
# After a name, more than this is code that has its value on the same line, if anywhere.
_LONGEST_OPENING = 8
_NAME = LETTERS_AND_DIGITS + b"_-."
_BLOCK_OPENINGS = (b":", b"{", b"(", b">", b'"', b"'", b'",', b"',")
_LATER_WORDS = (b"value", b"Value", b"default", b"Default", b"<string>")


class Finder:
    """Reads the text of one file. `path` tells its syntax, and is empty for text that is no file.

    `with_typed` finds values such as `a1b2c3d4` too, unless the file is a sample of some kind.
    """

    def __init__(
        self,
        path: str = "",
        *,
        holds_credentials: bool = False,
        team_formats: Collection[TokenFormat] = (),
        with_typed: bool = False,
    ) -> None:
        self._path = path
        self._with_typed = with_typed
        self._holds_credentials = holds_credentials
        self._team_formats = team_formats

    def find(self, data: bytes, hits: list[Hit] | None = None) -> list[Secret]:
        """In order. A value that is found in two ways is given once. `hits` are those `worth_reading`."""
        exact, loose, by_chance = self._by_keywords(data, hits)
        words = long_mixed_words(data)
        team_tokens = list(self._team_tokens(data))
        tokens = [secret for secret in exact if secret.kind not in (NAMED_VALUE, URL_PASSWORD)]
        values = [secret for secret in exact if secret.kind in (NAMED_VALUE, URL_PASSWORD)]
        secrets = [*tokens, *team_tokens, *values, *_word_tokens(data, words), *loose, *_labelled_values(data, words)]
        if any(secret.is_typed for secret in secrets):
            typed_counts = self._with_typed and not _is_sample(self._path)
            secrets = [each for each in secrets if not each.is_typed or (typed_counts and not _is_shown(data, each))]
        secrets.sort(key=lambda secret: (secret.is_typed, secret.yields))
        return _with_rule_of_inner_token(_first_of_each(secrets), by_chance)

    def leads(self, data: bytes) -> list[int]:
        """Places to look at. In a text with none, neither `find` nor `find_encoded` finds anything."""
        from gatepost.parsers.base64_text import find_encoded_text

        return [
            *(start for _, start in _find_keywords(data)),
            *(start for start, _ in long_mixed_words(data)),
            *(start for start, _, _ in find_encoded_text(data)),
            *(secret.start for secret in self._team_tokens(data)),
        ]

    def finds_by_keywords(self, data: bytes, hits: list[Hit] | None = None) -> bool:
        exact, loose, _ = self._by_keywords(data, hits, only_first=True)
        return bool(exact or loose)

    def finds_without_keywords(self, data: bytes) -> bool:
        words = long_mixed_words(data)
        return any(self._team_tokens(data)) or any(_word_tokens(data, words)) or any(_labelled_values(data, words))

    def find_encoded(self, data: bytes) -> Iterator[Secret]:
        """Those under one layer of base64. Each has the place of the whole encoded text."""
        from gatepost.parsers.base64_text import find_encoded_text

        inside = Finder(team_formats=self._team_formats)
        for start, end, text in find_encoded_text(data):
            for secret in inside.find(text):
                secret.label += ", in base64,"
                secret.start, secret.end = start, end
                yield secret

    def _team_tokens(self, data: bytes) -> Iterator[Secret]:
        if self._team_formats:
            from gatepost.rules.credential.secrets.team_tokens import find_team_tokens

            yield from find_team_tokens(data, self._team_formats)

    def _by_keywords(
        self, data: bytes, hits: list[Hit] | None, *, only_first: bool = False
    ) -> tuple[list[Secret], list[Secret], list[Secret]]:
        """What the exact readers find, what the loose ones find, which may overlap anything, and tokens by chance."""
        from gatepost.rules.credential.secrets.named_values import find_named_value

        exact: list[Secret] = []
        loose: list[Secret] = []
        by_chance: list[Secret] = []
        done = 0
        for keyword, at in worth_reading(data, _find_keywords(data)) if hits is None else hits:
            if only_first and (exact or loose):
                break
            if at < done:
                continue
            if keyword in _NAMES:
                secret = find_named_value(data, at, self._holds_credentials)
                # That may have stopped at a sign in the middle of a password, and all of it must be masked.
                loose += self._find_loose(data, keyword, at)
            elif keyword in _LOOSE:
                loose += self._find_loose(data, keyword, at)
                continue
            else:
                secret = _find_exact(data, keyword, at)
            if secret is None:
                continue
            if secret.is_typed:
                if not secret.is_by_chance:
                    loose.append(secret)
                continue
            if secret.is_by_chance:
                by_chance.append(secret)
                continue
            if exact and secret.start < exact[-1].end and exact[-1].start < secret.end:
                if secret.kind == NAMED_VALUE:
                    continue
                vaguer = exact.pop()
                secret.start, secret.end = min(secret.start, vaguer.start), max(secret.end, vaguer.end)
            exact.append(secret)
            if secret.kind not in (NAMED_VALUE, URL_PASSWORD):
                done = secret.end
        return exact, loose, by_chance

    def _find_loose(self, data: bytes, keyword: str, at: int) -> Iterable[Secret]:
        if keyword in keywords.ADDRESSES:
            from gatepost.rules.credential.secrets.connections import find_address_password

            return find_address_password(data, keyword, at)
        line = data[at : at + _LONGEST_LINE].partition(b"\n")[0]
        if keyword in keywords.COMMANDS:
            if not has_mixed_word(_command_round(data, keyword, at, line)):
                return ()
            from gatepost.rules.credential.secrets.arguments import find_arguments

            return find_arguments(data, keyword, at)
        is_a_field = data.endswith((b";", b"; "), 0, at) and line.lower().startswith((b"pwd=", b"password="))
        may_be_password = is_a_field or (("pass" in keyword or keyword == "pwd") and may_hold_password(line))
        if not may_be_password and not has_mixed_word(line) and not _may_go_on(data, at, line):
            return ()
        from gatepost.rules.credential.secrets.declarations import find_declared_value

        return find_declared_value(data, keyword, at, self._path)


def worth_reading(data: bytes, hits: list[Hit]) -> list[Hit]:
    """Without the two kinds that most hits are: a URL with no login, and `key` alone, which names anything."""
    return [
        (keyword, at)
        for keyword, at in hits
        if (
            b"@" in data[at + 3 : at + _LONGEST_STATEMENT].partition(b"/")[0]
            if keyword == keywords.URL
            else keyword not in _KEYS or data[at - 1] in _NAME
        )
    ]


def _is_sample(path: str) -> bool:
    from gatepost.known.credential_paths import is_template
    from gatepost.known.file_kinds import extension, is_doc, is_example, is_test

    # A `.txt` file is as often a note of keys as a manual.
    return is_test(path) or is_template(path) or is_example(path) or (is_doc(path) and extension(path) != "txt")


def _is_shown(data: bytes, secret: Secret) -> bool:
    """A form's hint or a schema's example, which shows what such a value looks like."""
    before = data[max(secret.start - 30, 0) : secret.start].lower()
    return before.rstrip(b" \"'`=:,([{").endswith((b"placeholder", b"hint", b"example", b"examples", b"e.g."))


def _may_go_on(data: bytes, at: int, line: bytes) -> bool:
    """Whether the value may be alone on the next line, or a later line's `value` or `default`."""
    opening = line.lstrip(_NAME)
    is_open = opening.endswith(b"(") or (opening.endswith(b'">') and line[:8].lower() == b"password")
    if not is_open and (len(opening) > _LONGEST_OPENING or opening.endswith((b";", b")", b"."))):
        return False
    rest = data[at + len(line) + 1 : at + _LONGEST_STATEMENT]
    following = rest.partition(b"\n")[0].strip()
    if b" " not in following and (has_mixed_word(following) or long_mixed_words(following)):
        return True
    if not opening.endswith(_BLOCK_OPENINGS) and opening:
        return False
    for word in _LATER_WORDS:
        _, found, value = rest.partition(word)
        if found and has_mixed_word(value.removeprefix(b">\n").partition(b"\n")[0]):
            return True
    return False


def _find_exact(data: bytes, keyword: str, at: int) -> Secret | None:
    if keyword == keywords.URL:
        from gatepost.rules.credential.secrets.logins import find_url_password

        return find_url_password(data, at)
    if keyword in keywords.TOKEN_MARKS:
        mark = data[at : at + len(keyword)].decode()
        if mark not in keywords.TOKEN_ROWS:
            return None
        from gatepost.rules.credential.secrets.tokens import find_token

        return find_token(data, mark, at, keywords.TOKEN_ROWS[mark], may_be_glued=True)
    if keyword in keywords.USER_OPTIONS:
        from gatepost.rules.credential.secrets.logins import find_login_option

        return find_login_option(data, at + len(keyword))
    from gatepost.rules.credential.secrets.private_keys import find_private_key

    return find_private_key(data, keyword, at)


def _command_round(data: bytes, keyword: str, at: int, line: bytes) -> bytes:
    """As much as may hold the command's password."""
    if keyword in READS_FROM_INPUT:
        return data[max(at - _LONGEST_LINE, 0) : at].rpartition(b"\n")[2] + line
    if keyword in keywords.LISTED_COMMANDS:
        arguments = data[at : at + _LONGEST_STATEMENT].partition(b"]")[0]
        return arguments if b'"-' in arguments or b"'-" in arguments else b""
    command = data[at : at + 2 * _LONGEST_STATEMENT] if line.endswith(b"\\") else line
    has_options = b" -" in command or b"\t-" in command or b"'" in command
    return command if has_options or keyword in keywords.WITHOUT_OPTIONS else b""


def _labelled_values(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    if words:
        from gatepost.rules.credential.secrets.near_labels import find_labelled_values

        yield from find_labelled_values(data, words)


def _word_tokens(data: bytes, words: list[tuple[int, int]]) -> Iterator[Secret]:
    if words:
        from gatepost.rules.credential.secrets.word_tokens import find_word_tokens

        yield from find_word_tokens(data, words)


def _first_of_each(secrets: list[Secret]) -> list[Secret]:
    """Of those that overlap, the first in the list stands, since its value is what approvals are bound to.

    It takes in the others' places, so that all is masked, and a token's name.
    """
    if len(secrets) < 2:
        return secrets
    from bisect import bisect_right

    kept: list[Secret] = []
    # As they were found. One that has grown must not push out its neighbour.
    starts: list[int] = []
    ends: list[int] = []
    for secret in secrets:
        index = bisect_right(ends, secret.start)
        if index == len(kept) or secret.end <= starts[index]:
            kept.insert(index, secret)
            starts.insert(index, secret.start)
            ends.insert(index, secret.end)
            continue
        first = kept[index]
        first.start, first.end = min(first.start, secret.start), max(first.end, secret.end)
        if first.kind in (NAMED_VALUE, URL_PASSWORD) and secret.kind == TOKEN and not secret.is_typed:
            first.label, first.generated = secret.label, True
    return kept


def _with_rule_of_inner_token(secrets: list[Secret], by_chance: list[Secret]) -> list[Secret]:
    """A secret value that holds a token's shape is known by that token, to which stored approvals are bound."""
    if not by_chance:
        return secrets
    from bisect import bisect_right

    starts = [secret.start for secret in secrets]
    for token in by_chance:
        index = bisect_right(starts, token.start) - 1
        if index >= 0 and token.start < secrets[index].end and secrets[index].kind in (NAMED_VALUE, URL_PASSWORD):
            secrets[index].kind, secrets[index].value = TOKEN, token.value
    return secrets


def _find_keywords(data: bytes) -> list[Hit]:
    hits = [(_SEARCHED[index], start) for matches in _WORDS.find_all(data) for index, start, _ in matches]
    return [(keyword, start) for keyword, start in hits if keyword in _KEYWORDS]
