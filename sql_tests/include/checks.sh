# shellcheck shell=bash
# Assertions for the tests that are scripts. They stop at the first that fails.
set -euo pipefail

# sql DATABASE STATEMENT...: runs each in one connection, and prints bare values and errors.
sql() {
	local statement commands=()
	for statement in "${@:2}"; do commands+=(-c "$statement"); done
	timeout 60 psql -X -qAt -v VERBOSITY=terse -d "$1" "${commands[@]}" 2>&1 || true
}

# same WHAT ACTUAL EXPECTED
same() {
	diff -u --label expected --label actual <(echo "$3") <(echo "$2") || { echo "not ok: $1" && exit 1; }
	echo "ok: $1"
}

# like WHAT ACTUAL PATTERN
like() {
	[[ $2 =~ $3 ]] || { printf 'not ok: %s\n%s\ndoes not match %s\n' "$1" "$2" "$3" && exit 1; }
	echo "ok: $1"
}

# await DATABASE CONDITION
await() {
	local deadline=$((SECONDS + 30))
	until [[ $(sql "$1" "SELECT $2") == t ]]; do
		((SECONDS < deadline)) || { echo "not ok: still waiting for $2" && exit 1; }
		sleep 0.05
	done
}

# A statement that prints the rows that answer a question, or else why there are none.
asking() {
	echo "SELECT coalesce(a ->> 'rows', a #>> '{failure,code}', a #>> '{decline,kind}', a ->> 'status')
	      FROM metric_answer('$1') a"
}

definitions() {
	psql -X -q -v ON_ERROR_STOP=1 -d "$1" -f sql_tests/include/definitions.psql
}

# For tests with servers of their own, which are removed at exit.
own_servers() {
	# shellcheck source=tools/servers.sh
	source tools/servers.sh
	STATE=$(mktemp -d "${TMPDIR:-/tmp}/metric_agent-test-XXXXXX")
	trap state_destroy EXIT
	state_create
	stage_extension
}
