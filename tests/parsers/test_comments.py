import io
import tokenize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatepost.parsers.comments import is_comment_line, without_comments
from tests.support.damage import PIECES

ENDINGS = ["py", "js", "go", "rs", "c", "php", "html", "xml", "rb", "pl", "sh", "ps1", "bat", "lua", "ini", "yml"]
MARKS = ("//", "/*", "*/", "<!--", "-->", "--", "=begin", "'''", "# ", "word")
TEXTS = st.lists(st.sampled_from((*PIECES, *MARKS)), max_size=25).map("".join)
WORDS = st.lists(st.sampled_from(["# ", " // ", "/*", "*/", "'", "a", " "]), max_size=6).map("".join)


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=25)
@given(TEXTS)
def test_each_line_only_loses_text(ending, text):
    for line, kept in zip(text.split("\n"), without_comments(f"a.{ending}", text).split("\n"), strict=True):
        characters = iter(line)
        assert all(character in characters for character in kept.replace(" ", ""))


@pytest.mark.parametrize(
    ("ending", "mark"), [*((e, "//") for e in ENDINGS[1:6]), *((e, "#") for e in ("rb", "sh", "yml"))]
)
@settings(max_examples=20)
@given(WORDS, WORDS)
def test_a_string_stays_and_a_comment_goes(ending, mark, string, comment):
    code = f'x = "{string}"'
    assert without_comments(f"a.{ending}", f"{code} {mark} {comment}\nnext").split() == [*code.split(), "next"]


@given(st.lists(st.tuples(TEXTS, WORDS), max_size=3))
def test_python_comments_are_those_that_python_finds(rows):
    text = "".join(f"x = {string!a}  # {comment}\n" for string, comment in rows)
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    code = "".join(token.string for token in tokens if token.type != tokenize.COMMENT)
    assert "".join(without_comments("a.py", text).split()) == "".join(code.split())


@given(st.sampled_from(ENDINGS), st.sampled_from(["# ", "  // "]), TEXTS)
def test_the_quick_test_agrees_with_the_full_one(ending, mark, text):
    line = mark + text.replace("\n", "")
    assert not is_comment_line(f"a.{ending}", line) or not without_comments(f"a.{ending}", line).strip()
