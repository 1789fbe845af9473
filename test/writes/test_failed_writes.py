"""A write that fails keeps its error and can be rolled back, and a commit asks no more of a source than it must."""

import pytest


@pytest.fixture
def tables(hub, source):
    source.execute("""CREATE TABLE a AS SELECT n AS id, 100 AS v FROM generate_series(1, 1200) n;
        ALTER TABLE a ADD PRIMARY KEY (id); CREATE TABLE log (x int);
        CREATE TABLE u (id int PRIMARY KEY, v int CHECK (v <> 105));
        INSERT INTO u SELECT n, 0 FROM generate_series(1, 1200) n; ANALYZE""")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public")


@pytest.mark.parametrize("write", ["UPDATE u SET v = id + look_up(id)",
                                   "INSERT INTO u SELECT -n, n + look_up(n) FROM generate_series(1, 1200) n"])
@pytest.mark.parametrize("handler", ["", "EXCEPTION WHEN OTHERS THEN RETURN 100;"])
def test_a_read_behind_a_failed_batch(hub, source, tables, write, handler):
    hub.execute(f"""CREATE FUNCTION look_up(int) RETURNS int LANGUAGE plpgsql STABLE AS
        'BEGIN RETURN (SELECT v FROM a WHERE id = $1); {handler} END'""")
    hub.execute("BEGIN; INSERT INTO log VALUES (9); SAVEPOINT x")
    hub.error(write, "23514")
    hub.execute("ROLLBACK TO x; INSERT INTO log VALUES (10); COMMIT")
    assert source.column("TABLE log") == [9, 10]
    assert source.rows("SELECT count(*), max(v) FROM u") == [(1200, 0)]


def test_a_batch_behind_a_failed_batch(hub, source):
    source.execute("CREATE TABLE even (n int); CREATE TABLE odd (n int CHECK (n <> 7)); CREATE TABLE log (x int)")
    hub.link("log", "x int")
    hub.execute("""CREATE TABLE t (n int) PARTITION BY LIST ((n % 2));
        CREATE FOREIGN TABLE even PARTITION OF t FOR VALUES IN (0) SERVER source;
        CREATE FOREIGN TABLE odd PARTITION OF t FOR VALUES IN (1) SERVER source;
        BEGIN; INSERT INTO log VALUES (1); SAVEPOINT x""")
    hub.error("INSERT INTO t SELECT generate_series(1, 3000) ON CONFLICT DO NOTHING", "23514")
    hub.execute("ROLLBACK TO x; COMMIT")
    assert source.rows("SELECT (SELECT count(*) FROM even), (TABLE log)") == [(0, 1)]


@pytest.fixture
def notifying(hub, source):
    """A transaction that has inserted into t cannot be prepared."""
    source.execute("""CREATE TABLE t (id int);
        CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NOTIFY changed; RETURN new; END';
        CREATE TRIGGER tell AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION tell()""")
    hub.link("t", "id int")


def test_one_source_commits_in_one_phase(hub, notifying):
    hub.execute("CREATE SEQUENCE ids; CREATE TABLE here AS SELECT 1 AS id")
    hub.execute("DO $$ BEGIN FOR i IN 1..40 LOOP INSERT INTO t VALUES (nextval('ids')); COMMIT; END LOOP; END $$")
    hub.execute("BEGIN; CREATE TEMP TABLE x ON COMMIT DROP AS SELECT 1; INSERT INTO t TABLE x; COMMIT")
    hub.execute("BEGIN; CREATE TEMP TABLE y (n serial UNIQUE, s text); INSERT INTO t VALUES (1); DROP TABLE y; END")
    hub.execute("BEGIN; SELECT FROM here FOR UPDATE; INSERT INTO t VALUES (1); COMMIT")
    assert hub.value("SELECT count(*) FROM t") == 43


@pytest.mark.parametrize("change", ["INSERT INTO here VALUES (1)", "CREATE VIEW v AS SELECT 1",
                                    "CREATE TEMP TABLE x (); ALTER TABLE here ADD note text",
                                    "CREATE TEMP TABLE x (); SELECT lo_from_bytea(0, 'data')"])
def test_a_lasting_change_to_the_hub_still_takes_two_phases(hub, notifying, change):
    hub.execute("CREATE TABLE here (id int)")
    hub.execute(f"BEGIN; {change}; INSERT INTO t VALUES (1)")
    assert "cannot PREPARE" in str(hub.error("COMMIT", "0A000"))


def test_copy_does_not_count_rows_that_the_source_skips(hub, source):
    source.execute("""CREATE TABLE t (id int);
        CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN IF new.id % 2 = 0 THEN RETURN NULL; END IF; RETURN new; END';
        CREATE TRIGGER odd BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION odd()""")
    hub.link("t", "id int")
    for rows in (10, 2000):
        assert hub.execute(f"COPY t FROM PROGRAM 'seq {rows}'").rowcount == rows // 2
