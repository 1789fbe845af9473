\set join 'FROM sales s JOIN date_dim d ON d.d_date = s.sold_on'
-- The branches no longer read the dates.
\set query 'SELECT count(*), sum(amount) ' :join ' WHERE d_year = 2025'
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('replace_joins_by_keys', :'query');

SELECT name, t.* FROM (VALUES
    ('gaps', 'SELECT count(*), sum(amount) ' || :'join' || ' WHERE d_year >= 2026 AND d_month = 2'),
    ('one gap', 'SELECT count(*), sum(amount) ' || :'join' || $$ WHERE d_year = 2025 AND d_date::text <> '2025-03-03' $$),
    ('no dates', 'SELECT count(*), sum(amount) ' || :'join' || ' WHERE d_year = 2025 AND d_month = 13'),
    ('a semi join', 'SELECT count(*) FROM sales WHERE sold_on IN (SELECT d_date FROM date_dim WHERE d_year = 2026)')
) cases (name, query), try_rule('replace_joins_by_keys', query) t;

-- These read the dates, or keep the sales without one.
SELECT name, t.* FROM (VALUES
    ('by month', 'SELECT d_month, count(*) ' || :'join' || ' WHERE d_year = 2025 GROUP BY 1'),
    ('a further condition', 'SELECT count(*) ' || :'join' || ' WHERE d_year = 2025 AND d_month = s.store_id'),
    ('an anti join', 'SELECT count(*) FROM sales WHERE NOT EXISTS (SELECT FROM date_dim WHERE d_date = sold_on AND d_year = 2026)')
) cases (name, query), try_rule('replace_joins_by_keys', query) t;
