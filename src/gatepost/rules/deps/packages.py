"""Lockfiles and manifests whose format we read: one summary, and any signs of tampering."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gatepost.known.ecosystems import format_of, is_lockfile
from gatepost.model.change import SYMLINK, Change, ChangeSet, as_utf8
from gatepost.model.context import Context
from gatepost.model.finding import DANGER, GAIN, Finding
from gatepost.model.gain import Gain, Kind
from gatepost.model.package import PATH, Inventory
from gatepost.parsers.documents import DocumentError
from gatepost.parsers.inventories import read_edit, read_inventory
from gatepost.rules.deps import tampering, unread_formats
from gatepost.rules.deps.comparison import Comparison
from gatepost.rules.deps.confusion import confusion_signs
from gatepost.rules.deps.origins import distinct_urls, origin
from gatepost.rules.deps.project import Project, folder_of, readable
from gatepost.rules.deps.source_changes import SourceCheck
from gatepost.rules.deps.summary import Summary, risk_of
from gatepost.rules.deps.texts import CHANGED, SOURCE, TAMPERED, UNREADABLE
from gatepost.rules.shared.watched import IS_A_LINK, file_gain, unparsable
from gatepost.text import digest, listing, short

_NEED_WHOLE_FILE = (Kind.ORPHAN, Kind.PACKAGE_SOURCE)


def judge(change: Change, context: Context) -> list[Finding]:
    path, file_format = change.path, format_of(change.path)
    if file_format is None:
        return []
    project = Project(path, file_format, context)
    if change.new is None and file_format.is_lockfile:
        return [_deleted(change, project, context)]
    try:
        if change.new_mode == SYMLINK:
            raise DocumentError(IS_A_LINK)
        if findings := _judge_plain_update(change, project, context):
            return findings
        new = Inventory() if change.new is None else read_inventory(file_format.reader, path, as_utf8(change.new))
    except DocumentError as error:
        # A template, such as a project file with blanks to fill in, never could be read.
        if project.ecosystem.approves_text and change.parents and not readable(path, *change.parents):
            return unread_formats.judge_by_name(change)
        return [unparsable(UNREADABLE, change, error)]
    if file_format.is_lockfile and not change.parents:
        return _judge_new_lockfile(change, new, project, context)
    return _judge_edit(change, Comparison(new, readable(path, *change.parents), project), context)


def _judge_plain_update(change: Change, project: Project, context: Context) -> list[Finding]:
    """The findings for a large lockfile from its edited entries alone. Empty where only the whole files can tell."""
    if not project.format.is_lockfile or not change.old or not change.new or change.other_parents:
        return []
    old, new = as_utf8(change.old), as_utf8(change.new)
    edit = read_edit(project.format.reader, change.path, old, new, folds_names=project.ecosystem.folds_names)
    if edit is None:
        return []
    before, after = edit
    findings = _judge_edit(change, Comparison(after, [before], project), context)
    # The skipped entries may explain a sign, or depend on a package.
    is_in_doubt = any(gain.kind in _NEED_WHOLE_FILE for finding in findings for gain in finding.gains)
    return [] if is_in_doubt or any(finding.rule != CHANGED.id for finding in findings) else findings


def _judge_new_lockfile(change: Change, new: Inventory, project: Project, context: Context) -> list[Finding]:
    """A lockfile that takes another's place answers to it. Each tool has its own default hosts, though."""
    rivals = _rivals(change.path, project, context, [folder_of(change.path) + project.ecosystem.usual_lockfile])
    earlier = []
    for rival in rivals:
        other = context.changes.get(rival)
        earlier += readable(rival, other.old if other else context.base.read(rival))
    comparison = Comparison(new, earlier, project)
    is_same_tool = bool(earlier) and all(format_of(rival) is project.format for rival in rivals)
    signs = _sign_findings(change, comparison, context, judge_hosts=is_same_tool)
    return [*signs, _summary_finding(change, comparison, Summary(comparison), is_new_lockfile=True)]


def _judge_edit(change: Change, comparison: Comparison, context: Context) -> list[Finding]:
    if comparison.is_lockfile and any(old.value == comparison.new.value for old in comparison.earlier):
        return []
    signs = list(_sign_findings(change, comparison, context, judge_hosts=True))
    if comparison.is_lockfile and not signs and _is_own_release(change, comparison):
        return []
    summary = Summary(comparison)
    rest_counts = change.new is not None and comparison.has_telling_edits
    if not comparison.is_lockfile and not summary.rows and not rest_counts:
        return signs
    return [*signs, _summary_finding(change, comparison, summary, is_new_lockfile=False)]


def _sign_findings(change: Change, comparison: Comparison, context: Context, *, judge_hosts: bool) -> Iterator[Finding]:
    sources = SourceCheck(comparison, context, judge_hosts=judge_hosts)
    signs = [
        *tampering.file_signs(comparison),
        *sources.registry_signs(),
        *tampering.entry_signs(comparison),
        *sources.entry_signs(),
        *tampering.loss_signs(comparison),
        *tampering.alias_signs(comparison),
    ]
    if comparison.new.tools:
        tools = comparison.of_tools
        signs += [*tampering.entry_signs(tools), *SourceCheck(tools, context, judge_hosts=judge_hosts).entry_signs()]
    # A registry that nothing has used is judged as a new host. Another account on a forge is no new registry.
    stopped = {sign.content for sign in signs if sign.risk == DANGER or (sign.host and "/" not in sign.host)}
    signs += [sign for sign in confusion_signs(comparison, context) if sign.content not in stopped]
    for rule in (TAMPERED, SOURCE):
        if found := [sign for sign in signs if sign.rule is rule]:
            # The message names only the first few.
            found.sort(key=lambda sign: sign.risk != DANGER)
            yield rule.finding(
                listing(list(dict.fromkeys(sign.gain.phrase for sign in found))) + ".",
                content=[sign.content for sign in found],
                risk=found[0].risk,
                path=change.path,
                line=change.first_line,
                subjects=sorted({(kind, sign.host) for sign in found if sign.host for kind in ("host", "registry")}),
                gains=list(dict.fromkeys(sign.gain for sign in found)),
            )


def _summary_finding(change: Change, comparison: Comparison, summary: Summary, *, is_new_lockfile: bool) -> Finding:
    notes = ["a new lockfile"] if is_new_lockfile else []
    hosts = _hosts(comparison) if is_new_lockfile or comparison.brings_first_hosts else []
    if hosts:
        notes.append(f"hosts: {listing(hosts, 20)}")
    if comparison.is_lockfile and not is_new_lockfile and not comparison.project.changed:
        notes.append("changed without its manifest")
    gains = [gain for row in summary.rows for gain in row.gains] + [Gain(Kind.HOST, host) for host in hosts]
    if is_new_lockfile:
        gains.append(Gain(Kind.FILE_ADDED, short(change.path)))
    elif change.new is not None and comparison.has_other_edits:
        gains.append(file_gain(change))
        if summary.rows and change.parents:
            notes.append("more than its packages changed")
    elif not summary.rows and not comparison.project.changed and not comparison.is_only_relinked:
        gains.append(Gain(Kind.FILE_CHANGED, short(change.path), "other entries of {}"))
    return CHANGED.finding(
        "; ".join([summary.sentence or "No package changed, but other entries did", *notes]),
        content=_summary_content(change, comparison),
        risk=risk_of(gains),
        path=change.path,
        subjects=_subjects(comparison, hosts),
        details={"changes": [row.to_json() for row in summary.rows], "hosts": hosts, "notes": notes},
        gains=gains,
    )


def _hosts(comparison: Comparison) -> list[str]:
    return sorted({short(origin(url).partition("/")[0]) for url in distinct_urls(comparison.new.urls)})


def _subjects(comparison: Comparison, hosts: list[str]) -> list[tuple[str, str]]:
    new_names = sorted({package.name for package in comparison.fresh} - comparison.earlier_names)
    return [*(("package", name) for name in new_names if "://" not in name), *(("host", host) for host in hosts)]


def _summary_content(change: Change, comparison: Comparison) -> list[str | bytes]:
    if comparison.project.ecosystem.approves_text:
        return [*change.edit()]
    content: list[str | bytes] = ["+" + package.spelled_out() for package in comparison.fresh]
    content += ["-" + p.spelled_out() for old in comparison.earlier[:1] for p in comparison.gone_from(old)]
    return [*content, *_new_lines(change)] if comparison.is_lockfile else content


def _new_lines(change: Change) -> set[bytes]:
    lines = set(change.excerpts[0].data.split(b"\n")) if change.new else set()
    lines.difference_update(*(as_utf8(data).split(b"\n") for data in change.parents))
    return lines


def _is_own_release(change: Change, comparison: Comparison) -> bool:
    """Whether the edit only follows the project's own version number."""
    earlier = comparison.earlier
    if comparison.has_other_edits:
        return False
    if not earlier or not comparison.fresh or any(package.kind != PATH for package in comparison.fresh):
        return False
    was = {p.name: p.version for p in earlier[0].packages if p.kind == PATH}
    steps = {(was.get(p.name, "").encode(), p.version.encode()) for p in comparison.fresh}
    before, after = (as_utf8(data or b"").split(b"\n") for data in (change.old, change.new))
    return len(before) == len(after) and all(
        old == line or (b"version" in line and any(a and old.replace(a, b) == line for a, b in steps))
        for old, line in zip(before, after, strict=True)
    )


def _rivals(path: str, project: Project, context: Context, others: Iterable[str]) -> list[str]:
    """The other lockfiles of the same project, among those that changed and `others`."""
    folder = folder_of(path)
    paths = dict.fromkeys([*context.changes.paths_below(folder), *(p for p in others if p.startswith(folder))])
    found = [p for p in paths if project.is_sibling_lockfile(p)]
    return [p for p in found if p != path and (context.changes.get(p) or context.base.read(p))]


def _new_lockfiles(changes: ChangeSet) -> dict[str, str]:
    """Their paths, by the digest of their content."""
    changed = filter(None, map(changes.get, filter(is_lockfile, changes.paths)))
    return {digest(change.new): change.path for change in changed if change.old is None and change.new is not None}


def _workspace_lockfiles(change: Change, context: Context) -> Iterator[str]:
    """Those in a folder above that this change edits, and that now hold most of what the project asked for."""
    *folders, name = change.path.split("/")
    asked = {name for old in readable(change.path, change.old) for name in old.direct}
    for depth in range(len(folders) if asked else 0):
        above = context.changes.get("/".join([*folders[:depth], name]))
        if above and any(2 * len(asked & lock.names) > len(asked) for lock in readable(above.path, above.new)):
            yield above.path


def _deleted(change: Change, project: Project, context: Context) -> Finding:
    heirs = [p for p in _rivals(change.path, project, context, context.base.paths()) if context.read_current(p)]
    if moved := context.changes.once(_new_lockfiles).get(digest(change.old or b"")):
        heirs.append(moved)
    workspaces = list(_workspace_lockfiles(change, context))
    # Elsewhere, stored approvals know such a deletion as `deps.tampered`.
    if project.ecosystem.approves_text:
        heirs += workspaces
    is_needed = project.needs_lockfile()
    content = change.edit() if project.ecosystem.approves_text else [b"deleted", change.old or b""]
    if is_needed and not heirs:
        gains = [Gain(Kind.LOCK_LOST, short(change.path), "{} is deleted")]
        message = "The lockfile was deleted, so nothing is pinned."
        if workspaces:
            message = f"The lockfile was deleted in favour of {short(workspaces[0])}."
        return TAMPERED.finding(message, content=content, risk=GAIN, path=change.path, gains=gains)
    reason = f"in favour of {short(heirs[0])}" if heirs else "with its dependencies"
    gains = [Gain(Kind.FILE_REMOVED, short(change.path))] if is_needed else []
    message = f"The lockfile was deleted {reason}"
    return CHANGED.finding(message, content=content, risk=risk_of(gains), path=change.path, gains=gains)
