/*
 * statement_parameters.c
 *		Turns the period and the values of an accepted statement into parameters, so that a block
 *		made from it answers for other periods and values too.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_oper.h"
#include "parser/parse_collate.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"
#include "warehouse/execute.h"

typedef struct Rewriting
{
	List *tests; /* each is replaced by the node at the same place in the next list */
	List *replacements;
	int parameters;
} Rewriting;

static Node *
compare_with_parameter(Node *value, char *symbol, int number, Oid type)
{
	Param *parameter = makeNode(Param);

	parameter->paramkind = PARAM_EXTERN;
	parameter->paramid = number;
	parameter->paramtype = type;
	parameter->paramtypmod = -1;
	return (Node *) make_op(make_parsestate(NULL), list_make1(makeString(symbol)), value,
							(Node *) parameter, NULL, -1);
}

static void
replace(Rewriting *rewriting, const Condition *condition, Node *replacement)
{
	rewriting->tests = lappend(rewriting->tests, condition->test);
	rewriting->replacements = lappend(rewriting->replacements, replacement);
}

static Node *
period_test(const Wording *wording, const Condition *condition)
{
	Node *time = linitial(tree_vars(condition->test));

	if (exprType(time) == TIMESTAMPTZOID)
		time = (Node *) makeFuncExpr(
			F_TIMEZONE_TEXT_TIMESTAMPTZ, TIMESTAMPOID,
			list_make2(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(wording->zone),
								 false, false),
					   time),
			InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);
	return (Node *) make_andclause(list_make2(compare_with_parameter(time, ">=", 1, DATEOID),
											  compare_with_parameter(time, "<", 2, DATEOID)));
}

static void
take_period(Rewriting *rewriting, const Analysis *analysis, Doc *parameters)
{
	List *columns = NIL;
	Doc *parameter;

	if (analysis->period_conditions == NIL)
		return;
	foreach_ptr (Condition, condition, analysis->period_conditions)
	{
		replace(rewriting, condition,
				list_member_ptr(columns, condition->column)
					? makeBoolConst(true, false)
					: period_test(analysis->request->wording, condition));
		columns = lappend(columns, condition->column);
	}
	rewriting->parameters = 2;
	parameter = doc_append(parameters, doc_object());
	doc_set_string(parameter, "name", "period");
	doc_set_string(parameter, "type", "period");
}

static const Dimension *
dimension_of(const WantedValue *value, const ColumnRead *column)
{
	foreach_ptr (Dimension, dimension, value->stated->dimensions)
	{
		if (dimension->model == column->read->table->listed->model)
			return dimension;
	}
	return NULL;
}

/* Only a lone test of a text column: one that shares its column could contradict another value. */
static bool
take_value(Rewriting *rewriting, const Analysis *analysis, const WantedValue *value,
		   Doc *parameters)
{
	List *conditions = NIL;
	const Condition *only;
	Doc *parameter;

	foreach_ptr (Condition, condition, analysis->conditions)
	{
		if (condition->column != NULL && list_member_ptr(value->columns, condition->column->column))
			conditions = lappend(conditions, condition);
	}
	only = list_length(conditions) == 1 ? linitial(conditions) : NULL;
	if (only == NULL || value->is_negated || list_length(value->values) != 1 ||
		list_length(tree_constants(only->test)) != 1 || !IsA(only->test, OpExpr) ||
		only->column->is_required ||
		(only->column->column->type != TEXTOID && only->column->column->type != VARCHAROID))
		return false;
	replace(rewriting, only,
			compare_with_parameter(linitial(tree_vars(only->test)), "=", ++rewriting->parameters,
								   TEXTOID));
	parameter = doc_append(parameters, doc_object());
	doc_set_string(parameter, "name", only->column->column->name);
	doc_set_string(parameter, "type", "value");
	doc_set_string(
		parameter, "dimension",
		graph_local_route(unconstify(Dimension *, dimension_of(value, only->column)), NULL)->name);
	return true;
}

static Node *
rewrite(Node *node, Rewriting *rewriting)
{
	List *operands = NIL;

	if (node == NULL)
		return NULL;
	foreach_ptr (Node, test, rewriting->tests)
	{
		if (test == node)
			return list_nth(rewriting->replacements, foreach_current_index(test));
	}
	if (IsA(node, Query))
		return (Node *) query_tree_mutator((Query *) node, rewrite, rewriting, 0);
	if (!is_andclause(node))
		return expression_tree_mutator(node, rewrite, rewriting);
	foreach_ptr (Node, operand, ((BoolExpr *) node)->args)
		operands = list_concat(operands, make_ands_implicit((Expr *) rewrite(operand, rewriting)));
	return (Node *) make_ands_explicit(operands);
}

char *
statement_parameterize(const Verdict *verdict, Doc *parameters, List **fixed)
{
	const Analysis *analysis = verdict->analysis;
	Identity previous = warehouse_enter(analysis->request->asker, NIL);
	Rewriting rewriting = {0};
	char *sql;

	*fixed = NIL;
	take_period(&rewriting, analysis, parameters);
	foreach_ptr (WantedValue, value, analysis->request->wording->values)
	{
		if (!take_value(&rewriting, analysis, value, parameters))
			*fixed = lappend(*fixed, unconstify(StatedValue *, value->stated));
	}
	sql = guard_write((Query *) rewrite((Node *) analysis->query, &rewriting));
	identity_restore(previous);
	return sql;
}
