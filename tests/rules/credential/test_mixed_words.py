from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gatepost.parsers.word_search import Shortcut
from gatepost.rules.credential.secrets.mixed_words import (
    LONG_RUN,
    MIXING,
    has_any_mixed_word,
    has_mixed_word,
    long_mixed_words,
)
from gatepost.rules.credential.secrets.near_labels import _may_be_labelled, _near_labels
from gatepost.rules.credential.secrets.word_tokens import _marks, find_word_tokens

PIECES = [b"a", b"Z", b"7", b"ABc", b"A" * 8, b"lower", b"long_plain-name/", b"+%", b" ", b".", b"\n", b"\xe9", b"\0"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join))
@example(b"7a" + b"a" * 18)
@example(b"7a " + b"a" * 18 + b"7a 7" + b"a" * 18)
@example(b"ABcABc" + b"a" * 14 + b"." + b"A" * 16 + b"____")
@example(b"\0" + b"7a" * 10 + b"\0" + b"7a" * 9 + b"7\0" + b"7a" * 10)
def test_the_shortcut_hides_no_word(data):
    MIXING.compile()
    LONG_RUN.compile()
    with mock.patch.object(Shortcut, "ends", return_value=None):
        expected = long_mixed_words(data)
    assert long_mixed_words(data) == expected


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(b"".join))
def test_the_quick_look_at_a_path_hides_no_word(path):
    assert has_any_mixed_word(path) == (has_mixed_word(path) or bool(long_mixed_words(path)))


WORD = b"q7Zr2mK9xW4tB8nV3cL6"
NEIGHBOURS = [WORD, WORD, WORD, b"\n", b"name: ", b'value="', b'" ', b"//", b"@", b"Key", b"OpenAI ", b"tokens", b"sk_"]


@given(st.lists(st.sampled_from([*NEIGHBOURS, b"." * 110, b"." * 980 + b"\n"]), max_size=25).map(b"".join))
def test_the_search_for_labels_hides_no_labelled_word(data):
    words = long_mixed_words(data)
    assert {word for word in words if _may_be_labelled(data, *word)} <= set(_near_labels(data, words))


@pytest.mark.parametrize("zeros", [0, 399, 400, 401, 1000, 1_000_000])
def test_a_token_is_found_on_either_side_of_zeros_in_base64(zeros):
    token = b"A" * 21 + (WORD + b"%2F" + WORD[::-1] + WORD.swapcase() + b"Hs5Yd1Pg0Ju3Ef8Ra2Tb6Nc")
    data = token + b" " + b"A" * zeros + b"%" + token
    found = find_word_tokens(data, long_mixed_words(data))
    assert [secret.end for secret in found] == [len(token), len(data)]


def test_zeros_in_base64_are_not_tried_at_each_byte():
    wrapped, flat = (b"A" * 76 + b"\n") * 100, b"A" * 7600
    assert list(_marks(wrapped, long_mixed_words(wrapped))) == []
    assert [at for at, _ in _marks(flat, long_mixed_words(flat))] == [0, 7579]


COMMIT = b"0a1b2c3d4e5f60718293a4b5c6d7e8f901234567"


@pytest.mark.parametrize(
    ("lead", "is_pin"),
    [
        (b"      - uses: actions/checkout@", True),
        (b"    rev: ", True),
        (b'checksum = "', True),
        (b'{ file = "a.whl", hash = "sha256:', True),
        (b"      - uses: actions/checkout@v4 # token: ", False),
        (b"api_key_rev: ", False),
        (b"token: ", False),
        (b'token = "sha256:', False),
    ],
)
def test_only_a_digest_in_the_place_of_a_pin_is_passed_over(lead, is_pin):
    assert bool(long_mixed_words(b"x\n" + lead + COMMIT + b"\n")) != is_pin
    assert long_mixed_words(b"x\n" + lead + COMMIT[:-1] + b"Z\n")
