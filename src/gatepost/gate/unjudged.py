"""Versions of files that trusted history holds, though nobody judged them.

A push is judged on its net change, so a workflow that one commit adds and the next reverts is no finding. The first
commit is then trusted history. A later push of it, or of work on top of it, must answer for that workflow.
"""

from __future__ import annotations

from gatepost.git.entries import Entry, commit_entries, tree_entries
from gatepost.git.refs import TRACKING, symbolic_target
from gatepost.rules.trigger import NET_SCOPES
from gatepost.state.passed_over import PassedOver, Push

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from gatepost.gate.net import Stretch
    from gatepost.gate.session import Gate
    from gatepost.git.entries import Version

# How many commits before and after an unrecorded one are searched for an edit and its revert.
_WINDOW = 50
_REFLOGS = ("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--format=%H")


class Unjudged:
    def __init__(
        self, gate: Gate, nearest: Collection[str], trusted: Callable[[], Collection[str]], *, has_reflogs: bool
    ) -> None:
        """`trusted` gives the tips of the destination's trusted history, and `nearest` are those known without asking.

        A server has no reflogs to go by.
        """
        self._gate = gate
        self._repository = gate.repository
        self._nearest = set(nearest)
        self._trusted = trusted
        self._has_reflogs = has_reflogs
        self._record = PassedOver(gate.state_folder)
        self._former_tips: dict[tuple[str, ...], set[str]] = {}

    def remember(self, stretches: Iterable[Stretch]) -> bool:
        """False if the state cannot be written."""
        try:
            self._record.add([(Push(s.tip, s.starts), s.commits[:-1]) for s in stretches if len(s.commits) > 1])
        except OSError:
            return False
        return True

    def in_commit(self, commit: str, *, is_pushed: bool = False) -> dict[str, Entry]:
        """By path, each from the last judged version to the commit's. `is_pushed` where a ref is to point at it."""
        if commit in self._nearest:
            return {}
        pushes = self._record.pushes_over(commit)
        # It may have come by another clone, or before the record began. Where a branch merely starts from an older
        # commit, a server cannot tell that from one which was never a tip.
        is_doubtful = pushes or (not self._was_a_tip(commit) if self._has_reflogs else is_pushed)
        if not is_doubtful or commit in self._trusted():
            return {}
        if pushes:
            return {entry.path: entry for push in pushes for entry in self._passed_over(commit, push)}
        return self._reverted_since(commit)

    def between(self, starts: list[str], tip: str) -> dict[str, Entry]:
        """What a tip holds or has edited of the unjudged versions in `starts`. An entry that ends as it began stays."""
        found = {}
        for start in starts:
            if not (unjudged := self.in_commit(start)):
                continue
            since = {entry.path: entry.new for entry in tree_entries(self._repository, start, tip)}
            for path, entry in unjudged.items():
                found[path] = Entry(path, entry.olds, since.get(path, entry.new))
        return found

    def _passed_over(self, commit: str, push: Push) -> list[Entry]:
        repository = self._repository
        first = push.starts[0] if push.starts else None
        entries = {entry.path: entry for entry in tree_entries(repository, first, commit)}
        for start in push.starts[1:]:
            differing = {entry.path for entry in tree_entries(repository, start, commit)}
            entries = {path: entry for path, entry in entries.items() if path in differing}
        entries |= self.between(push.starts, commit)
        if not repository.commit(push.tip):
            return list(entries.values())
        # What the tip of that push has too was judged with it.
        return [entries[e.path] for e in tree_entries(repository, commit, push.tip) if e.path in entries]

    def _was_a_tip(self, commit: str) -> bool:
        """Most branches start from the default one, so its log is read before those of all the others."""
        folders = [f"{TRACKING}{name}/" for name in self._gate.trust.remotes]
        defaults: list[str] = []
        for head in (folder + "HEAD" for folder in folders):
            target = symbolic_target(self._repository, head)
            if target and target.startswith(tuple(folders)):
                defaults += [head, target]
        return commit in self._logged(*defaults) or commit in self._logged(*(f"--glob={each}*" for each in folders))

    def _logged(self, *refs: str) -> set[str]:
        if refs not in self._former_tips:
            self._former_tips[refs] = set(self._repository.lines(*_REFLOGS, *refs, "--") if refs else ())
        return self._former_tips[refs]

    def _reverted_since(self, commit: str) -> dict[str, Entry]:
        """The watched files that trusted history changed shortly before the commit, and put back soon after."""
        repository = self._repository
        before = self._edits(repository.lines("rev-list", "--topo-order", f"--max-count={_WINDOW}", commit, "--"))
        if not before:
            return {}
        trusted = set(self._trusted())
        feed = "".join(f"{tip}\n" for tip in (*trusted, f"^{commit}")).encode()
        later = repository.lines("rev-list", "--ancestry-path", "--topo-order", "--reverse", "--stdin", feed=feed)
        tips = trusted.intersection(later)
        reverted = {}
        for path, edits in self._edits(later[:_WINDOW]).items():
            if path not in before:
                continue
            version, restored = before[path][0].new, {edit.new for edit in edits}
            id = version[1] if version else None
            if any(repository.objects.resolve(f"{tip}:{path}") == id for tip in tips):
                continue
            if undone := [edit for edit in before[path] if _first_old(edit) in restored - {version}]:
                reverted[path] = Entry(path, undone[0].olds[:1], version)
        return reverted

    def _edits(self, commits: list[str]) -> dict[str, list[Entry]]:
        """Of watched files, in the commits' order."""
        engine = self._gate.engine(NET_SCOPES)
        edits: dict[str, list[Entry]] = {}
        for entries in commit_entries(self._repository, commits).values():
            for entry in entries:
                if engine.watches(entry.path):
                    edits.setdefault(entry.path, []).append(entry)
        return edits


def _first_old(entry: Entry) -> Version | None:
    return entry.olds[0] if entry.olds else None
