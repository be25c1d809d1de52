"""Which values in a project's credential files, or in an environment, are to be kept from an agent."""

from __future__ import annotations

import re

from gatepost.known.credential_names import is_credential_name, split_words
from gatepost.rules.credential.secrets.values import is_placeholder, looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# In `.env`, INI, TOML, YAML or JSON. A quoted value may run over several lines.
_ENTRY = (
    r"""([\w.-]++)["']?[ \t]*+[=:][ \t]*+(?:"((?:[^"\\]|\\.|(?!))*+)"|'((?:'\\''|[^']|(?!))*+)'|(?![{\[])([^\n]*+))"""
)
# Inside another value or a line of shell: JSON, a connection string, a query, `export A=1 B=2;`.
_INNER_ENTRY = r"""([\w.-]++)(?=["']?[ \t]*+[=:][ \t]*+(["'`])((?:(?!\2).|(?!))++)\2|=([^\s;&#"'`]++))"""
_YAML_BLOCK = r"(?m)^( *+)([\w.-]++): *+[|>][+-]?\n((?:\1 .*+\n?|(?!))++)"
_DEFAULT = r"\$\{\w+:?[-=](.+)\}"
_NETRC_PASSWORD = r"\b(password)[ \t]+(\S+)"
# Go's MySQL driver takes an address with no scheme.
_URL_PASSWORD = r"(?:://|^(?=\S+@(?:tcp|unix)\())[^/:@\s]*+:([^\s/]+)@"
_PLAIN_ADDRESS = r"\w+://(?:[\w.-]+(?::\d+)?/?|(?:localhost|127\.0\.0\.1)(?::\d+)?/[a-z/]*)"
# In source these name many things, and in a credential file hardly anything but a secret.
_SECRET_HERE = frozenset(("key", "salt", "pepper", "seed", "mnemonic", "pass", "pin", "cookie"))
# Before one of those, these say that it is no secret.
_NOT_SECRET = frozenset(("public", "cache", "partition", "sort", "primary", "random"))
# As a name's last word, these say that its value is a label, however it is spelled.
_LABELS = frozenset(
    (
        *("name", "user", "username", "model", "deployment", "image", "tag", "version", "bucket", "region", "zone"),
        *("host", "hostname", "domain", "project", "app", "db", "database", "table", "queue", "topic", "namespace"),
        *("prefix", "branch", "env", "environment", "profile", "target", "arch", "platform", "driver", "backend"),
    )
)
# From a name to its value, as a listing of variables or a search of a settings file shows it.
_ASSIGNMENTS = ("=", '="', "='", ": ", ': "', ' = "', '": "', '":"')
_SWITCHES = ("true", "false", "yes", "no", "on", "off", "none", "null", "0", "1")
# Stores of secrets hold settings too, and Terraform marks every value of some resources as sensitive.
_SETTINGS = frozenset(
    (
        *("production", "staging", "sandbox", "preview", "release", "enabled", "disabled", "required", "optional"),
        *("warning", "verbose", "standard", "custom", "public", "private", "internal", "database", "localhost"),
        *("aws_iam", "cognito_user_pools", "kube-system"),
    )
)
# As in `ami-...` or `subnet-...`.
_AWS_RESOURCE = r"[a-z]+-0[0-9a-f]{16}"
_SHORTEST_ALONE = 6
_SHORTEST_RANDOM = 8
_SHORTEST_KEY_LINE = 16
_SHORTEST_PHRASE = 16


def entries_in(text: str) -> list[tuple[str, str]]:
    """The names and values in a credential file. A key file's lines are values of the name `key`."""
    text = text.replace("\r\n", "\n")
    entries = re.findall(_NETRC_PASSWORD, text) if "machine " in text else []
    if "PRIVATE KEY" in text or len(text.split()) == 1:
        entries += [("key", line) for line in text.split() if re.fullmatch(r"[A-Za-z0-9+/]{16,}=*", line)]
    # A stray quote would hide the lines after it, so each line is also read alone.
    for part in (text, *text.split("\n")):
        entries += _whole_entries(part)
    inner = re.findall(r"(?<![\w.-])" + _INNER_ENTRY, text)
    entries += [(name, quoted or bare) for name, _, quoted, bare in inner if _is_secret_name(name)]
    if ": |" in text or ": >" in text:
        entries += [(name, lines.strip()) for _, name, lines in re.findall(_YAML_BLOCK, text)]
    if "${" in text:
        entries += [(name, default[1]) for name, value in entries if (default := re.fullmatch(_DEFAULT, value))]
    return list(dict.fromkeys(entries))


def _whole_entries(text: str) -> Iterator[tuple[str, str]]:
    """Each value as it is written, and as it is loaded."""
    for name, double, single, bare in re.findall(r"(?<![\w.-])" + _ENTRY, text, re.DOTALL):
        yield name, double or single or bare.replace("\t#", " #").partition(" #")[0].strip()
        if "'" in single:
            yield name, single.replace("'\\''", "'")
        if "\\" in double:
            yield name, re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], double)


def secret_values(entries: Iterable[tuple[str, str]], ordinary: Iterable[str] = ()) -> set[tuple[str, str]]:
    """Each secret, after the text that must lead up to it.

    That lead is empty but for a value like `postgres`, which is masked only after its name: it is a word of every log.
    So is one that is among the `ordinary` words, or is another entry's harmless value.
    """
    named: list[tuple[list[str], str]] = []
    found, harmless = set(), set(ordinary)
    for name, value in entries:
        if value.lower() in _SWITCHES or not value or value.startswith(("${", "$(", "./", "~/")):
            continue
        is_address = "://" in value or "@tcp(" in value or "@unix(" in value
        if is_address and re.fullmatch(_PLAIN_ADDRESS, value):
            continue
        if _is_secret_name(name):
            named += [([name + sign for sign in _ASSIGNMENTS], value)]
            found |= _random_parts(value)
        elif is_address:
            named += _passwords_in(value)
            # A webhook's address holds its secret in the path, and a DSN in the user's name.
            parts = re.split(r"[/?&=@:]", re.sub(r"(://|@)[^/@]*+(?=/|$)", "/", value))
            found |= {("", part) for part in parts if looks_random(part)}
        elif _is_generated(name, value):
            found |= {("", value), *_random_parts(value)}
        else:
            harmless.add(value)
    for leads, value in named:
        if value in harmless or _may_be_any_word(value):
            found |= {(lead, value) for lead in leads}
        else:
            found |= {("", piece) for piece in _pieces(value)}
    return found


def _may_be_any_word(value: str) -> bool:
    return len(value) < _SHORTEST_ALONE or value.lower() in _SETTINGS or (value.isalpha() and is_placeholder(value))


def _passwords_in(address: str) -> Iterator[tuple[list[str], str]]:
    for login in re.finditer(_URL_PASSWORD, address):
        yield [login[0].removesuffix(f"{login[1]}@")], login[1]
        if "%" in login[1]:
            from urllib.parse import unquote

            yield [], unquote(login[1])


def _is_secret_name(name: str) -> bool:
    words = split_words(name)
    return is_credential_name(name) or (bool(words) and words[-1] in _SECRET_HERE and _NOT_SECRET.isdisjoint(words))


def _is_generated(name: str, value: str) -> bool:
    """False for a host, a path, a version or a model's name, and for what a web page is given anyway."""
    if "public" in name.lower() or (value.startswith("/") and not looks_random(value.rpartition("/")[2])):
        return False
    if re.fullmatch(_AWS_RESOURCE, value):
        return False
    if _LABELS.intersection(split_words(name)[-1:]):
        return _has_random_run(value)
    if len(value) >= _SHORTEST_PHRASE and re.fullmatch(r"[\w-]+", value) and re.search(r"\d{3}", value):
        return True
    runs = [run for run in re.findall(r"[A-Za-z0-9]+", value) if len(run) >= _SHORTEST_RANDOM]
    return looks_random(value) or any(not (run.isdigit() or run.rstrip("0123456789").isalpha()) for run in runs)


def _random_parts(value: str) -> set[tuple[str, str]]:
    """Each of a list, or what follows `Bearer`."""
    return {("", part) for part in value.replace(",", " ").split() if _has_random_run(part)}


def _has_random_run(value: str) -> bool:
    """`app2024assets` has one number in it, and generated text has several."""
    runs = re.findall(r"[A-Za-z0-9]{8,}", value)
    return any(len(re.findall(r"\d+", run)) > 1 or (len(run) >= _SHORTEST_PHRASE and looks_random(run)) for run in runs)


def _pieces(value: str) -> Iterator[str]:
    """A search shows a value of several lines one line at a time."""
    if "\n" not in value:
        yield value
        return
    lines = (line.strip() for line in value.split("\n"))
    yield from (line for line in lines if len(line) >= _SHORTEST_KEY_LINE and not line.startswith("-----"))
