"""What the `hook` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS: tuple[Trigger, ...] = ()
