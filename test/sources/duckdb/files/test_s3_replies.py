"""What S3 and its likes may answer, and MinIO does not."""

import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

import pytest

from harness.machine import HOST, free_port


class Store(BaseHTTPRequestHandler):
    """Lists one name on each page, escapes no key as in URLs, and ignores If-Match."""

    def do_GET(self):
        url = urlsplit(self.path)
        if self.server.next_replies:
            self.reply(*self.server.next_replies.pop(0))
        elif url.query:
            self.reply(200, self.page(**dict(parse_qsl(url.query))))
        else:
            content = self.server.objects[unquote(url.path).removeprefix("/bucket/")] + self.server.added_meanwhile
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            self.reply(206, content[first:last + 1], {"ETag": etag(content)})

    def page(self, prefix="", delimiter="\0", **query):
        objects = self.server.objects
        names = {prefix + "".join(key[len(prefix):].partition(delimiter)[:2]) for key in objects
                 if key.startswith(prefix)}
        name, *more = sorted(name for name in names if name > query.get("continuation-token", ""))
        entry = (f"<Contents><Key>{escape(name)}</Key><Size>{len(objects[name])}</Size><ETag>{etag(objects[name])}"
                 "</ETag></Contents>" if name in objects else
                 f"<CommonPrefixes><Prefix>{escape(name)}</Prefix></CommonPrefixes>")
        token = f"<IsTruncated>true</IsTruncated><NextContinuationToken>{escape(name)}</NextContinuationToken>"
        return f"<ListBucketResult>{entry}{token if more else ''}</ListBucketResult>"

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def etag(content):
    return f'"{sha256(content.encode()).hexdigest()}"'


@pytest.fixture
def store(hub):
    with ThreadingHTTPServer((HOST, free_port()), Store) as server:
        server.objects, server.next_replies, server.added_meanwhile = {"t/0.csv": "n\n1\n"}, [], ""
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        hub.execute(f"SELECT braid.attach('lake', 's3://bucket?endpoint={HOST}:{server.server_port}')")
        yield server
        server.shutdown()


def test_every_object_is_found(hub, store):
    store.objects |= dict.fromkeys(["t/a&b <c>.csv", "t/a+b%41.csv", "t//doubled.csv", "t/x//y/z.csv"], "n\n1\n")
    store.objects["t"] = ""
    assert hub.value("SELECT sum(n) FROM lake.t") == 5


def test_a_part_of_a_list_is_an_error(hub, store):
    for page in ("<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>", "<ListBucketResult>"):
        store.next_replies = [(200, page)]
        assert "only a part" in str(hub.error("TABLE lake.t", "58030"))


def test_a_busy_store_is_asked_again(hub, store):
    store.next_replies = [(429, ""), (503, ""), (400, "<Code>RequestTimeout</Code>")]
    assert hub.value("TABLE lake.t") == 1


def test_a_refusal_says_what_to_do(hub, store):
    for reply, words in [((301, "", {"x-amz-bucket-region": "eu-west-1"}), "region to eu-west-1"),
                         ((400, "<Region>eu-north-1</Region>"), "region to eu-north-1"),
                         ((400, "<Code>ExpiredToken</Code>"), "session_token"),
                         ((403, "<Code>InvalidObjectState</Code>"), "Restore it")]:
        store.next_replies = [reply]
        assert words in str(hub.error("TABLE lake.t", "58030"))


def test_an_object_that_is_replaced_meanwhile_is_noticed(hub, store):
    store.added_meanwhile = "2\n"
    hub.error("TABLE lake.t", "40001")
