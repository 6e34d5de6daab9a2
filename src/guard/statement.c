/*
 * statement.c
 *		Takes a statement through the guard's stages. Any error on the way is a refusal.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_node.h"
#include "parser/parser.h"
#include "tcop/tcopprot.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "api/settings.h"
#include "common/strings.h"
#include "guard/statement_tree.h"

typedef struct Passage
{
	Analysis *analysis;
	Verdict *verdict;
} Passage;

typedef struct TextCheck
{
	const char *sql;
	RawNames *names;
} TextCheck;

void
guard_refuse(Analysis *analysis, const char *code, const char *format, ...)
{
	Problem *problem = palloc0(sizeof(Problem));
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	problem->code = code;
	problem->message = pnstrdup(message, pg_mbcliplen(message, (int) strlen(message), 1000));
	foreach_ptr (Problem, earlier, analysis->problems)
	{
		if (strcmp(earlier->message, problem->message) == 0)
			return;
	}
	analysis->problems = lappend(analysis->problems, problem);
}

static OpenTable *
table_named(const List *tables, const RangeVar *relation)
{
	OpenTable *found = NULL;

	foreach_ptr (OpenTable, table, tables)
	{
		if (!listed_is_named(table->listed, relation))
			continue;
		if (found != NULL)
			return NULL;
		found = table;
	}
	return found;
}

/* Every table gets its schema here, so analysis can find no other, temporary ones included. */
static void
resolve_tables(Analysis *analysis)
{
	const GuardRequest *request = analysis->request;
	List *names = NIL;

	foreach_ptr (OpenTable, table, request->tables)
		names = lappend(names, table_name_sql(table->listed->name));
	foreach_ptr (RangeVar, relation, analysis->names.relations)
	{
		OpenTable *table = table_named(request->tables, relation);

		if (table == NULL)
			guard_refuse(analysis, "unknown_table", "There is no table %s. There are: %s.",
						 relation->relname, strings_join(names, ", "));
		else if (list_member_ptr(request->uninspected, table))
			guard_refuse(analysis, "not_inspected", "Call inspect_table for %s before reading it.",
						 table_name_sql(table->listed->name));
		else
			relation->schemaname = pstrdup(table->listed->name.schema);
	}
	if (analysis->names.relations == NIL)
		guard_refuse(analysis, "no_table", "The statement reads no table.");
}

/* An argument becomes a constant as it is parsed, so it is never part of any text. */
static Node *
bind_argument(ParseState *state, ParamRef *reference)
{
	const List *arguments = state->p_ref_hook_state;
	const Argument *argument;
	Oid input;
	Oid io_parameter;
	int16 length;
	bool by_value;

	if (reference->number < 1 || reference->number > list_length(arguments))
		return NULL;
	argument = list_nth(arguments, reference->number - 1);
	getTypeInputInfo(argument->type, &input, &io_parameter);
	get_typlenbyval(argument->type, &length, &by_value);
	return (Node *) makeConst(
		argument->type, -1, get_typcollation(argument->type), length,
		OidInputFunctionCall(input, unconstify(char *, argument->text), io_parameter, -1),
		argument->text == NULL, by_value);
}

static void
install_arguments(ParseState *state, void *arguments)
{
	state->p_paramref_hook = bind_argument;
	state->p_ref_hook_state = arguments;
}

Query *
guard_analyze_own(const char *sql)
{
	RawStmt *raw = linitial_node(RawStmt, raw_parser(sql, RAW_PARSE_DEFAULT));

	return parse_analyze_fixedparams(raw, sql, NULL, 0, NULL);
}

/* Not "pretty", which drops parentheses and is not promised to read back the same. */
char *
guard_write(Query *query)
{
	char *sql = pg_get_querydef(query, false);

	return sql + strspn(sql, " ");
}

/* A wrapper without statistics guesses low, so the time limit is what finally holds. */
static void
check_estimates(Analysis *analysis, const Statement *statement)
{
	Identity previous = warehouse_enter(analysis->request->asker, statement->tables);
	List *queries = pg_rewrite_query(guard_analyze_own(statement->sql));
	const Plan *plan = pg_plan_query(linitial(queries), statement->sql, 0, NULL)->planTree;

	identity_restore(previous);
	if (plan->total_cost > setting_generated_max_cost)
		guard_refuse(analysis, "too_costly", "The statement would do too much work. Read less.");
	if (plan->plan_rows > 10.0 * setting_max_rows)
		guard_refuse(analysis, "too_many_rows",
					 "The statement would return too many rows. Aggregate them.");
}

static void
accept(Analysis *analysis, Verdict *verdict)
{
	Query *checked = copyObject(analysis->query);
	char *sql;

	verdict->clearance = fence_clearance(analysis);
	if (verdict->clearance == NULL)
	{
		guard_refuse(analysis, "forbidden", "No one policy lets this role read all of that.");
		return;
	}
	sql = guard_write(fence_tables(analysis, checked, verdict->clearance));
	verdict->statement = warehouse_statement(analysis->request->asker, sql);
	if (analysis->request->author == AUTHOR_MODEL)
		check_estimates(analysis, verdict->statement);
	verdict->joins = analysis->links;
	foreach_ptr (TableRead, read, analysis->reads)
	{
		ListedTable *table = read->table->listed;
		bool is_dated = false;

		foreach_ptr (ColumnRead, column, read->columns)
			is_dated |= string_equal(column->column->name, table->time);
		verdict->tables = list_append_unique_ptr(verdict->tables, table);
		if (!is_dated)
			verdict->undated = list_append_unique_ptr(verdict->undated, table);
	}
}

/* Reading a literal can run a domain's check, so this is done as the statement's own role. */
static Query *
analyze(Analysis *analysis, RawStmt *raw)
{
	const GuardRequest *request = analysis->request;
	List *tables = NIL;
	Identity previous;
	Query *query;

	foreach_ptr (RangeVar, relation, analysis->names.relations)
		tables = lappend(tables, &table_named(request->tables, relation)->listed->name);
	previous = warehouse_enter(request->asker, tables);
	query = parse_analyze_withcb(raw, request->sql, install_arguments, request->arguments, NULL);
	identity_restore(previous);
	return query;
}

static void
check_statement(Analysis *analysis, Verdict *verdict)
{
	const GuardRequest *request = analysis->request;
	RawStmt *raw = raw_parse_checked(request->sql, &analysis->names);

	resolve_tables(analysis);
	if (analysis->problems != NIL)
		return;
	analysis->query = analyze(analysis, raw);
	tree_survey(analysis);
	if (request->scrutiny == SCRUTINY_SOUNDNESS)
	{
		joins_check(analysis);
		soundness_check(analysis);
	}
	if (request->wording != NULL)
	{
		stated_check(analysis);
		meaning_check(analysis);
	}
	if (analysis->problems == NIL)
		accept(analysis, verdict);
}

static void
pass_through(void *argument)
{
	Passage *passage = argument;
	Identity previous = warehouse_enter(passage->analysis->request->asker, NIL);

	check_statement(passage->analysis, passage->verdict);
	identity_restore(previous);
}

/* The words are the same whether a column is hidden or missing, and name only what was written. */
static void
refuse_column(Analysis *analysis)
{
	List *shown = analysis->names.aliases;
	List *unknown = NIL;

	foreach_ptr (RangeVar, relation, analysis->names.relations)
	{
		OpenTable *table = table_named(analysis->request->tables, relation);

		foreach_ptr (OpenColumn, column, table ? table->columns : NIL)
			shown = strings_append(shown, column->name);
	}
	foreach_ptr (const char, name, analysis->names.columns)
	{
		if (!strings_contain(shown, name))
			unknown = strings_append(unknown, name);
	}
	if (unknown != NIL)
		guard_refuse(analysis, "unknown_column", "The tables in FROM have no column %s.",
					 strings_prose(unknown, "or"));
	else
		guard_refuse(analysis, "unknown_column",
					 "Name each column, with no *, and take it from the table that has it.");
}

static bool
names_withheld_column(const Analysis *analysis, const char *message)
{
	foreach_ptr (OpenTable, table, analysis->request->tables)
	{
		foreach_ptr (const char, name, table->withheld)
		{
			if (strstr(message, psprintf("%s\"", name)) != NULL)
				return true;
		}
	}
	return false;
}

static char *
as_sentence(const char *message)
{
	char *sentence = psprintf("%s.", message);

	sentence[0] = (char) pg_ascii_toupper((unsigned char) sentence[0]);
	return sentence;
}

/* Hints are dropped, since they suggest the names of columns that may be hidden. */
static void
refuse_error(Analysis *analysis, ErrorData *error)
{
	int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	/* These are the warehouse's trouble, not the statement's. */
	if (category == ERRCODE_CONNECTION_EXCEPTION || category == ERRCODE_INSUFFICIENT_RESOURCES ||
		error->sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE ||
		error->sqlerrcode == ERRCODE_UNDEFINED_OBJECT)
		ReThrowError(error);
	if (error->sqlerrcode == ERRCODE_UNDEFINED_COLUMN ||
		names_withheld_column(analysis, error->message))
		refuse_column(analysis);
	else
		guard_refuse(analysis, guard_code_of(error), "%s", as_sentence(error->message));
}

Verdict
statement_guard(const GuardRequest *request)
{
	Verdict verdict = {.analysis = palloc0(sizeof(Analysis))};
	Passage passage = {.analysis = verdict.analysis, .verdict = &verdict};
	ErrorData *error;

	verdict.analysis->request = request;
	error = attempt(pass_through, &passage);
	if (error != NULL)
		refuse_error(verdict.analysis, error);
	verdict.problems = verdict.analysis->problems;
	return verdict;
}

static void
check_text(void *argument)
{
	TextCheck *check = argument;

	(void) raw_parse_checked(check->sql, check->names);
}

Problem *
statement_check_text(const char *sql, RawNames *names)
{
	ErrorData *error = attempt(check_text, &(TextCheck){sql, names});
	Problem *problem;

	if (error == NULL)
		return NULL;
	problem = palloc0(sizeof(Problem));
	problem->code = guard_code_of(error);
	problem->message = as_sentence(error->message);
	return problem;
}
