"""How a shim tells the outer wrapper that its program runs."""

from __future__ import annotations

import os

from gatepost.fence.scratch import scratch_path

VARIABLE = "GATEPOST_FENCE_FLAG"


class Flag:
    """What a shim raises: a named pipe, to which it writes the first words of its call."""

    def __init__(self) -> None:
        self.path = scratch_path()
        os.mkfifo(self.path, 0o600)
        # Open for writing too, so that it never reads as ended.
        self.descriptor = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)
        # The label of the latest call that brings outside text in.
        self.source = ""
        self.saw_credential = False

    def read(self) -> None:
        try:
            calls = os.fsdecode(os.read(self.descriptor, 1 << 16))
        except BlockingIOError:
            return
        from gatepost.fence.programs import brings_outside_text, may_print_credential, source_label

        self.saw_credential |= may_print_credential(calls)
        for words in filter(None, map(str.split, calls.split("\n"))):
            if brings_outside_text(words):
                self.source = source_label(words)

    def close(self) -> None:
        self.remove()
        os.close(self.descriptor)

    def remove(self) -> None:
        try:
            os.unlink(self.path)
        except FileNotFoundError:
            pass


def tell_outer_wrapper(call: str) -> None:
    """Raise its flag as a shim would, if there is one."""
    try:
        descriptor = os.open(os.environ[VARIABLE], os.O_WRONLY | os.O_NONBLOCK)
        os.write(descriptor, os.fsencode(call[:400]) + b"\n")
        os.close(descriptor)
    except (KeyError, OSError):
        pass
