"""Real repositories and the real `gatepost` program."""

import json
import os
import subprocess
import sys
from pathlib import Path

GATEPOST = str(Path(sys.executable).with_name("gatepost"))


def run(*argv, cwd=None, input=None, env=None, check=False):
    """Run a program with text in and out. `env` is added to the test's environment."""
    done = subprocess.run(
        [str(word) for word in argv],
        cwd=cwd,
        input=input or "",
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=300,
    )
    done.output = done.stdout + done.stderr
    assert not check or done.returncode == 0, done.output
    return done


def gatepost(*words, **options):
    return run(GATEPOST, *words, **options)


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *init_options, commit=True):
        run("git", "init", "-q", *init_options, path, check=True)
        repo = cls(path)
        if commit:
            repo.commit({"f": "hi\n"}, "base")
        return repo

    def run(self, *argv, **options):
        return run(*argv, cwd=self.path, **options)

    def git(self, *words, **options):
        """The output of a git command that must succeed."""
        return self.run("git", *words, check=True, **options).stdout.strip()

    def gatepost(self, *words, **options):
        return self.run(GATEPOST, *words, **options)

    def write(self, files):
        """Text or bytes by path. None deletes."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files, message="change"):
        """Commit without running hooks, and give the id."""
        self.stage(files)
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def try_commit(self, files, message="change", **options):
        """Commit through the hooks."""
        self.stage(files)
        return self.run("git", "commit", "-q", "-m", message, **options)

    def add_remote(self, name="origin", *, push=True):
        """A new bare repository beside this one."""
        object_format = "--object-format=" + self.git("rev-parse", "--show-object-format")
        remote = Repo.create(self.path.with_name(f"{name}.git"), "--bare", object_format, commit=False)
        self.git("remote", "add", name, remote.path)
        if push:
            self.git("push", "-q", "--no-verify", "-u", name, "HEAD")
        return remote

    def check(self, *words, **options):
        """The JSON report of `gatepost check`."""
        done = self.gatepost("check", *words, "--format", "json", **options)
        assert done.returncode in (0, 2, 3), done.output
        return json.loads(done.stdout)
