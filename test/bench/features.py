"""One query for each thing that Braid does when it reads. `{sales}` is the fact table, of any size."""

RECENT = "sold_on >= '2025-11-01' AND sold_on < '2026-03-01'"

# These move or look up rows, and leave Braid nothing to rewrite.
TRANSFERS = {
    "scan": "SELECT * FROM {sales} WHERE sold_on >= '2026-09-01'",
    "lookup": "SELECT * FROM {sales} WHERE id = 7 AND sold_on < '2026-01-01'",
    "lookup in every branch": "SELECT * FROM {sales} WHERE id = 7",
    "first rows": "SELECT count(*) FROM (SELECT * FROM {sales} LIMIT 5) first",
    "merge_sorted_branches": f"SELECT id, amount FROM {{sales}} WHERE {RECENT} ORDER BY amount, id",
    "as many groups as rows": f"SELECT customer_id, item_id, sum(amount) FROM {{sales}} WHERE {RECENT} GROUP BY 1, 2",
}

# Each is named after the rule that serves it.
RULES = {
    "inline_ctes": """
        WITH store_sales AS (SELECT store_id, channel, amount FROM {sales})
        SELECT (SELECT sum(amount) FROM store_sales WHERE channel = 'phone'),
               (SELECT max(amount) FROM store_sales WHERE store_id = 3)""",
    "join_subqueries": """
        SELECT channel, count(*) FROM {sales} WHERE item_id IN (SELECT id FROM item WHERE category = 'Category 3')
        GROUP BY 1""",
    "decorrelate_aggregates": "SELECT st.id, (SELECT sum(amount) FROM {sales} WHERE store_id = st.id) "
                              "FROM store st WHERE st.id <= 10",
    "batch_lookups": """
        SELECT c.id, s.id FROM customer c,
        LATERAL (SELECT id FROM {sales} WHERE customer_id = c.id ORDER BY amount DESC, id LIMIT 3) s
        WHERE c.id <= 200""",
    "reduce_outer_joins": """
        SELECT st.division, sum(s.amount) FROM store st LEFT JOIN {sales} s ON s.store_id = st.id
        WHERE s.quantity > 10 GROUP BY 1""",
    "infer_filters": "SELECT c.name, s.amount FROM customer c JOIN {sales} s ON s.customer_id = c.id WHERE c.id < 50",
    "derive_or_filters": """
        SELECT count(*) FROM {sales} s JOIN store st ON st.id = s.store_id
        WHERE s.quantity = 1 AND st.division = 'Division 1' OR s.quantity = 2 AND st.division = 'Division 2'""",
    "prune_branches": "SELECT sum(amount) FROM {sales} WHERE extract(year FROM sold_on) = 2026",
    "gate_branches": "SELECT sum(amount) FROM {sales} WHERE sold_on >= to_date('2026-06', 'YYYY-MM')",
    "remove_left_joins": "SELECT channel, sum(amount) FROM {sales} s LEFT JOIN customer c ON c.id = s.customer_id "
                         "GROUP BY 1",
    "remove_inner_joins": "SELECT channel, sum(amount) FROM {sales} s JOIN item i ON i.id = s.item_id GROUP BY 1",
    "remove_distinct": "SELECT count(*) FROM (SELECT DISTINCT id, name FROM customer) c, "
                       "(SELECT max(sold_on) FROM {sales}) latest",
    "colocate_joins": "SELECT d_year, sum(amount) FROM {sales} JOIN date_dim ON d_date = sold_on "
                      "WHERE d_weekday = 6 GROUP BY 1",
    "self-join by branch": f"SELECT count(*) FROM {{sales}} a JOIN {{sales}} b USING (sold_on, id) "
                           f"WHERE {RECENT} AND a.quantity < b.store_id",
    "send_keys": "SELECT s.id, s.amount FROM customer c JOIN {sales} s ON s.customer_id = c.id "
                 "WHERE c.email = 'c4711@example.com'",
    "send_rows": "SELECT i.category, st.division, sum(s.amount * length(i.name)) FROM {sales} s "
                 "JOIN item i ON i.id = s.item_id JOIN store st ON st.id = s.store_id GROUP BY 1, 2",
    "send_subqueries": "SELECT count(*) FROM {sales} WHERE quantity = 3 "
                       "OR store_id NOT IN (SELECT id FROM store WHERE division <> 'Division 1')",
    "aggregate_branches": "SELECT sold_on, count(DISTINCT store_id) FROM {sales} GROUP BY 1",
    "aggregate_early": "SELECT store_id, avg(amount), stddev(quantity) FROM {sales} GROUP BY 1",
    "rollup": "SELECT channel, store_id, sum(amount) FROM {sales} GROUP BY ROLLUP (1, 2)",
    "merge_aggregates": "SELECT (SELECT count(*) FROM {sales} WHERE quantity < 5), "
                        "(SELECT sum(amount) FROM {sales} WHERE quantity > 15)",
    "deduplicate_early": "SELECT DISTINCT channel, store_id FROM {sales}",
    "push_windows": f"""
        SELECT sold_on, id FROM (SELECT *, rank() OVER (PARTITION BY sold_on ORDER BY amount DESC) FROM {{sales}}
                                 WHERE {RECENT}) ranked WHERE rank = 1""",
    "push_top_ranks": """
        SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY store_id ORDER BY amount DESC, id) AS place
                        FROM {sales} WHERE channel = 'phone') ranked WHERE place <= 3""",
    "push_top_rows": "SELECT id, sold_on, amount FROM {sales} ORDER BY amount DESC, id LIMIT 5",
    "choose_replicas": "SELECT d_month, count(*) FROM {sales} JOIN date_dim ON d_date = sold_on "
                       "WHERE d_year = 2024 GROUP BY 1",
    "share_fragments": """
        SELECT a.name, b.name FROM {sales} s JOIN store a ON a.id = s.store_id JOIN store b ON b.id = s.quantity
        WHERE s.amount > 999""",
}
