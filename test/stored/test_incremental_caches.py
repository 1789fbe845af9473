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


def test_a_cache_that_loses_its_key_loads_all_rows(db, source):
    create(db, "cache", incremental_key="changed")
    db.execute("ALTER FOREIGN TABLE t OPTIONS (DROP primary_key)")
    source.execute("UPDATE t SET total = 11, changed = now() WHERE id = 1")
    assert db.rows(ALL) == [(1, 10), (2, 20)]
    refresh(db)
    assert (db.rows(ALL), used(db, ALL)) == ([(1, 11), (2, 20)], ["s"])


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
