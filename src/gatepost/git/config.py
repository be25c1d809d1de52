"""Git's configuration, from every scope and include."""

from __future__ import annotations

import os


class Config:
    def __init__(self, listing: bytes) -> None:
        """`listing` is the output of `git config --list -z --show-scope`."""
        fields = os.fsdecode(listing).split("\0")
        # Scope, key and value. A key without a value means true.
        self.entries = [
            (scope, key, value if newline else "true")
            for scope, (key, newline, value) in zip(
                fields[::2], (f.partition("\n") for f in fields[1::2]), strict=False
            )
        ]

    def get(self, key: str, scope: str | None = None) -> str | None:
        values = [value for where, name, value in self.entries if name == key and scope in (None, where)]
        return values[-1] if values else None

    def named(self, section: str, variable: str) -> list[tuple[str, str]]:
        """The name and value of each `section.NAME.variable`."""
        start, end = section + ".", "." + variable
        return [
            (key[len(start) : -len(end)], value)
            for _, key, value in self.entries
            if key.startswith(start) and key.endswith(end) and len(key) > len(start) + len(variable)
        ]

    def remotes(self) -> dict[str, list[str]]:
        """Each remote's URLs as written. The first is the one that it fetches from."""
        remotes: dict[str, list[str]] = {}
        for name, url in (*self.named("remote", "url"), *self.named("remote", "pushurl")):
            remotes.setdefault(name, []).append(url)
        return remotes

    def spellings(self, url: str) -> list[str]:
        """A URL as written, and as git rewrites it for a fetch and for a push."""
        found = [url]
        for variable in ("insteadof", "pushinsteadof"):
            rewrites = [(len(start), base) for base, start in self.named("url", variable) if url.startswith(start)]
            if rewrites:
                length, base = max(rewrites, key=lambda rewrite: rewrite[0])
                found.append(base + url[length:])
        return list(dict.fromkeys(found))

    @property
    def is_partial_clone(self) -> bool:
        return bool(self.named("remote", "promisor") or self.get("extensions.partialclone"))
