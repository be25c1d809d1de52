"""The config of pre-commit and prek: hooks, their sources and versions, and what skips them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gatepost import __version__
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import GAIN, ROUTINE, Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import canonical
from gatepost.parsers.powers import Difference, Power
from gatepost.parsers.values import at, items, table, without
from gatepost.parsers.versions import Firmness, firmness, is_commit
from gatepost.rules.hook.texts import HOOK_MANAGER, HOOK_VERSION
from gatepost.rules.shared.comparison import judge_difference
from gatepost.rules.shared.gains import phrases
from gatepost.rules.shared.powers import Watch, commands_in, label, summary
from gatepost.rules.shared.watched import Versions, judge_document, own_entry
from gatepost.text import listing

_COSMETIC = ("name", "description", "verbose")
_COSMETIC_CI = ("autofix_commit_msg", "autoupdate_commit_msg", "autoupdate_schedule")
_VERSION = re.compile(r"(?:[A-Za-z][\w-]{0,40}[-/@])?v?(\d{1,9}(?:\.\d{1,9}){0,5})(?:[-+.]?[A-Za-z0-9][\w.+-]{0,40})?")
_PINNED = re.compile(r"(@?[\w./\[\],-]{1,200}(?:==|@))(v?\d[\w.+-]{0,60})")
_MATCHES_ALL = ("", ".", ".*", ".+", "^", "$")


class _Move(NamedTuple):
    """A source that a hook uses, from one version to another."""

    source: str
    hook: str
    old: str
    new: str

    @property
    def is_own_update(self) -> bool:
        """`pre-commit autoupdate` goes from a commit id to a tag. This release, or a later one, is no step back."""
        is_release = self.hook == "gatepost" and re.fullmatch(r"v?\d+\.\d+\.\d+", self.new) is not None
        return is_release and is_commit(self.old) and _numbers(self.new) >= _numbers(__version__)

    @property
    def is_looser(self) -> bool:
        if self.is_own_update:
            return False
        return firmness(self.new) is Firmness.BRANCH or firmness(self.new) < firmness(self.old)

    @property
    def is_older(self) -> bool:
        return () < _numbers(self.new) < _numbers(self.old)

    @property
    def is_gatepost(self) -> bool:
        return "gatepost" in f"{self.source} {self.hook}".lower()

    @property
    def gain(self) -> Gain:
        name = label(self.source.rstrip("/=@").removesuffix(".git").rpartition("/")[2])
        step = f"{_shown(self.old)} -> {_shown(self.new)}"
        if self.is_looser:
            return Gain(Kind.LOOSER_PIN, name, f"a looser pin, {{}} {step}", detail=step)
        if self.is_older:
            return Gain(Kind.DOWNGRADE, name, f"{{}} {step} (older)", detail=step)
        return Gain(Kind.VERSION, name, f"{{}} {step}", detail=step)


def judge(change: Change, context: Context) -> list[Finding]:
    return judge_document(change, HOOK_MANAGER, lambda versions: _compare(change, context, versions))


def watch_for(path: str) -> Watch:
    return Watch(HOOK_MANAGER, _read)


def _compare(change: Change, context: Context, versions: Versions) -> Iterator[Finding]:
    moves = list(_moves(versions))
    if backwards := [move.new for move in moves if move.is_gatepost and (move.is_looser or move.is_older)]:
        yield own_entry(change, "moved to an older or looser version", backwards)
    elif versions.new and "gatepost" in canonical(at(versions.old, "repos")).lower() and _skips_more(versions):
        yield own_entry(change, "skipped", ())
    difference = _difference(versions)
    difference.gained += [Power(move.gain, [move.source, move.new]) for move in moves if move.is_looser]
    yield from judge_difference(change, context, watch_for(change.path), difference)
    if bumps := [move for move in moves if not move.is_looser]:
        gains = list(dict.fromkeys(move.gain for move in bumps))
        yield HOOK_VERSION.finding(
            f"Hook versions change: {listing(phrases(gains))}.",
            content=[f"{move.source} {move.new}" for move in bumps],
            risk=GAIN if any(move.is_older for move in bumps) else ROUTINE,
            path=change.path,
            line=change.first_line,
            gains=gains,
        )


def _difference(versions: Versions) -> Difference:
    """Hooks are compared without their versions, but a new hook's version is part of what a person approves."""
    powers = list(_read(versions.new))
    difference = Difference(powers, [list(_read(value)) for value in versions.earlier])
    pinned = dict(zip(powers, _read(versions.new, with_versions=True), strict=True))
    difference.gained = [pinned[power] for power in difference.gained]
    return difference


def _moves(versions: Versions) -> Iterator[_Move]:
    before = dict(_pins(versions.old))
    known = {pin for value in versions.earlier for pin in _pins(value)}
    for user, version in _pins(versions.new):
        if user in before and (user, version) not in known:
            yield _Move(*user, before[user], version)


def _read(config: Any, with_versions: bool = False) -> Iterator[Power]:
    for key, value in without(table(config), "repos", "minimum_pre_commit_version").items():
        if (value := without(value, *_COSMETIC_CI) if key == "ci" else value) != {}:
            yield Power(Gain(Kind.SETTING, label(key)), value, guard=True)
    for repo in items(at(config, "repos") if isinstance(config, dict) else config):
        source = str(at(repo, "repo"))
        origin = "local" if source == "local" else "from " + label("/".join(source.rpartition("@")[2].split("/")[-3:]))
        common = summary(without(repo, "hooks", "rev"))
        for hook in items(at(repo, "hooks")) or [None]:
            settings = dict(without(table(hook), *_COSMETIC))
            if "additional_dependencies" in settings:
                settings["additional_dependencies"] = sorted(name for name, _ in _extras(hook))
            value = [common, settings, list(_versions(repo, hook)) if with_versions else None]
            commands = commands_in(hook) if at(hook, "language") not in ("pygrep", "fail") else ()
            yield Power(Gain(Kind.HOOK, label(at(hook, "id"))), value, commands, note=origin, guard=True)


def _pins(config: Any) -> Iterator[tuple[tuple[str, str], str]]:
    """Each source with a hook that uses it, and its version."""
    for repo in items(at(config, "repos") if isinstance(config, dict) else config):
        for hook in items(at(repo, "hooks")):
            yield from (((source, str(at(hook, "id"))), version) for source, version in _versions(repo, hook))


def _versions(repo: Any, hook: Any) -> Iterator[tuple[str, str]]:
    if at(repo, "repo") not in ("local", "meta", "builtin"):
        yield str(at(repo, "repo")), str(at(repo, "rev"))
    yield from ((name, version) for name, version in _extras(hook) if version)


def _extras(hook: Any) -> Iterator[tuple[str, str]]:
    for requirement in map(str, items(at(hook, "additional_dependencies"))):
        pinned = _PINNED.fullmatch(requirement)
        yield (pinned[1], pinned[2]) if pinned else (requirement, "")


def _numbers(rev: str) -> tuple[int, ...]:
    version = None if is_commit(rev) else _VERSION.fullmatch(rev)
    return tuple(map(int, version[1].split("."))) if version else ()


def _shown(rev: str) -> str:
    return rev[:12] if firmness(rev) is Firmness.COMMIT else label(rev)


def _skips_more(versions: Versions) -> bool:
    """Whether a top-level setting now keeps hooks from running."""
    old, new = table(versions.old), table(versions.new)
    for key, default in (("default_install_hook_types", ["pre-commit"]), ("default_stages", ["commit", "push"])):
        before, after = (
            {str(stage).removeprefix("pre-") for stage in items(config.get(key, default))} for config in (old, new)
        )
        if (before - after) & {"commit", "push", "merge-commit"}:
            return True
    skipped = [{str(hook) for hook in items(at(config, "ci", "skip"))} for config in (old, new)]
    if any("gatepost" in hook for hook in skipped[1] - skipped[0]) or new.get("files", "") != old.get("files", ""):
        return True
    exclude = new.get("exclude")
    return exclude != old.get("exclude") and exclude != "^$" and str(exclude).strip("^$()\n") in _MATCHES_ALL
