"""A source that can be followed, and a hub that knows it as the server "source"."""

from collections import Counter

import pytest

from harness import Postgres, wait_until
from harness.database import LOCAL_LATENCY_MS


class Followed:
    def __init__(self, hub, source):
        self.hub, self.source = hub, source

    def table(self, name, columns, rest=", PRIMARY KEY (id)", rows=""):
        self.source.execute(f"CREATE TABLE {name} ({columns}{rest})")
        if rows:
            self.source.execute(f"INSERT INTO {name} {rows}")
        self.hub.link(name, columns)

    def cache(self, *names, max_staleness="0"):
        for name in names:
            self.hub.execute(f"SELECT braid.create_cache('{name}_live', '{name}', '{max_staleness}', mode => 'live')")
        self.wait_until_following()

    def wait_until_following(self):
        try:
            wait_until(lambda: self.hub.value("SELECT bool_and(fresh) FROM braid.stored"))
        except TimeoutError:
            pytest.fail(str(self.hub.rows("SELECT name, last_error FROM braid.stored")))

    def uses(self, sql, kind="Cache"):
        return self.hub.plan(sql, analyze=True).listed(kind)

    def agrees(self, sql):
        """The very next answer is the source's, and so is the one that a cache soon gives."""
        right = Counter(map(repr, self.source.rows(sql)))
        assert Counter(map(repr, self.hub.rows(sql))) == right
        wait_until(lambda: self.uses(sql), "a cache to answer")
        assert Counter(map(repr, self.hub.rows(sql))) == right

    def loads(self):
        return self.hub.column("SELECT generation FROM braid.stored_state ORDER BY relid")

    def problem(self):
        return self.hub.value("SELECT coalesce(string_agg(last_error, ' '), '') FROM braid.stored")

    def remains(self):
        return self.source.column("SELECT slot_name FROM pg_replication_slots WHERE database = current_database() "
                                  "UNION ALL SELECT pubname FROM pg_publication "
                                  "UNION ALL SELECT nspname FROM pg_namespace WHERE nspname ~ '^braid'")


@pytest.fixture(scope="session")
def logical_server():
    with Postgres("logical", wal_level="logical", max_slot_wal_keep_size="1GB") as server:
        yield server


@pytest.fixture
def follow(new_hub):
    """follow(source) gives a hub of its own to a database, unless one is given."""
    def start(source, hub=None, **options):
        hub = hub or new_hub()
        hub.add_server("source", source, latency_ms=LOCAL_LATENCY_MS, **options)
        return Followed(hub, source)
    return start


@pytest.fixture
def logical_source(logical_server, databases_on):
    """It is asked for before the hub, so that the hub's database is dropped first and takes its slot along."""
    return databases_on(logical_server)()


@pytest.fixture
def live(logical_source, follow):
    return follow(logical_source)
