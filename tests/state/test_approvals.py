import pytest

from gatepost.model.finding import BLOCK, Finding
from gatepost.state.approvals import Approvals
from gatepost.state.pending import Pending


def finding(marks, rule="ci.workflow", undoes="", **more):
    return Finding(rule, BLOCK, "message", "fix", path="f", marks=marks, details={"step": (marks, undoes)}, **more)


@pytest.mark.parametrize(
    ("approved", "marks", "covered"),
    [
        ([finding("ab")], "ab", True),
        ([finding("ab")], "a", False),
        ([finding("ab"), finding("cd")], "abcd", True),
        ([finding("ab"), finding("xy"), finding("cd")], "abcd", True),
        ([finding("ab", undoes="d"), finding("cd", undoes="b")], "ac", True),
        ([finding("ab", undoes="c"), finding("c", undoes="b")], "a", True),
        ([finding("ab"), finding("cd")], "ac", False),
        ([finding("ab"), finding("cd")], "a", False),
        ([finding("ab"), finding("cd")], "abe", False),
        ([finding("ab"), finding("cd")], "", False),
        ([finding("ab", undoes="cd"), finding("cd", undoes="ab")], "a", False),
        ([finding("ab"), finding("c", "remote.script-host")], "a", False),
    ],
)
def test_a_squash_is_covered_but_not_a_part_of_one_edit(tmp_path, approved, marks, covered):
    Approvals(str(tmp_path)).add((each, {}) for each in approved)
    assert Approvals(str(tmp_path)).covers(finding(marks)) == covered


def test_approved_packages_count_one_by_one(tmp_path):
    Approvals(str(tmp_path)).add((finding(marks, "deps.changed"), {}) for marks in ("ab", "cd"))
    assert Approvals(str(tmp_path)).covers(finding("ac", "deps.changed"))
    assert not Approvals(str(tmp_path)).covers(finding("ae", "deps.changed"))


def test_a_command_is_never_stored(tmp_path):
    stopped = finding("a", subjects=[("command", "login hunter2"), ("host", "a.invalid")])
    Pending(str(tmp_path)).keep("command", [stopped])
    Approvals(str(tmp_path)).add([(stopped, {})])
    assert Approvals(str(tmp_path)).subjects("host") == {"a.invalid"}
    assert not [path for path in tmp_path.rglob("*.json") if "hunter2" in path.read_text()]
