"""Which tracking refs hold a remote's own branches.

Anything can be fetched to any name, so the name proves nothing. The refspecs in config and the
ref's log say where its value came from.
"""

from __future__ import annotations

from gatepost.git.refs import BRANCHES, TRACKING, Reflogs, exact_commit, refs_under, symbolic_target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from gatepost.git.repository import Repository

USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
# Where forges keep pull requests, and the names that people fetch them to. A number follows.
_REQUEST_FOLDERS = ("pull", "pull-requests", "merge-requests", "changes", "pr", "mr")
# How a fetch logs a new ref whose source is no branch.
_NOT_FROM_A_BRANCH = ("storing ref", "storing tag")
_RENAMED = "remote: renamed "


class RemoteBranches:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._reflogs = Reflogs(repository)
        self._refspecs = repository.config.named("remote", "fetch")
        self._urls = repository.config.remotes()
        self._named_refs: dict[str, list[tuple[str, str, str]]] = {}
        self._branches: dict[str, tuple[str, str] | None] = {}

    def tips(self, remote: str, is_wanted: Callable[[str], bool]) -> list[str]:
        """The last known tips of the branches with wanted names. A remote may have thousands, each with a log."""
        if remote not in self._named_refs:
            refs = refs_under(self._repository, f"{TRACKING}{remote}/")
            refs.pop(f"{TRACKING}{remote}/HEAD", None)
            names = ((self._configured_branch(remote, ref), ref, id) for ref, id in refs.items())
            self._named_refs[remote] = [(name, ref, id) for name, ref, id in names if name is not None]
        wanted = [(name, ref, id) for name, ref, id in self._named_refs[remote] if is_wanted(name)]
        for name, ref, id in wanted:
            if ref not in self._branches:
                self._branches[ref] = self._as_logged(remote, ref, id, name)
        return [branch[1] for _, ref, _ in wanted if (branch := self._branches[ref])]

    def default(self, remote: str) -> tuple[str, str] | None:
        """The name and tip of the default branch."""
        return next(filter(None, (self._branch(remote, ref, id) for ref, id in self._likely_defaults(remote))), None)

    def default_name(self, remote: str) -> str | None:
        """Also where something else was fetched over its tracking ref, so that its tip is not known."""
        if default := self.default(remote):
            return default[0]
        return next((ref.removeprefix(f"{TRACKING}{remote}/") for ref, _ in self._likely_defaults(remote)), None)

    def _likely_defaults(self, remote: str) -> Iterator[tuple[str, str]]:
        prefix = f"{TRACKING}{remote}/"
        named = symbolic_target(self._repository, prefix + "HEAD")
        candidates = [named] if named and named.startswith(prefix) else []
        for ref in [*candidates, *(prefix + name for name in USUAL_DEFAULTS)]:
            if id := exact_commit(self._repository, ref):
                yield ref, id

    def _branch(self, remote: str, ref: str, id: str) -> tuple[str, str] | None:
        """The branch that the ref stands for, and the newest value that came from it."""
        name = self._configured_branch(remote, ref)
        return None if name is None else self._as_logged(remote, ref, id, name)

    def _as_logged(self, remote: str, ref: str, id: str, name: str) -> tuple[str, str] | None:
        messages = self._reflogs.messages(ref)
        if not messages:
            # The log may be switched off or have expired.
            return None if _names_a_request(name) else (name, id)
        action, _, result = messages[-1].rpartition(": ")
        if result in _NOT_FROM_A_BRANCH and ":" not in action:
            # A refspec that has since left the config made it, so the plain fetches after that prove nothing.
            return None
        logged_as = ref
        for age, message in enumerate(messages):
            if message.startswith(_RENAMED):
                logged_as = message.removeprefix(_RENAMED).partition(" ")[0]
            elif self._came_from_branch(message, remote, logged_as, name):
                return self._as_it_was(ref, age, name) if age else (name, id)
        # The value before the first logged update is the clone's.
        return None if result.startswith("storing ") else self._as_it_was(ref, len(messages), name)

    def _as_it_was(self, ref: str, updates: int, name: str) -> tuple[str, str] | None:
        id = self._reflogs.value_before(ref, updates)
        return (name, id) if id else None

    def _configured_branch(self, remote: str, ref: str) -> str | None:
        """None if a refspec in config fetches anything but this remote's branch to the ref."""
        name = ref.removeprefix(f"{TRACKING}{remote}/")
        for owner, refspec in self._refspecs:
            source = _source_of(ref, refspec)
            if source is None:
                continue
            is_branch = source.startswith(BRANCHES) or (source == name and not _names_a_request(name))
            if not is_branch or self._urls.get(owner) != self._urls.get(remote):
                return None
            name = source.removeprefix(BRANCHES)
        return name

    def _came_from_branch(self, message: str, remote: str, ref: str, name: str) -> bool:
        """A fetch or pull logs its own command line, and then the kind of update."""
        if message == "update by push" or message.startswith("clone: "):
            return True
        action, _, result = message.rpartition(": ")
        words = action.split()
        if words[:1] not in (["fetch"], ["pull"]) or result in _NOT_FROM_A_BRANCH or "--stdin" in words:
            return False
        if ":" not in action:
            return True
        folder = ref.removesuffix(name)
        refspecs = [word.removeprefix("--refmap=") for word in words]
        # A fetch into the remote's HEAD moves the branch that it stands for.
        sources = {_source_of(target, refspec) for refspec in refspecs for target in (ref, folder + "HEAD")}
        sources -= {None, BRANCHES + "HEAD"}
        if not sources:
            return True
        spellings = {BRANCHES + name} if _names_a_request(name) else {BRANCHES + name, f"heads/{name}", name}
        this_remote = {folder.removeprefix(TRACKING).rstrip("/"), *self._urls.get(remote, ())}
        named = [word for word in words[1:] if not word.startswith("-") and not word.isdigit()]
        return sources <= spellings and not this_remote.isdisjoint(named[:1])


def _source_of(ref: str, refspec: str) -> str | None:
    """What the refspec fetches to this ref, if anything."""
    source, _, target = refspec.removeprefix("+").rpartition(":")
    if target.startswith("remotes/"):
        target = "refs/" + target
    start, star, end = target.partition("*")
    if not star:
        return (source or "HEAD") if target == ref and ":" in refspec else None
    if not (source and ref.startswith(start) and ref[len(start) :].endswith(end)):
        return None
    found = source.replace("*", ref[len(start) : len(ref) - len(end)])
    # `refs/pull/*/head:refs/remotes/origin/*` fits `origin/main`, but no request has that number.
    is_impossible = _names_a_request(source.replace("*", "1")) and not _names_a_request(found)
    return None if is_impossible else found


def _names_a_request(name: str) -> bool:
    folder, _, rest = name.removeprefix("refs/").replace("pr-", "pr/", 1).partition("/")
    return folder in _REQUEST_FOLDERS and rest.partition("/")[0].isdigit()
