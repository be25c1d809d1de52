import pytest

from gatepost.model.finding import BLOCK, Finding
from gatepost.model.gain import Gain, Kind
from gatepost.state.pending import COMMIT, Item, Pending
from tests.support.secrets import github_token

FIRST, LATER = "2001-01-01T00:00:00Z", "2002-02-02T00:00:00Z"


def stop(folder, time, *paths):
    item = Item(
        COMMIT, [Finding("ci.workflow", BLOCK, "New.", "", path=path) for path in paths], '/a,"findings":\udcff'
    )
    item.time = time
    Pending(str(folder)).add(item)


@pytest.mark.parametrize("paths", [["a"], ["a", "b"]])
def test_another_try_takes_the_place_and_the_time_of_the_first(tmp_path, paths):
    stop(tmp_path, FIRST, "a")
    stop(tmp_path, LATER, *paths)
    assert [(item.time, len(item.findings)) for item in Pending(str(tmp_path)).items()] == [(FIRST, len(paths))]


def test_a_stop_that_a_power_cut_emptied_is_written_again(tmp_path):
    stop(tmp_path, FIRST, "a")
    (file,) = (tmp_path / "pending").glob("*.json")
    file.write_bytes(b"")
    stop(tmp_path, LATER, "a")
    assert [item.time for item in Pending(str(tmp_path)).items()] == [LATER]


@pytest.mark.parametrize(
    "fields",
    [
        {"path": github_token()},
        {"subjects": [("package", github_token())]},
        {"gains": [Gain(Kind.PACKAGE, "left-pad", job=github_token())]},
        {"details": {"changes": [{"name": "left-pad", "direct": True, "notes": ["new", github_token()]}]}},
        {"details": {"shown": github_token()}},
    ],
)
def test_no_field_keeps_a_secret(tmp_path, fields):
    finding = Finding("deps.changed", BLOCK, "New.", "", **fields)
    Pending(str(tmp_path)).add(Item(COMMIT, [finding]))
    (file,) = (tmp_path / "pending").glob("*.json")
    assert github_token()[4:] not in file.read_text()
    assert Pending(str(tmp_path)).items()[0].fingerprints == {finding.fingerprint}
