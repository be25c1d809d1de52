"""What the screen asks of the disk and of git. Where either fails, the answer is the one that stops the command."""

from __future__ import annotations

import json
import os
import sys

from gatepost.git.process import GitError, GitProcess
from gatepost.known.programs.entry import NODE
from gatepost.rules.shell.place import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gatepost.policy import Policy

_MAX_WALKED = 20_000
_OTHERS_CODE = (".git", "node_modules", ".venv", "venv", "site-packages", "__pycache__", ".tox")
_NODE_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies")
_PYTHON_FILES = ("pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock", "requirements.txt", "requirements-dev.txt")
_TASK_FILES = ("package.json", "Makefile", "justfile", "Justfile", "Taskfile.yml", "mise.toml")
_COMMENT_OR_SOURCE = ("#", "://", "index", "find-links", "find_links", " -i ", " -f ")


class DiskLookups:
    def __init__(self, roots: Sequence[str], policy: Policy) -> None:
        self._roots = roots
        self._policy = policy

    def files_below(self, folder: str, *, hidden: bool) -> Iterator[str]:
        """The nearest to the top come first."""
        folders, walked = [folder], 0
        for current in folders:
            entries = [entry for entry in _entries(current) if hidden or entry.name[0] != "."]
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry.path
                elif entry.name not in _OTHERS_CODE:
                    folders.append(entry.path)
            walked += len(entries)
            if walked > _MAX_WALKED:
                return

    def ignored(self, folder: str, paths: Sequence[str]) -> set[str]:
        listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)
        return {os.path.join(folder, name) for name in (listed or "").split("\0")}

    def tracked(self, folder: str, paths: Sequence[str]) -> set[str]:
        listed = _git(folder, "ls-files", "-z", "--", *paths) or ""
        return {os.path.join(folder, name) for name in listed.split("\0") if name}

    def depends_on(self, folder: str, ecosystem: str, name: str) -> bool:
        """By the last commit's manifests, from the folder up to the root, so that an edit cannot vouch for itself."""
        folders = self._up_to_root(folder)
        if ecosystem == NODE:
            manifests = (_git(each, "cat-file", "blob", "HEAD:./package.json") for each in folders)
            return any(name in _node_dependencies(manifest) for manifest in manifests)
        return any(_is_python_dependency(each, name) or _is_run_with(each, name) for each in folders)

    def has_program(self, folder: str, name: str) -> bool:
        """Whether `npx` would find it installed, and fetch nothing."""
        return any(os.path.exists(f"{each}/node_modules/.bin/{name}") for each in self._up_to_root(folder))

    def defines(self, folder: str, ecosystem: str, name: str) -> bool:
        """Whether it is a script or a command of the project's own. Those pass unread, so an edit counts."""
        file = "package.json" if ecosystem == NODE else "pyproject.toml"
        paths = (f"{each}/{file}" for each in self._up_to_root(folder))
        return any(name in _scripts(path) for path in paths if os.path.isfile(path))

    def is_in_use(self, folder: str, home: str) -> bool:
        """Whether programs or settings are taken from it: by PATH, by Gatepost, or by a link as dotfiles have."""
        on_path = [each for each in os.get_exec_path() if os.path.isabs(each)]
        hidden = [entry.path for entry in _entries(home) if entry.name[0] == "."]
        with_links = [*hidden, *(each for each in on_path if is_within(each, home))]
        with_links += [entry.path for entry in _entries(f"{home}/.config")]
        links = [entry.path for each in with_links for entry in _entries(each) if entry.is_symlink()]
        real = os.path.realpath(folder)
        used = map(os.path.realpath, (*on_path, sys.prefix, __file__, *hidden, *links))
        return any(is_within(path, real) for path in used)

    def has_logged_in(self, host: str, home: str) -> bool:
        from gatepost.screen.known_machines import is_known_machine

        return is_known_machine(host, home)

    def _up_to_root(self, folder: str) -> Iterator[str]:
        while any(is_within(folder, root) for root in self._roots):
            yield folder
            if folder in self._roots:
                return
            folder = os.path.dirname(folder)

    def is_unchanged(self, folder: str, pathspecs: Sequence[str]) -> bool:
        listed = _git(folder, "ls-files", "-v", "--error-unmatch", "--", *pathspecs)
        # Any other letter marks a file whose changes git has been told not to see.
        if not listed or any(line[0] != "H" for line in listed.splitlines()):
            return False
        shown = ("-uno", "--ignore-submodules=none")
        return _git(folder, "--no-optional-locks", "status", "--porcelain", *shown, "--", *pathspecs) == ""

    def is_all_committed(self, path: str) -> bool:
        """No file below it is changed, untracked, ignored or in a submodule."""
        if os.path.islink(path) or not os.path.isdir(path):
            return False
        if self.has_submodule(path, ["."]) or os.path.lexists(f"{path}/.git"):
            return False
        return _git(path, "ls-files", "--others") == "" and self.is_unchanged(path, ["."])

    def has_submodule(self, folder: str, pathspecs: Sequence[str]) -> bool:
        return any(map(os.path.isdir, self.tracked(folder, pathspecs)))

    def is_kept_elsewhere(self, folder: str, branches: Sequence[str]) -> bool:
        """Whether another branch, here or on a remote, has all their commits."""
        own, left_out = [f"refs/heads/{each}" for each in branches], [f"--exclude={each}" for each in branches]
        # Spelled as git lists it: where letter case does not count, `Topic` would seem to be kept by `topic`.
        if not set(own) <= set((_git(folder, "for-each-ref", "--format=%(refname)", *own) or "").split()):
            return False
        return _git(folder, "rev-list", "-1", *own, "--not", *left_out, "--branches", "--remotes", "--") == ""

    def resets_without_loss(self, folder: str, revision: str) -> bool:
        """It has every commit of HEAD, nothing is changed, and no file that it adds is in the way."""
        top = (_git(folder, "rev-parse", "--show-toplevel") or "").removesuffix("\n")
        commit = (_git(folder, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}") or "").strip()
        if not (top and commit) or _git(top, "merge-base", "--is-ancestor", "HEAD", commit) is None:
            return False
        added = _git(top, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=AT", "HEAD", commit)
        is_clear = added is not None and all(self.is_vacant(f"{top}/{name}") for name in added.split("\0") if name)
        return is_clear and self.is_unchanged(top, ["."])

    def is_plain_file(self, path: str) -> bool:
        return os.path.isfile(path) and not os.path.islink(path)

    def are_untouched_conflicts(self, folder: str, files: Sequence[str]) -> bool:
        """AUTO_MERGE has each file as the merge left it, so any difference is someone's work on the conflict."""
        if _git(folder, "--no-optional-locks", "diff-index", "--patch", "AUTO_MERGE", "--", *files) != "":
            return False
        listed = _git(folder, "ls-files", "-z", "--unmerged", "--", *files) or ""
        return set(files) <= {entry.partition("\t")[2] for entry in listed.split("\0") if entry}

    def is_clean_tree(self, path: str) -> bool:
        """A linked work tree that git would remove without force."""
        if not os.path.isfile(f"{path}/.git") or self.has_submodule(path, ["."]):
            return False
        return _git(path, "ls-files", "--others", "--exclude-standard") == "" and self.is_unchanged(path, ["."])

    def is_vacant(self, path: str) -> bool:
        """Nothing is there, and no file stands where one of its folders would."""
        try:
            os.lstat(path)
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    def is_new_branch(self, folder: str, branch: str) -> bool:
        # `@{-1}` is the branch that was checked out before.
        return "@" not in branch and _git(folder, "for-each-ref", f"refs/heads/{branch}") == ""

    def remotes(self, folder: str, *, pushes: bool) -> list[tuple[str, str]]:
        """Each name with a URL that git pushes to, or else fetches from."""
        lines = (line.split() for line in (_git(folder, "remote", "-v") or "").splitlines())
        return [(line[0], line[1]) for line in lines if line[2:3] == ["(push)" if pushes else "(fetch)"]]

    def pushes_to_topic(self, folder: str, remote: str, refspec: str) -> bool:
        """`remote` and `refspec` are empty where the command leaves them to git's config."""
        source, _, target = refspec.partition(":")
        if _git(folder, "config", "--get-regexp", r"^remote\..*\.(push|mirror)$"):
            return False
        if not refspec and _git(folder, "config", "push.default") == "matching\n":
            return False
        targets = [target]
        if not target:
            local = (_git(folder, "rev-parse", "--symbolic-full-name", source or "HEAD") or "").strip()
            if not local.startswith("refs/heads/"):
                return False
            targets = [local]
            if (_git(folder, "config", "push.default") or "").strip() in ("upstream", "tracking"):
                targets += (_git(folder, "config", f"branch.{local.removeprefix('refs/heads/')}.merge") or "").split()
        heads = _git(folder, "for-each-ref", "--format=%(symref:lstrip=3)", f"refs/remotes/{remote or '*'}/HEAD")
        return heads is not None and all(self._is_topic(folder, name, heads.split()) for name in targets)

    def _is_topic(self, folder: str, name: str, default_branches: list[str]) -> bool:
        branch = name.removeprefix("refs/").removeprefix("heads/")
        if branch in (*default_branches, "HEAD") or (name.startswith(("refs/", "tags/")) and "heads/" not in name):
            return False
        return not self._policy.protects(f"refs/heads/{branch}") and _git(folder, "tag", "--list", branch) == ""


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _scripts(manifest: str) -> list[str]:
    import tomllib

    try:
        with open(manifest, encoding="utf-8-sig") as file:
            if manifest.endswith(".json"):
                return list(json.load(file).get("scripts", ()))
            data = tomllib.loads(file.read())
        return [*data.get("project", {}).get("scripts", ()), *data.get("tool", {}).get("poetry", {}).get("scripts", ())]
    except (OSError, ValueError, AttributeError, TypeError):
        return []


def _git(folder: str, *words: str) -> str | None:
    try:
        return os.fsdecode(GitProcess(folder, *words).output())
    except (GitError, OSError):
        return None


def _node_dependencies(text: str | None) -> list[str]:
    """Only those from the registry: a name such as a workspace's may be a stranger's there."""
    try:
        manifest = json.loads((text or "").removeprefix("\ufeff"))
        listed = [pair for section in _NODE_SECTIONS for pair in manifest.get(section, {}).items()]
        return [name for name, wanted in listed if wanted.startswith("catalog:") or not {":", "/"} & set(wanted)]
    except (ValueError, AttributeError):
        return []


def _is_python_dependency(folder: str, name: str) -> bool:
    present = [file for file in _PYTHON_FILES if os.path.exists(f"{folder}/{file}")]
    texts = ((file, _git(folder, "cat-file", "blob", f"HEAD:./{file}") or "") for file in present)
    return any(_bare_name(name) in map(_bare_name, _requirements(file, text)) for file, text in texts)


def _is_run_with(folder: str, name: str) -> bool:
    """A project with no Python manifest may have `uv run --with NAME` among its tasks."""
    present = [file for file in _TASK_FILES if os.path.exists(f"{folder}/{file}")]
    for file in present:
        for line in (_git(folder, "cat-file", "blob", f"HEAD:./{file}") or "").splitlines():
            words = line.partition("uv run ")[2].replace('"', " ").split()
            is_plain = not any(sign in line.lower() for sign in _COMMENT_OR_SOURCE)
            # What follows the options belongs to the program that is run.
            while is_plain and words[:1] == ["--with"] and words[1:]:
                if words[1] == name:
                    return True
                words = words[2:]
    return False


def _requirements(file: str, text: str) -> list[str]:
    text = text.removeprefix("\ufeff")
    if file.endswith(".txt"):
        return [line for line in text.splitlines() if "@" not in line]
    import tomllib

    try:
        data = tomllib.loads(text)
        if file.endswith(".lock"):
            packages = data.get("package", ())
            return [each["name"] for each in packages if "registry" in each.get("source", {"registry": ""})]
        project = data.get("project", {})
        groups = [project.get("dependencies", ()), data.get("tool", {}).get("uv", {}).get("dev-dependencies", ())]
        groups += [*project.get("optional-dependencies", {}).values(), *data.get("dependency-groups", {}).values()]
        return [line for group in groups for line in group if isinstance(line, str) and "@" not in line]
    except (ValueError, AttributeError, KeyError, TypeError):
        return []


def _bare_name(requirement: str) -> str:
    end = next((at for at, char in enumerate(requirement) if not (char.isalnum() or char in "._-")), len(requirement))
    return requirement[:end].lower().replace("_", "-").replace(".", "-")
