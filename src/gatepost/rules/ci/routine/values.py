"""Versions, images, variables and matrix values, which every CI system has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gatepost.known import variables as known
from gatepost.known.ci_actions import VERSION_NAMES, is_one_of
from gatepost.known.ci_commands import (
    CHECK_WORDS,
    COSMETIC_VARIABLES,
    PLATFORM,
    SOFTENING_OPTIONS,
    STRICT_OPTIONS,
    WEIGHTY_VARIABLE_WORDS,
)
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import canonical
from gatepost.parsers.values import table, without
from gatepost.parsers.versions import release_of
from gatepost.parsers.workflow.github_jobs import HOSTED_RUNNER
from gatepost.parsers.workflow.pipeline import name_of
from gatepost.text import short

_VERSION = (
    r"(?i)(?:[~^<>=v]{0,2}|pypy-?|graalpy-?|jruby-|nightly-)\d[\w.*+-]*"
    r"|stable|oldstable|beta|nightly|latest|lts/[\w*-]+"
)
# One word, which can be no option, path, address or shell syntax.
_PLAIN = r"(?:\w[\w.+,-]*)?"
_IMAGE = r"[a-z][\w./-]*:(?:latest|v?\d[\w.-]*)|\S+@sha256:\w+"
_LOADING_VARIABLES = (*known.RUNS_A_FILE, *known.LOADS_CODE, *known.REDIRECTS, *known.HOOKS_OFF, *known.HOOK_CONFIG)


def changed_keys(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [key for key in {**old, **new} if key not in old or key not in new or not is_same(old[key], new[key])]


def is_same(old: Any, new: Any) -> bool:
    return bool(old == new) and (isinstance(old, str) or canonical(old) == canonical(new))


def is_version(value: Any) -> bool:
    words = str(value).split()
    return bool(words) and all(re.fullmatch(_VERSION, word) for word in words)


def is_plain(value: Any) -> bool:
    return is_version(value) or bool(re.fullmatch(_PLAIN, str(value)))


def is_version_name(name: str) -> bool:
    return is_one_of(name.lower(), VERSION_NAMES)


def check_words(text: str) -> set[str]:
    return set(CHECK_WORDS.intersection(re.findall(r"[a-z0-9]+", text.lower())))


def setting(key: str) -> Gain:
    """For an edit that nothing more is known about."""
    return Gain(Kind.SETTING, short(key), "{} changed")


def privileged_edit(what: str, job: str, standing: str) -> Gain:
    where = f"job {short(job)}" if job else "the action"
    return Gain(Kind.PRIVILEGED_JOB, short(job), f"{what} in {where}, which {standing}".replace("{}", ""), detail=what)


def downgrade(name: str, old: Any, new: Any) -> Iterator[Gain]:
    before, after = release_of(str(old)), release_of(str(new))
    if before and new == "latest":
        yield Gain(Kind.LOOSER_PIN, short(name), "{} follows the latest version")
    # `4.1` to `4` follows the same line.
    if before and after and after < before[: len(after)]:
        step = f"{short(str(old), 40)} -> {short(str(new), 40)}"
        yield Gain(Kind.DOWNGRADE, short(name), f"{{}} downgraded, {step}", detail=step)


def split_image(image: str) -> tuple[str, str, str]:
    """Its name, tag and digest."""
    tagged, _, digest = image.partition("@")
    name, colon, tag = tagged.rpartition(":")
    return (name, tag, digest) if colon and "/" not in tag else (tagged, "", digest)


def container_gains(key: str, old: Any, new: Any) -> Iterator[Gain]:
    """Another tag or digest of the same image is a bump."""
    (old_name, old_tag, old_digest), (name, tag, digest) = (split_image(name_of(each) or "") for each in (old, new))
    settings = [without(table(each), "image", "name") for each in (old, new)]
    if name != old_name or not is_same(*settings):
        yield setting(key)
    elif not digest and (old_digest or (tag in ("", "latest") and old_tag not in ("", "latest"))):
        yield Gain(Kind.LOOSER_PIN, short(name), "image {} is pinned less firmly")
    else:
        yield from downgrade(name, old_tag, tag)


def variable_gains(old: dict[str, Any], new: dict[str, Any], job: str, standing: str, tested: str) -> Iterator[Gain]:
    """`tested` is the text of the job's conditions."""
    for name in changed_keys(old, new):
        before, value = str(old.get(name, "")), str(new.get(name, ""))
        if name.lower() in tested.lower():
            yield Gain(Kind.VARIABLE, short(name), "variable {}, which a condition tests")
        elif is_version_name(name) and is_version(value) and (name in old or not standing):
            yield from downgrade(name, before, value)
        elif name in COSMETIC_VARIABLES and is_plain(value):
            continue
        elif standing:
            yield privileged_edit(f"variable {short(name)} changed", job, standing)
        elif (name in new and _is_weighty(name, value)) or _is_softer(before.lower(), value.lower()):
            yield Gain(Kind.VARIABLE, short(name))


def _is_weighty(name: str, value: str) -> bool:
    folded = name.upper()
    if folded in _LOADING_VARIABLES or folded.startswith(known.LOADS_CODE_PREFIXES):
        return True
    if any(sign in f"={value} " for sign in known.LOADING_VALUES.get(folded, ())):
        return True
    return "://" in value or not WEIGHTY_VARIABLE_WORDS.isdisjoint(name.lower().split("_"))


def _is_softer(old: str, new: str) -> bool:
    softened = any(option in new and option not in old for option in SOFTENING_OPTIONS)
    return softened or any(option in old and option not in new for option in STRICT_OPTIONS)


def _is_inert(value: str) -> bool:
    is_machine = bool(HOSTED_RUNNER.fullmatch(value) or re.fullmatch(PLATFORM, value))
    return is_machine or is_version(value) or value in ("True", "False")


def _without_versions(value: str) -> str:
    """`Node.js 22.x` is `Node.js 20.x` but for its version. Four numbers are an address."""
    return re.sub(r"(?<=[ @])\d+(?:\.(?:\d+|x)){1,2}(?![^ ])", "\0", value)


def matrix_gains(
    old: dict[str, list[Any]], new: dict[str, list[Any]], job: str, standing: str, tested: str, used: str
) -> Iterator[Gain]:
    """`used` is the text in which the job names keys. What a value does in a script or an input is judged there."""
    for key in changed_keys(old, new):
        before, after = ({str(value) for value in values.get(key, ())} for values in (old, new))
        images = {split_image(value)[0] for value in before}
        shapes = set(map(_without_versions, before))
        for value in sorted(after - before):
            is_inert = _is_inert(value) or _without_versions(value) in shapes
            if "${{" in value and (standing or key == "*" or before):
                yield setting(f"matrix.{key}")
            elif standing and not is_inert and (key.lower() in used.lower() or not is_plain(value)):
                yield privileged_edit(f"matrix value of {short(key)} changed", job, standing)
            elif re.fullmatch(_IMAGE, value) and split_image(value)[0] not in images:
                yield Gain(Kind.IMAGE, short(value))
        yield from _checks_lost(key, before, after, tested)


def _checks_lost(key: str, before: set[str], after: set[str], tested: str) -> Iterator[Gain]:
    remaining = check_words(" ".join(after))
    for value in sorted(before - after):
        is_tested = key in tested.lower() and re.search(rf"""['"/]{re.escape(value)}['"/]""", tested, re.IGNORECASE)
        if is_tested or (key in tested.lower() and value == "True") or check_words(value) - remaining:
            yield Gain(Kind.CHECK_LOST, short(value), "matrix value {} removed")
