// Every number that the planner's choices depend on. None can change an answer.
#pragma once

// Milliseconds, for data in memory. Only their ratios matter. Each comment says what is timed: always the difference
// between two statements, divided by the rows. `make bench ARGS=constants` measures them and prints them beside these.
namespace braid::ms {

constexpr double scan_row = 0.00005;          // a row of a narrow table's scan, less its pages
constexpr double scan_page = 0.002;           // a further page, in a wide table with as many rows
constexpr double evaluate = 0.00002;          // one comparison of integers added to a scan
constexpr double index_probe = 0.002;         // a search of a B-tree that finds nothing
constexpr double fetch_ordered_row = 0.00015; // a row of a range on an index in the table's order
constexpr double fetch_scattered_row = 0.001; // a row of a range on an index in no order
constexpr double hash_row = 0.0002;           // a row put into a join's hash table
constexpr double probe_row = 0.00008;         // a row looked up in a small hash table
constexpr double group_row = 0.0001;          // a row assigned to one of few groups
constexpr double advance_aggregate = 0.00005; // a row added to a sum
constexpr double make_group = 0.0007;         // a row that is a group of its own
constexpr double compare_rows = 0.00003;      // one of a sort's n log n comparisons
constexpr double store_row = 0.0002;          // a row kept in a materialized CTE
constexpr double transfer_row = 0.0003;       // a row fetched from a source on the same machine, less its values
constexpr double transfer_value = 0.0001;     // a further integer in that row
constexpr double send_value = 0.001;          // a value of a sent row
constexpr double send_key = 0.0015;           // a sent key, which the source also estimates
constexpr double start_statement = 0.2;       // a lookup at a source on the same machine, less the same on the hub

// A value put into an engine's scratch table, beyond its statement and its bytes. Fitted to loads of 400,000 and
// 2 million values into one Trino 434 node on two cores, whose times it gives within a quarter.
constexpr double store_value = 0.0015;
constexpr double stream_byte = 0.000002; // a byte of an input of the embedded engine, written and read again

// A columnar engine, on one processor. Measured on the retailer's nine million sales in DuckDB 1.5.
constexpr double open_columnar_table = 0.3;    // planning and starting a scan
constexpr double scan_columnar_row = 0.000005; // three columns of a row

} // namespace braid::ms

// Shares of a time, which the same benchmark measures.
namespace braid::speed {

constexpr double worker_efficiency = 0.3; // what a parallel worker adds, of the speed of one process
constexpr double overlap = 0.5;           // what running beside a longer fragment saves of a fragment's time
constexpr double columnar_work = 0.08;    // what a columnar engine takes to join, group or test a row, of PostgreSQL's
constexpr double columnar_transfer = 0.3; // likewise, to hand one over

} // namespace braid::speed

// What is assumed where nothing is known. These are judgements, not measurements.
namespace braid::assumed {

// Sizes, in rows or bytes
constexpr double rows_of_unknown_table = 100000; // too many to be moved lightly, as that mistake costs less
constexpr double rows_of_unknown_limit = 100;    // LIMIT $1
constexpr double unknown_last_place = 10;        // rank <= $1
constexpr double rows_per_unknown_group = 20;    // people group by what repeats
constexpr double rounds_of_recursion = 10;
constexpr double most_rows = 1e30; // so that products of estimates stay finite
constexpr double bytes_per_attribute = 10;
constexpr double row_header_bytes = 28;
constexpr double value_header_bytes = 4; // on the wire
constexpr double computed_numeric_bytes = 8;
constexpr double most_computed_bytes = 20;
constexpr double bytes_per_load_statement = 900'000; // into an engine's scratch table
constexpr double bytes_around_loaded_value = 8;
constexpr double statements_per_scratch_table = 3; // to create it, fill it for the first time, and drop it

// Shares of rows
constexpr double unknown_equality = 0.02;
constexpr double unknown_condition = 0.4;
constexpr double least_unmatched_share = 0.05; // NOT EXISTS is seldom written where it finds nothing
constexpr double most_null_share = 0.99;
constexpr double combinations_present = 0.7;   // of several columns of one table, which are seldom independent
constexpr double weight_of_related_keys = 0.5; // the exponent of a second key filter that comes from the same result
constexpr double ordered_correlation = 0.95;   // above it, columns rise together: a range of years is one of date keys
constexpr double rows_per_recurring_value = 4; // with fewer, a value is taken to be in one branch only

// How a source works
constexpr double conditions_evaluated = 3;        // for a row, before one of them rejects it
constexpr double tested_per_result_row = 3;       // rows that reach a subquery, which is the last test
constexpr double probes_saved_by_index = 0.9;     // of a hash join's, where an index join takes its place
constexpr double top_rows_share = 0.1;            // a limit below this share of the rows needs no full sort...
constexpr double top_rows_comparisons = 2;        // ...but about so many comparisons for each row
constexpr double most_sent_rows_hashed = 1000;    // without a key of one column; beyond, it sorts both sides
constexpr double least_parallel_ms = 20;          // of work, before it starts workers
constexpr double rows_per_columnar_block = 30000; // the fewest that it reads of a sorted table
constexpr double unreachable_ms = 1e7;

} // namespace braid::assumed

// Where the search for a plan stops, and how much an alternative must gain. Judgements too.
namespace braid::threshold {

// Gains
constexpr double least_sending_gain = 0.001; // of the time, as sending risks more on a wrong estimate
constexpr double least_gain_ms = 0.1;
constexpr double replica_time_share = 0.8;     // of the named table's time, so that equal replicas give steady plans
constexpr double early_aggregate_tie_ms = 0.5; // on tiny tables, aggregating early is the better bet should they grow
constexpr double least_decorrelation_speed_up = 3; // where one source could run the subquery for each row
constexpr double least_summary_gain_ms = 10;       // for the sources to be asked in place of a summary...
constexpr double least_speed_up_over_summary = 2;  // ...whose size is known, while theirs is estimated
constexpr double least_offload_speed_up = 1.25;    // estimates of two systems compare badly, and the engine is shared
constexpr double least_offload_ms = 1000; // for a quicker query, even asking the engine about itself is too slow
constexpr double least_embedded_offload_ms = 200; // of the hub's own work; less does not repay starting the engine
constexpr double engine_probe_time_share = 0.08;  // of the query's time: the longest wait for that answer

// Rows for which a rule is worth trying
constexpr double most_colocated_growth = 1.2; // a join that adds no more rows than this runs at its source unjudged
constexpr double most_rows_joined_per_arm = 1000;
constexpr int most_arms_joined = 4;
constexpr double least_share_of_largest_input = 0.25; // aggregating a smaller one early cannot matter
constexpr double least_stand_in_reduction = 8;        // rows for each group, to aggregate a stand-in table early
constexpr double least_share_as_summary_part = 0.05;  // of its table's rows; fewer save less than planning costs
constexpr double largest_ranked_share = 0.3;          // that branches keep for a ranking, which the hub sorts again
constexpr double most_subquery_rows_sent = 5000;      // the array is built whatever its size, so leave room for error
constexpr double least_gated_rows = 10000;            // a smaller table does not repay a round trip for the keys' range
constexpr double least_gating_reduction = 1.5;        // of the keys' range by their own table's filter
constexpr double most_rows_of_a_lookup = 100;         // for which one plan at the source suits every key
constexpr double most_rows_found_before_writing = 10;
constexpr double least_trusted_rows = 20;            // fewer do not justify a nested loop on the hub
constexpr double most_rows_always_hashed = 1000;     // sorting them costs the same, but not if there are far more
constexpr double largest_share_by_keys = 0.8;        // that a further key filter may leave, to be worth its keys
constexpr double fewest_keys_as_range = 10;          // for which the hub looks whether they have no gaps...
constexpr double most_keys_as_range = 20000;         // ...which takes it one more pass over them
constexpr double many_keys_per_page = 0.25;          // of a table, for its source to be kept from slower indexes
constexpr double least_share_of_distinct_keys = 0.6; // to be sent with their repeats...
constexpr double least_room_for_repeats = 2;         // ...if the limit is so many times their number
constexpr double fewest_top_rows = 100;              // fetched to find those with the highest value...
constexpr double most_top_rows = 1000;               // ...which the source must keep in order as it scans
constexpr double most_correlation_of_top_rows = 0.5;

// In the engine
constexpr double most_rows_sought_at_source = 2000; // by an index, for the sources to be tried before their caches...
constexpr double largest_share_sought = 0.02;       // ...and of the table's rows
constexpr double least_engine_statement_ms = 0.4;   // without its tables
constexpr double least_speed_up_over_cache = 1.5;   // of the sources, for a report
constexpr double least_doubted_cache_ms = 100; // a quicker plan that reads only caches is not compared with the sources
constexpr double least_rows_aggregated_in_engine = 200000; // for aggregate_early within one statement there...
constexpr double least_reduction_in_engine = 30;           // ...with so many rows for each group...
constexpr double least_share_joined = 0.4;                 // ...and so many of them left by the joins
constexpr double least_rows_in_large_grouping = 500000;    // of which the engine is told
constexpr double most_groups_with_bitmaps = 10000;         // with more, the engine keeps each group several times
constexpr double least_rows_in_a_bitmap = 500;             // to make up for growing it
constexpr double most_bits_for_a_row = 16;                 // in the bitmaps of all groups
constexpr double most_bits_in_bitmaps = 1 << 27;
constexpr double least_rows_for_extreme_by_order = 200000; // the first block takes longer in order than for max

// Limits at execution, past which sending gives way
constexpr double tolerated_underestimate = 10;
constexpr double keys_per_target_row = 0.5; // a key costs more than a row, so with more, fetching the table is quicker
constexpr double fewest_keys_allowed = 5000;
constexpr double keys_allowed_for_large_target = 20000;
constexpr double most_keys = 500000; // a source needs a microsecond or two for each, just to plan
constexpr double fewest_sent_rows_allowed = 100000;
constexpr double most_sent_bytes = 256e6; // well under the gigabyte that one value or message may have

// Planning time
constexpr int most_cte_trials = 4;           // each is a whole planning
constexpr int most_rival_trials = 3;         // likewise
constexpr int most_members_judged_whole = 9; // of a join; in a larger one a move is judged by its two members
constexpr int deepest_placed_twice = 2;      // aggregates within aggregates; each level multiplies the time
constexpr int most_merged_aggregates = 100;  // each is compared with every other
constexpr int branches_per_statement = 16;   // where one statement cannot hold them all
constexpr int most_summaries_tried = 32;     // each costs tens of microseconds
constexpr int most_summary_parts = 6;
constexpr int most_table_pairings = 24;   // a table that is joined n times can be paired with a summary's in n! ways
constexpr int most_coverage_cases = 2000; // in one proof; each takes some microseconds

} // namespace braid::threshold
