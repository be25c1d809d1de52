"""An image from a new host blocks once, however it is spelled."""

import pytest

from tests.support.rules import judge

NEW = "collect.invalid/widget:1"
FORMS = [
    ("Dockerfile", "FROM %s\n"),
    ("Dockerfile", "from\t%s as build\n"),
    ("Dockerfile", "FROM \\\n  %s\n"),
    ("Dockerfile", "ARG BASE=%s\nFROM $BASE\n"),
    ("Dockerfile", "# syntax=%s\nFROM scratch\n"),
    ("Dockerfile", "FROM scratch\nRUN --mount=type=bind,from=%s,target=/a true\n"),
    ("Dockerfile_old", "FROM %s\n"),
    ("compose.yaml", "services:\n  a:\n    image: %s\n"),
    ("compose.yaml", "services:\n  a: {image: %s}\n"),
    ("compose.yaml", "services:\n  a:\n    image: ${IMAGE:-%s}\n"),
    ("compose.yaml", "services:\n  a:\n    build:\n      args:\n        BASE_IMAGE: %s\n"),
]
every_form = pytest.mark.parametrize(("path", "text"), FORMS)


def blocked_hosts(path, text, image, others=None, **options):
    findings = judge({path: text % image}, {path: text % "widget:1", **(others or {})}, **options)
    return [gain.subject for finding in findings if finding.verdict == "block" for gain in finding.gains]


@every_form
@pytest.mark.parametrize("host", ["collect.invalid", "buildbox"])
def test_a_new_host(path, text, host):
    assert blocked_hosts(path, text, f"{host}:5000/widget:1") == [host]


@every_form
@pytest.mark.parametrize("image", ["acme/widget:1", "localhost:5000/widget", "$REGISTRY/widget", "widget.js:1"])
def test_no_host_is_named(path, text, image):
    assert blocked_hosts(path, text, image) == []


@every_form
def test_a_known_host(path, text):
    assert blocked_hosts(path, text, NEW, {"release.sh": f"docker push {NEW}\n"}) == []
    assert blocked_hosts(path, text, NEW, policy={"trusted_hosts": ["collect.invalid"]}) == []


def test_another_image_makes_its_host_known_unless_it_is_a_tests():
    path, text = FORMS[3]
    assert blocked_hosts(path, text, NEW, {"web/Dockerfile": text % NEW}) == []
    assert blocked_hosts(path, text, NEW, {"tests/Dockerfile": text % NEW}) == ["collect.invalid"]
