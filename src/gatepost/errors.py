"""The one error that reaches a user."""


class GatepostError(Exception):
    """One line that names the cause and the repair. The command exits 1."""


def describe_error(error: Exception) -> str:
    if isinstance(error, GatepostError):
        return str(error)
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{place}. Repair that and try again."
    # The exception's own text may quote a secret or a hostile line.
    return f"internal error ({type(error).__name__}); nothing was passed. GATEPOST_DEBUG=1 shows the traceback."
