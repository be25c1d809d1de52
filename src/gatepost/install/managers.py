"""Hook managers that write over other hooks, and the entry that makes each call ours."""

import os

from gatepost.state.files import read_bytes

# A script's last line may lack its line end.
_HUSKY = """\
printf '\\ngatepost hook pre-commit\\n' >> .husky/pre-commit
printf '\\ngatepost hook pre-merge-commit\\n' >> .husky/pre-merge-commit
printf '\\ngatepost hook pre-push "$@"\\n' >> .husky/pre-push"""
_LEFTHOOK = """\
pre-commit:
  jobs:
    - run: gatepost hook pre-commit
pre-merge-commit:
  jobs:
    - run: gatepost hook pre-merge-commit
pre-push:
  jobs:
    - run: gatepost hook pre-push {1} {2}
      use_stdin: true"""
_SIMPLE_GIT_HOOKS = """\
"simple-git-hooks": {
  "pre-commit": "gatepost hook pre-commit",
  "pre-merge-commit": "gatepost hook pre-merge-commit",
  "pre-push": "gatepost hook pre-push \\"$@\\""
}"""
LEFTHOOK_FILES = [
    f"{start}lefthook.{end}" for start in ("", ".", ".config/") for end in ("yml", "yaml", "toml", "json")
]


def manager_entries(root: str) -> list[str]:
    """Advice for each manager in this work tree whose config does not call Gatepost yet."""

    def text(*names: str) -> bytes:
        return b"".join(read_bytes(os.path.join(root, name)) or b"" for name in names)

    package = text("package.json")
    managers = (
        ("husky", os.path.isdir(os.path.join(root, ".husky")), text(".husky/pre-push"), "run", _HUSKY),
        ("lefthook", bool(text(*LEFTHOOK_FILES)), text(*LEFTHOOK_FILES), "add to its config", _LEFTHOOK),
        ("simple-git-hooks", b'"simple-git-hooks"' in package, package, "add to its config", _SIMPLE_GIT_HOOKS),
    )
    return [
        f"{name} replaces these hooks when it installs its own. So that it calls Gatepost, {verb}:\n\n{entry}\n"
        for name, is_used, config, verb, entry in managers
        if is_used and b"gatepost hook" not in config
    ]
