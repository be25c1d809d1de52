"""What the `remote` rules watch."""

from __future__ import annotations

from gatepost.known.file_kinds import is_data, is_doc, is_left_to_deps, is_script, is_source, is_test
from gatepost.model.change import GITLINK, SYMLINK, as_utf8
from gatepost.rules.remote.block_comments import BlockComments
from gatepost.rules.trigger import HOST, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

_SCRIPT_ENDS = (".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".mk", "makefile", "justfile", "dockerfile", ".envrc")
_SCRIPT_STARTS = ("dockerfile", "containerfile")
_WITHOUT_BLOCK_COMMENTS = (".yml", ".yaml", ".toml")
_BEFORE_A_HOST = (
    *("connect(", "connect((", "connection(", "connection((", "dial(", "smtp(", "ftp(", "socket("),
    *("host=", "host = ", "host: ", 'host": ', "host': ", "hostname=", "hostname = ", "hostname: ", 'hostname": '),
)
_KEYWORDS = (
    *("://", ":\\/\\/", "git@", "curl ", "wget ", " nc ", "ncat ", "ssh ", "scp ", "rsync ", "/dev/tcp/"),
    *("git remote ", "git config ", "git submodule ", '"set-url"', "'set-url'", '"remote", "add"', "'remote', 'add'"),
    *(" image: ", *(lead + quote for lead in _BEFORE_A_HOST for quote in "\"'")),
)
_COMMENTS = BlockComments(_KEYWORDS)
# By path, since a range has many versions of a file.
_passed_over: dict[str, bool] = {}


def is_read_whole(change: Change, context: Context) -> bool:
    """Where a host can become live without a keyword on an added line.

    A script's commands run over several lines, and code comes alive when it parts from the comment around it.
    """
    if not change.new:
        return False
    name, new = change.name, change.new
    if name.endswith(_SCRIPT_ENDS) or name.startswith(_SCRIPT_STARTS) or (new.startswith(b"#!") and "." not in name):
        return True
    if not change.parents:
        return False
    if (name.endswith(_WITHOUT_BLOCK_COMMENTS) or _is_passed_over(change.path)) and not _may_have_shebang(new):
        return False
    return _COMMENTS.may_release(change) and may_connect(change)


def may_connect(change: Change) -> bool:
    path = change.path
    if not path or change.new_mode in (SYMLINK, GITLINK) or path.lower() in (".gitmodules", ".lfsconfig"):
        return False
    if holds_script(change):
        return True
    is_code = is_source(path) or change.name.endswith((".html", ".htm"))
    if not is_code and b"\0" in (change.new or b"") and not _is_wide_text(change):
        return False
    return not _is_passed_over(path)


def _is_passed_over(path: str) -> bool:
    """Whether its hosts are only to be read, or are for other rules, unless its first line makes it a script."""
    if path not in _passed_over:
        is_inert = is_doc(path) or is_data(path) or is_test(path) or path.lower() == ".gatepost.toml"
        _passed_over[path] = (is_inert and not is_script(path)) or is_left_to_deps(path)
    return _passed_over[path]


def _may_have_shebang(data: bytes) -> bool:
    """In any encoding, and after byte order marks."""
    return b"#!" in data[:32].replace(b"\0", b"")


def _is_wide_text(change: Change) -> bool:
    """UTF-16 holds no URL when read as bytes, so one that is there belongs to a binary file."""
    return not change.excerpts[0].binary and b"://" not in (change.new or b"")


def holds_script(change: Change) -> bool:
    return is_script(change.path, as_utf8(change.new or b""))


TRIGGERS = (
    # A merge can take a line from one side and leave out the comment around it.
    Trigger("remote.hosts", scope=HOST, when=is_read_whole, keywords=_KEYWORDS, in_any_merge=True),
    Trigger("remote.git_sources", paths=("/.gitmodules", "/.lfsconfig")),
)
