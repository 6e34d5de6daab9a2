#!/bin/bash
# A cancel at any stage stops the call, and leaves the connection and the layer as they were.
source sql_tests/include/checks.sh
psql -X -q -v ON_ERROR_STOP=1 -f sql_tests/include/shop.sql >/dev/null

question=$(asking 'units sold of tents in May 2026')
units=$(sql regress_warehouse "SELECT format('[[%s]]', sum(quantity))
	FROM analytics.fct_order_lines l JOIN analytics.fct_orders USING (order_id) JOIN analytics.dim_products USING (product_id)
	WHERE category = 'Tents' AND status <> 'cancelled' AND l.order_date_local BETWEEN '2026-05-01' AND '2026-05-31'")
holder="FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
waiter="FROM pg_stat_activity WHERE wait_event_type = 'Lock'"

# cancel_at STAGE DATABASE TABLE: a lock on the table holds the call at that stage.
cancel_at() {
	local asker
	sql "$2" "BEGIN; LOCK $3; SELECT pg_sleep(60)" >/dev/null &
	await postgres "count(*) > 0 $holder"
	PGAPPNAME=asker sql regress_front "$question" "$question" >build/results/cancel.asked &
	asker=$!
	await postgres "count(*) > 0 $waiter"
	sql postgres "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = 'asker'" >/dev/null
	until [[ -s build/results/cancel.asked ]]; do sleep 0.02; done
	sql postgres "SELECT pg_cancel_backend(pid) $holder" >/dev/null
	wait $asker
	same "cancelled while $1" "$(cat build/results/cancel.asked)" \
		"ERROR:  canceling statement due to user request"$'\n'"$units"
}

cancel_at "reading the layer" regress_front metric_agent.metrics
cancel_at "indexing values" regress_warehouse analytics.dim_products
cancel_at "reading a feed's load" regress_warehouse analytics.fct_orders
cancel_at "running the statement" regress_warehouse analytics.fct_order_lines
cancel_at "writing the receipt" regress_front metric_agent.receipts

# Between those, ever longer timeouts land wherever the call has got to.
exported=$(sql regress_front 'SELECT md5(metric_export())')
output=$(
	for call in "metric_load(:'layer')" "metric_ask('top 3 countries by revenue in 2025')" \
		'metric_check()' 'metric_refresh()' 'metric_export()' "metric_grade('dev')"; do
		for milliseconds in 1 2 3 4 6 8 12 16 24 32; do
			echo "SET statement_timeout = $milliseconds \\; SELECT FROM $call OFFSET 1000000 \\; RESET statement_timeout;"
		done
	done | psql -X -qAt -v VERBOSITY=terse -v layer="$(tools/layer-text semantic/shop)" \
		-d regress_front -f - -c 'SELECT md5(metric_export())' -c "$question" 2>&1 | sed 's/^psql:[^ ]* //' | uniq
)
same "cancelled at sixty moments" "$output" "ERROR:  canceling statement due to statement timeout
$exported
$units"
await postgres "count(*) = 0 FROM pg_stat_activity WHERE datname = 'regress_warehouse'"
