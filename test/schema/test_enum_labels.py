"""An imported enum whose labels have since changed at the source."""

import pytest

LOCAL = "CREATE TABLE wanted AS SELECT generate_series(1, 5) AS id"
ADD = "ALTER TYPE mood ADD VALUE 'tense' BEFORE 'calm'"
RENAME = "ALTER TYPE mood RENAME VALUE 'sad' TO 'low'"
SWAP = f"{RENAME}; ALTER TYPE mood RENAME VALUE 'glad' TO 'sad'; ALTER TYPE mood RENAME VALUE 'low' TO 'glad'"
JOINED = "customer JOIN wanted USING (id)"

# None of these needs the hub's type to hold a value.
BY_LABEL = [
    "SELECT count(*), count(mood), count(DISTINCT mood) FROM customer WHERE mood <> 'calm'",
    "SELECT id, mood::text FROM customer ORDER BY id",
    "SELECT id FROM customer WHERE mood::varchar LIKE '%e%' ORDER BY id",
    "SELECT id FROM customer WHERE mood IS NOT NULL AND random() >= 0 ORDER BY id",
    "SELECT id FROM customer WHERE mood NOT IN ('calm', 'glad') OR random() < 0 ORDER BY id",
    f"SELECT mood::text, count(*) FROM {JOINED} GROUP BY 1 ORDER BY 1",
    f"SELECT mood::text AS name, count(*) FROM {JOINED} GROUP BY mood ORDER BY mood",
    f"SELECT count(*) FILTER (WHERE mood = 'calm'), count(mood), count(DISTINCT mood) FROM {JOINED}",
    f"SELECT id, CASE mood WHEN 'calm' THEN 1 ELSE 0 END FROM {JOINED} ORDER BY id",
    f"SELECT id, count(*) OVER (PARTITION BY mood) FROM {JOINED} ORDER BY id",
    "SELECT id FROM customer WHERE mood < 'calm' ORDER BY mood DESC, id",
    "SELECT min(mood)::text, max(mood)::text FROM customer WHERE id > 1",
    "SELECT id, rank() OVER (ORDER BY mood), max(mood) OVER (ORDER BY id)::text FROM customer ORDER BY id",
    "SELECT array_agg(id ORDER BY mood, id) FROM customer",
    "SELECT least(mood, 'calm')::text FROM customer ORDER BY id",
    "SELECT DISTINCT ON (mood) id FROM customer ORDER BY mood DESC, id"]


@pytest.fixture
def shop(hub, source):
    source.execute("""CREATE TYPE mood AS ENUM ('sad', 'calm', 'glad');
        CREATE TABLE customer (id int PRIMARY KEY, mood mood);
        INSERT INTO customer VALUES (1, 'sad'), (2, 'glad'), (3, 'calm'), (4, NULL), (6, 'calm')""")
    hub.execute(f"IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public; {LOCAL}")
    source.execute(LOCAL)
    return source


def differences(hub, shop, queries):
    return [query for query in queries if hub.rows(query) != shop.rows(query)]


def test_labels_that_have_not_changed(hub, shop):
    assert differences(hub, shop, BY_LABEL) == []
    assert hub.notices == []


def test_a_label_that_the_hub_lacks(hub, shop):
    shop.execute(ADD)
    shop.execute("INSERT INTO customer VALUES (5, 'tense')")
    assert differences(hub, shop, BY_LABEL) == []
    for query in "TABLE customer", f"SELECT mood, count(*) FROM {JOINED} GROUP BY mood":
        assert "braid.sync_schema" in str(hub.error(query, "22P02"))


def test_a_table_written_by_hand_cannot_order_such_a_label(hub, shop):
    shop.execute(ADD)
    shop.execute("INSERT INTO customer VALUES (5, 'tense')")
    hub.link("by_hand", "id int, mood mood", table_name="customer")
    for query in "SELECT count(*) FROM by_hand WHERE mood < 'calm'", "DELETE FROM by_hand WHERE mood < 'calm'":
        assert hub.error(query, "22P02").diag.message_primary == 'cannot order the enum label "tense"'


def test_a_label_that_the_source_has_lost(hub, shop):
    shop.execute(RENAME)
    assert differences(hub, shop, BY_LABEL) == []
    assert "braid.sync_schema" in str(hub.error("SELECT count(*) FROM customer WHERE mood = 'sad'", "22P02"))
    hub.execute("""SET plan_cache_mode = force_generic_plan;
        PREPARE in_mood AS SELECT id FROM customer WHERE id = 2 AND mood = $1""")
    assert hub.column("EXECUTE in_mood ('glad')") == [2]
    hub.error("EXECUTE in_mood ('sad')", "22P02")


def test_labels_in_another_order(hub, shop):
    shop.execute(SWAP)
    assert differences(hub, shop, BY_LABEL + [
        "SELECT DISTINCT mood FROM customer ORDER BY 1", "SELECT greatest(mood, 'calm') FROM customer ORDER BY id",
        "SELECT id FROM customer WHERE mood = (SELECT min(mood) FROM customer)"]) == []
    for query in ("SELECT max(ARRAY[mood]) FROM customer",
                  "SELECT id FROM (SELECT mood, id FROM customer) c ORDER BY c",
                  "SELECT mood FROM customer UNION SELECT 'calm' ORDER BY 1"):
        assert "braid.sync_schema" in str(hub.error(query, "HV004"))
    hub.execute("SELECT braid.sync_schema('source')")
    assert hub.value("SELECT max(mood)::text FROM customer") == "sad"
