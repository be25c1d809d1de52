"""What the `hidden` rules watch."""

from __future__ import annotations

from gatepost.parsers.unicode import may_hide
from gatepost.rules.trigger import INHERENT, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

OFF_SCREEN_GAP = b" " * 200


def _may_hide_text(change: Change, context: Context) -> bool:
    if not (change.path.isascii() and change.path.isprintable()):
        return True
    return bool(change.new) and (change.excerpts[0].binary or may_hide(change.excerpts[0].data))


def _has_wide_gap(change: Change, context: Context) -> bool:
    return bool(change.new) and OFF_SCREEN_GAP in change.excerpts[0].data


TRIGGERS: tuple[Trigger, ...] = (
    Trigger("hidden_text", scope=INHERENT, when=_may_hide_text),
    Trigger("hidden_code", scope=INHERENT, when=_has_wide_gap),
    Trigger("hidden_attributes", paths=(".gitattributes",)),
)
