"""A lake on S3, read and written with each role's own key."""

import gzip
from urllib.parse import quote

from psycopg.pq import DiagnosticField

from harness import wait_until
from harness.minio import KEY_ID, SECRET


def attach(hub, endpoint, path, name="lake"):
    address = f"s3://{KEY_ID}:{quote(SECRET, safe='')}@{path}?endpoint={endpoint}"
    return hub.value(f"SELECT braid.attach('{name}', '{address}')")


def test_a_lake_is_attached_read_and_written(hub, folder, minio, bucket):
    folder.parquet("sales", "SELECT n::int id, 2024 + n % 2 AS year FROM range(10) r(n)", ", PARTITION_BY year")
    folder.write("A & B+ü.csv", "n\n1\n")
    folder.write("packed.csv.gz", gzip.compress("n\n3\n".encode("utf-16")))
    minio.upload(folder.path, f"{bucket}/my lake")
    assert attach(hub, minio.endpoint, f"{bucket}/my lake") == 3 == hub.value("TABLE lake.packed")
    assert hub.value("TABLE lake.a_b_ü") == 1
    minio.request("PUT", f"{bucket}/my lake/A & B+ü.csv", body=folder.write("next", "n\n2\n"))
    assert hub.value("TABLE lake.a_b_ü") == 2
    hub.execute("INSERT INTO lake.sales VALUES (100, 2025), (200, 2026)")
    assert hub.rows("SELECT year, sum(id) FROM lake.sales GROUP BY 1 ORDER BY 1") == [
        (2024, 20), (2025, 125), (2026, 200)]
    assert "my lake/sales/year=2026/braid-" in minio.request("GET", bucket, "list-type=2")
    assert attach(hub, minio.endpoint, f"{bucket}/my lake/A & B+ü.csv", "one") == 1


def test_odd_names_are_signed_and_found(hub, folder, minio, bucket):
    names = ["a+b c", "100%25", "q?x=1&y#z", "~!$'(),;@[]{}^`*", "日本語", "k=a%2Fb:c/0"]
    for name in names:
        folder.write(f"t/{name}.csv", "n\n1\n")
    minio.upload(folder.path, f"{bucket}/x=1 +&")
    attach(hub, minio.endpoint, f"{bucket}/{quote('x=1 +&')}")
    hub.execute("ALTER FOREIGN TABLE lake.t OPTIONS (ADD partition_by 'k'); INSERT INTO lake.t VALUES (1, 'ü +/%')")
    assert hub.rows("SELECT k, sum(n) FROM lake.t GROUP BY 1 ORDER BY 1") == [("a/b:c", 1), ("ü +/%", 1), (None, 5)]


def test_only_the_needed_parts_travel(hub, folder, minio, bucket, new_proxy):
    file = folder.parquet("t.parquet", "SELECT n % 7 AS small, md5(n::text) AS large FROM range(300000) r(n)")
    minio.upload(folder.path, bucket)
    proxy = new_proxy(minio.port)
    attach(hub, minio.endpoint.replace(str(minio.port), str(proxy.port)), bucket)
    proxy.reset_counters()
    assert hub.value("SELECT sum(small) FROM lake.t") == 899997
    assert 0 < proxy.bytes_to_client < file.stat().st_size // 2


def test_each_role_reads_only_what_its_key_allows(hub, hub_server, folder, minio, bucket):
    for name in ("open", "closed"):
        folder.parquet(f"{name}/0.parquet", "SELECT 1 n")
    minio.upload(folder.path, bucket)
    attach(hub, minio.endpoint, bucket)
    assert hub.value("TABLE lake.closed") == 1
    minio.allow_anyone(bucket, ("GetObject", "open/*"))
    hub.execute(f"""CREATE ROLE guest; CREATE ROLE forger; GRANT USAGE ON SCHEMA lake TO PUBLIC;
        GRANT SELECT ON ALL TABLES IN SCHEMA lake TO PUBLIC; CREATE USER MAPPING FOR guest SERVER lake;
        CREATE USER MAPPING FOR forger SERVER lake OPTIONS (key_id '{KEY_ID}', secret 'a-wrong-guess')""")
    said = str(hub.rows("EXPLAIN (ANALYZE, VERBOSE) TABLE lake.closed")) + str(hub.rows("TABLE braid.connections"))
    hub.execute("SET ROLE forger")
    said += str(hub.error("TABLE lake.open", "42501"))
    hub.execute("SET ROLE guest")
    assert hub.value("TABLE lake.open") == 1
    said += str(hub.error("SELECT count(*) FROM lake.closed", "42501"))
    minio.allow_anyone(bucket)
    said += str(hub.error("SELECT count(*) FROM lake.open", "42501"))
    assert not [secret for secret in (SECRET, "a-wrong-guess") if secret in said + hub_server.log()]


def test_a_silent_endpoint_can_be_cancelled(hub, folder, minio, bucket, new_proxy):
    folder.parquet("t.parquet", "SELECT 1 n")
    minio.upload(folder.path, bucket)
    proxy = new_proxy(minio.port)
    attach(hub, minio.endpoint.replace(str(minio.port), str(proxy.port)), bucket)
    proxy.cut()
    proxy.freeze()
    connections = proxy.connections
    hub.start("TABLE lake.t")
    wait_until(lambda: proxy.connections > connections, "the request")
    hub.cancel()
    wait_until(hub.has_finished, "the cancel", 20)  # the engine would bear 30 seconds of silence
    assert hub.finish().error_field(DiagnosticField.SQLSTATE) == b"57014"
