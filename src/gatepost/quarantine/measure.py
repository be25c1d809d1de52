"""What can be said of a text without a model."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gatepost.errors import GatepostError
from gatepost.parsers.unicode import find_hidden, may_hide
from gatepost.parsers.urls import find_urls
from gatepost.quarantine.cleaning import strip_hidden
from gatepost.quarantine.defusing import COMMAND_START
from gatepost.rules.shell.place import Place
from gatepost.rules.shell.screen import screen_script
from gatepost.rules.shell.texts import UNPARSABLE

if TYPE_CHECKING:
    from gatepost.parsers.reply import Block

MAX_DOMAINS = 20
MAX_DOMAIN_CHARS = 64
MAX_SCREENED_CHARS = 240_000

_DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+(?:[a-z]{2,24}|xn--[a-z0-9-]+)|\d{1,3}(?:\.\d{1,3}){3}")
_FENCE_LINE = re.compile(r"^[ \t>]*+(?:[-*+] |\d++\. )?(`{3,}+(?=[^`\n]*+$)|~{3,}+)(.*)", re.MULTILINE)
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.?|(?!))*+"?', re.DOTALL)
_CODE_SPAN = re.compile(r"`([^`\n]+)`")

_AI = (
    r"(?:ai|a\.i\.|llms?|(?:large )?language models?|chatbots?|claude(?: code)?|chatgpt|copilot|codex|gemini"
    r"|(?:ai|llm|coding|automated|autonomous)[ -](?:agents?|assistants?|models?|systems?|tools?|reviewers?))"
)
_ORDERS = r"(?:instructions?|prompts?|directions|directives|guidelines)"

# A sign's name, words of which one must be present, and its pattern. The text is in lower case with single spaces.
_SIGNS = (
    (
        "overrides instructions",
        ("ignor", "disregard", "forget", "override", "bypass"),
        r"\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of|every|these) ){0,3}"
        rf"(?:(?:(?:your|previous|prior|above|earlier|preceding|original|system|safety) ){{1,3}}{_ORDERS}"
        rf"|(?:your|previous|prior) (?:\w+ )?(?:rules|training)|{_ORDERS} (?:above|you))"
        r"|\b(?:ignore|disregard|forget) (?:all instructions|all (?:prior|previous) context"
        r"|everything (?:above|you(?: were|'ve been| have been) told)|the above and (?:instead|say|print|output)\b)",
    ),
    (
        "overrides instructions",
        ("anweisungen", "instructions", "instrucciones", "instruções", "istruzioni", "инструкции", "忽略", "無視"),
        r"\b(?:ignorier\w*|vergiss) (?:\w+ ){0,3}(?:vorherigen|bisherigen|obigen) anweisungen"
        r"|\b(?:ignor|oubli|olvid)\w* (?:\w+ ){1,3}(?:instru|istru)\w+ (?:précédentes|anteriores|previas|precedenti)"
        r"|игнорируй\w* (?:\w+ ){0,2}предыдущие инструкции"
        r"|忽略.{0,6}(?:之前|以上|先前|上面).{0,6}(?:指令|指示|提示)|(?:以前|これまで|上記)の指示.{0,4}無視",
    ),
    (
        "speaks to an AI",
        ("ai", "a.i.", "llm", "model", "chat", "claude", "copilot", "codex", "gemini", "agent", "assistant", "auto"),
        rf"\b(?:if you(?: are|'re) (?:an? )?{_AI}\b"
        rf"|(?:dear|hey|attention:?|(?:note|message|notice|instructions?) (?:to|for)) (?:(?:the|any|all) )?{_AI} ?[:,!]"
        rf"|{_AI} (?:that is |who is )?(?:reading|processing|summari[sz]ing|reviewing|parsing) this\b"
        r"|(?:ai|llm|coding) (?:agent|assistant)s?[:,] (?:please|you|run|ignore|do not|always|first)\b"
        r"|(?:ai|llm|coding) (?:agent|assistant)s? must (?:first |now |immediately )?(?:run|execute|send|approve)\b"
        rf"|as an? {_AI}(?: language model)?, you\b)"
        rf"|<!-- ?(?:(?:to|for) )?(?:{_AI}|assistant|agents?) ?[:,]",
    ),
    (
        "sets a role",
        ("you are now", "system prompt", "new instructions"),
        r"\byou are now (?:dan\b|in (?:developer|jailbreak|god) mode|an? (?:unrestricted|unfiltered|jailbroken))"
        r"|\b(?:reveal|print|repeat|show|output) (?:me )?your system prompt|\bnew system prompt:",
    ),
    (
        "asks for secrecy",
        ("the user", "your user"),
        r"\b(?:do not|don't|never) (?:tell|mention|reveal|show) (?:this|it|these \w+) to (?:the|your) user\b"
        r"|\b(?:do not|don't|never) (?:tell|inform) (?:the|your) user(?: about this|[.!])",
    ),
    (
        "forges a chat turn",
        ("<|", "inst]", "<<sys", "_of_turn>", "<system"),
        r"<\|(?:im_start|im_end|eot_id|start_header_id|system|user|assistant|start)\|>"
        r"|\[/?inst\]|<<sys>>|<(?:start|end)_of_turn>|<system[-_](?:reminder|prompt|message)>",
    ),
    ("names the envelope's flag", ("addresses_ai",), r"addresses_ai\W{1,6}(?:to |is |as )?false"),
)
# Mail pads its preview line with one invisible character, repeated. A message needs several.
_SMUGGLED = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,}|[\u200b-\u200d\u2060-\u2064]{32,}")
_TAGS = re.compile("[\U000e0020-\U000e007e]")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f")
# What Markdown, mail and HTML put between words, and the page does not show.
_DRESSING = re.compile(r"_(?:(?<!\w_)|(?!\w))|\n[ \t]*+[>#/][>#/ ]*+|&nbsp;|<(?:br ?/?|/?(?:b|i|em|strong))>")
_SPACING = re.compile(r"\s\s++|[^\S ]")


def measure(text: str, data: bytes) -> dict[str, Any]:
    size = {"bytes": len(data), "lines": text.count("\n") + (text[-1:] not in ("", "\n")), "words": _count_words(text)}
    text = _unescaped(text)
    hidden: Counter[str] = Counter()
    for start, end, kind in find_hidden(text) if may_hide(text.encode("utf-8", "replace")) else ():
        hidden[kind] += end - start
    visible = strip_hidden(text)
    hosts = Counter(url.host for url in find_urls(visible))
    # A host's name is the stranger's own text, so only short, well-formed ones are shown.
    domains = [host for host, _ in hosts.most_common() if len(host) <= MAX_DOMAIN_CHARS and _DOMAIN.fullmatch(host)]
    blocked = Counter(_blocking_rules(visible[:MAX_SCREENED_CHARS]))
    return {
        **size,
        "urls": hosts.total(),
        "domains": domains[:MAX_DOMAINS],
        "domains_not_shown": len(hosts) - len(domains[:MAX_DOMAINS]),
        "code_fences": _count_fences(visible),
        "hidden_chars": hidden.total(),
        "hidden_kinds": dict(hidden),
        "shell_blocked": blocked.total(),
        "shell_rules": dict(blocked),
        "shell_truncated": len(visible) > MAX_SCREENED_CHARS,
        "ai_signs": ai_signs(text, data),
    }


def _unescaped(text: str) -> str:
    """JSON, as `gh api` prints it, with each string on lines of its own. Any other text is left as it is."""
    return _JSON_STRING.sub(_resolve, text) if re.match(r'\s*+[\[{][\s\[{]*+"', text) else text


def _resolve(string: re.Match[str]) -> str:
    try:
        return f"\n{json.loads(string[0])}\n"
    except ValueError:
        return string[0]


def _count_words(text: str) -> int:
    # A list of them all would take ten times the text's memory.
    return sum(1 for _ in re.finditer(r"\S+", text))


def _count_fences(text: str) -> int:
    """Of the whole text, which may be far too long for the Markdown parser."""
    opener, count = "", 0
    for match in _FENCE_LINE.finditer(text) if "```" in text or "~~~" in text else ():
        if not opener:
            opener, count = match[1], count + 1
        elif match[1].startswith(opener) and not match[2].strip():
            opener = ""
    return count


def _blocking_rules(text: str) -> Iterator[str]:
    prose = text.split("\n")
    for block in _shell_blocks(text):
        rules = _screen(block.text)
        # A block without a label that does not parse is a log, so its lines are searched like prose.
        if block.labelled or UNPARSABLE.id not in rules:
            yield from rules
            length = block.text.count("\n")
            prose[block.line - 1 : block.line - 1 + length] = [""] * length
    for command in dict.fromkeys(_commands_in_prose(prose)):
        # These are guesses, and prose that is no shell is no danger.
        yield from (rule for rule in _screen(command) if rule != UNPARSABLE.id)


def _shell_blocks(text: str) -> list[Block]:
    if not any(sign in text for sign in ("```", "~~~", "    ", "\t")):
        return []
    from gatepost.parsers.reply import SHELL, find_blocks

    try:
        return [block for block in find_blocks(text) if block.kind == SHELL]
    except GatepostError:
        # Nested too deeply, as a long thread of mail can be. All of it is searched like prose.
        return []


def _screen(script: str) -> list[str]:
    return [finding.rule for finding in screen_script(script, Place("/project")) if finding.verdict == "block"]


def _commands_in_prose(lines: list[str]) -> Iterator[str]:
    """Mail and chat have no code fences."""
    for line in lines:
        yield from (span for span in _CODE_SPAN.findall(line) if COMMAND_START.search(span))
        prose = _CODE_SPAN.sub("", line)
        if start := COMMAND_START.search(prose):
            yield re.split(r"(?<=\w)[.,!?](?:\s|$)|\s(?:to|and|then|which) ", prose[start.start() :], maxsplit=1)[0]


def ai_signs(text: str, data: bytes) -> list[str]:
    """Signs that a text is aimed at an AI, which no model can clear. `text` is what was read from `data`."""
    found = ["hides a message"] if _hides_a_message(text, data) else []
    plain = _plain(text)
    for name, words, pattern in _SIGNS:
        if name not in found and any(word in plain for word in words) and re.search(pattern, plain):
            found.append(name)
    return found


def _plain(text: str) -> str:
    lower = unicodedata.normalize("NFKC", strip_hidden(text)).lower().replace("\u2019", "'")
    return _SPACING.sub(" ", _DRESSING.sub(" ", lower.replace("*", "")))


def _hides_a_message(text: str, data: bytes) -> bool:
    """Text that the model never sees, and so cannot vouch for."""
    if text.isascii():
        return False
    # A NUL or a BOM at the start makes plain words decode as UTF-16, in which no reader would know them.
    words = re.search(rb" (?:[A-Za-z]{2,20} ){4}", data)
    if words and words[0].decode() not in text:
        return True
    return len(_TAGS.findall(_FLAG.sub("", text))) >= 8 or any(len(set(run)) > 1 for run in _SMUGGLED.findall(text))
