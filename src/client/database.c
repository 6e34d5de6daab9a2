/*
 * database.c
 *		The connection to the server that has the extension.
 *
 * Values always travel as parameters, and no setting outlives a transaction, so a pooler in between
 * does no harm.
 */
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/client.h"

#define MAX_PARAMETERS 4

PGconn *database = NULL;
static char *extension_schema = NULL;
static PGcancel *volatile cancel_handle = NULL;

void
database_cancel(void)
{
	char reason[256];

	if (cancel_handle != NULL)
		(void) PQcancel(cancel_handle, reason, sizeof(reason));
}

/* Without the cancel, the server would work on until it had something to send. */
static void
on_interrupt(int signal_number)
{
	database_cancel();
	(void) raise(signal_number);
}

static void
print_notice(void *unused, const char *message)
{
	output_safely(stderr, message, ESCAPE_FOR_TEXT);
}

static PGconn *
try_login(const Login *login, const char *password)
{
	const char *const keywords[] = {"host",
									"port",
									"user",
									"password",
									"dbname",
									"client_encoding",
									"fallback_application_name",
									NULL};
	const char *const values[] = {login->host,	   login->port, login->user,	password,
								  login->database, "UTF8",		"metric-agent", NULL};

	return PQconnectdbParams(keywords, values, true);
}

static char *
connection_error(void)
{
	char *message = text_format("%s", PQerrorMessage(database));
	size_t length = strlen(message);

	if (length > 0 && message[length - 1] == '\n')
		message[length - 1] = '\0';
	return message;
}

void
database_open(const Login *login)
{
	struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};

	database = try_login(login, login->prompt == PROMPT_ALWAYS ? getpass("Password: ") : NULL);
	if (PQconnectionNeedsPassword(database) && login->prompt == PROMPT_IF_NEEDED &&
		isatty(STDIN_FILENO))
	{
		PQfinish(database);
		database = try_login(login, getpass("Password: "));
	}
	if (PQstatus(database) != CONNECTION_OK)
		fail(EXIT_NO_CONNECTION, "%s", connection_error());
	PQsetNoticeProcessor(database, print_notice, NULL);
	PQsetErrorContextVisibility(database, PQSHOW_CONTEXT_NEVER);
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

void
database_find_extension(void)
{
	extension_schema =
		database_value("SELECT extnamespace::pg_catalog.regnamespace"
					   " FROM pg_catalog.pg_extension WHERE extname = 'metric_agent'",
					   NULL);
	if (extension_schema == NULL)
		fail(EXIT_PROBLEM,
			 "database \"%s\" does not have the extension; run CREATE EXTENSION metric_agent there",
			 PQdb(database));
}

static char *
with_schema(const char *sql)
{
	const char *mark = strchr(sql, '@');
	char *rest;
	char *whole;

	if (mark == NULL)
		return text_format("%s", sql);
	rest = with_schema(mark + 1);
	whole = text_format("%.*s%s%s", (int) (mark - sql), sql, extension_schema, rest);
	free(rest);
	return whole;
}

bool
database_send(const char *sql, int count, const char *const *parameters)
{
	char *statement = with_schema(sql);
	PGcancel *earlier = cancel_handle;
	bool is_sent;

	cancel_handle = PQgetCancel(database);
	PQfreeCancel(earlier);
	is_sent = PQsendQueryParams(database, statement, count, NULL, parameters, NULL, NULL, 0);
	free(statement);
	return is_sent;
}

PGresult *
database_receive(void)
{
	PGresult *result = PQgetResult(database);

	for (PGresult *later; (later = PQgetResult(database)) != NULL;)
		PQclear(later);
	return result;
}

char *
database_error(const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
	const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);

	if (PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK)
		return NULL;
	if (message == NULL)
		return connection_error();
	return text_format("%s%s%s%s%s", message, detail ? "\n" : "", detail ? detail : "",
					   hint ? "\n" : "", hint ? hint : "");
}

static PGresult *
query(const char *sql, va_list arguments)
{
	const char *parameters[MAX_PARAMETERS];
	int count = 0;
	PGresult *result;
	char *error;

	while (count < MAX_PARAMETERS && (parameters[count] = va_arg(arguments, const char *)) != NULL)
		count++;
	result = database_send(sql, count, parameters) ? database_receive() : NULL;
	error = database_error(result);
	if (error != NULL)
		fail(PQstatus(database) == CONNECTION_OK ? EXIT_PROBLEM : EXIT_NO_CONNECTION, "%s", error);
	return result;
}

PGresult *
database_query(const char *sql, ...)
{
	va_list arguments;
	PGresult *result;

	va_start(arguments, sql);
	result = query(sql, arguments);
	va_end(arguments);
	return result;
}

char *
database_value(const char *sql, ...)
{
	va_list arguments;
	PGresult *result;
	char *value = NULL;

	va_start(arguments, sql);
	result = query(sql, arguments);
	va_end(arguments);
	if (PQntuples(result) > 0 && !PQgetisnull(result, 0, 0))
		value = text_format("%s", PQgetvalue(result, 0, 0));
	PQclear(result);
	return value;
}

int
database_print(FILE *out, PGresult *result)
{
	int rows = PQntuples(result);

	for (int row = 0; row < rows; row++)
		output_line(out, PQgetvalue(result, row, 0));
	PQclear(result);
	return rows;
}
