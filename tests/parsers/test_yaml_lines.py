"""The quick reader of lockfiles gives what libyaml gives, or leaves the file to it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.parsers.yaml_lines import parse_lines
from gatepost.parsers.yaml_values import parse_yaml
from tests.support.ecosystems import written

PNPM = """lockfileVersion: '9.0'

# A comment.
packages:

  '@acme/widget@1.0.0':
    resolution: {integrity: sha512-AA+/==, tarball: https://packages.corp.test/widget.tgz}
    engines: {node: ^18.18.0 || >=20, '0': '>= 1'}
    deprecated: |-
      Use another.

        key: value
    os: [darwin, linux]
    hasBin: true

snapshots:

  gadget@1.0.0(widget@1.0.0): {}

  widget@1.0.0:
    dependencies:
      gadget: 3.10
      local: link:../local
    transitivePeerDependencies:
      - '@acme/peer'
"""
NOTICES = """a:
  deprecated: < 24 is no longer supported
b:
  deprecated: 'It''s gone: use c'
c:
  - "\\U0001F64C Thanks"
  - \u26a0 Unsafe # Since 2.0.
"""
SAMPLES = [PNPM, NOTICES, f"---\n{PNPM}\n---\n{PNPM}", written("Podfile.lock"), written("pubspec.lock")]
PIECES = (
    *(" ", "  ", "\n", "\n  ", "\n    ", "\t", "\r", "\x85", "\u2028", "\xe9", "- ", "-", ":", ": ", ":\n", "#", " #"),
    *(
        "'",
        '"',
        "\\",
        "{",
        "}",
        "[",
        "]",
        ", ",
        "|",
        "|-",
        ">",
        "&a ",
        "*a",
        "!b ",
        "? ",
        "<<",
        "\n... ",
        "---",
        "a",
        "1",
    ),
)


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_what_package_managers_write_is_read(text):
    assert repr(parse_lines(text)) == repr(parse_yaml(text))


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 600), st.integers(0, 3), st.sampled_from(PIECES))))
def test_an_edited_file_is_read_the_same_or_not_at_all(text, edits):
    for place, length, piece in edits[:3]:
        text = text[:place] + piece + text[place + length :]
    if (value := parse_lines(text)) is not None:
        assert repr(value) == repr(parse_yaml(text))


@pytest.mark.parametrize("text", ["a: 1\n'a': 2\n", "a: {b: 1, b: 2}\n", "a:\n  - b: 1\n    b: 2\n"])
def test_a_duplicate_key_is_refused(text):
    with pytest.raises(DocumentError, match="duplicate key"):
        parse_document("pnpm-lock.yaml", text.encode())


def test_any_other_yaml_is_still_read():
    assert parse_document("pnpm-lock.yaml", b"a: &x {b: c,d: e}\nf: *x\n")["f"] == {"b": "c", "d": "e"}
