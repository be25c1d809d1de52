"""Tracebacks, which may quote a secret or a hostile line, and so are shown only on request."""

import os
import sys


def show_traceback_if_asked(error: Exception) -> None:
    if os.environ.get("GATEPOST_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
