"""An HTTP gateway in front of a real server, which can turn requests away as a busy load balancer does."""

import http.client
import json
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .machine import HOST, free_port


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes
    client: socket.socket


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class Gateway(ThreadingHTTPServer):
    """Each request takes the next of `refusals`: a status or a whole reply to answer with, or None to pass.

    `passed` lists the paths. To change what passes, override `forward`.
    """

    def __init__(self, target: int) -> None:
        super().__init__((HOST, free_port()), _Handler)
        self.target, self.url = target, f"http://{HOST}:{self.server_port}"
        self.refusals: Iterator[int | Reply | None] = iter(())
        self.passed: list[str] = []
        self.release = ""  # what it claims Trino's to be
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def answer(self, request: Request) -> Reply:
        refusal = next(self.refusals, None)
        if isinstance(refusal, int):
            headers = {"Retry-After": "0"} if refusal == http.client.TOO_MANY_REQUESTS else {}
            return Reply(refusal, b"" if refusal == http.client.OK else b"busy", headers)
        return refusal or self.forward(request)

    def forward(self, request: Request) -> Reply:
        self.passed.append(request.path)
        with closing(http.client.HTTPConnection(HOST, self.target)) as upstream:
            upstream.request(request.method, request.path, request.body or None, request.headers)
            response = upstream.getresponse()
            etag = response.getheader("ETag")
            reply = Reply(response.status, response.read(), {"ETag": etag} if etag else {})
        if request.path == "/v1/info" and self.release:
            reply.body = json.dumps(json.loads(reply.body) | {"nodeVersion": {"version": self.release}}).encode()
        return reply


class _Handler(BaseHTTPRequestHandler):
    server: Gateway

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(Request(self.command, self.path, dict(self.headers.items()), body, self.connection))
        self.send_response(reply.status)
        for name, value in (reply.headers | {"Content-Length": str(len(reply.body))}).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # the client may have cancelled
            self.end_headers()
            self.wfile.write(reply.body)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, format: str, *args: object) -> None:
        pass
