"""What the `credential` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS: tuple[Trigger, ...] = ()
