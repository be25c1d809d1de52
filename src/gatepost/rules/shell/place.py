"""Where a script would run."""

from __future__ import annotations

from gatepost.model.command import READ, Access, readable, resolve_path
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Protocol

    from gatepost.rules.shell.kinds import Objection

    class Lookups(Protocol):
        """What only the disk and git can tell. Each errs towards the answer that stops a command."""

        def files_below(self, folder: str, *, hidden: bool) -> Iterable[str]: ...
        def ignored(self, folder: str, paths: Sequence[str]) -> set[str]: ...
        def tracked(self, folder: str, paths: Sequence[str]) -> set[str]: ...
        def depends_on(self, folder: str, ecosystem: str, name: str) -> bool: ...
        def has_program(self, folder: str, name: str) -> bool: ...
        def defines(self, folder: str, ecosystem: str, name: str) -> bool: ...
        def has_logged_in(self, host: str, home: str) -> bool: ...
        def is_in_use(self, folder: str, home: str) -> bool: ...
        def has_submodule(self, folder: str, pathspecs: Sequence[str]) -> bool: ...
        def is_all_committed(self, path: str) -> bool: ...
        def is_kept_elsewhere(self, folder: str, branches: Sequence[str]) -> bool: ...
        def is_unchanged(self, folder: str, pathspecs: Sequence[str]) -> bool: ...
        def resets_without_loss(self, folder: str, revision: str) -> bool: ...
        def is_plain_file(self, path: str) -> bool: ...
        def are_untouched_conflicts(self, folder: str, files: Sequence[str]) -> bool: ...
        def is_clean_tree(self, path: str) -> bool: ...
        def is_vacant(self, path: str) -> bool: ...
        def is_new_branch(self, folder: str, branch: str) -> bool: ...
        def remotes(self, folder: str, *, pushes: bool) -> list[tuple[str, str]]: ...
        def pushes_to_topic(self, folder: str, remote: str, refspec: str) -> bool: ...


TEMP_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp")


class Place:
    """All paths are absolute, and none need exist.

    `resolve` is for callers with a disk: it gives the real paths that an access reaches through symlinks and globs.
    `exists` is for those whose root is on it, and so is `lookups`, which is called only when a command needs one.
    `masks_results` says whether secrets are masked in what a command prints. It is None where no model reads that.
    `policy_sets` says whether policy gives a rule its verdict, which then holds for the rule's milder cases too.
    `aliases` are other spellings of the root, and its linked work trees. `protected` folders hold Gatepost's state.
    Where the root is a linked worktree, its `main_checkout` holds the same project and may be read too.
    """

    def __init__(
        self,
        root: str,
        *,
        home: str = "/home/user",
        folder: str | None = None,
        trusted_hosts: Sequence[str] = (),
        allow: Sequence[str] = (),
        deny: Sequence[str] = (),
        temp: Sequence[str] = (),
        aliases: Sequence[str] = (),
        main_checkout: str = "",
        protected: Sequence[str] = (),
        variables: Mapping[str, str] | None = None,
        resolve: Callable[[Access], Iterable[str]] | None = None,
        exists: Callable[[str], bool] | None = None,
        lookups: Callable[[], Lookups] | None = None,
        masks_results: bool | None = None,
        policy_sets: Callable[[str], bool] | None = None,
    ) -> None:
        self.root = resolve_path("/", root)
        self.roots = (self.root, *aliases)
        self.home = resolve_path("/", home)
        main_checkout = main_checkout if exists else main_checkout or _checkout_above(self.root)
        self.main_checkout = "" if main_checkout and is_within(self.home, main_checkout) else main_checkout
        self.folder = folder or self.root
        self.trusted_hosts = trusted_hosts
        self.allow = allow
        self.deny = deny
        self.temp = (*temp, *TEMP_FOLDERS)
        self.protected = (*protected, f"{self.home}/.local/state/gatepost", f"{self.home}/.config/gatepost")
        self._protected_spellings: list[str] = []
        self.variables = {"HOME": self.home, "TMPDIR": self.temp[0], "USER": "user", **(variables or {})}
        self.resolve = resolve
        self.exists = exists
        self.lookups = lookups
        self.policy_sets = policy_sets
        self.masks_results = masks_results
        # What was said of each use of a path, where no disk is asked. The variants of a CI script repeat them.
        self.judged: dict[tuple[object, ...], list[Objection]] = {}

    def protected_spellings(self) -> list[str]:
        """Each as it is named and as its symlinks lead. Only a write asks, since that takes a look at the disk."""
        if not self._protected_spellings:
            resolve = self.resolve or (lambda _: ())
            real = [path for named in self.protected for path in resolve(Access(READ, named))]
            self._protected_spellings = list(dict.fromkeys([*self.protected, *real]))
        return self._protected_spellings

    def in_project(self, path: str) -> bool:
        return any(is_within(path, root) for root in self.roots)

    def may_read(self, path: str) -> bool:
        return self.in_project(path) or self.in_temp(path) or is_within(path, self.main_checkout or self.root)

    def in_temp(self, path: str) -> bool:
        """A home folder is no scratch space, even where it lies in the temp folder."""
        return any(
            is_within(path, temp)
            and (not is_within(path, self.home) or (is_within(temp, self.home) and temp != self.home))
            for temp in self.temp
        )

    def relative(self, path: str) -> str:
        """From the root or from `~`, whichever is nearer."""
        start, sign = (self.home, "~/") if is_within(path, self.home) else ("", "")
        for root in self.roots:
            if len(root) > len(start) and root != "/" and is_within(path, root):
                start, sign = root, ""
        if not start:
            return path
        return (sign + path[len(start) :].lstrip("/")).rstrip("/") or "."

    def show(self, path: str) -> str:
        return short(readable(self.relative(path)), 60)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def _checkout_above(root: str) -> str:
    """For a root that git cannot be asked about: the main checkout, told from where worktrees are commonly kept."""
    return next((root.partition(name)[0] for name in ("/.worktrees/", "/.claude/worktrees/") if name in root), "")


def label(word: str) -> str:
    """A word of a command, cut so that it can carry no sentence and no whole token."""
    return short(readable("".join(word.split()[:1])), 30)
