import re

from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.signs import Signs

SIGNS = Signs((r"(?<![\w.])", "eval vm.run", r"\s?\("), (r"\b", "sh", r"\b"))
PATTERN = r"(?<![\w.])(?:eval|vm\.run)\s?\(|\bsh\b"


@given(st.lists(st.sampled_from(["eval", "vm.run", "vmxrun", "sh", "(", " ", ".", "é", "\n"])).map("".join))
def test_signs_find_what_one_pattern_would(text):
    assert SIGNS.are_in(text) == bool(re.search(PATTERN, text))
