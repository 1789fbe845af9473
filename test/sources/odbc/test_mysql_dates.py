"""Dates at MariaDB and MySQL that are not in the calendar, and instants in the hub's time zone."""

import pytest

from mysql_copies import answer, attach, rows_read
from odbc_tables import engines

both = engines("mariadb", "mysql")


@both
@pytest.mark.parametrize("kind", ["date", "datetime NOT NULL", "timestamp NULL"])
def test_the_latest_rows_come_from_an_index(hub, odbc, kind):
    odd = ["0000-00-00"]
    if kind != "timestamp NULL":
        odd += ["2021-00-00", "2020-05-00", "2021-00-31", "1985-00-00", "2999-02-00", "2020-12-00"]
    attach(hub, odbc, f"""
        CREATE TABLE post (id int PRIMARY KEY, at {kind}, author int, title text, is_open bit(1), KEY (at),
                           KEY (author, at));
        INSERT INTO post SELECT n, '2020-01-01' + INTERVAL n * 3 HOUR, n % 50, n, n % 2 FROM numbers;
        INSERT INTO post VALUES {", ".join(f"({-n}, '{day}', 7, 'odd', 1)" for n, day in enumerate(odd))};
        CREATE TABLE author (id int PRIMARY KEY) SELECT n - 1 AS id FROM numbers WHERE n <= 50;
        ANALYZE TABLE post, author""")
    hub.execute("SET plan_cache_mode = force_generic_plan; "
                "PREPARE page AS SELECT id FROM f.post ORDER BY at DESC, id LIMIT $1 OFFSET $2")
    for sql in ("SELECT * FROM f.post ORDER BY at DESC, id DESC LIMIT 12",
                "SELECT at FROM f.post ORDER BY at DESC LIMIT 12 OFFSET 3",
                "SELECT * FROM f.post ORDER BY at, id LIMIT 3",
                "SELECT at FROM f.post ORDER BY at NULLS FIRST LIMIT 9",
                "SELECT at FROM f.post WHERE author = 7 ORDER BY at DESC LIMIT 12",
                "SELECT at FROM f.post WHERE is_open ORDER BY at DESC LIMIT 12",
                "SELECT id FROM f.post WHERE at IS NULL ORDER BY id"):
        assert hub.rows(sql) == hub.rows(sql.replace("f.", "copy.")), sql
        assert rows_read(odbc, lambda: answer(hub, sql)) < 1000, sql
    answer(hub, "SELECT p.id, a.id FROM f.author a LEFT JOIN f.post p ON p.author = a.id + 1 "
                "ORDER BY p.at DESC, p.id LIMIT 12")
    for count, offset in ((5, 4), ("NULL", 9999), (2 ** 63 - 1, 9999), (3, "NULL")):
        assert hub.rows(f"EXECUTE page ({count}, {offset})") == hub.rows(
            f"SELECT id FROM copy.post ORDER BY at DESC, id LIMIT {count} OFFSET {offset}")
    assert hub.execute("DELETE FROM f.post WHERE at IS NULL").rowcount == len(odd)


@engines("mariadb", "mysql", "sqlite")
def test_not_null_does_not_hide_a_zero_date(hub, odbc):
    odbc.execute("""CREATE TABLE post (id int, day date NOT NULL);
                    INSERT INTO post VALUES (1, '2020-01-02'), (2, '0000-00-00'), (3, '2020-01-03')""")
    hub.link("post", "id int, day date NOT NULL")
    assert hub.column("SELECT id FROM post ORDER BY day LIMIT 3") == [1, 3, 2]
    assert hub.value("SELECT count(day) FROM post") == 2
    assert hub.column("SELECT id FROM post WHERE day IS NULL") == [2]
    assert hub.value("SELECT count(*) FROM post WHERE day IS NOT NULL") == 2
    assert hub.value("SELECT count(*) FROM post WHERE day NOT IN (SELECT day FROM post WHERE id > 1)") == 0
    assert hub.execute("DELETE FROM post WHERE day IS NOT NULL").rowcount == 2


@both
def test_a_day_that_its_month_lacks_is_an_error(hub, odbc):
    odbc.execute("""SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE post (id int, day date);
                    INSERT INTO post VALUES (1, '2020-02-29'), (2, '2020-02-31'), (3, '2020-00-31')""")
    hub.link("post", "id int, day date")
    for sql in ("SELECT day FROM post", "SELECT count(*) FROM post WHERE day > '2020-02-29'",
                "SELECT count(day) FROM post", "SELECT min(extract(month FROM day)) FROM post",
                "DELETE FROM post WHERE day < '2020-03-01'"):
        assert 'column "day" of' in str(hub.error(sql, "HV004")), sql
    assert hub.value("SELECT count(day) FROM post WHERE id <> 2") == 1


@both
def test_periods_of_an_instant_follow_the_hubs_time_zone(hub, odbc):
    attach(hub, odbc, """CREATE TABLE event (at timestamp(3) NULL); SET time_zone = '+00:00';
        INSERT INTO event SELECT day + INTERVAL n * 37 MINUTE FROM numbers,
            (SELECT TIMESTAMP '2024-03-09 00:00:00.5' AS day UNION SELECT TIMESTAMP '2024-11-02 00:00:00'
             UNION SELECT TIMESTAMP '2018-11-03 00:00:00' UNION SELECT TIMESTAMP '1971-12-30 00:00:00') d
        WHERE n < 120; INSERT INTO event VALUES (NULL), ('0000-00-00')""")
    periods = [*(f"date_trunc('{unit}', at)" for unit in ("year", "quarter", "month", "week", "day", "HOUR", "minute")),
               "at::date", "at::timestamp", "extract(hour FROM at)", "extract(isodow FROM at)",
               "date_part('day', at)", "to_char(at, 'YYYY-MM-DD HH24')"]
    hub.execute("PREPARE days AS SELECT date_trunc('day', at), count(*) FROM f.event GROUP BY 1 ORDER BY 1")
    for zone in ("UTC", "America/Havana", "America/Sao_Paulo", "Africa/Monrovia", "+05:45"):
        hub.execute(f"SET timezone = '{zone}'")
        for period in periods:
            answer(hub, f"SELECT ({period}), count(*) FROM f.event GROUP BY 1")
        assert hub.rows("EXECUTE days") == hub.rows(
            "SELECT date_trunc('day', at), count(*) FROM copy.event GROUP BY 1 ORDER BY 1")
    for field in ("epoch", "timezone"):
        answer(hub, f"SELECT extract({field} FROM at), count(*) FROM f.event GROUP BY 1", is_sent=False)


@engines("mariadb", "mysql", "sqlite")
def test_the_period_of_a_date_narrows_the_rows(hub, odbc):
    days = ["2011-11-30", "2011-12-01", "2011-12-29", "2011-12-30", "2011-12-31", "2012-01-01", "2018-11-04",
            "9999-12-31"]
    odbc.execute("CREATE TABLE sale (day date); INSERT INTO sale VALUES " + ", ".join(f"('{day}')" for day in days))
    hub.link("sale", "day date")
    hub.execute("CREATE TABLE fetched AS TABLE sale")
    for zone in ("UTC", "Pacific/Apia", "America/Sao_Paulo"):
        hub.execute(f"SET timezone = '{zone}'")
        for test in ("date_trunc('month', day) = '2011-12-01'", "date_trunc('day', day) = '2011-12-31'",
                     "date_trunc('year', day) <= DATE '2011-01-01'", "date_trunc('week', day) > now()",
                     "date_trunc('quarter', day) < 'infinity'", "to_char(day, 'YYYY-MM-DD') = '2011-12-31'",
                     "to_char(day, 'YYYY-MM') = '2018-11'"):
            sql = f"SELECT day FROM {{}} WHERE {test} ORDER BY 1"
            assert hub.column(sql.format("sale")) == hub.column(sql.format("fetched")) != [], (zone, test)
            assert "WHERE" in "".join(hub.plan(sql.format("sale")).listed("Remote SQL")), test
