"""A run that fails or is killed leaves no process at work."""

import multiprocessing
import os

from gatepost.gate import sharing
from gatepost.git.repository import Repository
from tests.gate.test_sharing import use_cores


def test_a_helper_takes_no_more_jobs_once_its_parent_is_killed(repo, monkeypatch):
    use_cores(monkeypatch, 2)
    started, start = os.pipe()
    may_end, let_end = os.pipe()

    def job():
        os.write(start, b"x")
        os.read(may_end, 1)
        return []

    def share():
        os.close(let_end)
        sharing.shared_out(Repository(os.fspath(repo.path)), [job] * 10, 10)

    parent = multiprocessing.get_context("fork").Process(target=share)
    parent.start()
    os.close(start)
    with open(started, "rb") as starts:
        assert starts.read(2) == b"xx"
        parent.kill()
        parent.join()
        os.close(let_end)
        assert starts.read() == b""
    os.close(may_end)
