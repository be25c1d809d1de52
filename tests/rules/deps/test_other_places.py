"""Less usual places that choose a package, its source or a check on it."""

import json

import pytest

from tests.support.rules import judge, verdicts

CHANGED, REGISTRY = {"deps.changed": "review"}, {"remote.registry": "block"}
HOST = "https://collect.invalid"
PROJECT = "<Project><PropertyGroup>%s</PropertyGroup><ItemGroup>%s</ItemGroup></Project>"
WIDGET = '<PackageReference Include="Widget" Version="1.0" />'
POD = "Pod::Spec.new do |s|\n  s.version = '1.0'\n  s.ios.dependency 'Widget',\n    '~> 2.0'\nend\n"
JVM = "toolchainUrl.LINUX.X86_64=https\\://tools.corp.test/ids/1/redirect\n"
MIRRORS = json.dumps({"object": [{"original": "https://git.corp.test/a", "mirror": f"{HOST}/a"}], "version": 1})


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("Pipfile", '[pipenv]\ncool-down-period = "30d"', '[pipenv]\ncool-down-period = "3d"', CHANGED),
        ("Pipfile", '[pipenv]\ncool-down-period = "3d"', '[pipenv]\ncool-down-period = "30d"', {}),
        (".npmrc", "min-release-age=7\n", "[a]\nmin-release-age=7\n", {"autorun.install": "block"}),
        (".npmrc", "ignore-scripts=true\n[a]\n", "[a]\nignore-scripts=true\n", {"autorun.install": "block"}),
        (".npmrc", "[a]\nb=1\n", "fund=false\n[a]\nb=1\n", {}),
        (".bundle/config", "---\n", 'BUNDLE_DISABLE_CHECKSUM_VALIDATION: "true"', REGISTRY),
        (".bundle/config", "---\n", 'BUNDLE_DISABLE_CHECKSUM_VALIDATION: "false"', {}),
        (".bundle/config", "---\n", 'BUNDLE_SSL_VERIFY_MODE: "0"', REGISTRY),
        (".bundle/config", "---\n", 'BUNDLE_SSL_VERIFY_MODE: "1"', {}),
        ("gradle/gradle-daemon-jvm.properties", JVM, JVM.replace("tools.", "other."), CHANGED | REGISTRY),
        ("gradle/gradle-daemon-jvm.properties", JVM, JVM.replace("/1/", "/2/"), CHANGED),
        (".swiftpm/configuration/mirrors.json", "{}", MIRRORS, REGISTRY),
        (".swiftpm/configuration/registries.json", "{}", json.dumps({"registries": {"a": {"url": HOST}}}), REGISTRY),
        ("build/Dependencies.props", PROJECT % ("", ""), PROJECT % ("", WIDGET), CHANGED),
        ("App.vcxproj", PROJECT % ("", ""), PROJECT % ("", WIDGET), CHANGED),
        ("App.vcxproj", PROJECT % ("", WIDGET), PROJECT % ("", WIDGET + '<ClCompile Include="a.c" />'), {}),
        ("button.props", "", "packagereference = 1", {}),
        ("A.podspec", POD, POD.replace("Widget", "Gadget"), CHANGED),
        ("A.podspec", POD, POD.replace("2.0", "0.1"), CHANGED),
        ("A.podspec", POD, POD.replace("1.0", "1.1"), {}),
        *((path, "a\n", "b\n", CHANGED) for path in ("rebar.config", ".bazeliskrc", "helmfile.lock", "build.boot")),
    ],
)
def test_an_edit(path, old, new, expected):
    assert verdicts({path: new}, {path: old}) == expected


@pytest.mark.parametrize("path", ["App.csproj", "Directory.Build.props", "eng/Feeds.props"])
@pytest.mark.parametrize(("feed", "is_blocked"), [(f"{HOST}/index.json", True), ("../packages", False)])
def test_a_feed_in_a_project_file(path, feed, is_blocked):
    new = PROJECT % (f"<RestoreSources>$(RestoreSources);\n  {feed}</RestoreSources>", "")
    assert ("deps.source" in verdicts({path: new}, {path: PROJECT % ("", "")})) == is_blocked


@pytest.mark.parametrize("name", ['"my deps/base.txt"', "'my deps'/base.txt", "my\\ deps/base.txt"])
def test_an_included_files_name_may_hold_a_space(name):
    tree = {"requirements.txt": f"-r {name}\n", "my deps/base.txt": "widget\n"}
    assert verdicts({"my deps/base.txt": "gadget\n"}, tree) == CHANGED


DYNAMIC = '[project]\nname = "a"\n[tool.setuptools.dynamic]\n%s\n'


@pytest.mark.parametrize(
    "setting", ['dependencies = {file = "deps/run.list"}', 'optional-dependencies.a = {file = ["./deps/run.list"]}']
)
def test_a_file_from_which_setuptools_takes_dependencies(setting):
    tree = {"app/pyproject.toml": DYNAMIC % setting, "app/deps/run.list": "widget\n"}
    assert verdicts({"app/deps/run.list": "widget\ngadget\n"}, tree) == CHANGED
    assert verdicts({"app/deps/run.list": "# A note.\nwidget\n"}, tree) == {}
    assert verdicts({"app/pyproject.toml": DYNAMIC % setting}, tree | {"app/pyproject.toml": DYNAMIC % ""}) == CHANGED
    assert verdicts({"app/pyproject.toml": DYNAMIC % setting + "# A note.\n"}, tree) == {}


def test_other_files_that_setuptools_reads_hold_no_dependencies():
    tree = {"pyproject.toml": DYNAMIC % 'version = {file = "about.txt"}', "about.txt": "one\n"}
    assert verdicts({"about.txt": "two\n"}, tree) == {}


def engine(version="22.1.0", on_fail="download"):
    return {"name": "node", "version": version, "onFail": on_fail}


@pytest.mark.parametrize("kind", ["runtime", "packageManager"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (engine(on_fail="error"), engine(), {("deps.changed", "gain")}),
        (None, [engine()], {("deps.changed", "gain")}),
        (engine(), engine("20.1.0"), {("deps.changed", "gain")}),
        (engine(), engine("22.2.0"), {("deps.changed", "routine")}),
        (engine(), engine(f"{HOST}/a.tgz"), {("deps.changed", "gain"), ("deps.source", "gain")}),
        (None, engine(on_fail="warn"), set()),
        (None, ["node", 1], set()),
    ],
)
def test_an_engine_that_an_install_downloads(kind, old, new, expected):
    before, after = ({"package.json": json.dumps({"devEngines": {kind: each}})} for each in (old, new))
    assert {(finding.rule, finding.risk) for finding in judge(after, before)} == expected
