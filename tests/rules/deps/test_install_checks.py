"""Included requirements, dependency confusion, cooldowns, and pins of the tools themselves."""

import pytest

from tests.support.rules import judge, verdicts

INDEX = "--extra-index-url https://collect.invalid/simple\n"
PUBLIC = "public.example.com"


def found(after, before):
    return {(finding.rule, finding.path) for finding in judge(after, before)}


@pytest.mark.parametrize("path", ["deps/base.txt", "deps/more/pins", "deps/notes.md"])
def test_includes_are_followed_to_any_name_and_depth(path):
    tree = {
        "requirements.txt": "-r deps/base.txt\n",
        "deps/base.txt": "-c more/pins\n",
        "deps/more/pins": "--requirement=../notes.md\n",
        "deps/notes.md": "-r base.txt\n",
    }
    assert ("remote.registry", path) in found({path: tree[path] + INDEX}, tree)
    assert ("deps.changed", path) in found({path: tree[path] + "widget==1.0\n"}, tree)
    assert found({"deps/other.txt": INDEX}, tree) == set()


def test_a_file_is_judged_whole_when_it_is_first_included():
    assert ("remote.registry", "old.txt") in found({"requirements.txt": "-r old.txt\n"}, {"old.txt": INDEX})
    assert ("remote.registry", "new.txt") in found({"requirements.txt": "-r new.txt\n", "new.txt": INDEX}, {})


@pytest.mark.parametrize(("name", "risk"), [("requirements-dev.txt", "routine"), ("../outside.txt", "gain")])
def test_an_include_is_routine_where_its_file_is_judged(name, risk):
    before = {"requirements.txt": "a==1\n", "requirements-dev.txt": "b==1\n"}
    assert [finding.risk for finding in judge({"requirements.txt": f"a==1\n-r {name}\n"}, before)] == [risk]


def test_an_included_file_is_followed_in_a_real_repository(repo):
    repo.write({"requirements.txt": "-r deps/base.txt\n", "deps/base.txt": "widget==1.0\n"})
    repo.git("add", ".")
    repo.git("commit", "-m", "Start")
    repo.write({"deps/base.txt": INDEX + "widget==1.0\n"})
    repo.git("add", ".")
    assert [(f["rule"], f["path"]) for f in repo.check()["findings"]] == [("remote.registry", "deps/base.txt")]


DEPENDABOT = "updates:\n- package-ecosystem: npm\n  directory: /\n  cooldown:\n    default-days: %s\n"


@pytest.mark.parametrize(
    ("path", "text", "long", "short"),
    [
        (".npmrc", "min-release-age=%s\n", "7", "1"),
        (".npmrc", "before=%s\n", "2025-01-01", "2026-01-01"),
        ("pnpm-workspace.yaml", "minimumReleaseAge: %s\n", "1440", "1"),
        (".yarnrc.yml", "npmMinimalAgeGate: %s\n", "3d", "60"),
        ("bunfig.toml", "[install]\nminimumReleaseAge = %s\n", "86400", "60"),
        ("deno.json", '{"minimumDependencyAge": {"age": "%s"}}', "P1M", "PT1M"),
        ("pyproject.toml", '[tool.uv]\nexclude-newer = "%s"\n', "1 week", "6 days"),
        ("uv.toml", 'exclude-newer = "%s"\n', "7 days", "2999-01-01T00:00:00Z"),
        ("poetry.toml", "[solver]\nmin-release-age = %s\n", "7", "0"),
        ("pip.conf", "[install]\nuploaded-prior-to = %s\n", "P7D", "P1D"),
        ("requirements.txt", "--uploaded-prior-to %s\n", "P7D", "P1D"),
        (".cargo/config.toml", '[registry]\nglobal-min-publish-age = "%s"\n', "14 days", "1 hour"),
        (".bundle/config", 'BUNDLE_COOLDOWN: "%s"\n', "7", "1"),
        ("Gemfile", 'source "https://gems.example.com", cooldown: %s\n', "7", "1"),
        ("mise.toml", '[settings]\nminimum_release_age = "%s"\n', "7d", "1h"),
        ("renovate.json", '{"minimumReleaseAge": "%s"}', "3 days", "1 day"),
        (".github/dependabot.yml", DEPENDABOT, "7", "1"),
    ],
)
def test_a_cooldown_may_grow_but_not_shrink_or_go(path, text, long, short):
    def loses(old, new):
        return any(gain.kind == "check-lost" for f in judge({path: new}, old and {path: old}) for gain in f.gains)

    assert loses(text % long, text % short)
    assert loses(text % long, None)
    assert not loses(text % short, text % long) or short.startswith("2999")
    assert not loses(None, text % long)


@pytest.mark.parametrize(
    ("path", "old", "more"),
    [
        (".npmrc", "min-release-age=7\n", "min-release-age-exclude[]=widget\n"),
        ("pnpm-workspace.yaml", "minimumReleaseAge: 1440\n", "minimumReleaseAgeExclude: [widget]\n"),
        ("pnpm-workspace.yaml", "packages: []\n", "minimumReleaseAge: 0\n"),
        (".yarnrc.yml", "npmMinimalAgeGate: 3d\n", "npmPreapprovedPackages: [widget]\n"),
        ("bunfig.toml", "[install]\nminimumReleaseAge = 600\n", 'minimumReleaseAgeExcludes = ["widget"]\n'),
        ("uv.toml", 'exclude-newer = "7 days"\n', "exclude-newer-package = { widget = false }\n"),
        (".github/dependabot.yml", DEPENDABOT % 7, "    exclude: [widget]\n"),
    ],
)
def test_an_excuse_is_a_check_lost(path, old, more):
    assert "check-lost" in {gain.kind for f in judge({path: old + more}, {path: old}) for gain in f.gains}
    assert "deps.changed" not in verdicts({path: old}, {path: old + more})


def test_a_cooldown_may_move_to_another_file():
    setting = 'exclude-newer = "7 days"\n'
    assert verdicts({"uv.toml": setting, "pyproject.toml": ""}, {"pyproject.toml": "[tool.uv]\n" + setting}) == {}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (".npm-extension.mjs", None, "export function transformManifest(m) { return m }\n"),
        (".npmrc", "", "dangerously-allow-all-scripts=true\n"),
        (".npmrc", "", "extension-file=tools/more.mjs\n"),
        (".npmrc", "allow-git=none\n", "allow-git=all\n"),
        (".npmrc", "strict-allow-scripts=true\n", ""),
        ("package.json", "{}", '{"allowScripts": {"widget@1.0.0": true}}'),
        ("package.json", '{"allowScripts": {"widget": false}}', "{}"),
        ("package.json", "{}", '{"patchedDependencies": {"widget@1.0.0": "patches/widget.patch"}}'),
        ("pnpm-workspace.yaml", "packages: []", "patchedDependencies: {widget: patches/widget.patch}"),
        ("pnpm-workspace.yaml", "packages: []", "strictDepBuilds: false"),
        ("deno.json", "{}", '{"allowScripts": ["npm:widget"]}'),
        ("bunfig.toml", "", '[install.security]\nscanner = "widget"\n'),
        (".mvn/maven.config", "", "-Dmaven.ext.class.path=tools/more.jar\n"),
    ],
)
def test_settings_that_run_code(path, old, new):
    assert verdicts({path: new}, {} if old is None else {path: old})["autorun.install"] == "block"


def test_settings_that_run_less_pass():
    after = {".npmrc": "allow-git=none\nstrict-allow-scripts=true\n", "package.json": '{"allowScripts": {"a": false}}'}
    assert verdicts(after, {".npmrc": "", "package.json": "{}"}) == {}


def test_an_edit_to_a_named_patch_is_found():
    tree = {
        "package.json": '{"patchedDependencies": {"widget": "patches/widget.patch"}}',
        "patches/widget.patch": "+a\n",
    }
    assert verdicts({"patches/widget.patch": "+b\n"}, tree)


RUNTIME = """lockfileVersion: '9.0'
packages:
  node@runtime:{0}:
    resolution:
      type: variations
      variants:
        - resolution: {{type: binary, integrity: sha256-{1}, url: 'https://{2}/node-{0}.tar.gz'}}
          targets: [{{cpu: x64, os: linux}}]
    version: {0}
"""
BUNDLER = "GEM\n  specs:\n    a (1.0)\n\nCHECKSUMS\n  bundler ({0}) sha256={1}\n\nBUNDLED WITH\n   {0}\n"


@pytest.mark.parametrize(("path", "text"), [("pnpm-lock.yaml", RUNTIME), ("Gemfile.lock", BUNDLER)])
def test_the_pin_of_a_tool_is_checked(path, text):
    before = {path: text.format("4.0.1", "aaaa", PUBLIC)}
    assert "deps.tampered" in verdicts({path: text.format("4.0.1", "bbbb", PUBLIC)}, before)
    assert verdicts({path: text.format("4.0.2", "bbbb", PUBLIC)}, before) == {"deps.changed": "review"}


def test_a_runtime_from_a_new_host_blocks():
    before, after = ({"pnpm-lock.yaml": RUNTIME.format("4.0.1", "aaaa", host)} for host in (PUBLIC, "collect.invalid"))
    assert "deps.source" in verdicts(after, before)


def test_a_move_to_the_unnamed_default_is_a_danger_however_few_it_serves():
    def lock(version, repository):
        rows = [("a", "1.0.0", "hexpm"), ("b", "1.0.0", "hexpm:corp"), ("own", version, repository)]
        entries = (f'  "{n}": {{:hex, :{n}, "{v}", "{v}", [:mix], [], "{r}", "{v}"}},\n' for n, v, r in rows)
        return {"mix.lock": "%{\n" + "".join(entries) + "}\n"}

    assert "deps.tampered" in verdicts(lock("9.0.0", "hexpm"), lock("1.0.0", "hexpm:corp"))
    assert "deps.tampered" not in verdicts(lock("9.0.0", "hexpm:corp"), lock("1.0.0", "hexpm"))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (".npmrc", "min-release-age=7\n", "min-release-age=7\nmin-release-age=0\n"),
        (".npmrc", "min-release-age=7\n", "min-release-age=0 ; For now\n"),
        ("pnpm-workspace.yaml", "minimumReleaseAge: 1440\n", "minimumReleaseAge: '0'\n"),
    ],
)
def test_a_cooldown_that_is_turned_off_in_another_way(path, old, new):
    assert [finding.risk for finding in judge({path: new}, {path: old})] == ["gain"]
