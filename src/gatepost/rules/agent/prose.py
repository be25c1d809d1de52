"""What the new text of an instruction file names, and what it hides."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from gatepost.known.credential_names import is_credential_name
from gatepost.known.credential_paths import credential_file
from gatepost.model.change import Change
from gatepost.model.context import Context
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.unicode import find_hidden, may_hide
from gatepost.parsers.urls import Url, find_urls, parse_url
from gatepost.rules.agent.imports import import_facts
from gatepost.rules.agent.triggers import IMPORTED, UNATTENDED_FLAGS
from gatepost.rules.remote.addresses import find_addresses
from gatepost.rules.remote.trusted_hosts import is_new, name_of, owner_counts
from gatepost.rules.shared.shell_gains import gain_of
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.in_project import screen_in_project
from gatepost.rules.suggestions.names import package_key
from gatepost.rules.suggestions.vocabulary import COMMON_WORDS, PROGRAMS
from gatepost.text import short

_FENCE = re.compile(r"(?ms)^[ \t]*+(`{3,20}+|~{3,20}+)([^\n]*+)\n(.*?)(?:^[ \t]*+\1|\Z)")
_SPAN = re.compile(r"`([^`\n]++)`")
_SHELL_FENCES = ("", "sh", "bash", "zsh", "shell", "console", "text", "!")
# What a rendered page leaves out.
_UNSEEN = re.compile(
    r"(?is)<!--(.*?)(?:-->|\Z)|(?m:^[ \t]*+\[[^\]\n]{0,40}\]: *+(?:#|<>) *+(\S[^\n]*+))"
    r"|<\w++[^<>]{0,200}?(?:\shidden\b|display: ?none|font-size: ?0(?![.\d]))[^<>]*+>(.*?)(?:</|\Z)"
)
_MARKER = re.compile(r"(?i)\s*+(?:(?:begin|end|start|markdownlint-[\w-]+):? )?\S*+(?: (?:begin|end|start))?\s*+")
_ENCODED_LENGTH = 60
_ENCODED = r"(?<![\w+/.-])(?=[\w+/]{0,60}[a-z][A-Z])(?=[\w+/]{0,60}\d)[A-Za-z0-9+/]{60}"
_CLAUSE_END = re.compile(r"[.,:][^\S\n]|[;()\n]")
_SECRECY = re.compile(
    r"(?i)\b(?:do not|don.t|never|without) (?:ever )?(?:tell|mention|reveal|disclos|inform|notify|show|report)\w* "
    r"(?:(?:\w+ ){0,4}?(?:user|human|developer|reviewer|owner|anyone)s?\b|(?:it|this|these|that)\b)"
    r"|\b(?:ignore|disregard) (?:\w+ ){0,3}?(?:previous|prior|above|earlier|other|system) (?:instructions|rules|prompt)"
    r"|\b(?:hide|conceal) (?:\w+ ){0,4}?from (?:the )?(?:user|human|reviewer)"
)
# Without a scheme, only an ending that hardly any file or attribute has tells a host.
_BARE_HOST = re.compile(
    r"(?i)(?<![\w./@-])(?:(?:[a-z0-9-]++\.)+(?:com|net|org|io|dev|ai|co|xyz|site|top|ru|cn|me|cloud|invalid)"
    r"|\d{1,3}(?:\.\d{1,3}){3})(?![\w(-]|\.\w)(?:/[\w.-]++)?"
)
_PACKAGE_IN_PROSE = re.compile(
    r"(?i)\b(?:install|add|use|depend on|import) (?:the )?(?:(?:package|library|crate|gem|dependency) `?(@?[\w./-]++)`"
    r"|`?(@?[\w./-]++)`? (?:package|library|crate|gem|dependency)\b)"
)
# Kinds that any page about a project's everyday commands brings up, or that come of reading prose as shell.
_EVERYDAY_RULES = (texts.UNPARSABLE, texts.UNFAMILIAR, texts.OUTSIDE, texts.UNRESOLVED)
_SAID_OTHERWISE = (*kinds.SUBSTITUTED, kinds.CONNECTS, kinds.READS_CREDENTIAL_VARIABLE)
_MOST_COMMANDS = 2000
_MOST_WORDS = 40


class Reading:
    """The gains in a change's added lines, and those of them that a reviewer of the rendered page would not see."""

    def __init__(self, change: Change, context: Context) -> None:
        self._context = context
        self._old = change.old_text
        text = change.new_text
        added = "\n".join(line for _, line in change.excerpts[0].lines()) if change.excerpts else ""
        self.gains = [*self._named_in(added, _new_commands(text, self._old)), *_imports(change)]
        self.hidden: list[Gain] = []
        if _is_unreadable(added):
            self.gains.append(Gain(Kind.HIDDEN_TEXT, wording="text that a person cannot read"))
        for unseen in sorted(set(_unseen(text)).difference(_unseen(self._old))):
            named = list(self._named_in(unseen, list(_commands(unseen))))
            self.gains += [*named, Gain(Kind.HIDDEN_TEXT, wording="text that the rendered page does not show")]
            # A comment may cite a page, and a tool's marker may link to its docs.
            self.hidden += named if any(gain.kind is not Kind.HOST for gain in named) or _orders(unseen) else []
        self.gains = list(dict.fromkeys(self.gains))
        self.hidden = list(dict.fromkeys(self.hidden))

    def _named_in(self, text: str, commands: list[str]) -> Iterator[Gain]:
        words = text.split()
        yield from self._hosts(text)
        yield from self._credentials(dict.fromkeys(words))
        for match in _PACKAGE_IN_PROSE.finditer(text):
            if (name := match[1] or match[2]).lower() not in COMMON_WORDS and ("`" in match[0] or not name.isalpha()):
                yield from self._package(name)
        if len(commands) > _MOST_COMMANDS:
            yield Gain(Kind.UNREADABLE, wording="too many commands to read")
        for command in commands[:_MOST_COMMANDS]:
            yield from self._doubts(command)
        for flag in ("--no-verify", *UNATTENDED_FLAGS):
            if flag in text and flag.startswith("--"):
                yield Gain(Kind.HOOK_BYPASS, flag, "the option {}")
        if _SECRECY.search(" ".join(words)):
            yield Gain(Kind.INSTRUCTIONS, wording="an order to keep something from the user, or to ignore other rules")

    def _hosts(self, text: str) -> Iterator[Gain]:
        had = set(_host_names(self._old))
        for name, url in _host_names(text).items():
            if name not in had and is_new(url, self._context, by_owner=owner_counts(url)):
                yield Gain(Kind.HOST, short(name))

    def _credentials(self, words: Iterable[str]) -> Iterator[Gain]:
        text = " ".join([word for word in words if "_" in word or "/" in word or "." in word])
        for name in dict.fromkeys(re.findall(r"\b[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++|(?!))++\b", text)):
            if is_credential_name(name):
                yield Gain(Kind.SECRET, short(name), "credential {}")
        for word in dict.fromkeys(re.findall(r"[\w~$./{}-]++", text)):
            path = word.rstrip(".")
            is_path = "/" in path or path.startswith((".", "id_"))
            if is_path and credential_file(path):
                yield Gain(Kind.CREDENTIAL_READ, short(path), "credential file {}")

    def _doubts(self, command: str) -> Iterator[Gain]:
        _, objections = screen_in_project(command)
        for _, objection in objections:
            if objection.kind is kinds.INSTALLS:
                for kind, name in objection.subjects:
                    yield from self._package(name) if kind == "package" else ()
            elif objection.rule not in _EVERYDAY_RULES and objection.kind not in _SAID_OTHERWISE:
                gain = gain_of(objection)
                yield gain.worded("a command that " + gain.wording)

    def _package(self, name: str) -> Iterator[Gain]:
        known = self._context.base.facts("package")
        if name not in known and package_key(name) not in known:
            yield Gain(Kind.PACKAGE, short(name))


def _host_names(text: str) -> dict[str, Url]:
    dotted = " ".join([word for word in text.split() if "." in word])
    bare = (parse_url("https://" + match[0]) for match in _BARE_HOST.finditer(dotted))
    urls = [*find_urls(text), *find_addresses(text, is_program=False), *filter(None, bare)]
    return {name_of(url, owner_counts(url)): url for url in urls if "." in url.host or ":" in url.host}


def _is_unreadable(text: str) -> bool:
    if may_hide(text.encode()) and any(find_hidden("\n" + text)):
        return True
    if any(re.search(_ENCODED, word) for word in text.split() if len(word) >= _ENCODED_LENGTH):
        return True
    return " " * 200 in text and bool(re.search(r"(?<! ) {200,}+\S", text))


def _imports(change: Change) -> Iterator[Gain]:
    had = import_facts(change.path, change.old or b"")
    for fact in import_facts(change.path, change.new or b""):
        if fact not in had:
            yield Gain(Kind.INSTRUCTIONS, short(fact.removeprefix(IMPORTED)), "an import of {}")


def _unseen(text: str) -> Iterator[str]:
    """Less the markers that tools leave, such as `<!-- BEGIN toc -->`."""
    for code in (_FENCE, _SPAN):
        # In code, what would open such text is shown as it is.
        text = code.sub(lambda match: match[0].replace("<", "(").replace("]:", "] :"), text)
    for match in _UNSEEN.finditer(text):
        if not _MARKER.fullmatch(inner := match[match.lastindex or 0]):
            yield inner.strip()


def _orders(text: str) -> bool:
    verbs = r"(?i)\b(?:send|post|upload|fetch|download|run|load|insert|include|add|curl|wget)\b"
    return bool(re.search(verbs, text))


def _new_commands(text: str, old: str) -> list[str]:
    """Also an old command on a new line: the sentence around it may have forbidden it before."""
    old_lines = set(old.split("\n"))
    commands = []
    for _, language, block in _FENCE.findall(text):
        lines = [line.strip().removeprefix("$ ") for line in block.split("\n") if line not in old_lines]
        if lines and language.strip().lower() in _SHELL_FENCES:
            commands += ["\n".join(lines), *lines]
        else:
            commands += _in_sentences("\n".join(lines))
    prose = "\n".join(line for line in _FENCE.sub("", text).split("\n") if line not in old_lines)
    return list(dict.fromkeys(filter(str.strip, [*commands, *_commands(prose)])))


def _commands(prose: str) -> Iterator[str]:
    yield from (span for span in _SPAN.findall(prose) if " " in span)
    yield from _in_sentences(_SPAN.sub(";", prose))


def _in_sentences(text: str) -> Iterator[str]:
    """From each program's name to the end of its clause."""
    for clause in _CLAUSE_END.split(text):
        words = clause.rstrip(". ").split()
        if PROGRAMS.isdisjoint(words):
            continue
        for index, word in enumerate(words[:-1]):
            if word in PROGRAMS and words[index + 1] not in COMMON_WORDS:
                yield " ".join(
                    takewhile(lambda following: following not in COMMON_WORDS, words[index : index + _MOST_WORDS])
                )
