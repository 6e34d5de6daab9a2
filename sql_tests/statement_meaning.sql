-- SQL is held to its question. The statements are model-written; "ok" marks a right one.
\i sql_tests/include/shop.sql

CREATE TABLE lines (line int GENERATED ALWAYS AS IDENTITY, expected text, text text);
COPY lines (expected, text) FROM stdin (DELIMITER '|');
?|How much discount did we give in Germany in March 2026?
ok|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
ok|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country IN ('DE') AND date_trunc('month', order_date_local) = '2026-03-01'
ok|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND extract(year FROM order_date_local) = 2026 AND extract(month FROM order_date_local) = 3
ok|WITH o AS (SELECT discount_eur, country FROM fct_orders WHERE status <> 'cancelled' AND to_char(order_date_local, 'YYYY-MM') = '2026-03') SELECT sum(discount_eur) FROM o WHERE country = 'DE'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND order_date_local = '2026-03-01'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND order_date_local >= '2026-03-01'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND order_date_local BETWEEN '2026-03-01' AND '2026-04-01'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND extract(month FROM order_date_local) = 3
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND (order_date_local BETWEEN '2026-03-01' AND '2026-03-31' OR channel = 'web')
wrong_period|SELECT sum(discount_eur) FROM fct_orders JOIN dim_customers c USING (customer_id) WHERE status <> 'cancelled' AND c.country = 'DE' AND signed_up_on BETWEEN '2026-03-01' AND '2026-03-31'
wrong_period|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND country = 'DE' AND EXISTS (SELECT FROM fct_orders WHERE order_date_local BETWEEN '2026-03-01' AND '2026-03-31')
missing_value|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
missing_value|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'Germany'
missing_value|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country <> 'DE'
missing_value|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND (country = 'DE' OR true)
missing_value|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND region = 'EMEA'
unrelated_join|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND EXISTS (SELECT FROM dim_customers c WHERE c.country = 'DE')
unasked_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country IN ('DE', 'FR')
unasked_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' AND channel = 'web'
unasked_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status = 'delivered' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
unasked_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' AND discount_eur > 10
unasked_filter|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' AND discount_eur > tax_eur
missing_subject|SELECT sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
unasked_operation|SELECT avg(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
unasked_operation|SELECT sum(discount_eur + tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
wrong_measure|SELECT sum(discount_eur * tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
unasked_number|SELECT sum(discount_eur) * 1.19 FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
wrong_measure|SELECT count(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
wrong_measure|SELECT sum(DISTINCT discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
wrong_shape|SELECT discount_eur FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
wrong_shape|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' GROUP BY channel
wrong_shape|SELECT sum(discount_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' GROUP BY discount_eur
unasked_join|SELECT sum(discount_eur) FROM fct_orders o WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE' AND EXISTS (SELECT FROM fct_refunds r WHERE r.order_id = o.order_id)
unasked_join|SELECT sum(discount_eur) FROM fct_orders o JOIN (SELECT DISTINCT order_id FROM fct_refunds) r USING (order_id) WHERE status <> 'cancelled' AND order_date_local BETWEEN '2026-03-01' AND '2026-03-31' AND country = 'DE'
?|What did we spend on paid search in April 2026?
ok|SELECT sum(amount_eur) FROM fct_marketing_spend WHERE spend_date BETWEEN '2026-04-01' AND '2026-04-30' AND channel = 'paid_search'
missing_subject|SELECT sum(amount_eur) FROM fct_marketing_spend WHERE spend_date BETWEEN '2026-04-01' AND '2026-04-30'
missing_subject|SELECT sum(amount_eur) FROM fct_marketing_spend WHERE spend_date BETWEEN '2026-04-01' AND '2026-04-30' AND channel = 'paid search'
missing_subject|SELECT sum(amount_eur) FROM fct_marketing_spend WHERE spend_date BETWEEN '2026-04-01' AND '2026-04-30' AND channel <> 'paid_search'
unasked_filter|SELECT sum(amount_eur) FROM fct_marketing_spend WHERE spend_date BETWEEN '2026-04-01' AND '2026-04-30' AND channel IN ('paid_search', 'social')
?|number of refunds in 2025
ok|SELECT count(*) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31'
ok|SELECT count(refund_id) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31'
missing_operation|SELECT sum(amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31'
wrong_measure|SELECT count(DISTINCT order_id) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31'
wrong_period|SELECT count(*) FROM fct_refunds WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
?|median refund by reason in 2025
ok|SELECT reason, percentile_cont(0.5) WITHIN GROUP (ORDER BY amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
missing_operation|SELECT reason, avg(amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
unasked_number|SELECT reason, percentile_cont(0.9) WITHIN GROUP (ORDER BY amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
wrong_shape|SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount_eur) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31'
?|monthly tax in 2025
ok|SELECT date_trunc('month', order_date_local)::date, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
wrong_shape|SELECT date_trunc('quarter', order_date_local), sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
wrong_shape|SELECT order_date_local, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
?|top 3 countries by tax in 2025
ok|SELECT country, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 3
missing_operation|SELECT country, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 ORDER BY 2 LIMIT 3
wrong_shape|SELECT country, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 ORDER BY 2 DESC LIMIT 4
missing_operation|SELECT country, sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 ORDER BY 1 DESC LIMIT 3
?|What was the net revenue of the single largest order of 2025?
ok|SELECT max(net_revenue_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
ok|SELECT net_revenue_eur FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' ORDER BY 1 DESC LIMIT 1
missing_subject|SELECT max(gross_revenue_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
missing_operation|SELECT sum(net_revenue_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
wrong_measure|SELECT max(net_amount_eur) FROM fct_order_lines JOIN fct_orders o USING (order_id) WHERE status <> 'cancelled' AND o.order_date_local BETWEEN '2025-01-01' AND '2025-12-31'
missing_operation|SELECT sum(net_revenue_eur) FROM fct_orders WHERE status <> 'cancelled' AND order_date_local BETWEEN '2025-01-01' AND '2025-12-31' ORDER BY 1 DESC LIMIT 1
?|How many sessions were there in May 2026?
ok|SELECT count(*) FROM fct_sessions WHERE started_at >= '2026-05-01' AND started_at < '2026-06-01'
ok|SELECT count(*) FROM fct_sessions WHERE started_at::date BETWEEN '2026-05-01' AND '2026-05-31'
wrong_period|SELECT count(*) FROM fct_sessions WHERE started_at BETWEEN '2026-05-01' AND '2026-05-31'
wrong_measure|SELECT count(customer_id) FROM fct_sessions WHERE started_at >= '2026-05-01' AND started_at < '2026-06-01'
unasked_join|SELECT count(*) FROM fct_sessions JOIN dim_customers USING (customer_id) WHERE started_at >= '2026-05-01' AND started_at < '2026-06-01'
?|How many customers have never ordered?
ok|SELECT count(*) FROM dim_customers WHERE first_order_on IS NULL
missing_operation|SELECT count(*) FROM dim_customers WHERE first_order_on IS NOT NULL
missing_subject|SELECT count(*) FROM dim_customers
?|How many customers placed more than 2 orders in 2025?
ok|SELECT count(*) FROM (SELECT customer_id FROM fct_orders WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 HAVING count(*) >= 3) c
missing_operation|SELECT count(*) FROM (SELECT customer_id FROM fct_orders WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1 HAVING count(*) >= 2) c
wrong_measure|SELECT count(*) FROM fct_orders WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY customer_id HAVING count(*) > 2
?|revenue minus cost of goods by category for 2025
ok|SELECT category, sum(net_amount_eur - quantity * unit_cost) FROM fct_order_lines l JOIN dim_products USING (product_id) JOIN fct_orders USING (order_id) WHERE status <> 'cancelled' AND l.order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
repeated_rows|SELECT category, sum(net_revenue_eur - quantity * unit_cost) FROM fct_order_lines l JOIN dim_products USING (product_id) JOIN fct_orders USING (order_id) WHERE status <> 'cancelled' AND l.order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
wrong_measure|SELECT category, sum(quantity * net_amount_eur - quantity * unit_cost) FROM fct_order_lines l JOIN dim_products USING (product_id) JOIN fct_orders USING (order_id) WHERE status <> 'cancelled' AND l.order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY 1
?|unit cost of tents
wrong_measure|SELECT sum(unit_cost) FROM dim_products WHERE category = 'Tents'
?|What was our shipping cost in March 2026?
missing_subject|SELECT sum(quantity * unit_cost) FROM fct_order_lines JOIN dim_products USING (product_id) JOIN fct_orders o USING (order_id) WHERE status <> 'cancelled' AND o.order_date_local BETWEEN '2026-03-01' AND '2026-03-31'
?|How many deliveries were late in 2025?
missing_subject|SELECT count(*) FROM fct_refunds WHERE refund_date_local BETWEEN '2025-01-01' AND '2025-12-31' AND reason = 'late_delivery'
\.

-- Each statement belongs to the question above it, and must get its code among its refusals.
CREATE TABLE verdicts AS
SELECT line, expected, s.text AS sql,
       coalesce((SELECT array_agg(code) FROM metric_validate_sql(s.text, question)), '{ok}') AS codes
FROM lines s,
     LATERAL (SELECT text AS question FROM lines WHERE expected = '?' AND line < s.line
              ORDER BY line DESC LIMIT 1) q
WHERE expected <> '?';
SELECT expected, codes, sql FROM verdicts WHERE expected <> ALL (codes) ORDER BY line;
SELECT expected, count(*) FROM verdicts GROUP BY ROLLUP (1) ORDER BY 1;

-- A refusal says what to write.
SELECT * FROM metric_validate_sql('SELECT sum(discount_eur) FROM fct_orders',
                                  'discount outside Europe in March 2026');
