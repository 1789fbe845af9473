"""What is written for the engines that no test can start. test/outside/check_dialects.py checks it further."""

import os
from unittest.mock import patch

import pytest

from harness import scratch_directory
from reports_for_dialects import DIALECTS, REPORTS, declare


def remote_sql(hub, sql):
    (sent,) = hub.plan(sql).remote_sql
    return sent


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_ordinary_report_is_sent_whole(hub, dialect):
    declare(hub, dialect)
    for report in REPORTS:
        steps = hub.column(f"EXPLAIN (COSTS OFF) {report}")
        assert steps[0].startswith("Custom Scan"), "\n".join([report, *steps])


@pytest.mark.parametrize("dialect", ["sqlserver", "spark"])
def test_decimals_are_computed_only_where_the_source_need_not_round(hub, dialect):
    declare(hub, dialect)
    difference = remote_sql(hub, "SELECT sum(rate) - sum(rate * rate) FROM t")
    assert "AS DECIMAL(18, 4)) - " in difference and "AS DECIMAL(23, 8))" in difference
    assert " - " not in remote_sql(hub, "SELECT sum(price * rate) - sum(price * quantity) FROM t")
    compared = "SELECT 1 FROM t GROUP BY day HAVING sum(price * rate) > sum(price * quantity)"
    assert "HAVING" not in remote_sql(hub, compared)


@pytest.mark.parametrize("dialect", ["vertica", "spark"])
def test_integers_that_could_wrap_around_stay_on_the_hub(hub, dialect):
    declare(hub, dialect)
    assert " + " not in remote_sql(hub, "SELECT max(id + 1) FROM t")


def test_text_is_grouped_but_neither_sorted_nor_joined(hub):
    declare(hub, "sqlserver", "id int, region varchar(20), code char(2), essay text")
    assert "Latin1_General_100_BIN2, DATALENGTH(" in remote_sql(hub, "SELECT DISTINCT region FROM t")
    assert "Latin1_General_100_BIN2" in remote_sql(hub, "SELECT code, count(*) FROM t GROUP BY 1")
    assert "GROUP BY" not in remote_sql(hub, "SELECT essay, count(*) FROM t GROUP BY 1")
    assert "ORDER BY" not in remote_sql(hub, "SELECT region FROM t ORDER BY 1 LIMIT 1")
    assert "DISTINCT" not in remote_sql(hub, "SELECT count(DISTINCT region) FROM t")


def test_literals_keep_the_indexes(hub):
    declare(hub, "sqlserver")
    assert "= 'north'" in remote_sql(hub, "SELECT id FROM t WHERE region = 'north'")
    declare(hub, "oracle")
    assert ">= TO_DATE('2026-01-01 00:00:00', " in remote_sql(hub, "SELECT id FROM t WHERE sold >= '2026-01-01'")
    assert ">= TIMESTAMP '2026-01-01 00:00:00.5" in remote_sql(hub, "SELECT id FROM t WHERE sold >= '2026-1-1 0:0:0.5'")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_padded_string_narrows_the_rows(hub, dialect):
    declare(hub, dialect, "id int, code char(4)")
    assert remote_sql(hub, "SELECT id FROM t WHERE code = 'AB '").endswith("= 'AB')")


@pytest.mark.parametrize("library, keywords", [
    ("libsqora.so", ["DBQ=far:1234/shop"]),
    ("tdataodbc_sb64.so", ["DBCName=far", "TdmstPortNumber=1234", "DefaultDatabase=shop", "CharacterSet=UTF8"]),
    ("libsparkodbc_sb64.so", ["Host=far", "Port=1234", "Schema=shop"]),
    ("libmsodbcsql-18.so", ["Server=far,1234", "Database=shop"])])
def test_each_driver_is_told_the_host_in_its_own_words(new_postgres, library, keywords):
    """None of them is installed, but unixODBC's trace shows what it was asked to connect to."""
    settings = scratch_directory("odbc")
    (settings / "odbcinst.ini").write_text(f"[ODBC]\nTrace = yes\nTraceFile = {settings}/trace\n")
    with patch.dict(os.environ, ODBCSYSINI=str(settings)), new_postgres().connect() as hub:
        hub.execute(f"""CREATE EXTENSION braid_fdw; CREATE SERVER source FOREIGN DATA WRAPPER braid_odbc
                            OPTIONS (driver '/absent/{library}', host 'far', port '1234', database 'shop');
                        CREATE USER MAPPING FOR CURRENT_USER SERVER source""")
        hub.link("t", "id int")
        hub.error("TABLE t", "08001")
    assert all(f";{keyword};" in (settings / "trace").read_text() for keyword in keywords)


def test_a_flag_is_a_boolean_on_spark(hub):
    declare(hub, "spark", "id int, flag boolean")
    assert remote_sql(hub, "SELECT id FROM t WHERE flag").endswith("WHERE r1.`flag`")


def test_what_the_documented_dialects_must_not_be_sent(hub):
    def sent_to(dialect, sql):
        declare(hub, dialect)
        return remote_sql(hub, sql)

    assert " AS c2 " in sent_to("oracle", "SELECT a.id, b.id FROM t a JOIN t b USING (quantity) ORDER BY 1 LIMIT 2")
    assert "FETCH" not in sent_to("oracle", "SELECT id FROM t ORDER BY id LIMIT 1 FOR UPDATE")
    assert "FETCH" not in sent_to("sqlserver", "SELECT id FROM t ORDER BY id LIMIT (SELECT 0)")
    assert "LIMIT" not in sent_to("spark", "SELECT id FROM t ORDER BY id LIMIT 3000000000")
    assert "CAST(X'247b787d' AS STRING)" in sent_to("spark", "SELECT id FROM t WHERE region = '${x}'")


@pytest.mark.parametrize("clause, more", [("UPDATE", ""), ("SHARE", ""), ("UPDATE SKIP LOCKED", ", READPAST"),
                                          ("UPDATE NOWAIT", ", NOWAIT")])
def test_sql_server_locks_rows_by_a_hint_after_the_alias(hub, clause, more):
    declare(hub, "sqlserver")
    sent = remote_sql(hub, f"SELECT id FROM t WHERE quantity = 1 FOR {clause}")
    assert f" r1 WITH (UPDLOCK, ROWLOCK{more}) WHERE " in sent and " FOR " not in sent


def test_sql_server_locks_the_rows_that_it_changes_one_by_one(hub):
    declare(hub, "sqlserver")
    assert "WITH (" not in remote_sql(hub, "SELECT id FROM t")
    for write in ("UPDATE t SET quantity = 1 WHERE random() < 1", "DELETE FROM t WHERE random() < 1"):
        assert any(sql.endswith(" r1 WITH (UPDLOCK, ROWLOCK)") for sql in hub.plan(write).remote_sql)
