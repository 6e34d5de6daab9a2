/*
 * statement_raw.c
 *		The checks on a statement's raw parse tree, before analysis can run any code or look at any
 *		table. Kinds of node are allowed by list, so new syntax is refused until it is added here.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parser.h"

#include "common/strings.h"
#include "guard/allowed.h"
#include "guard/statement_tree.h"

#define MAX_STATEMENT_BYTES 16384

/* A refusal travels as an error, with its code where a constraint's name would be. */
#define refuse(code, ...)                                                        \
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg(__VA_ARGS__), \
					err_generic_string(PG_DIAG_CONSTRAINT_NAME, code)))

typedef struct RawWalk
{
	List *with_names; /* the WITH queries in scope */
	RawNames *names;
} RawWalk;

/* No string_agg or array_agg: they would carry a whole table past the limit on rows. */
static const char *const aggregates[] = {
	"avg",
	"bool_and",
	"bool_or",
	"corr",
	"count",
	"cume_dist",
	"dense_rank",
	"first_value",
	"lag",
	"last_value",
	"lead",
	"max",
	"min",
	"mode",
	"ntile",
	"rank",
	"percentile_cont",
	"percentile_disc",
	"row_number",
	"percent_rank",
	"stddev",
	"stddev_pop",
	"stddev_samp",
	"sum",
	"var_pop",
	"var_samp",
	"variance",
	"width_bucket",
};

static bool walk(Node *node, RawWalk *state);

const char *
guard_code_of(const ErrorData *error)
{
	if (error->constraint_name != NULL)
		return error->constraint_name;
	switch (error->sqlerrcode)
	{
		case ERRCODE_SYNTAX_ERROR:
			return "syntax";
		case ERRCODE_FEATURE_NOT_SUPPORTED:
			return "not_allowed";
		case ERRCODE_UNDEFINED_COLUMN:
			return "unknown_column";
		case ERRCODE_STATEMENT_TOO_COMPLEX:
			return "too_complex";
		default:
			return "invalid";
	}
}

static void
refuse_clock(void)
{
	refuse("clock", "the clock and the session may not be read; write dates out");
}

static void
check_call(const FuncCall *call)
{
	const char *name = strVal(llast(call->funcname));

	if (strcmp(name, "now") == 0 || (strcmp(name, "age") == 0 && list_length(call->args) == 1))
		refuse_clock();
	if (list_length(call->funcname) > 1 || string_index(name, aggregates, lengthof(aggregates)) < 0)
		allowed_check_function(call->funcname, SOURCE_REQUEST);
}

static void
check_operator(const A_Expr *expression)
{
	/* The name of a BETWEEN is its keywords. */
	if (expression->kind < AEXPR_BETWEEN)
		allowed_check_operator(expression->name, SOURCE_REQUEST);
}

static void
check_relation(RangeVar *relation, RawWalk *state)
{
	if (relation->schemaname == NULL && strings_contain(state->with_names, relation->relname))
		return;
	if (relation->catalogname != NULL || !relation->inh ||
		(relation->alias != NULL && relation->alias->colnames != NIL))
		refuse("not_allowed", "name a table as schema.table, with at most a plain alias");
	state->names->relations = lappend(state->names->relations, relation);
}

/* Each WITH query sees those before it, and the SELECT sees them all. */
static void
walk_select(SelectStmt *select, RawWalk *state)
{
	WithClause *with = select->withClause;
	List *outer_names = state->with_names;

	if (select->intoClause != NULL || select->lockingClause != NIL)
		refuse("not_select", "only a SELECT that writes and locks nothing is allowed");
	if (select->valuesLists != NIL || (with != NULL && with->recursive))
		refuse("not_allowed", "VALUES and WITH RECURSIVE are not allowed");
	state->with_names = list_copy(outer_names);
	foreach_ptr (CommonTableExpr, query, with ? with->ctes : NIL)
	{
		if (!IsA(query->ctequery, SelectStmt))
			refuse("not_select", "only a SELECT that writes and locks nothing is allowed");
		(void) walk(query->ctequery, state);
		state->with_names = strings_append(state->with_names, query->ctename);
	}
	select->withClause = NULL;
	(void) raw_expression_tree_walker((Node *) select, walk, state);
	select->withClause = with;
	state->with_names = outer_names;
}

static void
check_node(Node *node, RawWalk *state)
{
	switch (nodeTag(node))
	{
		case T_RangeVar:
			check_relation((RangeVar *) node, state);
			break;
		case T_FuncCall:
			check_call((FuncCall *) node);
			break;
		case T_A_Expr:
			check_operator((A_Expr *) node);
			break;
		case T_SubLink:
			if (((SubLink *) node)->subLinkType == ARRAY_SUBLINK)
				refuse("not_allowed", "ARRAY(SELECT ...) is not allowed");
			if (((SubLink *) node)->operName != NIL)
				allowed_check_operator(((SubLink *) node)->operName, SOURCE_REQUEST);
			break;
		case T_SortBy:
			if (((SortBy *) node)->useOp != NIL)
				refuse("not_allowed", "ORDER BY takes ASC or DESC, not USING");
			break;
		case T_TypeName:
			allowed_check_type((TypeName *) node, SOURCE_REQUEST);
			break;
		case T_ColumnRef:
			if (IsA(llast(((ColumnRef *) node)->fields), String))
				state->names->columns = strings_append_unique(
					state->names->columns, strVal(llast(((ColumnRef *) node)->fields)));
			break;
		case T_ResTarget:
			if (((ResTarget *) node)->name != NULL)
				state->names->aliases = lappend(state->names->aliases, ((ResTarget *) node)->name);
			break;
		case T_ParamRef:
			state->names->parameters = bms_add_member(
				state->names->parameters, Min(((ParamRef *) node)->number, PG_INT16_MAX));
			break;
		case T_JoinExpr:
			if (((JoinExpr *) node)->isNatural || ((JoinExpr *) node)->alias != NULL ||
				((JoinExpr *) node)->join_using_alias != NULL)
				refuse("not_allowed", "write a join with ON or USING, and give it no alias");
			break;
		case T_SQLValueFunction:
			refuse_clock();
			break;
		case T_A_ArrayExpr:
		case T_A_Const:
		case T_BoolExpr:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CoalesceExpr:
		case T_List:
		case T_MinMaxExpr:
		case T_NullTest:
		case T_RangeSubselect:
		case T_TypeCast:
		case T_WindowDef:
		case T_Alias:
			break;
		default:
			refuse("not_allowed", "only tables, subqueries, joins, plain expressions and plain "
								  "GROUP BY are allowed");
	}
}

static bool
walk(Node *node, RawWalk *state)
{
	if (node == NULL)
		return false;
	check_stack_depth();
	if (IsA(node, SelectStmt))
	{
		walk_select((SelectStmt *) node, state);
		return false;
	}
	check_node(node, state);
	return raw_expression_tree_walker(node, walk, state);
}

RawStmt *
raw_parse_checked(const char *sql, RawNames *names)
{
	RawWalk state = {.names = names};
	List *statements;
	RawStmt *statement;

	if (strlen(sql) > MAX_STATEMENT_BYTES)
		refuse("too_complex", "the statement is longer than %d bytes", MAX_STATEMENT_BYTES);
	statements = raw_parser(sql, RAW_PARSE_DEFAULT);
	if (list_length(statements) != 1)
		refuse("not_select", "exactly one statement is needed");
	statement = linitial_node(RawStmt, statements);
	if (!IsA(statement->stmt, SelectStmt))
		refuse("not_select", "only a SELECT that writes and locks nothing is allowed");
	(void) walk(statement->stmt, &state);
	return statement;
}
