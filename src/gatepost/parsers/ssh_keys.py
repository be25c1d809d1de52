"""SSH public keys, as a `.pub` file or an allowed-signers line has them."""

_KEY_TYPES = ("ssh-", "ecdsa-", "sk-")


def public_key(line: str) -> str | None:
    """The type and the key, without the name before or the comment after."""
    words = line.split()
    for kind, key in zip(words, words[1:], strict=False):  # noqa: RUF007
        if kind.startswith(_KEY_TYPES) and key.startswith("AAAA"):
            return f"{kind} {key}"
    return None
