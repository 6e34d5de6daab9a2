"""A model's server on loopback whose replies are scripted. They are no model's, and score nothing.

The script is in the URL, /NONCE/HEX/v1, as the hex of a JSON array with a step for each call. The
last step repeats. A step is a tool call, a string (the reply's text), or {"http": {...}} with any
of status, headers, body, delay (seconds), hang_up and size (of a body of spaces).

As a program, with a process id and a file: prints its address, serves until that process ends, and
keeps the last request's body in the file.
"""

import json
import os
import sys
import threading
import time
import uuid
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


def chat_reply(path: str, step: object) -> object:
    text = step if isinstance(step, str) else json.dumps(step)
    if path.endswith("/messages"):
        return {
            "content": [{"type": "thinking", "thinking": "{"}, {"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10},
        }
    return {
        "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


def embedding_reply(texts: list[str], axes: list[list[str]]) -> object:
    """Each axis is a list of words; a text lies along those whose words it has."""
    vectors = [[int(any(word in text for word in axis)) for axis in axes] + [0.1] for text in texts]
    return {"data": [{"index": i, "embedding": v} for i, v in reversed(list(enumerate(vectors)))]}


class Handler(BaseHTTPRequestHandler):
    server: "MockModel"

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = json.loads(body)
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": request})
        if self.server.last_request:
            self.server.last_request.write_bytes(body)
        steps = json.loads(bytes.fromhex(self.path.split("/")[2]))
        step = steps[min(self.server.calls[self.path], len(steps) - 1)]
        self.server.calls[self.path] += 1
        if isinstance(step, dict) and "http" in step:
            self.reply(step["http"])
        elif self.path.endswith("/embeddings"):
            self.reply({"body": embedding_reply(request["input"], step)})
        else:
            self.reply({"body": chat_reply(self.path, step)})

    def reply(self, http: dict[str, Any]) -> None:
        time.sleep(http.get("delay", 0))
        if http.get("hang_up"):
            return
        body = http.get("body", " " * http.get("size", 0))
        data = (body if isinstance(body, str) else json.dumps(body)).encode("latin-1")
        with suppress(ConnectionError):
            self.send_response(http.get("status", 200))
            for name, value in {"Content-Length": len(data), **http.get("headers", {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass


class MockModel(ThreadingHTTPServer):
    def __init__(self, last_request: Path | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.last_request = last_request
        self.requests: list[dict[str, Any]] = []
        self.calls: Counter[str] = Counter()

    def start(self) -> "MockModel":
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def url(self, *steps: object) -> str:
        return f"{self.address}/{uuid.uuid4().hex}/{json.dumps(steps).encode().hex()}/v1"


def serve_while_alive(process: int, last_request: Path) -> None:
    server = MockModel(last_request)
    print(server.address, flush=True)
    if os.fork():
        return
    # psql reads a command's output until the pipe closes.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    server.start()
    with suppress(ProcessLookupError):
        while True:
            os.kill(process, 0)
            time.sleep(0.2)


if __name__ == "__main__":
    serve_while_alive(int(sys.argv[1]), Path(sys.argv[2]))
