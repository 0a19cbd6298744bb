"""A web server on this machine, which stands in for the producers of data."""

import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from genefunc.readers import transfer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answers = next((a for key, a in self.server.files.items() if key in self.path), [404])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        body, headers, status = b"", {}, 200
        if not self.headers["User-Agent"].startswith("genefunc/"):
            status = 403
        elif isinstance(answer, int):
            status = answer
        elif isinstance(answer, str):
            status, headers = 302, {"Location": answer}
        elif isinstance(answer, tuple):
            body, headers = answer
        elif self.headers["If-None-Match"] == (etag := hashlib.sha256(answer).hexdigest()):
            status = 304
        else:
            body, headers = answer, {"Content-Length": len(answer), "ETag": etag}
        self.server.sent += len(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """`files` maps a part of a path to its answers in turn: content, a status or a redirect."""
    monkeypatch.setattr(transfer, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files = {"go.obo": [b"ontology 1"], "a.gaf": [gzip.compress(b"labels 1")]}
        running.requests, running.sent = [], 0
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()
