"""The files that requirements bring in with `-r` and `-c`, or that setuptools reads, whatever their names."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gatepost.known.ecosystems import is_requirements
from gatepost.model.change import Change, as_utf8
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.dynamic_requirements import dynamic_files, is_pyproject
from gatepost.parsers.pip_options import included_by, includes, reached_from, statements
from gatepost.parsers.python_packages import read_requirement
from gatepost.rules.deps.origins import shown
from gatepost.rules.deps.stand_ins import judge_as
from gatepost.rules.deps.texts import CHANGED
from gatepost.rules.deps.triggers import included_files
from gatepost.rules.remote import registries
from gatepost.text import listing

_ENDING = ".requirements.txt"


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if is_pyproject(change.path):
        yield from _newly_included(change, context, dynamic_files)
        if change.path not in included_files(context.base):
            return
    if not is_requirements(change.path):
        if change.path not in included_files(context.base):
            yield from judge_as(_ENDING, change, context, rules=(registries,))
            return
        yield from judge_as(_ENDING, change, context)
    yield from _newly_included(change, context, included_by)
    yield from _installed_constraints(change, context)


def _newly_included(
    change: Change, context: Context, named_by: Callable[[str, bytes | None], set[str]]
) -> Iterator[Finding]:
    """All of a file is new to the install when it is first included, even if the tree has had it for long."""
    named = named_by(change.path, change.new).difference(*(named_by(change.path, data) for data in change.parents))
    if not named:
        return
    for path in sorted(reached_from(named, context.read_current) - included_files(context.base)):
        if not is_requirements(path) and (data := context.read_current(path)):
            yield from judge_as(_ENDING, Change(path, None, data), context)


def _installed_constraints(change: Change, context: Context) -> Iterator[Finding]:
    """`-c` only limits versions. `-r` installs every package of the same file, which need not change."""
    before = {pair for data in change.parents for pair in includes(change.path, data)}
    for option, name in sorted(includes(change.path, change.new) - before):
        was_constraints = ("--constraint", name) in before or "constraints" in name.lower()
        if option == "--requirement" and (was_constraints or _only_constrains(name, context)):
            files = (as_utf8(context.read_current(path) or b"") for path in reached_from([name], context.read_current))
            names = sorted({read_requirement(text).name for data in files for text, _ in statements(data) if text})
            gains = [Gain(Kind.PACKAGE, shown(package), "package {}") for package in names]
            listed = f": {listing([gain.subject for gain in gains])}" if gains else ""
            yield CHANGED.finding(
                f"The constraints in {shown(name)} are now installed{listed}",
                content=[f"-r {name}", *names],
                path=change.path,
                line=change.first_line,
                subjects=[("package", package) for package in names if "://" not in package],
                gains=gains or [Gain(Kind.PACKAGE, shown(name), "the packages of {}")],
                details={"changes": []},
            )


def _only_constrains(name: str, context: Context) -> bool:
    """Whether the trusted tree's requirements bring the file in with `-c`, and none with `-r`."""
    base = context.base
    paths = {*filter(is_requirements, base.paths()), *included_files(base)}
    options = {option for path in paths for option, each in includes(path, base.read(path)) if each == name}
    return options == {"--constraint"}
