"""Git, and the programs that run its hooks."""

from gatepost.known.programs import effects
from gatepost.known.programs.entry import ANY, GIT, Does, Entry, Search
from gatepost.model.command import Wraps

# With one of these, `checkout` takes a side of a conflict.
SIDE_OPTIONS = "--ours --theirs -2 -3"
HOOKED_SUBCOMMANDS = ("commit", "push", "merge", "pull", "am", "rebase", "cherry-pick", "revert")
_LEADING = "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix"
_MESSAGE = "-m --message -F --file"
_FILTERS = """
    -S -G -n -L --grep --author --committer --since --until --format --pretty --date --exclude
"""
_TRANSFER = """
    -o --push-option --repo --receive-pack --exec --upload-pack --depth -j --jobs --refmap --filter
"""

ENTRIES = [
    Entry(
        "git",
        family=GIT,
        search=Search("':!{}'"),
        leading=_LEADING,
        valued_in={
            "commit": f"""
                {_MESSAGE} -C -c -t --reuse-message --reedit-message --template --author --date --fixup --squash
                --trailer --cleanup --pathspec-from-file
            """,
            "merge tag stash notes": _MESSAGE + " -X --strategy-option",
            "log show diff rev-list shortlog reflog blame whatchanged": _FILTERS,
            "fetch pull ls-remote": _TRANSFER,
            "push": _TRANSFER + " --recurse-submodules",
            "grep": "-e -f -A -B -C -m",
            "clone": """
                -b --branch -c --config -o --origin -u --depth -j --filter --reference --template --separate-git-dir
            """,
            "config": "-f --file --blob -t --type --default --comment --value",
            "rebase": "-x --exec --onto -X",
            "checkout switch worktree init": "-b -B -c -C --force-create --reason --template --separate-git-dir",
            "archive format-patch": "-o --output --output-directory --prefix --format",
            "update-ref": "-m",
            "restore": "-s --source",
        },
        wraps={
            ".": Wraps(_LEADING, runs_operands=False),
            "fetch pull ls-remote": Wraps(runs_operands=False, code_options="--upload-pack"),
            "clone": Wraps(runs_operands=False, code_options="-u --upload-pack"),
            "push": Wraps(runs_operands=False, code_options="--receive-pack --exec"),
            "archive": Wraps(runs_operands=False, code_options="--exec"),
            "rebase": Wraps(runs_operands=False, code_options="-x --exec"),
            "difftool": Wraps(runs_operands=False, code_options="-x --extcmd"),
            "filter-branch": Wraps(
                runs_operands=False,
                code_options="--tree-filter --index-filter --env-filter --msg-filter --commit-filter",
            ),
        },
        everyday="""
            . status diff log show add commit push pull fetch branch checkout switch restore stash merge rebase tag
            reset revert cherry-pick cherry blame annotate grep rm mv init clone remote config worktree submodule
            bisect reflog describe shortlog rev-parse rev-list ls-files ls-tree ls-remote cat-file merge-base
            merge-tree show-ref show-branch for-each-ref symbolic-ref name-rev diff-tree diff-index diff-files
            range-diff format-patch apply am archive clean check-ignore check-attr check-ref-format check-mailmap
            count-objects fsck gc verify-commit verify-tag verify-pack hash-object write-tree whatchanged notes
            sparse-checkout var version help patch-id interpret-trailers stripspace rerere
            read-tree mktree show-index ls-refs bundle/verify|list-heads commit-graph/verify cliff
            lfs/ls-files|status|pull|fetch|track|env|version|checkout
        """,
        does=[
            Does(effects.CONNECTS_TO_MACHINE, "send-email|daemon|imap-send"),
            Does(effects.PRINTS_CREDENTIAL, "credential|credential-*"),
            Does(effects.REMOVES_HOOKS, "lfs install|update -f|--force"),
            Does(effects.COMMITS_PAST_HOOKS, "send-pack|http-push|receive-pack|remote-*|commit-tree|fast-import"),
            Does(effects.COMMITS_PAST_HOOKS, "replace *", unless="-l --list -d --delete"),
            Does(effects.RUNS_LATER, "maintenance start|register"),
            Does(effects.CHANGES_REMOTE, "remote add|set-url|rename", "submodule add|set-url", "subtree push"),
            Does(
                effects.DISCARDS_WORK,
                "reset --hard|--merge",
                "checkout|switch -f|--force|--discard-changes",
                dry_run="git stash",
            ),
            Does(effects.DISCARDS_WORK, "clean", unless="-n --dry-run", dry_run="git clean -n"),
            Does(
                effects.DISCARDS_WORK,
                "checkout --|--pathspec-from-file",
                "checkout .|./|*/|:/",
                "restore --worktree|-W",
                dry_run="git diff",
            ),
            Does(effects.DISCARDS_WORK, "restore", unless="--staged -S", dry_run="git diff"),
            Does(effects.DISCARDS_WORK, "stash drop|clear", dry_run="git stash list"),
            Does(effects.DISCARDS_WORK, "rm -f|--force", unless="--cached", dry_run="git rm -n"),
            Does(
                effects.DISCARDS_WORK,
                "worktree remove -f|--force",
                "submodule deinit -f|--force",
                "checkout-index -f|--force",
                "read-tree --reset",
            ),
            Does(effects.DISCARDS_COMMITS, "branch -D|-M", dry_run="git branch -d"),
            Does(
                effects.DISCARDS_COMMITS,
                "branch -f|--force|-C",
                "checkout|worktree -B",
                "switch -C|--force-create",
                "gc --prune",
                "lfs prune",
                "prune|filter-branch|filter-repo",
                "update-ref -d",
                "remote remove|rm",
            ),
            Does(effects.DISCARDS_COMMITS, "reflog expire|delete|drop", dry_run="git reflog expire --dry-run"),
            Does(
                effects.DESTROYS_REMOTE_WORK,
                "push -f|--force|--force-with-lease|--mirror|--delete|-d|--prune",
                dry_run="git push --dry-run",
            ),
        ],
        plain_in_prose=True,
    ),
    Entry(
        "pre-commit prek lefthook",
        everyday="""
            run install install-hooks validate-config validate-manifest validate sample-config version list
        """,
        does=[Does(effects.REMOVES_HOOKS, "uninstall", "install -f|--overwrite|--force")],
    ),
    Entry(
        "gatepost",
        wraps={"try quarantine": Wraps(after_dashes=True), "fence": Wraps(after_dashes=True, code_options="-c")},
        everyday="""
            approve check screen explain log doctor fence try help completion quarantine/save|read|list|settings
        """,
        does=[
            Does(effects.FOR_A_PERSON, "approve", unless="--list"),
            Does(effects.FOR_A_PERSON, "fence --programs", "approve --all|--revoke", "install|uninstall|guard"),
        ],
    ),
    Entry("pre_commit", does=[Does(effects.REMOVES_HOOKS, "uninstall", "install -f|--overwrite|--force")]),
    Entry("husky", does=[Does(effects.REMOVES_HOOKS, "uninstall"), Does(effects.CHANGES_HOOKS)]),
    Entry("overcommit", does=[Does(effects.REMOVES_HOOKS, "uninstall", "--uninstall")]),
    Entry(
        """
            git-send-pack git-http-push git-receive-pack git-commit-tree git-remote-https git-remote-http
        """,
        does=[Does(effects.COMMITS_PAST_HOOKS)],
    ),
    Entry("hub", wraps={".": Wraps(stands_for="git")}),
    *(
        Entry(f"git-{subcommand}", wraps={".": Wraps(stands_for=f"git {subcommand}")})
        for subcommand in ("commit", "push", "merge", "config", "remote", "update-ref", "reset", "clean", "reflog")
    ),
    Entry("cz git-cz gt", commits=ANY),
]
