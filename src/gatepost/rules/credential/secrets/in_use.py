"""Credentials that are known by where they stand: in a command, a header, a cookie or a URL.

Alone they are too weak a sign to stop a commit, and good enough to mask. A value never takes in a command
substitution, since a reviewer must see all that runs.
"""

from __future__ import annotations

import re

from gatepost.known import password_options as known
from gatepost.known.credential_names import is_credential_name, names_no_secret
from gatepost.known.programs.index import WITH_PASSWORDS
from gatepost.parsers.word_search import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Spans = Iterator[tuple[int, int]]

_LONGEST_COMMAND = 2000
_LONGEST_VALUE = 8192
_LONGEST_NAME = 80
_MOST_WORDS = 16
_FIRST_DIGIT = 200
_SHORTEST_GENERATED = 8
_SHORTEST_CHOSEN = 6
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_NAME_PARTS = (
    *("password", "passwd", "passphrase", "secret", "token", "apikey", "bearer", "credential", "sshpass"),
    *("_key", "-key", "_pass", "-pass", "pwd", "_auth", "_pat="),
)

# These are compiled on first use, since most short texts need none.
_QUOTED = rb"""'([^'\n]++)'|"((?:[^"\\\n]++|\\[^"\n]|(?!))++)\\?\""""
_BARE = rb"""\\?["']?((?:[^\s"'`;|&<>()\\]++|\\[^\w\s"']|(?!))++)"""
_REFERENCE = rb"\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)?\Z|\$\{|\{\{|[{<][\w .-]*[}>]\Z|%\w+%?\Z|\*+\Z|\.\.\."
_COMMAND = rb"""(?:[^\n;|&'"\\]++|\\\r?\n|'[^'\n]*+'|"[^"\n]*+"|['"\\]|(?!))*+"""
_ASSIGNMENT = rb"""(?x) [\w-]{0,80}+ (?:
    (?P<equals> =(?!=) ) | (?P<quoted> \\?["']?[ \t]*[:=][ \t]*(?=\\?["']) ) | :[ \t]+ | (?P<space> [ ]+ )
)"""
_HEADER_GAP = rb"""\\?["']?[ \t]*:[ \t]*\[?\\?["']?"""
_SIGNED_FIELD = rb"""[^\n]{0,600}?(?i:signature|response)=\\?"?([\w%+/=-]{8,})"""
_ECHO = rb"""\b(?:echo|printf)(?: -n| ["']?%s(?:\\n)?["']?)? +('[^'\n]*'|"[^"\n]*"|\S+) *\Z"""
_COOKIE = rb"""[ \t]*([\w.%-]+)=(?:\\?"(?=[\w%+/-]+=*\\?"))?([^\s"'`;,|<>()\\]*)(?:\\?"(?=;))?;?"""
_URL_LOGIN = rb"""[^\s/:"'`<>\\]*:([^\s/"'`<>()|;\\]+)@[\w\[]"""
_NEXT_WORD = rb"""(?:[ \t]|\\\r?\n|(?!))++(?!\d>|#)('[^'\n]*'|"[^"\n]*"|[^\s"'`;|&<>()]++)"""
# An option, or a setting such as `role=web`.
_NO_OPERAND = rb"-|[a-z_]+=[^=]"
_SLASHED_LOGIN = rb"""(?:-\w+ +|target +)*["']?(?:userid=)?\w+/([^\s@"'`;|&<>()]+)"""
_LISTED_VALUE = rb"""[^\s,"'`;|&<>()]+"""
_FROM_LITERAL = rb"""--from-literal[= ]["']?([\w.-]++)="""
_DIGIT = rb"[0-9]"
_QUERY_VALUE = rb"""[^\s&#"'`<>()\\;|,]+"""


def find_credentials_in_use(data: bytes) -> Spans:
    masked = range(0)
    for index, start, end in _WORDS.find(data, overlapping=True):
        if start in masked:
            continue
        _, search = _SEARCHES[index]
        for span in search(data, start, end):
            masked = range(*span)
            yield span


def leads_to_credentials(data: bytes) -> list[int]:
    """In a text with none of these places, `find_credentials_in_use` finds nothing."""
    return [start for _, start, _ in _WORDS.find(data, overlapping=True)]


def find_in_command(data: bytes, keyword: str, at: int) -> Spans:
    """The same for one command. `keyword` is a program's name and a space, or one of the words that lead to a value."""
    return _SEARCH_AFTER[keyword](data, at, at + len(keyword))


def _match(pattern: bytes, data: bytes, at: int) -> re.Match[bytes] | None:
    return re.compile(pattern).match(data, at, at + _LONGEST_VALUE)


def _is_literal(value: bytes) -> bool:
    if not value or any(sign in value for sign in (b"$(", b"`", b"[redacted]")):
        return False
    return not re.match(_REFERENCE, value)


def _is_stand_in(value: bytes) -> bool:
    from gatepost.rules.credential.secrets.values import is_placeholder

    return is_placeholder(value.decode("utf-8", "replace"))


def _has_letter_and_digit(value: bytes) -> bool:
    return value.lower() != value.upper() and any(digit in value for digit in b"0123456789")


def _word(data: bytes, at: int) -> tuple[int, int]:
    """The shell word that starts here, without its quotes. It is empty where there is none."""
    if quoted := _match(_QUOTED, data, at):
        line_start = max(data.rfind(b"\n", max(at - _LONGEST_COMMAND, 0), at), at - _LONGEST_COMMAND, 0)
        # After an odd number of them, this quote ends a string, and what follows it is code.
        if data.count(data[at], line_start, at) % 2 == 0:
            return quoted.span(1) if quoted[1] else quoted.span(2)
    bare = _match(_BARE, data, at)
    return bare.span(1) if bare else (at, at)


def _login(data: bytes, at: int) -> tuple[int, int]:
    """The secret part of `user:password`, `user:'password'` or `key:`."""
    low, high = _word(data, at)
    login = data[low:high]
    # Samba writes `user%password`.
    user, colon, password = login.partition(b":" if b":" in login else b"%")
    if password or not colon:
        return low + len(user + colon), high
    if _match(rb"""["']\S""", data, high):
        return _word(data, high)
    return low, low + len(user)


def _in_options(data: bytes, start: int, end: int) -> Spans:
    if start and data[start - 1] in _NAME_BYTES:
        return
    from gatepost.known.programs.table import entry_of

    name = data[start : end - 1].decode()
    options = known.AFTER_SUBCOMMANDS.get(name) or entry_of(name).passwords
    command = re.compile(_COMMAND).match(data, end - 1, end + _LONGEST_COMMAND)
    for option, form in options.items():
        if not command or option[-1].encode() not in command[0]:
            continue
        if len(option) > 2:
            pattern = rf"\s{option}(?:=|[ \t]+(?!-))"
        elif form == known.JOINED:
            pattern = rf"\s{option}"
        else:
            # Flags may be joined in front, as in `curl -su`.
            flags = "[fiksLSv]*" if form == known.LOGIN else ""
            pattern = rf"\s-{flags}{option[1]}(?:[ \t]+(?!-)|(?=\S))"
        # Only the first, since a later one belongs to the program that this one runs.
        if found := re.compile(pattern.encode()).search(data, *command.span()):
            low, high = _login(data, found.end()) if form == known.LOGIN else _word(data, found.end())
            if _is_literal(data[low:high]):
                yield low, high


def _in_last_operand(data: bytes, start: int, end: int) -> Spans:
    """`htpasswd -b FILE USER X`, `vault login X` and `redis-cli AUTH X`."""
    if start and data[start - 1] in _NAME_BYTES:
        return
    command = data[start : end - 1].decode()
    words: list[re.Match[bytes]] = []
    while len(words) < _MOST_WORDS and (word := _match(_NEXT_WORD, data, words[-1].end() if words else end - 1)):
        words.append(word)
    if command in known.PASSWORD_AFTER_WORD:
        texts, lead = [word[1].lower() for word in words], known.PASSWORD_AFTER_WORD[command].encode()
        words, fewest = words[texts.index(lead) + 1 :] if lead in texts else [], 1
    elif command in known.PASSWORD_LAST_IN_BATCH and any(re.match(rb"-[A-Za-z]*b", word[1]) for word in words):
        fewest = 2
    elif command in known.PASSWORD_LAST:
        fewest = known.PASSWORD_LAST[command]
    else:
        return
    operands = [word for word in words if not re.match(_NO_OPERAND, word[1])]
    if len(operands) >= fewest:
        low, high = _word(data, operands[-1].start(1))
        if _is_literal(data[low:high]) and data[high : high + 1] != b"(":
            yield low, high


def _in_slashed_login(data: bytes, start: int, end: int) -> Spans:
    found = None if start and data[start - 1] in _NAME_BYTES else _match(_SLASHED_LOGIN, data, end)
    if found and _is_literal(found[1]):
        yield found.span(1)


def _after_setting(data: bytes, start: int, end: int) -> Spans:
    """`bundle config HOST X` and `poetry config http-basic.NAME USER X`."""
    lead = known.PASSWORD_AFTER_SETTING[data[start:end].decode().lower()]
    if found := _match(lead.encode(), data, end):
        low, high = _word(data, found.end())
        password = data[low:high].rpartition(b":")[2]
        if _is_literal(password) and not password.isalpha() and not _is_a_place(data[low:high]):
            yield low, high


def _in_secret_literals(data: bytes, _start: int, end: int) -> Spans:
    """`kubectl create secret generic NAME --from-literal=KEY=X`."""
    command = re.compile(_COMMAND).match(data, end - 1, end + _LONGEST_COMMAND)
    for found in re.compile(_FROM_LITERAL).finditer(data, *command.span()) if command else ():
        low, high = _word(data, found.end())
        if _is_literal(data[low:high]) and not _is_a_place(data[low:high]) and not names_no_secret(found[1].decode()):
            yield low, high


def _in_listed_options(data: bytes, _start: int, end: int) -> Spans:
    """`mount -o user=me,pass=X`."""
    found = _match(_LISTED_VALUE, data, end)
    if found and _is_literal(found[0]) and _has_letter_and_digit(found[0]):
        yield found.span()


def _in_lftp(data: bytes, _start: int, end: int) -> Spans:
    """`lftp -u USER,X`."""
    found = _match(rb"""[^\n;|&]{0,200}?(?:-u|--user) +["']?[^\s,]+,([^\s"'`;|&<>()]+)""", data, end)
    if found and _is_literal(found[1]):
        yield found.span(1)


def _in_assignment(data: bytes, start: int, _end: int) -> Spans:
    """`--password X`, `PGPASSWORD=X`, `?access_token=X` and `"password": "X"`."""
    found = _match(_ASSIGNMENT, data, start)
    if not found:
        return
    before = data[max(start - _LONGEST_NAME, 0) : start]
    lead = before.rstrip(_NAME_BYTES)
    name = before[len(lead) :] + found[0].removesuffix(found[0].lstrip(_NAME_BYTES))
    is_option = name.startswith(b"--")
    # `aws configure set NAME X`, and `npm config set //host/:NAME X`.
    if found["space"] and not is_option and not re.search(rb" set \S*\Z", lead):
        return
    if not is_credential_name(name.decode()):
        return
    is_setting = found["equals"] and (name.isupper() or lead.endswith((b"?", b"&", b";")))
    # Saves reading a long run of such names to its end, once for each of them.
    if not (is_option or is_setting or re.compile(_DIGIT).search(data, found.end(), found.end() + _FIRST_DIGIT)):
        return
    low, high = _word(data, found.end())
    value = data[low:high]
    if is_option:
        is_value = not value.startswith(b"-")
    elif is_setting:
        is_value = not value.isdigit() or b"PASS" in name.upper()
    else:
        is_value = _is_not_code(value, is_quoted=bool(found["quoted"]))
    if not is_value or data[high : high + 1] == b"(" or _is_a_place(value):
        return
    if _is_literal(value) and (is_option or not _is_stand_in(value)):
        yield low, high


def _is_a_place(value: bytes) -> bool:
    return value.startswith((b"/", b"./", b"~/")) or b"://" in value


def _is_not_code(value: bytes, *, is_quoted: bool) -> bool:
    """In source code, what a credential's name is given is more often a variable, a type or a call."""
    if not is_quoted and any(sign in value for sign in b"._[,"):
        return False
    return len(value) >= _SHORTEST_CHOSEN and b" " not in value and _has_letter_and_digit(value)


def _in_pipe(data: bytes, start: int, end: int) -> Spans:
    """`echo X | sudo -S`, and `echo USER:X | chpasswd`."""
    read = _login if data.startswith(b"chpasswd", start) else _word
    if (here := _match(rb" +<<< *", data, end)) and _is_literal(data[slice(*read(data, here.end()))]):
        yield read(data, here.end())
    pipe = data.rfind(b"|", max(start - _LONGEST_NAME, 0), start)
    if pipe < 0 or b"\n" in data[pipe:start]:
        return
    if found := re.compile(_ECHO).search(data, max(pipe - _LONGEST_COMMAND, 0), pipe):
        low, high = read(data, found.start(1))
        if _is_literal(data[low:high]):
            yield low, high


def _in_sql(data: bytes, _start: int, end: int) -> Spans:
    found = _match(rb"'([^\s';|&]+)'", data, end)
    if found and _is_literal(found[1]):
        yield found.span(1)


def _in_authorization(data: bytes, _start: int, end: int) -> Spans:
    schemes = "|".join(known.AUTHORIZATION_SCHEMES).encode()
    found = _match(_HEADER_GAP + rb"((?i:%s) +)?([\w.~+/=:%%-]++)(?![(\[])" % schemes, data, end)
    if found and (_has_letter_and_digit(found[2]) or (found[1] and len(found[2]) >= _SHORTEST_GENERATED)):
        yield found.span(2)
    # Digest, OAuth 1 and AWS give a list of fields.
    if signed := _match(_HEADER_GAP + _SIGNED_FIELD, data, end):
        yield signed.span(1)


def _in_cookies(data: bytes, _start: int, end: int) -> Spans:
    found = _match(_HEADER_GAP, data, end)
    while found and (found := _match(_COOKIE, data, found.end())):
        if found[1].decode().lower() not in known.COOKIE_ATTRIBUTES and _is_literal(found[2]):
            yield found.span(2)
        if not found[0].endswith(b";"):
            return


def _in_url_login(data: bytes, _start: int, end: int) -> Spans:
    found = _match(_URL_LOGIN, data, end)
    if found and _is_literal(found[1]) and not _is_stand_in(found[1]):
        yield found.span(1)
    # A token may stand in the place of the user's name.
    elif (user := _match(rb"[A-Za-z0-9]{16,}+(?=@\w)", data, end)) and _has_letter_and_digit(user[0]):
        yield user.span()


def _in_query(data: bytes, start: int, end: int) -> Spans:
    # JSON and HTML write `&` as `\u0026` and `&amp;`. The dash is that of `X-Amz-Signature`.
    if data.endswith((b"?", b"&", b"&amp;", b"\\u0026"), 0, start) or data.endswith(b"-Signature=", 0, end):
        found = _match(_QUERY_VALUE, data, end)
        if found and len(found[0]) >= _SHORTEST_GENERATED and _is_literal(found[0]) and not found[0].isalpha():
            yield found.span()


_SEARCHES: list[tuple[str, Callable[[bytes, int, int], Spans]]] = [
    *((program + " ", _in_options) for program in (*WITH_PASSWORDS.split(), *known.AFTER_SUBCOMMANDS)),
    *((part, _in_assignment) for part in _NAME_PARTS),
    *((header, _in_authorization) for header in known.AUTHORIZATION_HEADERS),
    *((parameter + "=", _in_query) for parameter in known.SIGNING_PARAMETERS),
    *((reader, _in_pipe) for reader in known.READS_FROM_INPUT),
    *((lead_in, _in_sql) for lead_in in known.SQL_LEAD_INS),
    *((program + " ", _in_slashed_login) for program in known.SLASHED_LOGINS),
    *((setting, _after_setting) for setting in known.PASSWORD_AFTER_SETTING),
    ("create secret ", _in_secret_literals),
    (",pass=", _in_listed_options),
    ("lftp ", _in_lftp),
    ("cookie", _in_cookies),
    ("://", _in_url_login),
]
_SEARCH_AFTER = dict(_SEARCHES)
# A program may have an entry above too, and only that one can stop a commit.
_SEARCHES += [
    (command + " ", _in_last_operand)
    for command in (*known.PASSWORD_LAST, *known.PASSWORD_LAST_IN_BATCH, *known.PASSWORD_AFTER_WORD)
]
_WORDS = Words(*(word.encode() for word, _ in _SEARCHES), caseless=True)
