"""Write `known/programs/index.py` from the entries. `make docs` runs this."""

import textwrap
from pathlib import Path

from gatepost.known.programs import index, services, system
from gatepost.known.programs.entry import FORGE
from gatepost.known.programs.table import all_entries

SUMMARY = "Names by which a caller knows, without loading entries, that it needs some. `make docs` writes this file."


def listed(names: list[str]) -> str:
    lines = textwrap.fill(" ".join(sorted(names)), 116, break_on_hyphens=False)
    return f'"""\n{textwrap.indent(lines, "    ")}\n"""'


def index_text() -> str:
    entries = all_entries()
    forges = ", ".join(f'"{name}"' for name in sorted(entries) if entries[name].family == FORGE)
    return f'''"""{SUMMARY}"""

FORGES = ({forges})
SERVICES = {listed([name for entry in services.ENTRIES for name in entry.names])}
SYSTEM = {listed([name for entry in system.ENTRIES for name in entry.names])}
WITH_PASSWORDS = {listed([name for name, entry in entries.items() if entry.passwords])}
'''


if __name__ == "__main__":
    Path(index.__file__).write_text(index_text(), encoding="utf-8")
