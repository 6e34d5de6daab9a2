#!/bin/bash
# "make install" puts the client on the PATH, and "make uninstall" removes what it installed.
set -euo pipefail
source sql_tests/include/expect.sh

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
client=$("${PG_CONFIG:-pg_config}" --bindir)/metric-agent
link=$stage/links/metric-agent

make -s install DESTDIR="$stage"
expect 'a staged install makes no link' '' "$(find "$stage" -type l)"
if [[ $client == /usr/lib/postgresql/* ]]; then
	expect_run 0 "ln -sf '$client' '/usr/local/bin/metric-agent'" make -n install
fi

make -s install DESTDIR="$stage" LINKDIR=/links
expect 'the link' "$client" "$(readlink "$link")"
make -s uninstall DESTDIR="$stage" LINKDIR=/links
expect 'nothing is left' '' "$(find "$stage" ! -type d)"

ln -s /another/version/metric-agent "$link"
make -s uninstall DESTDIR="$stage" LINKDIR=/links
expect "another version's link stays" /another/version/metric-agent "$(readlink "$link")"
