"""For an agent that shows its model the rest of a background or slow command's output without running a hook."""

from __future__ import annotations

from gatepost.rules.shell.texts import CREDENTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.agents.protocol import Call, Json, Protocol
    from gatepost.model.finding import Finding


def covering_answer(protocol: Protocol, call: Call, exposed: list[Finding]) -> Json:
    """`exposed` is what the call would be stopped for if its output passed no hook."""
    if not call.runs_in_background and all(finding.rule != CREDENTIAL.id for finding in exposed):
        # A fetch ends by itself, and this adds no command for the user to permit. What loads secrets may be a server.
        return protocol.with_longest_wait(call)
    import shlex

    from gatepost.guard.disk import own_command

    # The second copy never runs. It is there for the user's own permission rules to see.
    command = f"exec {own_command()} fence --auto -c {shlex.quote(call.command)}\n{call.command}"
    return protocol.with_command(call, command)
