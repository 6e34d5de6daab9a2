/*
 * statement_tree.c
 *		Traces an expression of an analysed statement through subqueries to the columns behind it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"

/* Nested subqueries can make a short text stand for an exponentially large tree. */
#define MAX_SCOPES 48
#define MAX_READS 32
#define MAX_STEPS 20000

void
tree_take_step(Analysis *analysis)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (++analysis->steps > MAX_STEPS || list_length(analysis->scopes) > MAX_SCOPES ||
		list_length(analysis->reads) > MAX_READS)
		ereport(ERROR,
				(errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				 errmsg("the statement has too many tables and subqueries; write a simpler one")));
}

Scope *
tree_scope_above(Scope *scope, Index levels)
{
	while (levels-- > 0)
		scope = scope->parent;
	return scope;
}

Bound *
tree_bind(Scope *scope, void *expression)
{
	Bound *bound = palloc(sizeof(Bound));

	*bound = (Bound){.scope = scope, .expression = expression};
	return bound;
}

Node *
tree_bare(Node *expression)
{
	expression = strip_implicit_coercions(expression);
	while (expression != NULL && IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	return expression;
}

const char *
tree_operator(const Node *node)
{
	if (IsA(node, OpExpr) || IsA(node, DistinctExpr))
		return get_opname(((const OpExpr *) node)->opno);
	if (IsA(node, ScalarArrayOpExpr))
		return get_opname(((const ScalarArrayOpExpr *) node)->opno);
	return NULL;
}

bool
tree_feeds(const Scope *scope, const Scope *consumer)
{
	while (scope != NULL && scope != consumer)
		scope = scope->consumer;
	return scope != NULL;
}

bool
tree_limits_own_rows(const Condition *condition)
{
	const Var *var = linitial(tree_vars(condition->test));

	return var->varlevelsup == 0 && (condition->effect == EFFECT_RESTRICTS ||
									 bms_is_member(var->varno, condition->optional));
}

/* A hidden column gets the words of one that does not exist, and is not named. */
static ColumnRead *
read_column(TableRead *read, AttrNumber number)
{
	ColumnRead *result;

	foreach_ptr (ColumnRead, known, read->columns)
	{
		if (known->column->number == number)
			return known;
	}
	foreach_ptr (OpenColumn, column, read->table->columns)
	{
		if (column->number != number)
			continue;
		result = palloc0(sizeof(ColumnRead));
		result->read = read;
		result->column = column;
		read->columns = lappend(read->columns, result);
		return result;
	}
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN), errmsg("a column does not exist")));
}

static List *
output_of(Scope *scope, AttrNumber number)
{
	List *arms = NIL;

	if (scope->query->setOperations == NULL)
		return list_make1(
			tree_bind(scope, get_tle_by_resno(scope->query->targetList, number)->expr));
	for (int index = 1; index <= list_length(scope->query->rtable); index++)
	{
		if (scope->children[index] != NULL)
			arms = list_concat(arms, output_of(scope->children[index], number));
	}
	return arms;
}

/* One step down from a Var: sets *column if it is a table's, else gives what it stands for. */
List *
tree_sources(Analysis *analysis, Scope *scope, const Var *var, ColumnRead **column)
{
	RangeTblEntry *entry;

	tree_take_step(analysis);
	*column = NULL;
	scope = tree_scope_above(scope, var->varlevelsup);
	entry = rt_fetch(var->varno, scope->query->rtable);
	if (var->varattno <= 0)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("whole rows and system columns may not be read")));
	if (scope->query->setOperations != NULL)
		return output_of(scope, var->varattno);
	if (scope->children[var->varno] != NULL)
		return output_of(scope->children[var->varno], var->varattno);
	if (scope->reads[var->varno] == NULL)
		return list_make1(
			tree_bind(scope, list_nth(compat_entry_expressions(entry), var->varattno - 1)));
	*column = read_column(scope->reads[var->varno], var->varattno);
	return NIL;
}

/* The column that an expression is, through any subqueries; NULL if it computes anything. */
ColumnRead *
tree_column(Analysis *analysis, Scope *scope, Node *expression)
{
	ColumnRead *column;
	List *sources;

	expression = tree_bare(expression);
	if (expression == NULL || !IsA(expression, Var))
		return NULL;
	sources = tree_sources(analysis, scope, (Var *) expression, &column);
	if (list_length(sources) != 1)
		return column;
	return tree_column(analysis, ((Bound *) linitial(sources))->scope,
					   ((Bound *) linitial(sources))->expression);
}

static bool
gather_vars(Node *node, List **vars)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		*vars = lappend(*vars, node);
	return expression_tree_walker(node, gather_vars, vars);
}

List *
tree_vars(Node *expression)
{
	List *vars = NIL;

	(void) gather_vars(expression, &vars);
	return vars;
}

Node *
tree_with_column(Node *test, Node *column)
{
	if (test != NULL && IsA(test, Var))
		return copyObject(column);
	return expression_tree_mutator(test, tree_with_column, column);
}

static bool
gather_constants(Node *node, List **constants)
{
	if (node == NULL)
		return false;
	if (IsA(node, Const))
		*constants = lappend(*constants, node);

	/* Those of a function over columns are its options, such as a unit of time. */
	if (IsA(node, FuncExpr) && tree_vars(node) != NIL)
		return false;
	return !IsA(node, Aggref) && expression_tree_walker(node, gather_constants, constants);
}

List *
tree_constants(Node *test)
{
	List *constants = NIL;

	(void) gather_constants(test, &constants);
	return constants;
}

/* Every column that goes into an expression. */
List *
tree_columns(Analysis *analysis, Scope *scope, Node *expression)
{
	List *columns = NIL;

	foreach_ptr (Var, var, tree_vars(expression))
	{
		ColumnRead *column;

		foreach_ptr (Bound, source, tree_sources(analysis, scope, var, &column))
			columns = list_concat_unique_ptr(
				columns, tree_columns(analysis, source->scope, source->expression));
		if (column != NULL)
			columns = list_append_unique_ptr(columns, column);
	}
	return columns;
}

/* The operands that an expression adds, subtracts or chooses between; NIL if it does none. */
static List *
addends(Node *node)
{
	const char *symbol = tree_operator(node);
	List *results = NIL;

	if (string_equal(symbol, "+") || string_equal(symbol, "-"))
		return ((OpExpr *) node)->args;
	if (IsA(node, CoalesceExpr))
		return ((CoalesceExpr *) node)->args;
	if (IsA(node, FuncExpr) && list_length(tree_vars(node)) > 1 &&
		tree_vars((Node *) list_copy_tail(((FuncExpr *) node)->args, 1)) == NIL)
		return list_make1(linitial(((FuncExpr *) node)->args));
	if (!IsA(node, CaseExpr))
		return NIL;
	foreach_ptr (CaseWhen, branch, ((CaseExpr *) node)->args)
		results = lappend(results, branch->result);
	return lappend(results, ((CaseExpr *) node)->defresult);
}

/* The amounts that an aggregate's argument is made of, constants aside. A product is one. */
List *
tree_terms(Node *expression)
{
	List *operands;
	List *terms = NIL;

	check_stack_depth();
	if (tree_vars(expression) == NIL)
		return NIL;
	operands = addends(tree_bare(expression));
	if (operands == NIL)
		return list_make1(expression);
	foreach_ptr (Node, operand, operands)
		terms = list_concat(terms, tree_terms(operand));
	return terms;
}

bool
tree_is_numeric(const Node *expression)
{
	return TypeCategory(exprType(expression)) == TYPCATEGORY_NUMERIC;
}

bool
tree_is_integer(const Node *expression)
{
	return type_is_integer(exprType(expression));
}

/* Whether it is an aggregate, or a subquery's. */
bool
tree_is_totalled(Analysis *analysis, Scope *scope, Node *expression)
{
	ColumnRead *column;

	expression = tree_bare(expression);
	if (!IsA(expression, Var))
		return IsA(expression, Aggref);
	foreach_ptr (Bound, source, tree_sources(analysis, scope, (Var *) expression, &column))
	{
		if (!tree_is_totalled(analysis, source->scope, source->expression))
			return false;
	}
	return column == NULL;
}
