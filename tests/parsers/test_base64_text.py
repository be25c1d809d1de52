from base64 import b64encode, encodebytes

from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.base64_text import decode_whole, find_encoded_text

TEXT = b"some words that are long enough to wrap over lines, more than once? Yes, they are >>> indeed" * 2


def test_whole_and_wrapped():
    for encoded in (b64encode(TEXT), encodebytes(TEXT), encodebytes(TEXT).replace(b"\n", b"\n    ")):
        assert [text for _, _, text in find_encoded_text(b"x: " + encoded + b"\nnext: 1")] == [TEXT]


def test_names_and_hashes_are_not_text():
    assert not list(find_encoded_text(b"AbstractSingletonProxyFactoryBean " + b"c0ffee12" * 8))


def test_decode_whole():
    assert decode_whole(b64encode(b"a:b")) == b"a:b"
    assert decode_whole(b"not base64") is None


@given(st.binary(), st.text("YWJj=+/-\n \\n", max_size=200))
def test_any_input_is_read(data, tail):
    data = b"YWJj" * 8 + tail.encode() + data
    assert next(find_encoded_text(data))[2].startswith(b"abc")
