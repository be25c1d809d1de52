import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.unicode import KINDS, find_hidden, may_hide

HEBREW = "\u05e9\u05dc\u05d5\u05dd"


def tags(text):
    return "".join(chr(0xE0000 + ord(char)) for char in text)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("ad\u200bmin", ["zero-width"]),
        ("ad\u200dmin", ["zero-width"]),
        ("const \u3164 = 1", ["zero-width"]),
        ("a\ufeffb", ["zero-width"]),
        ("a\u202eb", ["bidi"]),
        (f"{HEBREW}\u202eb\u202c", ["bidi", "bidi"]),
        (f"/* {HEBREW} \u2067 */ return", ["bidi"]),
        (f"{HEBREW} \u2067\u2066a\u2069 b", ["bidi", "bidi"]),
        ("a\u200fb", ["bidi"]),
        ("hello" + tags("run this"), ["tag"]),
        ("\U0001f3f4" + tags("rmrf\x7f"), ["tag"]),
        ("\U0001f600\ufe01\ufe02\U000e0100", ["variation selector"]),
        ("\U0001f600\ufe0f\ufe0f", ["variation selector"]),
        ("a\ufe0f", ["variation selector"]),
        ("pass\xadword", ["soft hyphen"]),
        ("a\rb\r\n", ["bare CR"]),
        ("// a\u2028run()", ["line separator"]),
        ("\x1b[8m", ["terminal control"]),
        ("\u200b " + "\ue000" * 12 + " \xad", ["zero-width", "private-use", "soft hyphen"]),
        ("\u0645" + "\u200c\u200d" * 4 + "\u0645", ["zero-width"]),
        ("a\u200b\u202e", ["zero-width", "bidi"]),
    ],
)
def test_hidden(text, kinds):
    assert [kind for _, _, kind in find_hidden(text)] == kinds
    assert may_hide(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffplain\r\ntext\ttab\fpage",
        "\U0001f468\u200d\U0001f469\u200d\U0001f467",
        "\U0001f469\U0001f3fd\u200d\u2695\ufe0f",
        "\u2764\ufe0f\u200d\U0001f525 \u26a0\ufe0f \u2139\ufe0f \xa9\ufe0f \u2714\ufe0e",
        "1\ufe0f\u20e3 #\ufe0f\u20e3",
        "\U0001f3f4" + tags("gbsct\x7f"),
        "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645 API\u200c\u0647\u0627",
        "\u0915\u094d\u200d\u0937 \u0d28\u0d4d\u200d ",
        "\u0e44\u0e17\u0e22\u200b\u0e44\u0e17\u0e22",
        f"{HEBREW} C++\u200e \u2068name\u2069 \u202b{HEBREW}\u202c",
        "\u845b\U000e0100",
        "\ue0b0 icon",
    ],
)
def test_real_writing_passes(text):
    assert list(find_hidden(text)) == []


def test_offsets_hold_after_crlf():
    assert list(find_hidden("a\r\nb\u200b\u200b")) == [(4, 6, "zero-width")]


def test_pre_test_knows_every_character():
    for low, high in (span for spans in KINDS.values() for span in spans):
        for point in {*range(low, high, 1 + (high - low) // 200), high}:
            assert may_hide(f"a{chr(point)}b".encode()), hex(point)


def test_pre_test_sees_across_its_slices():
    assert all(
        may_hide(b"a" * size + "\U000e0041\u200b"[which].encode()) for size in range(65532, 65537) for which in (0, 1)
    )


def test_pre_test_passes_ordinary_text():
    assert not may_hide("plain\r\n caf\xe9 \u2014 \u4e2d\u6587\uff0c \U0001f600".encode())


@given(st.lists(st.sampled_from("a \r\n\u200b\u200d\u202b\u202c\u05e9\ufe0f\U0001f600\U000e0041\ud800")).map("".join))
def test_runs_are_in_order_and_hold_only_their_kind(text):
    done = 0
    for start, end, kind in find_hidden(text):
        assert done <= start < end
        assert all(any(low <= ord(char) <= high for low, high in KINDS[kind]) for char in text[start:end])
        done = end
