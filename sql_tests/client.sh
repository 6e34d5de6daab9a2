#!/bin/bash
# The metric-agent program, from connecting a warehouse to asking it, as a new user would.
set -euo pipefail
source sql_tests/include/expect.sh

work=$(mktemp -d)
cleanup() {
	rm -rf "$work"
	psql -Xq -d postgres -c 'DROP DATABASE regress_client WITH (FORCE)' \
		-c 'DROP DATABASE regress_store WITH (FORCE)' -c 'DROP DATABASE IF EXISTS regress_latin' \
		-c 'DROP ROLE IF EXISTS regress_reader, regress_owner'
}
trap cleanup EXIT
psql -Xq -c 'CREATE DATABASE regress_client' -c 'CREATE DATABASE regress_store'
export PGDATABASE=regress_client LC_ALL=C.UTF-8

store() {
	PGDATABASE=regress_store sql "$1"
}

store "CREATE SCHEMA store;
	CREATE TABLE store.sales (id integer, sold_on date, kiosk text, amount numeric, old integer);
	INSERT INTO store.sales VALUES (1, '2025-01-05', '=1+1', 10.50), (2, '2025-01-06', 'say \"é\", twice', -3),
		(3, '2025-02-01', E'bell\\x07\\u009b', 123456789012345678901234.5)"

expect_run 0 'Usage: metric-agent' metric-agent --help
expect_run 0 'Usage: metric-agent' metric-agent '-?'
expect_run 64 'unknown command "asc"' metric-agent asc
expect_run 64 'one argument: a question' metric-agent ask two words
expect_run 64 '--baseline is not an option of ask' metric-agent ask --baseline x q
expect_run 64 '--format takes' metric-agent ask --format xml q
expect_run 2 'regress_absent" does not exist' metric-agent -d regress_absent ask q
expect_run 1 'does not have the extension' metric-agent ask q

# connect
url=postgresql://$PGUSER@127.0.0.1:$PGPORT/regress_store
connect=(metric-agent connect --reader regress_reader "$url")
expect_run 1 'password is missing' "${connect[@]}"
expect_run 1 'could not connect' env METRIC_AGENT_WAREHOUSE_PASSWORD=wrong "${connect[@]}"
expect 'a failed connect leaves nothing' 0 "$(sql "SELECT count(*) FROM pg_foreign_server")"
expect_run 0 'store.sales: imported' env METRIC_AGENT_WAREHOUSE_PASSWORD="$PGPASSWORD" "${connect[@]}"
expect_run 0 'No table or column has changed' "${connect[@]}"
sql 'CREATE VIEW depends_on_sales AS SELECT id FROM store.sales'
store "ALTER TABLE store.sales DROP old, ADD \"New\" boolean, ALTER kiosk TYPE varchar(40);
	CREATE DOMAIN store.mood AS text; CREATE TABLE store.moods (mood store.mood)"
expect_run 1 'type "store.mood" does not exist.*leave its table out' "${connect[@]}"
expect 'changed columns' 'store.sales: column old dropped
store.sales: column kiosk is now character varying(40)
store.sales: column "New" added' "$("${connect[@]}" --except moods)"
connect+=(--except moods)
store "CREATE TYPE size AS ENUM ('M'); CREATE TYPE unused AS ENUM (); CREATE TABLE store.cups (sizes size[])"
expect 'an enum' 'public.size: type created
store.cups: imported' "$("${connect[@]}")"
store "ALTER TYPE size ADD VALUE 'S' BEFORE 'M'; ALTER TYPE size ADD VALUE 'L'"
expect_run 0 "size: value 'S' added" "${connect[@]}"
expect 'its order' '{S,M,L}' "$(sql 'SELECT enum_range(NULL::size)')"
expect_run 1 'password is missing' metric-agent connect --reader regress_reader "${url/$PGUSER@/another@}"
expect 'the reader reads' 3 "$(sql 'SET ROLE regress_reader; SELECT count(*) FROM store.sales')"

# load, from a folder as Windows and dbt leave it
mkdir -p "$work/layer/models" "$work/layer/target"
printf '\xef\xbb\xbf' >"$work/layer/models/sales.YML"
sed 's/$/\r/' >>"$work/layer/models/sales.YML" <<'END'
semantic_models:
  - name: sales
    model: ref('sales')
    defaults: {agg_time_dimension: sold_on}
    entities: [{name: sale, type: primary, expr: id}]
    dimensions:
      - {name: sold_on, type: time, type_params: {time_granularity: day}}
      - {name: kiosk, type: categorical}
    measures: [{name: takings, agg: sum, expr: amount}]
metrics:
  - {name: takings, type: simple, type_params: {measure: takings}}
END
cat >"$work/layer/agent.yaml" <<'END'
metric_agent:
  reader: regress_reader
  feeds: [{name: tills, static: true, models: [sales]}]
  blocks:
    - {name: report, owner: me, request: {metrics: [takings], group_by: [sale__kiosk]}, questions: [takings per kiosk]}
  golden:
    - {id: january, split: dev, expect: answer, question: takings in January 2025, sql: SELECT 7.50}
    - {id: weather, split: dev, expect: unanswerable, question: takings when it rained}
END
echo 'not: [yaml' >"$work/layer/target/junk.yml"
printf -- '--- # file: x.yml\nnot: [yaml\n' >"$work/layer/notes.md"
layer=("$work/layer" --schema store)
expect_run 0 'added: metric takings.*0 problems. Nothing was loaded' metric-agent check "${layer[@]}"
expect_run 1 'NO_LAYER' metric-agent ask takings
expect_run 0 'Loaded .*metrics: 1' metric-agent load "${layer[@]}"
expect_run 1 'could not read' metric-agent load "$work/absent"
expect_run 1 'holds no .yml' metric-agent load "$(mktemp -d -p "$work")"
printf 'caf\xe9: 1\n' >"$work/layer/latin.yml"
expect_run 1 'latin.yml" is not UTF-8' metric-agent load "${layer[@]}"
printf 'metric_agent:\n  raeder: x\n' >"$work/layer/latin.yml"
expect_run 1 'latin.yml.{1,7}2.*raeder' metric-agent check "${layer[@]}"
rm "$work/layer/latin.yml"

# ask
expect_run 0 '^Takings came to 7.50\.' metric-agent ask 'takings in January 2025'
expect_run 4 '^Declined: ' metric-agent ask 'takings when it rained'
expect_run 3 'metric-agent ask --reply-to [0-9a-f-]{36} 1' metric-agent ask 'which kiosk had the highest takings?'
expect csv '"sale__kiosk","takings"
"'\''=1+1",10.50
"bell\x07\x9B",123456789012345678901234.5
"say ""é"", twice",-3' "$(metric-agent ask --format csv 'takings by kiosk')"
expect 'csv for a decline' '' "$(metric-agent ask --format csv 'takings when it rained' 2>/dev/null)"
expect_run 0 '\["bell\\u0007\\u009B", 123456789012345678901234.5\]' metric-agent ask --format json 'takings by kiosk'
expect_run 0 '---  ---' env LC_ALL=C metric-agent ask 'takings by kiosk'
expect_run 1 'could not write the output' bash -c 'metric-agent ask takings >/dev/full'

# check and score, as an owner who is no superuser
sql "CREATE ROLE regress_owner LOGIN IN ROLE regress_reader; SELECT metric_add_owner('regress_owner')" >/dev/null
score=(metric-agent -U regress_owner score "${layer[@]}")
expect_run 0 'No metric or stored question would change.*Graded 2: 2 correct' "${score[@]}" --save "$work/baseline.json"
receipts=$(sql 'SELECT count(*) FROM metric_agent.receipts')
sed -i '/name: report/d' "$work/layer/agent.yaml"
expect_run 0 'changed: sample question \(takings per kiosk\): semantic, was certified' metric-agent check "${layer[@]}"
expect 'a trial leaves no receipt' "$receipts" "$(sql 'SELECT count(*) FROM metric_agent.receipts')"
sed -i 's/expr: amount/expr: abs(amount)/' "$work/layer/models/sales.YML"
expect_run 0 'changed: metric takings: its SQL.changed: question january' metric-agent check "${layer[@]}"
expect_run 0 'wrong january' "${score[@]}"
expect_run 1 'newly wrong january \(was correct\)' "${score[@]}" --baseline "$work/baseline.json" --save "$work/baseline.json"
expect_run 0 '"january": "correct"' cat "$work/baseline.json"
echo '{"january": "wrong"}' >"$work/baseline.json"
expect_run 0 '0 problems' "${score[@]}" --baseline "$work/baseline.json"
expect_run 1 'is not a baseline' "${score[@]}" --baseline "$work/layer/agent.yaml"
expect_run 0 '^Takings came to 7.50\.' metric-agent ask 'takings in January 2025'
sed -i 's/abs(amount)/amonut/' "$work/layer/models/sales.YML"
expect_run 1 'amonut' metric-agent check "${layer[@]}"

# A trial that is under way keeps no asker waiting, and shows none its layer.
sed -i 's/amonut/abs(amount)/' "$work/layer/models/sales.YML"
expect 'asking during a trial' '"takings"
7.50' "$(psql -XAtq -v ON_ERROR_STOP=1 -v layer="$(cat "$work/layer/agent.yaml" && echo --- && tail -c +4 "$work/layer/models/sales.YML")" <<'END'
BEGIN;
SELECT count(*) FROM metric_load(:'layer', '{"schema": "store"}') \gset
SELECT metric_agent.meanings() \gset
SELECT count(*) FROM metric_check() \gset
\! PGOPTIONS='-c lock_timeout=2s' metric-agent ask --format csv 'takings in January 2025'
ROLLBACK;
END
)"

# In another encoding, a character that it lacks matters only in the layer's own files.
createdb -T template0 -E LATIN1 --locale C regress_latin
export PGDATABASE=regress_latin PGCLIENTENCODING=UTF8
sql "CREATE EXTENSION metric_agent; CREATE TABLE ventes (\"région\" text, montant numeric);
	INSERT INTO ventes VALUES ('Île-de-France', 5), ('Corse', 7)"
mkdir "$work/latin"
sql "SELECT metric_draft_layer('public')" >"$work/latin/layer.yml"
echo '# 💶' >"$work/latin/README.md"
expect_run 0 'Loaded' metric-agent load "$work/latin"
expect_run 0 '"Île-de-France",5' metric-agent ask --format csv 'montant by région in Île-de-France'
mv "$work/latin/README.md" "$work/latin/euro.yml"
expect_run 1 'euro.yml" has a character.*LATIN1' metric-agent load "$work/latin"
