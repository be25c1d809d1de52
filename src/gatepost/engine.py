"""Send each changed file to the rules that it concerns."""

from __future__ import annotations

from importlib import import_module

from gatepost.model import MAX_FILE_BYTES
from gatepost.model.context import Context
from gatepost.model.finding import REVIEW
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.rules.registry import all_triggers
from gatepost.rules.trigger import EVERY_SCOPE, MOST_KEYWORDS, KeywordFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator
    from types import ModuleType

    from gatepost.model.change import Change, ChangeSet
    from gatepost.model.context import Base
    from gatepost.model.finding import Finding
    from gatepost.policy import Policy

_judges: dict[str, ModuleType] = {}


class Engine:
    """The rules of some scopes (see `rules.trigger`), ready to judge any number of change sets."""

    def __init__(
        self,
        base: Base,
        policy: Policy,
        scopes: Collection[str] = EVERY_SCOPE,
        *,
        extra_check: Callable[[Change], Iterable[Finding]] | None = None,
    ) -> None:
        """`extra_check` is for a rule that needs the disk, which nothing here may touch."""
        self._extra_check = extra_check
        self._base = base
        self._policy = policy
        triggers = [trigger for trigger in all_triggers() if trigger.scope in scopes]
        paths: dict[str, list[str]] = {}
        for trigger in triggers:
            paths.setdefault(trigger.module, []).extend(trigger.paths)
        self._paths = PathMatcher(paths)
        self._conditions = [(trigger.module, trigger.when) for trigger in triggers if trigger.when]
        self._in_any_merge = {trigger.module for trigger in triggers if trigger.in_any_merge}
        self._keywords = KeywordFinder(triggers, all_triggers())

    def expect_much(self) -> None:
        """Get ready for more text than an everyday commit holds."""
        self._keywords.words.compile()

    def watches(self, path: str) -> bool:
        """Whether a rule asks for this file by its path."""
        return bool(self._paths.labels(path))

    def judge(self, changes: ChangeSet) -> list[Finding]:
        """The findings that stand under the policy."""
        policy = self._policy
        findings = self._find(changes, policy.trusted_hosts)
        if policy.floors and policy.trusted_hosts != policy.floor_hosts:
            # A repository's own hosts lift nothing that has a floor.
            firm = [f for f in self._find(changes, policy.floor_hosts) if policy.floor(f.rule, f.risk)]
            places = {(finding.rule, finding.path, finding.risk) for finding in firm}
            findings = firm + [f for f in findings if (f.rule, f.path, f.risk) not in places]
        return policy.apply(policy.with_denied_packages(findings, changes))

    def _find(self, changes: ChangeSet, trusted_hosts: list[str]) -> list[Finding]:
        context = Context(changes, self._base, trusted_hosts, self._policy.token_formats)
        findings = []
        for change in changes.to_judge():
            for finding in self._run_rules(change, context):
                finding.commit = changes.commit
                about = change if finding.path in (None, change.path) else changes.get(finding.path or "")
                finding.blobs = about.blobs if about else (None, None)
                finding.path = finding.path or None
                if not _is_expected_in_tests(finding):
                    findings.append(finding)
        return findings

    def _run_rules(self, change: Change, context: Context) -> Iterator[Finding]:
        if change.oversize:
            yield _too_large(change, f"The file is over {MAX_FILE_BYTES >> 20} MiB, so it was not read.")
            return
        if change.other_parents and not change.adds_to_parents():
            for module, when in self._conditions:
                if module in self._in_any_merge and when(change, context):
                    yield from _load(module).judge(change, context)
            return
        searched = []
        for excerpt in change.excerpts if self._keywords.keywords else ():
            if (found := self._keywords.find(excerpt.data)) is None:
                yield _too_large(change, f"The file gains over {MOST_KEYWORDS:,} keywords, so it was not judged.")
                return
            searched.append((excerpt, found))
        if self._extra_check:
            yield from self._extra_check(change)
        modules = self._paths.labels(change.path)
        modules += [module for module, when in self._conditions if module not in modules and when(change, context)]
        for module in modules:
            yield from _load(module).judge(change, context)
        for excerpt, found in searched:
            for module, hits in found.items():
                yield from _load(module).scan(change, excerpt, hits, context)


def _too_large(change: Change, message: str) -> Finding:
    from gatepost.model.gain import Gain, Kind
    from gatepost.rules.gate_texts import TOO_LARGE

    content = [change.new or change.blobs[1] or ""]
    return TOO_LARGE.finding(message, path=change.path, content=content, gains=[Gain(Kind.UNREADABLE)])


def _load(module: str) -> ModuleType:
    if module not in _judges:
        _judges[module] = import_module("gatepost.rules." + module)
    return _judges[module]


def _is_expected_in_tests(finding: Finding) -> bool:
    if finding.verdict != REVIEW or finding.family not in ("remote", "credential") or not finding.path:
        return False
    from gatepost.known.file_kinds import is_test

    return is_test(finding.path)
