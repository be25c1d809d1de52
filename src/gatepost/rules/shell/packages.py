"""Installing a package by name, as against installing what the project already lists."""

from __future__ import annotations

from gatepost.known.programs.entry import NODE, Packages, starts_with
from gatepost.known.programs.table import entry_of
from gatepost.model.command import Command, Word, readable
from gatepost.model.finding import DEPENDENCY
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import kinds
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.patterns import subcommand_words
from gatepost.rules.shell.place import Place
from gatepost.text import listing, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_REMOVALS = ("uninstall", "remove", "rm", "un")
_NAME_NO_SOURCE = ("-U", "--upgrade", "-q", "--quiet", "--user", "--no-cache-dir", "--disable-pip-version-check")
_GATE = ("gatepost", "pre-commit", "pre_commit", "prek", "lefthook", "husky")


def check(command: Command, manager: Packages, place: Place) -> Iterator[Objection]:
    program = program_of(command)
    entry = entry_of(program)
    options = Options(command.own_arguments, entry.valued_after(subcommand_words(command)))
    words = [word for word in options.operands if not word.startswith("+")]
    for source in options.values(manager.sources):
        if "://" in source:
            yield from check_source(source, place)
    yield from _check_settings(program, words, options)
    named = _named_by_options(manager, options) + _fetched_to_run(command, manager, words, options)
    installed: list[Word] = []
    if command.transparent and not options.values(manager.sources):
        named = [word for word in named if not project_has(word, command, manager, place)]
    if length := starts_with(entry.without_aliases(words), manager.installs):
        installed = [word for word in words[length:] if not _is_local(word, program)]
        if place.lookups and _takes_usual_source(command, options):
            installed = [word for word in installed if word not in manager.own_parts.split()]
        named += installed
        named += [word for word in options.values("-r --requirement") if "://" in word]
    if named:
        subjects = list(dict.fromkeys(map(_subject, named)))
        shown = listing([short("".join(name.split()[:1]), 50) for _, name in subjects], 3)
        subjects += [(DEPENDENCY, f"{program} {name}") for kind, name in map(_subject, installed) if kind == "package"]
        subjects += [_subject(Word(word.partition("@npm:")[2])) for word in named if "@npm:" in word]
        yield Objection(kinds.INSTALLS, shown, subjects=subjects)


def _takes_usual_source(command: Command, options: Options) -> bool:
    """Constraints, a shortened option or a variable can each name another."""
    is_set_up = any(name.startswith("PIP_") for name in command.environment)
    return not is_set_up and all(name in _NAME_NO_SOURCE for name, _ in options.given)


def _named_by_options(manager: Packages, options: Options) -> list[Word]:
    """uv takes `--with a,b`, and `--with .` for the project itself."""
    named: list[Word] = []
    for word in options.values(manager.named_by):
        is_list = "".join(char for char in word if char not in ",-_").isalnum()
        named += map(Word, word.split(",")) if is_list and "," in word else [word]
    return [word for word in named if word != "."]


def _fetched_to_run(command: Command, manager: Packages, words: list[Word], options: Options) -> list[Word]:
    if program_of(command) == "go" and words[:1] == ["run"]:
        return [word for word in words[1:2] if "@" in word]
    if not command.transparent or not (manager.runs == "." or starts_with(words, manager.runs)):
        return []
    if options.has("--from --spec"):
        return []
    if packages := options.values("-p --package" if manager.ecosystem == NODE else ""):
        return packages
    wanted = command.arguments[len(command.own_arguments)]
    is_local = manager.prefers_local and (
        entry_of(wanted).in_node_modules or wanted in ("tsx", "ts-node", "husky", "bun")
    )
    return [] if is_local or options.has("--no-install --no") else [wanted]


def project_has(specifier: Word, command: Command, manager: Packages, place: Place) -> bool:
    """A source or a version that the command picks is not the project's."""
    kind, name = _subject(specifier)
    if not place.lookups or kind != "package" or specifier != name or ".." in name:
        return False
    lookups = place.lookups()
    # Only a bare command is looked for among the installed programs.
    is_bare = specifier not in command.own_arguments
    if manager.prefers_local and is_bare and lookups.has_program(command.folder, name):
        return True
    return lookups.depends_on(command.folder, manager.ecosystem, name)


def _check_settings(program: str, words: list[Word], options: Options) -> Iterator[Objection]:
    if words[:2] == ["config", "set"] and any("registry" in word or "index" in word for word in words[2:3]):
        yield Objection(kinds.CHANGES_PACKAGE_SOURCE)
    if program == "go" and words[:1] == ["env"] and options.has("-w -u"):
        yield Objection(kinds.WRITES_GO_SETTINGS)
    if any(word in _REMOVALS for word in words[:2]) and any(_subject(word)[1].lower() in _GATE for word in words[1:]):
        yield Objection(kinds.REMOVES_HOOK_PROGRAM)


def check_source(address: str, place: Place) -> Iterator[Objection]:
    from gatepost.rules.shell.addresses import check_address

    for objection in check_address(address.partition(",")[0], place):
        yield Objection(kinds.USES_PACKAGE_SOURCE, objection.subject, subjects=objection.subjects)


def _is_local(word: str, program: str) -> bool:
    if program == "go":
        return "." not in word.partition("/")[0].strip(".")
    name, _, version = word.rpartition("@")
    if version in ("workspace:*", "workspace:^", "workspace:~") and not set(name[1:]) & set(":#@? "):
        return True
    return word.startswith((".", "/", "file:")) or (
        "://" not in word and word.endswith((".whl", ".tgz", ".tar.gz", ".gem"))
    )


def _subject(specifier: Word) -> tuple[str, str]:
    """A package's bare name, or for a URL its host."""
    if "://" in specifier:
        from gatepost.parsers.urls import parse_url

        url = parse_url(specifier.rpartition(" ")[2])
        return "host", url.host if url else "a URL"
    name = readable(specifier)
    end = next((index for index, char in enumerate(name) if index and char in "@=<>~![;: "), len(name))
    return "package", name[:end]
