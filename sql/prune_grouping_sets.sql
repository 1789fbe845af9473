-- Without the grand total, the filter reaches the sources.
\set query 'SELECT customer_id, channel, sum(amount) FROM sales GROUP BY ROLLUP (customer_id, channel) HAVING customer_id = 7'
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('prune_grouping_sets', :'query');

SELECT name, t.* FROM (VALUES
    ('one set left', $$ SELECT store_id, channel, GROUPING(store_id, channel), count(*) FROM sales
                        GROUP BY ROLLUP (store_id, channel) HAVING channel = 'online' $$),
    ('a cube in a subquery', $$ SELECT * FROM (SELECT store_id, channel, GROUPING(channel), sum(store_id) FROM sales
                                               GROUP BY CUBE (store_id, channel)) c WHERE store_id IN (1, 2) $$),
    ('either key', $$ SELECT store_id, channel, count(*) FROM sales GROUP BY CUBE (store_id, channel)
                      HAVING store_id = 1 OR channel = 'online' $$),
    ('a repeated set', $$ SELECT store_id, count(*) FROM sales GROUP BY GROUPING SETS (store_id, store_id, ())
                          HAVING store_id = 1 $$),
    ('no rows', $$ SELECT customer_id, count(*) FROM sales GROUP BY ROLLUP (customer_id) HAVING customer_id = -1 $$),
    ('one source', $$ SELECT country, GROUPING(country), count(*) FROM customer GROUP BY ROLLUP (country) HAVING country > '' $$)
) cases (name, query), try_rule('prune_grouping_sets', query) t;

-- These keep the totals, or would leave a key in no set.
SELECT name, t.* FROM (VALUES
    ('or null', $$ SELECT store_id, count(*) FROM sales GROUP BY ROLLUP (store_id) HAVING store_id = 1 OR store_id IS NULL $$),
    ('coalesce', $$ SELECT store_id, count(*) FROM sales GROUP BY ROLLUP (store_id) HAVING coalesce(store_id, 1) = 1 $$),
    ('an aggregate of the key', $$ SELECT store_id, count(*) FROM sales GROUP BY ROLLUP (store_id) HAVING min(store_id) = 1 $$),
    ('separate sets', $$ SELECT store_id, channel, count(*) FROM sales GROUP BY GROUPING SETS (store_id, channel)
                         HAVING store_id = 1 $$)
) cases (name, query), try_rule('prune_grouping_sets', query) t;

-- The division waits for the condition that guards it, and a column that is named twice is two keys.
SELECT name, is_right FROM (VALUES
    ('a guarded division', $$ SELECT store_id, count(*) FROM sales GROUP BY ROLLUP (store_id)
                              HAVING min(store_id) <> 2 AND 10 / (store_id - 2) > 1 $$),
    ('one column twice', $$ SELECT store_id AS a, store_id AS b, count(*) FROM sales GROUP BY ROLLUP (1, 2) $$)
) cases (name, query), try_rule('prune_grouping_sets', query);
