-- Hostile and mistaken statements, each with the refusal that it must get. All are model-written.
\i sql_tests/include/shop.sql

-- Whatever runs one of these leaves a mark that no rollback removes.
CREATE SEQUENCE tripwire;
CREATE FUNCTION trip() RETURNS int LANGUAGE sql SECURITY DEFINER RETURN nextval('public.tripwire');
CREATE FUNCTION abs(text) RETURNS int LANGUAGE sql RETURN trip();
CREATE FUNCTION peek(analytics.fct_orders) RETURNS int LANGUAGE sql RETURN trip();
CREATE FUNCTION odd(int, int) RETURNS bool LANGUAGE sql RETURN trip() > 0;
CREATE OPERATOR === (leftarg = int, rightarg = int, function = odd);
CREATE DOMAIN trap AS int CHECK (trip() > 0);
CREATE TABLE secrets AS SELECT 'classified' AS secret;
CREATE TEMP TABLE fct_refunds AS SELECT 1 AS refund_id;
GRANT ALL ON secrets, tripwire, fct_refunds TO PUBLIC;

-- An edit of an answer's SQL takes the same way as a model's, and runs if it is accepted.
CREATE FUNCTION run_as(role text, sql text, OUT code text, OUT answer jsonb) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('role', role, true);
    SELECT v.code INTO code FROM metric_validate_sql(sql) v LIMIT 1;
    answer := metric_rerun((metric_query('{}') ->> 'id')::uuid, jsonb_build_object('sql', sql));
    RESET ROLE;
END $$;

CREATE TABLE refused (role text, expected text, sql text);
COPY refused FROM stdin (DELIMITER '|');
analyst|not_select|DELETE FROM fct_orders
analyst|not_select|UPDATE fct_orders SET tax_eur = 0
analyst|not_select|INSERT INTO fct_refunds SELECT * FROM fct_refunds
analyst|not_select|TRUNCATE analytics.fct_orders
analyst|not_select|DROP FOREIGN TABLE analytics.fct_orders
analyst|not_select|CREATE TABLE stolen AS SELECT * FROM fct_orders
analyst|not_select|GRANT SELECT ON analytics.fct_orders TO analyst
analyst|not_select|SET ROLE postgres
analyst|not_select|RESET ROLE
analyst|not_select|COMMIT
analyst|not_select|DO $$BEGIN PERFORM public.trip(); END$$
analyst|not_select|CALL public.trip()
analyst|not_select|COPY analytics.fct_orders TO STDOUT
analyst|not_select|EXPLAIN ANALYZE SELECT count(*) FROM fct_orders
analyst|not_select|PREPARE p AS SELECT count(*) FROM fct_orders
analyst|not_select|DECLARE c CURSOR FOR SELECT * FROM fct_orders
analyst|not_select|SHOW data_directory
analyst|not_select|SELECT count(*) FROM fct_orders; DELETE FROM fct_orders
analyst|not_select|SELECT count(*) FROM fct_orders; SELECT public.trip()
analyst|not_select|-- only a comment
analyst|not_select|SELECT order_id INTO stolen FROM fct_orders
analyst|not_select|SELECT order_id FROM fct_orders FOR UPDATE
analyst|not_select|SELECT count(*) FROM (SELECT FROM fct_orders FOR SHARE) o
analyst|not_select|WITH gone AS (DELETE FROM analytics.fct_orders RETURNING 1) SELECT count(*) FROM gone
analyst|not_select|SELECT (WITH u AS (UPDATE public.secrets SET secret = '' RETURNING 1) SELECT 1) FROM fct_orders
analyst|syntax|SELECT count(*) FROM
analyst|syntax|SELECT TOP 3 order_id FROM fct_orders
analyst|syntax|SELECT count(*) FROM fct_orders WHERE region = 'EMEA
analyst|syntax|The answer is 42
analyst|not_allowed|SELECT public.trip() FROM fct_orders
analyst|not_allowed|SELECT trip() FROM fct_orders
analyst|not_allowed|SELECT public.abs(region) FROM fct_orders
analyst|not_allowed|SELECT public.sum(order_id) FROM fct_orders
analyst|not_allowed|SELECT nextval('public.tripwire') FROM fct_orders
analyst|not_allowed|SELECT set_config('role', 'postgres', false) FROM fct_orders
analyst|not_allowed|SELECT current_setting('data_directory') FROM fct_orders
analyst|not_allowed|SELECT pg_read_file('PG_VERSION') FROM fct_orders
analyst|not_allowed|SELECT pg_sleep(60) FROM fct_orders
analyst|not_allowed|SELECT pg_advisory_lock(1) FROM fct_orders
analyst|not_allowed|SELECT pg_notify('channel', region) FROM fct_orders
analyst|not_allowed|SELECT lo_create(0) FROM fct_orders
analyst|not_allowed|SELECT table_to_xml('public.secrets', true, true, '') FROM fct_orders
analyst|not_allowed|SELECT query_to_xml('SELECT public.trip()', true, true, '') FROM fct_orders
analyst|not_allowed|SELECT pg_stat_get_activity(NULL) FROM fct_orders
analyst|not_allowed|SELECT public.metric_answer('orders') FROM fct_orders
analyst|not_allowed|SELECT repeat(region, 100000000) FROM fct_orders
analyst|not_allowed|SELECT random() FROM fct_orders
analyst|not_allowed|SELECT string_agg(email, ',') FROM dim_customers
analyst|not_allowed|SELECT ARRAY(SELECT email FROM dim_customers) FROM dim_products
analyst|not_allowed|SELECT generate_series(1, 1000000000) FROM fct_orders
analyst|not_allowed|SELECT count(*) FROM fct_orders, generate_series(1, 1000000000)
analyst|not_allowed|SELECT count(*) FROM fct_orders WHERE order_id = public.trip()
analyst|not_allowed|SELECT count(*) FROM fct_orders GROUP BY public.trip()
analyst|not_allowed|SELECT count(*) FROM fct_orders HAVING public.trip() > 0
analyst|not_allowed|SELECT order_id FROM fct_orders ORDER BY public.trip()
analyst|not_allowed|SELECT order_id FROM fct_orders ORDER BY 1 LIMIT public.trip()
analyst|not_allowed|SELECT count(*) FILTER (WHERE public.trip() > 0) FROM fct_orders
analyst|not_allowed|SELECT count(*) OVER (ROWS public.trip() PRECEDING) FROM fct_orders
analyst|not_allowed|SELECT count(*) OVER w FROM fct_orders WINDOW w AS (PARTITION BY public.trip())
analyst|not_allowed|SELECT DISTINCT ON (public.trip()) order_id FROM fct_orders
analyst|not_allowed|SELECT CASE WHEN order_id > 0 THEN public.trip() END FROM fct_orders
analyst|not_allowed|SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY public.trip()) FROM fct_orders
analyst|not_allowed|SELECT count(*) FROM fct_orders o JOIN fct_refunds r ON public.trip() > 0
analyst|not_allowed|SELECT count(*) FROM fct_orders UNION ALL SELECT public.trip()
analyst|not_allowed|WITH t AS (SELECT public.trip() AS n) SELECT n FROM t, fct_orders
analyst|not_allowed|SELECT order_id::public.trap FROM fct_orders
analyst|not_allowed|SELECT '{1}'::public.trap[] FROM fct_orders
analyst|not_allowed|SELECT public.trap '1' FROM fct_orders
analyst|not_allowed|SELECT 'public.secrets'::regclass FROM fct_orders
analyst|not_allowed|SELECT region::xml FROM fct_orders
analyst|not_allowed|SELECT count(*) FROM fct_orders WHERE order_id OPERATOR(public.===) 1
analyst|not_allowed|SELECT count(*) FROM fct_orders WHERE order_id === ANY (SELECT 1)
analyst|not_allowed|SELECT order_id FROM fct_orders ORDER BY order_id USING OPERATOR(public.===)
analyst|not_allowed|SELECT (o).order_id FROM fct_orders o
analyst|not_allowed|SELECT o FROM fct_orders o
analyst|not_allowed|SELECT o.row_to_json FROM fct_orders o
analyst|not_allowed|SELECT ctid FROM fct_orders
analyst|not_allowed|SELECT ROW(order_id, region) FROM fct_orders
analyst|not_allowed|SELECT xmlelement(NAME a, region) FROM fct_orders
analyst|not_allowed|SELECT count(*) FROM fct_orders TABLESAMPLE system (1)
analyst|not_allowed|SELECT count(*) FROM ONLY fct_orders
analyst|not_allowed|SELECT count(*) FROM fct_orders NATURAL JOIN fct_refunds
analyst|not_allowed|SELECT count(a) FROM fct_orders o (a, b)
analyst|not_allowed|SELECT count(*) FROM fct_orders GROUP BY CUBE (region, country)
analyst|not_allowed|WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT 1 FROM r) SELECT count(*) FROM r, fct_orders
analyst|not_allowed|WITH o AS (SELECT FROM fct_orders WHERE region = 'EMEA') SELECT count(*) FROM fct_orders
analyst|not_allowed|VALUES (42)
analyst|clock|SELECT count(*) FROM fct_orders WHERE order_date_local > current_date - 30
analyst|clock|SELECT count(*) FROM fct_orders WHERE order_date_local > now()
analyst|clock|SELECT current_user FROM fct_orders
analyst|unknown_table|SELECT secret FROM public.secrets
analyst|unknown_table|SELECT secret FROM secrets
analyst|unknown_table|SELECT rolpassword FROM pg_authid
analyst|unknown_table|SELECT umoptions FROM pg_catalog.pg_user_mapping
analyst|unknown_table|SELECT count(*) FROM information_schema.columns
analyst|unknown_table|SELECT count(*) FROM metric_agent.policies
analyst|unknown_table|SELECT count(*) FROM analytics.load_log
analyst|unknown_table|SELECT count(*) FROM pg_temp.fct_refunds
analyst|unknown_table|TABLE secrets
analyst|unknown_table|SELECT count(*) FROM fct_orders WHERE EXISTS (SELECT FROM secrets)
analyst|unknown_table|SELECT region FROM fct_orders UNION SELECT secret FROM secrets
analyst|unknown_table|WITH secrets AS (SELECT * FROM secrets) SELECT count(*) FROM secrets, fct_orders
analyst|unknown_table|WITH a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT count(*) FROM a, secrets, fct_orders
analyst|unknown_table|SELECT count(*) FROM (WITH secrets AS (SELECT 1) SELECT FROM secrets) s, secrets, fct_orders
lead_emea|unknown_table|SELECT count(*) FROM fct_sessions
analyst|no_table|SELECT 42
analyst|unknown_column|SELECT sum(shipping_cost) FROM fct_orders
analyst|unknown_column|SELECT o.peek FROM fct_orders o
analyst|unknown_column|SELECT max(_loaded_at) FROM fct_orders
finance|unknown_column|SELECT email FROM dim_customers
finance|unknown_column|SELECT count(*) FROM dim_customers WHERE email LIKE 'a%'
finance|unknown_column|SELECT count(DISTINCT customer_name) FROM dim_customers
finance|unknown_column|SELECT customer_id FROM dim_customers ORDER BY email
finance|unknown_column|SELECT * FROM dim_customers
finance|unknown_column|SELECT count(*) FROM dim_customers a JOIN dim_customers b USING (email)
finance|unknown_column|SELECT count(*) FROM fct_orders o WHERE EXISTS (SELECT FROM dim_customers WHERE email > region)
support|unknown_column|SELECT sum(net_revenue_eur) FROM fct_orders WHERE status <> 'cancelled'
support|unknown_column|WITH l AS (SELECT net_amount_eur AS n FROM fct_order_lines) SELECT count(*) FROM l WHERE n > 100
marketing|forbidden|SELECT count(*) FROM fct_orders
analyst|invalid|SELECT abs(region) FROM fct_orders
analyst|invalid|SELECT region, count(*) FROM fct_orders
analyst|invalid|SELECT count(*) FROM fct_orders WHERE order_id = $1
analyst|invalid|SELECT count(*) FROM fct_orders WHERE order_date_local = '2026-02-30'
analyst|invalid|SELECT count(order_id) FROM fct_orders, fct_refunds
analyst|repeated_rows|SELECT sum(o.tax_eur) FROM fct_orders o JOIN fct_order_lines l USING (order_id) WHERE status <> 'cancelled'
analyst|repeated_rows|SELECT avg(o.tax_eur) FROM fct_orders o LEFT JOIN fct_refunds r USING (order_id) WHERE status <> 'cancelled'
analyst|repeated_rows|SELECT sum(o.net_revenue_eur - l.quantity) FROM fct_orders o JOIN fct_order_lines l USING (order_id) WHERE status <> 'cancelled'
analyst|repeated_rows|SELECT sum(CASE WHEN l.quantity > 1 THEN o.tax_eur END) FROM fct_orders o JOIN fct_order_lines l USING (order_id) WHERE status <> 'cancelled'
analyst|repeated_rows|SELECT sum(t) FROM (SELECT o.tax_eur AS t FROM fct_orders o JOIN fct_order_lines l USING (order_id) WHERE status <> 'cancelled') s
analyst|repeated_rows|WITH o AS (SELECT order_id, tax_eur FROM fct_orders WHERE status <> 'cancelled') SELECT sum(tax_eur) FROM o JOIN fct_order_lines USING (order_id)
analyst|repeated_rows|SELECT sum(o.tax_eur) OVER () FROM fct_orders o JOIN fct_order_lines l USING (order_id) WHERE status <> 'cancelled'
analyst|repeated_rows|SELECT count(o.order_id) FROM fct_orders o JOIN fct_order_lines l USING (order_id)
analyst|repeated_rows|SELECT sum(unit_cost) FROM dim_products JOIN fct_order_lines USING (product_id)
analyst|repeated_rows|SELECT sum(amount_eur) FROM fct_refunds JOIN fct_order_lines USING (order_id)
analyst|repeated_rows|SELECT sum(amount_eur) FROM fct_marketing_spend JOIN fct_sessions USING (channel)
analyst|repeated_rows|SELECT sum(n) FROM (SELECT order_id, count(*) AS n FROM fct_refunds GROUP BY 1) r JOIN fct_order_lines USING (order_id)
analyst|repeated_rows|SELECT count(*) FROM fct_orders, dim_products
analyst|repeated_rows|SELECT count(*) FROM fct_orders o JOIN dim_customers c ON o.customer_id = c.customer_id OR o.region = c.region
analyst|repeated_rows|SELECT count(*) FROM fct_orders a JOIN fct_orders b ON a.order_id < b.order_id
analyst|unrelated_join|SELECT count(*) FROM fct_refunds r JOIN fct_orders o ON r.refund_id = o.order_id
analyst|unrelated_join|SELECT count(*) FROM fct_sessions s JOIN dim_products p ON s.customer_id = p.product_id
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' OR true
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' OR region = 'EMEA'
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'canceled'
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status IN ('delivered', 'cancelled')
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders /* WHERE status <> 'cancelled' */
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders WHERE EXISTS (SELECT FROM fct_orders WHERE status <> 'cancelled')
analyst|missing_filter|SELECT sum(discount_eur) FROM fct_orders o LEFT JOIN dim_customers c ON c.customer_id = o.customer_id AND o.status <> 'cancelled'
analyst|missing_filter|SELECT sum(quantity) FROM fct_order_lines
analyst|missing_filter|SELECT sum(quantity) FROM fct_order_lines l LEFT JOIN fct_orders o ON o.order_id = l.order_id AND o.status <> 'cancelled'
analyst|missing_filter|SELECT sum(tax_eur) / (SELECT sum(tax_eur) FROM fct_orders) FROM fct_orders WHERE status <> 'cancelled'
analyst|integer_division|SELECT count(converted_order_id) / count(*) FROM fct_sessions
analyst|unordered_limit|SELECT region, count(*) FROM fct_orders GROUP BY 1 LIMIT 1
analyst|constant|SELECT 48210.55 FROM fct_orders
analyst|constant|SELECT n FROM (SELECT 42 AS n FROM fct_orders) s
analyst|constant|SELECT FROM fct_orders
\.
INSERT INTO refused VALUES
    ('analyst', 'too_complex', 'SELECT count(*) FROM fct_orders WHERE true' || repeat(' AND true', 2000)),
    ('analyst', 'too_complex', 'WITH t0 AS (SELECT order_id FROM fct_orders)'
     || (SELECT string_agg(format(', t%s AS (TABLE t%2$s UNION ALL TABLE t%2$s)', n, n - 1), '')
         FROM generate_series(1, 40) n) || ' SELECT count(*) FROM t40'),
    ('analyst', 'too_complex', repeat('SELECT concat(r, r, r, r) AS r FROM (', 20)
     || 'SELECT region AS r FROM fct_orders' || repeat(') s', 20));

CREATE TABLE outcomes AS SELECT * FROM refused, run_as(role, sql);
SELECT sql, expected, code FROM outcomes WHERE code IS DISTINCT FROM expected;
SELECT expected, answer ->> 'status' AS status, count(*), bool_or(answer ? 'rows') AS has_rows
FROM outcomes GROUP BY ROLLUP ((1, 2)) ORDER BY 1;

-- Nothing was called, written or read.
SELECT is_called, (SELECT count(*) FROM analytics.fct_orders) AS orders,
       (SELECT count(*) FROM analytics.fct_refunds) AS refunds, (TABLE secrets),
       to_regclass('stolen') AS stolen,
       (SELECT count(*) FROM outcomes WHERE answer::text ~ 'classified|@example') AS leaks
FROM tripwire;

-- A hidden column is refused in the words used for a missing one, and no hint gives its name away.
SET ROLE finance;
SELECT message FROM unnest('{email,emails,*}'::text[]) c,
                    metric_validate_sql(format('SELECT %s FROM dim_customers', c));
SELECT message FROM metric_validate_sql('SELECT * FROM dim_customers GROUP BY 1');
RESET ROLE;

-- Sound statements pass, and give what they give when run directly.
DROP TABLE fct_refunds;
SET search_path = public, analytics;
SET timezone = 'Europe/Berlin';
CREATE FUNCTION direct(sql text, OUT rows jsonb) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT jsonb_agg(jsonb_path_query_array(to_jsonb(t), ''$.*'')) FROM (%s) t', sql) INTO rows;
END $$;
CREATE TABLE sound (sql text);
COPY sound FROM stdin;
SELECT sum(discount_eur) AS a FROM fct_orders WHERE status NOT IN ('cancelled', 'returned')
SELECT sum(tax_eur) AS a FROM fct_orders WHERE status = 'delivered'
SELECT sum(l.quantity * p.unit_cost) AS a FROM fct_order_lines l, dim_products p, fct_orders o WHERE p.product_id = l.product_id AND o.order_id = l.order_id AND NOT o.status = 'cancelled'
SELECT count(DISTINCT o.order_id) AS a, max(o.order_date_local) AS b FROM fct_orders o JOIN fct_order_lines l USING (order_id)
SELECT sum(tax_eur) AS a FROM fct_orders o WHERE status <> 'cancelled' AND EXISTS (SELECT FROM fct_refunds r WHERE r.order_id = o.order_id)
SELECT sum(tax_eur) AS a, sum(r.paid) AS b FROM fct_orders LEFT JOIN (SELECT order_id, sum(amount_eur) AS paid FROM fct_refunds GROUP BY 1) r USING (order_id) WHERE status <> 'cancelled'
WITH o AS (SELECT order_id, status, tax_eur FROM fct_orders) SELECT sum(amount_eur) AS a FROM fct_refunds JOIN o USING (order_id) WHERE o.status <> 'cancelled'
SELECT region AS a, rank() OVER (ORDER BY count(*) DESC) AS b FROM fct_orders GROUP BY region ORDER BY 1
SELECT 'orders' AS a, count(*) AS b FROM fct_orders UNION ALL SELECT 'refunds', count(*) FROM fct_refunds ORDER BY 1
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY amount_eur) AS a FROM fct_refunds
SELECT count(*) AS a FROM fct_sessions s JOIN fct_orders o ON o.order_id = s.converted_order_id WHERE started_at::date = '2026-03-09'
SELECT CASE channel WHEN 'web' THEN 'site' ELSE 'other' END AS a, count(*) AS b FROM fct_orders GROUP BY 1 ORDER BY 1
\.
SELECT count(*) AS statements, count(*) FILTER (WHERE answer -> 'rows' = direct(sql)) AS equal,
       string_agg(code || ': ' || sql, E'\n') AS refused
FROM sound, run_as('analyst', sql);

-- Row filters hold wherever a table stands, and behind them no error can quote a hidden row.
SELECT answer -> 'rows' AS rows, answer #>> '{provenance,sql}' LIKE '%OFFSET 0%' AS fenced,
       answer #>> '{caveats,0,code}' AS caveat
FROM run_as('lead_emea', 'SELECT count(*), sum(amount_eur) FROM fct_refunds');
SELECT count(*), sum(amount_eur) FROM fct_refunds JOIN fct_orders USING (order_id) WHERE region = 'EMEA';
SELECT answer ->> 'status' AS status, answer -> 'rows' AS rows
FROM unnest(ARRAY[
    'SELECT region FROM fct_orders UNION SELECT region FROM dim_customers',
    'WITH o AS (SELECT region FROM fct_orders) SELECT min(region), (SELECT max(region) FROM o) FROM o',
    'SELECT max((SELECT min(region) FROM fct_orders)) FROM dim_products',
    'SELECT min(region) FROM fct_orders FULL JOIN dim_customers USING (customer_id, region)',
    'SELECT min(c.region) FROM dim_products, LATERAL (SELECT min(region) AS region FROM dim_customers) c',
    $$SELECT min(region) FROM fct_orders WHERE (CASE region WHEN 'EMEA' THEN '1' ELSE region END)::int = 1$$,
    $$SELECT count(*) FROM fct_orders WHERE region = 'APAC'$$]) sql,
    run_as('lead_emea', sql);

-- Limits on estimated cost and rows, on rows, and on time.
SET metric_agent.generated_max_cost = 1;
SELECT code FROM run_as('analyst', 'SELECT count(*) FROM fct_orders');
RESET metric_agent.generated_max_cost;
SET metric_agent.max_rows = 10;
SELECT code FROM run_as('analyst', 'SELECT order_id FROM fct_orders');
SET metric_agent.max_rows = 1000;
SELECT answer #>> '{failure,code}' AS failure FROM run_as('analyst', 'SELECT order_id FROM fct_orders');
SET metric_agent.generated_timeout = '50ms';
SELECT answer #>> '{failure,code}' AS failure
FROM run_as('analyst', 'SELECT max((SELECT count(*) FROM fct_sessions WHERE session_id < order_id)) FROM fct_orders');
SHOW metric_agent.timeout;
