import sys
from itertools import chain

import hyperscan
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.word_search import Shortcut, Words

FILLER = [b"filler%d" % number for number in range(120)]


def each_way(*words):
    """One by one, sifted and compiled."""
    compiled = Words(*words)
    compiled.compile()
    return Words(*words), Words(*words, *FILLER), compiled


def texts(shortest, longest):
    return st.lists(st.sampled_from(b"ab\xff\0"), min_size=shortest, max_size=longest).map(bytes)


@given(st.lists(texts(1, 6), min_size=1, max_size=8), texts(0, 40))
def test_every_way_finds_every_place(words, data):
    places = [(i, at, at + len(w)) for i, w in enumerate(words) for at in range(len(data)) if data.startswith(w, at)]
    for search in each_way(*words):
        assert sorted(search.find(data, overlapping=True)) == places
        assert search.occur_in(data) == bool(places)


@pytest.mark.parametrize("search", each_way(b"abcd", b"bc", b"ab", b"d"))
def test_of_words_that_overlap_one_stands(search):
    assert search.find(b"abcd") == [(2, 0, 2), (3, 3, 4)]
    assert search.find_longest(b"abcd") == [(0, 0, 4)]


@pytest.mark.parametrize("word", [b"needle", b"a\0b", b"long" * 10_000], ids=["plain", "nul", "long"])
def test_a_word_is_found_in_a_large_text(word):
    search, padding = Words(word), b"." * ((1 << 20) - 2)
    assert not search.occur_in(padding * 20)
    assert search.occur_in(padding + word + padding)


def test_no_words_are_never_found():
    assert Words().find(b"text") == []


@given(st.lists(st.sampled_from(b"aAbB\xc1\xe1"), max_size=30).map(bytes))
def test_a_caseless_search_finds_what_the_text_in_lower_case_has(data):
    words = (b"ab", b"aba", b"b", b"\xe1a")
    compiled = Words(*words, caseless=True)
    compiled.compile()
    expected = sorted(Words(*words).find(data.lower(), overlapping=True), key=lambda match: match[1:])
    for search in (compiled, Words(*words, caseless=True)):
        assert list(chain(*search.find_all(data))) == expected
        assert search.occur_in(data) == bool(expected)


def test_the_longest_word_that_is_compiled():
    word = bytes(33 + number * number % 89 for number in range(1000))
    search = Words(word, b"other")
    search.compile()
    assert search.find(b"." + word + b"." + word[1:]) == [(0, 1, 1001)]


def test_a_shortcut_gives_way_where_it_would_be_slower():
    shortcut = Shortcut(rb"a\s", cost_per_byte=1)
    assert shortcut.ends(b"a a") is None
    shortcut.compile()
    assert shortcut.ends(b"a a") == [2, 4]
    assert shortcut.ends(b"a " * 1000) is None


def test_only_the_text_round_the_spans_is_searched():
    data = b"ab....ab.X.ab..Y.ab....ab.Z"
    spans = [(data.index(mark), data.index(mark) + 1) for mark in (b"X", b"Y", b"Z")]
    assert [start for _, start, _ in chain(*Words(b"ab").find_round(data, spans, 3, 2))] == [6, 11, 23]


@pytest.mark.parametrize("search", [Words.occur_in, Words.find])
def test_an_interrupt_is_not_taken_for_the_end_of_the_search(search):
    def interrupt(frame, event, _):
        if event == "call" and frame.f_code.co_name == "note":
            raise KeyboardInterrupt

    words = Words(b"a")
    words.compile()
    sys.setprofile(interrupt)
    try:
        with pytest.raises(hyperscan.ScanTerminated):
            search(words, b"aaa")
    finally:
        sys.setprofile(None)
