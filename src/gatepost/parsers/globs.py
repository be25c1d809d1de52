"""Match a name against a glob."""

from __future__ import annotations

from fnmatch import fnmatchcase


def fits_glob(name: str, glob: str) -> bool:
    """As `fnmatchcase`, which compiles each glob that it meets. Most are told apart without that."""
    if "?" not in glob and "[" not in glob:
        if "*" not in glob:
            return name == glob
        if not all(map(name.__contains__, glob.split("*"))):
            return False
    return fnmatchcase(name, glob)
