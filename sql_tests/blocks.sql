-- Certified blocks: what fits, what nearly does, who may run one, and what withdraws it.
\i sql_tests/include/shop_unloaded.sql
\set ECHO none
SELECT :'layer' || $yaml$
---
saved_query:
  name: buying_sheet
  query_params: {metrics: [units_sold], group_by: ["Dimension('product__category')"]}
---
metric_agent:
  blocks:
    - {name: units_report, owner: buying, saved_query: buying_sheet, sql: null, parameters: null}
    - name: best_countries
      owner: sales
      request: {metrics: [orders], group_by: [order__country], order_by: [-orders], null_groups: drop}
      parameters: [{name: period, type: period}, {name: top, type: limit}]
      sql: |
        SELECT country, count(*) FROM analytics.fct_orders
        WHERE order_date_local >= $1 AND order_date_local < $2 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT $3
    - name: online_tax
      owner: finance
      measure: [tax, VAT]
      filters: {order__channel: [web, app]}
      assumes: {order__status: {not: cancelled}}
      parameters: [{name: period, type: period}]
      questions: [Online VAT in 2025, VAT in 2025]
      sql: |
        SELECT sum(tax_eur) FROM analytics.fct_orders
        WHERE order_date_local >= $1 AND order_date_local < $2 AND channel IN ('web', 'app') AND status <> 'cancelled'
    - name: tax_paid
      owner: finance
      measure: tax paid
      parameters: [{name: country, type: value, dimension: order__country}]
      sql: SELECT sum(tax_eur) FROM analytics.fct_orders WHERE country = $1 AND status <> 'cancelled'
    - name: claims
      owner: support
      measure: claims
      parameters: [{name: period, type: period}]
      sql: SELECT count(*) FROM analytics.fct_refunds WHERE order_date_local >= $1 AND order_date_local < $2
$yaml$ AS layer \gset
\set ECHO all
SELECT count(*) > 0 AS loaded FROM metric_load(:'layer');
\pset format unaligned

CREATE FUNCTION route(answer jsonb, OUT lane text, OUT block text, OUT passed_over text)
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    SELECT coalesce(substring(answer #>> '{decline,kind}', 'stale|forbidden'), answer #>> '{failure,code}',
                    nullif(answer ->> 'lane', 'clarify'), 'no number'),
           answer #>> '{provenance,block,name}',
           (SELECT jsonb_path_query_first(steps, '$[*] ? (@.step == "block").detail.reason') #>> '{}'
            FROM metric_agent.receipts WHERE id = (answer ->> 'id')::uuid);
END;

-- A request's block, and a near miss of each kind.
\set report '{"metrics": ["net_revenue", "gross_revenue", "orders"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}'
SELECT change, r.*
FROM unnest(ARRAY['{}', '{"filters": {"metric_time__year": 2025, "order__channel": "web"}}',
                  '{"metrics": ["net_revenue", "gross_revenue"]}', '{"group_by": ["order__country"]}',
                  '{"group_by": ["order__region", "order__channel"]}',
                  '{"filters": {"order__status": "delivered"}}', '{"filters": {"order__channel": {"not": "web"}}}',
                  '{"filters": {"metric_time__month": ["2026-01", "2026-03"]}}',
                  '{"order_by": ["-orders"], "limit": 1}', '{"compare": "previous_year"}',
                  '{"having": {"orders": {"gt": 1}}}', '{"filters": {"metric_time__month": "2026-07"}}']::jsonb[]) change,
     route(metric_query(:'report' || change)) r;

-- A rerun keeps the certification for a parameter, and loses it for any other change.
SELECT metric_query(:'report') ->> 'id' AS id \gset
SELECT * FROM route(metric_rerun(:'id', '{"filters": {"metric_time__month": "2026-04"}}'));
SELECT * FROM route(metric_rerun(:'id', '{"limit": 2}'));
SELECT parameters, r.lane, a #> '{request,filters}' AS filters
FROM unnest(ARRAY['{"period": "2026-Q1", "channel": "WEB"}', '{"period": {"first_day": "2026-01-05", "last_day": "2026-02-01"}}',
                  '{"period": "2026-07"}', '{"period": "soon"}', '{"region": "EMEA"}']::jsonb[]) parameters,
     metric_rerun(:'id', jsonb_build_object('parameters', parameters)) a, route(a) r;

-- A block with no request takes values as a request would, and says which it took.
SELECT metric_answer('tax paid in Germany') ->> 'id' AS id \gset
SELECT changes, a -> 'rows' AS rows, a #> '{provenance,filters}' AS filters, a #>> '{problems,0,message}' AS problem
FROM unnest(ARRAY['{"parameters": {"country": "jp"}}', '{"parameters": {"country": "XX"}}', '{"limit": 2}']::jsonb[]) changes,
     metric_rerun(:'id', changes) a;
SELECT sum(tax_eur) FROM analytics.fct_orders WHERE country = 'JP' AND status <> 'cancelled';

-- Questions reach blocks of each kind, or pass them by.
SELECT question, r.*
FROM unnest(ARRAY['units sold by category', 'units sold by category in 2025', 'top 3 countries by orders in 2025',
                  'bottom 3 countries by orders in 2025', 'COGS by category last month', 'COGS in 2025',
                  'COGS by region in 2025', 'COGS by category in Germany in 2025', 'average COGS by category in 2025',
                  'top 3 categories by COGS in 2025', 'share of COGS by category in 2025',
                  'COGS by category in 2025 compared with the year before', 'COGS by category over 1000',
                  'COGS by category on weekends in 2025', 'COGS by category in July 2026', 'online VAT in 2025',
                  'online tax in 2025 without cancelled orders', 'online tax in 2025 including cancelled orders',
                  'web tax in 2025', 'tax in 2025']) question,
     route(metric_answer(question)) r;

-- The numbers are those of the compiler, and of plain SQL.
SELECT metric_answer('top 3 countries by orders in 2025', lanes) -> 'rows' AS rows
FROM unnest('{"{}", "{\"lanes\": \"semantic\"}"}'::jsonb[]) lanes;
SELECT metric_answer('online VAT in 2025') -> 'rows' AS rows, sum(tax_eur) FROM analytics.fct_orders
WHERE channel IN ('web', 'app') AND status <> 'cancelled' AND extract(year FROM order_date_local) = 2025;
SELECT metric_answer('online VAT this year') #> '{provenance,period}' AS period;

-- Refunds follow their orders by weeks, so a count on the order's day waits that long.
SELECT month, a -> 'rows' AS rows, a #>> '{decline,reason}' AS reason
FROM unnest('{April,May}'::text[]) month, metric_answer('claims in ' || month) a;
SELECT count(*) FROM analytics.fct_refunds WHERE to_char(order_date_local, 'YYYY-MM') = '2026-04';

-- Policies apply.
SET ROLE lead_apac;
SELECT a ->> 'lane' AS lane, a -> 'rows' AS rows, a #> '{provenance,row_filters}' AS row_filters
FROM metric_answer('top 3 countries by orders in 2025') a;
SET ROLE support;
SELECT name FROM metric_blocks();
SELECT * FROM route(metric_query(:'report'));
SET ROLE marketing;
SELECT name FROM metric_blocks();
SELECT * FROM route(metric_answer('top 3 countries by orders in 2025'));
SELECT * FROM route(metric_answer('online VAT in 2025'));
SELECT * FROM metric_agent.blocks;
RESET ROLE;

-- A new description withdraws nothing; a new filter does, until it is undone or reviewed.
SELECT count(*) > 0 AS loaded FROM metric_load(replace(:'layer', 'Refunds are not deducted.', ''));
SELECT name, status FROM metric_blocks() WHERE status <> 'certified';
SELECT replace(:'layer', $$'cancelled'"$$, $$'returned'"$$) AS changed \gset
SELECT count(*) > 0 AS loaded FROM metric_load(:'changed');
SELECT name, status FROM metric_blocks() WHERE status <> 'certified';
SELECT r.*, a #>> '{caveats,0,code}' AS caveat FROM metric_query(:'report') a, route(a) r;
SELECT metric_review('regional_report', 'certify');
SELECT * FROM route(metric_query(:'report'));
SELECT count(*) > 0 AS loaded FROM metric_load(:'layer');
SELECT name, status FROM metric_blocks() WHERE status <> 'certified';
SELECT metric_review('regional_report', 'reject');
ALTER FOREIGN TABLE analytics.fct_orders ALTER tax_eur TYPE float8;
SELECT * FROM route(metric_answer('online VAT in 2025'));
SELECT severity, object, message FROM metric_check('blocks');

-- SQL that stands in for a request must give that request's columns, and no more rows.
SELECT count(*) > 0 AS loaded FROM metric_load(:'layer' || $$
---
metric_agent:
  blocks:
    - {name: narrow, owner: me, request: {metrics: [orders], group_by: [order__status]},
       sql: SELECT count(*) FROM analytics.fct_orders}
    - {name: swapped, owner: me, request: {metrics: [orders], group_by: [order__channel]},
       sql: "SELECT count(*), channel FROM analytics.fct_orders GROUP BY 2"}
    - {name: misnamed, owner: me, request: {metrics: [orders, ordering_customers]},
       sql: "SELECT count(DISTINCT customer_id), count(*) AS orders FROM analytics.fct_orders"}
    - {name: ungrouped, owner: me, request: {metrics: [orders]},
       sql: SELECT count(*) FROM analytics.fct_orders GROUP BY region}
$$);
SELECT a ? 'rows' AS has_rows, a -> 'failure' AS failure
FROM unnest(ARRAY['{"metrics": ["orders"], "group_by": ["order__status"]}', '{"metrics": ["orders"], "group_by": ["order__channel"]}',
                  '{"metrics": ["orders", "ordering_customers"]}', '{"metrics": ["orders"]}']::jsonb[]) request, metric_query(request) a;
SELECT object, message FROM metric_check('blocks') WHERE severity = 'error';

-- Neither listing passes on the server's own words, which may name what the role is not to see.
BEGIN;
REVOKE USAGE ON SCHEMA analytics FROM shop_reader;
SET LOCAL ROLE lead_emea;
SAVEPOINT revoked;
SELECT * FROM metric_validate_sql('SELECT sum(tax_eur) FROM fct_orders');
ROLLBACK TO revoked;
SELECT * FROM metric_blocks();
ROLLBACK;

-- The loader names each fault.
SELECT metric_load(:'layer' || $$
--- # file: faults.yaml
metric_agent:
  blocks:
    - {name: no_body, owner: me}
    - {name: writes, owner: me, measure: x, sql: DELETE FROM analytics.fct_orders}
    - {name: deaf, owner: me, measure: x, sql: SELECT 1 FROM t, parameters: [{name: p, type: period}]}
    - {name: lost, owner: me, request: {metrics: [net_revenu]}, parameters: [{name: p, type: value}]}
  tables:
    - {table: analytics.load_log, feed: order, required_filters: [{sql: a > b}]}
  relationships:
    - {from: analytics.fct_sessions, columns: [a, b], to: analytics.fct_orders}
  hints:
    - {text: Be brief., domains: [sale], approved_by: me}
$$);
