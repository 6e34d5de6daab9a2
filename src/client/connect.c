/*
 * connect.c
 *		The command "connect", which hands a URL's parts to metric_connect().
 *
 * It is the server that connects to the warehouse, so the URL need not work from this machine.
 */
#include <stdlib.h>

#include "client/client.h"

/* libpq's message for a bad URL can quote its password, so it is not passed on. */
static json_object *
parse_url(const char *url)
{
	PQconninfoOption *parts = PQconninfoParse(url, NULL);
	const char *password = getenv("METRIC_AGENT_WAREHOUSE_PASSWORD");
	json_object *connection;

	if (parts == NULL)
		fail(EXIT_USAGE,
			 "the warehouse's URL is not valid; write postgresql://USER:PASSWORD@HOST/DBNAME,"
			 " with any @, / or %% in the password percent-encoded");
	connection = json_object_new_object();
	if (password != NULL)
		json_object_object_add(connection, "password", json_object_new_string(password));
	for (const PQconninfoOption *part = parts; part->keyword != NULL; part++)
	{
		if (part->val != NULL)
			json_object_object_add(connection, part->keyword, json_object_new_string(part->val));
	}
	PQconninfoFree(parts);
	return connection;
}

ExitStatus
command_connect(const Invocation *invocation)
{
	json_object *connection = parse_url(invocation->operand);

	database_open(&invocation->login);
	PQclear(database_query("BEGIN", NULL));
	PQclear(database_query("SET LOCAL client_min_messages = warning", NULL));
	PQclear(database_query("CREATE EXTENSION IF NOT EXISTS postgres_fdw", NULL));
	PQclear(database_query("CREATE EXTENSION IF NOT EXISTS metric_agent", NULL));
	database_find_extension();
	if (database_print(
			stdout, database_query("SELECT object || ': ' || change FROM @.metric_connect($1, $2)",
								   json_text(connection), json_text(invocation->options), NULL)) ==
		0)
		puts("No table or column has changed.");
	PQclear(database_query("COMMIT", NULL));
	json_object_put(connection);
	return EXIT_OK;
}
