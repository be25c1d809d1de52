"""Hashes of different algorithms cannot be compared, so a swap loses a check and proves no tampering."""

import pytest

from tests.support.lockfiles import HOST, WRITERS, package
from tests.support.rules import judge

MIRROR = "mirror.corp.test"
SWAPS = [
    *((path, "sha512-", "sha1-") for path in ("package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock")),
    *((path, "sha256:", "md5:") for path in ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")),
    ("requirements.txt", "sha256:", "sha512:"),
]
every_swap = pytest.mark.parametrize(("path", "old", "new"), SWAPS)


def tampering(after, before):
    (finding,) = (each for each in judge(after, before) if each.rule == "deps.tampered")
    assert finding.verdict == "block"
    return finding


@every_swap
def test_a_swap_stops_as_a_gain(path, old, new):
    write = WRITERS[path]
    after = write([package(digest="b")]).replace(old, new)
    assert tampering({path: after}, {path: write([package()])}).risk == "gain"


@pytest.mark.parametrize(("path", "old", "new"), SWAPS[:-1])
def test_a_swap_with_a_move_to_a_known_host_is_a_danger(path, old, new):
    write, other = WRITERS[path], package("beta", host=MIRROR)
    after = write([package(digest="b", host=MIRROR), other]).replace(old + "b", new + "b")
    assert tampering({path: after}, {path: write([package(), other])}).risk == "danger"


@pytest.mark.parametrize(("setting", "risk"), [(f"registry=https://{MIRROR}/", "danger"), ("fund=false", "gain")])
def test_the_settings_may_be_what_moves_it(setting, risk):
    lock = WRITERS["pnpm-lock.yaml"]([package()]).replace(f", tarball: https://{HOST}/alpha/-/alpha-1.0.0.tgz", "")
    after = {"pnpm-lock.yaml": lock.replace("sha512-a", "sha1-b"), ".npmrc": setting}
    assert tampering(after, {"pnpm-lock.yaml": lock}).risk == risk


@every_swap
def test_many_swaps_hide_no_new_hash(path, old, new):
    before, after = (
        WRITERS[path]([*(package(f"alpha{number}", digest=first) for number in range(9)), package("zeta", digest=last)])
        for first, last in ("aa", "bc")
    )
    finding = tampering({path: after.replace(old + "b", new + "b")}, {path: before})
    assert (finding.risk, finding.gains[0].subject) == ("danger", "zeta 1.0.0")


def test_one_files_swap_hides_no_other_files_new_hash():
    lock = '[[package]]\nname = "a"\nversion = "1"\nfiles = [%s]\n'
    before, after = (
        lock % ", ".join(f'{{file = "a-1-py{n}-none-any.whl", hash = "{hash}"}}' for n, hash in enumerate(hashes))
        for hashes in (["sha256:a"] * 20, ["md5:b"] * 19 + ["sha256:c"])
    )
    assert tampering({"poetry.lock": after}, {"poetry.lock": before}).risk == "danger"


@pytest.mark.parametrize(
    ("before", "after"), [("sha512-a", "other-b"), ("sha512-a", "sha1-"), ("sha512-a sha1-b", "sha1-c")]
)
def test_what_is_still_tampering(before, after):
    lock = WRITERS["package-lock.json"]([package()])
    old, new = ({"package-lock.json": lock.replace("sha512-" + "a" * 64, value)} for value in (before, after))
    assert tampering(new, old).risk == "danger"
