"""The lines of a file whose syntax is a statement a line."""

from __future__ import annotations

from gatepost.parsers.documents import DocumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def numbered_lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Each without its trailing space. Raises `DocumentError`."""
    for number, line in enumerate(map(str.rstrip, data.decode("utf-8", "replace").split("\n")), 1):
        # Editors end a line there, and of the package managers some do and some do not.
        if "\r" in line:
            raise DocumentError("it has a carriage return without a line feed", number)
        yield number, line
