"""Files whose every value is secret, whatever its name: a Kubernetes Secret, `secrets.yaml`, `secrets/db.txt`.

They are read by lines and indents, since a Helm template is no YAML, and a diff's hunk is no whole file.
"""

from __future__ import annotations

import re

from gatepost.known.credential_names import names_no_secret
from gatepost.known.credential_paths import is_named_for_secrets, is_secret_store
from gatepost.parsers.base64_text import decode_whole
from gatepost.rules.credential.secrets.named_values import is_no_credential, named_secret
from gatepost.rules.credential.secrets.values import is_placeholder, looks_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.rules.credential.secrets.secret import Secret

_SHORTEST = 8
# These are compiled on first use.
_PAIR = rb"""(?mx) (?: ^[ \t]*+(?:-[ ]|export[ ])? | [{,][ ]? ) ["']? ([\w.-]{1,100}+) ["']? [ ]?[:=][ ]*+
    (?:[|>]-?\n[ ]++)?
    (?: "([^"\s]{1,4096}+)" | '([^'\s]{1,4096}+)'
      | ([^\s"'{\[|>] (?: [^\s,}] | [,}](?=\S) |(?!))*+) )"""
_FIELD = rb"""(?m)^([ -]*+)["']?(\w++)["']?:[ ]*+["']?(\w*+)|^---"""
_ON_ONE_LINE = rb'"(?:data|stringData)": ?\{[^{}\n]*+\}'
_IN_TERRAFORM = (
    rb'resource "kubernetes_secret\w*+" .{0,200}+\n(?:(?: .*)?\n){0,60}?  data = \{\n((?:(?:   .*)?\n){1,200})'
)
_DATA_FIELDS = (b"data", b"stringData")


def find_stored_values(path: str, data: bytes) -> Iterator[Secret]:
    if not is_secret_store(path, data):
        return
    is_manifest = b"apiVersion" in data or re.search(rb'(?m)(?:^kind|"kind"):', data)
    if path.endswith(".tf"):
        sections = [pair.span() for block in re.finditer(_IN_TERRAFORM, data) for pair in _quoted_pairs(block)]
    elif is_manifest:
        sections = list(_secret_sections(data))
    elif is_named_for_secrets(path) and b"sops" not in data and not data.lstrip().startswith(b"$ANSIBLE_VAULT"):
        sections = [(0, len(data))]
        word = data.strip()
        is_one_value = len(word.split()) == 1 and not re.match(rb"[\w.-]+=[^=]|\{\"", word)
        if is_one_value and _is_secret(path.rpartition("/")[2], word):
            yield named_secret(path.rpartition("/")[2], word, data.index(word))
            return
    else:
        return
    for section in sections:
        for name, start, value in _pairs(data, *section):
            if _is_secret(name, value):
                yield named_secret(name, value, start)


def sealed_values(data: bytes) -> Iterator[bytes]:
    """A SealedSecret's ciphertexts, which are made to be committed."""
    for fields in _mappings(data) if b"encryptedData" in data else ():
        if b"encryptedData" in fields:
            yield from (value for _, _, value in _pairs(data, *fields[b"encryptedData"][1:]))


def _quoted_pairs(block: re.Match[bytes]) -> Iterator[re.Match[bytes]]:
    """In Terraform, any other value is an expression."""
    return re.compile(rb'(?m)^ ++\S++ ++= ".*').finditer(block.string, *block.span(1))


def _secret_sections(data: bytes) -> Iterator[tuple[int, int]]:
    for fields in _mappings(data):
        if b"kind" in fields and fields[b"kind"][0] == b"Secret":
            yield from (fields[name][1:] for name in _DATA_FIELDS if name in fields)
        if b"secretGenerator" in fields:
            yield fields[b"secretGenerator"][1:]
    if data.count(b"\n") <= 2 and re.search(rb'"kind": ?"Secret"', data):
        yield from (match.span() for match in re.finditer(_ON_ONE_LINE, data))


def _mappings(data: bytes) -> Iterator[dict[bytes, tuple[bytes, int, int]]]:
    """The fields of each mapping in YAML or indented JSON: the value's first word, and its start and end."""
    # From the outermost in: each open mapping's depth, its fields, and the name of its last field.
    opened: list[tuple[int, dict[bytes, tuple[bytes, int, int]], bytes]] = []
    for match in re.finditer(_FIELD, data):
        indent, name, word = match.groups()
        depth = -1 if name is None else len(indent)
        starts_anew = name is None or b"-" in indent
        while opened and opened[-1][0] >= depth:
            open_depth, fields, last = opened.pop()
            fields[last] = (*fields[last][:2], match.start())
            # In JSON nothing but a repeated name shows that the next mapping has begun.
            if open_depth == depth and not starts_anew and name not in fields:
                break
            yield fields
        else:
            fields = {}
        if name is not None:
            fields[name] = (word, match.end(2), len(data))
            opened.append((depth, fields, name))
    yield from (fields for _, fields, _ in opened)


def _pairs(data: bytes, start: int, end: int) -> Iterator[tuple[str, int, bytes]]:
    for match in re.compile(_PAIR).finditer(data, start, end):
        group = match.lastindex or 0
        yield match[1].decode(), match.start(group), match[group]


def _is_secret(name: str, value: bytes) -> bool:
    """A store also keeps a user's name, a host or a port, so the value must look generated."""
    if names_no_secret(name) or not value.isascii():
        return False
    text = (decode_whole(value) or value).decode().strip()
    is_word = len(text) >= _SHORTEST and len(text.split()) == 1
    return is_word and not is_no_credential(name, text) and not is_placeholder(text) and looks_generated(text)
