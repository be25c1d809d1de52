"""`gatepost doctor`."""

from gatepost.commands.usage import Arguments, Usage

USAGE = Usage(
    "doctor",
    "Prove in a scratch repository that each installed piece fires, and name the repair for each that does not.",
    example="gatepost doctor",
)


def run(arguments: Arguments) -> int:
    raise USAGE.error("doctor has no checks yet")
