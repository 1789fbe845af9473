"""The manual's recipe for moving rows between branches, under concurrent readers."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT

SECTION = (ROOT / "docs/writes.md").read_text().partition("## Moving a boundary")[2]
TABLES, MOVE = re.findall(r"```sql\n(.*?)```", SECTION, re.DOTALL)
DAYS = 3 * 365
SEEN = "SELECT count(*), count(DISTINCT day) FROM visits"


@pytest.fixture
def sources(hub, new_source):
    sources = {"edw": new_source(), "lake": new_source()}
    for name, source in sources.items():
        source.execute(f"""CREATE TABLE visits AS SELECT day, 'home' AS page
            FROM generate_series(0, {DAYS - 1}) n, LATERAL (SELECT DATE '2025-01-01' + n) d (day)
            WHERE day {'>=' if name == 'edw' else '<'} '2026-01-01'""")
        hub.add_server(name, source)
    hub.execute(TABLES)
    return sources


def test_readers_see_every_row_once(hub, hub_server, sources):
    def read_until(move, setting):
        with hub.another() as reader:
            reader.execute(f"{setting}; PREPARE seen AS {SEEN}")
            answers = set()
            while not answers or not move.done():
                answers.update(reader.rows("EXECUTE seen"))
            return answers | set(reader.rows("EXECUTE seen"))

    with ThreadPoolExecutor() as threads, hub.another() as slow:
        # It knows the old boundary, and has not yet been to either source.
        slow.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE boundary")
        move = threads.submit(hub_server.psql, hub.name, input=MOVE)
        readers = [threads.submit(read_until, move, setting) for setting in (
            "SET plan_cache_mode = force_generic_plan", "SET default_transaction_isolation = 'repeatable read'",
            "SET braid.disabled_rules = 'all'")]
        while hub.value("SELECT day < '2027-01-01' FROM boundary") and not move.done():
            time.sleep(0.02)
        time.sleep(0.3)
        assert slow.rows(SEEN) == [(DAYS, DAYS)]
        slow.execute("COMMIT")
        move.result()
        assert [reader.result() for reader in readers] == [{(DAYS, DAYS)}] * 3
    hub_server.psql(hub.name, input=MOVE)
    assert [source.value("SELECT count(*) FROM visits") for source in sources.values()] == [365, 730]


def test_only_the_owner_ignores_predicates(hub, sources):
    hub.execute("""CREATE ROLE clerk; GRANT ALL ON visits_old, boundary TO clerk;
        CREATE USER MAPPING FOR clerk SERVER lake OPTIONS (user 'postgres', password_required 'false');
        SET braid.ignore_predicates = on; INSERT INTO visits_old VALUES ('2030-01-01'); SET ROLE clerk""")
    hub.error("INSERT INTO visits_old VALUES ('2030-01-01')", "23514")
    assert hub.execute("DELETE FROM visits_old WHERE day > '2029-01-01'").rowcount == 0


def test_a_partitions_owner_writes_outside_its_bound(hub, source):
    source.execute("CREATE TABLE low (id int)")
    hub.execute("""CREATE TABLE parts (id int) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (10) SERVER source;
        SET braid.ignore_predicates = on; INSERT INTO low VALUES (20), (30); UPDATE low SET id = 21 WHERE id = 20;
        SET braid.disabled_rules = 'all'; DELETE FROM low WHERE id = 30; RESET braid.ignore_predicates""")
    assert (hub.column("TABLE parts"), source.column("TABLE low")) == ([], [21])
