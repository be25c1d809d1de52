"""Values that reach a credential's name by a longer way than `name = "value"`.

That is past a type, through a call, on a later line, or with signs and no quotes. `named_values` has the short way.
"""

from __future__ import annotations

import re

from gatepost.known.credential_names import (
    is_credential_name,
    may_name_a_key,
    may_name_a_password,
    names_a_gem_server,
    split_words,
)
from gatepost.known.file_kinds import extension, is_source
from gatepost.rules.credential.secrets.connections import find_field_password
from gatepost.rules.credential.secrets.keywords import PHRASES
from gatepost.rules.credential.secrets.named_values import (
    MADE_UP_NAMES,
    is_meant_to_be_seen,
    is_no_credential,
    is_short_key,
    named_secret,
    typed_secret,
)
from gatepost.rules.credential.secrets.secret import LETTERS_AND_DIGITS
from gatepost.rules.credential.secrets.values import is_placeholder, looks_chosen, looks_generated, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.credential.secrets.secret import Secret

    Matches = Iterator[re.Match[bytes] | None]

_NAME = LETTERS_AND_DIGITS + b"_-"
_LONGEST_NAME = 80
_REACH = 1500
_SHORTEST_KEY, _SHORTEST_UNLISTED_KEY = 16, 20
# A number of this many digits may be an id or a time, unless it is quoted.
_LONGEST_ID = 23
_SHORTEST_CHOSEN = 8
_PASSWORD_WORDS = ("pass", "pwd", "_pw", "psk")
_SETTINGS = ("ini", "cfg", "cnf", "conf", "properties", "env", "yml", "yaml", "toml")
# `setPassword("x")` gives a value, and `checkPassword("x")` or `getSecret("x")` does not.
_SETTER_VERBS = ("set", "with", "use", "put", "add", "update")
_OTHER_CALLS = rb"(?i)get|fetch|find|load|read|look|env|crypt|hash|sha\d|md5|digest|match|compile|require|has|press"
# A builder has `.accessToken("x")`.
_KINDS = ("api", "access", "auth", "bearer", "client", "secret", "bot")
_LOGINS = ("auth", "login", "credential", "credentials", "connection", "authentication")

# These are compiled on first use. Each ends in the value, as its last group.
_LITERAL = rb"""(?:[bruLNf@]|u8|r\#)?\\?(?:"{3}|'{3}|["'`]) (?:(?:Bearer|Basic|FlyV1|SSWS|ApiKey|Splunk)\ )?
    ([^\s"'`]{6,1024}?) \\?["'`]"""
_SIMPLE_ARGUMENT = rb"""(?: "[^"\n]{0,200}" | '[^'\n]{0,200}' | [\w.]{1,60} )"""
_TYPE = rb"""(?: \[[\w +*]{0,30}\] (?:[ ]PROGMEM)? | [ ]<const>
    | \??[ ]*:[ ]*[\w&'<\[][\w&'<>\[\]|?.,; ]{0,80}? | [ ]+(?:[Aa]s[ ])?[\w\[\]*()]{2,20}
    | [ ]*\{[ ]*get;[\w; ]{0,30}\} )"""
_OPERATOR = rb"""(?: :{1,3}= | [.+?]?= | => | \|\|=? | \?\?=? | \?: | <- | -> | : | to[ ] )"""
_CALL = rb"""(?: (?:new[ ]|&)? (?:\[\])? [\w.:<>!]{0,60}+ [({\[] \s*+ )"""
_ASSIGNED = rb"""(?x) \\?["'`]? [\])]? %s? [ \t]* %s \s{0,80}+ (?P<calls> %s{0,3} )
    (?P<earlier> (?: (?:\w{1,30}[ ]?[=:][ ]?)? %s , \s*+ ){0,4} ) (?P<keyword> \w{1,30}[ ]?[=:][ ]? )? %s"""
_EARLIER_TARGETS = rb"""[ \t]*+(?:(?:const|let|var|val|local|my) )?[\[(]?(?:[$@]?[\w.]++, ?){0,4}[$@]?"""
_UNPACKED = rb"""(?x) (?: ,[ ]?[$@]?[\w.]++ ){0,4} [\])]? [ ]:?=[ ] [\[(]? (?: %s ,[ ]? ){%d} %s"""
_CALLED = rb"""(?x) [ ]?=?[ ]? \( \s* (?P<earlier> (?: %s , \s* ){0,2} ) %s{0,2} %s (?! \s*, )"""
_FALLBACK = rb"""(?x) ["'] (?: , [ ]* (?:default[ ]?[=:][ ]?)?
    | \)[ ]*(?: \{ | \.(?:unwrap_or|orElse|getOrElse)\( )[ ]* ) %s"""
_EXPANSION = rb""":[-=]?([^\s"'{}$]{6,200})\}"""
_IN_ELEMENT = rb"""(?x) (?: ["'][^<>\n]{0,80} | [ ][^<>\n]{0,80} )? > \s* (?:<value>\s*)? (?:<!\[CDATA\[)?
    ([^\s<>]{6,1024}?) (?:\]\]>)? \s* </"""
_NEXT_ELEMENT = rb"""</(?:key|name)>\s*<(?:string|value)>\s*([^\s<>]{6,1024})\s*</"""
_NEXT_FIELD = rb"""(?x) ["']? ,? \s* ["']? (?:[Pp]arameter)?[Vv]alue ["']? [ ]*[:=][ ]* ["']? ([^\s"']{6,1024})"""
_BLOCK = rb"""["']?[ ]*(?:\{|[:=][ ]*\{?)[ ]*\n?"""
_BLOCK_FIELD = rb"""(?x) [ \t]* ["']? (?:[Dd]efault(?:Value)?|[Vv]alue) ["']? [ ]*[:=][ ]* ["']? ([^\s"']{6,1024})"""
_BELOW = rb""":[ ]*(?:[|>][-+]?)?[ ]*\n[ \t]+["']?([^\s"']{6,1024})(?<!:)["']?[ ]*(?:\n|\Z)"""
_UNQUOTED = rb"""(?x) (?P<operator> [ \t]*=[ \t]* | :[ \t]+ ) (?!["']) (\S{6,200}+)
    (?:[ \t]+[\#;][^\n]*)? [ \t]*(?:\n|\Z)"""
_CODE = rb"[&*!@$]?[A-Za-z_]{3}[\w.:]*+[(\[<].*[)\]>][,;]?|[^`]*+`[^`]*+`.*|[\w.]++[,;]"
_ANY_SCHEME = rb"""["']?:[ ]*["']?[\w-]{3,20}[ ]([\w.~+/=-]{20,1024}+)(?!\()"""
_AFTER_PHRASE = rb"""(?: is)?[ \t:=*"'`]{1,20}+([\w+/=-]{20,1024}+)(?![(.]\S)"""
# As Google shows an app password.
_APP_PASSWORD = rb"""["']? *[=:] *["']?((?:[a-z]{4} ){3}[a-z]{4})(?:["'\r\n]|\Z)"""
# A user's name and a password, or a token alone.
_GEM_LOGIN = rb"""(?:://[\w/.:-]+?)?(?:=|: +)["']?([^\s"'`$;|&<>()]{6,200}+)(?![$(])"""
# Schemas give a default by a method, as in `z.string().default("x")`.
_CHAINED_DEFAULT = rb"""(?x) ["']? [ ]?[:=][ ] \w+ (?: \.\w+ \( [^()\n]{0,60} \) ){1,5}? \.default\( %s"""
# C++'s raw string, and a YAML value that has an anchor or a tag.
_MARKED = rb"""(?x) (?: [ ]=[ ] R"\( | :[ ]+ (?:&[\w-]+|!!str) [ ]+ ["']? ) ([^\s"']{6,1024}?) (?:\)"|["'\s]|\Z)"""
_BEARER = rb"""[ ]([\w.~+/=-]{20,1024})(?![\w(])"""


def find_declared_value(data: bytes, keyword: str, at: int, path: str) -> list[Secret]:
    """`data` has `keyword`, which is part of a name, at `at`."""
    if keyword in PHRASES:
        match = _match(_AFTER_PHRASE, data, at + len(keyword))
        secret = match and _judge(data, keyword, match, is_unlisted=True)
        return [secret] if secret else []
    before, after = data[max(at - _LONGEST_NAME, 0) : at], data[at : at + _LONGEST_NAME]
    start = at - len(before) + len(before.rstrip(_NAME + b"."))
    lead = len(after) - len(after.lstrip(b'."'))
    end = at + len(after) - len(after[lead:].lstrip(_NAME))
    name = data[start:end].decode().strip('"')
    if field := find_field_password(data, name, start, end):
        return [field]
    if not MADE_UP_NAMES.isdisjoint(split_words(name)):
        return []
    is_sure = is_credential_name(name) or may_name_a_password(name)
    if is_sure and (spaced := _match(_APP_PASSWORD, data, end)) and looks_random(spaced[1].decode().replace(" ", "")):
        return [named_secret(name, spaced[1], spaced.start(1))]
    matches = _readings(data, name, start, end, path) if is_sure or may_name_a_key(name) else iter(())
    for match in (*_called(data, name, end), *matches):
        if match and (secret := _judge(data, name, match, is_unlisted=not is_sure and may_name_a_key(name))):
            return [secret]
    return []


def _match(pattern: bytes, data: bytes, at: int) -> re.Match[bytes] | None:
    return re.compile(pattern).match(data, at, at + _REACH)


def _readings(data: bytes, name: str, start: int, end: int, path: str) -> Matches:
    line = data[end : end + _REACH].partition(b"\n")[0]
    if name.lower() == "bearer":
        yield _match(_BEARER, data, end)
    if name.lower().endswith("authorization"):
        yield _match(_ANY_SCHEME, data, end)
    if b"= " in line and b"," in line:
        yield _unpacked(data, start, end)
    if line.endswith(b"(") or line.rstrip().endswith(b"=") or any(quote in line for quote in b"\"'`"):
        yield _assigned(data, end)
        if data.endswith((b'("', b"('"), 0, start):
            yield _match(_FALLBACK % _LITERAL, data, end)
    if data.endswith(b"${", 0, start):
        yield _match(_EXPANSION, data, end)
    if b">" in line:
        yield _match(_IN_ELEMENT, data, end) if not data.endswith(b"</", 0, start) else None
        yield _match(_NEXT_ELEMENT, data, end)
    if re.search(rb"(?i)(?:name|key)[\"']? *[:=] *[\"']?\Z", data[max(start - 20, 0) : start]):
        yield _match(_NEXT_FIELD, data, end)
    yield _in_block(data, start, end)
    if not is_source(path):
        yield _match(_BELOW, data, end)
        yield _unquoted(data, start, end, path)
    if names_a_gem_server(name):
        yield _match(_GEM_LOGIN, data, end)
    if b".default(" in line:
        yield _match(_CHAINED_DEFAULT % _LITERAL, data, end)
    if line.startswith((b' = R"', b": &", b": !!")):
        yield _match(_MARKED, data, end)


def _assigned(data: bytes, end: int) -> re.Match[bytes] | None:
    match = _match(_ASSIGNED % (_TYPE, _OPERATOR, _CALL, _SIMPLE_ARGUMENT, _LITERAL), data, end)
    if match is None:
        return None
    if not match["calls"]:
        return None if match["earlier"] or match["keyword"] else match
    if match["keyword"]:
        return match if match["keyword"].startswith((b"default", b"value")) else None
    # The first thing given to a lookup is where to look, and the second is its default.
    is_lookup = bool(re.search(_OTHER_CALLS, match["calls"]))
    if match["earlier"]:
        return match if re.search(rb"(?i)get|env|fetch|config|setting", match["calls"]) else None
    is_index = re.search(rb"[\w\])]\[\s*\Z", match["calls"])
    return None if is_lookup or is_index else match


def _unpacked(data: bytes, start: int, end: int) -> re.Match[bytes] | None:
    """`user, password = "me", "x"`: the value that has the name's place."""
    line_start = data[max(start - _LONGEST_NAME, 0) : start].rpartition(b"\n")[2]
    earlier = re.fullmatch(_EARLIER_TARGETS, line_start)
    if earlier is None:
        return None
    return _match(_UNPACKED % (_SIMPLE_ARGUMENT, line_start.count(b","), _LITERAL), data, end)


def _called(data: bytes, name: str, end: int) -> Matches:
    """`setPassword("x")`, `.apiKey("x")`, and the last of `NetworkCredential("user", "x")` or `auth=("user", "x")`."""
    if b"(" not in data[end : end + 4]:
        return
    called = name.rpartition(".")[2]
    words = split_words(called)
    match = _match(_CALLED % (_SIMPLE_ARGUMENT, _CALL, _LITERAL), data, end)
    if not match or not words:
        return
    if match["earlier"]:
        if words[-1] in _LOGINS or "credentials" in words:
            yield match
    elif words[0] in _SETTER_VERBS:
        if is_credential_name("_".join(words[1:])):
            yield match
    elif is_credential_name(called) and (len(words) == 1 or words[-1] in ("key", "credential") or words[0] in _KINDS):
        yield None if re.match(_OTHER_CALLS, called.encode()) else match


def _in_block(data: bytes, start: int, end: int) -> re.Match[bytes] | None:
    """The `default` or `value` of a Terraform variable, a CloudFormation parameter or the like."""
    opening = _match(_BLOCK, data, end)
    if opening is None:
        return None
    if not opening[0].endswith(b"\n"):
        return _match(_BLOCK_FIELD, data, opening.end()) if b"{" in opening[0] else None
    first = data[max(start - _REACH, 0) : start].rpartition(b"\n")[2]
    depth = len(first) - len(first.lstrip())
    at = opening.end()
    for line in data[at : at + _REACH].split(b"\n"):
        if line.strip() and len(line) - len(line.lstrip()) <= depth:
            break
        if match := _match(_BLOCK_FIELD, data, at):
            return match
        at += len(line) + 1
    return None


def _unquoted(data: bytes, start: int, end: int, path: str) -> re.Match[bytes] | None:
    """All the rest of a line of settings, whatever signs it has."""
    line_start = data[max(start - _LONGEST_NAME, 0) : start].rpartition(b"\n")[2]
    if line_start.strip(b" \t+-#;") not in (b"", b"export", b"ENV", b"ARG", b"set"):
        return None
    match = _match(_UNQUOTED, data, end)
    if match is None:
        return None
    value = match[2]
    # To a shell these signs start another command, which must never be masked.
    may_run = match["operator"] == b"=" and extension(path) not in _SETTINGS and re.search(rb"[;&|`<>]", value)
    is_code = re.fullmatch(_CODE, value)
    return None if may_run or is_code else match


def _judge(data: bytes, name: str, match: re.Match[bytes], *, is_unlisted: bool) -> Secret | None:
    start, end = match.span(match.re.groups)
    raw = data[start:end]
    if not raw.isascii() or is_meant_to_be_seen(name, raw, data, start):
        return None
    value = raw.decode()
    if not value.isprintable() or is_no_credential(name, value):
        return None
    if is_placeholder(value):
        return typed_secret(name, raw, start)
    is_quoted = data.startswith((b'"', b"'"), end)
    is_password = any(word in name.lower() for word in (*_PASSWORD_WORDS, *_LOGINS))
    if is_unlisted:
        is_random = len(value) >= _SHORTEST_UNLISTED_KEY and not raw.strip(_NAME + b"+/=") and looks_random(value)
    else:
        is_random = _is_generated_password(name, value) if is_password else _is_random_key(value, is_quoted=is_quoted)
    is_chosen = is_quoted and "pass" in name.lower() and len(value) >= _SHORTEST_CHOSEN and looks_chosen(value)
    if not is_random and not is_chosen:
        return typed_secret(name, raw, start)
    secret = named_secret(name, raw, start)
    # In a test or a manual, such a name is as likely to be an identifier's, and a chosen password an illustration.
    secret.generated = is_random and not is_unlisted and (is_password or len(value) >= _SHORTEST_KEY)
    return secret


def _is_generated_password(name: str, value: str) -> bool:
    # `pwd` is also the working folder.
    return looks_generated(value) and not (name.lower() == "pwd" and ("/" in value or "\\" in value))


def _is_random_key(value: str, *, is_quoted: bool) -> bool:
    if value.isdigit():
        return len(value) >= _SHORTEST_KEY and (len(value) > _LONGEST_ID or is_quoted)
    return (len(value) >= _SHORTEST_KEY or is_short_key(value)) and looks_random(value.removeprefix("0x"))
