"""Properties of the lockfile and manifest readers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gatepost.known.ecosystems import format_of
from gatepost.parsers import inventories
from gatepost.parsers.inventories import read_inventory
from tests.support.damage import damaged
from tests.support.ecosystems import written
from tests.support.lockfiles import MANIFESTS, WRITERS, package
from tests.support.rules import judge, verdicts

NAMES = st.from_regex(r"[a-z]{2,6}(-[a-z0-9]{1,4})?", fullmatch=True)
VERSIONS = st.tuples(*[st.integers(0, 30)] * 3).map(lambda numbers: ".".join(map(str, numbers)))
RELEASES = st.dictionaries(NAMES, VERSIONS, min_size=1, max_size=4)
SPACE = st.sampled_from([" ", "  ", "\t"])
LOCKS = {path: write([package(f"p{n}x") for n in range(8)]) for path, write in WRITERS.items()}
PODS = [f"Pod{n}x" for n in range(8)]
LOCKS["Podfile.lock"] = (
    "PODS:\n"
    + "".join(f"  - {pod} (1.0.0):\n    - {pod}/Core (= 1.0.0)\n  - {pod}/Core (1.0.0)\n" for pod in PODS)
    + "\nSPEC REPOS:\n  https://packages.corp.test/specs.git:\n"
    + "".join(f"    - {pod}\n" for pod in PODS)
    + "\nSPEC CHECKSUMS:\n"
    + "".join(f"  {pod}: {'a' * 40}\n" for pod in PODS)
    + "\nCOCOAPODS: 1.16.2\n"
)
DART_ENTRY = written("pubspec.lock").removeprefix("packages:\n").partition("sdks:")[0]
LOCKS["pubspec.lock"] = "packages:\n" + "".join(DART_ENTRY.replace("widget", f"p{n}x") for n in range(8))
SAMPLES = LOCKS | MANIFESTS


def releases(path, text):
    return {
        package.name: package.version
        for package in read_inventory(format_of(path).reader, path, text.encode()).packages
    }


@pytest.mark.parametrize("path", WRITERS)
@settings(max_examples=10)
@given(RELEASES)
def test_what_was_written_is_read(path, wanted):
    assert releases(path, WRITERS[path]([package(*release) for release in wanted.items()])) == wanted


@pytest.mark.parametrize("path", SAMPLES)
@settings(max_examples=20)
@given(st.data())
def test_a_damaged_file_is_judged(path, data):
    text = data.draw(damaged(SAMPLES[path]))
    for after, before in ((text, SAMPLES[path]), (SAMPLES[path], text)):
        assert all(finding.message.isprintable() for finding in judge({path: after}, {path: before}))


@pytest.mark.parametrize("path", [path for path in LOCKS if not path.startswith(("Gem", "Pip", "req", "composer"))])
@settings(max_examples=25)
@given(st.data())
def test_skipping_unchanged_entries_changes_no_verdict(path, data):
    change = {path: data.draw(damaged(LOCKS[path]))}, {path: LOCKS[path]}
    whole = verdicts(*change)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inventories, "_SMALL_FILE_BYTES", 500)
        assert verdicts(*change) == whole


@pytest.mark.parametrize("path", ["Podfile.lock", "pubspec.lock"])
def test_only_the_edited_entries_of_a_large_file_are_read(path, monkeypatch):
    monkeypatch.setattr(inventories, "_SMALL_FILE_BYTES", 500)
    old = LOCKS[path]
    new = "b".join(old.rsplit("a" * 40, 1))
    assert inventories.read_edit(format_of(path).reader, path, old.encode(), new.encode())[1].skipped
    assert verdicts({path: new}, {path: old})["deps.tampered"] == "block"


@pytest.mark.parametrize("path", ["yarn.lock", "Gemfile.lock", "Gemfile", "go.mod", "go.sum"])
def test_a_bare_carriage_return_hides_no_line(path):
    (finding,) = judge({path: SAMPLES[path].replace("\n", "\r")}, {path: SAMPLES[path]})
    assert finding.rule == "deps.unreadable"
    assert "carriage return" in finding.message


@given(RELEASES, SPACE, st.booleans(), st.sampled_from(["", " // why", " // indirect"]))
def test_go_mod(wanted, space, in_block, comment):
    wanted = {f"m.test/{name}": f"v{version}" for name, version in wanted.items()}
    lines = [f"{name}{space}{version}{comment}\n" for name, version in wanted.items()]
    text = f"require{space}(\n{space.join(lines)})\n" if in_block else "".join(f"require {line}" for line in lines)
    assert releases("go.mod", "module m.test/app\n// require a v1\n" + text) == wanted
    assert releases("go.sum", "".join(f"{n}{space}{v}/go.mod h1:A=\n" for n, v in wanted.items())) == wanted


@given(
    RELEASES,
    st.sampled_from(
        ["gem %r, %r", "gem(%r,\n  %r)", "gem %r, %r, require: false # gem 'no'", "gem %r, %r if ENV['A']"]
    ),
    st.sampled_from(["%s", "group :test do\n%s\nend"]),
    st.sampled_from("'\""),
)
def test_gemfile(wanted, call, around, quote):
    text = around % "\n".join(call % release for release in wanted.items())
    assert releases("Gemfile", text.replace("'", quote)) == wanted


@given(
    st.from_regex(r"[A-Za-z0-9]{1,4}([._-][A-Za-z0-9]{1,4})?", fullmatch=True),
    st.sampled_from(["", "[a]", " [a, b]"]),
    st.lists(
        st.tuples(st.sampled_from(["==", ">=", "< ", "~=", "!="]), VERSIONS).map("".join), max_size=2, unique=True
    ),
    st.sampled_from(["", ";os_name=='nt'", ' ; python_version < "3.12"']),
    st.sampled_from(["", " # -e .", " \\\n  --hash=sha256:ab"]),
)
def test_a_requirement_is_read_as_packaging_reads_it(name, extras, bounds, marker, tail):
    text = f"{name}{extras}{' , '.join(bounds)}{marker}"
    wanted = Requirement(text)
    (found,) = read_inventory(
        format_of("requirements.txt").reader, "requirements.txt", f"{text}{tail}\n".encode()
    ).packages
    assert found.name == canonicalize_name(wanted.name)
    assert Requirement("a" + "==" * found.version[:1].isdecimal() + found.version).specifier == wanted.specifier
    assert bool(found.hashes) == ("hash" in tail)


@pytest.mark.parametrize("lead", ["", "  # a@1\n", "      specifier: '1'\n"])
def test_lines_after_a_blank_one_stay_with_their_own_entry(lead, monkeypatch):
    monkeypatch.setattr(inventories, "_SMALL_FILE_BYTES", 500)
    old = "lockfileVersion: '6.0'\n\npackages:\n\n" + "".join(
        f"  /p{n}@1.0.0:\n    resolution: {{integrity: sha512-a{n}}}\n"
        f"    {'dependencies' if n == 5 else 'peerDependencies'}:\n      p9: 1.0.0\n\n"
        for n in range(10)
    )
    new = old.replace("/p1@1.0.0", "/p1@1.0.1").replace("  /p6@", f"{lead}      p7: /p8@1.0.0\n\n  /p6@")
    assert verdicts({"pnpm-lock.yaml": new}, {"pnpm-lock.yaml": old})["deps.source"] == "block"
