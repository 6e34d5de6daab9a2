#!/bin/bash
# A library refuses another version's catalog, and an upgraded database agrees with a fresh one.
#
# Each release's script is kept in sql_tests/released/. Version 0 stands in for one more: it has
# today's objects, and an upgrade script that changes nothing.
source sql_tests/include/checks.sh
shopt -s nullglob
own_servers
version=$(sed -n "s/^default_version = '\(.*\)'/\1/p" metric_agent.control)
scripts=$STATE/stage$("$PG_CONFIG" --sharedir)/extension
install -m 644 /dev/null "$scripts/metric_agent--0--$version.sql"
install -m 644 "sql/metric_agent--$version.sql" "$scripts/metric_agent--0.sql"
server_create front
server_use front

psql -X -q -v ON_ERROR_STOP=1 -d postgres -f sql_tests/include/subscriptions.sql >/dev/null
fresh=$(definitions regress_front)
like "the definitions are read" "$fresh" 'FUNCTION public.metric_ask'

for script in "$scripts/metric_agent--0.sql" sql_tests/released/*.sql; do
	[[ $script == "$scripts"/* ]] || install -m 644 "$script" "$scripts"
	old=$(basename "${script##*--}" .sql)
	createdb "from_$old"
	sql "from_$old" "CREATE EXTENSION metric_agent VERSION '$old'" 'ALTER EXTENSION metric_agent UPDATE'
	same "upgraded from $old" "$(definitions "from_$old")" "$fresh"
done

question=$(asking 'billings for January 2026')
billed=$(sql regress_front "SELECT jsonb_build_array(jsonb_build_array(sum(amount_usd))) FROM billing.invoices
	WHERE status <> 'void' AND to_char(issued_at AT TIME ZONE 'America/Chicago', 'YYYY-MM') = '2026-01'")
refusal="ERROR:  the metric_agent library is version $version, but this database has version 0"
sql regress_front "UPDATE pg_extension SET extversion = '0' WHERE extname = 'metric_agent'"
same "a load is refused" "$(sql regress_front "SELECT metric_load('')")" "$refusal"
same "a question is refused until the upgrade, and then answered" \
	"$(sql regress_front "SET metric_agent.now = '2026-03-10'" "$question" 'ALTER EXTENSION metric_agent UPDATE' "$question")" \
	VERSION_MISMATCH$'\n'"$billed"
