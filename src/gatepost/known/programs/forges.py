"""`gh` and `glab`, which take much the same commands."""

from gatepost.known.programs import effects
from gatepost.known.programs.entry import FORGE, Does, Entry, Packages

# They send nothing. The fence's shim spares some of them its check.
READING_VERBS = "view list diff status checks watch download checkout clone trace"
# They print an address or a line of the program's own. `close` and `reopen` repeat the title.
QUIET_VERBS = """
    create comment note edit update update-branch ready review approve merge checkout lock unlock rerun cancel delete
    clone fork sync set set-default upload enable disable
"""
METHOD_OPTIONS = "-X --method"
HEADER_OPTIONS = "-H --header"
JQ_OPTIONS = "-q --jq"
# `name=text`
RAW_FIELD_OPTIONS = "-f --raw-field"
# `name=text` or `name=@file`. Where a call takes no fields, `-F` names a file.
FIELD_OPTIONS = "-F --field --form"
FILE_OPTIONS = "--input --body-file --notes-file --description-file --env-file --recover"
DOWNLOAD_OPTIONS = "-D --dir -O --output"
REPOSITORY_OPTIONS = "-R --repo"
PUBLIC_HOSTS = ("api.github.com", "uploads.github.com", "www.github.com", "github.com", "gitlab.com")

_LEADING = f"{REPOSITORY_OPTIONS} --hostname"
_VALUED = f"""
    {_LEADING} {METHOD_OPTIONS} {HEADER_OPTIONS} {JQ_OPTIONS} {FIELD_OPTIONS} {FILE_OPTIONS} {DOWNLOAD_OPTIONS}
    --raw-field --json -t -T --template --title -b --body --message --notes --description --desc --filename -S --search
    --label --author --assignee --state --cache --visibility --branch --branch-repo --head
"""
# Elsewhere the same letters are switches, as in `gh pr merge -m -d` and `gh pr create -f`.
_VALUED_IN = {
    "api workflow secret variable ci/run": "-f",
    "gist snippet": "-f -d -v -a --add",
    "*/close|reopen": "-c --comment",
    "mr|issue/update": "-d",
    "*/list search": "-l -A -a -s",
    "*/create|edit|update|note|comment": "-m -n -l -a",
}
_OWN_TEXT = "auth completion __complete __completeNoDesc config help version"
_EVERYDAY = """
    pr|mr/view|list|diff|checks|status|create|comment|note|edit|update|checkout|ready|review|reopen|close|update-branch
    issue/view|list|status|create|comment|note|edit|update|close|reopen|develop
    run/view|list|watch|download|rerun|cancel repo/view|list release/view|list|download workflow/view|list
    label|cache|gist|ruleset|project|variable|secret/list|view ci/view|list|status|trace|lint|get auth/status api
    search status browse version help config/get|list
"""
_BOTH_DO = [
    Does(effects.PRINTS_CREDENTIAL, "auth token|git-credential", "auth status -t|--show-token", "config get *token"),
    Does(effects.RUNS_LATER, "alias set|import"),
    Does(effects.CHANGES_REMOTE, "repo fork|create --remote|--push|--source"),
    Does(effects.DESTROYS_REMOTE_WORK, "* delete|delete-asset|archive", "repo sync --force"),
    Does(effects.PUBLISHES, "release create|upload|edit", "gist|snippet|repo create|edit|fork|rename"),
    Does(effects.MERGES, "pr|mr merge|approve"),
    Does(
        effects.CHANGES_FORGE_SETTINGS,
        "secret|variable set",
        "workflow run|enable|disable",
        "ssh-key|gpg-key|deploy-key add",
        "repo deploy-key add",
    ),
]

ENTRIES = [
    Entry(
        "gh",
        family=FORGE,
        leading=_LEADING,
        valued=_VALUED,
        valued_in=_VALUED_IN,
        aliases={
            "new": "create",
            "ls": "list",
            "co": "checkout",
            "remove": "delete",
            "ext": "extension",
            "extensions": "extension",
            "rs": "ruleset",
        },
        everyday=_EVERYDAY,
        does=[
            *_BOTH_DO,
            Does(effects.DESTROYS_REMOTE_WORK, "pr close -d|--delete-branch"),
            Does(effects.MERGES, "pr review -a|--approve"),
        ],
        packages=Packages("extension/install", sources=""),
        commits="create sync",
        downloads=True,
        fenced=True,
        own_text=_OWN_TEXT,
        plain_in_prose=True,
    ),
    Entry(
        "glab",
        family=FORGE,
        leading=_LEADING,
        valued=_VALUED,
        valued_in=_VALUED_IN,
        aliases={
            "new": "create",
            "ls": "list",
            "show": "view",
            "accept": "merge",
            "del": "delete",
            "remove": "delete",
            "rm": "delete",
            "project": "repo",
            "pipe": "ci",
            "pipeline": "ci",
            "var": "variable",
        },
        everyday=_EVERYDAY,
        does=[
            *_BOTH_DO,
            Does(
                effects.PRINTS_CREDENTIAL,
                "auth docker-helper|credential-helper",
                "token create|rotate",
                "variable get|export",
            ),
            Does(effects.CHANGES_FORGE_SETTINGS, "ci run"),
        ],
        may_print_credential="variable",
        commits="create sync",
        downloads=True,
        fenced=True,
        own_text=_OWN_TEXT,
        plain_in_prose=True,
    ),
]
