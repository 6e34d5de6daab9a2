/*
 * verify_select.c
 *		Whole statements in a layer, each of which must be one SELECT that only reads.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "parser/parser.h"

#include "common/attempt.h"
#include "layer/verify.h"

typedef struct Statements
{
	const char *text;
	bool only_reads;
} Statements;

static bool
writes(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, IntoClause) || IsA(node, LockingClause) ||
		(IsA(node, CommonTableExpr) && !IsA(((CommonTableExpr *) node)->ctequery, SelectStmt)))
		return true;
	return raw_expression_tree_walker(node, writes, context);
}

static void
parse(void *argument)
{
	Statements *statements = argument;
	List *parsed = raw_parser(statements->text, RAW_PARSE_DEFAULT);
	Node *only = list_length(parsed) == 1 ? linitial_node(RawStmt, parsed)->stmt : NULL;

	statements->only_reads = only != NULL && IsA(only, SelectStmt) && !writes(only, NULL);
}

void
verify_select(Loader *loader, const Doc *where, const char *text)
{
	Statements statements = {.text = text};
	const ErrorData *error = attempt(parse, &statements);

	if (error != NULL)
		loader_problem(loader, where, "This SQL cannot be read: %s. Correct it.", error->message);
	else if (!statements.only_reads)
		loader_problem(loader, where,
					   "This must be one SELECT that only reads. Remove other statements, INTO and "
					   "FOR UPDATE.");
}
