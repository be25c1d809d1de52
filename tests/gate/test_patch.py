import json
import os
import random
import subprocess

import pytest

from gatepost.errors import GatepostError
from gatepost.gate.patch import ScreenedPatch, judge_patch
from gatepost.gate.surroundings import Surroundings
from tests.support.secrets import github_token

WORKFLOW_PATH = ".github/workflows/test.yml"
WORKFLOW = "on: push\njobs:\n  t:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n"
AWKWARD = ["café", 'q"uote', "t\tab", "new\nline", "not\udcffutf8", "plan b/x b/y", "a/b", " x ", "back\\slash"]


def git_bytes(repo, *words):
    return subprocess.run(["git", *words], cwd=repo.path, capture_output=True, check=True).stdout


def diff_of(repo, files, *options):
    repo.stage(files)
    data = git_bytes(repo, "diff", "--cached", *options)
    repo.git("reset", "-q", "--hard")
    return data


def creating(path, content, header="--- /dev/null\n+++ b/{0}\n"):
    lines = content.splitlines()
    return (header.format(path) + f"@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)).encode()


def found(data, folder, **options):
    outcome = ScreenedPatch(data, Surroundings(str(folder)), **options).outcome
    return [(f.rule, f.path, f.line) for f in outcome.findings]


def families(data, folder):
    return {(f.family, f.verdict, f.path) for f in judge_patch(data, str(folder)).findings}


@pytest.mark.parametrize(
    "command",
    [
        "diff --binary -C -C HEAD topic",
        "diff --binary -B -M HEAD topic",
        "diff --no-renames -U0 HEAD topic",
        "diff --binary --no-prefix HEAD topic",
        "-c core.quotePath=false diff --binary HEAD topic",
        "format-patch --stdout --cover-letter --base=HEAD HEAD..topic",
        "log -p --stat --reverse HEAD..topic",
    ],
)
def test_the_judged_tree_is_the_one_that_git_diffed(repo, command):
    noise = random.Random(1).randbytes(3000)
    long, other = ("".join(f"{word} {n}\n" for n in range(200)) for word in ("line", "another row"))
    base = {"blob": noise, "source": long, "one": long + "1", "two": other, "old name": "x\n" * 9, "gone": "1\n"}
    base |= {"crlf": "a\r\nb\r\n", "latin": b"caf\xe9\n", "mode b/x": "m", "type": "t\n", "dir/x": "d\n", "void": ""}
    repo.commit(base | {f"old/{name}": f"{name!a}\n" for name in AWKWARD})
    repo.git("checkout", "-qb", "topic")
    (repo.path / "mode b/x").chmod(0o755)
    repo.write({"type": None, "dir/x": None, "gone": None, "void": None, "old name": None})
    (repo.path / "dir").rmdir()
    os.symlink("f", repo.path / "type")
    files = {
        "blob": noise + b"\0more",
        "new.bin": b"\0\1",
        "source": long + "end",
        "copy": long,
        "dir": "",
        "e b/e": "",
    }
    files |= {"one": other, "two": long + "1", "new name": "x\n" * 9, "crlf": "a\r\nc\r\n", "latin": b"\xe9\n++ b/z\n"}
    repo.commit(files | dict.fromkeys(AWKWARD, "new\n"), "First\n\n- a point\n+ another")
    repo.write({f"old/{name}": None for name in AWKWARD[:5]} | {f"moved/{name}": f"{name!a}\n" for name in AWKWARD[:5]})
    repo.commit({"source": "top\n" + long, "f": "hi", AWKWARD[5]: "newer\n"}, "Second")
    repo.git("checkout", "-q", "main")

    patch = ScreenedPatch(git_bytes(repo, *command.split()), Surroundings(str(repo.path)))

    expected = dict.fromkeys(repo.git("diff", "--name-only", "--no-renames", "-z", "HEAD", "topic").split("\0")[1:-1])
    for entry in git_bytes(repo, "ls-tree", "-rz", "topic").split(b"\0")[:-1]:
        facts, path = os.fsdecode(entry).split("\t", 1)
        if path in expected or path == " x ":
            expected[path] = (facts[:6], git_bytes(repo, "cat-file", "blob", facts.split()[2]))
    assert (patch.tree.written, patch.unapplied) == (expected, [])


def test_an_ordinary_patch_is_clean_whether_or_not_it_applies(repo, tmp_path):
    data = diff_of(repo, {"f": "hi\nthere\n", "src/app.py": "print(1)\n"})
    for folder in (repo.path, tmp_path):
        outcome = judge_patch(data, str(folder))
        assert (outcome.findings, outcome.notes, outcome.files) == ([], [], 2)


def test_a_patch_gets_the_findings_of_its_commit(repo):
    def lock(version):
        packages = {"": {}, "node_modules/ms": {"version": version}}
        return json.dumps({"lockfileVersion": 3, "packages": packages}, indent=1)

    repo.commit({"package-lock.json": lock("2.1.3"), WORKFLOW_PATH: WORKFLOW})
    files = {"package-lock.json": lock("2.0.0"), WORKFLOW_PATH: WORKFLOW + "      - run: make all\n"}
    files["f"] = f"hi\n{github_token()}\n"
    patched = repo.check("--patch", "-", input=diff_of(repo, files).decode())
    repo.stage(files)
    staged = repo.check()
    assert len(staged["findings"]) == 3
    assert sorted(map(str, patched["findings"])) == sorted(map(str, staged["findings"]))


def test_lines_are_the_file_s_or_the_patch_s(repo, tmp_path):
    repo.commit({"f": "".join(f"{n}\n" for n in range(1, 60))})
    data = f"Subject: x\n\n--- a/f\n+++ b/f\n@@ -40,2 +40,3 @@\n 40\n+{github_token()}\n 41\n".encode()
    for folder in (repo.path, tmp_path):
        assert found(data, folder) == [("credential.token", "f", 41)]
        assert found(data, folder, patch_lines=True) == [("credential.token", "f", 7)]


def test_a_series_is_judged_commit_by_commit_with_its_messages(repo):
    repo.commit({"key": github_token() + "\n"})
    repo.commit({"key": None}, f"Remove\n\n{github_token()}")
    data = git_bytes(repo, "format-patch", "--stdout", "-2")
    repo.git("reset", "-q", "--hard", "HEAD~2")
    assert [place[:2] for place in found(data, repo.path)] == [("credential.token", "key"), ("credential.token", None)]


def test_a_patch_cannot_relax_the_policy_but_the_base_can(repo):
    policy = '[rules]\nci = "allow"\n'
    data = creating(WORKFLOW_PATH, WORKFLOW)
    assert ("ci", "block", WORKFLOW_PATH) in families(creating(".gatepost.toml", policy) + data, repo.path)
    repo.commit({".gatepost.toml": policy})
    assert not found(data, repo.path)


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "d/../../x",
        "/etc/x",
        ".git/hooks/pre-commit",
        "d/.GIT/config",
        "git~1/x",
        ".g\u200cit/x",
        "..\\x",
        "LINK/x",
    ],
)
def test_paths_outside_are_blocked(repo, path):
    os.symlink("docs", repo.path / "link")
    repo.commit({})
    renamed = f"diff --git a/f b/{path}\nrename from f\nrename to {path}\n".encode()
    copied = f"diff --git a/{path} b/g\ncopy from {path}\ncopy to g\n".encode()
    for data in (creating(path, "x"), creating(path, "x", "--- {0}\n+++ {0}\n"), renamed, copied):
        assert [place[0] for place in found(data, repo.path)] == ["path.symlink" if "LINK" in path else "path.unsafe"]


def test_names_that_only_resemble_those_pass(repo):
    assert not found(b"".join(creating(path, "x") for path in (".gitkeep", "a..b/c", "./d//e", "c:d")), repo.path)


def test_symlinks(repo):
    link = "diff --git a/{0} b/{0}\nnew file mode 120000\n--- /dev/null\n+++ b/{0}\n"
    end = b"\\ No newline at end of file\n"
    assert families(creating("l", "/etc/passwd", link) + end, repo.path) == {("path", "block", "l")}
    through = creating("l", ".github", link) + end + creating("l/workflows/x.yml", WORKFLOW)
    assert ("path", "block", "l/workflows/x.yml") in families(through, repo.path)


@pytest.mark.parametrize(
    "header",
    [
        "--- {0}\n+++ {0}\n",
        "--- /dev/null\n+++ docs/{0}\n",
        "--- old/{0}\n+++ new/{0}\n",
        "--- /dev/null\n+++ b/{0} (new file)\n",
        "--- /dev/null\n+++ b/./{0}\n",
        "diff --git x/{0} y/{0}\nnew file mode 100644\n--- /dev/null\n+++ y/{0}\n",
    ],
)
def test_every_place_where_a_tool_may_put_the_file_is_judged(repo, header):
    outcome = judge_patch(creating(WORKFLOW_PATH, WORKFLOW, header), str(repo.path))
    assert ("ci.workflow", WORKFLOW_PATH) in [(finding.rule, finding.path) for finding in outcome.findings]


def test_glab_s_form(repo):
    repo.commit({"src/old.py": "1\n", "src/gone.py": "2\n", "src/app.py": "3\n"})
    data = (
        b"--- src/old.py\n+++ lib/old.py\n--- src/gone.py\n+++ src/gone.py\n@@ -1 +0,0 @@\n-2\n"
        b"--- src/app.py\n+++ src/app.py\n@@ -1 +1 @@\n-3\n+4\n--- src/new.py\n+++ src/new.py\n@@ -0,0 +1 @@\n+5\n"
    )
    patch = ScreenedPatch(data, Surroundings(str(repo.path)))
    assert {path: file and file[1] for path, file in patch.tree.written.items()} == {
        "src/old.py": None,
        "lib/old.py": b"1\n",
        "src/gone.py": None,
        "src/app.py": b"4\n",
        "src/new.py": b"5\n",
    }
    assert not patch.outcome.findings


def test_a_name_without_a_prefix_is_not_mistaken_for_its_namesake_at_the_top(repo):
    repo.commit({"package.json": '{\n"name": "top"\n}\n', "web/package.json": '{\n"name": "web"\n}\n'})
    data = b'--- web/package.json\n+++ web/package.json\n@@ -1,3 +1,3 @@\n {\n-"name": "web"\n+"name": "site"\n }\n'
    data += creating("api/package.json", "{}", "--- {0}\n+++ {0}\n")
    patch = ScreenedPatch(data, Surroundings(str(repo.path)))
    assert (list(patch.tree.written), patch.outcome.findings) == (["web/package.json", "api/package.json"], [])


def test_a_rename_into_a_watched_place_is_read_from_head(repo, tmp_path):
    repo.commit({"notes": WORKFLOW})
    data = diff_of(repo, {"notes": None, WORKFLOW_PATH: WORKFLOW})
    assert b"@@" not in data
    assert families(data, repo.path) == {("ci", "block", WORKFLOW_PATH)}
    assert judge_patch(data, str(tmp_path)).verdict == "block"


@pytest.mark.parametrize(
    ("path", "line", "verdict"),
    [
        (WORKFLOW_PATH, "# a comment?", "block"),
        ("pyproject.toml", 'build-backend = "x"', "block"),
        ("package.json", '"postinstall": "x",', "block"),
        ("requirements.txt", "left-pad==1", "review"),
        ("AGENTS.md", "Be brief.", "review"),
    ],
)
def test_a_watched_file_is_a_finding_where_the_patch_does_not_apply(repo, path, line, verdict):
    outcome = judge_patch(f"--- a/{path}\n+++ b/{path}\n@@ -5 +5,2 @@\n # x\n+{line}\n".encode(), str(repo.path))
    assert outcome.verdict == verdict
    assert outcome.notes == [f"The patch does not apply to HEAD at {path}."]


def test_invented_context_hides_nothing(repo):
    data = f"--- a/f\n+++ b/f\n@@ -1,2 +1,3 @@\n {github_token()}\n hi\n+{github_token()}\n".encode()
    assert families(data, repo.path) == {("credential", "block", "f")}


def test_a_hunk_is_also_judged_where_git_apply_would_put_it(repo):
    repo.commit({"pyproject.toml": '[tool.x]\ntext = """\n"""\n[project]\nname = "x"\n'})
    data = b"--- a/pyproject.toml\n+++ b/pyproject.toml\n@@ -2,0 +3 @@\n+dependencies = ['left-pad']\n"
    assert families(data, repo.path) == {("deps", "review", "pyproject.toml")}


def test_binary_content_is_read_or_the_patch_is_refused(repo, tmp_path):
    files = {"data.bin": f"\0\0\0\1\n{github_token()}\n"}
    assert families(diff_of(repo, files, "--binary"), tmp_path) == {("credential", "block", "data.bin")}
    with pytest.raises(GatepostError, match="git diff --binary"):
        judge_patch(diff_of(repo, files), str(tmp_path))


def test_a_binary_file_without_content_hides_no_block(repo, tmp_path):
    outcome = judge_patch(diff_of(repo, {".a.png": "\0\1", WORKFLOW_PATH: WORKFLOW}), str(tmp_path))
    assert {finding.path for finding in outcome.findings} == {WORKFLOW_PATH}
    assert ".a.png" in outcome.notes[0]


def test_bad_input_exits_1_with_no_report(repo):
    for done in (repo.gatepost("check", "--patch", "-", input="hello"), repo.gatepost("check", "--patch", "missing")):
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
