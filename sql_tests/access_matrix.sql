-- Every kind of role against every function, on the shop. An error shows as its SQLSTATE.
\i sql_tests/include/shop.sql
\i sql_tests/include/brief.sql
CREATE ROLE regress_stranger;
CREATE ROLE regress_owner IN ROLE shop_reader;
SELECT metric_add_owner('regress_owner');
\set revenue '{"metrics": ["net_revenue"], "filters": {"metric_time__year": 2025}}'
SET ROLE analyst;
SELECT metric_query(:'revenue') ->> 'id' AS analysts_answer \gset
RESET ROLE;
\pset format aligned
\pset tuples_only off

SELECT name AS call, role, as_role(role, format(statement, :'revenue', :'analysts_answer'))
FROM (VALUES
    (1, 'query', $$SELECT left(brief(metric_query(%L)), 14)$$),
    (2, 'answer', $$SELECT left(brief(metric_answer('net revenue in 2025')), 14)$$),
    (3, 'ask', $$SELECT bool_or(l LIKE '%%EMEA%%') FROM metric_ask('net revenue in 2025') l$$),
    (4, 'rows', $$SELECT n FROM metric_rows(%L) AS t (n numeric)$$),
    (5, 'sql', $$SELECT metric_sql(%L) LIKE '%%EMEA%%'$$),
    (6, 'validate', $$SELECT string_agg(code, ' ') FROM metric_validate(%L)$$),
    (7, 'list', $$SELECT count(*) FILTER (WHERE name LIKE '%%revenue') FROM metric_list()$$),
    (8, 'describe', $$SELECT "values" FROM metric_describe('net_revenue') WHERE name = 'order__region'$$),
    (9, 'emails', $$SELECT count(*) FROM metric_describe('orders') WHERE name LIKE '%%email'$$),
    (10, 'freshness', $$SELECT count(*) > 0 FROM metric_freshness()$$),
    (11, 'explain', $$SELECT count(*) > 0 FROM metric_explain(%2$L)$$),
    (12, 'rerun', $$SELECT left(brief(metric_rerun(%2$L)), 14)$$),
    (13, 'catalog', $$SELECT count(*) FROM metric_agent.metrics WHERE name LIKE '%%revenue'$$),
    (14, 'policies', $$SELECT count(*) FROM metric_agent.policies$$),
    (15, 'warehouse', $$SELECT count(*) > 0 FROM analytics.dim_products$$),
    (16, 'export', $$SELECT metric_export() <> ''$$),
    (17, 'check', $$SELECT count(*) FROM metric_check('policies')$$),
    (18, 'refresh', $$SELECT count(*) > 0 FROM metric_refresh()$$),
    (19, 'grade', $$SELECT count(*) FROM metric_grade('no such split')$$),
    (20, 'load', $$SELECT metric_load('not a layer')$$),
    (21, 'add_owner', $$SELECT metric_add_owner('analyst')$$)) AS calls (place, name, statement),
    unnest(ARRAY['analyst', 'finance', 'marketing', 'support', 'lead_emea', 'regress_stranger',
                 'regress_owner']) WITH ORDINALITY AS roles (role, rank)
ORDER BY place, rank
\crosstabview

-- The totals above, from the warehouse itself.
SELECT sum(net_revenue_eur) AS everyone, sum(net_revenue_eur) FILTER (WHERE region = 'EMEA') AS emea
FROM analytics.fct_orders
WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31';

DROP OWNED BY regress_owner;
DROP ROLE regress_stranger, regress_owner;
