"""CSV and JSON Lines as people save them give the rows of a clean file, or a message that names the cause."""

import gzip
from datetime import date, datetime
from decimal import Decimal

from psycopg.errors import SerializationFailure

from harness.files import duckdb

CLEAN = """id,name,post code,amount,day,seen at,active
1,Müller,01234,1234.50,2026-01-31,2026-01-31 14:05:00,true
2,"Smith, J",76543,0.25,2026-02-01,2026-02-01 09:00:30,false
3,O'Neil,10115,-17.00,2026-03-15,2026-03-15 23:59:59,true
"""
ROWS = [(1, "Müller", "01234", Decimal("1234.50"), date(2026, 1, 31), datetime(2026, 1, 31, 14, 5), True),
        (2, "Smith, J", "76543", Decimal("0.25"), date(2026, 2, 1), datetime(2026, 2, 1, 9, 0, 30), False),
        (3, "O'Neil", "10115", Decimal("-17.00"), date(2026, 3, 15), datetime(2026, 3, 15, 23, 59, 59), True)]
GERMAN = """\ufeffUmsatz 2026\r\n\r\nID;Name;Post code;Amount;Day;Seen at;Active\r
1;Müller;01234;1.234,50;31.01.2026;31.01.2026 14:05;TRUE\r
2;Smith, J;76543;0,25;01.02.2026;01.02.2026 09:00:30;FALSE\r
\r
3;O'Neil;10115;-17,00;15.03.2026;15.03.2026 23:59:59;TRUE\r
;;;;;;\r
"""
AMERICAN = """Report,,,,,,\n,,,,,,\nid,name,post code,amount,day,seen at,active
1,Müller,01234,"1,234.50",1/31/2026,1/31/2026 2:05 PM,True
2,"Smith, J",76543,2.5e-1,2/1/2026,2/1/2026 9:00:30 AM,False
3,O'Neil,10115,(17.00),3/15/2026,3/15/2026 11:59:59 PM,True"""
TABS = CLEAN.replace(",", "\t").replace("Smith\t", "Smith,")
SAVED = {
    "clean.csv": CLEAN,
    "German.CSV": GERMAN,
    "american.csv": AMERICAN,
    "tabs.tsv": TABS,
    "unicode.csv": TABS.encode("utf-16"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "old_mac.csv": CLEAN.replace("\n", "\r"),
    "mixed_ends.csv": CLEAN.replace("\n", "\r\n", 2),
    "line_of_spaces.csv": CLEAN.replace("true\n2", "true\n   \n2"),
    "spaced.csv": CLEAN.replace(",", ", ").replace("Smith,  J", "Smith, J"),
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "remarks.csv": "sep=,\n# Exported: 2026-08-27\n" + CLEAN,
    "wrapped_header.csv": CLEAN.replace("\n", "\r\n").replace("post code", '"post\ncode"'),
    "wrapped_title.csv": '"Sales\nin 2026",,,,,,\n' + CLEAN,
    "quoted_title.csv": '"Top" pipes of 5" or more\n' + CLEAN,
    "stray_return.csv": CLEAN.replace("true\n2", "true\r2"),
    "doubled_returns.csv": CLEAN.replace("\n", "\r\r\n"),
    "dos.csv": CLEAN.replace("\n", "\r\n") + "\x1a",
    "big_endian.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "packed_unicode.csv.gzip": gzip.compress(CLEAN.encode("utf-16")),
    "short_empty_row.csv": CLEAN.replace("true\n2", "true\n,,\n2"),
    "wide_unicode.csv": CLEAN.encode("utf-32"),
    "stated.csv": "sep=~\n" + TABS.replace("\t", "~"),
    "groups.csv": "Details,,,Values,,,\n" + CLEAN,
}


def types_of(hub, table):
    return hub.column("SELECT format_type(atttypid, atttypmod) FROM pg_attribute "
                      "WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum", [table])


def attach(hub, folder):
    return hub.value("SELECT braid.attach('lake', %s)", [str(folder.path)])


def test_however_it_was_saved_a_file_gives_the_same_rows(hub, folder):
    for name, content in SAVED.items():
        folder.write(name, content)
    assert attach(hub, folder) == len(SAVED), hub.notices
    for name in SAVED:
        table = "lake." + name.split(".")[0].lower()
        query = f"SELECT id, name, post_code, amount, day, seen_at, active FROM {table} ORDER BY 1"
        assert hub.rows(query) == ROWS, name
        assert len(types_of(hub, table)) == 7, name


def test_the_import_sees_every_row(hub, folder):
    folder.write("t.csv", "n,code\n" + "1,7\n" * 100_000 + "1.5,07\n")
    attach(hub, folder)
    assert types_of(hub, "lake.t") == ["numeric(18,1)", "text"]
    assert hub.value("SELECT sum(n) FROM lake.t") == Decimal("100001.5")


def test_what_could_be_read_in_two_ways_is_text_until_an_option_decides(hub, folder):
    folder.write("t.csv", "day;amount\n01/02/2026;1,234\n03/04/2026;2,500\n")
    hints = []
    hub.add_notice_handler(lambda notice: hints.append(notice.message_hint or ""))
    attach(hub, folder)
    assert types_of(hub, "lake.t") == ["text", "text"]
    assert "date_format" in " ".join(hints) and "decimal_separator" in " ".join(hints)
    hub.execute("ALTER FOREIGN TABLE lake.t OPTIONS (ADD date_format 'DD/MM/YYYY', ADD decimal_separator ',')")
    hub.execute("SELECT braid.sync_schema('lake')")
    assert hub.rows("SELECT max(day), sum(amount) FROM lake.t") == [(date(2026, 4, 3), Decimal("3.734"))]


def test_a_value_is_never_rounded_or_cut(hub, lake):
    lake.write("t.csv", 'a,b,c,d,e,f\n1.5,1.005,2026-01-31 10:00,2026-01-31 10:00:00.1234567,"1,234",3000000000\n')
    hub.link("t", "a int, b numeric(9, 2), c date, d timestamp, e int, f int", "lake")
    for column in "abcdef":
        assert f'column "{column}" of file "t.csv"' in str(hub.error(f"SELECT max({column}) FROM t", "22P02"))


def test_a_broken_line_is_named(hub, lake):
    hub.link("t", "a int, b text", "lake")
    for content, sqlstate, words in [("a,b\n1,x\n2,x\n3,y,z\n", "22P04", "Line: 4"),
                                     ("a,b\n1,x\n \n2,x\n3,y,z\n", "22P04", "Line: 5"),
                                     ("a,b\n1,x\n \n2,x\n3\n", "22P04", "Line: 5"),
                                     ('a,b\r\n1,x\n2,"y\n3,z\r\n', "22P04", "quote in line 3"),
                                     ('a,b\r\n1,"x\n2,"y"\n3,z\r\n', "22P04", "quote in line 2"),
                                     ('a,"b\n1,x\n2,y\n', "22P04", "quote in line 1"),
                                     ("a,b\n1,x\n".encode("utf-16-le"), "22021", "option encoding"),
                                     ("a,b\n1,Müller\n".encode("latin-1"), "22021", "option encoding"),
                                     ("a,b\n1," + "x" * 3_000_000 + "\n", "54000", "2,000,000"),
                                     ('a,b\n1,"x\n' + "2,y\n" * 9000, "22P04", "Close the quote"),
                                     ("a,b\n1,x\nencoded\n", "22P04", "as many values"),
                                     (b"PK\3\4\x14\0", "22P04", "workbook"),
                                     ("x,y\n1,2\n", "42703", "none of the table's columns")]:
        lake.write("t.csv", content)
        error = str(hub.error("SELECT * FROM t", sqlstate))
        assert '"t.csv"' in error and words in error and "pgsql_tmp" not in error


def test_options_override_the_guess(hub, lake):
    lake.write("export.txt", "junk\n1|Müller\n2|b\n".encode("latin-1"))
    hub.link("t", "id int, name text", "lake", files="*.txt", format="csv", delimiter="|", skip=1, header="off",
             encoding="latin-1")
    assert hub.rows("SELECT * FROM t ORDER BY id") == [(1, "Müller"), (2, "b")]


def test_a_row_of_totals_and_a_stray_word_are_pointed_out(hub, folder):
    folder.write("t.csv", "name,amount,price\na,1,$1\nb,n/a,$2\nc,2,$3\nTotal,3,$6\n")
    attach(hub, folder)
    assert 'table "t" seems to have a row of totals' in hub.notices
    assert {f'column "{name}" of "t" is imported as text' for name in ("amount", "price")} <= set(hub.notices)


def test_json_lines(hub, folder):
    folder.write("events/1.jsonl", '{"id": 1, "User Name": "a", "zip": "12345", "day": "2026-01-31", "tags": ["x"]}\n')
    folder.write("events/2.json", '[{"amount": 12.25, "id": 9007199254740993, "tags": {"k": 1}}]')
    attach(hub, folder)
    assert hub.rows("SELECT id, user_name, zip, day, tags, amount FROM lake.events ORDER BY id") == [
        (1, "a", "12345", date(2026, 1, 31), ["x"], None),
        (9007199254740993, None, None, None, {"k": 1}, Decimal("12.25"))]


def test_a_first_row_with_empty_cells_is_no_title(hub, folder):
    folder.write("labels.csv", ",x\nfoo,a\nbar,b\n")
    folder.write("sparse.csv", "1,,,\n2,,,\n3,4,5,6\n7,8,9,10\n")
    attach(hub, folder)
    assert hub.column("SELECT x FROM lake.labels ORDER BY 1") == ["a", "b"]
    assert hub.column("SELECT column_1 FROM lake.sparse ORDER BY 1") == [1, 2, 3, 7]


def test_one_file_does_not_decide_how_another_was_saved(hub, folder):
    folder.write("amounts/1.csv", "a;b\n1,5;x\n")
    folder.write("amounts/2.csv", "a,b\n1.250,y\n")
    folder.write("ends/1.csv", "a,b\n1,2\n")
    folder.write("ends/2.csv", "a,b\n3,4\r\n5,6\n")
    attach(hub, folder)
    assert hub.column("SELECT a FROM lake.amounts ORDER BY b") == ["1,5", "1.250"]
    assert 'column "a" of "amounts" is imported as text' in hub.notices
    assert hub.value("SELECT sum(b) FROM lake.ends") == 12


def test_a_float_out_of_range_is_an_error(hub, lake):
    lake.write("t.csv", "a,b,c,d\n1e400,1e-400,1e39,5e-324\n1,1,1,+Infinity\n1,1,1,-1.5\n")
    hub.link("t", "a float8, b float8, c real, d float8", "lake")
    for column in "abc":
        hub.error(f"SELECT {column} FROM t", "22P02")
    assert hub.column("SELECT d FROM t ORDER BY d") == [-1.5, 5e-324, float("inf")]


def test_json_keys_that_differ_only_by_case_are_named(hub, lake):
    lake.write("t.jsonl", '{"id": 1}\n{"ID": 2}\n')
    hub.link("t", "id int", "lake")
    assert '"t.jsonl"' in str(hub.error("TABLE t", "42701"))


def test_a_compressed_file_that_is_cut_short_gives_no_rows(hub, lake):
    for ending in ("gz", "zst"):
        path = lake.place(f"{ending}.csv.{ending}")
        duckdb(f"COPY (SELECT hash(n) % 1000000 AS n FROM range(100000) t(n)) TO '{path}'")
        hub.link(ending, "n int", "lake")
        whole = path.read_bytes()
        assert hub.value(f"SELECT count(*) FROM {ending}") == 100000
        for length in (len(whole) // 2, len(whole) - 1):
            path.write_bytes(whole[:length])
            assert "cut short" in str(hub.error(f"SELECT count(*) FROM {ending}", "22P04"))


def test_bytes_are_read_as_postgresql_writes_them(hub, lake):
    lake.write("t.csv", "n,b\n1,\\x00ff\n2,plain\n3,\\x\n")
    hub.link("t", "n int, b bytea", "lake")
    assert hub.column("SELECT b FROM t ORDER BY n") == [b"\0\xff", b"plain", b""]


def test_a_column_without_a_name_counts_wherever_it_is_filled(hub, folder):
    folder.write("t.csv", "a,,\n" + "1,,\n" * 200 + ",late,\n")
    folder.write("wide.csv", "a" + "," * 1700 + "\n1" + "," * 1700 + "\n")
    attach(hub, folder)
    assert hub.rows("SELECT count(*), max(column_2) FROM lake.t") == [(201, "late")]
    assert types_of(hub, "lake.t") == ["bigint", "text"] and hub.rows("TABLE lake.wide") == [(1,)]


def test_encodings(hub, lake):
    hub.link("t", "s text", "lake", encoding="WIN1252")
    for content, text in [("s\n5 € “net”\n".encode("cp1252"), "5 € “net”"), ("s\nü😀\n".encode("utf-16"), "ü😀"),
                          ("s\nü\n".encode("utf-8-sig"), "ü")]:
        lake.write("t.csv", content)
        assert hub.value("TABLE t") == text
    lake.write("t.csv", ("s\n" + "東京x\r\n" * 9000).encode("shift_jis"))
    hub.execute("ALTER FOREIGN TABLE t OPTIONS (SET encoding 'sjis')")
    assert hub.rows("SELECT s, count(*) FROM t GROUP BY 1") == [("東京x", 9000)]
    hub.execute("ALTER FOREIGN TABLE t OPTIONS (SET encoding 'klingon')")
    hub.error("TABLE t", "22023")


def test_files_with_titles_of_different_lengths(hub, folder):
    folder.write("t/1.csv", '"Sales"\n\na,b\n1,2\n')
    folder.write("t/2.csv", '"Sales"\na,b\n3,4\n')
    attach(hub, folder)
    assert hub.rows("TABLE lake.t ORDER BY 1") == [(1, 2), (3, 4)]


def test_a_date_format_loses_no_part_of_a_time(hub, lake):
    for number, (pattern, text, meant) in enumerate([
            ("%Y-%m-%dT%H:%M:%S%z", "2026-01-31T14:05:00+0200", "2026-01-31 12:05Z"),
            ("%d/%b/%Y:%H:%M:%S.%f %z", "31/Jan/2026:00:00:00.25 -0100", "2026-01-31 01:00:00.25Z"),
            ("dd/MM/yyyy HH:mm", "03/01/2026 14:05", "2026-01-03 14:05Z"),
            ("MM/DD/YY HH12:MI AM", "1/31/26 2:05 PM", "2026-01-31 14:05Z"),
            ("Mon YYYY", "Feb 2026", "2026-02-01 00:00Z")]):
        lake.write(f"t{number}.csv", f"at,n\n{text},1\n")
        hub.link(f"t{number}", "at timestamptz", "lake", date_format=pattern)
        assert hub.value(f"SELECT at = '{meant}' FROM t{number}"), pattern


def test_dates_with_short_years_are_pointed_out(hub, folder):
    folder.write("t.csv", "day,version\n1/31/26,1.2.3\n")
    attach(hub, folder)
    assert [notice for notice in hub.notices if "as text" in notice] == ['column "day" of "t" is imported as text']


def test_json_values_are_read_as_they_are_written(hub, lake):
    columns = "n numeric, d numeric(30, 20), s text, j jsonb, a numeric[], w text[]"
    lines = [r'{"n": 0.12345678901234567890123, "d": 1.00000000000000000001, "s": 1.10, "j": "123", "w": []}',
             r'{"s": "\"\\\u00fc\ud83d\ude00\n}", "j": {"k": [1.50, 0.1234567890123456789, "]"]}, "n": 12.50}',
             r' { "a" : [0.1234567890123456789, null], "w": ["a\"\\", "NULL"], "\u006e": 1, "n": 1e2, "j": null }',
             "{}"]
    lake.write("t.jsonl", "\n".join(lines))
    hub.link("t", columns, "lake", decimal_separator=",")
    local = f"SELECT r::text FROM unnest(%s::jsonb[]) l, jsonb_to_record(l) r({columns}) ORDER BY 1"
    assert hub.rows("SELECT t::text FROM t ORDER BY 1") == hub.rows(local, [lines])
    lake.write("t.jsonl", '{"n": 1}\n[2]\n')
    assert '"t.jsonl"' in str(hub.error("SELECT count(*) FROM t", "22P04"))


def test_a_file_that_is_saved_anew_has_not_merely_grown(hub, lake):
    path = lake.write("t.csv", "a,b\n1,2\n")
    hub.link("t", "a int, b int", "lake")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t")
    path.write_text("a,b\n1,2\n1,3\n")
    assert hub.value("SELECT max(a) FROM t") == 1
    path.write_text("b,a\n2,1\n3,1\n4,1\n")
    hub.error("SELECT max(a) FROM t", "40001")


def test_a_file_with_rows_is_never_passed_over(hub, lake):
    lake.write("t/1.csv", "n\n1\n")
    lake.write("t/notes.txt", "none")
    for ending in ("gzip", "zst", "snappy"):
        lake.parquet("t/next", "SELECT 1 n").rename(lake.path / f"t/2.parquet.{ending}")
    hub.link("t", "n int", "lake")
    assert hub.value("SELECT sum(n) FROM t") == 4
    for name in ("t/3.csv.bz2", "t/3.csv.zip", "t/3.orc"):
        path = lake.write(name, "rows")
        assert name in str(hub.error("TABLE t", "0A000"))
        path.unlink()


def test_a_preamble_as_wide_as_the_table_is_no_header(hub, folder):
    table = "day;text;amount\n31.01.2026;x;1,50\n28.02.2026;y;2,50\n"
    titled = {"padded": "Account:;DE12;\nFrom:;01.01.2026;\n" + table, "long": "Key:;value\n" * 5 + "\n" + table,
              "apart": "Sales;North;final\n;;\n" + table, "narrow": "Sales\n\namount\n1\n3\n"}
    plain = {"gap": "a,amount\n\nx,n/a\ny,1\nz,2\n", "unnamed": "a,amount,\nx,1,\ny,many,note\nz,2,\n",
             "spaced": "a,amount\n\nx,many\n\ny,1\n\nz,2\n", "labels": ",amount\nx,many\ny,1\nz,2\n"}
    for name, content in (titled | plain).items():
        folder.write(f"{name}.csv", content)
    attach(hub, folder)
    assert [hub.value(f"SELECT sum(amount) FROM lake.{name}") for name in titled] == [4] * len(titled)
    assert [hub.value(f"SELECT count(amount) FROM lake.{name}") for name in plain] == [3] * len(plain)


def test_a_header_too_many_or_too_few_is_pointed_out(hub, folder):
    folder.write("joined.csv", "\ufeffa,b\nu,x\n" * 2)
    folder.write("parts/1.csv", "a,b\n1,2\n")
    folder.write("parts/2.csv", "3,4\n")
    attach(hub, folder)
    assert [notice for notice in hub.notices if "header" in notice] == [
        'table "joined" seems to repeat its header', 'file "parts/2.csv" seems to have no header, unlike others']


def test_similar_names_are_never_mixed_up(hub, folder):
    folder.write("t/1.csv", "id,Sales $,Sales %\n1,100,5\n")
    folder.write("t/2.csv", "id,Sales %,Sales $\n2,6,200\n")
    attach(hub, folder)
    assert hub.rows("TABLE lake.t ORDER BY id") == [(1, 100, 5), (2, 200, 6)]
    folder.write("t/3.csv", "id,Sales %\n3,7\n")
    assert '"t/3.csv"' in str(hub.error("TABLE lake.t", "42702"))
    hub.execute("ALTER FOREIGN TABLE lake.t ALTER sales OPTIONS (SET column_name 'Sales $'), "
                "ALTER sales_2 OPTIONS (SET column_name 'Sales %')")
    assert hub.rows("TABLE lake.t ORDER BY id") == [(1, 100, 5), (2, 200, 6), (3, None, 7)]


def test_json_is_read_however_it_was_saved(hub, folder):
    text = '[{"s": "' + "ü" * 9000 + '"}]'
    saved = [text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode())]
    for number, content in enumerate(saved):
        folder.write(f"t/k={number}/0.json", content)
    attach(hub, folder)
    assert hub.rows("SELECT s, sum(k) FROM lake.t GROUP BY 1") == [("ü" * 9000, 3)]


def test_a_leap_second_is_imported_as_text(hub, folder):
    folder.write("t.csv", "at\n2016-12-31 23:59:60\n")
    attach(hub, folder)
    assert hub.value("TABLE lake.t") == "2016-12-31 23:59:60"


def test_untidy_lines_far_down_are_read_like_those_at_the_top(hub, folder):
    rows = "1,x\n" * 6000
    late = {"ends": "1,x\r\n", "spaces": "  \n1,x\n", "dos": "1,x\n\x1a", "spark": '1,"5\\""\n'}
    for name, lines in late.items():
        folder.write(f"{name}/1.csv", "a,b\n" + rows)
        folder.write(f"{name}/2.csv", "a,b\n" + rows + lines)
    folder.write("narrow.csv", "a\n" + "1\n" * 6000 + "  \n")
    attach(hub, folder)
    assert hub.value("SELECT count(*) FROM lake.narrow") == 6000
    for name in late:
        assert hub.rows(f"SELECT count(*), sum(a) FROM lake.{name}") == [(12001, 12001)], name
        hub.link(name, "a int, b text", "lake", files=f"{name}/*.csv")  # of which the engine knows nothing yet
        hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        assert [len(hub.rows(f"TABLE {name}")), hub.value(f"SELECT sum(a) FROM {name}")] == [12001] * 2, name
        hub.execute("COMMIT")


FILLER = "x" * 98
# So many that the first have been sent before the last is read. Some are equal, and some have NULL.
MANY_LINES = "a,b,c\n" + "".join(f"{n // 2},{n % 3 or ''},{FILLER}\n" for n in range(200_000))


def test_every_row_comes_once_when_a_late_line_is_untidy(hub, lake):
    lake.write("t/1.csv", MANY_LINES + "0,1,x\r\n")
    lake.write("t/2.csv", "a,b,c\n-1,,\n")
    lake.write("u.csv", "n\n1\n")
    hub.link("t", "a int, b text, c text", "lake")
    hub.link("u", "n int", "lake")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE u")
    hub.another().execute("""CREATE FOREIGN TABLE cached (n int) SERVER lake OPTIONS (table_name 'u');
                             SELECT braid.create_cache('c', 'cached', '1 hour', server => 'braid_engine')""")
    totals = "SELECT count(*), sum(a), count(b), sum(hashtext(concat(a, b, c, left(random()::text, 0)))) FROM "
    assert hub.rows(totals + "t") == hub.rows(totals + f"""(
        SELECT n / 2, nullif(n % 3, 0), '{FILLER}' FROM generate_series(0, 199999) n
        UNION ALL VALUES (0, 1, 'x'), (-1, NULL, NULL)) v(a, b, c)""")


def test_rows_that_a_late_line_gives_another_meaning_are_not_passed_off_as_right(hub, lake):
    lake.write("t.csv", MANY_LINES.replace(FILLER, rf'"\\{FILLER}"') + '0,1,"5\\""\n')
    hub.link("t", "a int, b text, c text", "lake")
    query = "SELECT count(*) FROM t WHERE c || left(random()::text, 0) <> '\\" + FILLER + "'"
    try:
        assert hub.value(query) == 1
    except SerializationFailure:  # if rows were sent before that line was met
        assert hub.value(query) == 1


def test_backslashes_escape_only_where_nothing_else_fits(hub, folder):
    folder.write("spark.csv", "\n".join(["name,note", r'a,"{\"x\":1,\"y\":2}"', r'b,"C:\\, \"', r'5\""', r"c,D:\x"]))
    folder.write("paths.csv", "\n".join(["name,note", r'a,"C:\"', " ", r'b,"\\host"']))
    attach(hub, folder)
    assert hub.rows("TABLE lake.spark ORDER BY 1") == [("a", '{"x":1,"y":2}'), ("b", 'C:\\, "\n5"'), ("c", r"D:\x")]
    assert hub.rows("TABLE lake.paths ORDER BY 1") == [("a", "C:\\"), ("b", r"\\host")]
    folder.write("spark.csv", "\n".join(["name,note", r'a,"\"x\" y"', r'b,"\"x""y"']))
    error = str(hub.error("TABLE lake.spark", "22P04"))
    assert "line 3" in error and "backslash" in error


def test_an_error_after_many_rows_keeps_its_cause(hub, lake):
    lake.write("t.csv", "a,b\n" + ("1," + "x" * 98 + "\n") * 200_000 + "1,x,y\n")
    hub.link("t", "a int, b text", "lake")
    for _ in range(3):
        assert "Line: 200002" in str(hub.error("SELECT count(*) FROM t WHERE b || random() <> ''", "22P04"))
