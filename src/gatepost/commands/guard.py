"""`gatepost guard`. Whatever goes wrong here denies the call."""

from __future__ import annotations

import os
import sys

from gatepost.agents.protocol import LATER_OUTPUT, Unreadable, load_protocol, parse_payload, sender_of
from gatepost.commands import masked_error
from gatepost.commands.usage import Arguments, Option, Usage
from gatepost.debug import show_traceback_if_asked
from gatepost.guard.deadline import Deadline
from gatepost.known.agents import GUARDED
from gatepost.text import count, escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from gatepost.agents.protocol import Json, Protocol

# Every agent runs a call whose hook times out, so ours must end first.
DEADLINE_SECONDS = 8.0
MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
_STOPS_THE_CALL = 2

USAGE = Usage(
    "guard",
    "Answer an agent's hook: judge a tool call before it runs, and mask and fence its result.",
    synopsis="--agent NAME | --yes PROOF",
    example="gatepost guard --agent claude < payload.json",
    options=[
        Option("--agent", "Whose protocol to speak.", value="NAME", choices=GUARDED),
        Option("--yes", "Record a yes. The guard puts this before a command that it asks about.", value="PROOF"),
    ],
)


def run(arguments: Arguments) -> int:
    if proof := arguments.value("--yes"):
        from gatepost.guard.proof import redeem

        print(f"gatepost: your user approved {count(redeem(proof), 'finding')}.")
        return 0
    agent = arguments.value("--agent")
    if not agent:
        raise USAGE.error("--agent is needed")
    protocol = load_protocol(agent)
    payload: Json = {}

    def give_up() -> NoReturn:
        late = f"it was not done after {DEADLINE_SECONDS:g} seconds. Try again, or split the call into smaller ones."
        status = _STOPS_THE_CALL
        try:
            status = _refuse(late, protocol, payload)
        finally:
            os._exit(status)

    try:
        with Deadline(DEADLINE_SECONDS, give_up) as deadline:
            payload = _read_payload()
            protocol = sender_of(payload, agent)
            if protocol.has_run(payload):
                deadline.interrupt_patterns()
            answer = _answer(protocol, payload)
    except Exception as error:
        show_traceback_if_asked(error)
        return _refuse(escape(masked_error(error)), protocol, payload)
    if answer is not None:
        _send(answer)
    elif protocol.silence:
        print(protocol.silence)
    return 0


def _read_payload() -> Json:
    if sys.stdin.isatty():
        raise USAGE.error("an agent's hook gives this its payload on standard input")
    data = sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        raise Unreadable("is larger than 64 MiB")
    return parse_payload(data)


def _answer(protocol: Protocol, payload: Json) -> Json | None:
    call = protocol.read_call(payload)
    if protocol.has_run(payload):
        from gatepost.guard.results import answer_result

        return answer_result(protocol, payload, call)
    if call.kind in (None, LATER_OUTPUT):
        return None
    from gatepost.guard.decision import decide

    return decide(protocol, call)


def _refuse(cause: str, protocol: Protocol, payload: Json) -> int:
    if protocol.has_run(payload):
        # The tool has run, and only a replacement keeps its text from the model.
        withheld = f"gatepost could not fence this result, so it is withheld: {cause}"
        can_replace = protocol.can_replace(payload)
        _send(protocol.with_result(payload, withheld) if can_replace else protocol.with_warning(payload))
        return 0
    reason = f"could not check this call, so it is denied: {cause}"
    _send(protocol.deny(f"gatepost {reason}"))
    print(f"gatepost: {reason}", file=sys.stderr, flush=True)
    return _STOPS_THE_CALL


def _send(answer: Json) -> None:
    # Most calls are answered with silence.
    import json

    print(json.dumps(answer), flush=True)
