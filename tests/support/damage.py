"""A strategy for files that are nearly right."""

import re

from hypothesis import strategies as st

PIECES = (
    *"\"'`\\#@:/,=[]{}()*&!-. \t\n\r\x1b\u00b2\u2028",
    *("", "\n\n", "  ", '"""', "null", "true", "1", "[]", "{}", "\\u0000", "npm:", "patch:", "file:", "git+", "://"),
)


@st.composite
def damaged(draw, text):
    """The text with a few of its words or lines replaced, added to, or copied from elsewhere in it."""
    for _ in range(draw(st.integers(1, 3))):
        parts = re.findall(draw(st.sampled_from([r'"[^"\n]*"|\w+|\W', r"\w+|\W", r"[^\n]*\n|[^\n]+"])), text) or [""]
        at = draw(st.integers(0, len(parts) - 1))
        parts[at : at + draw(st.integers(0, 1))] = [draw(st.sampled_from(PIECES) | st.sampled_from(parts))]
        text = "".join(parts)
    return text
