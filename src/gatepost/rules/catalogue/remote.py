"""What the `remote` rules watch."""

from __future__ import annotations

from gatepost.model.change import as_utf8
from gatepost.model.edits import differing_stretches
from gatepost.rules.trigger import Trigger
from gatepost.rules.words import Words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

    # In order: each mark of a block comment with the text before it, and each line with a keyword with no mark.
    Outline = list[tuple[bytes, bytes]]

_SCRIPT_ENDS = (".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".mk", "makefile", "justfile", "dockerfile", ".envrc")
_SCRIPT_STARTS = ("dockerfile", "containerfile")
# Their block comments have marks that are everyday code in other languages.
_RARE_COMMENT_ENDS = (".lua", ".ml", ".pl", ".pm", ".psm1")
_BLOCK_COMMENTS = {b"/*": b"*/", b'"""': b'"""', b"'''": b"'''", b"<!--": b"-->", b"=begin": b"=end"}
_MARKS = tuple(dict.fromkeys([*_BLOCK_COMMENTS, *_BLOCK_COMMENTS.values()]))
_MOST_OUTLINED = 1 << 20
_LEAD = 80
_BEFORE_A_HOST = (
    *("connect(", "connect((", "connection(", "connection((", "dial(", "smtp(", "ftp(", "socket("),
    *("host=", "host = ", "host: ", 'host": ', "host': ", "hostname=", "hostname = ", "hostname: ", 'hostname": '),
)
_KEYWORDS = (
    *("://", ":\\/\\/", "git@", "curl ", "wget ", " nc ", "ncat ", "ssh ", "scp ", "rsync ", "/dev/tcp/"),
    *("git remote ", "git config ", "git submodule ", '"set-url"', "'set-url'", '"remote", "add"', "'remote', 'add'"),
    *(" image: ", *(lead + quote for lead in _BEFORE_A_HOST for quote in "\"'")),
)
_HOST_WORDS = Words(*map(str.encode, _KEYWORDS))
_OUTLINE_WORDS = Words(*_MARKS, *map(str.encode, _KEYWORDS))


def is_read_whole(change: Change, context: Context) -> bool:
    """Where a host can become live without a keyword on an added line.

    A script's commands run over several lines, and code comes alive when it parts from the comment around it.
    """
    if not change.new:
        return False
    name, new = change.name, change.new
    if name.endswith(_SCRIPT_ENDS) or name.startswith(_SCRIPT_STARTS) or (new.startswith(b"#!") and "." not in name):
        return True
    edit = change.excerpts[0]
    if not edit.stretches:
        return False
    others = (list(differing_stretches(as_utf8(parent), edit.whole)) for parent in change.other_parents)
    is_unsure = name.endswith(_RARE_COMMENT_ENDS) or any(map(_shifts_comments, (edit.stretches, *others)))
    return is_unsure and _HOST_WORDS.occur_in(edit.whole.lower())


def _shifts_comments(stretches: list[tuple[bytes, bytes, int]]) -> bool:
    """Whether a line that may name a host, and that both versions have, may have left a block comment."""
    if sum(len(old) + len(new) for old, new, _ in stretches) > _MOST_OUTLINED:
        return True
    before = [_outline(old) for old, _, _ in stretches]
    after = [_outline(new) for _, new, _ in stretches]
    if before == after:
        return False
    kept = set().union(*before).intersection(set().union(*after))
    return any(_reduced(old, kept) != _reduced(new, kept) for old, new in zip(before, after, strict=True))


def _outline(text: bytes) -> Outline:
    outline, end = [], 0
    for index, start, _ in _OUTLINE_WORDS.find(text.lower()):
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


TRIGGERS = (
    # A merge can take a line from one side and leave out the comment around it.
    Trigger("hosts", when=is_read_whole, keywords=_KEYWORDS, in_any_merge=True),
    Trigger("git_sources", paths=("/.gitmodules", "/.lfsconfig")),
)
