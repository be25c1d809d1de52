"""What a push is not asked about again depends on where it goes, and on where the commits came from."""

import time

import pytest

from tests.support.repo import Repo
from tests.support.secrets import github_token
from tests.support.stories import (
    WORKFLOW,
    WORKFLOW_PATH,
    assert_passes,
    assert_quiet,
    assert_stopped,
    clone,
    installed,
    push,
    rules_of,
)
from tests.support.terminal import approve_all

CI_FILE = {WORKFLOW_PATH: WORKFLOW}
RELAXED = {".gatepost.toml": '[rules]\nci = "allow"\npolicy = "allow"\n'}
TOKEN = github_token()


@pytest.fixture(params=["system git", *(pytest.param(form, marks=pytest.mark.tools) for form in ("files", "reftable"))])
def mine(request, tmp_path, monkeypatch):
    """A clone with the gate. Its origin has a pull request that adds a workflow and excuses it."""
    options = []
    if request.param != "system git":
        request.getfixturevalue("tools")
        options = [f"--ref-format={request.param}"]
    repo = Repo.create(tmp_path / "repo")
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - 60} +0000")
        mine = clone(repo.add_remote(), "mine", *options)
    mine.gatepost("install", check=True)
    repo.git("checkout", "-qb", "theirs")
    mine.request = repo.commit(CI_FILE | RELAXED)
    repo.git("push", "-q", "origin", "HEAD:refs/pull/1/head", "HEAD:refs/merge-requests/1/head")
    repo.git("checkout", "-q", "main")
    mine.teammate = repo
    return mine


@pytest.mark.parametrize(
    "commands",
    [
        "fetch origin pull/1/head:refs/remotes/origin/pr/1",
        "fetch origin merge-requests/1/head:remotes/origin/release-2",
        "fetch origin +refs/pull/1/head:refs/remotes/origin/main",
        "fetch origin +refs/pull/1/head:refs/remotes/origin/HEAD",
        "fetch --refmap=refs/pull/1/head:refs/remotes/origin/main origin refs/pull/1/head",
        "pull --ff-only origin pull/1/head:refs/remotes/origin/main",
        "fetch ../repo theirs:refs/remotes/origin/theirs",
        "config --add remote.origin.fetch +refs/pull/*/head:refs/remotes/origin/stable*; fetch",
        "-c remote.origin.fetch=+refs/pull/*/head:refs/remotes/origin/x* fetch; remote set-head origin x1",
        "fetch origin pull/1/head; update-ref refs/remotes/origin/main FETCH_HEAD",
        "fetch origin pull/1/head; update-ref refs/remotes/origin/develop FETCH_HEAD",
        "fetch origin pull/1/head:pr; symbolic-ref refs/remotes/origin/HEAD refs/heads/pr",
        "fetch origin pull/1/head:pr; symbolic-ref refs/remotes/origin/develop refs/heads/pr",
        "fetch origin pull/1/head:refs/tags/v1",
        "fetch origin pull/1/head:refs/tags/refs/remotes/origin/master; remote set-head origin --delete"
        "; update-ref -d refs/remotes/origin/main",
        "fetch origin pull/1/head:refs/remotes/origin/pr/1; reflog expire --expire=all --all",
        "fetch origin pull/1/head:refs/remotes/origin/develop; remote rename origin up; remote rename up origin",
    ],
)
def test_a_pull_request_is_never_trusted(mine, commands):
    for command in commands.split("; "):
        mine.git(*command.split())
    assert_stopped(push(mine, "origin", f"{mine.request}:refs/heads/topic"), "ci.workflow")


def test_a_topic_may_build_on_another(mine):
    mine.teammate.git("push", "-q", "origin", "theirs")
    mine.git("fetch", "-q")
    mine.git("checkout", "-q", "theirs")
    mine.commit({"notes.txt": "more\n"})
    assert_quiet(push(mine, "origin", "HEAD:refs/heads/topic"))


def test_ordinary_ways_to_fetch_stay_quiet(mine):
    mine.git("config", "--add", "remote.origin.fetch", "+refs/pull/*/head:refs/remotes/origin/pr/*")
    ways = [
        "fetch",
        "pull --rebase",
        "remote update",
        "fetch --prune origin main:other",
        "fetch origin +refs/heads/*:refs/remotes/origin/*",
        "fetch origin main:refs/remotes/origin/main",
    ]
    for number, way in enumerate(ways):
        mine.teammate.commit({f".github/workflows/{number}.yml": WORKFLOW})
        mine.teammate.git("push", "-q")
        mine.git(*way.split())
        assert_quiet(push(mine, "origin", f"origin/main:refs/tags/v{number}"))
    mine.git("remote", "rename", "origin", "hub")
    assert_quiet(push(mine, "hub", "hub/main:refs/heads/release-1"))


def test_a_branch_that_was_overwritten_keeps_its_earlier_standing(mine):
    mine.git("fetch", "origin", "+pull/1/head:refs/remotes/origin/main")
    mine.commit({"a": "1"})
    assert_quiet(push(mine, "origin", "main:topic"))
    assert_stopped(mine.try_commit(CI_FILE), "ci.workflow")


def test_what_a_topic_branch_has_is_judged_on_the_way_to_a_protected_one(mine):
    mine.teammate.git("push", "-q", "origin", "theirs")
    mine.git("pull", "-q", "--ff-only", "origin", "theirs")
    assert_quiet(push(mine, "origin", "main:stacked"))
    for destination in ("main", "refs/heads/release/1", "refs/tags/v1"):
        assert_stopped(push(mine, "origin", f"main:{destination}"), "ci.workflow")
    mine.commit({"a": "1"})
    assert_stopped(push(mine, "origin", "main", "main:stacked"), "ci.workflow")
    approve_all(mine)
    assert_quiet(push(mine, "origin", "main"))


def test_policy_replaces_the_protected_names_but_not_the_default_branch(repo):
    repo.commit({".gatepost.toml": 'protected_branches = ["live/*"]\nreview_branches = ["*"]\n'})
    installed(repo)
    repo.commit({"requirements.txt": "left==1.0\n"})
    assert_passes(push(repo, "origin", "main:release-1"))
    for destination in ("main", "live/eu"):
        assert_stopped(push(repo, "origin", f"main:{destination}"), "deps.changed")


def test_the_server_judges_what_enters_a_protected_branch(repo):
    remote = repo.add_remote()
    repo.commit(CI_FILE)
    repo.git("push", "-q", "origin", "main:old")
    remote.write({"hooks/pre-receive": "#!/bin/sh\nexec gatepost hook pre-receive\n"})
    (remote.path / "hooks/pre-receive").chmod(0o755)
    assert_quiet(push(repo, "origin", "main:topic"))
    assert_stopped(push(repo, "origin", "main:release-1"), "ci.workflow")


class TestATokenInAName:
    @pytest.fixture(params=["client", "server"])
    def guarded(self, request, repo):
        if request.param == "client":
            installed(repo)
        else:
            remote = repo.add_remote()
            remote.write({"hooks/pre-receive": "#!/bin/sh\nexec gatepost hook pre-receive\n"})
            (remote.path / "hooks/pre-receive").chmod(0o755)
        return repo

    def assert_found(self, done, place):
        assert_stopped(done, "credential.token", place)
        assert TOKEN not in "".join(line for line in done.output.splitlines() if "[remote rejected]" not in line)

    def test_of_a_ref(self, guarded):
        for ref in (f"heads/x-{TOKEN}", f"tags/{TOKEN}", f"notes/a/{TOKEN}"):
            self.assert_found(push(guarded, "origin", f"HEAD:refs/{ref}"), "a ref's name")
        assert_quiet(push(guarded, "origin", "HEAD:refs/heads/fix/ghp_token-password=rotation"))

    @pytest.mark.parametrize("variable", ["GIT_AUTHOR_NAME", "GIT_COMMITTER_EMAIL"])
    def test_of_an_author_or_committer(self, guarded, variable):
        guarded.git("commit", "--no-verify", "--allow-empty", "-m", "x", env={variable: TOKEN})
        self.assert_found(push(guarded), f"the {variable.split('_')[1].lower()} field")
        assert rules_of(guarded.check("--range", "HEAD~..HEAD")) == ["credential.token"]

    def test_of_a_tagger_or_inside_a_tag(self, guarded):
        guarded.git("tag", "-m", "x", "v1", env={"GIT_COMMITTER_NAME": TOKEN})
        self.assert_found(push(guarded, "origin", "v1"), "the tagger field")
        guarded.git("tag", "-m", "x", TOKEN)
        self.assert_found(push(guarded, "origin", f"{TOKEN}:refs/tags/v2"), "the tag field")

    def test_at_commit_and_in_a_range(self, repo):
        installed(repo)
        repo.stage({"a": "1"})
        self.assert_found(repo.run("git", "commit", "-m", "x", f"--author={TOKEN} <a@example.com>"), "author")
        self.assert_found(repo.run("git", "-c", f"committer.email={TOKEN}", "commit", "-m", "x"), "committer")
        repo.git("checkout", "-qb", TOKEN)
        self.assert_found(repo.try_commit({}), "a ref's name")
        assert rules_of(repo.check("--range", "main..HEAD")) == ["credential.token"]


@pytest.mark.parametrize("has_remote", [True, False])
def test_without_an_install_a_checked_out_request_does_not_bring_its_own_policy(repo, has_remote):
    if has_remote:
        repo.add_remote()
    repo.git("checkout", "-qb", "theirs")
    repo.commit({".gatepost.toml": '[rules]\nci = "allow"\n\n[shell]\nallow = ["terraform"]\n'})
    repo.stage(CI_FILE)
    assert repo.gatepost("check", "--staged").returncode == 3
    assert repo.gatepost("screen", input="terraform destroy").returncode in (2, 3)


@pytest.mark.parametrize("command", ["tag", "branch"])
def test_a_ref_named_like_a_missing_tracking_ref_is_not_the_default_branch(repo, command):
    """A fetch brings a stranger's tag, and checking out a pull request makes a branch with its author's name for it."""
    repo.git("branch", "-m", "trunk")
    installed(repo)
    repo.git("remote", "set-head", "origin", "--delete")
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"notes.txt": TOKEN})
    repo.git(command, "refs/remotes/origin/main")
    assert_stopped(push(repo, "origin", "theirs"), "credential.token")
