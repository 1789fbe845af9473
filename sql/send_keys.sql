SET braid.join_strategy = send_keys;
-- The customer's key filters the sales at their sources.
SELECT $$
    SELECT s.id FROM customer c JOIN sales s ON s.customer_id = c.id WHERE c.email = 'c7@example.com' $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('send_keys', :'query');

-- Duplicates and a NULL among the keys.
SELECT * FROM try_rule('send_keys', $$
    SELECT p.name, count(s.id) FROM promotion p LEFT JOIN sales s ON s.item_id = p.item_id GROUP BY 1 $$);

-- No keys at all.
SELECT * FROM try_rule('send_keys', $$
    SELECT count(*) FROM no_rows n JOIN sales s ON s.item_id = n.id $$);

-- The preserved side of an outer join is needed in full.
SELECT * FROM try_rule('send_keys', $$
    SELECT count(*), count(p.name) FROM sales s LEFT JOIN promotion p ON p.item_id = s.item_id $$);

-- Keys may be computed.
SELECT * FROM try_rule('send_keys', $$
    SELECT v.n, s.amount FROM (VALUES (1), (2), (NULL)) v (n) LEFT JOIN sales s ON s.id = v.n * 3 + 1 $$);

-- A division could fail for a row that the join never sees.
SELECT * FROM try_rule('send_keys', $$
    SELECT v.n, s.amount FROM (VALUES (1), (2)) v (n) LEFT JOIN sales s ON s.id = 6 / v.n $$);

-- Keys without gaps go as a range, which takes fewer bytes. One gap makes them a list.
CREATE FUNCTION pg_temp.bytes_sent(query text) RETURNS int LANGUAGE sql AS $$
    SELECT sum(bytes::int) FROM jsonb_path_query(plan_json(query, 'ANALYZE'), 'strict $.**."Bytes Sent"') bytes $$;
SELECT name, t.*, pg_temp.bytes_sent(query) < 4000 AS as_range FROM (VALUES
    ('no gaps', 'SELECT count(name) FROM customer c JOIN sales s ON s.customer_id = c.id WHERE name <> '''''),
    ('a gap', 'SELECT count(name) FROM customer c JOIN sales s ON s.customer_id = c.id WHERE name <> '''' AND c.id <> 500')
) cases (name, query), try_rule('send_keys', query) t;

-- The ends of the types.
SELECT name, t.* FROM (VALUES
    ('bigint', $$ SELECT count(*) FROM sales JOIN (SELECT 9223372036854775807 - generate_series(0, 20) UNION ALL
                                                   SELECT -9223372036854775808) k (n) ON id = n $$),
    ('date', $$ SELECT count(*) FROM sales JOIN (SELECT date '5874897-12-31' - generate_series(0, 20) UNION ALL
                                                 SELECT 'infinity') k (d) ON sold_on = d $$)
) cases (name, query), try_rule('send_keys', query) t;

-- Of two keys, the one that lets every row through is not sent.
SELECT $$
    SELECT count(*) FROM sales_lake l JOIN sales_edw e USING (customer_id, store_id) WHERE l.id < 200 $$ AS query \gset
SELECT line FROM plan_outline(:'query') line WHERE line LIKE 'edw%' \g (format=unaligned tuples_only)
SELECT * FROM try_rule('send_keys', :'query');

-- With many keys, the source is kept from an index that would give it most rows in no order.
SELECT $$
    SELECT count(*) FROM customer c JOIN sales_lake s ON s.id = c.id * 3 WHERE s.customer_id > 100 $$ AS query \gset
SELECT line FROM plan_outline(:'query') line WHERE line LIKE 'lake%' \g (format=unaligned tuples_only)
SELECT * FROM try_rule('send_keys', :'query');

-- Not so if those conditions guard another.
SELECT * FROM try_rule('send_keys', $$
    SELECT count(*) FROM customer c JOIN sales_lake s ON s.id = c.id * 3
    WHERE s.customer_id > 100 AND s.customer_id < 5000 AND s.customer_id < 6000 AND 1000 / (s.customer_id / 100) > 1 $$);

-- The rows that a left join adds have a key too, which none of the promotions gives.
SELECT name, is_right FROM (VALUES
    ('a left join', 'LEFT JOIN sales s ON s.customer_id = coalesce(p.item_id, 777)'),
    ('a semi join', 'WHERE EXISTS (SELECT FROM sales s WHERE s.customer_id = coalesce(p.item_id, 777))'),
    ('an anti join', 'WHERE NOT EXISTS (SELECT FROM sales s WHERE s.customer_id = coalesce(p.item_id, 777))')
) cases (name, ending), try_rule('send_keys', $$
    SELECT count(*) FROM target t LEFT JOIN promotion p ON p.item_id = t.store_id AND p.item_id < 3 $$ || ending);
