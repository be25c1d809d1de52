"""What an entry can say about a program.

Names and options are listed with spaces between them. So are subcommands, where `a/b` is two words, `.` is none,
`a|b` is either and `*` is any text.
"""

from __future__ import annotations

from gatepost.model.command import READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from gatepost.model.command import Wraps

# Families of programs whose arguments have a judge of their own in `rules/shell`.
AWK = "awk"
CHMOD = "chmod"
CONTAINERS = "containers"
DATABASE = "database"
FORGE = "forge"
GIT = "git"
JQ = "jq"
NETCAT = "netcat"
RSYNC = "rsync"
SED = "sed"

# How a program is told which of the project's own tasks to run.
TARGETS = "targets"
# The same, and `-n` makes it a dry run.
MAKE_TARGETS = "make targets"
# What follows a script's name is that script's own.
SCRIPTS = "scripts"

# Whose manifests list what a package runner may fetch.
NODE = "node"
PYTHON = "python"

# As a subcommand or a switch of any program that is not everyday.
DESTROYING_VERBS = (
    "delete|delete-*|*-delete|batch-delete-*|destroy|destroy-*|purge|purge-*|drop|wipe|erase|security-erase|flushall"
)

# Its output names no file.
WHOLE_FILES = "whole files"
# A count or a hash.
MEASURES = "measures"

ANY = "* ."
SOURCE_OPTIONS = "--registry --index --index-url --extra-index-url --default-index --find-links --source --git"


class Does:
    """A call that fits one of the patterns has the effect, which is one of `effects`.

    A pattern is written as the call is, such as `reset --hard|--merge`: its words start the operands, and its options
    may stand anywhere. With no pattern every call fits. `unless` are options with which none does.
    `dry_run` is a command to try first.
    """

    def __init__(self, effect: str, *patterns: str, unless: str = "", dry_run: str = "") -> None:
        self.effect = effect
        self.patterns = patterns or ("",)
        self.unless = unless
        self.dry_run = dry_run


class Files:
    """How a program treats its arguments.

    `operands` is what it does to its operands, once the first `skip` are left out (a pattern, a mode). The options
    in `instead` stand in for those. `text` options take a value that is no file, `reads` and `writes` one that is.
    With an option in `edits` the operands are written. `last` is what happens to the last operand, if that differs.
    """

    def __init__(
        self,
        operands: str | None = READ,
        *,
        skip: int = 0,
        instead: str = "",
        text: str = "",
        reads: str = "",
        writes: str = "",
        edits: str = "",
        last: str | None = None,
        recursive: str | bool = "",
    ) -> None:
        self.operands = operands
        self.skip = skip
        self.instead = instead
        self.text = text
        self.reads = reads
        self.writes = writes
        self.edits = edits
        self.last = last
        self.recursive = recursive


class Search:
    """A program that searches whole folders, by its options.

    Without `hidden_with` it always searches hidden files.
    `leave_out` is how to leave out the file `{}`. With one of `only_measures` it shows no line, and with
    one of `hides_names` no file's name.
    """

    def __init__(
        self,
        leave_out: str,
        *,
        globs: str = "",
        excludes: str = "",
        types: str = "",
        hidden_with: str = "",
        hides_names: str = "-h --no-filename",
        only_measures: str = "-q -c -l --quiet --count --files-with-matches",
    ) -> None:
        self.leave_out = leave_out
        self.globs = globs
        self.excludes = excludes
        self.types = types
        self.hidden_with = hidden_with
        self.hides_names = hides_names
        self.only_measures = only_measures


class Packages:
    """A package manager. Names follow the subcommands in `installs` and the options in `named_by`.

    The subcommands in `runs` fetch the package that they run, unless it `prefers_local` and the project has it.
    That is no news where the project's manifest for the `ecosystem` lists the package.
    The options in `sources` say where packages come from. `own_parts` are packages that come with it.
    """

    def __init__(
        self,
        installs: str = "",
        *,
        runs: str = "",
        prefers_local: bool = False,
        ecosystem: str = NODE,
        named_by: str = "",
        sources: str = SOURCE_OPTIONS + " -i -f",
        own_parts: str = "",
    ) -> None:
        self.installs = installs
        self.runs = runs
        self.prefers_local = prefers_local
        self.ecosystem = ecosystem
        self.named_by = named_by
        self.sources = sources
        self.own_parts = own_parts


class Client:
    """An HTTP client, by what the values of its options are.

    The value of an option that is missing here is taken for a host, which errs on the safe side.
    """

    def __init__(
        self,
        *,
        body_file: str,
        saves: str = "",
        sends: str = "",
        hosts: str = "",
        hides_host: str = "",
        texts: str = "",
        shows_headers: str = "",
        sends_nothing: str = "",
    ) -> None:
        # The file that takes the answer, and other files that are written.
        self.body_file = body_file
        self.saves = f"{body_file} {saves}"
        self.sends = sends
        self.hosts = hosts
        # It leads to hosts that the arguments do not show.
        self.hides_host = hides_host
        # Any other value. It may name a file with `@`.
        self.texts = texts
        self.valued = " ".join((self.saves, sends, hosts, hides_host, texts))
        # With one of these the server's headers are shown, wherever the answer goes.
        self.shows_headers = shows_headers
        # Those of `texts` that leave a request a plain GET.
        self.sends_nothing = sends_nothing


class Interpreter:
    """`code` are the options that take code, `encoded` those that take it in base64, and `valued` the others.

    Code that makes only `everyday_calls` builds or tests the project.
    """

    def __init__(self, code: str = "", valued: str = "", *, encoded: str = "", everyday_calls: str = "") -> None:
        self.everyday_calls = everyday_calls
        self.code = code
        self.encoded = encoded
        self.valued = valued


class Entry:
    """All that is known about the programs with these names."""

    def __init__(
        self,
        names: str,
        *,
        family: str = "",
        leading: str = "",
        valued: str = "",
        valued_in: Mapping[str, str] | None = None,
        aliases: Mapping[str, str] | None = None,
        wraps: Mapping[str, Wraps] | None = None,
        everyday: str = "",
        everyday_with: str = "",
        tells_version: bool = False,
        does: Sequence[Does] = (),
        may_print_credential: str = "",
        files: Files | None = None,
        search: Search | None = None,
        follows_links: str = "",
        ignored_with: str = "",
        shows: str = "",
        takes_code: bool = False,
        passwords: Mapping[str, str] | None = None,
        lists_variables: bool = False,
        env_file_options: str = "",
        prints_setup: str = "",
        destroys: str = "",
        enters: str = "",
        takes_variables: bool = False,
        outputs: str = "",
        rewrites: bool = False,
        packages: Packages | None = None,
        in_node_modules: bool = False,
        client: Client | None = None,
        interpreter: Interpreter | None = None,
        tasks: str = "",
        task_file: str = "",
        commits: str = "",
        downloads: bool = False,
        decodes: bool = False,
        fenced: bool = False,
        own_text: str = "",
        plain_in_prose: bool = False,
    ) -> None:
        self.names = names.split()
        self.family = family
        # Options that take a value: before the subcommand, after any, and after certain ones.
        self.leading = leading
        self.valued = client.valued if client else valued
        self.valued_in = valued_in or {}
        # Other names for a word of a subcommand, each with the name that this entry uses.
        self.aliases = aliases or {}
        # By subcommand, how it runs another command.
        self.wraps = wraps or {}
        # Subcommands that are everyday reading, building and testing, or ANY. `does` is asked first.
        self.everyday = everyday
        # Options that make any call everyday.
        self.everyday_with = everyday_with
        # `--version` and its like are everyday, though nothing else need be.
        self.tells_version = tells_version
        self.does = does
        # Words of further calls whose output the fence does not store. The screen does not stop them.
        self.may_print_credential = may_print_credential
        # A program with `files` is everyday: what it does to them is all that there is to judge.
        self.files = files
        self.search = search
        # The options with which it follows symbolic links.
        self.follows_links = follows_links
        # It leaves out what ignore files name, unless it has one of these options.
        self.ignored_with = ignored_with
        # What it shows of a file, where that is WHOLE_FILES or MEASURES.
        self.shows = shows
        # Beside shells and interpreters: any of its arguments may be code, or a task for an agent.
        self.takes_code = takes_code
        # Options that carry a password though their names do not say so, each with how it takes its value.
        self.passwords = passwords or {}
        # It can print the shell's own variables, each as `NAME=value`.
        self.lists_variables = lists_variables
        # Beside `--env-file`, the options that name a file of variables for the command that it runs.
        self.env_file_options = env_file_options
        # Subcommands that print its own shell set-up, for `eval`. They are everyday.
        self.prints_setup = prints_setup
        # It is a service's client. These verbs, as `a|b`, destroy data wherever they stand, as DESTROYING_VERBS do.
        self.destroys = destroys
        # Subcommands that run a command inside a container.
        self.enters = enters
        # Arguments such as `SHELL=bash` change what it runs.
        self.takes_variables = takes_variables
        # Without `files`: its own options that name what it writes, and whether it rewrites what it is given.
        self.outputs = outputs
        self.rewrites = rewrites
        self.packages = packages
        # Node projects commonly have it, so `npx` is taken to find it. Any other name may be a stranger's package.
        self.in_node_modules = in_node_modules
        self.client = client
        self.interpreter = interpreter
        self.tasks = tasks
        self.task_file = task_file
        # Arguments with which it commits or pushes by itself, or ANY.
        self.commits = commits
        # Its output is not to be run as code.
        self.downloads = downloads or client is not None
        self.decodes = decodes
        # It shows outside text, and is fenced by default, but for the first arguments in `own_text`.
        self.fenced = fenced
        self.own_text = own_text
        # Its name starts a command wherever it stands in prose, which `go` and `make` do not.
        self.plain_in_prose = plain_in_prose

    @property
    def is_tool(self) -> bool:
        """Everyday with any arguments."""
        return self.everyday == ANY

    @property
    def has_subcommands(self) -> bool:
        return bool(self.everyday) and not self.is_tool

    def valued_after(self, words: Sequence[str]) -> str:
        """The options that take a value in a call whose operands are these."""
        own = [options for subcommands, options in self.valued_in.items() if starts_with(words, subcommands)]
        return " ".join([self.valued, *own])

    def without_aliases(self, words: Sequence[str]) -> list[str]:
        """Only the first two words can be a subcommand."""
        named = [part for word in words[:2] for part in self.aliases.get(word, word).split(" ")]
        return [*named, *words[2:]] if self.aliases else list(words)


def starts_with(words: Sequence[str], subcommands: str) -> int:
    """How many of the words make up the first of the subcommands that fits. With none that fits, 0."""
    words = words or ["."]
    for subcommand in subcommands.split():
        patterns = subcommand.split("/")
        if len(words) >= len(patterns) and all(map(fits, patterns, words)):
            return len(patterns)
    return 0


def fits(pattern: str, word: str) -> bool:
    if "*" not in pattern:
        return word in pattern.split("|")
    choices = pattern.split("|")
    return word in choices or any(_fits_glob(choice.split("*"), word) for choice in choices if "*" in choice)


def _fits_glob(pieces: list[str], word: str) -> bool:
    if not word.startswith(pieces[0]):
        return False
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        if (at := word.find(piece, at)) < 0:
            return False
        at += len(piece)
    return word[at:].endswith(pieces[-1])
