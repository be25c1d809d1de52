"""Which CI system, if any, a file belongs to."""

from __future__ import annotations

from gatepost.known.ci_systems import ACTIONS, GITHUB_SYNTAX, GITLAB_ROOT, GITLAB_SYNTAX, SCRIPT_FOLDERS, SYSTEMS
from gatepost.known.file_kinds import is_doc
from gatepost.parsers.path_patterns import PathMatcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatepost.model.context import Context

_SYNTAXES = PathMatcher(
    {
        syntax: [path for system in SYSTEMS if system.syntax == syntax for path in system.workflows]
        for syntax in (GITHUB_SYNTAX, GITLAB_SYNTAX)
    }
)
_NAMES = PathMatcher({system.name: system.files for system in SYSTEMS})
_includes: dict[bytes, list[str]] = {}


def system_of(path: str, context: Context) -> str | None:
    """The syntax of a workflow, or else the name of the system."""
    folded = path.lower()
    syntaxes = _SYNTAXES.labels(path)
    # GitLab may include a file of any name, even `action.yml`.
    may_be_included = not syntaxes or folded.rpartition("/")[2] in ACTIONS
    if may_be_included and folded.endswith((".yml", ".yaml")) and _is_included(folded, context):
        return GITLAB_SYNTAX
    return next(iter(syntaxes or _NAMES.labels(path)), None)


def syntax_of(path: str) -> str | None:
    """From the path alone."""
    return next(iter(_SYNTAXES.labels(path)), None)


def workflows_among(paths: Iterable[str]) -> list[str]:
    """Those in GitHub's syntax, with the actions."""
    return [path for path in paths if path.lower().endswith((".yml", ".yaml")) and syntax_of(path) == GITHUB_SYNTAX]


def is_automation(path: str) -> bool:
    return bool(_SYNTAXES.labels(path) or _NAMES.labels(path))


def is_helper(path: str) -> bool:
    """Markdown there may be a prompt or an agentic workflow, and YAML another system's pipeline."""
    folded = path.lower()
    # Bots keep their settings at the top of these folders.
    is_settings = folded.endswith((".yml", ".yaml")) or "renovate" in folded
    return folded.startswith(SCRIPT_FOLDERS) and not is_doc(path) and not is_settings


def _is_included(path: str, context: Context) -> bool:
    """GitLab pipelines are split into files of any name, and each may include more."""
    pending, seen = [GITLAB_ROOT], {GITLAB_ROOT}
    while pending:
        for pattern in _includes_of(context.read(pending.pop())):
            matches = [pattern]
            if "*" in pattern or "$" in pattern:
                from fnmatch import fnmatchcase

                glob = "/".join("*" if "$" in part else part for part in pattern.lower().split("/"))
                candidates = (path, *context.base.paths())
                matches = [name for name in candidates if fnmatchcase(name.lower(), glob.replace("**/", "*"))]
            if path in map(str.lower, matches):
                return True
            pending += [name for name in matches if name not in seen]
            seen.update(matches)
    return False


def _includes_of(data: bytes | None) -> list[str]:
    if data and data not in _includes:
        from gatepost.parsers.documents import DocumentError, parse_document
        from gatepost.parsers.workflow.gitlab import local_includes

        try:
            _includes[data] = list(local_includes(parse_document(GITLAB_ROOT, data, "gitlab-yaml")))
        except DocumentError:
            # GitLab is more lenient, so what the file includes cannot be told.
            _includes[data] = ["*.yml", "*.yaml"]
    return _includes[data] if data else []
