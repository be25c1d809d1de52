"""The base images that a Compose file chooses for its builds: by an argument, a named context or a file of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from posixpath import dirname, join, normpath

from gatepost.model.change import Change, as_utf8
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.manifests.images import compose_services, in_dockerfile, untagged, with_defaults
from gatepost.parsers.values import at, items
from gatepost.rules.deps import packages
from gatepost.rules.deps.image_hosts import judge_images
from gatepost.rules.deps.stand_ins import judge_as

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For a build whose Dockerfile cannot be read.
_NAMES_AN_IMAGE = r"(?i)(?:\w*_)?(?:base|from)|\w*(?:image|img)(?:_name)?"
_SETTING = r"""(?m)^[ \t"'-]*+(\w++)[:=][ \t"']*+([^\s"']++)"""
# An escape may spell any key.
_KEYS = (b"args", b"additional_contexts", b"dockerfile_inline", b"\\x", b"\\u", b"\\U")
_MAIN_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_IMAGE_CONTEXT = "docker-image://"


class _Build:
    def __init__(self, settings: Any, folder: str, context: Context) -> None:
        place = settings if isinstance(settings, str) else at(settings, "context") or "."
        file = join(str(place), str(at(settings, "dockerfile") or "Dockerfile"))
        self.path = normpath(join(folder, with_defaults(file, {})))
        inline = at(settings, "dockerfile_inline")
        is_in_tree = not inline and not self.path.startswith(("/", "..")) and self.path.isprintable()
        dockerfile = (context.read_current(self.path) if is_in_tree else None) or b""
        # Those that the Dockerfile is judged for itself.
        self.defaults = set(_images(dockerfile, {}))
        if inline:
            dockerfile = str(inline).replace("$$", "$").encode(errors="replace")
        arguments = _pairs(at(settings, "args"))
        self.images = set(_images(dockerfile, arguments))
        for name, value in arguments.items():
            is_guess = not dockerfile and re.fullmatch(_NAMES_AN_IMAGE, name[:100]) and "://" not in value
            if is_guess or name == "BUILDKIT_SYNTAX":
                self.images.add(value)
        contexts = _pairs(at(settings, "additional_contexts")).values()
        self.images.update(each.removeprefix(_IMAGE_CONTEXT) for each in contexts if each.startswith(_IMAGE_CONTEXT))


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if not any(key in as_utf8(data or b"") for data in (change.new, *change.parents) for key in _KEYS):
        return
    new, *earlier = (list(_builds(change.path, data, context)) for data in (change.new, *change.parents))
    chosen = {build.path for builds in (new, *earlier) for build in builds if build.images != build.defaults}
    defaults = {build.path: build.defaults for build in new if build.path in chosen}
    if defaults:
        now, old, *others = (_as_dockerfile(builds, defaults) for builds in (new, *(earlier or [[]])))
        yield from judge_as("/Dockerfile", Change(change.path, old, now, other_parents=others), context, (packages,))
        yield from judge_images(Change("Dockerfile", old, now, other_parents=others), change, context)


def _builds(path: str, data: bytes | None, context: Context) -> Iterator[_Build]:
    try:
        services = compose_services(path, data) if data else []
        builds = [_completed(name, service, services, path, context) for name, service in services]
    except DocumentError:
        # A template. Any of its settings may be an argument.
        pairs = re.findall(_SETTING, as_utf8(data or b"").decode(errors="replace"))
        builds = [{"context": "/", "args": {name: value}} for name, value in pairs if name != "image"]
    return (_Build(settings, dirname(path), context) for settings in builds if settings)


def _images(dockerfile: bytes, arguments: dict[str, str]) -> list[str]:
    try:
        return list(in_dockerfile(as_utf8(dockerfile), arguments))
    except DocumentError:
        # It is reported for itself, and any argument may choose its image.
        return list(arguments.values())


def _completed(name: str, service: Any, services: list[tuple[str, Any]], path: str, context: Context) -> Any:
    """A service's build. An override names only what it changes, and the rest is in the main file."""
    build = untagged(at(service, "build"))
    if not isinstance(build, dict) or "context" in build:
        return build
    for other_name, other in (*services, *_main_services(path, context)):
        main = untagged(at(other, "build")) if other_name == name else None
        if isinstance(main, str):
            return {"context": main} | build
        if isinstance(main, dict) and main is not build and ("context" in main or "dockerfile" in main):
            return {key: main[key] for key in ("context", "dockerfile") if key in main} | build
    return build


def _main_services(path: str, context: Context) -> list[tuple[str, Any]]:
    for main in (join(dirname(path), name) for name in _MAIN_FILES):
        if main == path:
            break
        if data := context.read_current(main):
            with suppress(DocumentError):
                return compose_services(main, data)
    return []


def _pairs(value: Any) -> dict[str, str]:
    """From a table, or from a list of `name=value`. A name alone takes its value from the environment."""
    value = untagged(value)
    pairs = value.items() if isinstance(value, dict) else (str(item).partition("=")[::2] for item in items(value))
    return {name: with_defaults(str(given).strip(), {}) for name, given in pairs if given not in (None, "")}


def _as_dockerfile(builds: list[_Build], defaults: dict[str, set[str]]) -> bytes:
    """A Dockerfile that this version does not build counts with its own images."""
    images = {image for build in builds if build.path in defaults for image in build.images}
    images.update(*(defaults[path] for path in defaults.keys() - {build.path for build in builds}))
    return "".join(f"FROM {''.join(image.split())}\n" for image in sorted(images)).encode(errors="replace")
