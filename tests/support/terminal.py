"""Run a program as a person at a terminal would."""

import os
import pty
import subprocess

from tests.support.repo import GATEPOST


def at_terminal(*argv, cwd, typed="", env=None):
    """Standard input is a terminal on which `typed` has been typed."""
    keyboard, terminal = pty.openpty()
    # End-of-file answers any further question with no.
    os.write(keyboard, typed.encode() + b"\x04" * 50)
    try:
        done = subprocess.run(
            [str(word) for word in argv],
            cwd=cwd,
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | (env or {}),
            encoding="utf-8",
            timeout=120,
        )
    finally:
        os.close(keyboard)
        os.close(terminal)
    done.output = done.stdout
    return done


def approve_all(repo):
    """One `gatepost approve --all`, answered yes. Gives what the person saw."""
    done = at_terminal(GATEPOST, "approve", "--all", cwd=repo.path, typed="y\n")
    assert done.returncode == 0 and "Approved" in done.output, done.output
    return done.output
