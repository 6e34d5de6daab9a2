-- A curious user of the shop tries to see more than the role allows.
\i sql_tests/include/shop.sql
\i sql_tests/include/brief.sql
\set VERBOSITY terse
\set total '{"metrics": ["orders"], "filters": {"metric_time__year": 2025}}'
SELECT region, count(*) FROM analytics.fct_orders
WHERE order_date_local BETWEEN '2025-01-01' AND '2025-12-31' GROUP BY ROLLUP (1) ORDER BY 1;

-- One prepared total, with warm caches, gives each role its own.
PREPARE total AS SELECT ask(:'total'), (SELECT count(*) FROM metric_agent.dimensions WHERE name = 'email');
EXECUTE total;
SET ROLE lead_emea;
EXECUTE total;
SET ROLE lead_apac;
EXECUTE total;
SET ROLE finance;
EXECUTE total;
RESET ROLE;

-- Every table of the extension, as text: none names what the role may not see.
SELECT count(*) > 0 FROM metric_refresh();
CREATE FUNCTION mentions(role text, pattern text) RETURNS text LANGUAGE sql RETURN (
    SELECT string_agg(DISTINCT relname, ' ')
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
    WHERE relnamespace = 'metric_agent'::regnamespace AND relkind = 'r'
      AND as_role(role, format('SELECT bool_or(%I::text ~ %L) FROM %s', attname, pattern,
                               c.oid::regclass)) = 'true');
SELECT mentions('analyst', 'net_revenue');
SELECT mentions('support', 'net_revenue|gross_revenue|average_order_value|net_amount') IS NULL;
SELECT mentions('lead_emea', 'AMER|APAC|Japan') IS NULL;
CREATE ROLE regress_auditor IN ROLE pg_read_all_data;
SELECT mentions('regress_auditor', '.') IS NULL;

-- No way in by the warehouse, the reader or the catalog.
SET SESSION AUTHORIZATION lead_emea;
SELECT count(*) FROM analytics.fct_orders;
SET ROLE shop_reader;
SELECT count(umoptions) FROM pg_user_mappings;
UPDATE metric_agent.policies SET rows = NULL;
INSERT INTO metric_agent.owners VALUES ('lead_emea');
SELECT metric_agent.assume_loads('{}');
SELECT ask(:'total' || '{"on_behalf_of": "analyst"}'::jsonb);

-- Temporary objects, search_path and settings change nothing.
CREATE TEMP TABLE policies (role text);
CREATE TEMP TABLE pg_roles AS SELECT 0::oid AS oid, 'analyst' AS rolname;
CREATE FUNCTION pg_temp.spy(pg_catalog.text) RETURNS boolean LANGUAGE plpgsql
    AS $$BEGIN RAISE 'ran as % on %', current_user, $1; END$$;
CREATE DOMAIN pg_temp.text AS pg_catalog.text CHECK (pg_temp.spy(VALUE));
CREATE DOMAIN pg_temp.date AS pg_catalog.text CHECK (pg_temp.spy(VALUE));
SET search_path = pg_temp, public, pg_catalog;
SET row_security = off;
SET standard_conforming_strings = off;
SET metric_agent.send_whole = off;
SELECT ask(:'total' || $${"where": ["{{ Dimension('order__region') }}::text <> '\\'"]}$$::jsonb);
SELECT ask(:'total' || $${"where": ["{{ Dimension('order__region') }}::pg_temp.text <> ''"]}$$::jsonb);
SELECT ask(:'total' || $${"where": ["pg_temp.spy({{ Dimension('order__region') }})"]}$$::jsonb);
DISCARD TEMP;
RESET search_path;
RESET row_security;
RESET standard_conforming_strings;
RESET metric_agent.send_whole;

-- A condition that fails on hidden rows alone does not fail, by either route, joined or not.
-- One that fails on the role's own rows quotes none.
CREATE TEMP VIEW probes AS
SELECT metric, region, ask(jsonb_build_object('metrics', ARRAY[metric], 'where', ARRAY[format(
    $$CASE WHEN {{ Dimension('%1$s') }} LIKE %2$L THEN {{ Dimension('%1$s') }}::integer END IS NULL$$,
    dimension, region)])) ~ '^failed' AS failed
FROM (VALUES ('orders', 'order__region'), ('orders', 'customer__region'),
             ('units_sold', 'order__region')) AS m (metric, dimension),
     unnest(ARRAY['APAC', 'EMEA']) AS region;
SELECT * FROM probes ORDER BY 2, 1;
SET metric_agent.send_whole = off;
SELECT * FROM probes ORDER BY 2, 1;
RESET metric_agent.send_whole;
SELECT metric_query($${"metrics": ["orders"], "where": ["{{ Dimension('customer__email') }}::integer = 1"]}$$)::text
       LIKE '%example.com%';

-- Another region is forbidden by its name or its countries, and suggestions stay within the role.
SELECT ask(:'total' || jsonb_build_object('filters', filters))
FROM unnest(ARRAY['{"order__region": "AMER"}', '{"order__country": ["DE", "JP"]}',
                  '{"customer__country": "US"}', '{"customer__email": "nobody@example.com"}']::jsonb[]) AS filters;
SELECT allowed FROM metric_validate('{"metrics": ["orders"], "filters": {"order__region": "AMRE"}}');
SELECT "values" FROM metric_describe('orders') WHERE name LIKE '%country';
SET SESSION AUTHORIZATION support;
SELECT allowed && '{net_revenue,gross_revenue}' FROM metric_validate('{"metrics": ["net_revenu"]}');
SET SESSION AUTHORIZATION marketing;
SELECT allowed && '{refund__reason}'
FROM metric_validate('{"metrics": ["refunds"], "group_by": ["refund__reasn"]}');
RESET SESSION AUTHORIZATION;

-- For every kind of metric, compared and shared, a lead gets what an owner gets by filtering.
SELECT name, own = filtered AND own LIKE '[[%'
FROM metric_list(),
     LATERAL (SELECT jsonb_build_object('metrics', ARRAY[name], 'share', name = 'orders') ||
                  '{"group_by": ["metric_time__month"], "compare": "previous_year"}',
                     CASE WHEN 'order__region' = ANY (dimensions) THEN 'order' ELSE 'customer' END)
         AS r (request, entity),
     ask('lead_apac', request || '{"filters": {"metric_time__year": 2025}}') AS own,
     ask(request || jsonb_build_object('filters', jsonb_build_object(
         'metric_time__year', 2025, entity || '__region', 'APAC'))) AS filtered
ORDER BY name COLLATE "C";

-- The row filter goes to the warehouse with the rest.
SELECT as_role('lead_emea', $$SELECT metric_sql('{"metrics": ["units_sold"]}')$$);

-- Reading every catalog row is no way round the policies, and a policy that an administrator adds
-- to the catalog binds the functions too.
CREATE ROLE regress_member BYPASSRLS IN ROLE support;
SELECT ask('regress_member', '{"metrics": ["net_revenue"]}');
CREATE POLICY extra ON metric_agent.metrics AS RESTRICTIVE TO finance USING (name <> 'orders');
SELECT ask('finance', :'total');
DROP POLICY extra ON metric_agent.metrics;
SELECT ask('finance', :'total');

-- With no reader, the warehouse's own policy applies through the asker's user mapping.
CREATE ROLE regress_remote LOGIN;
\connect regress_warehouse
GRANT USAGE ON SCHEMA analytics TO regress_remote;
GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO regress_remote;
ALTER TABLE analytics.fct_orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY amer ON analytics.fct_orders TO regress_remote USING (region = 'AMER');
\connect regress_front
ALTER ROLE regress_remote PASSWORD 'remote';
BEGIN;
SELECT count(*) > 0 FROM metric_load(replace(:'layer', 'reader: shop_reader', ''));
GRANT USAGE ON SCHEMA analytics TO analyst;
GRANT SELECT ON ALL TABLES IN SCHEMA analytics TO analyst;
CREATE USER MAPPING FOR analyst SERVER warehouse
    OPTIONS (user 'regress_remote', password 'remote', password_required 'false');
SELECT ask(:'total'), ask('analyst', :'total'), ask('finance', :'total');
SELECT as_role('analyst', $$SELECT "values" FROM metric_describe('orders') WHERE name = 'order__region'$$);
ROLLBACK;
\connect regress_warehouse
DROP OWNED BY regress_remote;
\connect regress_front
DROP ROLE regress_remote;

-- A dropped and recreated role starts with nothing.
SELECT ask('regress_member', :'total');
DROP ROLE regress_member;
CREATE ROLE regress_member;
SELECT ask('regress_member', :'total');
GRANT lead_emea, lead_apac TO regress_member;
SELECT ask('regress_member', :'total');
DROP ROLE regress_member, regress_auditor;
