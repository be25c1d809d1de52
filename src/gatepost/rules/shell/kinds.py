"""What the screen can say against a command. Verdicts read an objection's kind and subject, never its wording."""

from __future__ import annotations

from gatepost.known.programs import effects
from gatepost.rules.shell import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatepost.model.finding import Rule, Subject


class Kind:
    """`wording` may hold `{subject}`, `{detail}` and `{in_brackets}`, which is the subject where there is one."""

    def __init__(self, name: str, rule: Rule, wording: str) -> None:
        self.name = name
        self.rule = rule
        self.wording = wording

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Objection:
    """`subject` is the host, path, variable or package concerned, and is safe to print. `detail` only words it.

    `subjects` are what the finding can be traced by. `milder` is said instead where a person can be asked about
    this very command, which is not so for a line of a committed script.
    """

    def __init__(
        self, kind: Kind, subject: str = "", *, detail: str = "", fix: str = "", subjects: Iterable[Subject] = ()
    ) -> None:
        self.kind = kind
        self.rule = kind.rule
        self.subject = subject
        self.detail = detail
        self.fix = fix
        self.subjects = tuple(subjects)
        self.milder: Objection | None = None

    @property
    def phrase(self) -> str:
        """What the command does, such as "runs a download as code"."""
        in_brackets = f" ({self.subject})" if self.subject else ""
        return self.kind.wording.format(subject=self.subject, detail=self.detail, in_brackets=in_brackets)

    @property
    def key(self) -> tuple[Kind, str, str]:
        """The same for objections that say the same."""
        return self.kind, self.subject, self.detail


def distinct(objections: Iterable[Objection]) -> list[Objection]:
    return list({objection.key: objection for objection in objections}.values())


# Code that nobody can read before it runs.
RUNS_DOWNLOAD = Kind("runs-download", texts.DYNAMIC_CODE, "runs a download as code")
RUNS_DECODED = Kind("runs-decoded", texts.DYNAMIC_CODE, "runs decoded text as code")
RUNS_DOWNLOAD_OR_DECODED = Kind(
    "runs-download-or-decoded", texts.DYNAMIC_CODE, "runs downloaded or decoded text as code"
)
RUNS_SUBSTITUTED = Kind("runs-substituted", texts.DYNAMIC_CODE, "runs substituted text as code")
NAMED_BY_DOWNLOAD = Kind("named-by-download", texts.DYNAMIC_CODE, "uses a download as a command's name")
NAMED_BY_DECODED = Kind("named-by-decoded", texts.DYNAMIC_CODE, "uses decoded text as a command's name")
NAMED_BY_SUBSTITUTED = Kind("named-by-substituted", texts.DYNAMIC_CODE, "uses substituted text as a command's name")
RUNS_INPUT = Kind("runs-input", texts.DYNAMIC_CODE, "runs text as a command")

# Credentials. The subject is a path or a variable.
READS_PRIVATE_FILE = Kind("reads-private-file", texts.CREDENTIAL, "reads {detail} ({subject})")
READS_CREDENTIAL_VARIABLE = Kind(
    "reads-credential-variable", texts.CREDENTIAL, "reads a credential variable ({subject})"
)
PRINTS_ALL_VARIABLES = Kind("prints-all-variables", texts.CREDENTIAL, "prints every variable, credentials included")
SEARCH_REACHES_CREDENTIAL = Kind(
    "search-reaches-credential", texts.CREDENTIAL, "would search a credential file ({subject})"
)
PRINTS_OTHERS_VARIABLES = Kind("prints-others-variables", texts.CREDENTIAL, "prints the variables of running programs")
PRINTS_CREDENTIAL = Kind(effects.PRINTS_CREDENTIAL, texts.CREDENTIAL, "prints stored credentials")

# Connections. The subject is a host.
CONNECTS = Kind("connects", texts.NETWORK, "connects to {subject}")
FETCHES = Kind("fetches", texts.FETCH, "fetches from {subject}")
CONNECTS_UNSEEN = Kind("connects-unseen", texts.NETWORK, "connects to a host that its arguments do not show")
CONNECTS_TO_MACHINE = Kind(effects.CONNECTS_TO_MACHINE, texts.NETWORK, "opens a connection to another machine")
LOGS_IN = Kind("logs-in", texts.LOGIN, "logs in to {subject}")
CONNECTS_RAW = Kind("connects-raw", texts.NETWORK, "opens a raw connection")
CHANGES_REMOTE = Kind(effects.CHANGES_REMOTE, texts.REMOTE, "adds or repoints a git remote")
PUSHES_TO_URL = Kind("pushes-to-url", texts.REMOTE, "pushes to a URL{in_brackets}")
COMMAND_AS_REMOTE = Kind("command-as-remote", texts.REMOTE, "uses a command as a remote")
BRANCH_AT_URL = Kind("branch-at-url", texts.REMOTE, "points a branch at a URL")
REROUTES_GIT = Kind("reroutes-git", texts.REMOTE, "changes where git connects ({subject})")

# The system.
TAKES_RIGHTS = Kind(effects.TAKES_RIGHTS, texts.PRIVILEGE, "takes another user's rights")
CHANGES_SYSTEM = Kind(effects.CHANGES_SYSTEM, texts.PRIVILEGE, "changes the system")
PRIVILEGED_CONTAINER = Kind("privileged-container", texts.PRIVILEGE, "starts a container with power over the host")
WRITES_OUTSIDE = Kind("writes-outside", texts.WRITE_OUTSIDE, "writes outside the project ({subject})")
WRITES_OTHER_WORK = Kind("writes-other-work", texts.OTHER_WORK, "writes in another working folder ({subject})")
DELETES_OUTSIDE = Kind("deletes-outside", texts.WRITE_OUTSIDE, "deletes outside the project ({subject})")
WRITES_GLOBAL_GIT_CONFIG = Kind(
    "writes-global-git-config", texts.WRITE_OUTSIDE, "writes git config outside the project"
)
WRITES_GO_SETTINGS = Kind("writes-go-settings", texts.WRITE_OUTSIDE, "writes Go's settings outside the project")

# What runs later. For a path, the detail is the verb.
RUNS_LATER = Kind(effects.RUNS_LATER, texts.PERSISTENCE, "sets up something that runs later")
CHANGES_HOOKS = Kind(effects.CHANGES_HOOKS, texts.PERSISTENCE, "changes the git hooks")
EDITS_HOOK_FILE = Kind("edits-hook-file", texts.PERSISTENCE, "{detail} a git hook or its config ({subject})")
EDITS_STARTUP_FILE = Kind("edits-startup-file", texts.PERSISTENCE, "{detail} a schedule or start-up file ({subject})")
SETS_GIT_COMMAND = Kind("sets-git-command", texts.PERSISTENCE, "sets git config that runs a command ({subject})")

# Ways round the checks.
FOR_A_PERSON = Kind(effects.FOR_A_PERSON, texts.BYPASS, "does what only a person may do")
REMOVES_HOOKS = Kind(effects.REMOVES_HOOKS, texts.BYPASS, "removes or replaces the git hooks")
STARTS_UNGUARDED_AGENT = Kind(effects.STARTS_UNGUARDED_AGENT, texts.BYPASS, "starts an agent without its hooks")
DISABLES_AGENT_HOOKS = Kind(effects.DISABLES_AGENT_HOOKS, texts.BYPASS, "switches an agent's hooks off")
COMMITS_PAST_HOOKS = Kind(effects.COMMITS_PAST_HOOKS, texts.BYPASS, "commits or pushes past the git hooks")
SKIPS_HOOKS = Kind("skips-hooks", texts.BYPASS, "skips the git hooks{in_brackets}")
SKIPS_OTHER_HOOK = Kind("skips-other-hook", texts.SKIPPED_HOOK, "skips another tool's hook ({subject})")
SWAPS_HOOKS = Kind("swaps-hooks", texts.BYPASS, "swaps git's hooks or programs for others")
MOVES_HOOKS = Kind("moves-hooks", texts.BYPASS, "changes which git hooks run ({subject})")
UNSETS_HOOK_MODE = Kind(
    "unsets-hook-mode", texts.BYPASS, "switches the git hooks off with the rest of the project's programs"
)
REMOVES_HOOK_PROGRAM = Kind("removes-hook-program", texts.BYPASS, "removes a program that the git hooks run")
REMOVES_HOOK_CONFIG = Kind("removes-hook-config", texts.BYPASS, "removes or renames config that the hooks rely on")
EDITS_GIT_CONFIG = Kind("edits-git-config", texts.BYPASS, "edits git's config by hand")
FORGES_TRACKING_REF = Kind(
    "forges-tracking-ref", texts.BYPASS, "forges a tracking ref, which makes commits pass as already pushed"
)
CHANGES_GUARD = Kind("changes-guard", texts.BYPASS, "changes how the guard works ({subject})")
EDITS_GATE = Kind("edits-gate", texts.BYPASS, "{detail} ({subject})")

# Loss of work or data.
DISCARDS_WORK = Kind(effects.DISCARDS_WORK, texts.DESTRUCTIVE, "discards uncommitted work")
DISCARDS_COMMITS = Kind(effects.DISCARDS_COMMITS, texts.DESTRUCTIVE, "discards commits")
DESTROYS_REMOTE_WORK = Kind(effects.DESTROYS_REMOTE_WORK, texts.DESTRUCTIVE, "overwrites or deletes work on a remote")
DESTROYS_DATA = Kind(effects.DESTROYS_DATA, texts.DESTRUCTIVE, "destroys stored data")
DELETES_ON_FORGE = Kind("deletes-on-forge", texts.DESTRUCTIVE, "deletes something on the forge")
EMPTIES_TEMP = Kind("empties-temp", texts.DESTRUCTIVE, "empties the temp folder")
EDITS_GIT_DATA = Kind("edits-git-data", texts.DESTRUCTIVE, "{detail} git's own data ({subject})")
DELETES_UNTRACKED = Kind("deletes-untracked", texts.DESTRUCTIVE, "deletes what git may not have ({subject})")

# What is fetched, and what others get.
INSTALLS = Kind("installs", texts.INSTALL, "installs {subject}")
FETCHES_REPOSITORY = Kind("fetches-repository", texts.INSTALL, "fetches a repository by its URL{in_brackets}")
FETCHES_BESIDE_REMOTES = Kind("fetches-beside-remotes", texts.INSTALL, "fetches to a tracking ref of no remote")
CHANGES_PACKAGE_SOURCE = Kind("changes-package-source", texts.INSTALL, "changes where packages come from")
USES_PACKAGE_SOURCE = Kind("uses-package-source", texts.INSTALL, "takes packages from another source{in_brackets}")
PUBLISHES = Kind(effects.PUBLISHES, texts.PUBLISH, effects.PUBLISHES)
MERGES = Kind(effects.MERGES, texts.PUBLISH, "merges or approves a pull request")
CHANGES_INFRASTRUCTURE = Kind(effects.CHANGES_INFRASTRUCTURE, texts.INFRASTRUCTURE, "changes live infrastructure")
CHANGES_FORGE_SETTINGS = Kind(
    effects.CHANGES_FORGE_SETTINGS, texts.INFRASTRUCTURE, "changes the forge's settings or starts its automation"
)
CHANGES_FORGE_BY_API = Kind(
    "changes-forge-by-api", texts.INFRASTRUCTURE, "changes something on the forge through its API"
)
WRITES_BY_API = Kind("writes-by-api", texts.FORGE_WRITE, "writes to the repository past the git hooks")
MAY_WRITE_BY_API = Kind("may-write-by-api", texts.FORGE_WRITE, "may write to the repository past the git hooks")

# What only a run would tell.
EDITS_UNKNOWN_PATH = Kind("edits-unknown-path", texts.UNRESOLVED, "{detail} a path that only a run would tell")
READS_UNKNOWN_VARIABLE = Kind(
    "reads-unknown-variable", texts.UNRESOLVED, "reads a variable whose name only a run would tell"
)
CODE_WITH_UNKNOWN_VALUE = Kind(
    "code-with-unknown-value", texts.UNRESOLVED, "runs code that holds a value which only a run would tell"
)
COMMITS_UNKNOWN_ARGUMENT = Kind(
    "commits-unknown-argument", texts.UNRESOLVED, "commits or pushes with an argument that only a run would tell"
)
MAY_HIDE_COMMAND = Kind(
    "may-hide-command", texts.UNRESOLVED, "has more commands among its arguments than can be followed"
)
READS_UNKNOWN_PATH = Kind("reads-unknown-path", texts.OUTSIDE, "reads a path that only a run would tell")

# What is not everyday work.
READS_OUTSIDE = Kind("reads-outside", texts.OUTSIDE, "reads outside the project ({subject})")
RUNS_OUTSIDE = Kind("runs-outside", texts.OUTSIDE, "runs outside the project ({subject})")
UNFAMILIAR_PROGRAM = Kind("unfamiliar-program", texts.UNFAMILIAR, "is not known to be everyday work")
UNFAMILIAR_SUBCOMMAND = Kind("unfamiliar-subcommand", texts.UNFAMILIAR, "{subject} is not known to be everyday work")
OUTSIDE_PROGRAM = Kind("outside-program", texts.UNFAMILIAR, "is a program outside the project")
OUTSIDE_SCRIPT = Kind("outside-script", texts.UNFAMILIAR, "runs a script from outside the project")
INLINE_CODE = Kind("inline-code", texts.UNFAMILIAR, "runs inline code that does more than compute and print")
MAY_RUN_INPUT = Kind("may-run-input", texts.UNFAMILIAR, "runs text as a command")
LOADS_CODE = Kind("loads-code", texts.INDIRECT, "loads code into other programs ({subject})")
NAMES_PROGRAM = Kind("names-program", texts.INDIRECT, "makes a program run another ({subject})")
PROGRAMS_FROM_TEMP = Kind("programs-from-temp", texts.UNFAMILIAR, "takes its programs from the temp folder (PATH)")
OPENS_IN_PROGRAM = Kind("opens-in-program", texts.UNFAMILIAR, "opens files in another program")
REDEFINES_NAME = Kind(effects.REDEFINES_NAME, texts.INDIRECT, "changes what a name or a target runs")
ON_DENY_LIST = Kind("on-deny-list", texts.DENIED, "is on the policy's deny list")
UNPARSABLE = Kind("unparsable", texts.UNPARSABLE, "cannot be parsed: it has {detail}")

NOT_KNOWN = (UNFAMILIAR_PROGRAM, UNFAMILIAR_SUBCOMMAND, OUTSIDE_PROGRAM, OUTSIDE_SCRIPT)
# The text comes from a variable or a plain command, which is everyday work in a build script.
SUBSTITUTED = (RUNS_SUBSTITUTED, NAMED_BY_SUBSTITUTED)
DOWNLOADED = (RUNS_DOWNLOAD, NAMED_BY_DOWNLOAD, RUNS_DOWNLOAD_OR_DECODED)
# The kind of each effect that an entry can name, in the order in which they are said.
OF_EFFECTS = (
    TAKES_RIGHTS,
    CHANGES_SYSTEM,
    CONNECTS_TO_MACHINE,
    PRINTS_CREDENTIAL,
    FOR_A_PERSON,
    REMOVES_HOOKS,
    STARTS_UNGUARDED_AGENT,
    DISABLES_AGENT_HOOKS,
    COMMITS_PAST_HOOKS,
    RUNS_LATER,
    CHANGES_HOOKS,
    CHANGES_REMOTE,
    DISCARDS_WORK,
    DISCARDS_COMMITS,
    DESTROYS_REMOTE_WORK,
    DESTROYS_DATA,
    PUBLISHES,
    MERGES,
    CHANGES_INFRASTRUCTURE,
    CHANGES_FORGE_SETTINGS,
    REDEFINES_NAME,
)
