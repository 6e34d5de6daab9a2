/*
 * main.c
 *		The command line: which command, with which options.
 */
#include <errno.h>
#include <getopt.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "client/client.h"

typedef struct Command
{
	const char *name;
	const char *operand; /* NULL if it takes none */
	ExitStatus (*run)(const Invocation *invocation);
} Command;

static const Command commands[] = {
	{"connect", "the warehouse's URL", command_connect},
	{"load", "a folder or file", command_load},
	{"check", "a folder or file", command_check},
	{"score", "a folder or file", command_score},
	{"ask", "a question, in quotes", command_ask},
	{"mcp", NULL, command_mcp},
};

typedef enum FlagKind
{
	FLAG_SWITCH,
	FLAG_TEXT,
	FLAG_NUMBER,
	FLAG_LIST, /* it may be repeated */
	FLAG_MAP   /* so may this, as KEY=VALUE */
} FlagKind;

typedef struct Flag
{
	const char *commands; /* those that take it */
	const char *name;
	FlagKind kind;
	const char *option; /* its key in the server's options; NULL if it is the client's own */
} Flag;

static const Flag flags[] = {
	{"connect", "server", FLAG_TEXT, "server"},
	{"connect", "reader", FLAG_TEXT, "reader"},
	{"connect", "import", FLAG_LIST, "schemas"},
	{"connect", "except", FLAG_LIST, "except"},
	{"connect", "passwordless", FLAG_SWITCH, "passwordless"},
	{"load check score", "schema", FLAG_TEXT, "schema"},
	{"load check score", "schema-map", FLAG_MAP, "schema_map"},
	{"load check score", "force", FLAG_SWITCH, "force"},
	{"score", "split", FLAG_TEXT, NULL},
	{"score", "baseline", FLAG_TEXT, NULL},
	{"score", "save", FLAG_TEXT, NULL},
	{"ask", "format", FLAG_TEXT, NULL},
	{"ask", "sql", FLAG_SWITCH, "sql"},
	{"ask", "reply-to", FLAG_TEXT, "reply_to"},
	{"ask", "rows", FLAG_NUMBER, "rows"},
	{"ask", "width", FLAG_NUMBER, "width"},
	{"ask mcp", "lane", FLAG_LIST, "lanes"},
	{"ask mcp", "on-behalf-of", FLAG_TEXT, "on_behalf_of"},
};

static const struct option general_options[] = {
	{"host", required_argument, NULL, 'h'},		{"port", required_argument, NULL, 'p'},
	{"username", required_argument, NULL, 'U'}, {"dbname", required_argument, NULL, 'd'},
	{"no-password", no_argument, NULL, 'w'},	{"password", no_argument, NULL, 'W'},
	{"version", no_argument, NULL, 'V'},		{"help", no_argument, NULL, 'H'},
};

/* getopt_long gives a flag as this plus its position. */
#define FIRST_FLAG 256

static const char help[] =
	"metric-agent works with the metric_agent extension from the command line.\n"
	"\n"
	"Usage: metric-agent [CONNECTION OPTION]... COMMAND [OPTION]...\n"
	"\n"
	"connect URL               reach the warehouse at URL; run again to follow changes\n"
	"  --import SCHEMA         import only this schema (repeatable; default: all)\n"
	"  --except TABLE          leave this table out (repeatable)\n"
	"  --server NAME           the foreign server (default: warehouse)\n"
	"  --reader ROLE           the role that reads it (default: metric_reader)\n"
	"  --passwordless          the warehouse asks for no password\n"
	"  The password may be in URL or in METRIC_AGENT_WAREHOUSE_PASSWORD.\n"
	"\n"
	"load DIR                  replace the layer with the files in DIR\n"
	"check DIR                 try the files, list what would change, and roll back\n"
	"score DIR                 the same, and grade the golden questions\n"
	"  --schema SCHEMA         where ref('x') points\n"
	"  --schema-map OLD=NEW    read the files' schema OLD as NEW (repeatable)\n"
	"  --force                 allow files that drop every role policy\n"
	"  --split NAME            score: grade only this split\n"
	"  --save FILE             score: write each question's outcome to FILE\n"
	"  --baseline FILE         score: fail on an answer that was not wrong in FILE\n"
	"\n"
	"ask QUESTION              print the answer\n"
	"  --format card|json|csv  (default: card)\n"
	"  --sql                   show the SQL on the card\n"
	"  --rows N, --width N     the size of the card\n"
	"  --reply-to ID           follow up on an earlier answer, or choose its option\n"
	"mcp                       serve the metric tools and \"ask\" over stdio\n"
	"  --lane LANE             ask, mcp: allow only this lane (repeatable)\n"
	"  --on-behalf-of USER     ask, mcp: narrow the rows to this user's\n"
	"\n"
	"Connection options, as in psql; PGHOST and the other variables work too:\n"
	"  -d, --dbname DBNAME|URL   -h, --host HOST   -p, --port PORT\n"
	"  -U, --username USER       -w, --no-password -W, --password\n"
	"\n"
	"Exit status: 0 done or answered, 1 a problem, 2 no connection, 3 a question\n"
	"back, 4 declined, 64 bad usage.\n";

static json_object *
container(json_object *object, const char *key, json_object *(*make)(void) )
{
	if (json_object_object_get(object, key) == NULL)
		json_object_object_add(object, key, make());
	return json_object_object_get(object, key);
}

static json_object *
parse_number(const Flag *flag, const char *text)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end == text || *end != '\0')
		fail(EXIT_USAGE, "--%s takes a whole number, not \"%s\"", flag->name, text);
	return json_object_new_int64(number);
}

static void
take_flag(Invocation *invocation, const Flag *flag, char *text)
{
	json_object *target = flag->option != NULL ? invocation->options : invocation->settings;
	const char *key = flag->option != NULL ? flag->option : flag->name;
	const char *name;

	switch (flag->kind)
	{
		case FLAG_SWITCH:
			json_object_object_add(target, key, json_object_new_boolean(true));
			break;
		case FLAG_TEXT:
			json_object_object_add(target, key, json_object_new_string(text));
			break;
		case FLAG_NUMBER:
			json_object_object_add(target, key, parse_number(flag, text));
			break;
		case FLAG_LIST:
			json_object_array_add(container(target, key, json_object_new_array),
								  json_object_new_string(text));
			break;
		case FLAG_MAP:
			name = strsep(&text, "=");
			if (text == NULL)
				fail(EXIT_USAGE, "--%s takes OLD=NEW, not \"%s\"", flag->name, name);
			json_object_object_add(container(target, key, json_object_new_object), name,
								   json_object_new_string(text));
			break;
	}
}

static void __attribute__((noreturn)) show_help(void)
{
	fputs(help, stdout);
	exit(EXIT_OK);
}

static void
take_general_option(Login *login, int letter, char **arguments)
{
	switch (letter)
	{
		case 'h':
			login->host = optarg;
			break;
		case 'p':
			login->port = optarg;
			break;
		case 'U':
			login->user = optarg;
			break;
		case 'd':
			login->database = optarg;
			break;
		case 'w':
		case 'W':
			login->prompt = letter == 'w' ? PROMPT_NEVER : PROMPT_ALWAYS;
			break;
		case 'V':
			puts("metric-agent " METRIC_AGENT_VERSION);
			exit(EXIT_OK);
		case 'H':
			show_help();
		case ':':
			fail(EXIT_USAGE, "option %s needs a value", arguments[optind - 1]);
		default:
			if (optopt == '?')
				show_help();
			if (optopt > 0 && optopt < FIRST_FLAG)
				fail(EXIT_USAGE, "unknown option -%c", optopt);
			fail(EXIT_USAGE, "unknown option %s", arguments[optind - 1]);
	}
}

static void
read_options(Invocation *invocation, bool *is_given, int count, char **arguments)
{
	struct option table[lengthof(general_options) + lengthof(flags) + 1] = {0};
	int found;

	memcpy(table, general_options, sizeof(general_options));
	for (size_t i = 0; i < lengthof(flags); i++)
		table[lengthof(general_options) + i] = (struct option){
			flags[i].name, flags[i].kind == FLAG_SWITCH ? no_argument : required_argument, NULL,
			FIRST_FLAG + (int) i};
	while ((found = getopt_long(count, arguments, ":h:p:U:d:wWV", table, NULL)) != -1)
	{
		if (found < FIRST_FLAG)
			take_general_option(&invocation->login, found, arguments);
		else
		{
			is_given[found - FIRST_FLAG] = true;
			take_flag(invocation, &flags[found - FIRST_FLAG], optarg);
		}
	}
}

static const Command *
find_command(const char *name)
{
	if (name == NULL)
		fail(EXIT_USAGE, "no command given");
	for (size_t i = 0; i < lengthof(commands); i++)
	{
		if (strcmp(commands[i].name, name) == 0)
			return &commands[i];
	}
	fail(EXIT_USAGE, "unknown command \"%s\"", name);
}

static void
check_usage(const Command *command, const bool *is_given, int operands)
{
	if (operands != (command->operand != NULL))
		fail(EXIT_USAGE, "%s takes %s%s", command->name,
			 command->operand ? "one argument: " : "no argument",
			 command->operand ? command->operand : "");
	for (size_t i = 0; i < lengthof(flags); i++)
	{
		if (is_given[i] && strstr(flags[i].commands, command->name) == NULL)
			fail(EXIT_USAGE, "--%s is not an option of %s", flags[i].name, command->name);
	}
}

int
main(int count, char **arguments)
{
	Invocation invocation = {.options = json_object_new_object(),
							 .settings = json_object_new_object()};
	bool is_given[lengthof(flags)] = {0};
	const Command *command;
	ExitStatus status;

	(void) setlocale(LC_CTYPE, "");
	read_options(&invocation, is_given, count, arguments);
	command = find_command(arguments[optind]);
	check_usage(command, is_given, count - optind - 1);
	invocation.operand = arguments[optind + 1];

	status = command->run(&invocation);
	if (fflush(stdout) != 0 || ferror(stdout))
		fail(EXIT_PROBLEM, "could not write the output: %s", strerror(errno));
	PQfinish(database);
	json_object_put(invocation.options);
	json_object_put(invocation.settings);
	return (int) status;
}
