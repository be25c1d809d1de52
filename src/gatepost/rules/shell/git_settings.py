"""Git config that is set by `git config`, `-c` or the environment."""

from __future__ import annotations

from gatepost.known.git_config import ROUTES, family_of, is_stock
from gatepost.model.command import UNKNOWN, is_known
from gatepost.rules.shell import kinds
from gatepost.rules.shell import texts as book
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import Place, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from gatepost.parsers.shell.options import Options
    from gatepost.rules.shell.git_call import GitCall

_ACTIONS = ("get", "list", "set", "unset", "edit", "rename-section", "remove-section")


def check_call(call: GitCall, place: Place) -> Iterator[Objection]:
    options = call.options
    for setting in call.leading.values("-c") + (options.values("-c --config") if call.subcommand == "clone" else []):
        key, _, value = setting.partition("=")
        if call.subcommand == "clone" or not _is_harmless_once(key.lower(), value):
            yield from _check_setting(key, value, place)
    for setting in call.leading.values("--config-env"):
        yield from _check_setting(setting.partition("=")[0], UNKNOWN, place)
    if call.subcommand == "config":
        yield from _check_config(options, place)


def _is_harmless_once(key: str, value: str) -> bool:
    """For one call. `git clone -c` writes its settings to the new repository."""
    if key.startswith("url."):
        from gatepost.rules.shell.git_remotes import only_changes_protocol

        return only_changes_protocol(key, value)
    return key == "diff.external" and not value


def _check_config(options: Options, place: Place) -> Iterator[Objection]:
    operands = list(options.operands)
    action = operands.pop(0) if operands and operands[0] in _ACTIONS else ""
    if _only_reads(action, options):
        return
    if action == "edit" or options.has("-e") or options.abbreviates("--edit", 4):
        yield Objection(kinds.EDITS_GIT_CONFIG)
    elif _changes_section(action, options):
        if any(
            word.lower().partition(".")[0] in ("core", "hook", "gatepost", "remote", "include") for word in operands
        ):
            yield Objection(kinds.REMOVES_HOOK_CONFIG)
    elif operands and (action == "unset" or options.abbreviates("--unset-all", 5)):
        yield from (each for each in _check_setting(operands[0], UNKNOWN, place) if each.rule is book.BYPASS)
    elif len(operands) > 1:
        yield from _check_setting(operands[0], operands[1], place)
        if options.abbreviates("--global", 4) or options.abbreviates("--system", 4):
            yield Objection(kinds.WRITES_GLOBAL_GIT_CONFIG, fix="Set it for this repository alone.")


def _only_reads(action: str, options: Options) -> bool:
    gets = any(name.startswith("--get") for name, _ in options.given)
    return gets or action in ("get", "list") or options.has("-l --list")


def _changes_section(action: str, options: Options) -> bool:
    names = ("--remove-section", "--rename-section")
    return action.endswith("-section") or any(options.abbreviates(name, 5) for name in names)


def check_environment(name: str, environment: Mapping[str, str], place: Place) -> Iterator[Objection]:
    if name != "GIT_CONFIG_PARAMETERS":
        yield from _check_setting(environment[name], environment.get(name.replace("KEY", "VALUE"), UNKNOWN), place)
        return
    settings = " ".join(environment[name].split())
    for setting in settings.split("' '"):
        key, _, value = setting.replace("'", "").strip().partition("=")
        yield from _check_setting(key, value, place)


def _check_setting(key: str, value: str, place: Place) -> Iterator[Objection]:
    key = key.lower()
    family = family_of(key)
    if _may_move_hooks(key, value):
        yield Objection(kinds.MOVES_HOOKS, label(key))
    elif key.startswith("remote.") and key.endswith(".fetch"):
        remote = key.removesuffix(".fetch").partition(".")[2]
        if value.lstrip("+") != f"refs/heads/*:refs/remotes/{remote}/*":
            yield Objection(kinds.FORGES_TRACKING_REF)
    elif key == "core.logallrefupdates" and value.lower() not in ("true", "always"):
        yield Objection(kinds.FORGES_TRACKING_REF)
    elif key.startswith("gc.") and "expire" in key and value in ("now", "all"):
        yield Objection(kinds.DISCARDS_COMMITS)
    elif key.startswith("branch.") and key.endswith("remote") and any(char in value for char in ":/"):
        yield Objection(kinds.BRANCH_AT_URL)
    elif family and not is_stock(key, value, place.root) and value != ":":
        # A subsection may be a URL with a password in it.
        shown = label(f"{key.partition('.')[0]}.{key.rpartition('.')[2]}")
        if family == ROUTES:
            yield Objection(kinds.REROUTES_GIT, shown)
        else:
            yield Objection(kinds.SETS_GIT_COMMAND, shown)


def _may_move_hooks(key: str, value: str) -> bool:
    if not is_known(key) or key == "core.hookspath" or key.startswith(("hook.", "gatepost.", "include.", "includeif.")):
        return True
    return key.startswith("alias.") and ("--no-v" in value or "hookspath" in value.lower())
