"""A team's own token formats, from every layer of policy, found without starting git."""

from __future__ import annotations

import os

from gatepost.errors import GatepostError
from gatepost.fence.credential_files import project_top, read_start
from gatepost.state.cache import Cache
from gatepost.state.files import user_state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from gatepost.known.token_formats.notation import TokenFormat

    Settings = dict[str, Any]

_POLICY = ".gatepost.toml"


def team_formats(folders: Iterable[str]) -> list[TokenFormat]:
    """An agent can edit the work tree's policy, so that only adds to what the guard and the hooks last trusted."""
    cache = Cache(user_state_folder())
    policies = [record["settings"] for record in map(cache.get, ("machine", "organisation")) if record]
    for top in dict.fromkeys(map(project_top, folders)):
        policies += [*_trusted(top), _in_work_tree(top)]
    entries = [entry for settings in policies for entry in settings.get("tokens", ())]
    if not entries:
        return []
    from gatepost.rules.credential.secrets.team_tokens import learn_formats

    return list(dict.fromkeys(learn_formats(entries)))


def _trusted(top: str) -> Iterator[Settings]:
    """The trusted base's policy as `trust.policy` has cached it, and those that a person has approved since."""
    folder = os.path.join(_common_git_folder(top), "gatepost")
    if record := Cache(folder).get("policy"):
        yield record["settings"]
    if b'"tokens"' in read_start(os.path.join(folder, "approvals.json"), whole=True):
        from gatepost.state.approvals import Approvals

        yield from (record["policy"]["settings"] or {} for record in Approvals(folder).records if "policy" in record)


def _common_git_folder(top: str) -> str:
    if not os.path.isfile(f"{top}/.git"):
        return f"{top}/.git"
    own = os.path.join(top, os.fsdecode(read_start(f"{top}/.git")).removeprefix("gitdir: ").strip())
    return os.path.join(own, os.fsdecode(read_start(f"{own}/commondir")).strip())


def _in_work_tree(top: str) -> Settings:
    """While it does not parse, the last commit's stands in."""
    settings = _parsed(read_start(os.path.join(top, _POLICY)))
    if settings is None and os.path.lexists(f"{top}/.git"):
        from gatepost.git.process import GitProcess

        settings = _parsed(GitProcess(top, "cat-file", "blob", f"HEAD:{_POLICY}").output(ok=(0, 128)))
    return settings or {}


def _parsed(data: bytes) -> Settings | None:
    if b"tokens" not in data:
        return {}
    from gatepost.parsers.documents import DocumentError
    from gatepost.rules.policy.file import parse_policy

    try:
        return parse_policy(data)
    except (GatepostError, DocumentError):
        # The gate reports what is wrong with it.
        return None
