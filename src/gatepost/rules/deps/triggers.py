"""What the `deps` rules watch: the files of `known.ecosystems`."""

from __future__ import annotations

from gatepost.known.ecosystems import (
    COMPOSE_FILES,
    COOLDOWN_SETTINGS,
    IMAGE_FILES,
    PROVIDER_BLOCK,
    REQUIREMENTS,
    ROUTE_SETTINGS,
    TERRAFORM_CODE,
    paths_of,
)
from gatepost.known.file_kinds import is_test
from gatepost.model.change import as_utf8
from gatepost.rules.trigger import DEPENDENCY, Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Base, Context

# Starts the facts of the `script` survey, which every commit has loaded, about files that requirements include.
INCLUDED = "requirements:"
_INDEX_OPTIONS = (b"\n--index-url", b"\n--extra-index-url", b"\n--find-links", b"\n-i http", b"\n-f http")
_NUGET_WORDS = (b"packagereference", b"<packageversion ", b"<packagedownload", b"restoresources", b"projectsources")
# functools would cost every commit more than a millisecond.
_included_in_last_base: dict[Base, set[str]] = {}


def included_files(base: Base) -> set[str]:
    """What the trusted tree's requirements bring in under other names."""
    if base not in _included_in_last_base:
        paths = {fact.removeprefix(INCLUDED) for fact in base.facts("script") if fact.startswith(INCLUDED)}
        if paths:
            from gatepost.parsers.pip_options import reached_from

            paths = reached_from(paths, base.read)
        _included_in_last_base.clear()
        _included_in_last_base[base] = paths
    return _included_in_last_base[base]


def _names_an_index(change: Change) -> bool:
    """A Dockerfile or a script may give pip a file that no requirements include."""
    if not change.name.endswith((".txt", ".in", ".pip")) or not change.excerpts:
        return False
    lines = b"\n" + change.excerpts[0].data
    if not any(option in lines for option in _INDEX_OPTIONS):
        return False
    is_example = is_test(change.path) or "docs" in change.path.lower().split("/")
    return not is_example and any(pin in change.excerpts[0].whole for pin in (b"==", b">=", b"~="))


def _may_be_requirements(change: Change, context: Context) -> bool:
    return change.path in included_files(context.base) or _names_an_index(change)


def _has_script_block(change: Change, context: Context) -> bool:
    """An edit inside the block adds no keyword, so the whole file is searched."""
    data = change.new or b""
    may_be_python = change.name.endswith((".py", ".pyw")) or "." not in change.name
    if not may_be_python and data.startswith(b"#!") and not change.name.endswith((".md", ".rst", ".txt")):
        may_be_python = any(runner in data[:100].partition(b"\n")[0] for runner in (b"python", b"uv ", b"pipx "))
    return may_be_python and b"# /// script" in data and bool(change.path)


def _names_nuget_packages(change: Change, context: Context) -> bool:
    """A project may import a file of any name. Other programs have files with these endings too."""
    if not change.name.endswith((".props", ".targets", "proj")) or not change.new:
        return False
    text = as_utf8(change.new).lower()
    return b"<project" in text and any(word in text for word in _NUGET_WORDS)


def _may_name_providers(change: Change, context: Context) -> bool:
    """In JSON, an escape may spell the block's name."""
    if not change.name.endswith(TERRAFORM_CODE) or not change.new:
        return False
    return PROVIDER_BLOCK in change.new or (change.name.endswith(".json") and b"\\u" in change.new)


TRIGGERS = (
    Trigger("deps.packages", scope=DEPENDENCY, paths=paths_of(lambda ecosystem: ecosystem.read_files)),
    Trigger("deps.unread_formats", scope=DEPENDENCY, paths=paths_of(lambda ecosystem: ecosystem.unread_files)),
    Trigger("deps.includes", scope=DEPENDENCY, paths=(*REQUIREMENTS, "pyproject.toml"), when=_may_be_requirements),
    Trigger("deps.script_blocks", scope=DEPENDENCY, when=_has_script_block),
    Trigger("deps.msbuild_imports", scope=DEPENDENCY, when=_names_nuget_packages),
    Trigger("deps.providers", scope=DEPENDENCY, when=_may_name_providers),
    Trigger("deps.build_arguments", scope=DEPENDENCY, paths=COMPOSE_FILES),
    Trigger("deps.image_hosts", scope=DEPENDENCY, paths=IMAGE_FILES),
    Trigger("deps.routes", scope=DEPENDENCY, paths=ROUTE_SETTINGS),
    Trigger("deps.cooldowns", scope=DEPENDENCY, paths=[path for paths in COOLDOWN_SETTINGS.values() for path in paths]),
    Trigger("remote.registries", paths=paths_of(lambda ecosystem: ecosystem.registry_files)),
)
