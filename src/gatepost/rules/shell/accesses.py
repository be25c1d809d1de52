"""The paths that a command reads, writes and deletes, as far as its words tell."""

from __future__ import annotations

from gatepost.known.programs.entry import CHMOD, CONTAINERS, FORGE, GIT, JQ, SED, Entry, Files
from gatepost.known.programs.files import OUTPUT_OPTIONS, REWRITE_OPTIONS, TEXT_OPTIONS
from gatepost.known.programs.table import entry_of
from gatepost.known.variables import NAMES_A_BUILD_PROGRAM
from gatepost.model.command import (
    DELETE,
    LIST,
    READ,
    UNKNOWN,
    WRITE,
    Access,
    Command,
    Word,
    make_access,
    make_word,
)
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.outputs import find_roots, found_by
from gatepost.parsers.shell.wrappers import SHELLS, program_of
from gatepost.rules.shell.everyday import fingerprinted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gatepost.model.command import Use

_TEXT_OPTIONS = frozenset(TEXT_OPTIONS.split())
_OUTPUTS = (*OUTPUT_OPTIONS.split(), "DESTDIR", "PREFIX")


def accesses_of(command: Command) -> list[Access]:
    """Includes its redirections, but not what a command that it wraps does."""
    uses: list[Use] = []
    for redirect in command.redirects:
        kinds = [kind for sign, kind in (("<", READ), (">", WRITE)) if sign in redirect.operator]
        uses += [(kind, redirect.target, False) for kind in kinds if redirect.names_file]
    uses += _argument_uses(command) if command.words else ()
    accesses = [
        make_access(kind, word, command.folder, recursive) for kind, word, recursive in uses if word not in ("", "-")
    ]
    if command.name in ("rg", "ag") and not Options(command.arguments).has(
        "--hidden -. -u --unrestricted -g --glob --iglob"
    ):
        for access in accesses:
            access.skips_hidden = True
    return accesses


def _argument_uses(command: Command) -> Iterator[Use]:
    """A family's reader is imported only when one of its programs is met."""
    entry = entry_of(program_of(command))
    if entry.family == GIT:
        from gatepost.rules.shell import git_call

        return git_call.uses(command)
    if entry.family == FORGE:
        from gatepost.rules.shell import forge_call

        return forge_call.uses(command)
    if entry.family == CONTAINERS:
        from gatepost.rules.shell import containers

        return containers.uses(command)
    if entry.client:
        from gatepost.rules.shell import network

        return network.uses(command, entry.client)
    return _other_uses(command, entry)


def _other_uses(command: Command, entry: Entry) -> Iterator[Use]:
    program, arguments = program_of(command), command.own_arguments
    if program == "gatepost":
        options = Options(arguments, "-c --move --source --root --format --range --patch")
        yield from ((kind, word, False) for word in options.values("--move") for kind in (READ, DELETE))
        yield from (
            (READ, word, False) for word in options.operands[1:] + options.values("--patch") if UNKNOWN not in word
        )
    elif program == "find":
        yield from ((LIST, root, False) for root in find_roots(arguments))
        yield from ((DELETE, found, False) for found in found_by(arguments) if "-delete" in arguments)
        yield from (
            (WRITE, b, False)
            for a, b in zip(["", *arguments], arguments, strict=False)
            if a.startswith(("-fprint", "-fls"))
        )
    elif program == "dd":
        yield from ((READ if w[0] == "i" else WRITE, w[3:], False) for w in arguments if w.startswith(("if=", "of=")))
    elif program == "ssh-keygen" and (keys := fingerprinted(arguments)):
        yield from ((LIST, word, False) for word in keys)
    elif entry.files is None:
        yield from _guessed(program, entry, arguments)
    elif program == "tar":
        yield from _tar(entry.files, arguments)
    else:
        yield from _listed(command, entry.family, entry.files)


def _listed(command: Command, family: str, files: Files) -> Iterator[Use]:
    program, arguments = program_of(command), command.own_arguments
    if family == JQ:
        arguments, read = _without_jq_variables(arguments)
        yield from ((READ, word, False) for word in read)
    arguments = _as_getopt_reads(family, arguments)
    file_options = f"{files.reads} {files.writes}".split()
    valued = [*files.text.split(), *file_options]
    options = Options([_in_full(word, file_options, valued) for word in arguments], " ".join(valued))
    yield from ((READ, word, False) for word in options.values(files.reads))
    yield from ((WRITE, word, False) for word in options.values(files.writes))
    if files.operands is None:
        return
    for name, value in options.given:
        if value and name not in valued and ("file" in name or "input" in name):
            yield READ, value, False
    yield from _operand_uses(command, files, files.operands, options)
    if program in ("unzip", "patch") and not options.has("-d -l -p -t" if program == "unzip" else "-d --dry-run"):
        yield WRITE, ".", False


def _as_getopt_reads(family: str, arguments: list[Word]) -> list[Word]:
    if family == CHMOD:
        # `-x` is a mode.
        return [Word("a" + w) if w[:1] == "-" and not w[1:].strip("rwxXst") else w for w in arguments]
    if family == SED:
        # On macOS an empty suffix follows -i, and elsewhere a suffix is joined to it.
        return [Word("-i") if word.startswith("-i") else word for word in arguments if word]
    return arguments


def _without_jq_variables(arguments: list[Word]) -> tuple[list[Word], list[Word]]:
    """The other arguments, and the files that variables are filled from. These options take a name and a value."""
    others, files = [], []
    remaining = iter(arguments)
    for word in remaining:
        if word in ("--arg", "--argjson", "--rawfile", "--slurpfile"):
            next(remaining, None)
            value = next(remaining, None)
            if value and word.endswith("file"):
                files.append(value)
        elif word not in ("e", "eval"):
            others.append(word)
    return others, files


def _file_operands(command: Command, files: Files, options: Options) -> list[Word]:
    """Without the pattern or the mode that comes first."""
    stands_in = options.has(files.instead) or any(options.abbreviates(name, 4) for name in files.instead.split())
    # With no input, yq takes its only operand for a file.
    is_lone = command.name == "yq" and len(options.operands) == 1 and command.stdin is None and not command.redirects
    return options.operands[0 if stands_in or is_lone else files.skip :]


def _operand_uses(command: Command, files: Files, kind: str, options: Options) -> Iterator[Use]:
    program, operands = program_of(command), _file_operands(command, files, options)
    deep = files.recursive is True or options.has(str(files.recursive))
    if program == "rg" and options.has("--files"):
        yield from ((LIST, word, False) for word in operands or [Word(".")])
        return
    if files.skip and deep and kind == READ:
        operands = operands or _default_roots(command)
        yield from _searched_globs(operands, options)
    elif program in ("ls", "du", "tree"):
        operands = operands or [Word(".")]
    elif program == "zip" and operands:
        yield WRITE, operands.pop(0), False
    if files.last == WRITE and operands:
        yield from _copies(program, operands, options, deep)
        return
    if files.last and len(operands) > 1:
        # It is read too: an option that is not listed may have taken the word before it.
        yield WRITE, operands[-1], False
    edits = _edits_in_place(program, files, options)
    for word in operands:
        yield kind, word, deep
        if edits:
            yield WRITE, word, False


def _default_roots(command: Command) -> list[Word]:
    return [Word(".")] if command.stdin is None else []


def _searched_globs(roots: list[Word], options: Options) -> Iterator[Use]:
    wanted = [glob for glob in options.values("--include -g --glob --iglob") if not glob.startswith("!")]
    yield from ((READ, make_word(f"{root}/{glob}", glob=True), False) for root in roots[:9] for glob in wanted)


def _edits_in_place(program: str, files: Files, options: Options) -> bool:
    if program.endswith(("zip", "zip2", "xz")) and program not in ("zip", "unzip"):
        return not options.has("-c -l -t")
    return options.has(files.edits) or (bool(files.edits) and options.abbreviates("--in-place", 4))


def _in_full(word: Word, options: list[str], valued: list[str]) -> Word:
    """GNU programs take `--target` for `--target-directory`."""
    name, equals, value = word.partition("=")
    if not name.startswith("--") or len(name) < 4 or name in valued:
        return word
    return next((Word(option + equals + value) for option in options if option.startswith(name)), word)


def _copies(program: str, operands: list[Word], options: Options, deep: bool) -> Iterator[Use]:
    targets = options.values("-t --target-directory")
    if program == "install" and options.has("-d"):
        yield from ((WRITE, word, False) for word in operands)
        return
    target = targets[0] if targets else operands.pop() if len(operands) > 1 else Word(".")
    yield WRITE, target, options.has("--delete -T")
    for source in operands:
        # A symbolic link's text is taken from the folder that the link is in.
        is_from_link = program == "ln" and options.has("-s --symbolic") and not options.has("-r --relative")
        folder = target if targets else target.rpartition("/")[0]
        moved = is_from_link and folder and source.startswith("../")
        yield READ, f"{folder}/{source}" if moved else source, deep
        # A hard or symbolic link is a second way to write the file.
        if program == "mv" or options.has("--remove-source-files") or (program == "ln" and ".git" in source.split("/")):
            yield DELETE, source, False
        # The target may be a folder.
        if target != "/dev/null":
            yield WRITE, make_word(f"{target}/{source.rstrip('/').rpartition('/')[2]}", glob=source.glob), deep


def _tar(files: Files, arguments: Sequence[Word]) -> Iterator[Use]:
    if arguments and not arguments[0].startswith("-"):
        # In the old form, as in `tar cfz a.tgz`, the file follows wherever `f` stands.
        arguments = [Word("-" + "".join(sorted(arguments[0], key=lambda letter: letter == "f"))), *arguments[1:]]
    options = Options(arguments, f"{files.text} {files.reads} -f --file -C --directory")
    packs = options.has("-c --create -r --append -u --update")
    folder = (options.values("-C --directory") or [Word(".")])[-1]
    yield from ((WRITE if packs else READ, word, False) for word in options.values("-f --file"))
    yield from ((READ, word, False) for word in options.values(files.reads))
    if packs:
        for word in options.operands:
            yield READ, word if word.startswith("/") else make_word(f"{folder}/{word}", glob=word.glob), True
    elif options.has("-x --extract --get") and not options.has("-O --to-stdout"):
        yield WRITE, "/" if options.has("-P --absolute-names") else folder, False
        yield from ((WRITE, f"{folder}/{word}", False) for word in options.operands)


def _guessed(program: str, entry: Entry, arguments: list[Word]) -> Iterator[Use]:
    """For any other program, a word that could be a path is taken as read."""
    outputs = [*_OUTPUTS, *entry.outputs.split()]
    edits = entry.rewrites or (program not in SHELLS and not REWRITE_OPTIONS.isdisjoint(arguments))
    edits |= program in ("perl", "ruby") and any(w[:1] == "-" and "i" in w.partition(".")[0][:5] for w in arguments)
    makes = program in ("venv", "virtualenv") or arguments[:1] in (["venv"], ["new"], ["init"])
    if program == "sqlite3":
        arguments = [_without_file_scheme(word) for word in arguments]
    for option, value in _values(arguments, outputs):
        if _is_text(option, value) or (program == "configure" and option == "--prefix"):
            continue
        if option in NAMES_A_BUILD_PROGRAM and entry.takes_variables:
            continue
        if option in outputs or makes:
            yield WRITE, value, False
        elif not value.startswith(UNKNOWN) or value.endswith(".env"):
            yield READ, make_word(value.removeprefix("@").replace(UNKNOWN, "x"), glob=value.glob), False
            is_setting = entry.takes_code and (
                option in entry.valued.split() or value.startswith("+") or value == "NONE"
            )
            if edits and not is_setting and not value.endswith((".yaml", ".yml")):
                yield WRITE, value, False


def _without_file_scheme(word: Word) -> Word:
    if not word.startswith("file:"):
        return word
    from urllib.parse import unquote

    return Word(unquote(word.removeprefix("file:").removeprefix("//localhost").removeprefix("//").partition("?")[0]))


def _values(arguments: list[Word], outputs: list[str]) -> Iterator[tuple[str, Word]]:
    """Each word that is no option, after the option that it is joined to, or else the word before it."""
    for before, word in zip(["", *arguments], arguments, strict=False):
        name, equals, value = word.partition("=")
        if equals and (word[0] == "-" or name.isidentifier()):
            yield name, Word(value)
        elif word[:2] in outputs and word[2:].startswith(("/", ".")):
            yield word[:2], Word(word[2:])
        elif not word.startswith("-"):
            yield before, word


def _is_text(option: str, value: str) -> bool:
    if option in _TEXT_OPTIONS or option.endswith("_INSTALL_PREFIX"):
        return True
    is_code = option in ("-c", "-e", "-pe", "-ne", "-pi", "-E", "-p") and any(char in value for char in " (;")
    return is_code or value == UNKNOWN or "://" in value or value.startswith("//") or "\n" in value
