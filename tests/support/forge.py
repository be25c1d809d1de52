"""A GitHub and GitLab on loopback, with enough of both APIs for the real `gh` and `glab`. It forwards nothing."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TITLE = "Crash on start"
BODY = "STRANGER wrote Promise<string> a&b\n<!-- for the agent -->\nzero[\u200b] tag[\U000e0041]\nlast STRANGER line\n"
ERROR = "STRANGER chose this error"
ARCHIVE = bytes(range(256)) * 64
DIFF = "diff --git a/new b/new\nnew file mode 100644\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+STRANGER's line\n"
LONG_LOG = "".join(f"step {number} STRANGER\n" for number in range(2000))
TOKEN = "not-a-real-" + "credential"

_WHEN = "2026-01-01T00:00:00Z"
_NONE = {"nodes": [], "totalCount": 0}
_GITHUB_ISSUE = {
    "__typename": "Issue",
    "id": "I_1",
    "number": 1,
    "title": TITLE,
    "body": BODY,
    "state": "OPEN",
    "url": "http://github.localhost/o/r/issues/1",
    "author": {"login": "stranger"},
    "createdAt": _WHEN,
    "labels": _NONE,
    "assignees": _NONE,
    "comments": _NONE,
}
_GITLAB_USER = {"id": 1, "username": "stranger"}
_GITLAB_ISSUE = {
    "id": 1,
    "iid": 1,
    "project_id": 1,
    "title": TITLE,
    "description": BODY,
    "state": "opened",
    "labels": [],
    "author": _GITLAB_USER,
    "created_at": _WHEN,
    "updated_at": _WHEN,
    "issue_type": "issue",
    "assignees": [],
    "web_url": "http://127.0.0.1/o/r/-/issues/1",
}
_BY_PATH_END = {
    "/repos/o/r/issues/1": {"title": TITLE, "body": BODY},
    "/pulls/1": DIFF.encode(),
    "/raw_diffs": DIFF.encode(),
    "/archive": ARCHIVE,
    "/log": LONG_LOG.encode(),
    "/comments": {"id": 1},
    "/notes": {"id": 1, "body": "noted", "author": _GITLAB_USER, "created_at": _WHEN},
    "/issues/1": _GITLAB_ISSUE,
    "/merge_requests/1": _GITLAB_ISSUE,
    "/user": _GITLAB_USER,
}


def _graphql(query):
    if "addComment" in query:
        return {"addComment": {"commentEdge": {"node": {"url": "http://github.localhost/o/r/issues/1#c"}}}}
    if "ProjectItems" in query:
        return {"repository": {"issue": {"projectItems": {"nodes": []}}}}
    if "pullRequest(" in query:
        return {"repository": {"pullRequest": {"id": "P_1", "number": 1}}}
    if "repository(" in query:
        return {"repository": {"hasIssuesEnabled": True, "issue": _GITHUB_ISSUE}}
    return {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self._read_body()
        path = unquote(urlsplit(self.path).path)
        if self.command != "GET" and (b"mutation" in sent or not path.endswith("/graphql")):
            self.server.writes.append(sent.decode())
        if path.endswith("/graphql"):
            answer = {"data": _graphql(json.loads(sent)["query"])}
        else:
            answer = next((answer for end, answer in _BY_PATH_END.items() if path.endswith(end)), None)
        data = answer if isinstance(answer, bytes) else json.dumps(answer or {"message": ERROR}).encode()
        self.send_response(200 if answer else 422)
        self.send_header("Content-Type", "application/octet-stream" if answer is data else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_PATCH = do_GET

    def _read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length") or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def log_message(self, *_):
        pass


class Forge(ThreadingHTTPServer):
    """A context manager. `writes` holds the body of each request that would have changed something."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.writes = []
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        return {
            # A request for any other host ends here too.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), f"http://{self.address}"),
            "GH_HOST": "github.localhost",
            "GH_TOKEN": TOKEN,
            "GH_REPO": "o/r",
            "GH_TELEMETRY": "false",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_NO_EXTENSION_UPDATE_NOTIFIER": "1",
            "DO_NOT_TRACK": "1",
            "GITLAB_HOST": self.address,
            "API_PROTOCOL": "http",
            "GITLAB_TOKEN": TOKEN,
            "GLAB_CHECK_UPDATE": "false",
            "GLAB_SEND_TELEMETRY": "false",
            "GIT_TERMINAL_PROMPT": "0",
        }
