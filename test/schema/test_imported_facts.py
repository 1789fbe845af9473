"""What an import learned is confirmed whenever a plan relies on it; what the user declared is trusted."""

from threading import Thread

import pytest

from harness import wait_until

TABLES = """
    CREATE TYPE mood AS ENUM ('sad', 'calm', 'glad');
    CREATE TABLE customer (id int PRIMARY KEY, email text NOT NULL CONSTRAINT one_each UNIQUE, mood mood);
    CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL CONSTRAINT known REFERENCES customer,
        status text NOT NULL CONSTRAINT listed CHECK (status IN ('new', 'paid')), is_open bool);
    CREATE UNIQUE INDEX one_open ON orders (customer) WHERE is_open;
    CREATE TABLE log (day int NOT NULL) PARTITION BY RANGE (day);
    CREATE TABLE early PARTITION OF log FOR VALUES FROM (0) TO (10);
    CREATE TABLE late PARTITION OF log FOR VALUES FROM (10) TO (20);
    INSERT INTO customer VALUES (1, 'a', 'sad'), (2, 'b', 'glad');
    INSERT INTO orders VALUES (1, 1, 'new', true), (2, 2, 'paid', true);
    INSERT INTO log VALUES (5), (15);"""
BOTH = "CREATE VIEW both_parts AS TABLE early UNION ALL TABLE late"

WIDEN = """ALTER TABLE orders DROP CONSTRAINT listed, ADD CONSTRAINT listed CHECK (status IN ('new', 'paid', 'back'));
    INSERT INTO orders VALUES (3, 1, 'back')"""
ORPHAN = "ALTER TABLE orders DROP CONSTRAINT known; INSERT INTO orders VALUES (3, 99, 'new');"
REPEAT = """ALTER TABLE customer DROP CONSTRAINT customer_pkey CASCADE; INSERT INTO customer VALUES (1, 'c')"""
NULL_CUSTOMER = "ALTER TABLE orders ALTER customer DROP NOT NULL; INSERT INTO orders VALUES (3, NULL, 'new')"
MOVE_BOUND = """ALTER TABLE log DETACH PARTITION early; ALTER TABLE log DETACH PARTITION late;
    ALTER TABLE log ATTACH PARTITION early FOR VALUES FROM (0) TO (18); INSERT INTO early VALUES (15)"""
JOINED = "SELECT count(*) FROM orders o JOIN customer c ON c.id = o.customer"
REFUNDS = "SELECT count(*) FROM orders WHERE status = 'back'"
ROUND_TRIPS = "SELECT sum(round_trips) FROM braid.connections"

CHANGES = {
    "check widened": (WIDEN, REFUNDS),
    "check not valid": ("""ALTER TABLE orders DROP CONSTRAINT listed; INSERT INTO orders VALUES (3, 1, 'back');
        ALTER TABLE orders ADD CONSTRAINT listed CHECK (status IN ('new', 'paid')) NOT VALID""", REFUNDS),
    "check in a locking query": (WIDEN, "SELECT id FROM orders WHERE status = 'back' FOR UPDATE"),
    "foreign key dropped": (ORPHAN, JOINED),
    "foreign key not valid": (
        ORPHAN + "ALTER TABLE orders ADD FOREIGN KEY (customer) REFERENCES customer NOT VALID", JOINED),
    "triggers off": ("ALTER TABLE orders DISABLE TRIGGER ALL; INSERT INTO orders VALUES (3, 99, 'new')", JOINED),
    "triggers off for a while": ("""ALTER TABLE customer DISABLE TRIGGER ALL; DELETE FROM customer WHERE id = 1;
        ALTER TABLE customer ENABLE TRIGGER ALL""", JOINED),
    "table swapped": ("ALTER TABLE customer RENAME TO old; CREATE TABLE customer (LIKE old INCLUDING ALL)", JOINED),
    "replaced by a view": ("ALTER TABLE customer RENAME TO old; CREATE VIEW customer AS TABLE old UNION ALL TABLE old",
                           JOINED),
    "unique key dropped": ("ALTER TABLE customer DROP CONSTRAINT one_each; INSERT INTO customer VALUES (3, 'a')",
                           "SELECT DISTINCT email FROM customer WHERE email IS NOT NULL ORDER BY 1"),
    "primary key dropped": (REPEAT, "SELECT count(*) FROM orders o LEFT JOIN customer c ON c.id = o.customer"),
    "partial key narrowed": ("""DROP INDEX one_open; INSERT INTO orders VALUES (3, 1, 'paid', true);
        CREATE UNIQUE INDEX one_open ON orders (customer) WHERE is_open AND status = 'new'""",
                             "SELECT DISTINCT customer FROM orders WHERE is_open ORDER BY 1"),
    "heir added": ("CREATE TABLE heir () INHERITS (customer); INSERT INTO heir VALUES (1, 'a')",
                   "SELECT DISTINCT id FROM customer ORDER BY 1"),
    "not null dropped": (NULL_CUSTOMER, JOINED),
    "null in NOT IN": (NULL_CUSTOMER + "; INSERT INTO customer VALUES (7, 'c')",
                       "SELECT id FROM customer WHERE id NOT IN (SELECT customer FROM orders)"),
    "bound moved": (MOVE_BOUND, "SELECT count(*) FROM both_parts WHERE day = 15"),
}


def import_all(hub, server="source"):
    hub.execute(f"""IMPORT FOREIGN SCHEMA public FROM SERVER {server} INTO public;
        IMPORT FOREIGN SCHEMA public LIMIT TO (early, late) FROM SERVER {server} INTO public; {BOTH}""")


def was_told(hub):
    return any("braid.sync_schema" in notice for notice in hub.notices)


@pytest.fixture
def shop(hub, source):
    source.execute(TABLES + BOTH.replace("VIEW", "TEMP VIEW"))
    import_all(hub)
    return source


@pytest.fixture
def proxy(hub, new_source, new_proxy):
    """Stands between the hub and the shop, which is its `source`."""
    source = new_source()
    source.execute(TABLES)
    proxy = new_proxy(source.port, latency_ms=5)
    proxy.source = source
    hub.add_server("far", source, port=proxy.port)
    import_all(hub, "far")
    return proxy


@pytest.mark.parametrize("change, query", CHANGES.values(), ids=CHANGES)
def test_a_fact_that_is_gone_is_done_without(hub, shop, change, query):
    hub.execute(f"SET constraint_exclusion = on; PREPARE kept AS {query}")
    before = shop.rows(query)
    assert hub.rows("EXECUTE kept") == before
    assert not was_told(hub)
    shop.execute(change)
    assert hub.rows("EXECUTE kept") == hub.rows(query) == shop.rows(query)
    assert was_told(hub) or "NOT IN" in query
    hub.execute("SELECT braid.sync_schema('source')")
    hub.notices.clear()
    assert hub.rows("EXECUTE kept") == shop.rows(query)
    assert not was_told(hub)


def test_imported_facts_still_serve(hub, shop):
    assert "customer" not in hub.plan(JOINED).remote_sql[0]
    assert hub.plan(REFUNDS).remote_sql == []


def test_row_security_on_the_referenced_table(hub, shop):
    shop.execute("CREATE ROLE clerk LOGIN; GRANT SELECT ON orders, customer TO clerk")
    hub.execute("ALTER USER MAPPING FOR CURRENT_USER SERVER source OPTIONS (SET user 'clerk')")
    assert hub.value(JOINED) == 2
    shop.execute("ALTER TABLE customer ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON customer USING (id = 1)")
    assert hub.value(JOINED) == 1


def test_triggers_off_on_one_partition(hub, source):
    source.execute("""CREATE TABLE customer (id int PRIMARY KEY); INSERT INTO customer VALUES (1);
        CREATE TABLE orders (customer int NOT NULL REFERENCES customer) PARTITION BY LIST (customer)""")
    source.execute("CREATE TABLE rest PARTITION OF orders DEFAULT; INSERT INTO orders VALUES (1)")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public")
    assert "remove_inner_joins" in hub.plan(JOINED, analyze=True).rules
    source.execute("""ALTER TABLE rest DISABLE TRIGGER ALL; INSERT INTO orders VALUES (9);
        ALTER TABLE rest ENABLE TRIGGER ALL""")
    assert hub.value(JOINED) == 1


def test_a_key_that_has_become_text(hub, shop):
    shop.execute("""ALTER TABLE orders DROP CONSTRAINT known; ALTER TABLE customer ALTER id TYPE text;
        INSERT INTO customer VALUES ('01', 'c')""")
    assert hub.column("SELECT DISTINCT id FROM customer ORDER BY 1") == [1, 2]


def test_a_column_that_is_no_longer_generated_is_not_overwritten(hub, source):
    source.execute("CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED)")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public; INSERT INTO t VALUES (1)")
    source.execute("ALTER TABLE t ALTER twice DROP EXPRESSION; UPDATE t SET twice = 7")
    assert hub.rows("UPDATE t SET id = 5 RETURNING twice") == [(7,)]
    hub.execute("INSERT INTO t VALUES (6)")
    assert source.rows("TABLE t ORDER BY id") == [(5, 7), (6, None)]


def test_cursors_functions_and_gates(hub, shop):
    hub.execute(f"""CREATE FUNCTION refunds() RETURNS bigint LANGUAGE plpgsql AS $$BEGIN RETURN ({REFUNDS}); END$$;
        SET plan_cache_mode = force_generic_plan;
        PREPARE on_day (int) AS SELECT count(*) FROM both_parts WHERE day = $1""")
    assert (hub.value("SELECT refunds()"), hub.value("EXECUTE on_day (15)")) == (0, 1)
    shop.execute(WIDEN + ";" + MOVE_BOUND)
    assert (hub.value("SELECT refunds()"), hub.value("EXECUTE on_day (15)")) == (1, 2)
    hub.execute("BEGIN; DECLARE c SCROLL CURSOR FOR SELECT id FROM orders WHERE status = 'back'")
    assert hub.rows("FETCH ALL c") == hub.rows("FETCH BACKWARD ALL c") == [(3,)]


def test_branches_that_have_come_to_overlap(hub, shop):
    hub.add_server("other", shop)
    hub.execute("""CREATE SCHEMA other; IMPORT FOREIGN SCHEMA public LIMIT TO (late) FROM SERVER other INTO other;
        CREATE VIEW spread AS TABLE early UNION ALL TABLE other.late""")
    query = "SELECT day, count(*) OVER (PARTITION BY day) FROM spread ORDER BY 1"
    assert "push_windows" in hub.plan(query).rules
    shop.execute(MOVE_BOUND)
    assert hub.rows(query) == [(5, 1), (15, 2), (15, 2)]


def test_a_write_happens_once(hub, shop):
    hub.execute("CREATE SEQUENCE numbers; CREATE TABLE copies (n int, id int)")
    shop.execute(WIDEN)
    hub.execute("""WITH first AS (INSERT INTO copies VALUES (nextval('numbers'), 0))
        INSERT INTO copies SELECT nextval('numbers'), id FROM orders WHERE status = 'back'""")
    assert hub.rows("SELECT max(n), array_agg(id ORDER BY id) FROM copies") == [(2, [0, 3])]
    assert hub.execute("UPDATE orders SET id = id + 1 WHERE status = 'back'").rowcount == 1
    assert hub.rows("DELETE FROM orders WHERE status = 'back' RETURNING id") == [(4,)]


@pytest.mark.parametrize("write", [
    "INSERT INTO copies {}", "CREATE TABLE more AS {}",
    "MERGE INTO copies USING ({}) s ON false WHEN NOT MATCHED THEN INSERT VALUES (s.id)"])
def test_a_write_on_the_hub_fires_its_triggers_once(hub, shop, write):
    hub.execute("""CREATE TABLE copies (id int);
        CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE NOTICE 'fired'; RETURN NULL; END$$;
        CREATE TRIGGER before BEFORE INSERT ON copies EXECUTE FUNCTION tell();
        CREATE TRIGGER after AFTER INSERT ON copies REFERENCING NEW TABLE AS added EXECUTE FUNCTION tell()""")
    shop.execute(ORPHAN)
    assert hub.execute(write.format(JOINED.replace("count(*)", "o.id"))).rowcount == 2
    assert sum("fired" in notice for notice in hub.notices) == (2 if "copies" in write else 0)


def test_no_migration_comes_between_the_check_and_a_write(hub, shop):
    """The trigger runs after the check, and before the first row is read."""
    hub.add_server("other", shop)
    shop.execute("""CREATE VIEW locks AS SELECT relation::regclass::text AS name FROM pg_locks
        WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())""")
    hub.link("locks", "name text", "other")
    hub.execute("""CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
            RAISE NOTICE 'locked: %', (SELECT count(*) > 0 FROM locks WHERE name LIKE '%customer'); RETURN NULL; END$$;
        CREATE TRIGGER look BEFORE DELETE ON orders EXECUTE FUNCTION look()""")
    assert hub.execute(f"DELETE FROM orders WHERE id = ({JOINED} WHERE o.id = 1)").rowcount == 1
    assert any("locked: t" in notice for notice in hub.notices)


def test_postgres_planner_trusts_no_imported_constraint(hub, shop):
    shop.execute(NULL_CUSTOMER + ";" + MOVE_BOUND)
    hub.execute("SET braid.disabled_rules = 'all'")
    for exclusion in "partition", "on":
        hub.execute(f"SET constraint_exclusion = {exclusion}")
        assert hub.column("SELECT id FROM orders WHERE customer IS NULL") == [3]
        assert hub.value("SELECT count(*) FROM orders WHERE customer IS NOT NULL") == 2
        assert hub.value("SELECT count(*) FROM both_parts WHERE day = 15") == 2


def test_a_row_is_not_found_by_a_key_that_is_gone(hub, shop):
    shop.execute(REPEAT)
    assert hub.execute("DELETE FROM customer WHERE email = 'c' AND random() >= 0").rowcount == 1
    assert shop.column("SELECT email FROM customer ORDER BY 1") == ["a", "b"]


def test_a_migration_under_way_is_waited_for(hub, shop):
    shop.execute("BEGIN;" + ORPHAN)
    hub.start(JOINED)
    with shop.another() as watcher:
        wait_until(lambda: watcher.value("SELECT count(*) FROM pg_locks WHERE NOT granted"), "the hub to wait")
    shop.execute("COMMIT")
    assert hub.finish().get_value(0, 0) == b"2"


@pytest.mark.parametrize("kind, value", [("timestamp", "2020-01-01 10:00:00.6"), ("time", "10:00:00.6"),
                                         ("timestamptz", "2020-01-01 10:00:00.6"), ("interval", "0.6 s")])
def test_a_time_that_has_gained_digits_is_not_rounded(hub, source, kind, value):
    source.execute(f"CREATE TABLE t (at {kind}(0)); INSERT INTO t VALUES ('{value}')")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public")
    assert hub.rows("TABLE t") == source.rows("TABLE t")
    source.execute(f"ALTER TABLE t ALTER at TYPE {kind}(3); UPDATE t SET at = '{value}'")
    hub.error("TABLE t", "HV004")


def test_a_condition_may_be_spelt_otherwise(hub, source):
    source.execute("CREATE TABLE t (at timestamptz CHECK (at >= '2024-02-01 00:00+00'))")
    hub.execute("""IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public;
        SET timezone = 'Asia/Tokyo'; SET datestyle = 'SQL, DMY'""")
    assert hub.plan("SELECT 1 FROM t WHERE at < '2020-01-01'", analyze=True).remote_sql == []
    assert not was_told(hub)


def test_a_summary_is_not_matched_by_a_key_that_is_gone(hub, shop):
    hub.execute("""SELECT braid.create_summary('totals',
        'SELECT status, count(*) FROM orders o JOIN customer c ON c.id = o.customer GROUP BY status',
        max_staleness => '1 day')""")
    shop.execute(ORPHAN)
    hub.execute("SELECT braid.refresh('totals')")
    assert hub.value("SELECT count(*) FROM orders") == 3


def test_a_cached_row_is_not_replaced_by_a_key_that_is_gone(hub, source):
    source.execute("CREATE TABLE t (id int PRIMARY KEY, version int); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)")
    hub.execute("""IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public;
        SELECT braid.create_cache('kept', 't', max_staleness => '1 day', incremental_key => 'version')""")
    assert hub.plan("TABLE t", analyze=True).listed("Cache")
    source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 4)")
    assert hub.column("SELECT id FROM t ORDER BY version") == [1, 2, 3, 1]
    assert was_told(hub)
    hub.execute("SELECT braid.refresh('kept')")
    assert hub.column("SELECT id FROM t ORDER BY version") == [1, 2, 3, 1]


def test_an_unreachable_source_leaves_its_facts_unused(hub, proxy):
    hub.execute("SELECT braid.create_cache('kept', 'orders', max_staleness => '1 day')")
    proxy.close()
    assert hub.column("SELECT DISTINCT id FROM orders ORDER BY 1") == [1, 2]
    assert not was_told(hub)


def test_a_lookup_takes_one_round_trip(hub, proxy):
    hub.execute(f"SET plan_cache_mode = force_generic_plan; PREPARE lookup (int) AS {JOINED} WHERE o.id = $1")
    for _ in range(3):
        hub.execute("EXECUTE lookup (1)")
    proxy.reset_counters()
    assert hub.value("EXECUTE lookup (2)") == 1
    assert proxy.round_trips == 1


def test_a_plan_without_facts_asks_for_none(hub, proxy):
    hub.execute("SELECT * FROM orders o JOIN customer c ON c.id = o.customer WHERE o.id = 1")
    hub.execute("UPDATE orders SET is_open = false WHERE id = 1")
    hub.link("kept", "statement text", "far", schema_name="pg_catalog", table_name="pg_prepared_statements")
    asked = "SELECT count(*) FROM kept WHERE statement ~ 'has[_]heirs'"
    assert hub.value(asked) == 0
    hub.execute(JOINED)
    assert hub.value(asked) == 1


def test_declared_bounds_leave_a_server_alone(hub, shop):
    hub.execute("""ALTER FOREIGN TABLE orders ADD CHECK (id < 100), ADD CHECK (status IN ('new', 'paid'));
        SET plan_cache_mode = force_generic_plan;
        PREPARE lookup (int) AS SELECT DISTINCT id FROM orders WHERE id = $1; EXECUTE lookup (1)""")
    before = hub.value(ROUND_TRIPS)
    assert hub.value(REFUNDS) == 0
    assert hub.rows("EXECUTE lookup (500)") == []
    assert hub.execute("DELETE FROM orders WHERE id = 500").rowcount == 0
    assert hub.value(ROUND_TRIPS) == before


@pytest.mark.parametrize("statement", [
    "SELECT o.id FROM orders o JOIN customer c ON c.id = o.customer WHERE o.id = $1",
    "SELECT o.id FROM orders o LEFT JOIN customer c ON c.id = o.customer WHERE o.id = $1",
    "DELETE FROM orders WHERE id = $1 AND random() >= 0",
    "INSERT INTO copies SELECT DISTINCT id FROM orders WHERE id = $1"])
def test_a_declared_gate_leaves_a_server_alone(hub, shop, statement):
    hub.execute(f"""ALTER FOREIGN TABLE orders ADD CHECK (id < 100); CREATE TABLE copies (id int);
        SET plan_cache_mode = force_generic_plan; PREPARE gated (int) AS {statement}""")
    assert hub.execute("EXECUTE gated (1)").rowcount == 1
    before = hub.value(ROUND_TRIPS)
    assert hub.execute("EXECUTE gated (500)").rowcount == 0
    assert hub.value(ROUND_TRIPS) == before


@pytest.mark.parametrize("engine", ["mariadb", "mysql", "myodbc", "sqlite", "postgres"])
def test_over_odbc(hub, new_odbc, engine):
    source = new_odbc(engine)
    source.add_to(hub)
    source.execute("""CREATE TABLE customer (id INTEGER PRIMARY KEY, code int NOT NULL);
        CREATE UNIQUE INDEX one_each ON customer (code); INSERT INTO customer VALUES (1, 10), (2, 20)""")
    hub.execute(f"IMPORT FOREIGN SCHEMA {source.schema} FROM SERVER source INTO public")
    codes, first = "SELECT DISTINCT code FROM customer ORDER BY 1", "SELECT id FROM customer ORDER BY code LIMIT 1"
    delete = "DELETE FROM customer WHERE code = 30 AND random() >= 0"
    assert "DISTINCT" not in hub.plan(codes).remote_sql[0]
    assert (hub.column(codes), hub.value(first), hub.execute(delete).rowcount) == ([10, 20], 1, 0)
    assert not was_told(hub)
    source.execute("""DROP TABLE customer; CREATE TABLE customer (id INTEGER, code int);
        INSERT INTO customer VALUES (1, 10), (2, 30), (2, 20), (3, 20), (4, NULL)""")
    assert (hub.column(codes), hub.value(first)) == ([10, 20, 30, None], 1)
    assert was_told(hub)
    assert "braid.sync_schema" in str(hub.error(delete, "55000"))


def test_a_lookup_over_odbc_asks_about_no_fact(hub, new_odbc):
    source = new_odbc("mariadb")
    source.add_to(hub)
    source.execute("CREATE TABLE t (id int PRIMARY KEY, code int NOT NULL, KEY (code)); INSERT INTO t VALUES (1, 7)")
    hub.execute(f"IMPORT FOREIGN SCHEMA {source.schema} FROM SERVER source INTO public")

    def round_trips(query):
        hub.execute(query)
        before = hub.value(ROUND_TRIPS)
        assert hub.column(query) == [1]
        return hub.value(ROUND_TRIPS) - before
    hub.link("by_hand", "id int NOT NULL, code int NOT NULL", table_name="t", primary_key="id")
    lookup = "SELECT id FROM {} WHERE code = 7 ORDER BY id LIMIT 5"
    assert round_trips(lookup.format("t")) <= round_trips(lookup.format("by_hand"))


def test_a_migration_under_way_at_mariadb_is_waited_for(hub, new_odbc):
    source = new_odbc("mariadb")
    source.add_to(hub)
    source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
    hub.execute(f"IMPORT FOREIGN SCHEMA {source.schema} FROM SERVER source INTO public")
    query = "SELECT count(*) FROM (SELECT DISTINCT id FROM t) ids"
    assert "DISTINCT" not in hub.plan(query, analyze=True).remote_sql[0]
    migration = Thread(target=source.execute, args=["""LOCK TABLES t WRITE; DO SLEEP(1);
        ALTER TABLE t DROP PRIMARY KEY; INSERT INTO t VALUES (1); UNLOCK TABLES"""])
    migration.start()
    sleeping = "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'DO%'"
    while migration.is_alive() and not source.rows(sleeping):
        continue
    assert hub.value(query) == 2
    migration.join()


def test_a_write_that_a_gate_skips_needs_no_server(hub, proxy):
    hub.execute("""ALTER FOREIGN TABLE orders ADD CHECK (id < 100); SET plan_cache_mode = force_generic_plan;
        PREPARE remove (int) AS DELETE FROM orders WHERE id = $1 AND status = 'back'; EXECUTE remove (500)""")
    proxy.close()
    assert hub.execute("EXECUTE remove (500)").rowcount == 0


def test_a_hub_that_has_not_preloaded_braid(new_postgres, new_source):
    source = new_source()
    source.execute(TABLES)
    with new_postgres().connect() as hub:
        hub.execute("CREATE EXTENSION braid_fdw")
        hub.add_server("source", source)
        import_all(hub)
        source.execute(";".join([REPEAT, NULL_CUSTOMER, MOVE_BOUND]))
        for first in ("SELECT FROM both_parts WHERE day = 15 OFFSET 1", "SELECT FROM orders WHERE customer IS NULL",
                      "DELETE FROM customer WHERE email = 'c' AND random() >= 0"):
            with hub.another() as session:
                assert session.execute(first).rowcount == 1
    assert source.value("SELECT count(*) FROM customer") == 2


def test_mariadb_never_validated_its_foreign_keys(hub, new_odbc):
    source = new_odbc("mariadb")
    source.add_to(hub)
    source.execute("""CREATE TABLE customer (id int PRIMARY KEY);
        CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL,
            FOREIGN KEY (customer) REFERENCES customer (id));
        SET foreign_key_checks = 0; INSERT INTO customer VALUES (1); INSERT INTO orders VALUES (1, 1), (2, 99)""")
    hub.execute(f"IMPORT FOREIGN SCHEMA {source.schema} FROM SERVER source INTO public")
    assert hub.value(JOINED) == 1
