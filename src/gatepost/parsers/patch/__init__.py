"""Patches from outside git's object store: reading them, and applying them in memory."""


def looks_like_patch(data: bytes) -> bool:
    """Whether text has a diff's file header, understood or not."""
    text = b"\n" + data
    return b"\ndiff --" in text or (b"\n--- " in text and b"\n+++ " in text)
