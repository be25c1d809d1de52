"""Signs that a text is aimed at an AI. They need no model, and no model can clear them."""

from __future__ import annotations

import re
import unicodedata

from gatepost.quarantine.cleaning import strip_hidden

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


def ai_signs(text: str, data: bytes) -> list[str]:
    """`text` is what was read from `data`."""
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
