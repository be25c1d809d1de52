import tracemalloc
from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.model import edits
from gatepost.model.change import Change, ChangeSet
from gatepost.rules.gate_texts import TOO_LARGE

LINES = st.lists(st.sampled_from(["", "a", "b", "c" * 70, "d" * 70, "e" * 200, "a b"]), max_size=40)


def joined(lines):
    return "\n".join(lines).encode()


def added(old, new):
    return [line for excerpt in Change("f", old, new).excerpts[:1] for line in excerpt.lines()]


@given(LINES, LINES, LINES, LINES)
def test_no_new_line_is_missed_and_each_has_its_number(head, before, after, tail):
    old, new = head + before + tail, head + after + tail
    found = added(joined(old), joined(new))
    assert all(new[number - 1] == line for number, line in found)
    assert {(n, line) for n, line in enumerate(new, 1) if line and line not in old} <= set(found)


@given(st.randoms(use_true_random=False), st.sampled_from([3, 50, 100_000]), st.integers(0, 12))
def test_edits_far_apart_in_a_long_file(random, kinds, count):
    old = [f"{n * n % kinds} {'x' * (n * n % kinds % 7 * 10)}".strip(" 0") for n in range(1500)]
    new = old.copy()
    for number in range(count):
        at, start = random.randrange(len(new)), random.randrange(len(old))
        put = random.choice([[], [""], [f"new {number}"], old[start : start + 100]])
        new[at : at + random.choice([0, 1, 100])] = put
    found = added(joined(old), joined(new))
    assert found == sorted(set(found)) and all(new[number - 1] == line for number, line in found)
    assert {(n, line) for n, line in enumerate(new, 1) if line.startswith("new")} <= set(found)
    assert all(new.count(line) > old.count(line) for _, line in found if line)


@given(LINES, LINES, LINES, LINES, LINES)
def test_outside_the_stretches_both_versions_are_the_same(head, first, middle, second, tail):
    old, new = joined(head + first + middle + tail), joined(head + middle + second + tail)
    with patch.multiple(edits, _SHORT=20, _ANCHOR=3, _CONTEXT=2):
        stretches = edits.differing_stretches(old, new)
    rebuilt, done = b"", 0
    for before, after, start in stretches:
        end = start + len(after)
        assert done <= start and new[start:end] == after
        assert start == 0 or new[start - 1 : start] == b"\n"
        assert new[end : end + 1] in (b"", b"\n")
        rebuilt, done = rebuilt + new[done:start] + before, end
    assert rebuilt + new[done:] == old


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_how_a_file_is_saved_adds_nothing(encoding, end):
    assert added(b"one\ntwo\n", f"one{end}new é{end}two{end}".encode(encoding)) == [(2, "new é")]


@given(LINES, LINES, LINES)
def test_a_squash_is_made_of_its_commits_pieces(first, second, third):
    a, b, c = map(joined, (first, second, third))
    squash = {piece for piece in Change("f", a, c).edit() if not piece.startswith(b"=")}
    assert squash <= {*Change("f", a, b).edit(), *Change("f", b, c).edit()}


@given(LINES, st.lists(st.text(min_size=1), min_size=1), st.integers(1, 99))
def test_a_fingerprint_depends_on_content_alone(other, content, line):
    def fingerprint(pieces, **place):
        return TOO_LARGE.finding("message", content=pieces, **({"path": "f"} | place)).fingerprint

    assert fingerprint(content) == fingerprint(content[::-1], line=line) != fingerprint(content, path="g")
    assert (fingerprint(content) == fingerprint(other)) == (set(content) == set(other))


@pytest.mark.parametrize(
    ("result", "adds"),
    [(b"a\nours\nb\ntheirs\n", False), (b"a\nours\nb\ntheirs\nevil\n", True), (b"ours\nb\ntheirs\n", True)],
)
def test_what_a_merge_adds(result, adds):
    assert Change("f", b"a\nours\nb\n", result, other_parents=[b"a\nb\ntheirs\n"]).adds_to_parents() == adds


@pytest.mark.parametrize(("result", "adds"), [("abcOT", False), ("abcTO", False), ("acbOT", True), ("abacOT", True)])
def test_a_merge_may_keep_both_sides_but_not_move_or_repeat_a_line(result, adds):
    assert Change("f", joined("abcO"), joined(result), other_parents=[joined("abcT")]).adds_to_parents() == adds


def test_rewriting_many_short_lines_takes_little_memory():
    old, new = b"a=1\n" * 300_000, b"b=2\n" * 300_000
    tracemalloc.start()
    (excerpt,) = Change("f", old, new).excerpts
    adds = Change("f", old, new, other_parents=[old]).adds_to_parents()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert excerpt.data == new.strip() and adds and peak < 12 * len(new)
    assert excerpt.line_at(len(excerpt.data) - 1) == 300_000


def test_the_paths_below_a_folder():
    changes = ChangeSet(Change(path, None, b"") for path in ("a0", "a/b/c", "a.b/c", "a/z", "a", "b/a/c"))
    assert changes.paths_below("a/") == ["a/b/c", "a/z"]
    assert changes.paths_below("") == sorted(changes.paths)


@given(LINES, LINES, LINES, LINES, LINES)
def test_a_merge_adds_exactly_where_it_has_its_own_line_or_loses_or_moves_one(head, ours, middle, theirs, edit):
    parents = [[*head, *ours, *middle, "end"], [*head, *middle, *theirs, "end"]]
    result = [*head, *ours, *middle, *edit[:1], *theirs[len(edit) > 30 :], "end"]
    shared = set(parents[0]) & set(parents[1])
    new_pairs = set(pairwise(result)).difference(*map(pairwise, parents))
    has_own = bool(Counter(result) - Counter(parents[0] + parents[1]))
    expected = has_own or not shared <= set(result) or any(all(pair) and set(pair) <= shared for pair in new_pairs)
    change = Change("f", joined(parents[0]), joined(result), other_parents=[joined(parents[1])])
    assert change.adds_to_parents() == expected
