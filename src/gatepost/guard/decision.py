"""Before a tool runs: stay silent, ask or deny. The guard never allows, which would skip the user's own rules."""

from __future__ import annotations

from gatepost.agents.protocol import MCP, SHELL, TYPE, WEB
from gatepost.agents.setup import AgentSetup
from gatepost.gate.surroundings import Surroundings
from gatepost.model.finding import REVIEW
from gatepost.state.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatepost.agents.protocol import Call, Json, Protocol
    from gatepost.guard.store import StoreWatch
    from gatepost.model.finding import Finding
    from gatepost.rules.shell.place import Place

# At `review`, these leave the agent's own permission rules in charge.
_LEFT_TO_THE_AGENT = ("shell.unfamiliar", "shell.outside")
# The store is the user's, so no repository's policy opens it.
_ABOVE_POLICY = ("quarantine.store", "quarantine.note-read")


def decide(protocol: Protocol, call: Call) -> Json | None:
    # The policy is the project's, wherever the agent has gone since. Git reads it while the imports below run.
    surroundings = Surroundings(call.project)
    surroundings.other_folders.append(call.folder)
    from gatepost.guard.disk import guarded_place
    from gatepost.guard.store import StoreWatch
    from gatepost.guard.written_text import could_use_a_proof, judge_written_text, written_proofs
    from gatepost.quarantine.location import store_folder

    if could_use_a_proof(call):
        from gatepost.guard.proof import withdraw

        # An agent that goes on has had its answer, and a yes has been recorded by now.
        withdraw(call)
    store = store_folder()
    place = guarded_place(call, surroundings, store)
    place.masks_results = _is_masked(protocol, call)
    watch, shell = StoreWatch(store, place, sifts_results=protocol.replaces_results), None
    if call.kind == SHELL:
        from gatepost.guard.shell import ShellCall

        shell = ShellCall(call.command, place, agent_disables_hooks=protocol.disables_git_hooks)

    def judge() -> list[Finding]:
        findings = shell.findings(watch, is_fenced=call.is_fenced) if shell else _judge_tool(call, place, watch)
        return findings + judge_written_text(call)

    standing = written_proofs(call) or _standing(judge, place, surroundings)
    exposed = []
    if shell:
        shell.note_saved_text()
        if call.shows_late_output:
            exposed = shell.exposed(searches_too=call.runs_in_background)
    if standing and call.runs_in_background:
        # After a question, the command runs as it was written.
        known = {finding.fingerprint for finding in standing}
        standing += [finding for finding in exposed if finding.fingerprint not in known]
    may_be_stopped = shell and shell.may_be_stopped(surroundings.state_folder)
    if standing or may_be_stopped:
        from gatepost.guard.question import question

        if asked := question(protocol, call, shell, standing, surroundings):
            return asked
    if standing:
        from gatepost.guard.stop import deny

        return deny(protocol, call, standing, surroundings)
    if exposed:
        from gatepost.guard.late_output import covering_answer

        return covering_answer(protocol, call, exposed)
    command = shell.with_hooks_restored() if shell else None
    return protocol.with_command(call, command) if command else None


def _is_masked(protocol: Protocol, call: Call) -> bool:
    """Whether its result will be masked, which decides if it may use a secret."""
    if call.kind == SHELL and (call.is_wrapped or not protocol.sees_all_shell_output):
        return call.is_wrapped
    if call.kind == SHELL and not call.is_fenced:
        # It runs in the background.
        return False
    return protocol.replaces_results and _has_after_hook(protocol)


def _has_after_hook(protocol: Protocol) -> bool:
    """Read as text, since some agents' settings have comments."""
    agent = AgentSetup(protocol.name)
    entries = (read_bytes(agent.settings_file) or b"").partition(f'"{protocol.after_event}"'.encode())[2]
    for event in protocol.events:
        entries = entries.partition(f'"{event}"'.encode())[0]
    return agent.guard_words.encode() in entries


def _judge_tool(call: Call, place: Place, watch: StoreWatch) -> list[Finding]:
    if call.kind == TYPE:
        from gatepost.guard.shell import judge_unsure_shell

        return judge_unsure_shell(call.command.replace("{enter}", "\n"), place, watch)
    if call.kind in (MCP, WEB):
        from gatepost.guard.mcp import judge_mcp_tool

        return judge_mcp_tool(call, place, watch)
    from gatepost.guard.files import judge_file_tool

    return judge_file_tool(call, place, watch)


def _standing(judge: Callable[[], list[Finding]], place: Place, surroundings: Surroundings) -> list[Finding]:
    from gatepost.screen.commands import standing_findings

    findings = judge()
    if about_store := [finding for finding in findings if finding.rule in _ABOVE_POLICY]:
        return about_store
    # One that outside text suggested is put to a person, so the quiet ones are dropped last.
    findings = standing_findings(findings, judge, place, surroundings)
    return [f for f in findings if f.verdict != REVIEW or f.source or f.rule not in _LEFT_TO_THE_AGENT]
