"""A git command's parts, and the paths that it reads and writes."""

from __future__ import annotations

from gatepost.known.programs.table import entry_of
from gatepost.model.command import DELETE, LIST, READ, UNKNOWN, WRITE, Command, Word, make_word, resolve_path
from gatepost.parsers.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.command import Use

_SHOW_CONTENT = (
    "show",
    "diff",
    "blame",
    "annotate",
    "cat-file",
    "grep",
    "add",
    "hash-object",
    "apply",
    "am",
    "archive",
)
_WITHOUT_CONTENT = {
    **dict.fromkeys(("show", "diff", "apply"), "--stat --name-only --name-status --numstat --quiet"),
    "cat-file": "-e -t -s",
}
_CHANGE_WORK_TREE = (
    "add commit checkout switch restore reset clean merge rebase pull rm mv apply am cherry-pick revert init"
)


class GitCall:
    """A git command, split at its subcommand."""

    def __init__(self, command: Command) -> None:
        git = entry_of("git")
        self.leading = Options(command.arguments, git.leading, in_order=True)
        self.subcommand, *words = self.leading.operands or [Word("")]
        valued = git.valued_after([self.subcommand])
        self.words = words
        self.folder = command.folder
        for step in self.leading.values("-C"):
            self.folder = resolve_path(self.folder, step)
        self.options = Options([_spelled_out(word, valued, self.subcommand) for word in words], valued)


def _spelled_out(word: Word, valued: str, subcommand: str) -> Word:
    # `--force` is an option of its own, and no start of `--force-create`.
    if word.startswith("--") and len(word) > 3 and word not in (*valued.split(), "--force"):
        return Word(next((name for name in valued.split() if name.startswith(word)), "")) or word
    if subcommand == "commit" and word[:1] == "-" and word[1:2] != "-":
        # The rest of a cluster after -u or -S is that option's value, as in -uno.
        for index, letter in enumerate(word):
            if letter in "mFCctuS":
                return Word(word[: index + 1]) if letter in "uS" else word
    return word


def uses(command: Command) -> Iterator[Use]:
    call = GitCall(command)
    folder = "."
    for step in call.leading.values("-C") + call.leading.values("--work-tree"):
        folder = step if step.startswith(("/", UNKNOWN)) else f"{folder}/{step}"
    yield WRITE if call.subcommand in _CHANGE_WORK_TREE.split() else LIST, folder, False
    yield from ((LIST, word, False) for word in call.leading.values("--git-dir"))
    for kind, word, recursive in _named(call):
        inside = word.startswith(("/", UNKNOWN)) or word == "-"
        yield kind, word if inside else make_word(f"{folder}/{word}", glob="*" in word), recursive


def _named(call: GitCall) -> Iterator[Use]:
    subcommand, options = call.subcommand, call.options
    kept = "--file -f" if subcommand == "config" else ""
    yield from ((WRITE, word, False) for word in options.values("--output --output-directory --directory"))
    yield from (
        (READ, word, False) for word in options.values(kept or "-F --file -f -t --contents --pathspec-from-file")
    )
    yield from ((READ, word.rpartition(":")[2], False) for word in options.values("-L") if subcommand == "log")
    if _shows_content(call):
        yield from _shown(call)
    else:
        yield from _changed(call)
    if subcommand in ("archive", "format-patch"):
        yield from ((WRITE, word, False) for word in options.values("-o"))


def _shows_content(call: GitCall) -> bool:
    subcommand, options = call.subcommand, call.options
    patches = subcommand != "cat-file" and options.has("-p -u -U --patch --unified --patch-with-stat --word-diff")
    if subcommand in ("log", "whatchanged"):
        return patches
    return subcommand in _SHOW_CONTENT and (patches or not options.has(_WITHOUT_CONTENT.get(subcommand, "")))


def _shown(call: GitCall) -> Iterator[Use]:
    operands = call.options.operands
    if call.subcommand == "grep" and not call.options.has("-e -f"):
        operands = operands[1:]
    for word in operands:
        # A revision may be unknown, and `:!path` leaves a path out.
        if not word.startswith((":!", ":^", ":(exclude", UNKNOWN)) and (".." not in word or "../" in word):
            yield READ, word.rpartition(":")[2].replace(UNKNOWN, "x"), call.options.has("--no-index")


def _changed(call: GitCall) -> Iterator[Use]:
    subcommand, options, operands = call.subcommand, call.options, call.options.operands
    if subcommand in ("rm", "mv") and not options.has("--cached"):
        yield from ((DELETE if subcommand == "mv" else WRITE, word, subcommand == "rm") for word in operands)
    elif subcommand == "config" and len(operands) > 1 and not options.has("--get --get-all --get-regexp"):
        yield from ((WRITE, word, False) for word in options.values("--file -f"))
    elif subcommand in ("clone", "init"):
        folders = operands[1:] if subcommand == "clone" else operands
        yield WRITE, folders[0] if folders else ".", False
    elif subcommand in ("worktree", "bundle") and operands[:1] in (["add"], ["move"], ["create"]):
        yield from ((WRITE, word, False) for word in operands[1 : 3 if operands[0] == "move" else 2])
