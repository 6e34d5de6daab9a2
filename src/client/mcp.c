/*
 * mcp.c
 *		The command "mcp": a Model Context Protocol server on standard input and output.
 *
 * It serves two generations of the protocol. The older opens with "initialize"; in the newer, each
 * request names its own version. Arguments and results pass through as text, so numbers stay exact.
 */
#include <stdlib.h>
#include <string.h>

#include "client/inbox.h"

#define CURRENT_VERSION "2026-07-28"
#define META "io.modelcontextprotocol/"
#define SERVER_INFO "{\"name\":\"metric-agent\",\"version\":\"" METRIC_AGENT_VERSION "\"}"
#define ABOUT                                                                                     \
	"\"capabilities\":{\"tools\":{}},\"instructions\":\"Governed business metrics. Try ask with " \
	"the user's own words first. Report numbers only from an answer's rows, with its caveats; "   \
	"pass on a decline or a question back instead of guessing.\""
#define NOT_CACHED "\"ttlMs\":0,\"cacheScope\":\"private\""

typedef enum RpcError
{
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_METHOD_NOT_FOUND = -32601,
	RPC_INVALID_PARAMS = -32602,
	RPC_INTERNAL_ERROR = -32603,
	RPC_UNSUPPORTED_VERSION = -32022
} RpcError;

typedef struct Exchange
{
	const Message *message;
	const char *options; /* for the server's functions, as JSON */
	json_object *id;
	json_object *params;
	bool is_current; /* it speaks CURRENT_VERSION */
} Exchange;

static const char *const handshake_versions[] = {"2025-11-25", "2025-06-18", "2025-03-26",
												 "2024-11-05"};
static bool has_shaken_hands = false;

static void
send_line(char *text)
{
	output_safely(stdout, text, ESCAPE_FOR_JSON);
	putchar('\n');
	fflush(stdout);
	free(text);
}

static char *
json_quote(const char *text)
{
	json_object *string = json_object_new_string(text);
	char *quoted = text_format("%s", json_text(string));

	json_object_put(string);
	return quoted;
}

/* Both take the members of an object, without its braces. */
static void
send_error_with(const Exchange *exchange, RpcError code, const char *message, const char *more)
{
	char *quoted = json_quote(message);

	send_line(
		text_format("{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":{\"code\":%d,\"message\":%s%s}}",
					json_text(exchange->id), code, quoted, more));
	free(quoted);
}

static void
send_result(const Exchange *exchange, char *members)
{
	send_line(text_format("{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":{%s%s}}",
						  json_text(exchange->id), members,
						  exchange->is_current ? ",\"resultType\":\"complete\",\"_meta\":{\"" META
												 "serverInfo\":" SERVER_INFO "}"
											   : ""));
	free(members);
}

static void
send_error(const Exchange *exchange, RpcError code, const char *message)
{
	send_error_with(exchange, code, message, "");
}

/* A server may stay up for days, and find that its connection was closed in the meantime. */
static void
revive_connection(void)
{
	PQclear(PQexec(database, ""));
	if (PQstatus(database) != CONNECTION_OK)
		PQreset(database);
}

static PGresult *
run_until_cancelled(const Exchange *exchange, const char *sql, int count,
					const char *const *parameters)
{
	revive_connection();
	if (!database_send(sql, count, parameters))
		return NULL;
	while (PQconsumeInput(database) && PQisBusy(database))
	{
		if (inbox_cancels(exchange->id))
		{
			database_cancel();
			break;
		}
		inbox_wait(PQsocket(database));
	}
	return database_receive();
}

static void
list_tools(const Exchange *exchange)
{
	PGresult *result = run_until_cancelled(exchange, "SELECT metric_agent.mcp_tools()", 0, NULL);
	char *error = database_error(result);

	if (error == NULL)
		send_result(exchange, text_format("\"tools\":%s%s", PQgetvalue(result, 0, 0),
										  exchange->is_current ? "," NOT_CACHED : ""));
	else if (!inbox_cancels(exchange->id))
		send_error(exchange, RPC_INTERNAL_ERROR, error);
	free(error);
	PQclear(result);
}

static void
send_tool_result(const Exchange *exchange, const char *text, bool is_structured, bool is_error)
{
	char *quoted = json_quote(text);

	send_result(exchange,
				text_format("\"content\":[{\"type\":\"text\",\"text\":%s}],%s%s%s\"isError\":%s",
							quoted, is_structured ? "\"structuredContent\":" : "",
							is_structured ? text : "", is_structured ? "," : "",
							is_error ? "true" : "false"));
	free(quoted);
}

static void
report_call(const Exchange *exchange, const PGresult *result)
{
	char *error = database_error(result);

	if (error != NULL)
		send_tool_result(exchange, error, false, true);
	else if (PQgetisnull(result, 0, 0))
		send_error(exchange, RPC_INVALID_PARAMS, "Unknown tool; tools/list names them.");
	else
		send_tool_result(exchange, PQgetvalue(result, 0, 0), true,
						 *PQgetvalue(result, 0, 1) == 't');
	free(error);
}

static void
call_tool(const Exchange *exchange)
{
	const char *parameters[] = {exchange->message->text, exchange->options};
	PGresult *result =
		run_until_cancelled(exchange,
							"SELECT result, result ->> 'status' IN ('rejected', 'failed')"
							" FROM metric_agent.mcp_call($1::jsonb -> 'params', $2) AS result",
							lengthof(parameters), parameters);

	if (!inbox_cancels(exchange->id))
		report_call(exchange, result);
	PQclear(result);
}

static void
shake_hands(const Exchange *exchange)
{
	const char *wanted = json_member_text(exchange->params, "protocolVersion");
	const char *version = handshake_versions[0];

	for (size_t i = 0; wanted != NULL && i < lengthof(handshake_versions); i++)
	{
		if (strcmp(wanted, handshake_versions[i]) == 0)
			version = handshake_versions[i];
	}
	has_shaken_hands = true;
	send_result(
		exchange,
		text_format("\"protocolVersion\":\"%s\",\"serverInfo\":" SERVER_INFO "," ABOUT, version));
}

static void
refuse_version(const Exchange *exchange, const char *version)
{
	char *quoted = json_quote(version);
	char *data =
		text_format(",\"data\":{\"supported\":[\"" CURRENT_VERSION "\"],\"requested\":%s}", quoted);

	send_error_with(exchange, RPC_UNSUPPORTED_VERSION, "Unsupported protocol version.", data);
	free(data);
	free(quoted);
}

/* Returns false once it has refused the request. */
static bool
settle_version(Exchange *exchange, const char *method)
{
	json_object *meta = NULL;
	const char *version;

	json_object_object_get_ex(exchange->params, "_meta", &meta);
	version = json_member_text(meta, META "protocolVersion");
	if (version == NULL && strcmp(method, "server/discover") != 0 &&
		(has_shaken_hands || strcmp(method, "ping") == 0))
		return true;
	if (version == NULL || !json_object_object_get_ex(meta, META "clientCapabilities", NULL))
		send_error(exchange, RPC_INVALID_PARAMS,
				   "Send initialize first, or put " META "protocolVersion and " META
				   "clientCapabilities in params._meta.");
	else if (strcmp(version, CURRENT_VERSION) != 0)
		refuse_version(exchange, version);
	else
		exchange->is_current = true;
	return exchange->is_current;
}

static void
serve_request(Exchange *exchange, const char *method)
{
	if (strcmp(method, "initialize") == 0)
		shake_hands(exchange);
	else if (!settle_version(exchange, method))
		return;
	else if (strcmp(method, "server/discover") == 0)
		send_result(exchange, text_format("\"supportedVersions\":[\"" CURRENT_VERSION "\"]," ABOUT
										  "," NOT_CACHED));
	else if (strcmp(method, "tools/list") == 0)
		list_tools(exchange);
	else if (strcmp(method, "tools/call") == 0)
		call_tool(exchange);
	else if (strcmp(method, "ping") == 0 && !exchange->is_current)
		send_result(exchange, text_format("%s", ""));
	else
		send_error(exchange, RPC_METHOD_NOT_FOUND, "Method not found.");
}

static void
serve(const Message *message, const char *options)
{
	Exchange exchange = {.message = message, .options = options};
	const char *method = json_member_text(message->json, "method");
	bool has_id = json_object_object_get_ex(message->json, "id", &exchange.id);

	json_object_object_get_ex(message->json, "params", &exchange.params);
	if (!json_object_is_type(exchange.id, json_type_string) &&
		!json_object_is_type(exchange.id, json_type_int))
		exchange.id = NULL;

	if (message->json == NULL)
		send_error(&exchange, RPC_PARSE_ERROR, "The line is not JSON, or is too long.");
	else if (method == NULL || (has_id && exchange.id == NULL))
		send_error(&exchange, RPC_INVALID_REQUEST,
				   "A request is an object with a method and a string or integer id.");
	else if (has_id && !inbox_cancels(exchange.id))
		serve_request(&exchange, method);
}

ExitStatus
command_mcp(const Invocation *invocation)
{
	Login login = invocation->login;

	/* Standard input belongs to the protocol. */
	login.prompt = PROMPT_NEVER;
	database_open(&login);
	database_find_extension();
	for (Message *message; (message = inbox_take()) != NULL; inbox_free(message))
		serve(message, json_text(invocation->options));
	return EXIT_OK;
}
