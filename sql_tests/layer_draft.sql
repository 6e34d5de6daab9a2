\i sql_tests/include/shop_unloaded.sql
\pset format unaligned
\pset tuples_only on

-- Foreign tables have no keys or statistics, so names are tried against the rows.
SELECT count(*) > 0 FROM metric_load(metric_draft_layer('analytics'));
SELECT model, name, type FROM metric_agent.entities ORDER BY position;
SELECT * FROM metric_check() WHERE severity = 'error';
SELECT count(*) FROM metric_agent.dimensions WHERE expr IN ('email', 'customer_name');
SELECT metric_answer('How many orders in March 2026?') -> 'rows' -> 0 ->> 0 = count(*)::text
FROM analytics.fct_orders WHERE order_date_local BETWEEN '2026-03-01' AND '2026-03-31';

CREATE SCHEMA "Post Office";
SET search_path = "Post Office", public;
CREATE TYPE speed AS ENUM ('standard', 'express');
CREATE TABLE cities (id int PRIMARY KEY, name text, "Country" text, latitude float8);
CREATE TABLE couriers (courier_id int, team text);
CREATE TABLE customers (email text PRIMARY KEY, name text, segment text, born_on_a_sunday boolean);
CREATE TABLE fct_parcels (
    parcel_id int PRIMARY KEY, origin_id int REFERENCES cities, destination_id int REFERENCES cities,
    courier_id int, sender_email text REFERENCES customers, updated_at timestamptz, day date,
    speed speed, "weightKg" numeric, "order" int, unit_price numeric, note text, tags jsonb,
    _loaded_at timestamp);
COMMENT ON TABLE fct_parcels IS E'One row per parcel: "sent",\n# or not.';
COMMENT ON COLUMN fct_parcels."weightKg" IS 'As weighed.';
INSERT INTO cities VALUES (1, 'Oslo', 'NO', 59.9), (2, 'Porto', 'PT', 41.1);
INSERT INTO couriers VALUES (1, 'red'), (1, 'blue');
INSERT INTO fct_parcels
SELECT i, 1 + i % 2, 1 + (i % 3) / 2, 1, NULL, NULL, date '2026-03-01' + i % 31, 'express', 2, 1, 5,
       md5(i::text), NULL, '2026-04-02'
FROM generate_series(1, 600) i;
ANALYZE fct_parcels;

-- courier_id repeats, so nothing joins on it.
SELECT metric_draft_layer('Post Office') AS draft \gset
\echo :draft
SELECT * FROM metric_load(:'draft');
SELECT * FROM metric_check() WHERE severity = 'error';
SELECT metric_query('{"metrics": ["parcels", "weight_kg"], "group_by": ["destination__name"]}') -> 'rows';
SELECT c.name, count(*), sum("weightKg") FROM fct_parcels JOIN cities c ON c.id = destination_id
GROUP BY 1 ORDER BY 1;

-- Names as applications have them, beside a view that is itself an answer.
CREATE SCHEMA app;
CREATE TABLE app.people (id int PRIMARY KEY, bio text, mobile text, uses_mobile_app boolean, deleted_at timestamptz);
CREATE TABLE app.addresses (id int PRIMARY KEY, person_id int, line1 text, "Région" text);
CREATE TABLE app.bookings (id int PRIMARY KEY, total_price numeric, stars int, unique_guests int);
SELECT metric_create_view('app.parcel_report', '{"metrics": ["parcels"]}');
SELECT metric_draft_layer('app') AS draft \gset
\echo :draft
SELECT count(*) > 0 FROM metric_load(:'draft');
SELECT metric_answer('people count in 2025') ->> 'decline';

\set SHOW_CONTEXT never
SELECT metric_draft_layer('nowhere');
CREATE SCHEMA bare;
SELECT metric_draft_layer('bare');
