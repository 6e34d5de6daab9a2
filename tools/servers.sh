# shellcheck shell=bash
# Throwaway PostgreSQL servers that run this checkout's build without installing it.
#
# Source this from the checkout's root and set STATE to a folder made by state_create. Each server
# lives in $STATE/NAME. It trusts connections to its socket, which only we can reach, and wants a
# password on 127.0.0.1. PostgreSQL refuses to run as root, so root runs it as "postgres".

PG_CONFIG=${PG_CONFIG:-pg_config}
PATH=$("$PG_CONFIG" --bindir):$PATH
PG_MAJOR=$("$PG_CONFIG" --version | sed -E 's/^[^0-9]*([0-9]+).*/\1/')

# The caller's own connection settings must not lead us to another cluster.
unset PGHOST PGHOSTADDR PGPORT PGUSER PGDATABASE PGPASSWORD PGSERVICE PGOPTIONS PGSSLMODE PGDATA

die() {
	echo "$*" >&2
	exit 1
}

as_server_user() {
	if ((EUID == 0)); then
		(cd / && setpriv --reuid postgres --regid postgres --clear-groups "$@")
	else
		"$@"
	fi
}

# Makes folder $1, which only the server's user can enter.
private_folder() {
	mkdir -m 700 "$1"
	if ((EUID == 0)); then chown postgres: "$1"; fi
}

# Prepares $STATE, which the caller has just made, and gives its servers a password.
state_create() {
	chmod 711 "$STATE"
	(umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >"$STATE/password")
}

# Stops the servers in $STATE and removes it.
state_destroy() {
	local pid_file
	for pid_file in "$STATE"/*/data/postmaster.pid; do
		if [[ -f $pid_file ]]; then
			as_server_user pg_ctl stop -s -m immediate -D "${pid_file%/*}" 2>/dev/null || true
		fi
	done
	rm -rf "$STATE"
}

# Installs the build, or the Debian package that PACKAGE names, where only our servers look. If
# THROWAWAY_PREFIX holds a PostgreSQL that is itself ours alone, that is its own folders.
stage_extension() {
	if [[ -n ${PACKAGE:-} ]]; then
		dpkg-deb --extract "$PACKAGE" "$STATE/stage"
	elif [[ -n ${THROWAWAY_PREFIX:-} ]]; then
		mkdir -p "$STATE/stage${THROWAWAY_PREFIX%/*}"
		ln -sfn "$THROWAWAY_PREFIX" "$STATE/stage$THROWAWAY_PREFIX"
		(umask 022 && make -s install >&2)
	else
		(umask 022 && make -s install DESTDIR="$STATE/stage" >&2)
	fi
}

staging_settings() {
	if ((PG_MAJOR >= 18)); then
		echo "extension_control_path = '$STATE/stage$("$PG_CONFIG" --sharedir):\$system'"
		echo "dynamic_library_path = '$STATE/stage$("$PG_CONFIG" --pkglibdir):\$libdir'"
	elif [[ -z ${THROWAWAY_PREFIX:-} ]]; then
		echo "extension_destdir = '$STATE/stage'"
	fi
}

# A sanitized library needs its runtime loaded first. That deadlocks in glibc's bindtextdomain(),
# so the server gets an empty one. It never frees at exit, and measures its stack by addresses.
sanitizer_environment() {
	local shim=$STATE/no_translations.so
	[[ -f $shim ]] || gcc -shared -o "$shim" -x c - <<<'void *bindtextdomain(void) { return 0; }'
	echo "LD_PRELOAD=$(gcc -print-file-name=libasan.so):$shim"
	echo ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0:abort_on_error=1
	echo UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
}

# server_ctl NAME start|stop|restart|status|promote [pg_ctl's options]
server_ctl() {
	local home=$STATE/$1 environment=()
	if [[ -n ${SANITIZE:-} ]]; then mapfile -t environment < <(sanitizer_environment); fi
	as_server_user env "${environment[@]}" pg_ctl -s -D "$home/data" -l "$home/log" "${@:2}" </dev/null
}

# Starts server $1, whose data folder exists, on a free port that it then keeps.
server_start_on_free_port() {
	local home=$STATE/$1 port
	for _ in {1..20}; do
		port=$((20000 + RANDOM % 12000))
		printf "port = %d\nunix_socket_directories = '%s'\n" $port "$home" >>"$home/data/postgresql.conf"
		rm -f "$home/log"
		if server_ctl "$1" start 2>/dev/null; then
			echo $port >"$home/port"
			return
		fi
		grep -q 'could not bind' "$home/log" || break
	done
	cat "$home/log" >&2
	die "The $1 server did not start. Before version 18, this needs Debian's or Ubuntu's PostgreSQL."
}

# Creates and starts server $1.
server_create() {
	local home=$STATE/$1
	private_folder "$home"
	as_server_user initdb -D "$home/data" -U postgres -E UTF8 --locale C.UTF-8 --no-sync \
		--auth-local trust --auth-host scram-sha-256 >/dev/null
	cat >>"$home/data/postgresql.conf" <<-END
		listen_addresses = '127.0.0.1'
		timezone = 'UTC'
		fsync = off
		full_page_writes = off
		$(staging_settings)
	END
	server_start_on_free_port "$1"
	server_psql "$1" postgres <<<"ALTER ROLE postgres PASSWORD '$(<"$STATE/password")'"
}

# Points libpq's variables at server $1.
server_use() {
	PGPORT=$(<"$STATE/$1/port")
	PGPASSWORD=$(<"$STATE/password")
	export PGHOST=$STATE/$1 PGPORT PGUSER=postgres PGPASSWORD
}

# server_psql NAME DATABASE [psql's options]: quiet, and stops at the first error.
server_psql() {
	(server_use "$1" && psql -X -q -v ON_ERROR_STOP=1 -d "$2" "${@:3}")
}

# server_url NAME DATABASE
server_url() {
	echo "postgresql://postgres:$(<"$STATE/password")@127.0.0.1:$(<"$STATE/$1/port")/$2"
}

# shop_create SCALE: the demo shop's servers, "warehouse" and "front", as yet without the extension.
shop_create() {
	server_create warehouse
	server_psql warehouse postgres -c 'CREATE DATABASE warehouse'
	server_psql warehouse warehouse -v scale="$1" -f semantic/shop/warehouse.sql -f - <<-'END'
		\getenv password PGPASSWORD
		CREATE ROLE shop_front LOGIN PASSWORD :'password' IN ROLE pg_read_all_data;
	END
	server_create front
	server_psql front postgres -c 'CREATE DATABASE shop'
	server_psql front shop -v host=127.0.0.1 -v port="$(<"$STATE/warehouse/port")" \
		-v dbname=warehouse -v user=shop_front -c '\getenv password PGPASSWORD' -f semantic/shop/front.sql
}
