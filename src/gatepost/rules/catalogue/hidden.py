"""What the `hidden` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS: tuple[Trigger, ...] = ()
