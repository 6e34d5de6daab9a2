\i sql_tests/include/shop.sql
SELECT * FROM metric_freshness() WHERE feed IN ('orders', 'refunds', 'reference');
SELECT * FROM metric_measure_settling('refund_rate');
SELECT count(*), percentile_disc('{0.5,0.9,0.99,1}'::float8[]) WITHIN GROUP (ORDER BY refund_date_local - order_date_local)
FROM analytics.fct_refunds WHERE order_date_local <= '2026-05-07';
SELECT * FROM metric_measure_settling('orders');
\i sql_tests/include/outcome.psql

-- A ratio inherits its numerator's window, for that input's feed alone.
SELECT outcome('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-04"}}');
SELECT outcome('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}');
SELECT outcome('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-06"}}');
SELECT jsonb_array_elements(metric_query('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-04"}}') #> '{provenance,freshness}');

-- Customers last loaded on June 15, but follow the orders feed.
SELECT outcome('{"metrics": ["new_customers"], "filters": {"metric_time__month": "2026-06"}}');
SELECT count(*) FROM analytics.dim_customers WHERE first_order_on BETWEEN '2026-06-01' AND '2026-06-30';

-- At the last load, July 1 had ended in Berlin and Singapore, but not in New York.
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__day": "2026-07-01"}}');
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__month": "2026-08"}}');
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__year": 2023}}');
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__year": 2024}}');
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__year": 2025}, "compare": "previous_year"}');
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__month": "2024-06"}, "compare": "previous_year"}');

-- Open periods and series end with what has settled. A plain total takes every row.
SELECT outcome('{"metrics": ["refunds"], "filters": {"metric_time__year": 2026}, "completeness": "latest_complete"}');
SELECT outcome('{"metrics": ["refunds"], "filters": {"metric_time__month": {"gte": "2026-01"}}}');
SELECT sum(amount_eur) FROM analytics.fct_refunds WHERE refund_date_local BETWEEN '2026-01-01' AND '2026-06-25';
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__month": "2026-07"}, "completeness": "latest_complete"}');
SELECT outcome('{"metrics": ["order_refunds"], "group_by": ["metric_time__month"]}');
SELECT outcome('{"metrics": ["orders"], "group_by": ["metric_time__fiscal_quarter"]}');
SELECT outcome('{"metrics": ["orders"]}');

-- A conversion reads its window past the period.
SELECT outcome('{"metrics": ["early_claim_ratio"], "filters": {"metric_time__day": "2026-06-12"}}');

-- Another time of the same rows is a period too, and settles as the metrics counted on it do.
SELECT outcome('{"metrics": ["refunds"], "filters": {"refund__order_date__month": "2026-05"}}');
SELECT outcome('{"metrics": ["order_refunds"], "filters": {"refund__refund_date__month": "2026-05"}}');
SELECT sum(amount_eur) FROM analytics.fct_refunds WHERE refund_date_local BETWEEN '2026-05-01' AND '2026-05-31';

-- The clock changes the cause, and can end an open period sooner, but passes nothing.
SET metric_agent.now = '2030-01-01';
SELECT outcome('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}');
SET metric_agent.now = '2026-07-01 12:00+00';
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__month": "2026-07"}}');
SET metric_agent.now = '2026-01-03 12:00+00';
SELECT outcome('{"metrics": ["orders"], "filters": {"metric_time__year": 2026}, "completeness": "latest_complete"}');
SET metric_agent.now = '2026-07-02 09:00+00';

-- Only an owner can pretend, and only for a transaction. A joined model's feed counts.
BEGIN;
SELECT metric_agent.assume_loads('{"orders": "2026-03-15 12:00+00"}');
SELECT outcome('{"metrics": ["refunds"], "filters": {"metric_time__month": "2026-03"}}');
SELECT outcome('{"metrics": ["refunds"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}');
COMMIT;
SELECT feed, last_complete_day FROM metric_freshness() WHERE feed = 'orders';
SET ROLE analyst;
SELECT metric_agent.assume_loads('{"refunds": "2030-01-01"}');
RESET ROLE;

-- A layer of local tables, with a load log.
CREATE TABLE readings AS
SELECT day::date, 1 AS amount, day::date + 3 AS reported_on
FROM generate_series('2025-12-01'::date, '2026-12-31', '1 day') AS day;
CREATE TABLE log (source text, at timestamp);
SELECT count(*) >= 0 FROM metric_load($$
semantic_models:
  - &readings
    name: readings
    model: ref('readings')
    primary_entity: reading
    defaults: {agg_time_dimension: day}
    dimensions:
      - {name: day, type: time, type_params: {time_granularity: day}}
      - {name: reported_on, type: time, type_params: {time_granularity: day}}
    measures: [{name: amount, agg: sum}]
  - <<: *readings
    name: copies
    primary_entity: copy
    measures: [{name: copied, agg: sum, expr: amount}]
metrics:
  - {name: total, type: simple, type_params: {measure: amount}}
  - {name: unfed, type: simple, type_params: {measure: copied}}
  - {name: budget, type: simple, type_params: {measure: amount}, config: {meta: {forward_looking: true}}}
  - {name: late, type: simple, type_params: {measure: amount}, config: {meta: {settling_days: 2, event_time: reported_on}}}
  - name: month_before
    type: derived
    type_params: {expr: total, metrics: [{name: total, offset_window: 1 month}]}
---
metric_agent:
  feeds:
    - name: meters
      loaded_at:
        - {query: "SELECT max(at) FROM public.log WHERE source = 'raw'; -- the source"}
        - {query: "SELECT max(at) FROM public.log WHERE source = 'mart' -- its mart"}
      models: [readings]
$$, '{"schema": "public", "force": true}');
SELECT outcome('{"metrics": ["total"], "filters": {"metric_time__month": "2026-01"}}');
SELECT outcome('{"metrics": ["total"], "group_by": ["metric_time__month"]}');

-- The earlier of the two counts, and a load at the very end of a day completes it.
INSERT INTO log VALUES ('raw', '2026-06-01'), ('mart', '2026-01-31 23:59:59');
SELECT outcome('{"metrics": ["total"], "filters": {"metric_time__month": "2026-01"}}');
BEGIN;
INSERT INTO log VALUES ('mart', '2026-02-01');
SELECT outcome('{"metrics": ["total"], "filters": {"metric_time__month": "2026-01"}}');
ROLLBACK;
SELECT last_complete_day FROM metric_freshness();
INSERT INTO log VALUES ('mart', '2026-02-01');

-- An offset needs only the earlier time.
SELECT outcome('{"metrics": ["month_before"], "group_by": ["metric_time__month"], "filters": {"metric_time__month": "2026-02"}}');
SELECT outcome('{"metrics": ["month_before"], "group_by": ["metric_time__month"], "filters": {"metric_time__month": "2026-03"}}');
SELECT outcome('{"metrics": ["budget"], "filters": {"metric_time__month": "2026-11"}}');
SELECT outcome('{"metrics": ["unfed"], "filters": {"metric_time__month": "2026-05"}}');
SELECT * FROM metric_check('settling');
