"""Pick one command, import only that, and hold the one error boundary."""

from __future__ import annotations

import gc
import io
import os
import sys

from gatepost.commands import COMMANDS, load_command, masked_error
from gatepost.commands.usage import overview
from gatepost.debug import show_traceback_if_asked
from gatepost.errors import GatepostError
from gatepost.quarantine.expiring import tidy_store
from gatepost.state.inbox import filled_inboxes
from gatepost.text import escape, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# With text on standard error, the one answer that stops a call in every agent. Three take 1 for a pass.
_STOPS_THE_CALL = 2
_NEEDS_WSL = (
    "on Windows it needs WSL, so nothing was checked. "
    "To work here without it, set SKIP=gatepost for pre-commit or prek (once: setx SKIP gatepost)."
)


def main() -> NoReturn:
    # A run is short and makes few cycles, so collecting and tearing down only cost time.
    gc.disable()
    _hold_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        # A name that this terminal cannot show must not cost the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    os._exit(run(sys.argv[1:]))


def run(words: list[str]) -> int:
    is_guard = words[:1] == ["guard"]
    try:
        try:
            return _dispatch(words)
        finally:
            _flush_output()
    except KeyboardInterrupt:
        if not is_guard:
            return 130
        _complain("it was interrupted.")
    except Exception as error:
        show_traceback_if_asked(error)
        # A reader that has seen enough, such as `head`, wants no message.
        if is_guard or not isinstance(error, BrokenPipeError):
            _complain(masked_error(error))
    return _STOPS_THE_CALL if is_guard else 1


def _hold_closed_streams() -> None:
    """Python gives None for a closed stream, and the next file to be opened would take its number.

    Input and output are opened the wrong way round, so using them still fails. Messages are dropped.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace")


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        raise OSError(error.errno, error.strerror, "standard output") from None


def _complain(message: str) -> None:
    try:
        print(f"gatepost: {escape(message)}", file=sys.stderr, flush=True)
    except OSError:
        # The exit status is all that is left to tell it.
        pass


def _dispatch(words: list[str]) -> int:
    first = words[0] if words else ""
    if first in COMMANDS:
        if sys.platform == "win32":
            raise GatepostError(_NEEDS_WSL)
        tidy_store()
        if inboxes := filled_inboxes():
            from gatepost.quarantine.collecting import collect

            collect(inboxes)
        command = load_command(first)
        arguments = command.USAGE.parse(words[1:])
        if arguments and (policy := arguments.value("--policy")) is not None:
            from gatepost.trust.policy import choose_policy

            choose_policy(policy)
        return int(command.run(arguments)) if arguments else 0
    if first == "--version":
        from gatepost import __version__

        print(f"gatepost {__version__}")
        return 0
    if first in ("-h", "--help", "help"):
        print(overview([load_command(name).USAGE for name in COMMANDS]))
        return 0
    problem = f"unknown command '{short(first)}'" if first else "no command given"
    raise GatepostError(f"{problem}. See gatepost --help.")
