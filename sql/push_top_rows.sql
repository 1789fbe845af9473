-- Each branch sends six rows, and the hub skips four once.
SELECT $$
    SELECT id, amount FROM sales ORDER BY amount, id OFFSET 4 LIMIT 2 $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('push_top_rows', :'query', ordered => true);

-- No tie is lost.
SELECT * FROM try_rule('push_top_rows', $$
    SELECT quantity FROM sales ORDER BY quantity DESC NULLS LAST FETCH FIRST 1 ROW WITH TIES $$, ordered => true);

-- Below a join that keeps every sale.
SELECT * FROM try_rule('push_top_rows', $$
    SELECT s.id, c.name FROM sales s LEFT JOIN customer c ON c.id = s.customer_id ORDER BY s.amount, s.id LIMIT 3 $$, ordered => true);

-- A filter on the hub may drop any of the first rows.
SELECT * FROM try_rule('push_top_rows', $$
    SELECT id FROM sales WHERE quantity + random() BETWEEN 3 AND 3.999999999 ORDER BY amount, id LIMIT 2 $$, ordered => true);

-- With the stores sent to the branches, each can join them and keep its first rows.
SET braid.join_strategy = send_rows;
SELECT * FROM try_rule('push_top_rows', $$
    SELECT s.id, st.name FROM sales s JOIN store st ON st.id = s.store_id WHERE st.id > 1
    ORDER BY st.name, s.id LIMIT 3 $$, ordered => true);
