"""What a job's steps leave on its runner, and where a marked value can end up."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from gatepost.model.command import resolve_path
from gatepost.parsers.globs import fits_glob
from gatepost.parsers.urls import Url
from gatepost.rules.ci.dangers.marks import Mark, Sort
from gatepost.rules.ci.runner import WORKSPACE

# Marks the bare host that a login names.
REGISTRY_SCHEME = "oci"
# The name of a mark for text that a step gets from the forge, whatever started the run.
FETCHED_TEXT = "fetched from an issue or pull request"
FETCHED = Mark(Sort.STRANGERS_TEXT, FETCHED_TEXT)


class Use(Enum):
    RUN = auto()
    SENT = auto()
    PRINTED = auto()
    # In an issue, a comment or a gist.
    POSTED = auto()
    GIVEN_TO_AGENT = auto()
    # The job runs something in a folder that holds a pull request's code.
    RUN_FROM_CHECKOUT = auto()


class Sink(NamedTuple):
    use: Use
    marks: set[Mark]
    urls: Sequence[Url] = ()
    # The agent's name, and the command line that starts it or that sends.
    agent: str = ""
    arguments: str = ""


class Machine:
    """What one job's steps leave behind for the next."""

    def __init__(self) -> None:
        self.files: dict[str, set[Mark]] = {}
        # Set through GITHUB_ENV.
        self.variables: dict[str, str] = {}
        # The folders that hold a pull request's code.
        self.checkouts: set[str] = set()
        # Those that hold what a pull request's own run uploaded.
        self.artifacts: set[str] = set()
        self.checkout_conditions: tuple[object, ...] = ()
        self.has_fetched_code = False
        self.has_run_checkout = False

    def marks_below(self, path: str) -> set[Mark]:
        globs = (path, path.rstrip("/") + "/*", path.replace("**/", ""))
        held = (marks for name, marks in self.files.items() if any(fits_glob(name, glob) for glob in globs))
        return set().union(*held)

    def uploaded(self, patterns: list[str]) -> set[Mark]:
        """What an artifact of those paths would hold."""
        wanted = [resolve_path(WORKSPACE, each) for each in patterns if each and not each.startswith("!")]
        left_out = [resolve_path(WORKSPACE, each[1:]) for each in patterns if each.startswith("!")]
        return set().union(*map(self.marks_below, wanted)).difference(*map(self.marks_below, left_out))

    def is_in_checkout(self, folder: str, words: str) -> bool:
        """A checkout beside the repository's own counts only for what starts there, or names a file in it."""
        for checkout in self.checkouts:
            name = re.escape(checkout.rpartition("/")[2])
            if f"{folder}/".startswith(f"{checkout}/") or re.search(rf"(?:^|[ =/]){name}(?:/| |$)", words):
                return True
        return False
