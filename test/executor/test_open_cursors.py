"""A write leaves other statements' plans alone, and they do not see it."""

import pytest

from harness.sources import HERE, link_items, link_view

LOOK_UP = """CREATE FUNCTION look_up(int) RETURNS text STABLE LANGUAGE plpgsql
    AS 'BEGIN RETURN (SELECT name FROM items WHERE id = $1); END'"""
ON_HUB = "CREATE FUNCTION on_hub(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END'"
WAITING = "SELECT * FROM items WHERE id >= (SELECT on_hub(min(n)) FROM numbers) ORDER BY id"
LOOKUPS = "SELECT n, (SELECT name FROM items WHERE id = on_hub(n) LIMIT n) FROM numbers ORDER BY n"
CURSORS = ["SELECT * FROM items ORDER BY id", WAITING, LOOKUPS, "SELECT n, look_up(n) FROM numbers ORDER BY n",
           "SELECT n, CASE WHEN n > 3 THEN (SELECT count(*) FROM items) END FROM numbers ORDER BY n"]


def add_helpers(db):
    db.execute(f"{LOOK_UP}; {ON_HUB}; CREATE TABLE numbers AS SELECT generate_series(1, 12) AS n")


@pytest.fixture
def log(hub, source):
    link_items(hub, source)
    source.execute("CREATE TABLE log (x int)")
    hub.link("log", "x int")


def fetched_among_writes(db, query, isolation="READ COMMITTED", writes_first=True):
    db.execute(f"BEGIN ISOLATION LEVEL {isolation}")
    try:
        if writes_first:
            db.execute("INSERT INTO items VALUES (11, 'before')")
        db.execute(f"DECLARE c CURSOR FOR {query}")
        db.execute("SAVEPOINT a; DELETE FROM items WHERE id = 2")
        rows = db.rows("FETCH 2 FROM c")
        db.execute("ROLLBACK TO a; UPDATE items SET name = 'it''s later'; INSERT INTO items VALUES (12, 'later')")
        db.execute(f"DECLARE d CURSOR FOR {query}; DELETE FROM items WHERE id > 4")
        return rows + db.rows("FETCH ALL FROM c") + db.rows("FETCH ALL FROM d") + db.rows(query)
    finally:
        db.execute("ROLLBACK")


def test_a_cursor_keeps_its_role(hub, log):
    hub.execute("""CREATE ROLE visitor; CREATE VIEW shown AS TABLE items; GRANT SELECT ON shown TO visitor;
        CREATE FUNCTION audit() RETURNS void LANGUAGE sql SECURITY DEFINER AS 'INSERT INTO log VALUES (1)';
        CREATE FUNCTION own_row() RETURNS int LANGUAGE plpgsql STABLE
            AS 'BEGIN RETURN 1 + (current_user <> session_user)::int; END';
        SET SESSION AUTHORIZATION visitor;
        BEGIN; DECLARE c CURSOR FOR SELECT name FROM shown WHERE id = (SELECT own_row()); SELECT audit()""")
    assert hub.value("FETCH c") == "item 1"


def test_a_write_after_a_cursor_has_failed(hub, source, log):
    hub.execute("""CREATE TABLE l AS SELECT generate_series(1, 2000) AS id; CREATE INDEX ON l (id); ANALYZE l;
        SET enable_seqscan = off; BEGIN;
        DECLARE c CURSOR FOR WITH k AS MATERIALIZED (SELECT id FROM l WHERE id < 400 ORDER BY id)
            SELECT (SELECT sum(1 / (id - 300)) FROM k), (SELECT name FROM items WHERE id = (SELECT max(id) FROM k));
        SAVEPOINT a""")
    hub.error("FETCH c", "22012")
    hub.execute("ROLLBACK TO a; INSERT INTO log VALUES (1)")
    link_view(hub, source, "held", "name text", "SELECT name FROM pg_cursors WHERE name <> ''")
    assert hub.column("TABLE held") == []
    hub.execute("COMMIT")
    assert source.column("TABLE log") == [1]


def test_a_write_under_a_cursor_that_sends_keys(hub, source, log):
    source.execute("INSERT INTO items SELECT generate_series(11, 30000); ANALYZE items")
    hub.execute("""CREATE TABLE l AS SELECT generate_series(1, 500) AS id; CREATE INDEX ON l (id); ANALYZE l, items;
        BEGIN; DECLARE c CURSOR FOR SELECT id, name FROM l JOIN items USING (id); INSERT INTO log VALUES (1)""")
    assert hub.execute("MOVE ALL c").rowcount == 500
    hub.execute("COMMIT")


def test_a_write_while_keys_are_computed(hub, log):
    hub.execute("""CREATE FUNCTION logged(int) RETURNS int LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO log VALUES ($1); RETURN $1; END'""")
    assert hub.rows("""WITH k AS (SELECT logged(7) AS id)
        SELECT (SELECT id FROM k), (SELECT name FROM items WHERE id = (SELECT id FROM k))""") == [(7, "item 7")]


@pytest.mark.parametrize("route", ["direct", "one connection", "pooler"])
def test_cursors_give_what_local_ones_do(hub, source, new_pgbouncer, route):
    if route == "pooler":
        hub.execute(f"ALTER SERVER source OPTIONS (SET port '{new_pgbouncer(source.port).port}')")
    if route == "one connection":
        hub.execute("SET braid.connections_per_server = 1")
    link_items(hub, source)
    for db in (hub, source):
        add_helpers(db)
    for query in CURSORS:
        for isolation in ("READ COMMITTED", "REPEATABLE READ"):
            for writes_first in (False, True):
                expected = fetched_among_writes(source, query, isolation, writes_first)
                assert fetched_among_writes(hub, query, isolation, writes_first) == expected


@pytest.mark.parametrize("before", ["SELECT", "INSERT INTO log VALUES (1)", "SET braid.connections_per_server = 1"])
def test_a_cursor_does_not_see_later_commits(hub, source, log, before):
    add_helpers(hub)
    for query in (CURSORS[0], WAITING, LOOKUPS):
        expected = hub.rows(query)
        hub.execute("SELECT braid.disconnect()")
        hub.execute(f"BEGIN; {before}; DECLARE c CURSOR FOR {query}")
        source.execute("UPDATE items SET name = name || '+'")
        assert hub.rows("SELECT * FROM items ORDER BY id") == source.rows("SELECT * FROM items ORDER BY id")
        assert hub.rows("FETCH ALL FROM c") == expected
        hub.execute("COMMIT")


def test_a_statement_sees_neither_its_cascades_nor_its_triggers(hub, source, log):
    source.execute("""CREATE TABLE parts (id int PRIMARY KEY REFERENCES items ON DELETE CASCADE, name text);
        INSERT INTO parts TABLE items;
        CREATE FUNCTION rename() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN UPDATE public.items SET name = NULL; RETURN new; END';
        CREATE TRIGGER rename BEFORE INSERT ON log FOR EACH ROW EXECUTE FUNCTION rename()""")
    hub.link("parts", "id int, name text")
    hub.execute("ANALYZE items, parts")
    for db in (hub, source):
        add_helpers(db)

    def outcome(db, statement):
        db.execute("BEGIN; UPDATE parts SET name = 'earlier' WHERE id = 1")
        rows = sorted(db.rows(statement))
        db.execute("ROLLBACK")
        return rows
    for statement in ["DELETE FROM items i RETURNING id, (SELECT name FROM parts WHERE id = i.id)",
                      "WITH d AS (DELETE FROM items RETURNING id) "
                      "SELECT (SELECT name FROM parts WHERE id = d.id) FROM d",
                      "INSERT INTO log VALUES (1), (2) RETURNING (SELECT name FROM items WHERE id = x)",
                      "UPDATE items SET name = look_up(11 - id) RETURNING id, name, look_up(id)"]:
        assert outcome(hub, statement) == outcome(source, statement)


def test_a_held_snapshot_leaves_the_transaction_fit_to_prepare(hub, new_postgres):
    with new_postgres(max_prepared_transactions=2).connect() as source:
        hub.add_server("source", source)
        link_items(hub, source)
        add_helpers(hub)
        hub.execute(f"""BEGIN; DELETE FROM numbers WHERE n > 1; UPDATE items SET name = 'first';
            DECLARE c CURSOR FOR {LOOKUPS}; UPDATE items SET name = 'second'""")
        assert hub.rows("FETCH ALL FROM c") == [(1, "first")]
        hub.execute("COMMIT")
        assert source.column("SELECT DISTINCT name FROM items") == ["second"]


def test_a_cursor_that_locks_rows_is_refused_once_overtaken(hub, log):
    hub.execute("ANALYZE items")
    hub.execute("BEGIN; DECLARE c CURSOR FOR SELECT id FROM items FOR UPDATE; INSERT INTO log VALUES (1)")
    assert len(hub.rows("FETCH ALL FROM c")) == 10
    hub.execute("DECLARE d CURSOR FOR SELECT id FROM items FOR UPDATE; INSERT INTO items VALUES (11)")
    hub.error("FETCH ALL FROM d", "0A000")


@pytest.mark.parametrize("engine", ["mariadb", "sqlite", "postgres"])
def test_odbc_cursors_are_right_or_refused(hub, new_odbc, new_source, engine):
    odbc, local = new_odbc(engine), new_source()
    odbc.add_to(hub)
    odbc.execute("CREATE TABLE items (id int PRIMARY KEY, name varchar(20))")
    hub.link("items", "id int, name text", primary_key="id")
    local.execute("CREATE TABLE items (id int, name text)")
    for db in (hub, local):
        db.execute("INSERT INTO items SELECT n, 'item ' || n FROM generate_series(1, 10) n")
        add_helpers(db)
    for query in CURSORS:
        for writes_first in (True,) if "look_up" in query else (False, True):
            expected = fetched_among_writes(local, query, writes_first=writes_first)
            assert fetched_among_writes(hub, query, writes_first=writes_first) == expected
    for db in (hub, local):
        db.execute("""BEGIN; DELETE FROM items WHERE id = 1;
            INSERT INTO items SELECT n + 10, look_up(CASE WHEN n > 700 THEN 11 ELSE 2 END)
            FROM generate_series(1, 701) n""")
        assert db.rows("SELECT name FROM items WHERE id IN (11, 711) ORDER BY id") == [("item 2",), (None,)]
        db.execute("ROLLBACK")
    hub.execute(f"BEGIN; DELETE FROM items WHERE id = 1; DECLARE s SCROLL CURSOR FOR {LOOKUPS}; DELETE FROM items")
    assert hub.rows("FETCH ABSOLUTE 3 FROM s") + hub.rows("FETCH PRIOR FROM s") == [(3, "item 3"), (2, "item 2")]
    hub.execute(f"{HERE}; DECLARE c CURSOR FOR SELECT here(n), look_up(n) FROM numbers; INSERT INTO items VALUES (1)")
    assert "as it was when the query began" in str(hub.error("FETCH ALL FROM c", "0A000"))
