"""New code that reaches for credentials, and whether the same change to that file sends data out."""

from __future__ import annotations

from gatepost.known.file_kinds import is_script, is_source
from gatepost.rules.credential.reads.keywords import ENVIRONMENT, NAME_ENDS, SHELL_DUMPS, STORE_PARTS
from gatepost.rules.credential.reads.reference import COMPUTED, COPY, STORE, VARIABLE, around
from gatepost.text import listing, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.model.change import Change, Excerpt
    from gatepost.model.context import Context
    from gatepost.model.finding import Finding
    from gatepost.rules.credential.reads.reference import Reference
    from gatepost.rules.trigger import Hit

# Past this many in a file they all count, since each closer look reads a whole line or file.
_MOST_EXAMINED = 200
_MOST_COMPUTED = 20


def scan(change: Change, excerpt: Excerpt, hits: list[Hit], context: Context) -> Iterable[Finding]:
    if excerpt is not change.excerpts[0]:
        return ()
    in_shell = not is_source(change.path) and not _has_source_interpreter(excerpt.whole)
    if in_shell and not (is_script(change.path, excerpt.whole) or change.name == "package.json"):
        return ()
    if not in_shell and all(keyword in NAME_ENDS for keyword, _ in hits):
        return ()
    references = _find_references(excerpt.data, hits, in_shell=in_shell)
    if any(each.kind == VARIABLE for each in references):
        known = context.base.facts("variable")
        references = [each for each in references if each.kind != VARIABLE or each.what not in known]
    if all(each.kind == COPY for each in references) and not (references and _may_send(excerpt.data)):
        return ()
    return _judge(change, excerpt, references, in_shell)


def sent_credentials(code: bytes) -> tuple[list[str], list[str]]:
    """What a program does with stores or the whole environment, and its credential variables, if it also sends."""
    from gatepost.rules.credential.reads.sending import find_keywords, find_sends

    if not (sends := find_sends(code)):
        return [], []
    hits = find_keywords(code)
    references = _find_references(code, hits, in_shell=False)[:_MOST_EXAMINED]
    stores = [each.what for each in references if each.kind == STORE]
    if any(each.kind == COPY and _is_sent(each, sends) for each in references):
        stores.append("dumps the environment")
    return list(dict.fromkeys(stores)), [each.what for each in references if each.kind == VARIABLE]


def _find_references(data: bytes, hits: list[Hit], *, in_shell: bool) -> list[Reference]:
    """Of every kind, comments and all."""
    from gatepost.rules.credential.reads.stores import find_reader, find_shell_dump, find_store
    from gatepost.rules.credential.reads.variables import find_expansion, find_quoted_name, find_reads

    found: list[Reference | None] = []
    names = []
    for keyword, at in hits:
        if keyword in NAME_ENDS:
            names.append(_inside_name(keyword, at))
        elif keyword in ENVIRONMENT:
            found += find_reads(data, keyword, at)
        elif keyword in STORE_PARTS:
            found.append(find_store(data, STORE_PARTS[keyword], at, in_shell=in_shell))
        elif keyword in SHELL_DUMPS:
            found.append(find_shell_dump(data, keyword, at, in_shell=in_shell))
        else:
            found.append(find_reader(data, keyword, at, in_shell=in_shell))
    if in_shell:
        found += (find_expansion(data, at) for at in names)
    elif computed := [each for each in found if each and each.kind == COMPUTED][:_MOST_COMPUTED]:
        found += (find_quoted_name(data, at, computed) for at in names)
    return sorted((each for each in found if each and each.kind != COMPUTED), key=lambda each: each.at)


def _inside_name(keyword: str, at: int) -> int:
    """An offset within the variable's name, which some keywords only lead up to."""
    if keyword == "$env:":
        return at + len(keyword)
    return at + len(keyword) - 1 if keyword.startswith("$") else at


def _has_source_interpreter(data: bytes) -> bool:
    return data.startswith(b"#!") and any(
        name in data[:100].partition(b"\n")[0] for name in (b"python", b"node", b"ruby", b"perl", b"php", b"deno")
    )


def _may_send(data: bytes) -> bool:
    from gatepost.rules.credential.reads.sending import find_sends

    return bool(find_sends(data))


def _judge(change: Change, excerpt: Excerpt, references: list[Reference], in_shell: bool) -> Iterator[Finding]:
    from gatepost.parsers.comments import without_comments
    from gatepost.rules.credential.reads.sending import find_sends

    code = without_comments(change.path, excerpt.whole.decode("utf-8", "replace"))
    lines = code.split("\n")
    if len(references) <= _MOST_EXAMINED:
        references = [each for each in references if each.spelling.decode() in lines[excerpt.line_at(each.at) - 1]]
        if in_shell:
            references = [each for each in references if not _is_set_by_script(each, code)]
    if not references:
        return
    sends = find_sends("\n".join(lines[number - 1] for number, _ in excerpt.lines()).encode())
    if len(references) <= _MOST_EXAMINED:
        references = [each for each in references if each.kind != COPY or _is_sent(each, sends)]
    if sends and references:
        yield _finding(change, excerpt, references, sends)
        return
    yield from _unsent_findings(change, excerpt, references)


def _unsent_findings(change: Change, excerpt: Excerpt, references: list[Reference]) -> Iterator[Finding]:
    from gatepost.parsers.comments import without_comments

    if len(references) <= _MOST_EXAMINED and change.old:
        earlier = without_comments(change.path, change.old_text)
        references = [each for each in references if each.kind != STORE or _place(excerpt, each) not in earlier]
    for kind in (STORE, VARIABLE):
        if group := [each for each in references if each.kind == kind]:
            yield _finding(change, excerpt, group, [])


def _is_set_by_script(reference: Reference, code: str) -> bool:
    """A script's own variable is not the caller's, unless it starts from the caller's value."""
    if reference.kind != VARIABLE:
        return False
    import re

    name = reference.what
    assignment = re.search(rf"(?<![\w${{]){name}(?:=| :?= )(.*)|\bread\b.{{0,80}} {name}\b", code)
    return assignment is not None and not re.search(rf"\$[{{(]?{name}\b", assignment[1] or "")


def _is_sent(copy: Reference, sends: list[str]) -> bool:
    import re

    names = "|".join(re.escape(name.lower()) for name in (copy.what, copy.spelling.decode().strip("()")) if name)
    as_a_whole = re.compile(rf"(?<![\w.])(?:{names})(?!\w|\s?=|:|\[|\.(?!items|copy|encode|to_?[hjso])|\([^)])")
    return any(as_a_whole.search(_arguments(send)) for send in sends)


def _arguments(send: str) -> str:
    """Up to the first line end at which the call's brackets are closed."""
    text = ""
    for line in send.split("\n"):
        text += line + " "
        if text.count("(") <= text.count(")"):
            break
    return text


def _place(excerpt: Excerpt, reference: Reference) -> str:
    """The reference up to the end of its string, by which it is known again in an earlier version."""
    _, after = around(excerpt.data, reference.at)
    return after.partition(b")")[0].decode("utf-8", "replace").rstrip()


def _finding(change: Change, excerpt: Excerpt, references: list[Reference], sends: list[str]) -> Finding:
    from gatepost.model.gain import Gain, Kind
    from gatepost.rules.credential import texts as credential
    from gatepost.rules.credential.reads.sending import MOST_SENDS

    names = list(dict.fromkeys(each.what for each in references if each.kind == VARIABLE))
    deeds = list(
        dict.fromkeys(
            "dumps the environment" if each.kind == COPY else each.what for each in references if each.kind != VARIABLE
        )
    )
    rule = credential.SENT if sends else credential.VARIABLE if names else credential.STORE
    lines = [b"".join(around(excerpt.data, each.at)).strip() for each in references if each.kind != VARIABLE]
    sent = [send.partition("\n")[0] for send in sends] if len(sends) < MOST_SENDS else change.edit()
    gains = [Gain(Kind.SECRET, short(name, 60), "reads {}") for name in names]
    gains += [Gain(Kind.CREDENTIAL_READ, deed, "{}") for deed in deeds]
    if sends:
        gains.append(Gain(Kind.CONNECTION, wording="sends data out"))
    if names:
        deeds.append(f"reads {listing([short(name, 60) for name in names])} (new to the repository)")
    return rule.finding(
        f"New code {listing(deeds)}" + (", and the same change sends data out" if sends else ""),
        path=change.path,
        line=excerpt.line_at(references[0].at),
        content=[*names, *lines, *sent],
        subjects=[("variable", name) for name in names],
        gains=gains,
    )
