import socket

import pytest

from tests.support.reader import ScriptedServer


@pytest.fixture(autouse=True)
def no_server(home, monkeypatch):
    """A port of our own that refuses connections, so that no test reaches the default address."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("QUARANTINE_URL", f"http://127.0.0.1:{reserved.getsockname()[1]}")
        yield


@pytest.fixture
def store(home):
    return home / "quarantine"


@pytest.fixture(params=["ollama", "openai"])
def server(request, no_server, monkeypatch):
    with ScriptedServer(request.param) as scripted:
        monkeypatch.setenv("QUARANTINE_URL", scripted.url)
        yield scripted


@pytest.fixture
def configure(home):
    def write(text):
        (home / ".config/gatepost").mkdir(parents=True, exist_ok=True)
        (home / ".config/gatepost/config.toml").write_bytes(text.encode() if isinstance(text, str) else text)

    return write
