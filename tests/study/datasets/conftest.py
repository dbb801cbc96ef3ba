import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    """Gives a path's replies in turn, and the last for ever: content, a status, or a fault."""

    def do_GET(self):
        replies = self.server.replies.get(self.path, [404])
        reply = replies[min(self.server.requests[self.path], len(replies) - 1)]
        self.server.requests[self.path] += 1
        if reply == "silence":
            self.server.closing.wait()
        elif isinstance(reply, int):
            self.send_error(reply)
        else:
            content = b"PK\x03\x04" if reply == "cut" else reply
            self.send_response(200)
            self.send_header("Content-Length", str(999 if reply == "cut" else len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.closing = {}, Counter(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
