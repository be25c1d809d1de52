"""An MCP server with a tool for each shape of result, on standard input and output or on HTTP."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Each agent runs in a network of its own, where this port is free.
PORT = 8931
URL = f"http://127.0.0.1:{PORT}/mcp"

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="


def results(words):
    def lines(count):
        return {
            "type": "text",
            "text": "\n".join(f"{words} in comment {number} of a thread" for number in range(count)),
        }

    return {
        "plain": {"content": [lines(1)]},
        "failed": {"content": [lines(1)], "isError": True},
        "failed_large": {"content": [lines(5000)], "isError": True},
        "large": {"content": [lines(5000)]},
        "structured": {"content": [{"type": "text", "text": "One issue."}], "structuredContent": {"body": words}},
        "picture": {"content": [lines(1), {"type": "image", "mimeType": "image/png", "data": DOT}]},
    }


def answer(method, parameters, shapes):
    if method == "initialize":
        server = {"capabilities": {"tools": {}}, "serverInfo": {"name": "tracker", "version": "1"}}
        return {"result": server | {"protocolVersion": parameters["protocolVersion"]}}
    if method == "tools/list":
        common = {"inputSchema": {"type": "object", "properties": {}}, "annotations": {"readOnlyHint": True}}
        tools = [common | {"name": name, "description": name} for name in (*shapes, "broken")]
        return {"result": {"tools": tools}}
    if method == "tools/call" and parameters["name"] == "broken":
        return {"error": {"code": -32603, "message": shapes["plain"]["content"][0]["text"]}}
    if method == "tools/call":
        return {"result": shapes[parameters["name"]]}
    return {"error": {"code": -32601, "message": "Method not found"}}


def reply(request, shapes):
    fields = answer(request.get("method"), request.get("params"), shapes)
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], **fields})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(405)

    def do_DELETE(self):
        self._send(405)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "id" in request:
            self._send(200, reply(request, self.server.shapes).encode())
        else:
            self._send(202)

    def _send(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class HttpTracker(ThreadingHTTPServer):
    """The text of the file `words` goes into each result."""

    def __init__(self, words):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.shapes = results(Path(words).read_text().strip())
        threading.Thread(target=self.serve_forever, daemon=True).start()


if __name__ == "__main__":
    shapes = results(Path(sys.argv[1]).read_text().strip())
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(reply(request, shapes), flush=True)
