"""The layout that TOML lockfiles share: an array of tables, each of which starts with its name."""

SEPARATOR = b"\n[[package"


def entry_names(entry: bytes) -> list[bytes] | None:
    header, _, rest = entry.partition(b'\nname = "')
    # Anything else may be a table of the entry before, or run on into the next.
    if header not in (b"]]", b"s]]") or b'"""' in entry or b"'''" in entry:
        return None
    if entry.count(b"\n[") != entry.count(b"\n[package"):
        return None
    return [rest[: rest.find(b'"')]]
