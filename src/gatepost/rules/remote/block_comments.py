"""Tell, without parsing, whether an edit may have brought a line out of a block comment."""

from __future__ import annotations

from gatepost.model.change import as_utf8
from gatepost.model.edits import joined
from gatepost.parsers.word_search import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.change import Change

    # In order: each mark of a block comment with the text before it, and each line with a keyword with no mark.
    Outline = list[tuple[bytes, bytes]]

# Their block comments have marks that are everyday code in other languages.
_RARE_COMMENT_ENDS = (".lua", ".ml", ".pl", ".pm", ".psm1")
_BLOCK_COMMENTS = {b"/*": b"*/", b'"""': b'"""', b"'''": b"'''", b"<!--": b"-->", b"=begin": b"=end"}
_MARKS = tuple(dict.fromkeys([*_BLOCK_COMMENTS, *_BLOCK_COMMENTS.values()]))
_MOST_OUTLINED = 1 << 20
_LEAD = 80


class BlockComments:
    def __init__(self, keywords: Sequence[str]) -> None:
        """Only a line with one of the lower-case `keywords` matters."""
        self._keywords = Words(*map(str.encode, keywords), caseless=True)
        self._marks = Words(*_MARKS, caseless=True)
        self._outline_words = Words(*_MARKS, *map(str.encode, keywords), caseless=True)

    def may_release(self, change: Change) -> bool:
        if not (change.new and change.parents):
            return False
        if change.other_parents:
            text, edits = as_utf8(change.new), change.stretches_by_parent
        else:
            text, edits = change.excerpts[0].whole, [change.excerpts[0].stretches]
        is_unsure = change.name.endswith(_RARE_COMMENT_ENDS) or any(map(self._shifts_comments, edits))
        return is_unsure and self._keywords.occur_in(text)

    def _shifts_comments(self, stretches: list[tuple[bytes, bytes, int]]) -> bool:
        """Whether a line with a keyword, which both versions have, may have left a block comment."""
        old_lines, new_lines = joined(stretches)
        if len(old_lines) + len(new_lines) > _MOST_OUTLINED:
            return True
        # Within one stretch, only a mark can change what is a comment.
        words = self._marks if len(stretches) == 1 else self._outline_words
        if not words.occur_in(old_lines + b"\n" + new_lines):
            return False
        before = [self._outline(old) for old, _, _ in stretches]
        after = [self._outline(new) for _, new, _ in stretches]
        if before == after:
            return False
        kept = set().union(*before).intersection(set().union(*after))
        return any(_reduced(old, kept) != _reduced(new, kept) for old, new in zip(before, after, strict=True))

    def _outline(self, text: bytes) -> Outline:
        outline, end = [], 0
        for index, start, _ in self._outline_words.find(text):
            if index < len(_MARKS):
                # What stands before a mark can switch it off, as in `//*`.
                outline.append((_MARKS[index], text[max(start - _LEAD, 0) : start].rpartition(b"\n")[2].strip()))
            elif start >= end:
                end = text.find(b"\n", start) + 1 or len(text)
                outline.append((b"", text[text.rfind(b"\n", 0, start) + 1 : end].strip()))
        return outline


def _reduced(outline: Outline, kept: set[tuple[bytes, bytes]]) -> Outline:
    """Less the lines that only one version has, and the comments that hold none of the others."""
    left: Outline = []
    for mark, text in outline:
        if left and _BLOCK_COMMENTS.get(left[-1][0]) == mark:
            left.pop()
        elif mark or (mark, text) in kept:
            left.append((mark, text))
    return left
