"""Lockfiles and manifests that we know only by name."""

from __future__ import annotations

import re

from gatepost.known.ecosystems import format_of
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.values import at
from gatepost.rules.deps.texts import CHANGED, UNREADABLE
from gatepost.rules.shared.watched import file_gain, is_unchanged, read_versions, unparsable, what_happened

# These files hold much else. Their dependencies stand between such words. By how the name ends.
_SPANS = {
    ".podspec": r"\.dependenc(?:y|ies)\b(?:[^\n,]++|,\s*+|(?!))*+",
    "setup.cfg": r"(?m)^(?:\w*requires?\w*[ \t]*=.*(?:\n[ \t].*|\n)*|\[options\.extras_require\](?:\n(?!\[).*)*)",
    "setup.py": r"(?is)(?:require|deps|dependenc|extras)\w{0,20}\W{1,9}(?:[^\[\]]|\[[\w, -]*+\]|(?!))*+",
}
# The same for documents, by their top-level keys.
_KEYS = {
    "chart.yaml": ("dependencies",),
    "global.json": ("msbuild-sdks",),
    "project.toml": ("deps", "weakdeps", "extras", "compat", "sources"),
}
_MISE_KEYS = ("tools", "tool_alias", "alias")


def judge(change: Change, context: Context) -> list[Finding]:
    return [] if format_of(change.path) else judge_by_name(change)


def judge_by_name(change: Change) -> list[Finding]:
    try:
        if is_unchanged(change) or _keeps_dependencies(change):
            return []
        if change.name == "bun.lockb" and change.new:
            raise DocumentError("it is a binary lockfile (bun writes a text one with --save-text-lockfile)")
    except DocumentError as error:
        return [unparsable(UNREADABLE, change, error)]
    message = f"This file of dependencies was {what_happened(change)}"
    gains = [file_gain(change)]
    return [CHANGED.finding(message, content=change.edit(), path=change.path, line=change.first_line, gains=gains)]


def _keeps_dependencies(change: Change) -> bool:
    is_mise = "mise" in change.path.lower() and change.name.endswith(".toml")
    if keys := _KEYS.get(change.name, _MISE_KEYS if is_mise else ()):
        versions = read_versions(change)
        return versions is None or all(at(versions.old, key) == at(versions.new, key) for key in keys)
    span = next((span for ending, span in _SPANS.items() if change.name.endswith(ending)), None)
    if span is None:
        return False
    before, after = ("".join(re.findall(span, text)).split() for text in (change.old_text, change.new_text))
    return before == after
