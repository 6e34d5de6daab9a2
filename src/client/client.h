/*
 * client.h
 *		The metric-agent program. It holds no knowledge of metrics: the server does all of that.
 */
#ifndef METRIC_AGENT_CLIENT_H
#define METRIC_AGENT_CLIENT_H

#include <stdbool.h>
#include <stdio.h>

#include <json-c/json.h>
#include <libpq-fe.h>

#define lengthof(array) (sizeof(array) / sizeof((array)[0]))

/* Scripts depend on these. The first three mean what they do in psql. */
typedef enum ExitStatus
{
	EXIT_OK = 0,
	EXIT_PROBLEM = 1,
	EXIT_NO_CONNECTION = 2,
	EXIT_ASKED_BACK = 3,
	EXIT_DECLINED = 4,
	EXIT_USAGE = 64
} ExitStatus;

typedef enum PasswordPrompt
{
	PROMPT_IF_NEEDED,
	PROMPT_NEVER,
	PROMPT_ALWAYS
} PasswordPrompt;

typedef struct Login
{
	const char *host;
	const char *port;
	const char *user;
	const char *database;
	PasswordPrompt prompt;
} Login;

typedef struct Invocation
{
	Login login;
	const char *operand;
	json_object *options;  /* those that the server's function takes, as it takes them */
	json_object *settings; /* those that the client acts on */
} Invocation;

/* The commands. */
extern ExitStatus command_connect(const Invocation *invocation);
extern ExitStatus command_load(const Invocation *invocation);
extern ExitStatus command_check(const Invocation *invocation);
extern ExitStatus command_score(const Invocation *invocation);
extern ExitStatus command_ask(const Invocation *invocation);
extern ExitStatus command_mcp(const Invocation *invocation);

/* database.c: the one connection. In a statement, "@" stands for the extension's schema. */
extern PGconn *database;
extern void database_open(const Login *login);
extern void database_find_extension(void);
extern bool database_send(const char *sql, int count, const char *const *parameters);
extern PGresult *database_receive(void);
extern void database_cancel(void);
extern char *database_error(const PGresult *result); /* NULL if it succeeded; else to be freed */

/* These end the program on an error. The parameters end with NULL. */
extern PGresult *database_query(const char *sql, ...) __attribute__((sentinel));
extern char *database_value(const char *sql, ...) __attribute__((sentinel));

/* Prints each row's first column on a line, and returns how many there were. */
extern int database_print(FILE *out, PGresult *result);

/* files.c: these need the connection, whose encoding they check the text against. */
extern char *files_read(const char *path);
extern char *files_read_layer(const char *path); /* a file or a folder tree, as one YAML stream */

/* output.c */

typedef enum Escaping
{
	ESCAPE_FOR_TEXT, /* keeps line feeds and tabs */
	ESCAPE_FOR_JSON
} Escaping;

/* Writes UTF-8 text with every character that could act on a terminal escaped. */
extern void output_safely(FILE *out, const char *text, Escaping escaping);
extern void output_line(FILE *out, const char *text);

extern char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
extern const char *json_text(json_object *value);
extern const char *json_member_text(json_object *object,
									const char *key); /* NULL unless a string */

extern void fail(ExitStatus status, const char *format, ...)
	__attribute__((format(printf, 2, 3), noreturn));

#endif
