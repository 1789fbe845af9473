"""Parquet files give the rows that a local table would, in the declared types."""

import os
import struct
from decimal import Decimal

SALES = "SELECT n::int id, (2024 + n % 3)::int AS year, (n / 100)::decimal(9, 2) amount FROM range(3000) r(n)"


def test_a_file_is_read_and_analyzed(hub, lake):
    lake.parquet("Sales.parquet", SALES)
    hub.link("sales", "id int, year int, amount numeric(9, 2)", "lake")
    assert hub.rows("SELECT count(*), sum(amount) FROM sales WHERE year = 2025") == [(1000, Decimal("14995.00"))]
    hub.execute("ANALYZE sales")
    assert hub.value("SELECT reltuples FROM pg_class WHERE relname = 'sales'") == 3000
    assert hub.value("SELECT n_distinct FROM pg_stats WHERE tablename = 'sales' AND attname = 'year'") == 3


def test_a_file_replaced_within_the_second_by_one_of_the_same_size_is_seen(hub, lake):
    hub.link("t", "n int", "lake")
    versions = [lake.parquet(f".{n}", f"SELECT {n} n").read_bytes() for n in range(1, 6)]
    assert len(set(map(len, versions))) == 1
    for n, version in enumerate(versions, 1):
        os.utime(lake.write("t.parquet", version), (1e9, 1e9))
        hub.execute("SELECT pg_sleep(%s)", [0.03 * (n % 2)])
        assert hub.rows(f"SELECT n FROM t WHERE n = {n}") == [(n,)]


def test_the_import_finds_types_that_hold_the_values(hub, folder):
    folder.parquet("t.parquet", """
        SELECT 18446744073709551615::ubigint big, '2026-01-01 00:00:00.5'::timestamp_ns whole,
        '2026-01-01 00:00:00.123456789'::timestamp_ns fine, ['a"b', NULL] words,
        {'k': [1]} nested, '\\xFF'::blob raw, '9000-01-01 (BC)'::timestamp early""")
    hub.execute(f"SELECT braid.attach('lake', '{folder.path}')")
    assert hub.rows("SELECT big, whole::text, fine, words, nested, raw FROM lake.t") == [
        (2 ** 64 - 1, "2026-01-01 00:00:00.5", "2026-01-01 00:00:00.123456789", ['a"b', None], {"k": [1]}, b"\xff")]
    assert hub.value("SELECT early FROM lake.t") == "9000-01-01 (BC) 00:00:00"


def test_the_import_takes_statistics_from_the_metadata(hub, folder):
    folder.parquet("sales.parquet", SALES)
    hub.execute(f"SELECT braid.attach('lake', '{folder.path}')")
    assert hub.value("SELECT reltuples FROM pg_class WHERE relname = 'sales'") == 3000
    assert hub.rows("SELECT n_distinct, histogram_bounds::text FROM pg_stats WHERE tablename = 'sales' "
                    "AND attname IN ('id', 'year') ORDER BY attname") == [(3000, "{0,2999}"), (3, "{2024,2026}")]


def test_a_narrower_declaration_never_rounds(hub, lake):
    hub.link("t", "a int, b bigint, c timestamp, d numeric(9, 1)", "lake")
    lake.parquet("t.parquet", "SELECT 2::double a, 3::ubigint b, '2026-01-01'::timestamp_ns c, 1.50 d")
    assert hub.value("SELECT t::text FROM t") == '(2,3,"2026-01-01 00:00:00",1.5)'
    lake.parquet("t.parquet", "SELECT 1.5::double a, 9223372036854775808::ubigint b, "
                              "'2026-01-01 00:00:00.000000001'::timestamp_ns c, 1.55 d")
    for column in "abcd":
        assert f'column "{column}" of file "t.parquet"' in str(hub.error(f"SELECT {column} FROM t", "22P02"))


def test_statistics_that_leave_out_nan_or_are_cut_prune_nothing(hub, lake):
    file = lake.parquet("t.parquet", "SELECT unnest([1, 2.5, 3]::double[]) x, repeat('z', 999) || unnest([1, 2, 3]) s",
                        ", COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0")
    # DuckDB writes no statistics beside a NaN, but others do.
    file.write_bytes(file.read_bytes().replace(struct.pack("<d", 2.5), struct.pack("<d", float("nan"))))
    hub.link("t", "x float8, s text", "lake")
    assert hub.value("SELECT count(*) FROM t WHERE x > 5") == 1
    assert hub.value("SELECT max(x)::text FROM t") == "NaN"
    assert hub.value("SELECT max(s) FROM t") == "z" * 999 + "3"
    assert hub.value("SELECT count(*) FROM t WHERE s = repeat('z', 999) || 3") == 1


def test_files_past_the_limits_are_refused(hub, lake):
    hub.link("t", "n int", "lake")
    lake.parquet("t.parquet", f"SELECT 1 n, NULL::int{'[]' * 70} deep")
    hub.error("TABLE t", "54001")
    lake.parquet("t.parquet", "SELECT 1 n" + "".join(f", 1 c{number}" for number in range(1600)))
    hub.error("TABLE t", "54011")


def test_a_column_keeps_a_time_zone_that_only_later_files_have(hub, folder):
    folder.parquet("t/1.parquet", "SELECT TIMESTAMP '2026-01-01 10:00:00' AS seen")
    folder.parquet("t/2.parquet", "SELECT TIMESTAMPTZ '2026-01-01 12:00:00+02' AS seen")
    hub.execute(f"SET TimeZone = 'Asia/Tokyo'; SELECT braid.attach('lake', '{folder.path}')")
    assert hub.column("SELECT seen::text FROM lake.t") == ["2026-01-01 19:00:00+09"] * 2
