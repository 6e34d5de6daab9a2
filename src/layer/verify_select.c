/*
 * verify_select.c
 *		Whole statements in a layer, each of which must be one SELECT that only reads.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "parser/parser.h"

#include "common/attempt.h"
#include "common/strings.h"
#include "guard/allowed.h"
#include "layer/verify.h"

typedef struct Inspection
{
	const char *text;
	bool is_feed;
	List *query_names; /* from WITH */
	List *bare_tables;
} Inspection;

static void
refuse(const char *cause, const char *remedy)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("%s", cause),
			errhint("%s", remedy));
}

static bool
inspect(Node *node, void *context)
{
	Inspection *inspection = context;

	if (node == NULL)
		return false;
	if (IsA(node, IntoClause) || IsA(node, LockingClause) ||
		(IsA(node, CommonTableExpr) && !IsA(((CommonTableExpr *) node)->ctequery, SelectStmt)))
		refuse("it writes or locks rows", "Write a SELECT that only reads.");
	if (IsA(node, CommonTableExpr))
		inspection->query_names =
			lappend(inspection->query_names, ((CommonTableExpr *) node)->ctename);
	if (inspection->is_feed && IsA(node, RangeVar) && ((RangeVar *) node)->schemaname == NULL)
		inspection->bare_tables = lappend(inspection->bare_tables, ((RangeVar *) node)->relname);
	return raw_expression_tree_walker(node, inspect, context);
}

static void
inspect_text(void *argument)
{
	Inspection *inspection = argument;
	List *parsed = raw_parser(inspection->text, RAW_PARSE_DEFAULT);

	if (list_length(parsed) != 1 || !IsA(linitial_node(RawStmt, parsed)->stmt, SelectStmt))
		refuse("it is not one SELECT", "Remove every other statement.");
	inspect(linitial_node(RawStmt, parsed)->stmt, inspection);
	allowed_check_select(linitial_node(RawStmt, parsed)->stmt);
	foreach_ptr (const char, table, inspection->bare_tables)
	{
		if (!strings_contain(inspection->query_names, table))
			refuse(psprintf("the table %s has no schema", table), "Write it as schema.table.");
	}
}

void
verify_select(Loader *loader, const Doc *where, const char *text, bool is_feed)
{
	const ErrorData *error;

	verify_charge_sql(loader, where, text);
	error = attempt(inspect_text, &(Inspection){.text = text, .is_feed = is_feed});
	if (error != NULL)
		loader_problem(loader, where, "This SQL cannot be used: %s. %s", error->message,
					   error->hint ? error->hint : "Correct it.");
}
