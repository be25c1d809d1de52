"""Ways in which git hooks are known to miss a change or to crash, each on real git."""

import pytest

from tests.support.repo import Repo
from tests.support.secrets import github_token
from tests.support.stories import (
    WORKFLOW,
    WORKFLOW_PATH,
    assert_passes,
    assert_quiet,
    assert_stopped,
    framework_config,
    push,
    rules_of,
)

pytestmark = pytest.mark.usefixtures("any_git")

TOKEN = github_token()
PRELUDE = """
set -e
c()    { git add -A && git commit -qn -m "${1:-c}"; }
base() { git init -q "$@" . && echo hi >f && c base; }
rem()  { git init -q --bare ../r.git && git remote add origin ../r.git && git push -qu origin main; }
"""


@pytest.fixture
def arrange(tmp_path):
    def run_script(script, folder="repo"):
        (tmp_path / "repo").mkdir(exist_ok=True)
        Repo(tmp_path / "repo").run("sh", "-c", PRELUDE + script, env={"M": TOKEN}, check=True)
        return Repo(tmp_path / folder)

    return run_script


def secrets_in(report):
    return [(f["path"], f["line"]) for f in report["findings"] if f["rule"] == "credential.token"]


STAGED = {
    "external diff": ("base; git config diff.external true; echo $M >>f; git add f", "f", 2),
    "no prefix": ("base; git config diff.noprefix true; echo $M >>f; git add f", "f", 2),
    "mnemonic prefix": ("base; git config diff.mnemonicPrefix true; echo $M >>f; git add f", "f", 2),
    "forced colour": ("base; git config color.ui always; echo $M >>f; git add f", "f", 2),
    "textconv": (
        "base; echo 'f diff=t' >.gitattributes; c; git config diff.t.textconv 'wc -l <'; echo $M >>f; git add f",
        "f",
        2,
    ),
    "-diff attribute": ("base; echo '*.lock -diff' >.gitattributes; c; echo $M >x.lock; git add -A", "x.lock", 1),
    "NUL byte": ('base; printf "\\0\\n$M\\n" >y; git add -A', "y", None),
    "big file threshold": ("base; git config core.bigFileThreshold 1; echo $M >>f; git add f", "f", 2),
    "UTF-16": ("base; python -c \"open('x', 'w', encoding='utf-16').write('$M')\"; git add x", "x", 1),
    "undecodable": ('base; printf "caf\\351 $M\\n" >x; git add x', "x", 1),
    "carriage return": ('base; printf "a\\r$M\\n" >x; git add x', "x", 1),
    "content like a header": ('base; printf "++ b/z\\n$M\\n" >x; git add x', "x", 2),
    "huge line": ("base; python -c \"print('a' * 100000, '$M')\" >x; git add x", "x", 1),
    "non-ASCII name": ("base; echo $M >café.yml; git add -A", "café.yml", 1),
    "spaces in a name": ("base; mkdir 'plan b'; echo $M >'plan b/x'; git add -A", "plan b/x", 1),
    "newline in a name": ("base; echo $M >'a\nb'; git add -A", "a\nb", 1),
    "name like a stage": ("base; echo $M >0:f; git add -A", "0:f", 1),
    "name HEAD": ("base; echo $M >HEAD; git add -A", "HEAD", 1),
    "rename": ("base; echo $M >n; c; git mv n m", "m", 1),
    "copy": ("base; git config diff.renames copies; echo $M >n; c; cp n m; git add m", "m", 1),
    "type change": ("base; ln -s f l; c; rm l; echo $M >l; git add l", "l", 1),
    "index, not work tree": ("base; echo $M >>f; git add f; echo hi >f", "f", 2),
    "first commit": ("git init -q; echo $M >f; git add f", "f", 1),
    "new file": ("base; echo $M >n; git add n", "n", 1),
    "index version 4": ("base; git update-index --index-version 4; echo $M >>f; git add f", "f", 2),
    "split index": ("base; git update-index --split-index; echo $M >>f; git add f", "f", 2),
    "sparse index": (
        "base; mkdir d; echo 1 >d/x; c; git sparse-checkout set --sparse-index e; echo $M >>f; git add f",
        "f",
        2,
    ),
    "SHA-256": ("base --object-format=sha256; echo $M >>f; git add f", "f", 2),
    "SHA-256, first commit": ("git init -q --object-format=sha256; echo $M >f; git add f", "f", 1),
    "replaced blob": ("base; echo $M >>f; git add f; git replace $(git rev-parse :f HEAD:f)", "f", 2),
}


@pytest.mark.parametrize(("script", "path", "line"), STAGED.values(), ids=STAGED)
def test_a_staged_secret_is_found_at_its_place_and_stops_the_commit(arrange, script, path, line):
    repo = arrange(script)
    assert secrets_in(repo.check()) == [(path, line)]
    repo.gatepost("install", check=True)
    done = repo.run("git", "commit", "-m", "x")
    assert_stopped(done, "credential.token")
    assert TOKEN not in done.output


def test_a_name_that_is_not_utf8(arrange):
    repo = arrange("base; echo $M >\"$(printf 'caf\\351')\"; git add -A")
    assert secrets_in(repo.check()) == [("caf\udce9", 1)]
    assert "caf\\udce9:1" in repo.gatepost("check").output


def test_a_git_failure_is_no_pass(arrange):
    done = arrange("base; echo $M >>f; git add f; echo junk >.git/index").gatepost("check")
    assert done.returncode == 1 and "index" in done.stderr


def test_a_rename_into_and_out_of_a_watched_path(arrange):
    repo = arrange("base; echo $M >n; c; mkdir -p .github/workflows; git mv n .github/workflows/x.yml")
    assert {"ci", "credential"} <= {rule.partition(".")[0] for rule in rules_of(repo.check())}
    repo.commit({".github/workflows/x.yml": WORKFLOW})
    repo.git("mv", ".github/workflows/x.yml", "gone.txt")
    assert [(f["rule"], f["path"]) for f in repo.check()["findings"]] == [("ci.workflow", ".github/workflows/x.yml")]


def test_a_symlink_is_judged_and_never_followed(arrange):
    report = arrange("base; mkfifo ../pipe; ln -s ../pipe l; git add l").check()
    assert [(f["rule"].partition(".")[0], f["path"]) for f in report["findings"]] == [("path", "l")]


@pytest.mark.parametrize("hide", ["", "git config diff.ignoreSubmodules all; git config submodule.s.ignore all;"])
def test_a_gitlink_is_seen(arrange, hide):
    repo = arrange(f"base; {hide} mkdir s; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),s")
    assert [(f["verdict"], f["path"]) for f in repo.check()["findings"]] == [("block", "s")]


def test_a_commit_that_only_deletes(repo):
    repo.commit({WORKFLOW_PATH: WORKFLOW, ".pre-commit-config.yaml": framework_config()})
    repo.run("pre-commit", "install", check=True)
    assert_stopped(repo.try_commit({WORKFLOW_PATH: None}), "ci.workflow")


def test_a_file_only_meant_to_be_added_is_not_judged(arrange):
    assert arrange("base; echo $M >n; git add -N n").check()["scanned"]["files"] == 0


@pytest.mark.parametrize("words", [["-a"], ["f"]])
def test_a_commit_from_a_temporary_index(arrange, words):
    repo = arrange("base; gatepost install; echo $M >>f")
    assert_stopped(repo.run("git", "commit", "-m", "x", *words), "credential.token")


def test_a_linked_work_tree(arrange):
    script = "base; gatepost install; git config extensions.worktreeConfig true; git worktree add -q ../wt"
    repo = arrange(script + "; cd ../wt; echo $M >>f", "wt")
    assert_stopped(repo.run("git", "commit", "-am", "x"), "credential.token")


def test_a_shallow_clone(arrange):
    repo = arrange("base; echo $M >>f; c; git clone -q --depth 1 file://$PWD ../s", "s")
    assert secrets_in(repo.check("--all")) == [("f", 2)]
    done = repo.gatepost("check", "--range", "HEAD~1..HEAD")
    assert done.returncode == 1 and "git fetch --unshallow" in done.stderr


PUSHED = {
    "added in a merge": (
        "git checkout -qb t; echo 1 >t; c t; git checkout -q main; echo 1 >m; c m; git merge -q --no-commit t;"
        "echo $M >>f; c merge",
        [],
    ),
    "added, then deleted": ("echo $M >k; c add; git rm -q k; c del", []),
    "several refs": (
        "git checkout -qb x; echo 1 >x; c x; git checkout -qb y main; echo $M >y; c y",
        ["origin", "x", "y"],
    ),
    "no upstream": (
        "git remote set-head origin main; git checkout -qb t; git branch -qD main; echo $M >>f; c",
        ["origin", "t"],
    ),
    "remote tip not fetched": (
        "git clone -q ../r.git ../o; (cd ../o; echo 1 >z; c z; git push -q); echo $M >>f; c",
        ["-f"],
    ),
    "replaced commit": ("echo $M >>f; c; git replace HEAD $(git commit-tree -p HEAD~ -m x 'HEAD~^{tree}')", []),
    "grafted away": (
        "echo $M >k; c; git rm -q k; c; mkdir -p .git/info; echo $(git rev-parse HEAD HEAD~2) >.git/info/grafts",
        [],
    ),
    "root commit": ("git checkout -q --orphan o; echo $M >f; c; git config log.showRoot false", ["origin", "o"]),
}


@pytest.mark.parametrize(("script", "words"), PUSHED.values(), ids=PUSHED)
def test_an_outgoing_secret_stops_the_push(arrange, script, words):
    repo = arrange("base; rem; gatepost install;" + script)
    remote = Repo(repo.path.with_name("r.git"))
    before = remote.git("for-each-ref")
    assert_stopped(push(repo, *words), "credential.token")
    assert remote.git("for-each-ref") == before


def test_deleting_a_ref_passes_but_is_still_checked(arrange):
    repo = arrange("base; rem; gatepost install; git tag v1; git tag v2; git push -q origin v1 v2")
    assert_quiet(push(repo, "origin", ":v1"))
    repo.git("config", "core.sshCommand", "./listen")
    assert_stopped(push(repo, "origin", ":v2"), "hook.config")


def test_a_force_push_after_a_rebase_is_not_blamed_for_upstream(arrange):
    repo = arrange(
        "base; rem; gatepost install; git checkout -qb t; echo 1 >t; c t; git push -q origin t; git checkout -q main;"
        "echo $M >u; c u; git push -q --no-verify; git checkout -q t; git rebase -q main"
    )
    assert_quiet(push(repo, "-f", "origin", "t"))


@pytest.mark.parametrize("staged", [{}, {"other": "x\n"}])
def test_running_on_all_files_audits_the_tree(repo, staged):
    repo.commit({"f": TOKEN, ".pre-commit-config.yaml": framework_config()})
    repo.stage(staged)
    assert_stopped(repo.run("pre-commit", "run", "--all-files", env={"CI": "true"}), "credential.token")


def test_an_empty_hooks_path(arrange):
    repo = arrange("base; git config core.hooksPath ''; gatepost install")
    assert_stopped(repo.try_commit({"f": TOKEN}), "credential.token")
    assert_passes(repo.gatepost("uninstall"))
    assert repo.run("git", "config", "core.hooksPath").stdout == "\n"
