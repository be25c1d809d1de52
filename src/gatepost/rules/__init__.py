"""Pure functions from changes and commands to findings."""
