"""Reads live caches while writers move money at two sources and everything is killed in turn, and checks each answer.

usage: tools/python test/soak_live.py [--faults 200] [--writers 8] [--seed 1] [--calm 3]
"""

import argparse
import os
import random
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import psycopg

from harness import Database, Postgres, verifying_hub, wait_until
from harness.versions import installed_versions

SOURCES = ("east", "west")
ACCOUNTS, OPENING_CASH = 5000, 1000
# The hub is told that the sources are far away. Otherwise it would ask them sooner than wait for a cache to catch up.
LATENCY_MS = 250
LONG_VALUE = "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 100))"
COLUMNS = {"accounts": "id bigint, cash numeric(12,2), note text", "coins": "worth int", "clock": "id int, tick bigint"}
# Money lies in accounts, and in coins, of which many are alike.
TABLES = f"""
    CREATE TABLE accounts ({COLUMNS['accounts']}, PRIMARY KEY (id));
    CREATE TABLE coins ({COLUMNS['coins']}); ALTER TABLE coins REPLICA IDENTITY FULL;
    CREATE TABLE clock ({COLUMNS['clock']}, PRIMARY KEY (id)); INSERT INTO clock VALUES (0, 0), (1, 0);
    INSERT INTO accounts SELECT n * 1000, {OPENING_CASH} FROM generate_series(1, {{}}) n; ANALYZE"""
TOTALS = """
    SELECT place, sum(cash) FROM (SELECT place, cash FROM accounts UNION ALL SELECT place, worth FROM coins) money
    GROUP BY 1 ORDER BY 1"""

ONE = "(SELECT id FROM accounts WHERE id >= {place} ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)"
WRITES = (
    f"""WITH paid AS (UPDATE accounts SET cash = cash - {{amount}} WHERE id = {ONE} RETURNING id)
        INSERT INTO coins SELECT {{amount}} FROM paid""",
    """WITH coin AS (DELETE FROM coins WHERE ctid = (SELECT ctid FROM coins LIMIT 1 FOR UPDATE SKIP LOCKED)
                     RETURNING worth)
        INSERT INTO accounts SELECT {place}, worth FROM coin
        ON CONFLICT (id) DO UPDATE SET cash = accounts.cash + excluded.cash""",
    f"""WITH closed AS (DELETE FROM accounts WHERE id = {ONE} AND id % 1000 <> 0 RETURNING cash)
        INSERT INTO coins SELECT cash FROM closed""",
    f"UPDATE accounts SET id = id + 1 WHERE id = {ONE}",
    # If every account came to have a long value, a reload would outlast the time between two faults.
    f"UPDATE accounts SET note = CASE WHEN random() < 0.1 THEN {LONG_VALUE} END WHERE id = {ONE}",
    f"SAVEPOINT s; UPDATE accounts SET cash = 0 WHERE id = {ONE}; ROLLBACK TO s",
)
# The first takes money away outside the log, and puts it back within it.
MIGRATIONS = (
    "ALTER TABLE accounts ALTER cash TYPE numeric(12,2) USING cash - 1; "
    "INSERT INTO coins SELECT count(*) FROM accounts",
    "ALTER TABLE accounts ADD extra int DEFAULT 1; ALTER TABLE accounts DROP extra",
    "CREATE TEMP TABLE kept ON COMMIT DROP AS TABLE coins; TRUNCATE coins; INSERT INTO coins TABLE kept",
)


class Bank(ExitStack):
    def __init__(self, seed: int, accounts: int = ACCOUNTS) -> None:
        super().__init__()
        self.seed, self.accounts = seed, accounts
        self.stopping = threading.Event()
        self.counts: Counter[str] = Counter()
        self.wrong: list[str] = []
        versions = {major: bindir for major, bindir in installed_versions().items() if major >= 15}
        # One slot is durable, and the other temporary.
        kinds = zip(SOURCES, (min(versions), max(versions)), ("1GB", -1))
        self.servers = {name: self.enter_context(self.new_source(name, versions[version], kept))
                        for name, version, kept in kinds}
        self.servers["hub"] = self.enter_context(verifying_hub())
        with self.servers["hub"].connect() as hub:
            hub.execute("CREATE EXTENSION braid_fdw")
            for name in SOURCES:
                with self.servers[name].connect() as db:
                    db.execute(TABLES.format(accounts))
                    hub.add_server(name, db, latency_ms=LATENCY_MS)
                for table, columns in COLUMNS.items():
                    hub.link(f"{table}_{name}", columns, name, table_name=table)
            for table in COLUMNS:
                branches = (f"SELECT '{name}' AS place, * FROM {table}_{name}" for name in SOURCES)
                hub.execute(f"CREATE VIEW {table} AS {' UNION ALL '.join(branches)}")
                hub.execute(f"ANALYZE {', '.join(f'{table}_{name}' for name in SOURCES)}")
                hub.execute(f"SELECT braid.create_cache('{table}_live', '{table}', '0', mode => 'live')")
        self.wait_for_caches()

    @staticmethod
    def new_source(name: str, bindir: Any, kept: object) -> Postgres:
        return Postgres(name, bindir=bindir, wal_level="logical", max_slot_wal_keep_size=kept)

    def wait_for_caches(self) -> None:
        def are_fresh() -> bool:
            with suppress(psycopg.Error), self.servers["hub"].connect() as hub:
                return bool(hub.value("SELECT bool_and(fresh) FROM braid.stored"))
            return False
        wait_until(are_fresh, "the caches to follow", 90)

    def repeat(self, name: str, places: tuple[str, ...], step: Callable[..., None]) -> threading.Thread:
        def run() -> None:
            choice = random.Random(f"{self.seed} {name}")
            while not self.stopping.is_set():
                with suppress(psycopg.Error), ExitStack() as stack:
                    dbs = [stack.enter_context(self.servers[place].connect()) for place in places]
                    while not self.stopping.wait(0.02):
                        step(choice, *dbs)
                time.sleep(0.1)
        return threading.Thread(target=run)

    def write(self, choice: random.Random, db: Database) -> None:
        steps = [choice.choice(WRITES).format(place=choice.randrange(self.accounts * 1000),
                                              amount=choice.randint(1, 3))
                 for _ in range(choice.randint(1, 4))]
        ending = choice.choice(("COMMIT", "COMMIT", "COMMIT", "ROLLBACK"))
        try:
            db.execute(f"BEGIN; SET LOCAL synchronous_commit = {choice.choice(('on', 'off'))}; "
                       f"{'; '.join(steps)}; {ending}")
            self.counts["transactions"] += 1
        except (psycopg.IntegrityError, psycopg.errors.DeadlockDetected):
            db.execute("ROLLBACK")

    def read(self, hub: Database, sql: str) -> list[tuple[Any, ...]]:
        rows = hub.rows(sql)
        self.counts["answers"] += 1
        return rows

    def check_totals(self, choice: random.Random, hub: Database) -> None:
        totals = self.read(hub, TOTALS)
        if totals != [(name, self.accounts * OPENING_CASH) for name in SOURCES]:
            self.wrong.append(f"totals {totals}")
        if choice.random() < 0.3:
            plan = hub.plan(TOTALS, analyze=True)
            self.counts["sampled"] += 1
            self.counts["from caches"] += len(plan.listed("Cache")) == 2
            self.counts.update(reason.partition(": ")[2][:50] for reason in plan.listed("Not Used")[:1])

    def check_own_commit(self, choice: random.Random, hub: Database, *sources: Database) -> None:
        index = choice.randrange(len(SOURCES))
        tick = sources[index].value("UPDATE clock SET tick = tick + 1 WHERE id = 0 RETURNING tick")
        seen = self.read(hub, f"SELECT max(tick) FROM clock WHERE place = '{SOURCES[index]}'")
        if seen != [(tick,)]:
            self.wrong.append(f"tick {seen} after {tick} at {SOURCES[index]}")

    def strike(self, choice: random.Random) -> None:
        victim = choice.choice(("engine", "worker", "stream", "migration", "migration", "hub", *SOURCES))
        source = choice.choice(SOURCES)
        self.counts[f"faults of {victim}"] += 1
        if victim in self.servers:
            self.servers[victim].stop("immediate")
            return self.servers[victim].start()
        with (suppress(psycopg.Error, ProcessLookupError), self.servers["hub"].connect() as hub,
              self.servers[source].connect() as db):
            if victim == "engine":
                for pid in hub.column("SELECT pid FROM braid.engine WHERE pid IS NOT NULL"):
                    os.kill(pid, signal.SIGKILL)
            elif victim == "worker":
                hub.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                            "WHERE backend_type IN ('braid follower', 'braid refresher')")
            elif victim == "stream":
                db.execute("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots")
            else:
                db.execute(f"BEGIN; LOCK accounts, coins; {choice.choice(MIGRATIONS)}; COMMIT")

    def run(self, faults: int, writers: int, calm: float) -> None:
        """After each fault the caches get `calm` seconds on average to repair themselves and to be read."""
        threads = [self.repeat(f"writer {number}", (SOURCES[number % 2],), self.write) for number in range(writers)]
        threads += [self.repeat("totals", ("hub",), self.check_totals),
                    self.repeat("ticks", ("hub", *SOURCES), self.check_own_commit)]
        choice = random.Random(self.seed)
        for thread in threads:
            thread.start()
        try:
            for _ in range(faults):
                time.sleep(choice.uniform(0, 2 * calm))
                self.strike(choice)
            self.wait_for_caches()
            time.sleep(calm)
            wait_until(lambda: self.counts["answers"] and self.counts["transactions"], "readers and writers")
        finally:
            self.stopping.set()
            for thread in threads:
                thread.join()
        self.audit()

    def audit(self) -> None:
        assert not self.wrong, self.wrong[:10]
        assert "signal 11" not in self.servers["hub"].log()
        self.wait_for_caches()
        with self.servers["hub"].connect() as hub:
            for table in COLUMNS:
                sql = f"TABLE {table}"
                wait_until(lambda: hub.plan(sql, analyze=True).listed("Cache"), f"{table} to be read from its cache")
                cached = Counter(hub.rows(sql))
                for name in SOURCES:
                    with self.servers[name].connect() as db:
                        cached.subtract(db.rows(f"SELECT '{name}', * FROM {table}"))
                assert not any(cached.values()), f"{table} differs from its sources"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("faults", 200), ("writers", 8), ("seed", 1), ("calm", 3.0)):
        parser.add_argument(f"--{name}", type=type(default), default=default)
    arguments = parser.parse_args()
    with Bank(arguments.seed) as bank:
        bank.run(arguments.faults, arguments.writers, arguments.calm)
        print(f"No answer was wrong: {dict(sorted(bank.counts.items()))}")
        assert 2 * bank.counts["from caches"] > bank.counts["sampled"], "most answers should come from the caches"


if __name__ == "__main__":
    main()
