"""What the `policy` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS: tuple[Trigger, ...] = ()
