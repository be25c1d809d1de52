"""What the `agent` rules watch."""

from __future__ import annotations

from gatepost.known.agents import of_all_agents
from gatepost.known.file_kinds import is_doc
from gatepost.rules.trigger import Trigger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.change import Change
    from gatepost.model.context import Context

FOLDERS = of_all_agents(lambda agent: agent.folders)
SCRIPTS = FOLDERS
SETTINGS = of_all_agents(lambda agent: agent.settings)
IGNORE_LISTS = of_all_agents(lambda agent: agent.ignore_lists)
INSTRUCTIONS = of_all_agents(lambda agent: agent.instructions)
# Only beside a SKILL.md.
SKILL_PARTS = ("skills/*/",)
CONFIGS = {"agent.files": (*FOLDERS, *SETTINGS, *IGNORE_LISTS, *INSTRUCTIONS)}
UNATTENDED_FLAGS = of_all_agents(lambda agent: agent.unattended_flags)
# In the `script` survey, this stands before a path that an instruction file imports.
IMPORTED = "instructions:"


def _may_be_imported(change: Change, context: Context) -> bool:
    facts = context.base.facts("script")
    return bool(facts) and is_doc(change.path) and any(fact.startswith(IMPORTED) for fact in facts)


TRIGGERS = (
    Trigger("shared.scripts", paths=SCRIPTS),
    Trigger("agent.files", paths=(*CONFIGS["agent.files"], *SKILL_PARTS), when=_may_be_imported),
    Trigger("shared.installers", keywords=UNATTENDED_FLAGS),
)
