#!/bin/bash
# A run whose receipt is not committed leaves one line in the server's log, and no other run does.
set -euo pipefail
source sql_tests/include/expect.sh

psql -Xq -v ON_ERROR_STOP=1 -f sql_tests/include/shop.sql >/dev/null
export PGDATABASE=regress_front
log=$(sql "SELECT current_setting('data_directory')")/../log

# Each run is marked by its limit.
run() {
	echo "SELECT metric_query('{\"metrics\": [\"orders\"], \"limit\": $1}');"
}

logged() {
	grep "metric_agent receipt: .*\"limit\": $1\b" "$log" | grep -o '"status": "[a-z]*"' || true
}

psql -Xq >/dev/null 2>&1 <<-END
	BEGIN; $(run 9001) SAVEPOINT s; $(run 9002) ROLLBACK TO s; COMMIT;
	BEGIN; SAVEPOINT s; $(run 9003) RELEASE s; ROLLBACK;
	BEGIN READ ONLY; $(run 9004) ROLLBACK;
	SELECT * FROM metric_rows('{"metrics": ["ordrs"], "limit": 9005}') AS answer(n bigint);
	BEGIN; $(run 9006)
END
expect committed '' "$(logged 9001)"
expect 'rolled back to a savepoint' '"status": "answered"' "$(logged 9002)"
expect 'rolled back' '"status": "answered"' "$(logged 9003)"
expect read-only '"status": "answered"' "$(logged 9004)"
expect raised '"status": "rejected"' "$(logged 9005)"

psql -Xq >/dev/null 2>&1 <<-END || true
	\\connect regress_warehouse
	BEGIN;
	LOCK analytics.fct_orders;
	\\! psql -Xq -c 'SET statement_timeout = 300' -c "$(run 9007 | sed 's/"/\\"/g')"
END
expect disconnected '"status": "answered"' "$(logged 9006)"
expect cancelled '"status": "interrupted"' "$(logged 9007)"
expect stored 9001 "$(sql "SELECT document #>> '{request,limit}' FROM metric_agent.receipts")"

# A commit waits for the disk unless receipts are all that it holds.
is_flushed() {
	psql -XAtq -v ON_ERROR_STOP=1 <<-END | tail -1
		$(run 1)
		BEGIN; $1
		SELECT pg_current_wal_insert_lsn() AS written \\gset
		COMMIT;
		SELECT pg_current_wal_flush_lsn() > :'written';
	END
}
expect 'a write before' t "$(is_flushed "CREATE TABLE before (); $(run 1)")"
expect 'a write after' t "$(is_flushed "$(run 1) CREATE TABLE after ();")"
expect 'a write between' t "$(is_flushed "$(run 1) CREATE TABLE middle (); $(run 1)")"
expect 'on request' t "$(is_flushed "SET LOCAL metric_agent.flush_receipts = on; $(run 1)")"
sql 'CREATE SEQUENCE tickets; CREATE TABLE kept (answer jsonb)'
expect 'a write of the answer' t "$(is_flushed "INSERT INTO kept $(run 1)")"
expect 'a sequence' t "$(is_flushed "$(run 1) SELECT nextval('tickets');")"
expect 'a write in a subtransaction' t "$(is_flushed "$(run 1) SAVEPOINT s; DELETE FROM kept; RELEASE s; $(run 1)")"
expect 'the next transaction' t "$(is_flushed 'CREATE TABLE later ();')"
expect 'a later commit in one statement' t "$(is_flushed "COMMIT;
	DO \$\$ BEGIN PERFORM metric_query('{}'); COMMIT; ASSERT current_setting('synchronous_commit') = 'on';
	CREATE TABLE last (); END \$\$; BEGIN; DROP TABLE last;")"

# The WAL writer could flush any one commit just in time.
expect 'receipts alone' f "$(for _ in 1 2 3; do is_flushed "$(run 1)"; done | sort | head -1)"
