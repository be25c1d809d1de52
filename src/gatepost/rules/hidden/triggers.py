"""What the `hidden` rules watch."""

from __future__ import annotations

from gatepost.parsers.unicode import may_hide
from gatepost.rules.trigger import INHERENT, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

OFF_SCREEN_GAP = b" " * 200
# The first byte of such a letter in UTF-8.
_GREEK_AND_CYRILLIC = b"\xce\xd0\xd1\xd2\xd4"


def _may_hide_text(change: Change, context: Context) -> bool:
    if not (change.path.isascii() and change.path.isprintable()):
        return True
    return bool(change.new) and (change.excerpts[0].binary or may_hide(change.excerpts[0].data))


def _has_wide_gap(change: Change, context: Context) -> bool:
    return bool(change.new) and OFF_SCREEN_GAP in change.excerpts[0].data


def _may_have_look_alikes(change: Change, context: Context) -> bool:
    added = change.excerpts[0].data if change.new and not change.excerpts[0].binary else b""
    return not added.isascii() and any(lead in added for lead in _GREEK_AND_CYRILLIC)


TRIGGERS: tuple[Trigger, ...] = (
    Trigger("hidden.characters", scope=INHERENT, when=_may_hide_text),
    Trigger("hidden.code", scope=INHERENT, when=_has_wide_gap),
    Trigger("hidden.look_alikes", scope=INHERENT, when=_may_have_look_alikes),
    Trigger("hidden.attributes", paths=(".gitattributes",)),
)
