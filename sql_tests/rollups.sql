\i sql_tests/include/shop_unloaded.sql
\pset format unaligned
\pset tuples_only on
-- The rollups that a request used, and whether its rows are the same without them.
CREATE FUNCTION compared(request jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    rolled jsonb := metric_query(request);
    raw jsonb;
BEGIN
    SET metric_agent.use_rollups = off;
    raw := metric_query(request);
    RESET metric_agent.use_rollups;
    RETURN concat_ws(' ', rolled ->> 'status', coalesce(rolled #>> '{provenance,rollups}', 'raw'),
                     CASE WHEN rolled ->> 'rows' = raw ->> 'rows' THEN 'same' ELSE 'DIFFERENT' END);
END $$;

SELECT count(*) FROM metric_load(:'layer' || $$
--- # file: rollups.yaml
metric_agent:
  rollups:
    - {name: a, metrics: [ordering_customers, revenue], group_by: [order__region]}
    - {name: b, metrics: [orders], group_by: [product__category, metric_time__month], grain: week}
$$);

\set rollups '\n---\nmetric_agent:\n  rollups:\n'
\set rollups :rollups '    - {name: regional, metrics: [net_revenue, average_order_value, refund_rate, orders, trailing_demand], group_by: [order__region]}\n'
\set rollups :rollups '    - {name: detailed, metrics: [net_revenue], group_by: [order__region, order__channel, customer__country]}\n'
\set rollups :rollups '    - {name: paid, metrics: [refunds], group_by: [refund__reason]}\n'
SELECT count(*) >= 0 FROM metric_load(:'layer' || :'rollups');
\set march '\'{"metrics": ["net_revenue"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}\''
SELECT compared(:march);
SELECT * FROM metric_check('rollups') WHERE object = 'paid';
SELECT * FROM metric_refresh();

-- The smallest that fits is read, for each table on its own.
SELECT compared(:march);
SELECT line FROM metric_card(metric_query(:march)) AS line WHERE line ~ 'Rollup';
SELECT compared('{"metrics": ["net_revenue"], "group_by": ["customer__country"], "filters": {"order__channel": "web"}, "share": true}');
SELECT compared('{"metrics": ["refund_rate", "average_order_value"], "group_by": ["metric_time__fiscal_quarter"]}');
SELECT compared('{"metrics": ["orders"], "group_by": ["metric_time__month"], "filters": {"metric_time__year": 2025}, "compare": "previous_year"}');
SELECT compared('{"metrics": ["trailing_demand", "weekly_momentum"], "group_by": ["metric_time__day"], "filters": {"metric_time__month": "2026-03"}}');
SELECT compared('{"metrics": ["net_revenue", "new_customers"], "group_by": ["metric_time__year"]}');
SELECT compared('{"metrics": ["ordering_customers"]}');
SELECT compared('{"metrics": ["net_revenue"], "group_by": ["order__status"]}');
SELECT compared('{"metrics": ["net_revenue"], "filters": {"product__category": {"any": ["Tents"]}}}');

-- Row filters apply where the rollup holds their dimension. Masks and small groups need the rows.
SET ROLE lead_emea;
SELECT compared(:march), metric_query(:march) -> 'rows';
SELECT compared('{"metrics": ["units_sold"]}'), compared('{"metrics": ["refunds"]}');
SELECT compared('{"metrics": ["net_revenue"], "group_by": ["customer__country"]}');
SET ROLE finance;
SELECT compared('{"metrics": ["net_revenue"], "group_by": ["customer__country"]}');
SET ROLE marketing;
SELECT compared(:march);
RESET ROLE;
SELECT 'metric_agent.' || table_name AS stored FROM metric_agent.rollups WHERE name = 'paid' \gset
SET ROLE lead_emea;
\set VERBOSITY sqlstate
TABLE :stored;
\set VERBOSITY default
SET ROLE pg_read_all_data;
SELECT count(*) FROM :stored;
SET ROLE analyst;
SELECT * FROM metric_refresh();
RESET ROLE;

-- A new load puts a rollup out of use. An append-only feed's is extended by the days that changed.
INSERT INTO analytics.fct_refunds VALUES (9001, 100001, '2025-01-15', '2024-02-01', 10, 'other', '2026-06-28 02:00+00');
SELECT compared('{"metrics": ["refunds"]}'), compared(:march);
SELECT * FROM metric_refresh() WHERE action <> 'current';
SELECT compared('{"metrics": ["refunds"], "group_by": ["metric_time__day", "refund__reason"]}');

-- History that changes with no load goes unseen, until a check finds it.
UPDATE analytics.fct_refunds SET amount_eur = 20 WHERE refund_id = 9001;
SELECT compared('{"metrics": ["refunds"]}');
SELECT * FROM metric_check('rollups') WHERE object = 'paid';
SELECT count(*) FROM metric_refresh(rebuild => true);
SELECT compared('{"metrics": ["refunds"]}');
SELECT * FROM metric_check('rollups');

-- So does a new layer. What it no longer declares is dropped.
SELECT count(*) >= 0 FROM metric_load(:'layer' || replace(:'rollups', '- {name: detailed', '# '));
SELECT compared(:march);
SELECT action, count(*) FROM metric_refresh() GROUP BY 1 ORDER BY 1;
SELECT compared(:march), count(*) FROM pg_tables WHERE tablename LIKE 'rollup\_%';

-- Proposals come from the receipts of requests that read raw rows.
SELECT rollup FROM metric_propose_rollups() ORDER BY 1;

DROP EXTENSION metric_agent;
SELECT count(*) FROM pg_tables WHERE tablename LIKE 'rollup\_%';
