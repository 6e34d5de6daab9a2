-- Receipts: what they hold, who sees them, and what is built on them.
\i sql_tests/include/shop.sql
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
\set march '{"metrics": ["net_revenue"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}'

-- Without the lines that differ from run to run, or that the compiler's own tests cover.
CREATE FUNCTION explain(id uuid) RETURNS text LANGUAGE sql AS $$
    SELECT regexp_replace(regexp_replace(regexp_replace(string_agg(line, E'\n'),
               '\n(Time|Asked at|Certified|Layer|Follows|  +\w+_ms=)[^\n]*', '', 'g'),
               '[0-9a-f]{16}', '...', 'g'),
               '(== Compiled SQL\n(?:Generated[^\n]*\n)?)  (WITH|SELECT).*(\n\n== Lineage)', '\1...\3')
    FROM metric_explain(id) AS line
$$;

SET ROLE lead_emea;
SELECT metric_query(:'march') ->> 'id' AS answered \gset
SELECT metric_query('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}') ->> 'id' AS declined \gset
SELECT metric_query('{"metrics": ["ordrs"]}') ->> 'status';
SELECT explain(:'answered');
SELECT explain(:'declined');
SELECT status, lane, is_cold, row_count, frame IS NOT NULL, document ? 'rows' FROM metric_agent.receipts ORDER BY created_at;

-- Typed rows leave a receipt too, and equal runs have equal fingerprints.
SELECT count(*) FROM metric_rows(:'march') AS answer(region text, revenue numeric);
SELECT count(*), count(DISTINCT (request_fingerprint, frame_fingerprint, sql_fingerprint, result_fingerprint))
FROM metric_agent.receipts WHERE status = 'answered';

-- A rerun is validated afresh.
SELECT answer -> 'request', answer -> 'rows', answer #>> '{provenance,derived_from}' = :'answered'
FROM metric_rerun(:'answered', '{"group_by": null, "filters": {"order__channel": "web"}}') AS answer;
SELECT metric_rerun(:'answered', '{"filters": {"order__region": "AMER"}}') #>> '{decline,kind}';
SELECT metric_rerun(:'answered', '{"limt": 1}') ->> 'status';
SELECT metric_rerun(:'answered', '[]');
SELECT count(*) FROM metric_agent.receipts WHERE derived_from = :'answered';

-- They are the role's own, and nobody changes them.
\set VERBOSITY sqlstate
DELETE FROM metric_agent.receipts;
SET ROLE analyst;
SELECT count(*) FROM metric_agent.receipts;
SELECT count(*) FROM metric_agent.lane_shares;
SELECT metric_explain(:'answered');
SELECT metric_rerun(:'answered');
SELECT metric_answer('and April?', jsonb_build_object('reply_to', :'answered'));
\set VERBOSITY default
RESET ROLE;
UPDATE metric_agent.receipts SET role = 'analyst';
SELECT sum(net_revenue_eur) FROM analytics.fct_orders
WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND region = 'EMEA' AND channel = 'web';

-- A failure has one too.
ALTER FOREIGN TABLE analytics.fct_orders ALTER net_revenue_eur OPTIONS (SET column_name 'secret_name');
SET ROLE analyst;
SELECT explain((metric_query(:'march') ->> 'id')::uuid);
RESET ROLE;
ALTER FOREIGN TABLE analytics.fct_orders ALTER net_revenue_eur OPTIONS (SET column_name 'net_revenue_eur');

-- An owner's views cover everyone.
SELECT lane, is_cold, runs, median_ms <= max_ms FROM metric_agent.latency;
SELECT * FROM metric_agent.lane_shares;
SELECT kind, feed, runs FROM metric_agent.declines;
SELECT step, code, times FROM metric_agent.refusals;
SELECT outcome, reply IS NOT NULL FROM metric_agent.replies_sample ORDER BY 1;
SELECT * FROM metric_agent.success_rates;

-- The other lanes: a block, SQL that the layer did not compile, and a question back.
SET ROLE analyst;
SELECT metric_answer('COGS by category for March 2026') ->> 'id' AS certified \gset
SELECT explain(:'certified');
SELECT explain((metric_rerun(:'certified', '{"sql": "SELECT count(*) FROM analytics.fct_sessions"}') ->> 'id')::uuid);
SELECT line FROM metric_explain((metric_answer('orders in Q1 2025') ->> 'id')::uuid) AS line
WHERE line ~ '^(Outcome|Lane|Asked back)';
RESET ROLE;

-- A transaction that cannot write still answers, and the connection can explain its last answer.
TRUNCATE metric_agent.receipts;
BEGIN READ ONLY;
SELECT metric_query(:'march') ->> 'id' AS unwritten \gset
SELECT metric_explain(:'unwritten') OFFSET 1 LIMIT 1;
COMMIT;
BEGIN;
SELECT metric_query(:'march') ->> 'status';
ROLLBACK;
SELECT count(*) FROM metric_agent.receipts;

-- Old receipts go as new ones come.
INSERT INTO metric_agent.receipts (id, created_at, role, status, is_cold, total_ms, unplaced, steps, document)
SELECT gen_random_uuid(), now() - make_interval(days => age), 'analyst', 'failed', false, 0, '{}', '[]', '{}'
FROM unnest('{89,91,400}'::integer[]) AS age;
\connect
SET metric_agent.receipt_days = 0;
SELECT metric_query(:'march') ->> 'status';
SELECT extract(day FROM now() - created_at) FROM metric_agent.receipts WHERE status = 'failed' ORDER BY 1;
RESET metric_agent.receipt_days;
SELECT metric_query(:'march') ->> 'status';
SELECT extract(day FROM now() - created_at) FROM metric_agent.receipts WHERE status = 'failed' ORDER BY 1;
