-- The answer document, its caveats and failures, and the other entry points for requests.
\i sql_tests/include/shop.sql
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
\set march '{"metrics": ["net_revenue"], "group_by": ["order__region"], "filters": {"metric_time__month": "2026-03"}}'

-- A whole document, and the same rows by plain SQL.
SET ROLE analyst;
SELECT jsonb_pretty(metric_query(:'march') - '{id,timings}'::text[] #- '{provenance,sql}'
                    #- '{provenance,layer_version}' #- '{provenance,freshness}');
SELECT jsonb_object_keys(metric_query(:'march') -> 'timings') ORDER BY 1;
RESET ROLE;
SELECT region, sum(net_revenue_eur) FROM analytics.fct_orders
WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
GROUP BY 1 ORDER BY 1;

CREATE FUNCTION brief(answer jsonb) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_strip_nulls(jsonb_build_object(
        'status', answer -> 'status', 'rows', answer -> 'rows', 'decline', answer #> '{decline,kind}',
        'failure', answer -> 'failure', 'problems', nullif(jsonb_path_query_array(answer, '$.problems.code'), '[]'),
        'caveats', nullif(jsonb_path_query_array(answer, '$.caveats.message'), '[]')))
$$;

-- A quotient loses its padding, and no digit that counts.
SELECT brief(metric_query('{"metrics": ["orders"], "share": true, "filters": {"metric_time": "2026-03-09"}}'));
SELECT (metric_query('{"metrics": ["average_order_value"]}') #>> '{rows,0,0}')::numeric = sum(net_revenue_eur) / count(*)
FROM analytics.fct_orders WHERE status <> 'cancelled';

-- No rows: an empty breakdown, and a total that keeps its row.
\set nothing '"filters": {"order__region": "APAC", "order__country": "DE", "metric_time__month": "2026-03"}'
SELECT brief(metric_query(format('{"metrics": ["net_revenue"], "group_by": ["order__channel"], %s}', :'nothing')::jsonb));
SELECT brief(metric_query(format('{"metrics": ["net_revenue", "ordering_customers"], %s}', :'nothing')::jsonb));

-- A tie that the limit cuts, or that is included.
\set busiest '{"metrics": ["orders"], "group_by": ["order__country"], "filters": {"metric_time": "2024-02-05"}, "order_by": ["-orders"], "limit": 3}'
SELECT country, count(*) FROM analytics.fct_orders WHERE order_date_local = '2024-02-05' GROUP BY 1 ORDER BY 2 DESC, 1;
SELECT brief(metric_query(:'busiest'));
SELECT brief(metric_query(:'busiest'::jsonb || '{"ties": "include", "null_groups": "drop"}'));

-- What a policy leaves out is said.
SET ROLE lead_emea;
SELECT brief(metric_query(:'march'));
SET ROLE marketing;
SELECT brief(metric_query(:'march'));
SET ROLE support;
SELECT brief(metric_query(:'march'));
SELECT name FROM metric_list() WHERE name IN ('orders', 'net_revenue');
SELECT * FROM metric_describe('net_revenue');

-- Listing and describing, within the role's rows.
SET ROLE lead_amer;
SELECT name, type, unit, dimensions[1:3] FROM metric_list() WHERE name IN ('net_revenue', 'refund_rate');
SELECT name, type, grains, "values" FROM metric_describe('orders')
WHERE name IN ('metric_time', 'order__country', 'customer');
\set VERBOSITY terse
SELECT * FROM metric_describe('ordrs');
\set VERBOSITY default

-- A role that the layer does not cover is refused everything.
RESET ROLE;
CREATE ROLE regress_stranger;
SET ROLE regress_stranger;
SELECT brief(metric_query(:'march')), brief(metric_query('{"metrics": ["nothing"]}')), brief(metric_answer('orders'));
SELECT code FROM metric_validate(:'march');
\set VERBOSITY sqlstate
SELECT metric_sql(:'march');
SELECT * FROM metric_list();
SELECT * FROM metric_describe('orders');

-- Typed rows, with a SQLSTATE for each way of not answering.
SET ROLE analyst;
SELECT * FROM metric_rows('{"metrics": ["orders"], "filters": {"metric_time__year": 2001}}') AS answer(n bigint);
SELECT * FROM metric_rows('{"metrics": ["orders"], "filters": {"metric_time__year": 2031}}') AS answer(n bigint);
SELECT * FROM metric_rows('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}') AS answer(n numeric);
SELECT * FROM metric_rows('{"metrics": ["ordrs"]}') AS answer(n bigint);
\set VERBOSITY default
SELECT *, pg_typeof(revenue) FROM metric_rows(:'march') AS answer(region varchar(4), revenue float8);
SELECT * FROM metric_rows(:'busiest') AS answer(country text, orders integer);
SELECT * FROM metric_rows(:'march') AS answer(region text);
SELECT * FROM metric_rows(:'march') AS answer(region text, revenue date);
SELECT metric_rows(:'march');

-- They are not held to max_rows, and spill to disk.
SET metric_agent.max_rows = 100;
SET work_mem = '64kB';
SELECT count(*), sum(n) FROM metric_rows('{"metrics": ["orders"], "group_by": ["order"]}') AS answer(id bigint, n bigint);
SELECT metric_query('{"metrics": ["orders"], "group_by": ["order"]}') #>> '{failure,code}';
RESET metric_agent.max_rows;

-- The caller's own casts run as the caller, never as the layer's reader.
CREATE DOMAIN pg_temp.checked_as_analyst AS numeric CHECK (current_user = 'analyst');
SELECT count(*) FROM metric_rows(:'march') AS answer(region text, revenue pg_temp.checked_as_analyst);

SELECT code, allowed[1] FROM metric_validate('{"metrics": ["ordrs"], "limit": -1}') ORDER BY 1;
SELECT code FROM metric_validate('{"metrics": ["refund_rate"], "filters": {"metric_time__month": "2026-05"}}');
SELECT count(*) FROM metric_validate(:'march');
SELECT brief(metric_query(request)) FROM unnest('{"[]", "3", "null", "{}"}'::jsonb[]) AS request;

-- Bad arguments and options are errors.
SELECT metric_query(NULL);
SELECT metric_query(jsonb_build_object('metrics', repeat('x', 2000000)));
SELECT metric_answer(repeat('x', 70000));
\set VERBOSITY terse
SELECT metric_answer('orders', '{"sqll": true}');
\set VERBOSITY default
SELECT metric_answer('orders', '{"sql": "yes"}');
SELECT metric_answer('orders', '{"lanes": ["fast"]}');
SELECT metric_answer('orders', '[]');
SELECT brief(metric_query(:'march'::jsonb || '{"on_behalf_of": "someone"}'));

-- metric_sql gives SQL that runs.
RESET ROLE;
SELECT metric_sql(:'march') AS statement \gset
:statement;

-- A failure tells an asker nothing that the server said. An owner gets the cause.
ALTER FOREIGN TABLE analytics.fct_orders ALTER net_revenue_eur OPTIONS (SET column_name 'secret_name');
SELECT metric_query(:'march') #>> '{failure,detail}' LIKE '%secret_name%';
SET ROLE analyst;
SELECT brief(answer), answer::text LIKE '%secret_name%' FROM metric_query(:'march') AS answer;
SELECT * FROM metric_rows(:'march') AS answer(region text, revenue numeric);
RESET ROLE;
REVOKE SELECT ON analytics.fct_orders FROM shop_reader;
SET ROLE analyst;
SELECT brief(metric_query(:'march'));
RESET ROLE;
DROP FOREIGN TABLE analytics.fct_orders;
SET ROLE analyst;
SELECT brief(metric_query(:'march'));
RESET ROLE;
DROP ROLE regress_stranger;

\i sql_tests/include/empty.sql
SELECT metric_query('{"metrics": ["orders"]}') -> 'failure';
