"""Versions of any ecosystem: which is later, which are the same, and which a simple range allows."""

from __future__ import annotations

_AFTER_RELEASE = ("post", "p", "patch", "pl", "rev", "r")
_HEX = "0123456789abcdefABCDEF"
_MAX_LENGTH = 256


def version_key(version: str) -> tuple[tuple[int, int | str], ...]:
    """Orders versions, and is equal for two spellings of one, such as `v1.0` and `1.0.0`."""
    public, _, build = version[:_MAX_LENGTH].strip().lower().lstrip("v=^~<> ").partition("+")
    key: list[tuple[int, int | str]] = []
    for word in [*_words(public), ""]:
        if word.isdecimal():
            key.append((3, int(word)))
            continue
        while key and key[-1] == (3, 0):
            key.pop()
        key.append((2 if word in _AFTER_RELEASE else 0 if word else 1, word))
    return (*key, (0, build))


def release_of(version: str) -> list[int]:
    """The leading numbers, without trailing zeros."""
    numbers = []
    for rank, part in version_key(version):
        if rank != 3:
            break
        numbers.append(int(part))
    return numbers


def allows(wanted: str, version: str) -> bool:
    """False only where an exact pin, `^x` or `~x` plainly rules the version out."""
    number = wanted.lstrip("^~=")
    if number.count(".") != 2 or not number.replace(".", "").isdecimal():
        return True
    least, found = ([*release_of(text), 0, 0, 0][:3] for text in (number, version))
    fixed = 1 if wanted[0] == "^" else 2 if wanted[0] == "~" else 3
    return found >= least and found[:fixed] == least[:fixed]


def is_commit(ref: str) -> bool:
    return 7 <= len(ref) <= 64 and not ref.strip(_HEX)


def is_fixed(ref: str) -> bool:
    """Whether a git ref reads as a commit or a release tag, and not as a branch."""
    last = ref.replace("/", "-").replace("@", "-").split("-")
    numbered = any(part.lstrip("vV").replace(".", "").isdecimal() and "." in part for part in last)
    return is_commit(ref) or ref.startswith("tag:") or (numbered and not ref.startswith(("branch:", "semver:")))


def _words(text: str) -> list[str]:
    spaced = []
    for before, char in zip(" " + text, text, strict=False):
        if before.isdecimal() != char.isdecimal():
            spaced.append(" ")
        spaced.append(char if char.isalnum() else " ")
    return "".join(spaced).split()
