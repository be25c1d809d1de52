"""Output formats. They translate findings and never decide."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.outcome import Outcome

# Each names a module here with a `render(outcome) -> str`.
FORMATS = {"text": "text", "json": "json_report"}


def write_report(outcome: Outcome, format: str | None) -> None:
    module = f"{__name__}.{FORMATS[format or 'text']}"
    __import__(module)
    if rendered := sys.modules[module].render(outcome):
        print(rendered)
