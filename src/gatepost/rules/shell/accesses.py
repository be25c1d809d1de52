"""The paths that a command reads, writes and deletes, as far as its words tell."""

from __future__ import annotations

from gatepost.model.command import DELETE, LIST, READ, UNKNOWN, WRITE, Access, Command, Word, make_word, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.outputs import find_roots, found_by
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell import file_programs as table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    # What happens, to which word, and whether to all below it.
    Use = tuple[str, str, bool]

# Their rule modules know their arguments, and have a `uses(command)`.
_OWN_READERS = {
    "git": "git_files",
    **dict.fromkeys(("gh", "glab"), "forge"),
    **dict.fromkeys(("curl", "wget", "http", "https", "xh"), "network"),
    **dict.fromkeys(("docker", "podman", "nerdctl", "docker-compose"), "containers"),
}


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


def make_access(kind: str, word: str, folder: str, recursive: bool = False) -> Access:
    spelled = word if word.startswith("/") else f"{folder}/{word}"
    glob = (isinstance(word, Word) and word.glob) or "*" in folder
    return Access(kind, resolve_path(folder, word), glob=glob, recursive=recursive, spelled=spelled)


def rule_module(name: str) -> object:
    return __import__(f"gatepost.rules.shell.{name}", fromlist=["_"])


def _argument_uses(command: Command) -> Iterator[Use]:
    program, arguments = program_of(command), command.own_arguments
    if program in _OWN_READERS:
        yield from rule_module(_OWN_READERS[program]).uses(command)  # type: ignore[attr-defined]
    elif program == "gatepost":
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
    elif program == "tar":
        yield from _tar(arguments)
    elif program in table.FILE_PROGRAMS:
        yield from _listed(program, arguments, command)
    else:
        yield from _guessed(program, command)


def _listed(program: str, arguments: Sequence[Word], command: Command) -> Iterator[Use]:
    files = table.FILE_PROGRAMS[program]
    if program in ("jq", "gojq", "yq"):
        named = {n + step for n, word in enumerate(arguments) if word in ("--arg", "--argjson") for step in range(3)}
        named |= {
            n + step for n, word in enumerate(arguments) if word in ("--rawfile", "--slurpfile") for step in range(3)
        }
        yield from (
            (READ, arguments[n], False) for n in named if 2 <= n < len(arguments) and arguments[n - 2].endswith("file")
        )
        arguments = [word for n, word in enumerate(arguments) if n not in named and word not in ("e", "eval")]
    elif program == "chmod":
        arguments = [
            Word("a" + word) if word[:1] == "-" and not word[1:].strip("rwxXst") else word for word in arguments
        ]
    elif program in ("sed", "gsed"):
        # On macOS an empty suffix follows -i, and elsewhere a suffix is joined to it.
        arguments = [Word("-i") if word.startswith("-i") else word for word in arguments if word]
    named_files = f"{files.reads} {files.writes}".split()
    options = Options([_in_full(word, named_files) for word in arguments], " ".join([files.text, *named_files]))
    deep = files.recursive is True or options.has(str(files.recursive))
    yield from ((READ, word, False) for word in options.values(files.reads))
    yield from ((WRITE, word, False) for word in options.values(files.writes))
    if files.operands is None:
        return
    known = f"{files.text} {files.reads} {files.writes}".split()
    for name, value in options.given:
        if value and name not in known and ("file" in name or "input" in name):
            yield READ, value, False
    stands_in = options.has(files.instead) or any(options.abbreviates(name, 4) for name in files.instead.split())
    # With no input, yq takes its only operand for a file.
    stands_in |= program == "yq" and len(options.operands) == 1 and command.stdin is None and not command.redirects
    operands = options.operands[0 if stands_in else files.skip :]
    if program == "rg" and options.has("--files"):
        yield from ((LIST, word, False) for word in operands or [Word(".")])
        return
    if files.skip and deep and files.operands == READ:
        operands = operands or [Word(".")] * (command.stdin is None)
        wanted = [glob for glob in options.values("--include -g --glob --iglob") if not glob.startswith("!")]
        yield from ((READ, make_word(f"{root}/{glob}", glob=True), False) for root in operands[:9] for glob in wanted)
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
    replaces = (
        program.endswith(("zip", "zip2", "xz")) and program not in ("zip", "unzip") and not options.has("-c -l -t")
    )
    edits = replaces or options.has(files.edits) or (bool(files.edits) and options.abbreviates("--in-place", 4))
    for word in operands:
        yield files.operands, word, deep
        yield from [(WRITE, word, False)] if edits else ()
    if program in ("unzip", "patch") and not options.has("-d -l -p -t" if program == "unzip" else "-d --dry-run"):
        yield WRITE, ".", False


def _in_full(word: Word, options: list[str]) -> Word:
    """GNU programs take `--target` for `--target-directory`."""
    name, equals, value = word.partition("=")
    if not name.startswith("--") or len(name) < 4 or name in options:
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


def _tar(arguments: Sequence[Word]) -> Iterator[Use]:
    files = table.FILE_PROGRAMS["tar"]
    if arguments and not arguments[0].startswith("-"):
        arguments = [Word("-" + arguments[0].replace("f", "") + "f" * ("f" in arguments[0])), *arguments[1:]]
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


def _guessed(program: str, command: Command) -> Iterator[Use]:
    """For any other program, a word that could be a path is taken as read."""
    arguments = command.own_arguments
    outputs = f"{table.OUTPUT_OPTIONS} {table.OWN_OUTPUT_OPTIONS.get(program, '')}".split()
    texts = table.TEXT_OPTIONS.split() + ["--prefix"] * (program == "configure")
    edits = program in table.FORMATTERS or not table.REWRITE_OPTIONS.isdisjoint(arguments)
    edits |= program in ("perl", "ruby") and any(w[:1] == "-" and "i" in w.partition(".")[0][:5] for w in arguments)
    makes = program in ("venv", "virtualenv") or arguments[:1] in (["venv"], ["new"], ["init"])
    for before, word in zip(["", *arguments], arguments, strict=False):
        option, value = before, word
        if "=" in word and (word[0] == "-" or word.partition("=")[0].isidentifier()):
            option, value = word.partition("=")[0], Word(word.partition("=")[2])
        elif word[:2] in outputs and word[2:].startswith(("/", ".")):
            option, value = word[:2], Word(word[2:])
        elif word.startswith("-"):
            continue
        if (
            option in texts
            or option.endswith("_INSTALL_PREFIX")
            or "://" in value
            or value.startswith("//")
            or "\n" in value
        ):
            continue
        if (
            option in ("-c", "-e", "-pe", "-ne", "-pi", "-E", "-p") and any(char in value for char in " (;")
        ) or value == UNKNOWN:
            continue
        if option in outputs or option in ("DESTDIR", "PREFIX") or makes:
            yield WRITE, value, False
        elif not value.startswith(UNKNOWN) or value.endswith(".env"):
            yield READ, make_word(value.removeprefix("@").replace(UNKNOWN, "x"), glob=value.glob), False
            yield from [(WRITE, value, False)] if edits and not value.endswith((".yaml", ".yml")) else ()
