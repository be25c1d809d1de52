"""An agent's files: settings, ignore lists, and instructions, whose front matter can grant rights too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gatepost.known.file_kinds import extension, is_doc, is_script, is_source
from gatepost.model.change import SYMLINK, Change
from gatepost.model.context import Context
from gatepost.model.finding import DANGER, GAIN, ROUTINE, Finding, Rule
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import DocumentError, kind_of, parse_document
from gatepost.parsers.path_patterns import PathMatcher
from gatepost.parsers.powers import Power
from gatepost.parsers.values import table
from gatepost.rules.agent import triggers as agent
from gatepost.rules.agent.imports import import_facts, imported_by
from gatepost.rules.agent.settings import permission, read_agent_settings, read_hooks, read_servers
from gatepost.rules.agent.texts import AGENT_DANGEROUS, AGENT_SCRIPT, AGENT_SETTINGS, INSTRUCTIONS
from gatepost.rules.shared.comparison import judge_watch
from gatepost.rules.shared.gains import describe, list_gains
from gatepost.rules.shared.powers import TEXT, Watch, label, read_nothing
from gatepost.rules.shared.script_survey import watches_by_path
from gatepost.rules.shared.watched import file_gain, is_same_text, is_unchanged, what_happened

if TYPE_CHECKING:
    from gatepost.model.finding import Risk

_MOST_PROSE_BYTES = 256 * 1024
_KINDS = PathMatcher(
    {
        "folder": agent.FOLDERS,
        "settings": agent.SETTINGS,
        "ignore": agent.IGNORE_LISTS,
        "instructions": agent.INSTRUCTIONS,
    }
)
# Structured files in these are prompts or a skill's data.
_PROSE_FOLDERS = ("/skills/", "/commands/", "/prompts/", "/rules/", "/steering/", "/specs/", "/plans/", "/recipes/")
_PROMPT_COMMAND = r"(?<!\S)!`([^`\n]+)`|!\{([^{}]+)\}|(?m:^```!\n([^`]+))"
_READ_ONLY_TOOLS = ("Read", "Grep", "Glob", "LS", "TodoWrite", "AskUserQuestion")
_FRONT_KEYS = ("allowed-tools", "permissionMode", "hooks", "mcpServers", "mcp-servers", "permission")


def judge(change: Change, context: Context) -> Iterator[Finding]:
    kinds = _KINDS.labels(change.path)
    if watches_by_path(change.path):
        return
    if not kinds and not _is_in_skill(change.path, context):
        if change.path in imported_by(context.base.facts("script"), context):
            yield from _judge_instructions(change, context)
        return
    watch = watch_for(change.path)
    if watch and watch.read is not _read_prompt:
        yield from judge_watch(change, context, watch)
    elif not _is_reference_page(change.path, kinds) and not change.name.endswith((".gitignore", ".gitkeep")):
        if findings := list(_judge_instructions(change, context)):
            yield from _with_imports(findings[0], change, context)
            yield from findings[1:]
        if change.new and change.new_mode != SYMLINK:
            yield from judge_watch(change, context, watch)


def watch_for(path: str) -> Watch | None:
    kinds, folded = _KINDS.labels(path), "/" + path.lower()
    if "ignore" in kinds:
        return Watch(AGENT_SETTINGS, _read_ignore_list, TEXT)
    if "settings" in kinds:
        return Watch(AGENT_SETTINGS, read_agent_settings, kind_of(path) or "yaml")
    if folded.endswith(".rules") and "/.codex/" in folded:
        return Watch(AGENT_SETTINGS, read_nothing, TEXT, "list of commands that an agent may run")
    if "folder" in kinds and "/scheduled-tasks" in folded:
        return Watch(AGENT_SETTINGS, read_nothing, TEXT, "scheduled task of an agent")
    if "folder" in kinds and kind_of(path) and not any(folder in folded for folder in _PROSE_FOLDERS):
        is_manifest = folded.endswith(("/package.json", "/package-lock.json", "/tsconfig.json", "/bun.lock"))
        return None if is_manifest else Watch(AGENT_SETTINGS, read_agent_settings)
    return Watch(AGENT_SETTINGS, _read_prompt, TEXT) if folded.endswith((".md", ".mdc", ".toml")) else None


def _is_in_skill(path: str, context: Context) -> bool:
    parts = path.split("/")
    folders = ("/".join(parts[: index + 2]) for index, part in enumerate(parts[:-2]) if part.lower() == "skills")
    return any(context.read(f"{folder}/SKILL.md") is not None for folder in folders)


def _is_reference_page(path: str, kinds: list[str]) -> bool:
    """`docs/agents.md` is a page about agents. In a case-blind file system too, it guides only work in that folder."""
    *folders, name = path.split("/")
    in_docs = any(folder.lower() in ("doc", "docs") for folder in folders)
    return (
        in_docs
        and kinds == ["instructions"]
        and name in ("agents.md", "agent.md", "claude.md", "gemini.md", "skill.md")
    )


def _with_imports(finding: Finding, change: Change, context: Context) -> Iterator[Finding]:
    """The finding, which once approved has the file's imports watched, and this change's edits to new ones."""
    facts = import_facts(change.path, change.new or b"")
    finding.subjects += tuple(("script", fact) for fact in facts)
    yield finding
    if facts:
        new = imported_by(facts, context) - imported_by(context.base.facts("script"), context)
        for imported in map(context.changes.get, sorted(new)):
            if imported and imported.adds_to_parents():
                yield from _judge_instructions(imported, context)


def _judge_instructions(change: Change, context: Context) -> Iterator[Finding]:
    try:
        if is_unchanged(change):
            return
    except DocumentError:
        # A skill's data or a template: it is read as text, and so is shown for review as it is.
        if is_same_text(change):
            return
    opening = f"This file, which instructs agents, was {what_happened(change)}."
    if change.new is None or _shares_instructions(change):
        yield _finding(INSTRUCTIONS, change, opening, [], ROUTINE)
    elif _is_prose(change):
        yield from _judge_prose(change, context, opening)
    elif gains := _harm_in_code(change):
        message = describe(f"This script of a skill was {what_happened(change)}.", gains)
        yield _finding(AGENT_SCRIPT, change, message, gains, GAIN)
    else:
        yield _finding(INSTRUCTIONS, change, opening, [], GAIN)


def _judge_prose(change: Change, context: Context, opening: str) -> Iterator[Finding]:
    from gatepost.rules.agent.prose import Reading

    reading = Reading(change, context)
    if not reading.gains:
        message = f"{opening} Its new text names no new host, package, credential or doubtful command."
        yield _finding(INSTRUCTIONS, change, message, [], ROUTINE)
        return
    message = f"{opening} Its new text has: {list_gains(reading.gains)}."
    yield _finding(INSTRUCTIONS, change, message, reading.gains, GAIN)
    if reading.hidden:
        message = f"Instructions that the rendered page does not show have: {list_gains(reading.hidden)}."
        yield _finding(AGENT_DANGEROUS, change, message, [Gain(Kind.HIDDEN_TEXT), *reading.hidden], DANGER)


def _finding(rule: Rule, change: Change, message: str, gains: list[Gain], risk: Risk) -> Finding:
    gains = [] if risk == ROUTINE else [file_gain(change), *gains]
    return rule.finding(
        message, content=change.edit(), risk=risk, path=change.path, line=change.first_line, gains=gains
    )


def _shares_instructions(change: Change) -> bool:
    """Whether it is a link to another instruction file beside it, as CLAUDE.md often is to AGENTS.md."""
    target = change.new_text.removeprefix("./")
    return change.new_mode == SYMLINK and "/" not in target and _KINDS.labels(target) == ["instructions"]


def _is_prose(change: Change) -> bool:
    """Only then can its words be all that it does. Structured data may spell a word in escapes."""
    data = change.new or b""
    if change.new_mode == SYMLINK or len(data) > _MOST_PROSE_BYTES or any(each.binary for each in change.excerpts):
        return False
    return not is_script(change.path, data) and (is_doc(change.path) or not extension(change.path))


def _harm_in_code(change: Change) -> list[Gain]:
    if change.new_mode == SYMLINK or not (is_source(change.path) or is_script(change.path, change.new or b"")):
        return []
    from gatepost.rules.shared.added_code import added_code_gains

    return added_code_gains(change, only_harm=True)


def _read_ignore_list(text: str) -> Iterator[Power]:
    for line in map(str.strip, text.split("\n")):
        if line.startswith("!"):
            yield Power(Gain(Kind.AGENT_PERMISSION, label(line[1:]), "access to {}"), line)
        elif line and not line.startswith("#"):
            yield Power(Gain(Kind.SETTING, label(line), "ignore pattern {}"), line, restriction=True)


def _read_prompt(text: str) -> Iterator[Power]:
    # Claude Code and Gemini run these while they expand the prompt.
    has_command = "!`" in text or "!{" in text or "```!" in text
    for match in re.finditer(_PROMPT_COMMAND, text) if has_command else ():
        command = match[match.lastindex or 0]
        yield Power(
            Gain(Kind.AUTOMATIC_COMMAND, wording="a command that runs with the prompt"),
            command,
            [command],
            dormant=True,
        )
    front = text.lstrip()[3:].partition("\n---")[0] if text.lstrip().startswith("---") else ""
    if "\\" in front or any(key in front for key in _FRONT_KEYS):
        settings = _front_matter(front)
        tools = settings.get("allowed-tools") or []
        for tool in tools if isinstance(tools, list) else re.findall(r"[^\s,()]+(?:\([^()]*\))?", str(tools)):
            if tool not in _READ_ONLY_TOOLS:
                yield permission(tool)
        yield from read_hooks(settings.get("hooks"))
        yield from read_servers(settings.get("mcpServers") or settings.get("mcp-servers"))
        for key in ("permissionMode", "permission"):
            if settings.get(key) not in (None, "default", "plan"):
                yield from read_agent_settings({key: settings[key]})


def _front_matter(front: str) -> dict[str, Any]:
    """Agents forgive YAML that does not parse, such as a colon in a description, so each key gets a second try."""
    try:
        return table(parse_document("", front.encode(), "yaml"))
    except DocumentError:
        settings: dict[str, Any] = {}
        for entry in re.split(r"\n(?=[^\s-])", front):
            key, _, rest = entry.partition(":")
            if key.strip("\"' ") in _FRONT_KEYS:
                try:
                    settings |= table(parse_document("", entry.encode(), "yaml"))
                except DocumentError:
                    settings[key.strip("\"' ")] = rest.strip()
        return settings
