"""When a rule module runs, and the one pass that finds all keywords. A module is imported once a trigger fires."""

from __future__ import annotations

from gatepost.parsers.word_search import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from gatepost.model.change import Change
    from gatepost.model.context import Context

    # A keyword, and where it starts in `Excerpt.data`.
    Hit = tuple[str, int]


# Secret values: judged everywhere, also in commits from before the install.
SECRET = "secret"
# Wrong in itself: also judged in messages and in an audit of the tree.
INHERENT = "inherent"
# Judged on a ref's net change, not commit by commit.
DEPENDENCY = "dependency"
# New hosts, and scripts that add git remotes: judged in each commit.
HOST = "host"
# Everything else: judged on the net change of a push or range, and in each commit of a patch.
EDIT = "edit"

EVERY_SCOPE = (SECRET, INHERENT, HOST, DEPENDENCY, EDIT)
NET_SCOPES = (DEPENDENCY, EDIT)
MOST_KEYWORDS = 500_000
# Each search so far, with its keywords.
_searches: list[tuple[Words, list[str]]] = []


class Trigger:
    """Names a module in `rules`, such as `ci.pipelines`.

    Where `paths` (see `parsers.path_patterns`) or `when` matches, the engine calls the module's
    `judge(change, context)`. Where one of the lower-case `keywords` is in the added text, in any
    letter case, it calls `scan(change, excerpt, hits, context)` with the hits in order. Both
    give findings. `when` runs on every file, so it must be cheap and import nothing.

    A merge that only picks among its parents' lines is judged by the `in_any_merge` triggers alone, by `when`.
    """

    def __init__(
        self,
        module: str,
        *,
        scope: str = EDIT,
        paths: Iterable[str] = (),
        when: Callable[[Change, Context], bool] | None = None,
        keywords: Iterable[str] = (),
        in_any_merge: bool = False,
    ) -> None:
        self.module = module
        self.scope = scope
        self.paths = paths
        self.when = when
        self.keywords = keywords
        self.in_any_merge = in_any_merge


def search_for(keywords: Collection[str]) -> tuple[Words, list[str]]:
    """A search for these and perhaps others, and all that it looks for. To compile one more takes milliseconds."""
    for words, searched in _searches:
        if set(searched).issuperset(keywords):
            return words, searched
    searched = list(dict.fromkeys(keywords))
    _searches.append((Words(*map(str.encode, searched), caseless=True), searched))
    return _searches[-1]


class KeywordFinder:
    def __init__(self, triggers: Iterable[Trigger], others: Iterable[Trigger] = ()) -> None:
        """The keywords of `others` are looked for too and dropped, so that all finders compile one search."""
        owners: dict[str, list[str]] = {}
        for trigger in triggers:
            for keyword in dict.fromkeys(trigger.keywords):
                owners.setdefault(keyword, []).append(trigger.module)
        self.keywords = list(owners)
        self.words, searched = search_for([*(keyword for trigger in others for keyword in trigger.keywords), *owners])
        self._owners = [(keyword, owners.get(keyword, ())) for keyword in searched]

    def find(self, data: bytes) -> dict[str, list[Hit]] | None:
        """Each module's hits, in order. None where there are more than `MOST_KEYWORDS`."""
        hits: dict[str, list[Hit]] = {}
        count = 0
        for matches in self.words.find_all(data):
            for index, start, _ in matches:
                keyword, modules = self._owners[index]
                if modules:
                    count += 1
                    for module in modules:
                        hits.setdefault(module, []).append((keyword, start))
            if count > MOST_KEYWORDS:
                return None
        return hits
