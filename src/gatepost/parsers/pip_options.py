"""The statements of a requirements file, and the files that it includes. A commit may load this, so it stays light."""

from __future__ import annotations

from posixpath import dirname, join, normpath

from gatepost.model.change import as_utf8

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

_SHORT = {"-i": "--index-url", "-f": "--find-links", "-e": "--editable", "-r": "--requirement", "-c": "--constraint"}
_LONG = (*_SHORT.values(), "--extra-index-url", "--trusted-host", "--hash", "--pypi-url")


def included_by(path: str, data: bytes | None) -> set[str]:
    """The paths in the repository that `-r` and `-c` name."""
    paths = (name for _, name in includes(path, data) if "://" not in name)
    return set(filter(is_in_tree, paths))


def is_in_tree(path: str) -> bool:
    return not path.startswith(("/", "../")) and path not in (".", "..")


def includes(path: str, data: bytes | None) -> set[tuple[str, str]]:
    """`--requirement` or `--constraint`, with a URL or a path from the repository's top."""
    options = (option for _, options in statements(as_utf8(data or b"")) for option in options)
    return {
        (option, name if "://" in name else normpath(join(dirname(path), name.removeprefix("file:"))))
        for option, name in options
        if option in ("--requirement", "--constraint")
    }


def reached_from(paths: Iterable[str], read: Callable[[str], bytes | None]) -> set[str]:
    """Those files, and all that they include at any depth."""
    found = set(paths)
    waiting = list(found)
    while waiting:
        path = waiting.pop()
        further = included_by(path, read(path)) - found
        found |= further
        waiting += further
    return found


def statements(data: bytes) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each logical line: its requirement, if any, and its options under their full names."""
    pending: list[str] = []
    # pip ends a line wherever `splitlines` does, and a comment is never continued.
    for line in [*data.decode("utf-8", "replace").splitlines(), ""]:
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            pending.append(line.strip("\\"))
            continue
        words = "".join([*pending, "" if is_comment else line]).split()
        pending.clear()
        del words[next((n for n, word in enumerate(words) if word[0] == "#"), len(words)) :]
        first = next((n for n, word in enumerate(words) if word[0] == "-"), len(words))
        if words:
            yield " ".join(words[:first]), _options(words[first:])


def _options(words: list[str]) -> list[tuple[str, str]]:
    options: list[tuple[str, str]] = []
    for word in _unquoted(words):
        if word.startswith("--"):
            name, _, value = word.partition("=")
            # pip takes any unambiguous beginning of an option's name.
            options.append((next((full for full in _LONG if full.startswith(name)), name), value))
        elif word.startswith("-"):
            options.append((_SHORT.get(word[:2], word[:2]), word[2:]))
        elif not options[-1][1]:
            options[-1] = (options[-1][0], word)
    return options


def _unquoted(words: list[str]) -> list[str]:
    """pip splits options as a shell does, so a file's name may hold a space."""
    text = " ".join(words)
    if not any(mark in text for mark in "\"'\\"):
        return words
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return [word.replace('"', "").replace("'", "").replace("\\", "") for word in words]
