"""Which commits are in a range, and the messages of commits and tags."""

from __future__ import annotations

from gatepost.git.entries import commit_entries
from gatepost.git.process import GitError, missing_object_repair

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator

    from gatepost.git.entries import Entry
    from gatepost.git.objects import GitObject
    from gatepost.git.repository import Repository

    # Each commit's parents, oldest commit first.
    Graph = dict[str, list[str]]


def commits_between(
    repository: Repository, tips: Iterable[str], known: Iterable[str] = (), remotes: Iterable[str] = ()
) -> Graph:
    """The commits that `tips` reach, less those that the `known` commits or the `remotes` have."""
    return start_commits_between(repository, tips, known, remotes)()


def start_commits_between(
    repository: Repository, tips: Iterable[str], known: Iterable[str] = (), remotes: Iterable[str] = ()
) -> Callable[[], Graph]:
    """Git works on `commits_between` until the result is called for."""
    feed = "".join([*(f"{tip}\n" for tip in tips), *(f"^{id}\n" for id in known)]).encode()
    if not feed:
        return dict
    globs = [f"--glob=refs/remotes/{name}/*" for name in remotes]
    git = repository.start("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", "--not", *globs)
    unsent = git.begin(feed)

    def read() -> Graph:
        return {commit: parents for commit, *parents in map(str.split, git.output(unsent).decode().splitlines())}

    return read


def file_edits(repository: Repository, path: str, revisions: Iterable[str], most: int) -> list[Entry]:
    """What the newest commits, other than merges, did to a file. Newest first."""
    words = ("rev-list", "--no-merges", "--topo-order", f"--max-count={most}", *revisions)
    commits = repository.lines(*words, "--", f":(top,literal){path}")
    by_commit = commit_entries(repository, commits) if commits else {}
    return [entry for entries in by_commit.values() for entry in entries if entry.path == path]


def peel(repository: Repository, id: str) -> list[GitObject]:
    """The tags that lead from an id, and last the commit, tree or blob that they end at."""
    found = _present(repository, repository.objects.read(id), id)
    if found.kind != "tag":
        return [found]
    return [found, *peel(repository, found.data.partition(b"\n")[0].removeprefix(b"object ").decode())]


def read_commits(repository: Repository, ids: Collection[str]) -> Iterator[GitObject]:
    found = repository.objects.stream(list(ids))
    return (_present(repository, record, id) for record, id in zip(found, ids, strict=True))


def message_of(record: GitObject) -> bytes:
    """Of a commit or a tag."""
    return record.data.partition(b"\n\n")[2]


def _present(repository: Repository, found: GitObject | None, id: str) -> GitObject:
    if found is None:
        raise GitError(f"object {id} is missing. {missing_object_repair(repository.folder)}")
    return found
