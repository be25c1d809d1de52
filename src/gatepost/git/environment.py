"""An environment for a scratch repository."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def only_environment(environment: dict[str, str]) -> Iterator[None]:
    """GitPython passes on every variable, and `GIT_DIR` or `GIT_INDEX_FILE` would aim it at the user's repository."""
    saved = dict(os.environ)
    os.environ.clear()
    os.environ.update(environment)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)
