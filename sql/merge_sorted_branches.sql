-- The branches come sorted, and are merged.
SELECT $$
    SELECT id, channel FROM sales WHERE quantity = 3 ORDER BY channel DESC NULLS LAST, id $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('merge_sorted_branches', :'query', ordered => true);

-- Under another collation.
SELECT max(collname) AS other FROM pg_collation WHERE collname IN ('en-x-icu', 'POSIX') \gset
SELECT * FROM try_rule('merge_sorted_branches', $$
    SELECT name FROM (SELECT name FROM customer UNION ALL SELECT words FROM extremes) names
    ORDER BY name COLLATE $$ || quote_ident(:'other'), ordered => true);

-- One branch is a table of the hub.
SELECT * FROM try_rule('merge_sorted_branches', $$
    SELECT id FROM sales_mixed WHERE quantity = 3 ORDER BY amount, id $$, ordered => true);
