"""What the `policy` rules watch."""

from gatepost.rules.trigger import Trigger

TRIGGERS = (Trigger("policy_change", paths=("/.gatepost.toml",)),)
