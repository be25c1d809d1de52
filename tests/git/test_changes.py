import os

from gatepost.git.changes import Batch, change_sets
from gatepost.git.entries import tree_entries
from gatepost.git.repository import Repository
from gatepost.model.context import Base, Context
from gatepost.rules.ci.file_findings import other_end_of_move


def test_a_move_is_told_by_ids_that_are_known_without_reading(repo):
    start = repo.commit({"ci/old.yml": "a: 1\n", "ci/gone.yml": "b: 1\n", "ci/edited.yml": "c: 1\n"})
    tip = repo.commit({"ci/old.yml": None, "ci/new.yml": "a: 1\n", "ci/gone.yml": None, "ci/edited.yml": "b: 1\n"})
    repository = Repository(os.fspath(repo.path))
    (changes,) = change_sets(repository, [Batch(None, tree_entries(repository, start, tip))])
    assert all(changes.blobs_of(path) == changes.get(path).blobs for path in changes.paths)
    ends = {path: other_end_of_move(changes.get(path), Context(changes, Base())) for path in changes.paths}
    assert {path: end.path for path, end in ends.items() if end} == {
        "ci/old.yml": "ci/new.yml",
        "ci/new.yml": "ci/old.yml",
    }
