"""What the `autorun` rules watch."""

from __future__ import annotations

from gatepost.known.ecosystems import paths_of
from gatepost.known.file_kinds import is_script, is_source
from gatepost.rules.trigger import Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Base, Context

# Files that are code from top to bottom, by when they run.
ON_INSTALL = paths_of(lambda ecosystem: ecosystem.run_on_install)
ON_OPEN = (
    *(".exrc", ".nvimrc", ".nvim.lua", ".lazy.lua", ".lvimrc", ".vimrc.local", ".idx/dev.nix"),
    *(".idea/watchertasks.xml", ".idea/startup.xml", ".venv/bin/", "venv/bin/", "node_modules/.bin/", ".yarn/sdks/"),
)
ON_START = (
    *(".envrc", ".envrc.local", ".envrc.private", ".autoenv", ".autoenv.zsh", ".rvmrc"),
    *("sitecustomize.py", "usercustomize.py", "sitecustomize/__init__.py", "usercustomize/__init__.py"),
    *(".rprofile", ".gdbinit", ".lldbinit", ".pdbrc", ".irbrc", ".pryrc"),
)
SCRIPTS = (*ON_INSTALL, *ON_OPEN, *ON_START)
# By the module that reads them.
CONFIGS = {
    "autorun.lifecycle": paths_of(lambda ecosystem: ecosystem.script_manifests),
    "autorun.package_tools": paths_of(lambda ecosystem: ecosystem.code_settings),
    "autorun.editors": (
        *(".vscode/tasks.json", ".vscode/settings.json", ".vscode/launch.json", "*.code-workspace"),
        *("devcontainer.json", ".devcontainer.json", ".zed/tasks.json", ".zed/settings.json", ".dir-locals.el"),
        ".idea/workspace.xml",
    ),
    "autorun.environments": (
        *("*.env", ".env.*", ".flaskenv", "*.pth", "*.start", "flake.nix", "shell.nix", "devenv.nix"),
        *("mise.toml", ".mise.toml", "mise.*.toml", ".mise.*.toml", "mise/config*.toml", ".mise/config*.toml"),
        *("mise/conf.d/*.toml", ".rtx.toml", ".gitpod.yml", "devbox.json", ".replit"),
        *(f"{stem}*.{end}" for stem in ("compose", "docker-compose") for end in ("yml", "yaml")),
    ),
}
# Judged by what their added lines do: files of shell recipes, code that runs on install, and other code.
# These are plain shell scripts.
BUILD_WRAPPERS = ("gradlew", "mvnw")
RECIPES = (
    *(
        "makefile",
        "gnumakefile",
        "makefile.*",
        "*.mk",
        "justfile",
        ".justfile",
        "*.just",
        "taskfile.yml",
        "taskfile.yaml",
    ),
    "procfile",
    *("configure.ac", "*.m4", "tox.ini", ".bazelrc", "mise-tasks/", ".mise/tasks/", ".mise-tasks/"),
    *BUILD_WRAPPERS,
)
INSTALL_CODE = paths_of(lambda ecosystem: ecosystem.install_code)
TOOL_CODE = (
    *("conftest.py", "noxfile.py", "rakefile", "*.rake", "cmakelists.txt", "*.cmake", "meson.build", "package.swift"),
    *("*.gradle", "*.gradle.kts", "buildsrc/", "pom.xml", "directory.build.*", "*.csproj", "*.pbxproj", "podfile"),
    *(
        "*.podspec",
        "vagrantfile",
        "tiltfile",
        "dangerfile*",
        "gulpfile.*",
        "gruntfile.*",
        "patches/*.patch",
        "docs/conf.py",
    ),
    *("*.tf", ".pnp.cjs", ".pnp.loader.mjs", ".pylintrc", "pylintrc", ".rubocop.yml", ".run/", "runconfigurations/"),
    *(f"*{stem}.{end}" for stem in (".config", ".conf", "rc") for end in ("js", "cjs", "mjs", "ts", "mts")),
)
# functools would cost every commit more than a millisecond.
_scripts_of_last_base: dict[Base, dict[str, list[tuple[str, str]]]] = {}
NAMING_FAMILIES = ("hook", "agent", "autorun")


def families_naming(change: Change, context: Context) -> list[str]:
    """The families whose files, in the trusted tree, name this one as a script."""
    facts = context.base.facts("script")
    path = change.path.casefold()
    return [family for family in NAMING_FAMILIES if f"{family}:{path}" in facts] if facts else []


def scripts_beside(change: Change, context: Context) -> list[tuple[str, str]]:
    """For code: each named script in its folder or above it, short of the root, as a family and a folded path."""
    by_folder = _scripts_by_folder(context.base)
    if not by_folder or not change.new or not (is_source(change.path) or is_script(change.path, change.new)):
        return []
    *parts, _ = change.path.casefold().split("/")
    folders = ["/".join(parts[: depth + 1]) for depth in range(len(parts))] or [""]
    return [script for folder in folders for script in by_folder.get(folder, ())]


def _scripts_by_folder(base: Base) -> dict[str, list[tuple[str, str]]]:
    if base not in _scripts_of_last_base:
        by_folder: dict[str, list[tuple[str, str]]] = {}
        for family, _, script in (fact.partition(":") for fact in sorted(base.facts("script"))):
            if family in NAMING_FAMILIES:
                by_folder.setdefault(script.rpartition("/")[0], []).append((family, script))
        _scripts_of_last_base.clear()
        _scripts_of_last_base[base] = by_folder
    return _scripts_of_last_base[base]


TRIGGERS = (
    Trigger("shared.scripts", paths=SCRIPTS),
    Trigger("autorun.build_files", paths=(*RECIPES, *INSTALL_CODE, *TOOL_CODE), keywords=("//go:generate ",)),
    Trigger("shared.scripts", when=lambda change, context: bool(families_naming(change, context))),
    Trigger("shared.script_helpers", when=lambda change, context: bool(scripts_beside(change, context))),
    *(Trigger(module, paths=paths) for module, paths in CONFIGS.items()),
)
