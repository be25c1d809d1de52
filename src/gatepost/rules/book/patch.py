"""Rules that only a patch can break, since git holds no such path and always has the whole file."""

from gatepost.model.finding import BLOCK, Rule

OUTSIDE = Rule(
    "path.outside",
    BLOCK,
    summary="A patch names a path that leaves the tree, enters .git or goes through a symlink.",
    why="Some tools write wherever a patch says, and no diff would ever show that file.",
    fix="Do not apply this patch. Ask for one that stays inside the project.",
    before="+++ b/src/app.py",
    after="+++ b/../.bashrc",
)
UNAPPLIED = Rule(
    "path.unapplied",
    BLOCK,
    summary="A patch changes a watched file and does not apply to HEAD.",
    why="A few lines do not show which key or section they land in, so they cannot be called clean.",
    fix="Check out the commit that the patch was made for, or ask for a patch against HEAD.",
    before="git diff HEAD feature | gatepost check --patch -",
    after="gatepost check --patch stale-edit-of-pyproject.diff",
)
