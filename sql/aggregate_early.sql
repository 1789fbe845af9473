-- An average is merged from sums and counts.
SELECT $$
    SELECT channel, avg(amount) FROM sales GROUP BY 1 $$ AS query \gset
SELECT plan_outline(:'query') \g (format=unaligned tuples_only)
SELECT * FROM try_rule('aggregate_early', :'query');

-- Every family, to the last digit.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT count(*), count(paid), sum(quantity), avg(quantity), min(channel), max(sold_at), stddev(amount), var_pop(quantity), avg(discount), round(stddev(discount)::numeric, 9),
    bool_and(paid), bool_or(paid), bit_or(item_id), bit_xor(item_id) FROM sales_nested $$);

-- With DISTINCT, FILTER, HAVING and grouping sets.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT channel, paid, grouping(channel, paid), count(DISTINCT store_id), sum(amount) FILTER (WHERE quantity > 9)
    FROM sales_mixed GROUP BY CUBE (1, 2) HAVING count(*) > 100 $$);

-- Over no rows.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT count(*), sum(amount), stddev(amount) FROM sales WHERE quantity = 99 $$);

-- A branch without rows adds none for an aggregate of a constant to see.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT count(*), count(DISTINCT 1) FROM sales WHERE quantity = 99 $$);

SET braid.join_strategy = local;
-- Below a join that repeats item 5 and drops most others.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT p.name, sum(s.amount), sum(p.percent), count(*) FROM sales s JOIN promotion p USING (item_id) GROUP BY 1 $$);

-- Below an outer join.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT st.id, count(*), count(s.id), sum(s.amount) FROM store st LEFT JOIN sales s ON s.store_id = st.id
    GROUP BY 1 $$);

-- A median cannot be merged.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT channel, percentile_disc(0.5) WITHIN GROUP (ORDER BY amount) FROM sales GROUP BY 1 $$);

-- A store without sales still adds its 1.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT st.id, sum(coalesce(s.amount, 1)), count(*) FILTER (WHERE s.id IS NULL), max(coalesce(s.channel, 'z'))
    FROM store st LEFT JOIN sales s ON s.store_id = st.id AND s.store_id > 2 GROUP BY 1 $$);

-- Parts of one date are not taken for independent keys.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT extract(year FROM sold_on), extract(month FROM sold_on), date_trunc('quarter', sold_on::timestamp), count(*)
    FROM sales GROUP BY 1, 2, 3 $$);

-- An aggregate in a subquery that reads only outer columns is the outer query's.
SELECT * FROM try_rule('aggregate_early', $$
    SELECT channel, (SELECT count(*) FROM store WHERE id < max(s.quantity)),
           (SELECT min(s.amount) + grouping(s.channel) FROM item LIMIT 1)
    FROM sales s GROUP BY ROLLUP (channel) $$);
