SELECT braid.create_cache('stores_on_edw', 'store', max_staleness => '1 day', server => 'edw');

-- The warehouse joins its copy of the stores.
SELECT $$
    SELECT st.division, sum(s.amount) FROM sales s JOIN store st ON st.id = s.store_id WHERE s.sold_on >= '2026-01-01'
    GROUP BY 1 $$ AS query \gset
SELECT plan_servers(:'query');
SELECT * FROM try_rule('use_caches', :'query');

SELECT braid.create_cache('some_sales', 'sales', max_staleness => '1 day', mode => 'partial');
SELECT braid.refresh('some_sales', matching => $$ sold_on >= '2025-12-01' $$);
SELECT * FROM try_rule('use_caches', $$ SELECT id, amount FROM sales WHERE sold_on > '2025-12-24' AND quantity > 1 $$);

-- One of these rows may be older than those that were loaded.
SELECT * FROM try_rule('use_caches', $$ SELECT id FROM sales WHERE sold_on > '2025-12-24' OR length(channel) > 5 $$);

SELECT count(braid.drop_stored(name)) FROM braid.stored;
