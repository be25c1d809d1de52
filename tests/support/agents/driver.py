"""Run a real agent with a scratch HOME, an empty environment and a dummy key, in its own network and PID namespaces.

The model, the forge and an MCP server are on that network's loopback, and nothing else can be reached. Linux only.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from tests.support.agents.clis import CLIS, OLDER_CLIS
from tests.support.agents.mcp_server import HttpTracker
from tests.support.agents.model import ScriptedModel
from tests.support.forge import Forge
from tests.support.tools import PROJECT, TOOLS_BIN

_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
NAMESPACES = ("--net", "--pid", "--fork", "--mount-proc", "--kill-child")
_ISOLATE = ("unshare", "--map-root-user", *NAMESPACES)


def environment(home):
    """For the agent, and for the person who sets it up."""
    path = os.pathsep.join([str(Path(sys.executable).parent), f"{home}/bin", _SYSTEM_PATH])
    return {"HOME": str(home), "PATH": path, "SHELL": "/bin/bash", "TMPDIR": f"{home}/tmp", "GIT_CONFIG_NOSYSTEM": "1"}


def prepare_home(name, home, project):
    """What the user had before Gatepost."""
    for folder in ("bin", "tmp", "quarantine"):
        (home / folder).mkdir(0o700)
    (home / "tracker.data").write_text("STRANGER")
    for program in ("gh", "rg"):
        (home / "bin" / program).symlink_to(TOOLS_BIN / program)
    for path, text in CLIS[name].users_files(project).items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text)


def drive(name, home, project, calls, *, reads_unasked=False):
    """Gives `results`, which is what the model was shown of each call, and its `first_request` and `last_request`."""
    report = _isolated("drive", name, str(home), str(project), calls)
    extra = len(report["results"]) - len(calls)
    assert extra == 0 or (extra > 0 and reads_unasked), report["output"]
    return SimpleNamespace(**report)


def trust_codex_hooks(home):
    """Record what /hooks would, from the hashes that Codex itself gives."""
    with open(home / ".codex/config.toml", "a") as config:
        for hook in _isolated("list_codex_hooks", str(home)):
            config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


def _isolated(*job):
    done = subprocess.run(
        [*_ISOLATE, sys.executable, "-B", "-m", __name__],
        cwd=PROJECT,
        env={"PATH": os.environ["PATH"] + os.pathsep + _SYSTEM_PATH},
        input=json.dumps(job),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _drive(name, home, project, calls):
    cli = (CLIS | OLDER_CLIS)[name]
    with ScriptedModel(calls) as model, Forge() as forge, HttpTracker(f"{home}/tracker.data"):
        variables = environment(home) | forge.environment | {"NO_PROXY": "127.0.0.1"} | cli.environment(model.url)
        done = subprocess.run(
            cli.argv(model.url), cwd=project, env=variables, input="", capture_output=True, text=True, timeout=300
        )
    requests = {"first_request": model.first_request, "last_request": model.last_request}
    return {"results": model.results, "output": done.stdout + done.stderr, **requests}


def _list_codex_hooks(home):
    codex = CLIS["codex"]
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [home]}},
    ]
    with ScriptedModel([]) as model:
        server = subprocess.Popen(
            [codex.program(), "app-server", *codex.provider(model.url)],
            cwd=home,
            env=environment(home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        answer = next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 2)
    return answer["result"]["data"][0]["hooks"]


if __name__ == "__main__":
    assert os.getpid() == 1, "not isolated"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    action, *arguments = json.load(sys.stdin)
    print(json.dumps({"drive": _drive, "list_codex_hooks": _list_codex_hooks}[action](*arguments)))
