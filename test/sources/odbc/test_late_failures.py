"""A failure after the first rows reaches the user through libpq and from Trino. test_odbc_faults.py has the others."""

import pytest


@pytest.mark.parametrize("failure, sqlstate", [
    ("1 / (n - n)", "22012"), ("pg_cancel_backend(pg_backend_pid())::int + length(pg_sleep(5)::text)", "57014"),
    ("pg_terminate_backend(pg_backend_pid())::int + length(pg_sleep(5)::text)", ""),
    ("length(pg_sleep(600)::text)", "57014")])
def test_postgresql(hub, source, failure, sqlstate):
    source.execute(f"""CREATE VIEW late AS SELECT CASE WHEN n < 20000 THEN n ELSE {failure} END AS n
                       FROM generate_series(1, 30000) n""")
    if "600" in failure:
        source.execute(f"ALTER DATABASE {source.name} SET statement_timeout = 500")
    hub.link("late", "n int")
    hub.error("TABLE late", sqlstate)


def test_trino(trino, hub):
    trino.add_server(hub, "lake", catalog="tpch")
    hub.link("late", "n bigint", "lake", query="SELECT 1 / (59975 - orderkey) AS n FROM tpch.tiny.lineitem")
    assert "by zero" in str(hub.error("TABLE late"))

    hub.link("endless", "n bigint", "lake", query="SELECT orderkey AS n FROM tpch.sf1000.orders AS doomed")
    hub.execute("BEGIN; DECLARE c CURSOR FOR TABLE endless; FETCH c")
    query_id = trino.only_running("AS doomed")
    trino.rows(f"CALL system.runtime.kill_query('{query_id}', 'enough')")
    assert "enough" in str(hub.error("MOVE ALL c"))
