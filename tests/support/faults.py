"""Run the real program with a fault at one of its writes.

As a script: `faults.py FAULT N WORDS...`. The Nth write, or with N = 0 every write, meets the fault.
"""

import errno
import os
import signal
import sys

UNHARMED = "there was no such write"
_ERRORS = {"full disk": errno.ENOSPC, "read-only": errno.EROFS}
_CHANGES = ("os.rename", "os.link", "os.symlink", "os.remove", "os.rmdir")


def faulty(fault, nth, *words):
    """The command line. `fault` is "kill", "full disk" or "read-only"."""
    return [sys.executable, "-B", "-P", __file__, fault, str(nth), *words]


def _is_write(event, arguments):
    if event == "open":
        return arguments[2] & os.O_CREAT and isinstance(arguments[0], str)
    if event == "os.posix_spawn":
        return "--local" in arguments[1] or "--file" in arguments[1]
    return event in _CHANGES or (event == "os.mkdir" and not os.path.isdir(arguments[0]))


def _main(fault, nth, *words):
    from gatepost.cli import run

    writes = 0

    def interfere(event, arguments):
        nonlocal writes
        # Nothing reads a temporary file until its rename, so a fault there stands for any before it.
        is_aside = event == "open" and str(arguments[0]).endswith(".tmp")
        if _is_write(event, arguments) and not (is_aside and int(nth)):
            writes += 1
            if int(nth) in (0, writes):
                if fault == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(_ERRORS[fault], os.strerror(_ERRORS[fault]), str(arguments[0]))

    sys.addaudithook(interfere)
    status = run(list(words))
    if writes < int(nth):
        print(UNHARMED)
    sys.exit(status)


if __name__ == "__main__":
    _main(*sys.argv[1:])
