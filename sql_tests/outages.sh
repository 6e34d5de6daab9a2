#!/bin/bash
# Answers on a standby, and what is left when a load is killed or the warehouse fails.
source sql_tests/include/checks.sh
own_servers
shop_create 0.2
server_psql front shop -c 'CREATE EXTENSION metric_agent'
server_use front

layer=$(tools/layer-text semantic/shop)
relabelled=${layer/The number of orders placed/A count of orders}
question=$(asking 'web orders in May 2026')
orders=$(sql shop "SELECT format('[[%s]]', count(*)) FROM analytics.fct_orders
	WHERE channel = 'web' AND order_date_local BETWEEN '2026-05-01' AND '2026-05-31'")

load() {
	psql -X -q -v ON_ERROR_STOP=1 -d shop >/dev/null <<<"SELECT metric_load(\$layer\$$1\$layer\$)"
}

on_warehouse() {
	(server_use warehouse && sql warehouse "$@")
}

# Runs a shell command between two statements of one connection.
between() {
	echo "\\! $*"
}

load "$layer"
exported=$(sql shop 'SELECT md5(metric_export())')

echo "A standby, whose value index is still empty"
private_folder "$STATE/standby"
as_server_user pg_basebackup -D "$STATE/standby/data" --write-recovery-conf --checkpoint fast --no-sync
server_start_on_free_port standby
same "a read-only transaction answers" "$(sql shop 'BEGIN READ ONLY' "$question" COMMIT)" "$orders"
(
	server_use standby
	same "the standby answers" "$(sql shop 'SET ROLE analyst' "$question")" "$orders"
	same "it keeps to the policies" "$(sql shop 'SET ROLE support' "$(asking 'revenue in 2025')")" forbidden
	like "its log has the receipt" "$(cat "$STATE/standby/log")" 'receipt.*web orders in May 2026'
	like "it refuses a load" "$(sql shop "SELECT metric_load('')")" 'read-only|recovery'
)
definition="SELECT definition FROM metric_list() WHERE name = 'orders'"
(
	server_use standby
	sql shop "$definition" "DO \$\$ BEGIN
		WHILE NOT EXISTS (SELECT FROM metric_agent.metrics WHERE description LIKE 'A count of%') LOOP
			PERFORM pg_sleep(0.02);
		END LOOP; END \$\$" "$definition" >"$STATE/seen"
) &
(server_use standby && await shop "count(*) > 0 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
load "$relabelled"
wait $!
like "an open connection on it follows a load" "$(cat "$STATE/seen")" '^The number of orders.*A count of orders'
server_ctl standby stop -m immediate
load "$layer"

echo "A load that is killed once it has written most of the catalog"
sql shop "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); END'" \
	'CREATE TRIGGER stall AFTER INSERT ON metric_agent.golden_questions EXECUTE FUNCTION stall()'
stalled="FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
for signal in INT TERM KILL; do
	load "$relabelled" 2>/dev/null &
	await shop "count(*) > 0 $stalled"
	same "askers do not wait for it" "$(sql shop "$question")" "$orders"
	kill -$signal "$(sql shop "SELECT pid $stalled")"
	wait $! || true
	await shop "count(*) = 0 $stalled"
	same "the layer survives SIG$signal" "$(sql shop 'SELECT md5(metric_export())' "$question")" "$exported"$'\n'"$orders"
done
sql shop 'DROP TRIGGER stall ON metric_agent.golden_questions'

echo "A warehouse that changes, hangs or stops"
on_warehouse 'ALTER TABLE analytics.fct_orders RENAME order_date_local TO order_day'
same "a renamed column is a failure" "$(sql shop "$question")" COLUMN_NOT_FOUND
like "metric_check names it" "$(sql shop 'SELECT * FROM metric_check()')" order_date_local
on_warehouse 'ALTER TABLE analytics.fct_orders RENAME order_day TO order_date_local'

postmaster=$(head -1 "$STATE/warehouse/data/postmaster.pid")
processes="$postmaster \$(cat /proc/$postmaster/task/$postmaster/children)"
trap 'eval "kill -CONT $processes" 2>/dev/null || true; state_destroy' EXIT
same "a hang ends in a timeout, on an open connection and a new one, and then passes" \
	"$(sql shop "$question" "SET metric_agent.timeout = '200ms'" "$(between kill -STOP "$processes")" \
		"$question" "$question" 'RESET metric_agent.timeout' "SET statement_timeout = '200ms'" "$question" \
		'RESET statement_timeout' "$(between kill -CONT "$processes")" "$question")" \
	"$orders
TIMEOUT
TIMEOUT
ERROR:  canceling statement due to statement timeout
$orders"

export STATE
warehouse_ctl="bash -c 'source tools/servers.sh && server_ctl warehouse \$0 -m fast'"
same "one connection outlives a restart and a stop" \
	"$(sql shop "$question" "$(between "$warehouse_ctl" restart)" "$question" \
		"$(between "$warehouse_ctl" stop)" "$question" "$(between "$warehouse_ctl" start)" "$question")" \
	"$orders
$orders
WAREHOUSE_UNAVAILABLE
$orders"
