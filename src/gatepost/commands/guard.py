"""`gatepost guard`. It has its own error boundary, since three agents take exit status 1 for a pass."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`.
import os
import sys

from gatepost.agents.registry import AGENTS, load_protocol
from gatepost.commands.usage import Arguments, Option, Usage
from gatepost.errors import GatepostError, describe_error
from gatepost.text import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gatepost.agents.protocol import Json, Protocol

# Every agent runs a call whose hook times out, so ours must end first.
DEADLINE_SECONDS = 8.0
MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
# With text on standard error, the one answer that stops a call in every agent.
_STOPS_THE_CALL = 2


class _Overdue(BaseException):
    """Not an Exception, so that nothing on the way can handle it."""


class _GuardUsage(Usage):
    def parse(self, words: Sequence[str]) -> Arguments | None:
        try:
            return super().parse(words)
        except GatepostError as error:
            arguments = Arguments(self)
            arguments.operands = [str(error)]
            return arguments


USAGE = _GuardUsage(
    "guard",
    "Answer an agent's hook: judge a tool call before it runs, and fence outside text after.",
    synopsis="--agent NAME",
    example="gatepost guard --agent claude < payload.json",
    options=[Option("--agent", "Whose protocol to speak.", value="NAME", choices=AGENTS)],
)


def run(arguments: Arguments) -> int:
    protocol: Protocol | None = None
    payload: Json = {}
    try:
        try:
            _signal.signal(_signal.SIGALRM, _give_up)
            _signal.setitimer(_signal.ITIMER_REAL, DEADLINE_SECONDS)
            protocol = load_protocol(_agent(arguments))
            payload = _read_payload()
            answer = _answer(protocol, payload)
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
        _print(answer, protocol)
    except BaseException as error:
        return _refuse(error, protocol, payload)
    return 0


def _agent(arguments: Arguments) -> str:
    if arguments.operands:
        raise GatepostError(arguments.operands[0])
    if not arguments.has("--agent"):
        raise USAGE.error("--agent is needed")
    return arguments.value("--agent") or ""


def _read_payload() -> Json:
    from gatepost.agents.protocol import Unreadable, parse_payload

    if sys.stdin.isatty():
        raise USAGE.error("an agent's hook gives this its payload on standard input")
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        raise Unreadable("is larger than 64 MiB")
    return parse_payload(data)


def _answer(protocol: Protocol, payload: Json) -> Json | None:
    call = protocol.read_call(payload)
    if call.kind is None:
        return None
    if protocol.has_run(payload):
        from gatepost.guard.results import fence_result

        return fence_result(protocol, payload, call)
    from gatepost.guard.decision import decide

    return decide(protocol, call)


def _print(answer: Json | None, protocol: Protocol) -> None:
    if answer is not None:
        import json

        print(json.dumps(answer), flush=True)
    elif protocol.silence:
        print(protocol.silence, flush=True)


def _refuse(error: BaseException, protocol: Protocol | None, payload: Json) -> int:
    if os.environ.get("GATEPOST_DEBUG"):
        sys.excepthook(type(error), error, error.__traceback__)
    late = f"it was not done after {DEADLINE_SECONDS:g} seconds. Try again, or split the call into smaller ones."
    cause = escape(describe_error(error)) if isinstance(error, Exception) else late
    reason = f"gatepost could not check this call, so it is denied: {cause}"
    try:
        if protocol and protocol.has_run(payload):
            # The tool has run, and only a replacement keeps its text from the model.
            withheld = f"gatepost could not fence this result, so it is withheld: {cause}"
            _print(protocol.with_result(payload, withheld), protocol)
            return 0
        if protocol:
            _print(protocol.deny(reason), protocol)
    except Exception:
        # The exit status denies all the same.
        pass
    try:
        print(reason, file=sys.stderr, flush=True)
    except OSError:
        pass
    return _STOPS_THE_CALL


def _give_up(*_: object) -> None:
    raise _Overdue
