import pytest

from gatepost.rules.trigger import MOST_KEYWORDS, KeywordFinder, Trigger

TRIGGERS = (Trigger("one", keywords=("token", "ken")), Trigger("two", keywords=("token",)))


@pytest.mark.parametrize("start", [0, *range((1 << 18) - 6, (1 << 18) + 7), 1_000_000])
def test_a_keyword_is_found_once_wherever_it_lies(start):
    assert KeywordFinder(TRIGGERS).find(b"." * start + b"ToKen..") == {
        "one": [("token", start), ("ken", start + 2)],
        "two": [("token", start)],
    }


def test_the_limit():
    finder = KeywordFinder(TRIGGERS)
    assert len(finder.find(b"ken " * MOST_KEYWORDS)["one"]) == MOST_KEYWORDS
    assert finder.find(b"ken " * (MOST_KEYWORDS + 1)) is None


def test_the_keywords_of_others_are_neither_given_nor_counted():
    finder = KeywordFinder([Trigger("three", keywords=("secret",))], TRIGGERS)
    assert finder.find(b"secret " + b"ken " * (MOST_KEYWORDS + 1)) == {"three": [("secret", 0)]}


def test_a_search_serves_a_later_finder_that_has_only_some_of_its_keywords():
    first = KeywordFinder([Trigger("one", keywords=("plover", "xyzzy"))])
    later = KeywordFinder([Trigger("two", keywords=("xyzzy",))])
    assert later.words is first.words
    assert later.find(b"plover XYZZY") == {"two": [("xyzzy", 7)]}
