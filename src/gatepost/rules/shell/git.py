"""What git's arguments can do to the hooks, the remotes and the refs that are trusted."""

from __future__ import annotations

from gatepost.known.programs.git import HOOKED_SUBCOMMANDS, SIDE_OPTIONS
from gatepost.model.command import UNKNOWN, Command, Word, is_known, resolve_path
from gatepost.rules.shell import kinds
from gatepost.rules.shell.git_call import GitCall
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import Place, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TRANSFERS = ("push", "fetch", "pull", "clone", "ls-remote")


def check(command: Command, place: Place) -> Iterator[Objection]:
    call = GitCall(command)
    subcommand, options, operands = call.subcommand, call.options, call.options.operands
    if subcommand in _TRANSFERS and operands and ":" in operands[0]:
        from gatepost.rules.shell.git_remotes import remote_at

        operands[0] = Word(remote_at(operands[0], call, command, place) or operands[0])
    if subcommand in ("config", "clone") or call.leading.has("-c --config-env"):
        from gatepost.rules.shell.git_settings import check_call

        yield from check_call(call, place)
    if call.leading.values("--exec-path") or (
        options.has("--template --separate-git-dir") and subcommand in ("init", "clone")
    ):
        yield Objection(kinds.SWAPS_HOOKS)
    # A short or odd name may be an alias.
    if subcommand in HOOKED_SUBCOMMANDS or not subcommand.isalpha() or len(subcommand) < 4:
        yield from _check_hooked(call)
    if subcommand in HOOKED_SUBCOMMANDS and _borrows_git_folder(call, place):
        yield Objection(kinds.SWAPS_HOOKS)
    if _forges_tracking_ref(call):
        yield _forgery(call, command, place)
    if subcommand in _TRANSFERS:
        yield from _transfer(call, place)
    if (
        subcommand == "checkout"
        and (options.has(SIDE_OPTIONS) or _names_files(operands, command, place))
        and not options.has("-b -B --orphan -t --track")
    ):
        yield Objection(kinds.DISCARDS_WORK)
    if subcommand == "grep" and any(word.startswith(("-O", "--open")) for word in call.words):
        yield Objection(kinds.OPENS_IN_PROGRAM)


def _check_hooked(call: GitCall) -> Iterator[Objection]:
    subcommand, options, operands = call.subcommand, call.options, call.options.operands
    if options.abbreviates("--no-verify", 6) or (subcommand in ("commit", "am") and options.has("-n")):
        yield Objection(kinds.SKIPS_HOOKS)
    unknown = [
        word for word in (*operands[:1], *(name for name, _ in options.given)) if word.lstrip("-")[:1] == UNKNOWN
    ]
    if unknown and subcommand in ("commit", "push") and "--" not in call.words:
        yield Objection(kinds.COMMITS_UNKNOWN_ARGUMENT)


def _borrows_git_folder(call: GitCall, place: Place) -> bool:
    """The project's files are committed or pushed through another repository, whose hooks are not ours."""
    folder = call.folder
    tree = resolve_path(folder, "".join(call.leading.values("--work-tree")[-1:]))
    own = [f"{top}/.git" for top in (tree, *place.roots)]
    return any(resolve_path(folder, given) not in own for given in call.leading.values("--git-dir"))


def _names_files(operands: list[Word], command: Command, place: Place) -> bool:
    """Rather than a branch. Only the disk can tell `Makefile` from `main`, or `fix/node.js` from a file."""
    if len(operands) == 1 and place.exists and is_known(operands[0]) and "*" not in operands[0]:
        folder = "/".join(GitCall(command).leading.values("-C"))
        return place.exists(resolve_path(resolve_path(command.folder, folder), operands[0]))
    suffix = operands[-1].rpartition("/")[2].rpartition(".") if operands else ("", "", "")
    return len(operands) > 1 or (bool(suffix[1]) and suffix[2].isalpha() and suffix[2] != "x")


def _forgery(call: GitCall, command: Command, place: Place) -> Objection:
    from gatepost.rules.shell.git_remotes import fetches_beside_remotes

    objection = Objection(kinds.FORGES_TRACKING_REF)
    if fetches_beside_remotes(call, command, place):
        objection.milder = Objection(kinds.FETCHES_BESIDE_REMOTES)
    return objection


def _forges_tracking_ref(call: GitCall) -> bool:
    subcommand, operands = call.subcommand, call.options.operands
    if subcommand in ("update-ref", "symbolic-ref"):
        writes = len(operands) > 1 and not call.options.has("-d")
        # A commit to a symbolic ref moves the ref that it points to.
        moved = "".join(operands if subcommand == "symbolic-ref" else operands[:1])
        words_the_log = subcommand == "update-ref" and call.options.has("-m")
        is_trusted = any(sign in moved for sign in ("remotes/", "replace/", UNKNOWN))
        return call.options.has("--stdin") or (writes and (is_trusted or words_the_log))
    if subcommand == "reflog":
        return _edits_tracking_log(call)
    if subcommand == "remote":
        return operands[:1] == ["set-head"] and len(operands) > 2
    if subcommand not in ("fetch", "pull", "push"):
        return False
    remote, refspecs = "".join(operands[:1]), operands[1:] + call.options.values("--refmap")
    return call.options.has("--stdin") or any(_is_forging_refspec(subcommand, remote, each) for each in refspecs)


def _is_forging_refspec(subcommand: str, remote: str, refspec: str) -> bool:
    source, _, target = refspec.lstrip("+").partition(":")
    target = target.removeprefix("refs/")
    # A local branch named `origin/main` is found before the tracking ref.
    if subcommand != "push" and target.removeprefix("heads/").startswith(f"{remote}/"):
        return True
    honest = f"remotes/{remote}/{source.removeprefix('refs/heads/')}"
    # A pull request's head is commonly kept as origin/pr/N or origin/pr-N.
    is_numbered = target.startswith(f"remotes/{remote}/pr/") or target.removeprefix(f"remotes/{remote}/pr-").isdigit()
    is_pull_request = subcommand == "fetch" and remote.isalnum() and is_numbered
    return target.startswith(("remotes/", "*")) and target != honest and not is_pull_request


def _edits_tracking_log(call: GitCall) -> bool:
    """A tracking ref's log tells what was fetched into it."""
    action, *refs = call.options.operands or [Word("")]
    if action not in ("expire", "delete", "drop", "write") or call.options.has("-n --dry-run"):
        return False
    is_local = ("HEAD", "stash", "refs/stash", "refs/heads/")
    named = [ref for ref in refs[: 1 if action == "write" else None] if not ref.startswith(is_local)]
    return call.options.has("--all") or any("/" in ref or UNKNOWN in ref for ref in named)


def _transfer(call: GitCall, place: Place) -> Iterator[Objection]:
    operands = call.options.operands
    target = "".join(([word for word in operands if "://" in word] or operands or call.options.values("--repo"))[:1])
    pushes = call.subcommand == "push"
    if pushes and any(word.startswith(("+", ":")) for word in operands[1:]) and not call.options.has("-n --dry-run"):
        yield Objection(
            kinds.DESTROYS_REMOTE_WORK,
            fix="Try `git push --dry-run` first, and ask the user before going on.",
        )
    if any(char in target for char in ":/") or target.endswith(".git") or target == "..":
        yield from _check_location(target, place, pushes=pushes)


def _check_location(target: str, place: Place, *, pushes: bool) -> Iterator[Objection]:
    """A URL or a path that stands in place of a remote's name."""
    from gatepost.parsers.urls import parse_url
    from gatepost.rules.remote.trusted_hosts import is_trusted, name_of

    url = None if target.startswith("ext::") else parse_url(target)
    hosts = [("host", name_of(url, by_owner=True)), ("host", url.host)] if url else []
    where = label(url.host) if url else ""
    if pushes or target.startswith("ext::"):
        yield Objection(kinds.PUSHES_TO_URL if pushes else kinds.COMMAND_AS_REMOTE, where, subjects=hosts)
    elif url and not is_trusted(url, place.trusted_hosts):
        yield Objection(
            kinds.FETCHES_REPOSITORY,
            where,
            fix="Ask the user before fetching it.",
            subjects=hosts,
        )
