"""The files from which setuptools takes a project's dependencies."""

from __future__ import annotations

from posixpath import dirname, join, normpath

from gatepost.model.change import as_utf8
from gatepost.parsers.documents import DocumentError, parse_document
from gatepost.parsers.pip_options import is_in_tree
from gatepost.parsers.values import strings, values_at

_TABLES = ("tool.setuptools.dynamic.dependencies.file", "tool.setuptools.dynamic.optional-dependencies.*.file")


def is_pyproject(path: str) -> bool:
    return path.rpartition("/")[2].lower() == "pyproject.toml"


def dynamic_files(path: str, data: bytes | None) -> set[str]:
    """Their paths from the repository's top, for the pyproject.toml at `path`."""
    try:
        document = parse_document(path, as_utf8(data or b""), "toml")
    except DocumentError:
        # `deps.unreadable` reports it.
        return set()
    names = (name for where in _TABLES for _, value in values_at(document, where) for name in strings(value))
    paths = (normpath(join(dirname(path), name)) for name in names)
    return set(filter(is_in_tree, paths))
