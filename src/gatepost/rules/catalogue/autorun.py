"""What the `autorun` rules watch."""

from __future__ import annotations

from gatepost.rules.trigger import Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

# Files that are code from top to bottom, by when they run.
ON_INSTALL = (
    *(".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js", ".yarn/plugins/", ".yarn/releases/", "yarn.config.cjs"),
    *("binding.gyp", ".mvn/extensions.xml", "init.gradle", "init.gradle.kts"),
)
ON_OPEN = (
    *(".exrc", ".nvimrc", ".nvim.lua", ".lazy.lua", ".lvimrc", ".vimrc.local", ".idx/dev.nix"),
    *(".idea/watchertasks.xml", ".idea/startup.xml"),
)
ON_START = (
    *(".envrc", ".envrc.local", ".envrc.private", ".autoenv", ".autoenv.zsh", ".rvmrc"),
    *("sitecustomize.py", "usercustomize.py", "sitecustomize/__init__.py", "usercustomize/__init__.py"),
    *(".rprofile", ".gdbinit", ".lldbinit", ".pdbrc", ".irbrc", ".pryrc"),
)
SCRIPTS = (*ON_INSTALL, *ON_OPEN, *ON_START)
CONFIGS: dict[str, tuple[str, ...]] = {}
NAMING_FAMILIES = ("hook", "agent", "autorun")


def families_naming(change: Change, context: Context) -> list[str]:
    """The families whose files, in the trusted tree, name this one as a script."""
    facts = context.base.facts("script")
    path = change.path.casefold()
    return [family for family in NAMING_FAMILIES if f"{family}:{path}" in facts] if facts else []


TRIGGERS = (
    Trigger("scripts", paths=SCRIPTS),
    Trigger("named_scripts", when=lambda change, context: bool(families_naming(change, context))),
    *(Trigger(module, paths=paths) for module, paths in CONFIGS.items()),
)
