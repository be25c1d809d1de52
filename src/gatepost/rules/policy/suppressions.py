"""Other scanners' config and ignore lists, and the comments that make them skip a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from gatepost.known.file_kinds import is_doc, is_test
from gatepost.model.change import Change, Excerpt
from gatepost.model.context import Context
from gatepost.model.finding import Finding
from gatepost.model.gain import Gain, Kind
from gatepost.parsers.documents import kind_of
from gatepost.parsers.powers import Power
from gatepost.parsers.values import at, items, table, without
from gatepost.rules.policy.texts import SUPPRESSION
from gatepost.rules.policy.triggers import CODE_MARKS, SECRET_MARKS
from gatepost.rules.shared.comparison import judge_watch
from gatepost.rules.shared.powers import TEXT, Watch, read_settings
from gatepost.text import count, listing

_COMMENT = re.compile(r"#|//|/\*|<!--|-- |;|\bREM\b")
_STRING = re.compile(r""""(?:[^"\\]|\\.|(?!))*+"|'(?:[^'\\]|\\.|(?!))*+'|`[^`]*+`""")


def judge(change: Change, context: Context) -> Iterator[Finding]:
    if "/workflows/" in change.path:
        # A workflow that runs the scanner is often named after it.
        return iter(())
    if change.name.endswith("ignore"):
        watch = Watch(SUPPRESSION, _read_ignore_list, TEXT)
    elif change.name == ".secrets.baseline":
        watch = Watch(SUPPRESSION, _read_baseline, "json")
    else:
        watch = Watch(SUPPRESSION, read_settings, kind_of(change.path) or "yaml")
    return judge_watch(change, context, watch)


def _read_ignore_list(text: str) -> Iterator[Power]:
    for line in map(str.strip, text.split("\n")):
        if line and not line.startswith("#"):
            yield Power(Gain(Kind.SUPPRESSION, wording="an entry that a scanner will skip"), line)


def _read_baseline(baseline: object) -> Iterator[Power]:
    """detect-secrets rewrites the date and the line numbers by itself."""
    yield from read_settings(without(baseline, "results", "generated_at", "version") or None)
    for path, results in table(baseline, "results").items():
        for result in items(results):
            yield Power(
                Gain(Kind.SUPPRESSION, wording="a secret that a scanner will skip"), [path, at(result, "hashed_secret")]
            )


def scan(change: Change, excerpt: Excerpt, hits: list[tuple[str, int]], context: Context) -> Iterator[Finding]:
    if excerpt.binary:
        return
    # Tests are full of what code scanners dislike, and docs explain these comments.
    marks = SECRET_MARKS if is_test(change.path) or is_doc(change.path) else (*SECRET_MARKS, *CODE_MARKS)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, marks))})(?![\w-])", re.IGNORECASE)
    doc = is_doc(change.path)
    found = {number: line for number, line in excerpt.lines() if _mark_in(line, pattern, doc)}
    if found:
        kept = set(change.new_text.split("\n"))
        gone = [line for line in change.old_text.split("\n") if line not in kept and _mark_in(line, pattern, doc)]
        found = _without_edited(found, gone)
    if not found:
        return
    used = list(dict.fromkeys(_mark_in(line, pattern, doc) for line in found.values()))
    yield SUPPRESSION.finding(
        f"A comment makes a scanner skip {count(len(found), 'new line')}: {listing(used)}.",
        content=[line.strip() for line in found.values()],
        path=change.path,
        line=min(found),
        gains=[Gain(Kind.SUPPRESSION, mark, "{}") for mark in used],
    )


def _without_edited(added: dict[int, str], gone: list[str]) -> dict[int, str]:
    """A line that had such a comment and still starts the same way was only edited."""
    edited = Counter(map(_first_word, gone))
    new = {}
    for number, line in added.items():
        if edited[_first_word(line)] > 0:
            edited[_first_word(line)] -= 1
        else:
            new[number] = line
    return new


def _mark_in(line: str, pattern: re.Pattern[str], doc: bool) -> str:
    """The mark, where it stands in a comment and not in a string or a quotation."""
    if not pattern.search(line):
        return ""
    code = _STRING.sub('""', line) if len(line) < 2000 else line
    comment = re.search("<!--", code) if doc else _COMMENT.search(code)
    mark = pattern.search(code, comment.end()) if comment else None
    if not comment or not mark:
        return ""
    # On a line that is all comment, a mark in the middle of a sentence is talk about it.
    lead = code[: mark.start()].removesuffix("pragma: ").rstrip()
    is_talk = not code[: comment.start()].strip() and lead[-1:] not in "#/*-;"
    return "" if is_talk else mark[0].lower()


def _first_word(line: str) -> str:
    word = re.search(r"\w+", line)
    return word[0] if word else ""
