"""What the `quarantine` rules watch."""

from __future__ import annotations

from gatepost.parsers.trust import is_note, opens_like_note
from gatepost.parsers.word_search import Words
from gatepost.rules.trigger import INHERENT, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

_TAG, _FIELD, _LEVEL = (Words(word, caseless=True) for word in (b"trust/", b"trust", b"external"))


def _may_be_marked(change: Change, context: Context) -> bool:
    # The mark need not be among the added lines: more text in a marked note is external too.
    if not change.new or not (is_note(change.path) or opens_like_note(change.path, change.new)):
        return False
    text = change.excerpts[0].whole
    # A long changelog has both words, but what opens with a heading has no front matter, and only a tag can mark it.
    has_no_matter = text.startswith(b"#") and b"::" not in text[: text.find(b"\n") + 1 or None]
    return (_TAG if has_no_matter else _FIELD).occur_in(text) and _LEVEL.occur_in(text)


TRIGGERS: tuple[Trigger, ...] = (
    Trigger("quarantine.external_note", scope=INHERENT, when=_may_be_marked, keywords=("gatepost_quarantine: ",)),
    Trigger(
        "quarantine.fence_markers",
        scope=INHERENT,
        # JSON and HTML may escape the brackets.
        keywords=("<<<stdout:", "end_stdout:", "<<<stderr:", "end_stderr:", "<<<exit:", "end_exit:"),
    ),
)
