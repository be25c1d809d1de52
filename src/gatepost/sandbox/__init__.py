"""Run a command on a patched scratch copy of the repository."""
