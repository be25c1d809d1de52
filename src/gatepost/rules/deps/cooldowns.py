"""A release cooldown that is removed, shortened or excused."""

from __future__ import annotations

from gatepost.known.ecosystems import cooldown_syntax
from gatepost.model.change import as_utf8
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import DocumentError
from gatepost.rules.deps.texts import CHANGED
from gatepost.text import listing, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.change import Change, ChangeSet
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding
    from gatepost.parsers.cooldowns import Cooldowns, Wait

# Parts of the settings' names. Most files have none, and are not parsed.
_HINTS = (
    *(b"releaseage", b"release-age", b"release_age", b"agegate", b"preapproved", b"dependencyage", b"publish-age"),
    *(b"cooldown", b"cool-down", b"newer", b"prior", b"before", b"stabilitydays", b"\\u"),
)
# `autorun.install` reports these when they are turned off.
_REPORTED_WHEN_OFF = {
    ".npmrc": ("min-release-age", "minimum-release-age"),
    "pnpm-workspace.yaml": ("minimumReleaseAge",),
    "package.json": ("pnpm.minimumReleaseAge",),
}


def judge(change: Change, context: Context) -> list[Finding]:
    texts = [as_utf8(data or b"").lower() for data in (change.new, *change.parents)]
    if not any(hint in text for text in texts for hint in _HINTS):
        return []
    new = _read(change.path, change.new)
    # In a merge, only what is lost against every parent counts.
    first, *others = (dict(_losses(_read(change.path, data), new, change, context)) for data in change.parents or [b""])
    losses = {content: gain for content, gain in first.items() if all(content in other for other in others)}
    if not losses:
        return []
    gains = list(dict.fromkeys(losses.values()))
    message = f"Releases may be installed sooner after they appear: {listing([gain.phrase for gain in gains])}"
    return [CHANGED.finding(message, content=losses, path=change.path, line=change.first_line, gains=gains)]


def _read(path: str, data: bytes | None) -> Cooldowns:
    """A broken file holds nothing back."""
    from gatepost.parsers.cooldowns import Cooldowns, read_cooldowns

    try:
        return read_cooldowns(cooldown_syntax(path), path, as_utf8(data)) if data else Cooldowns()
    except DocumentError:
        return Cooldowns()


def _losses(old: Cooldowns, new: Cooldowns, change: Change, context: Context) -> Iterator[tuple[str, Gain]]:
    """Each with what an approval binds to."""
    for (item, name), was in old.waits.items():
        now = new.waits.get((item, name))
        if was.seconds == 0 or (now and now.is_as_long_as(was)):
            continue
        is_off = now is None or now.text in ("", "0")
        if is_off and name in _REPORTED_WHEN_OFF.get(change.name, ()):
            continue
        if now:
            wording = f"{{}} goes from {short(was.text)} to {short(now.text)}"
            yield f"{item}{name}={now.text}", Gain(Kind.CHECK_LOST, short(name), wording)
        elif _is_still_needed(item, old, new) and not _has_moved(was, change, context):
            yield f"-{item}{name}", Gain(Kind.CHECK_LOST, short(name), "{} is removed")
    yield from _shorter_settings(old, new)
    # Exceptions that come with the file's first cooldown lose nothing.
    if old.waits or not new.waits:
        for name, entry in sorted(new.excuses - old.excuses):
            yield f"{name}+{entry}", Gain(Kind.CHECK_LOST, short(entry), short(name) + " excuses {}")


def _shorter_settings(old: Cooldowns, new: Cooldowns) -> Iterator[tuple[str, Gain]]:
    """A new setting may stand in for a longer one: the file's own, or the tool's default."""
    general = [wait for (item, name), wait in old.waits.items() if not item and (item, name) in new.waits]
    for (item, name), now in new.waits.items():
        if (item, name) not in old.waits and (now.seconds == 0 or not all(map(now.is_as_long_as, general))):
            yield f"{item}{name}={now.text}", Gain(Kind.CHECK_LOST, short(name), f"{{}} is set to {short(now.text)}")


def _is_still_needed(item: str, old: Cooldowns, new: Cooldowns) -> bool:
    """Not if its item of a list went with it, unless an item that came instead has no cooldown."""
    if item in new.items:
        return True
    return bool(new.items - old.items - {item for item, _ in new.waits}) or not new.waits


def _has_moved(wait: Wait, change: Change, context: Context) -> bool:
    """To another key or another tool's file in the same folder."""
    gained = context.changes.once(_new_waits_by_folder).get(change.path.rpartition("/")[0], ())
    return any(other.is_as_long_as(wait) for other in gained)


def _new_waits_by_folder(changes: ChangeSet) -> dict[str, list[Wait]]:
    found: dict[str, list[Wait]] = {}
    for change in filter(None, map(changes.get, filter(cooldown_syntax, changes.paths))):
        old, new = (_read(change.path, data).waits for data in (change.old, change.new))
        waits = (wait for (item, name), wait in new.items() if not item and (item, name) not in old)
        found.setdefault(change.path.rpartition("/")[0], []).extend(waits)
    return found
