"""Package managers' own settings that run code. Their registries belong to the `remote` rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.powers import Power
from gatepost.parsers.values import at, items, strings, table
from gatepost.rules.autorun.lifecycle import read_build_approvals
from gatepost.rules.autorun.texts import INSTALL
from gatepost.rules.shared.comparison import judge_watch
from gatepost.rules.shared.powers import TEXT, Watch, command_line, label
from gatepost.rules.shared.variables import read_variables, variable_power

_NPM_PROGRAMS = (
    *("script-shell", "shell", "git", "node-gyp", "onload-script", "init-module", "pnpmfile", "global-pnpmfile"),
    *("yarn-path", "userconfig", "globalconfig", "extension-file"),
)
_NPM_WIDENERS = (
    *("dangerously-allow-all-builds", "dangerously-allow-all-scripts", "allow-scripts", "only-built-dependencies"),
    *("only-built-dependencies-file", "trust-policy-exclude", "trust-policy-ignore-after"),
)
_NPM_CHECKS = (
    *("strict-allow-scripts", "ignore-extension", "ignore-pnpmfile", "strict-dep-builds", "trust-policy"),
    *("block-exotic-subdeps", "verify-store-integrity"),
)
_NPM_SOURCES = ("allow-git", "allow-remote", "allow-file", "allow-directory")
_CARGO_PROGRAMS = (
    *("rustc", "rustdoc", "rustc-wrapper", "rustc-workspace-wrapper", "runner", "linker", "credential-provider"),
    *("global-credential-providers", "include"),
)


def judge(change: Change, context: Context) -> Iterator[Finding]:
    return judge_watch(change, context, watch_for(change.path))


def watch_for(path: str) -> Watch:
    readers = {
        ".npmrc": (_read_rc, TEXT),
        ".yarnrc": (_read_rc, TEXT),
        ".yarnrc.yml": (_read_yarn, None),
        "pnpm-workspace.yaml": (read_build_approvals, None),
        "bunfig.toml": (_read_bun, None),
        "binding.gyp": (_read_gyp, TEXT),
        "nuget.config": (_read_nuget, TEXT),
        "jvm.config": (_read_jvm, TEXT),
        "maven.config": (_read_maven_options, TEXT),
        "rust-toolchain.toml": (_read_toolchain, None),
    }
    return Watch(INSTALL, *readers.get(path.rpartition("/")[2].lower(), (_read_cargo, "toml")))


def _read_rc(text: str) -> Iterator[Power]:
    pairs = re.findall(r"""(?m)^[ \t"'-]*+([\w.-]++)["']?(?:\[\])?[ \t=]*+(.*)""", text.replace("\r", "\n"))
    if section := re.search(r"(?ms)^\[.*", text.replace("\r", "\n")):
        yield Power(Gain(Kind.SETTING, wording="a section, below which npm reads no setting"), section[0].split())
    # Of two equal keys the last counts, up to a comment.
    in_force = {key.lower().replace("_", "-"): re.split("[#;]", value)[0] for key, value in pairs}
    for key, value in pairs:
        key, value = key.lower().replace("_", "-"), value.strip().strip("\"'")
        setting, off = Gain(Kind.SETTING, label(key)), value.startswith("false")
        if key.endswith("ignore-scripts"):
            yield Power(setting, off, restriction=not off)
        elif key.endswith("release-age") and in_force[key].strip("0\"' \t"):
            yield Power(setting, restriction=True)
        elif key in _NPM_PROGRAMS:
            yield Power(Gain(Kind.PROGRAM, label(key), "setting {}"), value, [value])
        elif key in _NPM_WIDENERS and not off:
            yield Power(setting, value)
        elif key in _NPM_CHECKS:
            yield Power(setting, value) if off or value == "off" else Power(setting, restriction=True)
        elif key in ("package-lock", "lockfile") and off:
            yield Power(setting, value)
        elif key in _NPM_SOURCES:
            yield Power(setting, value, restriction=value.startswith("none"))
        elif key == "node-options" and (power := variable_power("NODE_OPTIONS", value)):
            yield Power(setting, value, power.commands)


def _read_yarn(settings: Any) -> Iterator[Power]:
    if path := at(settings, "yarnPath"):
        yield Power(Gain(Kind.PROGRAM, "yarnPath", "setting {}"), path, [f"node {path}"])
    for plugin in items(at(settings, "plugins")):
        path = str(at(plugin, "path") or plugin)
        yield Power(Gain(Kind.PLUGIN, label(path.rpartition("/")[2])), plugin, [f"node {path}"])
    if (scripts := at(settings, "enableScripts")) is not None:
        yield Power(Gain(Kind.SETTING, "enableScripts"), scripts, restriction=scripts is False)
    if (hardened := at(settings, "enableHardenedMode")) is not None:
        yield Power(Gain(Kind.SETTING, "enableHardenedMode"), hardened, restriction=hardened is True)
    if at(settings, "enableImmutableInstalls") is False:
        yield Power(Gain(Kind.SETTING, "enableImmutableInstalls"))
    for key in ("approvedGitRepositories", "injectEnvironmentFiles"):
        yield from (Power(Gain(Kind.SETTING, key), pattern) for pattern in strings(at(settings, key)))


def _read_nuget(text: str) -> Iterator[Power]:
    """What keeps a package from being taken from another source, or from another signer."""
    from gatepost.parsers.xml_tree import parse_xml

    try:
        sections = list(parse_xml(text))
    except DocumentError:
        # `remote.registry` reports it.
        return
    for section in sections:
        name = section.tag.lower()
        for entry in section:
            key = entry.get("key") or entry.get("name", "")
            if name == "packagesources" and entry.tag.lower() == "clear":
                yield Power(Gain(Kind.SETTING, wording="the ban on inherited sources"), restriction=True)
            elif name == "disabledpackagesources" and entry.get("value", "").lower() == "true":
                yield Power(Gain(Kind.SETTING, label(key), "the ban on source {}"), key, restriction=True)
            elif name in ("packagesourcemapping", "trustedsigners"):
                value = [sorted(part.items()) for part in entry.iter()]
                yield Power(Gain(Kind.PACKAGE_SOURCE, label(key), f"{name} for {{}}"), value, guard=True)
            elif key.lower() == "signaturevalidationmode" and entry.get("value", "").lower() == "require":
                yield Power(Gain(Kind.SETTING, key), restriction=True)


def _read_bun(settings: Any) -> Iterator[Power]:
    if scanner := at(settings, "install", "security", "scanner"):
        yield Power(Gain(Kind.PLUGIN, label(scanner), "security scanner {}"), scanner, guard=True)
    if at(settings, "install", "ignoreScripts") is True:
        yield Power(Gain(Kind.SETTING, "ignoreScripts"), restriction=True)
    for name in strings(at(settings, "preload")):
        yield Power(Gain(Kind.AUTOMATIC_COMMAND, label(name), "preloaded file {}"), name, [f"bun {name}"])
    for name in strings(at(settings, "test", "preload")):
        yield Power(Gain(Kind.AUTOMATIC_COMMAND, label(name), "preloaded file {}"), name)


def _read_gyp(text: str) -> Iterator[Power]:
    yield Power(Gain(Kind.INSTALL_SCRIPT, wording="a native build that runs on install, with no install script"))
    for command in re.findall(r"[<>^]!@?\w{0,20}\((.*)", text):
        yield Power(
            Gain(Kind.INSTALL_SCRIPT, wording="a command expansion"), command.strip(), [command.rpartition(")")[0]]
        )
    for action in re.findall(r"""["']action["']\s*+:\s*+\[([^\]]*+)""", text):
        words = [double or single for double, single in re.findall(r""""([^"]*+)"|'([^']*+)'""", action)]
        yield Power(Gain(Kind.INSTALL_SCRIPT, wording="a build action"), words, [command_line(words)])


def _read_jvm(text: str) -> Iterator[Power]:
    if variable_power("JAVA_TOOL_OPTIONS", text):
        yield Power(Gain(Kind.PROGRAM, wording="an option that loads code into Maven"), text.split())


def _read_maven_options(text: str) -> Iterator[Power]:
    if re.search(r"maven\.ext\.class\.path|(?<!\S)(?:-g?s|--(?:global-)?settings)", text):
        yield Power(Gain(Kind.PROGRAM, wording="an option that loads code or settings into Maven"), text.split())


def _read_toolchain(settings: Any) -> Iterator[Power]:
    if path := at(settings, "toolchain", "path"):
        yield Power(Gain(Kind.PROGRAM, wording="a toolchain from a path"), path)


def _read_cargo(settings: Any, prefix: str = "") -> Iterator[Power]:
    for key, value in table(settings).items():
        if key == "env" and not prefix:
            yield from read_variables({name: at(item, "value") or item for name, item in table(value).items()})
        elif key in _CARGO_PROGRAMS or (key == "rustflags" and "linker=" in str(value)):
            yield Power(Gain(Kind.PROGRAM, label(prefix + key), "setting {}"), [prefix, value], [command_line(value)])
        elif key != "alias":
            yield from _read_cargo(value, f"{prefix}{key}.")
