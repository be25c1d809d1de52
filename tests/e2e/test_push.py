"""Every shape of push, with nothing but the hook id and a plain `pre-commit install`."""

import pytest

from tests.support.repo import Repo
from tests.support.secrets import github_token
from tests.support.stories import (
    ALL_HOOK_TYPES,
    WORKFLOW,
    WORKFLOW_PATH,
    assert_holds_nothing,
    assert_passes,
    assert_quiet,
    assert_stopped,
    clone,
    empty_remote,
    framework_config,
    installed,
    push,
    rules_of,
)
from tests.support.terminal import approve_all

pytestmark = pytest.mark.usefixtures("any_git")

TOKEN = github_token()
SECRET = {"notes.txt": TOKEN}


def adopt(repo, hook_types=None):
    remote = repo.add_remote()
    repo.stage({".pre-commit-config.yaml": framework_config(hook_types)})
    repo.run("pre-commit", "install", check=True)
    assert_passes(repo.try_commit({}))
    assert_passes(push(repo))
    return remote


@pytest.fixture
def remote(repo):
    return adopt(repo)


def test_a_fast_forward_and_a_new_branch(repo, remote):
    repo.commit({"a": "1"})
    assert_quiet(push(repo))
    assert_quiet(push(repo))
    repo.commit(SECRET)
    for words in ([], ["--dry-run"], ["origin", "HEAD:refs/heads/new"], ["origin", "HEAD@{0 seconds ago}:main"]):
        assert_stopped(push(repo, *words), "credential.token")


@pytest.mark.parametrize("hook_types", [None, ALL_HOOK_TYPES])
def test_every_ref_is_judged_checked_out_or_not(repo, hook_types):
    remote = adopt(repo, hook_types)
    repo.git("checkout", "-qb", "x")
    repo.commit(SECRET)
    repo.git("checkout", "-q", "main")
    repo.commit({"a": "1"})
    before = remote.git("for-each-ref")
    for words in (["origin", "x", "main"], ["origin", "main", "x"], ["--mirror"], ["--all"], ["origin", "x"]):
        done = push(repo, *words)
        assert_stopped(done, "credential.token")
        assert done.output.count("gatepost stopped") == 1
    assert remote.git("for-each-ref") == before


REPOINTS = {
    "set-url": lambda old, new: ["remote", "set-url", "origin", new],
    "pushurl": lambda old, new: ["config", "remote.origin.pushurl", new],
    "pushInsteadOf": lambda old, new: ["config", f"url.{new}.pushInsteadOf", old],
    "insteadOf": lambda old, new: ["config", f"url.{new}.insteadOf", old],
    "second URL": lambda old, new: ["remote", "set-url", "--add", "origin", new],
}


@pytest.mark.parametrize("repoint", REPOINTS.values(), ids=REPOINTS)
def test_a_repointed_remote_gets_nothing_until_one_approval(repo, remote, repoint):
    elsewhere = empty_remote(repo)
    repo.git(*repoint(remote.path, elsewhere.path))
    assert_stopped(push(repo, "origin", "main"), f"2 commits to {elsewhere.path}")
    repo.commit({"a": "1"})
    assert_stopped(push(repo, "origin", "main"), f"3 commits to {elsewhere.path}")
    assert_holds_nothing(elsewhere)
    approve_all(repo)
    assert_quiet(push(repo, "origin", "main"))


def test_an_untrusted_destination_is_one_finding(repo, remote):
    elsewhere = empty_remote(repo)
    repo.commit(SECRET)
    repo.git("remote", "add", "backup", elsewhere.path)
    for destination in ("backup", elsewhere.path, f"file://{elsewhere.path}"):
        assert_stopped(push(repo, destination, "main"), "remote.destination", "1 blocked.")
    assert_holds_nothing(elsewhere)


def test_a_trusted_url_passes_under_any_name(repo, remote):
    repo.commit({"a": "1"})
    assert_quiet(push(repo, remote.path, "main"))
    repo.git("remote", "rename", "origin", "forge")
    repo.commit({"a": "2"})
    assert_quiet(push(repo, "forge", "main"))


def test_a_push_into_this_repository_sends_nothing_out(repo, remote):
    repo.commit(SECRET)
    assert_quiet(push(repo, ".", "HEAD:refs/heads/copy"))
    assert_stopped(push(repo, "origin", "copy"), "credential.token")


def test_a_relative_path_is_followed_from_the_work_tree_that_pushes(repo, remote):
    linked = Repo(repo.path.with_name("deeper") / "linked")
    repo.git("worktree", "add", "-q", linked.path)
    namesake = empty_remote(linked, "origin")
    assert_stopped(push(linked, "../origin.git", "HEAD"), "remote.destination")
    assert_holds_nothing(namesake)
    assert_quiet(push(linked, "../../origin.git", "HEAD"))


def test_messages_and_tags(repo, remote):
    repo.git("tag", "-a", "old", "-m", f"release {TOKEN}")
    assert_stopped(push(repo, "origin", "old"), "In the tag message")
    repo.git("tag", "-a", "outer", "old", "-m", "wraps the other")
    assert_stopped(push(repo, "origin", "outer"), "In the tag message")
    repo.git("tag", "blob", repo.git("hash-object", "-w", "--stdin", input=TOKEN))
    assert_stopped(push(repo, "origin", "blob"), "credential.token")
    repo.stage(SECRET)
    repo.git("tag", "tree", repo.git("write-tree"))
    assert_stopped(push(repo, "origin", "tree"), "notes.txt")
    repo.commit({})
    repo.git("tag", "-a", "new", "-m", "release")
    assert_stopped(push(repo, "origin", "new"), "notes.txt")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.git("tag", "-a", "clean", "-m", "release")
    assert_quiet(push(repo, "origin", "clean"))
    repo.commit({"a": "1"}, f"use {TOKEN}")
    assert_stopped(push(repo), "In the commit message")


def test_deletions_and_rewinds(repo, remote):
    repo.commit({"a": "1"})
    assert_quiet(push(repo, "origin", "main", "main:gone", "main:also-gone"))
    assert_quiet(push(repo, "origin", ":gone"))
    repo.commit(SECRET)
    assert_stopped(push(repo, "origin", ":also-gone", "main"), "credential.token")
    repo.git("reset", "-q", "--hard", "HEAD~2")
    assert_quiet(push(repo, "-f"))
    other = clone(remote, "other")
    other.commit({"b": "1"})
    other.git("push", "-q")
    assert_quiet(push(repo, "-f"))


def test_the_config_need_not_be_there_or_staged(repo, remote):
    repo.commit({".pre-commit-config.yaml": None})
    assert_stopped(push(repo), ".pre-commit-config.yaml")


def test_sha256(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    adopt(repo)
    assert_quiet(push(repo, "origin", "main:new"))
    assert_quiet(push(repo, "origin", ":new"))
    repo.commit(SECRET)
    assert_stopped(push(repo, "origin", "main:new"), "credential.token")


def test_a_shallow_clone(repo, remote):
    shallow = clone(remote, "shallow", "--depth=1")
    shallow.gatepost("install", check=True)
    shallow.commit({"a": "1"})
    assert_quiet(push(shallow))
    shallow.commit(SECRET)
    assert_stopped(push(shallow), "credential.token")


@pytest.mark.parametrize("words", [["push", "--no-verify", "origin"], ["send-pack", "../origin.git"]])
def test_what_skips_every_client_hook_is_left_to_a_range_check(repo, remote, words):
    before = repo.git("rev-parse", "HEAD")
    repo.commit(SECRET)
    repo.git(*words, "main")
    assert rules_of(remote.check("--range", f"{before}..main")) == ["credential.token"]


def test_dependencies_are_judged_on_the_net_change(repo):
    repo.commit({"requirements.txt": "left==1.0\n"})
    installed(repo)
    repo.commit({"requirements.txt": "left==1.0\nright==1.0\n"})
    repo.commit({"requirements.txt": "left==1.0\n"})
    assert_quiet(push(repo))
    repo.commit({"requirements.txt": "left==1.1\n"})
    repo.commit({"requirements.txt": "left==1.2\n"})
    assert_stopped(push(repo), "deps.changed", "1 to review")


def test_repeats_of_a_finding_are_folded(repo):
    installed(repo)
    for files in (SECRET, {"notes.txt": None}, SECRET):
        repo.commit(files)
    assert_stopped(push(repo, "origin", "main", "main:copy"), "1 blocked.")


class TestMerges:
    @pytest.fixture
    def upstream(self, repo):
        """Someone else's clone. Both have a long workflow."""
        repo.commit({WORKFLOW_PATH: WORKFLOW + "".join(f"      - run: make {n}\n" for n in range(12))})
        upstream = clone(installed(repo), "upstream")
        repo.git("checkout", "-qb", "topic")
        repo.commit({"mine": "1"})
        return upstream

    def edit(self, repo, old, new):
        return {WORKFLOW_PATH: (repo.path / WORKFLOW_PATH).read_text().replace(old, new)}

    def publish(self, repo, upstream, files):
        upstream.commit(files)
        upstream.git("push", "-q")
        repo.git("fetch", "-q")

    def test_trusted_work_is_not_judged_again(self, repo, upstream):
        self.publish(
            repo, upstream, self.edit(upstream, "make 1\n", "make one\n") | SECRET | {"go.sum": "a v1 h1:x=\n"}
        )
        assert_quiet(repo.run("git", "merge", "-q", "--no-edit", "origin/main"))
        assert_quiet(push(repo, "origin", "topic"))

    def test_nor_when_both_sides_edited_one_file(self, repo, upstream):
        repo.commit(self.edit(repo, "make 11\n", "make eleven\n"))
        approve_all(repo)
        self.publish(repo, upstream, self.edit(upstream, "make 1\n", "make one\n"))
        done = repo.run("git", "merge", "-q", "--no-edit", "origin/main")
        assert done.returncode == 0 and "gatepost" not in done.output
        assert_quiet(push(repo, "origin", "topic"))

    def test_a_conflict_is_judged_on_its_resolution(self, repo, upstream):
        self.publish(repo, upstream, {"mine": "2"} | self.edit(upstream, "make 1\n", "make one\n"))
        assert repo.run("git", "merge", "origin/main").returncode == 1
        assert "unresolved conflict" in repo.gatepost("check").stderr
        assert_stopped(repo.try_commit({"mine": TOKEN}), "credential.token", "1 blocked.")
        assert_quiet(repo.try_commit({"mine": "3"}))

    def test_discarding_upstreams_edit_is_a_change(self, repo, upstream):
        self.publish(repo, upstream, self.edit(upstream, "make 1\n", "make audit\n"))
        repo.git("merge", "-q", "--no-edit", "-s", "ours", "origin/main")
        assert_stopped(push(repo, "origin", "topic"), "ci.workflow")

    def test_commits_that_passed_no_hook_are_judged_as_they_come_in(self, repo, upstream):
        repo.commit(SECRET)
        repo.git("checkout", "-q", "main")
        assert_stopped(repo.run("git", "merge", "--no-ff", "--no-edit", "topic"), "credential.token")

    def test_a_merged_tag_brings_its_dependencies(self, repo, upstream):
        repo.commit({"requirements.txt": "left==1.0\n"})
        repo.git("tag", "-a", "v1", "-m", "release")
        repo.git("checkout", "-q", "main")
        repo.git("merge", "-q", "--no-ff", "--no-commit", "v1")
        assert "deps.changed" in repo.try_commit({}, check=True).output
