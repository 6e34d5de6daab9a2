-- Answers as views, temporary tables and cursors.
\i sql_tests/include/shop.sql
\set SHOW_CONTEXT never
\set march '{"metrics": ["net_revenue", "ordering_customers"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}'

CREATE SCHEMA "BI";
GRANT USAGE ON SCHEMA "BI" TO PUBLIC;
SET search_path = "BI", public;
SELECT metric_create_view('march', :'march', '{"data_as_of": true, "caveats": true}');
GRANT SELECT ON march TO PUBLIC;
SELECT attname, atttypid::regtype, col_description(attrelid, attnum)
FROM pg_attribute WHERE attrelid = '"BI".march'::regclass ORDER BY attnum;
SELECT region, sum(net_revenue_eur) FILTER (WHERE status <> 'cancelled'), count(DISTINCT customer_id)
FROM analytics.fct_orders WHERE order_date_local BETWEEN '2026-03-01' AND '2026-03-31' GROUP BY 1 ORDER BY 1;

-- Each reader gets its own rows, whoever made the view.
SET ROLE analyst;
TABLE march;
SET ROLE lead_apac;
BEGIN READ ONLY;
SELECT order__region, net_revenue, caveats FROM march;
COMMIT;
SET ROLE support;
\set VERBOSITY sqlstate
TABLE march;
SELECT metric_create_view('"BI".mine', '{"metrics": ["orders"]}');
RESET ROLE;

-- Freshness is judged at each read.
SELECT metric_create_view('public.last_month', '{"metrics": ["orders"], "filters": {"metric_time__month": {"last": 1}}}');
TABLE last_month;
SELECT count(*) FROM analytics.fct_orders WHERE order_date_local BETWEEN '2026-06-01' AND '2026-06-30';
SET metric_agent.now = '2026-08-02';
TABLE last_month;
RESET metric_agent.now;
\set VERBOSITY default

SELECT metric_create_view('march', :'march');
SELECT metric_create_view('march', :'march'::jsonb || '{"limit": 1}', '{"data_as_of": true, "caveats": true, "replace": true}');
SELECT count(*) FROM march;
SELECT metric_create_view('march', :'march', '{"caveat": true}');
SELECT metric_create_view('"x; DROP VIEW march"', '{"metrics": ["orders"], "where": "{{ Dimension(''order__channel'') }} <> ''it''''s''"}');
TABLE "x; DROP VIEW march";
SELECT * FROM metric_agent.view_rows('{"metrics": ["orders"]}', '{}') AS answer(net_revenue numeric);

-- A table, for \copy.
SET ROLE lead_amer;
\set quarter '{"metrics": ["orders"], "group_by": ["order__country", "metric_time__month"], "filters": {"metric_time__quarter": "2026-Q1"}}'
SELECT metric_table(metric_query(:'march'));
SELECT metric_table(metric_query(:'quarter'));
\copy answer TO STDOUT (FORMAT csv, HEADER)
SELECT attname, atttypid::regtype FROM pg_attribute WHERE attrelid = 'answer'::regclass AND attnum > 0 ORDER BY attnum;
CREATE TEMPORARY TABLE precious (n integer);
SET client_min_messages = warning;
SELECT metric_table(metric_query(:'quarter'), 'precious');

-- A cursor, where nothing can be written.
SET default_transaction_read_only = on;
SELECT metric_cursor(metric_query(:'march'));
SELECT metric_cursor(metric_query(:'quarter'));
FETCH ALL FROM answer \crosstabview
SELECT metric_cursor('{"status": "declined", "decline": {"kind": "stale", "reason": "Not yet."}}');
\echo :LAST_ERROR_SQLSTATE
