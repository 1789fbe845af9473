CREATE FUNCTION pg_temp.today() RETURNS date LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN current_setting('test.today'); END $$;
SET test.today = '2026-06-01';

-- The value is known only at execution.
SELECT $$
    SELECT count(*) FROM sales WHERE sold_on >= pg_temp.today() $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('gate_branches', :'query');

-- One plan asks one source or both, as the value changes.
PREPARE recent AS SELECT count(*) FROM sales WHERE sold_on >= pg_temp.today();
EXECUTE recent;
SET test.today = '2025-06-01';
EXECUTE recent;
SELECT count(*) FROM local.sales WHERE sold_on >= pg_temp.today();

-- The condition says nothing about the bounds.
SELECT * FROM try_rule('gate_branches', $$
    SELECT count(*) FROM sales WHERE sold_at >= pg_temp.today() $$);

-- Many gated branches of one server go in several statements, so that the source need not plan them all.
BEGIN;
CREATE TABLE slices (part int, id int) PARTITION BY LIST (part);
SELECT format($$ CREATE FOREIGN TABLE slice_%1$s PARTITION OF slices FOR VALUES IN (%1$s) SERVER edw
                 OPTIONS (query 'SELECT %1$s AS part, generate_series(1, 3) AS id') $$, part)
FROM generate_series(1, 70) part \set ECHO none \gexec
\set ECHO all
CREATE VIEW local.slices AS SELECT * FROM generate_series(1, 70) part, generate_series(1, 3) id;
SELECT 'SELECT count(*), sum(part) FROM slices WHERE part BETWEEN (SELECT 16) AND (SELECT 17)' AS query \gset
SELECT jsonb_path_query_array(plan_json(:'query', 'ANALYZE'), 'strict $.**.Fragments[*].Executions') AS executions;
SELECT * FROM differences_from_local(:'query');
ROLLBACK;
