"""The parts of a manifest that run code: lifecycle scripts, build hooks, and hook managers' keys."""

from __future__ import annotations

from gatepost.known.programs import in_text
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.powers import Power
from gatepost.parsers.values import at, items, strings, table
from gatepost.rules.autorun.texts import BUILD, INSTALL
from gatepost.rules.shared.comparison import judge_watch
from gatepost.rules.shared.powers import TEXT, Watch, commands_in, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from gatepost.model.change import Change
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding

_ON_INSTALL = (
    *("preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare", "prepublish", "dependencies"),
    *("predependencies", "postdependencies", "preuninstall", "uninstall", "postuninstall", "pnpm:devPreinstall"),
)
_ON_PUBLISH = ("prepublishOnly", "prepack", "postpack", "postpublish")
# `node --run NAME`, and Composer's `@NAME`.
_RUNNERS = (*in_text.RUN_PACKAGE_SCRIPTS, "--run", "@")
_HOOK_KEYS = ("husky", "simple-git-hooks", "lint-staged", "nano-staged", "gitHooks")
_PNPM_PROGRAMS = (
    *("dangerouslyAllowAllBuilds", "onlyBuiltDependenciesFile", "pnpmfile", "globalPnpmfile", "scriptShell"),
    *("nodeOptions", "trustLockfile", "trustPolicyIgnoreAfter"),
)
_PNPM_CHECKS = (
    *("strictDepBuilds", "blockExoticSubdeps", "verifyStoreIntegrity", "trustPolicy", "minimumReleaseAgeStrict"),
    *("ignorePnpmfile", "lockfile"),
)
_STOCK_BACKENDS = (
    *("setuptools", "hatchling", "flit_core", "flit", "poetry", "pdm", "uv_build", "maturin", "scikit_build_core"),
    *("mesonpy", "pbr", "sipbuild", "whey", "py_build_cmake", "jupyter_packaging"),
)


def judge(change: Change, context: Context) -> Iterator[Finding]:
    return judge_watch(change, context, watch_for(change.path))


def watch_for(path: str) -> Watch:
    if path.lower().endswith(("podfile", ".podspec")):
        return Watch(INSTALL, _read_pod, TEXT)
    if path.lower().endswith(".podspec.json"):
        return Watch(INSTALL, _read_pod_json)
    readers = {"composer": _read_composer, "pyproject": _read_pyproject, "cargo": _read_cargo, "package": _read_package}
    return Watch(INSTALL, readers.get(path.rpartition("/")[2].lower().partition(".")[0], _read_deno))


def read_build_approvals(settings: Any) -> Iterator[Power]:
    """Which dependencies may run their own install scripts, and what else decides the code that they run."""
    if not isinstance(settings, dict):
        return
    for key in ("onlyBuiltDependencies", "trustedDependencies", "allowBuilds", "configDependencies"):
        value = settings.get(key)
        names = [name for name, on in value.items() if on] if isinstance(value, dict) else items(value)
        yield from (Power(Gain(Kind.INSTALL_SCRIPT, label(name), "install scripts of {}"), name) for name in names)
    yield from _read_allowed_scripts(settings.get("allowScripts"))
    for name, patch in table(settings, "patchedDependencies").items():
        yield Power(Gain(Kind.LOCAL_CODE, label(name), "a patch for {}"), patch, [f"./{patch}"])
    yield from (_denied_scripts(name) for name, on in table(settings, "allowBuilds").items() if on is False)
    for key in ("neverBuiltDependencies", "ignoredBuiltDependencies"):
        yield from map(_denied_scripts, strings(settings.get(key)))
    for key in _PNPM_CHECKS:
        if (value := settings.get(key)) is not None:
            is_on = value not in (False, "off")
            yield Power(Gain(Kind.SETTING, key), is_on, restriction=is_on)
    for name in strings(settings.get("trustPolicyExclude")):
        yield Power(Gain(Kind.CHECK_LOST, label(name), "an exception to the trust policy for {}"))
    for key in _PNPM_PROGRAMS:
        if value := settings.get(key):
            yield Power(Gain(Kind.SETTING, key), value, strings(value))
    if settings.get("ignoreScripts") is True:
        yield Power(Gain(Kind.SETTING, "ignoreScripts"), restriction=True)
    if settings.get("minimumReleaseAgeIgnoreMissingTime") is False:
        yield Power(Gain(Kind.SETTING, "minimumReleaseAgeIgnoreMissingTime"), restriction=True)
    if settings.get("minimumReleaseAge") and settings["minimumReleaseAge"] != "0":
        yield Power(Gain(Kind.SETTING, "minimumReleaseAge"), restriction=True)


def _read_allowed_scripts(allowed: Any) -> Iterator[Power]:
    """npm has a table of names. Deno has a list, `allow` and `deny` lists, or `true`."""
    if not isinstance(allowed, dict):
        allowed = {"every package": True} if allowed is True else {"allow": list(strings(allowed))}
    for key, value in allowed.items():
        is_allowed = key != "deny" and bool(value)
        for name in strings(value) if isinstance(value, list) else [key]:
            power = Power(Gain(Kind.INSTALL_SCRIPT, label(name), "install scripts of {}"), name)
            yield power if is_allowed else _denied_scripts(name)


def _denied_scripts(name: str) -> Power:
    return Power(Gain(Kind.SETTING, label(name), "the ban on install scripts of {}"), name, restriction=True)


def _read_scripts(scripts: dict[str, Any], on_install: list[str], others: tuple[str, ...] = ()) -> Iterator[Power]:
    """A script that an install-time script calls runs on install too. The rest count if they do harm."""
    callers = _callers(scripts, on_install)
    for name, value in scripts.items():
        if callers.get(name):
            yield Power(
                Gain(Kind.INSTALL_SCRIPT, label(name), "script {}"),
                [name, value],
                strings(value),
                note=f"run by {label(callers[name])}",
            )
        elif name in callers or name in others:
            yield Power(Gain(Kind.INSTALL_SCRIPT, label(name), "lifecycle script {}"), [name, value], strings(value))
        else:
            yield Power(
                Gain(Kind.MANUAL_COMMAND, label(name), "script {}"), value, strings(value), dormant=True, rule=BUILD
            )


def _callers(scripts: dict[str, Any], on_install: list[str]) -> dict[str, str]:
    """Each script that runs on install, with the install-time script that leads to it. That is empty for its own."""
    callers = dict.fromkeys(on_install, "")
    groups: dict[str, list[str]] = {}
    for name in scripts:
        groups.setdefault(name.partition(":")[0], []).append(name)
    waiting = list(on_install)
    while waiting:
        caller = waiting.pop()
        for name in _called_names(" ".join(strings(scripts[caller])), groups):
            if name in scripts and name not in callers:
                callers[name] = callers[caller] or caller
                waiting.append(name)
    return callers


def _called_names(command: str, groups: dict[str, list[str]]) -> Iterator[str]:
    """Any word may be a script's name. `build:*` uses up its group, so that each is listed once."""
    if not any(runner in command for runner in _RUNNERS):
        return
    for word in dict.fromkeys(command.translate(dict.fromkeys(b"\"';&|()@", " ")).split()):
        word = word.removeprefix("npm:")
        names = groups.pop(word.partition(":")[0], []) if word.endswith("*") else [word]
        yield from (f"{when}{name}" for name in names for when in ("pre", "", "post"))


def _read_package(package: Any) -> Iterator[Power]:
    scripts = {name: command for name, command in table(package, "scripts").items() if command}
    yield from _read_scripts(scripts, [name for name in _ON_INSTALL if name in scripts], _ON_PUBLISH)
    yield from read_build_approvals(package)
    yield from read_build_approvals(at(package, "pnpm"))
    for name, meta in table(package, "dependenciesMeta").items():
        if at(meta, "built") is True:
            yield Power(Gain(Kind.INSTALL_SCRIPT, label(name), "install scripts of {}"), name)
    for name, target in table(package, "bin").items():
        if name in in_text.WORTH_SHADOWING:
            yield Power(Gain(Kind.PROGRAM, name, "a program that shadows {}"), target, strings(target))
    yield from _read_hook_keys(*(at(package, key) for key in _HOOK_KEYS), at(package, "config", "ghooks"))


def _read_hook_keys(*configs: Any) -> Iterator[Power]:
    for config in filter(None, configs):
        from gatepost.rules.hook.managers import read_commands_by_key

        yield from read_commands_by_key(config)


def _read_composer(manifest: Any) -> Iterator[Power]:
    scripts = table(manifest, "scripts")
    events = [name for name in scripts if name.startswith(("pre-", "post-")) or name in ("init", "command")]
    yield from _read_scripts(scripts, events)
    for name in items(at(manifest, "autoload", "files")):
        yield Power(Gain(Kind.AUTOMATIC_COMMAND, label(name), "autoloaded file {}"), name)
    allowed = at(manifest, "config", "allow-plugins")
    for name, on in (table(allowed) or {"*": allowed is True}).items():
        if on:
            yield Power(Gain(Kind.PLUGIN, label(name)), name)
    for name, patches in table(manifest, "extra", "patches").items():
        yield Power(Gain(Kind.LOCAL_CODE, label(name), "a patch for {}"), patches)
    yield from _read_hook_keys(at(manifest, "extra", "hooks"))


def _read_pyproject(project: Any) -> Iterator[Power]:
    backend, folders = (at(project, "build-system", key) for key in ("build-backend", "backend-path"))
    module = str(backend).partition(":")[0]
    if folders or (backend and module.partition(".")[0] not in _STOCK_BACKENDS):
        scripts = [f"python {folder}/{module.replace('.', '/')}.py" for folder in strings(folders)]
        yield Power(Gain(Kind.INSTALL_SCRIPT, label(backend), "build backend {}"), [backend, folders], scripts)
    for name, target in table(project, "project", "entry-points", "pytest11").items():
        yield Power(Gain(Kind.PLUGIN, label(name), "pytest plugin {}"), target)
    if at(project, "tool", "uv", "no-build") is True:
        yield Power(Gain(Kind.SETTING, "no-build"), restriction=True)
    yield from _read_python_build_hooks(table(project, "tool"))
    yield from _read_python_tasks(table(project, "tool"))


def _read_python_build_hooks(tool: dict[str, Any]) -> Iterator[Power]:
    builds = [
        at(tool, "hatch", "build"),
        at(tool, "hatch", "metadata"),
        *table(tool, "hatch", "build", "targets").values(),
    ]
    for hook in (at(build, "hooks", "custom") for build in builds):
        if hook is not None:
            yield Power(
                Gain(Kind.INSTALL_SCRIPT, wording="a custom build hook"),
                hook,
                [f"python {path}" for path in strings(at(hook, "path"))],
            )
    for keys in (("poetry", "build"), ("pdm", "build", "custom-hook"), ("setuptools", "cmdclass")):
        if value := at(tool, *keys):
            yield Power(Gain(Kind.INSTALL_SCRIPT, ".".join(keys), "build hook tool.{}"), value, strings(value))


def _read_python_tasks(tool: dict[str, Any]) -> Iterator[Power]:
    for tasks in (table(tool, "pdm", "scripts"), table(tool, "poe", "tasks"), table(tool, "taskipy", "tasks")):
        for name, task in tasks.items():
            if name.partition("_")[0] in ("pre", "post") and name.endswith(("_install", "_lock", "_build", "_use")):
                yield Power(Gain(Kind.INSTALL_SCRIPT, label(name), "lifecycle script {}"), task, strings(task))
            else:
                yield Power(
                    Gain(Kind.MANUAL_COMMAND, label(name), "task {}"), task, strings(task), dormant=True, rule=BUILD
                )
    for name, env in table(tool, "hatch", "envs").items():
        commands = [*strings(at(env, "scripts")), *strings(at(env, "post-install-commands")), *commands_in(env)]
        yield Power(
            Gain(Kind.MANUAL_COMMAND, label(name), "scripts of {}"), commands, commands, dormant=True, rule=BUILD
        )


def _read_cargo(manifest: Any) -> Iterator[Power]:
    script = at(manifest, "package", "build")
    # build.rs itself is judged by its added lines.
    if isinstance(script, str) and script.rpartition("/")[2] != "build.rs":
        yield Power(Gain(Kind.INSTALL_SCRIPT, label(script), "build script {}"), script, [f"./{script}"])


def _read_deno(config: Any) -> Iterator[Power]:
    yield from _read_scripts(table(config, "tasks"), [])
    yield from _read_allowed_scripts(at(config, "allowScripts"))


def _read_pod(text: str) -> Iterator[Power]:
    from gatepost.parsers.manifests.pod_scripts import pod_scripts

    for key, code, commands in pod_scripts(text):
        yield Power(Gain(Kind.INSTALL_SCRIPT, key, "the pod's {}"), code, commands)


def _read_pod_json(spec: Any) -> Iterator[Power]:
    """Subspecs and platforms have the same keys."""
    for key, value in table(spec).items():
        if key in ("prepare_command", "script_phase", "script_phases"):
            commands = [text for item in items(value) for text in strings(at(item, "script") or item)]
            yield Power(Gain(Kind.INSTALL_SCRIPT, key.removesuffix("s"), "the pod's {}"), value, commands)
        else:
            for inner in items(value):
                yield from _read_pod_json(inner)
