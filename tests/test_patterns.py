"""Before Python 3.11.5 (Debian 12 has 3.11.2), a possessive group keeps what its last, failed round consumed.

So `(?:(?!C).)*+` matches `ABC`, and a rule misses what it should find. A last choice that always fails puts the
position back: `(?:(?!C).|(?!))*+`. An atomic group would do too, but takes memory for every round.
"""

import re

from tests.support.tools import PROJECT

UNGUARDED = re.compile(r"(?<!\|\(\?!\))(?<!\\)\)(?:[*+?]|\{+\d*,?\d*\}+)\+")


def test_the_fault_is_told_from_its_repair():
    assert UNGUARDED.search("(?:(?!C).)*+")
    assert not UNGUARDED.search("(?:(?!C).|(?!))*+")
    assert re.match("(?:(?!C).|(?!))*+", "ABCD")[0] == "AB"


def test_every_possessive_group_ends_with_a_failing_choice():
    unguarded = [
        f"{file.relative_to(PROJECT)}:{number}"
        for file in (PROJECT / "src").rglob("*.py")
        for number, line in enumerate(file.read_text().split("\n"), 1)
        if UNGUARDED.search(line)
    ]
    assert unguarded == []
