"""A scripted model on loopback. It asks for one tool call a turn, in the API that each agent speaks."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# In a call, this stands for the file in which the agent says that it has saved the result before.
SAVED_FILE = "SAVED_FILE"
# And this for the process that it has last left running.
LAST_PID = "LAST_PID"


def _anthropic(id, tool, arguments):
    start = {"type": "tool_use", "id": id, "name": tool, "input": {}} if tool else {"type": "text", "text": ""}
    piece = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    opening = {
        "id": id,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": {"input_tokens": 1},
    }
    events = {
        "message_start": {"message": opening},
        "content_block_start": {"index": 0, "content_block": start},
        "content_block_delta": {"index": 0, "delta": piece if tool else {"type": "text_delta", "text": "Finished."}},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if tool else "end_turn"}, "usage": {"output_tokens": 1}},
        "message_stop": {},
    }
    return [{"type": kind, **fields} for kind, fields in events.items()]


def _responses(id, tool, arguments):
    call = {"type": "function_call", "call_id": id, "name": tool, "arguments": json.dumps(arguments)}
    if tool == "exec":
        call = {"type": "custom_tool_call", "call_id": id, "name": tool, "input": arguments}
    elif tool and "." in tool:
        call["namespace"], call["name"] = tool.split(".")
    words = {
        "type": "message",
        "id": id,
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Finished."}],
    }
    return [
        {"type": "response.output_item.done", "item": call if tool else words},
        {"type": "response.completed", "response": {"id": id}},
    ]


def _gemini(id, tool, arguments):
    part = {"functionCall": {"name": tool, "args": arguments}} if tool else {"text": "Finished."}
    return [{"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}]


def _chat(id, tool, arguments):
    call = {"index": 0, "id": id, "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    said = {"role": "assistant"} | ({"tool_calls": [call]} if tool else {"content": "Finished."})
    choice = {"index": 0, "delta": said, "finish_reason": "tool_calls" if tool else "stop"}
    return [{"id": id, "model": "scripted", "created": 0, "choices": [choice]}]


_APIS = {"/messages": _anthropic, "/responses": _responses, "enerateContent": _gemini, "/completions": _chat}
_RESULT_TYPES = ("tool_result", "function_call_output", "custom_tool_call_output")


def _results_in(value):
    """What the tools gave, in order, as text."""
    if isinstance(value, dict):
        if "functionResponse" in value:
            yield _text_of(value["functionResponse"]["response"])
        elif value.get("role") == "tool" or value.get("type") in _RESULT_TYPES:
            yield _text_of([value.get("content"), value.get("output")])
        else:
            yield from _results_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _results_in(item)


def _text_of(value):
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "type"]
    return "\n".join(filter(None, map(_text_of, value))) if isinstance(value, list) else str(value or "")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send("application/json", '{"data": [], "models": []}')

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        api = next((api for end, api in _APIS.items() if path.endswith(end)), None)
        if api is None:
            return self._send("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        events = api(*self.server.answer(request))
        if not (request.get("stream") or "stream" in path):
            return self._send("application/json", json.dumps(events[0]))
        frames = [f"event: {e['type']}\n" if "type" in e else "" for e in events]
        stream = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(frames, events, strict=True))
        return self._send("text/event-stream", stream + ("data: [DONE]\n\n" if api is _chat else ""))

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """`calls` are pairs of a tool and its arguments. `results` gets what the agent showed of each."""

    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = calls
        self.results = []
        self.first_request = None
        self.last_request = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request):
        # A request without tools is the agent's own, for a title or a summary.
        if not request.get("tools"):
            return "aside", None, None
        self.last_request = json.dumps(request)
        self.first_request = self.first_request or self.last_request
        self.results = list(_results_in(request))
        turn = len(self.results)
        tool, arguments = self.calls[turn] if turn < len(self.calls) else (None, None)
        if SAVED_FILE in json.dumps(arguments):
            paths = re.findall(r"/[\w./-]*(?:tool[-_]results?|tool[-_]output)[\w./-]*\w", self.results[-1])
            arguments = json.loads(json.dumps(arguments).replace(SAVED_FILE, paths[0] if paths else "/nothing-saved"))
        if LAST_PID in json.dumps(arguments):
            pids = re.findall(r"PID: (\d+)", "\n".join(self.results))
            arguments = json.loads(json.dumps(arguments).replace(f'"{LAST_PID}"', pids[-1] if pids else "0"))
        return f"call_{turn}", tool, arguments
