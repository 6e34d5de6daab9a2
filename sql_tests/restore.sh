#!/bin/bash
# A database restored from any of pg_dump's formats has all that the original had.
source sql_tests/include/checks.sh

# A line for each of the extension's tables, but for caches.
contents() {
	psql -X -qAt -v ON_ERROR_STOP=1 -d "$1" <<-'END'
		SELECT format('SELECT %L, count(*), md5(string_agg(t::text, '''' ORDER BY t::text)) FROM %s t',
		              relname, oid::regclass)
		FROM pg_class
		WHERE relnamespace = 'metric_agent'::regnamespace AND relkind = 'r' AND relname !~ '^(lookups|embeddings|rollup.*)$'
		ORDER BY relname
		\gexec
	END
}

behaviour() {
	sql "$1" "SET metric_agent.now = '2026-07-02 09:00+00'" 'SELECT md5(metric_export())' \
		"SELECT metric_answer('COGS by category for March 2026') ->> 'lane'" \
		"SELECT last_value FROM metric_agent.drafts_id_seq" \
		'SET ROLE lead_emea' "$(asking 'orders in May 2026')" "$(asking 'orders from Japan in May 2026')" \
		'SET ROLE support' "$(asking 'revenue in May 2026')" 'SELECT count(*) FROM metric_agent.metrics' \
		'SET ROLE regress_restored_owner' 'SELECT md5(metric_export())'
}

psql -X -q -v ON_ERROR_STOP=1 -f sql_tests/include/shop.sql >/dev/null
sql regress_front 'CREATE ROLE regress_restored_owner' "SELECT metric_add_owner('regress_restored_owner')"
psql -X -q -v ON_ERROR_STOP=1 -d regress_front >/dev/null <<-'END'
	INSERT INTO metric_agent.drafts (question, asked_by, fingerprint, block)
	VALUES ('total discount', 'finance', 'f', '{"sql": "SELECT sum(discount_eur) FROM analytics.fct_orders"}');
END
expected_behaviour=$(behaviour regress_front)
like "the original answers, and refuses" "$expected_behaviour" $'certified\n1\n\\[\\[[0-9]+\\]\\]\nforbidden\nforbidden'
expected_contents=$(contents regress_front)
for table in metrics policies golden_questions owners blocks drafts receipts; do
	like "the original has $table" "$expected_contents" "$table\\|[1-9]"
done

dump=build/results/restore.dump
for format in plain custom directory; do
	createdb regress_restored
	rm -rf $dump
	pg_dump --format $format --file $dump regress_front
	case $format in
	plain) psql -X -q -v ON_ERROR_STOP=1 -d regress_restored -f $dump >/dev/null ;;
	custom) pg_restore -d regress_restored $dump ;;
	# Parallel jobs ignore the order that an extension's foreign keys need.
	directory) PGOPTIONS='-c session_replication_role=replica' pg_restore --jobs 2 -d regress_restored $dump ;;
	esac
	same "$format: definitions" "$(definitions regress_restored)" "$(definitions regress_front)"
	same "$format: contents" "$(contents regress_restored)" "$expected_contents"
	same "$format: answers" "$(behaviour regress_restored)" "$expected_behaviour"
	dropdb regress_restored
done
sql regress_front 'DROP OWNED BY regress_restored_owner' 'DROP ROLE regress_restored_owner'
