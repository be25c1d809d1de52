"""The limit past which the credential rules do not look at each keyword."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.finding import Finding

MOST_KEYWORDS = 200_000


def too_many_keywords(change: Change) -> Finding:
    from gatepost.rules.book.credential import UNCHECKED

    return UNCHECKED.finding(
        f"The added text has more than {MOST_KEYWORDS:,} words that may lead to a credential, so it was not checked",
        path=change.path,
        content=[change.new or b""],
    )
