"""braid.combine makes one schema of shards, and braid.sync_schema keeps it current."""

import pytest

from harness import run
from harness.database import LOCAL_LATENCY_MS

TABLES = """
    CREATE TABLE item (id int PRIMARY KEY, name text UNIQUE);
    CREATE TABLE sale (id int PRIMARY KEY, item int NOT NULL REFERENCES item, n int);
    INSERT INTO item SELECT n, 'item ' || n * {step} FROM generate_series(1, 4) n;
    INSERT INTO sale SELECT n, 1 + n % 4, nullif(n % 3, 0) FROM generate_series(1, 20 * {step}) n;"""
JOINED = "FROM shop.sale s JOIN shop.item i ON (i.region, i.id) = (s.region, s.item)"
BY_NAME = f"SELECT name, count(*), sum(n) {JOINED} GROUP BY 1"


def attach(hub, name, source):
    address = f"postgresql://postgres@127.0.0.1:{source.port}/{source.name}?latency_ms={LOCAL_LATENCY_MS}"
    hub.execute("SELECT braid.attach(%s, %s)", [name, address])


@pytest.fixture
def shards(hub, new_source):
    shards = {"eu": new_source(), "us": new_source()}
    for step, (name, source) in enumerate(shards.items(), 1):
        source.execute(TABLES.format(step=step) + "ANALYZE item, sale")
        attach(hub, name, source)
    assert hub.value("SELECT braid.combine('shop', '{eu, us}', tag => 'region')") == 2
    return shards


def sync(hub, name="shop"):
    return sorted(hub.rows("SELECT relation, change, status FROM braid.sync_schema(%s)", [name]))


def columns(hub, view="shop.sale"):
    return hub.value("""SELECT string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = %s::regclass""", [view])


def views(hub):
    return hub.column("SELECT viewname FROM pg_views WHERE schemaname = 'shop' ORDER BY 1")


def assert_local_answer(hub, query):
    answer = hub.rows(query)
    with hub.transaction(force_rollback=True):
        for view in views(hub):
            hub.execute(f"CREATE TEMP TABLE {view} AS TABLE shop.{view}")
        assert sorted(answer, key=str) == sorted(hub.rows(query.replace("shop.", "pg_temp.")), key=str) != []


def test_the_tag_prunes_and_joins_run_shard_by_shard(hub, shards):
    assert hub.rows("SELECT region, count(*) FROM shop.sale GROUP BY 1 ORDER BY 1") == [("eu", 20), ("us", 40)]
    assert hub.plan(f"SELECT name {JOINED} WHERE s.region = 'us'").servers == ["us"]
    assert hub.plan(BY_NAME).remote_sql == 2 * [
        "SELECT r2.name, count(*), sum(r1.n) FROM public.sale r1, public.item r2 "
        "WHERE (r1.item = r2.id) GROUP BY r2.name"]
    assert hub.rows("""SELECT kind, definition FROM braid.declarations
        WHERE relation = 'shop.sale'::regclass""") == [
            ("primary_key", "region, id"), ("foreign_keys", "(region, item) REFERENCES shop.item (region, id)")]
    unread_item = f"SELECT sum(n) {JOINED}".replace("JOIN", "LEFT JOIN")
    assert [sql for sql in hub.plan(unread_item).remote_sql if "public.item" in sql] == []
    across_shards = "SELECT name, count(*) FROM shop.sale s JOIN shop.item i ON i.id = s.item GROUP BY 1"
    for query in (BY_NAME, unread_item, across_shards, "SELECT id, count(*) FROM shop.sale GROUP BY 1",
                  f"SELECT s.id, name {JOINED} AND i.region = 'eu'".replace("JOIN", "FULL JOIN")):
        assert_local_answer(hub, query)
    assert hub.rows("SELECT * FROM braid.verify()") == []


def test_a_key_that_one_shard_drops_is_not_relied_on(hub, shards):
    shards["us"].execute("ALTER TABLE item DROP CONSTRAINT item_pkey CASCADE; INSERT INTO item VALUES (1, 'twin')")
    assert hub.value(f"SELECT count(*) {JOINED}") == 70
    sync(hub)
    assert hub.column("SELECT kind FROM braid.declarations WHERE relation = 'shop.item'::regclass") == ["unique_keys"]


def test_shards_are_migrated_one_after_another(hub, shards):
    hub.execute("""CREATE VIEW report AS SELECT max(id) AS id FROM shop.sale; GRANT SELECT ON shop.sale TO PUBLIC;
        COMMENT ON COLUMN shop.sale.id IS 'mine'""")
    migration = """ALTER TABLE sale ADD note text DEFAULT 'none', DROP n, ALTER id TYPE bigint;
        ALTER TABLE sale RENAME item TO item_id; CREATE TABLE refund (id int); ALTER TABLE item RENAME TO product;
        INSERT INTO sale VALUES (5000000000, 1)"""
    shards["eu"].execute(migration)
    assert {row[2] for row in sync(hub, "eu")} == {"applied"}
    assert columns(hub) == "region text, id bigint, item integer, n integer, note text"
    assert views(hub) == ["item", "sale"]
    assert hub.rows("SELECT count(item), count(n), count(note) FROM shop.sale") == [(61, 27, 21)]
    assert hub.value("TABLE report") == 5000000000
    shards["us"].execute(migration)
    assert {row[2] for row in sync(hub, "us")} == {"applied"}
    assert columns(hub) == "region text, id bigint, item_id integer, note text"
    assert (views(hub), sync(hub)) == (["product", "refund", "sale"], [])
    assert hub.rows("""SELECT id, has_table_privilege('public', 'shop.sale', 'SELECT'),
        col_description('shop.sale'::regclass, 2) FROM report""") == [(5000000000, True, "mine")]
    for source in shards.values():
        source.execute("DROP TABLE refund")
    sync(hub)
    assert views(hub) == ["product", "sale"]


def test_a_users_view_blocks_only_what_it_needs(hub, shards):
    hub.execute("CREATE VIEW report AS SELECT sum(n) FROM shop.sale")
    for source in shards.values():
        source.execute("ALTER TABLE sale DROP n, ADD note text")
    assert [row[:2] for row in sync(hub) if row[2] == "blocked"] == [("us.sale", "drop column")]
    assert hub.value("SELECT count(note) FROM shop.sale") == 0
    hub.execute("DROP VIEW report")
    assert {row[2] for row in sync(hub)} == {"applied"}
    assert columns(hub) == "region text, id integer, item integer, note text"


def test_shards_come_and_go(hub, shards):
    hub.execute("""CREATE VIEW total AS SELECT count(*) FROM shop.sale; CREATE SCHEMA "o'ld one";
        CREATE TABLE "o'ld one".sale AS SELECT 1 AS id; CREATE TABLE "o'ld one".item (id int);
        CREATE TABLE "o'ld one".other ()""")
    hub.execute("SELECT braid.combine('shop', ARRAY['eu', 'us', 'o''ld one'], tag => 'region')")
    assert (hub.value("TABLE total"), hub.notices[-1]) == (61, "leaving out tables that some shards lack: other")
    hub.execute("SELECT braid.combine('shop', ARRAY['us', 'o''ld one'], tag => 'region'); DROP SERVER eu CASCADE")
    assert (hub.value("TABLE total"), sync(hub)) == (41, [])


def test_a_renamed_shard_is_still_followed(hub, shards):
    hub.execute("ALTER SCHEMA eu RENAME TO europe")
    shards["eu"].execute("ALTER TABLE sale ADD note text DEFAULT 'none'")
    sync(hub)
    assert hub.rows("SELECT DISTINCT region FROM shop.sale WHERE note = 'none'") == [("eu",)]


def test_shards_share_an_enum_and_its_order(hub, shards):
    for source in shards.values():
        source.execute("CREATE TYPE state AS ENUM ('new', 'done'); ALTER TABLE sale ADD state state DEFAULT 'done'")
    shards["us"].execute("UPDATE sale SET state = 'new' WHERE id = 1")
    sync(hub)
    assert hub.rows("SELECT state, count(*) FROM shop.sale GROUP BY 1 ORDER BY 1") == [("new", 1), ("done", 59)]


def test_an_enum_gains_a_label_shard_by_shard(hub, shards, new_source):
    create = """CREATE TYPE state AS ENUM ('new', 'done');
                ALTER TABLE sale ADD state state DEFAULT 'done', ADD past state[] DEFAULT '{done, new}'"""
    for source in shards.values():
        source.execute(create)
    sync(hub)
    shards["eu"].execute("ALTER TYPE state ADD VALUE 'held' BEFORE 'done'")
    shards["eu"].execute("UPDATE sale SET state = 'held' WHERE id = 1")
    assert hub.rows("SELECT min(state)::text, count(*) FILTER (WHERE state > 'new') FROM shop.sale") == [("held", 60)]
    sync(hub)
    hub.notices.clear()
    for test, count in [("= 'held'", 1), ("IN ('held', 'new')", 1), ("<> 'held'", 59), ("> 'held'", 59)]:
        assert hub.value(f"SELECT count(*) FROM shop.sale WHERE state {test}") == count
    assert hub.notices == []
    late = new_source()
    late.execute(f"{TABLES.format(step=1)} {create}; UPDATE sale SET state = 'new' WHERE id = 1")
    attach(hub, "asia", late)
    hub.execute("SELECT braid.combine('shop', '{asia, eu, us}', tag => 'region')")
    assert hub.column("SELECT DISTINCT state FROM shop.sale ORDER BY 1") == ["new", "held", "done"]
    assert hub.value("SELECT min(past[2])::text FROM shop.sale") == "new"
    for test in "= 'new'", "= 'held'", "< 'done'", "IN ('held', 'new')":
        query = f"SELECT region, id FROM shop.sale WHERE state {test}"
        assert_local_answer(hub, query)
        assert hub.plan(query, analyze=True).rows_received <= 2
    hub.error("SELECT count(*) FROM eu.sale WHERE state::text::asia.state = 'new'", "22P02")


def test_a_dump_keeps_the_combination(hub_server, hub, shards, cleanup):
    copy = cleanup.enter_context(hub_server.restore_copy(hub.name))
    assert sync(copy) == []
    shards["eu"].execute("ALTER TABLE sale ADD note text DEFAULT 'none'")
    sync(copy)
    assert copy.value("SELECT count(note) FROM shop.sale") == 20


def test_mistakes_change_nothing(hub, shards):
    hub.execute("CREATE SCHEMA empty; CREATE SCHEMA taken; CREATE TABLE taken.sale (); CREATE ROLE stranger")
    for arguments, sqlstate in [
            ("'x', '{}'", "22023"), ("'x', '{eu, NULL}'", "22023"), ("'x', '{eu, eu}'", "42710"),
            ("'x', '{eu, asia}'", "3F000"), ("'eu', '{eu, us}'", "22023"), ("'x', '{eu, empty}'", "42P01"),
            ("'x', '{eu, us}', tag => 'id'", "42701"), ("'', '{eu}'", "42602"), ("'taken', '{eu, us}'", "42P07"),
            ("'x', '{public}', server => 'asia'", "42704")]:
        hub.error(f"SELECT braid.combine({arguments})", sqlstate)
    hub.error("SET ROLE stranger; SELECT braid.combine('shop', '{eu}')", "42501")
    assert (hub.value("SELECT to_regnamespace('x')"), hub.value("SELECT count(*) FROM shop.sale")) == (None, 60)


def test_a_view_above_the_shards_cannot_become_one(hub, shards):
    hub.execute("SELECT braid.combine('top', '{shop}', tag => 'origin')")
    hub.error("SELECT braid.combine('shop', '{eu, top}', tag => 'place')", "42P17")
    assert hub.value("SELECT count(*) FROM top.sale") == 60


def test_500_tenant_schemas_of_one_source(hub, new_source):
    source = new_source()
    tenants = [f"tenant_{number}" for number in range(500)]
    for number, tenant in enumerate(tenants):
        source.execute(f"""CREATE SCHEMA {tenant};
            CREATE TABLE {tenant}.item AS SELECT 1 AS id, {number % 2} AS name;
            CREATE TABLE {tenant}.sale AS SELECT 1 AS item, {number} AS n""")
    attach(hub, "app", source)
    hub.execute("SET braid.verify_plans = off")  # it looks at all shards after the rules for each
    assert hub.value("SELECT braid.combine('shop', %s, tag => 'region', server => 'app')", [tenants]) == 2
    assert sorted(hub.rows(BY_NAME)) == [(0, 250, 62250), (1, 250, 62500)]
    assert sum(fragment["Rows"] for fragment in hub.plan(BY_NAME, analyze=True).fragments) <= 500
    (sql,) = hub.plan(f"SELECT n {JOINED} WHERE s.region = 'tenant_7'").remote_sql
    assert "FROM tenant_7.sale r1, tenant_7.item r2 WHERE" in sql
    source.execute("ALTER TABLE tenant_7.sale ALTER n TYPE bigint, ADD note text DEFAULT 'none'")
    assert {row[2] for row in sync(hub, "app")} == {"applied"}
    assert hub.rows("SELECT region, n FROM shop.sale WHERE note = 'none'") == [("tenant_7", 7)]


def test_more_servers_than_postgresql_has_descriptors_for(new_postgres, new_source, cleanup):
    """As 500 servers are under the usual limits of 1000 and 1024."""
    source = new_source()
    source.execute("CREATE TABLE sale AS SELECT 1 AS n")
    hub = cleanup.enter_context(new_postgres(max_files_per_process=64).create_database())
    hub.execute("CREATE EXTENSION braid_fdw")
    run("prlimit", "--pid", hub.info.backend_pid, "--nofile=64:", as_server=True)
    shards = [f"shard_{number}" for number in range(60)]
    for shard in shards:
        hub.add_server(shard, source)
        hub.execute(f"CREATE SCHEMA {shard}")
        hub.link(f"{shard}.sale", "n int", server=shard, schema_name="public")
    hub.execute("SELECT braid.combine('shop', %s)", [shards])
    assert hub.value("SELECT sum(n) FROM shop.sale") == 60
