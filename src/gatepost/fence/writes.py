"""Refuse a `gh` or `glab` write whose body holds live fence markers."""

from __future__ import annotations

import os
import stat

from gatepost.errors import GatepostError
from gatepost.fence.programs import parse
from gatepost.fence.scratch import nameless_file, write_all
from gatepost.known.programs.index import FORGES
from gatepost.model.command import is_known, make_word
from gatepost.rules.shell.forge_call import ForgeCall
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.command import Command

_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
_LONGEST_MARKER = 100


def checked_call(argv: Sequence[str]) -> list[str]:
    """The command to run in place of `argv`, or a refusal.

    A body that can be read only once, such as a pipe, is copied, and the command gets the copy.
    """
    call = list(argv)
    for path in _check_arguments(call) or ():
        if path in _STANDARD_INPUT:
            if not os.isatty(0):
                os.dup2(_checked_copy(0, call, "standard input"), 0)
        elif os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode):
            with open(path, "rb") as pipe:
                copy = _checked_copy(pipe.fileno(), call, path)
            os.set_inheritable(copy, True)
            call = [word.removesuffix(path) + f"/dev/fd/{copy}" if word.endswith(path) else word for word in call]
        else:
            _check_file(path, call)
    return call


def check_script(script: str, *, by_path_only: bool = False) -> None:
    """Refuse on what shell text shows before it runs. `by_path_only` leaves to the shims the calls that reach them."""
    check_commands(parse(script).commands, by_path_only=by_path_only)


def check_without_shims(script: str, cause: str) -> None:
    """Also refuse a write whose body only a run would tell. `cause` says why no shim can check it then."""
    parsed = parse(script)
    commands = parsed.commands
    check_commands(commands)
    if parsed.error or any(_has_unseen_body(command, commands[:index]) for index, command in enumerate(commands)):
        raise GatepostError(
            f"this command was not run, because what it sends to a forge cannot be checked here: {cause} "
            "Save the body in a file first, and give that file to the forge in a command of its own."
        )


def _has_unseen_body(command: Command, earlier: Sequence[Command]) -> bool:
    paths = _check_arguments(command.words) if command.name in FORGES else None
    if paths is None:
        return False
    if not all(map(is_known, command.words)):
        return True
    if not set(paths).isdisjoint(_STANDARD_INPUT):
        inputs = [redirect.target for redirect in command.redirects if redirect.operator == "<"]
        if not inputs and (command.stdin is None or not is_known(command.stdin)):
            return True
        paths = [path for path in paths if path not in _STANDARD_INPUT] + inputs
    if any(_may_change(other, path) for other in earlier for path in paths):
        return True
    return not all(os.path.isfile(os.path.join(command.folder, path)) for path in paths)


def check_commands(commands: Sequence[Command], *, by_path_only: bool = False) -> None:
    for index, command in enumerate(commands):
        if command.name not in FORGES or (by_path_only and "/" not in command.words[0]):
            continue
        paths = _check_arguments(command.words)
        if paths is not None:
            _check_bodies(command, paths, commands[:index])


def _check_bodies(command: Command, paths: list[str], earlier: Sequence[Command]) -> None:
    feeders = [source for word in command.words for source in word.sources]
    if not set(paths).isdisjoint(_STANDARD_INPUT):
        _check(os.fsencode(command.stdin or ""), command.words, "standard input")
        paths += [redirect.target for redirect in command.redirects if redirect.operator == "<"]
        feeders += command.stdin.sources if command.stdin else ()
    paths += [word for feeder in feeders if feeder.name == "cat" for word in feeder.arguments]
    for path in paths:
        _check_body_file(command, path, [other for other in earlier if _may_change(other, path)])


def _check_body_file(command: Command, path: str, writers: list[Command]) -> None:
    """What is on the disk now says nothing about a file that the script first writes or repairs."""
    for writer in writers:
        if writer.name in ("cat", "tee", "echo", "printf"):
            _check(os.fsencode(" ".join([*writer.words, writer.stdin or ""])), command.words, path)
    if not writers and is_known(command.folder + path) and path not in _STANDARD_INPUT:
        _check_file(os.path.join(command.folder, path), command.words)


def _may_change(command: Command, path: str) -> bool:
    if any(redirect.target == path and ">" in redirect.operator for redirect in command.redirects):
        return True
    return command.name != "cat" and not command.transparent and path in command.own_arguments


def _check_arguments(call: Sequence[str]) -> list[str] | None:
    """Gives the files that a write takes a body from, and None for any other call."""
    if os.path.basename(call[0]) not in FORGES:
        return None
    words = [make_word(word) for word in call[1:]]
    parts = ForgeCall(os.path.basename(call[0]), words)
    if parts.only_reads or (call[-1] in ("-h", "--help") and len(words) <= 3):
        return None
    paths = parts.body_files()
    if parts.is_paste and parts.verb == "create":
        paths += parts.options.operands[2:] or ["-"]
    elif parts.is_paste:
        # The first operand is the paste that is edited.
        paths += parts.options.operands[3:]
    _check(os.fsencode("\n".join(words)), call, "an argument")
    return list(dict.fromkeys(paths))


def _check_file(path: str, call: Sequence[str]) -> None:
    # The program itself reports a file that it cannot read.
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            _check_stream(file.fileno(), call, path)


def _checked_copy(source: int, call: Sequence[str], place: str) -> int:
    copy = nameless_file()
    _check_stream(source, call, place, copy)
    os.lseek(copy, 0, os.SEEK_SET)
    return copy


def _check_stream(source: int, call: Sequence[str], place: str, copy: int | None = None) -> None:
    seen = b""
    while data := os.read(source, 1 << 20):
        # Without its NULs, a marker in UTF-16 reads like any other.
        seen = seen[-_LONGEST_MARKER:] + data.replace(b"\0", b"")
        _check(seen, call, place)
        if copy is not None:
            write_all(copy, data)


def _check(data: bytes, call: Sequence[str], place: str) -> None:
    if not any(name in data for name in (b"STDOUT:", b"STDERR:", b"EXIT:")):
        return
    from gatepost.parsers.fence_markers import live_markers

    if any(live_markers(data)):
        raise GatepostError(
            f"quarantine.fence-markers: this {os.path.basename(call[0])} call was not run, because {short(place)} "
            "holds fenced output with its markers. Take that text out, and say what matters in your own words."
        )
