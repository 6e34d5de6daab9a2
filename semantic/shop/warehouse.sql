-- The warehouse of an invented outdoor-gear shop. Run it in psql; "-v scale=10" gives ten times
-- the 15,000 orders. Every choice is a hash of a row's number, so each machine and each version of
-- PostgreSQL generates the same rows.

\if :{?scale}
\else
    \set scale 1
\endif
-- Sessions per order. A benchmark, which reads none, sets it to 0.
\if :{?visits}
\else
    \set visits 4
\endif
SELECT round(15000 * :scale) AS orders, round(3000 * :scale) AS customers \gset

BEGIN;
SET LOCAL timezone = 'UTC';
SET LOCAL work_mem = '128MB';
SET LOCAL jit = off;
CREATE SCHEMA analytics;

-- A number in [0, 1) for row n; each salt gives an independent one.
CREATE FUNCTION pg_temp.chance(n bigint, salt int) RETURNS float8 IMMUTABLE
RETURN (hashint8extended(n, salt) & 4294967295)::float8 / 4294967296;

-- One of the choices. Each starts at the matching point of [0, 1).
CREATE FUNCTION pg_temp.pick(chance float8, starts float8[], choices text[]) RETURNS text IMMUTABLE
RETURN choices[width_bucket(chance, starts)];

CREATE FUNCTION pg_temp.load_time(utc_day date) RETURNS timestamptz IMMUTABLE
RETURN (utc_day + interval '26 hours') AT TIME ZONE 'UTC';

CREATE TEMP TABLE countries (country, region, zone, tax_rate) AS
VALUES ('DE', 'EMEA', 'Europe/Berlin', 0.19), ('ES', 'EMEA', 'Europe/Berlin', 0.21),
       ('FR', 'EMEA', 'Europe/Berlin', 0.20), ('GB', 'EMEA', 'Europe/Berlin', 0.20),
       ('NL', 'EMEA', 'Europe/Berlin', 0.21), ('CA', 'AMER', 'America/New_York', 0.13),
       ('US', 'AMER', 'America/New_York', 0.08), ('AU', 'APAC', 'Asia/Singapore', 0.10),
       ('JP', 'APAC', 'Asia/Singapore', 0.10), ('SG', 'APAC', 'Asia/Singapore', 0.09);

-- Each day's share of orders and sign-ups, as running totals: growth, seasons and weekends.
CREATE TEMP TABLE days AS
WITH weighted AS (
    SELECT day,
           (900 + n)
           * ('{70,75,90,105,120,130,125,110,95,90,120,135}'::int[])[extract(month FROM day)]
           * ('{105,95,95,95,95,100,115}'::int[])[extract(isodow FROM day)]
           * (70 + floor(60 * pg_temp.chance(n, 1)))::numeric AS weight
    FROM generate_series(0, date '2026-06-30' - date '2023-11-01') AS n,
         LATERAL (SELECT date '2023-11-01' + n) AS d (day)
), split AS (
    SELECT day,
           CASE WHEN day >= '2024-02-01' THEN weight ELSE 0 END AS ordering,
           CASE WHEN day <= '2026-06-14' THEN weight ELSE 0 END AS joining
    FROM weighted
), totals AS (
    SELECT day,
           floor(:orders * sum(ordering) OVER (ORDER BY day) / sum(ordering) OVER ())::int AS orders,
           floor(:customers * sum(joining) OVER (ORDER BY day) / sum(joining) OVER ())::int AS customers
    FROM split
)
SELECT *, lag(orders, 1, 0) OVER (ORDER BY day) AS earlier_orders,
       lag(customers, 1, 0) OVER (ORDER BY day) AS earlier_customers
FROM totals;

CREATE TABLE analytics.dim_date AS
SELECT day AS date_day,
       extract(year FROM day + interval '11 months')::int AS fiscal_year,
       to_char(day + interval '11 months', 'YYYY-"Q"Q') AS fiscal_quarter
FROM generate_series(0, date '2027-01-31' - date '2024-02-01') AS n,
     LATERAL (SELECT date '2024-02-01' + n) AS d (day);

CREATE TEMP TABLE products AS
SELECT product_id, line || ' ' || nouns[1 + l % cardinality(nouns)] AS product_name, category,
       floor(base_price * (0.5 + pg_temp.chance(product_id, 2)))::numeric + 0.90 AS price
FROM (VALUES (0, 'Tents', 240, '{Dome,Tunnel,Bivy}'::text[]), (1, 'Sleeping bags', 130, '{Mummy,Quilt}'),
             (2, 'Backpacks', 95, '{Daypack,Rucksack}'), (3, 'Footwear', 110, '{Boot,Sandal,Runner}'),
             (4, 'Clothing', 70, '{Parka,Fleece,Beanie}'), (5, 'Cooking', 40, '{Stove,Kettle,Skillet}'),
             (6, 'Lighting', 30, '{Headlamp,Lantern}'), (7, 'Navigation', 55, '{Compass,Altimeter}'))
         AS categories (c, category, base_price, nouns),
     unnest('{Alder,Basalt,Cairn,Drumlin,Esker,Fjord,Gneiss,Heather,Juniper,Karst,Larch,Moraine,Osprey,Pumice,Rowan}'::text[])
         WITH ORDINALITY AS lines (line, l),
     LATERAL (SELECT (c * 15 + l)::int) AS p (product_id);

CREATE TABLE analytics.dim_products AS
SELECT product_id, product_name, category,
       (price * (0.35 + 0.25 * pg_temp.chance(product_id, 3))::numeric)::numeric(12, 2) AS unit_cost,
       pg_temp.load_time('2024-01-31') AS _loaded_at
FROM products
ORDER BY product_id;

CREATE TEMP TABLE customers AS
SELECT customer_id, day AS signed_up_on,
       pg_temp.pick(pg_temp.chance(customer_id, 4), '{0,.2,.245,.345,.475,.525,.585,.805,.875,.965}',
                    '{DE,ES,FR,GB,NL,CA,US,AU,JP,SG}') AS country
FROM days, generate_series(earlier_customers + 1, customers) AS customer_id;

-- The last order is an American's, late in the evening, which puts it in the next day's load.
UPDATE customers SET country = 'US' WHERE customer_id = 1;

CREATE TEMP TABLE orders AS
SELECT 100000 + n AS order_id, customer_id, day, region, country, tax_rate,
       (day + interval '1 second' * CASE n WHEN :orders THEN 81000 ELSE floor(86400 * sqrt(pg_temp.chance(n, 7))) END)
           AT TIME ZONE zone AS placed_at,
       pg_temp.pick(pg_temp.chance(n, 8), '{0,.52,.82,.97}', '{web,app,marketplace,(none)}') AS channel,
       CASE WHEN pg_temp.chance(n, 9) < 0.05 THEN 'cancelled'
            WHEN day > '2026-06-28' THEN 'placed'
            WHEN day > '2026-06-24' THEN 'shipped'
            WHEN pg_temp.chance(n, 9) < 0.095 THEN 'returned'
            ELSE 'delivered' END AS status
FROM (SELECT n, day,
             -- Three orders in ten come from the newest twentieth of the customers.
             CASE n WHEN :orders THEN 1
             ELSE customers - floor(customers * pg_temp.chance(n, 5)
                                    * CASE WHEN pg_temp.chance(n, 6) < 0.3 THEN 0.05 ELSE 1 END)::int
             END AS customer_id
      FROM days, generate_series(earlier_orders + 1, orders) AS n) AS numbered
JOIN customers USING (customer_id)
JOIN countries USING (country);
ANALYZE customers, orders, products;

CREATE TABLE analytics.fct_order_lines AS
SELECT order_id, line_number, product_id, day AS order_date_local, quantity,
       (quantity * price - discount)::numeric(12, 2) AS net_amount_eur,
       discount::numeric(12, 2) AS discount_eur,
       pg_temp.load_time(placed_at::date) AS _loaded_at
FROM (SELECT order_id, line_number, day, placed_at,
             1 + floor(120 * pg_temp.chance(line, 11) * (0.6 + 0.4 * pg_temp.chance(line, 11)))::int AS product_id,
             width_bucket(pg_temp.chance(line, 12), '{0,.8,.95}'::float8[]) AS quantity,
             ('{0,0.1,0.25}'::numeric[])[width_bucket(pg_temp.chance(line, 13), '{0,.75,.93}'::float8[])] AS reduction
      FROM orders,
           generate_series(1, width_bucket(pg_temp.chance(order_id, 10), '{0,.28,.55,.75,.89}'::float8[])) AS line_number,
           LATERAL (SELECT order_id * 10::bigint + line_number) AS l (line)) AS lines
JOIN products USING (product_id),
     LATERAL (SELECT round(quantity * price * reduction, 2)) AS d (discount)
ORDER BY order_id, line_number;

CREATE TABLE analytics.fct_orders AS
SELECT order_id, customer_id, placed_at, day AS order_date_local, region, country, channel, status,
       (net + round(net * tax_rate, 2))::numeric(12, 2) AS gross_revenue_eur,
       net::numeric(12, 2) AS net_revenue_eur,
       discount::numeric(12, 2) AS discount_eur,
       (net * tax_rate)::numeric(12, 2) AS tax_eur,
       pg_temp.load_time(placed_at::date) AS _loaded_at
FROM orders
JOIN (SELECT order_id, sum(net_amount_eur) AS net, sum(discount_eur) AS discount
      FROM analytics.fct_order_lines GROUP BY order_id) AS totals USING (order_id)
ORDER BY order_id;

-- Returned orders are refunded in full; a few others, cancelled ones among them, in part.
CREATE TABLE analytics.fct_refunds AS
SELECT (row_number() OVER (ORDER BY refunded_on, order_id))::int AS refund_id, order_id,
       refunded_on AS refund_date_local, order_date_local,
       (gross_revenue_eur * CASE status WHEN 'returned' THEN 1
                            ELSE (0.1 + 0.4 * pg_temp.chance(order_id, 15))::numeric END)::numeric(12, 2) AS amount_eur,
       pg_temp.pick(pg_temp.chance(order_id, 16), '{0,.33,.6,.78,.91}',
                    '{changed_mind,wrong_size,damaged,late_delivery,other}') AS reason,
       pg_temp.load_time(refunded_on) AS _loaded_at
FROM analytics.fct_orders,
     LATERAL (SELECT pg_temp.chance(order_id, 14)) AS c (wait),
     LATERAL (SELECT order_date_local + 1 + floor(49 * (0.8 * wait + 0.2 * sqrt(wait)))::int) AS r (refunded_on)
WHERE (status = 'returned' OR pg_temp.chance(order_id, 17) < 0.027) AND refunded_on <= '2026-06-26'
ORDER BY 1;

CREATE TABLE analytics.dim_customers AS
SELECT customer_id, given || ' ' || family AS customer_name,
       lower(given || '.' || family) || customer_id || '@example.com' AS email,
       region, country, signed_up_on, first_order_on, pg_temp.load_time(signed_up_on) AS _loaded_at
FROM (SELECT *,
             ('{Aiko,Bruno,Carmen,Dmitri,Elena,Farid,Greta,Hiro,Ines,Jonas,Keiko,Lars,Mei,Nadia,Omar,Priya,Rafael,Sofia,Tomas,Yara}'::text[])
                 [1 + floor(20 * pg_temp.chance(customer_id, 18))] AS given,
             ('{Almeida,Becker,Chen,Dubois,Evans,Fischer,Garcia,Haddad,Ito,Jansen,Kowalski,Lim,Moreau,Nguyen,Okafor,Patel,Rossi,Sato,Tremblay,Visser}'::text[])
                 [1 + floor(20 * pg_temp.chance(customer_id, 19))] AS family
      FROM customers) AS named
JOIN countries USING (country)
LEFT JOIN (SELECT customer_id, min(day) AS first_order_on FROM orders GROUP BY customer_id) AS firsts USING (customer_id)
ORDER BY customer_id;

-- Four sessions for each order, in the hours before it. The last leads to it, if it came through
-- the shop's own site or app.
CREATE TABLE analytics.fct_sessions AS
SELECT session_id,
       CASE WHEN converted OR pg_temp.chance(session_id, 20) < 0.3 THEN customer_id END AS customer_id,
       started_at,
       pg_temp.pick(pg_temp.chance(session_id, 21), '{0,.34,.56,.68,.8}',
                    '{organic_search,paid_search,email,social,direct}') AS channel,
       CASE WHEN converted THEN order_id END AS converted_order_id,
       pg_temp.load_time(started_at::date) AS _loaded_at
FROM orders, generate_series(1, :visits) AS visit,
     LATERAL (SELECT (order_id - 100001) * 4 + visit, visit = 4 AND channel IN ('web', 'app')) AS s (session_id, converted),
     LATERAL (SELECT placed_at - interval '1 second'
                     * floor(60 + pg_temp.chance(session_id, 22) * CASE visit WHEN 4 THEN 1800 ELSE 20000 END)) AS t (started_at)
ORDER BY session_id;

CREATE TABLE analytics.fct_marketing_spend AS
SELECT day AS spend_date, channel,
       ((orders - earlier_orders) * per_order
        * (0.7 + 0.6 * pg_temp.chance(day - date '2024-02-01', 30 + c))::numeric)::numeric(12, 2) AS amount_eur,
       pg_temp.load_time(day) AS _loaded_at
FROM days, (VALUES (1, 'organic_search', 2.0), (2, 'paid_search', 14.0), (3, 'email', 1.5),
                   (4, 'social', 8.0), (5, 'direct', 0.5)) AS channels (c, channel, per_order)
WHERE day >= '2024-02-01'
ORDER BY day, channel;

CREATE TABLE analytics.load_log AS
SELECT feed, _loaded_at AS loaded_at, count(*)::int AS row_count
FROM (SELECT 'orders', _loaded_at FROM analytics.fct_orders
      UNION ALL SELECT 'refunds', _loaded_at FROM analytics.fct_refunds
      UNION ALL SELECT 'customers', _loaded_at FROM analytics.dim_customers
      UNION ALL SELECT 'products', _loaded_at FROM analytics.dim_products
      UNION ALL SELECT 'sessions', _loaded_at FROM analytics.fct_sessions
      UNION ALL SELECT 'marketing_spend', _loaded_at FROM analytics.fct_marketing_spend) AS loads (feed, _loaded_at)
GROUP BY 1, 2
ORDER BY 2, 1;

ALTER TABLE analytics.dim_date ADD PRIMARY KEY (date_day);
ALTER TABLE analytics.dim_products ADD PRIMARY KEY (product_id), ADD UNIQUE (product_name);
ALTER TABLE analytics.dim_customers ADD PRIMARY KEY (customer_id);
ALTER TABLE analytics.fct_orders ADD PRIMARY KEY (order_id);
ALTER TABLE analytics.fct_order_lines ADD PRIMARY KEY (order_id, line_number);
ALTER TABLE analytics.fct_refunds ADD PRIMARY KEY (refund_id);
ALTER TABLE analytics.fct_sessions ADD PRIMARY KEY (session_id);
ALTER TABLE analytics.fct_marketing_spend ADD PRIMARY KEY (spend_date, channel);
ALTER TABLE analytics.load_log ADD PRIMARY KEY (feed, loaded_at);
CREATE INDEX ON analytics.fct_orders (order_date_local);
CREATE INDEX ON analytics.fct_orders (customer_id);
CREATE INDEX ON analytics.fct_orders (_loaded_at);
CREATE INDEX ON analytics.fct_order_lines (order_date_local);
CREATE INDEX ON analytics.fct_refunds (order_id);
CREATE INDEX ON analytics.fct_refunds (order_date_local);
CREATE INDEX ON analytics.fct_refunds (refund_date_local);
CREATE INDEX ON analytics.fct_refunds (_loaded_at);
CREATE INDEX ON analytics.fct_sessions USING brin (started_at);

DISCARD TEMP;
COMMIT;

SELECT format('VACUUM (ANALYZE) analytics.%I', tablename) FROM pg_tables WHERE schemaname = 'analytics'
\gexec
