"""A file that is only moved brings nothing new into the repository."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context


def is_moved(change: Change, context: Context) -> bool:
    """The name must stay too: `.env.example` renamed to `.env` is read in a new way."""
    return change.old is None and any(
        other.new is None and other.old == change.new and other.name == change.name for other in context.changes
    )
