"""Ordinary days with the gate in place: it must stop what is new, and stay quiet otherwise."""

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

CONFIG = ".pre-commit-config.yaml"
TOKEN = github_token()
CI_FILE = {WORKFLOW_PATH: WORKFLOW}


def test_adopting_it_in_an_old_repository(repo):
    repo.commit(CI_FILE | {"old.txt": TOKEN, "requirements.txt": "left==1.0\n"})
    other = clone(repo.add_remote(), "other")
    repo.commit({"crontab": "0 * * * * make clean\n", "requirements.txt": "left==2.0\n"})
    repo.stage({CONFIG: framework_config(ALL_HOOK_TYPES)})
    repo.run("pre-commit", "install", check=True)
    first = repo.run("pre-commit", "run", "gatepost")
    assert_passes(first)
    assert "trusts origin" in first.output and f"approved {CONFIG}" in first.output
    assert_passes(repo.try_commit({}))
    other.commit({"theirs": "1"})
    other.git("push", "-q")
    repo.git("pull", "-q", "--rebase")
    assert_passes(push(repo))

    assert rules_of(repo.check("--all")) == ["credential.token"]
    entries = repo.gatepost("check", "--all", "--suggest-exceptions", check=True).stdout
    assert TOKEN not in entries
    assert_stopped(repo.try_commit({".gatepost.toml": entries}), "policy.changed")
    approve_all(repo)
    assert_passes(repo.try_commit({}))
    assert_passes(repo.run("pre-commit", "run", "--all-files"))
    assert_stopped(repo.try_commit({"old.txt": github_token(1)}), "credential.token")


def test_unpushed_commits_from_before_the_install_are_still_checked_for_secrets(repo):
    repo.add_remote()
    repo.commit(CI_FILE | {"old.txt": TOKEN})
    repo.gatepost("install", check=True)
    assert_stopped(push(repo), "credential.token", "1 blocked.")


def test_a_new_repositorys_first_push(tmp_path):
    repo = Repo.create(tmp_path / "repo", commit=False)
    repo.stage({CONFIG: framework_config(), "README.md": "hello\n"})
    repo.run("pre-commit", "install", check=True)
    assert_passes(repo.try_commit({}))
    assert_passes(repo.try_commit({"requirements.txt": "left==1.0\n"}))
    remote = repo.add_remote(push=False)
    assert_stopped(push(repo, "-u", "origin", "main"), "2 commits to")
    assert_holds_nothing(remote)
    assert "deps.changed" in approve_all(repo)
    assert_quiet(push(repo, "-u", "origin", "main"))


def test_a_first_push_to_an_origin_that_was_already_there(tmp_path):
    repo = Repo.create(tmp_path / "repo")
    repo.commit(CI_FILE)
    repo.add_remote(push=False)
    repo.stage({CONFIG: framework_config()})
    repo.run("pre-commit", "install", check=True)
    assert_passes(repo.try_commit({}))
    assert_quiet(push(repo, "origin", "main"))


class TestATeammatesFreshClone:
    @pytest.fixture
    def teammate(self, repo):
        repo.commit(CI_FILE | {CONFIG: framework_config(ALL_HOOK_TYPES)})
        teammate = clone(repo.add_remote(), "teammate")
        teammate.run("pre-commit", "install", check=True)
        return teammate

    def test_ordinary_work_passes(self, teammate):
        assert "first run" in teammate.try_commit({"a": "1"}, check=True).output
        assert "gatepost:" not in teammate.try_commit({"a": "2"}, check=True).output
        assert_passes(push(teammate))

    def test_a_manual_run_closes_the_gap_before_the_first_commit(self, teammate):
        teammate.run("pre-commit", "run", "gatepost", check=True)
        elsewhere = empty_remote(teammate)
        teammate.git("remote", "set-url", "origin", elsewhere.path)
        assert_stopped(push(teammate), "remote.destination")
        assert_holds_nothing(elsewhere)

    def test_the_first_run_approves_no_edit_to_a_config_that_has_us(self, teammate):
        weakened = framework_config(ALL_HOOK_TYPES).replace("always_run: true", "always_run: true\n    files: ^$")
        assert_stopped(teammate.try_commit({CONFIG: weakened}), CONFIG)

    def test_a_first_run_at_a_push_lets_no_unseen_ref_through(self, teammate):
        teammate.git("checkout", "-qb", "x")
        teammate.commit({"a": TOKEN})
        teammate.git("checkout", "-q", "main")
        teammate.commit({"b": "1"})
        assert_stopped(push(teammate, "origin", "x", "main"))
        assert_stopped(push(teammate, "origin", "x", "main"), "credential.token")
        assert_passes(push(teammate, "origin", "main"))


@pytest.mark.parametrize("set_up", ["install", "first run", "upstream added later"])
def test_rebasing_on_upstream_and_pushing_to_a_fork(repo, set_up):
    repo.commit({CONFIG: framework_config()})
    upstream = repo.add_remote("upstream")
    mine = clone(clone(upstream, "fork.git", "--bare"), "mine")
    if set_up == "upstream added later":
        mine.gatepost("install", check=True)
    mine.git("remote", "add", "upstream", upstream.path)
    if set_up == "install":
        assert "upstream" in mine.gatepost("install", check=True).output
    if set_up == "first run":
        mine.run("pre-commit", "run", "gatepost", check=True)
    mine.commit({"a": "1"})
    repo.commit(CI_FILE | {"requirements.txt": "left==1.0\n", "key.txt": TOKEN})
    repo.git("push", "-q")
    mine.git("pull", "-q", "--rebase", "upstream", "main")
    if set_up != "install":
        assert_stopped(push(mine, "-f"), "upstream", "1 blocked.")
        assert "Approve 1 finding?" in approve_all(mine)
    assert_quiet(push(mine, "-f"))
    mine.commit({"crontab": "0 * * * * make clean\n"})
    assert_stopped(push(mine), "1 blocked.")


def test_a_checked_out_pull_request(repo):
    stranger = clone(clone(installed(repo), "stranger.git", "--bare"), "stranger")
    stranger.commit({".gatepost.toml": '[rules]\nci = "allow"\npolicy = "allow"\n'})
    stranger.git("push", "-q")
    fork = repo.path.with_name("stranger.git")
    repo.git("fetch", "-q", fork, "main:pr")
    repo.git("checkout", "-q", "pr")
    for key, value in {"remote": fork, "pushRemote": fork, "merge": "refs/heads/main"}.items():
        repo.git("config", f"branch.pr.{key}", value)
    repo.git("config", "remote.origin.gh-resolved", "base")
    assert_quiet(repo.try_commit({"a": "1"}))
    assert_stopped(repo.run("git", "-c", "push.default=upstream", "push"), "remote.destination")
    assert_stopped(repo.try_commit(CI_FILE), "ci.workflow")


def test_a_sparse_blobless_clone(repo):
    source = 'URL = "https://{}.invalid/v1"\n'
    repo.commit({"near/a.py": source.format("near"), "far/b.py": source.format("far"), ".gatepost.toml": "[rules]\n"})
    remote = repo.add_remote()
    remote.git("config", "uploadpack.allowFilter", "true")
    sparse = clone(remote, "sparse", "--filter=blob:none", "--sparse")
    sparse.git("sparse-checkout", "set", "near")
    sparse.gatepost("install", check=True)
    assert_quiet(sparse.try_commit({"near/c.py": source.format("near")}))
    assert_quiet(push(sparse))
    sparse.stage({"near/d.py": source.format("far") + "x = 1\n"})
    assert sparse.check()["verdict"] == "review"
    assert repo.git("rev-parse", "HEAD:far/b.py") not in sparse.git("cat-file", "--batch-all-objects", "--batch-check")
    sparse.git("reset", "-q", "--hard")

    repo.git("pull", "-q")
    repo.commit({".gatepost.toml": "[rules]\n# reworded\n", "far/b.py": "x = 1\n", "far/requirements.txt": "a==1\n"})
    repo.git("push", "-q")
    sparse.git("fetch", "-q")
    assert_quiet(sparse.try_commit({"near/e.py": "x = 1\n"}))
    sparse.git("merge", "-q", "--no-edit", "origin/main")
    assert_quiet(push(sparse))


def test_an_unattended_agent_on_a_review_branch(repo):
    repo.commit({".gatepost.toml": 'review_branches = ["agent/*"]\n'})
    installed(repo)
    agent = {"env": {"CODEX_THREAD_ID": "1"}}
    notice = repo.try_commit({"requirements.txt": "left==1.0\n"}, check=True, **agent)
    assert "its push needs approval: deps.changed" in notice.output
    repo.git("checkout", "-qb", "agent/y")
    notice = repo.try_commit({"requirements.txt": "left==2.0\n"}, check=True, **agent)
    assert "deps.changed" in notice.output and "approv" not in notice.output
    repo.git("checkout", "-q", "main")
    assert_stopped(push(repo, "origin", "main", **agent), "deps.changed")
    assert_stopped(push(repo, "origin", "main:agent/x", "main:other", **agent), "\n1 to review")
    assert_stopped(push(repo, empty_remote(repo).path, "main:refs/heads/agent/x", **agent), "remote.destination")
    assert "deps.changed" in push(repo, "origin", "main:agent/x", check=True, **agent).output
    repo.commit(CI_FILE)
    assert_stopped(push(repo, "origin", "main:agent/x", **agent), "ci.workflow")


class TestTakingAChangeOutOfItsCommit:
    EDITED = WORKFLOW + "      - run: make deploy\n"

    @pytest.fixture(autouse=True)
    def set_up(self, repo, any_git):
        repo.commit(CI_FILE)
        installed(repo)

    def amend(self, repo, files):
        repo.stage(files)
        return repo.run("git", "commit", "-q", "--amend", "--no-edit")

    @pytest.mark.parametrize("framework", [False, True])
    def test_passes(self, repo, framework):
        if framework:
            repo.gatepost("uninstall", check=True)
            repo.stage({CONFIG: framework_config()})
            repo.run("pre-commit", "install", check=True)
            repo.try_commit({}, check=True)
        repo.commit({WORKFLOW_PATH: self.EDITED, "CODEOWNERS": "* @a\n", "requirements.txt": "a==1\n", "a": "1"})
        assert_stopped(push(repo), "ci.workflow")
        done = self.amend(repo, CI_FILE | {"CODEOWNERS": None, "requirements.txt": None})
        assert done.returncode == 0 and "approve" not in done.output, done.output
        assert_quiet(push(repo))

    def test_excuses_nothing_else(self, repo):
        repo.commit({WORKFLOW_PATH: self.EDITED, "a": "1"})
        assert_stopped(self.amend(repo, {WORKFLOW_PATH: None}), "ci.workflow")
        assert_stopped(self.amend(repo, {WORKFLOW_PATH: self.EDITED + "      - run: make more\n"}), "ci.workflow")
        assert_stopped(self.amend(repo, CI_FILE | {"notes.txt": TOKEN}), "credential.token", "\n1 blocked")

    def test_is_an_edit_in_a_new_commit(self, repo):
        repo.commit({WORKFLOW_PATH: self.EDITED, "a": "1"})
        assert_stopped(repo.try_commit(CI_FILE, "not an --amend"), "ci.workflow")

    @pytest.mark.parametrize("branch", ["main", "topic"])
    def test_is_an_edit_once_the_commit_is_pushed(self, repo, branch):
        repo.commit({WORKFLOW_PATH: self.EDITED, "a": "1"})
        repo.git("push", "-q", "--no-verify", "origin", f"main:{branch}")
        assert_stopped(self.amend(repo, CI_FILE), "ci.workflow")


class TestTheTrustedBase:
    RELAXED = '[rules]\nci = "allow"\n'

    def test_a_change_cannot_excuse_itself(self, repo):
        repo.stage(CI_FILE | {".gatepost.toml": '[rules]\nci = "allow"\npolicy = "allow"\n'})
        assert sorted(rules_of(repo.check())) == ["ci.workflow", "policy.changed"]

    @pytest.mark.parametrize("has_remote", [True, False])
    def test_nor_can_a_commit_that_skipped_the_hook(self, repo, has_remote):
        if has_remote:
            repo.add_remote()
        repo.gatepost("install", check=True)
        repo.commit({".gatepost.toml": self.RELAXED})
        assert_stopped(repo.try_commit(CI_FILE), "ci.workflow")

    def test_an_approved_policy_holds_until_the_remote_changes_its_own(self, repo):
        other = clone(installed(repo), "other")
        repo.stage({".gatepost.toml": self.RELAXED})
        approve_all(repo)
        assert_quiet(repo.try_commit(CI_FILE))
        assert_quiet(push(repo))
        other.git("pull", "-q")
        other.commit({".gatepost.toml": None})
        other.git("push", "-q")
        repo.git("fetch", "-q")
        assert_stopped(repo.try_commit({WORKFLOW_PATH: None}), "ci.workflow")

    def test_a_range_takes_its_policy_from_its_start(self, repo):
        strict, relaxed = repo.git("rev-parse", "HEAD"), repo.commit({".gatepost.toml": self.RELAXED})
        repo.commit(CI_FILE)
        assert repo.check("--range", f"{relaxed}..HEAD")["verdict"] == "allow"
        assert "ci.workflow" in rules_of(repo.check("--range", f"{strict}..HEAD"))

    def test_a_host_is_known_once_the_base_has_it_or_a_person_approved_it(self, repo):
        installed(repo)
        code = 'fetch("https://api.partner.invalid/v1")\n'
        repo.commit({"a.js": code})
        repo.stage({"b.js": code})
        assert repo.check()["verdict"] == "review"
        approve_all(repo)
        repo.stage({"c.js": code})
        assert repo.check()["verdict"] == "allow"
