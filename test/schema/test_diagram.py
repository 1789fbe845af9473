"""braid.diagram draws what runs on which server, and what crosses each link."""

import re


def diagram(db, sql, measure=False):
    text = db.value("SELECT braid.diagram(%s, %s)", [sql, measure])
    boxes = dict(re.findall(r'^    (\w+)\["([^"]*)"\]$', text, re.MULTILINE))
    links = re.findall(r'^  (\w+) -->(?:\|"([^"]*)"\|)? (\w+)$', text, re.MULTILINE)
    places = re.findall(r'^  subgraph \w+\["([^"]*)"\]$', text, re.MULTILINE)
    assert len(text.splitlines()) == 1 + len(boxes) + len(links) + 2 * len(places), text
    assert {box for origin, _, target in links for box in (origin, target)} == set(boxes), text
    return places, [(boxes[origin], label, boxes[target]) for origin, label, target in links]


def test_a_partial_aggregate(retail):
    sql = "SELECT store_id, sum(amount) FROM sales GROUP BY 1;"
    places, links = diagram(retail, sql)
    assert places == ["hub", "edw", "lake"]
    assert [("GROUP BY" in origin, label[:5], target) for origin, label, target in links] == [
        (True, "about", "Aggregate"), (True, "about", "Aggregate"), (False, "", "Answer")]
    assert re.fullmatch(r"20 rows, \d+ bytes", diagram(retail, sql, True)[1][0][1])


def test_rows_that_go_to_the_sources(retail):
    retail.execute("SET braid.join_strategy = send_rows")
    places, links = diagram(retail, "SELECT s.name, sum(amount) FROM sales JOIN store s ON s.id = store_id GROUP BY 1")
    assert places == ["hub", "crm", "edw", "lake"]
    assert [origin for origin, label, _ in links if label == "sent"] == ["Values to send"] * 2


def test_other_shapes_stay_connected(retail):
    for sql in ["SELECT 1", "SELECT * FROM sales WHERE false", "TABLE sales_mixed", "SELECT * FROM item FOR UPDATE",
                "SELECT * FROM item WHERE random() < 0.5",
                "WITH s AS MATERIALIZED (SELECT id, random() FROM store) SELECT * FROM s a LEFT JOIN s b USING (id)",
                "WITH RECURSIVE r AS (SELECT id FROM store UNION SELECT store_id FROM r, target) TABLE r"]:
        assert diagram(retail, sql)[1]


def test_text_stays_text(retail):
    (origin, _, _), = diagram(retail, """SELECT id FROM item WHERE name = '"] <b> `%%'""")[1]
    assert "#34;] #60;b#62; #96;#37;#37;" in origin
    retail.error("SELECT braid.diagram('SELECT 1; SELECT 2')", "42P11")
