"""Prose that an instruction file imports, and that so instructs agents too, whatever its own name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from gatepost.known.file_kinds import is_doc, is_source
from gatepost.model.context import Context
from gatepost.parsers.documents import kind_of
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.rules.agent.triggers import FOLDERS, IMPORTED, INSTRUCTIONS
from gatepost.text import decode

_WATCHED = PathMatcher({"instructions": (*FOLDERS, *INSTRUCTIONS)})

_CODE = r"(?ms)^[ \t]*+```.*?(?:^[ \t]*+```|\Z)|`[^`\n]*+`"
_IMPORT = r"@(?<![^\s(*_]@)((?:[\w./-]|\\ |(?!)){1,300}+)"


def import_facts(path: str, data: bytes) -> list[str]:
    """For the `script` survey."""
    return [IMPORTED + name for name in _unwatched_imports(path, data)] if _WATCHED.labels(path) else []


def imported_by(facts: Iterable[str], context: Context) -> set[str]:
    """The files that those facts name, and all that they import in turn."""
    found = {fact.removeprefix(IMPORTED) for fact in facts if fact.startswith(IMPORTED)}
    pending = list(found)
    while pending:
        path = pending.pop()
        more = set(_unwatched_imports(path, context.read(path) or b"")) - found
        found |= more
        pending += more
    return found


def _unwatched_imports(path: str, data: bytes) -> list[str]:
    """Code and manifests are imported to be looked at, and editing them is everyday work."""
    if kind_of(path) or is_source(path):
        return []
    return [name for name in imported_paths(path, decode(data)) if is_doc(name) and not _WATCHED.labels(name)]


def imported_paths(path: str, text: str) -> list[str]:
    """What `@docs/style.md` names outside code, or what the file links to. Only paths inside the repository."""
    written = re.findall(_IMPORT, re.sub(_CODE, "", text)) if "@" in text else []
    names = [name.replace("\\ ", " ").rstrip("._") for name in written]
    # A symbolic link's whole content is its target.
    if re.fullmatch(r"[\w./-]{1,300}", text):
        names.append(text)
    paths = (posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in names)
    return [found for found in dict.fromkeys(paths) if not found.startswith(("/", "../"))]
