"""Whether a command is everyday reading, building or testing, by its program's entry. `risks` is asked first."""

from __future__ import annotations

from gatepost.known.programs import effects
from gatepost.known.programs.entry import FORGE, fits, starts_with
from gatepost.known.programs.table import entry_of
from gatepost.model.command import SOME_NAME, Command, Word
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell.patterns import subcommand_words

_ASKS_ABOUT_ITSELF = (["--version"], ["--help"], ["-version"], ["-V"], ["-v"], ["version"], ["--info"], ["--prefix"])


def is_everyday(command: Command) -> bool:
    program, arguments = program_of(command), command.own_arguments
    entry = entry_of(program)
    if entry.files or entry.is_tool or asks_about_itself(command) or asks_for_help(command):
        return True
    if arguments in _ASKS_ABOUT_ITSELF and (entry.has_subcommands or entry.tells_version):
        return True
    if program == "kill" and arguments and _is_own_job(arguments[-1]):
        jobs = arguments[1:] if arguments[0].startswith("-") else arguments
        return all(map(_is_own_job, jobs))
    # Another subcommand follows a semicolon, and a format runs what stands in `#()`.
    if program == "tmux" and any(word.endswith(";") or "#(" in word for word in arguments):
        return False
    if program == "sqlite3":
        from gatepost.rules.shell.services import only_queries

        if only_queries(command):
            return True
    if program == "ssh-keygen" and fingerprinted(arguments):
        return True
    if any(word in entry.everyday_with.split() for word in arguments):
        return True
    if entry.prints_setup and starts_with(subcommand_words(command), entry.prints_setup):
        return True
    if not entry.has_subcommands:
        return False
    words = entry.without_aliases(subcommand_words(command))
    return bool(starts_with(words, entry.everyday))


def fingerprinted(arguments: list[Word]) -> list[Word]:
    """The files of which `ssh-keygen -l` shows only a hash."""
    options = Options(arguments, "-f -E")
    is_plain = not options.operands and all(name in ("-l", "-f", "-E", "-v") for name, _ in options.given)
    return options.values("-f") if is_plain and options.has("-l") else []


def asks_for_help(command: Command) -> bool:
    """`--help` straight after a subcommand. After an operand it may belong to what the program runs."""
    arguments = command.own_arguments
    if arguments[-1:] != ["--help"]:
        return False
    entry, words = entry_of(program_of(command)), arguments[:-1]
    if not entry.has_subcommands or len(words) == 1:
        return entry.has_subcommands
    if entry.tasks or not words or not all(word[:1].isalpha() and word.replace("-", "").isalnum() for word in words):
        return False
    if entry.family == FORGE:
        # An alias or an extension is run with whatever follows its name.
        return len(words) == 2 and any(fits(each.partition("/")[0], words[0]) for each in entry.everyday.split())
    patterns = (pattern.split() for does in entry.does for pattern in does.patterns)
    subcommands = ([word for word in pattern if word[0] != "-"] for pattern in patterns)
    return any(len(each) == len(words) and "*" not in each and all(map(fits, each, words)) for each in subcommands)


def asks_about_itself(command: Command) -> bool:
    """Whatever else a known program does, with one of these alone it only prints."""
    entry = entry_of(program_of(command))
    asks = command.arguments in (["--version"], ["--help"]) or (command.arguments == ["-V"] and entry.tells_version)
    # Husky takes any word for the folder to put its hooks in.
    return asks and bool(entry.names) and all(does.effect != effects.CHANGES_HOOKS for does in entry.does)


def _is_own_job(word: Word) -> bool:
    """`%1`, `$!`, or the server on a port, as in `$(lsof -ti :3000)`."""
    return word.startswith("%") or word == SOME_NAME or (bool(word.sources) and all(map(_names_port, word.sources)))


def _names_port(command: Command) -> bool:
    """Any other selection adds its processes to those on the port."""
    selections = [word for word in command.arguments if word.strip("-tinP") and not word.endswith("TCP:LISTEN")]
    names_ports = all(":" in word and word.rpartition(":")[2].isdigit() for word in selections)
    return command.name == "lsof" and bool(selections) and names_ports
