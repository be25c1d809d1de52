"""What the `agent` rules watch."""

from gatepost.rules.trigger import Trigger

SCRIPTS: tuple[str, ...] = ()
CONFIGS: dict[str, tuple[str, ...]] = {}

TRIGGERS: tuple[Trigger, ...] = ()
