"""What the `remote` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS: tuple[Trigger, ...] = ()
