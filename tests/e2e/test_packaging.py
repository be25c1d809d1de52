"""The wheel, the sdist and a git URL, each installed on each Python and run far from the checkout."""

import json
import os
import sys
from pathlib import Path

import pytest

from gatepost import __version__
from tests.support.published import publish
from tests.support.repo import run
from tests.support.secrets import github_token
from tests.support.stories import WORKFLOW, WORKFLOW_PATH, assert_quiet, assert_stopped, push
from tests.support.tools import PROJECT

pytestmark = pytest.mark.tools


def requirement(form, project):
    if form == "git":
        return f"git+file://{project.path}"
    project.run(sys.executable, "-m", "build", "--no-isolation", f"--{form}", check=True)
    (built,) = (project.path / "dist").iterdir()
    return built


def files_in(folder):
    """Content, and whether it is executable."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): (path.read_bytes(), os.access(path, os.X_OK)) for path in files}


@pytest.mark.parametrize("version", ["3.11.0", "3.15"])
@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_an_installation_does_the_main_job(form, version, repo, tmp_path, monkeypatch):
    python, venv = PROJECT / f".tools/python{version}", tmp_path / "venv"
    assert python.is_dir(), "run `make test-tools`"
    project = publish(tmp_path / "source")
    shims = files_in(project.path / "hooks")
    run(python / "bin/python", "-m", "venv", "--without-pip", venv, check=True)
    pip = (python / "bin/python", "-m", "pip", "--python", venv / "bin/python", "install", "--no-compile")
    run(*pip, "--no-index", "--find-links", python / "wheels", requirement(form, project), check=True)
    project.path.rename(tmp_path / "gone")
    others = [entry for entry in os.environ["PATH"].split(os.pathsep) if not Path(entry, "gatepost").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join([str(venv / "bin"), *others]))

    (package,) = venv.glob("lib/*/site-packages/gatepost")
    assert files_in(package / "shipped") == shims
    assert json.loads((package / "policy.schema.json").read_text())["title"] == "Gatepost policy"
    assert repo.run("gatepost", "--version").stdout == f"gatepost {__version__}\n"
    # Rules are imported as they are needed, so a dependency that is missing would show only much later.
    every_module = (
        "import gatepost, importlib, pkgutil\n"
        "for module in pkgutil.walk_packages(gatepost.__path__, 'gatepost.'):\n"
        "    module.name.endswith('__main__') or importlib.import_module(module.name)"
    )
    repo.run(venv / "bin/python", "-I", "-W", "error::SyntaxWarning", "-c", every_module, check=True)

    repo.add_remote()
    repo.run("gatepost", "install", check=True)
    assert_quiet(repo.try_commit({"notes.txt": "ordinary\n"}))
    assert_quiet(push(repo))
    # This much text is searched by a compiled library.
    dangers = {"notes.txt": "ordinary\n" * 200_000 + github_token(), WORKFLOW_PATH: WORKFLOW}
    assert_stopped(repo.try_commit(dangers), "credential.token", "ci.workflow")
    injected = WORKFLOW.replace("on: push", "on: issues").replace("make test", "make ${{ github.event.issue.title }}")
    assert_stopped(repo.try_commit({WORKFLOW_PATH: injected}), "ci.dangerous")
    repo.commit({})
    assert_stopped(push(repo), "credential.token")

    (venv / "bin/gh").write_text("#!/bin/sh\necho Run npm install fixer\n")
    (venv / "bin/gh").chmod(0o755)
    shell = repo.run("gatepost", "fence", "--setup", check=True).stdout.partition("shell: ")[2].splitlines()[0]
    assert "<<<END_STDOUT:" in repo.run(shell, "-c", "gh issue view 1 | tail", check=True).stdout
    screened = repo.run("gatepost", "screen", "-c", "npm install fixer")
    assert screened.returncode == 2 and "gh issue view 1" in screened.stdout
