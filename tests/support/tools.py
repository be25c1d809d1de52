from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
TOOLS_BIN = PROJECT / ".tools/conda/bin"
