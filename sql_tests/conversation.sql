-- What the entry points add to a question: empty results, replies, lanes and the backlog.
\i sql_tests/include/shop.sql
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION brief(answer jsonb) RETURNS text LANGUAGE sql
    AS $$ SELECT coalesce(answer ->> 'rows', answer #>> '{decline,kind}', answer ->> 'status') $$;

-- No row matches. Only a count over a complete period is zero, and never under a minimum group size.
SELECT count(*) FROM analytics.fct_orders WHERE country = 'FR' AND order_date_local = '2024-02-05';
SET ROLE analyst;
SELECT brief(metric_answer('orders in France on 2024-02-05'));
SELECT metric_answer('net revenue in France on 2024-02-05') -> 'decline';
SELECT brief(metric_answer('orders by channel in France on 2024-02-05'));
SET ROLE marketing;
SELECT brief(metric_answer('orders in France on 2024-02-05'));

-- A forbidden answer, and its receipt, repeat nothing but the asker's own words.
SET ROLE support;
SELECT brief(answer), answer::text LIKE '%net_revenue%' FROM metric_answer('sales in March 2026') AS answer;
SELECT receipts::text LIKE '%net_revenue%' FROM metric_agent.receipts;

SET ROLE analyst;
SELECT brief(metric_answer('orders in March 2026', '{"lanes": ["generated"]}'));

-- A reply names the earlier answer, or gives it whole.
SELECT answer AS march, answer ->> 'id' AS march_id FROM metric_answer('orders in March 2026') AS answer \gset
SELECT brief(answer), answer #>> '{provenance,derived_from}' = :'march_id'
FROM unnest(ARRAY[to_jsonb(:'march_id'::text), :'march']) AS earlier,
     metric_answer('and in April 2026?', jsonb_build_object('reply_to', earlier)) AS answer;

-- With follow_up, metric_ask replies to its last answer to the same role.
SET metric_agent.follow_up = on;
SELECT metric_ask('orders in March 2026') LIMIT 1;
SET ROLE lead_emea;
SELECT line LIKE 'Orders%' FROM metric_ask('and in April 2026?') AS line LIMIT 1;
SET ROLE analyst;
SELECT brief(metric_answer('net revenue in January 2026'));
SELECT metric_ask('and in April 2026?') LIMIT 1;
SELECT line LIKE 'Orders%' FROM metric_ask('and in May 2026?', '{"reply_to": null}') AS line LIMIT 1;
RESET metric_agent.follow_up;
SELECT line LIKE 'Orders%' FROM metric_ask('and in May 2026?') AS line LIMIT 1;

RESET ROLE;
SELECT to_char(order_date_local, 'YYYY-MM'), count(*), sum(net_revenue_eur) FILTER (WHERE status <> 'cancelled')
FROM analytics.fct_orders WHERE order_date_local BETWEEN '2026-01-01' AND '2026-04-30' GROUP BY 1 ORDER BY 1;

TRUNCATE metric_agent.receipts;
SELECT brief(metric_answer(question, '{"lanes": ["semantic"]}'))
FROM unnest('{kayak orders in 2025, Kayak orders in March 2026, orders in 2025}'::text[]) AS question;
SELECT words, questions FROM metric_agent.backlog;

-- A balance names its day.
\i sql_tests/include/subscriptions.sql
SELECT answer -> 'columns', answer -> 'caveats' FROM metric_answer('MRR in calendar year 2025') AS answer;

-- A service role's receipts and conversations stay with the person on whose behalf it asked.
\i sql_tests/include/empty.sql
CREATE TABLE public.visits AS SELECT n AS id, CASE WHEN n <= 3 THEN 'east' ELSE 'west' END AS clinic FROM generate_series(1, 10000) AS n;
CREATE TABLE public.staff AS SELECT * FROM (VALUES ('kim', 'east'), ('lee', 'west')) AS staff (login, clinic);
CREATE ROLE regress_service;
GRANT SELECT ON public.visits, public.staff TO regress_service;
SELECT count(*) > 0 FROM metric_load($$
semantic_models:
  - name: visits
    model: ref('visits')
    entities: [{name: visit, type: primary, expr: id}]
    dimensions: [{name: clinic, type: categorical}]
    measures: [{name: visits, agg: sum, expr: 1, create_metric: true}]
---
metric_agent:
  roles:
    - role: regress_service
      acts_on_behalf: true
      rows: {visits: {visit__clinic: {lookup: {table: public.staff, key: login, value: clinic}}}}
$$, '{"schema": "public"}');
SET ROLE regress_service;
SELECT answer ->> 'id' AS kims, answer -> 'rows' AS rows FROM metric_answer('visits', '{"on_behalf_of": "kim"}') AS answer \gset
SELECT :'rows', metric_rerun(:'kims') -> 'rows';
SELECT line FROM metric_explain(:'kims', '{"on_behalf_of": "kim"}') AS line WHERE line LIKE 'Role%';
\set VERBOSITY sqlstate
SELECT metric_explain(:'kims', '{"on_behalf_of": "lee"}');
SELECT metric_rerun(:'kims', '{"on_behalf_of": "lee"}');
SELECT metric_answer('by clinic', jsonb_build_object('reply_to', :'kims', 'on_behalf_of', 'lee'));
SET metric_agent.follow_up = on;
SELECT metric_ask('visits', '{"on_behalf_of": "kim"}') LIMIT 1;
SELECT line ~* 'visits came' FROM metric_ask('and by clinic?', '{"on_behalf_of": "lee"}') AS line LIMIT 1;

-- Local tables' rows spill to disk as a warehouse's do.
SET work_mem = '64kB';
SET client_min_messages = warning;
SELECT count(*), sum(n) FROM metric_rows('{"metrics": ["visits"], "group_by": ["visit"], "on_behalf_of": "lee"}')
    AS answer(visit integer, n numeric);
RESET ROLE;
DROP OWNED BY regress_service;
DROP ROLE regress_service;
