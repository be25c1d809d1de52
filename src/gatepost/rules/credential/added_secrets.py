"""Secret values that a change adds to a file."""

from __future__ import annotations

from gatepost.known.credential_paths import holds_credentials, is_secret_store, is_template
from gatepost.model.change import Change, Excerpt
from gatepost.rules.credential.secrets.finder import Finder, worth_reading
from gatepost.rules.credential.secrets.secret import NAMED_VALUE, PRIVATE_KEY, TOKEN
from gatepost.rules.credential.triggers import needs_whole_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from gatepost.model.context import Context
    from gatepost.model.finding import Finding
    from gatepost.rules.credential.secrets.secret import Secret
    from gatepost.rules.trigger import Hit

_MOST_FINDINGS = 20
_MOST_STORED = 200
# How DER and OpenSSH keys start in base64.
_KEY_BODIES = (b"MI", b"b3Blbn")


def scan(change: Change, excerpt: Excerpt, hits: list[Hit], context: Context) -> Iterable[Finding]:
    if not (hits := worth_reading(excerpt.data, hits)):
        return ()
    finder = _finder(change, context)
    if not finder.finds_by_keywords(excerpt.data, hits):
        return ()
    return _report(change, excerpt, _but_edited_keys(change, finder.find(excerpt.data, hits)), finder)


def judge(change: Change, context: Context) -> Iterator[Finding]:
    """What no keyword in the added lines leads to: base64, most formats, and the file as a whole."""
    finder = _finder(change, context)
    for excerpt in change.excerpts:
        if finder.finds_without_keywords(excerpt.data) and not finder.finds_by_keywords(excerpt.data):
            yield from _report(change, excerpt, _but_edited_keys(change, finder.find(excerpt.data)), finder)
        yield from _report(change, excerpt, finder.find_encoded(excerpt.data), finder)
        if needs_whole_file(change, excerpt):
            whole = Excerpt(excerpt.whole, binary=excerpt.binary)
            yield from _report(change, whole, _only_in_whole_file(change, excerpt, finder), finder)


def _finder(change: Change, context: Context) -> Finder:
    return Finder(
        change.path,
        holds_credentials=_holds_real_credentials(change),
        team_formats=context.token_formats,
        with_typed=True,
    )


def _but_edited_keys(change: Change, secrets: list[Secret]) -> list[Secret]:
    """`judge` compares the whole keys of an edited file."""
    return [secret for secret in secrets if not (change.parents and _is_key(secret, change.excerpts[0].whole))]


def _is_key(secret: Secret, whole: bytes) -> bool:
    """A body on one line is a token too, where the added lines lack its header."""
    if secret.kind != TOKEN or not secret.yields or not secret.value.startswith(_KEY_BODIES):
        return secret.kind == PRIVATE_KEY
    at = whole.find(secret.value)
    above = whole[max(at - 100, 0) : max(at, 0)].rstrip().rpartition(b"\n")[2]
    return b"-----BEGIN " in above and above.endswith(b"PRIVATE KEY-----")


def _only_in_whole_file(change: Change, excerpt: Excerpt, finder: Finder) -> Iterator[Secret]:
    """A new body under a key's header, a new value under an old name, and a value that its file makes a secret."""
    from gatepost.rules.credential.secrets.stores import find_stored_values

    in_whole = finder.find(excerpt.whole)
    if change.parents:
        in_added_lines = {secret.value for secret in _but_edited_keys(change, finder.find(excerpt.data))}
        yield from (secret for secret in in_whole if secret.value not in in_added_lines)
    if not (stored := list(find_stored_values(change.path, excerpt.whole))):
        return
    taken = bytearray(len(excerpt.whole))
    for secret in (*in_whole, *finder.find_encoded(excerpt.whole)):
        taken[secret.start : secret.end] = b"\1" * (secret.end - secret.start)
    for secret in stored:
        if not any(taken[secret.start : secret.end]):
            yield secret


def _holds_real_credentials(change: Change) -> bool:
    whole = change.excerpts[0].whole if change.name.endswith((".yml", ".yaml")) else b""
    # The first test is much the quicker on a lockfile.
    is_manifest = is_secret_store(change.path, whole) and b"\nkind: Secret\n" in b"\n" + whole
    return (is_manifest or holds_credentials(change.path)) and not _illustrates(change.path)


def _illustrates(path: str) -> bool:
    from gatepost.known.file_kinds import is_test

    return is_test(path) or is_template(path) or path.lower().endswith((".md", ".rst", ".test", ".testing"))


def _counts(secret: Secret, path: str, data: bytes) -> bool:
    from gatepost.rules.credential.secrets.look_alikes import is_in_picture_link
    from gatepost.rules.credential.secrets.values import is_disguised_stand_in

    if (secret.kind == NAMED_VALUE or secret.value.startswith(b"eyJ")) and is_in_picture_link(data, secret.start):
        return False
    is_chosen = not secret.generated or is_disguised_stand_in(secret.value.decode("ascii", "replace"))
    return not (is_chosen and _illustrates(path))


def _as_stored(path: str, excerpt: Excerpt, secrets: list[Secret]) -> list[Secret]:
    """A secret that `yields` does so to a store's value too, since users' exceptions are bound to that."""
    if any(secret.yields for secret in secrets) and is_secret_store(path, excerpt.whole):
        from gatepost.rules.credential.secrets.stores import find_stored_values

        stored = list(find_stored_values(path, excerpt.whole))[:_MOST_STORED]
        for secret in (secret for secret in secrets if secret.yields):
            written = excerpt.data[secret.start : secret.end]
            if holder := next((each for each in stored if written in each.value), None):
                secret.kind, secret.value = holder.kind, holder.value
    return secrets


def _report(change: Change, excerpt: Excerpt, secrets: Iterable[Secret], finder: Finder) -> Iterator[Finding]:
    fresh: dict[bytes, Secret] = {}
    for secret in _as_stored(change.path, excerpt, list(secrets)):
        if _counts(secret, change.path, excerpt.data):
            fresh.setdefault(secret.value, secret)
    for value in (*_earlier_values(change, finder), *_sealed_values(change)) if fresh else ():
        fresh.pop(value, None)
    ordered = list(fresh.values())
    for index, secret in enumerate(ordered[:_MOST_FINDINGS], 1):
        group = [secret] if index < _MOST_FINDINGS else ordered[index - 1 :]
        more = f", and {len(group) - 1} more secrets follow" if len(group) > 1 else ""
        line = None if excerpt.binary else excerpt.line_at(secret.start)
        yield secret_finding(group, f"{secret.label} is added{more}", change.path, line)


def secret_finding(secrets: list[Secret], message: str, path: str, line: int | None) -> Finding:
    from gatepost.model.gain import Gain, Kind
    from gatepost.rules.credential.texts import BY_KIND

    first = secrets[0]
    return BY_KIND[first.kind].finding(
        message,
        path=path,
        line=line,
        content=[each.value for each in secrets],
        gains=[Gain(Kind.LEAK, first.label, "{}")],
    )


def _sealed_values(change: Change) -> Iterator[bytes]:
    from gatepost.rules.credential.secrets.stores import sealed_values

    return sealed_values(change.excerpts[0].whole)


def _earlier_values(change: Change, finder: Finder) -> Iterator[bytes]:
    """A secret that the file had already is not added by an edit to its line."""
    from gatepost.rules.credential.secrets.stores import find_stored_values

    for parent in change.parents:
        for excerpt in Change(change.path, None, parent).excerpts:
            data = excerpt.data
            for secret in (*finder.find(data), *finder.find_encoded(data), *find_stored_values(change.path, data)):
                yield secret.value
