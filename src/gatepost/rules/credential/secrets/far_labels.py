"""The credential's name of a long random value, where more than punctuation parts the two."""

from __future__ import annotations

import re

from gatepost.known.credential_names import is_credential_name, names_no_secret, split_words
from gatepost.known.key_owners import GIVE_ONLY_KEYS, NO_SECRET_FIELDS, OPENS_NOTHING, VENDORS
from gatepost.rules.credential.secrets.mixed_words import HEADING_REACH

_SIGNING_IN = ("login", "authenticate")
_MAKES_A_CLIENT = ("client", "api", "new")
_COLLECTIONS = ("tokens", "passwords", "secrets", "credentials", "keys", "apikeys")
_DEEPEST = 2

# These are compiled on first use.
_FALLBACK = r"""(?:\bor|\|\||\?\?|\?:|[Bb]earer ["'] ?\+|default ?[=:]|useState\() ?["'`]\Z"""
_NAME_BEFORE_FALLBACK = r"""(?<![\w-])([\w-]++)["']?(?: *[=:,]| string\b)"""
_ANNOTATED = r"""\b(\w++): Annotated\[.*\] = ["']\Z"""
_IN_A_COLLECTION = (
    r"""(?i)\b(\w*(?:key|token|password))s["']? *[=:] *[\[{](?:[^\]}]*, *)?(?:["']?(\w+)["']?: *)?["']\Z"""
)
_IN_A_QUERY = r"""(?i)://(?P<place>[^\s"'?]*)\?(?:[^\s"']*&)?(?P<name>key|appid|auth|code)=\Z"""
_NAME_AFTER = r"""["'],? +(?:key=|name=|forHTTPHeaderField: )["']([\w.-]+)["']"""
_COMMENT_AFTER = r"""["']?[,;]? +(?:\#|//) *([\w ]+)"""
_BARE_KEY = r"""(?i)(?<![\w.-])key["']? ?[=:] ?["']?\Z"""
_CALL = r"""(?x) (?<![\w.:]) (?P<called> [\w.:]++ ) \( [ ]? (?P<earlier> (?: ["'][^"']*+["'] | [\w.]++ ) ,[ ]? )?
    (?P<keyword> key[=:][ ]? )? ["'] \Z"""
_FIELD = r"""([ \t]*)["']?([\w.-]+)["']? ?[:=] *["']?"""
_HEADING = r"""(?:\[[\w.-]*?|[ \t]*["']?)([\w-]+)(?:\]|["']? ?[:=] ?\{?) *"""
# What takes a secret without naming it.
_TAKERS = r"""(?x) (?: (ConvertTo-SecureString) (?:[ ]-String)? [ ] | \b(vault|wandb|cargo)[ ]login[ ]
    | \b(jwt)\.(?:sign|verify|encode|decode)\([\w.]+,[ ] | \b(nuget)[ ]push[ ].*[ ]-k[ ]
    | \b(htpasswd|mosquitto_passwd)[ ]-\w*b\w*[ ]\S+[ ]\S+[ ] | \b(IDENTIFIED)[ ]WITH[ ]\w+[ ]BY[ ]
    | \b(curl)[ ].*(?:-u|--user)[ ]"[^"]*": | \b(curl)[ ].*-H[ ]["'][Kk]ey:[ ]
    | \b(Authorization)["']?:[ ]["']?\w+[ ][\w.@-]+:
    | "method":[ ]?"[\w.]*(login)\w*",[ ]?"params"[ ]?:[ ]?\[[ ]? ) ["']? \Z"""


def name_further_off(lead: str, after: str) -> str:
    """`lead` is the line up to the value, and `after` what follows it."""
    if found := re.search(_TAKERS, lead):
        return found[found.lastindex or 0]
    if lead.endswith("=") and (found := re.search(_IN_A_QUERY, lead)):
        return found["name"] if _takes_a_key(found["place"].lower(), found["name"]) else ""
    if name := _name_of_call(lead) or _name_of_bare_key(lead, after):
        return name
    return next(filter(is_credential_name, _names_in_statement(lead, after)), "")


def name_of_heading(data: bytes, start: int) -> str:
    """`tokens` for a field of such a map, or of a map in it, and `datadog` for the `key` of that map."""
    *above, own = data[max(start - HEADING_REACH, 0) : start].decode("ascii", "replace").split("\n")
    field = re.fullmatch(_FIELD, own)
    if field is None:
        return ""
    name = field[2].lower()
    headings = _headings(above, len(field[1]))
    if name == "key" and headings and is_credential_name(f"{headings[0]}.key"):
        return f"{headings[0]}.key"
    if names_no_secret(field[2]) or name in NO_SECRET_FIELDS or not OPENS_NOTHING.isdisjoint(split_words(name)[-1:]):
        return ""
    return next(filter(_is_collection, headings), "")


def _headings(above: list[str], depth: int) -> list[str]:
    """From the nearest outwards, by indent or as the section of an ini or TOML file. A list's item ends them."""
    headings = []
    for line in reversed(above):
        indent = len(line) - len(line.lstrip())
        if line.startswith("[") or (indent < depth and line.strip()):
            found = re.fullmatch(_HEADING, line.rstrip())
            if found is None:
                break
            headings.append(found[1])
            depth = indent
            if line.startswith("[") or depth == 0 or len(headings) == _DEEPEST:
                break
    return headings


def _is_collection(heading: str) -> bool:
    """`js-tokens` is a package, and `keys` alone may be public ones."""
    is_package = "-" in heading and not heading.lower().startswith(("api", "access", "auth"))
    return heading.lower().endswith(_COLLECTIONS) and is_credential_name(heading[:-1]) and not is_package


def _takes_a_key(place: str, parameter: str) -> bool:
    if parameter == "code":
        return ".azurewebsites.net/" in place
    return "api" in place or not GIVE_ONLY_KEYS.isdisjoint(place.partition("/")[0].split("."))


def _name_of_call(lead: str) -> str:
    """`Shodan("x")`, `datadog.NewClient("x")`, `bot.login("x")` and `OAuthHandler("id", "x")`."""
    found = re.search(_CALL, lead) if "(" in lead else None
    if found is None:
        return ""
    *owners, called = re.split(r"[.:]+", found["called"])
    words = split_words(called)
    if not words:
        return ""
    names = {*map(str.lower, (*owners, called)), "".join(words[:-1]), "".join(words[1:-1])}
    makes_client = words[-1] in _MAKES_A_CLIENT
    if found["earlier"]:
        # The first is an id or a user's name.
        takes_one = "auth" in words[:2] or words[-1] in ("credentials", *_SIGNING_IN)
        takes_one = takes_one or (words[0] == "set" and is_credential_name(called) and len(words) > 2)
    elif makes_client:
        takes_one = bool(found["keyword"]) or not VENDORS.isdisjoint(names)
    else:
        takes_one = called.lower() in GIVE_ONLY_KEYS or called.lower() in (*_SIGNING_IN, "oauth")
    return called if takes_one else ""


def _name_of_bare_key(lead: str, after: str) -> str:
    """Alone, `key` names anything. The call that is given it, or a comment after it, may say more."""
    if "key" not in lead[-8:].lower() or not re.search(_BARE_KEY, lead):
        return ""
    comment = re.match(_COMMENT_AFTER, after)
    if comment and is_credential_name(comment[1]):
        return comment[1].strip()
    is_argument = re.search(r"""[(,] ?key=["']\Z""", lead)
    nearby = lead if is_argument else comment[1] if comment else ""
    return next((word for word in re.findall(r"\w+", nearby) if word.lower() in VENDORS), "")


def _names_in_statement(lead: str, after: str) -> list[str]:
    if re.search(_FALLBACK, lead):
        return re.findall(_NAME_BEFORE_FALLBACK, lead)
    if lead.endswith(('value="', 'Value("')) and (found := re.match(_NAME_AFTER, after)):
        return [found[1]]
    if found := re.search(_IN_A_COLLECTION, lead):
        return [] if names_no_secret(found[2] or "") else [found[1]]
    return re.findall(_ANNOTATED, lead)
