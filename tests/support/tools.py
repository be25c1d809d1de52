from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
TOOLS_BIN = PROJECT / ".tools/conda/bin"
OFFLINE_PIP = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(PROJECT / ".venv/wheels")}
