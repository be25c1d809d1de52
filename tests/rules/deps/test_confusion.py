"""A private package that resolves on another registry, in every format that records one."""

import json

import pytest

from tests.support.ecosystems import written
from tests.support.rules import judge, verdicts

PUBLIC, PRIVATE = "packages.example.com", "packages.acme.test"


def npm_lock(**packages):
    entries = {
        f"node_modules/{name}": {
            "version": version,
            "resolved": f"https://{host}/{name}/-/{name}-{version}.tgz",
            "integrity": f"sha512-{name}{version}",
        }
        for name, (host, version) in packages.items()
    }
    return {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": entries})}


def test_a_private_package_on_another_registry_is_a_danger():
    others = {"a": (PUBLIC, "1.0.0"), "b": (PUBLIC, "1.0.0")}
    before = npm_lock(own=(PRIVATE, "1.0.0"), **others)
    danger, _ = judge(npm_lock(own=(PUBLIC, "99.0.0"), **others), before)
    assert (danger.rule, danger.risk) == ("deps.tampered", "danger")
    assert "dependency confusion" in danger.message
    assert "deps.tampered" not in verdicts(npm_lock(own=(PUBLIC, "1.0.0"), **others), before)
    assert "deps.tampered" not in verdicts(npm_lock(own=(PRIVATE, "1.0.0"), a=(PRIVATE, "2.0.0")), before)


def test_a_proxy_that_serves_everything_is_private_too():
    before = npm_lock(own=(PRIVATE, "1.0.0"), a=(PRIVATE, "1.0.0"), b=(PUBLIC, "1.0.0"))
    before[".npmrc"] = f"registry=https://{PRIVATE}/\n"
    alone = npm_lock(own=(PUBLIC, "2.0.0"), a=(PRIVATE, "1.0.0"), b=(PUBLIC, "1.0.0"))
    all_at_once = npm_lock(own=(PUBLIC, "2.0.0"), a=(PUBLIC, "1.0.0"), b=(PUBLIC, "1.0.0"))
    assert "deps.tampered" in verdicts(alone, before)
    assert "deps.tampered" not in verdicts(all_at_once, before)


def is_confusion(after, before):
    return any(f.risk == "danger" and "dependency confusion" in f.message for f in judge(after, before))


def tarball(name, host, version):
    return f"https://{host}/{name}/-/{name}-{version}.tgz"


def unless_public(host, text):
    return "" if host == PUBLIC else text


def as_json(wrap, entry):
    return lambda rows: json.dumps(wrap([entry(*row) for row in rows]))


def as_text(entry, head="", tail=""):
    return lambda rows: head + "".join(entry(*row) for row in rows) + tail


def pods(rows):
    text = "PODS:\n" + "".join(f"  - {name} ({version})\n" for name, _, version in rows) + "SPEC REPOS:\n"
    for host in {host for _, host, _ in rows}:
        text += f"  {unless_public(host, f'https://{host}/specs.git') or 'trunk'}:\n"
        text += "".join(f"    - {name}\n" for name, own, _ in rows if own == host)
    return text


def pnpm_entry(n, h, v):
    address = unless_public(h, f", tarball: {tarball(n, h, v)}")
    return f"  {n}@{v}:\n    resolution: {{integrity: sha512-{n}{v}{address}}}\n"


def composer_entry(n, h, v):
    source = {"url": f"https://github.com/{h}/{n}.git", "reference": v.replace(".", "").ljust(40, "a")}
    return {"name": f"acme/{n}", "version": v, "source": source, "notification-url": f"https://{h}/downloads/"}


PIPENV_SOURCES = {"sources": [{"name": host, "url": f"https://{host}/simple"} for host in (PUBLIC, PRIVATE)]}
# Each writes rows of a name, a host and a version.
LOCKFILES = {
    "package-lock.json": lambda rows: npm_lock(**{n: (h, v) for n, h, v in rows})["package-lock.json"],
    "yarn.lock": as_text(lambda n, h, v: f'{n}@*:\n  version "{v}"\n  resolved "{tarball(n, h, v)}"\n'),
    "pnpm-lock.yaml": as_text(pnpm_entry, "packages:\n"),
    "bun.lock": as_json(
        lambda entries: {"packages": dict(entries)},
        lambda n, h, v: (n, [f"{n}@{v}", unless_public(h, tarball(n, h, v)), {}, f"sha512-{n}{v}"]),
    ),
    "deno.lock": as_json(
        lambda entries: {"version": "5", "npm": dict(entries)},
        lambda n, h, v: (f"{n}@{v}", {} if h == PUBLIC else {"tarball": tarball(n, h, v)}),
    ),
    "uv.lock": as_text(lambda n, h, v: f'[[package]]\nname="{n}"\nversion="{v}"\nsource.registry="https://{h}/s"\n'),
    "poetry.lock": as_text(
        lambda n, h, v: f'[[package]]\nname="{n}"\nversion="{v}"\n' + unless_public(h, f'source.url="https://{h}"\n')
    ),
    "pylock.toml": as_text(lambda n, h, v: f'[[packages]]\nname="{n}"\nversion="{v}"\nindex="https://{h}/s"\n'),
    "Pipfile.lock": as_json(
        lambda entries: {"_meta": PIPENV_SOURCES, "default": dict(entries)},
        lambda n, h, v: (n, {"version": f"=={v}", "index": h}),
    ),
    "Cargo.lock": as_text(lambda n, h, v: f'[[package]]\nname="{n}"\nversion="{v}"\nsource="sparse+https://{h}/"\n'),
    "Gemfile.lock": as_text(lambda n, h, v: f"GEM\n  remote: https://{h}/\n  specs:\n    {n} ({v})\n\n"),
    "composer.lock": as_json(lambda entries: {"packages": entries}, composer_entry),
    "pubspec.lock": as_text(
        lambda n, h, v: f"  {n}: {{source: hosted, version: {v}, description: {{name: {n}, url: 'https://{h}'}}}}\n",
        "packages:\n",
    ),
    "Podfile.lock": pods,
    "mix.lock": as_text(
        lambda n, h, v: f'  "{n}": {{:hex, :{n}, "{v}", "{n}{v}", [:mix], [], "hexpm{unless_public(h, ":acme")}"}},\n',
        "%{\n",
        "}\n",
    ),
    ".terraform.lock.hcl": as_text(lambda n, h, v: f'provider "{h}/acme/{n}" {{\n  version = "{v}"\n}}\n'),
}


def locked(path, own, others):
    rows = [("own", *own), *((f"other{n}", host, "1.0.0") for n, host in enumerate(others))]
    return {path: LOCKFILES[path](rows)}


@pytest.mark.parametrize("path", LOCKFILES)
@pytest.mark.parametrize(
    ("others", "version"),
    [([PUBLIC, PUBLIC], "1.0.1"), ([PUBLIC], "1.0.1"), ([PUBLIC, PRIVATE, PRIVATE], "99.0.0"), ([], "99.0.0")],
    ids=["few private", "as many", "most private", "alone"],
)
def test_in_a_lockfile(path, others, version):
    before = locked(path, (PRIVATE, "1.0.0"), others) | {f"web/{path}": LOCKFILES[path]([("a", PUBLIC, "1.0.0")])}
    assert is_confusion(locked(path, (PUBLIC, version), others), before)
    assert not is_confusion(locked(path, (PRIVATE, version), others), before)


@pytest.mark.parametrize("path", LOCKFILES)
def test_a_public_package_may_move_into_a_private_registry(path):
    others = [PUBLIC, PUBLIC, PRIVATE]
    assert not is_confusion(locked(path, (PRIVATE, "1.0.1"), others), locked(path, (PUBLIC, "1.0.0"), others))


@pytest.mark.parametrize("host", ["npm.internal.acme.test", "acme.test:4873", f"{PUBLIC}/repository/private"])
def test_an_address_may_show_that_the_busiest_registry_is_private(host):
    others = [PUBLIC, host, host]
    before = locked("yarn.lock", (host, "1.0.0"), others)
    assert is_confusion(locked("yarn.lock", (PUBLIC, "1.0.1"), others), before)


def test_pipenv_may_stop_naming_its_first_index():
    before = locked("Pipfile.lock", (PUBLIC, "1.0.0"), [])
    after = {"Pipfile.lock": json.dumps({"_meta": PIPENV_SOURCES, "default": {"own": {"version": "==1.0.1"}}})}
    assert not is_confusion(after, before)


INDEXES = f'[[%s]]\nname = "acme"\nurl = "https://{PRIVATE}/s"\n[[%s]]\nname = "open"\nurl = "https://{PUBLIC}/s"\n'
POETRY = INDEXES % (("tool.poetry.source",) * 2) + '[tool.poetry.dependencies]\nown = {version = "1.0"%s}\n'
UV = 'project.dependencies = ["own==1.0"]\n' + INDEXES % (("tool.uv.index",) * 2) + "[tool.uv.sources]\n%s\n"
PIPFILE = INDEXES % ("source", "source") + '[packages]\nown = {version = "==1.0"%s}\n'
GEMFILE = f'source "https://{PUBLIC}"\n%s\n'


@pytest.mark.parametrize(
    ("path", "text", "private", "other"),
    [
        ("pyproject.toml", POETRY, ', source = "acme"', ""),
        ("pyproject.toml", POETRY, ', source = "acme"', ', source = "PyPI"'),
        ("pyproject.toml", UV, 'own = {index = "acme"}', ""),
        ("pyproject.toml", UV, 'own = {index = "acme"}', 'own = {index = "open"}'),
        ("Pipfile", PIPFILE, ', index = "acme"', ', index = "open"'),
        ("Cargo.toml", '[dependencies]\nown = {version = "1.0"%s}\n', ', registry = "acme"', ""),
        ("Gemfile", GEMFILE, f'gem "own", "1.0", source: "https://{PRIVATE}"', 'gem "own", "1.0"'),
        ("Gemfile", GEMFILE, f'source "https://{PRIVATE}" do\n  gem "own", "1.0"\nend', 'gem "own", "1.0"'),
        ("pubspec.yaml", "dependencies:\n  own:\n    version: 1.0.0\n%s", f"    hosted: https://{PRIVATE}\n", ""),
        ("Podfile", "pod 'Own', '1.0'%s\n", f", :source => 'https://{PRIVATE}/specs.git'", ""),
        ("mix.exs", '[{:own, "~> 1.0"%s}]\n', ', organization: "acme"', ""),
    ],
    ids=range(11),
)
def test_in_a_manifest(path, text, private, other):
    before = {path: text % private}
    assert is_confusion({path: text % other}, before)
    assert not is_confusion({path: (text % private).replace("1.0", "1.1")}, before)
    assert not is_confusion({path: (text % private).replace("acme", "renamed")}, before)
    assert not is_confusion({path: ""}, before)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("pyproject.toml", POETRY % ', source = "pypi"', POETRY % ""),
        ("pyproject.toml", POETRY % "", POETRY % ', source = "acme"'),
        ("Gemfile", GEMFILE % f'gem "own", source: "https://{PUBLIC}/"', GEMFILE % 'gem "own"'),
        ("mix.exs", '[{:own, "~> 1.0", repo: "hexpm:acme"}]', '[{:own, "~> 1.0", organization: "acme"}]'),
    ],
    ids=range(4),
)
def test_a_manifest_that_leaves_no_private_registry(path, old, new):
    assert not is_confusion({path: new}, {path: old})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".npmrc", "@acme:registry=https://%s/\n"),
        (".yarnrc", '"@acme:registry" "https://%s/"\n'),
        (".yarnrc.yml", "npmScopes:\n  acme:\n    npmRegistryServer: https://%s\n"),
        ("bunfig.toml", '[install.scopes]\nacme = {url = "https://%s"}\n'),
        ("pnpm-workspace.yaml", "registries:\n  '@acme': https://%s\n"),
    ],
)
def test_a_scope_that_is_sent_to_another_known_registry(path, text):
    unused = {path: text % PRIVATE, **npm_lock(other=(PUBLIC, "1.0.0"))}
    before = unused | {"web/package.json": '{"dependencies": {"@acme/own": "1"}}'}
    assert is_confusion({path: text % PUBLIC}, before)
    assert not is_confusion({path: text % PUBLIC}, unused)
    assert not is_confusion({path: text % f"{PRIVATE}/v2"}, before)
    assert not is_confusion({path: text % "new.acme.test"}, before)


def nuget(**patterns):
    sources = f'<add key="open" value="https://{PUBLIC}"/><add key="acme" value="https://{PRIVATE}"/>'
    mapping = ""
    for key, names in patterns.items():
        packages = "".join(f'<package pattern="{name}"/>' for name in names.split())
        mapping += f'<packageSource key="{key}">{packages}</packageSource>'
    sections = f"<packageSources>{sources}</packageSources><packageSourceMapping>{mapping}</packageSourceMapping>"
    return {"NuGet.Config": f"<configuration>{sections}</configuration>"}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (nuget(open="*"), True),
        (nuget(), True),
        (nuget(open="* Acme.Own", acme="Acme.*"), True),
        (nuget(open="* acme.*", acme="Acme.*"), True),
        (nuget(open="* Acme.Unused", acme="Acme.*"), False),
        (nuget(open="*", acme="Acme.Own Other"), False),
    ],
    ids=range(6),
)
def test_nugets_source_mapping(after, expected):
    items = '<PackageReference Include="Acme.Own" Version="1"/><PackageReference Include="Other" Version="1"/>'
    before = nuget(open="*", acme="Acme.*") | {"App.csproj": f"<Project><ItemGroup>{items}</ItemGroup></Project>"}
    assert is_confusion(after, before) == expected


@pytest.mark.parametrize("path", ["Package.swift", "gradle/wrapper/gradle-wrapper.properties", "deno.json"])
def test_an_address_that_is_no_registry(path):
    before = {path: written(path, host=PRIVATE), **npm_lock(other=(PUBLIC, "1.0.0"))}
    assert not is_confusion({path: written(path, host=PUBLIC)}, before)
