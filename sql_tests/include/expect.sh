# shellcheck shell=bash
# Assertions for the tests that are shell scripts.

sql() {
	psql -XAtq -v ON_ERROR_STOP=1 -c "$1"
}

# expect WHAT WANTED GOT
expect() {
	[[ $2 == "$3" ]] && return
	printf '%s: expected\n%s\nbut got\n%s\n' "$1" "$2" "$3" >&2
	exit 1
}

# expect_run STATUS PATTERN COMMAND...: its exit status, and a regular expression for its output.
expect_run() {
	local output status=0
	output=$("${@:3}" 2>&1) || status=$?
	[[ $status == "$1" && $output =~ $2 ]] && return
	printf '%s: expected status %s and /%s/, but got %s and\n%s\n' "${*:3}" "$1" "$2" $status "$output" >&2
	exit 1
}
