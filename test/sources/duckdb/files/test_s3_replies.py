"""What S3 and its likes may answer, and MinIO does only behind a gateway."""

import re
from threading import Event
from urllib.parse import parse_qsl, quote, urlencode

import pytest

from harness import wait_until
from harness.gateway import Gateway, Reply

ATTEMPTS = 6  # that the engine makes while a store is busy


class OddStore(Gateway):
    """Lists one name on each page, escapes no key as in URLs, and ignores If-Match.

    MinIO refuses some keys, so it has "/GAP/" for "//", and "MARK" after a key that is also a folder's name.
    """

    def __init__(self, minio, bucket, folder):
        super().__init__(minio.port)
        self.minio, self.bucket, self.folder = minio, bucket, folder
        self.edit_list = lambda page: page
        self.before_object = lambda request: None  # may give a reply in MinIO's place

    def put(self, key, content):
        file = self.folder.write("next", content)
        self.minio.request("PUT", f"{self.bucket}/{key.replace('//', '/GAP/')}", body=file)

    def forward(self, request):
        path, _, query = request.path.partition("?")
        if not query:
            request.path = path.replace("//", "/GAP/")
            request.headers.pop("If-Match", None)
            return self.before_object(request) or super().forward(request)
        asked = dict(parse_qsl(query, keep_blank_values=True)) | {"max-keys": "1"}
        del asked["encoding-type"]
        asked["prefix"] = asked["prefix"].replace("//", "/GAP/")
        request.path = f"{path}?{urlencode(asked, quote_via=quote)}"
        reply = super().forward(request)
        reply.body = self.edit_list(reply.body.replace(b"/GAP/", b"//").replace(b"MARK</Key>", b"</Key>"))
        return reply


@pytest.fixture
def store(hub, minio, bucket, folder, cleanup):
    """The hub has no key, as the changed requests would not match their signatures."""
    minio.allow_anyone(bucket, *((action, "*") for action in ("GetObject", "PutObject", "DeleteObject")))
    store = cleanup.enter_context(OddStore(minio, bucket, folder))
    store.put("t/0.csv", "n\n1\n")
    hub.execute(f"SELECT braid.attach('lake', 's3://{bucket}?endpoint={store.url}')")
    return store


def test_every_object_is_found(hub, store):
    for key in ("t/a&b <c>.csv", "t/a+b%41.csv", "t//doubled.csv", "t/x//y/z.csv"):
        store.put(key, "n\n1\n")
    store.put("tMARK", "")
    assert hub.value("SELECT sum(n) FROM lake.t") == 5
    assert any("continuation-token" in path for path in store.passed)


def test_a_part_of_a_list_is_an_error(hub, store):
    store.put("t/1.csv", "n\n1\n")
    for lost in (rb"<NextContinuationToken>.*</NextContinuationToken>", rb"<Contents>.*|</ListBucketResult>"):
        store.edit_list = lambda page, lost=lost: re.sub(lost, b"", page)
        assert "only a part" in str(hub.error("TABLE lake.t", "58030"))


def test_a_busy_store_is_asked_again(hub, store):
    store.refusals = iter([429, 503, Reply(400, b"<Code>RequestTimeout</Code>")])
    assert hub.value("TABLE lake.t") == 1
    assert not list(store.refusals)


def test_a_refusal_says_what_to_do(hub, store):
    for reply, words in [(Reply(301, b"", {"x-amz-bucket-region": "eu-west-1"}), "region to eu-west-1"),
                         (Reply(400, b"<Region>eu-north-1</Region>"), "region to eu-north-1"),
                         (Reply(400, b"<Code>ExpiredToken</Code>"), "session_token"),
                         (Reply(403, b"<Code>InvalidObjectState</Code>"), "Restore it")]:
        store.refusals = iter([reply])
        assert words in str(hub.error("TABLE lake.t", "58030"))


def test_an_object_that_is_replaced_meanwhile_is_noticed(hub, store):
    store.before_object = lambda request: store.put("t/0.csv", "n\n1\n2\n")
    hub.error("TABLE lake.t", "40001")


@pytest.mark.parametrize("first_byte", [0, 2 ** 20], ids=["at its start", "further on"])
def test_a_cancel_ends_the_wait_for_a_file(hub, store, folder, first_byte):
    store.put("big.parquet", folder.parquet("big", "SELECT md5(n::text) s FROM range(70000) r(n)").read_bytes())
    hub.link("big", "s text", "lake")
    hung_up = Event()

    def cancel_and_stay_silent(request):
        if request.headers["Range"].startswith(f"bytes={first_byte}-"):
            hub.cancel()
            request.client.recv(1)
            hung_up.set()

    store.before_object = cancel_and_stay_silent
    hub.error("SELECT max(s) FROM big", "57014")
    wait_until(hung_up.is_set, "the engine to hang up", 20)  # it would bear 30 seconds of silence
    store.before_object = lambda request: None
    assert hub.value("SELECT count(*) FROM big WHERE s LIKE '%'") == 70000


def test_a_cancel_ends_the_attempts_to_commit_and_leaves_no_file(hub, store):
    hub.link("parts", "n int, k int", "lake", partition_by="k")
    methods, has_failed = [], Event()

    def cancel_and_refuse_the_second_file(request):
        methods.append(request.method)
        if methods == ["PUT", "PUT"]:
            hub.cancel()
        elif len(methods) > 2 and request.method == "PUT":
            has_failed.wait(60)  # or the attempts might run out before a slow backend has passed the cancel on
        return Reply(503) if request.method == "PUT" and len(methods) > 1 else None

    store.before_object = cancel_and_refuse_the_second_file
    hub.error("INSERT INTO parts VALUES (1, 1), (2, 2)", "57014")
    has_failed.set()
    wait_until(lambda: "parts/" not in store.minio.request("GET", store.bucket, "list-type=2"), "the clearing up")
    assert methods.count("PUT") - 1 < ATTEMPTS
