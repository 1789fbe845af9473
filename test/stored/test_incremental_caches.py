"""An incremental cache shows no row twice, loses none, and is no older than its max_staleness."""

import time

import pytest

from stored.tables import create, listed, places, reason, used

ALL = "SELECT id, total FROM t ORDER BY id"


@pytest.fixture
def db(hub, source):
    source.execute("""CREATE TABLE t (id int PRIMARY KEY, total int, changed timestamptz);
                      INSERT INTO t VALUES (1, 10, '2026-01-01'), (2, 20, '2026-01-02')""")
    hub.link("t", "id int, total int, changed timestamptz", primary_key="id")
    return hub


def refresh(db):
    db.execute("SELECT braid.refresh('s')")


@pytest.mark.parametrize("view", [
    "TABLE t",
    "SELECT changed, total, id AS number FROM (TABLE t) inside WHERE total > 0",
    "SELECT t.*, twin.id AS again FROM t JOIN t twin USING (id)",
    "SELECT id, sum(total) AS total, max(changed) AS changed FROM t GROUP BY id"])
def test_a_view_has_the_key_of_its_table(db, source, view):
    db.execute(f"CREATE VIEW v AS {view}")
    create(db, "cache", of="v", incremental_key="changed")
    source.execute("UPDATE t SET total = 11, changed = now() WHERE id = 1")
    query = "SELECT count(*), sum(total)::int FROM v"
    assert (db.rows(query), used(db, query)) == ([(2, 31)], ["s"])
    refresh(db)
    assert (db.rows(query), listed(db, "rows")) == ([(2, 31)], 2)


@pytest.mark.parametrize("view", [
    "SELECT total, changed FROM t",
    "SELECT DISTINCT total, changed FROM t WHERE total > 0 AND changed IS NOT NULL",
    "TABLE t UNION ALL TABLE t"])
def test_without_a_key_it_is_refused(db, view):
    db.execute(f"CREATE VIEW v AS {view}")
    db.error("SELECT braid.create_cache('s', 'v', '1 day', incremental_key => 'changed')", "55000")


@pytest.mark.parametrize("adds_newer", [True, False])
def test_a_cache_that_loses_its_key_loads_all_rows(db, source, adds_newer):
    create(db, "cache", incremental_key="changed", add_newer_rows=adds_newer)
    db.execute("ALTER FOREIGN TABLE t OPTIONS (DROP primary_key)")
    source.execute("UPDATE t SET total = 11, changed = now() WHERE id = 1")
    assert (db.rows(ALL), used(db, ALL)) == ((source.rows(ALL), []) if adds_newer else ([(1, 10), (2, 20)], ["s"]))
    refresh(db)
    assert (db.rows(ALL), listed(db, "rows")) == ([(1, 11), (2, 20)], 2)
    assert "no key" in reason(db, ALL) if adds_newer else used(db, ALL) == ["s"]


def test_rows_that_share_a_key_are_both_kept(db, source):
    create(db, "cache", incremental_key="changed")
    source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 5, now())")
    refresh(db)
    assert listed(db, "rows") == 3


@places
@pytest.mark.parametrize("late", ["INSERT INTO t VALUES (3, 30, now())",
                                  "UPDATE t SET total = 11, changed = now() WHERE id = 1",
                                  "DELETE FROM t WHERE id = 1"])
def test_a_refresh_finds_a_late_commit(db, source, server, late):
    with source.another() as slow:
        slow.execute(f"BEGIN; {late}")
        source.execute("INSERT INTO t VALUES (4, 40, now())")
        create(db, "cache", incremental_key="changed", server=server)
        source.execute("INSERT INTO t VALUES (5, 50, now())")
        refresh(db)
        slow.execute("COMMIT")
    refresh(db)
    assert (db.rows(ALL), used(db, ALL)) == (source.rows(ALL), ["s"])
    assert listed(db, "rows") == len(source.rows(ALL))


def test_a_late_commit_behind_many_rows(db, source):
    source.execute("""INSERT INTO t SELECT n, 0, timestamptz '2026-02-01' + n * interval '1 s'
                      FROM generate_series(10, 100100) n""")
    create(db, "cache", incremental_key="changed", add_newer_rows=False)
    source.execute("INSERT INTO t VALUES (3, 30, '2026-02-01 01:00'); UPDATE t SET total = 21 WHERE id = 2")
    refresh(db)
    assert db.rows("SELECT id, total FROM t WHERE total > 0 ORDER BY id") == [(1, 10), (2, 20), (3, 30)]


def test_what_no_increment_sees_ages_out(db, source):
    create(db, "cache", incremental_key="changed")
    source.execute("UPDATE t SET total = 11 WHERE id = 1")
    time.sleep(0.5)
    refresh(db)
    assert db.rows(ALL) == [(1, 10), (2, 20)]
    db.execute("SELECT braid.alter_stored('s', max_staleness => '0.5 seconds')")
    assert (db.rows(ALL), reason(db, ALL)) == ([(1, 11), (2, 20)], "s: it is older than its max_staleness")
    db.execute("SELECT braid.refresh('s'), braid.alter_stored('s', max_staleness => '1 day')")
    assert (db.rows(ALL), used(db, ALL)) == ([(1, 11), (2, 20)], ["s"])


def test_an_increment_reads_invalidated_rows_again(db, source):
    create(db, "cache", incremental_key="changed")
    source.execute("UPDATE t SET total = 11 WHERE id = 1")
    db.execute("SELECT braid.invalidate('s', matching => 'id = 1')")
    refresh(db)
    assert (db.rows(ALL), used(db, ALL), listed(db, "valid")) == ([(1, 11), (2, 20)], ["s"], True)


@places
@pytest.mark.parametrize("emptied", ["DELETE FROM t", "UPDATE t SET changed = NULL"])
def test_newer_rows_show_after_a_load_that_found_no_highest_key(db, source, server, emptied):
    source.execute(emptied)
    create(db, "cache", incremental_key="changed", server=server)
    source.execute("INSERT INTO t VALUES (3, 30, now())")
    assert db.rows(ALL) == source.rows(ALL)
    refresh(db)
    assert (db.rows(ALL), used(db, ALL)) == (source.rows(ALL), ["s"])


LATEST = ["SELECT DISTINCT ON (total) * FROM t ORDER BY total, changed DESC",
          """SELECT id, total, changed
             FROM (SELECT *, row_number() OVER (PARTITION BY total ORDER BY changed DESC) AS n FROM t) r WHERE n = 1""",
          "SELECT * FROM t ORDER BY changed DESC LIMIT 2",
          "SELECT * FROM t WHERE NOT EXISTS (SELECT FROM t n WHERE n.total = t.total AND n.changed > t.changed)",
          "SELECT t.* FROM t NATURAL JOIN (SELECT total, max(changed) AS changed FROM t GROUP BY 1) latest"]


@pytest.mark.parametrize("view", LATEST)
def test_a_view_in_which_rows_displace_each_other_inherits_no_key(db, source, view):
    db.execute(f"CREATE VIEW v AS {view}")
    db.error("SELECT braid.create_cache('s', 'v', '1 day', incremental_key => 'changed')", "55000")
    db.execute("SELECT braid.declare('v', primary_key => 'total')")
    create(db, "cache", of="v", incremental_key="changed")
    source.execute("INSERT INTO t VALUES (3, 10, now())")
    query = "SELECT id FROM v ORDER BY 1"
    assert (db.column(query), used(db, query)) == ([2, 3], ["s"])


@pytest.mark.parametrize("arguments", [{"incremental_key": "changed"}, {}])
def test_rows_of_different_ages_may_share_a_second_key(db, source, arguments):
    db.execute("SELECT braid.declare('t', unique_keys => 'total')")
    create(db, "cache", **arguments)
    source.execute("DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3, 10, now())")
    db.execute("SELECT braid.refresh('s', matching => 'id = 3')")
    query = "SELECT DISTINCT total FROM t WHERE total > 0 ORDER BY 1"
    assert (db.column(query), used(db, query)) == ([10, 20], ["s"])


@places
@pytest.mark.parametrize("relation", [
    """CREATE TABLE v (id int, total int, changed timestamptz) PARTITION BY RANGE (id);
       CREATE FOREIGN TABLE low PARTITION OF v FOR VALUES FROM (0) TO (3) SERVER source
           OPTIONS (table_name 't', primary_key 'id');
       CREATE FOREIGN TABLE high PARTITION OF v FOR VALUES FROM (3) TO (99) SERVER source
           OPTIONS (table_name 't', primary_key 'id')""",
    "CREATE VIEW v AS SELECT * FROM t WHERE id < 3 UNION ALL SELECT * FROM t WHERE id >= 3",
    "CREATE VIEW v AS SELECT t.* FROM t LEFT JOIN other ON other.id = t.total",
    "CREATE VIEW v AS SELECT * FROM t WHERE id IN (SELECT id FROM other)"])
def test_increments_follow_every_kind_of_change(db, source, server, relation):
    db.link("other", "id int", table_name="t", primary_key="id")
    db.execute(relation)
    create(db, "cache", of="v", incremental_key="changed", server=server)
    query = "SELECT id, total FROM v ORDER BY id"
    for change in ("INSERT INTO t VALUES (3, 30, NULL), (4, 40, now())",
                   "UPDATE t SET total = 0, changed = NULL WHERE id = 1",
                   "UPDATE t SET total = 1, changed = '2025-01-01' WHERE id = 3",
                   "UPDATE t SET id = 7, changed = now() WHERE id = 2",
                   "DELETE FROM t WHERE id IN (1, 3)", "TRUNCATE t"):
        source.execute(change)
        refresh(db)
        assert (db.rows(query), listed(db, "rows")) == (source.rows(ALL), len(source.rows(ALL))), change
