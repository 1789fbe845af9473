"""Full, partial and incremental caches."""

import pytest

from harness.database import LOCAL_LATENCY_MS
from harness.machine import wait_until
from stored.tables import TOTAL, create, fill, listed, places, reason, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@places
def test_a_partial_cache_answers_what_it_covers(db, source, server):
    create(db, "cache", mode="Partial", server=server)
    assert listed(db, "rows") == 0
    for days in ("day >= '2026-01-01' AND day < '2026-01-03'", "day >= '2026-01-03' AND day < '2026-01-05'"):
        db.execute("SELECT braid.refresh('s', matching => %s)", [days])
    for covered in ("day = '2026-01-04'", "day BETWEEN '2026-01-02' AND '2026-01-04' AND x > 0",
                    "day IN ('2026-01-01', '2026-01-04')"):
        assert used(db, f"{TOTAL} WHERE {covered}") == ["s"], covered
    for missed in ("true", "day <= '2026-01-04'", "day = '2026-01-04' OR x = 1", "day IS NULL"):
        assert "not loaded" in reason(db, f"{TOTAL} WHERE {missed}")
    assert used(db, "SELECT * FROM (SELECT * FROM t ORDER BY id LIMIT 5) s WHERE day = '2026-01-04'") == []
    assert used(db, "SELECT * FROM generate_series(1, 3) n LEFT JOIN t ON id = n AND day = '2026-01-01'") == ["s"]
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s')")
    assert (listed(db, "rows"), db.value(f"{TOTAL} WHERE day = '2026-01-04'")) == (40, 20)


def test_a_partial_cache_fills_itself(db, source):
    create(db, "cache", mode="partial")
    query = f"{TOTAL} WHERE kind = 'k1' AND x + 1 > 0"
    assert db.value(query) == 33
    wait_until(lambda: used(db, query) == ["s"], "the cache to fill")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(query), listed(db, "rows")) == (33, 33)


@places
def test_an_incremental_cache_reads_only_newer_rows(db, source, server):
    create(db, "cache", incremental_key="day", server=server)
    source.execute("""UPDATE t SET x = 1000 WHERE id = 0; UPDATE t SET x = 2, day = '2026-02-01' WHERE id = 1;
                      INSERT INTO t VALUES (100, '2026-01-10', 'k', 1), (101, NULL, 'k', 1)""")
    assert db.rows("SELECT sum(x), count(*) FROM t") == [(103, 102)]
    db.execute("SELECT braid.refresh('s')")
    assert (db.value(TOTAL), listed(db, "rows")) == (103, 102)
    db.execute("SELECT braid.invalidate('s'); SELECT braid.refresh('s')")
    assert (db.value(TOTAL), used(db)) == (1102, ["s"])


def test_a_cache_of_a_view(db, source):
    db.execute("CREATE VIEW v AS SELECT kind, count(*) n FROM t WHERE id IN (SELECT id FROM t WHERE x = 1) GROUP BY 1")
    create(db, "cache", of="v")
    source.execute("UPDATE t SET x = 2")
    assert (db.value("SELECT n FROM v WHERE kind = 'k1'"), db.plan("TABLE v").servers, used(db)) == (33, [], [])
    db.execute("SET braid.use_caches = off")
    assert db.rows("TABLE v") == []


def test_joins_run_where_the_cache_is(db, new_source):
    other = new_source()
    db.add_server("other", other, latency_ms=LOCAL_LATENCY_MS)
    other.execute("CREATE TABLE u AS SELECT n AS id FROM generate_series(1, 1000) n")
    db.link("u", "id int", server="other")
    create(db, "cache", server="other", table_options="WITH (fillfactor = 90)")
    query = "SELECT count(*) FROM t JOIN u USING (id)"
    assert (db.value(query), db.plan(query).servers, len(db.plan(query).fragments)) == (99, ["other"], 1)


def test_a_caches_arguments_follow_its_columns(db, source):
    create(db, "cache", indexes="kind; x", incremental_key="id", frozen="day < '2026-01-03'")
    db.execute("ALTER FOREIGN TABLE t DROP kind")
    for column in ("id", "day", "x"):
        db.execute(f"""ALTER FOREIGN TABLE t ALTER {column} OPTIONS (column_name '{column}');
                       ALTER TABLE t RENAME {column} TO "New {column}"; SELECT braid.refresh('s')""")
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s')")
    assert db.value('SELECT sum("New x") FROM t') == 101
    assert indexed(db) == ['"New x"']


def indexed(db):
    return db.column(r"""SELECT substring(indexdef, '\((.*)\)') FROM pg_indexes
                         WHERE tablename ~ '^(s$|braid_)' AND schemaname <> 'braid' ORDER BY 1""")


@pytest.mark.parametrize("server", [None, "source"])
def test_a_cache_has_the_indexes_of_its_table(db, source, server):
    source.execute("CREATE INDEX ON t (kind, day); CREATE INDEX ON t (id); ANALYZE t")
    db.execute("ANALYZE t")
    create(db, "cache", server=server)
    create(db, "cache", "braid_bare", server=server, indexes="{}")
    assert indexed(source if server else db) == ["id", "kind, day"]
