"""Whether a watched file's powers differ only by the version of a package or an image that they run."""

from __future__ import annotations

import re

from gatepost.model.gain import Gain, Kind
from gatepost.parsers.powers import Difference, Power
from gatepost.parsers.versions import Firmness, firmness, version_key
from gatepost.text import short

_RUNS_PACKAGES = re.compile(r"\b(?:npx|bunx|uvx|pipx|dlx|go run)\b")
_PINNED = re.compile(
    r"""(?<=["' ])(?P<package>@?[\w./-]{1,200}+)(?:@|==)(?P<version>v?\d+\.\d+\.\d+)(?=["' ])"""
    r"""|(?<='image':')(?P<image>(?:[\w.-]++(?::\d++)?/|(?!))*+[\w.-]++)"""
    r"""(?P<pin>(?::[\w.-]++)?(?:@sha256:[0-9a-f]{64})?)(?=')"""
)


def bumps_in(gained: list[Power], lost: list[Power], difference: Difference) -> list[Gain]:
    """The newer versions. Empty unless they are all that was gained or lost."""
    earlier = {_without_versions(power.key): power for power in difference.had}
    shapes = [_without_versions(power.key) for power in gained]
    if not all(shape in earlier for shape in shapes) or any(_without_versions(p.key) not in shapes for p in lost):
        return []
    gains = []
    for power, shape in zip(gained, shapes, strict=True):
        for old, new in zip(_PINNED.finditer(earlier[shape].key), _PINNED.finditer(power.key), strict=True):
            if old[0] == new[0]:
                continue
            if not _is_bump(old, new, power):
                return []
            gains.append(Gain(Kind.VERSION, short(_name(new)), "another version of {}"))
    return list(dict.fromkeys(gains))


def _name(pinned: re.Match[str]) -> str:
    return pinned["package"] or pinned["image"]


def _without_versions(key: str) -> str:
    return _PINNED.sub(lambda match: _name(match) + "\0", key)


def _is_bump(old: re.Match[str], new: re.Match[str], power: Power) -> bool:
    if new["package"]:
        return bool(_RUNS_PACKAGES.search(power.key)) and version_key(new["version"]) > version_key(old["version"])
    old_tag, _, old_digest = old["pin"].lstrip(":").partition("@")
    new_tag, _, new_digest = new["pin"].lstrip(":").partition("@")
    if old_digest and not new_digest:
        return False
    if firmness(old_tag) is Firmness.BRANCH:
        return True
    return bool(new_digest and not new_tag) or (
        firmness(new_tag) is not Firmness.BRANCH and version_key(new_tag) >= version_key(old_tag)
    )
