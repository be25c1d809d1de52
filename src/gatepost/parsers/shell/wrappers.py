"""Programs that run other commands, and what they run."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, UNKNOWN, Command, Word, is_known, make_word
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.outputs import found_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh", "rbash"})
STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0")
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix"
_NPX = "-p --package -c --call -w --workspace --prefix --registry --cache"
_UV = (
    "--with -w --with-editable --with-requirements --python -p --project --directory --package --extra --group "
    "--only-group --no-group --env-file --from --index --index-url --default-index --extra-index-url --spec"
)
# A program, or a program and its subcommand: its options that take a value, and the operands before the command.
WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "noglob", "chronic", "unbuffer"), ("", 0)),
    **dict.fromkeys(("cross-env", "entr", "caffeinate", "xcrun", "ccache", "sccache", "corepack", "valgrind"), ("", 0)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run", "pixi run"), ("-C -e", 0)),
    **dict.fromkeys(("bundle exec", "pnpm exec", "yarn exec", "composer exec", "asdf exec", "rbenv exec"), ("", 0)),
    **dict.fromkeys(("pyenv exec", "opam exec", "stack exec", "cabal exec", "go tool"), ("", 0)),
    **dict.fromkeys(("npx", "pnpx", "bunx", "bun x", "npm exec", "npm x", "pnpm dlx", "yarn dlx"), (_NPX, 0)),
    **dict.fromkeys(("uv run", "uvx", "pipx run"), (_UV, 0)),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), ("-n --name -p --prefix --cwd", 0)),
    **dict.fromkeys(("timeout", "gtimeout"), ("-s --signal -k --kill-after", 1)),
    **dict.fromkeys(("sudo", "doas"), ("-u --user -g --group -h -p -C -D -R -T -U", 0)),
    **dict.fromkeys(("taskset", "chrt", "direnv exec", "rustup run", "chroot"), ("", 1)),
    "env": ("-u --unset -C --chdir -S --split-string -P -a --argv0", 0),
    "exec": ("-a", 0),
    "script": ("-c --command -t -T -O -I -B", 1),
    # A prompt that was copied with its command.
    "$": ("", 0),
    "time": ("-o --output -f --format", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n -p --class --classdata", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "strace": ("-o -e -p -s -E -P -u", 0),
    "flock": ("-w --timeout -E -c --command", 1),
    "xvfb-run": ("-n -s -f -e --server-args", 0),
    "dotenv": ("-e -f -v -c", 0),
    "watch": ("-n --interval", 0),
    "xargs": ("-a --arg-file -d --delimiter -E -I -J -L -n -P -s --max-args --max-procs --max-chars", 0),
    "parallel": ("-j --jobs -a --arg-file -I -n -N", 0),
}
# Their command is whatever follows `--`.
_AFTER_DASHES = ("gatepost fence", "gatepost try", "gatepost quarantine", "mise exec", "mise x", "op run", "tox exec")
_CMAKE_TOOLS = {"copy": "cp", "copy_if_different": "cp", "remove": "rm", "rename": "mv", "make_directory": "mkdir"}
# Options whose value is shell text, beside the program's own work.
_CODE_OPTIONS = {
    **dict.fromkeys(("su", "runuser", "script", "flock"), "-c --command"),
    **dict.fromkeys(("npx", "npm exec"), "-c --call"),
    **dict.fromkeys(("gatepost fence", "mise exec", "mise x"), "-c"),
    **dict.fromkeys(("go test", "go run", "go build", "go vet", "go install"), "-exec -toolexec -vettool"),
    **dict.fromkeys(("git fetch", "git pull", "git ls-remote"), "--upload-pack"),
    "git clone": "-u --upload-pack",
    "git push": "--receive-pack --exec",
    "git archive": "--exec",
    "git rebase": "-x --exec",
    "git difftool": "-x --extcmd",
    "git filter-branch": "--tree-filter --index-filter --env-filter --msg-filter --commit-filter",
    "tar": "--to-command --use-compress-program -I --checkpoint-action --info-script",
    "rg": "--pre --hostname-bin",
    "sort": "--compress-program",
    "split": "--filter",
    "zip": "-TT --unzip-command",
    "rsync": "-e --rsh",
    "man": "-P --pager",
    "bat": "--pager",
    "nix-shell": "--run --command",
    "nodemon": "-x --exec",
    "mapfile": "-C",
    "readarray": "-C",
}
_CODE_VARIABLES = (
    *("EDITOR", "VISUAL", "PAGER", "MANPAGER", "BROWSER", "PROMPT_COMMAND", "LESSOPEN", "GH_PAGER", "GH_EDITOR"),
    *("GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_EXTERNAL_DIFF", "GIT_ASKPASS", "GIT_SSH_COMMAND"),
)


class Inner:
    """A command that another runs, as words or as shell text."""

    def __init__(self, words: Sequence[Word] = (), code: Word | None = None, folder: str = ".") -> None:
        # With `code`, these are its arguments.
        self.words = words
        self.code = code
        self.folder = folder
        self.environment: dict[str, Word] = {}


def program_of(command: Command) -> str:
    """Its name, the same for every way to start Gatepost and for every version of an interpreter."""
    name = command.name.removesuffix(".exe")
    if name == "gatepost-run" or name.startswith(("gatepost.cli", "gatepost.__main__", "gatepost@", "gatepost=")):
        return "gatepost"
    stem = name.rstrip("0123456789.")
    return stem if stem in ("python", "pip", "pypy", "ruby", "perl", "php", "lua", "node") else name


def unwrap(command: Command) -> list[Inner]:
    """Also notes on the command which arguments are its own, and whether it does anything but run these."""
    name, arguments = program_of(command), command.arguments
    inners = [Inner(code=command.assignments[key]) for key in _CODE_VARIABLES if command.assignments.get(key)]
    if name in SHELLS or name in ("source", "."):
        return inners + _shell(command)
    if name in ("find", "fd", "fdfind"):
        return inners + _search(command)
    if name in ("hub", "git-commit", "git-push", "git-merge", "git-config", "git-remote", "git-update-ref"):
        return [*inners, Inner([*map(Word, name.replace("hub", "git").split("-", 1)), *arguments])]
    if name == "cmake" and arguments[:1] == ["-E"] and arguments[1:]:
        command.transparent, command.own_arguments = True, []
        return [*inners, Inner([Word(_CMAKE_TOOLS.get(arguments[1], "")) or arguments[1], *arguments[2:]])]
    if name in ("python", "pypy"):
        options = Options(arguments, "-m -c -W -X", in_order=True)
        for index, word in enumerate(arguments if options.has("-m") and not options.has("-c") else ()):
            if word.startswith("-") and "m" in word[:4] and word[1] not in "-WX" and options.values("-m"):
                rest = arguments[index + 1 + word.endswith("m") * (len(word) < 5) :]
                command.transparent, command.own_arguments = True, arguments[:index]
                return [*inners, Inner([options.values("-m")[0], *rest])]
    if name in ("alias", "trap", "hyperfine", "concurrently"):
        operands = Options(arguments, "-w --warmup -r --runs -n --names --export-json --export-markdown").operands
        codes = operands[:-1][:1] if name == "trap" else operands
        codes = [make_word(w.partition("=")[2], w.sources) for w in codes] if name == "alias" else codes
        return inners + [Inner(code=code) for code in codes if code != "-"]
    before = GIT_OPTIONS if name == "git" else "--directory --project -C --dir --filter -F --prefix --cwd"
    subcommand = Options(arguments, before, in_order=True).operands
    if name == "uv" and subcommand[:2] == ["tool", "run"]:
        name, arguments = "uvx", subcommand[2:]
    elif subcommand and ((key := f"{name} {subcommand[0]}") in WRAPPERS or key in _CODE_OPTIONS or name == "git"):
        name, arguments = key, subcommand[1:]
    elif subcommand and key in _AFTER_DASHES:
        name = key
    if valued := _CODE_OPTIONS.get(name):
        codes = Options(arguments[: arguments.index(Word("--"))] if "--" in arguments else arguments, valued).values(
            valued
        )
        # After the wrapped command's name, the option is that command's own.
        if name in ("npx", "npm exec") and Options(arguments, _NPX, in_order=True).operands:
            codes = []
        inners += [Inner(code=make_word(code.removeprefix("exec="), code.sources)) for code in codes]
    if name == "git bisect" and arguments[:1] == ["run"]:
        inners.append(Inner(arguments[1:]))
    elif name == "git submodule" and "foreach" in arguments:
        rest = Options(arguments[arguments.index(Word("foreach")) + 1 :], in_order=True).operands
        inners.append(Inner(code=join_words(rest), folder=SOME_NAME))
    elif name in _AFTER_DASHES and "--" in arguments:
        inners.append(Inner(arguments[arguments.index(Word("--")) + 1 :]))
        command.own_arguments = command.arguments[: command.arguments.index(Word("--"))]
    elif name in WRAPPERS:
        inners += _wrapped(command, name, arguments)
    return inners


def join_words(words: Sequence[Word]) -> Word:
    return make_word(" ".join(words), (source for word in words for source in word.sources))


def _wrapped(command: Command, name: str, arguments: list[Word]) -> list[Inner]:
    valued, skipped = WRAPPERS[name]
    options = Options(arguments, valued, in_order=True)
    words = options.operands[skipped:]
    words = words[1:] if words[:1] == ["--"] or (words[:1] == ["-"] and name == "env") else words
    if name == "command" and options.has("-v -V"):
        return []
    folders = Options(command.arguments[: len(command.arguments) - len(words)], valued + " --directory")
    inner = Inner(folder=(folders.values("--chdir --directory --cwd" + " -C" * (name == "env")) or [Word(".")])[-1])
    while words and "=" in words[0][1:] and name in ("env", "sudo", "cross-env", "$"):
        variable, _, value = words[0].partition("=")
        inner.environment[variable] = make_word(value, words[0].sources)
        words = words[1:]
    command.assignments.update(inner.environment)
    command.own_arguments = command.arguments[: len(command.arguments) - len(words)]
    split = options.values("-S --split-string") if name == "env" else []
    if split or name == "watch":
        inner.code = join_words([Word("env"), *split, *words] if split else words)
    elif name in ("xargs", "parallel"):
        command.transparent = True
        return _with_input(command, options, words)
    elif name in ("flock", "script") and words and words[0].startswith("-"):
        words = []
    elif name == "uv run" and words and (words[0] == "-" or words[0].endswith(".py") or options.has("-m --module")):
        words = [Word("python"), *[Word("-m")] * options.has("-m --module"), *words]
    inner.words = [] if inner.code else words
    command.transparent = bool(words or split)
    editors = [Inner(code=inner.environment[key]) for key in _CODE_VARIABLES if inner.environment.get(key)]
    return [*editors, inner] if command.transparent else []


def _with_input(command: Command, options: Options, words: list[Word]) -> list[Inner]:
    text = Word(UNKNOWN) if command.stdin is None or options.has("-a --arg-file") else command.stdin
    if ":::" in words:
        words, text = words[: words.index(Word(":::"))], join_words(words[words.index(Word(":::")) + 1 :])
    sources = () if is_known(text) else text.sources
    marker = (
        options.values("-I -J --replace") or [Word("{}" if options.has("-i --replace") or "{}" in words else "")]
    )[-1]
    pieces = text.splitlines() if marker and command.name == "xargs" else text.replace("'", "").replace('"', "").split()
    items = [make_word(item, sources, glob=text.glob) for item in dict.fromkeys(pieces)] or [Word(UNKNOWN)]
    if command.name == "parallel":
        return [Inner(code=join_words(_fill(words, "{}", item) if marker else [*words, item])) for item in items]
    if marker:
        return [Inner(_fill(words or [Word("echo")], marker, item)) for item in items]
    return [Inner([*(words or [Word("echo")]), *items])]


def _fill(words: Sequence[Word], marker: str, item: Word) -> list[Word]:
    return [
        make_word(word.replace(marker, item), word.sources + item.sources, glob=item.glob) if marker in word else word
        for word in words
    ]


def _search(command: Command) -> list[Inner]:
    is_find = command.name == "find"
    starters = ("-exec", "-execdir", "-ok", "-okdir") if is_find else ("-x", "--exec", "-X", "--exec-batch")
    own: list[Word] = []
    runs: list[list[Word]] = []
    current = own
    for word in command.arguments:
        if current is own and word in starters:
            runs.append(current := [])
        elif current is not own and (word == ";" or (word == "+" and current[-1:] == ["{}"])):
            current = own
        else:
            current.append(word)
    command.own_arguments = own
    if is_find:
        items = found_by(own)
    else:
        pattern, *roots = Options(own, "-e -t -d -E --extension --type --exclude").operands or [Word("")]
        items = [
            make_word(f"{root}/{SOME_NAME}/{pattern.strip('^$')}*".replace("\\", ""), glob=True)
            for root in roots or "."
        ]
        runs = [run if any("{" in word for word in run) else [*run, Word("{}")] for run in runs]
    return [Inner(_fill(run, "{}", item)) for run in runs for item in items]


def _shell(command: Command) -> list[Inner]:
    words = [Word("-" + w[1:]) if w[:1] == "+" and w[1:].isalpha() else w for w in command.arguments]
    options = Options(words, "-o -O --rcfile --init-file", in_order=True)
    operands = options.operands[1:] if options.operands[:1] == ["-"] and len(options.operands) > 1 else options.operands
    if options.has("--version --help") and not operands:
        return []
    if options.has("-c --command"):
        command.code, arguments = (*operands, *options.values("--command"), Word(""))[0], operands[2:]
    elif options.has("-n") and "+n" not in command.arguments:
        return []
    elif operands and operands[0] not in STANDARD_INPUT and not options.has("-s"):
        command.script, arguments = operands[0], operands[1:]
        if command.script.endswith("/gatepost-run"):
            command.script, command.transparent, command.own_arguments = None, True, []
            return [Inner(operands)]
        return []
    else:
        command.code, arguments = command.stdin, operands
    if command.code is None:
        return []
    command.transparent, command.own_arguments = True, options.values("--rcfile --init-file")
    inner = Inner(arguments, command.code)
    inner.environment = {"0": operands[1]} if options.has("-c") and len(operands) > 1 else {}
    return [inner]
