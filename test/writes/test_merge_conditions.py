"""A MERGE into a table of the hub, from a subquery that reads a source."""


def test_a_row_that_fails_the_on_condition_is_inserted(hub, source):
    source.execute("CREATE TABLE t AS SELECT generate_series(1, 3) AS id")
    hub.link("t", "id int")
    hub.execute("""CREATE TABLE copies AS SELECT generate_series(1, 3) AS id;
        MERGE INTO copies USING (SELECT id FROM t) s ON s.id = copies.id AND s.id > 2
        WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id * 10)""")
    assert hub.column("SELECT id FROM copies ORDER BY 1") == [1, 2, 10, 20]


def test_the_on_condition_meets_a_required_filter_below_a_view(hub, source):
    source.execute("CREATE TABLE t AS SELECT generate_series(1, 3) AS id")
    hub.link("t", "id int", required_filter="id")
    hub.execute("CREATE VIEW v AS TABLE t; CREATE TABLE copies AS SELECT generate_series(1, 3) AS id")
    merge = "MERGE INTO copies USING v ON v.id = copies.id AND v.id = 2"
    hub.error(f"{merge} WHEN NOT MATCHED THEN INSERT VALUES (v.id)", "55000")
    assert hub.execute(f"{merge} WHEN MATCHED THEN UPDATE SET id = v.id").rowcount == 1
    if hub.info.server_version >= 170000:
        hub.execute(f"{merge} WHEN NOT MATCHED BY SOURCE THEN DELETE")
        assert hub.column("TABLE copies") == [2]
