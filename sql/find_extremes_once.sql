-- Each branch sends its highest amounts. The second pair of statements is skipped.
\set query 'SELECT id FROM sales WHERE paid AND amount = (SELECT max(amount) FROM sales WHERE paid)'
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('find_extremes_once', :'query');
SELECT sum(n::int) AS statements FROM jsonb_path_query(plan_json(:'query', 'ANALYZE'), 'strict $.**.Fragments[*].Executions') n;

SELECT name, t.* FROM (VALUES
    ('the lowest', 'SELECT id, amount FROM sales WHERE (SELECT min(amount) FROM sales) = amount'),
    ('a join', 'SELECT c.name FROM sales s JOIN customer c ON c.id = s.customer_id WHERE amount = (SELECT max(amount) FROM sales)'),
    ('no rows', 'SELECT id FROM sales WHERE id % 2 <> id % 2 AND amount = (SELECT max(amount) FROM sales WHERE id % 2 <> id % 2)')
) cases (name, query), try_rule('find_extremes_once', query) t;

-- More rows are tied than the statistics say, so the second pair is run.
BEGIN;
UPDATE sales SET amount = 'NaN' WHERE id % 41 = 0;
UPDATE local.sales SET amount = 'NaN' WHERE id % 41 = 0;
SELECT * FROM try_rule('find_extremes_once', :'query');
SELECT sum(n::int) AS statements FROM jsonb_path_query(plan_json(:'query', 'ANALYZE'), 'strict $.**.Fragments[*].Executions') n;
ROLLBACK;

-- These compare with other rows or another value, have an index, or have too many ties.
SELECT name, t.* FROM (VALUES
    ('other rows', 'SELECT id FROM sales WHERE amount = (SELECT max(amount) FROM sales WHERE store_id = 1)'),
    ('another column', 'SELECT id FROM sales WHERE amount = (SELECT max(amount / 2) FROM sales)'),
    ('a filtered aggregate', 'SELECT id FROM sales WHERE amount = (SELECT max(amount) FILTER (WHERE store_id = 1) FROM sales)'),
    ('an average', 'SELECT id FROM sales WHERE amount = (SELECT avg(amount) FROM sales)'),
    ('an index', 'SELECT id FROM sales WHERE customer_id = (SELECT max(customer_id) FROM sales)'),
    ('many ties', 'SELECT id FROM sales WHERE quantity = (SELECT max(quantity) FROM sales)')
) cases (name, query), try_rule('find_extremes_once', query) t;
