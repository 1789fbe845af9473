"""Fixtures that all tests share. Servers last for the session; databases and roles last for one test."""

import re
import signal
from contextlib import ExitStack, closing

import pytest

from harness import ROOT, PgBouncer, Postgres, Proxy, verifying_hub
from harness.database import LOCAL_LATENCY_MS
from harness.odbc import (MYSQL_PROGRAM, MariaDB, MariaDBSource, MySQL, MySQLSource, PostgresSource, SQLiteSource,
                          hub_loads_mysql_driver)
from harness.trino import any_trino, is_installed as trino_is_installed
from odbc_tables import COLUMNS, ROWS, SHAPE

CRASH = re.compile(r"was terminated by signal (?!9|3\b)|TRAP: |PANIC: ")
SECONDS_TO_UNWIND = 30
TIME_LIMIT = pytest.StashKey()


def pytest_addoption(parser):
    parser.addoption("--accept", action="store_true", help="take the output of sql/ files as the expected one")


@pytest.hookimpl(hookwrapper=True)
def pytest_timeout_set_timer(item, settings):
    """The alarm repeats, as a test that it interrupts may go on to wait for a thread that hangs too."""
    yield
    item.stash[TIME_LIMIT] = settings
    signal.setitimer(signal.ITIMER_REAL, settings.timeout, SECONDS_TO_UNWIND)


@pytest.hookimpl(hookwrapper=True)
def pytest_exception_interact(node):
    """pytest-timeout stops its alarm at a failure, which would leave the teardown without a limit."""
    yield
    if TIME_LIMIT in node.stash:
        node.config.hook.pytest_timeout_set_timer(item=node, settings=node.stash[TIME_LIMIT])


@pytest.fixture(scope="session")
def hub_server():
    with verifying_hub() as server:
        yield server


@pytest.fixture(scope="session")
def source_server():
    """A PostgreSQL that has not loaded Braid. A test that stops or reconfigures its source uses new_postgres."""
    with Postgres("source") as server:
        yield server


@pytest.fixture
def cleanup():
    """cleanup.enter_context(x) closes x after the test."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def watch(cleanup):
    """watch(server) fails the test if the server crashes, and drops the databases and roles that the test made."""
    def names(admin):
        return set(admin.column("SELECT datname FROM pg_database")), set(admin.column("SELECT rolname FROM pg_roles"))

    def restore(server, log_size, databases, roles):
        server.wait_until_ready()
        log = server.log()[log_size:]
        with server.connect() as admin:
            databases_now, roles_now = names(admin)
            for name in databases_now - databases:
                server.drop_database(name)
            for name in roles_now - roles:
                quoted = admin.value("SELECT quote_ident(%s)", [name])
                admin.execute(f"DROP OWNED BY {quoted}; DROP ROLE {quoted}")
        assert not CRASH.search(log), log[-4000:]

    def start(server):
        server.wait_until_ready()
        with server.connect() as admin:
            cleanup.callback(restore, server, len(server.log()), *names(admin))
    return start


@pytest.fixture
def databases_on(watch, cleanup):
    def maker(server, setup=""):
        def create(clauses=""):
            db = cleanup.enter_context(closing(server.create_database(clauses=clauses)))
            db.execute(setup)
            return db
        watch(server)
        return create
    return maker


@pytest.fixture
def new_hub(hub_server, databases_on):
    """new_hub(clauses) connects to a new database that has the extension."""
    return databases_on(hub_server, "CREATE EXTENSION braid_fdw")


@pytest.fixture
def new_source(source_server, databases_on):
    """new_source(clauses) connects to a new, empty database on the source server."""
    return databases_on(source_server)


@pytest.fixture
def hub(new_hub):
    return new_hub()


@pytest.fixture
def source(new_source, hub):
    """An empty database, which `hub` knows as the server "source"."""
    db = new_source()
    hub.add_server("source", db, latency_ms=LOCAL_LATENCY_MS)
    return db


@pytest.fixture
def icu(source_server):
    if not source_server.has_icu():
        pytest.skip("this PostgreSQL was built without ICU")


@pytest.fixture
def new_postgres(cleanup):
    """new_postgres(**settings) starts a server for this test alone; new_postgres(primary=server), a standby."""
    return lambda **settings: cleanup.enter_context(Postgres(**settings))


@pytest.fixture
def new_proxy(cleanup):
    """new_proxy(port, latency_ms, bandwidth_mbps)"""
    return lambda *arguments, **settings: cleanup.enter_context(Proxy(*arguments, **settings))


@pytest.fixture
def new_pgbouncer(cleanup):
    """new_pgbouncer(port, **settings)"""
    return lambda *arguments, **settings: cleanup.enter_context(PgBouncer(*arguments, **settings))


@pytest.fixture(scope="session")
def retail_database(hub_server):
    """The name of the database that test/fixtures/retail.sql fills."""
    hub_server.create_database("regress_braid").close()
    hub_server.psql("regress_braid", "-f", ROOT / "test/fixtures/retail.sql")
    return "regress_braid"


@pytest.fixture
def retail(hub_server, retail_database, watch, cleanup):
    """A new session on the retailer of the sql/ tests. All tests share its tables: leave them as they were."""
    watch(hub_server)
    db = hub_server.connect(retail_database)
    cleanup.callback(db.close)
    return db


@pytest.fixture(scope="session")
def trino():
    if not trino_is_installed():
        pytest.skip("Trino is not installed: see CONTRIBUTING.md")
    with any_trino() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb_server():
    with MariaDB() as server:
        yield server


@pytest.fixture(scope="session")
def mysql_server():
    if not MYSQL_PROGRAM.exists():
        pytest.skip("MySQL is not installed: see CONTRIBUTING.md")
    with MySQL() as server:
        yield server


@pytest.fixture
def new_odbc(request, new_source):
    """new_odbc(engine). "mysql" is read through MariaDB's driver, and "myodbc" is MySQL through its own."""
    def create(engine):
        if engine == "myodbc" and not hub_loads_mysql_driver():
            pytest.skip("MySQL's driver is not installed, or this PostgreSQL cannot load it: see CONTRIBUTING.md")
        if engine in ("mysql", "myodbc"):
            return MySQLSource(request.getfixturevalue("mysql_server"), own_driver=engine == "myodbc")
        if engine == "mariadb":
            return MariaDBSource(request.getfixturevalue("mariadb_server"))
        return SQLiteSource() if engine == "sqlite" else PostgresSource(new_source())
    return create


@pytest.fixture
def odbc(request, new_odbc, hub):
    """The hub has the source's table as t, and its twin as local.t."""
    source = new_odbc(request.param)
    source.add_to(hub, latency_ms=LOCAL_LATENCY_MS)
    source.store("t", COLUMNS, ROWS, ", PRIMARY KEY (id)")
    hub.link("t", SHAPE, primary_key="id")
    hub.execute(f"CREATE SCHEMA local; CREATE TABLE local.t ({SHAPE})")
    hub.cursor().executemany("INSERT INTO local.t VALUES (%s, %s, %s, %s, %s)", ROWS)
    return source
