"""Run a command inside a fence: always, or as the outer wrapper, only once it brings outside text in."""

from __future__ import annotations

import os

from gatepost.fence.child import Child, identity
from gatepost.fence.flag import VARIABLE, Flag, tell_outer_wrapper
from gatepost.fence.layout import lay_out, listed_programs
from gatepost.fence.saved import SavedText
from gatepost.fence.scratch import has_no_reader, write_all
from gatepost.fence.shells import ShellCall, path_with_shims, users_shell
from gatepost.fence.signals import ignore_signals
from gatepost.known.programs.index import FORGES
from gatepost.text import rough_words, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gatepost.fence.block import Fence
    from gatepost.fence.masking import MaskedStream

# The identity of the pipe that the outer wrapper reads.
OUTPUT_VARIABLE = "GATEPOST_FENCE_OUTPUT"
# Bare, a command can still write errors when the reader of its output has gone. Past this it is told as well.
_MOST_UNREAD_ERRORS = 1 << 16


def fence_command(argv: Sequence[str], limit: int) -> int:
    from gatepost.fence.programs import source_label
    from gatepost.fence.write_checks import checked_command

    text = " ".join(argv)
    argv, shims = checked_command(argv)
    run = _Run(ShellCall(argv, text), limit, shims)
    run.open(source_label(argv))
    return run.run()


def fence_pipeline(script: str, limit: int) -> int:
    from gatepost.fence.programs import source_label
    from gatepost.fence.write_checks import shims_for_script

    run = _Run(ShellCall([users_shell(), "-c", script], script), limit, shims_for_script(script))
    run.open(source_label(rough_words(script) or ["sh"]))
    return run.run()


def wrap_script(script: str, limit: int) -> int:
    return wrap(ShellCall([users_shell(["bash"]), "-c", script], script), lay_out(), limit)


def wrap(call: ShellCall, folder: str, limit: int, *, may_lack_scratch: bool = False) -> int:
    """With `may_lack_scratch`, as in a read-only sandbox, the command's text decides where no shim can tell."""
    if any(forge in call.script for forge in FORGES):
        from gatepost.fence.write_checks import shims_for_script

        shims_for_script(call.script, folder)
    # Two pipes would lose the order of what an agent captures as one stream.
    run = _Run(call, limit, folder, merged=identity(1) == identity(2), masks=True)
    run.needs_flag = not may_lack_scratch
    return run.run()


def fence_on_stdout(source: str, limit: int, spent: int = 0) -> Fence:
    from gatepost.fence.block import Fence

    if os.environ.get(OUTPUT_VARIABLE) not in (None, identity(1)):
        # Inside the outer wrapper, and what follows us in the pipeline may cut our markers off.
        tell_outer_wrapper(source)
    return Fence(_send, source, limit, spent)


def _send(data: bytes) -> None:
    try:
        write_all(1, data)
    except BrokenPipeError:
        # Whether that ends the command, and with what status, is for the command's own next write to decide.
        return


class _Run:
    def __init__(
        self, call: ShellCall, limit: int, shims: str | None, *, merged: bool = False, masks: bool = False
    ) -> None:
        self._call = call
        self._limit = limit
        self._shims = shims
        self._child = Child(merged=merged)
        self._fence: Fence | None = None
        self._flag: Flag | None = None
        self._passed = 0
        self._unread_errors = 0
        self._line_is_open = False
        self._text_was_read = False
        self.needs_flag = True
        self._masks = masks
        self._masked: dict[int, MaskedStream] = {}

    def open(self, source: str) -> Fence:
        if self._line_is_open:
            _send(b"\n")
        self._fence = fence_on_stdout(source, self._limit, self._passed)
        self._fence.open()
        return self._fence

    def run(self) -> int:
        environment = dict(os.environ)
        try:
            self._flag = Flag()
        except OSError:
            # No shim can tell us anything, so all output is fenced.
            environment.pop(VARIABLE, None)
        else:
            environment[VARIABLE] = self._flag.path
        if not self._fence:
            environment[OUTPUT_VARIABLE] = self._child.stdout_identity
        if self._shims:
            environment["PATH"] = path_with_shims(self._shims)
        status = 1
        try:
            status = self._run_child(environment)
        finally:
            self._finish(status)
        return status

    def _run_child(self, environment: dict[str, str]) -> int:
        try:
            self._child.start(self._call.argv, environment)
        except OSError as error:
            missing = isinstance(error, FileNotFoundError | NotADirectoryError)
            cause = "command not found" if missing else error.strerror
            self._take(2, f"gatepost: {short(self._call.argv[0])}: {cause}\n".encode())
            self._child.pump_background(self._take, {})
            return 127 if missing else 126
        return self._child.pump(self._take, self._served())

    def _served(self) -> dict[int, Callable[[], None]]:
        return {self._flag.descriptor: self._flag.read} if self._flag else {}

    def _take(self, number: int, data: bytes) -> None:
        if self._masks and not self._masked:
            from gatepost.fence.masking import MaskedStream, Masker

            masker = Masker([_working_folder()], self._call.script)
            self._masked = {each: MaskedStream(masker) for each in (1, 2)}
        if shown := self._masked[number].feed(data) if self._masks else data:
            self._show(number, shown)

    def _show_held(self) -> None:
        for number, stream in self._masked.items():
            try:
                if held := stream.finish():
                    self._show(number, held)
            except BrokenPipeError:
                continue

    def _show(self, number: int, data: bytes) -> None:
        # A shim raises the flag before its program starts, so a look after each read is never late.
        if self._flag:
            self._flag.read()
        if not self._fence and (source := self._outside_source()):
            self.open(source)
        if self._fence:
            self._fence.source = (self._flag and self._flag.source) or self._fence.source
            self._fence.write(number, data)
            self._heed_reader(number, len(data))
            return
        self._child.close_with_ours(number)
        write_all(number, data)
        self._passed += len(data)
        if number == 1:
            self._line_is_open = not data.endswith(b"\n")

    def _heed_reader(self, number: int, size: int) -> None:
        """Past the cut nothing is written, so no failed write would show that the reader has gone."""
        if number == 1:
            # Not before the first output, lest a reader that leaves after our own first line ends the command.
            self._child.close_with_ours(1)
        if has_no_reader(1):
            self._unread_errors += size
            if number == 1 or self._unread_errors > _MOST_UNREAD_ERRORS or identity(1) == identity(2):
                raise BrokenPipeError

    def _outside_source(self) -> str:
        if not self._flag and self.needs_flag:
            return "a command"
        raised = self._flag.source if self._flag else ""
        if raised or self._text_was_read:
            return raised
        # An absolute path or a new PATH gets past the shims.
        self._text_was_read = True
        try:
            return _source_in_text(self._call.script, listed_programs(self._shims))
        except Exception:
            # The command is under way. A needless fence is better than its lost output.
            return "a command"

    def _finish(self, status: int) -> None:
        self._show_held()
        if not self._child.has_background_writers:
            if self._flag:
                self._flag.remove()
        elif self._fence:
            self._page_late_output(self._fence)
        else:
            self._in_background(self._pass_late_output, closed=(0,))
        self._close(status)

    def _page_late_output(self, fence: Fence) -> None:
        from gatepost.fence.overflow import LateOutput, fresh_name

        name = fresh_name()
        late = LateOutput(name, fence.source)

        def take(number: int, data: bytes) -> None:
            if self._flag:
                self._flag.read()
            if not self._may_hold_credential():
                late.take(number, data)

        def serve() -> None:
            self._child.pump_background(take, self._served(), late.save_when_due)
            late.finish()

        self._in_background(serve, closed=(0, 1, 2))
        if self._may_hold_credential():
            fence.notes.append("Later output is not kept, since it may hold a credential.")
        else:
            fence.notes.append(f"Later output: gatepost fence --page {name} 1")

    def _may_hold_credential(self) -> bool:
        from gatepost.fence.programs import may_print_credential

        return bool(self._flag and self._flag.saw_credential) or may_print_credential(self._call.script)

    def _pass_late_output(self) -> None:
        self._child.pump_background(self._take, self._served())
        self._show_held()
        self._close(0)

    def _close(self, status: int) -> None:
        if self._fence:
            self._fence.may_hold_credential = self._may_hold_credential()
            self._fence.close(status)

    def _in_background(self, serve: Callable[[], None], *, closed: Sequence[int]) -> None:
        """Leave a process behind that reads the pipes for as long as the command's own leftovers write to them."""
        if os.fork():
            return
        try:
            ignore_signals()
            null = os.open(os.devnull, os.O_RDWR)
            for number in closed:
                os.dup2(null, number)
            serve()
        finally:
            if self._flag:
                self._flag.remove()
            os._exit(0)


def _working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.environ.get("PWD", "/")


def _source_in_text(script: str, programs: Sequence[str]) -> str:
    saved = SavedText()
    may_read_saved = saved.may_be_in(script)
    if not may_read_saved and not any(os.path.basename(word) in programs for word in rough_words(script)):
        return ""
    from gatepost.fence.programs import outside_call, parse, source_label

    if words := outside_call(script, programs):
        return source_label(words)
    reader = saved.reader_among(parse(script).commands) if may_read_saved else None
    return reader[1] if reader else ""
