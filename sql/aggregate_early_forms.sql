-- What aggregate_early splits beyond sums and counts, and the joins that it goes below.
BEGIN;
SET LOCAL braid.join_strategy = local;
SET LOCAL timezone = 'UTC';
CREATE FUNCTION rows_fetched(query text) RETURNS numeric LANGUAGE sql AS $$
    SELECT sum(rows::numeric) FROM jsonb_path_query(plan_json(query, 'ANALYZE'), 'strict $.**.Fragments[*].Rows') rows $$;
CREATE TABLE budget AS SELECT m::date AS month, 10 AS goal FROM generate_series(timestamp '2025-01-01', '2027-03-01', '1 month') m;
ANALYZE budget;

-- The branches group by what the join compares.
SELECT $$ SELECT month, sum(amount) FROM budget LEFT JOIN sales ON date_trunc('month', sold_at)::date = month GROUP BY 1 $$
    AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('aggregate_early', :'query');

SELECT name, t.*, rows_fetched(query) FROM (VALUES
    ('a numeric key', 'SELECT goal, count(*) FROM budget JOIN sales ON extract(month FROM sold_at) < goal GROUP BY 1'),
    ('a key that is never null', $$
        SELECT month, count(*) FROM budget LEFT JOIN sales ON coalesce(quantity, 10) = goal GROUP BY 1 $$),
    ('date_bin', $$ SELECT date_bin('30 days', sold_at, '2026-01-01'), count(*) FROM sales GROUP BY 1 $$),
    ('distinct pairs', 'SELECT count(DISTINCT (channel, store_id)), count(DISTINCT (discount > 0, lower(channel))) FROM sales'),
    ('full join', $$ SELECT t.store_id, count(*), sum(amount), sum(goal), count(coalesce(quantity, 1))
                     FROM sales s FULL JOIN target t ON t.store_id = s.store_id GROUP BY 1 $$),
    ('full join, turned', $$ SELECT month, count(*), max(amount)
                             FROM budget FULL JOIN sales ON date_trunc('month', sold_at)::date = month GROUP BY 1 $$),
    ('regression', $$
        SELECT channel, regr_count(amount, discount), round(corr(id, store_id)::numeric, 9), regr_avgx(quantity, discount),
               round((regr_slope(discount, store_id) FILTER (WHERE paid))::numeric, 9),
               round(covar_samp(discount, item_id)::numeric, 9), corr(id, 1), regr_sxx(id, discount) FILTER (WHERE id < 0)
        FROM sales GROUP BY 1 $$),
    ('first and last', $$
        SELECT store_id, (array_agg(amount ORDER BY id))[1], (array_agg(channel ORDER BY amount DESC NULLS LAST, id))[1],
               (array_agg(id ORDER BY sold_on DESC, id) FILTER (WHERE id < 9))[1]
        FROM sales GROUP BY 1 $$),
    ('last by its position', $$
        SELECT (array_agg(id ORDER BY amount, id))[count(*)],
               (array_agg(id ORDER BY amount DESC, id))[array_length(array_agg(id ORDER BY amount DESC, id), 1)] FROM sales $$),
    ('first, below a left join', $$
        SELECT t.store_id, (array_agg(id ORDER BY id DESC))[1] FROM target t LEFT JOIN sales USING (store_id) GROUP BY 1 $$),
    ('percentiles', $$
        SELECT channel, percentile_disc(0.5) WITHIN GROUP (ORDER BY quantity), mode() WITHIN GROUP (ORDER BY quantity DESC),
               percentile_cont(0.99995) WITHIN GROUP (ORDER BY quantity),
               percentile_disc('{{0,0.31},{NULL,1}}'::float8[]) WITHIN GROUP (ORDER BY quantity DESC),
               percentile_cont('{}'::float8[]) WITHIN GROUP (ORDER BY quantity)
        FROM sales GROUP BY ROLLUP (1) $$),
    ('percentiles of other types', $$
        SELECT mode() WITHIN GROUP (ORDER BY channel), percentile_disc(0.2) WITHIN GROUP (ORDER BY channel) FILTER (WHERE paid),
               percentile_cont(0.50001) WITHIN GROUP (ORDER BY make_interval(days => store_id)),
               percentile_cont(0.5) WITHIN GROUP (ORDER BY discount) FILTER (WHERE store_id < 0)
        FROM sales $$),
    ('percentiles of a joined column', $$
        SELECT percentile_cont(0.7) WITHIN GROUP (ORDER BY goal), mode() WITHIN GROUP (ORDER BY goal)
        FROM target LEFT JOIN sales USING (store_id) $$)
) cases (name, query), try_rule('aggregate_early', query) t;

-- A pivot by the other input's columns needs no group for each amount.
SELECT name, t.*, rows_fetched(query) FROM (VALUES
    ('pivot', $$
        SELECT sum(CASE WHEN t.store_id < 3 THEN amount END), count(quantity) FILTER (WHERE t.store_id > 2 AND paid),
               avg(amount) FILTER (WHERE goal > 0), max(CASE WHEN t.store_id = 2 THEN channel END),
               var_pop(quantity) FILTER (WHERE goal < 0), min(discount) FILTER (WHERE goal > 0)
        FROM sales s JOIN target t ON t.store_id = s.store_id $$),
    ('pivot with zeros', $$
        SELECT t.store_id, sum(CASE WHEN t.store_id <> 2 THEN amount ELSE 0 END)::text,
               sum(CASE WHEN goal > 0 THEN quantity ELSE 0 END), count(coalesce(quantity, 1)) FILTER (WHERE goal > 0)
        FROM target t LEFT JOIN sales s ON t.store_id = s.store_id GROUP BY 1 $$),
    ('no pivot: another ELSE', $$
        SELECT sum(CASE WHEN t.store_id < 3 THEN quantity ELSE 1 END), avg(CASE WHEN goal < 0 THEN quantity ELSE 0 END)
        FROM sales s JOIN target t ON t.store_id = s.store_id $$),
    ('no pivot: the value may fail', $$
        SELECT sum(CASE WHEN t.store_id <> 2 THEN 100 / (s.store_id - 2) END)
        FROM sales s JOIN target t ON t.store_id = s.store_id $$),
    ('no pivot: a subquery may fail', $$
        SELECT sum(quantity::numeric * (SELECT store_id FROM target)) FILTER (WHERE t.store_id < 0)
        FROM sales s JOIN target t ON t.store_id = s.store_id $$),
    ('no pivot: it may overflow', $$
        SELECT sum(CASE WHEN s.store_id = 1 THEN 1e308::float8 ELSE 1 END) FILTER (WHERE t.store_id = 2)
        FROM sales s JOIN target t ON t.store_id = s.store_id $$)
) cases (name, query), try_rule('aggregate_early', query) t;

-- The second element is not among the branches' first, nor is the whole array.
SELECT name, t.* FROM (VALUES
    ('second', 'SELECT (array_agg(id ORDER BY id))[2] FROM sales'),
    ('first and all', 'SELECT ids[1], cardinality(ids) FROM (SELECT array_agg(id ORDER BY id) AS ids FROM sales) s')
) cases (name, query), try_rule('aggregate_early', query) t;

-- A wrong fraction is refused though there is no row.
SELECT percentile_disc(1.5) WITHIN GROUP (ORDER BY quantity) FROM sales WHERE id % 2 > 1;
ROLLBACK;
