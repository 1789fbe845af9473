SELECT braid.create_summary('closed_years', $$
    SELECT store_id, channel, sum(amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1, 2 $$,
    max_staleness => '1 day');

-- The summary has the count that an average needs, so no source is asked.
SELECT $$ SELECT channel, avg(amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1 $$ AS query \gset
SELECT plan_servers(:'query');
SELECT * FROM try_rule('use_summaries', :'query');

-- Only this year's rows are read live.
SELECT $$ SELECT channel, avg(amount) FROM sales GROUP BY 1 $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('use_summaries', :'query');

-- A sum does not tell which amounts were alike.
SELECT * FROM try_rule('use_summaries', $$
    SELECT channel, avg(DISTINCT amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1 $$);

SELECT braid.drop_stored('closed_years');
