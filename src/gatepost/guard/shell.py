"""Judge a shell call."""

from __future__ import annotations

import os
import time

from gatepost.guard.store_commands import store_routes
from gatepost.known.programs.index import FORGES
from gatepost.rules.shell.screen import parse, screen_script
from gatepost.rules.shell.texts import CREDENTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.guard.forecast import Stop
    from gatepost.guard.store import StoreWatch
    from gatepost.model.finding import Finding
    from gatepost.rules.shell.place import Place

# These concern this machine's own files and switches, whatever language the text turns out to be in.
_SURE_RULES = ("quarantine.store", "quarantine.note-read", "shell.bypass", "shell.credential", "hook.switched-off")
# These write a file with no redirection.
_WRITERS = ("tee", "sponge", "cp", "mv", "curl", "wget", *FORGES, "http", "https", "xh")
# For this long after a stop, a call that may be another try is asked about it.
_RETRY_SECONDS = 10 * 60


def judge_unsure_shell(text: str, place: Place, watch: StoreWatch) -> list[Finding]:
    """For text that may be a shell's: an MCP tool's command, or what is typed into a running program."""
    findings = ShellCall(text, place, agent_disables_hooks=False).findings(watch, is_fenced=True)
    return [finding for finding in findings if finding.rule in _SURE_RULES]


class ShellCall:
    def __init__(self, text: str, place: Place, *, agent_disables_hooks: bool) -> None:
        self._git = None
        self._trees: list[str] = []
        if agent_disables_hooks:
            from gatepost.guard.git_hooks import restoring_line

            # A model copies what it sees in its own history.
            text = text.removeprefix(restoring_line(as_git=True)).removeprefix(restoring_line(as_git=False))
        self.text = text
        self._place = place
        self._script = parse(text, place)
        if agent_disables_hooks or any(command.name == "git" for command in self._script.commands):
            from gatepost.guard.git_hooks import GitCalls

            self._git = GitCalls(self._script.commands, place.folder, agent_disables_hooks=agent_disables_hooks)
            self._git.drop_restoring_options()

    def findings(self, watch: StoreWatch, *, is_fenced: bool) -> list[Finding]:
        text, place, commands = self.text, self._place, self._script.commands
        findings = store_routes(text, self._script, watch, place.folder)
        findings += screen_script(text, place, script=self._script)
        findings += self._git.missing_hooks() if self._git else ()
        for command in commands:
            if command.name in ("apply_patch", "applypatch"):
                from gatepost.guard.files import judge_accesses, patch_accesses

                accesses = patch_accesses("\n".join([*command.arguments, command.stdin or ""]), command.folder)
                findings += [finding for access in accesses for finding in watch.check(access)]
                findings += judge_accesses(accesses, place, text)
        if not is_fenced or any(command.name in FORGES for command in commands):
            from gatepost.guard.outside_text import markers_sent_out, unfenced_call

            findings += markers_sent_out(text, commands) + ([] if is_fenced else unfenced_call(text, commands))
        return findings

    def exposed(self, *, searches_too: bool) -> list[Finding]:
        """What it would show, if its output were neither masked nor fenced."""
        from gatepost.guard.outside_text import unfenced_call

        place, masks_results = self._place, self._place.masks_results
        place.masks_results = False if searches_too else None
        findings = screen_script(self.text, place, script=self._script)
        place.masks_results = masks_results
        secrets = [finding for finding in findings if finding.rule == CREDENTIAL.id]
        return secrets + unfenced_call(self.text, self._script.commands)

    def note_saved_text(self) -> None:
        commands = self._script.commands
        names_file = any(redirect.names_file for command in commands for redirect in command.redirects)
        if names_file or any(command.name in _WRITERS for command in commands):
            from gatepost.guard.saving import note_shell_writes

            note_shell_writes(commands)

    def may_be_stopped(self, state_folder: str) -> bool:
        """Whether a git hook may stop it. A script is looked into only just after a stop in the project."""
        try:
            just_stopped = os.path.getmtime(f"{state_folder}/pending") > time.time() - _RETRY_SECONDS
        except OSError:
            just_stopped = False
        git = self._git
        if just_stopped and git is None:
            from gatepost.guard.git_hooks import GitCalls

            git = GitCalls(self._script.commands, self._place.folder, agent_disables_hooks=False)
        self._trees = git.trees_with_hooks(scripts_too=just_stopped) if git else []
        return bool(self._trees)

    def stops(self) -> list[Stop]:
        """Once `may_be_stopped` has been asked."""
        if not self._trees:
            return []
        from gatepost.guard.forecast import forecast

        return forecast(self._script.commands, self._trees, since=time.time() - _RETRY_SECONDS)

    def with_hooks_restored(self) -> str | None:
        """The command to run in this one's place, if it needs git's hooks and would not get them."""
        if not (self._git and self._git.need_hooks_restored()):
            return None
        from gatepost.guard.git_hooks import restoring_line

        return restoring_line(as_git=any(command.name == "git" for command in self._script.commands)) + self.text
