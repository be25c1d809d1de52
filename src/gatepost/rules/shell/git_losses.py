"""Commands that can destroy work or write outside, where git and the disk say that this one does no harm."""

from __future__ import annotations

from gatepost.known.credential_paths import credential_file
from gatepost.known.programs.git import SIDE_OPTIONS
from gatepost.known.programs.table import entry_of
from gatepost.model.command import DELETE, is_known, resolve_path
from gatepost.rules.shell import kinds
from gatepost.rules.shell.accesses import accesses_of
from gatepost.rules.shell.everyday import is_everyday
from gatepost.rules.shell.git_call import GitCall
from gatepost.rules.shell.patterns import subcommand_words
from gatepost.rules.shell.place import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.command import Command
    from gatepost.rules.shell.kinds import Kind
    from gatepost.rules.shell.place import Lookups, Place

_ONLY_LOOK = ("status", "diff", "log", "show", "fetch", "rev-parse", "ls-files", "restore")
_STAY_ON_BRANCH = (*_ONLY_LOOK, "add", "commit", "reset", "pull", "merge", "cherry-pick", "push")
_BUILDS = ("test", "build", "check", "vet", "lint", "clippy", "typecheck")
_QUIET = ("-q", "--quiet")
_RESTORING = (*_QUIET, "-W", "--worktree", "-S", "--staged")
_LEASING = (*_QUIET, "--force-with-lease", "--force-if-includes", "-u", "--set-upstream", "-v", "--verbose")


def loses_nothing(kind: Kind, command: Command, commands: Sequence[Command], place: Place) -> bool:
    """Git answers for the present, so no command before this one may have changed what it is asked."""
    earlier = _may_run_before(command, commands)
    call = GitCall(command)
    folder = call.folder
    if not place.lookups or not place.in_project(folder) or not all(map(is_known, [folder, *command.words])):
        return False
    if any(name != "-C" for name, _ in call.leading.given) or any(n.startswith("GIT_") for n in command.environment):
        return False
    lookups = place.lookups()
    if kind is kinds.DESTROYS_REMOTE_WORK:
        return _is_lease_on_topic(call, folder, earlier, lookups)
    if call.subcommand == "branch" and [name for name, _ in call.options.given] == ["-D"]:
        return _deletes_merged_branches(call, folder, earlier, lookups)
    if kind is kinds.DISCARDS_COMMITS:
        return _makes_new_branches(call, earlier, lookups)
    if call.subcommand == "reset":
        return _only_moves_forward(call, folder, earlier, lookups)
    if call.subcommand == "rm":
        return _removes_only_committed(call, folder, earlier, lookups)
    if call.subcommand == "worktree":
        return _removes_clean_tree(call, earlier, lookups)
    if _takes_a_side(call):
        return _settles_untouched_conflicts(call, earlier, lookups)
    return _restores_without_loss(call, earlier, lookups)


def _restores_without_loss(call: GitCall, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """What the same script's edits, builds and tests did to a file is no work of the person's."""
    folder = call.folder
    if not all(_keeps_state(each, _ONLY_LOOK) or _is_build(each) for each in earlier):
        return False
    if files := _files_from_revision(call):
        return _replaces_nothing(files, folder, earlier, lookups)
    paths = _restored_paths(call)
    return bool(paths) and lookups.is_unchanged(folder, paths)


def _settles_untouched_conflicts(call: GitCall, earlier: Sequence[Command], lookups: Lookups) -> bool:
    others = [each for each in earlier if not (each.name == "git" and _takes_a_side(GitCall(each)))]
    if not all(_keeps_state(each, (*_ONLY_LOOK, "add")) or _is_build(each) for each in others):
        return False
    return bool(call.options.operands) and lookups.are_untouched_conflicts(call.folder, call.options.operands)


def _takes_a_side(call: GitCall) -> bool:
    names = [name for name, _ in call.options.given if name not in _QUIET]
    return call.subcommand == "checkout" and len(names) == 1 and names[0] in SIDE_OPTIONS.split()


def _is_build(command: Command) -> bool:
    entry = entry_of(command.name)
    is_build_tool = entry.has_subcommands and not entry.family and is_everyday(command)
    return is_build_tool and any(word in _BUILDS for word in subcommand_words(command)[:2])


def _makes_new_branches(call: GitCall, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """Without a commit before it, a branch that the script made holds nothing of its own."""
    branches = call.options.values("-B -C --force-create")
    if not branches or not all(_keeps_state(each, (*_ONLY_LOOK, "checkout", "switch", "pull")) for each in earlier):
        return False
    return all(lookups.is_new_branch(call.folder, branch) for branch in branches)


def _removes_clean_tree(call: GitCall, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """Twice forced, it removes a tree that is locked. A bare name may be the end of any tree's path."""
    if [name for name, _ in call.options.given] not in (["-f"], ["--force"]) or not all(map(_changes_nothing, earlier)):
        return False
    match call.options.operands:
        case ["remove", path] if path.startswith(("/", "./", "../", ".worktrees/", ".claude/worktrees/")):
            return lookups.is_clean_tree(resolve_path(call.folder, path))
    return False


def deletes_only_committed(subject: str, command: Command, commands: Sequence[Command], place: Place) -> bool:
    """Git can bring back a folder that holds nothing but what is committed."""
    if not place.lookups or not all(map(_only_looks, _may_run_before(command, commands))):
        return False
    deleted = [each for each in accesses_of(command) if each.kind == DELETE and place.show(each.path) == subject]
    return bool(deleted) and all(
        not each.glob
        and is_known(each.path)
        and each.path == each.spelled.rstrip("/")
        and each.path not in place.roots
        and (_is_lone_file(each.path, place) or place.lookups().is_all_committed(each.path))
        for each in deleted
    )


def _is_lone_file(path: str, place: Place) -> bool:
    """`rm -r FILE` does what `rm FILE` does."""
    is_own = place.in_project(path) and not credential_file(path.rpartition("/")[2])
    return is_own and place.lookups is not None and place.lookups().is_plain_file(path)


def stages_tracked_file(subject: str, command: Command, place: Place) -> bool:
    """`git add` shows nothing. What is added to a file that git has already is for the commit hook to judge."""
    call = GitCall(command)
    if not place.lookups or call.subcommand != "add" or call.leading.given or call.options.given:
        return False
    named = [each for each in accesses_of(command) if place.show(each.path) == subject]
    if not named or any(each.names_file and "<" in each.operator for each in command.redirects):
        return False
    tracked = place.lookups().tracked(command.folder, [each.path for each in named if is_known(each.path)])
    return all(each.path in {resolve_path("/", path) for path in tracked} for each in named)


def _may_run_before(command: Command, commands: Sequence[Command]) -> list[Command]:
    until = max(commands.index(command), command.overtaken_until)
    wrapper = command.wrapper
    while wrapper:
        if wrapper.name in ("trap", "alias"):
            until = len(commands)
        wrapper = wrapper.wrapper
    return [each for each in commands[:until] if each is not command]


def _only_looks(command: Command) -> bool:
    return _keeps_state(command, _ONLY_LOOK) and not any(each.names_file for each in command.redirects)


def _deletes_merged_branches(call: GitCall, folder: str, earlier: Sequence[Command], lookups: Lookups) -> bool:
    branches = call.options.operands
    moves_no_branch = all(_keeps_state(each, ("status", "log", "checkout", "switch")) for each in earlier)
    return moves_no_branch and bool(branches) and lookups.is_kept_elsewhere(folder, branches)


def adds_tree_beside(command: Command, place: Place) -> bool:
    """`git worktree add ../app-fix` makes a new folder beside the project."""
    call = GitCall(command)
    action, *targets = [str(word) for word in call.options.operands] or [""]
    if (call.subcommand, action) != ("worktree", "add") or call.leading.given or not targets:
        return False
    if any(each.names_file and each.target != "/dev/null" for each in command.redirects):
        return False
    path = resolve_path(command.folder, targets[0])
    above, _, own_name = place.root.rpartition("/")
    if not (above and place.exists and is_known(path) and path.startswith(f"{above}/")) or place.exists(path):
        return False
    first = path.removeprefix(f"{above}/").partition("/")[0]
    is_named_so = first.startswith((f"{own_name}-", f"{own_name}.", f"{own_name}_")) or "worktree" in first
    # In a home folder, names such as `bin` and `.config` have a meaning.
    is_plain_sibling = path == f"{above}/{first}" and not first.startswith(".") and not is_within(place.home, above)
    return is_named_so or is_plain_sibling


def _keeps_state(command: Command, subcommands: Sequence[str]) -> bool:
    if command.name == "git":
        call = GitCall(command)
        rebases_itself = call.subcommand == "rebase" and len(call.options.operands) < 2 and "commit" in subcommands
        return call.subcommand in subcommands or rebases_itself
    entry = entry_of(command.name)
    moves_files = entry.files is not None and entry.files.last is not None
    return not command.words or command.transparent or (bool(entry.files or entry.is_tool) and not moves_files)


def _removes_only_committed(call: GitCall, folder: str, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """A submodule goes with all that is in its folder."""
    paths = call.options.operands
    is_plain = all(name in ("-f", "--force", "-r", *_QUIET) for name, _ in call.options.given)
    if not (paths and is_plain and all(map(_changes_nothing, earlier)) and lookups.is_unchanged(folder, paths)):
        return False
    return not lookups.has_submodule(folder, paths)


def _restored_paths(call: GitCall) -> Sequence[str]:
    if call.subcommand not in ("restore", "checkout") or any(name not in _RESTORING for name, _ in call.options.given):
        return ()
    operands = call.options.operands
    # Any other revision is taken for a path that git does not have.
    return operands[1:] if call.subcommand == "checkout" and operands[:1] == ["HEAD"] else operands


def _only_moves_forward(call: GitCall, folder: str, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """`git reset --hard origin/main` as a fast-forward. A fetch before it may move that anywhere."""
    revisions = call.options.operands
    if len(revisions) != 1 or revisions[0] in ("HEAD", "@") or not all(map(_changes_nothing, earlier)):
        return False
    is_plain = all(name in ("--hard", *_QUIET) for name, _ in call.options.given)
    return is_plain and lookups.resets_without_loss(folder, revisions[0])


def _changes_nothing(command: Command) -> bool:
    return _keeps_state(command, ("status", "diff", "log", "show")) and _only_looks(command)


def _replaces_nothing(files: Sequence[str], folder: str, earlier: Sequence[Command], lookups: Lookups) -> bool:
    """Only single files count: in a folder, another revision may overwrite an untracked one."""
    tracked = lookups.tracked(folder, files)
    present = [file for file in files if f"{folder}/{file}" in tracked]
    new = [file for file in files if file not in present]
    # A pattern names no path of its own, and a folder that is gone from the disk may still be staged.
    if any(set(file) & set("*?[:\\") or not lookups.is_vacant(f"{folder}/{file}") for file in new):
        return False
    if new and (lookups.tracked(folder, new) or not all(map(_changes_nothing, earlier))):
        return False
    return not present or lookups.is_unchanged(folder, present)


def _files_from_revision(call: GitCall) -> Sequence[str]:
    names, operands = {name for name, _ in call.options.given}, call.options.operands
    if call.subcommand == "checkout" and not names and call.words[1:2] == ["--"] and operands[0] != "HEAD":
        return operands[1:]
    if call.subcommand == "restore" and call.options.has("-s --source") and names <= {*_RESTORING, "--source", "-s"}:
        return operands
    return ()


def _is_lease_on_topic(call: GitCall, folder: str, earlier: Sequence[Command], lookups: Lookups) -> bool:
    names = [name for name, _ in call.options.given]
    if call.subcommand != "push" or "--force-with-lease" not in names or not set(names) <= set(_LEASING):
        return False
    remote, *refspecs = [str(word) for word in call.options.operands] or [""]
    # Only a remote's name leads to its default branch.
    if ":" in remote or any(refspec.startswith(("+", ":")) or "*" in refspec for refspec in refspecs):
        return False
    names_branches = refspecs and not {"HEAD", "@"}.intersection(refspecs)
    if not names_branches and not all(_keeps_state(each, _STAY_ON_BRANCH) for each in earlier):
        return False
    return all(lookups.pushes_to_topic(folder, remote, refspec) for refspec in refspecs or [""])
