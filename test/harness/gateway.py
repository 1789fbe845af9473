"""An HTTP gateway in front of a real server, which can turn requests away as a busy load balancer does."""

import http.client
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .machine import HOST, free_port


class Gateway(ThreadingHTTPServer):
    """Each request takes the next of `refusals`: a status to answer with, or None to pass. `passed` lists the paths."""

    def __init__(self, target: int) -> None:
        super().__init__((HOST, free_port()), _Handler)
        self.target, self.url = target, f"http://{HOST}:{self.server_port}"
        self.refusals: Iterator[int | None] = iter(())
        self.passed: list[str] = []
        self.release = ""  # what it claims Trino's to be
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Gateway

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = next(self.server.refusals, None)
        answer = b"" if status == http.client.OK else b"busy"
        if status is None:
            self.server.passed.append(self.path)
            upstream = http.client.HTTPConnection(HOST, self.server.target)
            upstream.request(self.command, self.path, body or None, dict(self.headers.items()))
            reply = upstream.getresponse()
            status, answer = reply.status, reply.read()
            upstream.close()
            if self.path == "/v1/info" and self.server.release:
                answer = json.dumps(json.loads(answer) | {"nodeVersion": {"version": self.server.release}}).encode()
        self.send_response(status)
        if status == http.client.TOO_MANY_REQUESTS:
            self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_GET = do_POST = do_DELETE = relay

    def log_message(self, format: str, *args: object) -> None:
        pass
