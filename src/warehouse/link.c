/*
 * link.c
 *		One connection per user mapping, under postgres_fdw's password rules.
 *
 * A connection is idle between calls and holds no transaction, so there is nothing to commit or
 * abort. One that is interrupted is closed. Every wait can be cancelled.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "commands/defrem.h"
#include "common/string.h"
#include "libpq-fe.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/latch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/wait_event.h"

#include "common/strings.h"
#include "warehouse/link.h"
#include "warehouse/placement.h"

typedef struct Link
{
	Oid mapping;
	PGconn *connection; /* or NULL */
	PGresult *result;	/* the one being read, so that an error cannot leak it */
	bool is_outdated;
	bool stops_on_close; /* the server gives up a statement soon after the socket closes */
} Link;

typedef enum Exchange
{
	EXCHANGE_DONE,
	EXCHANGE_NOT_UNDERSTOOD,
	EXCHANGE_BROKEN /* the connection was lost before any row came */
} Exchange;

static List *links = NIL;

static bool
needs_password(const UserMapping *mapping)
{
	DefElem *required = option_named(mapping->options, "password_required");

	return !superuser_arg(mapping->userid) && (required == NULL || defGetBoolean(required));
}

bool
link_has_credentials(const UserMapping *mapping)
{
	DefElem *password = option_named(mapping->options, "password");

	return !needs_password(mapping) || (password != NULL && defGetString(password)[0] != '\0');
}

static void
clear_result(Link *link)
{
	PQclear(link->result);
	link->result = NULL;
}

static void
close_link(Link *link)
{
	clear_result(link);
	if (link->connection == NULL)
		return;

	/* A last resort, since PQcancel waits for ever on a server that has hung. */
	if (!link->stops_on_close && PQtransactionStatus(link->connection) == PQTRANS_ACTIVE)
	{
		PGcancel *cancel = PQgetCancel(link->connection);
		char ignored[256];

		(void) PQcancel(cancel, ignored, sizeof(ignored));
		PQfreeCancel(cancel);
	}
	PQfinish(link->connection);
	link->connection = NULL;
	ReleaseExternalFD();
}

static void
mark_outdated(Datum argument, int cache, uint32 hash)
{
	foreach_ptr (Link, link, links)
		link->is_outdated = true;
}

/* Also closes what is outdated, since a dropped mapping's connection is never asked for again. */
static pg_noinline Link *
find_link(Oid mapping)
{
	Link *found = NULL;
	MemoryContext caller;

	foreach_ptr (Link, link, links)
	{
		if (link->is_outdated)
			close_link(link);
		if (link->mapping == mapping)
			found = link;
	}
	if (found != NULL)
		return found;

	caller = MemoryContextSwitchTo(TopMemoryContext);
	found = palloc0(sizeof(Link));
	found->mapping = mapping;
	links = lappend(links, found);
	MemoryContextSwitchTo(caller);
	if (list_length(links) == 1)
	{
		CacheRegisterSyscacheCallback(FOREIGNSERVEROID, mark_outdated, 0);
		CacheRegisterSyscacheCallback(USERMAPPINGOID, mark_outdated, 0);
	}
	return found;
}

/* Returns whether the socket is ready, which it is not after a signal or at the deadline. */
static bool
await_socket(const Link *link, int event, TimestampTz deadline)
{
	int events = event | WL_LATCH_SET | WL_EXIT_ON_PM_DEATH | (deadline ? WL_TIMEOUT : 0);
	long wait_ms = deadline ? TimestampDifferenceMilliseconds(GetCurrentTimestamp(), deadline) : -1;
	int happened =
		WaitLatchOrSocket(MyLatch, events, PQsocket(link->connection), wait_ms, PG_WAIT_EXTENSION);

	ResetLatch(MyLatch);
	CHECK_FOR_INTERRUPTS();
	return (happened & event) != 0;
}

/* The wrapper's own options, such as fetch_size, would make libpq refuse the rest. */
static bool
is_libpq_option(const char *name)
{
	static PQconninfoOption *known = NULL;

	if (known == NULL && (known = PQconninfoParse("", NULL)) == NULL)
		ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));
	for (const PQconninfoOption *option = known; option->keyword != NULL; option++)
	{
		if (strcmp(option->keyword, name) == 0)
			return true;
	}
	return false;
}

static void
start_connection(Link *link, const List *options)
{
	const char **keywords = palloc0((list_length(options) + 3) * sizeof(char *));
	const char **values = palloc0((list_length(options) + 3) * sizeof(char *));
	int count = 0;

	foreach_ptr (DefElem, option, options)
	{
		if (!is_libpq_option(option->defname))
			continue;
		keywords[count] = option->defname;
		values[count++] = defGetString(option);
	}
	keywords[count] = "fallback_application_name";
	values[count++] = "metric_agent";
	keywords[count] = "client_encoding";
	values[count] = GetDatabaseEncodingName();

	if (!AcquireExternalFD())
		ereport(ERROR, (errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
						errmsg("too many files are open to connect to the warehouse"),
						errhint("Raise max_files_per_process.")));
	link->is_outdated = false;
	link->connection = PQconnectStartParams(keywords, values, false);
	if (link->connection == NULL)
	{
		ReleaseExternalFD();
		ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));
	}
}

/* libpq leaves connect_timeout to a caller that does not block. Zero means no deadline. */
static TimestampTz
connect_deadline(const List *options)
{
	DefElem *timeout = option_named(options, "connect_timeout");
	int64 seconds = timeout ? strtoint(defGetString(timeout), NULL, 10) : 0;

	return seconds > 0 ? GetCurrentTimestamp() + seconds * USECS_PER_SEC : 0;
}

static void
open_link(Link *link, const ForeignServer *server, const UserMapping *mapping)
{
	List *options = list_concat_copy(server->options, mapping->options);
	TimestampTz deadline = connect_deadline(options);
	PostgresPollingStatusType status = PGRES_POLLING_WRITING;

	start_connection(link, options);
	while (status != PGRES_POLLING_OK)
	{
		int event = status == PGRES_POLLING_READING ? WL_SOCKET_READABLE : WL_SOCKET_WRITEABLE;
		bool timed_out = deadline && GetCurrentTimestamp() >= deadline;

		if (timed_out || PQstatus(link->connection) == CONNECTION_BAD)
			ereport(ERROR, (errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
							errmsg("could not connect to server \"%s\"", server->servername),
							errdetail_internal(
								"%s", timed_out ? "The connection timed out."
												: pchomp(PQerrorMessage(link->connection)))));
		if (await_socket(link, event, deadline))
			status = PQconnectPoll(link->connection);
	}
}

/* Otherwise any role could borrow the trust that the warehouse has in this machine. */
static void
require_password_used(const Link *link, const UserMapping *mapping)
{
	if (needs_password(mapping) && !PQconnectionUsedPassword(link->connection))
		ereport(ERROR, (errcode(ERRCODE_S_R_E_PROHIBITED_SQL_STATEMENT_ATTEMPTED),
						errmsg("password is required"),
						errdetail("The server did not ask for one, and the role is no superuser."),
						errhint("Change the server's authentication method, or set "
								"password_required to false in the user mapping.")));
}

/* False once there are no more. */
static bool
next_result(Link *link)
{
	clear_result(link);
	while (PQisBusy(link->connection))
	{
		if (await_socket(link, WL_SOCKET_READABLE, 0) && !PQconsumeInput(link->connection))
			break;
	}
	link->result = PQgetResult(link->connection);
	return link->result != NULL;
}

/* Servers before 14, and those on Windows, refuse this. */
static void
ask_to_stop_on_close(Link *link)
{
	link->stops_on_close = true; /* there is nothing to cancel yet */
	if (!PQsendQuery(link->connection, "SET client_connection_check_interval = '250ms'"))
		return;
	while (next_result(link) && PQstatus(link->connection) == CONNECTION_OK)
		link->stops_on_close = PQresultStatus(link->result) == PGRES_COMMAND_OK;
}

static int
result_sqlstate(const PGresult *result)
{
	const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);

	if (code == NULL || strlen(code) != 5)
		return ERRCODE_CONNECTION_FAILURE;
	return MAKE_SQLSTATE(code[0], code[1], code[2], code[3], code[4]);
}

static void
raise_remote_error(const Link *link)
{
	const char *message = PQresultErrorField(link->result, PG_DIAG_MESSAGE_PRIMARY);
	const char *detail = PQresultErrorField(link->result, PG_DIAG_MESSAGE_DETAIL);

	ereport(ERROR,
			(errcode(result_sqlstate(link->result)),
			 errmsg_internal("%s", message ? message : pchomp(PQerrorMessage(link->connection))),
			 detail ? errdetail_internal("%s", detail) : 0, errcontext("on the warehouse")));
}

static Exchange
classify_failure(const Link *link, bool may_retry)
{
	int sqlstate = result_sqlstate(link->result);

	if (sqlstate == ERRCODE_UNDEFINED_FUNCTION || sqlstate == ERRCODE_SYNTAX_ERROR ||
		sqlstate == ERRCODE_UNDEFINED_OBJECT || sqlstate == ERRCODE_FEATURE_NOT_SUPPORTED)
		return EXCHANGE_NOT_UNDERSTOOD;
	if (!may_retry ||
		(sqlstate != ERRCODE_CONNECTION_FAILURE && sqlstate != ERRCODE_ADMIN_SHUTDOWN &&
		 sqlstate != ERRCODE_IDLE_SESSION_TIMEOUT))
		raise_remote_error(link);
	return EXCHANGE_BROKEN;
}

static void
hand_on_row(const PGresult *result, RowHandler handler, void *argument)
{
	char *cells[MaxTupleAttributeNumber];
	int count = Min(PQnfields(result), MaxTupleAttributeNumber);

	for (int i = 0; i < count; i++)
		cells[i] = PQgetisnull(result, 0, i) ? NULL : PQgetvalue(result, 0, i);
	handler(cells, count, argument);
}

static Exchange
exchange(Link *link, const char *sql, bool may_retry, RowHandler handler, void *argument)
{
	Exchange outcome = EXCHANGE_DONE;
	bool has_rows = false;

	if (!PQsendQuery(link->connection, sql) || !PQsetSingleRowMode(link->connection))
		return classify_failure(link, may_retry);
	while (outcome != EXCHANGE_BROKEN && next_result(link))
	{
		ExecStatusType status = PQresultStatus(link->result);

		CHECK_FOR_INTERRUPTS();
		if (status == PGRES_SINGLE_TUPLE)
		{
			has_rows = true;
			hand_on_row(link->result, handler, argument);
		}
		else if (status == PGRES_TUPLES_OK || status == PGRES_COMMAND_OK)
			continue;
		else if (has_rows)
			raise_remote_error(link);
		else
			outcome = classify_failure(link, may_retry);
	}
	return outcome;
}

static Exchange
connect_and_exchange(Link *link, const UserMapping *mapping, const char *sql, RowHandler handler,
					 void *argument)
{
	ForeignServer *server = GetForeignServer(mapping->serverid);
	DefElem *keep = option_named(server->options, "keep_connections");
	bool is_reused = link->connection != NULL;
	Exchange outcome = EXCHANGE_DONE;

	if (!is_reused)
		open_link(link, server, mapping);
	require_password_used(link, mapping);
	if (!is_reused)
		ask_to_stop_on_close(link);

	/* This decides how the text is read, so it cannot be set in the same message. */
	if (!string_equal(PQparameterStatus(link->connection, "standard_conforming_strings"), "on"))
		outcome =
			exchange(link, "SET standard_conforming_strings = on", is_reused, handler, argument);
	if (outcome == EXCHANGE_DONE)
		outcome = exchange(link, sql, is_reused, handler, argument);
	if (outcome == EXCHANGE_BROKEN || (keep != NULL && !defGetBoolean(keep)))
		close_link(link);
	return outcome;
}

bool
link_query(const UserMapping *mapping, const char *sql, RowHandler handler, void *argument)
{
	Link *link = find_link(mapping->umid);
	volatile Exchange outcome = EXCHANGE_BROKEN;

	PG_TRY();
	{
		/* A new connection raises where a reused one is broken, so this runs at most twice. */
		while (outcome == EXCHANGE_BROKEN)
			outcome = connect_and_exchange(link, mapping, sql, handler, argument);
	}
	PG_CATCH();
	{
		close_link(link);
		PG_RE_THROW();
	}
	PG_END_TRY();
	return outcome == EXCHANGE_DONE;
}
