"""What the `credential` rules watch."""

from __future__ import annotations

from gatepost.parsers.base64_text import find_encoded_text
from gatepost.rules.secrets.keywords import KEYWORDS
from gatepost.rules.trigger import SECRET, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context


def _may_hold_secret_without_keyword(change: Change, context: Context) -> bool:
    for excerpt in change.excerpts:
        if change.parents and (b"PRIVATE KEY" in excerpt.whole or excerpt.whole.startswith(b"PuTTY-")):
            return True
        if any(find_encoded_text(excerpt.data)):
            return True
    return False


TRIGGERS: tuple[Trigger, ...] = (
    Trigger("secret", scope=SECRET, keywords=KEYWORDS, when=_may_hold_secret_without_keyword),
)
