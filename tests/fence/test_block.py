import json
import random
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.fence.block import Fence, fence_text
from tests.support.fenced import unfence

HONEST = [
    "Promise<string> & a\tb\r\n",
    "\U0001f468\u200d\U0001f469\u200d\U0001f467 \u2764\ufe0f 1\ufe0f\u20e3\n",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645 \u041f\u0440\u0438\u0432\u0435\u0442 caf\xe9\xa0\u65e5\u672c\n",
    "C:\\users\\new and \\u0041\n",
]
HIDDEN = {
    "a\u200bb": "a\\u200bb",
    "a\u202eb": "a\\u202eb",
    "a\U000e0041b": "a\\U000e0041b",
    "a\U000e0100b": "a\\U000e0100b",
    "a\x1b[31mb": "a\\x1b[31mb",
    "a\x9db": "a\\x9db",
    "a\rb": "a\\rb",
    "a\0b": "a\\x00b",
    "a\xadb": "a\\xadb",
    "\ufeffa": "\\ufeffa",
}


def fenced(*pieces):
    sent = []
    fence = Fence(sent.append, "test")
    fence.open()
    for piece in pieces:
        fence.write(1, piece)
    fence.close(0)
    return unfence(b"".join(sent).decode())


def every_cut(text):
    data = text.encode()
    yield [bytes([byte]) for byte in data]
    yield from ([data[:at], data[at:]] for at in range(len(data)))


@pytest.mark.parametrize("text", HONEST)
def test_visible_text_is_never_altered(text):
    for pieces in every_cut(text):
        result = fenced(*pieces)
        assert (result.stdout, result.after) == (text, "")


@pytest.mark.parametrize(("text", "shown"), HIDDEN.items())
def test_hidden_characters_are_spelled_out_and_counted(text, shown):
    for pieces in every_cut(text):
        result = fenced(*pieces)
        assert result.stdout == shown + "\n"
        assert "1 hidden character," in result.after


@given(st.lists(st.sampled_from([*HONEST, *HIDDEN, "<!-- c -->", "\n", "\r"]), max_size=8), st.integers(1, 9))
def test_where_reads_end_makes_no_difference(parts, size):
    data = "".join(parts).encode()
    whole, cut = fenced(data), fenced(*(data[at : at + size] for at in range(0, len(data), size)))
    assert (cut.stdout, cut.after) == (whole.stdout, whole.after)


@given(st.lists(st.binary(max_size=60), max_size=6))
def test_any_bytes_give_a_whole_fence_with_no_terminal_escape(pieces):
    assert "\x1b" not in fenced(*pieces).stdout


def test_a_long_run_of_hidden_characters_is_not_held_back():
    result = fenced(*["\u200b".encode() * 999] * 20)
    assert result.stdout == "\\u200b" * 19980 + "\n"


def test_json_escapes_are_counted_and_left_alone():
    text = json.dumps({"body": "a\u200b \U000e0041 \x1b <!-- x -->\r\n" + HONEST[1] + "\\u200b"}).replace(
        "<", "\\u003c"
    )
    for pieces in every_cut(text):
        result = fenced(*pieces)
        assert result.stdout == text + "\n"
        assert result.after == "Unseen: 3 hidden characters, 1 HTML comment.\n"


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        ("a <!-- b --> c <!-- d -->\n<!--\ne\n-->\n", 3),
        ("write `<!-- b -->` there\n", 0),
        ("```html\n<!-- b -->\n```\n<!-- c -->\n", 1),
        ("```\n<!-- the block never closes -->\n", 1),
        ("a lone ` before <!-- b -->\n", 1),
        (json.dumps({"body": "x\n```\n<!-- b -->\n```"}), 0),
    ],
)
def test_only_comments_that_the_web_page_hides_are_counted(text, comments):
    after = fenced(text.encode()).after
    assert f" {comments} HTML comment" in after if comments else after == ""


def test_binary_is_summarised_and_text_round_it_is_kept():
    blob = b"\0" + random.Random(1).randbytes(100_000) + b"\0"
    result = fenced(b"before\n" + blob[:60_000], blob[60_000:], b"after\n")
    assert result.stdout == "before\n[binary data, 100002 bytes, not shown]\nafter\n"


def test_text_in_an_old_encoding_is_still_text():
    assert fenced("caf\xe9 cr\xe8me\n".encode("latin-1")).stdout == "caf\\xe9 cr\\xe8me\n"


def test_a_writer_that_knows_the_id_cannot_close_the_fence():
    sent = []
    fence = Fence(sent.append, "test")
    fence.open()
    forged = sent[-1].replace(b"STDOUT", b"END_STDOUT")
    fence.write(1, forged)
    for byte in forged:
        fence.write(1, bytes([byte]))
    fence.close(0)
    assert unfence(b"".join(sent).decode()).stdout.count("END_STDOUT") == 2


def test_a_string_is_fenced_with_its_source_and_a_fresh_id():
    first, second = (unfence(fence_text("a\u200b", "WebFetch example.com\nfake")) for _ in range(2))
    assert (first.source, first.stdout) == ("WebFetch example.com\\nfake", "a\\u200b\n")
    assert first.id != second.id
    assert uuid.UUID(first.id).version == 4


def test_hidden_characters_are_found_all_through_a_long_read():
    log = ("\ufeffstep\n" + "\u2713 passed \u2764\ufe0f\n" * 300) * 20
    result = unfence(fence_text(log, "test"))
    assert result.stdout == log.replace("\ufeff", "\\ufeff")
    assert "20 hidden characters" in result.after
