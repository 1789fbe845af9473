SET braid.join_strategy = local;
-- Only the presence of a store among the sales matters.
SELECT $$
    SELECT st.id FROM store st WHERE NOT EXISTS (SELECT FROM sales s WHERE s.store_id = st.id) $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('deduplicate_early', :'query');

-- The first of each group is among the first of each branch.
SELECT * FROM try_rule('deduplicate_early', $$
    SELECT DISTINCT ON (store_id) store_id, id FROM sales ORDER BY store_id, amount DESC, id $$);

-- EXCEPT ALL counts duplicates.
SELECT * FROM try_rule('deduplicate_early', $$
    SELECT reason FROM refunds EXCEPT ALL SELECT 'late' FROM store $$);

-- A subquery is written under new aliases each time, so the source could not match it in DISTINCT ON and ORDER BY.
SELECT * FROM differences_from_local($$
    SELECT DISTINCT ON (1) max(id + (SELECT min(id) FROM item)) FROM store GROUP BY division ORDER BY 1 $$);

-- One row settles EXISTS.
SELECT 'SELECT EXISTS (SELECT FROM sales WHERE quantity > 1)' AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('deduplicate_early', :'query');
