"""Variables that are read, and variables that switch hooks off, load code or send traffic elsewhere."""

from __future__ import annotations

from gatepost.known import variables
from gatepost.known.agents import of_all_agents
from gatepost.known.programs.entry import ANY
from gatepost.known.programs.git import HOOKED_SUBCOMMANDS
from gatepost.known.programs.index import FORGES
from gatepost.known.programs.table import entry_of
from gatepost.known.variables import HOOK_CONFIG, HOOKS_OFF, HOOKS_ON, SKIPPED_HOOKS, UNUSUAL_IN_A_COMMAND
from gatepost.model.command import UNKNOWN, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import SHELLS, program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.everyday import is_everyday
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.patterns import subcommand_words
from gatepost.rules.shell.place import Place, label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gatepost.model.command import Command, Word

_SKIP_HOOKS = (*HOOKS_ON, *HOOKS_OFF, *SKIPPED_HOOKS, *HOOK_CONFIG)
# They move the config or the state that the hooks go by, and have other uses too.
_MOVE_HOOKS = ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "GIT_DIR")
# Without its markers an agent's shell passes for a person's, where the hooks ask.
_MUST_STAY = ("GATEPOST_POLICY", *of_all_agents(lambda agent: agent.markers))
_MAKE_A_TERMINAL = ("script", "expect", "unbuffer", "tmux", "screen", "faketty")
_SIGNS_OF_COMMITTING = ("commit", "push", "release", "version", "publish", "bump")
_SKIP_GUARD = of_all_agents(lambda agent: agent.off_variables)
_PACKAGE_SOURCES = """pip_index_url pip_extra_index_url pip_find_links uv_index uv_index_url uv_default_index
    uv_extra_index_url npm_config_registry yarn_registry yarn_npm_registry_server goproxy"""


def check(command: Command, place: Place) -> Iterator[Objection]:
    program = program_of(command)
    yield from _reads(command, program)
    if entry_of(program).takes_variables:
        given = (word.partition("=") for word in command.own_arguments)
        odd = [name for name, _, value in given if name == "SHELL" and value.rpartition("/")[2] not in SHELLS]
        yield from (Objection(kinds.NAMES_PROGRAM, name) for name in odd)
    yield from (Objection(kinds.CHANGES_GUARD, name) for name in _dropped(command, program) if name in _MUST_STAY)
    if _starts_without_markers(command) and _can_answer_for_a_person(command, program):
        yield Objection(kinds.CHANGES_GUARD, "an emptied environment", fix="Run it without `env -i`.")
    if command.wrapper and command.wrapper.name == "env" and command.wrapper.script and _runs_hooks(command, program):
        # The file may set any of the variables that do so.
        yield Objection(kinds.SKIPS_HOOKS, label(command.wrapper.script))
    if not command.environment and not command.assignments:
        return
    yield from _skipped_hooks(command, program)
    yield from _assigned(command, place)


def _dropped(command: Command, program: str) -> Sequence[str]:
    """The variables that it empties or takes out of the environment."""
    emptied = [name for name, value in command.assignments.items() if not value]
    if program == "env":
        return [*emptied, *Options(command.own_arguments, "-u --unset").values("-u --unset")]
    if program == "unset" or (program == "export" and "-n" in command.arguments):
        return command.arguments
    return emptied


def _starts_without_markers(command: Command) -> bool:
    wrapper = command.wrapper
    while wrapper:
        options = Options(wrapper.own_arguments, "-u -C -S -a")
        is_emptied = options.has("-i") or options.abbreviates("--ignore-environment", 9) or "-" in options.operands
        if (wrapper.name == "env" and is_emptied) or (wrapper.name == "exec" and options.has("-c")):
            return True
        wrapper = wrapper.wrapper
    return False


def _can_answer_for_a_person(command: Command, program: str) -> bool:
    """It reaches a question that is put only to a person, or makes the terminal at which one is put."""
    if not command.words:
        return False
    text = " ".join([*command.arguments, command.stdin or ""])
    makes_terminal = entry_of(program).interpreter and any(sign in text for sign in ("import pty", "pty.", "pexpect"))
    return bool(makes_terminal) or program in _MAKE_A_TERMINAL or _runs_hooks(command, program) or _may_commit(command)


def _runs_hooks(command: Command, program: str) -> bool:
    return program in ("git", *FORGES) and "".join(subcommand_words(command)[:1]) in (
        *HOOKED_SUBCOMMANDS,
        "pr",
        "mr",
    )


def _skipped_hooks(command: Command, program: str) -> Iterator[Objection]:
    subcommand = "".join(subcommand_words(command)[:1])
    runs_hooks = _runs_hooks(command, program)
    # An exported variable stays for the agent's later commands.
    lasting = command.assignments if program in ("export", "declare", "typeset") else {}
    for name, value in (command.environment if runs_hooks or _may_commit(command) else lasting).items():
        switched_on = name in HOOKS_ON and value in ("1", "2", "true")
        if value and not switched_on and (name in _SKIP_HOOKS or (runs_hooks and name in _MOVE_HOOKS)):
            objection = Objection(kinds.SKIPS_HOOKS, name)
            if name in SKIPPED_HOOKS and all(map(_is_another_hook, value.split(","))):
                objection.milder = Objection(kinds.SKIPS_OTHER_HOOK, label(value))
            yield objection
    if program == "git" and "GIT_REFLOG_ACTION" in command.environment and subcommand in ("fetch", "pull", "push"):
        yield Objection(kinds.FORGES_TRACKING_REF)


def _is_another_hook(id: str) -> bool:
    """prek also takes a folder, which stands for all of its hooks."""
    return id.strip().replace("-", "").replace("_", "").isalnum() and "gatepost" not in id.lower()


def _assigned(command: Command, place: Place) -> Iterator[Objection]:
    for name, value in command.assignments.items():
        if name.startswith("GIT_CONFIG_KEY_") or name == "GIT_CONFIG_PARAMETERS":
            from gatepost.rules.shell.git_settings import check_environment

            yield from check_environment(name, {**command.environment, **command.assignments}, place)
        elif name in _SKIP_GUARD or (name.startswith("GATEPOST_") and name != "GATEPOST_DEBUG"):
            yield Objection(kinds.CHANGES_GUARD, label(name))
        elif value and (name in UNUSUAL_IN_A_COMMAND or _loads_outside_code(name, value, command, place)):
            yield Objection(kinds.LOADS_CODE, name)
        elif _names_odd_program(name, value, place):
            yield Objection(kinds.NAMES_PROGRAM, name)
        elif name == "PATH" and _is_in_temp(value.partition(":")[0], place):
            yield Objection(kinds.PROGRAMS_FROM_TEMP)
        elif name.lower() in _PACKAGE_SOURCES.split() and "://" in value:
            from gatepost.rules.shell.packages import check_source

            yield from check_source(value, place)
        elif value:
            yield from _redirected(name, value, command, place)


def _redirected(name: str, value: Word, command: Command, place: Place) -> Iterator[Objection]:
    if name == "GIT_SSL_NO_VERIFY":
        yield Objection(kinds.REROUTES_GIT, name, fix="Leave the check of certificates on.")
    elif name.upper() in variables.PROXIES and not _is_own_proxy(value, command):
        from gatepost.rules.shell.addresses import check_address

        yield from check_address(value, place)
    elif name in variables.FORGE_HOSTS:
        from gatepost.rules.shell.forge_hosts import check_host

        yield from check_host(value, place)
    elif name in variables.FORGE_REPOSITORIES:
        from gatepost.rules.shell.forge_hosts import check_repository

        yield from check_repository(value, place)


def _is_own_proxy(value: Word, command: Command) -> bool:
    """`https_proxy=$http_proxy` passes on what the person has set."""
    read = [*command.variables, *(command.wrapper.variables if command.wrapper else ())]
    is_proxy = value.copied in read and value.copied.upper() in variables.PROXIES
    return is_proxy and value == UNKNOWN and not value.sources


def _names_odd_program(name: str, value: str, place: Place) -> bool:
    if name in variables.HOLDS_A_COMMAND.split():
        return not _is_usual_command(value)
    is_cargos = name.startswith("CARGO_") and name.endswith(("_RUNNER", "_LINKER", "_WRAPPER"))
    return (is_cargos or name.upper() in variables.NAMES_A_BUILD_PROGRAM) and _is_in_temp(value, place)


def _is_in_temp(path: str, place: Place) -> bool:
    return place.in_temp(path) and not place.in_project(path)


def _loads_outside_code(name: str, value: str, command: Command, place: Place) -> bool:
    """`NODE_OPTIONS='--import tsx'` loads a package of the project, and `--require /tmp/a.js` does not."""
    if not name.endswith(("OPTIONS", "OPT", "FLAGS")):
        return False
    if not any(sign in value for sign in variables.LOADING_VALUES.get(name, ())):
        return False
    words = value.replace("=", " ").replace("agent:", " ").split()
    paths = [resolve_path(command.folder, word.removeprefix("-r")) for word in words if not word.startswith("--")]
    return "data:" in value or UNKNOWN in value or not all(map(place.in_project, paths))


def _is_usual_command(value: str) -> bool:
    """Its words are judged as a command too."""
    first = "".join(value.split()[:1])
    name = first.removeprefix("/usr").removeprefix("/bin/")
    if name == "ssh":
        return not any(sign in value.lower() for sign in ("command", "proxy", "hostname", "provider", " -f", " -j"))
    return not name or name in variables.USUAL_COMMANDS.split() or entry_of(name).files is not None


def _may_commit(command: Command) -> bool:
    """A git alias, or a script or target whose name says so."""
    program = program_of(command)
    if program == "git":
        return not is_everyday(command)
    if entry_of(program).files or program in ("pre-commit", "pre_commit", "prek", "lefthook", "pytest"):
        return False
    names = " ".join([program, *(word.rpartition("/")[2] for word in subcommand_words(command)[:2])])
    return not command.transparent and (
        entry_of(program).commits == ANY or any(sign in names for sign in _SIGNS_OF_COMMITTING)
    )


def _reads(command: Command, program: str) -> Iterator[Objection]:
    arguments = command.own_arguments
    names = [] if program in ("test", "[", "[[") and ("-n" in arguments or "-z" in arguments) else [*command.variables]
    if program in ("printenv", "env", "export", "declare", "typeset", "set") and not command.transparent:
        options = Options(arguments, "-u --unset")
        operands = [] if program == "env" else options.operands
        if not operands and _lists_all(program, options, arguments):
            yield Objection(kinds.PRINTS_ALL_VARIABLES, fix="Name the one that you need: printenv NAME.")
        if program == "printenv" or options.has("-p"):
            names += operands
    elif program == "ps" and arguments and ("-E" in arguments or (arguments[0].isalpha() and "e" in arguments[0])):
        yield Objection(kinds.PRINTS_OTHERS_VARIABLES)
    elif program == "envsubst" and command.stdin:
        names += _variables_in(command.stdin)
    if names:
        yield from check_names(names)


def _lists_all(program: str, options: Options, arguments: list[Word]) -> bool:
    return not arguments if program == "set" else not options.has("-f -F --help --version")


def _variables_in(template: str) -> list[str]:
    text = "".join(char if char.isalnum() or char in "_$" else " " for char in template.replace("${", "$"))
    return [word[1:] for word in text.replace("$", " $").split() if word[0] == "$"]


def check_names(names: list[str]) -> Iterator[Objection]:
    from gatepost.known.credential_names import is_credential_name

    for name in dict.fromkeys(names):
        if name == UNKNOWN:
            yield Objection(kinds.READS_UNKNOWN_VARIABLE)
        elif is_credential_name(name) or name in variables.HOLD_PASSWORDS:
            yield Objection(kinds.READS_CREDENTIAL_VARIABLE, label(name), subjects=[("variable", name)])
