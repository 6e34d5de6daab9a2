-- The part of test-mariadb that runs in PostgreSQL. It starts with the shop in local tables.
CREATE EXTENSION metric_agent;
CREATE EXTENSION mysql_fdw;
SELECT format('CREATE ROLE %I', name)
FROM unnest('{shop_reader,analyst,finance,marketing,support,lead_emea,lead_amer,lead_apac}'::text[]) AS name
\gexec
GRANT pg_read_all_data TO shop_reader;
\set layer `tools/layer-text semantic/shop`
SELECT count(*) AS loaded FROM metric_load(:'layer') \gset
SET metric_agent.now = '2026-07-02 09:00+00';

CREATE VIEW answers AS
SELECT request, metric_query(request) AS answer
FROM (SELECT jsonb_build_object('metrics', ARRAY[name]) || shape AS request
      FROM metric_list(),
           (VALUES ('{"filters": {"metric_time__month": "2026-03"}}'::jsonb),
                   ('{"group_by": ["metric_time__month"], "filters": {"metric_time__year": 2025}}'),
                   ('{"group_by": ["metric_time__week"], "filters": {"metric_time__month": "2025-12"}}'),
                   ('{"group_by": ["metric_time__day_of_week"], "filters": {"metric_time__year": 2025}}'),
                   ('{"group_by": ["metric_time__fiscal_quarter"]}'),
                   ('{"group_by": ["metric_time__day", "order__region"], "compare": "previous_year",
                      "filters": {"metric_time__month": "2026-03", "order__channel": {"not": "web"}}}'),
                   ('{"filters": {"metric_time__month": "2026-07"}}')) AS shapes (shape)) AS requests;
CREATE TABLE on_postgresql AS TABLE answers;

\getenv password PGPASSWORD
CREATE SERVER maria FOREIGN DATA WRAPPER mysql_fdw OPTIONS (host '127.0.0.1', port :'port');
CREATE USER MAPPING FOR PUBLIC SERVER maria OPTIONS (username 'shop', password :'password');
DROP TABLE analytics.fct_orders, analytics.fct_order_lines, analytics.fct_refunds,
           analytics.dim_customers, analytics.dim_products, analytics.dim_date;
IMPORT FOREIGN SCHEMA analytics FROM SERVER maria INTO analytics;

SET metric_agent.timeout = '20s';
CREATE TABLE compared AS
SELECT request, ours.answer ->> 'status' AS status, theirs.answer -> 'failure' AS failure,
       (ours.answer -> 'status', ours.answer -> 'rows', ours.answer -> 'decline')
           IS NOT DISTINCT FROM (theirs.answer -> 'status', theirs.answer -> 'rows', theirs.answer -> 'decline') AS same
FROM on_postgresql AS ours JOIN answers AS theirs USING (request);
SELECT status, count(*) AS requests, count(*) FILTER (WHERE same) AS same FROM compared GROUP BY 1 ORDER BY 1;
SELECT request AS differs, failure FROM compared WHERE NOT same;
DO $$
BEGIN
    ASSERT (SELECT bool_and(same) FROM compared), 'MariaDB gave other answers';
    ASSERT (SELECT bool_and(line ~ 'GROUP BY') FROM metric_plan('{"metrics": ["units_sold"],
                "group_by": ["metric_time__month", "product__category"]}') AS line
            WHERE line ~ 'Remote query'), 'MariaDB was not left the aggregate';
END
$$;
