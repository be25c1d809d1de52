"""A long range is shared among processes, one of which judges its net change."""

import os
import select

import pytest

from gatepost.gate import commits, sharing
from gatepost.gate.commits import judge_commits
from gatepost.gate.entries import judge_beside
from gatepost.gate.session import Gate
from gatepost.git.history import commits_between
from gatepost.git.repository import Repository
from tests.support.secrets import github_token
from tests.support.stories import WORKFLOW, WORKFLOW_PATH


def use_cores(monkeypatch, count):
    monkeypatch.setattr(sharing, "workers", lambda: count)
    cores = sharing._Cores()
    monkeypatch.setattr(sharing, "_cores", lambda: cores)
    return cores


@pytest.mark.parametrize("workers", [1, 2, 4])
def test_any_number_of_processes_find_the_same(workers, repo, monkeypatch):
    start = repo.commit({"notes.txt": "start\n"})
    leak = repo.commit({"notes.txt": github_token(), **{f"src/m{n}.py": f"VALUE = {n}\n" for n in range(250)}})
    tip = repo.commit({"notes.txt": "gone\n", WORKFLOW_PATH: WORKFLOW, "z/clock.txt": github_token()}, github_token())
    use_cores(monkeypatch, workers)
    repository = Repository(os.fspath(repo.path))
    outcome = judge_commits(Gate(repository, base=start), commits_between(repository, [tip], [start]), [tip])
    assert [(finding.rule, finding.path, finding.commit) for finding in outcome.findings] == [
        ("credential.token", "notes.txt", leak),
        ("credential.token", "z/clock.txt", tip),
        ("credential.token", None, tip),
        ("ci.workflow", WORKFLOW_PATH, tip),
    ]


def test_a_core_that_falls_idle_joins_the_job_that_is_left(repo, monkeypatch):
    cores, repository = use_cores(monkeypatch, 2), Repository(os.fspath(repo.path))
    may_end, let_end = os.pipe()
    has_joined, join = os.pipe()

    def step(*, tells=None, awaits=None):
        def job():
            if tells:
                os.write(tells, b"x")
            assert not awaits or select.select([awaits], [], [], 30)[0]
            return []

        return job

    def long_job():
        # The second ends only if another process takes the third.
        jobs = [step(tells=let_end, awaits=cores._idle), step(awaits=has_joined), step(tells=join)]
        assert sharing.shared_out(repository, jobs, len(jobs)) == [[], [], []]
        return []

    assert sharing.shared_out(repository, [long_job, step(awaits=may_end)], 2) == [[], []]
    assert [cores.take(), cores.take()] == [True, False]


def test_commits_that_are_asked_about_twice_are_read_once_and_give_the_same(repo, monkeypatch):
    start = repo.commit({"notes.txt": "start\n"})
    leak = repo.commit({"notes.txt": github_token()})
    tip = repo.commit({"other.txt": github_token()})
    repository = Repository(os.fspath(repo.path))
    gate, read = Gate(repository, base=start), []

    def recording(gate, others, groups, scopes):
        read.extend(commit for commit, _ in groups)
        return judge_beside(gate, others, groups, scopes)

    monkeypatch.setattr(commits, "judge_beside", recording)
    (first,) = judge_commits(gate, commits_between(repository, [leak], [start]), [leak]).findings
    first.verdict = "review"
    again = judge_commits(gate, commits_between(repository, [tip], [start]), [tip]).findings
    assert [(finding.commit, finding.verdict) for finding in again] == [(leak, "block"), (tip, "block")]
    assert read == [leak, tip]
