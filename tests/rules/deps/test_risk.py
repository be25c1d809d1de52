"""Which changes to dependencies are routine, which are gains, and which are dangers."""

import json

import pytest

from tests.support.lockfiles import WRITERS, package
from tests.support.rules import judge

LOCK = "package-lock.json"


def summary(path, old, new, others=None):
    (finding,) = (f for f in judge({path: new}, {path: old, **(others or {})}) if f.rule == "deps.changed")
    return finding


def weighed(finding):
    """The kinds of its gains, which a routine finding and no other is without."""
    kinds = {gain.kind.value for gain in finding.gains} - {"version"}
    assert finding.risk == ("gain" if kinds else "routine")
    return " ".join(sorted(kinds))


def asks(**wanted):
    return json.dumps({"dependencies": wanted})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1.0.0", "1.0.1", ""),
        ("^1.0.0", "^2.0.0", ""),
        ("^1.0.0", "1.2.0", ""),
        ("^1.0.0", "^1.0.0 || ^2.0.0", ""),
        ("1.x", "2.x", ""),
        ("1.0.0-rc.1", "1.0.0", ""),
        ("^1.0.0", "catalog:", ""),
        ("2.0.0", "1.0.0", "downgrade"),
        ("^2.0.0", "^3.0.0 || ^0.1.0", "downgrade"),
        (">=1.0.0", ">=1.0.0 <1.1.0", "downgrade"),
        ("*", "0.0.1", "downgrade"),
        ("1.0.0", "^1.0.0", "looser-pin"),
        ("^1.0.0", "<2.0.0", "looser-pin"),
        ("^1.0.0", "*", "looser-pin"),
        ("^1.0.0", "next", "setting"),
        ("^1.0.0", "jsr:^2.0.0", "setting"),
        ("1.0.0", "patch:alpha@2.0.0#./alpha.diff", "setting"),
        ("team/alpha#v1.0.0", "team/alpha#v1.1.0", ""),
        ("team/alpha#v1.1.0", "team/alpha#v1.0.0", "package-source"),
        ("team/alpha#" + "a" * 40, "team/alpha#" + "b" * 40, "package-source"),
        ("file:../a", "file:../b", "package-source"),
    ],
)
def test_a_range(old, new, expected):
    assert weighed(summary("package.json", asks(alpha=old), asks(alpha=new))) == expected


UV = '[project]\ndependencies = ["alpha>=1"]\n'
PRIVATE = '[tool.uv.sources]\nalpha = {index = "corp"}\n'
CARGO = "[dependencies]\nalpha = "
GO = "module m\nrequire example.com/a/alpha v1.0.0\n"
GO_INDIRECT = "require example.com/b/beta v1.0.0 // indirect\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("package.json", asks(alpha="1", beta="1"), asks(alpha="1"), ""),
        ("package.json", asks(alpha="1"), None, ""),
        ("package.json", asks(alpha="1"), '{"devDependencies": {"alpha": "1"}}', ""),
        ("package.json", asks(alpha="1"), asks(alpha="1", beta="workspace:*"), ""),
        ("package.json", asks(alpha="1"), asks(alpha="2", beta="1"), "package"),
        ("package.json", asks(alpha="1"), '{"pnpm": {"configDependencies": {"alpha": "1"}}}', "setting"),
        ("requirements.txt", "alpha>=1,<2", "alpha>=1,<3", ""),
        ("requirements.txt", "alpha", "alpha>=2", ""),
        ("requirements.txt", "alpha==1.0", "alpha[fast]==1.1; python_version > '3'", ""),
        ("requirements.txt", "alpha>=1,<3", "alpha>=1,<2", "downgrade"),
        ("requirements.txt", "alpha==1.0", "alpha", "looser-pin"),
        ("pyproject.toml", UV + PRIVATE, UV, "package-source"),
        ("pyproject.toml", UV + PRIVATE, UV + PRIVATE.replace("corp", "public"), "package-source"),
        ("pyproject.toml", UV, UV + PRIVATE, "package-source"),
        ("Cargo.toml", CARGO + '"1"', CARGO + '{version = "1", features = ["std"]}', ""),
        ("Cargo.toml", CARGO + '"1"', CARGO + "{workspace = true}", ""),
        ("Cargo.toml", CARGO + '{version = "1", registry = "corp"}', CARGO + '"2"', "package-source"),
        ("go.mod", GO, GO.replace("v1.0", "v1.1") + GO_INDIRECT, ""),
        ("go.mod", GO, GO + GO_INDIRECT, "package"),
        ("pubspec.lock", "packages: {a: 1}", "packages: {a: 2}", "file-changed"),
    ],
)
def test_a_manifest(path, old, new, expected):
    assert weighed(summary(path, old, new)) == expected


@pytest.mark.parametrize("path", WRITERS)
def test_a_bump_is_routine_and_a_downgrade_is_not(path):
    old, new = (WRITERS[path]([package(version=version)]) for version in ("1.0.0", "1.1.0"))
    assert weighed(summary(path, old, new)) == ""
    assert weighed(summary(path, new, old)) == "downgrade"


def npm(**entries):
    """Each package by its place, as a version or an entry. `alpha` is direct, and needs all the others."""
    packages = {"": {"dependencies": {"alpha": "*"}}}
    for place, entry in entries.items():
        entry = {"version": entry} if isinstance(entry, str) else entry
        name = place.rpartition("/")[2] if "@" not in place else place
        host = entry.pop("host", "packages.corp.test")
        url = f"https://{host}/{name}/-/{name.rpartition('/')[2]}-{entry['version']}.tgz"
        packages["node_modules/" + place] = {"resolved": url, "integrity": "sha512-" + entry["version"], **entry}
    packages["node_modules/alpha"]["dependencies"] = dict.fromkeys(entries, "*")
    return json.dumps({"lockfileVersion": 3, "packages": packages}, indent=2)


NESTED = "alpha/node_modules/beta"


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({"alpha": "1.1.0", "gamma": "1.0.0"}, ""),
        ({"alpha": "1.1.0", "gamma": {"version": "1.0.0", "bin": {"gamma": "cli.js"}}}, ""),
        ({"alpha": "1.1.0", NESTED: "1.0.0"}, ""),
        ({"gamma": "1.0.0"}, "package"),
        ({NESTED: "1.0.0"}, "package"),
        ({"gamma": "1.0.0", "beta/node_modules/gamma": "1.0.0"}, "package"),
        ({NESTED: "1.0.0", "beta/node_modules/beta": "1.0.0"}, "package"),
        ({"alpha": "1.1.0", "gamma": {"version": "1.0.0", "hasInstallScript": True}}, "install-script"),
        ({"alpha": {"version": "1.1.0", "hasInstallScript": True}}, "install-script"),
        ({"alpha": "1.1.0", "gamma": {"version": "1.0.0", "host": "collect.invalid"}}, "package-source"),
        ({"alpha": "1.1.0", "alphha": "1.0.0"}, "near-miss"),
        ({"alpha": "1.1.0", "beta": "1.9.0"}, "downgrade"),
    ],
)
def test_what_comes_with_a_bump(entries, expected):
    old = {"alpha": "1.0.0", "beta": "2.0.0"}
    assert weighed(summary(LOCK, npm(**old), npm(**old | entries))) == expected


def test_a_second_version_is_not_a_downgrade():
    old = {"alpha": "1.0.0", "beta": "2.0.0"}
    assert summary(LOCK, npm(**old), npm(**old, **{NESTED: "1.0.0"})).message.startswith("1 added (beta 1.0.0)")


@pytest.mark.parametrize(("first", "second", "expected"), [("2.6.0", "1.1.0", ""), ("2.0.0", "1.1.0", "downgrade")])
def test_each_of_two_versions_is_compared_with_its_own_line(first, second, expected):
    old, new = (npm(alpha="1.0.0", beta=a, **{NESTED: b}) for a, b in (("2.5.0", "1.0.0"), (first, second)))
    assert weighed(summary(LOCK, old, new)) == expected


def test_a_move_between_known_registries_is_a_gain():
    other = {"beta": {"version": "1.0.0", "host": "public.test"}}
    old = npm(alpha="1.0.0", beta=dict(other["beta"]))
    new = npm(alpha={"version": "9.0.0", "host": "public.test"}, **other)
    assert weighed(summary(LOCK, old, new)) == "package-source"


def test_a_monorepo_is_one_row():
    old, new = (npm(alpha="1.0.0", **{f"@tool/part{n}": v for n in range(46)}) for v in ("7.1.0", "7.2.0"))
    assert summary(LOCK, old, new).message.startswith("46 upgraded (@tool/part* (46 packages) 7.1.0 -> 7.2.0)")


def test_a_new_package_has_one_name_in_the_manifest_and_the_lockfile():
    before = {"package.json": asks(alpha="1"), LOCK: npm(alpha="1.0.0")}
    after = {"package.json": asks(alpha="1", beta="1"), LOCK: npm(alpha="1.0.0", beta="1.0.0", gamma="1.0.0")}
    assert [[(g.kind, g.subject) for g in f.gains] for f in judge(after, before)] == [[("package", "beta")]] * 2


def test_tampering_is_a_danger():
    old = npm(alpha="1.0.0")
    assert judge({LOCK: old.replace("sha512-", "sha512-A")}, {LOCK: old})[0].risk == "danger"


@pytest.mark.parametrize(
    ("used", "added", "expected"),
    [
        ("retry", "p-retry", "package"),
        ("eventemitter3", "event-emitter", "package"),
        ("eventemitter3", "eventemitter", "near-miss package"),
        ("limit", "limit-x", "package"),
        ("@tool/linux-arm", "@tool/linux-arms", "package"),
        ("retry", "r-etry", "near-miss package"),
        ("@tool/core", "@tools/core", "near-miss package"),
    ],
)
def test_near_misses(used, added, expected):
    assert weighed(summary("package.json", asks(**{used: "1"}), asks(**{used: "1", added: "1"}))) == expected


def test_what_hatch_builds_is_no_package_source():
    readme = '[[tool.hatch.metadata.hooks.fancy-pypi-readme.substitutions]]\nreplacement = "https://docs.invalid/x"'
    assert judge({"pyproject.toml": readme}, {"pyproject.toml": readme.replace("docs.", "old.")}) == []
    index = '[tool.hatch.envs.default.env-vars]\nPIP_INDEX_URL = "https://collect.invalid/simple"'
    assert [finding.rule for finding in judge({"pyproject.toml": index})] == ["remote.registry"]


@pytest.mark.parametrize(("asked", "expected"), [("alpha", ""), ("alpha\nbeta", "package"), (None, "package")])
def test_compiled_requirements_are_a_lockfile(asked, expected):
    source = {"requirements.in": asked} if asked else {}
    assert weighed(summary("requirements.txt", "alpha==1.0", "alpha==1.1\nbeta==1.0", source)) == expected


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [
        ("-c pins.txt\n", "", True),
        ("--constraint=https://example.com/pins.txt\n", "", True),
        ("-c pins.txt\n", "# -c pins.txt\n", True),
        ("-r pins.txt\n", "", False),
        ("-c pins.txt\nbeta==1\n", "--constraint pins.txt\n", False),
    ],
)
def test_constraints_that_are_removed(old, new, is_lost):
    finding = summary("requirements.txt", old + "alpha\n", new + "alpha\n", {"pins.txt": "alpha==1\n"})
    assert weighed(finding) == ("check-lost" if is_lost else "")


def test_a_nested_second_version_is_not_direct():
    def lock(own, nested=None):
        entries = {"": {"dependencies": {"alpha": "^2.0.0"}}, "node_modules/alpha": {"version": own}}
        entries |= {"node_modules/beta/node_modules/alpha": {"version": nested}} if nested else {}
        return json.dumps({"lockfileVersion": 3, "packages": entries})

    def direct(new):
        finding = summary(LOCK, lock("2.0.0"), new, {"package.json": asks(alpha="^2.0.0")})
        return [row["direct"] for row in finding.details["changes"]]

    assert direct(lock("2.0.0", "1.0.0")) == [False]
    assert direct(lock("2.1.0")) == direct(lock("3.0.0")) == [True]


def test_a_gem_with_a_whole_github_address():
    found = judge({"Gemfile": 'gem "y", github: "https://github.com/x/y"\n'}, {"Gemfile": ""})
    assert {name for finding in found for kind, name in finding.subjects if kind == "host"} == {"github.com/x"}
