SET braid.join_strategy = send_rows;
-- With the stores at each source, the whole aggregate runs there.
SELECT $$
    SELECT st.division, sum(s.amount) FROM sales s JOIN store st ON st.id = s.store_id GROUP BY 1 $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('send_rows', :'query');

-- From the hub, with duplicates and NULLs, into an outer join.
SELECT * FROM try_rule('send_rows', $$
    SELECT t.goal, count(*) FROM sales s LEFT JOIN target t USING (store_id) GROUP BY 1 $$);

-- A side that is sent keeps the columns of its later joins.
SELECT * FROM try_rule('send_rows', $$
    SELECT i.name, count(*) FROM item i LEFT JOIN extremes e ON e.words = i.category JOIN sales s ON s.item_id = i.id
    WHERE i.id < 4 GROUP BY 1 $$);

-- Sent to each branch, an unmatched store would appear twice.
SELECT * FROM try_rule('send_rows', $$
    SELECT st.id, count(s.id) FROM store st LEFT JOIN sales s ON s.store_id = st.id GROUP BY 1 $$);

-- Far more rows turn up than were estimated, so the join moves to the hub while the query runs.
BEGIN;
CREATE FOREIGN TABLE underestimated (id int, part int) SERVER crm
    OPTIONS (query 'SELECT g AS id, g % 3 AS part FROM generate_series(1, 100002) g', primary_key 'id');
CREATE VIEW local.underestimated AS SELECT g AS id, g % 3 AS part FROM generate_series(1, 100002) g;
UPDATE pg_class SET reltuples = 10 WHERE oid = 'public.underestimated'::regclass;
SELECT 'SELECT part, count(*) FROM sales JOIN underestimated USING (id) GROUP BY 1' AS query \gset
CREATE FUNCTION pg_temp.has_switched(query text) RETURNS bool LANGUAGE plpgsql AS $$
DECLARE plan text;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    RETURN plan LIKE '%Switched Strategy%';
END $$;
SELECT pg_temp.has_switched(:'query');
SELECT * FROM differences_from_local(:'query');
-- Too many keys become their range.
SET LOCAL braid.join_strategy = send_keys;
SELECT * FROM try_rule('send_keys', :'query');
ROLLBACK;

-- A filter on the hub may be all that keeps the join's condition from failing.
CREATE FUNCTION pg_temp.divides(bigint) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1 % 4 <> 0; END';
SELECT * FROM differences_from_local($$
    SELECT count(*) FROM sales s JOIN store st ON st.id = 6 / (s.id % 4) WHERE pg_temp.divides(s.id) $$);

-- What reads only the small side is worked out before it is sent.
SELECT $$
    SELECT count(*) FROM sales s JOIN store st ON st.id = s.store_id
    WHERE s.quantity = 1 AND st.division = 'North' OR s.quantity > length(st.name) $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('send_rows', :'query');

-- An offer's key is its item and its store. Joined to both, it is still not unique by either.
BEGIN;
SET LOCAL braid.join_strategy = send_rows;
SELECT create_remote('crm', 'offer', 'item_id int, store_id int',
                     'SELECT * FROM generate_series(1, 50) item, generate_series(1, 6) store',
                     $$ primary_key 'item_id, store_id' $$) \g /dev/null
ANALYZE offer;
SELECT key, t.* FROM unnest('{item_id,store_id}'::text[]) key, try_rule('send_rows', format($$
    SELECT i.category, st.division, count(*)
    FROM offer o JOIN item i ON i.id = o.item_id JOIN store st ON st.id = o.store_id JOIN sales s ON s.%1$s = o.%1$s
    GROUP BY 1, 2 $$, key)) t;
ROLLBACK;
