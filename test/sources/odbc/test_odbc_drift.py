"""A column's type at an ODBC source is checked with every statement."""

from contextlib import suppress

import psycopg
import pytest

from odbc_tables import MYSQL_FAMILY, engines


def round_trips(hub):
    return hub.value("SELECT sum(round_trips) FROM braid.connections")


@engines(*MYSQL_FAMILY, "postgresql")
def test_a_lookup_notices_a_change_at_once_in_one_round_trip(hub, odbc):
    odbc.store("codes", [("id", "int"), ("code", "int")], [("1", "7"), ("2", "0")])
    hub.link("codes", "id int, code int")
    lookup = "SELECT id FROM codes WHERE code = 0"
    for _ in range(3):
        assert hub.column(lookup) == [2]
    before = round_trips(hub)
    assert hub.column(lookup) == [2]
    assert round_trips(hub) - before == 1
    if odbc.engine == "postgresql":
        odbc.execute("ALTER TABLE codes ALTER code TYPE varchar(5); INSERT INTO codes VALUES (3, '00')")
        assert hub.column(lookup) == [2, 3]
    else:
        odbc.execute("ALTER TABLE codes MODIFY code varchar(5); INSERT INTO codes VALUES (3, 'abc')")
        assert 'column "code"' in str(hub.error(lookup, "HV004"))


@engines(*MYSQL_FAMILY)
def test_changes_that_would_alter_an_answer(hub, odbc):
    changes = [("numeric(10,2)", "decimal(10,2)", "decimal(12,4)", "1.2345"), ("int", "int", "decimal(9,1)", "1"),
               ("int", "int", "date", "20240101"), ("date", "date", "int", "'2024-01-01'"),
               ("timestamp", "datetime", "bigint", "'2024-01-01'"),
               ("timestamp(0)", "datetime", "datetime(3)", "'2024-01-01'")]
    for number, (declared, before, after, value) in enumerate(changes):
        odbc.execute(f"CREATE TABLE t{number} (id int, x {before})")
        hub.link(f"t{number}", f"id int, x {declared}")
        questions = [f"SELECT x FROM t{number} WHERE id = 1", f"SELECT count(*) FROM t{number} WHERE x > {value}"]
        for sql in questions * 3:
            hub.execute(sql)
        odbc.execute(f"ALTER TABLE t{number} MODIFY x {after}")
        for sql in questions:
            assert 'column "x"' in str(hub.error(sql, "HV004")), after


@engines(*MYSQL_FAMILY)
@pytest.mark.parametrize("condition", ["price = 1.2345", "price = 1.2345 AND id = 1", "price IN (1.2345, 2.3456)"])
def test_a_value_that_only_the_widened_decimal_holds(hub, odbc, condition):
    odbc.execute("CREATE TABLE priced (id int, price decimal(12,4)); INSERT INTO priced VALUES (1, 1.2345)")
    hub.link("priced", "id int, price numeric(10,2)")
    assert 'column "price"' in str(hub.error(f"SELECT count(*) FROM priced WHERE {condition}", "HV004"))


@engines(*MYSQL_FAMILY)
def test_a_querys_decimals_are_compared_as_they_are_declared(hub, odbc):
    hub.link("thirds", "id int, third numeric(5,2)", query="SELECT id, id / 3 AS third FROM t")
    assert hub.column("SELECT id FROM thirds WHERE third = 0.33") == [1]
    assert str(hub.value("SELECT sum(third) FROM thirds WHERE id IN (1, 4)")) == "1.66"


@engines(*MYSQL_FAMILY)
def test_a_large_table_with_a_year(hub, odbc):
    odbc.store("film", [("id", "int"), ("made", "year")], [(str(n), str(2000 + n % 20)) for n in range(3000)])
    hub.link("film", "id int, made smallint")
    hub.execute("UPDATE pg_class SET reltuples = 1e6, relpages = 1e6 WHERE oid = 'film'::regclass")
    assert len(hub.rows("TABLE film")) == 3000
    assert hub.column("SELECT made FROM film WHERE id = 24") == [2004]


@engines("mariadb")
@pytest.mark.parametrize("declared, remote, value", [
    ("numeric(4,2)", "decimal(30,2)", "123456789012345678901234.5"), ("int", "bigint", "5000000000"),
    ("varchar(2)", "varchar(9)", "'abcdef'")])
def test_a_wider_column_gives_the_sources_answer_or_an_error(hub, odbc, declared, remote, value):
    odbc.execute(f"CREATE TABLE wide (x {remote}, KEY (x)); INSERT INTO wide VALUES ({value})")
    hub.link("wide", f"x {declared}")
    conditions = [f"x = {value}", f"x >= {value}", f"x IN ({value}, {value})", f"NOT x < {value}"]
    if "char" not in declared:
        conditions += ["x + 0 > 0", "x * 2 > x"]
    for condition in conditions:
        with suppress(psycopg.DataError, psycopg.errors.FdwInvalidDataType):
            assert hub.value(f"SELECT count(*) FROM wide WHERE {condition}") == 1, condition
