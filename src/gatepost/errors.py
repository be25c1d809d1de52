"""The one error that reaches a user."""


class GatepostError(Exception):
    """One line that names the cause and the repair. The command exits 1."""
