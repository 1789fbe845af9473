"""Columns that the hub declares with a narrower type, or another one, than the source has."""

import pytest

from mysql_copies import attach, rows_read
from odbc_tables import engines

both = engines("mariadb", "mysql")


@both
def test_bigint_over_unsigned(hub, odbc):
    odbc.execute("""CREATE TABLE big (id int, u bigint unsigned, s bigint);
                    INSERT INTO big VALUES (1, 5, -9223372036854775808), (2, 18446744073709551615, 0)""")
    hub.link("big", "id int, u bigint, s bigint")
    for value in ("u + 1", "-u", "u / 2", "u & 255", "coalesce(u, 0) - 1", "u::int"):
        hub.error(f"DELETE FROM big WHERE {value} < 1", "22003")
    assert hub.rows("SELECT min(u - 7), min(coalesce(u, 0) - 7), min(s + 1), min(s / 2) FROM big WHERE id = 1") == [
        (-2, -2, 1 - 2 ** 63, -2 ** 62)]


@both
@pytest.mark.parametrize("collation", ["ascii_bin", "latin1_general_cs", "utf8mb4_general_ci"])
def test_a_uuid_in_mixed_case(hub, odbc, collation):
    key = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    mixed = key.replace("e", "E", 1).replace("d", "D")
    odbc.execute(f"""CREATE TABLE token (id varchar(38) COLLATE {collation}, KEY (id));
                     INSERT INTO token VALUES ('{mixed}'), ('{{{mixed}}}'), ('{mixed.replace("-", "")}'), (md5(1))""")
    hub.link("token", "id uuid")
    assert hub.value(f"SELECT count(*) FROM token WHERE id = '{key}'") == 3
    for others in (30, 600):
        keys = f"ARRAY(SELECT md5(n::text)::uuid FROM generate_series(2, {others}) n) || '{key}'::uuid"
        assert hub.value(f"SELECT count(*) FROM token WHERE id = ANY ({keys})") == 3


@both
@pytest.mark.parametrize("column", ["char(32)", "char(32) COLLATE ascii_bin", "char(38) COLLATE ascii_bin"])
def test_a_uuid_is_sought_in_the_index_under_any_collation(hub, odbc, column):
    attach(hub, odbc, f"""CREATE TABLE token (id {column}, n int, KEY (id));
                          INSERT INTO token SELECT md5(n), n FROM numbers; ANALYZE TABLE token""")
    hub.execute("ALTER TABLE f.token ALTER id TYPE uuid")
    for count, keys in ((1, "= md5('7')::uuid"), (20, "= ANY (ARRAY(SELECT md5(generate_series(1, 20)::text)::uuid))")):
        sql = f"SELECT count(n) FROM f.token WHERE id {keys}"
        assert hub.value(sql) == count
        assert rows_read(odbc, lambda: hub.value(sql)) < 100 * count


@both
def test_hidden_digits_under_plain_numeric(hub, odbc):
    odbc.execute("""CREATE TABLE line (id int, price int); INSERT INTO line VALUES (1, 1), (2, 2), (3, 3);
                    CREATE VIEW v AS SELECT id, (10000 + price) / 30000 AS unit FROM line""")
    hub.link("v", "id int, unit numeric")
    hub.execute("CREATE TABLE fetched AS TABLE v")
    for sql in ("SELECT count(DISTINCT unit), max(unit) FROM {}", "SELECT id FROM {} ORDER BY unit DESC, id LIMIT 1",
                "SELECT sum(unit) FROM {}", "SELECT unit, count(*) FROM {} GROUP BY 1 ORDER BY 1"):
        assert hub.rows(sql.format("v")) == hub.rows(sql.format("fetched")), sql


@both
def test_a_whole_write_stores_what_a_scan_would_give(hub, odbc):
    odbc.execute("""CREATE TABLE a (id int PRIMARY KEY, flag tinyint(1), day date, bits bit(4), more bit(4));
                    CREATE TABLE b LIKE a;
                    INSERT INTO a VALUES (1, 1, '0000-00-00', b'0101', NULL), (2, 2, NULL, NULL, NULL)""")
    for name in "ab":
        hub.link(name, "id int, flag boolean, day date, bits bit(4), more bit(4)", primary_key="id")
    hub.error("INSERT INTO b (id, flag) SELECT id, flag FROM a", "HV004")
    hub.execute("INSERT INTO b (id, flag, day) SELECT id, flag, day FROM a WHERE id = 1")
    hub.execute("INSERT INTO b (id, bits) SELECT 2, bits FROM a WHERE id = 1; UPDATE b SET more = bits")
    assert odbc.rows("SELECT flag, day, bits + 0, more + 0 FROM b ORDER BY id") == [
        ("1", None, None, None), (None, None, "5", "5")]


@both
def test_bits_declared_over_text(hub, odbc):
    odbc.execute("CREATE TABLE mask (bits char(4)); INSERT INTO mask VALUES ('0010')")
    hub.link("mask", "bits bit(4)")
    assert hub.value("SELECT bits::text FROM mask") == "0010"


@both
def test_bits_are_written_as_the_real_column_needs_them(hub, odbc):
    odbc.execute("""CREATE TABLE mask (id int PRIMARY KEY, digits char(4) NOT NULL, bits bit(12) NOT NULL,
                                       wide bit(64))""")
    hub.link("mask", "id int, digits bit(4), bits bit(12), wide bit(64)", primary_key="id")
    hub.execute(f"""INSERT INTO mask VALUES (1, B'0110', B'000100000001', B'{'1' * 64}'),
                                            (2, B'0000', 0::bit(12), NULL);
                    INSERT INTO mask VALUES (3, B'1111', 7::bit(12), NULL);
                    UPDATE mask SET digits = B'0011', bits = 49::bit(12) WHERE id = 3""")
    assert odbc.rows("SELECT digits, bits + 0, wide + 0 FROM mask ORDER BY id") == [
        ("0110", "257", str(2 ** 64 - 1)), ("0000", "0", None), ("0011", "49", None)]


@engines("sqlite")
def test_a_condition_sees_the_limits_of_its_column(hub, odbc):
    odbc.execute("CREATE TABLE item (n int, code text); INSERT INTO item VALUES (1, 'a'), (70000, 'abcdef')")
    hub.link("item", "n smallint, code varchar(3)")
    for sql in ("SELECT count(*) FROM item WHERE n > 5", "DELETE FROM item WHERE code LIKE 'ab%'",
                "UPDATE item SET code = NULL WHERE n > 5"):
        hub.error(sql, "HV004")
    assert hub.value("SELECT count(*) FROM item WHERE n = 100000 AND code = 'other'") == 0


@engines("mariadb", "myodbc", "sqlite")
def test_every_error_about_a_value_names_it_and_its_place(hub, odbc):
    cases = [("varchar(3)", "abcdef"), ("varchar(3)", "x" * 200), ("uuid", "nonsense"), ("json", "{oops"),
             ("numeric(20,1)", "1.25"), ("numeric(18,17)", "123"), ("time", "25:61")]
    for number, (declared, stored) in enumerate(cases):
        is_number = declared.startswith("numeric")
        odbc.execute(f"CREATE TABLE t{number} (x {'int' if stored == '123' else 'text'}); "
                     f"INSERT INTO t{number} VALUES ('{stored}')")
        if is_number and stored != "123" and odbc.engine != "sqlite":
            continue  # refused by its type
        hub.link(f"t{number}", f"x {declared}")
        text = str(hub.error(f"TABLE t{number}"))
        for part in ('erver "source"', 'column "x"', f'"t{number}"', f'"{stored[:50]}', "HINT"):
            assert part in text, text
