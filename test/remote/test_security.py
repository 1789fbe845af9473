"""Whose login a statement uses, what reaches a source, and what stays secret."""

import pytest

from harness import run
from harness.database import literal
from harness.machine import give_to_server_user
from harness.sources import ITEMS, hub_backends, link_items, link_view

ALL = "SELECT * FROM items ORDER BY id"


def test_tls_with_channel_binding(hub, new_postgres):
    server = new_postgres()
    certificate, key = server.directory / "server.crt", server.directory / "server.key"
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1", "-out", certificate,
        "-keyout", key)
    give_to_server_user(key).chmod(0o600)
    server.restart(ssl="on", ssl_cert_file=certificate, ssl_key_file=key)
    with server.connect() as source:
        source.execute("CREATE ROLE alice LOGIN PASSWORD 'sesame' IN ROLE pg_read_all_data")
        server.require_password("alice")
        hub.add_server("source", source, mapping={"user": "alice", "password": "sesame"}, sslmode="verify-full",
                       sslrootcert=certificate, sslcert=server.directory / "none", channel_binding="require")
        link_view(hub, source, "wide", "t text", "SELECT repeat('x', n) AS t FROM generate_series(1, 40000, 97) n")
        assert [len(text) for text in hub.column("TABLE wide")] == list(range(1, 40000, 97))
        assert source.value("SELECT ssl FROM pg_stat_ssl WHERE pid = %s", hub_backends(source))


@pytest.fixture
def user(hub, source, source_server):
    """A session of an ordinary role whose mapping logs in as one that the source asks for a password."""
    link_items(hub, source)
    source.execute("CREATE ROLE checked LOGIN PASSWORD 'open-sesame' IN ROLE pg_read_all_data")
    source_server.require_password("checked")
    hub.execute("""CREATE ROLE plain LOGIN; GRANT SELECT ON items TO plain;
        GRANT USAGE ON FOREIGN SERVER source TO plain;
        CREATE USER MAPPING FOR plain SERVER source OPTIONS (user 'checked', password 'open-sesame')""")
    with hub.another(user="plain") as session:
        yield session


def test_a_user_needs_a_password_that_is_checked(hub, user):
    assert user.rows(ALL) == ITEMS
    for change in ("SET user 'postgres'", "SET password ''", "DROP password"):
        user.execute(f"ALTER USER MAPPING FOR plain SERVER source OPTIONS ({change})")
        user.error(ALL, "2F003")
    hub.execute("ALTER USER MAPPING FOR plain SERVER source OPTIONS (password_required 'false')")
    assert user.rows(ALL) == ITEMS


def test_a_superusers_connection_is_not_lent_through_a_public_mapping(hub, user):
    hub.execute("""DROP USER MAPPING FOR plain SERVER source; DROP USER MAPPING FOR postgres SERVER source;
        CREATE USER MAPPING FOR PUBLIC SERVER source OPTIONS (user 'postgres', password 'unused')""")
    assert hub.rows(ALL) == ITEMS
    hub.execute("SET ROLE plain")
    hub.error(ALL, "2F003")


def test_dbname_cannot_carry_other_keywords(hub, source):
    link_items(hub, source)
    hub.execute(f"ALTER SERVER source OPTIONS (SET dbname 'dbname={source.name}')")
    assert "does not exist" in str(hub.error(ALL, "08001"))


def test_no_password_is_shown(hub, hub_server, user):
    user.execute(ALL)
    shown = [user.rows("TABLE braid.connections"), user.rows(f"EXPLAIN (ANALYZE, VERBOSE) {ALL}")]
    hub.execute("ALTER USER MAPPING FOR plain SERVER source OPTIONS (SET password 'open-sesame, wrong')")
    log_size = len(hub_server.log())
    user.execute("SET client_min_messages = debug5")
    shown += [str(user.error(ALL, "08001")), user.notices, hub_server.log()[log_size:]]
    assert "sesame" not in str(shown)
    user.error("TABLE braid.in_doubt", "42501")


def test_scram_is_passed_through(hub, hub_server, source, source_server, user):
    hub.execute("ALTER USER MAPPING FOR plain SERVER source OPTIONS (DROP password, use_scram_passthrough 'true')")
    user.error(ALL, "2F003")
    if hub_server.major < 18:
        return
    secret = source.value("SELECT rolpassword FROM pg_authid WHERE rolname = 'checked'")
    hub.execute(f"CREATE ROLE passing LOGIN PASSWORD '{secret}' IN ROLE plain; ALTER ROLE passing SET role = plain")
    hub_server.require_password("passing")
    with hub.another(user="passing", password="open-sesame") as session:
        assert session.rows(ALL) == ITEMS
        session.execute("ALTER USER MAPPING FOR plain SERVER source OPTIONS (SET user 'postgres')")
        session.error(ALL, "08001")


def test_only_a_superuser_lends_the_hubs_files(hub, user):
    hub.execute("GRANT USAGE ON FOREIGN DATA WRAPPER braid_postgres, braid_odbc, braid_trino TO plain")
    for option in ("sslcert 'f'", "sslkey 'f'", "password_required 'false'"):
        user.error(f"ALTER USER MAPPING FOR plain SERVER source OPTIONS ({option})", "42501")
    for wrapper, names in [("postgres", "passfile service sslcert sslkey sslrootcert sslcrl sslcrldir"),
                           ("odbc", "connection_string"), ("trino", "sslrootcert")]:
        for name in names.split():
            user.error(f"CREATE SERVER s FOREIGN DATA WRAPPER braid_{wrapper} OPTIONS ({name} 'f')", "42501")


def test_a_view_reads_with_its_owners_mapping(hub, source, user):
    link_view(hub, source, "who", "name text", "SELECT current_user::text AS name")
    hub.execute("""CREATE VIEW owners AS TABLE who; CREATE VIEW callers WITH (security_invoker) AS TABLE who;
        GRANT SELECT ON who, owners, callers TO plain""")
    assert user.rows("SELECT * FROM who, owners, callers") == [("checked", "postgres", "checked")]
    assert user.rows("SELECT * FROM who JOIN owners USING (name)") == []


def test_the_sources_own_names_do_not_capture_built_in_ones(hub, source):
    link_items(hub, source)
    source.execute(f"""CREATE FUNCTION public.lower(text) RETURNS text RETURN 'captured';
        CREATE OPERATOR public.= (function = int4ne, leftarg = int, rightarg = int);
        ALTER DATABASE {source.name} SET search_path = public, pg_catalog""")
    hub.link("by_query", "name text", query="SELECT lower(name) AS name FROM items WHERE id = 2")
    assert hub.rows("SELECT max(lower(name)) FROM items WHERE id = 1") == [("item 1",)]
    assert hub.rows("TABLE by_query") == [("item 2",)]


@pytest.mark.parametrize("disabled", ["", "all"])
def test_no_source_is_contacted_before_the_privileges_are_checked(hub, source, user, disabled):
    hub.link("secret", "id int, name text", table_name="items", primary_key="id", partition_predicate="id > 0")
    user.execute(f"SET braid.disabled_rules = '{disabled}'")
    for statement in ["SELECT * FROM secret WHERE lower(name) < 'x'", "SELECT FROM secret WHERE id < 0",
                      "SELECT i.id FROM secret i LEFT JOIN secret USING (id)", "SELECT FROM secret FOR UPDATE",
                      "UPDATE secret SET name = lower(name)", "DELETE FROM secret", "INSERT INTO secret TABLE secret"]:
        user.error(statement, "42501")
        user.error(f"EXPLAIN {statement}", "42501")
        assert user.rows("TABLE braid.connections") == [], statement
    user.error("SELECT i.id FROM items i LEFT JOIN secret USING (id)", "42501")


@pytest.mark.parametrize("strategy", ["send_keys", "send_rows"])
@pytest.mark.parametrize("shown", ["keys", "barrier"])
def test_hidden_rows_do_not_leave_the_hub(hub, source, source_server, user, strategy, shown):
    hub.execute("""CREATE TABLE keys AS SELECT unnest('{item 1, classified}'::text[]) AS name; ANALYZE keys;
        ALTER TABLE keys ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON keys USING (name ^@ 'item');
        CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM keys WHERE name ^@ 'item';
        GRANT SELECT ON keys, barrier TO plain""")
    source.execute("ALTER ROLE checked SET log_statement = 'all'")
    user.execute(f"SET braid.join_strategy = {strategy}")
    log_size = len(source_server.log())
    assert user.column(f"SELECT id FROM items JOIN {shown} USING (name)") == [1]
    sent = source_server.log()[log_size:]
    assert "item 1" in sent and "classified" not in sent


def test_text_stays_text_in_options_and_values(hub, source, source_server):
    odd = "a'b\"c\\ d;e}f\ng=$1 --"
    source.execute(f"CREATE ROLE odd SUPERUSER LOGIN PASSWORD {literal(odd)}")
    source_server.require_password("odd")
    name = source.value("SELECT quote_ident(%s)", [odd])
    source.execute(f"CREATE SCHEMA {name} CREATE TABLE {name} ({name} text)")
    hub.add_server("odd", source, mapping={"user": "odd", "password": odd}, application_name=odd)
    hub.link("t", f"v text OPTIONS (column_name {literal(odd)})", "odd", schema_name=odd, table_name=odd)
    hub.execute(f"INSERT INTO t VALUES ({literal(odd)}); UPDATE t SET v = v || {literal(odd)}; ANALYZE t")
    assert hub.column(f"SELECT v FROM t WHERE v IN ({literal(odd * 2)}, '')") == [odd * 2]
