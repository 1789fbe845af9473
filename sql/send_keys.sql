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
