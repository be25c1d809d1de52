"""`gatepost fence`."""

from __future__ import annotations

import os

from gatepost.commands.usage import Option, Usage
from gatepost.errors import GatepostError
from gatepost.text import rough_words, short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.commands.usage import Arguments

# Claude Code cuts a failed command's output at about 10,000 characters.
DEFAULT_LIMIT = 9000
_SMALLEST_LIMIT = 2000
_LIMIT_VARIABLE = "GATEPOST_FENCE_LIMIT"
_CALLERS = ("shell", "claude", "codex", "shim", "mcp", "mcp-rest")

USAGE = Usage(
    "fence",
    "Run a command and label what it prints as untrusted data.",
    synopsis="(-- COMMAND... | -c PIPELINE | --page NAME [NUMBER] | --setup)",
    example="gatepost fence -c 'gh issue view 12 | tail -40'",
    options=(
        Option("-c", "run this in your shell, inside one fence", value="PIPELINE"),
        Option("--auto", "with -c: run it in bash, mask secrets, and fence only outside text"),
        Option("--mcp", "the command is an MCP server: mask and fence its results"),
        Option("--limit", f"cut output past this size (default {DEFAULT_LIMIT}; 0 for never)", value="BYTES"),
        Option("--page", "show a page of output that was cut", value="NAME"),
        Option("--setup", "write the wrapper and shims for an agent's shell, and print where they are"),
        Option("--programs", "with --setup: the programs to fence, with commas between", value="LIST"),
        Option("--from", "for the files that --setup writes", value="CALLER", choices=_CALLERS),
    ),
    operands=(0, 1),
    takes_command=True,
)


def run(arguments: Arguments) -> int:
    mode = arguments.one_of("-c", "--page", "--setup", "--from", "--mcp")
    command = arguments.command
    if arguments.operands and mode != "--page":
        raise USAGE.error(f"put -- before the command, as in: gatepost fence -- {short(arguments.operands[0])}")
    if bool(command) != (mode in (None, "--from", "--mcp")) or (command and not command[0]):
        raise USAGE.error("give one of: -- COMMAND, -c PIPELINE, --page NAME, --setup")
    if arguments.has("--programs") and mode != "--setup":
        raise USAGE.error("--programs needs --setup")
    if arguments.has("--auto") and mode != "-c":
        raise USAGE.error("--auto needs -c")
    if mode == "--mcp":
        from gatepost.fence.mcp_relay import relay

        return relay(command or [], os.environ, fences_all=True)
    if mode == "--setup":
        return _set_up(arguments.value("--programs"))
    if mode == "--page":
        return _show_page(arguments.value("--page") or "", arguments.operands[0] if arguments.operands else "2")
    if mode == "--from":
        return _serve(arguments.value("--from"), command or [], _limit(arguments))
    from gatepost.fence import running

    if command:
        return running.fence_command(command, _limit(arguments))
    if arguments.has("--auto"):
        return running.wrap_script(arguments.value("-c") or "", _limit(arguments))
    return running.fence_pipeline(arguments.value("-c") or "", _limit(arguments))


def _limit(arguments: Arguments) -> int:
    given = arguments.value("--limit") or os.environ.get(_LIMIT_VARIABLE) or str(DEFAULT_LIMIT)
    if not given.isdecimal() or 0 < int(given) < _SMALLEST_LIMIT:
        name = "--limit" if arguments.has("--limit") else _LIMIT_VARIABLE
        raise GatepostError(f"{name} must be 0 or a number of bytes from {_SMALLEST_LIMIT}, not '{short(given)}'.")
    return int(given)


def _set_up(programs: str | None) -> int:
    from gatepost.fence import layout

    folder = layout.lay_out(None if programs is None else programs.replace(",", " ").split())
    print(f"Fenced programs: {', '.join(layout.listed_programs()) or 'none'}")
    print(f"An agent's shell: {os.path.join(folder, layout.SHELL)}")
    print(f"CLAUDE_CODE_SHELL_PREFIX: {os.path.join(folder, layout.CLAUDE_PREFIX)}")
    return 0


def _show_page(name: str, number: str) -> int:
    from gatepost.fence.overflow import full_name, read_page
    from gatepost.fence.running import fence_on_stdout

    if not number.isdecimal():
        raise USAGE.error(f"'{short(number)}' is not a page number")
    name = full_name(name)
    page = read_page(name, int(number))
    fence = fence_on_stdout(page.source, limit=0)
    following = f" Next: gatepost fence --page {name} {int(number) + 1}" if int(number) < page.last else ""
    fence.notes.append(f"Page {int(number)} of {page.last}.{following}")
    fence.open()
    fence.write(1, page.text)
    fence.close(0)
    return 0


def _serve(caller: str | None, words: list[str], limit: int) -> int:
    """The scripts in `hooks/` give their folder, the LC_CTYPE that they were started with, and their arguments."""
    if len(words) < 3:
        raise USAGE.error("--from is for the files that --setup writes")
    folder, locale, *rest = words
    # Python sets it when it finds the C locale, and the command must not inherit that.
    if locale:
        os.environ["LC_CTYPE"] = locale
    else:
        os.environ.pop("LC_CTYPE", None)
    if caller == "shim":
        from gatepost.fence.child import become
        from gatepost.fence.writes import checked_call

        become(checked_call(rest))
    if caller in ("mcp", "mcp-rest"):
        from gatepost.fence.mcp_relay import relay

        return relay(rest, os.environ, fences_all=caller == "mcp")
    # Only now, since a shim's check is a second interpreter within the wrapper's budget.
    from gatepost.fence import running, shells

    if caller == "codex":
        return _serve_codex(rest, folder, limit)
    call = shells.claude_call(rest[0], folder) if caller == "claude" else shells.plain_call(rest, folder)
    return running.wrap(call, folder, limit)


def _serve_codex(words: list[str], folder: str, limit: int) -> int:
    from gatepost.fence import child, layout, running, shells

    call = shells.codex_call(words, folder)
    if os.isatty(1):
        # A program that someone types into needs its terminal, unless it shows outside text or loads secrets.
        named = {os.path.basename(word) for word in rough_words(call.script)}
        if named.isdisjoint(layout.listed_programs(folder)) and not any("env" in word for word in named):
            child.become(words)
    return running.wrap(call, folder, limit, may_lack_scratch=True)
