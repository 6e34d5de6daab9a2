/*
 * template.c
 *		Reading MetricFlow's template calls.
 *
 * MetricFlow hands these to Jinja. Only the calls themselves are read here: a name, arguments in
 * Python's syntax, and any chain of methods. PostgreSQL's own scanner finds them in the SQL around
 * them, so braces in a string or a comment are text.
 */
#include "postgres.h"

#include <ctype.h>

#include "common/keywords.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "parser/scanner.h"
#include "parser/scansup.h"

#include "common/attempt.h"
#include "common/strings.h"
#include "guard/template.h"

#define MAX_PARAMETERS 5

typedef struct Signature
{
	const char *name;
	ReferenceKind kind;
	const char *parameters[MAX_PARAMETERS];
} Signature;

static const Signature calls[] = {
	{"Dimension", REFERENCE_DIMENSION, {"name", "entity_path"}},
	{"TimeDimension",
	 REFERENCE_TIME_DIMENSION,
	 {"time_dimension_name", "time_granularity_name", "entity_path", "descending",
	  "date_part_name"}},
	{"Entity", REFERENCE_ENTITY, {"entity_name", "entity_path"}},
	{"Metric", REFERENCE_METRIC, {"metric_name", "group_by"}},
};

/* A method sets what a keyword argument could have. */
static const Signature methods[] = {
	{.name = "grain", .parameters = {"time_granularity_name"}},
	{.name = "date_part", .parameters = {"date_part_name"}},
	{.name = "descending", .parameters = {"descending"}},
};

static void
refuse(const char *expected, const char *at)
{
	int shown = pg_mbcliplen(at, (int) strlen(at), 30);

	ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("a template needs %s at %s", expected,
						   *at == '\0' ? "its end" : psprintf("\"%.*s\"", shown, at)),
					errhint("Templates look like {{ Dimension('entity__name') }}, "
							"{{ TimeDimension('metric_time', 'day') }}, {{ Entity('name') }} or "
							"{{ Metric('name', group_by=['entity']) }}.")));
}

static void
skip_space(const char **at)
{
	while (scanner_isspace(**at))
		(*at)++;
}

static bool
accept_text(const char **at, const char *text)
{
	skip_space(at);
	if (strncmp(*at, text, strlen(text)) != 0)
		return false;
	*at += strlen(text);
	return true;
}

static void
expect_text(const char **at, const char *text)
{
	if (!accept_text(at, text))
		refuse(psprintf("\"%s\"", text), *at);
}

static size_t
word_length(const char *at)
{
	size_t length = 0;

	while (isalnum((unsigned char) at[length]) || at[length] == '_' || IS_HIGHBIT_SET(at[length]))
		length++;
	return length;
}

static char *
read_word(const char **at)
{
	char *word;

	skip_space(at);
	word = pnstrdup(*at, word_length(*at));
	*at += strlen(word);
	return word;
}

static Doc *
read_string(const char **at)
{
	const char *start;
	const char *end = NULL;

	if (accept_text(at, "'") || accept_text(at, "\""))
		end = strchr(*at, (*at)[-1]);
	if (end == NULL)
		refuse("a name in quotes", *at);
	start = *at;
	*at = end + 1;
	return doc_string(pnstrdup(start, end - start));
}

static Doc *
read_names(const char **at, const char *closer)
{
	Doc *names = doc_array();

	while (!accept_text(at, closer))
	{
		doc_append(names, read_string(at));
		if (!accept_text(at, ","))
		{
			expect_text(at, closer);
			break;
		}
	}
	return names;
}

static Doc *
read_value(const char **at)
{
	if (accept_text(at, "["))
		return read_names(at, "]");
	if (accept_text(at, "("))
		return read_names(at, ")");
	if (accept_text(at, "True") || accept_text(at, "true"))
		return doc_bool(true);
	if (accept_text(at, "False") || accept_text(at, "false"))
		return doc_bool(false);
	if (accept_text(at, "None") || accept_text(at, "none"))
		return doc_null();
	return read_string(at);
}

/* The parameter that the next argument is for: the one it names, or else the one in its place. */
static const char *
read_parameter(const char **at, const Signature *signature, int position)
{
	const char *start = *at;
	const char *keyword = read_word(at);

	if (accept_text(at, "="))
		position = string_index(keyword, signature->parameters, MAX_PARAMETERS);
	else
		*at = start;
	if (position < 0 || position >= MAX_PARAMETERS || signature->parameters[position] == NULL)
		refuse(psprintf("an argument that %s() takes", signature->name), start);
	return signature->parameters[position];
}

/* Reads one of the signatures, adding its arguments to an object by parameter name. */
static const Signature *
read_invocation(const char **at, const Signature *signatures, int count, Doc *arguments)
{
	const char *start = *at;
	const char *name = read_word(at);
	const Signature *signature = NULL;
	List *known = NIL;

	for (int i = 0; i < count; i++)
	{
		known = strings_append(known, signatures[i].name);
		if (strcmp(name, signatures[i].name) == 0)
			signature = &signatures[i];
	}
	if (signature == NULL)
		refuse(strings_prose(known, "or"), start);

	expect_text(at, "(");
	for (int position = 0; !accept_text(at, ")"); position++)
	{
		const char *parameter = read_parameter(at, signature, position);

		doc_set(arguments, parameter, read_value(at));
		if (!accept_text(at, ","))
		{
			expect_text(at, ")");
			break;
		}
	}
	return signature;
}

/* Drops a grain written into the name, where an argument gives one too. */
static List *
without_grain(List *parts, const char *grain)
{
	const char *last = llast(parts);

	if (list_length(parts) > 1 &&
		(grain_from_name(last) != GRAIN_NONE || (grain && pg_strcasecmp(last, grain) == 0)))
		return list_delete_last(parts);
	return parts;
}

static const char *
request_name(const char *name, const Doc *arguments)
{
	const char *grain = doc_get_text(arguments, "time_granularity_name");
	const char *part = doc_get_text(arguments, "date_part_name");
	List *parts = string_split(name, "__");

	if (part != NULL)
		parts = lappend(without_grain(parts, grain), psprintf("extract_%s", part));
	else if (grain != NULL)
		parts = strings_append(without_grain(parts, grain), grain);
	parts = list_concat(doc_strings(doc_get(arguments, "entity_path")), parts);
	return string_lower(strings_join(parts, "__"));
}

static Reference *
read_call(const char **at)
{
	const char *start = *at;
	Doc *arguments = doc_object();
	const Signature *call = read_invocation(at, calls, lengthof(calls), arguments);
	const char *name = doc_get_text(arguments, call->parameters[0]);
	List *group_by = doc_strings(doc_get(arguments, "group_by"));
	Reference *reference = palloc0(sizeof(Reference));

	while (accept_text(at, "."))
		(void) read_invocation(at, methods, lengthof(methods), arguments);
	if (name == NULL || *name == '\0')
		refuse("a name", start);
	if (list_length(group_by) > 1)
		refuse("just one entity in group_by", start);

	reference->kind = call->kind;
	reference->name = request_name(name, arguments);
	reference->group_by = group_by == NIL ? NULL : string_lower(linitial(group_by));
	reference->descending = doc_is_true(doc_get(arguments, "descending"));
	return reference;
}

static Reference *
read_template(const char **at)
{
	const char *start = *at;
	Reference *reference;

	/* Jinja's marks for trimming white space mean nothing to SQL. */
	expect_text(at, "{{");
	(void) accept_text(at, "-");
	reference = read_call(at);
	(void) accept_text(at, "-");
	expect_text(at, "}}");
	if (reference->kind == REFERENCE_METRIC && reference->group_by == NULL)
		refuse("an entity in group_by", start);
	return reference;
}

/* The parser would cut an identifier at 63 bytes, and a name with its path can be longer. */
static Reference *
read_long_name(const char **at)
{
	Reference *reference = palloc0(sizeof(Reference));

	reference->kind = REFERENCE_COLUMN;
	reference->name = string_lower(read_word(at));
	return reference;
}

/* What the token at a position stands for, if it is to become a parameter. */
static Reference *
read_token(const char **at)
{
	const char *token = *at;

	if (token[0] == '$' && isdigit((unsigned char) token[1]))
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR), errmsg("parameters are not allowed"),
						errhint("Write the value itself.")));
	if (token[0] == '{')
		return read_template(at);
	if (!isdigit((unsigned char) token[0]) && word_length(token) >= NAMEDATALEN)
		return read_long_name(at);
	return NULL;
}

char *
template_replace_all(const char *text, List **templates)
{
	core_yy_extra_type state;
	core_yyscan_t scanner = scanner_init(text, &state, &ScanKeywords, ScanKeywordTokens);
	core_YYSTYPE value;
	YYLTYPE location;
	const char *copied = text;
	StringInfoData sql;

	initStringInfo(&sql);
	while (core_yylex(&value, &location, scanner) != 0)
	{
		const char *at = text + location;
		Reference *reference = at < copied ? NULL : read_token(&at);

		CHECK_FOR_INTERRUPTS();
		if (reference == NULL)
			continue;
		*templates = lappend(*templates, reference);
		appendBinaryStringInfo(&sql, copied, (int) (text + location - copied));
		appendStringInfo(&sql, " $%d ", list_length(*templates));
		copied = at;
	}
	scanner_finish(scanner);
	appendStringInfoString(&sql, copied);
	return sql.data;
}

typedef struct BareCall
{
	const char *text;
	Reference *reference;
} BareCall;

static void
read_bare_call(void *argument)
{
	BareCall *call = argument;
	const char *at = call->text;
	bool has_braces = accept_text(&at, "{{");

	call->reference = read_call(&at);
	if (has_braces)
		expect_text(&at, "}}");
	skip_space(&at);
	if (*at != '\0')
		refuse("nothing more", at);
}

Reference *
template_parse_call(const char *text, const char **problem)
{
	BareCall call = {.text = text};

	*problem = attempt_problem(read_bare_call, &call);
	return *problem == NULL ? call.reference : NULL;
}
