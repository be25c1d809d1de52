"""Tell PowerShell that is run from PowerShell that is only shown to the reader."""

from __future__ import annotations

import re

_RUNS_TEXT = r"(?i)\b(?:iex|Invoke-Expression)\b"
# Between double quotes, `$(...)` is run, and a shell runs what backticks hold.
_STRING = r"""(?:'[^'\n]*+'|"(?:[^"$`\n]|\$(?!\()|(?!))*+")"""
_PRINTER = r"echo|throw|Write-(?:Host|Output|Warning|Error|Verbose|Information)"
_PRINTED = rf"(?im)^[ \t]*+(?:{_PRINTER})(?:[ \t]++(?:{_STRING}|[\w$-]++)|(?!))++[ \t\r]*+$"
_ASSIGNED = rf"(?m)^[ \t]*+\$(\w++) *+= *+{_STRING}[ \t\r]*+$"
# What a block or a function prints may be caught and run.
_RUNS_OUTPUT = r"(?im)^[ \t]*+(?:[})]|done|fi)[ \t)]*+[|>]|^[ \t]*+\||\|[ \t\r]*+$"


def without_advice(code: str) -> str:
    """Blank the lines that only print or quote `... | iex`, unless something else in the code may run them."""
    if not re.search(_RUNS_TEXT, code) or re.search(_RUNS_OUTPUT, code):
        return code
    unprinted = re.sub(_PRINTED, "", code)
    names = re.findall(r"\$\{?(?:\w+:)?(\w+)", unprinted.lower())
    rest = re.sub(_PRINTED, lambda line: "" if re.search(_RUNS_TEXT, line[0]) else line[0], code)
    rest = re.sub(
        _ASSIGNED,
        lambda line: "" if re.search(_RUNS_TEXT, line[0]) and names.count(line[1].lower()) == 1 else line[0],
        rest,
    )
    return code if re.search(rf"{_RUNS_TEXT}|\|\s*(?:pwsh|powershell)\b|scriptblock", rest) else rest
