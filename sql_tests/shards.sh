#!/bin/bash
# A warehouse whose orders and order lines are split between two servers gives the same answers as
# one that is whole, and each server aggregates its own rows.
source sql_tests/include/checks.sh
own_servers
shop_create 0.2
server_create annex
server_psql annex postgres -v scale=0.2 -f semantic/shop/warehouse.sql
server_use front

server_psql front shop -v port="$(<"$STATE/annex/port")" >/dev/null <<-'END'
	CREATE EXTENSION metric_agent;
	\set layer `tools/layer-text semantic/shop`
	SELECT metric_load(:'layer' || $$
	---
	metric: {name: units_ordered, type: simple, type_params: {measure: line_quantity}}$$);
	CREATE VIEW answers AS
	SELECT request, metric_query(request) -> 'rows' AS rows
	FROM (SELECT jsonb_build_object('metrics', ARRAY[name]) || shape AS request
	      FROM metric_list(),
	           (VALUES ('{"filters": {"metric_time__year": 2025}}'::jsonb),
	                   ('{"group_by": ["order__channel"], "filters": {"metric_time__year": 2025}}'),
	                   ('{"group_by": ["product__category"]}'),
	                   ('{"group_by": ["metric_time__fiscal_quarter"]}'),
	                   ('{"group_by": ["metric_time__month"], "compare": "previous_year",
	                      "filters": {"metric_time__year": 2025}}')) AS shapes (shape)) AS requests;
	CREATE TABLE unsharded AS SELECT * FROM answers WHERE rows IS NOT NULL AND rows <> 'null';

	\getenv password PGPASSWORD
	CREATE SERVER annex FOREIGN DATA WRAPPER postgres_fdw
	    OPTIONS (host '127.0.0.1', port :'port', dbname 'postgres', async_capable 'true');
	ALTER SERVER warehouse OPTIONS (async_capable 'true');
	CREATE USER MAPPING FOR shop_reader SERVER annex OPTIONS (user 'postgres', password :'password');
	SELECT format($$
	    ALTER FOREIGN TABLE analytics.%1$s RENAME TO %1$s_early;
	    CREATE TABLE analytics.%1$s (LIKE analytics.%1$s_early) PARTITION BY RANGE (order_date_local);
	    ALTER TABLE analytics.%1$s ATTACH PARTITION analytics.%1$s_early
	        FOR VALUES FROM (MINVALUE) TO ('2025-06-15');
	    CREATE FOREIGN TABLE analytics.%1$s_late PARTITION OF analytics.%1$s
	        FOR VALUES FROM ('2025-06-15') TO (MAXVALUE) SERVER annex OPTIONS (table_name '%1$s');
	    GRANT SELECT ON analytics.%1$s TO shop_reader$$, name)
	FROM unnest('{fct_orders,fct_order_lines}'::text[]) AS name
	\gexec
END
for table in fct_orders fct_order_lines; do
	server_psql warehouse warehouse -c "DELETE FROM analytics.$table WHERE order_date_local >= '2025-06-15'"
	server_psql annex postgres -c "DELETE FROM analytics.$table WHERE order_date_local < '2025-06-15'"
done

scans() {
	sql shop "SELECT string_agg(trim(line, ' ->'), '; ') FROM metric_plan('$1') AS line
	          WHERE line ~ 'Relations: |Foreign Scan on'"
}

like "most requests have an answer" "$(sql shop 'SELECT count(*) FROM unsharded')" '^[4-7][0-9]$'
same "the shards give the same rows" "$(sql shop 'SELECT request FROM unsharded
	JOIN answers USING (request) WHERE unsharded.rows IS DISTINCT FROM answers.rows')" ""
like "each aggregates its own" "$(scans '{"metrics": ["net_revenue"], "group_by": ["order__channel"]}')" \
	'^Relations: Aggregate on [^;]*_early[^;]*; Relations: Aggregate on [^;]*_late[^;]*$'
like "reference data is joined to their totals" \
	"$(scans '{"metrics": ["units_ordered"], "group_by": ["product__category"]}')" \
	'^(Relations: Aggregate on [^;]*; ){2}Foreign Scan on analytics.dim_products p$'
like "a period reads only its shard" \
	"$(scans '{"metrics": ["orders"], "filters": {"metric_time__month": "2026-03"}}')" \
	'^Relations: Aggregate on [^;]*_late[^;]*$'
like "a check names the join that fetches rows" \
	"$(sql shop "SELECT message FROM metric_check('shipping') WHERE object = 'units_sold'")" \
	'fetches the rows'

server_ctl annex stop
like "a shard that is down gives no number" "$(sql shop "$(asking 'orders in 2025')")" '^[A-Z_]+$'
