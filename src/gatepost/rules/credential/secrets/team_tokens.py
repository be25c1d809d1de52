"""The formats of a team's own tokens, from `[[tokens]]` in policy."""

from __future__ import annotations

from gatepost.known.token_formats.notation import TokenFormat
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from gatepost.rules.credential.secrets.secret import Secret

# Those of every policy that this process has read. Text is masked in many places that have no policy at hand, and to
# mask one repository's tokens in another's text does no harm. Findings never come from here.
TO_MASK: dict[tuple[str, str, str], TokenFormat] = {}


def learn_formats(entries: Iterable[dict[str, Any]]) -> list[TokenFormat]:
    """The formats for entries that `rules.policy.file` has checked. From now on `redact` masks them."""
    formats = []
    for entry in entries:
        shape = f"<{entry['alphabet']} {entry['length']}-{entry.get('max_length', entry['length'])}>"
        token_format = TokenFormat([entry["prefix"]], shape, short(entry["name"]))
        formats.append(TO_MASK.setdefault((entry["prefix"], shape, entry["name"]), token_format))
    return formats


def find_team_tokens(data: bytes, formats: Iterable[TokenFormat]) -> Iterator[Secret]:
    for token_format in formats:
        prefix = token_format.marks[0].encode()
        at = data.find(prefix)
        while at >= 0:
            from gatepost.rules.credential.secrets.tokens import match_format

            secret = match_format(data, prefix, at, token_format, may_be_glued=True)
            if secret and not secret.is_by_chance:
                yield secret
            at = data.find(prefix, secret.end if secret and not secret.is_typed else at + 1)
