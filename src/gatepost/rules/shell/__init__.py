"""Rules for shell commands. `screen` is the way in, and `explain` serves the rules for changes."""
