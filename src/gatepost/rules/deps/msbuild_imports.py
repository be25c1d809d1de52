"""NuGet's packages in the MSBuild files that no name tells, such as `build/Dependencies.props`."""

from __future__ import annotations

from collections.abc import Iterator

from gatepost.known.ecosystems import format_of
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.rules.deps import packages
from gatepost.rules.deps.stand_ins import judge_as


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if not format_of(change.path):
        yield from judge_as("/Directory.Build.props", change, context, (packages,))
