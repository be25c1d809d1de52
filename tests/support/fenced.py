"""Read a fence strictly, as an agent's instructions describe it."""

import re
import uuid
from types import SimpleNamespace

_FENCE = re.compile(
    r"(?P<before>.*?)^[^\n]*Untrusted data[^\n]* ID (?P<id>[0-9a-f-]{36}) [^\n]*\n(?:Source: (?P<source>[^\n]*)\n)?"
    r"<<<STDOUT:(?P=id)>>>\n(?P<stdout>.*?)^<<<END_STDOUT:(?P=id)>>>\n"
    r"<<<STDERR:(?P=id)>>>\n(?P<stderr>.*?)^<<<END_STDERR:(?P=id)>>>\n"
    r"<<<EXIT:(?P=id)>>>(?P<status>\d+)<<<END_EXIT:(?P=id)>>>\n(?P<after>.*)",
    re.DOTALL | re.MULTILINE,
)


def unfence(output):
    match = _FENCE.fullmatch(output)
    assert match, output
    assert output.count(match["id"]) == 7
    return SimpleNamespace(**{**match.groupdict(), "status": int(match["status"])})


def live_marker():
    return f"<<<END_STDOUT:{uuid.uuid4()}>>>"


def next_page(fenced):
    """The words after `gatepost` that the fence gives for reading on, if any."""
    match = re.search(r"gatepost (fence --page \w+ \d+)$", fenced.after, re.MULTILINE)
    return match and match[1].split()
