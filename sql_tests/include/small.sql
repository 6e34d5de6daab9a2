\set ECHO none
-- Seven sales and what joins to them, under small_layer.yaml, which has no time spine.
\ir new_database.psql
CREATE EXTENSION metric_agent;
CREATE SCHEMA small;
CREATE TABLE small.sales (id int, sold_on date, paid_at timestamptz, store int, buyer int, kind text,
                          "Net Amount" int, weight real);
INSERT INTO small.sales VALUES
    (1, '2025-01-31', '2025-01-31 23:30+00', 1, 1, 'web', 10, 16777216),
    (2, '2025-02-01', '2025-02-01 12:00+00', 1, 1, 'web', 20, 1),
    (3, '2025-02-28', '2025-02-28 12:00+00', 2, 2, 'till', 30, 1),
    (4, '2025-03-01', '2025-03-30 00:30+00', 2, 1, 'till', 5, 1),
    (5, '2025-03-30', '2025-03-30 01:30+00', 9, 2, NULL, 35, 1),
    (6, '2025-03-31', '2025-03-30 22:30+00', NULL, 3, 'web', 5, 1),
    (7, '2025-05-15', NULL, 1, NULL, 'o''clock', 7, 1);
CREATE TABLE small.items (sale, sold_on, colour) AS VALUES
    (1, date '2025-01-31', 'red'), (1, '2025-01-31', 'red'), (2, '2025-02-01', 'blue'),
    (3, '2025-02-28', 'red'), (3, '2025-02-28', 'blue');
CREATE TABLE small.stores (id, town) AS VALUES (1, 1), (2, 2);
CREATE TABLE small.towns (id, title, flagship) AS VALUES (1, 'North', 2), (2, 'South', 1), (3, 'West', NULL);
CREATE TABLE small.tiers (buyer, tier, since, until) AS VALUES
    (1, 'basic', date '2025-01-01', date '2025-02-01'), (1, 'gold', '2025-02-01', NULL);
CREATE TABLE small.stocks (store, counted_on, on_hand) AS VALUES
    (1, date '2025-01-31', 100), (2, '2025-01-31', 50), (2, '2025-02-10', 40), (1, '2025-02-28', 80);
\set layer `cat sql_tests/include/small_layer.yaml`
SELECT FROM metric_load(:'layer') \g /dev/null
SET metric_agent.now = '2025-06-04 12:00+00';

-- A request's columns, rows and problems, a line each.
CREATE FUNCTION show(request jsonb) RETURNS SETOF text LANGUAGE sql AS $$
    WITH answer AS MATERIALIZED (SELECT metric_query(request) AS a)
    SELECT a ->> 'columns' FROM answer WHERE a ? 'rows'
    UNION ALL SELECT r::text FROM answer, jsonb_array_elements(a -> 'rows') r
    UNION ALL SELECT 'caveat: ' || (c ->> 'message') FROM answer, jsonb_array_elements(a -> 'caveats') c
              WHERE c ->> 'code' <> 'freshness_unknown'
    UNION ALL SELECT format(E'%s: %s\n    allowed: %s', p ->> 'code', p ->> 'message',
                            jsonb_path_query_array(p, '$.allowed[0 to 4]'))
              FROM answer, jsonb_array_elements(a -> 'problems') p
    UNION ALL SELECT coalesce(a ->> 'decline', a ->> 'failure') FROM answer
              WHERE a ?| '{decline,failure}'
$$;
\pset format unaligned
\pset tuples_only on
\set ECHO all
