-- A channel spans the branches, so each sends its own first two.
SELECT $$
    SELECT id, place FROM (SELECT id, rank() OVER (PARTITION BY channel ORDER BY amount DESC) AS place FROM sales) s
    WHERE place <= 2 $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('push_top_ranks', :'query');

-- The second needs the first too, and a dense rank keeps every tie.
SELECT * FROM try_rule('push_top_ranks', $$
    SELECT id, n FROM (SELECT id, dense_rank() OVER w AS place, rank() OVER w AS n FROM sales
                       WINDOW w AS (ORDER BY quantity)) s WHERE 2 = place $$);

-- The count needs the rows that would be dropped.
SELECT * FROM try_rule('push_top_ranks', $$
    SELECT id, n FROM (SELECT id, rank() OVER w AS place, count(*) OVER w AS n FROM sales
                       WINDOW w AS (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)) s WHERE place = 1 $$);

-- The last places are not among the first of a branch.
SELECT * FROM try_rule('push_top_ranks', $$
    SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS place FROM sales) s WHERE place > 2 $$);
