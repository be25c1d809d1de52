"""Values worth following stand in a text as marks, which the shell parser carries along like any other word."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from gatepost.parsers.urls import Url

# Digits survive quoting and changes of letter case.
_MARK = re.compile(r"_70([1-8])(\d{1,1000})07_")
_MAX_NAME = 400


class Sort(IntEnum):
    """A mark's name says which field, secret or host it is."""

    STRANGERS_TEXT = 1
    STRANGERS_CODE = 2
    SECRET = 3
    DOWNLOAD = 4
    ENCODED = 5
    OTHER = 6
    # It may hold a secret, as the environment or a credential file does. Only sending it away is a danger.
    PRIVATE = 7
    # The answer to whether whoever started the run may write.
    ACTORS_RIGHTS = 8


class Mark(NamedTuple):
    sort: Sort
    name: str = ""

    def __str__(self) -> str:
        return f"_70{self.sort.value}{int.from_bytes(self.name.encode(errors='replace')[:_MAX_NAME])}07_"


SOME_VALUE = str(Mark(Sort.OTHER))
ALL_SECRETS = Mark(Sort.SECRET, "*")


def download_mark(url: Url) -> Mark:
    return Mark(Sort.DOWNLOAD, f"{url.scheme}://{url.host}{url.path}")


def marks_in(text: str) -> set[Mark]:
    marks = set()
    for sort, digits in _MARK.findall(text):
        if int(sort) == Sort.OTHER:
            continue
        number = int(digits)
        marks.add(Mark(Sort(int(sort)), number.to_bytes((number.bit_length() + 7) // 8).decode(errors="replace")))
    return marks


def names_of(marks: set[Mark], sort: Sort) -> list[str]:
    return sorted(mark.name for mark in marks if mark.sort is sort)


def as_text(marks: set[Mark]) -> str:
    return "".join(map(str, sorted(marks))) or SOME_VALUE


def without_marks(text: str, instead: str = "") -> str:
    return _MARK.sub(instead, text)
