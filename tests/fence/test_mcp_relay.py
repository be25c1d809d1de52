"""What the relay makes of each line that a server sends."""

import json

import pytest

from gatepost.fence.mcp_relay import revised
from gatepost.known.agents import MASK
from tests.support.secrets import noise

VALUE = noise(24)
FAILED = {"result": {"isError": True, "content": [{"type": "text", "text": f"caf\xe9 {VALUE}"}]}}


def line(fields):
    return json.dumps({"jsonrpc": "2.0", "id": 1, **fields}, ensure_ascii=False)


@pytest.fixture(autouse=True)
def secret(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("API_KEY", VALUE)


@pytest.mark.parametrize(
    ("sent", "is_fenced"),
    [
        (line(FAILED).encode(), True),
        (line(FAILED).encode("latin-1"), True),
        (line(FAILED).encode("utf-8-sig") + b"\r", True),
        (f"[{line({'result': {}})}, {line(FAILED)}]".encode(), True),
        (line({"error": {"code": -32603, "message": VALUE}}).encode(), True),
        (line({"error": {"code": -32600, "message": VALUE}}).encode(), False),
        (line({"result": {"isError": True, "structuredContent": {"cause": VALUE}}}).encode(), False),
    ],
    ids=["plain", "latin-1", "bom", "batch", "error", "protocol error", "structured"],
)
def test_a_failure_is_masked(sent, is_fenced):
    shown = revised(sent, fences_all=False).decode()
    assert json.loads(shown) and MASK in shown and VALUE not in shown and ("<<<STDOUT:" in shown) == is_fenced


@pytest.mark.parametrize("sent", ["", "Listening.", "[1]", line({"result": {"tools": []}}), line({"method": "ping"})])
def test_other_lines_pass_as_they_are(sent):
    assert revised(sent.encode(), fences_all=True) == sent.encode()
