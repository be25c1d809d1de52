"""Mask secret values in text that is about to be shown."""

from __future__ import annotations

from gatepost.rules.secrets.finder import find_encoded_secrets, find_secrets

_MASK = b"[redacted]"
_KEY_LINE_LENGTHS = (64, 70)


def redact(text: str) -> str:
    """The same lines, with each secret value masked. In doubt it masks."""
    data = text.encode("utf-8", "surrogatepass")
    secrets = [*find_secrets(data, holds_credentials=False), *find_encoded_secrets(data)]
    pieces = []
    done = 0
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if secret.end > done:
            start = max(secret.start, done)
            first, *others = data[start : secret.end].split(b"\n")
            pieces += [data[done:start], b"\n".join([_MASK if first else b"", *map(_mask_line, others)])]
            done = secret.end
    pieces.append(data[done:])
    return b"".join(pieces).decode("utf-8", "surrogatepass")


def _mask_line(line: bytes) -> bytes:
    """Keeps the column that a diff puts first."""
    sign = line[:1] if line[:1] in b"+- " else b""
    return sign + _MASK if line[len(sign) :].strip() else line
