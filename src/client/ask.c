/*
 * ask.c
 *		The command "ask": one question, printed as a card, JSON or CSV.
 *
 * The server takes the document apart, since json-c cannot hold every number exactly.
 */
#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

#include "client/client.h"

static ExitStatus
exit_status(const char *document)
{
	char *status = database_value("SELECT $1::jsonb ->> 'status'", document, NULL);
	ExitStatus result = strcmp(status, "answered") == 0	  ? EXIT_OK
						: strcmp(status, "clarify") == 0  ? EXIT_ASKED_BACK
						: strcmp(status, "declined") == 0 ? EXIT_DECLINED
														  : EXIT_PROBLEM;

	free(status);
	return result;
}

static void
print_card(FILE *out, const char *document, json_object *options)
{
	if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
		json_object_object_add(options, "ascii", json_object_new_boolean(true));
	(void) database_print(
		out, database_query("SELECT @.metric_card($1, $2)", document, json_text(options), NULL));
}

/* The card gives the way to choose in SQL. */
static void
print_how_to_choose(const char *document)
{
	fflush(stdout);
	(void) database_print(
		stderr,
		database_query("SELECT format('From here: metric-agent ask --reply-to %s 1', a ->> 'id')"
					   " FROM CAST($1 AS jsonb) AS a WHERE a #> '{clarify,options,0}' IS NOT NULL",
					   document, NULL));
}

/* A spreadsheet would run text that starts like a formula, even in quotes. */
static void
print_csv_text(char *text)
{
	char first = text[strspn(text, " \t\r\n")];

	putchar('"');
	if (first != '\0' && strchr("=+-@", first) != NULL)
		putchar('\'');
	output_safely(stdout, strsep(&text, "\""), ESCAPE_FOR_TEXT);
	while (text != NULL)
	{
		fputs("\"\"", stdout);
		output_safely(stdout, strsep(&text, "\""), ESCAPE_FOR_TEXT);
	}
	putchar('"');
}

static void
print_csv(const char *document)
{
	PGresult *cells = database_query(
		"SELECT cell #>> '{}', jsonb_typeof(cell) IN ('number', 'boolean', 'null'),"
		"       c = jsonb_array_length(cells)"
		" FROM jsonb_array_elements(jsonb_build_array($1::jsonb -> 'columns') || ($1 -> 'rows'))"
		"          WITH ORDINALITY AS rows (cells, r),"
		"      jsonb_array_elements(cells) WITH ORDINALITY AS columns (cell, c)"
		" ORDER BY r, c",
		document, NULL);

	for (int i = 0; i < PQntuples(cells); i++)
	{
		if (*PQgetvalue(cells, i, 1) == 't')
			fputs(PQgetvalue(cells, i, 0), stdout);
		else
			print_csv_text(PQgetvalue(cells, i, 0));
		putchar(*PQgetvalue(cells, i, 2) == 't' ? '\n' : ',');
	}
	PQclear(cells);
	fflush(stdout);
	(void) database_print(stderr,
						  database_query("SELECT metric_agent.notices($1)", document, NULL));
}

ExitStatus
command_ask(const Invocation *invocation)
{
	const char *given = json_member_text(invocation->settings, "format");
	const char *format = given != NULL ? given : "card";
	char *document;
	ExitStatus status;

	if (strcmp(format, "card") != 0 && strcmp(format, "json") != 0 && strcmp(format, "csv") != 0)
		fail(EXIT_USAGE, "--format takes card, json or csv, not \"%s\"", format);
	database_open(&invocation->login);
	database_find_extension();
	document = database_value("SELECT @.metric_answer($1, $2)", invocation->operand,
							  json_text(invocation->options), NULL);
	status = exit_status(document);

	if (strcmp(format, "json") == 0)
	{
		output_safely(stdout, document, ESCAPE_FOR_JSON);
		putchar('\n');
	}
	else if (strcmp(format, "csv") == 0 && status == EXIT_OK)
		print_csv(document);
	else
	{
		print_card(strcmp(format, "card") == 0 ? stdout : stderr, document, invocation->options);
		print_how_to_choose(document);
	}
	free(document);
	return status;
}
