"""Commands that would show a stranger's text, or send fenced text back out."""

from __future__ import annotations

from gatepost.errors import GatepostError
from gatepost.fence.layout import listed_programs
from gatepost.fence.programs import FORGES, outside_call
from gatepost.parsers.shell.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.model.command import Command
    from gatepost.model.finding import Finding

# These print an address or a line of the program's own.
_QUIET_VERBS = "create comment note edit update close reopen ready review approve merge rerun cancel delete clone fork"
_LONGEST_QUOTED = 160


def outside_words(text: str, commands: Sequence[Command]) -> Sequence[str] | None:
    """The first call that shows outside text and is not inside a fence."""
    programs = listed_programs()
    calls = [command for command in commands if command.name in programs]
    quiet = {call.name for call in calls} - {call.name for call in calls if not _is_quiet(call)}
    return outside_call(text, [program for program in programs if program not in quiet])


def unfenced_call(text: str, commands: Sequence[Command]) -> list[Finding]:
    words = outside_words(text, commands)
    if not words:
        return []
    from gatepost.fence.programs import source_label
    from gatepost.guard.disk import own_command
    from gatepost.launch import shell_quote
    from gatepost.rules.book.guard import UNFENCED
    from gatepost.rules.secrets.redact import redact

    fix = f"Run the whole command, pipes included, as: {own_command()} fence -c 'COMMAND'"
    if len(text) <= _LONGEST_QUOTED and text.isprintable() and "gatepost" not in text and redact(text) == text:
        fix = f"Run it as: {own_command()} fence -c {shell_quote(text)}"
    return [
        UNFENCED.finding(f"`{source_label(words)}` would show outside text with no fence.", content=[text], fix=fix)
    ]


def markers_sent_out(text: str, commands: Sequence[Command]) -> list[Finding]:
    if not any(command.name in FORGES for command in commands):
        return []
    from gatepost.fence.writes import check_commands
    from gatepost.rules.book.fence import FENCE_MARKERS

    try:
        check_commands(commands)
    except GatepostError:
        return [FENCE_MARKERS.finding("It sends fenced output, with its markers, to a forge.", content=[text])]
    return []


def _is_quiet(command: Command) -> bool:
    if command.name in FORGES:
        group, verb, *_ = *Options(command.arguments, "-R --repo").operands, "", ""
        return group not in ("api", "search") and verb in _QUIET_VERBS.split()
    from gatepost.parsers.urls import parse_url
    from gatepost.rules.hosts import is_loopback

    # The user's own server.
    addresses = [word for word in command.arguments if "://" in word or word.startswith(("localhost", "127.0.0.1"))]
    urls = [parse_url(word if "://" in word else f"http://{word}") for word in addresses]
    return bool(urls) and all(url and is_loopback(url.host) for url in urls)
