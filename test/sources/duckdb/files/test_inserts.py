"""INSERT and COPY add Parquet files at commit, whole or not at all."""

import os
import re
import signal

from harness import ROOT
from harness.files import duckdb


def test_rows_go_to_their_folders_at_commit(hub, lake):
    lake.parquet("t/city=Rome/0.parquet", 'SELECT 0::bigint "Id"')
    hub.link("t", "id int, city text", "lake")
    cities = ["Rome", "a/b=%", "NULL", "..", "", None]
    hub.execute("BEGIN")
    hub.execute("INSERT INTO t (city, id) SELECT city, id FROM unnest(%s::text[]) WITH ORDINALITY u(city, id)",
                [cities])
    with hub.cursor().copy("COPY t FROM STDIN") as copy:
        copy.write("7\tRome\n")
    expected = list(enumerate(["Rome", *cities, "Rome"]))
    assert hub.rows("SELECT * FROM t ORDER BY id") == expected
    assert hub.another().value("SELECT count(*) FROM t") == 1 == len(lake.names())
    hub.execute("COMMIT")
    assert hub.rows("SELECT * FROM t ORDER BY id") == expected
    assert len(lake.names()) == 7 and all(name.count("/") == 2 for name in lake.names())
    duckdb(f"SELECT CASE WHEN sum(\"Id\") <> 8 THEN error('lost') END FROM '{lake.path}/t/city=Rome/*.parquet'")


def test_every_type_comes_back(hub, lake):
    columns = ("a bool, b smallint, c bigint, d real, e float8, f numeric(20, 3), g text, h char(3), i bytea, j date, "
               "k time, l timestamp, m timestamptz, n interval, o uuid, p jsonb, q text[], r inet")
    hub.link("t", columns, "lake")
    hub.execute(f"""CREATE TABLE twin ({columns});
        INSERT INTO twin VALUES (true, -1, 9007199254740993, 'NaN', '-Infinity', 12345678901234567.891, 'é''"', 'x',
            '\\x00ff', 'infinity', '23:59:59.999999', '1066-10-14 09:00', now(), '-1 month 2.000003 s',
            gen_random_uuid(), '{{"a": [1]}}', '{{"x y",NULL}}', '10.0.0.1');
        INSERT INTO twin DEFAULT VALUES""")
    hub.execute("INSERT INTO t TABLE twin")
    assert hub.rows("SELECT t::text FROM t ORDER BY 1") == hub.rows("SELECT twin::text FROM twin ORDER BY 1")


def test_a_failed_write_leaves_nothing(hub, lake):
    lake.parquet("t/0.parquet", "SELECT 0 n")
    hub.link("t", "n int", "lake")
    hub.execute("BEGIN; INSERT INTO t VALUES (1); ROLLBACK")
    hub.error("INSERT INTO t SELECT 1 / (300000 - n) FROM generate_series(1, 300000) n", "22012")
    hub.execute("BEGIN; INSERT INTO t VALUES (2)")
    os.kill(hub.another().value("SELECT pid FROM braid.engine"), signal.SIGKILL)
    hub.error("COMMIT")
    assert lake.names() == ["t/0.parquet"] and hub.rows("TABLE t") == [(0,)]


def test_a_commit_that_fails_in_one_folder_adds_to_none(hub, lake):
    hub.link("t", "n int, k int", "lake", partition_by="k")
    hub.execute("INSERT INTO t SELECT 0, generate_series(1, 3)")
    before = lake.names()
    (lake.path / "t/k=2").chmod(0o555)
    hub.error("INSERT INTO t SELECT 1, generate_series(1, 3)", "42501")
    (lake.path / "t/k=2").chmod(0o755)
    assert lake.names() == before and hub.value("SELECT count(*) FROM t") == 3


def test_a_statement_does_not_read_its_own_rows(hub, lake):
    hub.link("t", "n int", "lake")
    hub.execute("BEGIN; INSERT INTO t SELECT generate_series(1, 200000); INSERT INTO t TABLE t; COMMIT")
    assert hub.value("SELECT count(*) FROM t") == 400000 and len(lake.names()) == 1


def test_what_files_cannot_take_is_refused(hub, lake):
    lake.parquet("one.parquet", "SELECT 1 n")
    lake.parquet("t/k=1/0.parquet", "SELECT 1 n")
    hub.link("one", "n int", "lake")
    hub.link("part", "n int, k int", "lake", files="t/k=1/*.parquet")
    hub.error("INSERT INTO one VALUES (1)", "0A000")
    hub.error("INSERT INTO part VALUES (1, 2)", "23514")
    for statement in ("DELETE FROM part", "UPDATE part SET n = 2", "TRUNCATE part"):
        assert hub.error(statement).sqlstate in ("0A000", "55000")
    assert len(lake.names()) == 2


def test_the_recipe_moves_a_year_to_the_lake(hub, source, lake):
    (recipe,) = [block for block in re.findall(r"```sql\n(.*?)```", (ROOT / "docs/writes.md").read_text(), re.DOTALL)
                 if "Copy the rows" in block]
    source.execute("CREATE TABLE visits_new AS SELECT date '2026-12-30' + n AS day FROM generate_series(0, 3) n")
    lake.parquet("visits_old/0.parquet", "SELECT DATE '2025-06-01' AS day")
    hub.execute("""CREATE TABLE boundary AS SELECT date '2026-01-01' AS day;
                   CREATE FUNCTION first_warm_day() RETURNS date STABLE RETURN (SELECT day FROM boundary)""")
    hub.link("visits_new", "day date", partition_predicate="day >= first_warm_day()")
    hub.link("visits_old", "day date", "lake", partition_predicate="day < first_warm_day()")
    everything = "TABLE visits_new UNION ALL TABLE visits_old ORDER BY 1"
    before = hub.rows(everything)
    for script in (recipe.partition("-- 2.")[0], recipe, recipe):
        for step in re.split(r"\n(?=-- \d\.)", script + "\nRESET braid.ignore_predicates"):
            hub.execute(step)
        assert hub.rows(everything) == before
    assert hub.value("SELECT count(*) FROM visits_old") == 3 and source.value("SELECT count(*) FROM visits_new") == 2


def test_a_rollback_to_a_savepoint_undoes_only_its_rows(hub, lake):
    lake.parquet("one.parquet", "SELECT 1 n")
    for name in ("t", "u", "one"):
        hub.link(name, "n int", "lake")
    hub.execute("""BEGIN; SAVEPOINT a; INSERT INTO u VALUES (0); ROLLBACK TO a; INSERT INTO t VALUES (1);
                   SAVEPOINT b; INSERT INTO t VALUES (2); SAVEPOINT c; INSERT INTO t VALUES (3); RELEASE c""")
    assert hub.value("SELECT sum(n) FROM t") == 6
    for failing in ("INSERT INTO t SELECT 1 / (300000 - n) FROM generate_series(1, 300000) n",
                    "INSERT INTO t VALUES (4); INSERT INTO one VALUES (5)", "SELECT 1 / (n - 1) FROM t"):
        hub.error(failing)
        hub.execute("ROLLBACK TO b")
        assert hub.rows("TABLE t") == [(1,)]
    hub.execute("INSERT INTO t VALUES (6); COMMIT")
    hub.execute("BEGIN; SAVEPOINT a; INSERT INTO t VALUES (7); ROLLBACK TO a; COMMIT")
    assert hub.column("TABLE t ORDER BY n") == [1, 6] and len(lake.names()) == 2


def test_an_insert_never_makes_its_table_unreadable(hub, lake):
    moments = "unnest('{2024-01-01, 0001-02-29 BC, 12345-01-01, infinity, -infinity}'::date[]) k"
    for kind in ("date", "timestamp", "timestamptz"):
        hub.link(f"by_{kind}", f"n int, k {kind}", "lake", partition_by="k")
        hub.execute(f"INSERT INTO by_{kind} SELECT 1, k FROM {moments}")
        assert hub.value(f"SELECT count(*) FROM (SELECT k FROM by_{kind} INTERSECT SELECT k FROM {moments}) x") == 5
    hub.link("t", "span interval, k text", "lake", partition_by="k")
    hub.execute("INSERT INTO t VALUES ('1 day', 'a')")
    hub.error("INSERT INTO t VALUES ('2562047788 hours', 'a')", "22008")
    hub.error("INSERT INTO t VALUES ('1 day', repeat('k', 300))", "54000")
    assert hub.rows("SELECT span::text, k FROM t") == [("1 day", "a")]


def test_columns_with_similar_names_keep_their_own_values(hub, lake):
    hub.link("t", '"a b" int', "lake")
    hub.execute("INSERT INTO t VALUES (1)")
    hub.execute('ALTER TABLE t ADD a_b int, ADD "a-b" int; INSERT INTO t VALUES (2, 3, 4)')
    assert hub.rows("TABLE t ORDER BY 1") == [(1, None, None), (2, 3, 4)]
    hub.execute('ALTER TABLE t ADD "A_B" int')
    hub.error("TABLE t", "42701")
    hub.error("INSERT INTO t VALUES (5, 6, 7, 8)", "42701")


def test_a_zero_keeps_its_sign(hub, lake):
    hub.link("t", "n int, d float8, r real", "lake")
    rows = "SELECT n, z::float8, z::real FROM generate_series(1, 100) n, coalesce((ARRAY['0', '-0'])[1 + n % 2]) z"
    hub.execute(f"INSERT INTO t {rows}")
    assert str(hub.rows("TABLE t ORDER BY n")) == str(hub.rows(f"{rows} ORDER BY n"))


def test_a_decimal_comma_does_not_apply_to_inserted_rows(hub, lake):
    lake.write("t/old.csv", "n;k\n1.250;1\n")
    hub.link("t", "n numeric", "lake", decimal_separator=",")
    hub.execute("INSERT INTO t VALUES (1.250)")
    assert hub.column("SELECT n::text FROM t ORDER BY t.n") == ["1.250", "1250"]
