-- The shop's generated rows: the facts that other tests and the docs rely on.
\i sql_tests/include/shop_unloaded.sql

SELECT feed, sum(row_count) AS rows, max(loaded_at) AS last_load
FROM analytics.load_log GROUP BY feed ORDER BY feed;

SELECT min(order_id), min(order_date_local), max(order_date_local),
       count(DISTINCT country) AS countries, count(DISTINCT channel) AS channels,
       count(DISTINCT status) AS statuses
FROM analytics.fct_orders;

-- An order agrees with its lines and its customer.
SELECT count(*) AS orders, sum(lines) AS lines,
       bool_and(net_revenue_eur = net AND discount_eur = discount) AS adds_up,
       bool_and(gross_revenue_eur = net_revenue_eur + tax_eur) AS taxed,
       bool_and((o.region, o.country) = (c.region, c.country)) AS at_home,
       bool_and(signed_up_on <= first_order_on AND first_order_on <= order_date_local) AS in_order
FROM analytics.fct_orders o
JOIN analytics.dim_customers c USING (customer_id)
JOIN (SELECT order_id, count(*) AS lines, sum(net_amount_eur) AS net, sum(discount_eur) AS discount
      FROM analytics.fct_order_lines GROUP BY order_id) l USING (order_id);

SELECT max(refund_date_local - order_date_local) AS longest_wait,
       percentile_disc(0.5) WITHIN GROUP (ORDER BY refund_date_local - order_date_local) AS median_wait
FROM analytics.fct_refunds;

SELECT fiscal_year, fiscal_quarter, min(date_day), max(date_day)
FROM analytics.dim_date WHERE fiscal_year = 2026 GROUP BY 1, 2 ORDER BY 2;

-- The same rows on every machine and version.
SELECT (SELECT md5(string_agg(t::text, '' ORDER BY order_id)) FROM analytics.fct_orders t) AS orders,
       (SELECT md5(string_agg(t::text, '' ORDER BY refund_id)) FROM analytics.fct_refunds t) AS refunds;

-- Askers hold no privilege on the warehouse.
SET ROLE analyst;
SELECT count(*) FROM analytics.fct_orders;
SET ROLE shop_reader;
SELECT count(*) FROM analytics.dim_products;
RESET ROLE;
