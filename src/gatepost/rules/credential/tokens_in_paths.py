"""A token in a new file's path. A mistyped redirection leaves such a file."""

from __future__ import annotations

from gatepost.rules.credential.added_secrets import secret_finding
from gatepost.rules.credential.secrets.finder import Finder
from gatepost.rules.credential.secrets.secret import TOKEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.change import Change
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding


def judge(change: Change, context: Context) -> Iterator[Finding]:
    for secret in Finder(team_formats=context.token_formats).find(change.path.encode(errors="replace")):
        if secret.kind == TOKEN:
            yield secret_finding([secret], f"{secret.label} is in the path", change.path, None)
